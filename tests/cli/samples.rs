//! Samples that contestants' tools have saved, and the rules that are guessed from them.

use crate::common::{Desk, Ran, has};

const RIGHT: &str = "input()\nprint(max(map(int, input().split())))\n";
/// Right on the sample.
const STARTS_AT_ZERO: &str = "input()\nprint(max(0, *map(int, input().split())))\n";
const INPUT: &str = "4\n-5 2 2 -1\n";

/// Each tool's solution, and its files for one sample.
const LAYOUTS: [(&str, &[(&str, &str)]); 8] = [
    (
        "a.py",
        &[("test/sample-1.in", INPUT), ("test/sample-1.out", "2\n")],
    ),
    (
        "a.py",
        &[("tests/sample-1.in", INPUT), ("tests/sample-1.out", "2\n")],
    ),
    ("a.py", &[("a_1.in", INPUT), ("a_1.ans", "2\n")]),
    ("a.py", &[("a_input0.txt", INPUT), ("a_output0.txt", "2\n")]),
    ("a.py", &[("in1.txt", INPUT), ("ans1.txt", "2\n")]),
    (
        "main.py",
        &[
            ("in_1.txt", INPUT),
            ("out_1.txt", "2\n"),
            ("metadata.json", "{\n\"timeout_ms\": 3500\n}\n"),
        ],
    ),
    (
        "a.py",
        &[(
            ".cph/.a.py_0123456789abcdef0123456789abcdef.prob",
            "{\"timeLimit\": 3500, \"memoryLimit\": 300,\n\"tests\": [{\"input\": \"4\\r\\n-5 2 2 -1\", \"output\": \"2\"}]}\n",
        )],
    ),
    (
        "src/bin/a.py",
        &[(
            "testcases/a.yml",
            "type: Batch\ntimelimit: 3s 500ms\nmatch: Lines\ncases:\n  - name: sample1\n    in: |\n      4\n      -5 2 2 -1\n    out: |\n      2\n",
        )],
    ),
];

fn with_sample() -> Desk {
    let desk = Desk::new();
    desk.write("test/sample-1.in", INPUT)
        .write("test/sample-1.out", "2\n");
    desk.write("a.py", STARTS_AT_ZERO).write("brute.py", RIGHT);
    desk
}

#[test]
fn each_tools_samples_are_found_however_they_were_saved() {
    let saved = |text: &str, is_from_windows| match is_from_windows {
        true => format!("\u{feff}{}", text.trim_end().replace('\n', "\r\n")),
        false => text.into(),
    };
    for (solution, files) in LAYOUTS.into_iter().filter(|_| has("python3")) {
        for is_from_windows in [false, true] {
            let desk = Desk::new();
            files
                .iter()
                .for_each(|(name, text)| _ = desk.write(name, saved(text, is_from_windows)));
            desk.write(solution, "print(7)");
            desk.run(&format!("draft {solution}"))
                .ends(0, &["n: 4 ", "a[n]: -5..2"]);
            if !is_from_windows {
                continue;
            }
            let ran = desk.run(&format!("stress {solution} --json --fresh"));
            ran.ends(
                1,
                &[
                    "1 sample",
                    r#""input":"4\n-5 2 2 -1\n""#,
                    r#""expected":"2"#,
                ],
            );
        }
    }
}

#[test]
fn a_tools_time_limit_is_the_problems() {
    for (solution, files) in LAYOUTS[5..].iter().filter(|_| has("gcc")) {
        let (desk, solution) = (Desk::new(), solution.replace(".py", ".c"));
        for (name, text) in *files {
            let text = text.replace("3500", "250").replace("3s 500ms", "250ms");
            desk.write(&name.replace(".py", ".c"), text);
        }
        desk.write(
            &solution,
            "int main(void) { for (volatile int on = 1; on;); }",
        );
        let ran = desk.run(&format!("stress {solution} --only corpus"));
        ran.ends(1, &["250ms"]);
    }
}

#[test]
fn a_neighbours_samples_are_never_taken() {
    let desk = with_sample();
    desk.write("b.py", RIGHT);
    desk.run("stress a.py --reference brute.py")
        .ends(2, &["b.py", "--samples"]);
    desk.run("draft a.py --samples test").ends(0, &["a[n]"]);

    let desk = Desk::new();
    let others = [
        "b_1.in",
        "aa_1.in",
        "a_2.in",
        "sub/test/1.in",
        "test/b/1.in",
        ".cph/.b.py_00.prob",
    ];
    others.iter().for_each(|name| _ = desk.write(name, INPUT));
    desk.write("a.py", RIGHT).write("a_2.py", RIGHT);
    desk.run("draft a.py").ends(2, &["no samples"]);
}

