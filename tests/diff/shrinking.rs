//! Exact minima, from each source of inputs.

use arbitrary::Arbitrary;
use proptest::prelude::*;

use super::*;

/// Two of them have dead ends, which docs/performance.md counts, so those get a third seed.
#[test]
fn every_puzzle_ends_at_its_minimum() {
    for puzzle in challenges::all().into_iter().chain(others::all()) {
        let has_dead_ends = ["binary heap", "cut inside a character"].contains(&puzzle.name);
        let endings = (0..2 + u64::from(has_dead_ends))
            .map(|seed| (puzzle.by_banrye)(seed).expect(puzzle.name));
        let missed: Vec<_> = endings
            .filter(|it| !puzzle.is_solved_by(it))
            .map(|it| (it.input, it.runs))
            .collect();
        assert!(
            missed.len() <= usize::from(has_dead_ends),
            "{}: {missed:?}",
            puzzle.name
        );
    }
}

fn least<I: std::fmt::Debug + 'static>(diff: Diff<I, bool>, seed: u64, fails: fn(&I) -> bool) -> I {
    diff.oracle(|_| false)
        .solver("fails", fails)
        .seed(seed)
        .cases(CASES)
        .find()
        .unwrap()
        .input
}

#[test]
fn integers_of_every_width_end_at_their_threshold() {
    for seed in 0..5 {
        assert_eq!(
            least(Diff::new("u128", |c| c.int(..)), seed, |&n: &u128| n
                > u128::MAX - 9),
            u128::MAX - 8
        );
        assert_eq!(
            least(Diff::new("i128", |c| c.int(..)), seed, |&n: &i128| n < -(1
                << 100)),
            -(1 << 100) - 1
        );
        assert_eq!(
            least(Diff::new("i8", |c| c.int(..)), seed, |n: &i8| n
                .checked_neg()
                .is_none()),
            i8::MIN
        );
        assert_eq!(
            least(Diff::new("sign", |c| c.int(..)), seed, |n: &i64| n
                .unsigned_abs()
                > 999),
            1000
        );
        assert_eq!(
            least(Diff::new("negative", |c| c.int(-90..-9)), seed, |_| true),
            -10
        );
    }
}

#[test]
fn a_strategy_shrinks_even_if_it_cannot_leave_its_thread() {
    let lists = || prop::collection::vec(0..1000, 0..20).boxed();
    for seed in 0..3 {
        assert_eq!(
            least(Diff::from_strategy("boxed", lists()), seed, |list| list
                .iter()
                .any(|&n| n >= 900)),
            [900]
        );
    }
    let never = Diff::from_strategy("never", (0..9).prop_filter("no", |_| false));
    assert_says(
        &panic_of(|| least(never, 0, |_| true)),
        &["the generator panicked", "gave up"],
    );
}

#[test]
fn derived_inputs_end_at_their_minimum() {
    #[derive(Arbitrary, Debug, PartialEq)]
    enum Op {
        Pop,
        Push(i32),
    }
    for seed in 0..2 {
        assert_eq!(
            least(Diff::arbitrary("u64"), seed, |&n: &u64| n >= 1000),
            1000
        );
        assert_eq!(
            least(Diff::arbitrary("pair"), seed, |&(a, b): &(i16, i64)| a < -3
                && b > 7),
            (-4, 8)
        );
        let leaves_thirteen = |bytes: &Vec<u8>| bytes.len() % 16 == 13;
        assert_eq!(
            least(Diff::arbitrary("long"), seed, leaves_thirteen),
            [0; 13]
        );
        let pops_a_negative = |ops: &Vec<Op>| {
            ops.windows(2)
                .any(|two| matches!(two, [Op::Push(..0), Op::Pop]))
        };
        assert_eq!(
            least(Diff::arbitrary("ops"), seed, pops_a_negative),
            [Op::Push(-1), Op::Pop]
        );
    }
}
