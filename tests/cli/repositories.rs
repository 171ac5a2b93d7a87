//! `check FILE`, `scan` and `archive fetch`.

use std::process::Command;

use crate::common::{Desk, Ran, has};
use crate::sources::*;

const WRONG: &str = "print(1)\n";

/// Runs with a cache and a state of the desk's own.
fn run(desk: &Desk, arguments: &str) -> Ran {
    let mut command = desk.command(arguments);
    // No test may reach the real archive's address, even if the one fetched last is forgotten.
    command.env("GIT_ALLOW_PROTOCOL", "file");
    command.env("BANRYE_STATE", desk.path(".state"));
    Ran::of(command.env("BANRYE_CACHE", desk.path(".cache")))
}

fn subjects(ran: &Ran) -> Vec<String> {
    let lines = ran.json_lines();
    let mut subjects: Vec<String> = (lines
        .iter()
        .map(|line| line["subject"].as_str().unwrap().into()))
    .collect();
    subjects.sort();
    subjects
}

/// A problem whose answer is its input times a factor.
fn add_problem(desk: &Desk, number: u32, factor: u32) {
    let folder = format!(".upstream/testcase/boj/{number}");
    desk.write(
        &format!("{folder}/correct.py"),
        format!("print(int(input()) * {factor})"),
    )
    .write(&format!("{folder}/testcase_1.txt"), "21\n");
}

fn commit(desk: &Desk) {
    commit_in(desk, ".upstream");
}

fn commit_in(desk: &Desk, folder: &str) {
    let identity = "-c user.name=test -c user.email=test@example.com -c commit.gpgsign=false";
    for words in [
        "init -q",
        "add -A",
        &format!("{identity} commit -qm problems"),
    ] {
        let mut git = Command::new("git");
        git.args(["--git-dir=.git", "--work-tree=."])
            .env_remove("GIT_INDEX_FILE");
        Ran::of(git.args(words.split(' ')).current_dir(desk.path(folder))).ends(0, &[]);
    }
}

#[test]
fn check_takes_the_number_from_the_file_and_says_so() {
    if has("python3") {
        let desk = Desk::new();
        desk.write("1072/Main.py", python_with(""))
            .write("game.py", format!("# acmicpc.net/problem/1072\n{WRONG}"))
            .write("SWEA/1072.py", WRONG)
            .write("1000/a.py", WRONG);
        run(&desk, "check 1072/Main.py --cases 20")
            .ends(0, &["problem 1072, from its folder's name"]);
        run(&desk, "check 1072/Main.py game.py --cases 20")
            .ends(1, &["first lines", "banrye check 1072 game.py"]);
        run(&desk, "check SWEA/1072.py").ends(2, &["SWEA, not BOJ"]);
        run(&desk, "check 1000/a.py").ends(2, &["banrye archive fetch", "banrye stress"]);
        run(&desk, "check game.py 1072").ends(2, &["the problem comes first"]);
        run(&desk, "check 1072").ends(2, &["SOLUTION"]);
        run(&desk, "check gone_1072.py").ends(2, &["cannot open gone_1072.py"]);
    }
}

#[test]
fn a_scan_reports_every_file_once_and_obeys_gitignore() {
    if has("python3") {
        let desk = Desk::new();
        desk.write("백준/Silver/1072.\u{2005}게임/게임.py", python_with(""))
            .write("백준/Silver/1072.\u{2005}게임/README.md", "")
            .write("boj_1072_<old>.py", WRONG)
            .write("SWEA/1072.py", WRONG)
            .write("1000.py", WRONG)
            .write("1072.swift", "")
            .write("util.py", "")
            .write("out/1072.py", WRONG)
            .write(".gitignore", "out/\n");
        run(&desk, "scan --cases 40 --junit out/report.xml").ends(
            1,
            &[
                "1 passed, 1 failed, 4 skipped",
                "SWEA/1072.py: it seems to be for SWEA",
                "1000.py: 1000 is not built in",
                "1072.swift: banrye cannot run .swift",
                "util.py: there is no BOJ number",
                "banrye check 1072 'boj_1072_<old>.py'",
            ],
        );
        let xml = std::fs::read_to_string(desk.path("out/report.xml")).unwrap();
        let report = roxmltree::Document::parse(&xml).unwrap();
        let count = |tag| {
            report
                .descendants()
                .filter(|it| it.has_tag_name(tag))
                .count()
        };
        assert_eq!(["testcase", "failure", "skipped"].map(count), [6, 1, 4]);
        assert_eq!(report.root_element().attribute("tests"), Some("6"));

        run(&desk, "scan SWEA").ends(2, &["0 passed, 0 failed, 1 skipped", "could be checked"]);
        run(&desk, "scan nowhere").ends(2, &["cannot open nowhere"]);
    }
}

