//! What confinement itself breaks is never the solution's fault.

#![cfg(all(target_os = "linux", not(banrye_portable)))]

use std::process::Command;

use crate::common::{Desk, Ran, has};
use crate::sources::{c_with, python_with};

const ONE_CASE: &str = "--case 10%208";

/// A project with a crate in a folder of its own, which gives the answer to [`ONE_CASE`].
fn project() -> Desk {
    let desk = Desk::new();
    let package =
        |name| format!("[package]\nname = '{name}'\nversion = '0.1.0'\nedition = '2021'\n");
    let uses = "[dependencies]\nown = { path = 'own' }\n[workspace]";
    desk.write("Cargo.toml", package("contest") + uses)
        .write("src/bin/a.rs", "fn main() { print!(\"{}\", own::ANSWER) }")
        .write("own/Cargo.toml", package("own"))
        .write(
            "own/src/lib.rs",
            "pub const ANSWER: &str = include_str!(\"answer.txt\");",
        )
        .write("own/src/answer.txt", "1");
    desk
}

fn run_on_flawed_landlock(desk: &Desk, flags: &[&str], arguments: &str) -> Ran {
    desk.write("flawed.c", include_str!("careless/flawed_landlock.c"));
    let mut gcc = Command::new("gcc");
    gcc.args(["-shared", "-fPIC", "flawed.c", "-oflawed.so", "-ldl"]);
    Ran::of(gcc.args(flags).current_dir(desk.path(""))).ends(0, &[]);
    Ran::of((desk.command(arguments)).env("LD_PRELOAD", desk.path("flawed.so")))
}

#[test]
fn a_crate_inside_the_project_builds_and_only_its_own_errors_are_compile_errors() {
    if has("cargo") {
        let (desk, check) = (project(), format!("check 1072 src/bin/a.rs {ONE_CASE}"));
        desk.run(&check).ends(0, &[]);
        desk.write("own/src/answer.txt", "2");
        desk.run(&check).ends(1, &["wrong answer"]);
        desk.write("own/src/lib.rs", "nonsense");
        desk.run(&check).ends(1, &["does not compile"]);
        let decoy = desk.write("decoy", "").path("decoy");
        let script = format!("fn main() {{ assert!(std::fs::read({decoy:?}).is_ok()) }}");
        desk.write("own/build.rs", script);
        desk.run(&check).ends(2, &["--allow", "--unconfined"]);
    }
}

#[test]
fn a_compiler_that_confinement_stops_without_a_word_is_not_the_sources_fault() {
    if has("gcc") {
        let desk = Desk::new();
        let settings = desk.write("settings", "").path("settings");
        let script = format!("#!/bin/sh\ncat {settings:?} 2>/dev/null && exec gcc \"$@\"\n");
        desk.write_executable("cc", &script)
            .write("a.c", c_with(""));
        let check = format!("check 1072 a.c --compiler ./cc --fresh --no-sanitize {ONE_CASE}");
        let allowed = format!("{check} --allow settings");
        desk.run(&allowed).ends(0, &[]);
        desk.write("a.c", "nonsense");
        desk.run(&allowed).ends(1, &["does not compile"]);
        desk.write("a.c", c_with(""));
        desk.run(&check).ends(2, &["--allow", "--unconfined"]);
    }
}

#[test]
fn a_kernel_that_lets_no_file_be_moved_is_named() {
    if has("gcc") && has("cargo") && has("python3") {
        let desk = project();
        let moving = "import os; os.mkdir('b'); open('a', 'w').close(); os.rename('a', 'b/a')";
        desk.write("a.py", python_with(moving));
        for name in ["src/bin/a.rs", "a.py"] {
            let check = format!("check 1072 {name} {ONE_CASE}");
            run_on_flawed_landlock(&desk, &["-DFIRST_VERSION"], &check)
                .ends(2, &["Linux 5.19", "--unconfined"]);
        }
    }
}

#[test]
fn a_file_system_that_defeats_the_rules_is_named() {
    if has("gcc") && has("python3") {
        let desk = Desk::new();
        desk.write("a.py", python_with("import shared_part"))
            .write("shared_part.py", "");
        let check = format!("check 1072 a.py {ONE_CASE}");
        desk.run(&check).ends(0, &[]);
        run_on_flawed_landlock(&desk, &[], &check).ends(2, &["shared_part.py", "--unconfined"]);
    }
}
