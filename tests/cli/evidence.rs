//! A pass needs a real search, an accusation a real fault, and all between is status 4.

use crate::common::{Desk, has};

const SUM: &str = "input()\nprint(sum(map(int, input().split())))";
const LIST: &str = "--input n:1..9;a[n]:1..999 --seed 1";

fn desk() -> Option<Desk> {
    let desk = (has("python3") && has("gcc")).then(Desk::new)?;
    desk.write("sum.py", SUM).write("brute.py", SUM);
    Some(desk)
}

fn c_program(body: &str) -> String {
    format!(
        "#include <stdio.h>\n#include <time.h>\n#include <unistd.h>\nint main(void) {{\nint n; scanf(\"%d\", &n);\n{body}\nreturn 0; }}"
    )
}

#[test]
fn a_search_ends_once_every_input_has_run() {
    let Some(desk) = desk() else { return };
    let passed = desk
        .write("echo.py", "print(input())")
        .write("a.py", "print(int(input()))")
        .run("stress a.py --reference echo.py --input n:1..40 --time 10m --json")
        .ends(0, &[])
        .json();
    assert_eq!(
        (&passed["basis"]["checked"], &passed["basis"]["checked_all"]),
        (&40.into(), &true.into())
    );
}

#[test]
fn the_few_inputs_near_a_sample_are_not_all_that_a_validator_allows() {
    let Some(desk) = desk() else { return };
    desk.write("p/correct.py", "print(input())")
        .write("p/validator.py", "assert int(input()) >= 0")
        .write("p/a.in", "5\n")
        .write("a.py", "print(input())")
        .run("check p a.py")
        .ends(4, &["No input of the largest size"]);
}

#[test]
fn too_few_checked_inputs_are_inconclusive_in_every_report() {
    let Some(desk) = desk() else { return };
    desk.write("p/correct.py", SUM).write("p/a.in", "1\n5\n");
    let thin = desk
        .run("check p sum.py --json --junit report.xml")
        .ends(4, &[])
        .json();
    assert_eq!(
        (&thin["verdict"], &thin["basis"]["distinct"]),
        (&"inconclusive".into(), &1.into())
    );
    assert!(
        thin["inconclusive"]
            .as_str()
            .unwrap()
            .contains("only 1 distinct input")
    );
    let report = std::fs::read_to_string(desk.path("report.xml")).unwrap();
    assert!(report.contains("type=\"inconclusive\""), "{report}");
    desk.run("check p sum.py --only corpus").ends(0, &["✓"]);
    desk.run(&format!("stress sum.py {LIST} --cases 5"))
        .ends(0, &["✓"]);
    desk.run(&format!(
        "stress sum.py --reference brute.py {LIST} --cases 5"
    ))
    .ends(0, &["✓"]);
    desk.write("q/constraints.txt", "n: 1..9; a[n]: 1..999")
        .run("check q sum.py --cases 5")
        .ends(4, &["no reference"]);
}

#[test]
fn cases_with_room_for_every_input_reach_each_whatever_the_seed() {
    let Some(desk) = desk() else { return };
    desk.write("echo.py", "print(input())")
        .write("a.py", "print(int(input()))");
    for seed in 1..=2 {
        let command = "stress a.py --reference echo.py --input n:0..9 --cases 20 --json --seed";
        let passed = desk.run(&format!("{command} {seed}")).ends(0, &[]).json();
        assert_eq!(passed["basis"]["checked"], 10, "{passed}");
    }
}

#[test]
fn a_memory_fault_is_found_with_no_option() {
    let Some(desk) = desk() else { return };
    desk.write("echo.py", "print(input())")
        .write(
            "a.c",
            c_program("static volatile int seen[5]; seen[n] = 1;\nprintf(\"%d\\n\", n);"),
        )
        .run("stress a.c --reference echo.py --input n:0..5 --cases 12")
        .ends(
            1,
            &[
                "has undefined behaviour",
                "input     5",
                "index 5 out of bounds",
                "line 6",
            ],
        );
}

#[test]
fn an_overflow_is_inconclusive_only_where_nothing_checks_the_answer() {
    let Some(desk) = desk() else { return };
    desk.write(
        "a.c",
        c_program("int square = n * n;\nprintf(\"%d\\n\", square);"),
    )
    .run("stress a.c --input n:60000..60009 --cases 4")
    .ends(4, &["~ a.c may have", "signed integer overflow", "line 6"]);
    desk.write(
        "hash.py",
        "print((int(input()) ** 2 + 2 ** 31) % 2 ** 32 - 2 ** 31)",
    )
    .run("stress a.c --reference hash.py --input n:60000..60009 --cases 4")
    .ends(0, &["It overflows, but the answers are right"]);
}

#[test]
fn the_sanitizers_get_the_input_whose_values_add_up_to_the_most() {
    let Some(desk) = desk() else { return };
    let body = "int sum = 0, x;\nwhile (n-- && scanf(\"%d\", &x)) if (x > 0) sum += x;\nprintf(\"%d\\n\", sum);";
    desk.write("a.c", c_program(body))
        .run("stress a.c --input n:1..3000;a[n]:-8e5..8e5 --seed 1 --cases 150")
        .ends(4, &["signed integer overflow"]);
}

#[test]
fn a_reference_that_crashes_past_some_size_leaves_no_pass() {
    let Some(desk) = desk() else { return };
    desk.write("a.py", "n = int(input())\nprint(n if n < 100 else 0)")
        .write(
            "small.c",
            c_program("if (n >= 100) return 1;\nprintf(\"%d\\n\", n);"),
        )
        .run("stress a.py --reference small.c --input n:1..60000 --seed 1 --cases 40")
        .ends(4, &["crashes past some size", "small.c fails"]);
}

