//! Builds a small test set that fails every wrong solution.

mod builder;
mod candidates;
mod mutants;
mod suspects;

pub use builder::{Fate, Test, TestSet, Wanted, build};
