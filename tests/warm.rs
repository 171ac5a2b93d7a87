//! Warmth never changes a verdict.
//!
//! Most programs here solve 1072 correctly only when they start from a clean state, and then
//! dirty it. A leak would make banrye fall back to fresh runs, so each test asserts the mode too.
#![cfg(feature = "cli")]

mod common;

use common::{Desk, has};
use serde_json::Value;

struct Language {
    file: &'static str,
    tool: &'static str,
    /// Defines `solve(games, wins)`.
    prelude: &'static str,
}

const C_PRELUDE: &str = r#"
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
long long solve(long long x, long long y) {
    long long z = 100 * y / x;
    return z >= 99 ? -1 : ((z + 1) * x - 100 * y + 98 - z) / (99 - z);
}
void answer(int error) {
    long long x, y;
    if (scanf("%lld %lld", &x, &y) == 2) printf("%lld\n", solve(x, y) + error);
}
"#;
const C: Language = Language {
    file: "main.c",
    tool: "gcc",
    prelude: C_PRELUDE,
};
const CPP: Language = Language {
    file: "main.cpp",
    tool: "g++",
    ..C
};
const PYTHON: Language = Language {
    file: "main.py",
    tool: "python3",
    prelude: "
def solve(line):
    x, y = map(int, line.split())
    z = 100 * y // x
    return -1 if z >= 99 else ((z + 1) * x - 100 * y + 98 - z) // (99 - z)
",
};
const PYPY: Language = Language {
    tool: "pypy3",
    ..PYTHON
};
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
const NODE: Language = Language {
    file: "main.js",
    tool: "node",
    prelude: r#"
function solve(line) {
  const [x, y] = line.toString().trim().split(" ").map(Number);
  const z = Math.floor((100 * y) / x);
  return z >= 99 ? -1 : Math.ceil(((z + 1) * x - 100 * y) / (99 - z));
}
function answer() { return solve(require("fs").readFileSync(0)); }
"#,
};

impl Language {
    /// Checks a program warm and then with `--fresh`, and returns the first report.
    #[track_caller]
    fn assert(&self, body: &str, verdict: &str, mode: &str) -> Option<Value> {
        if !has(self.tool) {
            return None;
        }
        let Self {
            file,
            tool,
            prelude,
        } = self;
        let desk = Desk::new();
        desk.write(file, format!("{prelude}{body}\n"));
        let check = format!("check 1072 {file} --compiler {tool} --seed 1 --jobs 1 --json");
        let report = desk
            .run(&format!("{check} --cases 60 --shrink-time 2s"))
            .json();
        assert_eq!(
            [&report["verdict"], &report["mode"]],
            [verdict, mode],
            "{body}\n{report}"
        );
        let fresh = desk
            .run(&format!("{check} --cases 3 --shrink-time 1ms --fresh"))
            .json();
        assert_eq!(
            [&fresh["verdict"], &fresh["mode"]],
            [verdict, "fresh"],
            "{body}\n{fresh}"
        );
        Some(report)
    }

    #[track_caller]
    fn passes_warm(&self, body: &str) {
        self.assert(body, "passed", "warm");
    }

    #[track_caller]
    fn fails_warm(&self, body: &str, verdict: &str) {
        self.assert(body, verdict, "warm");
    }

    #[track_caller]
    fn passes_by_falling_back(&self, body: &str, reason: &str) {
        if let Some(report) = self.assert(body, "passed", "fresh") {
            assert!(report.to_string().contains(reason), "{report}");
        }
    }
}

mod c_family {
    use super::{C, CPP};

