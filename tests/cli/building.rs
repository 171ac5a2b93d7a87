//! Toolchains, options and the build cache.

use crate::common::{Desk, Ran, has};
use crate::sources::*;

#[test]
#[cfg_attr(windows, ignore = "needs a POSIX shell or device")]
fn what_cannot_run_gets_status_2_and_a_remedy() {
    let desk = Desk::new();
    desk.write("a.go", "package main")
        .write("a.txt", "?")
        .write("a.py", "");
    Ran::of(desk.command("check 1072 a.go").env("PATH", "/nowhere"))
        .ends(2, &["go is not on the PATH", "install Go"]);
    desk.run("check 1072 a.txt").ends(2, &["--language"]);
    desk.run("check 1072 gone.c").ends(2, &["gone.c"]);
    desk.run("check 1072 .").ends(2, &["is a folder"]);
    desk.run("check 1072 a.py --sanitize")
        .ends(2, &["C and C++"]);
    desk.run("check 1072 a.py --compiler no-such-python")
        .ends(2, &["no-such-python"]);
    desk.run("check 1000 a.py").ends(2, &["--archive"]);
    desk.run("check 1072 a.py --shard 1/2").ends(2, &["--seed"]);
    desk.run("check 1072 /dev/zero --language c")
        .ends(2, &["larger than the limit"]);
}

#[test]
fn options_override_the_language_and_its_flags() {
    if has("gcc") {
        let source = c_with("x += OFFSET;");
        expect(
            "passed",
            "a.txt",
            &source,
            " --language C --flags -DOFFSET=0",
        );
        expect(
            "wrong_answer",
            "a.txt",
            &source,
            " --language C --flags -DOFFSET=1",
        );
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs a POSIX shell or device")]
fn a_build_is_reused_until_its_header_or_compiler_changes() {
    if has("gcc") {
        let desk = Desk::new();
        let (log, version) = (desk.path("log"), desk.path("version"));
        let wrapper = format!(
            "#!/bin/sh\ncase \"$*\" in --version) exec cat {version:?};; *-fsanitize*) ;; *solution.c*) echo >> {log:?};; esac\nexec gcc \"$@\"\n"
        );
        desk.write_executable("cc", &wrapper)
            .write("version", "1")
            .write("log", "");
        desk.write(
            "a.c",
            format!("#include \"outer.h\"\n{}", c_with("x += OFFSET;")),
        );
        desk.write("outer.h", "#include \"in/ner.h\"")
            .write("in/ner.h", "#define OFFSET 0");
        let builds_after = |status| {
            desk.run("check 1072 a.c --compiler ./cc --seed 1 --cases 5 --fresh --allow log")
                .ends(status, &[]);
            std::fs::read(&log).unwrap().len()
        };
        assert_eq!([builds_after(0), builds_after(0)], [1, 1]);
        desk.write("version", "2");
        assert_eq!(builds_after(0), 2);
        desk.write("in/ner.h", "#define OFFSET 5");
        assert_eq!(builds_after(1), 3);
    }
}

#[test]
fn a_full_cache_evicts_but_spares_concurrent_runs() {
    if has("gcc") {
        let desk = Desk::new();
        let start = |number: usize| {
            desk.write(
                &format!("{number}.c"),
                c_with(&format!("/* {} */", number % 3)),
            );
            let mut command = desk.command(&format!(
                "check 1072 {number}.c --cases 40 --fresh --no-sanitize"
            ));
            command
                .env("BANRYE_CACHE", desk.path("cache"))
                .env("BANRYE_CACHE_MB", "0")
                .spawn()
                .unwrap()
        };
        for child in (0..6).map(start).collect::<Vec<_>>() {
            Ran::from(child.wait_with_output().unwrap()).ends(0, &[]);
        }
        desk.write("last.c", c_with("/* last */"));
        let mut last = desk.command("check 1072 last.c --cases 1 --fresh --no-sanitize");
        Ran::of(
            last.env("BANRYE_CACHE", desk.path("cache"))
                .env("BANRYE_CACHE_MB", "0"),
        )
        .ends(0, &[]);
        assert_eq!(desk.names_in("cache/builds").len(), 1);
    }
}

#[test]
fn colour_settings_of_the_shell_do_not_reach_a_solution() {
    if has("node") {
        let desk = Desk::new();
        desk.write(
            "a.js",
            format!("{NODE_ANSWER}console.log(Number(answer(require('fs').readFileSync(0))));"),
        );
        Ran::of(
            desk.command("check 1072 a.js --cases 3")
                .env("FORCE_COLOR", "1"),
        )
        .ends(0, &[]);
    }
}

#[test]
fn a_precompiled_header_is_made_for_the_second_source_and_changes_no_meaning() {
    if has("g++") {
        let desk = Desk::new();
        let headers_after = |before: &str, first: &str| {
            desk.write(
                "a.cpp",
                format!("{before}#include <bits/stdc++.h>\n{}", c_with(first)),
            );
            let mut command = desk.command("check 1072 a.cpp --cases 3 --fresh --no-sanitize");
            Ran::of(command.env("BANRYE_CACHE", desk.path("cache"))).ends(0, &[]);
            let entries = desk.names_in("cache/builds").into_iter();
            entries
                .filter(|entry| {
                    desk.path(&format!("cache/builds/{entry}/precompiled.h.gch"))
                        .exists()
                })
                .count()
        };
        assert_eq!(headers_after("", "assert(x);"), 0);
        assert_eq!(headers_after("// Again.\n", "std::vector<int> unused;"), 1);
        for entry in desk.names_in("cache/builds") {
            let header = desk.path(&format!("cache/builds/{entry}/precompiled.h.gch"));
            if let Ok(file) = std::fs::File::options().write(true).open(header) {
                file.set_len(1 << 20).unwrap();
            }
        }
        assert_eq!(headers_after("/* Damaged. */", "std::set<int> unused;"), 1);
        assert_eq!(
            headers_after(
                "#define _GLIBCXX_DEBUG\n",
                "std::__debug::vector<int> unused;"
            ),
            1
        );
    }
}
