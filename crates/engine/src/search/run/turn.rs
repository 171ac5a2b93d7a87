//! One row's turn: batches of its cases, until its time is up or it has no new ones.

use std::hash::Hash;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use super::batch::{Attempt, Batch, Done, LONGEST_BISECTION, Stop};
use super::{End, Searching};
use crate::input::CaseClass;
use crate::input::drawn::Request;
use crate::search::Test;
use crate::search::corpus::{Entry, LONGEST_MUTATED, Niche};
use crate::search::parallel::Target;
use crate::search::schedule::Schedule;
use crate::search::shrink::Counterexample;
use crate::search::stages::{CLIMB_BUDGETS, Row, Stage};
use crate::{Error, SearchError};

/// Extra time for a turn that has not yet run its row's least cases.
const OVERTIME: Duration = Duration::from_secs(6);
/// Workers wait for each other at the end of a batch, but only the next batch learns from it. So
/// batches begin short, and grow.
const BATCHES: Range<u64> = 16..128;
const CLIMB_BATCH: u64 = 4;
/// If a climb's best run takes less than this, noise hides what its shapes cost.
const MEASURABLE: Duration = Duration::from_millis(1);

pub(super) struct RowState {
    pub row: Row,
    /// The indexes that are still to come.
    rest: Range<u64>,
    pub cases: u64,
    pub granted: Duration,
    pub spent: Duration,
    /// The new inputs that its last turn checked in a second.
    pub rate: f64,
    /// How many cases in a row have brought nothing new.
    stale: AtomicU64,
    pub is_exhausted: bool,
}

impl RowState {
    pub fn new(row: Row, schedule: &Schedule) -> Self {
        let rest = schedule.range_of(row.stage);
        Self {
            row,
            is_exhausted: schedule.shard.indexes(rest.clone()).next().is_none(),
            rest,
            cases: 0,
            granted: Duration::ZERO,
            spent: Duration::ZERO,
            rate: 0.0,
            stale: AtomicU64::new(0),
        }
    }

    /// Whether it has brought nothing new for so long that it most likely never will. The rarest
    /// inputs are left to the small cases, which are the cheapest to draw.
    fn is_stale<I>(&self, test: &dyn Test<I>) -> bool {
        let in_a_row = self.stale.load(Relaxed);
        let is_small = self.row.stage == Stage::Cases(Some(CaseClass::Small));
        in_a_row >= 100
            && (test.counts()).is_some_and(|it| !is_small || in_a_row >= 300.max(6 * it.distinct))
    }
}

#[derive(Clone, Copy)]
pub(super) struct Allowance {
    pub time: Duration,
    /// The cases that may start in overtime.
    pub owed: u64,
    /// Whether the turn ends as soon as there is enough.
    pub is_for_evidence: bool,
}

impl Allowance {
    pub const WHOLE: Self = Self {
        time: Duration::MAX,
        owed: 0,
        is_for_evidence: false,
    };
}

