//! The search loop: run cases until one fails, make it small, and confirm it.

mod finding;

use std::collections::HashMap;
use std::hash::Hash;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use super::Test;
use super::climb::Climb;
use super::evidence::ENOUGH_CHECKED;
use super::monitor::{Monitor, Phase};
use super::mutate::Mutate;
pub use super::outcome::Outcome;
use super::parallel::Workers;
use super::plan::{CaseKind, Plan};
use super::schedule::{Ran, Schedule, Wanted};
use super::shrink::Counterexample;
use super::tally::Tally;
use super::time_budget::{Stage, Turn, Turns};
use crate::input::{CaseClass, Inputs};
use crate::{Error, SearchError};

/// How long helpers may take over the cases that are under way when the time is up.
const GRACE: Duration = Duration::from_millis(800);

/// How long past its time a turn may start the cases that it owes.
const OVERTIME: Duration = Duration::from_secs(6);

pub fn search<I: Clone + Hash + Send + Sync>(
    inputs: &dyn Inputs<I>,
    test: &dyn Test<I>,
    plan: &Plan,
    monitor: &Monitor,
) -> Result<Outcome<I>, Error> {
    let schedule = Schedule::new(inputs, plan);
    let started = monitor.clock();
    let end = plan.longest.map(|longest| started.saturating_add(longest));
    let mut search = Searching {
        inputs,
        test,
        plan,
        schedule,
        workers: Workers {
            jobs: plan.jobs,
            batch: test.batch(),
            monitor,
        },
        started,
        end,
        stale: HashMap::new(),
        outcome: Outcome::default(),
    };
    monitor.set_deadline(end.map(|end| end.saturating_add(GRACE)));
    let ended = search.run();
    monitor.set_deadline(None);
    let mut outcome = search.outcome;
    outcome.is_out_of_time = end.is_some_and(|end| monitor.clock() >= end);
    if outcome.found.is_none() {
        outcome.cases =
            (outcome.cases).saturating_sub(outcome.tally.skipped_count() + outcome.tally.not_run());
    }
    match ended {
        Ok(_) => Ok(outcome),
        Err(Error::Interrupted) => Ok(Outcome {
            interrupted: true,
            ..outcome
        }),
        Err(error) => Err(error),
    }
}

struct Searching<'a, I> {
    inputs: &'a dyn Inputs<I>,
    test: &'a dyn Test<I>,
    plan: &'a Plan,
    schedule: Schedule<'a, I>,
    workers: Workers<'a>,
    /// On the monitor's clock: when the budget began, and when no more cases may start.
    started: Duration,
    end: Option<Duration>,
    /// For each class, how many cases in a row have brought nothing new.
    stale: HashMap<CaseClass, AtomicU64>,
    outcome: Outcome<I>,
}

/// Which cases of a range to run, and for how long.
#[derive(Clone, Copy, Default)]
struct Portion {
    class: Option<CaseClass>,
    time: Option<Duration>,
    /// The cases that may start in overtime.
    owed: u64,
    wanted: Wanted,
}

/// Each method that returns a `bool` tells whether a finding stands.
impl<'a, I: Clone + Hash + Send + Sync> Searching<'a, I> {
    fn run(&mut self) -> Result<bool, Error> {
        let [stored, mut others, bulky] = self.schedule.parts.clone();
        if self.run_stored(stored)? {
            return Ok(true);
        }
        self.started = self.workers.monitor.clock();
        let stands = match self.plan.search_time() {
            Some(time) if self.plan.cases.is_none() => self.run_in_turns(time)?,
            time => {
                let owed = u64::from(self.outcome.cases == 0);
                self.run_cases(
                    &mut others,
                    Portion {
                        time,
                        owed,
                        ..Portion::default()
                    },
                )? || self.run_stored(bulky)?
            }
        };
        if stands {
            return Ok(true);
        }
        self.workers.monitor.enter(Phase::Confirming);
        let last = self.test.before_pass(&mut self.outcome.tally);
        self.settle_any(last)
    }

