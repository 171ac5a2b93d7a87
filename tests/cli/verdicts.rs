//! A pass says where the search went, and no doubt is dropped on the way to a verdict.

use crate::common::{Desk, has};

const LARGEST: &str = "input()\nprint(max(map(int, input().split())))";
const LIST: &str = "--input n:1..9;a[n]:-9..9";

fn desk() -> Option<Desk> {
    let desk = has("python3").then(Desk::new)?;
    desk.write("a.py", LARGEST).write("brute.py", LARGEST);
    Some(desk)
}

fn largest_unless(condition: &str, otherwise: &str) -> String {
    format!(
        "n = int(input())\na = list(map(int, input().split()))\nif {condition}: {otherwise}\nelse: print(max(a))"
    )
}

fn kattis_package(desk: &Desk, validator: &str, sample: [&str; 2]) {
    desk.write("p/problem.yaml", "name: p")
        .write("p/.timelimit", "2")
        .write("p/input_validators/v.ctd", validator)
        .write("p/data/sample/1.in", sample[0])
        .write("p/data/sample/1.ans", sample[1]);
}

#[test]
fn a_pass_gives_the_range_of_each_count_value_and_sum() {
    let Some(desk) = desk() else { return };
    let rules = "t:1..3;repeat%20t{n:2..4,x:0.5..1.5;s:[ab]{1..5}};require%20sum(n)<=9";
    let stress = format!("stress echo.py --reference copy.py --input {rules} --cases 200 --seed 1");
    desk.write("echo.py", "print(input())")
        .write("copy.py", "print(input())");
    let passed = desk.run(&format!("{stress} --json")).ends(0, &[]).json();
    let row = |it: &serde_json::Value| {
        let cells = ["name", "least", "most", "low", "high", "checked_high"];
        cells.map(|key| it[key].to_string()).join(" ")
    };
    let rows = Vec::from_iter(
        passed["basis"]["reached"]
            .as_array()
            .unwrap()
            .iter()
            .map(row),
    );
    let wanted = [
        r#""t" 1 3 1 3 3"#,
        r#""n" 2 4 2 4 4"#,
        r#""x" 0.5 1.5 0.5 1.5 1.5"#,
        r#""len(s)" 1 5 1 5 5"#,
        r#""sum(n)" null 9 2 9 9"#,
    ];
    assert_eq!(
        (rows, &passed["doubt"]),
        (wanted.map(String::from).into(), &().into())
    );
}

#[test]
fn a_count_that_drawing_holds_down_is_named() {
    let Some(desk) = desk() else { return };
    // Only the first few of the lists that it allows are within a draw's reach.
    let validator = "INT(1,1000,n) NEWLINE SET(p=2) REP(n) INT(0,1000000,x) NEWLINE ASSERT(x==p) SET(p=(p*p+1)%999983) END EOF";
    kattis_package(&desk, validator, ["1\n2\n", "1\n"]);
    desk.write("p/submissions/accepted/a.py", "print(input())")
        .write("capped.py", "print(min(20, int(input())))")
        .run("check p capped.py --cases 1000 --seed 1 --language python")
        .ends(
            4,
            &[
                "The search took n only up to",
                "the rules allow 1,000",
                "1 to 1,000",
            ],
        );
}

#[test]
fn a_count_that_the_constraints_themselves_hold_down_allows_a_pass() {
    let Some(desk) = desk() else { return };
    desk.run("stress a.py --reference brute.py --input n:1..1000;a[n]:1..2;require%20n<=3 --cases 1000 --seed 1")
        .ends(0, &["1 to 1,000  1 to 3"]);
}

#[test]
fn a_reference_that_crashes_or_hangs_on_small_inputs_leaves_no_pass() {
    let Some(desk) = desk() else { return };
    for (failing, input) in [
        (largest_unless("max(a) < 0", "print(a[n])"), "1\n-1\n"),
        (
            largest_unless("a == [3]", "__import__('time').sleep(99)"),
            "1\n3\n",
        ),
    ] {
        let stress =
            format!("stress a.py --reference failing.py {LIST} --cases 90 --seed 1 --json");
        let unsure = desk
            .write("failing.py", failing)
            .run(&stress)
            .ends(4, &[])
            .json();
        assert_eq!(
            (&unsure["doubt"], &unsure["input"]),
            (&"reference_fails".into(), &input.into())
        );
        assert_eq!(unsure["basis"]["unjudged"][0]["smallest"], input);
    }
}

