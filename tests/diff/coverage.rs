//! No idle pass, and what a pass says.

use super::*;

#[test]
fn a_filter_that_leaves_a_handful_passes_only_if_that_is_all() {
    let few = |most: u64| {
        let diff = Diff::new("few", move |c| c.int(0..=most)).filter(|&n| n < 3);
        diff.oracle(|&n| n)
            .solver("same", |&n| n)
            .seed(1)
            .cases(200)
    };
    few(20).assert();
    assert_says(
        &panic_of(|| few(u64::MAX).assert()),
        &["too few different inputs got past `.filter` (3)"],
    );
}

#[test]
fn a_label_that_is_required_must_be_reached() {
    let solver = |bytes: &[u8]| {
        if bytes.len() > 32 {
            banrye::label("blocks");
        }
        sum(bytes)
    };
    let diff = || {
        sums()
            .solver("labelled", solver)
            .label("huge", |bytes| bytes.len() > 40)
    };
    diff().require("blocks").assert();
    assert_says(
        &panic_of(|| diff().require("huge").assert()),
        &["none of 2000 cases", "\"huge\""],
    );
}

#[test]
fn a_panic_is_an_answer_only_where_that_is_said() {
    let quotients = || {
        Diff::new("divide", |c| c.int(0..=200u8))
            .oracle(|n| 200 / n)
            .cases(500)
            .seed(1)
    };
    let same = || quotients().solver("same", |n| 200u8.checked_div(*n).unwrap());
    assert_says(
        &panic_of(|| same().find()),
        &["the oracle panicked", "`.may_panic()`"],
    );
    same().may_panic().assert();
    let found = quotients()
        .solver("lenient", |&n| 200 / n.max(1))
        .may_panic()
        .find()
        .unwrap();
    assert_eq!((found.input, &*found.actual), (0, "200"));
    let always = Diff::new("always", |c| c.int::<u64>(..))
        .oracle(|_| panic!())
        .solver("same", |_| panic!());
    let always: Diff<u64, ()> = always.may_panic().seed(1).cases(50);
    assert_says(&panic_of(|| always.assert()), &["panicked on the rest"]);
}

#[test]
#[ignore = "run by `variables_override_a_diff_and_a_pass_says_what_it_tried`"]
fn passes() {
    let diff = sums()
        .filter(|bytes| bytes.len() != 1)
        .label("empty", Vec::is_empty);
    let mut calls = 0;
    let solver = |bytes: &[u8]| {
        calls += 1;
        assert!(calls <= 2000, "past 2000 calls");
        sum(bytes)
    };
    let folder = tempfile::tempdir().unwrap();
    diff.solver("counted", solver)
        .findings_in(folder.path())
        .assert();
}

#[test]
fn variables_override_a_diff_and_a_pass_says_what_it_tried() {
    let output = |variables| run_ignored("coverage::passes", variables).1;
    assert_says(
        &output(&[("BANRYE_SEED", "9"), ("BANRYE_CASES", "300")]),
        &[
            "with seed 9, passed 300 cases, 2",
            "distinct inputs\n  sizes 0 to 40",
            "% of inputs rejected",
            "% empty (",
        ],
    );
    // Alone, it lifts the limit of 2,000 cases, so the search reaches the call that fails.
    assert_says(&output(&[]), &["passed 2000 cases"]);
    assert_says(&output(&[("BANRYE_TIME", "1h")]), &["past 2000 calls"]);
    assert_says(
        &output(&[("BANRYE_TIME", "long")]),
        &["BANRYE_TIME is \"long\", but should be a time"],
    );
}
