//! Why work cannot go on. There is a kind for each exit status; the causes are typed, and stand
//! with their messages in the crate that meets them.

use std::any::TypeId;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::sync::Arc;

type Cause = Arc<dyn std::error::Error + Send + Sync>;

#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    /// The request, or this machine, is at fault.
    #[error("{0}")]
    CannotRun(Cause),
    /// The problem is at fault, not the subject.
    #[error("{0}")]
    Problem(ProblemError),
    #[error("stopped before the end")]
    Interrupted,
}

impl Error {
    pub fn cannot_run(cause: impl std::error::Error + Send + Sync + 'static) -> Self {
        Self::CannotRun(Arc::new(cause))
    }

    /// The cause, if it is of this type.
    pub fn cause<E: std::error::Error + 'static>(&self) -> Option<&E> {
        match self {
            Self::CannotRun(cause) => cause.downcast_ref(),
            Self::Problem(error) => error.cause(),
            Self::Interrupted => None,
        }
    }
}

/// What is wrong with a problem, or with one of its inputs.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{cause}")]
pub struct ProblemError {
    cause: Cause,
    /// The same for errors that are one to a reader.
    group: u64,
    /// What to do if most inputs meet this error.
    pub advice_if_common: Option<&'static str>,
    /// Whether it shows that a subject which seemed to fail on the input is not at fault.
    pub acquits: bool,
}

impl ProblemError {
    /// Errors are alike if they are the same variant and have the same `subject`, such as a file.
    pub fn new<E: std::error::Error + Send + Sync + 'static>(cause: E, subject: impl Hash) -> Self {
        let key = (TypeId::of::<E>(), std::mem::discriminant(&cause), subject);
        Self {
            group: BuildHasherDefault::<DefaultHasher>::new().hash_one(key),
            cause: Arc::new(cause),
            advice_if_common: None,
            acquits: false,
        }
    }

    pub fn acquitting(self) -> Self {
        Self {
            acquits: true,
            ..self
        }
    }

    pub fn cause<E: std::error::Error + 'static>(&self) -> Option<&E> {
        self.cause.downcast_ref()
    }

    pub fn is_like(&self, other: &Self) -> bool {
        self.group == other.group
    }

    pub fn is_nothing_drawn(&self) -> bool {
        matches!(self.cause(), Some(SearchError::NothingDrawn))
    }
}

/// What the search itself can find wrong with a problem.
#[derive(Clone, Debug, thiserror::Error)]
pub enum SearchError {
    /// A request that led to no valid input.
    #[error("no valid input could be drawn; a generator would supply some")]
    NothingDrawn,
    #[error("the time ran out while {helper} was still running")]
    OutOfTime { helper: String },
    #[error("the enumeration has a gap at input {rank}")]
    GapInEnumeration { rank: u64 },
    #[error(
        "{judged} case{} could be judged and {skipped} could not, which is too little for a verdict: {commonest}{}",
        if *judged == 1 { "" } else { "s" },
        commonest.advice_if_common.map_or(String::new(), |advice| format!("\n{advice}"))
    )]
    JudgesTooLittle {
        judged: u64,
        skipped: u64,
        commonest: ProblemError,
    },
}

impl From<SearchError> for ProblemError {
    fn from(error: SearchError) -> Self {
        Self::new(error, ())
    }
}

impl From<SearchError> for Error {
    fn from(error: SearchError) -> Self {
        Self::Problem(error.into())
    }
}

/// Why one input gets no verdict.
#[derive(Clone, Debug)]
pub enum NoVerdict {
    /// Other inputs may fare better.
    Skip(ProblemError),
    Error(Error),
}

impl NoVerdict {
    pub fn skip(error: impl Into<ProblemError>) -> Self {
        Self::Skip(error.into())
    }

    /// For work that cannot do without this input.
    pub fn into_error(self) -> Error {
        match self {
            Self::Skip(error) => Error::Problem(error),
            Self::Error(error) => error,
        }
    }
}

impl<T: Into<Error>> From<T> for NoVerdict {
    fn from(error: T) -> Self {
        Self::Error(error.into())
    }
}
