//! The shrinker: edits a failing input while it stays valid and fails in the same way, then
//! walks the smallest inputs in order.

pub mod descent;
pub mod plain_text;
#[cfg(test)]
mod tests;

use std::collections::HashSet;
use std::hash::Hash;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use super::Trial;
use super::parallel::{Runner, Scan, Target};
use super::plan::{Plan, first_false};
use super::tally::Tally;
use crate::ProblemError;
use crate::input::Inputs;
use crate::judge::RunMode;
use crate::judge::verdict::{Failure, Verdict};
use crate::{Error, NoVerdict};
use descent::{Candidate, Descent, Mark, key_of};

/// The smallest inputs that are always walked, since a sparse fault does not shrink.
const ALWAYS_WALKED: u64 = 2_000;
const LEAST_TIME_FOR_A_TIME_OUT: Duration = Duration::from_millis(600);

/// What is known about inputs smaller than a counterexample.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Smallness {
    /// Every smaller input ran, and none failed in any way.
    Proven {
        smaller: u64,
    },
    /// No edit keeps the failure.
    Shrunk,
    /// No edit had kept the failure for some time.
    Stalled,
    OutOfRuns,
    OutOfTime,
    /// Nothing: shrinking did not finish, or the subject does not repeat itself.
    Unfinished,
}

#[derive(Clone, Debug)]
pub struct Counterexample<I> {
    pub input: I,
    pub failure: Failure,
    pub smallness: Smallness,
}

impl<I> Counterexample<I> {
    pub fn new(input: I, failure: Failure) -> Self {
        Self {
            input,
            failure,
            smallness: Smallness::Unfinished,
        }
    }
}

/// A candidate that led nowhere.
struct Miss {
    position: u64,
    mark: Mark,
    ran: bool,
    passed: bool,
}

/// The failure in hand, as workers see it.
struct Rival<'a, I> {
    best: &'a Counterexample<I>,
    first_skip: &'a OnceLock<ProblemError>,
}

impl<I> Rival<'_, I> {
    /// A problem that breaks on another input takes nothing from the failure in hand.
    fn run(&self, target: Target<'_, I>, input: &I) -> Result<Trial, Error> {
        let mode = match self.best.failure.verdict {
            Verdict::TimeLimit => RunMode::ShortLimit,
            _ => RunMode::Quick,
        };
        let trial = match target.test.run(input, mode, &mut Tally::default()) {
            Err(Error::Problem(error)) => Trial::skipped(error),
            other => other?,
        };
        if let Trial::Skipped(skip) = &trial {
            tracing::debug!(?skip.why, "dropped a candidate that could not be judged");
            self.first_skip.get_or_init(|| skip.why.clone());
        }
        Ok(trial)
    }
}

pub struct Shrinker<'a, I> {
    runner: Runner<'a, I>,
    show: &'a dyn Fn(&I),
    best: Counterexample<I>,
    /// On the monitor's clock: the start, and the last progress if there was any.
    started: Duration,
    moved: Option<Duration>,
    time: Duration,
    stall_time: Duration,
    runs_left: u64,
    passed: HashSet<u64>,
    first_skip: OnceLock<ProblemError>,
}

impl<'a, I: Hash + Send + Sync> Shrinker<'a, I> {
    pub fn new(runner: Runner<'a, I>, plan: &Plan, first: Counterexample<I>) -> Self {
        Self {
            runner,
            show: &|_| {},
            best: first,
            started: runner.monitor().clock(),
            moved: None,
            time: plan.shrink_time,
            stall_time: plan.shrink_time / plan.stall_share,
            runs_left: plan.shrink_runs,
            passed: HashSet::new(),
            first_skip: OnceLock::new(),
        }
    }

    /// Calls `show` with each input that is the best so far.
    pub fn showing(self, show: &'a dyn Fn(&I)) -> Self {
        show(&self.best.input);
        Self { show, ..self }
    }

    pub fn best(&self) -> &Counterexample<I> {
        &self.best
    }

    pub fn into_best(self) -> Counterexample<I> {
        self.best
    }

    pub fn has_moved(&self) -> bool {
        self.moved.is_some()
    }

    /// Why a smaller input got no verdict, if one did not.
    pub fn first_skip(&self) -> Option<&ProblemError> {
        self.first_skip.get()
    }

