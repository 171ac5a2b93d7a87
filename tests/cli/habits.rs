//! Solution files as people really write and save them.

use crate::common::{Desk, has, usual_mode};
use crate::sources::*;

#[track_caller]
fn passes_warm(name: &str, source: impl AsRef<[u8]>) {
    let [warm, fresh] = expect("passed", name, source, "");
    assert_eq!(
        (&warm["mode"], &fresh["mode"]),
        (&usual_mode(name).into(), &"fresh".into()),
        "{warm:#}"
    );
}

#[test]
fn any_file_name_works() {
    if has("g++") {
        for name in [
            "1072번 게임.cc",
            "게임\u{2005}(1).c++",
            "1072.cpp14.cpp",
            "MAIN.CPP",
        ] {
            passes_warm(name, c_with("bool is_cpp = true; (void)is_cpp;"));
        }
    }
}

#[test]
fn any_encoding_works() {
    if has("python3") {
        let source = python_with("assert '승' == '\\uc2b9'").replace('\n', "\r\n");
        let (before, after) = source.split_once('승').unwrap();
        let cp949 = [
            b"# -*- coding: cp949 -*-\r\n",
            before.as_bytes(),
            b"\xbd\xc2",
            after.as_bytes(),
        ]
        .concat();
        let marked = format!("\u{feff}{source}");
        passes_warm("a.py", cp949);
        passes_warm(
            "a.py",
            marked
                .encode_utf16()
                .flat_map(u16::to_le_bytes)
                .collect::<Vec<_>>(),
        );
        passes_warm("a.py", marked);
    }
}

#[test]
fn java_may_have_a_package_and_any_class_name() {
    if has("javac") {
        let main = format!("public static void main(String[] args) {{ {JAVA_ANSWER} }}");
        passes_warm(
            "게임.java",
            format!(
                "\u{feff}package 백준.이분탐색;\nclass Other {{}}\npublic class 승률_1072 {{ {main} }}"
            ),
        );
        passes_warm(
            "Main.java",
            format!("class Helper {{}}\nclass Solution {{ {main} }}"),
        );
    }
}

#[test]
fn deep_recursion_has_room() {
    if has("javac") {
        let depth = "static int depth(int n) { return n == 0 ? 0 : 1 + depth(n - 1); }";
        passes_warm(
            "Main.java",
            format!(
                "public class Main {{ {depth} public static void main(String[] a) {{ depth(200000); {JAVA_ANSWER} }} }}"
            ),
        );
    }
    if has("gcc") {
        passes_warm(
            "a.c",
            c_with("volatile char big[40 << 20]; big[0] = 1; x *= big[0];"),
        );
    }
}

#[test]
fn cpp_may_include_everything_and_read_to_the_end() {
    if has("g++") {
        let source = format!(
            "#include <bits/stdc++.h>\n#pragma warning(disable:4996)\nusing namespace std;\nmain() {{\n\
             #ifndef ONLINE_JUDGE\nfreopen(\"input.txt\", \"r\", stdin);\n#endif\n\
             long long x, y; while (cin >> x >> y) {{ {C_ANSWER} }} }}"
        );
        passes_warm("a.cpp", source);
    }
}

#[test]
fn old_c_and_newer_cpp_compile() {
    if has("gcc") && has("g++") {
        passes_warm(
            "a.c",
            format!(
                "typedef char bool;\nmain() {{ long long x, y; scanf(\"%lld %lld\", &x, &y); {C_ANSWER} return 0; }}"
            ),
        );
        passes_warm(
            "a.cpp",
            format!("template <class T> concept Any = true;\n{}", c_with("")),
        );
    }
}

#[test]
fn python_may_exit_early() {
    if has("python3") {
        let read = "import sys\ninput = sys.stdin.readline\n";
        passes_warm(
            "a.py",
            format!(
                "{read}{}",
                python_with("if x == y:\n    print(-1)\n    exit()")
            ),
        );
    }
}

#[test]
fn node_may_read_in_any_way() {
    if has("node") {
        for reading in [
            "console.log(answer(require('fs').readFileSync('/dev/stdin')));\nreturn;\nconsole.log(0);",
            "process.stdout.write(answer(require('fs').readFileSync(0, 'utf8')));",
            "require('readline').createInterface({input: process.stdin, output: process.stdout})
                .on('line', line => { console.log(answer(line)); process.exit(); });",
        ] {
            passes_warm("a.js", format!("{NODE_ANSWER}{reading}"));
        }
        let module =
            format!("import fs from 'fs';\n{NODE_ANSWER}console.log(answer(fs.readFileSync(0)));");
        expect("passed", "a.js", module, "");
    }
}

