//! Draws one input: drafts it, and answers each failure with ever stronger means.

use std::borrow::Cow;

use rand::rngs::Xoshiro256PlusPlus as Random;
use rand::{RngExt, SeedableRng};

use super::draft::{Brief, Draft};
use super::knowledge::Knowledge;
use super::learnt_format::Format;
use super::rule::Demand;
use super::trace::{Role, Trace, ValidatorEnd};
use super::validator_runner::{RUN_COST, ValidatorRunner};
use crate::shapes::most_values;
use banrye_engine::Error;
use banrye_engine::ablation::is_on;
use banrye_engine::input::drawn::{Drawn, Request};

/// A draw may take this much work, and some times its own size besides.
const LEAST_WORK: u64 = 120 * RUN_COST;
/// But many easy inputs show more than a few hard ones, so most small draws give up after this.
const HURRIED_WORK: u64 = 5 * RUN_COST;
/// One in so many is not hurried.
const THOROUGH: u32 = 32;
const SIZES_OF_WORK: u64 = 10;
/// Up to this many values, a draft costs little more than a process does.
const SMALL: u64 = 4 * RUN_COST;
const TINY: u64 = 30;
const MOST_DESCRIBED: usize = 4;

pub(super) struct Attempt<'a> {
    known: &'a Knowledge,
    player: ValidatorRunner<'a>,
    brief: Brief<'a>,
    random: Random,
    /// Whether the budget, and not a condition, is what limits the counts.
    is_at_budget: bool,
    is_hurried: bool,
    fell_short: bool,
    /// How many drafts have been given up.
    setbacks: u32,
}

impl<'a> Attempt<'a> {
    pub fn new(known: &'a Knowledge, player: ValidatorRunner<'a>, request: &Request) -> Self {
        let mut random = Random::seed_from_u64(!request.seed);
        let brief = Brief {
            format: Cow::Borrowed(&known.format),
            rules: known.rules_with(|remedy| remedy.is_standing),
            request: request.clone(),
            most_cases: u64::MAX,
        };
        Self {
            known,
            player,
            brief,
            is_hurried: request.budget <= super::SMALL_BUDGET && !random.random_ratio(1, THOROUGH),
            random,
            is_at_budget: true,
            fell_short: false,
            setbacks: 0,
        }
    }

    pub fn thorough(self) -> Self {
        let is_hurried = false;
        Self { is_hurried, ..self }
    }

    pub fn draw(mut self) -> Result<Option<Drawn>, Error> {
        let least_work = if self.is_hurried {
            HURRIED_WORK
        } else {
            LEAST_WORK
        };
        let (mut most_work, mut like) = (least_work, None);
        while self.player.work < most_work && !self.player.is_stuck() {
            let Some(mut draft) = self.brief.draft(&mut self.player, like.take().as_ref())? else {
                if self.player.lost > 1 {
                    break;
                }
                self.brief.format.to_mut().is_brittle = true;
                self.shrink(most_values(self.brief.request.budget) / 16);
                continue;
            };
            most_work = most_work.max(least_work + SIZES_OF_WORK * draft.report.values);
            if self.is_sound(&draft.report)? {
                return Ok(Some(self.drawn(draft)));
            }
            if self.apply_remedies(&draft.report, false) {
                like = Some(draft.report);
                continue;
            }
            let failed = draft.report.clone();
            if self.is_hurried && is_on("special", &"cut_short") {
                draft.cut_short(&self.brief.format, &mut self.player)?;
                if self.is_sound(&draft.report)? {
                    return Ok(Some(self.drawn(draft)));
                }
            }
            self.change_course(&failed);
        }
        tracing::debug!(request = ?self.brief.request, "no valid input was drawn");
        Ok(None)
    }

    fn is_sound(&mut self, report: &Trace) -> Result<bool, Error> {
        Ok(report.is_valid()
            && !report.text.is_empty()
            && (!report.is_irregular || self.player.accepts(&report.text)?))
    }

    /// Adds the remedies for what failed, and tells whether any was new.
    fn apply_remedies(&mut self, report: &Trace, even_blunt: bool) -> bool {
        let rules = &mut self.brief.rules;
        let before = rules.len();
        for remedy in &self.known.remedies {
            let is_new = !remedy.rules.iter().all(|rule| rules.contains(rule));
            if is_new
                && report.failure_of(remedy.check).is_some()
                && (even_blunt || !remedy.is_blunt)
            {
                rules.extend_from_slice(&remedy.rules);
            }
        }
        rules.len() > before
    }

