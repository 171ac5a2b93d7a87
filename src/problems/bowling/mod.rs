//! BOJ 17215: the score of a game of ten-pin bowling.

mod explain;
mod faults;
mod generate;
mod input;
mod oracle;
mod order;
mod pins;
mod solvers;
mod vector;

use std::cmp::Ordering;
use std::time::Duration;

pub use input::Game;

use crate::{Family, InputError, Pair, Problem, Solver};

/// The score of one complete game, from a mark for each ball.
#[derive(Clone, Copy, Debug)]
pub struct Bowling;

impl Problem for Bowling {
    type Input = Game;
    type Answer = u32;

    const NAME: &'static str = "bowling";
    const ID: &'static str = "17215";
    const TIME_LIMIT: Duration = Duration::from_secs(1);

    const SOLVERS: &'static [Solver<Self>] = &[
        Solver::new("two_pass", solvers::two_pass),
        Solver::new("single_pass", solvers::single_pass),
        Solver::new("portable", vector::portable),
        Solver::new("vector", vector::fastest),
    ];
    const FAMILIES: &'static [Family<Self>] = generate::FAMILIES;
    const FAULTS: &'static [Solver<Self>] = faults::FAULTS;
    const CORPUS: &'static [Pair] = include!(concat!(env!("OUT_DIR"), "/corpus_bowling.rs"));

    fn parse(text: &str) -> Result<Game, InputError> {
        input::parse(text)
    }

    fn print(game: &Game) -> String {
        format!("{game}\n")
    }

    fn oracle(game: &Game) -> Option<u32> {
        Some(oracle::simulate(game))
    }

    fn compare_size(left: &Game, right: &Game) -> Ordering {
        order::size(left).cmp(&order::size(right))
    }

    fn nth_smallest(rank: u64) -> Option<Game> {
        order::nth_smallest(rank)
    }

    fn shrink_hints(game: &Game) -> impl Iterator<Item = Game> + Send {
        order::shrink_hints(game)
    }

    fn nth_in_sweep(index: u64) -> Option<Game> {
        order::nth_in_sweep(index)
    }

    fn explain(game: &Game) -> Option<String> {
        Some(explain::explain(game))
    }

    fn answer_kind(_game: &Game, score: &u32) -> &'static str {
        match score {
            0 => "0",
            1..100 => "1 to 99",
            100..200 => "100 to 199",
            200..300 => "200 to 299",
            _ => "300",
        }
    }
}
