//! Finds the smallest input on which two implementations disagree.
//!
//! A [`Problem`] is defined once: its inputs, a slow and plainly right oracle, its solvers and a
//! generator. That gives a [`Search`], a proptest [`strategy`] and a libFuzzer target ([`fuzz`]).

mod engine;
#[cfg(feature = "internals")]
#[doc(hidden)]
pub mod internals;
mod problem;
pub mod problems;

pub use engine::fuzz::fuzz;
pub use engine::harness::{Error, Finding, Report, Search};
pub use engine::plan::Source;
pub use engine::strategy::strategy;
pub use engine::typed::{expected, generate};
pub use engine::verdict::Verdict;
pub use problem::{Choices, Family, InputError, Pair, Problem, Solver};
