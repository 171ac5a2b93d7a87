//! Tests guesses on the brute force, which is a parser of the format. It shows which numbers of a
//! sample count something, which are indexes, and whether a layout's inputs can be read at all.

use std::collections::BTreeSet;

use super::layout::{Cell, ColumnId, Count, LinearTerm, Part, whole};
use super::sketch::{ObservedProperty, Sketch};
use super::widen_by_validator::draws;
use super::{Guess, Style};

/// How the brute force ends on an input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reply {
    Answer(Vec<u8>),
    Crash,
}

/// `None` where it is too slow, or says that the input breaks a promise.
pub type BruteForce<'a> = dyn Fn(&[u8]) -> Option<Reply> + 'a;

const DRAWS: usize = 10;
const NUMBERS_PROBED: usize = 8;
/// In the units of a layout's price: for a count that it misses, and
/// for a layout of which every input is misread.
const PRICE_OF_MISSED_COUNT: u32 = 200;
const PRICE_OF_MISREADING: u32 = 1000;
/// For a guess on whose inputs it is too slow to say anything.
const PRICE_OF_SILENCE: u32 = 400;
/// A narrower variant of a guess is worth it if two inputs fewer are misread.
const PRICE_OF_NARROWING: u32 = 150;

/// The brute force, and how it treats one sample that it answers.
pub(super) struct Probe<'a> {
    brute_force: &'a BruteForce<'a>,
    /// Its place among the guess's samples.
    nth: usize,
    sample: String,
    answer: Vec<u8>,
    /// Whether it stops reading by itself, so that more text after an input changes nothing.
    ignores_tail: bool,
    /// Whether it crashes without the last line.
    needs_last_line: bool,
}

fn without_last_line(text: &[u8]) -> &[u8] {
    let end = text.trim_ascii_end().iter().rposition(|&it| it == b'\n');
    &text[..end.map_or(0, |it| it + 1)]
}

impl<'a> Probe<'a> {
    /// `None` if it answers no sample.
    pub fn new(brute_force: &'a BruteForce<'a>, samples: &[String]) -> Option<Self> {
        let mut probe = samples.iter().enumerate().rev().find_map(|(nth, sample)| {
            let sample = format!("{sample}\n");
            let Reply::Answer(answer) = brute_force(sample.as_bytes())? else {
                return None;
            };
            Some(Self {
                brute_force,
                nth,
                sample,
                answer,
                ignores_tail: true,
                needs_last_line: false,
            })
        })?;
        let (sample, own) = (probe.sample.as_bytes(), Reply::Answer(probe.answer.clone()));
        let needs_last_line = brute_force(without_last_line(sample)) == Some(Reply::Crash);
        (probe.ignores_tail, probe.needs_last_line) =
            (!probe.reads_past(sample, &own), needs_last_line);
        Some(probe)
    }

    /// Whether it runs out of input: then what follows the input changes its reply.
    fn reads_past(&self, text: &[u8], reply: &Reply) -> bool {
        let tail = self.sample.split_once('\n').filter(|it| !it.1.is_empty());
        let tail = tail.map_or(&*self.sample, |it| it.1).repeat(2);
        self.ignores_tail
            && (self.brute_force)(&[text, tail.as_bytes()].concat()).is_some_and(|it| it != *reply)
    }

    fn runs_out(&self, text: &[u8]) -> bool {
        (self.brute_force)(text).is_some_and(|it| self.reads_past(text, &it))
    }

    /// Unread input seldom shows. But a count that fits by chance, and gives too much when it is
    /// large, gives too little when it is small.
    fn runs_out_when_small(&self, sketch: &Sketch) -> bool {
        let mut sketch = sketch.clone();
        for column in sketch.columns.values_mut().filter(|it| it.is_size) {
            column.bounds[0] = column.bounds[0].min(2);
        }
        draws(&sketch, 1)
            .take(DRAWS / 2)
            .any(|it| self.runs_out(&it))
    }

    /// The price of the share of a sketch's inputs on which it crashes, runs out of input or leaves
    /// a line unread. `None` if it replies to none.
    pub fn misreading(&self, sketch: &Sketch) -> Option<u32> {
        let is_misread = |text: Vec<u8>| {
            let reply = (self.brute_force)(&text)?;
            // An empty list may have an empty line.
            let needs_last_line = self.needs_last_line && !text.ends_with(b"\n\n");
            let ignores_last_line =
                || (self.brute_force)(without_last_line(&text)).as_ref() == Some(&reply);
            Some(
                reply == Reply::Crash
                    || self.reads_past(&text, &reply)
                    || (needs_last_line && ignores_last_line()),
            )
        };
        let verdicts = Vec::from_iter(
            draws(sketch, 40)
                .take(DRAWS - 2)
                .chain(draws(sketch, 1).take(2))
                .filter_map(is_misread),
        );
        let misread = verdicts.iter().filter(|&&it| it).count() as u32;
        (PRICE_OF_MISREADING * misread).checked_div(verdicts.len() as u32)
    }

    fn with_token(&self, at: (usize, usize), value: i128) -> Vec<u8> {
        super::with_token(&self.sample, at, &value.to_string()).into()
    }

    /// The places of the sample's first numbers that, made one larger, make it read past the end.
    /// Others may be counts too, since what it reads there need not change its answer.
    fn counts(&self) -> Vec<(usize, usize)> {
        let lines = self.sample.lines().enumerate().take(3);
        let numbers = lines.flat_map(|(line, text)| {
            let tokens = text.split_ascii_whitespace().enumerate().take(4);
            tokens.filter_map(move |(place, it)| Some(((line, place), whole(it)?)))
        });
        let small = numbers.filter(|it| (0..self.sample.len() as i128).contains(&it.1));
        let counts = small
            .take(NUMBERS_PROBED)
            .filter(|&(at, value)| self.runs_out(&self.with_token(at, value + 1)));
        counts.map(|it| it.0).collect()
    }

