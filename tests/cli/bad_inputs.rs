//! One bad input breaks no problem, and a pass says what it rests on.

use crate::common::{Desk, has};
use crate::folders::{VALIDATOR, WRONG_FROM_37, c_printing, generator};
use crate::sources::python_with;

const STRESS: &str = "stress mine.c --reference slow.c --generator gen.c --seed 1";

fn doubling() -> Option<Desk> {
    let desk = Desk::new();
    desk.write("mine.c", c_printing("n + n"))
        .write("slow.c", c_printing("2 * n"))
        .write("gen.c", generator("seed % 1000 + 1"))
        .write("valid.c", VALIDATOR);
    (has("gcc") && has("python3")).then_some(desk)
}

#[test]
fn an_invalid_input_is_skipped_and_counted_but_verify_is_strict() {
    let Some(desk) = doubling() else { return };
    desk.write("p/correct.c", c_printing("2 * n"))
        .write("p/validator.c", VALIDATOR)
        .write("p/generator.c", generator("seed % 1100 + 1"));
    let ran = desk.run("check p mine.c --seed 1 --cases 100 --only generated --json");
    let report = ran.ends(0, &["Skipped", "generator.c with seed"]).json();
    let skipped = report["basis"]["skipped"].as_u64().unwrap();
    assert!(skipped > 0 && report["cases"] == 100 - skipped, "{report}");
    desk.run("verify p --seed 1 --cases 100 --only generated")
        .ends(3, &["generator.c with seed"]);
}

#[test]
fn a_reference_that_crashes_on_smaller_inputs_loses_no_finding() {
    let Some(desk) = doubling() else { return };
    desk.write("mine.c", c_printing(WRONG_FROM_37))
        .write("slow.c", c_printing("n < 37 ? *(volatile int *)8 : 2 * n"));
    desk.run(&format!("{STRESS} --cases 1 --validator valid.c"))
        .ends(1, &["input     37\n", "slow.c fails on the input"]);
}

#[test]
fn a_reference_that_hangs_on_one_input_loses_no_finding() {
    let Some(desk) = doubling() else { return };
    desk.write("p/metadata.yaml", "timeLimitMs: 100")
        .write(
            "p/correct.c",
            c_printing("({ for (volatile int m = n; m == 13;) {} 2 * n; })"),
        )
        .write("p/a.in", "13\n")
        .write("p/b.in", "500\n")
        .write("wrong.c", c_printing(WRONG_FROM_37));
    desk.run("check p wrong.c --jobs 1").ends(
        1,
        &[
            "input     500",
            "Skipped 1 input: correct.c fails on the input \"13\"",
        ],
    );
}

#[test]
fn a_brute_forces_slowness_excuses_nobody() {
    let Some(desk) = doubling() else { return };
    let busy = |tenths| {
        format!(
            "#include <time.h>\n{}",
            c_printing(&format!(
                "({{ while (clock() < {tenths} * 100000) {{}} 2 * n; }})"
            ))
        )
    };
    desk.write("slow.c", busy(12)).write("mine.c", busy(22));
    desk.run(&format!("{STRESS} --cases 1 --no-sanitize"))
        .ends(4, &["may exceed the time limit", "the limit is 2.00s"]);
}

#[test]
fn a_generator_that_gives_one_input_or_none_gives_no_pass() {
    let Some(desk) = doubling() else { return };
    let stress = format!("{STRESS} --cases 30");
    desk.write("gen.c", generator("rand() % 1000 + 1"))
        .run(&stress)
        .ends(3, &["gen.c ignores its seed"]);
    desk.write("gen.c", "int main(void) { return 0; }")
        .run(&stress)
        .ends(3, &["gen.c prints nothing"]);
}

#[test]
fn a_generator_that_does_not_repeat_itself_is_named_and_few_inputs_are_no_plain_pass() {
    let Some(desk) = doubling() else { return };
    // It counts its own runs, as a clock would count seconds.
    let ticks = desk.path("ticks");
    desk.write(
        "gen.py",
        format!(
            "with open({ticks:?}, 'a') as ticks: print(1 + ticks.tell() // 400); ticks.write('.')"
        ),
    );
    desk.run("stress mine.c --reference slow.c --generator gen.py --cases 1000 --jobs 1 --allow .")
        .ends(4, &["only 3 distinct inputs", "gen.py ignores its seed"]);
}

