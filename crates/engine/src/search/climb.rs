//! The climb to the costliest input. Shapes are compared at sizes where a run is cheap; the
//! costliest are changed a column at a time, and scaled up to the limits.
//!
//! Its path depends on measured times, so what it finds is repeated from a file, not a seed.

use std::time::Duration;

use super::monitor::Monitor;
use super::parallel::Workers;
use super::shrink::Counterexample;
use super::tally::{Skipped, Tally};
use super::{Observation, Test, Trial};
use crate::input::case_seed;
use crate::input::drawn::{Counts, InputsOnRequest, Request};
use crate::judge::RunMode;
use crate::judge::verdict::{Cost, Verdict};
use crate::{Error, NoVerdict};

/// Each budget, with the share of the time after which the next takes over.
const STAGES: [(u64, f64); 3] = [(4_000, 0.35), (32_000, 0.65), (u64::MAX, 1.0)];
/// How many of the slowest requests are kept. The hungriest is kept too.
const KEPT: usize = 3;
/// Fresh requests that come before any change.
const STARTS: u64 = 40;
/// If the first runs take less than this, noise would hide what their shapes cost.
const MEASURABLE: Duration = Duration::from_millis(1);
/// Below this, the hungriest request is no different from the others.
const NOTABLE_HUNGER: f64 = 1.25;

/// A failing request is drawn again from this budget up, by this factor.
const LEAST_BUDGET: u64 = 16;
const GROWTH: u64 = 4;
/// A shorter input that passes a limit is worth shrinking, as its size is not the cause.
const SHORT_INPUT: usize = 2_000;

/// A climb alone, on this thread: the first failure on the way up. `test` sees every cost.
pub fn climb<I: Send + Sync>(
    inputs: &dyn InputsOnRequest<I>,
    test: &dyn Test<I>,
    seed: u64,
    time: Duration,
) -> Result<Option<Counterexample<I>>, Error> {
    let workers = Workers {
        jobs: 1,
        batch: 1,
        monitor: &Monitor::default(),
    };
    Climb {
        terrain: inputs,
        test,
        workers,
    }
    .run(seed, time, &mut Tally::default())
}

pub(super) struct Climb<'a, I> {
    pub terrain: &'a dyn InputsOnRequest<I>,
    pub test: &'a dyn Test<I>,
    pub workers: Workers<'a>,
}

#[derive(Clone)]
struct Measured {
    request: Request,
    cost: Cost,
    capped: bool,
}

/// How many requests have been made, and how many of them were fresh.
#[derive(Default)]
struct Turns {
    all: u64,
    fresh: u64,
}

enum Attempt<I> {
    Passed(Measured, usize),
    Failed(Counterexample<I>),
    Nothing,
}

