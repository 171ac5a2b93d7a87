//! BOJ 1072: the fewest further wins that change a truncated win percentage.

mod explain;
mod faults;
mod generate;
mod input;
mod oracle;
mod order;
mod solvers;
mod vector;

use std::cmp::Ordering;

pub use input::Record;

use crate::{Family, InputError, Pair, Problem, Solver};

/// The answer when no number of wins changes the rate.
const NEVER: i32 = -1;

/// Given X games with Y won, the fewest further wins that change ⌊100·Y/X⌋, or -1 if none do.
#[derive(Clone, Copy, Debug)]
pub struct WinRate;

impl Problem for WinRate {
    type Input = Record;
    type Answer = i32;

    const NAME: &'static str = "win_rate";
    const ID: &'static str = "1072";
    const MEMORY_LIMIT_MB: u64 = 128;

    const SOLVERS: &'static [Solver<Self>] = &[
        Solver::new("binary_search", solvers::binary_search),
        Solver::new("portable", vector::in_portable_batch),
        Solver::new("vector", vector::in_fastest_batch),
        Solver::new("closed_form", solvers::closed_form),
    ];
    const FAMILIES: &'static [Family<Self>] = generate::FAMILIES;
    const FAULTS: &'static [Solver<Self>] = faults::FAULTS;
    const CORPUS: &'static [Pair] = include!(concat!(env!("OUT_DIR"), "/corpus_win_rate.rs"));

    fn parse(text: &str) -> Result<Record, InputError> {
        input::parse(text)
    }

    fn print(record: &Record) -> String {
        format!("{record}\n")
    }

    fn oracle(record: &Record) -> Option<i32> {
        oracle::scan(*record)
    }

    fn second_check(record: &Record) -> Option<i32> {
        Some(oracle::first_change(*record))
    }

    fn compare_size(left: &Record, right: &Record) -> Ordering {
        (left.games(), left.wins()).cmp(&(right.games(), right.wins()))
    }

    fn nth_smallest(rank: u64) -> Option<Record> {
        order::nth_smallest(rank)
    }

    fn shrink_hints(record: &Record) -> impl Iterator<Item = Record> + Send {
        order::shrink_hints(*record)
    }

    fn nth_in_sweep(index: u64) -> Option<Record> {
        order::nth_in_sweep(index)
    }

    fn explain(record: &Record) -> Option<String> {
        Some(explain::explain(*record))
    }

    fn answer_kind(_record: &Record, answer: &i32) -> &'static str {
        match answer {
            ..=0 => "never",
            1 => "1",
            2..1_000 => "2 to 999",
            1_000..1_000_000 => "thousands",
            1_000_000..1_000_000_000 => "millions",
            _ => "the maximum",
        }
    }

    fn solve_many(records: &[Record], answers: &mut Vec<i32>) {
        let solved = answers.len();
        answers.resize(solved + records.len(), 0);
        vector::fastest_batch(records, &mut answers[solved..]);
    }
}
