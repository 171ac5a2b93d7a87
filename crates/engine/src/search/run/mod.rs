//! The search loop. The rows of a table take turns, a turn is batches of cases, and what passes in
//! one batch is in the corpus for the next. The first failure is made small and confirmed.

mod batch;
mod finding;
mod growth;
#[cfg(test)]
mod tests;
mod turn;

use std::hash::Hash;
use std::sync::Mutex;
use std::time::Duration;

use super::Test;
use super::costs::Costs;
use super::monitor::{Monitor, Phase};
pub use super::outcome::Outcome;
use super::parallel::Runner;
use super::plan::Plan;
use super::schedule::Schedule;
use super::stages::{self, Round, Stage};
use crate::Error;
use crate::input::{CaseClass, SharedInputs};
use turn::{Allowance, RowState};

/// How long helpers may take over the cases that are under way when the time is up.
const GRACE: Duration = Duration::from_millis(800);
/// How long a row is given to show that it can still supply the missing evidence.
const PROBATION: Duration = Duration::from_secs(2);

/// With as many workers as the plan has jobs.
pub fn search<I: Clone + Hash + Send + Sync>(
    inputs: &SharedInputs<'_, I>,
    test: &(dyn Test<I> + Sync),
    plan: &Plan,
    monitor: &Monitor,
) -> Result<Outcome<I>, Error> {
    search_by(Runner::parallel(inputs, test, plan.jobs, monitor), plan)
}

pub fn search_by<I: Clone + Hash + Send + Sync>(
    runner: Runner<'_, I>,
    plan: &Plan,
) -> Result<Outcome<I>, Error> {
    let (monitor, schedule) = (runner.monitor(), Schedule::new(runner.inputs(), plan));
    let started = monitor.clock();
    let end = plan.longest.map(|longest| started.saturating_add(longest));
    let mut search = Searching {
        runner,
        plan,
        schedule,
        started,
        end,
        costs: Mutex::default(),
        last_progress: 0,
        outcome: Outcome::default(),
    };
    monitor.set_deadline(end.map(|end| end.saturating_add(GRACE)));
    let ended = search.run();
    monitor.set_deadline(None);
    let mut outcome = search.outcome;
    outcome.is_out_of_time = end.is_some_and(|end| monitor.clock() >= end);
    let skipped = outcome.tally.skipped_count() * u64::from(outcome.found.is_none());
    // The tally includes repeats that other workers met beyond the failing case.
    let least = u64::from(outcome.found.is_some());
    let run = (outcome.cases).saturating_sub(skipped + outcome.tally.not_run());
    outcome.cases = run.max(least.min(outcome.cases));
    match ended {
        Ok(()) | Err(End::Found) => Ok(outcome),
        Err(End::Error(Error::Interrupted)) => Ok(Outcome {
            interrupted: true,
            ..outcome
        }),
        Err(End::Error(error)) => Err(error),
    }
}

/// Why a search ends early.
enum End {
    Found,
    Error(Error),
}

impl From<Error> for End {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

struct Searching<'a, I> {
    runner: Runner<'a, I>,
    plan: &'a Plan,
    schedule: Schedule,
    /// On the monitor's clock: when the budget began, and when no more cases may start.
    started: Duration,
    end: Option<Duration>,
    costs: Mutex<Costs>,
    /// How many cases had run when the corpus last gained a niche.
    last_progress: u64,
    outcome: Outcome<I>,
}

