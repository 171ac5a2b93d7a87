//! Solutions that are a function or a class for the judge to call, as on LeetCode and Programmers.
//!
//! A `source` is outlined, and its `statement` gives examples and `facts`. From those come the
//! `signature`, and `rules` in the constraints language, whose text is a case. Its `layout` turns a
//! case into JSON for the driver that a `language` writes, and into the call that a report shows.

mod answers;
mod entry;
mod error;
mod facts;
mod harness;
mod language;
mod layout;
mod pattern;
mod problem;
mod rules;
mod signature;
mod source;
mod statement;
#[cfg(test)]
mod tests;
mod types;

pub use error::FunctionError;
pub use problem::{Files, FunctionProblem, Sample, is_function_style, statement_file};
