//! The input on which a solver is slowest, or a score is highest. The engine's climb finds the
//! best shapes and sizes, and then single choices are changed.

use std::cmp::Ordering;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use banrye_engine::input::drawn::{Counts, InputsOnRequest, Request};
use banrye_engine::input::edit::Passes;
use banrye_engine::input::given_cases::Replay;
use banrye_engine::input::{Inputs, Shrinkable, Slot, Supplied, Supply, case_seed};
use banrye_engine::judge::RunMode;
use banrye_engine::judge::verdict::Cost;
use banrye_engine::search::Observation;
use banrye_engine::search::climb::climb;
use banrye_engine::search::plan::Plan;
use banrye_engine::search::tally::Tally;
use banrye_engine::search::{Test, Trial};
use banrye_engine::sync::locked;
use banrye_engine::{Error, NoVerdict, SearchError};

use super::functions::Value;
use super::inputs::Generator;
use super::settings::InputKind;
use crate::choices::mutate::mutated;
use crate::choices::{Share, Sizes};
use crate::guard;
use crate::guard::calls::{Role, enter};
use crate::recipe::Recipe;
use crate::search::report::FailureReport;
use crate::search::target::{Limits, Searched, Target};
use crate::search::worker_jobs::plan_of_one_worker;
use crate::search::{self, Conclusion, Wanted};

/// The part of the time that goes to shapes and sizes.
const SHARE_FOR_SHAPES: f64 = 0.6;
const LONGEST_LIST: usize = 1 << 20;
/// Other work only adds time, so a new record must hold in this many runs, and by this factor.
const TIMINGS: usize = 3;
const CLEARLY_SLOWER: f64 = 1.02;

#[derive(Clone, Copy)]
pub(crate) enum Score {
    /// A solver's seconds. Lists grow no further once a call takes about this long.
    Time(usize, Duration),
    Measure(usize),
}

struct Climber<'a> {
    generator: Generator<'a>,
    score: Score,
    best: Mutex<Option<(f64, Recipe)>>,
    longest: Mutex<usize>,
}

/// The best score and its input, or the message to panic with.
pub(crate) fn highest(
    generator: Generator<'_>,
    score: Score,
    seed: u64,
    time: Duration,
) -> Result<(f64, Recipe), String> {
    let climber = Climber {
        generator,
        score,
        best: Mutex::default(),
        longest: Mutex::new(LONGEST_LIST),
    };
    let plan = Plan {
        time: Some(time),
        ..plan_of_one_worker(seed)
    };
    match search::run(&climber, &plan, Wanted::Finding) {
        Conclusion::Passed(passed) => passed
            .peak
            .ok_or_else(|| format!("{}: the generator gives no usable input", climber.name())),
        failed => Err(failed.into_result(climber.name()).err().unwrap_or_default()),
    }
}

impl Climber<'_> {
    fn seconds(&self, solver: usize, recipe: &Recipe, record: f64) -> f64 {
        let (function, mut least) = (self.generator.settings.solvers[solver].1, f64::MAX);
        for run in 0..TIMINGS {
            if run > 0 {
                enter(Role::Generator);
                self.generator.make(recipe);
            }
            enter(Role::Solver(solver));
            let started = Instant::now();
            self.generator.functions().call(function, Value::Got);
            least = least.min(started.elapsed().as_secs_f64());
            if least < record / 2.0 {
                break;
            }
        }
        least
    }

    /// Changes one choice of the best input at a time, and gives a recipe that fails.
    fn polish(
        &self,
        test: &dyn Test<Recipe>,
        seed: u64,
        time: Duration,
    ) -> Result<Option<Recipe>, Error> {
        let started = Instant::now();
        for turn in (0..).take_while(|_| started.elapsed() < time) {
            let Some((_, best)) = locked(&self.best).clone() else {
                break;
            };
            let recipe = match self.generator.recent_record(&best) {
                Some(record) => {
                    Recipe::Choices(mutated(&record.tape, case_seed(seed, turn)).into())
                }
                None => Recipe::Seed(case_seed(seed, turn)),
            };
            if let Trial::Failed(_) = test.run(&recipe, RunMode::Quick, &mut Tally::default())? {
                return Ok(Some(recipe));
            }
        }
        Ok(None)
    }
}

