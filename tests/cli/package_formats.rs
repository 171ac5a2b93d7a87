//! A package gets the verdict that its format's own tools give, and none of it is skipped in silence.

use crate::common::{Desk, has};

pub type Files<'a> = &'a [(&'a str, &'a str)];

pub const DOUBLE: &str = "print(2 * int(input()))\n";
const NEW: &str = "problem_format_version: 2025-09\n";
pub const VERIFY: &str = "verify p --only corpus";
/// Rules on any output, as an output validator must.
const CHECKER: &str = "import sys\nsaid = sys.stdin.buffer.read().split()\n\
    sys.exit(42 if said == open(sys.argv[2], 'rb').read().split() else 43)";

pub fn with(desk: Desk, files: Files<'_>) -> Desk {
    for (name, content) in files {
        desk.write(&format!("p/{name}"), content);
    }
    desk
}

/// A sound package, but for these files.
pub fn kattis(files: Files<'_>) -> Desk {
    let sound = [
        ("problem.yaml", "name: Double"),
        (".timelimit", "5"),
        ("data/secret/1.in", "3\n"),
        ("data/secret/1.ans", "6\n"),
        ("input_validators/v.ctd", "INT(1, 99) NEWLINE"),
        ("submissions/accepted/ok.py", DOUBLE),
    ];
    with(with(Desk::new(), &sound), files)
}

