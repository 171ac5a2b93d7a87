//! Finds the smallest input on which two implementations disagree.

mod problem;
pub mod problems;

pub use problem::{Choices, Family, InputError, Pair, Problem, Solver};