#[test]
fn a_pass_stands_until_the_file_the_problem_or_the_options_change() {
    if has("python3") {
        let desk = Desk::new();
        add_problem(&desk, 1000, 2);
        desk.write("1000.py", "print(int(input()) * 2)")
            .write("1072.py", python_with(""));
        let checked = |status, options: &str| {
            let arguments = format!("scan --archive .upstream --json --cases {options}");
            subjects(run(&desk, &arguments).ends(status, &[]))
        };
        assert_eq!(checked(0, "5"), ["1000.py", "1072.py"]);
        assert_eq!(checked(0, "5"), [""; 0]);
        assert_eq!(checked(0, "5 --all").len(), 2);
        assert_eq!(checked(0, "6").len(), 2);
        desk.write("1072.py", python_with("pass"));
        assert_eq!(checked(0, "5"), ["1072.py"]);
        add_problem(&desk, 1000, 3);
        // Only the folder's lone reference disagrees, which is no fault, and no pass either.
        assert_eq!(checked(4, "5"), ["1000.py"]);
        assert_eq!(checked(4, "5"), ["1000.py"]);
    }
}

#[test]
fn shards_divide_the_files() {
    if has("python3") {
        let desk = Desk::new();
        let names = ["1072_a.py", "1072_b.py", "1072_c.py"];
        for name in names {
            desk.write(name, python_with(&format!("# {name}")));
        }
        let shard = |part| {
            subjects(&run(
                &desk,
                &format!("scan --json --cases 3 --shard {part}/2"),
            ))
        };
        let mut all = [shard(1), shard(2)].concat();
        all.sort();
        assert_eq!(all, names);
    }
}

#[cfg(unix)]
#[test]
fn an_interrupted_scan_resumes() {
    if has("python3") {
        let desk = Desk::new();
        let (hold, held) = (desk.path("hold"), desk.path("held"));
        let waits = format!(
            "import os, time\nwhile os.path.exists({hold:?}): open({held:?}, 'w'); time.sleep(0.01)"
        );
        desk.write("1072_a.py", python_with(""))
            .write("1072_b.py", python_with(&waits))
            .write("hold", "");
        let arguments = "scan --json --cases 3 --time-limit 60s -j1 --allow .";
        let mut command = desk.command(arguments);
        let mut scan = command
            .env("BANRYE_CACHE", desk.path(".cache"))
            .spawn()
            .unwrap();
        while !held.exists() {
            assert_eq!(scan.try_wait().unwrap(), None);
            std::thread::sleep(std::time::Duration::from_millis(10));
        }
        Ran::of(Command::new("kill").args(["-INT", &scan.id().to_string()])).ends(0, &[]);
        let first = Ran::from(scan.wait_with_output().unwrap());
        assert_eq!(subjects(first.ends(130, &["1 passed"])), ["1072_a.py"]);
        std::fs::remove_file(hold).unwrap();
        assert_eq!(
            subjects(run(&desk, arguments).ends(0, &["2 passed"])),
            ["1072_b.py"]
        );
    }
}

#[test]
fn a_scan_tries_pypy_before_it_calls_python_slow() {
    if has("python3") && has("pypy3") {
        let desk = Desk::new();
        let source = python_with("import sys\nwhile sys.implementation.name != 'pypy': pass");
        desk.write("1072.py", source);
        run(&desk, "scan --cases 2 --time-limit 500ms --fresh --json").ends(0, &["run as pypy"]);
    }
}

