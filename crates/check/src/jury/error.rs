//! What can be wrong with a problem, or with one of its inputs.

use std::fmt;

use crate::invalid_input::Complaint;
use banrye_engine::{Error, ProblemError};
use banrye_rules::constraints::error::ConstraintsError;

/// The start of a text, which is all that a message needs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Excerpt {
    pub start: String,
    /// The whole length, if the text goes on.
    pub bytes: Option<usize>,
}

impl Excerpt {
    pub fn of(text: &[u8]) -> Self {
        const SHOWN: usize = 120;
        let start = String::from_utf8_lossy(&text[..text.len().min(SHOWN)]);
        Self {
            start: start.trim_end().into(),
            bytes: (text.len() > SHOWN).then_some(text.len()),
        }
    }
}

/// What a problem's program was given.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Occasion {
    Nothing,
    Seed(u32),
    Input(Excerpt),
}

/// A program's name, and what it printed.
pub type Said = (String, Excerpt);

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FileError {
    InvalidConstraints {
        file: String,
        error: ConstraintsError,
    },
    DoesNotCompile {
        file: String,
        message: String,
    },
    Fails {
        file: String,
        occasion: Occasion,
        words: String,
        timed_out: bool,
    },
    /// The reference says that the input breaks a promise of the statement.
    Refuses {
        file: String,
        input: Excerpt,
    },
    /// A reference that should meet the limits does not, on inputs that banrye drew.
    TooSlow {
        file: String,
    },
    InvalidFile {
        file: String,
        complaint: Complaint,
    },
    InvalidAnswer {
        test: String,
        why: String,
    },
    PrintsInvalidInput {
        file: String,
        occasion: Occasion,
        complaint: Complaint,
    },
    /// No input is known or can be drawn. This one was tried.
    NothingValid {
        input: Excerpt,
        complaint: Complaint,
    },
    PrintsNothing {
        file: String,
    },
    /// A package's test, whose generator failed or could not be built.
    NotGenerated {
        test: String,
        why: String,
        is_of_machine: bool,
    },
    SilentReference {
        file: String,
    },
    IgnoresSeed {
        file: String,
    },
    GeneratorDoesNotRepeat {
        file: String,
    },
    StoredAnswerDiffers {
        stored: Said,
        reference: Said,
    },
    ReferencesDisagree {
        input: Excerpt,
        first: Said,
        other: Said,
    },
    /// The reference's answer is an accident. `words` are a sanitizer's, if one objected.
    UnsoundReference {
        input: Excerpt,
        reference: Said,
        words: Option<String>,
    },
    AnswerRefused {
        input: Excerpt,
        /// The reference, or the file that stores the answer.
        source: String,
        reason: String,
    },
    /// Several answers are right, and nothing can tell which.
    NoChecker {
        problem: String,
        input: Excerpt,
        expected: Excerpt,
        output: Excerpt,
    },
    NotCaught {
        file: String,
        cases: u64,
        seed: u64,
    },
}

impl FileError {
    pub fn unanswered(test: &str) -> Self {
        Self::NotGenerated {
            test: format!("the answer of {test}"),
            why: "no accepted submission can run here".into(),
            is_of_machine: true,
        }
    }

    pub fn is_time_out(&self) -> bool {
        matches!(
            self,
            Self::Fails {
                timed_out: true,
                ..
            }
        )
    }
}

impl From<FileError> for ProblemError {
    fn from(error: FileError) -> Self {
        let file = match &error {
            FileError::Fails { file, .. }
            | FileError::InvalidFile { file, .. }
            | FileError::PrintsInvalidInput { file, .. }
            | FileError::PrintsNothing { file } => Some(file.clone()),
            _ => None,
        };
        // A reference that crashes on most inputs may be given the wrong ones.
        let doubts_inputs = matches!(
            error,
            FileError::Fails {
                occasion: Occasion::Input(_),
                timed_out: false,
                ..
            }
        );
        let mut error = Self::new(error, file);
        error.advice_if_common = doubts_inputs.then_some(
            "If the statement forbids that input, correct the rules or the generator. In --input, `;` starts a \
             new line and `a[n]` is a list.",
        );
        error
    }
}

impl From<FileError> for Error {
    fn from(error: FileError) -> Self {
        Self::Problem(error.into())
    }
}

impl fmt::Display for FileError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&describe(self))
    }
}

impl std::error::Error for FileError {}

const COMPILER_LINES: usize = 12;

fn quoted(Excerpt { start, bytes }: &Excerpt) -> String {
    let more = bytes.map(|bytes| format!("… ({bytes} bytes)"));
    format!("{start:?}{}", more.unwrap_or_default())
}

