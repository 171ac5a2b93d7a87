//! Finds the smallest input on which two implementations disagree.
//!
//! A [`Diff`] guards a fast path with a slow and plainly right oracle. That one value gives a test,
//! a libFuzzer target and, with the feature `bench`, criterion benchmarks and a speed gate.
//!
//! ```
//! let found = banrye::Diff::new("mean", |c| (c.int(0..=255u8), c.int(0..=255u8)))
//!     .oracle(|&(a, b)| a.midpoint(b))
//!     .solver("add and shift", |&(a, b)| a.wrapping_add(b) >> 1)
//!     .find();
//! assert_eq!(found.unwrap().input, (1, 255));
//! ```
//!
//! A [`Problem`] is a judge's problem, whose inputs are text. It gives a [`Search`], a proptest
//! [`strategy`] and a libFuzzer target ([`fuzz`]), and its findings can be proven smallest.

#![warn(missing_docs)]

#[cfg(feature = "cli")]
mod cli;
pub mod problems;

#[cfg(feature = "bench")]
pub use banrye_diff::bench_main;
pub use banrye_diff::{
    Choices, Definition, Diff, Disagreement, Error, Family, Finding, Float, InputError, Integer,
    Pair, Peak, Placed, Problem, Report, Search, Solver, Source, Steps, Verdict, expected, fuzz,
    generate, label, strategy,
};
#[cfg(feature = "cli")]
pub use cli::run_command_line;

#[cfg(doctest)]
#[doc = concat!("```\n", include_str!("../examples/new_problem.rs"), "```")]
struct NewProblemExample;