    /// How long to go on without progress.
    pub fn patience(&self) -> Duration {
        self.stall_time.min(self.allowed_time())
    }

    /// Keeps the smallest failure of any kind among more cases, and counts those looked at.
    pub fn look_among(
        &mut self,
        mut indexes: impl Iterator<Item = u64> + Clone + Send,
        case: impl Fn(&dyn Inputs<I>, u64) -> Result<I, NoVerdict> + Sync,
        may_go_on: impl Fn() -> bool + Sync,
    ) -> Result<u64, Error> {
        let mut looked = 0;
        while indexes.clone().next().is_some() {
            let rival = self.rival();
            let scan = self.runner.first_hit(
                indexes.clone(),
                |target, _| may_go_on() && !target.test.is_void(),
                |target, _, index, (): &mut ()| match case(target.inputs, index) {
                    Ok(input) if target.inputs.compare(&input, &rival.best.input).is_lt() => {
                        Ok(match rival.run(target, &input)? {
                            Trial::Failed(failure) => Some(Counterexample::new(input, *failure)),
                            _ => None,
                        })
                    }
                    Err(NoVerdict::Error(Error::Interrupted)) => Err(Error::Interrupted),
                    _ => Ok(None),
                },
            );
            looked += scan.tested;
            let Some(smaller) = scan.hit else { break };
            self.move_to(smaller?);
            indexes.nth(scan.tested as usize - 1);
        }
        Ok(looked)
    }

    pub fn shrink(&mut self) -> Result<(), Error> {
        self.started = self.runner.monitor().clock();
        let reserved = match self.runner.inputs().nth_smallest(0) {
            Some(_) => ALWAYS_WALKED.min(self.runs_left / 2),
            None => 0,
        };
        // A program that fails on everything needs no edits, each of which may cost a time-out.
        if let Some(proven) = self.walk(1)? {
            self.best.smallness = proven;
            return Ok(());
        }
        self.runs_left -= reserved;
        let edited = self.edit()?;
        self.runs_left += reserved;

        let fits = self.smaller_count(self.runs_left).is_some();
        let proven = self.walk(if fits { self.runs_left } else { reserved })?;
        let cut_short = reserved > 0 && !self.in_time();
        self.best.smallness = proven.unwrap_or(if cut_short {
            Smallness::OutOfTime
        } else {
            edited
        });
        Ok(())
    }

    /// A time-out is not worth sitting through again and again, unless more time was asked for.
    fn allowed_time(&self) -> Duration {
        let failure = &self.best.failure;
        if failure.verdict != Verdict::TimeLimit || self.time > Plan::DEFAULT_SHRINK_TIME {
            return self.time;
        }
        self.time
            .min(LEAST_TIME_FOR_A_TIME_OUT.max(failure.cost.time_limit * 2 / 5))
    }

    fn in_time(&self) -> bool {
        self.runner.monitor().since(self.started) < self.allowed_time()
            && !self.runner.test().is_void()
    }

    /// Slow progress earns as much patience again as it took.
    fn has_stalled(&self) -> bool {
        let moved = self.moved.unwrap_or_default().max(self.started);
        self.runner.monitor().since(moved) > self.stall_time.max(moved - self.started)
    }

    fn is_smaller(&self, input: &I) -> bool {
        self.runner
            .inputs()
            .compare(input, &self.best.input)
            .is_lt()
    }

    fn move_to(&mut self, smaller: Counterexample<I>) {
        (self.show)(&smaller.input);
        (self.best, self.moved) = (smaller, Some(self.runner.monitor().clock()));
    }