#[track_caller]
fn assert_verdicts(rows: &[(Files<'_>, i32, &str)]) {
    for (files, status, words) in rows.iter().filter(|_| has("python3")) {
        kattis(files).run(VERIFY).ends(*status, &[words]);
    }
}

#[test]
fn tests_reach_validators_and_submissions_byte_for_byte() {
    let test = |input| [("data/secret/2.in", input), ("data/secret/2.ans", "8\n")];
    let invalid = "2.in is not a valid input";
    let counter = "import sys\nprint(2 * len(sys.stdin.buffer.read()))";
    assert_verdicts(&[
        (&test("4\r\n"), 3, invalid),
        (&test("\u{feff}4\n"), 3, "starts with a byte order mark"),
        (&test("4"), 3, invalid),
        (&test("4 \n"), 3, invalid),
        (
            &[
                ("input_validators/v.ctd", "REGEX(\"[^x]*\")"),
                ("data/secret/1.in", "3\r\n"),
                ("submissions/accepted/ok.py", counter),
            ],
            0,
            "AC",
        ),
    ]);
}

#[test]
fn what_is_not_read_is_named_and_leaves_no_verdict_if_it_could_change_one() {
    assert_verdicts(&[
        (
            &[("problem.yaml", "frobnicate: 1")],
            4,
            "`frobnicate` in problem.yaml",
        ),
        (&[("problem.yaml", "limits: {stack: 1}")], 4, "`stack`"),
        (
            &[("data/secret/testdata.yaml", "shuffle: 1")],
            4,
            "`shuffle`",
        ),
        (
            &[("domjudge-problem.ini", "special_run = x")],
            4,
            "`special_run`",
        ),
        (&[("data/extra/1.in", "1\n")], 4, "data/extra"),
        (&[("data/secret/2.in.gz", "")], 4, "data/secret/2.in.gz"),
        (&[("input_validator/v.py", "")], 4, "input_validator "),
        (&[("input_validators/v.viva", "")], 4, "v.viva"),
        (&[("submissions/accepted/a.xyz", "")], 4, "accepted/a.xyz"),
        (&[("submissions/accepted/a.hs", "")], 4, "accepted/a.hs"),
        (&[("submissions/slow/a.py", "")], 4, "submissions/slow"),
        (
            &[("notes/idea.txt", ""), ("README.md", "")],
            0,
            "verdict: notes.",
        ),
        (
            &[(
                "generators/generators.yaml",
                "data: {secret: {data: {a: }}}",
            )],
            3,
            "nothing gives its input",
        ),
        (&[("data/secret/2.ans", "")], 3, "2.ans has no `.in`"),
    ]);
    if has("python3") {
        let desk = kattis(&[("problem.yaml", "frobnicate: 1")]);
        let lines = desk.run(&format!("{VERIFY} --json")).json_lines();
        assert_eq!(lines[1]["doubt"], "unchecked_parts");
        desk.run("check p p/submissions/accepted/ok.py --only corpus")
            .ends(4, &["`frobnicate`"]);
    }
}

#[test]
fn every_submission_with_an_expected_verdict_is_run() {
    let tagged = |tag| format!("# @EXPECTED_RESULTS@: {tag}\nprint(0)");
    let two = [("data/secret/2.in", "4\n"), ("data/secret/2.ans", "8\n")];
    let late = (
        "submissions/wrong_answer/a.py",
        "print(1 // (4 - int(input())))",
    );
    assert_verdicts(&[
        (
            &[("submissions/mixed/a.py", &tagged("ACCEPTED, TIMELIMIT"))],
            3,
            "not AC or TLE",
        ),
        (
            &[("submissions/mixed/a.py", &tagged("wrong-answer"))],
            0,
            "mixed/a.py",
        ),
        (
            &[("submissions/mixed/a.py", &tagged("CHECK-MANUALLY"))],
            4,
            "CHECK-MANUALLY",
        ),
        (
            &[("submissions/accepted/a.cpy", "print(0)")],
            3,
            "a.cpy gets WA",
        ),
        (
            &[
                ("data/secret/invalid_moves/1.in", "4\n"),
                ("data/secret/invalid_moves/1.ans", "no\n"),
            ],
            3,
            "WA on secret/invalid_moves/1",
        ),
        // A judge of the legacy format stops at the first failure.
        (&[two[0], two[1], late], 0, "W-"),
        (
            &[two[0], two[1], late, ("problem.yaml", NEW)],
            3,
            "gets RTE on secret/2",
        ),
    ]);
}

#[test]
fn the_validators_are_put_to_the_packages_tests() {
    let pair =
        |folder: &'static str| ["in", "ans", "out"].map(|it| format!("data/{folder}/a.{it}"));
    let ([bad_in, bad_ans, bad_out], [ok_in, ok_ans, ok_out]) =
        (pair("invalid_output"), pair("valid_output"));
    let answers = (
        "answer_validators/a.py",
        "import sys\nsys.exit(42 if input() > open(sys.argv[1]).read() else 43)",
    );
    assert_verdicts(&[
        (
            &[("data/invalid_input/a.in", "0\n"), ("data/bad/b.in", "1")],
            0,
            "AC",
        ),
        (
            &[("data/invalid_input/a.in", "1\n")],
            3,
            "invalid_input/a is meant to be invalid",
        ),
        (
            &[("data/bad/a.in", "1\n")],
            3,
            "bad/a is meant to be invalid",
        ),
        (
            &[(&bad_in, "1\n"), (&bad_ans, "2\n"), (&bad_out, "3\n")],
            0,
            "AC",
        ),
        (
            &[(&bad_in, "1\n"), (&bad_ans, "2\n"), (&bad_out, " 2")],
            3,
            "that is accepted",
        ),
        (
            &[(&ok_in, "1\n"), (&ok_ans, "2\n"), (&ok_out, "3\n")],
            3,
            "its output is refused",
        ),
        (
            &[answers, ("data/bad/a.in", "2\n"), ("data/bad/a.ans", "1\n")],
            0,
            "AC",
        ),
        (
            &[("answer_validators/a.ctd", "INT(7, 9) NEWLINE")],
            3,
            "the answer of secret/1",
        ),
    ]);
}

#[test]
fn a_group_chooses_its_validators_and_their_arguments() {
    let big = [
        ("data/secret/g/1.in", "50\n"),
        ("data/secret/g/1.ans", "100.01\n"),
    ];
    let small = ("input_validators/small.ctd", "INT(1, 9) NEWLINE");
    let top = ("data/testdata.yaml", "input_validator_flags: {name: small}");
    let rough = "input_validator_flags: {name: v}\noutput_validator_flags: float_tolerance 0.1";
    let (rough, exact) = (
        ("data/secret/g/testdata.yaml", rough),
        ("data/secret/1.ans", "6.01\n"),
    );
    assert_verdicts(&[
        (&[big[0], big[1], small, top, rough], 0, "··"),
        (
            &[big[0], big[1], small, top, rough, exact],
            3,
            "WA on secret/1",
        ),
        (&[big[0], big[1], small, rough], 3, "small.ctd says"),
    ]);
}

#[test]
fn a_judge_error_is_no_verdict() {
    let (custom, interactive) = (
        ("problem.yaml", "validation: custom"),
        ("problem.yaml", "validation: custom interactive"),
    );
    let parses = "import sys\nsys.exit(42 if int(input()) == 6 else 43)";
    let asks = |end| {
        format!(
            "import sys\n# registerInteraction\nprint(3, flush=True)\nif input() == open(sys.argv[2]).read().strip(): sys.exit({end})"
        )
    };
    let word = ("submissions/wrong_answer/a.py", "print('many')");
    assert_verdicts(&[
        (
            &[custom, ("output_validators/c.py", CHECKER), word],
            0,
            "WA",
        ),
        (
            &[custom, ("output_validators/c.py", parses), word],
            3,
            "a.py gets a judge error",
        ),
        (
            &[custom, ("output_validators/c.py", parses)],
            3,
            "given the output \"word\"",
        ),
        (
            &[("output_validators/c.py", CHECKER)],
            3,
            "c.py is not used",
        ),
        (
            &[interactive, ("output_validators/i.py", &asks(42))],
            0,
            "AC",
        ),
        (
            &[interactive, ("output_validators/i.py", &asks(0))],
            3,
            "status 0, not 42 or 43",
        ),
    ]);
}

#[test]
fn an_interactor_gets_a_true_answer_file_or_no_new_input() {
    let asks = "import sys\nprint(open(sys.argv[1]).read().strip(), flush=True)\n\
        sys.exit(42 if input() == open(sys.argv[2]).read().split()[0] else 43)";
    if has("python3") {
        let desk = kattis(&[
            ("problem.yaml", "validation: custom interactive"),
            ("output_validators/i.py", asks),
        ]);
        let check = "check p mine.py --cases 4";
        desk.write("mine.py", DOUBLE)
            .run(check)
            .ends(0, &["3 drawn"]);
        desk.write("p/data/secret/1.ans", "6 and a hint\n")
            .run(check)
            .ends(0, &["Tried 1 stored in", "cannot make for a new input"]);
    }
}

#[test]
fn stated_limits_and_margins_apply() {
    let limits = |text| format!("{NEW}limits: {text}");
    let padded = ("submissions/accepted/ok.py", "print(6, ' ' * 1500000)");
    let margin = limits("{time_limit: 5, time_multipliers: {ac_to_time_limit: 1000000}}");
    assert_verdicts(&[
        (
            &[("problem.yaml", "limits: {output: 1}"), padded],
            3,
            "gets WA",
        ),
        (&[("problem.yaml", "limits: {output: 2}"), padded], 0, "AC"),
        (
            &[("problem.yaml", &limits("{code: 0.01}"))],
            3,
            "the limit `code`",
        ),
        (
            &[("problem.yaml", &margin)],
            3,
            "must be 1000000 times that",
        ),
    ]);
    if has("python3") {
        let desk = kattis(&[("domjudge-problem.ini", "name = 'A; B'\ntimelimit = 7.5 ; s")]);
        for name in ["p/.timelimit", "p/problem.yaml"] {
            std::fs::remove_file(desk.path(name)).unwrap();
            desk.run(VERIFY).ends(0, &["7.5 s, as stated"]);
        }
    }
}

#[test]
fn groups_have_their_scores_in_the_table() {
    let subtasks = |file: &str, [easy, hard]: [&str; 2], more: Files<'_>| {
        let desk = kattis(more);
        for name in ["in", "ans"] {
            std::fs::remove_file(desk.path(&format!("p/data/secret/1.{name}"))).unwrap();
        }
        for (name, settings, input) in [("easy", easy, 3), ("hard", hard, 4)] {
            desk.write(&format!("p/data/secret/{name}/{file}"), settings)
                .write(&format!("p/data/secret/{name}/1.in"), format!("{input}\n"))
                .write(
                    &format!("p/data/secret/{name}/1.ans"),
                    format!("{}\n", 2 * input),
                );
        }
        desk
    };
    let six = ("submissions/partially_accepted/six.py", "print(6)");
    if has("python3") {
        let legacy = [
            ("problem.yaml", "type: scoring"),
            (
                "data/testdata.yaml",
                "on_reject: continue\ngrader_flags: ignore_sample",
            ),
            (
                "data/secret/testdata.yaml",
                "grader_flags: accept_if_any_accepted",
            ),
            ("data/sample/1.in", "1\n"),
            ("data/sample/1.ans", "example\n"),
            six,
        ];
        let desk = subtasks(
            "testdata.yaml",
            ["accept_score: 30", "accept_score: 70"],
            &legacy,
        );
        desk.run(VERIFY).ends(
            0,
            &["score 100: easy 30, hard 70", "score 30: easy 30, hard 0"],
        );
        desk.write("mine.py", DOUBLE)
            .run("check p mine.py --only corpus")
            .ends(0, &[]);

        let scoring = &format!("{NEW}type: scoring");
        let new = [
            ("problem.yaml", &**scoring),
            ("output_validator/c.py", CHECKER),
            six,
        ];
        let desk = subtasks("test_group.yaml", ["max_score: 40", "max_score: 60"], &new);
        let lines = desk
            .run(&format!("{VERIFY} --json"))
            .ends(0, &[])
            .json_lines();
        assert_eq!(
            [
                &lines[1]["score"],
                &lines[1]["groups"]["secret/hard"]["score"]
            ],
            [40.0, 0.0]
        );
        desk.write(
            "p/submissions/submissions.yaml",
            "partially_accepted/*: {score: [50, 60]}",
        );
        desk.run(VERIFY)
            .ends(3, &["scores 40 in all, outside 50 to 60"]);
        desk.write(
            "p/output_validator/c.py",
            format!("open('score.txt', 'w').write('1')\n{CHECKER}"),
        );
        desk.run(VERIFY).ends(2, &["scores of its own"]);
    }
}

const RULES: &str = "# The jury's tests.
solution: /submissions/accepted/ok.py
random_salt: abc
data:
  secret:
    data:
      - small: {in: \"5\"}   # by hand
      - random:
          generate: draw.py {seed:1} 49
          count: 2
      - named: files.py testcase

  invalid_input:
    data: {zero: {in: \"0\"}}
";

#[test]
fn generators_yaml_gives_tests_and_generators_and_keeps_new_tests() {
    if has("python3") {
        let desk = kattis(&[
            ("generators/generators.yaml", RULES),
            (
                "generators/draw.py",
                "import sys\nsys.stdout.buffer.write(b'%d\\n' % (int(sys.argv[1]) % int(sys.argv[2]) + 1))",
            ),
            (
                "generators/files.py",
                "import sys\nopen(sys.argv[1] + '.in', 'wb').write(b'8\\n')",
            ),
            // These are the inputs that BAPCtools' seeds give.
            (
                "submissions/wrong_answer/a.py",
                "n = int(input())\nprint(2 * n + (n in (11, 15)))",
            ),
            (
                "submissions/wrong_answer/b.py",
                "n = int(input())\nprint(2 * n % 100)",
            ),
        ]);
        let lines = desk
            .run(&format!("{VERIFY} --json --exhaustive"))
            .ends(3, &["b.py should get WA, but gets it on no test"])
            .json_lines();
        let grades = serde_json::json!({
            "secret/1": "AC", "secret/1-small": "AC", "secret/2-random-1": "WA", "secret/3-random-2": "WA", "secret/4-named": "AC",
        });
        assert_eq!(lines[1]["tests"], grades);
        desk.write("mine.py", DOUBLE)
            .run("check p mine.py --only generated --cases 5")
            .ends(0, &["5 generated"]);

        desk.run("tests p --out p --format kattis --cases 60 --mutants 0 --count 1")
            .ends(0, &["b.py is caught"]);
        let rules = std::fs::read_to_string(desk.path("p/generators/generators.yaml")).unwrap();
        let (added, kept): (Vec<_>, Vec<_>) = rules
            .split_inclusive('\n')
            .partition(|it| it.contains("banrye"));
        assert_eq!(
            (added[0], &*kept.concat()),
            ("      - banrye-01: {copy: banrye/banrye-01}\n", RULES)
        );
        assert_eq!(desk.names_in("p/data/secret"), ["1.ans", "1.in"]);
        desk.run(VERIFY).ends(0, &["-banrye-0"]);
    }
}

#[test]
fn a_program_that_does_not_build_is_named_and_the_others_serve() {
    if has("python3") {
        let desk = kattis(&[
            ("submissions/accepted/a_old.py", "print 2 * input()"),
            ("submissions/accepted/z_old.py", "print 2 * input()"),
            ("submissions/wrong_answer/a.py", "print(6)"),
            ("data/secret/2.in", "4\n"),
            ("data/secret/2.ans", "8\n"),
        ]);
        desk.run(VERIFY)
            .ends(3, &["a_old.py does not compile", "✓ wrong_answer/a.py"]);
        let check = "check p p/submissions/wrong_answer/a.py";
        desk.run(check).ends(1, &["a_old.py is left out"]);
        desk.run("tests p --out new --cases 9 --mutants 0")
            .ends(0, &["1 of 1 wrong"]);
        desk.write("p/input_validators/w.py", "def (");
        desk.run(VERIFY)
            .ends(3, &["w.py is left out", "✓ accepted/ok.py"]);
        desk.run(check)
            .ends(1, &["w.py is left out", "the rules are guessed"]);
    }
}

#[test]
fn a_package_without_a_validator_gets_guessed_rules() {
    if has("python3") {
        let desk = kattis(&[("data/secret/2.in", "7\n"), ("data/secret/2.ans", "14\n")]);
        std::fs::remove_file(desk.path("p/input_validators/v.ctd")).unwrap();
        desk.run(VERIFY)
            .ends(4, &["no program in input_validators"]);
        desk.write("mine.py", "n = int(input())\nprint(2 * n * (n % 2))");
        desk.run("check p mine.py")
            .ends(4, &["may give a wrong answer", "guessed"]);
        desk.run("check p mine.py --only corpus").ends(0, &[]);
        assert_eq!(desk.run("solve p 5000").stdout, "10000\n");
    }
}

#[test]
fn a_header_may_rely_on_a_standard_one_that_it_does_not_include() {
    if has("python3") && has("g++") {
        let desk = kattis(&[
            (
                "input_validators/w/own.h",
                "inline int yes() { return *std::optional<int>(42); }",
            ),
            (
                "input_validators/w/w.cpp",
                "#include \"own.h\"\nint main() { return yes(); }",
            ),
        ]);
        desk.run(VERIFY).ends(0, &[]);
    }
}

#[cfg(unix)]
#[test]
fn a_row_is_shown_as_soon_as_it_is_whole_and_an_interrupt_keeps_it() {
    use std::io::{BufRead, BufReader};
    if has("python3") {
        let stuck = (
            "submissions/time_limit_exceeded/a.py",
            "import time\ntime.sleep(9999)",
        );
        let desk = kattis(&[(".timelimit", "9999"), stuck]);
        let mut banrye = desk
            .command(&format!("{VERIFY} --junit r.xml"))
            .spawn()
            .unwrap();
        let mut lines = BufReader::new(banrye.stdout.take().unwrap()).lines();
        assert!(lines.any(|line| line.unwrap().contains("✓ accepted/ok.py")));
        let mut kill = std::process::Command::new("kill");
        assert!(
            kill.args(["-INT", &banrye.id().to_string()])
                .status()
                .unwrap()
                .success()
        );
        assert_eq!(banrye.wait().unwrap().code(), Some(130));
        assert!(
            std::fs::read_to_string(desk.path("r.xml"))
                .unwrap()
                .contains("accepted/ok.py")
        );
    }
}

#[test]
fn a_program_that_is_a_folder_reads_its_own_data_files() {
    let factor = "import os, sys\nfactor = int(open(os.path.dirname(os.path.abspath(__file__)) + '/factor.txt').read())\n";
    assert_verdicts(&[(
        &[
            ("input_validators/w/factor.txt", "21"),
            ("submissions/accepted/parts/factor.txt", "2"),
            (
                "submissions/accepted/parts/main.py",
                &format!("{factor}print(factor * int(input()))"),
            ),
            (
                "input_validators/w/w.py",
                &format!("{factor}sys.exit(2 * factor)"),
            ),
        ],
        0,
        "AC",
    )]);
}
