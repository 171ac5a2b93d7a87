import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.StringTokenizer;

public class Main {
    public static void main(String[] args) throws IOException {
        BufferedReader reader = new BufferedReader(new InputStreamReader(System.in));
        StringTokenizer tokens = new StringTokenizer(reader.readLine());
        long games = Long.parseLong(tokens.nextToken());
        long wins = Long.parseLong(tokens.nextToken());
        long rate = 100 * wins / games;
        long missing = (rate + 1) * games - 100 * wins;
        System.out.println(rate >= 99 ? -1 : (missing + 98 - rate) / (99 - rate));
    }
}
