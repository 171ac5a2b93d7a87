//! Libraries, solutions of several files, and what judges' runtimes do.

use crate::common::{Desk, Ran, has};
use crate::sources::{JAVA_ANSWER, NODE_ANSWER, all_say, c_with, expect, python_with};

const DOUBLES: &str = "print(int(input()) * 2)";
const STRESS: &str = "--input n:1..9 --seed 1 --jobs 1";
const ONE_CASE: &str = "--case 10%208";

const PYTHON_THREAD: &str = "import threading
class Short(BaseException): pass
def work():
    n = int(input())
    if n > 5: raise Short('of room')
    print(n * 2)
threading.Thread(target=work).start()";
const JAVA_THREAD: &str = "public class Main { public static void main(String[] a) {
    new Thread(null, () -> { int n = new java.util.Scanner(System.in).nextInt();
        System.out.println(n * 2 + (new int[6])[n]); }, \"work\", 1 << 26).start(); } }";
const RUST_THREAD: &str = "fn main() { let _ = std::thread::spawn(|| {
    let n: usize = std::io::read_to_string(std::io::stdin()).unwrap().trim().parse().unwrap();
    println!(\"{}\", n * 2 + [0; 6][n]); }).join(); }";

#[test]
fn an_exception_that_ends_a_thread_is_a_crash_of_a_solution_and_of_a_reference() {
    for (tool, name, source, said) in [
        ("python3", "a.py", PYTHON_THREAD, "Short: of room"),
        ("javac", "Main.java", JAVA_THREAD, "ArrayIndexOutOfBounds"),
        ("rustc", "a.rs", RUST_THREAD, "out of bounds"),
    ] {
        if !has(tool) || !has("python3") {
            continue;
        }
        let desk = Desk::new();
        desk.write(name, source).write("right.py", DOUBLES);
        let report = desk.run(&format!("stress {name} {STRESS} --json")).json();
        assert_eq!(
            [&report["verdict"], &report["input"]],
            ["runtime_error", "6\n"]
        );
        assert!(report["cause"].to_string().contains(said), "{report}");
        let ran = desk.run(&format!(
            "stress right.py --reference {name} --input n:6..9 --cases 2"
        ));
        assert!([3, 4].contains(&ran.status), "{ran:#?}");
        ran.ends(ran.status, &[name]);
    }
}

#[test]
fn a_python_package_that_is_missing_is_the_machines_lack() {
    if has("python3") {
        let desk = Desk::new();
        desk.write("a.py", "import no_such_package as np")
            .write("right.py", DOUBLES);
        for pair in ["a.py --reference right.py", "right.py --reference a.py"] {
            (desk.run(&format!("stress {pair} {STRESS}")))
                .ends(2, &["a.py needs", "pip install no_such_package"]);
        }
        expect("runtime_error", "a.py", "import os.no_such_part", "");
    }
}

#[test]
fn a_solution_of_two_files_runs_with_a_note() {
    let java = format!(
        "import lib.Part; public class Main {{ public static void main(String[] a) {{ new Part(); {JAVA_ANSWER} }} }}"
    );
    let rust = "mod part; fn main() { println!(\"{}\", part::ONE); }";
    let node = "console.log(require('./part').one)";
    for (tool, name, source, other, text) in [
        (
            "python3",
            "a.py",
            &*python_with("import part"),
            "part.py",
            "",
        ),
        (
            "javac",
            "Main.java",
            &java,
            "lib/Part.java",
            "package lib; public class Part {}",
        ),
        ("rustc", "a.rs", rust, "part.rs", "pub const ONE: u8 = 1;"),
        ("node", "a.js", node, "part.js", "exports.one = 1"),
    ] {
        if has(tool) {
            (Desk::new().write(name, source).write(other, text))
                .run(&format!("check 1072 {name} {ONE_CASE}"))
                .ends(0, &["Judges take one file", "art."]);
        }
    }
}

#[test]
fn other_solutions_in_a_folder_replace_nothing_of_the_standard_library() {
    let java = format!(
        "import java.util.*; public class Main {{ public static void main(String[] a) {{ new Stack<Integer>(); {JAVA_ANSWER} }} }}"
    );
    let python = python_with("import heapq, time\nfrom itertools import permutations");
    for (tool, name, source, others) in [
        (
            "python3",
            "a.py",
            &python,
            "heapq.py time.py permutations.py",
        ),
        ("javac", "Main.java", &java, "Stack.java"),
    ] {
        if has(tool) {
            let desk = Desk::new();
            for other in others.split(' ') {
                desk.write(other, "nonsense (");
            }
            let ran = desk
                .write(name, source)
                .run(&format!("check 1072 {name} {ONE_CASE}"));
            assert!(!ran.ends(0, &[]).stdout.contains("one file"));
        }
    }
}

#[test]
fn a_library_of_headers_is_found_by_solution_and_reference_wherever_it_is_named() {
    if has("gcc") {
        let desk = Desk::new();
        let source = "#include <atcoder/twice>\n#include <stdio.h>\n\
            int main(void) { int n; scanf(\"%d\", &n); printf(\"%d\", TWICE(n)); }";
        let add_library = |folder: &str, factor: u8| {
            desk.write(
                &format!("{folder}/atcoder/twice"),
                "#include \"atcoder/twice.hpp\"",
            );
            desk.write(
                &format!("{folder}/atcoder/twice.hpp"),
                format!("#define TWICE(n) n * {factor}"),
            );
        };
        desk.write("abc/a.c", source)
            .write("abc/ref.c", format!("{source} "));
        let stress = format!("stress abc/a.c --reference abc/ref.c {STRESS}");
        desk.run(&stress)
            .ends(2, &["needs atcoder/twice", "ac-library"]);
        add_library("far", 2);
        desk.run(&format!("{stress} --flags -I%20far")).ends(0, &[]);
        Ran::of(desk.command(&stress).env("CPLUS_INCLUDE_PATH", "far")).ends(0, &[]);
        for (factor, answer) in [(2, "8"), (3, "12")] {
            add_library("ac-library", factor);
            desk.run("gen --reference abc/ref.c --input n:4..4 --out out")
                .ends(0, &[]);
            let file = desk
                .names_in("out")
                .into_iter()
                .find(|it| it.ends_with(".out"))
                .unwrap();
            assert_eq!(
                std::fs::read_to_string(desk.path("out").join(file))
                    .unwrap()
                    .trim(),
                answer
            );
            std::fs::remove_dir_all(desk.path("out")).unwrap();
        }
    }
}

#[test]
fn only_a_header_that_is_really_included_gets_a_note() {
    if has("gcc") {
        for (directive, is_noted) in [("ifdef", false), ("ifndef", true)] {
            let source = format!(
                "#{directive} LOCAL\n#include \"debug.h\"\n#endif\n{}",
                c_with("")
            );
            let desk = Desk::new();
            let ran = (desk.write("a.c", source).write("debug.h", ""))
                .run(&format!("check 1072 a.c {ONE_CASE}"));
            assert_eq!(
                ran.ends(0, &[]).stdout.contains("not find debug.h"),
                is_noted
            );
        }
    }
}

#[test]
fn a_crate_comes_from_the_sources_project_or_is_the_machines_lack() {
    if has("cargo") {
        let desk = Desk::new();
        let source = "use proconio::answer; fn main() { println!(\"{}\", answer()); }";
        let check = |file: &str| {
            let mut command = desk.command(&format!("check 1072 {file} {ONE_CASE}"));
            Ran::of(
                command
                    .env("CARGO_HOME", desk.path("cargo"))
                    .env("CARGO_NET_OFFLINE", "true"),
            )
        };
        desk.write("a.rs", source)
            .write("b.rs", source.replace("proconio", "unheard_of"));
        check("a.rs").ends(2, &["a.rs needs crates", "cargo fetch"]);
        check("b.rs").ends(2, &["cargo add unheard_of"]);
        desk.write("c.rs", "fn main() { io::stdin(); }");
        check("c.rs").ends(1, &["use std::io"]);

        let package =
            |name| format!("[package]\nname = '{name}'\nversion = '0.1.0'\nedition = '2021'\n");
        let uses = "[dependencies]\nproconio = { path = '../own' }";
        desk.write("own/Cargo.toml", package("proconio"))
            .write("abc/Cargo.toml", package("abc") + uses)
            .write("abc/src/bin/a.rs", source);
        for (answer, status) in [(1, 0), (2, 1)] {
            desk.write(
                "own/src/lib.rs",
                format!("pub fn answer() -> u8 {{ {answer} }}"),
            );
            check("abc/src/bin/a.rs").ends(status, &[]);
        }
        assert_eq!(desk.names_in("abc"), ["Cargo.toml", "src"]);
    }
}

#[test]
fn what_only_an_old_standard_has_still_compiles() {
    if has("g++") {
        let source = c_with("char rest[9]; gets(rest);");
        (Desk::new().write("a.cpp", source))
            .run(&format!("check 1072 a.cpp {ONE_CASE}"))
            .ends(0, &[]);
    }
}

#[test]
fn java_is_compiled_for_the_judges_release() {
    let knows_a_later_one = || {
        let mut javac = std::process::Command::new("javac");
        Ran::of(javac.args(["--release", "12", "-version"])).status == 0
    };
    if has("javac") && knows_a_later_one() {
        let source = format!(
            "public class Main {{ public static void main(String[] a) {{ \"\".indent(1); {JAVA_ANSWER} }} }}"
        );
        let desk = Desk::new();
        let check = format!("check 1072 Main.java {ONE_CASE}");
        desk.write("Main.java", source)
            .run(&check)
            .ends(0, &["Java 11"]);
        desk.run(&format!("{check} --language java11"))
            .ends(1, &["indent"]);
    }
}

#[test]
fn node_gets_twice_the_problems_memory() {
    if has("node") {
        let holding = |megabytes| {
            format!(
                "{NODE_ANSWER} const kept = Buffer.alloc({megabytes} << 20, 1);
                console.log(answer(require('fs').readFileSync(0)));"
            )
        };
        let desk = Desk::new();
        let check = format!("check 1072 a.js {ONE_CASE} --json --shrink-time 1ms");
        desk.write("a.js", holding(230)).run(&check).ends(0, &[]);
        let report = desk.write("a.js", holding(300)).run(&check).json();
        all_say(&[report], "verdict", "memory_limit");
    }
}

#[test]
fn a_stored_case_in_cp949_reads_the_same_with_either_line_end() {
    if has("python3") {
        let desk = Desk::new();
        desk.write("a.py", "print(len(input()))");
        for (name, end) in [("lf", "\n"), ("crlf", "\r\n")] {
            desk.write(
                &format!("{name}/a.in"),
                [b"\xbd\xc2\xb8\xae", end.as_bytes()].concat(),
            );
            desk.write(&format!("{name}/a.out"), "0");
            let report = desk
                .run(&format!("stress a.py --corpus {name} --json"))
                .json();
            assert_eq!([&report["input"], &report["actual"]], ["승리\n", "2"]);
        }
    }
}

#[test]
fn trimming_the_cache_spares_what_banrye_did_not_make() {
    if has("python3") {
        let desk = Desk::new();
        let own = [
            "cache/builds/mine/a.txt",
            "cache/builds/notes.txt",
            "cache/builds/0123456789abcdef0123456789abcdef/a.txt",
            "cache/builds/unfinished-thesis/a.txt",
            "cache/memos-1/mine",
        ];
        own.iter().for_each(|name| _ = desk.write(name, "mine"));
        for round in 0..3 {
            desk.write("a.py", python_with(&format!("# {round}")));
            let mut command = desk.command(&format!("check 1072 a.py --fresh {ONE_CASE}"));
            Ran::of(
                command
                    .env("BANRYE_CACHE", desk.path("cache"))
                    .env("BANRYE_CACHE_MB", "0"),
            )
            .ends(0, &[]);
        }
        assert!(own.iter().all(|name| desk.path(name).exists()));
        assert_eq!(desk.names_in("cache/builds").len(), 4 + 1);
    }
}