#[test]
fn rust_works() {
    if has("rustc") {
        let source = r#"fn main() {
            let text = std::io::read_to_string(std::io::stdin()).unwrap();
            let n: Vec<i64> = text.split_whitespace().map(|word| word.parse().unwrap()).collect();
            let (x, y, z) = (n[0], n[1], n[1] * 100 / n[0]);
            println!("{}", if z >= 99 { -1 } else { ((z + 1) * x - 100 * y + 98 - z) / (99 - z) });
        }"#;
        expect("passed", "1072 게임.rs", source, "");
    }
}

#[test]
fn go_works() {
    if has("go") {
        let source = "package main\nimport \"fmt\"\nfunc main() {\nvar x, y int64\nfmt.Scan(&x, &y)\nz := y * 100 / x\n\
            if z >= 99 { fmt.Println(-1) } else { fmt.Println(((z+1)*x - 100*y + 98 - z) / (99 - z)) }\n}\n";
        expect("passed", "1072_test.go", source, "");
    }
}

#[test]
fn kotlin_works() {
    if has("kotlinc") {
        let source = "package 게임\nfun main() {\nval (x, y) = readln().split(' ').map { it.toLong() }\nval z = y * 100 / x\n\
            println(if (z >= 99) -1 else ((z + 1) * x - 100 * y + 98 - z) / (99 - z))\n}\n";
        passes_warm("1072.kt", source);
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs a POSIX shell or device")]
fn any_executable_works() {
    let script = "#!/bin/sh\nread x y\nz=$((y * 100 / x))\n[ $z -ge 99 ] && echo -1 || echo $((((z + 1) * x - 100 * y + 98 - z) / (99 - z)))\n";
    Desk::new()
        .write_executable("solve", script)
        .run("check 1072 solve --cases 30")
        .ends(0, &["passed 30 cases", "no proof"]);
}

#[test]
fn plain_causes_get_a_hint() {
    if has("python3") && has("gcc") {
        let local = expect(
            "runtime_error",
            "a.py",
            "import sys\nsys.stdin = open('input.txt')\n",
            "",
        );
        all_say(&local, "notes", "local file input.txt");
        let local = c_with("").replace(
            "    long long x",
            "    freopen(\"in.txt\", \"r\", stdin);\n    long long x",
        );
        all_say(
            &expect("runtime_error", "a.c", local, ""),
            "notes",
            "local file in.txt",
        );
        all_say(
            &expect("wrong_answer", "a.py", python_with("print('debug')"), ""),
            "notes",
            "extra tokens",
        );
        all_say(
            &expect("wrong_answer", "a.py", "input()", ""),
            "notes",
            "prints nothing",
        );
        let status = c_with("").replace("return 0", "return 3");
        all_say(
            &expect("runtime_error", "a.c", status, ""),
            "notes",
            "exit status is not 0",
        );
    }
}

#[test]
fn an_overflow_a_deep_recursion_and_slow_python_get_a_hint() {
    if has("python3") && has("gcc") {
        let desk = Desk::new();
        desk.write(
            "a.c",
            "int main() { int n; scanf(\"%d\", &n); printf(\"%d\", n * 1000000000u); }",
        )
        .write("ref.py", "print(int(input()) * 10**9)")
        .write("gen.py", "import sys\nprint(int(sys.argv[1]) % 1000 + 3)")
        .run("stress a.c --reference ref.py --generator gen.py --seed 1 --cases 1")
        .ends(1, &["wrapped to 32 bits"]);
        desk.write("deep.py", "def f():\n    f()\nf()")
            .run("check 1072 deep.py")
            .ends(1, &["sys.setrecursionlimit"]);
        desk.write("slow.py", "while True: pass")
            .run("check 1072 slow.py --time-limit 200ms --fresh --language python")
            .ends(1, &["PyPy"]);
    }
}

#[test]
fn debug_prints_on_standard_error_are_no_fault() {
    if has("python3") {
        passes_warm(
            "a.py",
            python_with("import sys\nprint('x' * 3000000, file=sys.stderr)"),
        );
    }
}
