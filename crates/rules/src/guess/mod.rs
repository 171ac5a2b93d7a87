//! Guesses an input's rules from samples, as a text in the constraints language.
//!
//! `search` finds a `layout` that reads every sample, and `columns` gives its values ranges and
//! habits, which makes a `sketch`. A brute force chooses among the layouts. The sketch is then
//! narrowed by hunches, or widened as far as the brute force can bear or as a validator allows.
//! Where there is a `statement`, its names and bounds replace the guessed ones.

mod by_brute_force;
mod columns;
mod figure;
mod layout;
mod narrow;
mod numbers;
mod observed;
mod search;
mod sketch;
mod statement;
mod structure;
#[cfg(test)]
mod tests;
mod widen_blindly;
mod widen_by_validator;
mod words;

use std::collections::{BTreeMap, BTreeSet};

use crate::constraints::Constraints;
use by_brute_force::Probe;
pub use by_brute_force::{BruteForce, Reply};
pub use figure::Figure;
use layout::{ColumnId, Part, Table};
use sketch::{Column, Described, ObservedProperty, Sketch};
pub use statement::Statement;
use statement::has_restored_power;
pub use widen_by_validator::{IsValid, Learnt};

/// Begins the comment on a line of rules that is only a guess.
pub const UNSURE: &str = "# unsure";

/// The longest sample that rules are guessed from.
pub const MOST_BYTES: usize = 256 << 10;
/// Longer samples are slow to read, and are left out if there is a shorter one.
const SHORT: usize = 16 << 10;
const MOST_SAMPLES: usize = 8;
/// So many layouts may fail to hold before the samples are taken singly.
const SPARE_LAYOUTS: usize = 2;

const LAYOUTS_COMPARED: usize = 12;

/// How much of what holds in the samples a guess keeps.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Style {
    /// Two numbers that are always equal may differ, so it takes a test to tell which is the count.
    Untied,
    Usual,
    /// Every habit, however well chance would explain it.
    Wary,
}

/// Rules that the samples obey.
pub struct Guess {
    sketch: Sketch,
    /// The same before it was narrowed.
    plain: Option<Sketch>,
    /// The samples that it rests on, and their values.
    samples: Vec<String>,
    table: Table,
    /// Of its layout; the simpler, the lower.
    price: u32,
    /// Whether a brute force has added to that.
    has_objections: bool,
    /// Whether the brute force could not read most of its inputs.
    pub is_misread: bool,
}

impl Guess {
    /// `None` if no sample can be described.
    pub fn of(samples: &[impl AsRef<[u8]>]) -> Option<Self> {
        Self::simplest(samples, 1, Style::Usual).pop()
    }

    /// The same, with the layout that the brute force reads best, and with hunches.
    pub fn tested(
        samples: &[impl AsRef<[u8]>],
        brute_force: Option<&BruteForce<'_>>,
    ) -> Option<Self> {
        // Further layouts can be slow to find, and none beats one that meets no objection.
        let best_of = |count| Self::best(samples, count, brute_force, |it| it.price.into());
        let simplest = best_of(1)?;
        let best = match simplest.has_objections {
            false => simplest,
            true => best_of(LAYOUTS_COMPARED)?,
        };
        Some(best.narrowed())
    }

    fn best(
        samples: &[impl AsRef<[u8]>],
        count: usize,
        brute_force: Option<&BruteForce<'_>>,
        price: impl Fn(&Self) -> i64,
    ) -> Option<Self> {
        let guesses = Self::simplest(samples, count, Style::Usual);
        let samples = &guesses.first()?.samples;
        let probe = brute_force.and_then(|it| Probe::new(it, samples));
        let mut priced = Vec::from_iter(guesses.into_iter().map(|it| (price(&it), it)));
        priced.sort_by_key(|it| it.0);
        match probe {
            Some(probe) => probe.choose(priced),
            None => Some(priced.swap_remove(0).1),
        }
    }

    /// Up to `count` guesses with different layouts, the simplest first.
    fn simplest(samples: &[impl AsRef<[u8]>], count: usize, style: Style) -> Vec<Self> {
        let texts = samples
            .iter()
            .filter_map(|it| str::from_utf8(it.as_ref()).ok());
        let texts = texts.map(|it| it.trim_start_matches('\u{feff}').trim_ascii());
        let mut texts = Vec::from_iter(texts.filter(|it| (1..=MOST_BYTES).contains(&it.len())));
        texts.sort_by_key(|text| (text.len(), *text));
        texts.dedup();
        texts.truncate(
            texts
                .partition_point(|it| it.len() <= SHORT)
                .clamp(1, MOST_SAMPLES),
        );
        // Where no layout suits them all, one that suits a single sample is better than none.
        let singly = texts.chunks(1).rev().filter(|_| texts.len() > 1);
        let choices = [&texts[..]].into_iter().chain(singly);
        let mut guesses = choices.map(|texts| Self::of_all(texts, count, style));
        guesses.find(|it| !it.is_empty()).unwrap_or_default()
    }

