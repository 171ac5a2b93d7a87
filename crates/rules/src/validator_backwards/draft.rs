//! One try at an input: shaped values, fitted to what the validator turns out to read.

use std::borrow::Cow;

use super::fill::{Filling, GUESSED_CALLS, Looks};
use super::learnt_format::Format;
use super::predict_reads::{self, Layout};
use super::rule::Rule;
use super::sizes::Sizes;
use super::tape::{RunSettings, Tape};
use super::trace::{Stretch, Trace, ValidatorEnd};
use super::validator_runner::ValidatorRunner;
use crate::shapes::{MOST_VALUES, Shapes, SizePlan, most_values};
use banrye_engine::Error;
use banrye_engine::input::drawn::Request;

/// Each run shows the layout that the last one's values led to. Few validators need a third.
const MOST_RUNS: usize = 4;

/// All that a draft depends on.
pub(super) struct Brief<'a> {
    pub format: Cow<'a, Format>,
    pub rules: Vec<Rule>,
    pub request: Request,
    pub most_cases: u64,
}

pub(super) struct Draft {
    tape: Tape,
    limit: u64,
    pub plan: SizePlan,
    pub looks: Looks,
    pub report: Trace,
}

impl Brief<'_> {
    /// `like` is the report of a draft with the same sizes. `None` if the validator hung or crashed.
    pub fn draft(
        &mut self,
        player: &mut ValidatorRunner<'_>,
        like: Option<&Trace>,
    ) -> Result<Option<Draft>, Error> {
        let shapes = Shapes::new(&self.request, self.format.columns.len());
        let sizes = Sizes::new(&self.format, &self.rules, &shapes, self.most_cases);
        let values = sizes.plan.values;
        let expected = values.max(most_values(self.request.budget));
        let limit = (3 * expected + 200).min(MOST_VALUES.max(values) / 2 * 3);
        let limit = limit.min(4 * MOST_VALUES);
        let mut layout = like.map_or_else(
            || predict_reads::predict(&self.format, &sizes),
            predict_reads::of,
        );
        if calls(&layout) > limit {
            layout = Layout::new();
        }
        for run in 1.. {
            let filling = Filling {
                format: &self.format,
                rules: &self.rules,
                shapes: &shapes,
                sizes: &sizes,
                layout: &layout,
                offers_graphs: (self.request.seed >> 10).is_multiple_of(2),
            };
            let (mut tape, looks) = filling.tape();
            let manner = RunSettings {
                limit,
                is_lenient: !self.format.is_brittle,
                prints: true,
            };
            let Some(report) = player.play(&mut tape, manner)? else {
                break;
            };
            // A second run that is valid has values that fit well enough, unless they ran out.
            let is_settled = predict_reads::suits(&self.format, &layout, &report)
                || (run > 1 && report.is_valid() && !was_starved(&layout, &report));
            if report.columns.len() > self.format.columns.len() {
                self.format.to_mut().absorb(&report);
            }
            if is_settled || run == MOST_RUNS || report.outcome == ValidatorEnd::Overflowed {
                return Ok(Some(Draft {
                    tape,
                    limit,
                    plan: sizes.plan,
                    looks,
                    report,
                }));
            }
            layout = predict_reads::of(&report);
        }
        Ok(None)
    }
}

fn calls(layout: &[Vec<Stretch>]) -> u64 {
    (layout.iter().flatten()).fold(0, |sum, it| it.calls.saturating_add(sum))
}

/// Whether some column had to repeat its values more than a few times.
fn was_starved(layout: &Layout, report: &Trace) -> bool {
    report.columns.iter().enumerate().any(|(column, seen)| {
        let supplied = layout.get(column..=column).map(calls);
        seen.calls > supplied.map_or(0, |calls| 4 * calls.max(GUESSED_CALLS))
    })
}

impl Draft {
    /// Ends the outermost list just before the item that failed first. Most checks of a list hold
    /// of its beginning too.
    pub fn cut_short(
        &mut self,
        format: &Format,
        player: &mut ValidatorRunner<'_>,
    ) -> Result<(), Error> {
        let seen = &self.report.columns;
        let rounds_done = || {
            let failed = format
                .columns
                .get(*self.report.failures.first()?.near.first()?)?;
            let count = failed.governors.first()?.0;
            let first = (format.columns.iter()).position(|it| it.governors == [(count, 1)])?;
            let typical = |column: usize| &format.columns[column];
            let each = typical(first)
                .typical
                .calls
                .div_ceil(typical(count).typical_value.max(1) as u64);
            let begun = seen.get(first)?.calls_to_failure.div_ceil(each.max(1));
            (seen[count].calls == 1 && begun > 1).then(|| (count, begun - 1))
        };
        if let Some((count, rounds)) = rounds_done() {
            self.tape.pin(count, rounds as i64);
            let manner = RunSettings {
                limit: self.limit,
                is_lenient: false,
                prints: true,
            };
            if let Some(report) = player.play(&mut self.tape, manner)? {
                self.report = report;
            }
        }
        Ok(())
    }
}
