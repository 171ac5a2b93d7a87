//! What a search has tried, and whether that is enough for a pass.

use std::cell::RefCell;
use std::collections::HashSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use crate::debug_text;

/// Fewer different inputs than this prove little, unless there are no others.
pub(super) const ENOUGH_INPUTS: usize = 32;
/// Reading an input costs more than most solvers do, so only the first cases are read.
const SAMPLE_CASES: u64 = 1000;
const SAMPLE_BYTES: usize = 200_000;

thread_local! {
    static LABELS: RefCell<Vec<&'static str>> = const { RefCell::new(Vec::new()) };
}

/// Gives the case that is running a label, from a generator, an oracle or a solver. A passing
/// [`Diff`](crate::Diff) shows how many cases had each, and can [`require`](crate::Diff::require) one.
pub fn label(name: &'static str) {
    LABELS.with_borrow_mut(|labels| {
        if !labels.contains(&name) {
            labels.push(name);
        }
    });
}

#[inline]
pub(super) fn forget_labels() {
    LABELS.with_borrow_mut(Vec::clear);
}

pub(super) fn key_of(input: &str) -> u64 {
    let hasher = BuildHasherDefault::<DefaultHasher>::new();
    match input.contains('{') {
        true => hasher.hash_one(debug_text::canonical(input)),
        false => hasher.hash_one(input),
    }
}

#[derive(Default)]
pub(super) struct Coverage {
    /// Generated cases that passed.
    pub cases: u64,
    /// Those of them on which every function panicked.
    pub panics: u64,
    /// Inputs that a filter rejected, or that the generator did not finish.
    pub rejected: u64,
    pub seen: HashSet<u64>,
    /// The different inputs on which answers were compared.
    pub answered: usize,
    pub reads_every_input: bool,
    sample_bytes: usize,
    sizes: Vec<usize>,
    pub largest: usize,
    pub most_items: usize,
    pub all_items: usize,
    labels: Vec<(String, u64)>,
}

/// An input's key and size.
pub(super) struct Reading(pub u64, pub usize);

impl Coverage {
    #[inline]
    fn is_sampling(&self) -> bool {
        let is_cheap = self.sample_bytes < SAMPLE_BYTES || self.answered < ENOUGH_INPUTS;
        self.reads_every_input || (self.cases < SAMPLE_CASES && is_cheap)
    }

    /// Whether the input of a case with this many items should be read.
    #[inline]
    pub fn wants(&mut self, items: usize) -> bool {
        self.all_items += items;
        let is_largest = items > self.most_items;
        self.most_items = self.most_items.max(items);
        is_largest || self.is_sampling()
    }

    pub fn read(&mut self, input: &str, size: Option<usize>) -> Option<Reading> {
        let size = size.unwrap_or_else(|| debug_text::count_values(input));
        self.largest = self.largest.max(size);
        let reading = self.is_sampling().then(|| Reading(key_of(input), size));
        self.sample_bytes += input.len();
        reading
    }

    #[inline]
    pub fn add_case(&mut self, reading: Option<Reading>, has_panicked: bool) {
        self.cases += 1;
        self.panics += u64::from(has_panicked);
        if let Some(Reading(key, size)) = reading {
            self.answered += usize::from(self.seen.insert(key) && !has_panicked);
            self.sizes.push(size);
        }
        LABELS.with_borrow(|labels| labels.iter().for_each(|label| self.count(label, 1)));
    }

    pub fn count(&mut self, label: &str, cases: u64) {
        match self.labels.iter_mut().find(|(known, _)| known == label) {
            Some((_, count)) => *count += cases,
            None => self.labels.push((label.into(), cases)),
        }
    }

    pub fn has_reached(&self, label: &str) -> bool {
        (self.labels.iter()).any(|(known, count)| known == label && *count > 0)
    }

    pub fn summary(&mut self, has_filter: bool) -> String {
        let share = |part: u64, whole: u64| format!("{:.1}%", 100.0 * part as f64 / whole as f64);
        let (cases, distinct, sample) = (self.cases, self.seen.len(), self.sizes.len());
        let mut lines = vec![match sample as u64 == cases {
            true => format!("{cases} cases, {distinct} distinct inputs"),
            false => format!("{cases} cases, {distinct} distinct inputs among the first {sample}"),
        }];
        self.sizes.sort_unstable();
        if let Some(least) = self.sizes.first() {
            lines.push(format!(
                "sizes {least} to {}, median {}",
                self.largest,
                self.sizes[sample / 2]
            ));
        }
        if has_filter || self.rejected > 0 {
            lines.push(format!(
                "{} of inputs rejected",
                share(self.rejected, self.rejected + cases)
            ));
        }
        if self.panics > 0 {
            lines.push(format!(
                "{} panicked on both sides",
                share(self.panics, cases)
            ));
        }
        let labels = self.labels.iter();
        lines.extend(
            labels.map(|(label, count)| format!("{} {label} ({count})", share(*count, cases))),
        );
        lines.join("\n  ")
    }
}
