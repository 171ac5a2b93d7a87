//! How a search spends its time: the stages, in the order of their turns, and the share of each.

use std::time::Duration;

use crate::ablation;
use crate::input::CaseClass::{self, Generated, Huge, Middle, Small};
use Stage::{Bulky, Cases, Climb, Polish};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// The stored cases that are quick. They come before every table.
    Stored,
    /// The other stored cases. All of them run, whatever that takes.
    Bulky,
    /// The smallest, generated and drawn cases: those of one class, or all in their order.
    Cases(Option<CaseClass>),
    /// Draws the highest-scoring shapes again with about this many values, one column changed.
    Climb(u64),
    /// Changes single values of the highest-scoring short inputs.
    Polish,
}

#[derive(Clone, Copy, Debug)]
pub struct Row {
    pub stage: Stage,
    /// Its part of each round, beside the other rows that still have cases.
    pub(super) share: u32,
    /// The cases that it runs even if they take longer than its share.
    pub(super) least_cases: u64,
    /// Of every eight of its draws, this many give way to a mutation of a kept input.
    pub(super) mutated: u64,
}

const fn row(stage: Stage, share: u32, least_cases: u64, mutated: u64) -> Row {
    Row {
        stage,
        share,
        least_cases,
        mutated,
    }
}

impl Row {
    /// Whether an ablation leaves it on. A row of one class of cases goes by the name of that class.
    pub(super) fn is_on(self) -> bool {
        match self.stage {
            Cases(Some(class)) => ablation::is_on("stage", &class),
            stage => ablation::is_on("stage", &stage),
        }
    }

    pub(super) fn is_first_climb(self) -> bool {
        self.stage == Climb(CLIMB_BUDGETS[0])
    }
}

pub(super) const STORED: Row = row(Stage::Stored, 0, 0, 0);

/// Shapes are compared where a run is cheap, and the best are scaled up to the limits.
pub(super) const CLIMB_BUDGETS: [u64; 3] = [4_000, 32_000, u64::MAX];

/// For a search with a time. The score of a program's input is the time that it takes.
pub const BY_COST: &[Row] = &[
    row(Cases(Some(Small)), 38, 1, 3),
    row(Cases(Some(Middle)), 10, 0, 0),
    row(Cases(Some(Generated)), 15, 4, 0),
    row(Bulky, 0, 0, 0),
    row(Cases(Some(Huge)), 15, 6, 0),
    row(Climb(CLIMB_BUDGETS[0]), 6, 0, 0),
    row(Climb(CLIMB_BUDGETS[1]), 6, 1, 0),
    row(Climb(CLIMB_BUDGETS[2]), 7, 1, 0),
    row(Polish, 3, 0, 0),
];

/// For a count of cases, and wherever a seed must repeat: no case depends on a measured time.
pub const IN_ORDER: &[Row] = &[row(Cases(None), 1, 1, 1), row(Bulky, 0, 0, 0)];

/// The same, where runs report the branches that they took, so that kept inputs are worth more.
pub const GUIDED: &[Row] = &[row(Cases(None), 1, 1, 6)];

/// For the input with the highest score.
pub const FOR_SCORE: &[Row] = &[
    row(Climb(CLIMB_BUDGETS[0]), 2, 1, 0),
    row(Climb(CLIMB_BUDGETS[1]), 2, 1, 0),
    row(Climb(CLIMB_BUDGETS[2]), 2, 1, 0),
    row(Polish, 4, 0, 0),
];

/// Every row gets its turn this often, however long the search.
const ROUND: Duration = Duration::from_secs(5);
/// A short first round, so that a fault that only a late row shows is not kept waiting.
const OPENING: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Round {
    /// No row waits for a build in it.
    Opening,
    /// By its end the rows have run their least cases.
    First,
    Later,
}

/// With the length of each.
pub(super) fn rounds(time: Duration) -> impl Iterator<Item = (Duration, Round)> {
    let opening = (time >= ROUND).then_some(OPENING);
    let first = time.min(ROUND) - opening.unwrap_or_default();
    let later = std::iter::successors(time.checked_sub(ROUND), |left| left.checked_sub(ROUND));
    let later = later.filter(|left| !left.is_zero()).map(|it| it.min(ROUND));
    (opening.map(|it| (it, Round::Opening)).into_iter())
        .chain([(first, Round::First)])
        .chain(later.map(|it| (it, Round::Later)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_rounds_add_up_to_the_time() {
        let seconds = |time| rounds(Duration::from_secs(time)).map(|it| it.0.as_secs());
        assert!(seconds(2).eq([2]) && seconds(5).eq([1, 4]) && seconds(12).eq([1, 4, 5, 2]));
    }
}