    fn rival(&self) -> Rival<'_, I> {
        Rival {
            best: &self.best,
            first_skip: &self.first_skip,
        }
    }

    fn edit(&mut self) -> Result<Smallness, Error> {
        let inputs = self.runner.inputs();
        let (passes, mut descent) = (inputs.passes(), Descent::default());
        loop {
            let may_go_on =
                || self.in_time() && !self.has_stalled() && !self.runner.monitor().is_interrupted();
            let scan = descent.offer(
                inputs,
                &passes,
                &self.best.input,
                &may_go_on,
                |candidates| self.scan(candidates),
            );
            let goes_on = scan.map_or(Ok(false), |scan| self.absorb(scan, &mut descent))?;
            if self.runner.monitor().is_interrupted() {
                return Err(Error::Interrupted);
            } else if self.runs_left == 0 {
                return Ok(Smallness::OutOfRuns);
            } else if !self.in_time() {
                return Ok(Smallness::OutOfTime);
            } else if self.has_stalled() {
                return Ok(Smallness::Stalled);
            } else if !goes_on && !descent.next_pass(passes.len()) {
                return Ok(Smallness::Shrunk);
            }
        }
    }

    /// Looks at as many candidates as there are runs left, so that the budget ends at the same
    /// candidate with any number of workers.
    fn scan(
        &self,
        candidates: &mut dyn Iterator<Item = Candidate<I>>,
    ) -> Scan<(Mark, Counterexample<I>), Vec<Miss>> {
        let rival = self.rival();
        let test = |target: Target<'_, I>,
                    position,
                    Candidate { input, mark },
                    misses: &mut Vec<Miss>| {
            let ran = target.inputs.is_valid(&input)?;
            let trial = ran.then(|| rival.run(target, &input)).transpose()?;
            let passed = matches!(trial, Some(Trial::Passed(_)));
            match trial {
                Some(Trial::Failed(failure)) if failure.is_like(&rival.best.failure) => {
                    return Ok(Some((mark, Counterexample::new(input, *failure))));
                }
                Some(Trial::Failed(failure)) => {
                    tracing::debug!(%failure.verdict, "dropped a candidate that fails otherwise");
                }
                _ => tracing::trace!(valid = ran, passed, "dropped a candidate"),
            }
            misses.push(Miss {
                position,
                mark,
                ran,
                passed,
            });
            Ok(None)
        };
        (self.runner).first_hit_among(candidates.take(self.runs_left as usize), test)
    }

    /// Takes in a scan, and tells whether its pass has more to offer.
    fn absorb(
        &mut self,
        scan: Scan<(Mark, Counterexample<I>), Vec<Miss>>,
        descent: &mut Descent,
    ) -> Result<bool, Error> {
        // Invalid candidates cost no run, so the scan can stop with runs to spare.
        let stopped_early = scan.tested == self.runs_left;
        let misses = scan.states.into_iter().flatten();
        // What other workers tried beyond the hit must leave no trace.
        for miss in misses.filter(|miss| miss.position < scan.tested) {
            descent.reject(miss.mark);
            self.runs_left -= u64::from(miss.ran);
            if miss.passed {
                self.passed.insert(miss.mark.key);
            }
        }
        let Some((mark, smaller)) = scan.hit.transpose()? else {
            return Ok(stopped_early);
        };
        self.runs_left -= 1;
        descent.adopt(mark);
        self.move_to(smaller);
        Ok(true)
    }

    /// How many inputs are smaller than the best, if the enumeration reaches it within `limit`.
    fn smaller_count(&self, limit: u64) -> Option<u64> {
        let is_smaller = |rank| {
            (self.runner.inputs().nth_smallest(rank)).is_some_and(|input| self.is_smaller(&input))
        };
        let count = first_false(limit + 1, is_smaller);
        (count <= limit && self.runner.inputs().nth_smallest(count).is_some()).then_some(count)
    }

    /// Runs up to `limit` of the smallest inputs. The first to fail, in any way, is the smallest.
    fn walk(&mut self, limit: u64) -> Result<Option<Smallness>, Error> {
        let smaller = (0..limit)
            .map_while(|rank| self.runner.inputs().nth_smallest(rank))
            .take_while(|input| self.is_smaller(input) && self.in_time());
        let (has_gap, rival, known) = (AtomicBool::new(false), self.rival(), &self.passed);
        let scan = self
            .runner
            .first_hit_among(smaller, |target, _, input, (): &mut ()| {
                if known.contains(&key_of(&input)) {
                    return Ok(None);
                }
                match rival.run(target, &input)? {
                    Trial::Failed(failure) => {
                        return Ok(Some(Counterexample::new(input, *failure)));
                    }
                    Trial::Skipped(_) => has_gap.store(true, Relaxed),
                    Trial::Passed(_) => {}
                }
                Ok(None)
            });
        let mut passed = scan.tested;
        if let Some(smallest) = scan.hit {
            self.move_to(smallest?);
            passed -= 1;
        }
        let count = self.smaller_count(passed).filter(|_| !has_gap.into_inner());
        Ok(count.map(|smaller| Smallness::Proven { smaller }))
    }
}
