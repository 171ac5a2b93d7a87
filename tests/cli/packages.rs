//! Kattis and Polygon packages, and `banrye tests`.

use crate::common::{Desk, has};

const SUM: &str = "a, b = map(int, input().split())\nprint('Sum', a + b)\n";
/// Wrong only where the stored tests do not look.
const BLIND: &str = "a, b = map(int, input().split())\nprint('Sum', a + b + (b == 7))\n";
const VALIDATOR: &str = "import re, sys
m = re.fullmatch(r'([1-9]\\d?) ([1-9]\\d?)\\n', sys.stdin.read())
sys.exit(42 if m and max(map(int, m.groups())) <= int(sys.argv[1]) else 0)\n";

fn kattis(settings: &str) -> Desk {
    let desk = Desk::new();
    desk.write("p/problem.yaml", settings)
        .write("p/data/testdata.yaml", "input_validator_flags: 9")
        .write("p/data/sample/1.in", "1 2\n")
        .write("p/data/sample/1.ans", "Sum 3\n")
        .write("p/data/secret/group/big.in", "9 9\n")
        .write("p/data/secret/group/big.ans", "SUM 18\n")
        .write("p/input_validators/range/check.py", VALIDATOR)
        .write("p/submissions/accepted/sum.py", SUM);
    desk
}

fn verdicts(ran: &crate::common::Ran) -> Vec<String> {
    let line = |it: serde_json::Value| {
        format!("{} {} {}", it["subject"], it["verdict"], it["as_expected"])
    };
    let mut lines: Vec<_> = ran
        .json_lines()
        .into_iter()
        .map(|it| line(it).replace('"', ""))
        .collect();
    lines.sort();
    lines
}

#[test]
fn verify_names_each_submission_whose_verdict_is_not_the_expected_one() {
    if has("python3") {
        let desk = kattis("limits:\n  time_multiplier: 1\n  time_safety_margin: 1");
        desk.write("p/submissions/wrong_answer/caught.py", "print('Sum 3')")
            .write("p/submissions/wrong_answer/blind.py", BLIND)
            .write("p/submissions/run_time_error/crash.py", "1 / 0")
            .write(
                "p/submissions/time_limit_exceeded/slow.py",
                format!("{SUM}while a == 9: pass"),
            )
            .write("p/submissions/accepted/sum.hs", "")
            .write("p/submissions/accepted/sum.exe", "");
        let ran = desk.run("verify p --json");
        ran.ends(
            3,
            &[
                "blind.py should get WA, but gets it on no test",
                "The time limit is 1 s, as measured",
                "separate them",
            ],
        );
        assert_eq!(
            verdicts(&ran),
            [
                "accepted/sum.hs - null",
                "accepted/sum.py AC true",
                "p inconclusive null",
                "run_time_error/crash.py RTE true",
                "time_limit_exceeded/slow.py TLE true",
                "wrong_answer/blind.py AC false",
                "wrong_answer/caught.py WA true",
            ]
        );
    }
}

#[test]
fn a_submission_that_ran_no_test_has_no_verdict() {
    if has("python3") {
        let desk = kattis("");
        desk.write("p/data/testdata.yaml", "input_validator_flags: 0");
        let ran = desk.run("verify p --json");
        assert_eq!(
            verdicts(ran.ends(3, &["1.in is not a valid input"])),
            ["accepted/sum.py - null"]
        );
    }
}

#[test]
fn accepted_submissions_are_compared_on_new_inputs() {
    if has("python3") {
        let desk = kattis("problem_format_version: 2025-09\nlimits: {time_limit: 5}");
        desk.write("p/submissions/accepted/weak.py", BLIND);
        desk.run("verify p --seed 1 --cases 300")
            .ends(1, &["··", "1 7", "add this input as a test"]);
    }
}

