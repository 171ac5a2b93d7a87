//! Chooses a few of the inputs that a search has kept, for runs that are too slow to get them all.

use std::collections::HashSet;

use crate::warm_or_fresh::LARGEST_WARM_INPUT;
use banrye_engine::input::case::Case;
use banrye_engine::judge::compare::tokens;
use banrye_engine::search::corpus::{Corpus, Niche};

const LONGEST: usize = 3;

/// The goals of the greatest and of the least sum of an input's numbers, where sums overflow first.
pub(super) fn extreme_sum(input: &Case) -> Option<(u64, f64)> {
    let number = |token| str::from_utf8(token).ok()?.parse::<i64>().ok();
    let sum: f64 = tokens(&input.text)
        .filter_map(number)
        .map(|it| it as f64)
        .sum();
    (sum != 0.0).then(|| (u64::from(sum < 0.0), sum.abs()))
}

/// Each with whether its answer was checked. Those that say most come first, in case time runs out.
pub(super) fn for_sanitizers(kept: &Corpus<Case>, stored: usize) -> Vec<(Case, bool)> {
    chosen(kept, stored + 24, 24, usize::MAX)
}

/// Of those that ran warm.
pub(super) fn for_fresh_runs(kept: &Corpus<Case>, stored: usize) -> Vec<Case> {
    let chosen = chosen(kept, stored.clamp(6, 64), 2, LARGEST_WARM_INPUT);
    chosen.into_iter().map(|it| it.0).collect()
}

/// The first few, the extremes, the longest, the slowest, and about `spread` of the sizes between.
fn chosen(kept: &Corpus<Case>, first: usize, spread: usize, longest: usize) -> Vec<(Case, bool)> {
    let first = kept.entries(first, |it| it == Niche::First);
    let extremes = kept.entries(1, |it| matches!(it, Niche::Goal(_)));
    let mut by_length = kept.entries(1, |it| matches!(it, Niche::Latest(..)));
    by_length.retain(|it| it.length <= longest);
    by_length.sort_by_key(|it| std::cmp::Reverse(it.length));
    let slowest = kept.highest(|_| true);
    let between = by_length.iter().skip(LONGEST).rev();
    let mut seen = HashSet::new();
    (first.iter().take(3))
        .chain(&extremes)
        .chain(by_length.iter().take(LONGEST))
        .chain(slowest.iter().find(|it| it.length <= longest))
        .chain(&first)
        .chain(between.step_by(by_length.len().div_ceil(spread).max(1)))
        .filter(|it| it.length <= longest && seen.insert(it.serial))
        .map(|it| (it.input.clone(), it.seen.is_checked))
        .collect()
}
