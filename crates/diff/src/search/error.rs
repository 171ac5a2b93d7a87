//! Why a search neither passes nor accuses its solver.

use serde::{Deserialize, Serialize};

/// Why a search could not judge its solver. Each displays as a message that says what to mend.
#[derive(Clone, Debug, Deserialize, PartialEq, Eq, Serialize, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The search was limited to cases that the problem does not have.
    #[error(
        "this search has no case of {problem} to run; allow more with `.cases`, or leave out `.only`"
    )]
    NoCases {
        /// The problem's name.
        problem: String,
    },
    /// The problem is at fault: its corpus, parser, generator or oracle.
    #[error("{0}")]
    BrokenProblem(String),
    /// The request or this machine is at fault, as when no process can be started.
    #[error("{0}")]
    CannotRun(String),
}

impl From<banrye_engine::Error> for Error {
    fn from(error: banrye_engine::Error) -> Self {
        match error {
            banrye_engine::Error::Problem(_) => Self::BrokenProblem(error.to_string()),
            _ => Self::CannotRun(error.to_string()),
        }
    }
}
