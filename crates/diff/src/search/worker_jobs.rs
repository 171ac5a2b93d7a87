//! What a worker is asked to do, and how it does that.

use std::hash::{BuildHasher, RandomState};
use std::io;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use banrye_engine::input::given_cases::Replay;
use banrye_engine::judge::RunMode;
use banrye_engine::search::monitor::Monitor;
use banrye_engine::search::parallel::Runner;
use banrye_engine::search::plan::Plan;
use banrye_engine::search::run::search_by;
use banrye_engine::search::shrink::{Counterexample, Shrinker};
use banrye_engine::search::stages::GUIDED;
use banrye_engine::search::tally::Tally;
use banrye_engine::search::{Test, Trial};
use banrye_engine::{Error, SearchError};
use serde::{Deserialize, Serialize};

use super::progress::{Progress, trial};
use super::report::{FailureKind, Found, Shrinking, Symptom};
use super::target::{Passed, Searched, Target};
use crate::guard::calls::Role;
use crate::guard::link::Link;
use crate::guard::meter::Loss;
use crate::guard::{self, Ended, Guard, Terms, backtrace, panics};
use crate::recipe::Recipe;

/// Long enough that a busy machine does not change where shrinking ends.
const SHRINK_TIME: Duration = Duration::from_secs(60);
/// How long a candidate may run before it is taken to hang. The last one gets the whole limit.
const HANG_LIMIT: Duration = Duration::from_millis(40);
/// How long a candidate may take to fail in another way, and a hang to reach its loop.
const QUICK_LIMIT: Duration = Duration::from_secs(1);

#[derive(Deserialize, Serialize)]
pub(super) enum Job {
    /// Runs the plan's cases or the given one, and shrinks a failure in the same process.
    Search {
        seed: u64,
        jobs: usize,
        time: Option<Duration>,
        given: Option<Recipe>,
    },
    /// In the instrumented copy. With a patience, it ends when it stops finding new branches.
    Guided {
        seed: u64,
        time: Duration,
        patience: Option<Duration>,
    },
    /// Shrinks with a process for each candidate.
    Shrink(Found),
    Trial(Recipe),
    /// A trial that is known to fail, on a stack of this size.
    Trace(Found, usize),
    /// With whether the oracle is asked too.
    Describe(Recipe, bool),
}

#[derive(Deserialize, Serialize)]
pub(super) enum Message {
    /// The first failure, and then the shrunk one.
    Found(Found),
    Searched(Passed),
    Described(String, Recipe),
    Answered(String),
    Error(super::Error),
}

/// Short enough to type.
pub(crate) fn random_seed() -> u64 {
    RandomState::new().hash_one(()) >> 32
}

pub(crate) fn plan_of_one_worker(seed: u64) -> Plan {
    Plan {
        jobs: 1,
        shrink_time: SHRINK_TIME,
        stall_share: 2,
        ..Plan::new(seed)
    }
}

pub(super) struct JobRunner<'a> {
    pub target: &'a dyn Target,
    pub plan: &'a Plan,
    pub guard: Guard,
}

