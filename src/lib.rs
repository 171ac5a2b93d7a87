//! Finds the smallest input on which two implementations disagree.
//!
//! A [`Diff`] guards a fast function with a slow and plainly right one, the oracle:
//!
//! ```
//! use banrye::Diff;
//!
//! fn mean() -> Diff<(u8, u8), u8> {
//!     Diff::new("mean", |c| (c.int(..), c.int(..)))
//!         .oracle(|&(a, b)| u8::midpoint(a, b))
//!         .solver("bits", |&(a, b)| (a & b) + ((a ^ b) >> 1))
//! }
//!
//! // In a test. On a failure it panics with the smallest input, and saves that for later runs.
//! mean().assert();
//!
//! let wrong = mean().solver("add and shift", |&(a, b)| a.wrapping_add(b) >> 1);
//! assert_eq!(wrong.find().unwrap().input, (1, 255));
//! ```
//!
//! A solver that panics, hangs or crashes is found and shrunk in the same way. The same value is
//! the body of a libFuzzer target ([`Diff::fuzz`]) and, with `bench_main!`, a benchmark and a speed
//! gate. Inputs come from [`Choices`], or are the operations of a [`Diff::machine`].
//!
//! A [`Problem`] is a judge's problem, whose inputs are text. It gives a [`Search`] and a libFuzzer
//! target ([`fuzz`]), and its findings can be proven smallest.
//!
//! # Features
//!
//! The default features are for the `banrye` command. A library needs none of them:
//!
//! ```toml
//! [dev-dependencies]
//! banrye = { version = "0.1", default-features = false }
//! ```
//!
//! | Feature | Adds | Default |
//! | --- | --- | --- |
//! | `arbitrary` | `Diff::arbitrary`, for types with `#[derive(Arbitrary)]` | Yes |
//! | `proptest` | `Diff::from_strategy`, and `strategy` for a `Problem` | Yes |
//! | `problems` | The module `problems`, with three built-in ones | Yes |
//! | `cli` | The command, which checks programs in eight languages. It turns on `problems` | Yes |
//! | `bench` | `bench_main!` | No |

#![warn(missing_docs)]

#[cfg(feature = "cli")]
mod cli;
#[cfg(feature = "problems")]
pub mod problems;

#[cfg(feature = "bench")]
pub use banrye_diff::bench_main;
#[cfg(feature = "proptest")]
pub use banrye_diff::strategy;
pub use banrye_diff::{
    Choices, Definition, Diff, Disagreement, Error, Family, Finding, Float, InputError, Integer,
    Pair, Peak, Placed, Problem, Report, Search, Solver, Source, Steps, Ulps, Verdict, by_ref,
    by_value, expected, fuzz, generate, in_place, label, owned,
};
#[cfg(feature = "cli")]
pub use cli::run_command_line;

#[cfg(doctest)]
#[doc = concat!("```\n", include_str!("../examples/new_problem.rs"), "```")]
struct NewProblemExample;
