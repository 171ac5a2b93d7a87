//! How a checker is called and how it says its verdict. Outside a package nothing declares that,
//! so it is found out by asking the checker.

use banrye_engine::Error;
use banrye_run::runner::Job;
use banrye_run::{End, Run};

use crate::formats::error::FormatError;
use crate::jury::helper::Helper;
use crate::jury::validator::KATTIS_YES;
use banrye_engine::judge::RunMode;

const KATTIS_NO: i32 = 43;
const TESTLIB_POINTS: i32 = 7;
/// An output that no checker should take, nor be able to read a number from.
const NONSENSE: &[u8] = b"?-987654321\n";

/// An uncaught exception exits with 1 as a rejection does, and is no ruling.
const CRASHES: [&str; 4] = [
    "Traceback (most recent call last)",
    "Exception in thread",
    "\nNode.js v",
    "\ngoroutine ",
];
const FAILED_ASSERTIONS: [&str; 5] = [
    "AssertionError",
    ": Assertion ",
    "Assertion failed",
    "assertion failed",
    "assertion `left",
];
/// What runtimes say when a token is missing, or is no number.
const READING_ERRORS: [&str; 17] = [
    "StopIteration",
    "EOFError",
    "IndexError",
    "ValueError",
    "NoSuchElementException",
    "InputMismatchException",
    "NumberFormatException",
    "IndexOutOfBoundsException",
    "NullPointerException",
    "std::invalid_argument",
    "std::out_of_range",
    "ParseIntError",
    "ParseFloatError",
    "on a `None` value",
    "index out of",
    "properties of undefined",
    "to a BigInt",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Convention {
    /// Input, output and answer; the exit status says. It is testlib's.
    ExitStatus,
    /// Input, answer and a feedback folder, with the output on standard input; 42 or 43.
    Kattis,
    /// Input, answer and output; a score on standard output.
    Cms,
    /// The same, with the files in testlib's order.
    Score,
}

/// What a checker's run says.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Response {
    Right,
    Wrong,
    /// `full` is the most that its convention usually gives.
    Scored {
        earned: f64,
        full: Option<f64>,
    },
    /// It died reading one of its files.
    CannotRead,
    Failed,
}

/// One question to a checker.
#[derive(Clone, Copy)]
pub(super) struct Question<'a> {
    pub input: &'a [u8],
    pub answer: &'a [u8],
    pub output: &'a [u8],
}

impl Convention {
    pub fn run(
        self,
        checker: &Helper,
        question: Question<'_>,
        mode: RunMode,
    ) -> Result<Run, Error> {
        self.run_reading(checker, question, question.output, mode)
    }

    /// A checker that gives scores says 42 to a poor output too, so its word would mislead.
    pub fn run_refusing_scores(
        self,
        checker: &Helper,
        question: Question<'_>,
    ) -> Result<Run, Error> {
        checker.build()?;
        let (run, files) = self.with_job(checker, question, question.output, |job| {
            (checker.build_in_background()?).run_for_files(job, &checker.context.limits)
        })?;
        match ["score.txt", "score_multiplier.txt"]
            .iter()
            .any(|it| files.contains_key(*it))
        {
            true => Err(FormatError::unsupported(
                checker.name().as_ref(),
                "scores of its own",
            )),
            false => Ok(run),
        }
    }

    fn run_reading(
        self,
        checker: &Helper,
        question: Question<'_>,
        stdin: &[u8],
        mode: RunMode,
    ) -> Result<Run, Error> {
        let mode = if mode == RunMode::Final {
            mode
        } else {
            RunMode::Quick
        };
        self.with_job(checker, question, stdin, |job| checker.run(job, mode))
    }