impl JobRunner<'_> {
    pub fn stack_for(&self, job: &Job) -> usize {
        match job {
            Job::Trace(_, stack) => *stack,
            _ => self.target.limits().stack,
        }
    }

    /// `hurry` is a failure that is expected, and how long its culprit is given to show it.
    pub fn run(
        &self,
        job: &Job,
        hurry: Option<(&Symptom, Duration)>,
    ) -> io::Result<Ended<Message>> {
        self.run_in(None, job, hurry)
    }

    pub fn run_in(
        &self,
        copy: Option<&Path>,
        job: &Job,
        hurry: Option<(&Symptom, Duration)>,
    ) -> io::Result<Ended<Message>> {
        let (name, solvers) = (self.target.name(), self.target.solver_names());
        let (limits, seed) = (self.target.limits(), self.plan.seed);
        let hurry = hurry.filter(|_| self.guard.is_isolated());
        // Naming the frames of a crash takes time, and blocks if the crash was in the allocator.
        let traces_crash =
            matches!(job, Job::Trace(found, _) if found.symptom.kind != FailureKind::Hang);
        let terms = Terms {
            stack: self.stack_for(job),
            copy,
            limit_of: &|role| match hurry {
                _ if traces_crash => limits.time_of(Role::Oracle),
                Some((symptom, limit)) if symptom.role == role => limit.min(limits.time_of(role)),
                _ => limits.time_of(role),
            },
            is_quiet: !matches!(job, Job::Search { .. }),
            ends_on_deadlock: hurry.is_none() || traces_crash,
            is_traced: matches!(job, Job::Trace(..)) && !traces_crash,
            last_words: &|loss: &Loss| {
                format!(
                    "{}: {} {}\n  With seed {}. It runs in the test's own process, so the test ends here, with no shrinking.",
                    name,
                    loss.role.name(&solvers),
                    loss.cause(),
                    seed,
                )
            },
        };
        self.guard.run(job, terms, &|link| self.serve(job, link))
    }

    /// What a fresh process makes of one input, and what it says on standard error.
    pub fn symptom_of(
        &self,
        recipe: &Recipe,
        hurry: Option<(&Symptom, Duration)>,
    ) -> io::Result<Option<(Symptom, String)>> {
        let mut ended = self.run(&Job::Trial(recipe.clone()), hurry)?;
        Ok(match (ended.messages.pop(), ended.loss) {
            (Some(Message::Found(found)), _) => Some((found.symptom, ended.stderr)),
            (_, loss) => loss.map(|loss| (Symptom::from(&loss), ended.stderr)),
        })
    }

    /// What a failure says on standard error, and its backtrace.
    pub fn trace(&self, found: &Found, stack: usize) -> io::Result<(String, String)> {
        let limit = QUICK_LIMIT / 4;
        let ended = self.run(
            &Job::Trace(found.clone(), stack),
            Some((&found.symptom, limit)),
        )?;
        let is_another = (ended.loss).is_some_and(|loss| loss.role != found.symptom.role);
        Ok(backtrace::split(if is_another {
            ""
        } else {
            &ended.stderr
        }))
    }

    pub fn serve(&self, job: &Job, link: &Link) {
        match panics::catch(|| self.try_to_serve(job, link)) {
            Ok(Ok(())) => {}
            Ok(Err(error)) => link.send(&Message::Error(error.into())),
            Err(panic) => link.send(&Message::Error(super::Error::BrokenProblem(panic))),
        }
    }

    fn try_to_serve(&self, job: &Job, link: &Link) -> Result<(), Error> {
        let (target, tally) = (self.target, &mut Tally::default());
        let report = |found| link.send(&Message::Found(found));
        let progress = Progress::new(&link.calls, &report);
        let here = progress.of(target);
        match job {
            &Job::Guided {
                seed,
                time,
                patience,
            } => {
                let plan = Plan {
                    time: Some(time),
                    stages: Some(GUIDED),
                    patience,
                    ..plan_of_one_worker(seed.rotate_left(32) ^ 1)
                };
                if let Some(searched) = target.search_guided(&progress, &plan)? {
                    link.send(&Message::Searched(searched.passed));
                }
            }
            &Job::Search {
                seed,
                jobs,
                time,
                ref given,
            } => {
                let plan = Plan {
                    seed,
                    jobs,
                    time,
                    ..self.plan.clone()
                };
                let (cases, monitor) = (given.as_slice(), Monitor::default());
                let replay = Replay {
                    cases,
                    rules: target,
                };
                let Searched { passed, found } = match given {
                    Some(_) => {
                        search_by(Runner::on_this_thread(&replay, &here, &monitor), &plan)?.into()
                    }
                    None => target.search(&progress, &plan)?,
                };
                if let Some(found) = found {
                    link.send(&Message::Found(Found {
                        symptom: Symptom::from(&found.failure),
                        shrinking: Some(Shrinking::new(
                            found.smallness,
                            progress.runs_since_failure(),
                        )),
                        recipe: found.input,
                    }));
                }
                link.send(&Message::Searched(passed));
            }
            Job::Shrink(first) => self
                .shrink(first)?
                .into_iter()
                .for_each(|it| link.send(&Message::Found(it))),
            Job::Trial(recipe) => drop(here.run(recipe, RunMode::Final, tally)?),
            Job::Trace(
                Found {
                    recipe, symptom, ..
                },
                stack,
            ) => {
                let signal = if let FailureKind::Crash(signal) = symptom.kind {
                    signal
                } else {
                    None
                };
                backtrace::write_on_failure(signal, *stack);
                trial(target, recipe, tally)?;
            }
            Job::Describe(recipe, wants_answer) => {
                if let Ok(Some((input, recipe))) = guard::call(|| target.describe(recipe)) {
                    link.send(&Message::Described(input, recipe));
                }
                if *wants_answer && let Ok(Some(answer)) = guard::call(|| target.answer(recipe)) {
                    link.send(&Message::Answered(answer));
                }
            }
        }
        Ok(())
    }

    /// `None` if the first does not fail again.
    fn shrink(&self, first: &Found) -> Result<Option<Found>, Error> {
        let apart = Apart {
            workers: self,
            symptom: &first.symptom,
            runs: AtomicU64::new(0),
        };
        let Trial::Failed(_) = apart.run(&first.recipe, RunMode::Quick, &mut Tally::default())?
        else {
            return Ok(None);
        };
        let (plan, monitor) = (plan_of_one_worker(0), Monitor::default());
        let start = Counterexample::new(first.recipe.clone(), first.symptom.failure());
        let runner = Runner::on_this_thread(self.target, &apart, &monitor);
        let mut shrinker = Shrinker::new(runner, &plan, start);
        shrinker.shrink()?;
        let best = shrinker.into_best();
        Ok(Some(Found {
            shrinking: Some(Shrinking::new(best.smallness, apart.runs.into_inner())),
            symptom: first.symptom.clone(),
            recipe: best.input,
        }))
    }
}

/// Asks a fresh process whether an input fails as another did.
struct Apart<'a> {
    workers: &'a JobRunner<'a>,
    symptom: &'a Symptom,
    runs: AtomicU64,
}

impl Test<Recipe> for Apart<'_> {
    fn run(&self, recipe: &Recipe, _: RunMode, _: &mut Tally) -> Result<Trial, Error> {
        let limit = match self.symptom.kind {
            FailureKind::Hang => HANG_LIMIT,
            _ => QUICK_LIMIT,
        };
        self.runs.fetch_add(1, Relaxed);
        let seen = self.workers.symptom_of(recipe, Some((self.symptom, limit)));
        Ok(match seen.map_err(Error::cannot_run)? {
            Some((seen, _)) if seen.is_like(self.symptom) => Trial::Failed(seen.failure().into()),
            Some(_) => Trial::skipped(SearchError::NothingDrawn),
            None => Trial::Passed(None),
        })
    }
}