#[test]
fn other_references_answer_for_one_that_trips_a_sanitizer() {
    let Some(desk) = desk().filter(|_| has("gcc")) else {
        return;
    };
    kattis_package(&desk, "INT(0,9) NEWLINE EOF", ["5\n", "5\n"]);
    let unsound = "#include <stdio.h>\nint a[10];\nint main(void) { int n; scanf(\"%d\", &n);\nvolatile int before = a[n - 1]; printf(\"%d\\n\", n); }";
    desk.write("p/submissions/accepted/a.c", unsound)
        .write("wrong.py", "print(int(input()) or 1)");
    let check = "check p wrong.py --cases 40 --seed 1 --json";
    let alone = desk.run(check).ends(4, &["trips a sanitizer"]).json();
    assert_eq!(
        (&alone["doubt"], &alone["input"]),
        (&"dropped_disagreement".into(), &"0\n".into())
    );
    desk.write("p/submissions/accepted/b.py", "print(input())")
        .run(check)
        .ends(1, &[]);
}

#[test]
fn an_overflow_does_not_bear_out_a_lone_reference() {
    let Some(desk) = desk().filter(|_| has("gcc")) else {
        return;
    };
    let start = "#include <stdio.h>\nint a[1];\nint main(void) { int n; scanf(\"%d\", &n);\n";
    let with = |line: &str| format!("{start}volatile int unused = {line}; printf(\"%d\", n); }}");
    desk.write("archive/testcase/boj/7/correct.py", "print(0)")
        .write("overflows.c", with("n + 2147483647"))
        .write("overruns.c", with("a[n]"));
    let check = |name| format!("check archive/testcase/boj/7 {name} --case 1");
    desk.run(&check("overflows.c"))
        .ends(4, &["signed integer overflow"]);
    desk.run(&check("overruns.c")).ends(1, &["out of bounds"]);
}

#[test]
fn an_archives_lone_reference_accuses_nobody_on_its_word_alone() {
    let Some(desk) = desk() else { return };
    let folder = |name: &str| format!("archive/testcase/boj/7/{name}");
    desk.write(&folder("correct.py"), "print(input())")
        .write(&folder("constraints.txt"), "n: 0..99")
        .write(&folder("sample.in"), "50\n")
        .write(&folder("sample.out"), "50\n")
        .write("b.py", "n = int(input())\nprint(n + (n < 9))")
        .write("echo.py", "print(input())");
    let check = "check 7 b.py --archive archive --cases 40 --seed 1";
    let both = ["b.py and correct.py disagree", "reference 0", "solution  1"];
    desk.run(check).ends(4, &both);
    desk.run("check archive/testcase/boj/7 b.py --case 0")
        .ends(4, &both);
    desk.run(&format!("{check} --reference echo.py"))
        .ends(1, &[]);
    // It is as likely to be the reference's own rare fault.
    let generator = |last| format!("import sys\nprint(min(int(sys.argv[1]) % 9, {last}))");
    desk.write(&folder("generator.py"), generator(0))
        .run(check)
        .ends(4, &both);
    for (file, support) in [
        ("correct_too.py", "print(input())".into()),
        ("generator.py", generator(8)),
    ] {
        desk.write(&folder(file), support)
            .run(check)
            .ends(1, &["gives a wrong answer"]);
        std::fs::remove_file(desk.path(&folder(file))).unwrap();
    }
    // The judge has accepted both programs.
    desk.write(&folder("generator.py"), generator(8))
        .write("README.md", "### 성능 요약\n")
        .run(check)
        .ends(4, &both);
}