impl<I: Clone + Hash + Send + Sync> Searching<'_, I> {
    fn run(&mut self) -> Result<(), End> {
        let mut stored = RowState::new(stages::STORED, &self.schedule);
        self.take_turn(&mut stored, Allowance::WHOLE)?;
        self.started = self.runner.monitor().clock();
        let rows = self.schedule.rows(self.plan.table());
        let mut rows = Vec::from_iter(rows.map(|row| RowState::new(row, &self.schedule)));
        let time = self.plan.search_time().unwrap_or(Duration::MAX);
        if self.plan.is_in_order() {
            // One case runs however short the time, unless a stored one has.
            let round = if self.outcome.cases == 0 {
                Round::First
            } else {
                Round::Later
            };
            self.run_round(&mut rows, time, round)?;
        } else {
            for (length, round) in stages::rounds(time) {
                if round == Round::Later
                    && (self.spent() >= time || rows.iter().all(|it| it.is_exhausted))
                {
                    break;
                }
                self.run_round(&mut rows, length, round)?;
            }
            self.gather_evidence(&mut rows)?;
            self.outcome.has_run_all = rows.iter().all(|it| it.is_exhausted || !it.is_cheap());
        }
        let is_stored = |it: &&RowState| matches!(it.row.stage, Stage::Stored | Stage::Bulky);
        self.outcome.left_stored_cases =
            (rows.iter().chain([&stored]).filter(is_stored)).any(|it| !it.is_exhausted);

        self.runner.monitor().enter(Phase::Confirming);
        let Outcome { corpus, tally, .. } = &mut self.outcome;
        let last = self.runner.test().before_pass(corpus, tally);
        let last = self.unless_out_of_time(last)?;
        last.map_or(Ok(()), |first| self.settle(first, u64::MAX))
    }

    /// A row that overran its last turn has that much less in this one.
    fn run_round(
        &mut self,
        rows: &mut [RowState],
        length: Duration,
        round: Round,
    ) -> Result<(), End> {
        let mut live = Vec::from_iter(rows.iter_mut().filter(|it| !it.is_exhausted));
        let total: u32 = live.iter().map(|it| it.row.share).sum();
        let mut later = total;
        for state in &mut live {
            let share = state.row.share;
            state.granted = state.granted.saturating_add(length / total.max(1) * share);
            let may_wait = matches!(
                state.row.stage,
                Stage::Bulky | Stage::Cases(Some(CaseClass::Generated))
            );
            if may_wait && round == Round::Opening && self.runner.inputs().is_building() {
                continue;
            } else if share == 0 {
                self.take_turn(state, Allowance::WHOLE)?;
                continue;
            }
            // If an earlier row ran late, divide the remaining time so that every later one still runs.
            let time = (state.granted.saturating_sub(state.spent)).min(self.left() / later * share);
            let owed = match (round, state.row.stage) {
                // A slow shape that has just used up the round must still be tried at the next size.
                (Round::First | Round::Later, Stage::Climb(_)) => state.row.least_cases,
                (Round::First, _) => (state.row.least_cases).saturating_sub(state.cases),
                _ => 0,
            };
            let allowance = Allowance {
                time,
                owed,
                is_for_evidence: false,
            };
            self.take_turn(state, allowance)?;
            later -= share;
        }
        Ok(())
    }

    /// Goes on with the row that checks new inputs the quickest, while it could still supply enough.
    fn gather_evidence(&mut self, rows: &mut [RowState]) -> Result<(), End> {
        let mut has_tried = false;
        while let Some(missing) = self.runner.test().counts().map(|it| it.missing())
            && missing > 0
            && !self.left().is_zero()
            && !self.runner.test().is_void()
            && let Some(best) = (rows.iter_mut())
                .filter(|it| it.is_cheap() && !it.is_exhausted)
                .max_by(|one, other| one.rate.total_cmp(&other.rate))
            && (!has_tried || best.rate * self.left().as_secs_f64() >= missing as f64)
        {
            let allowance = Allowance {
                time: PROBATION,
                owed: 0,
                is_for_evidence: true,
            };
            self.take_turn(best, allowance)?;
            has_tried = true;
        }
        Ok(())
    }

    fn spent(&self) -> Duration {
        self.runner.monitor().since(self.started)
    }

    fn left(&self) -> Duration {
        let now = self.runner.monitor().clock();
        self.end
            .map_or(Duration::MAX, |end| end.saturating_sub(now))
    }
}

impl RowState {
    /// Whether its cases may be the evidence for a pass.
    fn is_cheap(&self) -> bool {
        matches!(self.row.stage, Stage::Cases(class) if class != Some(CaseClass::Huge))
    }
}
