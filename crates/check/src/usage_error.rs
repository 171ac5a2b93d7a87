//! What was asked for, but cannot be done.

use std::collections::BTreeSet;
use std::fmt;
use std::path::PathBuf;

use banrye_engine::Error;

use crate::invalid_input::Complaint;
use banrye_rules::constraints::error::ConstraintsError;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum UsageError {
    UnknownProblem {
        typed: String,
    },
    NotInArchive {
        archive: PathBuf,
        folder: String,
    },
    /// Something else stands where the archive is kept.
    NotOurClone(PathBuf),
    EditedArchive {
        folder: PathBuf,
        edit: String,
    },
    /// `--junit` names a file that holds something else.
    NotOurReport(PathBuf),
    /// The repository that was fetched holds no problems.
    NotAnArchive {
        address: String,
    },
    /// Only this problem was named.
    NoSolution(String),
    ProblemNotFirst(PathBuf),
    /// No problem was named, and this solution does not say which it solves.
    Unnumbered {
        file: PathBuf,
        doubt: WhyUnnumbered,
    },
    NothingScanned(PathBuf),
    NoTestlib {
        path: PathBuf,
    },
    /// `place` is a file or a line, if the input is not simply the one given.
    InvalidInput {
        place: Option<String>,
        complaint: Complaint,
    },
    /// They were typed, if there is no file.
    InvalidConstraints {
        file: Option<String>,
        error: ConstraintsError,
    },
    /// `--input` was given this file's name.
    FileForConstraints(String),
    LineTooLong {
        number: u64,
    },
    UnknownSolver {
        problem: String,
        name: String,
        known: Vec<String>,
    },
    /// A built-in problem has no use for this option.
    NotForBuiltIn {
        problem: &'static str,
        option: &'static str,
    },
    NoExplanations,
    /// The contestant's tool says that the problem is interactive.
    NoInteractor,
    /// This solution was given as its own reference.
    OwnReference(PathBuf),
    NoSamples(PathBuf),
    /// The folder also has a solution to another problem.
    WhoseSamples {
        place: PathBuf,
        neighbour: String,
    },
    NoGuess,
    /// A function has no examples to be scanned with.
    NoStatement,
    RulesExist(PathBuf),
    CheckerExists(PathBuf),
    /// No input of this problem has an answer that can be relied on.
    NothingAnswered(String),
    NoReference {
        problem: String,
    },
    NoGenerator {
        problem: String,
    },
    NoInputs {
        problem: String,
        has_reference: bool,
    },
    /// The options leave none of the problem's cases.
    NoCases {
        problem: String,
    },
}

/// Why a file has no BOJ number.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum WhyUnnumbered {
    NoNumber,
    Several(BTreeSet<u32>),
    OtherJudge(&'static str),
    FunctionStyle,
    Helper,
}

impl fmt::Display for UsageError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&describe(self))
    }
}

impl std::error::Error for UsageError {}

impl From<UsageError> for Error {
    fn from(error: UsageError) -> Self {
        Self::cannot_run(error)
    }
}

const PROBLEM_FIRST: &str = "the problem comes first, as in `banrye check 1072 Main.java`";

pub fn why_unnumbered(doubt: &WhyUnnumbered) -> String {
    match doubt {
        WhyUnnumbered::NoNumber => "there is no BOJ number in its path or first lines".into(),
        WhyUnnumbered::Several(numbers) => {
            let numbers: Vec<_> = numbers.iter().map(u32::to_string).collect();
            format!("it could be for {}", numbers.join(" or "))
        }
        WhyUnnumbered::OtherJudge(name) => format!("it seems to be for {name}, not BOJ"),
        WhyUnnumbered::FunctionStyle => "it is a function for another judge to call".into(),
        WhyUnnumbered::Helper => "its name suggests a generator or a checker".into(),
    }
}