#[test]
fn an_accepted_submission_is_not_accused_on_rules_that_look_lax() {
    if has("python3") {
        let desk = kattis("problem_format_version: 2025-09\nlimits: {time_limit: 5}");
        // Whichever is the reference, it crashes on other inputs that the validator allows.
        desk.write(
            "p/submissions/accepted/sum.py",
            format!("{SUM}assert a != 2"),
        )
        .write(
            "p/submissions/accepted/weak.py",
            format!("{BLIND}assert a != 2"),
        );
        desk.run("verify p --cases 300")
            .ends(4, &["1 7", "fails on drawn inputs too"]);
    }
}

#[test]
fn each_subtask_has_its_own_limits_and_new_tests_go_to_the_widest() {
    if has("python3") {
        let desk = kattis("type: scoring");
        desk.write("p/.timelimit", "5")
            .write(
                "p/data/secret/easy/testdata.yaml",
                "input_validator_flags: 3",
            )
            .write("p/data/secret/easy/1.in", "3 3\n")
            .write("p/data/secret/easy/1.ans", "Sum 6\n")
            .write("p/submissions/wrong_answer/blind.py", BLIND);
        desk.run("tests p --out p --format kattis --cases 300 --mutants 0 --count 2")
            .ends(0, &["group/banrye-01.in", "limits of data/secret/group"]);
        desk.run("verify p --only corpus").ends(0, &[]);
        desk.write("p/data/secret/easy/1.in", "2 4\n")
            .run("verify p --only corpus")
            .ends(3, &["easy/1.in"]);
    }
}

#[test]
fn the_widest_subtask_need_not_be_the_last() {
    if has("python3") {
        let desk = kattis("type: scoring");
        desk.write("p/.timelimit", "5")
            .write(
                "p/data/secret/group/testdata.yaml",
                "input_validator_flags: 1000",
            )
            .write(
                "p/data/secret/small/testdata.yaml",
                "input_validator_flags: 3",
            )
            .write("p/data/secret/small/1.in", "3 3\n")
            .write("p/data/secret/small/1.ans", "Sum 6\n")
            .write("a.py", SUM)
            .run("check p a.py --cases 5")
            .ends(0, &["limits of data/secret/group"]);
    }
}

#[test]
fn half_a_test_is_named_and_a_partial_solution_must_pass_something() {
    if has("python3") {
        let desk = kattis("type: scoring");
        desk.write("p/.timelimit", "5")
            .write("p/data/secret/group/lost.ans", "Sum 4\n")
            .write("p/data/secret/group/open.in", "2 2\n")
            .write("p/submissions/partially_accepted/all.py", SUM)
            .write("p/submissions/partially_accepted/zero.py", "print('Sum 3')");
        let said = [
            "data/secret/group/lost.ans",
            "secret/group/open has no `.ans`",
            "all.py fails no test",
            "zero.py gets WA on secret/group/big, not AC",
        ];
        desk.run("verify p --only corpus").ends(3, &said);
    }
}

#[test]
fn time_outs_do_not_keep_a_submission_from_the_test_that_it_needs() {
    if has("python3") {
        let desk = kattis(
            "problem_format_version: 2025-09\nlimits: {time_multipliers: {time_limit_to_tle: 1}}",
        );
        desk.write("p/.timelimit", "0.5")
            .write("p/data/testdata.yaml", "input_validator_flags: 99")
            .write(
                "p/submissions/odd/late.py",
                "a, b = map(int, input().split())\nwhile a < 10: pass\n1 / 0",
            );
        desk.write("p/submissions/submissions.yaml", "odd: {required: [RTE]}");
        for (name, input, sum) in [("a", "3 3", 6), ("z", "10 10", 20)] {
            desk.write(&format!("p/data/secret/{name}.in"), format!("{input}\n"))
                .write(&format!("p/data/secret/{name}.ans"), format!("Sum {sum}\n"));
        }
        let ran = desk.run("verify p --only corpus --jobs 1 --json");
        assert_eq!(verdicts(&ran)[1], "odd/late.py TLE true");
    }
}

