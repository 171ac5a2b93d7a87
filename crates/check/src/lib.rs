//! Reads a problem's files, runs its programs, and decides what a search has shown.

pub mod checking;
pub mod conclude;
pub mod doubt;
pub mod formats;
pub mod growth;
pub mod invalid_input;
pub mod jury;
pub mod listener;
pub mod past_findings;
pub mod problem_number;
pub mod record;
pub mod submissions;
pub mod task;
pub mod test_set;
pub mod usage_error;
pub mod wording;
