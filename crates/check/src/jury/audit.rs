//! A problem setter's checks of the folder itself.

use std::time::{Duration, Instant};

use super::Jury;
use super::generator::generator_seed;
use super::judge::JuryJudge;
use crate::jury::error::FileError;
use banrye_engine::input::case::Case;
use banrye_engine::input::case_seed;
use banrye_engine::judge::{Judge, RunMode};
use banrye_engine::search::plan::Plan;
use banrye_engine::search::run::{Outcome, search};
use banrye_engine::search::tally::Tally;
use banrye_engine::search::{Test, Trial};
use banrye_engine::{Error, NoVerdict};

const SEEDS_REPEATED: u64 = 5;
/// A generator seeded by `time(NULL)` repeats itself within the same second.
const CLOCK_TICK: Duration = Duration::from_millis(1050);

/// Passes a case if the references agree on it.
struct Agreement<'a>(&'a JuryJudge);

impl Test<Case> for Agreement<'_> {
    fn run(&self, input: &Case, mode: RunMode, _: &mut Tally) -> Result<Trial, Error> {
        let thoroughness = if input.origin.is_authored() {
            RunMode::Final
        } else {
            mode
        };
        let agreed = self.0.expect(input, mode).and_then(|expected| {
            (expected.answer).map_or(Ok(()), |answer| {
                self.0.vouch(input, &answer, None, thoroughness)
            })
        });
        match agreed {
            Ok(()) => Ok(Trial::Passed(None)),
            Err(stop) if input.origin.is_authored() => Err(stop.into_error()),
            Err(stop) => Trial::stopped(stop),
        }
    }
}

impl Jury {
    /// Checks that generators repeat themselves, inputs are valid and references agree.
    pub fn audit(&self, plan: &Plan) -> Result<Outcome<Case>, Error> {
        let authored = &self.inputs.authored;
        let seeds =
            (0..SEEDS_REPEATED).map(|index| Some(generator_seed(case_seed(plan.seed, index))));
        let seeded =
            (authored.generators.iter()).flat_map(|it| seeds.clone().map(move |seed| (it, seed)));
        let single = (authored.stored.iter()).filter_map(|case| Some((case.generator()?, None)));
        let runs: Vec<_> = seeded.chain(single).collect();
        authored
            .context
            .for_each(runs.iter(), |(generator, _)| generator.helper.build())?;
        let print = |index: usize| {
            let (generator, seed) = runs[index];
            (generator
                .print(seed, RunMode::Final)
                .map(|input| blake3::hash(&input)))
            .map_err(NoVerdict::into_error)
        };
        let first: Vec<blake3::Hash> = (0..runs.len()).map(print).collect::<Result<_, _>>()?;
        let printed = Instant::now();

        let outcome = search(
            &self.inputs,
            &Agreement(&self.judge),
            plan,
            &authored.context.monitor,
        )?;
        if let Some(skipped) = outcome.tally.skipped.iter().find(|it| it.count > it.drawn) {
            return Err(Error::Problem(skipped.example.clone()));
        }

        if !runs.is_empty() {
            std::thread::sleep(CLOCK_TICK.saturating_sub(printed.elapsed()));
        }
        authored.context.for_each(0..runs.len(), |index| {
            if print(index)? == first[index] {
                return Ok(());
            }
            Err(FileError::GeneratorDoesNotRepeat {
                file: runs[index].0.helper.name().into(),
            }
            .into())
        })?;
        outcome.requiring_enough_judged()
    }
}
