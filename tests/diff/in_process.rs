//! Searches that share their process with the test. `scripts/memcheck` runs these under valgrind.

use super::*;

fn lengths() -> Diff<banrye::Placed<str>, usize> {
    let diff = Diff::new("length", |c| c.str_slice(0..=20)).oracle(str::len);
    diff.in_process().seed(1).cases(100)
}

#[test]
#[ignore = "run by `a_program_exits_cleanly_after_a_search`"]
fn exits_after_a_search() {
    lengths().solver("same", str::len).assert();
    // As the end of `main` does, this drops the thread's locals and then runs the exit handlers.
    std::process::exit(0);
}

#[test]
fn a_program_exits_cleanly_after_a_search() {
    let (status, output) = run_ignored("in_process::exits_after_a_search", &[]);
    assert_says(&output, &["passed 100 cases"]);
    assert_eq!(status, Some(0), "{output}");
}

#[test]
fn a_found_input_outlives_its_diff_and_its_thread() {
    let search = || {
        let diff = lengths().solver("characters", |text| text.chars().count());
        diff.find().unwrap().input
    };
    let input = std::thread::spawn(search).join().unwrap();
    assert_eq!(&*input, "\u{80}");
}

#[test]
fn a_closure_may_borrow_and_panic() {
    let mut seen = Vec::new();
    let records = |text: &str| {
        seen.push(text.to_owned());
        assert!(text.len() < 2, "too long");
        text.len()
    };
    let diff: Diff<_, _, &()> = lengths();
    let found = diff.solver("records", records).find().unwrap();
    assert_says(&found.actual, &["too long"]);
    assert_eq!(seen.last().unwrap(), &*found.input);
}

#[test]
fn a_fuzzers_bytes_are_judged() {
    let folder = tempfile::tempdir().unwrap();
    let diff = lengths().solver("one at most", |text| text.len().min(1));
    let diff = diff.findings_in(folder.path());
    diff.fuzz(b"\x01h");
    assert_says(&panic_of(|| diff.fuzz(b"\x02hi")), &["input     \"aa\""]);
}