#[test]
fn guessed_rules_leave_a_doubt_and_given_ones_do_not() {
    if has("python3") {
        let desk = with_sample();
        let stress = "stress a.py --reference brute.py --seed 1 --cases 40 --shrink-time 0s";
        desk.run(stress).ends(
            4,
            &[
                "--input 'n: 4; a[n]: -5..2'",
                "got       0",
                "-5 2 2 -1 │ a: -5..2",
                "edit and run: banrye stress a.py --reference brute.py --input 'n: 4",
            ],
        );
        desk.write("right.py", RIGHT)
            .run("stress right.py --reference brute.py --cases 20")
            .ends(4, &["guessed"]);

        desk.run("draft").ends(0, &["a[n]: -5..2  # unsure: a"]);
        desk.run(stress).ends(4, &["constraints.txt"]);
        let replay = "stress a.py --reference brute.py --case-file far.in";
        desk.write("far.in", "1\n-50\n").run(replay).ends(1, &[]);
        desk.write("constraints.txt", "n: 1..3; a[n]: -9..9");
        desk.run(replay).ends(2, &["-50"]);
        desk.run(stress).ends(1, &["outside the rules"]);
        desk.run("draft a.py").ends(2, &["exists"]);
        let kept = std::fs::read_to_string(desk.path("constraints.txt")).unwrap();
        assert_eq!(kept, "n: 1..3; a[n]: -9..9");
    }
}

#[test]
fn where_the_near_guess_finds_nothing_a_single_item_is_tried() {
    if has("python3") {
        let desk = with_sample();
        let wrong_on_one =
            "n = int(input())\nprint(max(map(int, input().split())) if n > 1 else 99)";
        desk.write("a.py", wrong_on_one)
            .run("stress a.py --reference brute.py --cases 30")
            .ends(
                4,
                &[
                    "widening: --input 'n: 3..8;",
                    "widening: --input 'n: 1..20;",
                    "input     1\n",
                ],
            );
    }
}

#[test]
fn a_sample_that_trips_the_sanitizers_is_not_shrunk_by_guessed_rules() {
    if has("gcc") {
        let source = "#include <stdio.h>\nint a[2];\nint main(void) { int n, x; scanf(\"%d\", &n);
            while (scanf(\"%d\", &x) == 1) if (x > 6) (void)*(volatile int *)(a + 2 * (n > 2));\nputs(\"1\"); }";
        let desk = Desk::new();
        desk.write("a.c", source)
            .write("test/1.in", "5\n4 1 7 7 2\n")
            .write("test/1.out", "1\n");
        let report = desk.run("stress a.c --cases 5 --json").ends(1, &[]).json();
        assert_eq!(report["input"], "5\n4 1 7 7 2\n");
    }
}

#[test]
fn samples_check_the_brute_force_and_the_rules() {
    if has("python3") {
        let desk = with_sample();
        let mut stress = desk.command("stress a.py --reference brute.py --input");
        Ran::of(stress.arg("n: 1..9; repeat n { a: -9..9 }")).ends(2, &["sample-1.in"]);
        desk.write("brute.py", RIGHT.replace("max", "min"));
        desk.run("stress a.py --reference brute.py")
            .ends(3, &["sample-1.out", "brute.py"]);
    }
}

#[test]
fn a_statement_gives_a_draft_its_names_and_bounds() {
    let desk = with_sample();
    desk.write(
        "a.md",
        "## 입력\r\n수의 개수 N과 수 A_i가 주어진다. (1 ≤ N ≤ 200,000, |A_i| ≤ 10^9)",
    );
    desk.run("draft a.py --statement a.md").ends(0, &[]);
    let rules = std::fs::read_to_string(desk.path("constraints.txt")).unwrap();
    let (first, rules) = rules.split_once('\n').unwrap();
    assert!(first.starts_with("# unsure"), "{first}");
    assert_eq!(rules, "N: 1..2e5\nA[N]: -10^9..10^9\n");
}

#[test]
fn a_drafted_checker_judges_only_once_it_is_filled_in() {
    if has("python3") {
        let desk = Desk::new();
        desk.write("test/1.in", "6\n").write("test/1.out", "2 4\n");
        desk.write("brute.py", "print(int(input()) - 1, 1)")
            .write("main.py", "print(1, int(input()) - 1)");
        let stress = "stress main.py --reference brute.py --input n:2..9 --cases 9";
        desk.run(stress)
            .ends(3, &["several answers may be right", "draft --checker"]);
        desk.run("draft --checker").ends(0, &["checker.py"]);
        let checked = format!("{stress} --checker checker.py");
        desk.run(&checked).ends(3, &["not filled in"]);

        let draft = std::fs::read_to_string(desk.path("checker.py")).unwrap();
        let (kept, _) = draft.trim_end().rsplit_once('\n').unwrap();
        desk.write(
            "checker.py",
            format!("{kept}\nrequire(sum(map(int, output)) == int(given[0]), 'bad sum')"),
        );
        desk.run("draft --checker").ends(2, &["exists"]);
        desk.run(&checked).ends(0, &[]);
        desk.write("main.py", "print(1, 1)")
            .run(&checked)
            .ends(1, &["bad sum"]);
    }
}

#[test]
fn a_brute_force_that_contradicts_a_sample_allows_no_pass() {
    let Some(desk) = has("python3").then(Desk::new) else {
        return;
    };
    desk.write("a.py", "print(int(input()) % 7)")
        .write("brute.py", "print(int(input()) % 100 % 7)")
        .write("test/1.in", "100\n")
        .write("test/1.out", "2\n")
        .run("stress a.py --reference brute.py --only corpus")
        .ends(3, &["two answers differ"]);
}
