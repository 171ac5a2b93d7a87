//! The inputs that passed and are worth keeping: the best few in each niche.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::Observation;
use super::stages::CLIMB_BUDGETS;
use crate::input::drawn::Request;

/// A longer input costs more to run, and one changed value matters less in it.
pub(super) const LONGEST_MUTATED: usize = 2_000;

#[derive(Clone, Debug)]
pub struct Entry<I> {
    pub input: I,
    pub seen: Observation,
    /// Of its text, or 0 if it has none.
    pub length: usize,
    pub request: Option<Request>,
    /// Its place in the search, which does not depend on the number of workers.
    pub serial: u64,
}

/// A reason to keep an input.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Niche {
    /// The first inputs, which are the stored and the smallest.
    First,
    /// The latest of each power of two of the length, and each kind of answer. A rare kind so gets
    /// as much attention as a common one, and changes can build on each other.
    Latest(u32, Option<u64>),
    /// The highest scores among the draws of one budget of the climb, or among all other inputs.
    Highest(Option<u64>),
    Hungriest,
    /// The input that came nearest to one of [`Observation::goals`].
    Goal(u64),
}

impl<I> Entry<I> {
    pub fn score(&self) -> f64 {
        (self.seen.score).unwrap_or(self.seen.cost.time.as_secs_f64())
    }

    /// Each niche that it may have a place in, with its rank there and the number of places.
    fn niches(&self) -> impl Iterator<Item = (Niche, f64, usize)> {
        let (seen, serial) = (&self.seen, self.serial as f64);
        let budget = self.request.as_ref().map(|it| it.budget);
        let highest = Niche::Highest(budget.filter(|it| CLIMB_BUDGETS.contains(it)));
        let (kind, is_short) = (
            seen.answer.map(|it| it.kind),
            self.length <= LONGEST_MUTATED,
        );
        let latest = Niche::Latest((self.length + 1).ilog2(), kind.filter(|_| is_short));
        let has_text = self.length > 0;
        let general = [
            (has_text && is_short).then_some((Niche::First, -serial, 96)),
            has_text.then_some((latest, serial, if is_short { 4 } else { 1 })),
            (has_text || seen.score.is_some()).then(|| (highest, self.score(), 3)),
            (seen.cost.memory > 0).then_some((Niche::Hungriest, seen.cost.memory as f64, 1)),
        ];
        let goals = (seen.goals.iter()).map(|&(goal, nearness)| (Niche::Goal(goal), nearness, 1));
        general.into_iter().flatten().chain(goals)
    }
}

/// What it holds does not depend on the order in which entries came.
#[derive(Clone, Debug)]
pub struct Corpus<I>(BTreeMap<Niche, Places<I>>);

#[derive(Clone, Debug)]
struct Places<I> {
    count: usize,
    /// The serial of the first input that had one. A niche that opened late is a rare one.
    opened: u64,
    /// By falling rank.
    entries: Vec<(f64, Arc<Entry<I>>)>,
}

impl<I> Default for Corpus<I> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<I> Corpus<I> {
    pub(super) fn offer(&mut self, entry: Entry<I>) {
        let entry = Arc::new(entry);
        for (niche, rank, count) in entry.niches() {
            let (opened, entries) = (entry.serial, vec![(rank, Arc::clone(&entry))]);
            self.add(
                niche,
                Places {
                    count,
                    opened,
                    entries,
                },
            );
        }
    }

    pub(super) fn merge(&mut self, other: Self) {
        (other.0.into_iter()).for_each(|(niche, places)| self.add(niche, places));
    }

    /// Of equal ranks the later wins, so that a climb can cross a plateau.
    fn add(&mut self, niche: Niche, more: Places<I>) {
        let known = self.0.entry(niche).or_insert(Places {
            entries: Vec::new(),
            ..more
        });
        known.opened = known.opened.min(more.opened);
        for (rank, entry) in more.entries {
            let at =
                (known.entries).partition_point(|it| (it.0, it.1.serial) > (rank, entry.serial));
            known.entries.insert(at, (rank, entry));
            known.entries.truncate(known.count);
        }
    }

    pub(super) fn niche_count(&self) -> usize {
        self.0.len()
    }

    /// Up to `most` entries of each chosen niche, each entry once. The rarest niche comes first.
    pub fn entries(&self, most: usize, is_chosen: impl Fn(Niche) -> bool) -> Vec<Arc<Entry<I>>> {
        let mut chosen = Vec::from_iter(self.0.iter().filter(|it| is_chosen(*it.0)).map(|it| it.1));
        chosen.sort_by_key(|it| std::cmp::Reverse(it.opened));
        let (entries, mut seen) = (
            chosen.iter().flat_map(|it| it.entries.iter().take(most)),
            BTreeSet::new(),
        );
        entries
            .filter(|it| seen.insert(it.1.serial))
            .map(|it| Arc::clone(&it.1))
            .collect()
    }

    /// The best first.
    pub fn highest(&self, has_budget: impl Fn(Option<u64>) -> bool) -> Vec<Arc<Entry<I>>> {
        let is_chosen = |niche| matches!(niche, Niche::Highest(budget) if has_budget(budget));
        let mut entries = self.entries(usize::MAX, is_chosen);
        entries.sort_by(|one, other| {
            (other.score().total_cmp(&one.score())).then(other.serial.cmp(&one.serial))
        });
        entries
    }
}
