//! Makes a failure small, and finds out whether it stands.

use std::hash::Hash;

use super::growth::growth;
use super::{End, Searching};
use crate::Error;
use crate::input::Look;
use crate::judge::RunMode;
use crate::judge::verdict::Verdict;
use crate::search::monitor::Phase;
use crate::search::shrink::{Counterexample, Shrinker, Smallness};
use crate::search::tally::Tally;
use crate::search::{Confirmation, Trial};

impl<I: Clone + Hash + Send + Sync> Searching<'_, I> {
    /// Shrinks and confirms a failure, and ends the search if it stands.
    pub(super) fn settle(
        &mut self,
        mut first: Counterexample<I>,
        next_index: u64,
    ) -> Result<(), End> {
        let _suspended = self.runner.monitor().suspend_deadline();
        loop {
            match self.shrink_and_confirm(first.clone(), next_index)? {
                Confirmation::Repeated | Confirmation::SeenOnce => return Err(End::Found),
                Confirmation::Withdrawn => self.outcome.withdrawn += 1,
                // The judge knows more now, and may keep the shrinker from that input.
                Confirmation::Unfounded => {
                    if let Trial::Failed(again) = self.runner.test().run(
                        &first.input,
                        RunMode::Quick,
                        &mut Tally::default(),
                    )? {
                        first.failure = *again;
                        continue;
                    }
                }
            }
            self.outcome.found = None;
            return Ok(());
        }
    }

    fn shrink_and_confirm(
        &mut self,
        first: Counterexample<I>,
        next_index: u64,
    ) -> Result<Confirmation, Error> {
        let monitor = self.runner.monitor();
        monitor.enter(Phase::Shrinking);
        let mut smaller = first.clone();
        self.outcome.found = Some(first.clone());
        let growth = growth(self.runner.target, &mut smaller)?;
        self.outcome.found = Some(smaller.clone());
        if growth.is_none() && self.runner.inputs().may_shrink(&smaller.input) {
            self.shrink(smaller, next_index)?;
        }

        monitor.enter(Phase::Confirming);
        let has_moved = (self.outcome.found.iter()).any(|it| {
            self.runner
                .inputs()
                .compare(&it.input, &first.input)
                .is_ne()
        });
        let mut confirmation = self.confirm();
        let is_final = matches!(
            confirmation,
            Ok(Confirmation::Repeated | Confirmation::Unfounded) | Err(Error::Interrupted)
        );
        if has_moved && !is_final && !self.runner.test().is_void() {
            tracing::debug!(
                ?confirmation,
                "the shrunk input did not hold; back to the first"
            );
            let shrunk = self.outcome.found.replace(first);
            let earlier = std::mem::replace(&mut confirmation, self.confirm());
            if matches!(earlier, Ok(Confirmation::SeenOnce))
                && !matches!(confirmation, Ok(Confirmation::Repeated))
            {
                (self.outcome.found, confirmation) = (shrunk, earlier);
            }
        }
        if let Some((found, growth)) = self.outcome.found.as_mut().zip(growth) {
            found.failure.growth = growth;
        }
        confirmation
    }

    fn shrink(&mut self, first: Counterexample<I>, next_index: u64) -> Result<(), Error> {
        let (inputs, monitor) = (self.runner.inputs(), self.runner.monitor());
        let show = |input: &I| {
            inputs
                .text(input)
                .into_iter()
                .for_each(|text| monitor.show_best(text))
        };
        let mut shrinker = Shrinker::new(self.runner, self.plan, first).showing(&show);
        let shrunk = self
            .look_further(&mut shrinker, next_index)
            .and_then(|()| shrinker.shrink());
        self.outcome.tally.skipped_while_shrinking = shrinker.first_skip().cloned();
        self.outcome.found = Some(shrinker.into_best());
        shrunk
    }

    fn confirm(&mut self) -> Result<Confirmation, Error> {
        let Some(found) = &mut self.outcome.found else {
            return Ok(Confirmation::Withdrawn);
        };
        let confirmation = self
            .runner
            .test()
            .confirm(&found.input, &mut found.failure)?;
        self.runner.inputs().vouch(&found.input)?;
        if confirmation != Confirmation::Repeated {
            (found.failure.repeats, found.smallness) = (false, Smallness::Unfinished);
        }
        Ok(confirmation)
    }

    /// Tries later cases for a smaller failure to start from.
    fn look_further(
        &mut self,
        shrinker: &mut Shrinker<'_, I>,
        next_index: u64,
    ) -> Result<(), Error> {
        let (monitor, schedule) = (self.runner.monitor(), &self.schedule);
        let look = self.runner.inputs().second_look(&shrinker.best().input);
        let (end, count, time) = match look {
            Look::Next(count) => (schedule.horizon, count, Some(shrinker.patience())),
            Look::Rest => (
                schedule.parts[1].end,
                u64::MAX,
                self.plan
                    .search_time()
                    .map(|time| time.saturating_sub(self.spent())),
            ),
        };
        let is_slow = shrinker.best().failure.verdict == Verdict::TimeLimit;
        let time = if is_slow {
            Some(shrinker.patience())
        } else {
            time
        };
        let started = monitor.clock();
        let indexes = self.plan.shard.indexes(next_index.min(end)..end);
        let looked = shrinker.look_among(
            indexes.take(usize::try_from(count).unwrap_or(usize::MAX)),
            |inputs, index| Ok(schedule.case_in(inputs, schedule.locate(index))?.input),
            || time.is_none_or(|time| monitor.since(started) < time),
        )?;
        if look == Look::Rest {
            self.outcome.cases += looked;
            self.outcome.search_time += monitor.since(started);
        }
        Ok(())
    }
}
