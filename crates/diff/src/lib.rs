//! What a Rust user calls. The crate `banrye` exports it, and is the one to depend on.
//!
//! `diff` and `problem` are the two ways to say what is compared. Both hand `search` a target,
//! which it runs in the processes of `guard`.

// Saved findings and the shrinker know of every kind of input, whichever kinds can be made.
#![cfg_attr(
    not(all(feature = "arbitrary", feature = "proptest")),
    allow(dead_code)
)]

#[cfg(feature = "bench")]
mod bench;
mod choices;
mod debug_text;
mod diff;
mod guard;
mod guide;
pub mod problem;
mod recipe;
mod search;
mod sys;

pub use banrye_engine::judge::verdict::Verdict;
#[cfg(feature = "bench")]
pub use bench::Bench;
pub use choices::{Choices, Float, Integer, Placed};
pub use diff::adapters::{by_ref, by_value, in_place, owned};
pub use diff::{Definition, Diff, Disagreement, Peak, Steps, Ulps, label};
pub use problem::cases::{expected, generate};
pub use problem::search::{Finding, Report, Search, Source, fuzz};
#[cfg(feature = "proptest")]
pub use problem::strategy::strategy;
pub use problem::{Family, InputError, Pair, Problem, Solver};
pub use search::error::Error;