fn on(occasion: &Occasion) -> String {
    match occasion {
        Occasion::Nothing => String::new(),
        Occasion::Seed(seed) => format!(" with seed {seed}"),
        Occasion::Input(input) => format!(" on the input {}", quoted(input)),
    }
}

fn describe(error: &FileError) -> String {
    match error {
        FileError::InvalidConstraints { file, error } => {
            format!("in {file}, {error}")
        }
        FileError::DoesNotCompile { file, message } => {
            let start: Vec<_> = message.lines().take(COMPILER_LINES).collect();
            format!("{file} does not compile:\n{}", start.join("\n"))
        }
        FileError::Fails {
            file,
            occasion,
            words,
            ..
        } => format!("{file} fails{}: {words}", on(occasion)),
        FileError::Refuses { file, input } => {
            format!(
                "{file} refuses {} as invalid, by exiting with status 43",
                quoted(input)
            )
        }
        FileError::TooSlow { file } => format!("{file} itself is too slow on such inputs"),
        FileError::InvalidFile { file, complaint } => {
            format!("{file} is not a valid input; {}", complaint)
        }
        FileError::PrintsInvalidInput {
            file,
            occasion,
            complaint,
        } => {
            format!(
                "{file}{} prints an invalid input; {}",
                on(occasion),
                complaint
            )
        }
        FileError::NothingValid { input, complaint } => format!(
            "no valid input could be drawn; banrye tried {}, and {complaint}. Fix the validator if it is wrong, or else give a sample or a generator",
            quoted(input)
        ),
        FileError::PrintsNothing { file } => {
            format!("{file} prints nothing; a generator must print its input to standard output")
        }
        FileError::InvalidAnswer { test, why } => {
            format!("the answer of {test} is not valid; {why}")
        }
        FileError::NotGenerated { test, why, .. } => {
            format!("{test} could not be generated: {why}")
        }
        FileError::SilentReference { file } => format!(
            "{file} prints nothing; a program must read standard input and print its answer, so if it and the solution only define a function, make each call it"
        ),
        FileError::IgnoresSeed { file } => format!(
            "{file} ignores its seed, and printed only one distinct input; seed its random numbers from its first argument"
        ),
        FileError::GeneratorDoesNotRepeat { file } => format!(
            "{file} does not repeat itself with the same seed; take all its randomness from the seed in its first argument"
        ),
        FileError::StoredAnswerDiffers {
            stored: (file, stored),
            reference: (name, answer),
        } => format!(
            "{file} stores the answer {}, but the reference {name} prints {}.\nIf several answers may be right, `banrye draft --checker` writes a checker to start from, which you pass with --checker.{} Otherwise one of the two is wrong.",
            quoted(stored),
            quoted(answer),
            match stored.start.contains('.') {
                true => " If the statement allows an error, pass it with --tolerance.",
                false => "",
            }
        ),
        FileError::ReferencesDisagree {
            input,
            first: (first, one),
            other: (other, another),
        } => {
            let [input, one, another] = [input, one, another].map(quoted);
            if first == other {
                format!(
                    "the reference {first} does not repeat itself on the input {input}: it prints {one}, then {another}; look for randomness or uninitialised memory in it"
                )
            } else {
                format!(
                    "the references disagree on the input {input}: {first} prints {one}, {other} prints {another}; fix or remove the wrong one, or pass --checker if both are right"
                )
            }
        }
        FileError::UnsoundReference {
            input,
            reference: (name, answer),
            words,
        } => format!(
            "the reference {name} {} on the input {}, so its answer {} cannot be trusted; fix it, or pass another with --reference",
            words
                .as_ref()
                .map_or("reads an uninitialised variable".into(), |words| format!(
                    "trips a sanitizer ({words})"
                )),
            quoted(input),
            quoted(answer)
        ),
        FileError::AnswerRefused {
            input,
            source,
            reason,
        } => format!(
            "the answer of {source} is refused on the input {}; {reason}",
            quoted(input)
        ),
        FileError::NoChecker {
            problem,
            input,
            expected,
            output,
        } => format!(
            "{problem} accepts several answers but has no checker, so {} cannot be judged against {} on the input {}; \
             pass --checker (`banrye draft --checker` starts one), or --tolerance (0 demands the same answer)",
            quoted(output),
            quoted(expected),
            quoted(input)
        ),
        FileError::NotCaught { file, cases, seed } => format!(
            "{file} is not caught by {cases} cases (seed {seed}); add a case or a generator that catches it, or raise --time"
        ),
    }
}