fn describe(error: &UsageError) -> String {
    match error {
        UsageError::NoStatement => "it is a function for another judge to call, and no statement with examples lies beside it".into(),
        UsageError::UnknownProblem { typed } if typed.bytes().all(|byte| byte.is_ascii_digit()) => {
            format!(
                "{typed} is not built in; `banrye archive fetch` gets most of BOJ's problems (or name a clone with --archive), and `banrye stress` tests against your own reference"
            )
        }
        UsageError::UnknownProblem { typed } if typed.ends_with(".yaml") || typed.ends_with(".xml") => {
            format!("{typed} is one file of a problem; name the folder that holds it")
        }
        UsageError::UnknownProblem { typed } => format!(
            "{typed} is neither a folder nor a built-in problem (see `banrye list`); {PROBLEM_FIRST}"
        ),
        UsageError::NotInArchive { archive, folder } => format!(
            "the archive {} has no folder testcase/{folder}\n`banrye archive fetch` gets the newest, and `banrye stress` tests against your own reference",
            archive.display()
        ),
        UsageError::NotOurClone(folder) => format!(
            "{} is not a whole clone made by `banrye archive fetch`, so it is left as it is; use it with --archive, or move it away and fetch again",
            folder.display()
        ),
        UsageError::EditedArchive { folder, edit } => format!(
            "the archive in {} has been edited ({edit}), so it is left as it is; undo that, or move the folder away and fetch again",
            folder.display()
        ),
        UsageError::NotOurReport(file) => format!(
            "{} is not an earlier report of banrye's, so it is left as it is; give the report another name",
            file.display()
        ),
        UsageError::NotAnArchive { address } => {
            format!("{address} has no folder testcase/boj, so it is not an archive of problems; give the address of a copy of testcase-ac")
        }
        UsageError::NoSolution(problem) => format!(
            "name a SOLUTION after {problem}, as in `banrye check 1072 Main.java`; `banrye scan` checks a whole folder of them"
        ),
        UsageError::ProblemNotFirst(problem) => {
            format!("{} is not a solution; {PROBLEM_FIRST}", problem.display())
        }
        UsageError::Unnumbered { file, doubt } => format!(
            "cannot tell which problem {} solves: {}; name it first, as in `banrye check 1072 Main.java`",
            file.display(),
            why_unnumbered(doubt)
        ),
        UsageError::NothingScanned(folder) => format!(
            "no solution in {} could be checked; follow the reason given for each file, or name another folder",
            folder.display()
        ),
        UsageError::FileForConstraints(file) => format!(
            "--input takes the input's rules themselves, but {file} is a file; pass a file of rules \
             with --constraints, or one input with --case-file"
        ),
        UsageError::NoTestlib { path } => format!(
            "there is no testlib.h at {}; correct --testlib",
            path.display()
        ),
        UsageError::InvalidInput {
            place: None,
            complaint: Complaint::Parser(words),
        } => words.clone(),
        UsageError::InvalidInput { place, complaint } => {
            format!(
                "{} is not valid; {}",
                place.as_deref().unwrap_or("the input"),
                complaint
            )
        }
        UsageError::InvalidConstraints { file, error } => {
            let place = file.as_deref().unwrap_or("--input");
            format!("in {place}, {error}")
        }
        UsageError::LineTooLong { number } => {
            format!("line {number} is longer than the limit of 1 MB; put one input on each line")
        }
        UsageError::UnknownSolver {
            problem,
            name,
            known,
        } => {
            format!(
                "{problem} has no solver or reference {name:?}; it has {}",
                known.join(", ")
            )
        }
        UsageError::NotForBuiltIn { problem, option } => {
            format!(
                "{problem} is built in, with its own inputs and exact answers; leave out {option}"
            )
        }
        UsageError::NothingAnswered(problem) => {
            format!("no valid input of {problem} could be answered; pass --reference, or --input")
        }
        UsageError::NoSamples(place) => format!(
            "no samples were found for `{}`; name the solution that your tool saved them for, a folder of CASE.in files with --samples, or to `draft` a --statement that has them under \"Sample Input\" or \"Examples\"",
            place.display()
        ),
        UsageError::WhoseSamples { place, neighbour } => format!(
            "the samples in {0} may be those of {neighbour}; if they are this problem's, pass --samples {0}",
            place.display()
        ),
        UsageError::NoGuess => format!(
            "the input's layout cannot be told from its samples, which must be text of at most {} KB; describe it with --input, or pass --generator",
            banrye_rules::guess::MOST_BYTES >> 10
        ),
        UsageError::CheckerExists(file) => format!(
            "{} exists, and is left as it is; pass it with --checker, or rename it to draft another",
            file.display()
        ),
        UsageError::RulesExist(file) => format!(
            "{} exists, and is left as it is; rename it to draft another, and give the renamed one to --constraints",
            file.display()
        ),
        UsageError::OwnReference(file) => format!(
            "{} is its own reference, and would agree with itself on every input; pass another program with --reference, or none to look only for crashes and time-outs",
            file.display()
        ),
        UsageError::NoInteractor => "your contest tool has saved this problem as interactive; pass a program that plays the judge with --interactor".into(),
        UsageError::NoExplanations => {
            "a problem folder has no explanations; leave out --explain".into()
        }
        UsageError::NoReference { problem } => format!(
            "{problem} has no reference (correct*); add one, or pass --reference. `banrye check` can run without one"
        ),
        UsageError::NoGenerator { problem } => format!(
            "{problem} has no generator (generator*) and no rules to draw from; pass --input or --generator"
        ),
        UsageError::NoInputs {
            problem,
            has_reference,
        } => format!(
            "{problem} has {}no generator, no samples and no fixed case; describe its input with --input, or pass --generator or --corpus",
            if *has_reference {
                ""
            } else {
                "no reference (correct*), "
            }
        ),
        UsageError::NoCases { problem } => {
            format!(
                "--only or --shard leaves no case of {problem} to run; leave the option out, or give it another value"
            )
        }
    }
}
