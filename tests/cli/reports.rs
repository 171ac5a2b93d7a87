//! What people and programs are told about a finding.

use std::process::Command;

use crate::common::{Desk, Ran, has};
use crate::sources::*;

const SPARSE_FAULT: &str = "if (x % 27 == 0 && y % 27 == 20) putchar('1');";

#[test]
fn a_finding_is_the_same_with_any_number_of_workers() {
    if has("gcc") {
        let desk = Desk::new();
        desk.write("a.c", c_with(SPARSE_FAULT));
        let reports = [1, 4].map(|jobs| {
            let mut report = desk
                .run(&format!(
                    "check 1072 a.c --only generated --seed 7 --cases 99999 --shrink-time 5m --json --jobs {jobs}"
                ))
                .ends(1, &[])
                .json();
            let [waited, searched] = ["seconds", "search_seconds"].map(|it| report[it].take().as_f64().unwrap());
            assert!(waited >= searched, "{waited} < {searched}");
            report
        });
        assert_eq!(reports[0], reports[1]);
        let fields = [
            "problem",
            "subject",
            "verdict",
            "seed",
            "input",
            "expected",
            "actual",
            "proven_smallest",
        ];
        let values = serde_json::json!(fields.map(|field| &reports[0][field]));
        assert_eq!(
            values,
            serde_json::json!(["1072", "a.c", "wrong_answer", 7, "27 20\n", "1", "11", true])
        );
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs a POSIX shell or device")]
fn the_command_to_repeat_survives_a_shell() {
    if has("gcc") {
        let desk = Desk::new();
        desk.write("it's $(a) b.c", c_with(SPARSE_FAULT));
        let first =
            desk.run("check 1072 it's%20$(a)%20b.c --flags -DA%20-DB --only smallest --cases 500");
        first.ends(1, &["all 397 were run", "20 of 27 is 74%"]);
        let again = first.stdout.split_once("Again: banrye").unwrap().1;
        let mut shell = Command::new("sh");
        shell.args([
            "-c",
            &format!("\"$0\"{again}"),
            env!("CARGO_BIN_EXE_banrye"),
        ]);
        let second = Ran::of(
            shell
                .current_dir(desk.path(""))
                .env("BANRYE_CACHE", desk.path("cache")),
        );
        assert_eq!(first.stdout, second.stdout);
    }
}

#[test]
fn a_saved_finding_never_replaces_another_case() {
    if has("gcc") {
        let desk = Desk::new();
        let save = || {
            desk.run("check 1072 a.c --cases 900 --save found --corpus found --json")
                .ends(1, &[])
                .json()
        };
        desk.write("a.c", c_with(SPARSE_FAULT));
        let saved = save()["saved"].as_str().unwrap().to_owned();
        assert_eq!(save()["cases"], 1);
        assert_eq!(desk.names_in("found").len(), 2);

        desk.write(&saved, "10 8\n");
        let second = save()["saved"].as_str().unwrap().to_owned();
        let read = |name: &str| std::fs::read_to_string(desk.path(name)).unwrap();
        assert_eq!(
            [
                read(&saved),
                read(&second),
                read(&second.replace(".in", ".out"))
            ],
            ["10 8\n", "27 20\n", "1\n"]
        );
    }
}

#[test]
fn a_solutions_text_stays_text() {
    if has("gcc") {
        let desk = Desk::new();
        desk.write("<a&\".c", c_with(r#"printf("\033[2J]]><b>%c", 0);"#))
            .write("good.c", c_with(""));
        let ran = desk.run("check 1072 <a&\".c good.c --cases 5 --junit out/report.xml");
        ran.ends(1, &[r"\u{1b}[2J", "verdict", "wrong answer  ", "passed  "]);
        assert!(!ran.stdout.contains(['\x1b', '\0']));

        let xml = std::fs::read_to_string(desk.path("out/report.xml")).unwrap();
        let xml = roxmltree::Document::parse(&xml).unwrap();
        let root = xml.root_element();
        assert_eq!(
            [root.attribute("tests"), root.attribute("failures")],
            [Some("2"), Some("1")]
        );
        let failure = root
            .descendants()
            .find(|node| node.has_tag_name("failure"))
            .unwrap();
        assert_eq!(failure.parent().unwrap().attribute("name"), Some("<a&\".c"));
        assert!(failure.text().unwrap().contains("]]><b>"));
    }
}

#[test]
fn junit_records_a_run_that_could_not_start() {
    let desk = Desk::new();
    desk.run("check 1072 gone.c --junit report.xml")
        .ends(2, &[]);
    assert!(
        std::fs::read_to_string(desk.path("report.xml"))
            .unwrap()
            .contains("<error message=\"cannot open gone.c")
    );
}

#[test]
fn junit_replaces_only_its_own_report() {
    let desk = Desk::new();
    let read = |name| std::fs::read_to_string(desk.path(name)).unwrap();
    let report =
        |suites: &str| format!("<?xml version=\"1.0\"?>\n<testsuites>{suites}</testsuites>\n");
    let ours = r#"<testsuite name="banrye" tests="0"></testsuite>"#;
    for content in [
        "int main() {}".into(),
        report(r#"<testsuite name="pytest"/>"#),
        report(&format!(r#"{ours}<testsuite name="pytest"/>"#)),
        report(ours) + "My notes",
    ] {
        desk.write("a.c", &content);
        desk.run("check 1072 a.c --junit a.c")
            .ends(2, &["a.c is not an earlier report"]);
        assert_eq!(read("a.c"), content);
    }
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("a.c", desk.path("link.xml")).unwrap();
        desk.run("verify 1072 --junit link.xml")
            .ends(2, &["not an earlier report"]);
        assert!(read("a.c").ends_with("My notes"));
    }
    for content in [String::new(), report(ours)] {
        desk.write("report.xml", content);
        for _again in 0..2 {
            desk.run("check 1072 gone.c --junit report.xml")
                .ends(2, &["cannot open gone.c"]);
            assert!(read("report.xml").contains(r#"type="cannot_run""#));
        }
    }
}

#[test]
fn colour_obeys_no_color() {
    let desk = Desk::new();
    let is_coloured = |no_color| {
        Ran::of(
            desk.command("list")
                .env("CLICOLOR_FORCE", "1")
                .env("NO_COLOR", no_color),
        )
        .stdout
        .contains('\x1b')
    };
    assert_eq!([is_coloured(""), is_coloured("1")], [true, false]);
}

#[test]
fn a_long_input_is_abbreviated_and_saved_whole() {
    if has("gcc") {
        let desk = Desk::new();
        desk.write(
            "a.c",
            "#include <stdio.h>\nint main(void) { return getchar() == '1'; }",
        )
        .write("pairs/long.in", "1".repeat(5000));
        let ran = desk.run("check 2011 a.c --corpus pairs --shrink-time 0");
        ran.ends(1, &["`1` × 5000", "raise --shrink-time"]);
        let saved = ran
            .stdout
            .split_once("saved as ")
            .unwrap()
            .1
            .lines()
            .next()
            .unwrap();
        assert_eq!(
            std::fs::read_to_string(saved).unwrap(),
            "1".repeat(5000) + "\n"
        );
    }
}

#[test]
fn a_search_that_the_clock_left_thin_is_inconclusive() {
    if has("gcc") {
        let desk = Desk::new();
        desk.write("a.c", c_with(""));
        desk.run("check 1072 a.c --time 1ns")
            .ends(4, &["give a longer --time"]);
    }
}
