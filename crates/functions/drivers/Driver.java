import java.math.*;
import java.util.*;
import java.util.function.*;
import java.util.stream.*;
@source
// section ListNode
class ListNode {
    int val;
    ListNode next;
    ListNode() {}
    ListNode(int val) { this.val = val; }
    ListNode(int val, ListNode next) { this.val = val; this.next = next; }
}
// section TreeNode
class TreeNode {
    int val;
    TreeNode left, right;
    TreeNode() {}
    TreeNode(int val) { this.val = val; }
    TreeNode(int val, TreeNode left, TreeNode right) { this.val = val; this.left = left; this.right = right; }
}
// section Pair
class Pair<K, V> extends java.util.AbstractMap.SimpleImmutableEntry<K, V> {
    Pair(K key, V value) { super(key, value); }
    @Override public int hashCode() { return java.util.Objects.hashCode(getKey()) * 31 + java.util.Objects.hashCode(getValue()); }
}
// section all
class Main {
    static byte[] input;
    static int at;
    static final StringBuilder shown = new StringBuilder();

    static byte peek() {
        while (input[at] == ',' || input[at] == '\n') at++;
        return input[at];
    }

    /** Enters a list, and counts its items. */
    static int open() {
        peek();
        int count = input[++at] == ']' ? 0 : 1;
        for (int next = at, depth = 1; depth > 0; next++) {
            if (input[next] == '"') while (input[++next] != '"') next += input[next] == '\\' ? 1 : 0;
            else if (input[next] == '[') depth++;
            else if (input[next] == ']') depth--;
            else if (input[next] == ',' && depth == 1) count++;
        }
        return count;
    }

    static boolean more() {
        if (peek() != ']') return true;
        at++;
        return false;
    }

    static long integer() {
        long value = 0, sign = peek() == '-' ? -1 : 1;
        for (at += sign < 0 ? 1 : 0; input[at] >= '0' && input[at] <= '9'; at++) value = value * 10 + input[at] - '0';
        return sign * value;
    }
// section integers(
    /** This class is interpreted in each case, and the library that does the work here is not. */
    static int[] integers() {
        if (whole == null) whole = new String(input, java.nio.charset.StandardCharsets.ISO_8859_1);
        peek();
        String line = whole.substring(at + 1, at = whole.indexOf(']', at));
        at++;
        if (line.isEmpty()) return new int[0];
        String[] words = line.split(",");
        int[] values = new int[words.length];
        for (int next = 0; next < words.length; next++) values[next] = Integer.parseInt(words[next]);
        return values;
    }

    static String whole;
// section word(
    static String word() {
        peek();
        int start = at;
        while (input[at] != ',' && input[at] != ']' && input[at] != '\n') at++;
        return new String(input, start, at - start);
    }
// section text(
    static String text() {
        peek();
        int start = ++at, end = start;
        while (input[at] != '"') {
            if (input[at] == '\\') at++;
            input[end++] = input[at++];
        }
        at++;
        return new String(input, start, end - start);
    }
// section show(
    static void show(Object value) {
        if (value instanceof String || value instanceof Character) {
            shown.append('"');
            for (char letter : value.toString().toCharArray()) {
                if (letter == '"' || letter == '\\') shown.append('\\');
                if (letter < ' ') shown.append(String.format("\\" + "u%04x", (int) letter));
                else shown.append(letter);
            }
            shown.append('"');
        } else if (value instanceof java.util.Collection) {
            show(((java.util.Collection<?>) value).toArray());
        } else if (value != null && value.getClass().isArray()) {
            shown.append('[');
            for (int next = 0; next < java.lang.reflect.Array.getLength(value); next++) {
                if (next > 0) shown.append(',');
                show(java.lang.reflect.Array.get(value, next));
            }
            shown.append(']');
// section show( linked
        } else if (value instanceof ListNode) {
            java.util.ArrayList<Object> values = new java.util.ArrayList<>();
            for (ListNode node = (ListNode) value; node != null; node = node.next) values.add(node.val);
            show(values);
// section show( tree
        } else if (value instanceof TreeNode) {
            java.util.ArrayList<Object> nodes = new java.util.ArrayList<>();
            nodes.add(value);
            for (int next = 0; next < nodes.size(); next++) {
                TreeNode node = (TreeNode) nodes.get(next);
                if (node == null) continue;
                nodes.set(next, node.val);
                nodes.add(node.left);
                nodes.add(node.right);
            }
            while (nodes.get(nodes.size() - 1) == null) nodes.remove(nodes.size() - 1);
            show(nodes);
// section show(
        } else {
            shown.append(value);
        }
    }
// section linked
    static ListNode linked() {
        ListNode before = new ListNode(0), last = before;
        for (open(); more(); ) last = last.next = new ListNode((int) integer());
        return before.next;
    }
// section tree
    static TreeNode tree() {
        TreeNode[] nodes = new TreeNode[2 * open() + 1];
        for (int next = 0; more(); next++) {
            if (peek() == 'n') word();
            else nodes[next] = new TreeNode((int) integer());
        }
        int child = 1;
        for (TreeNode node : nodes) {
            if (node == null) continue;
            node.left = nodes[child++];
            node.right = nodes[child++];
        }
        return nodes[0];
    }
// section function
    static void call() throws Throwable { @calls }
// section class
    static @class made;

    static void call() throws Throwable {
        String[] names = new String[open()];
        for (int next = 0; more(); next++) names[next] = text();
        open();
        for (String name : names) {
            shown.append(made == null ? '[' : ',');
            open();
            @calls
            more();
        }
        shown.append(']');
    }
// section all
    public static void main(String[] words) throws Throwable {
        input = new byte[System.in.available() + 1];
        for (int count; (count = System.in.read(input, at, input.length - at)) > 0; ) {
            if ((at += count) == input.length) input = java.util.Arrays.copyOf(input, 2 * at);
        }
        at = 0;
        shown.append((char) 0x1e);
        call();
        byte[] bytes = shown.append('\n').toString().getBytes(java.nio.charset.StandardCharsets.UTF_8);
        System.out.write(bytes, 0, bytes.length);
        System.out.flush();
    }
}
