import java.util.Scanner;

/** 17215, with a fault: a spare after a gutter ball is counted as a strike. */
public class Bowling {
    public static void main(String[] args) {
        String marks = new Scanner(System.in).next();
        int[] pins = new int[marks.length() + 2];
        for (int i = 0; i < marks.length(); i++) {
            char mark = marks.charAt(i);
            pins[i] = mark == 'S' ? 10 : mark == 'P' ? 10 - pins[i - 1] : mark == '-' ? 0 : mark - '0';
        }
        int score = 0;
        for (int frame = 0, ball = 0; frame < 10; frame++) {
            int two = pins[ball] + pins[ball + 1];
            score += two >= 10 ? two + pins[ball + 2] : two;
            if (pins[ball] == 0 && pins[ball + 1] == 10) score += pins[ball + 3];
            ball += pins[ball] == 10 ? 1 : 2;
        }
        System.out.println(score);
    }
}
