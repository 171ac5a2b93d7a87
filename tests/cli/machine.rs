//! The machine is never the solution's fault.

use std::fs;
use std::path::{Path, PathBuf};

use crate::common::{Desk, Ran, has, usual_mode};
use crate::sources::*;

fn java_with(members: &str, first: &str) -> String {
    format!(
        "public class Main {{ {members}\npublic static void main(String[] a) {{ {first}\n{JAVA_ANSWER} }} }}"
    )
}

/// A compiler that is GCC behind a shell script, which may answer for it.
fn wrap_compiler(desk: &Desk, script: &str) {
    desk.write_executable("cc", &format!("#!/bin/sh\n{script}\n"));
}

#[test]
fn java_may_fill_its_memory_limit_and_make_any_garbage() {
    if has("javac") {
        let large = java_with("static int[] kept;", "kept = new int[60_000_000];");
        let garbage = java_with(
            "static int[][] kept = new int[400][];",
            "for (int i = 0; i < 2000; i++) kept[i % 400] = new int[100_000];",
        );
        for source in [large, garbage] {
            Desk::new()
                .write("Main.java", source)
                .run("check 1072 Main.java --cases 1 --fresh")
                .ends(0, &[]);
        }
    }
}

#[test]
fn java_has_more_stack_than_the_problem_has_memory() {
    if has("javac") {
        let source = java_with(
            "static int down(int n, long a, long b) { return n == 0 ? 0 : down(n - 1, b, a + b) & (int) a & (int) b; }",
            "down(3_500_000, 1, 2);",
        );
        Desk::new()
            .write("Main.java", source)
            .run("check 1072 Main.java --cases 1 --fresh")
            .ends(0, &[]);
    }
}

#[test]
fn a_warning_of_the_jvm_is_not_part_of_the_answer() {
    if has("javac") {
        let provoke = "try { new Thread(null, () -> {}, \"huge\", 1L << 60).start(); } catch (Error refused) {}";
        expect("passed", "Main.java", java_with("", provoke), "");
    }
}

fn files_below(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|it| it.unwrap().path());
    (paths.flat_map(|path| {
        if path.is_dir() {
            files_below(&path)
        } else {
            vec![path]
        }
    }))
    .collect()
}

#[test]
fn a_damaged_build_or_warm_runner_is_made_again() {
    let node = format!("{NODE_ANSWER}console.log(answer(require('fs').readFileSync(0)));");
    let damages: [fn(&Path); 3] = [
        |file| fs::write(file, "").unwrap(),
        |file| fs::remove_file(file).unwrap(),
        |file| fs::write(file, vec![0; fs::read(file).unwrap().len()]).unwrap(),
    ];
    // The check is the same for all, so the slow compilers meet one kind of damage each.
    for (tool, name, source, damages) in [
        ("gcc", "a.c", c_with(""), &damages[..]),
        ("python3", "a.py", python_with(""), &damages[..1]),
        ("javac", "Main.java", java_with("", ""), &damages[1..2]),
        ("node", "a.js", node, &damages[2..]),
    ] {
        if !has(tool) {
            continue;
        }
        let desk = Desk::new();
        desk.write(name, source);
        let passes_warm = || {
            let mut command = desk.command(&format!("check 1072 {name} --cases 3 --json"));
            let ran = Ran::of(command.env("BANRYE_CACHE", desk.path("cache")));
            assert_eq!(ran.ends(0, &[]).json()["mode"], usual_mode(name));
        };
        passes_warm();
        for damage in damages {
            let mut files = files_below(&desk.path("cache/builds"));
            files.retain(|file| !file.file_name().unwrap().to_string_lossy().starts_with('.'));
            assert!(files.len() >= 2);
            files.iter().for_each(|file| damage(file));
            passes_warm();
        }
    }
}

#[test]
fn a_header_that_judges_have_is_the_machines_lack_and_a_typo_is_not() {
    if has("gcc") {
        let desk = Desk::new();
        let including = |header: &str| {
            // With no folder of headers to search, it lacks each whatever is installed.
            desk.write("a.c", format!("#include <{header}>"));
            let mut check = desk.command("check 1072 a.c --fresh --flags -nostdinc");
            for folders in ["CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"] {
                check.env_remove(folders);
            }
            Ran::of(&mut check)
        };
        including("format").ends(2, &["needs format", "lacks that header", "newer GCC"]);
        including("boost/none.hpp").ends(2, &["install Boost"]);
        including("no_such_library.h").ends(2, &["install the library"]);
        including("stdoi.h").ends(1, &["stdoi.h"]);
        including("conio.h").ends(1, &["Visual Studio"]);
    }
}

