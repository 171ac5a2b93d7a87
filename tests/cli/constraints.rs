//! Inputs from constraints, in every command that takes them.

use crate::common::{Desk, Ran, has};

const LIST: &str = "n: 1..2e5; a[n]: -1e9..1e9";

/// Reads a list `a` of `n` numbers, and prints `answer`.
fn on_a_list(body: &str) -> String {
    format!(
        "#include <stdio.h>\nlong long a[200001], answer; int n;\nint main(void) {{\n\
         if (scanf(\"%d\", &n) != 1) return 1;\n\
         for (int i = 0; i < n; i++) if (scanf(\"%lld\", a + i) != 1) return 1;\n\
         {body}\nprintf(\"%lld\\n\", answer);\n}}\n"
    )
}

const MAXIMUM: &str =
    "answer = a[0]; for (int i = 0; i < n; i++) if (a[i] > answer) answer = a[i];";

fn with_input(desk: &Desk, arguments: &str, input: &str) -> Ran {
    Ran::of(desk.command(arguments).args(["--input", input]))
}

#[test]
fn one_line_gives_a_finding_that_is_proven_smallest() {
    if has("gcc") {
        let desk = Desk::new();
        desk.write("right.c", on_a_list(MAXIMUM))
            .write("mine.c", on_a_list(&MAXIMUM.replace("answer = a[0];", "")));
        with_input(
            &desk,
            "stress mine.c --reference right.c --seed 1 --cases 200",
            LIST,
        )
        .ends(1, &["input     1\n            -1\n", "all 10 were run"]);
    }
}

#[test]
fn a_time_out_at_the_limits_is_described_and_saved_with_no_reference() {
    if has("gcc") {
        let desk = Desk::new();
        let hangs = "volatile int same = n > 150000; for (int i = 1; i < n; i++) same &= a[i] == a[0]; while (same);";
        desk.write("mine.c", on_a_list(hangs));
        let said = [
            "n = 200000, a all greatest",
            "Smaller inputs of that shape took",
            "saved as",
        ];
        with_input(
            &desk,
            "stress mine.c --seed 1 --only drawn --cases 20 --time-limit 500ms",
            LIST,
        )
        .ends(1, &said);
    }
}

#[test]
fn gen_prints_the_smallest_inputs_in_order() {
    let desk = Desk::new();
    desk.write("rules.txt", "\u{feff}x: 1..9  # first\r\ny: x..9\r\n");
    let ran = desk.run("gen --constraints rules.txt --only smallest --count 2");
    ran.ends(0, &["1\n1\n---\n1\n2\n"]);
}

#[test]
fn an_error_is_the_fault_of_whoever_wrote_it() {
    let desk = Desk::new();
    with_input(&desk, "gen", "a[n]: 1..9").ends(2, &["--input", "1 | a[n]: 1..9\n    |   ^\n"]);
    desk.write("problem/constraints.txt", "n: 9..1");
    with_input(&desk, "gen", "problem/constraints.txt").ends(2, &["with --constraints"]);
    desk.run("gen problem")
        .ends(3, &["constraints.txt", "no input can satisfy"]);
    with_input(&desk, "gen problem --count 1", "7").ends(0, &["7\n"]);
}

#[test]
fn constraints_must_admit_the_samples() {
    if has("gcc") {
        let desk = Desk::new();
        desk.write("problem/correct.c", on_a_list(MAXIMUM))
            .write("problem/testcase_1.in", "2\r\n5  70 \r\n")
            .write("problem/constraints.txt", "n: 1..9; a[n]: 1..99");
        desk.run("verify problem --seed 1 --cases 30").ends(0, &[]);

        let check = "check problem problem/correct.c --seed 1 --cases 30";
        let said = ["testcase_1.in", "out of range, at line 2", "^^^^^^^^^^"];
        with_input(&desk, check, "n: 1..9; a[n]: 1..9").ends(2, &said);
        desk.write("problem/constraints.txt", "n: 1..9; a[n]: 1..9");
        desk.run(check).ends(3, &said);
    }
}

#[test]
fn an_input_obeys_both_the_constraints_and_the_validator() {
    if has("gcc") {
        let desk = Desk::new();
        let even =
            "#include <stdio.h>\nint main(void) { int n; return scanf(\"%d\", &n) != 1 || n % 2; }";
        desk.write("even.c", even);
        let ran = with_input(
            &desk,
            "gen --validator even.c --seed 1 --count 30",
            "n: 11..19",
        );
        let mut drawn: Vec<&str> = ran.ends(0, &[]).stdout.lines().collect();
        drawn.sort_unstable();
        drawn.dedup();
        assert_eq!(drawn, ["12", "14", "16", "18"]);
    }
}

#[test]
fn a_range_or_a_number_as_statements_write_it_is_not_misread() {
    let desk = Desk::new();
    desk.run("gen --input n:1-5")
        .ends(2, &["`..` between the bounds"]);
    desk.run("gen --input n:1..32,767")
        .ends(2, &["`_` between thousands"]);
    assert_eq!(desk.run("gen --input n:5-2..3,0 --seed 1").stdout, "3 0\n");
}

#[test]
fn a_report_doubts_constraints_that_the_reference_cannot_follow() {
    if has("gcc") {
        let desk = Desk::new();
        desk.write("right.c", on_a_list(MAXIMUM))
            .write("a.c", on_a_list(MAXIMUM));
        let stress = "stress a.c --reference right.c --seed 1 --cases 30";
        with_input(&desk, stress, "n: 2..9; a: 1..9").ends(3, &["`a[n]` is a list"]);
    }
}

#[test]
fn a_brute_force_may_refuse_an_input() {
    if has("python3") {
        let desk = Desk::new();
        let right = "n = int(input())\nif n % 5 == 4: raise SystemExit(43)\nprint(n // 3)";
        desk.write("brute.py", right)
            .write("wrong.py", "print(min(int(input()) // 3, 9))");
        desk.write(
            "right.py",
            "n = int(input())\nassert n % 5 != 4\nprint(n // 3)",
        );
        let stress = |it| format!("stress {it} --reference brute.py --seed 1 --cases 40");
        with_input(&desk, &stress("right.py"), "n: 1..60").ends(0, &["brute.py refuses"]);
        with_input(&desk, &stress("wrong.py"), "n: 1..60").ends(1, &["input     30\n"]);
    }
}
