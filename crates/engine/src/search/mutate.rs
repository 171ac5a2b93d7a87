//! The stage that learns from its runs: it changes inputs that passed, and where one number changes
//! the answer, bisects to both sides of the step.
//!
//! A batch is proposed from the corpus as it stood, and is taken in in order, so the cases do not
//! depend on the number of workers.

use std::time::Duration;

use super::corpus::{Corpus, Entry};
use super::parallel::Workers;
use super::shrink::Counterexample;
use super::tally::{Skipped, Tally};
use super::{Observation, Test, Trial};
use crate::input::literals::Literals;
use crate::input::mutation::Mutable;
use crate::input::{CaseClass, Inputs, Slot, case_seed};
use crate::judge::RunMode;
use crate::{Error, NoVerdict};

const BATCH: u64 = 32;
/// The first batch is all stored and drawn cases. After it, one proposal in so many is a draw.
const DRAW_EVERY: u64 = 8;
const MOST_STORED: u64 = 8;
/// A bisection takes up to 64 runs, so only one in so many changed answers gets one.
const BISECT_EVERY: u64 = 12;

pub(super) struct Mutate<'a, I> {
    pub inputs: &'a dyn Inputs<I>,
    pub mutable: &'a dyn Mutable<I>,
    pub test: &'a dyn Test<I>,
    pub literals: &'a Literals,
    pub workers: Workers<'a>,
}

/// What one worker has done in a batch. Each pass has its proposal's position.
struct Done<I> {
    passed: Vec<(u64, I, Observation)>,
    tally: Tally,
}

impl<I> Default for Done<I> {
    fn default() -> Self {
        Self {
            passed: Vec::new(),
            tally: Tally::default(),
        }
    }
}

/// Why a proposal ends early.
enum Stop<I> {
    Failed(Box<Counterexample<I>>),
    Error(Error),
}

impl<I> From<Error> for Stop<I> {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

impl<I: Clone + Send + Sync> Mutate<'_, I> {
    /// The first failure. The inputs that pass are counted as drawn.
    pub fn run(
        &self,
        seed: u64,
        time: Duration,
        tally: &mut Tally,
    ) -> Result<Option<Counterexample<I>>, Error> {
        let (monitor, mut corpus) = (self.workers.monitor, Corpus::new());
        let started = monitor.clock();
        let in_time = || monitor.since(started) < time && !self.test.is_void();
        for first in (0..).step_by(BATCH as usize).take_while(|_| in_time()) {
            let scan = self.workers.first_hit(
                first..first + BATCH,
                |_| in_time(),
                |_, index, done: &mut Done<I>| match self
                    .propose(&corpus, seed, index, &in_time, done)
                {
                    Ok(()) => Ok(None),
                    Err(Stop::Failed(found)) => Ok(Some(*found)),
                    Err(Stop::Error(error)) => Err(error),
                },
            );
            let mut passed = Vec::new();
            for done in scan.states {
                passed.extend(done.passed);
                tally.merge(&done.tally);
            }
            if scan.hit.is_some() {
                return scan.hit.transpose();
            }
            passed.sort_by_key(|it| it.0);
            for (_, input, seen) in passed {
                let length = self.inputs.text(&input).map_or(0, <[u8]>::len);
                corpus.offer(input, length, &seen);
            }
        }
        Ok(None)
    }

    fn propose(
        &self,
        corpus: &Corpus<I>,
        seed: u64,
        index: u64,
        in_time: &dyn Fn() -> bool,
        done: &mut Done<I>,
    ) -> Result<(), Stop<I>> {
        let chance = case_seed(!seed, index);
        let Some(parent) = corpus
            .choose(chance)
            .filter(|_| !index.is_multiple_of(DRAW_EVERY))
        else {
            let fresh = self.fresh(seed, index)?;
            return fresh.map_or(Ok(()), |it| self.try_one(index, &it, done).map(drop));
        };
        let child = self.mutable.mutate(&parent.input, self.literals, chance)?;
        let Some(child) = child.filter(|it| !self.test.has_passed(it)) else {
            return Ok(());
        };
        let answer = self.try_one(index, &child, done)?.and_then(|it| it.answer);
        let has_stepped = answer
            .zip(parent.answer)
            .is_some_and(|(new, old)| new != old);
        if has_stepped && (chance >> 32).is_multiple_of(BISECT_EVERY) {
            self.bisect(index, parent, child, in_time, done)?;
        }
        Ok(())
    }

