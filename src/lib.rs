//! Finds the smallest input on which two implementations disagree.
//!
//! A [`Problem`] is defined once: its inputs, a slow and plainly right oracle, its solvers and a
//! generator. That gives a [`Search`], a proptest [`strategy`] and a libFuzzer target ([`fuzz`]).

#[cfg(all(feature = "cli", not(target_os = "linux")))]
compile_error!(
    "the banrye command needs Linux or WSL 2; for the library alone, set default-features = false"
);

#[cfg(feature = "cli")]
mod cli;
mod engine;
#[cfg(feature = "cli")]
mod folder;
#[cfg(feature = "internals")]
#[doc(hidden)]
pub mod internals;
mod problem;
pub mod problems;
#[cfg(feature = "cli")]
mod program;

#[cfg(feature = "cli")]
pub use cli::run_command_line;
pub use engine::fuzz::fuzz;
pub use engine::harness::{Error, Finding, Report, Search};
pub use engine::plan::Source;
pub use engine::strategy::strategy;
pub use engine::typed::{expected, generate};
pub use engine::verdict::Verdict;
pub use problem::{Choices, Family, InputError, Pair, Problem, Solver};
