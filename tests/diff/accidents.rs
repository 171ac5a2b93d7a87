//! Solvers that crash or hang. Each test here outlives its solver, as do those that run beside it.

use std::hint::black_box;
use std::time::Duration;

use banrye::Verdict;

use super::*;

/// Has the accident on a byte of 100 or more in third place.
fn unlucky(accident: fn() -> u32) -> Diff<Vec<u8>, u32> {
    let solver = move |bytes: &Vec<u8>| {
        if bytes.get(2) >= Some(&100) {
            accident()
        } else {
            sum(bytes)
        }
    };
    sums()
        .solver("unlucky", solver)
        .time_limit(Duration::from_millis(200))
}

#[track_caller]
fn assert_shrunk(accident: fn() -> u32, verdict: Verdict, cause: &str) -> String {
    let found = unlucky(accident).find().unwrap();
    assert_eq!(
        (&*found.input, found.verdict),
        (&[0, 0, 100][..], verdict),
        "{found}"
    );
    assert_says(&found.to_string(), &[cause, "expected  100", "seed 1"]);
    found.to_string()
}

fn recurse(step: fn() -> Vec<u8>) -> u32 {
    let kept = step();
    if black_box(true) {
        recurse(step) + sum(&kept)
    } else {
        0
    }
}

fn spin() -> u32 {
    loop {
        std::hint::spin_loop();
    }
}

#[test]
fn an_endless_loop_is_shrunk() {
    let report = assert_shrunk(spin, Verdict::TimeLimit, "time limit of 200ms");
    assert_traced_to(&report, "accidents");
    assert_says(&report, &["spin"]);
}

#[test]
fn a_deadlock_is_shrunk() {
    let wait = || loop {
        std::thread::park();
    };
    assert_shrunk(wait, Verdict::TimeLimit, "does not finish");
}

#[test]
fn a_stack_overflow_is_shrunk() {
    assert_shrunk(
        || recurse(Vec::new),
        Verdict::RuntimeError,
        "stack overflow",
    );
}

#[test]
fn an_abort_is_shrunk_after_other_searches_of_the_same_name() {
    sums().solver("right", |bytes| sum(bytes)).assert();
    assert_eq!(
        sums()
            .solver("zero", |_| 0)
            .cases(9)
            .find()
            .map(|found| found.input),
        Some(vec![1])
    );
    assert_shrunk(|| std::process::abort(), Verdict::RuntimeError, "aborted");
}

#[test]
fn a_crash_of_the_oracle_accuses_no_solver() {
    let diff = Diff::new("o", |c| c.int(0..=99))
        .oracle(|&n| {
            if n > 6 {
                std::process::abort()
            }
        })
        .solver("s", |_| ());
    assert_says(
        &panic_of(|| diff.seed(1).cases(CASES).find()),
        &["the oracle crashed", "input     7"],
    );
}

#[test]
fn an_exit_is_no_pass() {
    let report = assert_shrunk(
        || std::process::exit(0),
        Verdict::RuntimeError,
        "called `exit` with status 0",
    );
    assert_traced_to(&report, "accidents");
}

#[test]
fn an_overflow_inside_the_allocator_is_shrunk() {
    assert_shrunk(
        || recurse(|| vec![0; 24]),
        Verdict::RuntimeError,
        "stack overflow",
    );
}

#[test]
#[ignore = "run by `with_no_process_of_its_own_an_exit_or_a_hang_still_fails`"]
fn in_process() {
    match std::env::var("ACCIDENT").as_deref() {
        Ok("exit") => drop(unlucky(|| std::process::exit(0)).in_process().find()),
        Ok("hang") => drop(unlucky(spin).in_process().find()),
        _ => {}
    }
}

#[test]
fn with_no_process_of_its_own_an_exit_or_a_hang_still_fails() {
    for (accident, cause) in [("exit", "called `exit`"), ("hang", "`unlucky` timed out")] {
        let (status, output) = run_ignored("accidents::in_process", &[("ACCIDENT", accident)]);
        assert_says(&output, &[cause]);
        assert_eq!(status, Some(101));
    }
}