    fn of_all(texts: &[&str], count: usize, style: Style) -> Vec<Self> {
        let samples = Vec::from_iter(texts.iter().map(|text| {
            Vec::from_iter(
                text.lines()
                    .map(|line| line.split_ascii_whitespace().collect()),
            )
        }));
        let described = |(parts, table, price): (Vec<Part>, _, _)| {
            let (sketch, samples) = (
                Sketch::new(parts, &table),
                texts.iter().map(|&it| it.into()),
            );
            Self {
                sketch,
                plain: None,
                samples: samples.collect(),
                table,
                price,
                has_objections: false,
                is_misread: false,
            }
            .restyled(style, false)
        };
        let layouts = search::layouts(&samples).take(count + SPARE_LAYOUTS);
        layouts.filter_map(described).take(count).collect()
    }

    /// The same layout with its columns described anew, if the samples obey that.
    fn restyled(&self, style: Style, has_test_cases: bool) -> Option<Self> {
        let holds = |sketch: &Sketch| {
            let rules = Constraints::parse(&sketch.text());
            let holds = rules.and_then(|it| {
                self.samples
                    .iter()
                    .try_for_each(|text| it.admits(text.as_bytes()))
            });
            (holds.inspect_err(|error| tracing::debug!(%error, "a guess does not hold"))).is_ok()
        };
        let sketch = columns::describe(
            self.sketch.parts.clone(),
            &self.table,
            style,
            has_test_cases,
        );
        let mut plainer = sketch.clone();
        for column in plainer.columns.values_mut() {
            use ObservedProperty::{From, Once, Order};
            (column.habits).retain(|it| !matches!(it, From(_) | Once(_) | Order(_)));
        }
        Some(Self {
            sketch: [sketch, plainer].into_iter().find(holds)?,
            plain: None,
            samples: self.samples.clone(),
            table: self.table.clone(),
            price: self.price,
            has_objections: false,
            is_misread: false,
        })
    }

    /// Keeps a change if the samples obey it.
    fn change(&mut self, id: ColumnId, change: impl FnOnce(&mut Column)) -> bool {
        let before = self.sketch.columns[&id].clone();
        self.sketch.columns.entry(id).and_modify(change);
        let holds = self.holds_quickly();
        if !holds {
            self.sketch.columns.insert(id, before);
        }
        holds
    }

    fn holds_quickly(&self) -> bool {
        let admits = |rules: Constraints| {
            self.samples
                .iter()
                .all(|it| rules.admits(it.as_bytes()).is_ok())
        };
        Constraints::untried(&self.text()).is_some_and(admits)
    }

    /// The rules on several lines, each marked if some bound of it is not a statement's.
    pub fn file(&self) -> String {
        let line = |Described { text, columns }: Described| {
            let columns = columns.iter().map(|id| (id, &self.sketch.columns[id]));
            let unsure = columns.filter(|&(&id, column)| {
                let is_told = column.letters.is_some() && column.is_told_by_layout();
                let is_listed = column
                    .habits
                    .iter()
                    .any(|it| matches!(it, ObservedProperty::Only(_)));
                let is_restored = column
                    .stated
                    .iter()
                    .flatten()
                    .any(|it| has_restored_power(it));
                is_listed
                    || is_restored
                    || (!is_told && !self.sketch.is_end(id) && column.stated.contains(&None))
            });
            let names = unsure.map(|(&id, it)| {
                if self.table.is_printed(id) {
                    &it.name
                } else {
                    "the count"
                }
            });
            match Vec::from_iter(names).join(", ") {
                names if names.is_empty() && !has_restored_power(&text) => format!("{text}\n"),
                names if names.is_empty() => format!("{text}  {UNSURE}\n"),
                names => format!("{text}  {UNSURE}: {names}\n"),
            }
        };
        self.sketch.statements().into_iter().map(line).collect()
    }

    /// The lines of the longest sample, each beside what the rules call its values.
    pub fn beside_sample(&self) -> Vec<(&str, String)> {
        let last = self.samples.len() - 1;
        let mut columns = BTreeMap::<usize, Vec<_>>::new();
        for &id in self
            .sketch
            .columns
            .keys()
            .filter(|&&id| self.table.is_printed(id))
        {
            for cell in self.table.of(id).iter().filter(|it| it.sample == last) {
                let ids = columns.entry(cell.at.0).or_default();
                ids.extend((ids.last() != Some(&id)).then_some(id));
            }
        }
        let mut told = BTreeSet::new();
        let mut label = |id: &_| match &self.sketch.columns[id].name {
            name if told.insert(*id) => format!("{name}: {}", self.sketch.domain(*id)),
            name => name.clone(),
        };
        let lines = self.samples[last].lines().enumerate().map(|(nth, line)| {
            let labels = columns.get(&nth).into_iter().flatten().map(&mut label);
            (line, Vec::from_iter(labels).join(", "))
        });
        lines.collect()
    }

    /// The rules on one line.
    pub fn text(&self) -> String {
        self.sketch.text()
    }
}

/// A sample with another token at a line and a place.
fn with_token(sample: &str, at: (usize, usize), token: &str) -> String {
    let line = |(nth, line): (usize, &str)| {
        let tokens = line.split_ascii_whitespace().enumerate();
        let tokens = tokens.map(|(place, own)| if (nth, place) == at { token } else { own });
        Vec::from_iter(tokens).join(" ") + "\n"
    };
    sample.lines().enumerate().map(line).collect()
}
