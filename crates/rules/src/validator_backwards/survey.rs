//! Learns what each column does, by changing one at a time and watching what is read.

use super::learnt_format::{Column, Effect, Format};
use super::rule::Rule;
use super::tape::{Block, RunSettings, Tape};
use super::trace::{Role, Seen, Stretch, Trace, ValidatorEnd};
use super::validator_runner::{RUN_COST, ValidatorRunner};
use crate::shapes::MOST_VALUES;
use banrye_engine::Error;

/// Small enough for five nested loops, and large enough to meet every kind of query.
const TYPICAL: i64 = 6;
/// A column with no more values than this takes them in turn, since each may lead elsewhere.
const FEW: u64 = 12;
pub(super) const SMALL_LIMIT: u64 = 60_000;
/// What sweeping the columns may cost.
const MOST_WORK: u64 = 1000 * RUN_COST;

/// Runs in which every column has a plain small value, but for those that are pinned.
pub(super) struct Survey<'a, 'b> {
    pub player: &'a mut ValidatorRunner<'b>,
    pub format: &'a mut Format,
    pub rules: &'a [Rule],
    pub limit: u64,
}

impl Survey<'_, '_> {
    pub fn probe(&mut self, pinned: &[(usize, i64)]) -> Result<Option<Trace>, Error> {
        let tracks = (0..self.format.columns.len()).map(|column| {
            let Stretch { low, high, .. } = self.format.columns[column].typical;
            let values = match pinned.iter().find(|pin| pin.0 == column) {
                Some(&(_, value)) => vec![value],
                None if self.takes_turns(column) => (low..=high).rev().collect(),
                None => vec![TYPICAL],
            };
            let mut track = self.format.track(column, self.rules);
            track.scope = Default::default();
            track.blocks = vec![Block {
                is_exact: true,
                low,
                high,
                values,
            }];
            track
        });
        let mut tape = Tape::new(&Vec::from_iter(tracks));
        loop {
            let manner = RunSettings {
                limit: self.limit,
                is_lenient: !self.format.is_brittle,
                prints: false,
            };
            match self.player.play(&mut tape, manner)? {
                None if manner.is_lenient => self.format.is_brittle = true,
                None => return Ok(None),
                Some(report) => {
                    self.format.absorb(&report);
                    return Ok(Some(report));
                }
            }
        }
    }

    fn takes_turns(&self, column: usize) -> bool {
        let column = &self.format.columns[column];
        let is_fixed = column.bounded_by.is_empty() && !column.is_size();
        column.role == Role::Branch || (column.typical.span() < FEW && is_fixed)
    }

    /// The typical run, once it leads to no new columns.
    pub fn typical(&mut self) -> Result<Option<Trace>, Error> {
        loop {
            let known = self.format.columns.len();
            let report = self.probe(&[])?;
            if report.is_none() || self.format.columns.len() == known {
                return Ok(report);
            }
        }
    }

    /// Works out every column's effect, and what governs and bounds it.
    pub fn learn_effects(&mut self) -> Result<(), Error> {
        let Some(typical) = self.typical()? else {
            return Ok(());
        };
        self.format.is_partly_surveyed |= typical.outcome == ValidatorEnd::Stopped;
        for (column, seen) in self.format.columns.iter_mut().zip(&typical.columns) {
            if let Some(hull) = seen.hull() {
                (column.typical, column.typical_value) = (hull, seen.largest);
                column.most = hull.high;
            }
        }
        let mut sweeps = Vec::new();
        let affordable = MOST_WORK / (3 * (RUN_COST + typical.values));
        for column in 0..typical.columns.len().min(affordable as usize) {
            let role = self.format.columns[column].role;
            if matches!(role, Role::Number | Role::Length | Role::Rounds) {
                sweeps.push(self.sweep(column, &typical)?);
            }
        }
        conclude(self.format, &sweeps);
        self.learn_tops()
    }

    /// Runs with three rising values of one column, or as many as it has.
    fn sweep(&mut self, column: usize, typical: &Trace) -> Result<Sweep, Error> {
        let levels = match typical.columns[column].hull() {
            Some(range) if range.span() >= 2 => {
                let step = if range.span() >= 4 { 2 } else { 1 };
                let first = (TYPICAL - step).clamp(range.low, range.high - 2 * step);
                vec![first, first + step, first + 2 * step]
            }
            Some(range) if range.span() == 1 => vec![range.low, range.high],
            _ => Vec::new(),
        };
        let mut reports = Vec::new();
        for level in levels {
            reports.extend(self.probe(&[(column, level)])?);
        }
        Ok(Sweep { column, reports })
    }

    /// A count whose bound follows another column shows its greatest only when that one does.
    fn learn_tops(&mut self) -> Result<(), Error> {
        let sizes = self.format.columns.iter().enumerate();
        let sizes = sizes.filter(|(_, column)| column.is_size());
        let pinned: Vec<_> = sizes.map(|it| (it.0, MOST_VALUES as i64)).collect();
        let mut dependent: Vec<usize> = pinned.iter().map(|pin| pin.0).collect();
        dependent.retain(|&size| !self.format.columns[size].bounded_by.is_empty());
        if dependent.is_empty() {
            return Ok(());
        }
        let report = self.probe(&pinned)?;
        for size in dependent {
            let hull = report.as_ref().and_then(|it| it.columns[size].hull());
            let columns = &mut self.format.columns;
            // The run may have stopped before it got that far.
            let bounds = columns[size]
                .bounded_by
                .iter()
                .map(|&bound| &columns[bound]);
            let equal = bounds.filter(|it| it.typical_value >= columns[size].typical.high);
            let guess = equal.map(|bound| bound.most).min().unwrap_or(i64::MAX);
            columns[size].most = hull.map_or(guess, |hull| hull.high);
        }
        Ok(())
    }
}