    #[test]
    fn globals_the_heap_and_the_c_library_start_afresh() {
        C.passes_warm(
            "int zeroed[5000000], set[50000] = {7};
            __thread int local;
            int main(void) {
                static int calls;
                int *small = malloc(4000), *large = malloc(8 << 20), first = rand();
                srand(1);
                int dirt = calls++ + local++ + zeroed[4000000]++ + set[40000]++ + (set[0]++ != 7);
                dirt += (first != rand()) + large[9000]++ + (getenv(\"DIRT\") != NULL);
                setenv(\"DIRT\", \"1\", 1);
                answer(dirt + (small == NULL));
            }",
        );
    }

    #[test]
    fn constructors_destructors_and_exit_hooks_run_for_each_case() {
        CPP.passes_warm(
            "#include <iostream>
            struct Global {
                long long x, y;
                Global() { std::ios::sync_with_stdio(false); std::cin >> x >> y; }
                ~Global() { std::cout << solve(x, y); }
            } global;
            int main() { exit(0); }",
        );
    }

    #[test]
    fn unread_input_and_closed_descriptors_do_not_carry_over() {
        C.passes_warm(
            "int main(void) { answer(0); ungetc('9', stdin); fclose(stdout); close(0); }",
        );
    }

    #[test]
    fn threads_and_deep_stacks_are_hosted() {
        CPP.passes_warm(
            "#include <thread>
            int depth(int n) { volatile int pad[32] = {1}; return n ? depth(n - 1) + pad[0] : 0; }
            int main() { int error = depth(50000) - 50000; std::thread(answer, error).join(); }",
        );
    }

    #[test]
    fn output_left_in_the_buffer_is_lost() {
        C.fails_warm("int main(void) { answer(0); _exit(0); }", "wrong_answer");
    }

    #[test]
    fn a_smashed_stack_does_not_take_the_server_down() {
        C.fails_warm(
            "int main(void) { char text[8]; for (volatile char *at = text;; at++) *at = 1; }",
            "runtime_error",
        );
    }

    #[test]
    fn a_left_over_child_is_not_hosted() {
        C.passes_by_falling_back(
            "int main(void) { if (fork() == 0) { sleep(60); _exit(0); } answer(0); }",
            "child process",
        );
    }

    #[test]
    fn an_uninitialised_read_is_left_to_fresh_runs() {
        // No fresh process has this much of one byte on its stack, but a poisoned one does.
        C.passes_by_falling_back(
            "int main(void) {
                volatile unsigned char unset[4096];
                int same = 0;
                for (int i = 0; i < 4096; i++) same += unset[i] == 0x55;
                answer(same > 1000);
            }",
            "different results",
        );
    }
}

mod python {
    use super::{Language, PYPY, PYTHON};

    const BOTH: [Language; 2] = [PYTHON, PYPY];

    #[test]
    fn every_common_way_to_read_and_write_stays_warm() {
        for body in [
            "print(solve(input()), end=''); exit()",
            "import sys\ninput = sys.stdin.readline\nsys.stdout.write(str(solve(input())))",
            "import sys\nsys.stdout.buffer.write(b'%d' % solve(sys.stdin.buffer.read()))",
            "print(solve(open(0).read()))",
            "with open(0) as i, open(1, 'w') as o: print(solve(i.read()), file=o)",
            "import sys\nsys.stdin = open('/dev/stdin')\nprint(solve(input()))\nsys.stdout.close()",
            "import io, os\nos.write(1, b'%d' % solve(io.BytesIO(os.read(0, 99)).readline()))",
            "import io, sys\nsys.stdout = io.TextIOWrapper(sys.stdout.detach())\nprint(solve(input()))",
            "if __name__ == '__main__': print(solve(input()))",
        ] {
            BOTH.iter().for_each(|python| python.passes_warm(body));
        }
    }

    #[test]
    fn globals_built_ins_modules_and_classes_are_restored() {
        let body = "
import builtins, collections, math, string, sys
assert 'seen' not in globals() and not hasattr(builtins, 'seen') and abs(-1) == 1
assert math.pi > 3.1 and not hasattr(collections.Counter, 'seen') and 'dirt' not in sys.path
assert string.digits
print(solve(input()))
seen = builtins.seen = collections.Counter.seen = builtins.abs = math.pi = 0
sys.path.append('dirt')
del string.digits";
        BOTH.iter().for_each(|python| python.passes_warm(body));
    }

    #[test]
    fn interpreter_settings_are_restored() {
        let body = "
import decimal, gc, random, sys, threading
assert sys.getrecursionlimit() == 1000 and gc.isenabled() and threading.stack_size() == 0
assert decimal.getcontext().prec == 28 and random.random() != random.Random(5).random()
print(solve(input()))
sys.setrecursionlimit(10**4)
gc.disable()
threading.stack_size(1 << 26)
decimal.getcontext().prec = 3
random.seed(5)";
        BOTH.iter().for_each(|python| python.passes_warm(body));
    }

    #[test]
    fn the_recursion_limit_is_that_of_a_fresh_interpreter() {
        let descend = "def down(n): return n and down(n - 1)\n";
        PYTHON.passes_warm(&format!("{descend}print(solve(input()) + down(996))"));
        PYTHON.fails_warm(
            &format!("{descend}print(solve(input()) + down(1000))"),
            "runtime_error",
        );
    }

    #[test]
    fn threads_and_exit_hooks_finish_before_the_case_ends() {
        let body = "
import atexit, threading, time
answers = []
atexit.register(lambda: print(*answers))
threading.Thread(target=lambda: time.sleep(0.002) or answers.append(solve(input()))).start()";
        BOTH.iter().for_each(|python| python.passes_warm(body));
    }

    #[test]
    fn a_failing_exit_status_is_a_runtime_error() {
        PYTHON.fails_warm("print(solve(input()))\nexit(3)", "runtime_error");
        PYTHON.fails_warm("print(solve(input()))\nexit('done')", "runtime_error");
    }

    #[test]
    fn what_cannot_be_undone_is_not_hosted() {
        PYTHON.passes_by_falling_back("import signal\nprint(solve(input()))", "imports signal");
        PYTHON.passes_by_falling_back(
            "import os\nprint(solve(input()), flush=True)\nos._exit(0)",
            "uses _exit",
        );
        PYTHON.passes_by_falling_back(
            "import threading, time
threading.Thread(target=time.sleep, args=[60], daemon=True).start()
print(solve(input()))",
            "daemon thread",
        );
    }
}

mod jvm {
    use super::{JAVA, KOTLIN};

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
            &main_doing(
                "for (byte b : Long.toString(Rate.answer()).getBytes()) System.out.write(b);",
            ),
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
}

mod node {
    use super::NODE;

    #[test]
    fn every_common_way_to_read_and_write_stays_warm() {
        for body in [
            r#"console.log(solve(require("fs").readFileSync("/dev/stdin"))); return;"#,
            r#"if (require.main === module) process.stdout.write(`${answer()}`);"#,
            r#"require("node:fs").writeSync(1, `${answer()}`);"#,
            r#"const lines = [];
            require("readline").createInterface({ input: process.stdin, output: process.stdout })
              .on("line", (line) => lines.push(line))
              .on("close", () => { console.log(solve(lines[0])); process.exit(); });"#,
            r#"const reader = require("readline").createInterface({ input: process.stdin });
            reader.on("line", (line) => { console.log(solve(line)); reader.close(); });"#,
            r#"(async () => {
              for await (const line of require("readline").createInterface(process.stdin)) {
                console.log(solve(line));
              }
            })();"#,
            r#"let text = "";
            process.stdin.setEncoding("utf8").on("data", (part) => (text += part));
            process.stdin.on("end", () => console.log(solve(text)));"#,
        ] {
            NODE.passes_warm(body);
        }
    }

