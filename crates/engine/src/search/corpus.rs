//! The inputs that passed and are worth changing.

use std::collections::BTreeMap;

use super::Observation;
use crate::input::case_seed;
use crate::judge::AnswerDigest;

/// How many inputs are kept for each kind of answer and each class of lengths.
const OF_EACH_CLASS: usize = 4;
/// A longer input costs more to run, and one changed value matters less in it.
const LONGEST: usize = 2_000;

pub(super) struct Entry<I> {
    pub input: I,
    pub answer: Option<AnswerDigest>,
}

pub(super) struct Corpus<I> {
    /// By the power of two of the length, and then the kind of answer. A rare kind so gets as much
    /// attention as a common one.
    classes: BTreeMap<(u32, Option<u64>), Vec<Entry<I>>>,
    offered: u64,
}

impl<I> Corpus<I> {
    pub fn new() -> Self {
        Self {
            classes: BTreeMap::new(),
            offered: 0,
        }
    }

    /// A full class gives up its entries in turn, so that changes can build on each other.
    pub fn offer(&mut self, input: I, length: usize, seen: &Observation) {
        if length > LONGEST {
            return;
        }
        let class = ((length + 1).ilog2(), seen.answer.map(|it| it.kind));
        let (entries, answer) = (self.classes.entry(class).or_default(), seen.answer);
        self.offered += 1;
        if entries.len() == OF_EACH_CLASS {
            entries.swap_remove(case_seed(0, self.offered) as usize % OF_EACH_CLASS);
        }
        entries.push(Entry { input, answer });
    }

    /// Short inputs are likelier, as the lesser of two chances picks the class.
    pub fn choose(&self, seed: u64) -> Option<&Entry<I>> {
        let chance = |nth, among: usize| case_seed(seed, nth) as usize % among.max(1);
        let classes = self.classes.len();
        let class = self
            .classes
            .values()
            .nth(chance(0, classes).min(chance(1, classes)))?;
        class.get(chance(2, class.len()))
    }
}
