//! Why a search has earned neither a pass nor a fault, and what would settle it.

use std::fmt;

use crate::formats::ledger::Unread;
use crate::jury::note::{LaxSign, ReferenceFailure};
use crate::wording::{amount, counted, grouped};
use banrye_engine::ProblemError;
use banrye_engine::input::case::Case;
use banrye_engine::input::quantity::Amount;

#[derive(Clone, Debug)]
pub enum Doubt {
    /// The statement may rule out the finding.
    MayBeInvalid(LaxSign),
    /// An archive's reference disagrees, and nothing else does.
    LoneReference {
        reference: String,
    },
    /// It failed, but the judge could not vouch for the answer.
    DroppedDisagreement {
        why: ProblemError,
    },
    /// Its decimals agree with the answer's to only so many places.
    Rounding {
        places: u8,
    },
    Unrepeated,
    NearTimeLimit,
    UntriedRuntime {
        runtime: &'static str,
        why: String,
    },
    UncheckedOverflow,
    GuessedRules,
    /// A function's rules are a guess, for these sentences and the lack of these bounds.
    UnreadStatement {
        unread: Vec<String>,
        unbounded: Vec<String>,
        /// Whether the brute force has refused some input.
        has_refused: bool,
    },
    /// Only the reference is a function, and the solution failed its first case.
    ProgramAmongFunctions,
    /// A function's statement allows more than one result, in these words.
    SeveralAnswers {
        sentence: String,
    },
    LaxChecker {
        file: String,
    },
    ReferenceFails(ReferenceFailure),
    /// Parts of a package that could change the verdict.
    UncheckedParts(Vec<Unread>),
    OwnReference,
    NoOutput,
    NoCase(Remedy),
    StoredCasesLeft(Remedy),
    NoReference {
        checked: u64,
    },
    CheckerNeedsAnswer {
        checked: u64,
    },
    ReferenceTooSlow {
        checked: u64,
        reference: String,
    },
    TooFewInputs {
        checked: u64,
        needed: u64,
        remedy: Remedy,
    },
    BoundUnreached {
        name: String,
        high: Amount,
        most: Amount,
        remedy: Remedy,
    },
    NoLargeInput(Remedy),
    /// It is labelled as wrong, and passed.
    NotCaught,
}

/// What would bring the evidence that is missing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Remedy {
    QuickerHelper(String),
    MoreCases,
    LongerTime,
    LongTime,
    LongTimeOrFasterReference,
    MoreInputs,
    WiderInputs,
    LargeInputs,
}

impl Doubt {
    /// Its name in JSON reports, which stays the same in every release.
    pub fn code(&self) -> &'static str {
        match self {
            Self::GuessedRules
            | Self::UnreadStatement { .. }
            | Self::MayBeInvalid(LaxSign::GuessedRules) => "guessed_rules",
            Self::MayBeInvalid(LaxSign::OpenSize) => "open_size",
            Self::MayBeInvalid(_) => "lax_rules",
            Self::LoneReference { .. } => "lone_reference",
            Self::DroppedDisagreement { .. } => "dropped_disagreement",
            Self::ProgramAmongFunctions => "program_among_functions",
            Self::SeveralAnswers { .. } => "several_answers",
            Self::Rounding { .. } => "rounding",
            Self::Unrepeated => "unrepeated",
            Self::NearTimeLimit => "near_time_limit",
            Self::UntriedRuntime { .. } => "untried_runtime",
            Self::UncheckedOverflow => "unchecked_overflow",
            Self::LaxChecker { .. } => "lax_checker",
            Self::ReferenceFails(_) => "reference_fails",
            Self::UncheckedParts(_) => "unchecked_parts",
            Self::OwnReference => "own_reference",
            Self::NoOutput => "no_output",
            Self::NoCase(_) => "no_case",
            Self::StoredCasesLeft(_) => "stored_cases_left",
            Self::NoReference { .. } => "no_reference",
            Self::CheckerNeedsAnswer { .. } => "checker_needs_answer",
            Self::ReferenceTooSlow { .. } => "reference_too_slow",
            Self::TooFewInputs { .. } => "too_few_inputs",
            Self::BoundUnreached { .. } => "bound_unreached",
            Self::NoLargeInput(_) => "no_large_input",
            Self::NotCaught => "not_caught",
        }
    }

    /// The input that it is about, where that is no failure of the subject's.
    pub fn input(&self) -> Option<&Case> {
        match self {
            Self::ReferenceFails(failure) => Some(&failure.input),
            _ => None,
        }
    }

    /// Whether the reference is as much in doubt as the subject.
    pub fn is_of_answer(&self) -> bool {
        matches!(
            self,
            Self::LoneReference { .. }
                | Self::DroppedDisagreement { .. }
                | Self::Rounding { .. }
                | Self::SeveralAnswers { .. }
        )
    }
}

fn only_checked(count: u64) -> String {
    match count {
        0 => "No answer was checked".into(),
        few => format!("Only {} could be checked", counted(few, "answer")),
    }
}

