//! What the jury has to say about the problem itself, and about a finding.

use std::fmt;

use banrye_engine::Error;
use banrye_engine::input::case::Case;

use crate::formats::error::FormatError;
use crate::jury::error::FileError;

#[derive(Clone, Debug)]
pub enum Note {
    /// A file that cannot run on this machine.
    LeftOut {
        file: String,
        why: Error,
    },
    NoReference {
        has_answers: bool,
    },
    OnlyFixedCases,
    /// A saved sample, which is run all the same.
    SampleOutsideRules {
        file: String,
        why: String,
    },
    FromReader(String),
    /// Every seed gives this generator's one input.
    ConstantGenerator {
        file: String,
    },
    /// The same seed gave two inputs.
    UnseededGenerator {
        file: String,
    },
    /// Saved findings of other problems, which were not run.
    ForeignPairs {
        count: u64,
    },
    /// A stored input that was refused before the search.
    Skipped(FileError),
}

/// The line of a compiler's complaint that says most.
pub fn first_error(complaint: &str) -> &str {
    let mut lines = complaint.lines().map(str::trim);
    (lines
        .clone()
        .find(|it| it.contains("rror"))
        .or(lines.next()))
    .unwrap_or_default()
}

/// Why a program cannot run here, in one line and without its name.
pub fn why_left_out(error: &Error) -> String {
    match (error.cause(), error.cause()) {
        (Some(FormatError::UnknownLanguage { why, .. }), _) => why.clone(),
        (_, Some(FileError::DoesNotCompile { message, .. })) => {
            format!("it does not compile here ({})", first_error(message))
        }
        _ => error.to_string(),
    }
}

impl Note {
    pub fn describe(&self) -> String {
        match self {
        Self::LeftOut { file, why } => format!("{file} is left out: {}.", why_left_out(why)),
        Self::NoReference { has_answers: true } => {
            "There is no reference, so only cases with a stored answer have their answers checked; pass --reference to check the rest.".into()
        }
        Self::NoReference { has_answers: false } => {
            "There is no reference, so answers went unchecked: only crashes, time and memory were judged. Pass --reference to check them.".into()
        }
        Self::FromReader(words) => words.clone(),
        Self::SampleOutsideRules { file, why } => format!("{file} is outside the rules: {why}."),
        Self::OnlyFixedCases => {
            "There is no generator, so only the fixed cases can run; --input describes more.".into()
        }
        Self::ConstantGenerator { file } => format!("{file} ignores its seed: it always prints the same input."),
        Self::UnseededGenerator { file } => format!(
            "{file} ignores its seed, or uses the clock too: the same seed gave two inputs. Seed its random numbers from its first argument."
        ),
        Self::ForeignPairs { count } => format!("Left out {count} pair{} saved for other problems.", if *count == 1 { "" } else { "s" }),
        Self::Skipped(why) => format!("Skipped 1 input: {why}."),
    }
    }
}

/// What a pass must reckon with.
#[derive(Clone, Debug, Default)]
pub struct Review {
    pub notes: Vec<Note>,
    pub has_guessed_rules: bool,
    /// The checker, if it accepts nonsense as an output.
    pub lax_checker: Option<String>,
    pub reference_failure: Option<ReferenceFailure>,
}

/// The smallest valid input that nothing answered, because the reference crashed or hung.
#[derive(Clone, Debug)]
pub struct ReferenceFailure {
    pub input: Case,
    pub file: String,
    pub words: String,
    /// Whether the input is larger than any that the reference has answered.
    pub is_past_some_size: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Grounds {
    pub lax_sign: Option<LaxSign>,
    pub support: Support,
}

/// What there is beside the word of an archive's reference.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Support {
    /// A stored answer, a second reference or a checker; or the finding needs no reference's word.
    #[default]
    Independent,
    /// The reference reproduces the stored answers, so it solves this problem.
    Samples,
    Nothing,
}

/// A sign that a drawn input obeys the rules as they were given, but not the statement.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum LaxSign {
    GuessedRules,
    OpenSize,
    ValidatorOverflows,
    ResultTooLarge,
    NoReference,
    ReferenceRefuses { file: String },
    ReferenceCannotAnswer { file: String },
    ReferenceFailsOnOthers { failure: String },
}

impl fmt::Display for LaxSign {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&match self {
            Self::GuessedRules => "the rules are guessed from the samples".into(),
            Self::OpenSize => {
                "the rules leave the input's size open, and the statement probably does not".into()
            }
            Self::ValidatorOverflows => "the validator's own arithmetic overflows on it".into(),
            Self::ResultTooLarge => {
                "its result does not fit the type that the function returns".into()
            }
            Self::NoReference => {
                "there is no reference to show that the input has an answer".into()
            }
            Self::ReferenceRefuses { file } => {
                format!(
                    "{file} refuses some inputs, and is too slow to say whether this one is valid"
                )
            }
            Self::ReferenceCannotAnswer { file } => {
                format!("{file} cannot answer it either, though it answers far larger ones")
            }
            Self::ReferenceFailsOnOthers { failure } => {
                format!("the reference fails on drawn inputs too ({failure})")
            }
        })
    }
}
