//! The warm JVM.

use super::Language;

const JAVA: Language = Language {
    file: "Main.java",
    tool: "javac",
    prelude: r#"
import java.io.*;
import java.util.*;
class Rate {
    static long solve(String line) {
        String[] words = line.trim().split(" ");
        long x = Long.parseLong(words[0]), y = Long.parseLong(words[1]), z = 100 * y / x;
        return z >= 99 ? -1 : ((z + 1) * x - 100 * y + 98 - z) / (99 - z);
    }
    static long answer() { return solve(new Scanner(System.in).nextLine()); }
}
"#,
};
const KOTLIN: Language = Language {
    file: "main.kt",
    tool: "kotlinc",
    prelude: r#"
fun solve(line: String): Long {
    val (x, y) = line.trim().split(" ").map { it.toLong() }
    val z = 100 * y / x
    return if (z >= 99) -1 else ((z + 1) * x - 100 * y + 98 - z) / (99 - z)
}
"#,
};

fn main_doing(statements: &str) -> String {
    format!(
        "public class Main {{
            static int runs;
            static final ThreadLocal<int[]> LOCAL = ThreadLocal.withInitial(() -> new int[1]);
            public static void main(String[] args) throws Exception {{ {statements} }}
        }}"
    )
}

#[test]
fn statics_thread_state_and_swapped_streams_start_afresh() {
    JAVA.passes_warm(&main_doing(
        r#"int dirt = runs++ + LOCAL.get()[0]++ + (Thread.interrupted() ? 1 : 0);
        System.out.print(Rate.answer() + dirt);
        System.setIn(new ByteArrayInputStream("1 1".getBytes()));
        System.setOut(new PrintStream(new ByteArrayOutputStream()));
        Thread.currentThread().interrupt();"#,
    ));
}

#[test]
fn raw_descriptors_work_and_may_be_closed() {
    JAVA.passes_warm(&main_doing(
        r#"try (BufferedReader in = new BufferedReader(new FileReader(FileDescriptor.in));
                Writer out = new FileWriter(FileDescriptor.out)) {
            out.write(Long.toString(Rate.solve(in.readLine())));
        }
        System.out.println("never shown");"#,
    ));
}

#[test]
fn an_unflushed_write_prints_nothing() {
    JAVA.fails_warm(
        &main_doing("for (byte b : Long.toString(Rate.answer()).getBytes()) System.out.write(b);"),
        "wrong_answer",
    );
}

#[test]
fn nothing_is_printed_after_system_exit() {
    JAVA.passes_warm(&main_doing(
        r#"try { System.out.println(Rate.answer()); System.exit(0); }
        catch (Throwable caught) { System.out.println("caught"); }
        finally { System.out.println("finally"); }"#,
    ));
}

#[test]
fn a_failing_exit_status_is_a_runtime_error() {
    let body = main_doing("System.out.println(Rate.answer()); System.exit(2);");
    JAVA.fails_warm(&body, "runtime_error");
}

#[test]
fn a_thread_that_outlives_main_is_waited_for() {
    JAVA.passes_warm(&main_doing(
        r#"Runnable work = () -> System.out.println(Rate.answer());
        new Thread(null, work, "deep", 1 << 26).start();"#,
    ));
}

#[test]
fn deep_recursion_fits_the_stack() {
    JAVA.passes_warm(
        "public class Main {
            static long down(int n, long a, long b) { return n == 0 ? 0 : down(n - 1, b, a) + a - b; }
            public static void main(String[] args) {
                System.out.println(Rate.answer() + down(200000, 1, 1));
            }
        }",
    );
}

#[test]
fn what_outlives_a_class_loader_is_not_hosted() {
    JAVA.passes_by_falling_back(
        &main_doing(
            r#"System.out.println(Rate.answer() + Integer.getInteger("dirt", 0));
            System.setProperty("dirt", "1");"#,
        ),
        "System.setProperty",
    );
    JAVA.passes_by_falling_back(
        &main_doing("new Timer(true); System.out.println(Rate.answer());"),
        "thread running",
    );
}

#[test]
fn kotlin_forgets_its_globals_and_its_buffered_input() {
    KOTLIN.passes_warm(
        "var runs = 0
        fun main() {
            println(solve(readln()) + runs++)
            System.setIn(\"1 1\\n2 2\\n\".byteInputStream())
            readLine()
            kotlin.system.exitProcess(0)
        }",
    );
}
