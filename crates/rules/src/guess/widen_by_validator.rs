//! Inputs for a validator that cannot be run backwards. A wary guess from known inputs loses each
//! habit and widens each bound as far as the validator agrees, and is then drawn from.

use std::cell::Cell;
use std::sync::OnceLock;

use rand::rngs::Xoshiro256PlusPlus as Random;
use rand::{RngExt, SeedableRng};

use super::layout::{ColumnId, number, whole};
use super::sketch::{Column, ObservedProperty, Sketch};
use super::{Guess, Style, with_token};
use crate::constraints::Constraints;
use crate::find_limit::last_passing;
use banrye_engine::Error;
use banrye_engine::input::Text;
use banrye_engine::input::drawn::{Counts, Draw, Drawn, Request};
use banrye_engine::input::quantity::{Extent, Quantity};

/// Whether the validator accepts a text.
pub type IsValid = dyn Fn(&[u8]) -> Result<bool, Error> + Send + Sync;

/// A validator may take a tenth of a second to start, so the questions must be few.
const MOST_PROBED: usize = 16;
const LAYOUTS_TRIED: usize = 8;
/// No list is grown past this many values in search of its limit. It tells a limit of a million
/// from none, for even counts too.
const LONGEST: i64 = 1_000_002;
/// Nor is more text than this validated in search of one. A round limit is found well within it.
const MOST_BYTES_PROBED: usize = 40 << 20;
/// What passes at this size has no limit in the validator, though it has one in the statement.
const VAST: i64 = 4_000_000_000_000_000_000;
/// So such a count goes no further than this, or than a known input does.
const MODEST: i128 = 20;
/// The tries at each question.
const TRIES: u64 = 3;

pub struct Learnt {
    is_valid: Box<IsValid>,
    known: Vec<Text>,
    /// Those in the validator's source.
    numbers: Vec<i128>,
    /// The boldest first.
    rules: OnceLock<Result<Vec<Rules>, Error>>,
}

struct Rules {
    constraints: Constraints,
    /// Whether the validator allows far larger inputs.
    fall_short: bool,
    limits_everything: bool,
}

impl Learnt {
    /// Runs nothing yet. The known inputs must be valid.
    pub fn new(is_valid: Box<IsValid>, known: &[Text], numbers: Vec<i128>) -> Self {
        Self {
            is_valid,
            known: known.to_vec(),
            numbers,
            rules: OnceLock::new(),
        }
    }

    fn rules(&self) -> Result<&[Rules], Error> {
        let rules = self.rules.get_or_init(|| self.learn());
        rules.as_deref().map_err(Error::clone)
    }

    fn boldest(&self) -> Result<Option<&Constraints>, Error> {
        Ok(self.rules()?.first().map(|it| &it.constraints))
    }

    /// From the simplest layout of which the validator accepts some input, or else the simplest.
    fn start(&self) -> Result<Option<Learner<'_>>, Error> {
        let (is_valid, mut simplest) = (&*self.is_valid, None);
        for guess in Guess::simplest(&self.known, LAYOUTS_TRIED, Style::Wary) {
            let learner = Learner {
                guess,
                is_valid,
                numbers: &self.numbers,
                has_open_value: false,
                is_lax: false,
                is_held_down: false,
                has_limited_size: false,
            };
            if learner.any_is_valid(draws(&learner.guess.sketch, 30), TRIES)? {
                return Ok(Some(learner));
            }
            simplest.get_or_insert(learner);
        }
        Ok(simplest)
    }

    /// Only rules of which the validator accepts some inputs.
    fn learn(&self) -> Result<Vec<Rules>, Error> {
        let Some(mut learner) = self.start()? else {
            return Ok(Vec::new());
        };
        let wary = learner.guess.sketch.clone();
        learner.widen()?;
        let mut rules = Vec::new();
        // With no count, the values are all the size that an input has.
        let is_cut = match wary
            .columns
            .values()
            .any(|it| is_size(it) && !it.is_told_by_layout())
        {
            true => !learner.has_limited_size || learner.is_held_down,
            false => learner.has_open_value,
        };
        for (sketch, fall_short) in [(&learner.guess.sketch, is_cut), (&wary, true)] {
            if learner.any_is_valid(draws(sketch, 30), 2 * TRIES)? {
                tracing::debug!(rules = sketch.text(), "learnt from known inputs");
                let constraints = Constraints::untried(&sketch.text());
                rules.extend(constraints.map(|constraints| Rules {
                    constraints,
                    fall_short,
                    limits_everything: !learner.is_lax,
                }));
            }
        }
        Ok(rules)
    }
}

