//! A solution and an interactor, each talking to the other.

use serde_json::Value;

use crate::common::{Desk, has};

/// Has a number guessed in four tries, and exits as Kattis wants.
const INTERACTOR: &str = "import sys
secret = int(open(sys.argv[1]).read())
for _ in range(4):
    guess = int(input())
    print('=' if guess == secret else '<' if secret < guess else '>', flush=True)
    if guess == secret: sys.exit(42)
print('too many guesses', file=sys.stderr); sys.exit(43)";

fn guessing(highest: u8, after_printing: &str) -> String {
    format!(
        "#include <stdio.h>\n#include <stdlib.h>\n#include <unistd.h>\nint main(void) {{ for (int low = 1, high = {highest};;) {{
            int guess = (low + high) / 2; char reply; printf(\"%d\\n\", guess); {after_printing}
            if (scanf(\" %c\", &reply) != 1 || reply == '=') return 0;
            if (reply == '<') high = guess - 1; else low = guess + 1; }} }}"
    )
}

const FLUSH: &str = "fflush(stdout);";
const STRESS: &str = "stress a.c --interactor judge.py --input n:1..15 --seed 1 --no-sanitize";

fn desk_with(solution: &str) -> Desk {
    let desk = Desk::new();
    desk.write("a.c", solution).write("judge.py", INTERACTOR);
    desk
}

#[track_caller]
fn assert_finding(report: &Value, verdict: &str, input: &str, words: &str) {
    assert_eq!(
        [&report["verdict"], &report["input"]],
        [verdict, input],
        "{report}"
    );
    assert!(report.to_string().contains(words), "{report}");
}

#[test]
fn a_right_solution_passes_and_a_wrong_one_is_shown_with_its_transcript() {
    if has("gcc") && has("python3") {
        desk_with(&guessing(15, FLUSH))
            .run(&format!("{STRESS} --cases 15"))
            .ends(0, &["by the interactor"]);
        let report = desk_with(&guessing(14, FLUSH))
            .run(&format!("{STRESS} --json"))
            .json();
        assert_finding(&report, "wrong_answer", "15\n", "too many guesses");
        let transcript = report["actual"].as_str().unwrap();
        assert!(transcript.starts_with("solution:   7\ninteractor: >\nsolution:   11\n"));
    }
}

#[test]
fn each_way_to_stop_talking_gets_its_own_verdict() {
    let flushed_and = |then: &str| guessing(15, &format!("{FLUSH} {then}"));
    let endless = r#"for (;;) puts("1"), fflush(stdout);"#;
    for (source, verdict, words) in [
        (guessing(15, ""), "time_limit", "never flushes"),
        (
            flushed_and(r#"scanf(" %c", &reply);"#),
            "time_limit",
            "writes when it is its turn",
        ),
        (flushed_and("return 0;"), "wrong_answer", "exited before"),
        (
            flushed_and("fclose(stdout); usleep(700000); abort();"),
            "runtime_error",
            "abort",
        ),
        (flushed_and("abort();"), "runtime_error", "abort"),
        (
            flushed_and(r#"puts("what"); fflush(stdout);"#),
            "wrong_answer",
            "ValueError",
        ),
        (flushed_and(endless), "time_limit", "already accepted"),
    ] {
        if has("gcc") && has("python3") {
            let stress = format!("{STRESS} --case 1 --time-limit 300ms --shrink-time 1ms --json");
            assert_finding(
                &desk_with(&source).run(&stress).json(),
                verdict,
                "1\n",
                words,
            );
        }
    }
}

#[test]
fn an_interactor_that_fails_accuses_nobody() {
    if has("gcc") && has("python3") {
        let desk = desk_with(&guessing(15, FLUSH));
        (desk.write("judge.py", "input(); misspelt").run(STRESS))
            .ends(3, &["judge.py", "NameError"]);
    }
}

#[test]
fn a_kattis_package_brings_its_interactor() {
    if has("gcc") && has("python3") {
        let desk = Desk::new();
        desk.write(
            "p/problem.yaml",
            "validation: custom interactive\nlimits:\n  time_limit: 2",
        )
        .write("p/output_validators/judge.py", INTERACTOR)
        .write("p/input_validators/v.ctd", "INT(1, 15) NEWLINE")
        .write("p/data/secret/1.in", "15\n")
        .write("p/data/secret/1.ans", "15\n")
        .write("p/submissions/accepted/a.c", guessing(15, FLUSH))
        .write("p/submissions/wrong_answer/b.c", guessing(14, FLUSH))
        .write(
            "p/submissions/wrong_answer/spins.c",
            guessing(1, &format!(r#"puts("1\n1\n1"); {FLUSH} for (;;);"#)),
        );
        desk.run("verify p --only corpus").ends(0, &["AC", "WA"]);
        desk.run("check p p/submissions/wrong_answer/b.c --no-sanitize")
            .ends(1, &["too many guesses"]);
    }
}

#[test]
fn a_dialogue_that_cannot_end_is_blamed_on_the_solution_with_its_true_cause() {
    let slow = "import time\nwhile True: input(); time.sleep(0.002); print('>', flush=True)";
    let wordy = "while True: input(); print('x' * 999, flush=True)";
    let deaf = r#"for (;;) puts("1"), fflush(stdout);"#;
    for (interactor, after, words) in [
        (slow, FLUSH, "still talking"),
        (wordy, deaf, "wait to write"),
    ] {
        if has("gcc") && has("python3") {
            let stress = format!("{STRESS} --case 1 --time-limit 300ms --shrink-time 1ms --json");
            let report = desk_with(&guessing(15, after))
                .write("judge.py", interactor)
                .run(&stress)
                .json();
            assert_finding(&report, "time_limit", "1\n", words);
            assert!(
                report["actual"]
                    .as_str()
                    .unwrap()
                    .starts_with("solution:   8")
            );
        }
    }
}
