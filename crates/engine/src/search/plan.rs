//! What a search is asked to do.

use std::ops::Range;
use std::time::Duration;

use super::stages::{BY_COST, IN_ORDER, Row, Stage};
use crate::input::literals::Literals;

/// One source of cases.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CaseKind {
    Stored,
    Smallest,
    Generated,
    Drawn,
    Sweep,
}

/// One of `count` disjoint parts of a search, with `index` from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    pub index: u64,
    pub count: u64,
}

impl Shard {
    pub const WHOLE: Self = Self { index: 0, count: 1 };

    /// The index of this shard's case at a position. Cases are dealt in twos, so that each
    /// shard gets both the smallest inputs and generated ones.
    fn case_at(self, position: u64) -> u64 {
        let pair = (position / 2).saturating_mul(self.count);
        (pair.saturating_add(self.index).saturating_mul(2)).saturating_add(position % 2)
    }

    /// This shard's indexes in a range.
    pub fn indexes(self, range: Range<u64>) -> impl Iterator<Item = u64> + Clone + Send {
        let first = range.start / (2 * self.count) * 2;
        (first..)
            .map(move |position| self.case_at(position))
            .skip_while(move |&index| index < range.start)
            .take_while(move |&index| index < range.end)
    }
}

#[derive(Clone, Debug)]
pub struct Plan {
    pub seed: u64,
    /// Counted over all shards together.
    pub cases: Option<u64>,
    pub time: Option<Duration>,
    /// How long the search may go on for its evidence. Unlike `time`, it holds whatever the stored
    /// cases and the helpers do.
    pub longest: Option<Duration>,
    pub shrink_time: Duration,
    /// Runs of the subject, for shrinking and proving together.
    pub shrink_runs: u64,
    /// Edits end once this share of the time for shrinking passes with no progress.
    pub stall_share: u32,
    pub only: Option<CaseKind>,
    pub jobs: usize,
    pub shard: Shard,
    pub literals: Literals,
    /// In place of the table that suits the budget.
    pub stages: Option<&'static [Row]>,
    /// After this time, the search ends once the last five sixths of its cases showed nothing new.
    pub patience: Option<Duration>,
}

impl Plan {
    pub const DEFAULT_TIME: Duration = Duration::from_secs(5);
    pub const DEFAULT_LONGEST: Duration = Duration::from_secs(60);
    pub const DEFAULT_SHRINK_TIME: Duration = Duration::from_secs(30);
    pub const DEFAULT_SHRINK_RUNS: u64 = 20_000;

    pub fn new(seed: u64) -> Self {
        Self {
            seed,
            cases: None,
            time: None,
            longest: None,
            shrink_time: Self::DEFAULT_SHRINK_TIME,
            shrink_runs: Self::DEFAULT_SHRINK_RUNS,
            stall_share: 15,
            only: None,
            jobs: std::thread::available_parallelism().map_or(1, usize::from),
            shard: Shard::WHOLE,
            literals: Literals::default(),
            stages: None,
            patience: None,
        }
    }

    pub(super) fn table(&self) -> &'static [Row] {
        let is_timed = self.cases.is_none() && self.search_time().is_some();
        (self.stages).unwrap_or(if is_timed { BY_COST } else { IN_ORDER })
    }

    pub(super) fn is_in_order(&self) -> bool {
        self.table()[0].stage == Stage::Cases(None)
    }

    /// The time for the search: none if a count of cases or a finite source bounds it.
    pub fn search_time(&self) -> Option<Duration> {
        let bounded = self.cases.is_some() || self.only == Some(CaseKind::Sweep);
        self.time.or((!bounded).then_some(Self::DEFAULT_TIME))
    }
}

/// The first number in `0..limit` for which `holds` is false, given that it then stays false.
pub(crate) fn first_false(limit: u64, holds: impl Fn(u64) -> bool) -> u64 {
    // Doubling first keeps the probes near the answer, where they are cheap.
    let (mut low, mut high) = (0, 1);
    while high < limit && holds(high - 1) {
        (low, high) = (high, high * 2);
    }
    high = high.min(limit);
    while low < high {
        let middle = low + (high - low) / 2;
        match holds(middle) {
            true => low = middle + 1,
            false => high = middle,
        }
    }
    low
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shards_cover_every_case_once() {
        let shard = |index| Shard { index, count: 3 }.indexes(7..60);
        let mut indexes: Vec<u64> = (0..3).flat_map(shard).collect();
        indexes.sort_unstable();
        assert_eq!(indexes, (7..60).collect::<Vec<_>>());
    }

    #[test]
    fn first_false_finds_every_boundary() {
        for boundary in 0..40 {
            assert_eq!(first_false(33, |at| at < boundary), boundary.min(33));
        }
    }
}