impl Draw for Learnt {
    fn draw(&self, request: &Request) -> Result<Option<Drawn>, Error> {
        let mut random = Random::seed_from_u64(!request.seed);
        for (nth, rules) in self.rules()?.iter().enumerate() {
            let mut request = request.clone();
            for _ in nth as u64..2 {
                if let Some(drawn) = rules.constraints.draw(&request)?
                    && (self.is_valid)(&drawn.text)?
                {
                    let fell_short = rules.fall_short;
                    return Ok(Some(Drawn {
                        fell_short,
                        ..drawn
                    }));
                }
                request.seed = random.random();
            }
        }
        Ok(None)
    }

    fn quantities(&self) -> Result<Vec<Quantity>, Error> {
        self.boldest()?.map_or(Ok(Vec::new()), Draw::quantities)
    }

    fn limits_everything(&self) -> Result<bool, Error> {
        Ok(self.rules()?.first().is_some_and(|it| it.limits_everything))
    }

    /// Its bounds are only as far as the validator was seen to go, so none is claimed.
    fn measure(&self, text: &[u8]) -> Result<Vec<Extent>, Error> {
        let extents = self
            .boldest()?
            .map_or(Ok(Vec::new()), |it| it.measure(text))?;
        let unbounded = |it| Extent {
            least: None,
            most: None,
            ..it
        };
        Ok(extents.into_iter().map(unbounded).collect())
    }
}

struct Learner<'a> {
    guess: Guess,
    is_valid: &'a IsValid,
    numbers: &'a [i128],
    /// Whether some value stays as in the known inputs, for want of an upper limit.
    has_open_value: bool,
    /// Whether it leaves any number or length without a limit.
    is_lax: bool,
    /// Whether the limit of some count or length has been found.
    has_limited_size: bool,
    /// Whether one has stayed low for a rule that drawing cannot meet, and not for its limit.
    is_held_down: bool,
}

fn is_size(column: &Column) -> bool {
    column.is_size || column.letters.is_some()
}

/// Small inputs of a sketch, or the smallest that it has.
pub(super) fn draws(sketch: &Sketch, budget: u64) -> impl Iterator<Item = Vec<u8>> + use<> {
    let rules = Constraints::untried(&sketch.text());
    (0..5 * TRIES).map_while(move |turn| {
        let request = Request {
            // The first is a plain one, with random values.
            seed: 1001 * turn,
            budget,
            counts: Counts::Any,
            changes: Vec::new(),
        };
        Some(rules.as_ref()?.draw(&request).ok()??.text)
    })
}

