//! What can be wrong with a problem written in Rust.

use banrye_engine::{Error, ProblemError};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RustProblemError {
    #[error(
        "neither the oracle nor the second check of {problem} decides {input:?}; make `second_check` answer every input on which `oracle` gives up"
    )]
    Undecided {
        problem: &'static str,
        input: String,
    },
    #[error("`parse` of {problem} rejects {text:?}, which its `print` wrote: {error}")]
    RejectsOwnText {
        problem: &'static str,
        text: String,
        error: String,
    },
    #[error("{problem} has no solver to test; add one to `SOLVERS`")]
    NoSolver { problem: &'static str },
    #[error("{file}: {error}")]
    UnreadablePair { file: String, error: String },
    #[error(
        "{file} stores the answer {stored:?}, but the right one is {right}; correct the file or remove the pair"
    )]
    WrongStoredAnswer {
        file: String,
        stored: String,
        right: String,
    },
    #[error(
        "the generator of {problem} is too weak: {cases} cases miss the known faults {}; add a family of inputs that catches them",
        faults.join(", ")
    )]
    BlindGenerator {
        problem: &'static str,
        cases: u64,
        faults: Vec<&'static str>,
    },
    #[error(
        "banrye's own solver for {problem} disagrees with its oracle on {input:?}; please report this"
    )]
    SolverDisagrees {
        problem: &'static str,
        input: String,
    },
}

impl From<RustProblemError> for Error {
    fn from(error: RustProblemError) -> Self {
        Self::Problem(ProblemError::new(error, ()))
    }
}
