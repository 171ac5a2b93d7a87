//! The further runs that may settle a doubt. They add to the record, and decide nothing.

use std::collections::HashSet;
use std::sync::Mutex;
use std::time::Duration;

use super::Checking;
use super::grow::grow_to_bounds;
use super::session::Session;
use crate::doubt::Doubt;
use crate::jury::note::Support;
use crate::record::{COMMON_FAILURES, GENERATED_SAMPLE, ProgramRecord, Record};
use banrye_engine::input::Slot;
use banrye_engine::input::case::{Case, Origin};
use banrye_engine::input::drawn::{Counts, LARGEST_FILE, Request};
use banrye_engine::judge::RunMode;
use banrye_engine::search::judging::Judging;
use banrye_engine::search::parallel::Workers;
use banrye_engine::search::plan::{CaseKind, Plan};
use banrye_engine::search::shrink::Counterexample;
use banrye_engine::search::tally::Tally;
use banrye_engine::search::{Test, Trial};
use banrye_engine::sync::locked;
use banrye_engine::{Error, NoVerdict, SearchError};

/// For the problem's own inputs to reach a fault that a doubtful one has shown.
const FOR_OWN_INPUTS: Duration = Duration::from_secs(2);
const FOR_GENERATED_SAMPLE: Duration = Duration::from_secs(5);
/// No further large input is begun after this.
const FOR_LARGE_INPUTS: Duration = Duration::from_secs(10);
/// Under a `--time`, a follow-up gets one part in so many of it.
const SHARE_OF_TIME: u32 = 4;

