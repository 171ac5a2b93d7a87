//! What a `Diff` adds to the engine's climb: its scores, and its inputs drawn to order.

use std::cell::Cell;
use std::sync::Arc;
use std::time::{Duration, Instant};

use banrye_engine::NoVerdict;
use banrye_engine::input::case_seed;
use banrye_engine::input::drawn::{Counts, InputsOnRequest, Request};

use super::functions::Value;
use super::inputs::Generator;
use super::settings::InputKind;
use crate::choices::{Share, Sizes};
use crate::guard::calls::{Role, enter};
use crate::recipe::Recipe;

const LONGEST_LIST: usize = 1 << 20;
/// Other work only adds time, so a time near the record is the least of this many.
const TIMINGS: usize = 3;

#[derive(Clone, Copy)]
pub(crate) enum Score {
    /// A solver's seconds. Lists grow no further once a call takes about this long.
    Time(usize, Duration),
    Measure(usize),
}

pub(super) struct Climb {
    score: Score,
    record: Cell<f64>,
    longest: Cell<usize>,
    is_strategy: bool,
}

impl Climb {
    pub fn new(score: Score, kind: InputKind) -> Self {
        Self {
            score,
            record: Cell::new(0.0),
            longest: Cell::new(LONGEST_LIST),
            is_strategy: kind == InputKind::Strategy,
        }
    }

    /// Of the input that has been made from this recipe.
    pub fn score(&self, generator: &Generator<'_>, recipe: &Recipe) -> f64 {
        let (solver, enough) = match self.score {
            Score::Time(solver, enough) => (solver, enough.as_secs_f64()),
            Score::Measure(measure) => {
                enter(Role::Filter);
                return generator
                    .functions()
                    .measure(measure)
                    .max(f64::NEG_INFINITY);
            }
        };
        let (function, mut seconds) = (generator.settings.solvers[solver].1, f64::MAX);
        for run in 0..TIMINGS {
            if run > 0 {
                enter(Role::Generator);
                generator.make(recipe);
            }
            enter(Role::Solver(solver));
            let started = Instant::now();
            generator.functions().call(function, Value::Got);
            seconds = seconds.min(started.elapsed().as_secs_f64());
            if seconds < self.record.get() / 2.0 {
                break;
            }
        }
        self.record.update(|record| record.max(seconds));
        if seconds > enough / 64.0 && matches!(recipe, Recipe::Sized(_)) {
            // As if the time grew with the square of the length.
            let room = (generator.made().items as f64 * (enough / seconds).sqrt()) as usize;
            self.longest.update(|longest| longest.min(room).max(64));
        }
        seconds
    }
}

impl InputsOnRequest<Recipe> for Climb {
    fn start(&self, seed: u64, turn: u64) -> Request {
        let one = turn / 8;
        Request {
            seed: case_seed(seed, turn),
            budget: u64::MAX,
            counts: match turn % 8 {
                1 | 5 => Counts::OneHalved(one),
                3 => Counts::OneSmall(one),
                6 => Counts::Any,
                _ => Counts::Largest,
            },
            changes: Vec::new(),
        }
    }

    fn draw(&self, request: &Request) -> Result<(Recipe, bool), NoVerdict> {
        let all_but = |one: u64, share, rest| {
            [0, 1, 2].map(|list| if list == one % 3 { share } else { rest })
        };
        if self.is_strategy {
            let seed = request.changes.last().unwrap_or(&request.seed);
            return Ok((Recipe::Seed(*seed), false));
        }
        let sizes = Sizes {
            seed: request.seed,
            budget: request.budget.min(self.longest.get() as u64) as usize,
            shares: match request.counts {
                Counts::Any => [Share::Any; 3],
                Counts::Largest => [Share::All; 3],
                Counts::OneLargest(one) => all_but(one, Share::All, Share::Least),
                Counts::OneHalved(one) => all_but(one, Share::Half, Share::All),
                Counts::OneSmall(one) => all_but(one, Share::Small, Share::All),
            },
            changes: request.changes.clone(),
        };
        Ok((Recipe::Sized(Arc::new(sizes)), false))
    }
}