impl<I: Clone + Hash + Send + Sync> Searching<'_, I> {
    pub(super) fn take_turn(
        &mut self,
        state: &mut RowState,
        allowed: Allowance,
    ) -> Result<(), End> {
        let (monitor, test) = (self.runner.monitor(), self.runner.test());
        let (began, counts) = (monitor.clock(), test.counts());
        let (cases, repeats) = (state.cases, self.outcome.tally.repeats);
        let (end, last_start) = (began.saturating_add(allowed.time), self.end);
        let skips_repeats = !self.plan.is_in_order() && state.row.share > 0;
        let may_start = |test: &dyn Test<I>, state: &RowState, position: u64| {
            let is_owed = state.cases + position < cases + allowed.owed;
            let end = end.saturating_add(if is_owed { OVERTIME } else { Duration::ZERO });
            let is_done = test.is_void()
                || (skips_repeats && state.is_stale(test))
                || (allowed.is_for_evidence && test.counts().is_none_or(|it| it.missing() == 0));
            !is_done && monitor.clock() < last_start.map_or(end, |last| last.min(end))
        };
        let mut promoted = self.promoted(state.row.stage);
        while !state.is_exhausted && may_start(test, state, 0) {
            let run_so_far = (self.outcome.cases).saturating_sub(self.outcome.tally.not_run());
            monitor.enter_search(run_so_far, self.spent(), allowed.is_for_evidence);
            let promoted = std::mem::take(&mut promoted);
            let hit = self.run_batch(state, &promoted, skips_repeats, allowed, &may_start);
            let was_stopped = hit.is_err();
            if let Some((index, first)) = self.unless_out_of_time(hit)? {
                tracing::debug!(stage = ?state.row.stage, "a stage has found a failure");
                self.settle(first, index + 1)?;
            } else if was_stopped {
                break;
            }
            state.is_exhausted |= (skips_repeats && state.is_stale(test)) || self.is_idle(state);
        }
        let took = monitor.since(began);
        state.spent += took;
        if let Some((before, now)) = counts.zip(test.counts()).filter(|_| state.cases > cases) {
            let (new, checked) = (now.distinct - before.distinct, now.checked - before.checked);
            // When over half of the draws are repeats, the row is nearly exhausted, so let it finish.
            let repeats = self.outcome.tally.repeats - repeats;
            state.rate = match 2 * repeats > state.cases - cases && checked == new {
                true => f64::INFINITY,
                false => checked as f64 / took.as_secs_f64().max(f64::EPSILON),
            };
        }
        let (stage, cases) = (state.row.stage, state.cases - cases);
        tracing::debug!(?stage, cases, ?took, "a turn has ended");
        Ok(())
    }

    /// Whether more of a row's cases would show nothing, though they are new.
    fn is_idle(&self, state: &RowState) -> bool {
        let Some(patience) = self.plan.patience else {
            let is_too_quick = |it: &Arc<Entry<I>>| it.length > 0 && it.seen.cost.time < MEASURABLE;
            return state.row.is_first_climb()
                && (self.parents(state.row).first()).is_some_and(is_too_quick);
        };
        state.row.share > 0
            && self.outcome.cases > 6 * self.last_progress
            && self.spent() > patience
    }

    /// What a row changes. Only a climb goes by measured times.
    fn parents(&self, row: Row) -> Vec<Arc<Entry<I>>> {
        let corpus = &self.outcome.corpus;
        let mut parents = match row.stage {
            Stage::Climb(budget) => {
                let hungriest = corpus.entries(1, |it| it == Niche::Hungriest);
                return [corpus.highest(|it| it == Some(budget)), hungriest].concat();
            }
            Stage::Polish => corpus.highest(|_| true),
            _ if row.mutated == 0 => Vec::new(),
            _ => corpus.entries(4, |it| {
                matches!(it, Niche::First | Niche::Latest(..) | Niche::Goal(_))
            }),
        };
        parents.retain(|it| it.length <= LONGEST_MUTATED);
        parents
    }

    /// The best requests of the next smaller budget.
    fn promoted(&self, stage: Stage) -> Vec<Request> {
        let pair = CLIMB_BUDGETS
            .windows(2)
            .find(|it| stage == Stage::Climb(it[1]));
        let best = (self.outcome.corpus).highest(|it| pair.is_some_and(|pair| it == Some(pair[0])));
        best.iter().filter_map(|it| it.request.clone()).collect()
    }

    /// The first failure, with its index.
    fn run_batch(
        &mut self,
        state: &mut RowState,
        promoted: &[Request],
        skips_repeats: bool,
        allowed: Allowance,
        may_start: &(dyn Fn(&dyn Test<I>, &RowState, u64) -> bool + Sync),
    ) -> Result<Option<(u64, Counterexample<I>)>, Error> {
        let (monitor, row) = (self.runner.monitor(), state.row);
        let size = match row.stage {
            Stage::Climb(_) | Stage::Polish => CLIMB_BATCH * self.plan.jobs as u64,
            _ if row.mutated > 0 => state.cases.clamp(BATCHES.start, BATCHES.end),
            // Nothing is learnt, so only the choice of a class needs a list.
            Stage::Cases(Some(_)) if self.schedule.draws => BATCHES.end,
            _ => u64::MAX,
        };
        let indexes = (self.schedule).indexes(self.runner.inputs(), row.stage, &state.rest, size);
        // A count of cases must hold whatever bisections add.
        let has_room =
            state.rest.end - state.rest.start > BATCHES.end * (LONGEST_BISECTION + 1) / 8;
        let end =
            (monitor.clock().saturating_add(allowed.time)).min(self.end.unwrap_or(Duration::MAX));
        let is_small = row.stage == Stage::Cases(Some(CaseClass::Small));
        let batch = Batch {
            row,
            plan: self.plan,
            monitor,
            schedule: &self.schedule,
            first_serial: self.outcome.cases,
            parents: &self.parents(row),
            promoted,
            skips_repeats,
            costs: (is_small || allowed.is_for_evidence).then_some(&self.costs),
            may_bisect: &|| has_room && monitor.clock() < end,
            stale: &state.stale,
        };
        let (started, next) = (monitor.clock(), AtomicU64::new(state.rest.start));
        let scan = self.runner.first_hit(
            indexes.inspect(|index| next.store(index + 1, Relaxed)),
            |target, position| may_start(target.test, state, position),
            |target: Target<'_, I>, position, index, done: &mut Done<I>| {
                let batch = &batch;
                match (Attempt {
                    batch,
                    target,
                    position,
                    done,
                })
                .run(index)
                {
                    Ok(()) => Ok(None),
                    Err(Stop::Failed(found)) => Ok(Some((index, *found))),
                    Err(Stop::Error(error)) => Err(error),
                }
            },
        );
        let (outcome, mut further) = (&mut self.outcome, 0);
        let niches = outcome.corpus.niche_count();
        for done in scan.states {
            further += done
                .further_runs
                .iter()
                .filter(|it| **it < scan.tested)
                .count() as u64;
            outcome.tally.merge(&done.tally);
            outcome.corpus.merge(done.kept);
        }
        outcome.search_time += monitor.since(started);
        outcome.cases += scan.tested + further;
        state.cases += scan.tested;
        if outcome.corpus.niche_count() > niches {
            self.last_progress = outcome.cases;
        }
        state.rest.start = match &scan.hit {
            Some(Ok((index, _))) => index + 1,
            Some(Err(_)) => next.into_inner() - 1,
            None => next.into_inner(),
        };
        state.rest.end = (state.rest.end.saturating_sub(further)).max(state.rest.start);
        let mut rest = (self.schedule).indexes(self.runner.inputs(), row.stage, &state.rest, 1);
        state.is_exhausted = rest.next().is_none();
        scan.hit.transpose()
    }

    /// A helper that meets the deadline ends only the work in hand.
    pub(super) fn unless_out_of_time<T>(
        &mut self,
        found: Result<Option<T>, Error>,
    ) -> Result<Option<T>, Error> {
        if let Some(SearchError::OutOfTime { helper }) = found.as_ref().err().and_then(Error::cause)
        {
            self.outcome.stopped_helper = Some(helper.clone());
            return Ok(None);
        }
        found
    }
}