#[test]
fn a_group_with_no_test_yet_gets_the_new_ones() {
    if has("python3") {
        let desk = Desk::new();
        desk.write("p/problem.yaml", "type: scoring")
            .write("p/.timelimit", "5")
            .write("p/data/sample/testdata.yaml", "input_validator_flags: 3")
            .write("p/data/sample/1.in", "1 2\n")
            .write("p/data/sample/1.ans", "Sum 3\n")
            .write("p/data/secret/g1/testdata.yaml", "input_validator_flags: 3")
            .write("p/data/secret/g2/testdata.yaml", "input_validator_flags: 9")
            .write("p/input_validators/check.py", VALIDATOR)
            .write("p/submissions/accepted/sum.py", SUM);
        let command = "tests p --out p --format kattis --cases 300 --mutants 0 --count 2 --seed 1";
        desk.run(command).ends(0, &["g2/banrye-01.in"]);
        desk.run(command).ends(0, &["was there already"]);
    }
}

#[test]
fn submissions_yaml_and_a_custom_output_validator_are_obeyed() {
    if has("python3") {
        let desk = kattis("problem_format_version: 2025-09\nlimits: {time_limit: 5}");
        let checker = "import sys\nword, _, total = input().partition(' ')\n\
            sys.exit(42 if word == sys.argv[4] and total == open(sys.argv[2]).read() .strip() else 43)";
        let rules = "odd/*:\n  sample: {permitted: [AC]}\n  secret/group: {required: [WA]}\nodd/{all,none}.py:\n  permitted: [AC, WA]";
        desk.write("p/output_validator/check.py", checker)
            .write("p/data/test_group.yaml", "output_validator_args: [Sum]")
            .write("p/data/sample/1.ans", "3\n")
            .write("p/data/sample/1.out", "Sum 3\n")
            .write("p/data/secret/group/big.ans", "18\n")
            .write("p/submissions/submissions.yaml", rules)
            .write("p/submissions/odd/three.py", "print('Sum 3')")
            .write("p/submissions/odd/all.py", SUM);
        let ran = desk.run("verify p --json");
        assert_eq!(
            verdicts(ran.ends(
                3,
                &["odd/all.py should get WA, but gets it on no test of secret/group"]
            )),
            [
                "accepted/sum.py AC true",
                "odd/all.py AC false",
                "odd/three.py WA true"
            ]
        );
    }
}

#[test]
fn check_gen_and_solve_take_a_package() {
    if has("python3") {
        let desk = kattis("validator_flags: float_absolute_tolerance 0.5");
        desk.write(
            "near.py",
            SUM.replace("'Sum', a + b", "'sum', a + b + 0.25"),
        )
        .write("blind.py", BLIND)
        .write(
            "p/input_validators/even.py",
            "import sys\nsys.exit(43 if input() == '1 7' else 42)",
        );
        desk.run("check p near.py --only corpus")
            .ends(0, &["comes from the package's submissions"]);
        assert_eq!(
            desk.run("check p blind.py --seed 1 --cases 300 --json")
                .ends(1, &[])
                .json()["input"],
            "2 7\n"
        );
        assert_eq!(desk.run("solve p 4 5").stdout, "Sum 9\n");
        desk.run("solve p 4 10").ends(2, &["not valid"]);
        assert_eq!(
            desk.run("gen p --count 3")
                .ends(0, &[])
                .stdout
                .lines()
                .count(),
            3
        );
    }
}

#[test]
fn what_is_not_supported_is_refused_by_name() {
    let new = "problem_format_version: 2025-09\n";
    for (settings, file, content, status, words) in [
        (
            &*format!("{new}type: [multi-pass]"),
            "x",
            "",
            2,
            "`multi-pass`",
        ),
        (
            &format!("{new}constants: {{n: 1}}"),
            "x",
            "",
            2,
            "`constants`",
        ),
        ("problem_format_version: 2099-01", "x", "", 2, "2099-01"),
        ("validation: custom score", "x", "", 2, "`score`"),
        ("", "include/cpp/a.h", "", 2, "`include`"),
        ("", "data/sample/1.yaml", "args: [a]", 2, "`args`"),
        (
            "validation: custom",
            "output_validators/v/build",
            "",
            2,
            "`build`",
        ),
        ("validation: custom", "x", "", 3, "no output validator"),
        (
            "validator_flags: float_tolerence 1",
            "x",
            "",
            3,
            "`float_tolerence`",
        ),
        ("limits: {timelimit: 1}", "x", "", 3, "write `time_limit`"),
        ("limits: {memory: -1}", "x", "", 3, "`memory` must be"),
    ] {
        let desk = kattis(settings);
        desk.write(&format!("p/{file}"), content);
        desk.run("verify p").ends(status, &[words]);
    }
}

