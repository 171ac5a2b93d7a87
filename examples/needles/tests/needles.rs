//! Each solver differs from its oracle only where a condition holds. `scripts/guided` runs these.

use std::time::Duration;

use banrye::{Choices, Diff};

/// It is far more than they need, so that a busy machine changes nothing.
const TIME: Duration = Duration::from_secs(4);

#[test]
fn a_computed_constant() {
    let diff = Diff::new("computed", |c| c.int(..)).oracle(|_| false);
    let found = diff.solver("fast", needles::is_computed).time(TIME).find();
    assert_eq!(found.unwrap().input, 355_687_428_096_000);
}

#[test]
fn nested_remainders() {
    let four = |c: &mut Choices| (c.int(..), c.int(..), c.int(..), c.int(..));
    let diff = Diff::new("nested", four).oracle(|_| false);
    let diff = diff.solver("fast", needles::has_nested_remainders);
    assert!(diff.time(2 * TIME).find().is_some());
}

#[cfg(feature = "marker")]
#[test]
fn bytes_that_are_compared_as_a_slice() {
    let diff = Diff::new("marker", |c| c.bytes(0..=40)).oracle(|_| false);
    let found = diff.solver("fast", needles::has_marker).time(TIME).find();
    assert_eq!(found.unwrap().input.len(), 8);
}

#[test]
fn a_right_solver_passes() {
    Diff::new("right", |c| c.int::<u64>(..))
        .oracle(|n| (0..64).filter(|bit| n >> bit & 1 == 1).count() as u32)
        .solver("popcnt", |n| n.count_ones())
        .assert();
}