    #[test]
    fn implicit_globals_and_patched_built_ins_are_restored() {
        NODE.passes_warm(
            r#"const fs = require("fs");
            const dirty = typeof seen !== "undefined" || [].seen || "".seen || fs.seen
              || process.env.SEEN || Math.abs(-1) !== 1 || RegExp.$1;
            console.log(answer() + (dirty ? 1 : 0));
            seen = Array.prototype.seen = "".__proto__.seen = fs.seen = process.env.SEEN = 1;
            /(seen)/.test("seen");
            Math.abs = console.log = fs.readFileSync = () => 0;"#,
        );
    }

    #[test]
    fn nothing_is_printed_after_process_exit() {
        NODE.passes_warm(
            r#"setInterval(() => console.log("timer"), 1);
            Promise.resolve().then(() => console.log("promise"));
            try { console.log(answer()); process.exit(0); } finally { console.log("finally"); }"#,
        );
    }

    #[test]
    fn timers_and_exit_listeners_belong_to_their_case() {
        NODE.passes_warm(
            r#"let result;
            setTimeout(() => (result = answer()), 1);
            setTimeout(() => console.log("unreferenced"), 600000).unref();
            process.on("exit", () => console.log(result));"#,
        );
    }

    #[test]
    fn rejections_and_exit_codes_are_runtime_errors() {
        NODE.fails_warm(
            "console.log(answer()); Promise.reject(new Error());",
            "runtime_error",
        );
        NODE.fails_warm(
            "console.log(answer()); process.exitCode = 3;",
            "runtime_error",
        );
    }

    #[test]
    fn what_cannot_be_undone_is_not_hosted() {
        NODE.passes_by_falling_back("Object.freeze(Math); console.log(answer());", "for good");
        NODE.passes_by_falling_back(r#"require("v8"); console.log(answer());"#, "requires v8");
        NODE.passes_by_falling_back(
            r#"console.log(answer()); require("fs").closeSync(0);"#,
            "standard descriptor",
        );
    }
}
