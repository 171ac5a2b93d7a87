//! Constraints as a part of a problem.

use crate::formats::description::ConstraintsSource;
use crate::invalid_input::Complaint;
use crate::jury::error::FileError;
use crate::usage_error::UsageError;
use banrye_engine::Error;
use banrye_rules::constraints::Constraints;
use banrye_rules::constraints::error::ConstraintsError;
use banrye_rules::guess::UNSURE;
use banrye_run::encoding::{decode, read_file};

/// Far above the language's own limit, which gives the better message.
const MOST_BYTES: u64 = 1 << 20;

pub(super) struct Stated {
    pub constraints: Constraints,
    /// Whether they are a guess, or a draft that nobody has checked.
    pub is_guessed: bool,
    pub source: ConstraintsSource,
}

impl ConstraintsSource {
    /// Whether banrye has just made them up.
    pub fn is_guess(&self) -> bool {
        matches!(self, Self::Guessed(_))
    }

    /// The rules as written, and whether they are a guess or an unchecked draft.
    pub fn text(&self) -> Result<(String, bool), Error> {
        let text = match self {
            Self::Typed(text) | Self::Guessed(text) => text.clone(),
            Self::GivenFile(path) | Self::InFolder(path) => decode(&read_file(path, MOST_BYTES)?),
        };
        let is_guessed = self.is_guess() || text.contains(UNSURE);
        Ok((text, is_guessed))
    }

    pub(super) fn read(&self) -> Result<Stated, Error> {
        let (text, is_guessed) = self.text()?;
        Ok(Stated {
            constraints: Constraints::parse(&text).map_err(|error| self.blame(error))?,
            is_guessed,
            source: self.clone(),
        })
    }

    fn blame(&self, error: ConstraintsError) -> Error {
        let file = match self {
            Self::Typed(_) | Self::Guessed(_) => None,
            Self::GivenFile(path) => Some(path.display().to_string()),
            Self::InFolder(path) => {
                let file = path.display().to_string();
                return FileError::InvalidConstraints { file, error }.into();
            }
        };
        UsageError::InvalidConstraints { file, error }.into()
    }
}

impl Stated {
    /// Constraints that reject a sample are most likely wrong about other inputs too.
    pub fn rejection_of_sample(&self, file: String, complaint: Complaint) -> Error {
        match self.source {
            ConstraintsSource::InFolder(_) => FileError::InvalidFile { file, complaint }.into(),
            _ => {
                let place = Some(file);
                UsageError::InvalidInput { place, complaint }.into()
            }
        }
    }
}