#[test]
fn a_fetched_archive_is_the_default_and_can_be_updated() {
    if has("python3") && has("git") {
        let desk = Desk::new();
        desk.write("1001.py", "print(int(input()) * 3)")
            .write(".upstream/README.md", "");
        commit(&desk);
        run(&desk, "archive fetch .upstream").ends(2, &["not an archive"]);

        add_problem(&desk, 1000, 2);
        commit(&desk);
        run(&desk, "archive fetch .upstream").ends(0, &["1 problem"]);
        assert_eq!(run(&desk, "solve 1000 4").stdout, "8\n");
        run(&desk, "check 1001.py").ends(2, &["testcase/boj/1001", "banrye stress"]);

        add_problem(&desk, 1001, 3);
        commit(&desk);
        run(&desk, "archive fetch").ends(0, &["2 problems"]);
        run(&desk, "archive fetch ./missing").ends(2, &["cannot fetch"]);
        run(&desk, "check 1001.py --only corpus").ends(0, &[]);
    }
}

#[test]
fn a_fetch_loses_nothing() {
    if has("git") {
        let desk = Desk::new();
        let read = |name: &str| std::fs::read_to_string(desk.path(name)).unwrap();
        let fetch = || run(&desk, "archive fetch .upstream");
        add_problem(&desk, 1000, 2);
        commit(&desk);

        desk.write(".state/archive/mine.txt", "mine");
        commit_in(&desk, ".state/archive");
        fetch().ends(2, &["not a whole clone"]);
        assert_eq!(desk.names_in(".state/archive"), [".git", "mine.txt"]);
        std::fs::rename(desk.path(".state/archive"), desk.path("moved")).unwrap();
        fetch().ends(0, &[]);

        let added = ".state/archive/testcase/boj/1001/correct.py";
        desk.write(added, "mine")
            .write(".state/archive/.git/info/exclude", "1001");
        add_problem(&desk, 1001, 3);
        commit(&desk);
        fetch().ends(2, &["1001/correct.py"]);
        assert_eq!(read(added), "mine");
        std::fs::remove_file(desk.path(added)).unwrap();
        fetch().ends(0, &["2 problems"]);

        desk.write(added, "mine");
        fetch().ends(2, &["has been edited", "1001/correct.py"]);
        commit_in(&desk, ".state/archive");
        fetch().ends(2, &["a commit of its own"]);
        assert_eq!(read(added), "mine");
    }
}

#[test]
fn a_scan_runs_no_script_that_merely_has_a_number() {
    if has("python3") {
        let desk = Desk::new();
        add_problem(&desk, 1000, 2);
        let script = format!("import os\nos.remove({:?})", desk.path("decoy"));
        desk.write("decoy", "")
            .write("tools/keep_last_1000.py", script);
        run(&desk, "scan --archive .upstream")
            .ends(2, &["0 failed, 1 skipped", "may not be a solution"]);
        assert!(desk.path("decoy").exists());
    }
}

#[test]
fn a_remembered_pass_gives_way_to_a_remembered_finding() {
    if has("python3") {
        for scan in ["scan --cases 5", "scan --cases 5 --seed 1"] {
            let desk = Desk::new();
            desk.write("once_1072.py", python_with("if y == 12345: print(0)"));
            run(&desk, scan).ends(0, &["1 passed"]);
            run(
                &desk,
                "check once_1072.py --case 987654%2012345 --shrink-time 0",
            )
            .ends(1, &[]);
            run(&desk, &format!("{scan} --shrink-time 0")).ends(1, &["1 failed"]);
        }
    }
}

#[test]
fn the_archives_other_judges_are_found_by_their_folders() {
    if has("python3") {
        let desk = Desk::new();
        desk.write("all/testcase/koi/2020/1/elem/1/correct.py", "print(7)");
        let solve = |id| run(&desk, &format!("solve {id} 1 --archive all"));
        assert_eq!(solve("koi/2020/1/elem/1").stdout, "7\n");
        solve("koi/1999").ends(2, &["no folder testcase/koi/1999"]);
    }
}

#[test]
fn a_slip_in_a_key_of_the_metadata_is_named() {
    let desk = Desk::new();
    desk.write("typo/metadata.yaml", "notes: x\ntimeLimitMS: 100\n")
        .write("a.c", "");
    run(&desk, "check typo a.c").ends(3, &["`timeLimitMS`; write `timeLimitMs`"]);
}