#[test]
fn a_program_that_prints_nothing_or_meets_only_itself_gets_no_pass() {
    let Some(desk) = desk() else { return };
    desk.write("never_called.py", "def largest(a):\n    return max(a)")
        .run(&format!("stress never_called.py {LIST} --cases 5"))
        .ends(4, &["It printed nothing on any input"]);
    desk.run(&format!("stress a.py --reference ./a.py {LIST}"))
        .ends(2, &["a.py is its own reference"]);
    let check = "check p p/correct.py --cases 30 --seed 1";
    desk.write("p/constraints.txt", "n: 1..9; a[n]: -9..9")
        .write("p/correct.py", largest_unless("n == 1", "print(0)"))
        .run(check)
        .ends(4, &["compared with itself"]);
    desk.write("p/correct_too.py", LARGEST)
        .run(check)
        .ends(1, &["comes from correct_too.py"]);
}

#[test]
fn stored_cases_alone_are_not_all_that_there_are() {
    let Some(desk) = desk() else { return };
    desk.write("p/correct.py", LARGEST)
        .write("p/constraints.txt", "n: 1..9; a[n]: -99..99");
    for value in 1..=12 {
        desk.write(&format!("p/{value}.in"), format!("1\n{value}\n"));
    }
    let passed = desk
        .run("check p a.py --only corpus --json")
        .ends(0, &[])
        .json();
    assert_eq!(passed["basis"]["checked_all"], false);
}

#[test]
fn rounding_is_a_doubt_and_the_search_goes_on_for_a_larger_difference() {
    let Some(desk) = desk() else { return };
    let stress = "stress b.py --reference third.py --input n:1..30 --cases 60 --seed 1";
    desk.write("third.py", "print(int(input()) / 3)")
        .write("b.py", "print('%.7f' % (int(input()) / 3))")
        .run(stress)
        .ends(4, &["--tolerance 1e-6"]);
    desk.write("b.py", "print('%.7f' % (min(int(input()), 20) / 3))")
        .run(stress)
        .ends(1, &["input     21"]);
    // No answer is a decimal, so no judge would take one.
    desk.write("third.py", "print(int(input()) // 3)")
        .write("b.py", "print(int(input()) // 3 * 1.0)")
        .run(stress)
        .ends(1, &["got       0.0"]);
}

#[test]
fn inputs_that_the_reference_crashes_on_end_gen_with_status_3() {
    let Some(desk) = desk() else { return };
    desk.write("failing.py", largest_unless("n > 3", "print(a[n])"))
        .run(&format!(
            "gen {LIST} --reference failing.py --count 12 --seed 1 --out made"
        ))
        .ends(
            3,
            &["failing.py fails on the input", "There is no answer to"],
        );
}

#[test]
fn verify_and_check_agree_on_what_is_doubtful() {
    let Some(desk) = desk() else { return };
    kattis_package(&desk, "INT(1,9) NEWLINE EOF", ["5\n", "5\n"]);
    desk.write("p/data/secret/1.in", "6\n")
        .write("p/data/secret/1.ans", "6\n");
    // Either may be the quicker, and so the reference.
    for name in ["a", "b"] {
        desk.write(
            &format!("p/submissions/accepted/{name}.py"),
            "n = int(input())\nassert n != 2\nprint(n)",
        );
    }
    for command in ["verify p", "check p p/submissions/accepted/b.py"] {
        desk.run(&format!("{command} --cases 40 --seed 1 --json"))
            .ends(4, &[r#""doubt":"reference_fails""#]);
    }
}

#[test]
fn verify_gives_no_pass_if_the_search_among_the_accepted_breaks() {
    let Some(desk) = desk() else { return };
    kattis_package(&desk, "INT(1,9) NEWLINE EOF", ["5\n", "5\n"]);
    let generators = "data: {sample: {data: {'1': }}, secret: {data: {'1': 'gen.py {seed}'}}}";
    desk.write("p/data/secret/1.in", "6\n")
        .write("p/data/secret/1.ans", "6\n")
        .write("p/generators/generators.yaml", generators)
        .write("p/generators/gen.py", "exit(1)")
        .write("p/submissions/accepted/a.py", "print(input())")
        .write("p/submissions/accepted/b.py", "print(int(input()))")
        .run("verify p --only generated --cases 40 --seed 1")
        .ends(4, &["agree on new inputs is not checked"]);
}