    fn with_job<T>(
        self,
        checker: &Helper,
        question: Question<'_>,
        stdin: &[u8],
        run: impl FnOnce(Job<'_>) -> T,
    ) -> T {
        let [input, output, answer] = [
            ("{input}", "input"),
            ("{output}", "output"),
            ("{answer}", "answer"),
        ];
        let feedback = ("{feedback}", "./");
        let names = match self {
            _ if names_its_files(checker) => &[input, output, answer, feedback][..],
            Self::ExitStatus | Self::Score => &[input, output, answer],
            Self::Kattis => &[input, answer, feedback],
            Self::Cms => &[input, answer, output],
        };
        let job = Job {
            arguments: &checker.arguments(names),
            files: &[
                ("input", question.input),
                ("output", question.output),
                ("answer", question.answer),
            ],
            message_file: (self == Self::Kattis).then_some("judgemessage.txt"),
            ..Job::on(stdin)
        };
        run(job)
    }

    pub fn read(self, run: &Run) -> Response {
        let says = |signs: &[&str]| signs.iter().any(|sign| run.stderr.contains(sign));
        let number_after = |mark: &str| {
            let (_, rest) = run.stderr.split_once(mark)?;
            rest.split([' ', '\n', ')']).next()?.parse().ok()
        };
        let stated = match (self, run.end) {
            (Self::Kattis, End::Exited(KATTIS_YES)) => Some(Response::Right),
            (Self::Kattis | Self::ExitStatus, End::Exited(KATTIS_NO))
                if !says(&["partially correct ("]) =>
            {
                Some(Response::Wrong)
            }
            (Self::Cms | Self::Score, _) => score(run).map(|earned| Response::Scored {
                earned,
                full: Some(1.0),
            }),
            // testlib exits with the score itself, which may look like any other status.
            (Self::ExitStatus, End::Exited(_))
                if let Some(earned) = number_after("partially correct (") =>
            {
                Some(Response::Scored {
                    earned,
                    full: Some(100.0),
                })
            }
            (Self::ExitStatus, End::Exited(0 | KATTIS_YES)) => Some(Response::Right),
            (Self::ExitStatus, End::Exited(TESTLIB_POINTS)) => {
                number_after("points ").map(|earned| Response::Scored { earned, full: None })
            }
            (Self::ExitStatus, End::Exited(1 | 2)) if !says(&CRASHES) => Some(Response::Wrong),
            _ => None,
        };
        stated.unwrap_or(match () {
            () if says(&FAILED_ASSERTIONS) && self != Self::Kattis => Response::Wrong,
            () if says(&READING_ERRORS) => Response::CannotRead,
            () => Response::Failed,
        })
    }

    /// The convention that one question shows, and whether it shows it for certain. Only an output
    /// that the checker accepts in some way can.
    pub fn detect(checker: &Helper, question: Question<'_>) -> Result<(Self, bool), Error> {
        if checker
            .source
            .arguments
            .iter()
            .any(|word| word.contains("{feedback}"))
        {
            return Ok((Self::Kattis, true));
        }
        let run = |convention: Self, output, stdin| {
            convention.run_reading(
                checker,
                Question { output, ..question },
                stdin,
                RunMode::Quick,
            )
        };
        let output = question.output;
        let usual = run(Self::ExitStatus, output, output)?;
        if let Some(earned) = score(&usual) {
            let scores_less = |run: &Run| score(run).is_some_and(|other| other < earned);
            let on_nonsense = run(Self::ExitStatus, NONSENSE, NONSENSE)?;
            let convention = match () {
                () if scores_less(&run(Self::Cms, NONSENSE, NONSENSE)?) => Self::Cms,
                () if scores_less(&on_nonsense) => Self::Score,
                // Then the number is only a comment, such as the size of an error.
                () if Self::ExitStatus.read(&on_nonsense) == Response::Wrong => Self::ExitStatus,
                () if (0.0..=1.0).contains(&earned) => return Ok((Self::Cms, earned > 0.0)),
                () => Self::ExitStatus,
            };
            return Ok((convention, true));
        }
        let says_yes = |run: &Run| run.end == End::Exited(KATTIS_YES);
        let is_accepted = matches!(
            Self::ExitStatus.read(&usual),
            Response::Right | Response::Scored { .. }
        );
        if names_its_files(checker) || (is_accepted && !says_yes(&usual)) {
            return Ok((Self::ExitStatus, is_accepted));
        }
        // A Kattis checker takes a folder for its third file, and minds its standard input.
        let kattis = run(Self::Kattis, output, output)?;
        Ok(match kattis.end {
            End::Exited(KATTIS_YES) if !says_yes(&run(Self::Kattis, output, NONSENSE)?) => {
                (Self::Kattis, true)
            }
            End::Exited(KATTIS_NO) if !is_accepted => (Self::Kattis, false),
            // In testlib's order, it has compared the output with itself.
            End::Exited(KATTIS_NO)
                if output != question.answer
                    && !says_yes(&run(Self::ExitStatus, output, NONSENSE)?) =>
            {
                (Self::Kattis, true)
            }
            _ if is_accepted => (Self::ExitStatus, true),
            _ if score(&run(Self::Cms, output, output)?).is_some() => (Self::Cms, false),
            _ => (Self::ExitStatus, false),
        })
    }
}

fn names_its_files(checker: &Helper) -> bool {
    let is_named = |name| {
        checker
            .source
            .arguments
            .iter()
            .any(|word| word.contains(name))
    };
    ["{input}", "{output}", "{answer}"]
        .into_iter()
        .any(is_named)
}

/// The number that is all of the first line, as CMS wants it.
fn score(run: &Run) -> Option<f64> {
    let first = run.stdout.split(|&byte| byte == b'\n').next()?;
    let score: f64 = str::from_utf8(first).ok()?.trim().parse().ok()?;
    (run.succeeded() && score.is_finite()).then_some(score)
}
