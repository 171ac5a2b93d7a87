//! A package's submissions against its stored tests.

pub mod grid;
pub mod row;
mod stored_tests;
pub mod time_limit;
pub mod verification;