    fn fresh(&self, seed: u64, index: u64) -> Result<Option<I>, Error> {
        let seed = case_seed(seed, u64::MAX);
        let slot = match index < self.inputs.supply().stored.min(MOST_STORED) {
            true => Slot::Stored(index),
            false if self.inputs.class_of_drawn(seed, index) == CaseClass::Small => {
                Slot::Drawn { seed, index }
            }
            false => return Ok(None),
        };
        match self.inputs.case(slot) {
            Ok(supplied) => Ok(Some(supplied.input)),
            Err(NoVerdict::Skip(_)) => Ok(None),
            Err(NoVerdict::Error(error)) => Err(error),
        }
    }

    /// Closes in on the last input that still has the parent's answer, and the first that has not.
    fn bisect(
        &self,
        index: u64,
        parent: &Entry<I>,
        mut other: I,
        in_time: &dyn Fn() -> bool,
        done: &mut Done<I>,
    ) -> Result<(), Stop<I>> {
        let (mut same, kept) = (parent.input.clone(), done.passed.len());
        while in_time()
            && let Some(middle) = self.mutable.between(&same, &other)?
            && let Some(seen) = self
                .try_one(index, &middle, done)?
                .filter(|it| it.answer.is_some())
        {
            *(if seen.answer == parent.answer {
                &mut same
            } else {
                &mut other
            }) = middle;
            // Only the last, which lies at the step, is worth keeping.
            done.passed.drain(kept..done.passed.len() - 1);
        }
        Ok(())
    }

    /// `None` if the input could not be judged.
    fn try_one(
        &self,
        index: u64,
        input: &I,
        done: &mut Done<I>,
    ) -> Result<Option<Observation>, Stop<I>> {
        match self.test.run(input, RunMode::Quick, &mut done.tally)? {
            Trial::Failed(failure) => Err(Stop::Failed(
                Counterexample::new(input.clone(), *failure).into(),
            )),
            Trial::Skipped(skip) => {
                done.tally
                    .add_skipped(Skipped::drawn(skip.why, self.inputs.text(input)));
                Ok(None)
            }
            Trial::Passed(seen) => {
                done.tally.add_cost(seen.cost);
                done.tally.drawn += 1;
                done.passed.push((index, input.clone(), seen.clone()));
                Ok(Some(seen))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::cmp::Ordering;

    use super::*;
    use crate::input::edit::Passes;
    use crate::input::{Shrinkable, Supplied, Supply};
    use crate::judge::AnswerDigest;
    use crate::judge::verdict::{Failure, Verdict};
    use crate::search::clock::Clock;
    use crate::search::monitor::Monitor;

    /// Answers with a number's root, and fails only just below a large square.
    struct Root(Clock);

    impl Shrinkable<u64> for Root {
        fn compare(&self, left: &u64, right: &u64) -> Ordering {
            left.cmp(right)
        }

        fn passes(&self) -> Passes<'_, u64> {
            Vec::new()
        }
    }

    impl Inputs<u64> for Root {
        fn supply(&self) -> Supply {
            Supply::default()
        }

        fn case(&self, slot: Slot) -> Result<Supplied<u64>, NoVerdict> {
            let Slot::Drawn { seed, index } = slot else {
                unreachable!()
            };
            Ok((case_seed(seed, index) >> 4).into())
        }
    }

    impl Mutable<u64> for Root {
        fn mutate(&self, _: &u64, _: &Literals, seed: u64) -> Result<Option<u64>, Error> {
            Ok(Some(case_seed(seed, 9) >> 4))
        }

        fn between(&self, one: &u64, other: &u64) -> Result<Option<u64>, Error> {
            Ok((one.abs_diff(*other) > 1).then(|| one.midpoint(*other)))
        }
    }

    impl Test<u64> for Root {
        fn batch(&self) -> usize {
            1
        }

        fn run(&self, input: &u64, _: RunMode, _: &mut Tally) -> Result<Trial, Error> {
            self.0.advance(Duration::from_millis(1));
            let hash = input.isqrt();
            Ok(match (input + 1).isqrt() > hash {
                true => {
                    Trial::Failed(Failure::new(Verdict::WrongAnswer, None, String::new()).into())
                }
                false => Trial::Passed(Observation {
                    answer: Some(AnswerDigest { hash, kind: 0 }),
                    ..Observation::default()
                }),
            })
        }
    }

    #[test]
    fn bisection_lands_beside_a_step_on_the_same_input_with_any_number_of_workers() {
        let found = [1, 4].map(|jobs| {
            let root = &Root(Clock::manual());
            let monitor = &Monitor::default().timed_by(root.0.clone());
            let stage = Mutate {
                inputs: root,
                mutable: root,
                test: root,
                literals: &Literals::default(),
                workers: Workers {
                    jobs,
                    batch: 1,
                    monitor,
                },
            };
            let found = stage.run(1, Duration::from_secs(2), &mut Tally::default());
            found.unwrap().unwrap().input
        });
        assert!(found[0] > 1 << 40 && found[0] == found[1], "{found:?}");
    }
}
