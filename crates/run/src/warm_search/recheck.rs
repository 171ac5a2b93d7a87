//! Repeats with fresh runs whatever a verdict rests on.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock};

use super::sample;
use super::shortcut_switch::Shortcuts;
use crate::diagnose;
use crate::solution::Solution;
use banrye_engine::Error;
use banrye_engine::NoVerdict;
use banrye_engine::input::Inputs;
use banrye_engine::input::case::Case;
use banrye_engine::judge::Judge;
use banrye_engine::judge::RunMode;
use banrye_engine::judge::verdict::{Cost, Failure, Verdict};
use banrye_engine::search::corpus::Corpus;
use banrye_engine::search::evidence::{ENOUGH_CHECKED, Evidence};
use banrye_engine::search::monitor::Monitor;
use banrye_engine::search::parallel::Workers;
use banrye_engine::search::shrink::Counterexample;
use banrye_engine::search::tally::Tally;
use banrye_engine::search::{Confirmation, InputCounts, Observation, Skip, Test, Trial};
use banrye_engine::sync::locked;
use std::time::Duration;

/// So many inputs of up to this length wait to be measured, which bounds the memory.
const MOST_UNMEASURED: usize = 256;
const LONGEST_UNMEASURED: usize = 64 << 10;

pub enum Event<'a> {
    Tried(&'a Case, &'a Trial),
    /// A fresh run has repeated a finding. Slower checks of the judge may follow.
    Confirmed(&'a Case, &'a Failure),
}

/// Hears what happens in a search, which its error ends.
pub type Observer<'a> = &'a (dyn Fn(Event<'_>) -> Result<(), Error> + Sync);

/// The three parts of a search over a program.
#[derive(Clone, Copy)]
pub struct Setting<'a> {
    pub inputs: &'a (dyn Inputs<Case> + Sync),
    pub judge: &'a dyn Judge<Case, Vec<u8>>,
    pub solution: &'a Solution,
    pub shortcuts: &'a Shortcuts,
    pub observer: Observer<'a>,
}

/// What is kept of the cases that passed.
pub(super) struct PassedCases {
    pub evidence: Evidence,
    pub near_miss: Option<(Case, Failure)>,
    /// Those that came before the rules could measure them, each with whether it was checked.
    unmeasured: Vec<(Case, bool)>,
}

pub(super) struct Rechecked<'a> {
    judging: &'a (dyn Test<Case> + Sync),
    setting: Setting<'a>,
    workers: Workers<'a>,
    began_warm: bool,
    kept: Mutex<PassedCases>,
    first_failure_repeated: AtomicBool,
    /// Where warm and fresh differed in an earlier search. This one may be too slow to get there.
    witness: Option<Case>,
    difference: OnceLock<(Case, Failure)>,
}

fn is_limit(verdict: Verdict) -> bool {
    !matches!(verdict, Verdict::WrongAnswer | Verdict::RuntimeError)
}

impl<'a> Rechecked<'a> {
    pub fn new(
        judging: &'a (dyn Test<Case> + Sync),
        setting: Setting<'a>,
        jobs: usize,
        monitor: &'a Monitor,
        witness: Option<Case>,
    ) -> Self {
        Self {
            judging,
            setting,
            workers: Workers {
                jobs,
                batch: 1,
                monitor,
            },
            began_warm: setting.solution.host.is_warm(),
            kept: Mutex::new(PassedCases {
                evidence: Evidence::default(),
                near_miss: None,
                unmeasured: Vec::new(),
            }),
            first_failure_repeated: AtomicBool::new(false),
            witness,
            difference: OnceLock::new(),
        }
    }

    /// Whether the search must start again, and the failure that only one kind of run showed.
    pub fn finish(self) -> (bool, Option<(Case, Failure)>, PassedCases) {
        let is_void = self.is_void();
        (
            is_void,
            self.difference.into_inner(),
            self.kept.into_inner().unwrap_or_else(|it| it.into_inner()),
        )
    }

    fn is_anything_warm(&self) -> bool {
        self.began_warm || self.setting.shortcuts.are_in_use()
    }

