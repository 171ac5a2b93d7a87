//! Builds a small test set that fails every wrong solution.

pub mod candidates;
mod mutants;
pub mod suspects;