struct Sweep {
    column: usize,
    reports: Vec<Trace>,
}

impl Sweep {
    /// The power by which the swept column multiplies this one's calls, if it does.
    fn power_over(&self, column: usize) -> Option<i32> {
        let [first, second, third] = self
            .reports
            .as_array()?
            .each_ref()
            .map(|it| it.calls(column));
        (first < second && second < third).then(|| 1 + i32::from(third + first > 2 * second + 1))
    }

    /// Whether this one's calls rise at most about half as fast as the swept column, as n + m
    /// does with n.
    fn governs_a_part_of(&self, column: usize) -> bool {
        let rise = |of: &dyn Fn(&Trace) -> f64| match &self.reports[..] {
            [first, second, third] => (of(third) - of(first)) / of(second),
            _ => f64::NAN,
        };
        let level = |it: &Trace| it.columns.get(self.column).map_or(0, |it| it.largest) as f64;
        rise(&|it| it.calls(column) as f64) < 0.55 * rise(&level)
    }

    fn moves<T: PartialEq>(&self, column: usize, fact: fn(&Seen) -> Option<T>) -> bool {
        let seen = self.reports.iter().filter_map(|it| it.columns.get(column));
        let mut facts = seen.filter(|seen| seen.calls > 0).filter_map(fact);
        let first = facts.next();
        column != self.column && facts.any(|fact| Some(fact) != first)
    }

    fn steers(&self) -> bool {
        let whole = self
            .reports
            .iter()
            .filter(|it| it.outcome == ValidatorEnd::Finished);
        let layouts: Vec<Vec<bool>> = whole
            .map(|report| report.columns.iter().map(|seen| seen.calls > 0).collect())
            .collect();
        layouts.windows(2).any(|pair| pair[0] != pair[1])
    }
}

fn conclude(format: &mut Format, sweeps: &[Sweep]) {
    for (index, column) in format.columns.iter_mut().enumerate() {
        let governing = sweeps
            .iter()
            .filter_map(|it| Some((it, it.power_over(index)?)));
        let governing: Vec<_> = governing.collect();
        // Raising n may raise the least m, and so seem to govern what m does.
        let is_direct = |(sweep, _): &&(&Sweep, i32)| {
            !(governing.iter()).any(|(other, _)| sweep.moves(other.column, |it| Some(it.largest)))
        };
        let direct = governing.iter().filter(is_direct);
        let addends = direct
            .clone()
            .filter(|(sweep, _)| sweep.governs_a_part_of(index));
        column.addends = addends.map(|(sweep, _)| sweep.column).collect();
        column.governors = direct
            .map(|&(sweep, power)| (sweep.column, power))
            .collect();

        let moving = |fact| {
            let sweeps = sweeps.iter().filter(|sweep| sweep.moves(index, fact));
            sweeps.map(|sweep| sweep.column).collect()
        };
        column.bounded_by = moving(|seen| Some(seen.hull()?.high));
        column.raised_by = moving(|seen| Some(seen.hull()?.low));
    }
    // From the last, since whatever bounds a size is a size too.
    for sweep in sweeps.iter().rev() {
        format.columns[sweep.column].effect = effect_of(format, sweep);
        let column = &mut format.columns[sweep.column];
        column.was_ever_size |= column.is_size();
    }
}

/// Whether a column has a handful of values and opens a row, as the kind of a query does.
fn is_kind(format: &Format, index: usize) -> bool {
    let column = &format.columns[index];
    let is_in_row =
        |it: &Column| it.governors == column.governors && it.typical.calls == column.typical.lines;
    let is_few = column.typical.span() < 4 && column.bounded_by.is_empty();
    let follows_another = index > 0 && is_in_row(&format.columns[index - 1]);
    is_few
        && is_in_row(column)
        && !follows_another
        && format.columns.get(index + 1).is_some_and(is_in_row)
}

fn effect_of(format: &Format, sweep: &Sweep) -> Effect {
    let column = &format.columns[sweep.column];
    let is_read_less_often =
        |other: &&Column| other.is_size() || other.typical.calls > column.typical.calls;
    let is_bounded = |it: &&Column| {
        it.bounded_by.contains(&sweep.column)
            || (it.is_size() && it.raised_by.contains(&sweep.column))
    };
    let bounded = format.columns.iter().filter(is_bounded);
    let mut bounded = bounded.filter(is_read_less_often);
    let could_be_a_size = column.typical.high <= MOST_VALUES as i64;
    if format
        .columns
        .iter()
        .any(|it| it.is_governed_by(sweep.column))
    {
        Effect::Counts
    } else if column.role != Role::Number {
        // A word of one letter reads no more values as it grows, and a linked length is not free.
        let is_free = !sweep.reports.is_empty() && column.raised_by.is_empty();
        if is_free {
            Effect::Counts
        } else {
            Effect::None
        }
    } else if bounded.any(|other| other.is_size() || could_be_a_size) {
        Effect::Bounds
    } else if column.is_listed()
        && (sweep.steers() && column.typical.span() < FEW || is_kind(format, sweep.column))
    {
        Effect::Steers
    } else {
        Effect::None
    }
}
