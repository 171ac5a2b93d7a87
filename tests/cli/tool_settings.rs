//! What a contestant's tool has saved beside the samples is honoured, or named.

use serde_json::{Value, json};

use crate::common::{Desk, has};

const SUMMANDS: &str = "import sys\nn = int(open(sys.argv[1]).read())\nsys.exit(sum(map(int, open(sys.argv[2]).read().split())) != n)";
const FEW: &str = "--input n:1..9 --cases 3";

fn with_cph(settings: Value) -> Option<Desk> {
    let desk = has("python3").then(Desk::new)?;
    let mut problem = json!({"timeLimit": 3000, "tests": [{"input": "3\n", "output": "1 2\n"}]});
    problem
        .as_object_mut()?
        .extend(settings.as_object()?.clone());
    desk.write(".cph/.a.py_0123abcd.prob", problem.to_string());
    Some(desk)
}

#[test]
fn an_answer_is_used_under_any_usual_name_and_an_unused_one_is_named() {
    for [input, answer] in [
        ["sample_1.in", "sample_1.ans"],
        ["a_1.in", "a_1.out"],
        ["in1.txt", "out1.txt"],
        ["test/x.in", "test/x.OUT"],
    ] {
        let Some(desk) = has("python3").then(Desk::new) else {
            return;
        };
        desk.write("a.py", "print(input())")
            .write(input, "5\n")
            .write(answer, "6\n");
        desk.run(&format!("stress a.py {FEW}"))
            .ends(1, &["expected  6"]);
    }
    let desk = Desk::new();
    desk.write("a.py", "print(input())")
        .write("a_1.in", "5\n")
        .write("a_1.txt", "6\n")
        .write("a_2.ans", "6\n")
        .run(&format!("stress a.py {FEW}"))
        .ends(0, &["a_1.txt is not used", "a_2.ans is not used"]);
}

#[test]
fn only_boj_gives_a_tools_time_limit_more() {
    for (url, seconds) in [
        ("https://codeforces.com/1", 3.0),
        ("https://www.acmicpc.net/problem/1", 11.0),
    ] {
        let Some(desk) = with_cph(json!({ "url": url })) else {
            return;
        };
        let passed = desk
            .write("a.py", "print(1, 2)")
            .run(&format!("stress a.py {FEW} --json"))
            .json();
        assert_eq!(passed["basis"]["time_limit_seconds"], seconds);
    }
}

#[test]
fn a_tools_checker_judges() {
    let Some(desk) = with_cph(json!({"customCheckerPath": "check.py"})) else {
        return;
    };
    let suite = "match:\n  Checker:\n    cmd: python3 check.py \"$INPUT\" \"$ACTUAL_OUTPUT\"\ncases:\n  - {in: \"3\\n\", out: \"1 2\\n\"}";
    desk.write("check.py", SUMMANDS)
        .write("testcases/a.yml", suite);
    for solution in ["a.py", "src/bin/a.py"] {
        let stress = format!("stress {solution} {FEW}");
        desk.write(solution, "print(0, input())")
            .run(&stress)
            .ends(0, &["Taking the checker"]);
        desk.write(solution, "print(1, input())")
            .run(&stress)
            .ends(1, &[]);
    }
    std::fs::remove_file(desk.path("check.py")).unwrap();
    desk.run(&format!("stress a.py {FEW}"))
        .ends(0, &["Name it with --checker"]);
}

#[test]
fn an_absolute_tolerance_allows_no_relative_error() {
    let Some(desk) = has("python3").then(Desk::new) else {
        return;
    };
    desk.write("in_1.txt", "1\n")
        .write("out_1.txt", "1000.0\n")
        .write("main.py", "print(1000.05)");
    for (error_type, status) in [("absolute", 1), ("absolute_or_relative", 0)] {
        let judge =
            json!({"judge": {"judge_type": "decimal", "error_type": error_type, "diff": 1e-3}});
        desk.write("metadata.json", judge.to_string())
            .run(&format!("stress main.py {FEW}"))
            .ends(status, &[]);
    }
}

#[test]
fn a_dialogue_is_not_given_to_the_interactor_as_its_input() {
    let Some(desk) =
        with_cph(json!({"interactive": true, "tests": [{"input": "<\n", "output": "? 2\n"}]}))
    else {
        return;
    };
    let judge = "import sys\nn = int(open(sys.argv[1]).read())\nprint(n, flush=True)\nsys.exit(int(input()) != n)";
    desk.write("a.py", "print(input())")
        .write("judge.py", judge);
    desk.run(&format!("stress a.py {FEW}"))
        .ends(2, &["--interactor"]);
    desk.run(&format!("stress a.py --interactor judge.py {FEW}"))
        .ends(0, &["No samples are run"]);
}

#[cfg(unix)]
#[test]
fn a_draft_that_cannot_be_written_leaves_no_file() {
    let desk = Desk::new();
    desk.write("a.py", "").write("a_1.in", "3\n1 2 3\n");
    let mut limited = std::process::Command::new("sh");
    let script = "trap '' XFSZ; ulimit -f 0; exec \"$0\" draft a.py";
    limited
        .args(["-c", script, env!("CARGO_BIN_EXE_banrye")])
        .current_dir(desk.path(""));
    crate::common::Ran::of(&mut limited).ends(2, &["constraints.txt"]);
    assert_eq!(desk.names_in(""), ["a.py", "a_1.in"]);
}
