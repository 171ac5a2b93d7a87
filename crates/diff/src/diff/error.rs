//! Why a `Diff` can neither pass nor accuse.

use std::path::PathBuf;

#[derive(Debug, thiserror::Error)]
pub(super) enum DefinitionError {
    #[error("there is no oracle; add one with `.oracle`")]
    NoOracle,
    #[error("there is no solver; add one with `.solver`")]
    NoSolver,
    #[error("answers cannot be compared; derive `PartialEq` for them, or use `.same_if`")]
    NoComparison,
    #[error("no case ran; allow more than 0 with `.cases`")]
    NoCases,
    #[error(
        "the generator gives almost no usable input: `.filter` rejects them, or it recurses \
         without end; make it build valid inputs directly"
    )]
    NoUsableInput,
    #[error(
        "too few different inputs ran in the time ({inputs}) for a pass; make the \
         oracle quicker or the inputs smaller, allow more with `.time`, or ask for a number with `.cases`"
    )]
    CutByClock { inputs: usize },
    #[error(
        "too few different inputs got past `.filter` ({inputs}) for a pass; make the \
         generator build valid inputs directly"
    )]
    CutByFilter { inputs: usize },
    #[error(
        "the oracle answered too few different inputs ({inputs}) for a pass, and panicked on the \
         rest; make the generator build valid inputs more often"
    )]
    MostlyPanics { inputs: usize },
    #[error(
        "none of {cases} cases reached the label {label:?}; check its spelling, make the \
         generator build such inputs, or search for longer"
    )]
    LabelNotReached { label: String, cases: u64 },
    #[error(
        "no operation ever ran, as there was nothing to choose from; give the first state a legal move"
    )]
    NoMove,
    #[error("{name} is {value:?}, but should be {expected}")]
    BadVariable {
        name: &'static str,
        value: String,
        expected: &'static str,
    },
    #[error("there is no solver {0:?}")]
    UnknownSolver(String),
    #[error("cannot read {}: {error}", file.display())]
    UnreadableFindings {
        file: PathBuf,
        error: std::io::Error,
    },
    #[error("{}, line {line}: {expected} was expected; correct the entry or delete it", file.display())]
    DamagedFindings {
        file: PathBuf,
        line: usize,
        expected: &'static str,
    },
    #[error("{} is in version {version:?} of the format; update banrye to read it", file.display())]
    NewerFindings { file: PathBuf, version: String },
}
