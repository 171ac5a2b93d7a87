//! BOJ 2011: the number of ways to read digits as letters.

mod explain;
mod faults;
mod generate;
mod input;
mod oracle;
mod order;
mod solvers;
mod vector;

use std::cmp::Ordering;

pub use input::Digits;

use crate::{Family, InputError, Pair, Problem, Solver};

const MODULUS: u32 = 1_000_000;

/// With A = 1 to Z = 26, the number of ways to read digits as letters, modulo 1,000,000.
#[derive(Clone, Copy, Debug)]
pub struct Decode;

impl Problem for Decode {
    type Input = Digits;
    type Answer = u32;

    const NAME: &'static str = "decode";
    const ID: &'static str = "2011";
    const MEMORY_LIMIT_MB: u64 = 128;

    const SOLVERS: &'static [Solver<Self>] = &[
        Solver::new("table", solvers::table),
        Solver::new("rolling", solvers::rolling),
        Solver::new("portable", vector::portable),
        Solver::new("vector", vector::fastest),
    ];
    const FAMILIES: &'static [Family<Self>] = generate::FAMILIES;
    const FAULTS: &'static [Solver<Self>] = faults::FAULTS;
    const CORPUS: &'static [Pair] = include!(concat!(env!("OUT_DIR"), "/corpus_decode.rs"));

    fn parse(text: &str) -> Result<Digits, InputError> {
        input::parse(text)
    }

    fn print(digits: &Digits) -> String {
        format!("{digits}\n")
    }

    fn oracle(digits: &Digits) -> Option<u32> {
        oracle::recursive(digits)
    }

    fn second_check(digits: &Digits) -> Option<u32> {
        Some(oracle::memoised(digits))
    }

    fn compare_size(left: &Digits, right: &Digits) -> Ordering {
        let (left, right) = (left.as_bytes(), right.as_bytes());
        (left.len(), left).cmp(&(right.len(), right))
    }

    fn nth_smallest(rank: u64) -> Option<Digits> {
        Some(order::nth_smallest(rank))
    }

    fn shrink_hints(digits: &Digits) -> impl Iterator<Item = Digits> + Send {
        order::shrink_hints(digits.as_bytes())
    }

    fn nth_in_sweep(index: u64) -> Option<Digits> {
        order::nth_in_sweep(index)
    }

    fn explain(digits: &Digits) -> Option<String> {
        Some(explain::explain(digits))
    }

    fn answer_kind(digits: &Digits, answer: &u32) -> &'static str {
        match answer {
            0 if explain::stranded_zero(digits.as_bytes()).is_some() => "no reading",
            0 => "a multiple of the modulus",
            1 => "1",
            2..1_000 => "2 to 999",
            _ => "1000 or more",
        }
    }
}
