//! A package's submissions against its stored tests.

pub mod grid;
pub mod time_limit;