#[test]
fn a_pass_says_how_far_answers_were_checked() {
    let Some(desk) = desk() else { return };
    desk.write("a.py", "print(input())")
        .write(
            "slow.c",
            c_program("while (n > 20) pause();\nprintf(\"%d\\n\", n);"),
        )
        .run("stress a.py --reference slow.c --input n:1..21 --only smallest --jobs 1")
        .ends(
            0,
            &[
                "Answers were checked on 20 of them; on the rest, only crashes",
                "up to 20",
            ],
        );
}

#[test]
fn a_reference_that_prints_nothing_or_always_hangs_is_the_problems_fault() {
    let Some(desk) = desk() else { return };
    let function = "def total(a):\n    return sum(a)";
    desk.write("silent.py", function).write("mine.py", function);
    for solution in ["mine.py", "sum.py"] {
        desk.run(&format!(
            "stress {solution} --reference silent.py {LIST} --cases 3"
        ))
        .ends(3, &["silent.py prints nothing", "only define a function"]);
    }
    desk.write("hangs.c", c_program("pause();"))
        .run("stress sum.py --reference hangs.c --input n:1..9;a[n]:1..9 --cases 2 --jobs 2")
        .ends(3, &["hangs.c fails", "slept"]);
}

#[test]
fn the_time_is_honoured_whatever_a_helper_does() {
    let Some(desk) = desk() else { return };
    desk.write("gen.py", "print('1\\n5')")
        .write("waits.c", c_program("pause();"))
        .run("stress sum.py --reference brute.py --generator gen.py --validator waits.c --time 500ms")
        .ends(4, &["the time ran out while"]);
}

#[test]
fn a_time_too_short_for_any_case_is_inconclusive() {
    let Some(desk) = desk() else { return };
    desk.run(&format!(
        "stress sum.py --reference brute.py {LIST} --time 1ns"
    ))
    .ends(4, &["No case has run"]);
}

#[test]
fn layout_counts_where_the_reference_indents() {
    let Some(desk) = desk() else { return };
    desk.write(
        "right.py",
        "n = int(input())\nfor i in range(n): print(('*' * (i + 1)).rjust(n))",
    )
    .write(
        "left.py",
        "for i in range(int(input())): print('*' * (i + 1))",
    )
    .run("stress left.py --reference right.py --input n:1..100")
    .ends(1, &["input     2\n"]);
}

#[test]
fn a_finding_is_doubtful_while_the_reference_fails_on_drawn_inputs_too() {
    let Some(desk) = desk() else { return };
    let stress =
        "stress a.py --reference halves.py --input n:1..100 --seed 1 --cases 20 --json --save kept";
    desk.write("a.py", "n = int(input())\nprint(n // 2 + (n == 4))")
        .write("halves.py", "n = int(input())\nprint({0: n // 2}[n % 2])")
        .write("gen.py", "print(4)");
    let doubtful = desk
        .run(stress)
        .ends(4, &["the reference fails on drawn inputs too"])
        .json();
    assert_eq!(
        (&doubtful["input"], &doubtful["suspected"]),
        (&"4\n".into(), &"wrong_answer".into())
    );
    assert!(!desk.path("kept").exists());
    // The author's own generator reaches it too.
    desk.run(&format!("{stress} --generator gen.py"))
        .ends(1, &[]);
}

#[test]
fn an_input_that_only_an_overflow_gets_past_the_validator_is_doubtful() {
    let Some(desk) = desk() else { return };
    desk.write("valid.c", c_program("volatile int square = n * n;\nif (square > 1000000) return 1;"))
        .write("square.py", "print(int(input()) ** 2)")
        .write("a.py", "print(min(int(input()) ** 2, 10 ** 6))")
        .run("stress a.py --reference square.py --validator valid.c --input n:1073741824..1073741824 --cases 1")
        .ends(4, &["the validator's own arithmetic overflows"]);
}

#[test]
fn a_search_reaches_one_test_case_as_large_as_a_shared_limit_allows() {
    let Some(desk) = desk() else { return };
    let rules = r#"t:1..1e4;repeat%20t{s:[()]{2..2e5};require%20count(s,"(")==count(s,")")};require%20sum(len(s))<=2e5"#;
    desk.write("a.py", "for _ in range(int(input())): print(input().count('()') < 70000)")
        .write("right.py", "for _ in range(int(input())): print(True)")
        .run(&format!("stress a.py --reference right.py --input {rules} --seed 1 --only drawn --cases 200 --shrink-time 1ms"))
        .ends(1, &["wrong answer"]);
}

#[test]
fn a_time_out_within_the_margin_is_inconclusive() {
    let Some(desk) = desk() else { return };
    desk.write("p/metadata.yaml", "timeLimitMs: 200")
        .write("p/a.in", "1\n")
        .write("p/a.out", "1\n");
    for (milliseconds, status, said) in [
        (280, 4, "may exceed the time limit"),
        (9000, 1, "Twice the limit"),
    ] {
        let spin =
            format!("while (clock() < {milliseconds}L * CLOCKS_PER_SEC / 1000);\nputs(\"1\");");
        desk.write("a.c", c_program(&spin))
            .run("check p a.c --only corpus")
            .ends(status, &[said]);
    }
}

#[test]
fn python_that_is_too_slow_is_tried_under_pypy() {
    let Some(desk) = desk().filter(|_| has("pypy3")) else {
        return;
    };
    let check = "check 1072 a.py --case 1%201 --time-limit 1s";
    desk.write(
        "a.py",
        "import sys\nwhile sys.implementation.name != 'pypy': pass\nprint(-1)",
    )
    .run(check)
    .ends(0, &["so it was run as pypy"]);
    desk.run(&format!("{check} --language python"))
        .ends(1, &["exceeds the time limit"]);
}
