//! What a validator, a parser or the constraints hold against an input.

use std::fmt;

use banrye_rules::constraints::error::ConstraintsError;

/// Why a text is no valid input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Complaint {
    Validator { file: String, words: String },
    Parser(String),
    Constraints(ConstraintsError),
}

impl fmt::Display for Complaint {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Validator { file, words } => write!(formatter, "{file} says: {words}"),
            Self::Parser(words) => formatter.write_str(words),
            Self::Constraints(error) => error.fmt(formatter),
        }
    }
}
