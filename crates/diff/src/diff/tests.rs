//! What a search does as its time runs out. Only `spend` moves the clock here.

use std::fmt::Debug;
use std::time::Duration;

use super::Diff;
use super::clock::spend;
use crate::guard::panics;

const HOUR: Duration = Duration::from_secs(3600);

/// With an oracle that takes an hour.
fn slow<I: Debug + Copy>(diff: Diff<I, I>) -> Diff<I, I> {
    diff.seed(1).oracle(|&input| {
        spend(HOUR);
        input
    })
}

#[test]
fn a_slow_oracle_passes_only_on_a_small_domain_or_the_cases_asked_for() {
    let numbers = || slow(Diff::new("slow", |c| c.int(0..1000))).solver("same", |&n| n);
    let message = panics::catch(|| numbers().time(2 * HOUR).assert()).unwrap_err();
    assert!(
        message.contains("too few different inputs ran in the time (4)"),
        "{message}"
    );
    numbers().cases(2).assert();
    let flags = slow(Diff::new("slow", |c| c.bool())).solver("same", |&flag| flag);
    flags.time(HOUR / 2).assert();
}

#[test]
fn the_inputs_of_a_small_domain_that_the_clock_cut_off_still_run() {
    let mut is_first = true;
    let oracle = move |&n: &u8| {
        spend(HOUR * 2 * u32::from(std::mem::take(&mut is_first)));
        n
    };
    let diff = Diff::new("slow", |c| c.int(0..4)).oracle(oracle).time(HOUR);
    let found = diff.solver("first", |&n| n.max(1)).seed(1).find().unwrap();
    assert!(found.input == 0 && found.cases > 1, "{found}");
}

#[test]
fn long_cases_stop_short_of_what_a_quadratic_oracle_cannot_do() {
    let quadratic = |bytes: &[u8]| {
        spend(Duration::from_nanos(10 * (bytes.len() as u64).pow(2)));
        bytes.len()
    };
    Diff::new("pairs", |c| c.bytes(..))
        .oracle(quadratic)
        .solver("capped", |bytes| bytes.len().min(8000))
        .label("long", |bytes| bytes.len() > 4000)
        .require("long")
        .seed(1)
        .cases(50)
        .assert();
}
