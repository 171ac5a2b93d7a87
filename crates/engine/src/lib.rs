//! The search. It takes [inputs](input::Inputs), a [judge](judge::Judge) and a
//! [subject](search::judging::Subject), and knows none of them in particular.

pub mod ablation;
mod error;
pub mod input;
pub mod judge;
pub mod search;
pub mod sync;

pub use error::{Error, NoVerdict, ProblemError, SearchError};