    fn cells<'g>(&self, guess: &'g Guess, id: ColumnId) -> impl Iterator<Item = &'g Cell> {
        let nth = self.nth;
        guess.table.of(id).iter().filter(move |it| it.sample == nth)
    }

    /// Whether the first and the last round of its loop, each alone, give the ends of the answer.
    fn has_test_cases(&self, guess: &Guess) -> bool {
        let [Part::Row(head), Part::Repeat(Count::Of(count), _)] = &guess.sketch.parts[..] else {
            return false;
        };
        // The loop's own column comes first, and then that of each round's first value.
        let first = guess
            .sketch
            .columns
            .keys()
            .nth(1)
            .copied()
            .unwrap_or_default();
        let starts = Vec::from_iter(self.cells(guess, first).map(|it| it.at.0));
        let lines = Vec::from_iter(self.sample.lines());
        let (true, [_, second, ..]) = (
            head.singles == 1 && *count == LinearTerm::to(0),
            &starts[..],
        ) else {
            return false;
        };
        let words = |text: &[u8]| {
            Vec::from_iter(
                String::from_utf8_lossy(text)
                    .split_ascii_whitespace()
                    .map(String::from),
            )
        };
        let all = words(&self.answer);
        let alone = |round: &[&str]| match (self.brute_force)(
            format!("1\n{}\n", round.join("\n")).as_bytes(),
        ) {
            Some(Reply::Answer(it)) => {
                Some(words(&it)).filter(|it| (1..all.len()).contains(&it.len()))
            }
            _ => None,
        };
        alone(&lines[1..*second]).is_some_and(|it| all.starts_with(&it))
            && alone(&lines[starts[starts.len() - 1]..]).is_some_and(|it| all.ends_with(&it))
    }

    /// A value that may reach an earlier one, and crashes it a little further, is an index.
    fn bound_indexes(&self, guess: &mut Guess) {
        for id in Vec::from_iter(
            guess
                .sketch
                .columns
                .keys()
                .copied()
                .take(2 * NUMBERS_PROBED),
        ) {
            let mut column = guess.sketch.columns[&id].clone();
            let is_limit = |link: LinearTerm| {
                let cell = self.cells(guess, id).last()?;
                let reply = |more| {
                    (self.brute_force)(&self.with_token(cell.at, link.value(&cell.scope)? + more))
                };
                Some(reply(0)? != Reply::Crash && reply(2)? == Reply::Crash)
            };
            let ceilings = Vec::from_iter(column.habits.iter().filter_map(|it| match it {
                ObservedProperty::AtMost(link, _) if !column.is_size => Some(*link),
                _ => None,
            }));
            if let [only] = Vec::from_iter(
                ceilings
                    .into_iter()
                    .filter(|&it| is_limit(it) == Some(true)),
            )[..]
            {
                column
                    .habits
                    .retain(|it| !matches!(it, ObservedProperty::AtMost(..)));
                column.habits.push(ObservedProperty::AtMost(only, true));
                guess.change(id, |it| *it = column);
            }
        }
    }

    /// Each guess has a price, the lowest first. The brute force's objections are added to that.
    pub fn choose(&self, guesses: Vec<(i64, Guess)>) -> Option<Guess> {
        let (counts, mut best) = (self.counts(), None::<(i64, Guess)>);
        for (own_price, guess) in guesses {
            let mut price = own_price;
            let sizes = guess.sketch.columns.iter().filter(|it| it.1.is_size);
            let sizes = BTreeSet::from_iter(
                sizes
                    .flat_map(|it| self.cells(&guess, *it.0))
                    .map(|it| it.at),
            );
            let missed = counts.iter().filter(|it| !sizes.contains(it)).count() as u32;
            price += i64::from(PRICE_OF_MISSED_COUNT * missed);
            if best.as_ref().is_some_and(|it| it.0 <= price) {
                continue;
            }
            price += i64::from(PRICE_OF_MISSED_COUNT)
                * i64::from(self.runs_out_when_small(&guess.sketch));
            let has_test_cases = self.has_test_cases(&guess);
            let styles = [Style::Untied, Style::Usual, Style::Wary];
            let mut variants = Vec::from_iter(
                styles
                    .into_iter()
                    .filter_map(|it| guess.restyled(it, has_test_cases)),
            );
            variants.dedup_by_key(|it| it.text());
            for mut variant in variants {
                if best.as_ref().is_some_and(|it| it.0 <= price) {
                    break;
                }
                // Rules that allow little but the sample meet no objection, and find nothing.
                if best.is_some() && BTreeSet::from_iter(draws(&variant.sketch, 40)).len() < 3 {
                    continue;
                }
                let misreading = self.misreading(&variant.sketch).unwrap_or(PRICE_OF_SILENCE);
                tracing::debug!(
                    rules = variant.text(),
                    price,
                    misreading,
                    "a guess was tested"
                );
                let total = price + i64::from(misreading);
                variant.has_objections = total > own_price;
                variant.is_misread = 2 * misreading > PRICE_OF_MISREADING;
                if best.as_ref().is_none_or(|it| total < it.0) {
                    best = Some((total, variant));
                }
                price += i64::from(PRICE_OF_NARROWING);
            }
        }
        let (_, mut guess) = best?;
        self.bound_indexes(&mut guess);
        Some(guess)
    }
}
