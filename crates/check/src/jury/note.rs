//! What a report should say about the problem itself.

use banrye_engine::Error;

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
    GuessedRules,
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
    /// It accepts nonsense as an output.
    LaxChecker {
        file: String,
    },
    /// The reference's crash on an input larger than any that it answers.
    CrashesPastSomeSize(FileError),
    /// Saved findings of other problems, which were not run.
    ForeignPairs {
        count: u64,
    },
    /// A stored input that was refused before the search.
    Skipped(FileError),
}

impl Note {
    /// Whether no pass can be declared in spite of it.
    pub fn leaves_no_verdict(&self) -> bool {
        matches!(
            self,
            Self::GuessedRules | Self::LaxChecker { .. } | Self::CrashesPastSomeSize(_)
        )
    }

    pub fn describe(&self) -> String {
        match self {
        Self::LeftOut { file, why } => match why.cause() {
            Some(FormatError::UnknownLanguage { why, .. }) => format!("{file} is left out: {why}."),
            _ => format!("{file} is left out: {why}."),
        },
        Self::NoReference { has_answers: true } => {
            "There is no reference, so only cases with a stored answer have their answers checked; pass --reference to check the rest.".into()
        }
        Self::NoReference { has_answers: false } => {
            "There is no reference, so answers went unchecked: only crashes, time and memory were judged. Pass --reference to check them.".into()
        }
        Self::FromReader(words) => words.clone(),
        Self::GuessedRules => "The rules are guessed. Give the statement's with --input, or check the file that `banrye draft` writes and delete its `# unsure` comments.".into(),
        Self::SampleOutsideRules { file, why } => format!("{file} is outside the rules: {why}."),
        Self::OnlyFixedCases => {
            "There is no generator, so only the fixed cases can run; --input describes more.".into()
        }
        Self::ConstantGenerator { file } => format!("{file} ignores its seed: it always prints the same input."),
        Self::UnseededGenerator { file } => format!(
            "{file} ignores its seed, or uses the clock too: the same seed gave two inputs. Seed its random numbers from its first argument."
        ),
        Self::LaxChecker { file } => format!("{file} accepts nonsense too. Make it reject by its exit status, such as 1, not by what it prints."),
        Self::CrashesPastSomeSize(crash) => format!("The reference crashes past some size, where nothing was checked; mend it, or narrow the rules. {crash}."),
        Self::ForeignPairs { count } => format!("Left out {count} pair{} saved for other problems.", if *count == 1 { "" } else { "s" }),
        Self::Skipped(why) => format!("Skipped 1 input: {why}."),
    }
    }
}