    fn run_stored(&mut self, mut indexes: Range<u64>) -> Result<bool, Error> {
        let stands = self.run_cases(&mut indexes, Portion::default())?;
        self.outcome.left_stored_cases |= self.plan.shard.indexes(indexes).next().is_some();
        Ok(stands)
    }

    fn run_in_turns(&mut self, time: Duration) -> Result<bool, Error> {
        let [_, others, bulky] = self.schedule.parts.clone();
        let classes = self.schedule.classes();
        let mut rests: HashMap<_, _> = classes.iter().map(|&it| (it, others.clone())).collect();
        self.stale = classes.iter().map(|&it| (it, AtomicU64::new(0))).collect();
        let draws =
            self.inputs.supply().draws && self.plan.only.is_none_or(|it| it == CaseKind::Drawn);
        let stages = [
            self.inputs.mutable().map(|_| Stage::Mutate),
            self.inputs.terrain().map(|_| Stage::Climb),
        ];
        let stages = stages.into_iter().flatten().filter(|_| draws).collect();
        let longest = self
            .end
            .map_or(Duration::MAX, |end| end.saturating_sub(self.started));
        let mut turns = Turns::new(classes, stages, time, longest);
        while let Some(turn) = turns
            .next(self.spent(), self.checked())
            .filter(|_| !self.test.is_void())
        {
            let (class, time, owed, wanted) = match turn {
                Turn::Bulky if self.run_stored(bulky.clone())? => return Ok(true),
                Turn::Stage(stage, time) if self.run_stage(stage, time)? => return Ok(true),
                Turn::Bulky | Turn::Stage(..) => continue,
                Turn::Cases { class, time, owed } => (class, time, owed, Wanted::New),
                Turn::Evidence { class, time } => (class, time, 0, Wanted::NewAndCheap),
            };
            let rest = rests.entry(class).or_default();
            let (began, evidence, repeats, cases) = (
                self.spent(),
                self.test.evidence(),
                self.outcome.tally.repeats,
                self.outcome.cases,
            );
            if self.run_cases(
                rest,
                Portion {
                    class: Some(class),
                    time: Some(time),
                    owed,
                    wanted,
                },
            )? {
                return Ok(true);
            }
            let (cases, repeats) = (
                self.outcome.cases - cases,
                self.outcome.tally.repeats - repeats,
            );
            tracing::debug!(?turn, cases, repeats, "a turn has ended");
            if self.is_stale(class)
                || self
                    .schedule
                    .indexes(rest.clone(), Some(class))
                    .next()
                    .is_none()
            {
                turns.exhaust(class);
            } else if let Some((before, now)) = evidence.zip(self.test.evidence()) {
                let (new, checked) = (now.0 - before.0, now.1 - before.1);
                // One that mostly repeats itself is about to have shown all that there is.
                let is_finishing = 2 * repeats > cases && checked == new;
                if wanted == Wanted::NewAndCheap && !is_finishing {
                    turns.weigh(checked, now.1, self.spent() - began, self.spent());
                }
            }
        }
        self.outcome.has_run_all = turns.has_run_all();
        Ok(false)
    }

    fn spent(&self) -> Duration {
        self.workers.monitor.since(self.started)
    }

    fn checked(&self) -> Option<u64> {
        self.test.evidence().map(|(_, checked)| checked)
    }

    /// Whether a class has brought nothing new for so long that it most likely never will. The
    /// rarest inputs are left to the small cases, which are the cheapest to draw.
    fn is_stale(&self, class: CaseClass) -> bool {
        let in_a_row = self.stale.get(&class).map_or(0, |it| it.load(Relaxed));
        let is_too_long = |(distinct, _): (u64, u64)| {
            class != CaseClass::Small || in_a_row >= 300.max(6 * distinct)
        };
        in_a_row >= 100 && self.test.evidence().is_some_and(is_too_long)
    }

