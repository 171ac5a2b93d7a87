//! Why a problem's files cannot be read.

use std::path::{Path, PathBuf};

use banrye_engine::{Error, ProblemError};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FormatError {
    #[error("{} is not valid: {why}", file.display())]
    Invalid { file: PathBuf, why: String },
    #[error("{} has {what}, which banrye does not support", place.display())]
    Unsupported { place: PathBuf, what: String },
    #[error("cannot read the samples in {}: {why}; download them again", file.display())]
    InvalidSamples { file: PathBuf, why: String },
    #[error(
        "{} is a link to {}, outside the problem's folder, and was not read; if you trust it, pass --allow with that path, or put a copy in the link's place",
        link.display(), target.display()
    )]
    LinkLeadsOut { link: PathBuf, target: PathBuf },
    #[error("{file}: {why}")]
    UnknownLanguage { file: String, why: String },
    #[error("{} has no CASE.in file; --corpus takes CASE.in with CASE.out or CASE.ans", .0.display())]
    NoPairs(PathBuf),
}

impl FormatError {
    pub fn invalid(file: &Path, why: impl ToString) -> Error {
        let (file, why) = (file.into(), why.to_string());
        Self::Invalid { file, why }.into()
    }

    pub fn unsupported(place: &Path, what: &str) -> Error {
        let (place, what) = (place.into(), what.into());
        Self::Unsupported { place, what }.into()
    }
}

impl From<FormatError> for Error {
    fn from(error: FormatError) -> Self {
        match error {
            FormatError::Invalid { .. } => Self::Problem(ProblemError::new(error, ())),
            _ => Self::cannot_run(error),
        }
    }
}