    fn run_fresh(&self, input: &Case) -> Result<Trial, Error> {
        let trial = (self.judging).run(input, RunMode::Final, &mut Tally::default())?;
        match &trial {
            Trial::Passed(Some(seen)) if seen.cost.time > seen.cost.time_limit => {
                self.keep_near_miss(input, seen.cost);
            }
            Trial::Skipped(skip) => self.keep_skip(input, skip),
            _ => {}
        }
        Ok(trial)
    }

    fn keep_skip(&self, input: &Case, Skip { why, dropped }: &Skip) {
        // A time-out under a shortened limit, as the shrinker sets, is no disagreement.
        let is_real =
            |it: &&Failure| it.verdict != Verdict::TimeLimit || it.cost.time >= it.cost.time_limit;
        if let Some(failure) = dropped.as_deref().filter(is_real) {
            locked(&self.kept).evidence.add_dropped(input, failure, why);
        }
    }

    fn keep_near_miss(&self, input: &Case, cost: Cost) {
        let cause = format!(
            "it took {:.2?} of processor time, and the limit is {:.2?}",
            cost.time, cost.time_limit
        );
        let failure = Failure {
            cause: Some(cause),
            cost,
            ..Failure::new(Verdict::TimeLimit, None, String::new())
        };
        locked(&self.kept)
            .near_miss
            .get_or_insert_with(|| (input.clone(), failure));
    }

    fn keep_pass(&self, input: &Case, seen: &Observation) -> Result<(), Error> {
        let (cost, is_checked) = (seen.cost, seen.is_checked);
        let extents = match self.has_passed(input) {
            true => Vec::new(),
            false => self.setting.inputs.measure(input)?,
        };
        if cost.time > cost.time_limit {
            self.keep_near_miss(input, cost);
        }
        let (kept, size) = (&mut *locked(&self.kept), input.text.len());
        if kept.evidence.add(input, seen, &extents) {
            let has_room = size <= LONGEST_UNMEASURED && kept.unmeasured.len() < MOST_UNMEASURED;
            if extents.is_empty() && has_room {
                kept.unmeasured.push((input.clone(), is_checked));
            }
            self.workers.monitor.show_checked(kept.evidence.checked);
        }
        Ok(())
    }

    /// Checked at once, so that no time goes into shrinking a fault of a warm runner.
    fn is_fault_of_warm_run(&self, input: &Case, failure: &Failure) -> Result<bool, Error> {
        if !self.is_anything_warm()
            || is_limit(failure.verdict)
            || self.first_failure_repeated.swap(true, Relaxed)
        {
            return Ok(false);
        }
        let _suspended = self.workers.monitor.suspend_deadline();
        Ok(match self.run_fresh(input)? {
            Trial::Failed(again) => !failure.is_same(&again),
            Trial::Passed(seen) => {
                seen.is_none_or(|it| it.is_checked) || failure.verdict != Verdict::WrongAnswer
            }
            Trial::Skipped(_) => true,
        })
    }

    fn differs(&self, input: &Case, failure: &Failure) {
        tracing::debug!(%failure.verdict, "a warm run and a fresh run differ");
        self.difference
            .get_or_init(|| (input.clone(), failure.clone()));
    }
}