#[test]
fn a_pass_says_what_it_rests_on() {
    let Some(desk) = doubling() else { return };
    desk.write("gen.c", generator("seed % 12 + 95"));
    let stress = format!("{STRESS} --cases 200");
    desk.run(&stress).ends(
        0,
        &[
            "✓ mine.c",
            "12 distinct inputs, the largest of 4 bytes",
            "of the 2 s time limit",
        ],
    );
    let basis = &desk.run(&format!("{stress} --json")).json()["basis"];
    assert_eq!(
        (&basis["distinct"], &basis["memory_limit_bytes"]),
        (&12.into(), &(272 << 20).into())
    );
}

#[test]
fn small_generated_cases_go_before_bulky_stored_ones() {
    let Some(desk) = doubling() else { return };
    desk.write("p/correct.c", c_printing("2 * n"))
        .write("p/generator.c", generator("seed % 9 + 40"))
        .write("p/big.in", format!("7{}\n", " ".repeat(100_000)))
        .write("wrong.c", c_printing("0"));
    let first_found = |options| {
        desk.run(&format!("check p wrong.c --json --seed 1 {options}"))
            .json()["input"]
            .as_str()
            .unwrap()
            .len()
    };
    assert_eq!(
        [first_found("--cases 2"), first_found("--only corpus")],
        [3, 100_002]
    );
}

#[test]
fn helpers_take_arguments_and_exit_as_kattis_has_them() {
    let Some(desk) = doubling() else { return };
    desk.write("mine.c", c_printing(WRONG_FROM_37))
        .write(
            "gen.py",
            "import sys, shapes\nprint(shapes.pick(*map(int, sys.argv[1:])))",
        )
        .write("shapes.py", "def pick(most, seed): return seed % most + 1")
        .write(
            "valid.py",
            "import sys\nsys.exit(42 if 1 <= int(input()) <= 1000 else 43)",
        );
    let stress = |generator| {
        desk.run(&format!("stress mine.c --reference slow.c --validator valid.py --seed 1 --cases 40 --only generated --generator {generator}"))
    };
    stress("gen.py%2036%20{seed}").ends(0, &["passed 40"]);
    stress("gen.py%20900").ends(1, &["input     37\n", "--generator 'gen.py 900'"]);
}

#[test]
fn a_helpers_sets_come_in_one_order() {
    let Some(desk) = doubling() else { return };
    desk.write("gen.py", "print(*{str(n) for n in range(50)})");
    let printed = [1, 2, 3].map(|_| {
        desk.run("gen --generator gen.py --seed 1")
            .ends(0, &["49"])
            .stdout
            .clone()
    });
    assert!(printed[0] == printed[1] && printed[1] == printed[2]);
}

#[test]
fn stored_answers_run_where_the_reference_cannot() {
    let Some(desk) = doubling() else { return };
    desk.write("p/correct.cs", "class C {}")
        .write("p/a.in", "50\n")
        .write("p/a.out", "100\n");
    desk.write("wrong.c", c_printing(WRONG_FROM_37))
        .run("check p wrong.c")
        .ends(1, &["101", "correct.cs is left out"]);
}

#[test]
fn without_a_reference_crashes_are_judged_and_answers_are_not() {
    let Some(desk) = doubling() else { return };
    let stress = "stress mine.c --generator gen.c --validator valid.c --seed 1 --cases 50";
    desk.write("mine.c", c_printing("0"))
        .run(stress)
        .ends(0, &["answers went unchecked"]);
    let report = desk
        .write("mine.c", c_printing("n < 37 ? 0 : *(volatile int *)8"))
        .run(&format!("{stress} --json"))
        .json();
    assert_eq!(
        (&report["input"], &report["expected"]),
        (&"37\n".into(), &serde_json::Value::Null)
    );
}

#[test]
fn a_failure_that_fresh_runs_do_not_repeat_stays_in_the_report() {
    let Some(desk) = doubling() else { return };
    let mark = desk.path("mark");
    let once = format!(
        "import os.path\nif (x, y) == (2, 1) and not os.path.exists({mark:?}):\n    open({mark:?}, 'w').close(); print(4242)"
    );
    desk.write("a.py", python_with(&once))
        .run("check 1072 a.py --only smallest --cases 6 --allow .")
        .ends(4, &["input     2 1", "1         4242", "did not repeat"]);
}