impl Learner<'_> {
    fn widen(&mut self) -> Result<(), Error> {
        let ids = Vec::from_iter(self.guess.sketch.columns.keys().copied().take(MOST_PROBED));
        self.is_lax = ids.len() < self.guess.sketch.columns.len();
        let (sizes, values): (Vec<_>, Vec<_>) = ids
            .iter()
            .partition(|id| is_size(&self.guess.sketch.columns[id]));
        for &id in &values {
            self.widen_value(id)?;
        }
        // A later column's habit may hold an earlier one in place.
        for &id in ids.iter().rev() {
            self.drop_habits(id)?;
        }
        for &id in &sizes {
            self.widen_size(id)?;
        }
        Ok(())
    }

    fn with(&self, id: ColumnId, change: impl FnOnce(&mut Column)) -> Sketch {
        let mut sketch = self.guess.sketch.clone();
        sketch.columns.entry(id).and_modify(change);
        sketch
    }

    fn any_is_valid(
        &self,
        texts: impl Iterator<Item = Vec<u8>>,
        tries: u64,
    ) -> Result<bool, Error> {
        let mut verdicts = texts
            .take(tries as usize)
            .map(|text| (self.is_valid)(&text));
        verdicts
            .find(|it| !matches!(it, Ok(false)))
            .unwrap_or(Ok(false))
    }

    /// One valid input that breaks a habit shows that it is no rule.
    fn drop_habits(&mut self, id: ColumnId) -> Result<(), Error> {
        for habit in self.guess.sketch.columns[&id].habits.clone().iter().rev() {
            let before = Constraints::untried(&self.guess.text());
            let without = self.with(id, |column| column.habits.retain(|it| it != habit));
            let breaks =
                |text: &Vec<u8>| before.as_ref().is_some_and(|it| it.admits(text).is_err());
            if self.any_is_valid(
                [30, 300]
                    .into_iter()
                    .flat_map(|budget| draws(&without, budget))
                    .filter(breaks),
                TRIES,
            )? {
                self.guess.sketch = without;
            }
        }
        Ok(())
    }

    /// Moves the least and the greatest value of the samples outwards, with all else as it is.
    fn widen_value(&mut self, id: ColumnId) -> Result<(), Error> {
        let mut column = self.guess.sketch.columns[&id].clone();
        let mut cells = Vec::from_iter(self.guess.table.of(id).iter());
        cells.sort_by_key(|cell| number(&cell.token));
        for (side, cell, end) in [(0, cells.first(), -VAST), (1, cells.last(), VAST)] {
            let (Some(cell), Ok(own)) = (cell, i64::try_from(column.bounds[side])) else {
                continue;
            };
            let passes = |value: i64| {
                let sample = &self.guess.samples[cell.sample];
                let text = with_token(sample, cell.at, &column.digits(value.into()));
                (self.is_valid)(text.as_bytes())
            };
            let has_limit = !passes(end)?;
            self.is_lax |= !has_limit;
            self.has_open_value |= side == 1 && !has_limit;
            let limit = if has_limit {
                last_passing(own, end, passes)?
            } else {
                own
            };
            // Where nothing known is negative, that floor is the validator's type, not a rule.
            if limit != i64::from(i32::MIN) || own < 0 {
                column.bounds[side] = limit.into();
            }
            for habit in column.habits.iter_mut().filter(|_| side == 1) {
                if let ObservedProperty::AtMost(link, is_only) = habit {
                    *is_only |= link
                        .value(&cell.scope)
                        .is_some_and(|it| (it..=it + 1).contains(&limit.into()));
                }
            }
        }
        self.guess.sketch.columns.insert(id, column);
        Ok(())
    }

    /// A true limit stands in the validator's source, alone or as a product.
    fn is_short_of_limit(&self, high: i64, seen: i64) -> bool {
        let (numbers, high) = (self.numbers.iter(), i128::from(high));
        let mut products = numbers.clone().flat_map(|one| {
            (self.numbers.iter().chain(&[1])).map(|other| one.saturating_mul(*other))
        });
        let has_larger = numbers
            .clone()
            .any(|it| (2 * high..LONGEST.into()).contains(it));
        (high <= (2 * seen).into() || has_larger) && !products.any(|it| it.abs_diff(high) <= 1)
    }

    /// Holds a count or a length at one value after another, with the others as small as can be.
    fn widen_size(&mut self, id: ColumnId) -> Result<(), Error> {
        let probed = Cell::new(0);
        let passes = |value: i64| {
            let mut sketch = self.with(id, |_| {});
            for (&other, column) in &mut sketch.columns {
                if other == id {
                    column.stated = [value, value].map(|it| Some(it.to_string()));
                } else if other > id && column.is_size {
                    column.bounds[1] = 4 * i128::from(LONGEST);
                }
            }
            let texts = draws(&sketch, 1).inspect(|text| probed.update(|it| it + text.len()));
            Ok(probed.get() < MOST_BYTES_PROBED && self.any_is_valid(texts, 2)?)
        };
        let column = &self.guess.sketch.columns[&id];
        let size = |token: &str| match column.letters {
            Some(_) => Some(token.len() as i128),
            None => whole(token),
        };
        let seen = Vec::from_iter(
            self.guess
                .table
                .of(id)
                .iter()
                .filter_map(|it| size(&it.token)),
        );
        let [least, most] = super::numbers::hull(&seen).map(|it| it.min(LONGEST.into()) as i64);
        if column.is_told_by_layout() {
            return Ok(());
        }
        // An odd count is no sign of a limit where counts are even.
        let step = 1 + i64::from(
            column
                .habits
                .iter()
                .any(|it| matches!(it, ObservedProperty::Parity(_))),
        );
        let at = |value: i64| value - (value - most).rem_euclid(step);
        let limit = |start, end| last_passing(start, end, |value| passes(at(value))).map(at);
        let low = limit(least, least.min(1))?;
        let high = Some(limit(most, LONGEST)?).filter(|&it| it < LONGEST - 1);
        self.is_lax |= high.is_none();
        self.has_limited_size |= high.is_some();
        self.is_held_down |= high.is_some_and(|high| self.is_short_of_limit(high, most));
        let high = high.map_or(MODEST.max(most.into()), i128::from);
        let bounds = [low.into(), high];
        self.guess.sketch = self.with(id, |column| column.bounds = bounds);
        Ok(())
    }
}