const POLYGON: &str = r#"<problem>
  <judging input-file="" output-file=""><testset name="tests">
    <time-limit>5000</time-limit><memory-limit>268435456</memory-limit>
    <input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>
    <tests><test method="manual"/><test method="generated" cmd="gen 3 7"/></tests>
  </testset></judging>
  <files><executables><executable><source path="files/gen.py" type="python.3"/></executable></executables></files>
  <assets>
    <checker><source path="files/check.py" type="python.3"/></checker>
    <solutions>
      <solution tag="wrong-answer"><source path="solutions/blind.py" type="python.3"/></solution>
      <solution tag="main"><source path="solutions/sum.py" type="python.3"/></solution>
    </solutions>
  </assets>
</problem>"#;

#[test]
fn a_polygon_package_is_read_with_its_generated_tests() {
    if has("python3") {
        let desk = Desk::new();
        let checker = "import sys\nsys.exit(open(sys.argv[2]).read().split() != open(sys.argv[3]).read().split())";
        desk.write("p/problem.xml", POLYGON)
            .write("p/tests/01", "1 2\r\n")
            .write("p/files/gen.py", "import sys\nprint(*sys.argv[1:])")
            .write("p/files/check.py", checker)
            .write("p/solutions/sum.py", SUM)
            .write("p/solutions/blind.py", BLIND);
        assert_eq!(
            verdicts(desk.run("verify p --json").ends(0, &["WA on tests/02"])),
            ["solutions/blind.py WA true", "solutions/sum.py AC true"]
        );
        desk.run("tests p --out p --format polygon --mutants 0")
            .ends(4, &["1 of 1 wrong", "The rules are guessed"]);
        assert_eq!(desk.names_in("p/tests")[..3], ["01", "03", "03.a"]);

        desk.write(
            "p/problem.xml",
            POLYGON.replace("input-file=\"\"", "input-file=\"in.txt\""),
        );
        desk.run("verify p").ends(2, &["input-file"]);
    }
}

#[test]
fn tests_fills_a_package_until_it_fails_every_wrong_submission() {
    if has("python3") {
        let desk = kattis("problem_format_version: 2025-09\nlimits: {time_limit: 5}");
        desk.write("p/submissions/wrong_answer/blind.py", BLIND)
            .write(
                "p/submissions/accepted/sum.py",
                format!("{SUM}if a > 99: pass\n"),
            )
            .write("p/data/secret/banrye-01.png", "mine");
        let command = "tests p --out p --format kattis --seed 1 --cases 100 --mutants 1";
        desk.run(command).ends(
            0,
            &[
                "fails wrong_answer/blind.py",
                "1 of 1 wrong",
                "`>` to `>=` survives",
            ],
        );
        let names = desk.names_in("p/data/secret");
        assert_eq!(
            names[..4],
            [
                "banrye-01.png",
                "banrye-02.ans",
                "banrye-02.in",
                "banrye-02.yaml"
            ]
        );
        desk.run("verify p").ends(0, &[]);
    }
}

#[test]
fn tests_of_a_built_in_problem_are_a_corpus_that_fails_its_known_faults() {
    let desk = Desk::new();
    let ran = desk.run("tests 1072 --out set --seed 1 --cases 2000 --json");
    assert!(
        ran.ends(0, &[])
            .json_lines()
            .iter()
            .all(|it| it["verdict"] == "caught")
    );
    assert!((9..=90).contains(&desk.names_in("set").len()));
    desk.run("verify 1072 --corpus set --only corpus")
        .ends(0, &[]);
}