impl Target for Climber<'_> {
    fn name(&self) -> &str {
        &self.generator.settings.name
    }

    fn limits(&self) -> Limits {
        self.generator.settings.limits
    }

    fn solver_name(&self, index: usize) -> &str {
        &self.generator.settings.solvers[index].0
    }

    fn trial(&self, recipe: &Recipe, _: &mut Tally) -> Result<Trial, Error> {
        let generator = &self.generator;
        if !generator.make_admitted(recipe) {
            return Ok(Trial::skipped(SearchError::NothingDrawn));
        }
        let record = locked(&self.best)
            .as_ref()
            .map_or(f64::NEG_INFINITY, |best| best.0);
        let (score, is_best, time) = match self.score {
            Score::Time(solver, enough) => {
                let seconds = self.seconds(solver, recipe, record);
                // As if the time grew with the square of the length.
                let room = (enough.as_secs_f64() / seconds).sqrt();
                if seconds > enough.as_secs_f64() / 64.0 {
                    let longest = &mut *locked(&self.longest);
                    *longest = (*longest)
                        .min((generator.made().items as f64 * room) as usize)
                        .max(64);
                }
                (
                    seconds,
                    seconds > record * CLEARLY_SLOWER,
                    Duration::from_secs_f64(seconds),
                )
            }
            Score::Measure(measure) => {
                enter(Role::Filter);
                let score = generator.functions().measure(measure);
                // The climb ranks by time, so the score becomes a time of the same rank.
                let bits = if score.is_nan() {
                    f64::NEG_INFINITY
                } else {
                    score
                }
                .to_bits();
                let rank = if bits >> 63 == 0 {
                    bits | 1 << 63
                } else {
                    !bits
                };
                (score, score >= record, Duration::from_nanos(rank))
            }
        };
        if is_best {
            *locked(&self.best) = Some((score, recipe.clone()));
        }
        Ok(Trial::Passed(Observation::checked(Cost {
            time,
            ..Cost::default()
        })))
    }

    fn describe(&self, recipe: &Recipe) -> Option<(String, Recipe)> {
        self.generator.describe(recipe)
    }

    fn answer(&self, _: &Recipe) -> Option<String> {
        None
    }

    fn keep(&self, _: &FailureReport) -> Option<String> {
        None
    }

    fn search(&self, test: &dyn Test<Recipe>, plan: &Plan) -> Result<Searched, Error> {
        let time = plan.time.unwrap_or_default();
        let for_shapes = time.mul_f64(SHARE_FOR_SHAPES);
        let failing = match climb(self, test, plan.seed, for_shapes)? {
            Some(found) => Some(found.input),
            None => self.polish(test, plan.seed, time - for_shapes)?,
        };
        if failing.is_some() {
            let (cases, rules) = (failing.as_slice(), self);
            return Searched::by_engine(&Replay { cases, rules }, test, plan);
        }
        let mut searched = Searched::default();
        searched.passed.peak = locked(&self.best).take();
        Ok(searched)
    }
}

impl InputsOnRequest<Recipe> for Climber<'_> {
    fn start(&self, seed: u64, turn: u64) -> Request {
        let one = turn / 8;
        Request {
            seed: case_seed(seed, turn),
            budget: u64::MAX,
            counts: match turn % 8 {
                1 | 5 => Counts::OneHalved(one),
                3 => Counts::OneSmall(one),
                7 => Counts::Any,
                _ => Counts::Largest,
            },
            changes: Vec::new(),
        }
    }

    fn draw(&self, request: &Request) -> Result<(Recipe, bool), NoVerdict> {
        let all_but = |one: u64, share, rest| {
            [0, 1, 2].map(|list| if list == one % 3 { share } else { rest })
        };
        if self.generator.settings.input_kind == InputKind::Strategy {
            return Ok((
                Recipe::Seed(*request.changes.last().unwrap_or(&request.seed)),
                false,
            ));
        }
        let recipe = Recipe::Sized(Arc::new(Sizes {
            seed: request.seed,
            budget: request.budget.min(*locked(&self.longest) as u64) as usize,
            shares: match request.counts {
                Counts::Any => [Share::Any; 3],
                Counts::Largest => [Share::All; 3],
                Counts::OneLargest(one) => all_but(one, Share::All, Share::Least),
                Counts::OneHalved(one) => all_but(one, Share::Half, Share::All),
                Counts::OneSmall(one) => all_but(one, Share::Small, Share::All),
            },
            changes: request.changes.clone(),
        }));
        // A panic is left for the trial to report.
        drop(guard::call(|| self.generator.make(&recipe)));
        Ok((recipe, self.generator.made().is_capped))
    }

    fn parts<'a>(&self, _: &'a Recipe) -> (&'a [u8], Option<&'a Request>) {
        (&[], None)
    }
}

impl Inputs<Recipe> for Climber<'_> {
    fn supply(&self) -> Supply {
        Supply::default()
    }

    fn case(&self, _: Slot) -> Result<Supplied<Recipe>, NoVerdict> {
        Err(NoVerdict::skip(SearchError::NothingDrawn))
    }
}

impl Shrinkable<Recipe> for Climber<'_> {
    fn compare(&self, left: &Recipe, right: &Recipe) -> Ordering {
        self.generator.compare(left, right)
    }

    fn passes(&self) -> Passes<'_, Recipe> {
        self.generator.passes()
    }
}