    fn shrink(&mut self, budget: u64) {
        self.brief.request.budget = budget.max(2);
        self.is_at_budget = false;
    }

    /// Tries other shapes first, since most conditions spare some; then blunt remedies; then less.
    fn change_course(&mut self, report: &Trace) {
        self.setbacks += 1;
        let budget = most_values(self.brief.request.budget);
        let Some(failure) = report.failures.first() else {
            if report.outcome == ValidatorEnd::Overflowed {
                self.shrink(budget.isqrt().max(budget / 8) / u64::from(self.setbacks).pow(2));
            }
            self.brief.request.seed = self.random.random();
            return;
        };
        let columns = &self.known.format.columns;
        let is_size = |&column: &usize| columns.get(column).is_some_and(|it| it.is_size());
        let is_large = report.values > SMALL;
        if is_large && failure.near.first().is_some_and(is_size) {
            // The counts themselves are too large: their sum over the cases, or their product.
            let is_late = failure.progress > SMALL && failure.progress < report.values;
            if let Some(cases) = self.known.format.number_of_cases()
                && report.columns[cases].largest > 1
                && self.random.random()
            {
                (self.brief.most_cases, self.is_at_budget) = (1, false);
                return;
            }
            return self.shrink(if is_late {
                failure.progress / 20 * 19
            } else {
                report.values / 3
            });
        }
        if (self.setbacks >= 2 || self.is_hurried) && self.apply_remedies(report, true) {
            return;
        }
        let suspects = failure
            .near
            .iter()
            .take(4)
            .filter(|&&it| it < columns.len() && !is_size(&it));
        self.brief.rules.retain(|rule| {
            rule.demand != Demand::Scattered
                || self.known.remedies.iter().any(|it| it.rules.contains(rule))
        });
        if self.setbacks % 3 == 1 {
            self.brief
                .rules
                .extend(suspects.map(|&column| Demand::Scattered.on(column)));
        }
        if self.setbacks > 1 || !is_large {
            self.brief.request.seed = self.random.random();
            self.brief.request.changes.clear();
        }
        if (self.setbacks >= 3 || self.is_hurried) && report.values > TINY {
            self.brief.most_cases = 1;
            if is_large {
                self.fell_short = true;
            }
            self.shrink(report.values / if is_large { 8 } else { 2 });
        }
    }

    fn drawn(&self, draft: Draft) -> Drawn {
        let Draft { report, plan, .. } = &draft;
        // Logs their use.
        (self.brief.rules.iter()).for_each(|it| _ = it.demand.is_on());
        let mut columns = self.brief.format.columns.iter().zip(&report.columns);
        let is_unlimited =
            columns.any(|(it, seen)| it.open_above.is_some_and(|it| seen.largest > it));
        Drawn {
            description: describe(&self.brief.format, &draft),
            capped: plan.capped && self.is_at_budget,
            fell_short: self.fell_short,
            size_is_open: is_unlimited
                || (self.is_at_budget && report.values > plan.plausible_values),
            extents: Some(self.known.extents(report)),
            text: draft.report.text,
        }
    }
}

/// The sizes, or the lone numbers if there are none, and then the shapes of the lists.
fn describe(format: &Format, draft: &Draft) -> String {
    let (report, columns) = (&draft.report, &format.columns);
    let has_sizes = columns.iter().any(|column| column.is_size());
    let is_telling = |&column: &usize| match report.calls(column) {
        0 => false,
        _ if has_sizes => columns[column].is_size(),
        calls => (calls, columns[column].role) == (1, Role::Number),
    };
    let values = (0..columns.len()).filter(is_telling).map(|column| {
        let seen = &report.columns[column];
        let relation = if seen.calls == 1 { "=" } else { "up to" };
        format!("{} {relation} {}", format.label(column), seen.largest)
    });
    let lists = draft.looks.iter().filter(|look| report.calls(look.0) > 2);
    let words = values
        .take(MOST_DESCRIBED)
        .chain(lists.take(MOST_DESCRIBED).map(|look| look.1.clone()));
    Vec::from_iter(words).join(", ")
}
