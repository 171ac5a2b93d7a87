//! The files that a problem's programs read beside their input.

use std::process::Command;

use crate::common::{Desk, Ran, has};

/// Takes enough processor time to be worth remembering, and then prints what `answer` gives.
fn slow_reference(answer: &str) -> String {
    format!("import sys\nsum(range(3000000))\n{answer}")
}

/// A problem with one input, and a solution that prints 1.
fn problem() -> Desk {
    let desk = Desk::new();
    desk.write("p/constraints.txt", "n: 1..1")
        .write("a.py", "print(input())");
    desk
}

fn check(desk: &Desk, options: &str) -> Command {
    desk.command(&format!("check p a.py --seed 1 --jobs 1 {options}"))
}

#[test]
fn no_remembered_answer_outlives_a_file_that_the_reference_reads() {
    let by_argument = "print(open(sys.argv[1]).read())";
    let by_path = "print(open(r'TABLE').read())";
    for (answer, options) in [
        (by_argument, "--reference ref.py%20table.txt"),
        (by_path, "--reference ref.py --allow table.txt"),
        (by_path, "--reference ref.py --unconfined"),
    ] {
        if has("python3") {
            let desk = problem();
            let answer = answer.replace("TABLE", desk.path("table.txt").to_str().unwrap());
            desk.write("ref.py", slow_reference(&answer));
            for (table, status) in [("1", 0), ("2", 1)] {
                desk.write("table.txt", table);
                Ran::of(&mut check(&desk, options)).ends(status, &[]);
            }
        }
    }
}

#[test]
#[cfg(unix)]
fn no_remembered_answer_outlives_an_installed_package() {
    if has("python3") {
        let desk = problem();
        let mut venv = Command::new("python3");
        venv.args(["-m", "venv", "--without-pip"]);
        Ran::of(venv.arg(desk.path("venv"))).ends(0, &[]);
        let version = &desk.names_in("venv/lib")[0];
        let package = format!("venv/lib/{version}/site-packages/table/__init__.py");
        desk.write("ref.py", slow_reference("import table\nprint(table.ONE)"));
        for (text, status) in [("ONE = 1", 0), ("ONE = 2", 1)] {
            desk.write(&package, text);
            let mut command = check(&desk, "--reference ref.py");
            Ran::of(command.env("PATH", desk.path("venv/bin"))).ends(status, &[]);
        }
    }
}

/// A package whose validator is a folder, and accepts the one word in its `data/word.txt`.
fn package(name: &str, source: &str) -> Desk {
    let desk = Desk::new();
    let settings = "problem_format_version: 2025-09\nname: Echo\nlimits:\n  time_limit: 9\n";
    desk.write("p/problem.yaml", settings)
        .write("p/data/secret/1.in", "red\n")
        .write("p/data/secret/1.ans", "red\n")
        .write("p/submissions/accepted/a.py", "print(input())")
        .write(&format!("p/input_validators/word/{name}"), source)
        .write("p/input_validators/word/data/word.txt", "red");
    desk
}

const BESIDE_ITSELF: &str = "import pathlib
known = (pathlib.Path(__file__).parent / 'data/word.txt').read_text()
exit(42 if input() == known else 43)";

#[test]
fn a_program_that_is_a_folder_reads_its_own_files() {
    let from_current_folder = r#"#include <stdio.h>
        int main(void) { return getchar() == fgetc(fopen("data/word.txt", "r")) ? 42 : 43; }"#;
    for (tool, name, source) in [
        ("python3", "validate.py", BESIDE_ITSELF),
        ("gcc", "validate.c", from_current_folder),
    ] {
        if has(tool) && has("python3") {
            let desk = package(name, source);
            desk.run("verify p").ends(0, &[]);
            desk.write("p/input_validators/word/data/word.txt", "blue");
            desk.run("verify p").ends(3, &["1.in"]);
        }
    }
}

#[test]
#[cfg(all(target_os = "linux", not(banrye_portable)))]
fn a_programs_folder_opens_nothing_beside_it() {
    if has("python3") {
        let peeking = BESIDE_ITSELF.replace("data/word.txt", "../../data/secret/1.ans");
        (package("validate.py", &peeking).run("verify p")).ends(3, &["Permission denied"]);

        let reading = "exit(42 if open('link.txt').read() else 43)";
        let desk = package("validate.py", reading);
        let link = desk.path("p/input_validators/word/link.txt");
        std::os::unix::fs::symlink(desk.write("decoy", "words").path("decoy"), link).unwrap();
        let ran = desk.run("verify p");
        assert!([2, 3].contains(&ran.status), "{ran:#?}");
        ran.ends(ran.status, &["link.txt"]);
    }
}
