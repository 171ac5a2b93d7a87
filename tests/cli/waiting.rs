//! What shortens the wait for a failing input, and may change no verdict.

use crate::common::{Desk, IS_LINUX, Ran, has};

const NOTICE: &str = "may fail on this input; not confirmed yet";

fn with_own_cache(desk: &Desk, arguments: &str) -> Ran {
    Ran::of((desk.command(arguments)).env("BANRYE_CACHE", desk.path("cache")))
}

fn count_in_cache(desk: &Desk, file: &str) -> usize {
    let has_it = |entry: &String| desk.path(&format!("cache/builds/{entry}/{file}")).exists();
    desk.names_in("cache/builds")
        .into_iter()
        .filter(has_it)
        .count()
}

/// Only the true build has every header.
fn printing(as_draft: u32, truly: u32) -> String {
    format!(
        "#include <bits/stdc++.h>\nint main() {{\n#ifdef _GLIBCXX_REGEX\nputs(\"{truly}\");\n\
         #else\nputs(\"{as_draft}\");\n#endif\n}}\n"
    )
}

#[test]
fn drafts_show_an_input_early_but_decide_nothing() {
    if IS_LINUX && has("g++") {
        let desk = Desk::new();
        let stress = "stress a.cpp --reference b.cpp --input n:1..3 --no-sanitize --shrink-time 0";
        desk.write("a.cpp", printing(1, 7))
            .write("b.cpp", printing(2, 7));
        let ran = with_own_cache(&desk, stress);
        ran.ends(
            0,
            &[
                NOTICE,
                "expected  2",
                "got       1",
                "That failure was not confirmed, so it does not count.",
            ],
        );
        assert!(!ran.stdout.contains("expected"), "{ran:#?}");

        desk.write("a.cpp", printing(7, 8));
        with_own_cache(&desk, stress).ends(1, &["expected  7", "got       8"]);
    }
}

#[test]
fn a_time_out_is_shown_before_it_is_confirmed() {
    if has("gcc") {
        let desk = Desk::new();
        desk.write("a.c", "int main(void) { for (volatile int on = 1; on;); }");
        let ran = desk.run("check 1072 a.c --time-limit 100ms --shrink-time 0");
        ran.ends(1, &[NOTICE]);
        assert!(!ran.stderr.contains("was not confirmed"), "{ran:#?}");
    }
}

#[test]
fn a_warm_case_may_use_every_processor() {
    if IS_LINUX && has("gcc") && std::thread::available_parallelism().is_ok_and(|it| it.get() > 1) {
        let desk = Desk::new();
        let counts = "#define _GNU_SOURCE\n#include <sched.h>\n#include <stdio.h>\nint main(void) {\
            cpu_set_t all; sched_getaffinity(0, sizeof all, &all); printf(\"%d\", CPU_COUNT(&all) > 1); }";
        desk.write("a.c", counts);
        desk.write("b.c", "#include <stdio.h>\nint main(void) { puts(\"1\"); }");
        let ran = desk.run("stress a.c --reference b.c --input n:1..99 --no-sanitize --json");
        assert_eq!(ran.ends(0, &[]).json()["mode"], "warm");
    }
}

#[test]
fn the_first_edit_leaves_an_aid_that_later_builds_use() {
    let cpp = "#include <stdio.h>\n#include <utility>\nint main() { puts(\"wrong\"); }";
    let java = "class Main { public static void main(String[] words) {} }";
    for (tool, name, source, aid) in [
        ("g++", "a.cpp", cpp, "precompiled.h.gch"),
        ("javac", "Main.java", java, "javac.jsa"),
    ] {
        if IS_LINUX && has(tool) {
            let desk = Desk::new();
            let counts = [0, 1, 2].map(|edit| {
                desk.write(name, format!("{source}\n// {edit}\n"));
                let check = format!("check 1072 {name} --case 2%201 --fresh --no-sanitize");
                with_own_cache(&desk, &check).ends(1, &["wrong answer"]);
                count_in_cache(&desk, aid)
            });
            // A JDK before 13 makes none.
            assert!(
                counts == [0, 1, 1] || (tool == "javac" && counts == [0; 3]),
                "{counts:?}"
            );
        }
    }
}