impl Test<Case> for Rechecked<'_> {
    fn run(&self, input: &Case, mode: RunMode, tally: &mut Tally) -> Result<Trial, Error> {
        let mut trial = self.judging.run(input, mode, tally)?;
        match &mut trial {
            Trial::Passed(seen) => {
                let seen = Observation::of(seen);
                seen.goals.extend(sample::extreme_sum(input));
                self.keep_pass(input, seen)?;
            }
            Trial::Skipped(skip) => self.keep_skip(input, skip),
            Trial::Failed(failure) if self.is_fault_of_warm_run(input, failure)? => {
                self.differs(input, failure);
                return Ok(trial);
            }
            Trial::Failed(_) => tracing::debug!(?input.origin, "an input has failed"),
        }
        (self.setting.observer)(Event::Tried(input, &trial))?;
        Ok(trial)
    }

    fn counts(&self) -> Option<InputCounts> {
        let evidence = &locked(&self.kept).evidence;
        Some(InputCounts {
            distinct: evidence.distinct(),
            checked: evidence.checked,
            // Where no answer is known, more time would not help.
            wanted: ENOUGH_CHECKED * evidence.checked.min(1),
        })
    }

    fn has_passed(&self, input: &Case) -> bool {
        locked(&self.kept).evidence.add_if_known(input)
    }

    fn confirm(&self, input: &Case, failure: &mut Failure) -> Result<Confirmation, Error> {
        if self.is_void() {
            return Ok(Confirmation::SeenOnce);
        }
        let again = self.run_fresh(input);
        self.setting.solution.host.program().check_intact()?;
        let again = match again? {
            Trial::Failed(again) if failure.is_same(&again) || is_limit(failure.verdict) => {
                *failure = *again;
                (self.setting.observer)(Event::Confirmed(input, failure))?;
                return match self.setting.judge.vouch_fully(input, &failure.actual) {
                    Ok(()) => Ok(Confirmation::Repeated),
                    Err(NoVerdict::Skip(why)) => {
                        let dropped = (!why.acquits).then(|| failure.clone().into());
                        self.keep_skip(input, &Skip { why, dropped });
                        Ok(Confirmation::Unfounded)
                    }
                    Err(NoVerdict::Error(error)) => Err(error),
                };
            }
            Trial::Failed(again) => Some(again),
            Trial::Passed(mut seen) => {
                let cost = Observation::of(&mut seen).cost;
                if failure.verdict == Verdict::TimeLimit && cost.time * 2 > cost.time_limit {
                    self.keep_near_miss(input, cost);
                }
                None
            }
            // A reference that reads past its memory may crash only when it is fresh.
            Trial::Skipped(_) if self.is_anything_warm() && !is_limit(failure.verdict) => None,
            Trial::Skipped(skip) => return Err(Error::Problem(skip.why)),
        };
        // One time-out can be the machine's doing.
        if failure.verdict == Verdict::TimeLimit {
            return Ok(Confirmation::Withdrawn);
        }
        if self.is_anything_warm() && !is_limit(failure.verdict) {
            self.differs(input, failure);
        }
        failure
            .notes
            .push(diagnose::unrepeatable(failure.verdict, again.as_deref()));
        Ok(Confirmation::SeenOnce)
    }

    fn before_pass(
        &self,
        kept: &Corpus<Case>,
        tally: &mut Tally,
    ) -> Result<Option<Counterexample<Case>>, Error> {
        let unmeasured = std::mem::take(&mut locked(&self.kept).unmeasured);
        for (input, is_checked) in unmeasured {
            let extents = self.setting.inputs.measure(&input)?;
            locked(&self.kept)
                .evidence
                .add_extents(&extents, is_checked);
        }
        let stored = self.setting.inputs.supply().stored as usize;
        let inputs = self
            .is_anything_warm()
            .then(|| sample::for_fresh_runs(kept, stored));
        let scan = self.workers.first_hit(
            self.witness
                .clone()
                .into_iter()
                .chain(inputs.into_iter().flatten()),
            |_| !self.is_void() && self.workers.monitor.time_left() != Some(Duration::ZERO),
            |_, input, costs: &mut Tally| {
                match self.run_fresh(&input)? {
                    Trial::Failed(failure) => {
                        return Ok(Some(Counterexample::new(input, *failure)));
                    }
                    Trial::Passed(mut seen) => costs.add_cost(Observation::of(&mut seen).cost),
                    Trial::Skipped(_) => {}
                }
                Ok(None)
            },
        );
        scan.states.iter().for_each(|costs| tally.merge(costs));
        let found = scan.hit.transpose()?;
        if let Some(found) = &found
            && self.is_anything_warm()
            && !is_limit(found.failure.verdict)
        {
            self.differs(&found.input, &found.failure);
        }
        Ok(found)
    }

    fn is_void(&self) -> bool {
        self.difference.get().is_some()
            || (self.began_warm && !self.setting.solution.host.is_warm())
    }
}