impl<I: Send + Sync> Climb<'_, I> {
    /// The first failure on the way up. The inputs that pass are counted as drawn.
    pub fn run(
        &self,
        seed: u64,
        time: Duration,
        tally: &mut Tally,
    ) -> Result<Option<Counterexample<I>>, Error> {
        let (monitor, mut turns) = (self.workers.monitor, Turns::default());
        let (started, mut best) = (monitor.clock(), Vec::<Measured>::new());
        for (budget, share) in STAGES {
            let in_time = || monitor.since(started) < time.mul_f64(share);
            // Requests that were not held back would only be repeated.
            let (small, whole): (Vec<_>, _) = best.into_iter().partition(|it| it.capped);
            let mut requests: Vec<_> = small.into_iter().map(|it| it.request).collect();
            best = whole;
            // However short the time, the costliest shapes get their run at each size.
            let mut owed = requests.len().min(1) as u64;
            while owed > 0 || in_time() {
                while requests.len() < self.workers.jobs.max(KEPT) {
                    requests.push(self.next_request(&best, seed, &mut turns));
                }
                let batch = requests.drain(..).map(|it| Request { budget, ..it });
                let scan = self.workers.first_hit(
                    batch,
                    |position| position < owed || in_time(),
                    |_, request, (passed, tally): &mut (Vec<_>, Tally)| {
                        Ok(match self.attempt(request, tally)? {
                            Attempt::Failed(found) => Some(found),
                            Attempt::Passed(measured, _) => {
                                passed.push(measured);
                                None
                            }
                            Attempt::Nothing => None,
                        })
                    },
                );
                for (passed, counted) in scan.states {
                    best.extend(passed);
                    tally.merge(&counted);
                }
                if scan.hit.is_some() || self.test.is_void() {
                    return scan.hit.transpose();
                }
                (best, owed) = (costliest(best), 0);
                let is_too_quick = |it: &Measured| it.capped && it.cost.time < MEASURABLE;
                if budget == STAGES[0].0
                    && turns.all < STARTS
                    && best.first().is_some_and(is_too_quick)
                {
                    break;
                }
            }
        }
        Ok(None)
    }

    /// A fresh request, or one of the best with a column changed.
    fn next_request(&self, best: &[Measured], seed: u64, turns: &mut Turns) -> Request {
        turns.all += 1;
        let chance = case_seed(!seed, turns.all);
        if best.is_empty() || turns.fresh < STARTS || chance.is_multiple_of(2) {
            turns.fresh += 1;
            return self.terrain.start(seed, turns.fresh - 1);
        }
        // The slowest is chosen as often as all the others together.
        let parent = ((chance >> 8) as usize % (2 * best.len())).saturating_sub(best.len());
        let mut request = best[parent].request.clone();
        let one = chance >> 24;
        match (chance >> 16) % 16 {
            0 => request.counts = Counts::Largest,
            1 => request.counts = Counts::OneLargest(one),
            2 => request.counts = Counts::OneHalved(one),
            3 => request.counts = Counts::OneSmall(one),
            _ => request.changes.push(case_seed(chance, turns.all)),
        }
        request
    }

    fn attempt(&self, request: Request, tally: &mut Tally) -> Result<Attempt<I>, Error> {
        let (input, capped) = match self.terrain.draw(&request) {
            Ok(drawn) => drawn,
            Err(NoVerdict::Skip(_)) => return Ok(Attempt::Nothing),
            Err(NoVerdict::Error(error)) => return Err(error),
        };
        Ok(match self.test.run(&input, RunMode::Quick, tally)? {
            Trial::Passed(Observation { cost, .. }) => {
                let (text, _) = self.terrain.parts(&input);
                tracing::debug!(?request, bytes = text.len(), ?cost.time, "climbed");
                tally.add_cost(cost);
                tally.drawn += 1;
                let measured = Measured {
                    request,
                    cost,
                    capped,
                };
                Attempt::Passed(measured, text.len())
            }
            Trial::Failed(failure) => Attempt::Failed(Counterexample::new(input, *failure)),
            Trial::Skipped(skip) => {
                tally.add_skipped(Skipped::drawn(skip.why, Some(self.terrain.parts(&input).0)));
                Attempt::Nothing
            }
        })
    }

    /// For a large drawn input that passed a limit: what the same shapes cost at smaller sizes.
    /// That says more than shrinking would, at a fraction of one time-out.
    ///
    /// `None` if the finding is to be shrunk after all; it may have become a smaller one.
    pub fn growth(
        &self,
        found: &mut Counterexample<I>,
    ) -> Result<Option<Vec<(usize, Cost)>>, Error> {
        let (text, request) = self.terrain.parts(&found.input);
        let is_limit = matches!(
            found.failure.verdict,
            Verdict::TimeLimit | Verdict::MemoryLimit
        );
        let (Some(request), bytes) = (request.filter(|_| is_limit).cloned(), text.len()) else {
            return Ok(None);
        };
        let (mut costs, mut budget) = (Vec::<(usize, Cost)>::new(), LEAST_BUDGET);
        while bytes > SHORT_INPUT && budget < request.budget.min(bytes as u64 / 2) {
            let smaller = Request {
                budget,
                ..request.clone()
            };
            match self.attempt(smaller, &mut Tally::default())? {
                Attempt::Passed(measured, len) if len < bytes => {
                    let Cost {
                        time, time_limit, ..
                    } = measured.cost;
                    costs.pop_if(|last| last.0 >= len);
                    costs.push((len, measured.cost));
                    if !measured.capped || time * 16 > time_limit {
                        break;
                    }
                }
                Attempt::Failed(smaller) => {
                    let is_alike = smaller.failure.is_like(&found.failure);
                    let is_long = self.terrain.parts(&smaller.input).0.len() > SHORT_INPUT;
                    *found = smaller;
                    return Ok((is_alike && is_long).then_some(costs));
                }
                _ => {}
            }
            budget *= GROWTH;
        }
        Ok((bytes > SHORT_INPUT).then_some(costs))
    }
}

/// The slowest first.
fn costliest(mut all: Vec<Measured>) -> Vec<Measured> {
    all.sort_by_key(|it| std::cmp::Reverse(it.cost.time));
    let others = all.split_off(KEPT.min(all.len()));
    let usual = all.iter().map(|it| it.cost.memory).max().unwrap_or(0);
    let hungriest = others.into_iter().max_by_key(|it| it.cost.memory);
    all.extend(hungriest.filter(|it| it.cost.memory as f64 > usual as f64 * NOTABLE_HUNGER));
    all
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judge::verdict::Failure;
    use crate::search::clock::Clock;

    /// Costs more with one start, with uneven counts and with one kind of change, and fails only
    /// with all three at full size.
    struct Hill(Clock);

    impl InputsOnRequest<Request> for Hill {
        fn start(&self, _: u64, turn: u64) -> Request {
            Request {
                seed: turn,
                budget: u64::MAX,
                counts: Counts::Largest,
                changes: Vec::new(),
            }
        }

        fn draw(&self, request: &Request) -> Result<(Request, bool), NoVerdict> {
            Ok((request.clone(), request.budget < u64::MAX))
        }

        fn parts<'a>(&self, input: &'a Request) -> (&'a [u8], Option<&'a Request>) {
            (b"", Some(input))
        }
    }

    impl Test<Request> for Hill {
        fn batch(&self) -> usize {
            1
        }

        fn run(&self, input: &Request, _: RunMode, _: &mut Tally) -> Result<Trial, Error> {
            self.0.advance(MEASURABLE);
            let steps = [
                input.seed == 7,
                matches!(input.counts, Counts::OneHalved(_)),
                input.changes.last().is_some_and(|it| it % 5 == 0),
            ];
            let height = steps.iter().take_while(|&&step| step).count() as u32;
            if (height, input.budget) == (3, u64::MAX) {
                let failure = Failure::new(Verdict::TimeLimit, None, String::new());
                return Ok(Trial::Failed(Box::new(failure)));
            }
            Ok(Trial::Passed(Observation::checked(Cost {
                time: MEASURABLE * (1 + height),
                ..Cost::default()
            })))
        }
    }

    #[test]
    fn the_costliest_request_is_kept_changed_and_scaled_up() {
        let hill = &Hill(Clock::manual());
        let workers = Workers {
            jobs: 1,
            batch: 1,
            monitor: &Monitor::default().timed_by(hill.0.clone()),
        };
        let climb = Climb {
            terrain: hill,
            test: hill,
            workers,
        };
        let found = climb.run(1, Duration::from_secs(10), &mut Tally::default());
        assert_eq!(found.unwrap().unwrap().input.seed, 7);
    }
}
