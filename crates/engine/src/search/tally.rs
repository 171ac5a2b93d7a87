//! Counts of what a search covered.

use super::plan::CaseKind;
use crate::ProblemError;
use crate::input::{Text, text};
use crate::judge::verdict::Cost;

/// Counts by label, in a list because there are few labels.
#[derive(Clone, Debug)]
pub struct Histogram<K>(Vec<(K, u64)>);

impl<K> Default for Histogram<K> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<K: Copy + Ord> Histogram<K> {
    #[inline]
    pub fn add(&mut self, key: K, amount: u64) {
        match self.0.iter_mut().find(|(known, _)| *known == key) {
            Some((_, count)) => *count += amount,
            None => self.0.push((key, amount)),
        }
    }

    pub fn get(&self, key: K) -> u64 {
        let entry = self.0.iter().find(|(known, _)| *known == key);
        entry.map_or(0, |&(_, count)| count)
    }

    pub fn sorted(&self) -> Vec<(K, u64)> {
        let mut entries = self.0.clone();
        entries.sort_unstable();
        entries
    }

    fn merge(&mut self, other: &Self) {
        for &(key, count) in &other.0 {
            self.add(key, count);
        }
    }
}

/// Inputs that got no verdict, all for one reason.
#[derive(Clone, Debug)]
pub struct Skipped {
    pub count: u64,
    /// How many of them banrye drew itself, which is no fault of the problem.
    pub drawn: u64,
    /// The error on the smallest of them, and that input if there was one.
    pub example: ProblemError,
    pub input: Option<Text>,
}

impl Skipped {
    pub(super) fn one(why: ProblemError, kind: CaseKind, input: Option<&[u8]>) -> Self {
        Self {
            count: 1,
            drawn: matches!(kind, CaseKind::Drawn | CaseKind::Smallest).into(),
            example: why,
            input: input.map(Into::into),
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Tally {
    pub stored: u64,
    pub smallest: u64,
    pub swept: u64,
    pub drawn: u64,
    /// Generated cases, by the index of their family.
    pub families: Histogram<usize>,
    /// Cases that were left out, having passed before.
    pub repeats: u64,
    /// Left out for their cost, or since no valid input came of a change.
    pub left_out: u64,
    /// Draws that gave an input, less those that gave their turn to a generator.
    pub draw_balance: i64,
    pub skipped: Vec<Skipped>,
    /// Why a smaller input than the finding could not be judged.
    pub skipped_while_shrinking: Option<ProblemError>,
    pub by_oracle: u64,
    pub by_second_check: u64,
    /// Cases whose answer nothing knew.
    pub unchecked: u64,
    /// Outputs that passed although they were laid out otherwise than the answer.
    pub other_layouts: u64,
    pub answer_kinds: Histogram<&'static str>,
    pub slowest: Cost,
    pub hungriest: Cost,
}

impl Tally {
    pub fn merge(&mut self, other: &Self) {
        self.stored += other.stored;
        self.smallest += other.smallest;
        self.swept += other.swept;
        self.drawn += other.drawn;
        self.repeats += other.repeats;
        self.left_out += other.left_out;
        self.draw_balance += other.draw_balance;
        self.families.merge(&other.families);
        self.by_oracle += other.by_oracle;
        self.by_second_check += other.by_second_check;
        self.unchecked += other.unchecked;
        self.other_layouts += other.other_layouts;
        self.answer_kinds.merge(&other.answer_kinds);
        self.add_cost(other.slowest);
        self.add_cost(other.hungriest);
        for skipped in &other.skipped {
            self.add_skipped(skipped.clone());
        }
    }

    #[inline]
    pub(super) fn add_pass(&mut self, kind: CaseKind, family: Option<usize>) {
        match kind {
            CaseKind::Stored => self.stored += 1,
            CaseKind::Smallest => self.smallest += 1,
            CaseKind::Sweep => self.swept += 1,
            CaseKind::Drawn if family.is_none() => self.drawn += 1,
            CaseKind::Drawn | CaseKind::Generated => self.families.add(family.unwrap_or(0), 1),
        }
    }

    #[inline]
    pub fn add_cost(&mut self, cost: Cost) {
        if (cost.time, cost.time_limit) > (self.slowest.time, self.slowest.time_limit) {
            self.slowest = cost;
        }
        if (cost.memory, cost.memory_limit) > (self.hungriest.memory, self.hungriest.memory_limit) {
            self.hungriest = cost;
        }
    }

    pub fn add_skipped(&mut self, more: Skipped) {
        match (self.skipped.iter_mut()).find(|known| known.example.is_like(&more.example)) {
            Some(known) => {
                known.count += more.count;
                known.drawn += more.drawn;
                let inputs = more.input.as_ref().zip(known.input.as_ref());
                if inputs.is_some_and(|(new, old)| text::compare(new, old).is_lt()) {
                    (known.example, known.input) = (more.example, more.input);
                }
            }
            None => self.skipped.push(more),
        }
    }

    pub fn generated(&self) -> u64 {
        self.families.0.iter().map(|(_, count)| count).sum()
    }

    pub fn not_run(&self) -> u64 {
        self.repeats + self.left_out
    }

    pub fn skipped_count(&self) -> u64 {
        self.skipped.iter().map(|skipped| skipped.count).sum()
    }
}