#[test]
fn a_library_that_a_reference_needs_does_not_break_the_problem() {
    if has("gcc") {
        Desk::new()
            .write("a.c", "int main(void) {}")
            .write(
                "gen.c",
                "#include <stdio.h>\nint main(int n, char **a) { puts(a[1]); }",
            )
            .write("ref.c", "#include <no_such_library.h>\nint main(void) {}")
            .run("stress a.c --reference ref.c --generator gen.c --cases 3")
            .ends(2, &["ref.c needs no_such_library.h"]);
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs a POSIX shell or device")]
fn an_old_compiler_is_named() {
    if has("g++") {
        let desk = Desk::new();
        let check = |script: &str, first: &str| {
            wrap_compiler(&desk, &format!("{script}\nexec g++ \"$@\""));
            desk.write("a.cpp", c_with(first))
                .run("check 1072 a.cpp --compiler ./cc --cases 3 --fresh")
        };
        let being = |version| format!("[ \"$1\" = --version ] && echo 'g++ {version}' && exit");
        check(&being("12.2.0"), "std::format(\"{}\", x);").ends(2, &["too old", "version 13"]);
        check(&being("13.1.0"), "std::format(\"{}\", x);").ends(1, &["format"]);

        let refusing = |pattern| {
            format!(
                "for flag; do case $flag in -std={pattern}) echo \"g++: error: unrecognized command line option '$flag'\" >&2; exit 1; esac; done"
            )
        };
        check(&refusing("*"), "").ends(2, &["-std=gnu++17"]);
        check(&refusing("*17"), "").ends(0, &[]);
        check(&refusing("*2?"), "nonsense;").ends(1, &["nonsense"]);
    }
}

#[test]
fn a_source_that_quotes_a_machines_complaint_is_still_a_compile_error() {
    for (tool, name, source) in [
        ("gcc", "a.c", "int main() { puts(\"cannot execute\") }"),
        ("gcc", "a.c", "#error No space left on device"),
        ("python3", "a.py", "print('internal compiler error'"),
    ] {
        if has(tool) {
            expect("compile_error", name, source, "");
        }
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs a POSIX shell or device")]
fn char_is_signed_whatever_the_compiler_prefers() {
    if has("gcc") {
        let desk = Desk::new();
        wrap_compiler(&desk, "exec gcc -funsigned-char \"$@\"");
        desk.write("a.c", c_with("if ((char)-1 > 0) return 1;"))
            .run("check 1072 a.c --compiler ./cc --cases 3 --fresh")
            .ends(0, &[]);
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs a POSIX shell or device")]
fn old_c_compiles_under_a_gcc_that_refuses_it_by_default() {
    if has("gcc") {
        let desk = Desk::new();
        wrap_compiler(
            &desk,
            "case \"$*\" in --version) echo 'gcc 14.2.0, Free Software Foundation';; \
             *-fpermissive*) exec gcc \"$@\";; *) exec gcc -Werror=return-type \"$@\";; esac",
        );
        let source = format!(
            "twice(n) {{ return; }}\n{}",
            c_with("int *cell = x; twice(atoi);")
        );
        desk.write("a.c", &source)
            .run("check 1072 a.c --compiler ./cc --cases 3 --fresh")
            .ends(0, &[]);
        expect("passed", "a.c", source, "");
    }
}

#[test]
fn the_users_variables_reach_neither_compiler_nor_solution() {
    if has("gcc") {
        let desk = Desk::new();
        desk.write("own/stdio.h", "#error")
            .write("a.c", c_with("if (getenv(\"ANYTHING\")) return 1;"));
        let mut command = desk.command("check 1072 a.c --cases 3");
        command.env("BANRYE_CACHE", desk.path("cache"));
        Ran::of(command.env("CPATH", desk.path("own")).env("ANYTHING", "1")).ends(0, &[]);
    }
    if has("python3") {
        let desk = Desk::new();
        desk.write("a.py", python_with("assert x < 3"));
        Ran::of(desk.command("check 1072 a.py").env("PYTHONOPTIMIZE", "1"))
            .ends(1, &["AssertionError"]);
    }
}