    /// Takes the cases that it runs off the front of `indexes`.
    fn run_cases(&mut self, indexes: &mut Range<u64>, portion: Portion) -> Result<bool, Error> {
        let monitor = self.workers.monitor;
        let end = portion
            .time
            .map(|time| monitor.clock().saturating_add(time));
        let (mut owed, ends_on_evidence) = (portion.owed, portion.wanted == Wanted::NewAndCheap);
        while !indexes.is_empty() {
            monitor.enter_search(
                self.outcome.cases - self.outcome.tally.not_run(),
                self.spent(),
                ends_on_evidence,
            );
            let (started, next) = (monitor.clock(), AtomicU64::new(indexes.start));
            let is_before = |end: Option<Duration>| end.is_none_or(|end| monitor.clock() < end);
            let may_go_on = |position| {
                let has_enough = ends_on_evidence && self.checked() >= Some(ENOUGH_CHECKED);
                let is_done = has_enough || portion.class.is_some_and(|it| self.is_stale(it));
                !self.test.is_void()
                    && !is_done
                    && is_before(self.end)
                    && is_before(end.map(|end| {
                        end.saturating_add(if position < owed {
                            OVERTIME
                        } else {
                            Duration::ZERO
                        })
                    }))
            };
            let stale = portion.class.and_then(|class| self.stale.get(&class));
            let scan = self.workers.first_hit(
                self.schedule
                    .indexes(indexes.clone(), portion.class)
                    .inspect(|index| next.store(index + 1, Relaxed)),
                may_go_on,
                |_, index, tally: &mut Tally| {
                    match (
                        self.schedule.run(index, self.test, portion.wanted, tally)?,
                        stale,
                    ) {
                        (Ran::Failed(input, failure), _) => {
                            return Ok(Some((index, Counterexample::new(input, *failure))));
                        }
                        (Ran::New, Some(stale)) if stale.load(Relaxed) > 0 => {
                            stale.store(0, Relaxed)
                        }
                        (Ran::NothingNew, Some(stale)) => _ = stale.fetch_add(1, Relaxed),
                        _ => {}
                    }
                    Ok(None)
                },
            );
            self.outcome.search_time += monitor.since(started);
            self.outcome.cases += scan.tested;
            scan.states
                .iter()
                .for_each(|tally| self.outcome.tally.merge(tally));
            let was_stopped = matches!(scan.hit, Some(Err(_)));
            let Some((index, first)) = self.unless_out_of_time(scan.hit.transpose())? else {
                indexes.start = next.into_inner() - u64::from(was_stopped);
                break;
            };
            (indexes.start, owed) = (index + 1, owed.saturating_sub(scan.tested));
            if self.settle(first, indexes.start)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// A helper that meets the deadline ends only the work in hand.
    fn unless_out_of_time<T>(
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

    fn climb(&self) -> Option<Climb<'a, I>> {
        Some(Climb {
            terrain: self.inputs.terrain()?,
            test: self.test,
            workers: Workers {
                batch: 1,
                ..self.workers
            },
        })
    }

    fn run_stage(&mut self, stage: Stage, time: Duration) -> Result<bool, Error> {
        let (monitor, tally) = (self.workers.monitor, &mut Tally::default());
        monitor.enter_search(
            self.outcome.cases - self.outcome.tally.not_run(),
            self.spent(),
            false,
        );
        let (started, seed) = (
            monitor.clock(),
            self.plan.seed.wrapping_add(self.plan.shard.index),
        );
        let mutate = |mutable| Mutate {
            inputs: self.inputs,
            mutable,
            test: self.test,
            literals: &self.plan.literals,
            workers: Workers {
                batch: 1,
                ..self.workers
            },
        };
        let found = match stage {
            Stage::Mutate => self
                .inputs
                .mutable()
                .map(|it| mutate(it).run(seed, time, tally)),
            Stage::Climb => self.climb().map(|it| it.run(seed, time, tally)),
        };
        let found = found.unwrap_or(Ok(None));
        self.outcome.search_time += monitor.since(started);
        self.outcome.cases +=
            tally.drawn + tally.skipped_count() + u64::from(matches!(found, Ok(Some(_))));
        self.outcome.tally.merge(tally);
        self.settle_any(found)
    }

    fn settle_any(
        &mut self,
        found: Result<Option<Counterexample<I>>, Error>,
    ) -> Result<bool, Error> {
        let found = self.unless_out_of_time(found)?;
        found.map_or(Ok(false), |first| self.settle(first, u64::MAX))
    }
}