impl fmt::Display for Doubt {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&match self {
            Self::MayBeInvalid(LaxSign::GuessedRules) => "Does the statement allow this input? banrye guessed the rules from the samples.\nIf it does, the fault is real.\nIf not, correct the rules, or make the brute force exit with status 43 on such an input.".into(),
            Self::MayBeInvalid(sign) => format!(
                "The statement may rule out this input, which banrye drew: {sign}. If it does not, the fault is real; if it does, tighten the rules."
            ),
            Self::LoneReference { reference } => format!(
                "Either may be wrong: {reference} comes from the archive, and nothing else confirms its answer. Work this input out by hand, or pass a brute force with --reference."
            ),
            Self::DroppedDisagreement { why } => format!(
                "No answer to this input can be relied on: {why}. Work it out by hand, or pass a brute force with --reference."
            ),
            Self::Rounding { places } => format!(
                "The outputs differ only in rounding, on no input by more than 1e-{places}. Pass the error that the statement allows, as in --tolerance 1e-{places}, or --compare tokens if it demands the same digits."
            ),
            Self::Unrepeated => "One run failed on this input, but fresh runs did not repeat the failure. Look for randomness or uninitialised memory.".into(),
            Self::NearTimeLimit => "The run is so near the time limit that it may pass on a faster machine. Make it quicker, or set an exact limit for this machine with --time-limit.".into(),
            Self::UntriedRuntime { runtime, why } => format!("Judges offer {runtime}, which may be fast enough, but {why}."),
            Self::UncheckedOverflow => "The program overflows only on inputs whose answers were not checked. Use a wider type or, if the overflow is meant, pass a faster --reference.".into(),
            Self::GuessedRules => "The rules are guessed. Give the statement's with --input, or check the file that `banrye draft` writes and delete its `# unsure` comments.".into(),
            Self::UnreadStatement { unread, unbounded, has_refused } => format!(
                "The rules are a guess, so an input may be one that the statement forbids.\n{}{}\
                 Describe every parameter with --input or in constraints.txt{}.",
                String::from_iter(unread.iter().map(|it| format!("Not read: \"{it}\"\n"))),
                String::from_iter((!unbounded.is_empty()).then(|| format!("No bound was found for {}.\n", unbounded.join(", ")))),
                if *has_refused { "" } else { ", and let the brute force exit with 43 on an input that breaks a promise" }
            ),
            Self::ProgramAmongFunctions => "The reference is a function and the solution is a program, which may expect another input. It is given a JSON value a line, and must print its result as JSON.".into(),
            Self::SeveralAnswers { sentence } => format!(
                "Both may be right, since the statement says \"{sentence}\". Pass a --checker that tells."
            ),
            Self::LaxChecker { file } => format!("{file} accepts nonsense too. Make it exit with status 1 on a wrong output; what it prints does not count."),
            Self::ReferenceFails(ReferenceFailure { file, words, is_past_some_size: true, .. }) => format!(
                "The reference crashes past some size, so larger inputs went unchecked: {file} fails on this input with {words}. Fix the reference, or lower the bounds in the rules."
            ),
            Self::ReferenceFails(ReferenceFailure { file, words, .. }) => format!(
                "The reference {file} fails on this input, so its answer was not checked: {words}. Fix the reference or, if the statement forbids the input, tighten the rules."
            ),
            Self::UncheckedParts(parts) => format!(
                "{} That could change the verdict; correct or remove the parts named here, or check them with the package's own tool.",
                Vec::from_iter(parts.iter().map(Unread::to_string)).join(" ")
            ),
            Self::OwnReference => "It is the problem's only reference, so it was compared with itself. Pass another program with --reference.".into(),
            Self::NoOutput => "It printed nothing on any input. A program must read standard input and print its answer; if it only defines a function, make it call that.".into(),
            Self::NoCase(remedy) => format!("No case has run; {remedy}."),
            Self::StoredCasesLeft(remedy) => format!("Some stored cases have not run; {remedy}."),
            Self::NoReference { checked } => format!(
                "{}, since there is no reference. Pass a brute force with --reference.",
                only_checked(*checked)
            ),
            Self::CheckerNeedsAnswer { checked } => format!(
                "{}: the checker needs a right answer beside the output. Pass --reference.",
                only_checked(*checked)
            ),
            Self::ReferenceTooSlow { checked, reference } => format!(
                "{}: the inputs are too large for {reference}. Allow smaller ones, or pass a faster --reference.",
                only_checked(*checked)
            ),
            Self::TooFewInputs { checked, needed, remedy } => format!(
                "Answers were checked on only {}, of the {} that a pass needs; {remedy}.",
                counted(*checked, "distinct input"),
                grouped(*needed)
            ),
            Self::BoundUnreached { name, high, most, remedy } => format!(
                "The search took {name} only up to {}, and the rules allow {}; {remedy}.",
                amount(*high),
                amount(*most)
            ),
            Self::NoLargeInput(remedy) => format!("No input of the largest size was judged; {remedy}."),
            Self::NotCaught => "It is labelled as wrong, but fails no input that was found; raise --time, or add a failing input with --corpus.".into(),
        })
    }
}

impl fmt::Display for Remedy {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::QuickerHelper(helper) => {
                return write!(
                    formatter,
                    "the time ran out while {helper} was still running. Make it quicker, or give a longer --time"
                );
            }
            Self::MoreCases => "give more --cases",
            Self::LongerTime => "give a longer --time, or leave that option out",
            Self::LongTime => "the runs are slow. Allow more time, as with --time 5m",
            Self::LongTimeOrFasterReference => {
                "the solution or the reference is slow. Allow more time, as with --time 5m, or pass a faster reference"
            }
            Self::MoreInputs => "the problem has no other inputs. Describe more with --input, or pass --generator",
            Self::WiderInputs => {
                "the search only repeats those. Describe more with --input, or pass a --generator with a wider range"
            }
            Self::LargeInputs => "pass a --generator that prints large inputs",
        })
    }
}