impl Session<'_> {
    pub(super) fn follow_up(
        &self,
        doubt: &Doubt,
        seen: Option<&Counterexample<Case>>,
        record: &mut Record,
    ) -> Result<(), Error> {
        let followed = match (doubt, seen) {
            (Doubt::LoneReference { .. }, _) if record.grounds.support == Support::Nothing => {
                Ok(())
            }
            (Doubt::LoneReference { .. }, _) => self.count_own_failures(record),
            (Doubt::MayBeInvalid(_), _) => self.search_own_inputs(record),
            (Doubt::NearTimeLimit, Some(seen)) => self.grow(&seen.input, record),
            (Doubt::DroppedDisagreement { .. } | Doubt::Rounding { .. }, Some(seen)) => {
                self.judge_again(&seen.input, record)
            }
            (Doubt::BoundUnreached { .. }, _) => self.reach_bounds(record),
            (Doubt::NoLargeInput(_), _) => self.grow_largest(record),
            _ => Ok(()),
        };
        match followed {
            // The doubt stands, which says more than that the problem breaks on one more input.
            Err(Error::Problem(error)) => tracing::debug!(?error, "a follow-up came to nothing"),
            Err(Error::Interrupted) => record.outcome.interrupted = true,
            Err(error) if matches!(error.cause(), Some(SearchError::OutOfTime { .. })) => {}
            other => other?,
        }
        Ok(())
    }

    fn time_for(&self, usual: Duration) -> Duration {
        let given = self.checking.plan.time;
        given.map_or(usual, |time| usual.min(time / SHARE_OF_TIME))
    }

    /// Looks for a failure among the inputs that the problem's author answers for.
    fn search_own_inputs(&self, record: &mut Record) -> Result<(), Error> {
        let plan = &self.checking.plan;
        for kind in [CaseKind::Generated, CaseKind::Stored]
            .into_iter()
            .filter(|_| plan.only.is_none())
        {
            let plan = Plan {
                only: Some(kind),
                time: Some(self.time_for(FOR_OWN_INPUTS)),
                ..plan.clone()
            };
            let found = match self.run(self.checking.task.inputs(), &plan) {
                Ok(searched) => searched.outcome.found,
                Err(Error::Problem(_)) => None,
                Err(error) => return Err(error),
            };
            if let Some(found) = found {
                return self.take_finding(found, record);
            }
        }
        Ok(())
    }

    /// One quick run, which is no part of the search's evidence.
    fn trial(&self, input: &Case) -> Result<Trial, Error> {
        let judging = Judging {
            judge: self.checking.task.judge(),
            subjects: &[self.solution],
            batch: 1,
        };
        judging.run(input, RunMode::Quick, &mut Tally::default())
    }

    /// Finds out whether it fails on a stored answer, or else often on the generators' inputs.
    fn count_own_failures(&self, record: &mut Record) -> Result<(), Error> {
        let Checking {
            task,
            plan,
            monitor,
            ..
        } = self.checking;
        let (program, supply) = (record.program.get_or_insert_default(), &record.supply);
        let failing = |slot, is_wanted: fn(&Origin) -> bool| match task.inputs().case(slot) {
            Ok(it) if is_wanted(&it.input.origin) => {
                let has_failed = matches!(self.trial(&it.input)?, Trial::Failed(_));
                Ok(has_failed.then_some(it.input))
            }
            Ok(_) | Err(NoVerdict::Skip(_)) => Ok(None),
            Err(NoVerdict::Error(error)) => Err(error),
        };
        let has_answer = |origin: &Origin| matches!(origin, Origin::Stored { answer: Some(_) });
        for index in 0..supply.stored {
            if failing(Slot::Stored(index), has_answer)?.is_some() {
                program.fails_stored_answer = true;
                return Ok(());
            }
        }
        let (started, time) = (monitor.clock(), self.time_for(FOR_GENERATED_SAMPLE));
        let (failures, workers) = (
            Mutex::new(HashSet::new()),
            Workers {
                jobs: plan.jobs,
                batch: 1,
                monitor,
            },
        );
        let scan = workers.first_hit(
            (0..GENERATED_SAMPLE).filter(|_| !supply.families.is_empty()),
            |_| monitor.since(started) < time,
            |_, index, (): &mut ()| {
                let failed = failing(
                    Slot::Generated {
                        seed: plan.seed,
                        index,
                    },
                    |_| true,
                )?;
                let failures = &mut *locked(&failures);
                failures.extend(failed.map(|it| it.text));
                Ok((failures.len() as u64 >= COMMON_FAILURES).then_some(()))
            },
        );
        program.generated_failures = locked(&failures).len() as u64;
        scan.hit.transpose().map(drop)
    }

    /// The judge may know more now than when it let this failure go.
    fn judge_again(&self, input: &Case, record: &mut Record) -> Result<(), Error> {
        match self.trial(input)? {
            Trial::Failed(_) => self.add_case(input.clone(), record),
            _ => Ok(()),
        }
    }

    /// An input that is near the limit far below the bounds is well past it at them.
    fn grow(&self, input: &Case, record: &mut Record) -> Result<(), Error> {
        let Some(largest) = self.largest_request().filter(|_| self.may_draw(record)) else {
            return Ok(());
        };
        let same_shapes = match &input.origin {
            Origin::Drawn {
                request: Some(request),
                ..
            } => Request::clone(request),
            _ => largest,
        };
        let request = Request {
            budget: u64::MAX,
            counts: Counts::Largest,
            ..same_shapes
        };
        match self.draw(&request)? {
            Some((grown, _)) if grown != *input => self.add_case(grown, record),
            _ => Ok(()),
        }
    }

    /// Asks for each count that has stayed low at its bound, alone and with the others.
    fn reach_bounds(&self, record: &mut Record) -> Result<(), Error> {
        let Some((program, largest)) = record.program.as_mut().zip(self.largest_request()) else {
            return Ok(());
        };
        if program.has_passed_stored {
            self.measure_stored(program)?;
        }
        let counts = program
            .unreached()
            .map(|it| (it.extent.quantity, it.quantity.count));
        let (monitor, time) = (self.checking.monitor, self.time_for(FOR_LARGE_INPUTS));
        let started = monitor.clock();
        for (quantity, count) in Vec::from_iter(counts) {
            let alone = Request {
                budget: LARGEST_FILE,
                counts: Counts::OneLargest(count.unwrap_or_default()),
                ..largest.clone()
            };
            let mut uncapped = 0;
            for request in [&alone, &largest] {
                if record.outcome.found.is_some() || monitor.since(started) > time {
                    return Ok(());
                } else if record
                    .program
                    .as_ref()
                    .is_some_and(|it| it.is_unreached(quantity))
                    && let Some((input, is_capped)) = self.draw(request)?
                {
                    self.add_case(input, record)?;
                    uncapped += usize::from(!is_capped);
                }
            }
            // Constraints are drawn as large as they allow, where a validator's draws may fall short.
            if let Some(program) = record
                .program
                .as_mut()
                .filter(|_| record.about.has_constraints && uncapped == 2)
            {
                program.held_by_rules.push(quantity);
            } else if record
                .program
                .as_ref()
                .is_some_and(|it| it.is_unreached(quantity))
            {
                self.grow_largest(record)?;
            }
        }
        Ok(())
    }

    /// Makes the lists of the largest input that was checked as long as the rules accept.
    fn grow_largest(&self, record: &mut Record) -> Result<(), Error> {
        let start = (record.program.as_ref()).and_then(|it| it.evidence.largest_checked.as_ref());
        if let Some(start) = start.filter(|_| record.outcome.found.is_none())
            && let Some(grown) =
                grow_to_bounds(self.checking, start, self.time_for(FOR_LARGE_INPUTS))?
        {
            self.add_case(grown, record)?;
        }
        Ok(())
    }

    fn measure_stored(&self, program: &mut ProgramRecord) -> Result<(), Error> {
        let inputs = self.checking.task.inputs();
        let supply = inputs.supply();
        // The largest come last, and are the likeliest to reach a bound.
        for index in (0..supply.stored + supply.bulky).rev() {
            if program.unreached().next().is_some()
                && let Ok(stored) = inputs.case(Slot::Stored(index))
            {
                program
                    .evidence
                    .add_extents(&inputs.measure(&stored.input)?, true);
            }
        }
        Ok(())
    }

    fn may_draw(&self, record: &Record) -> bool {
        !record.is_named && record.plan.only.is_none_or(|only| only == CaseKind::Drawn)
    }

    /// Random values, with every count at its largest.
    fn largest_request(&self) -> Option<Request> {
        let on_request = self.checking.task.inputs().terrain()?;
        Some(on_request.start(self.checking.plan.seed, 0))
    }

    /// The input, and whether its budget held a count down.
    fn draw(&self, request: &Request) -> Result<Option<(Case, bool)>, Error> {
        match self
            .checking
            .task
            .inputs()
            .terrain()
            .map(|it| it.draw(request))
        {
            Some(Ok(drawn)) => Ok(Some(drawn)),
            Some(Err(NoVerdict::Error(error))) => Err(error),
            Some(Err(NoVerdict::Skip(_))) | None => Ok(None),
        }
    }
}
