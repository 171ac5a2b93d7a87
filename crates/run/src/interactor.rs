//! Runs a solution and an interactor, each confined, with the output of one as the other's input.
//!
//! What they say passes through banrye, which so has a transcript, knows who stopped first, and
//! spares each a broken pipe when the other has gone.

use std::ffi::OsString;
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::process::Stdio;
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use crate::fresh::{Process, TICK};
use crate::limits::Limits;
use crate::runner::{Job, Runner};
use crate::sys::Launch;
use crate::{End, Program, Run, cannot, diagnose, left_files};
use banrye_engine::input::case::Case;
use banrye_engine::sync::locked;
use banrye_engine::{Error, ProblemError};

/// When both have waited this long, neither is about to speak.
const DEADLOCK: Duration = Duration::from_millis(500);
const LIMITS: Limits = Limits::generous(Duration::from_secs(30));
/// Judges end a dialogue by the clock too, at about this many times the time limit.
const LONGEST_DIALOGUE: u32 = 2;
const LONGEST_TRANSCRIPT: usize = 64 << 10;

/// What runtimes say of a token that is not what was wanted, and of one that is not there.
const BAD_TOKEN: &str = "ValueError AssertionError NumberFormatException InputMismatchException";
const NO_TOKEN: &str =
    "EOFError StopIteration IndexError NoSuchElementException NullPointerException";
const CRASHES: [&str; 3] = [
    "Traceback (most recent",
    "Exception in thread",
    "\nNode.js v",
];

#[derive(Debug, thiserror::Error)]
#[error("the interactor {name} fails on the input {input:?}: {said}")]
struct InteractorFails {
    name: String,
    input: String,
    said: String,
}

/// How a package's format has a checker or an interactor called, and what its statuses mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Protocol {
    /// `input answer feedback`. 42 accepts, 43 rejects, and any other end is the judge's error.
    Kattis,
    /// `input output answer`. 0 accepts.
    Testlib,
}

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Solution,
    Interactor,
}

#[derive(Default)]
struct Log {
    /// Each line begins with who said it.
    transcript: Vec<u8>,
    last_speaker: Option<Side>,
    bytes: [usize; 2],
    closed_first: Option<Side>,
    /// Whether each side's last words have yet to fit into the other's input.
    is_writing: [bool; 2],
}

impl Log {
    fn add(&mut self, side: Side, bytes: &[u8]) {
        self.bytes[side as usize] += bytes.len();
        self.is_writing[side as usize] = true;
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            if self.transcript.len() > LONGEST_TRANSCRIPT {
                return;
            }
            let is_open = self.transcript.last().is_some_and(|&last| last != b'\n');
            if self.last_speaker.replace(side) != Some(side) || !is_open {
                self.transcript.extend(is_open.then_some(b'\n'));
                self.transcript
                    .extend([b"solution:   ", b"interactor: "][side as usize]);
            }
            self.transcript.extend(piece);
        }
    }
}

/// Passes on what one side prints, until it stops. Returns its output, and both ends of the other's
/// input, which stays open as long as the last is kept.
fn relay(side: Side, log: &Arc<Mutex<Log>>) -> io::Result<(PipeWriter, PipeReader, PipeWriter)> {
    let ((mut from, output), (input, mut to)) = (io::pipe()?, io::pipe()?);
    let (log, kept) = (Arc::clone(log), to.try_clone()?);
    thread::Builder::new().spawn(move || {
        let mut buffer = [0; 16 << 10];
        while let Ok(count @ 1..) = from.read(&mut buffer) {
            locked(&log).add(side, &buffer[..count]);
            // The other may have gone.
            let _ = to.write_all(&buffer[..count]);
            locked(&log).is_writing[side as usize] = false;
        }
        locked(&log).closed_first.get_or_insert(side);
    })?;
    Ok((output, input, kept))
}

#[derive(Clone, Copy, PartialEq)]
enum Ending {
    /// Each was waiting for the other: to read, or else for room to write.
    Deadlock {
        is_writing: bool,
    },
    /// The solution kept on talking.
    Endless,
    /// The solution failed while the interactor was waiting for it.
    CutShort,
    Ruled,
}

/// What came of one input.
pub(crate) struct Dialogue {
    /// The solution's, with the transcript as its output.
    pub run: Run,
    /// The interactor's words, if its refusal is the verdict.
    pub rejection: Option<String>,
    pub hint: Option<&'static str>,
    /// Why banrye ended the dialogue, if it did.
    pub stall: Option<&'static str>,
    /// What an interactor that accepted has written for the checker.
    pub for_checker: Option<Vec<u8>>,
}

/// Gives the content of the answer file for an input.
type Answers = dyn Fn(&Case) -> Result<Vec<u8>, Error> + Send + Sync;

/// The judge of an interactive problem.
pub struct Interactor {
    runner: Runner,
    arguments: Vec<OsString>,
    protocol: Option<Protocol>,
    answers: Box<Answers>,
}

impl Interactor {
    /// With no protocol it is called as testlib's are, if it is one, and otherwise as Kattis calls
    /// it, and the statuses of both are understood.
    pub fn new(
        program: Program,
        more_arguments: Vec<OsString>,
        protocol: Option<Protocol>,
        answers: Box<Answers>,
    ) -> Self {
        let files: &[_] = match protocol {
            Some(Protocol::Testlib) => &["input", "output", "answer"],
            None if program.source.contains("registerInteraction") => &["input", "output"],
            _ => &["input", "answer", "./"],
        };
        Self {
            arguments: files
                .iter()
                .map(OsString::from)
                .chain(more_arguments)
                .collect(),
            runner: Runner::new(program),
            protocol,
            answers,
        }
    }

    pub(crate) fn talk_to(
        &self,
        solution: &Runner,
        case: &Case,
        limits: &Limits,
    ) -> Result<Dialogue, Error> {
        let (input, answer) = (&*case.text, &(self.answers)(case)?);
        let job = Job {
            arguments: &self.arguments,
            files: &[("input", input), ("answer", answer)],
            message_file: Some("judgemessage.txt"),
            ..Job::default()
        };
        let (log, watched) = (Arc::default(), solution.program.watched(limits));
        let (verdict, (mut run, ending, mut files)) =
            self.runner.with_launch(job, &LIMITS, |interactor| {
                let scratch = left_files::scratch_of(&interactor);
                let (run, (verdict, ending)) =
                    solution.with_launch(Job::default(), limits, |own| {
                        let ([run, verdict], ending) = converse([own, interactor], &watched, &log)?;
                        Ok((run, (verdict, ending)))
                    })?;
                Ok((
                    verdict,
                    (run, ending, left_files::collect(scratch.as_deref(), job)?),
                ))
            })?;
        let mut log = locked(&log);
        run.stdout = std::mem::take(&mut log.transcript);
        let flushes =
            || (["flush", "Flush", "endl"].iter()).any(|it| solution.program.source.contains(it));
        let (rejection, hint) = match ending {
            Ending::CutShort | Ending::Endless => (None, None),
            Ending::Deadlock { is_writing: true } => (
                None,
                Some(
                    "Both sides wait to write: it keeps writing without reading the replies, and the pipes are full. Read each reply.",
                ),
            ),
            Ending::Deadlock { .. } if flushes() => (
                None,
                Some(
                    "Both sides wait to read. Check that the solution writes when it is its turn, and flushes each line.",
                ),
            ),
            Ending::Deadlock { .. } => (
                None,
                Some(
                    "Both sides wait to read, and the source never flushes. Flush the output after each line.",
                ),
            ),
            Ending::Ruled => self
                .rule(&run, &verdict, &log, files.contains_key("score.txt"))
                .map_err(|said| {
                    let error = InteractorFails {
                        name: self.runner.program.name.clone(),
                        input: String::from_utf8_lossy(input)
                            .trim_end()
                            .chars()
                            .take(200)
                            .collect(),
                        said,
                    };
                    Error::Problem(ProblemError::new(error, &self.runner.program.name))
                })?,
        };
        let has_passed = rejection.is_none() && run.succeeded();
        Ok(Dialogue {
            for_checker: (has_passed && self.protocol == Some(Protocol::Testlib))
                .then(|| files.remove("output").unwrap_or_default()),
            stall: match ending {
                Ending::Deadlock { .. } => Some("it and the interactor waited for each other"),
                Ending::Endless => {
                    Some("it was still talking to the interactor after twice the time limit")
                }
                _ => None,
            },
            run,
            rejection,
            hint,
        })
    }

    /// The rejection and the hint, or how the interactor itself failed.
    fn rule(
        &self,
        run: &Run,
        verdict: &Run,
        log: &Log,
        has_scored: bool,
    ) -> Result<(Option<String>, Option<&'static str>), String> {
        let program = &self.runner.program;
        let left_first = run.succeeded() && log.closed_first != Some(Side::Interactor);
        let names = |errors: &str| errors.split(' ').any(|it| verdict.stderr.contains(it));
        let has_crashed = CRASHES.iter().any(|it| verdict.stderr.contains(it));
        let has_spoken = log.bytes[Side::Solution as usize] > 0;
        let could_not_read =
            ((has_spoken || left_first) && names(BAD_TOKEN)) || (left_first && names(NO_TOKEN));
        let is_kattis = self.protocol == Some(Protocol::Kattis);
        let failure = |cause| Err([vec![cause], program.refusals()].concat().join("\n"));
        let words = match verdict.end {
            _ if is_kattis && has_scored => {
                return failure(
                    "it writes score.txt, though the problem has no custom scores".into(),
                );
            }
            End::Exited(status) if is_kattis && ![42, 43].contains(&status) => {
                let said = verdict
                    .stderr
                    .trim()
                    .lines()
                    .next_back()
                    .map(|it| format!(" ({it})"));
                let said = said.unwrap_or_default();
                return failure(format!(
                    "it exited with status {status}, not 42 or 43{said}"
                ));
            }
            End::Exited(0 | 42) => {
                let hint =
                    "The interactor had already accepted and ended. Exit after the last answer.";
                return Ok((None, (!run.succeeded()).then_some(hint)));
            }
            // testlib has 4 and 8 for an output that is too long and too short.
            End::Exited(1 | 2 | 4 | 8 | 43) if !has_crashed || is_kattis => {
                verdict.stderr.trim().lines().next_back().map(str::to_owned)
            }
            End::Exited(1) if could_not_read => Some(diagnose::cause(program, verdict, &LIMITS)),
            _ => return failure(diagnose::cause(program, verdict, &LIMITS)),
        };
        let was_waited_for = log.last_speaker != Some(Side::Solution) || names(NO_TOKEN);
        let hint =
            (left_first && was_waited_for).then_some("It exited before the interactor was done.");
        let words = words.unwrap_or_else(|| "wrong".into());
        Ok((Some(format!("{} says: {words}", program.name)), hint))
    }
}

/// The runs of the solution and of the interactor.
fn converse(
    [solution, interactor]: [Launch<'_>; 2],
    limits: &Limits,
    log: &Arc<Mutex<Log>>,
) -> Result<([Run; 2], Ending), Error> {
    let (questions, asked, still_asked) =
        relay(Side::Solution, log).map_err(cannot("make a pipe"))?;
    let (replies, told, _) = relay(Side::Interactor, log).map_err(cannot("make a pipe"))?;
    let pipes = |input: PipeReader, output: PipeWriter| Some([Stdio::from(input), output.into()]);
    let mut interactor = Process::start(interactor, b"", pipes(asked, replies))?;
    let mut solution = Process::start(solution, b"", pipes(told, questions))?;
    // Waiting for an interactor that works is no fault.
    let mut while_talking = Limits {
        sleep: Duration::MAX,
        ..*limits
    };
    let (mut quiet, mut asking, mut seen) = (Duration::ZERO, Duration::ZERO, [0; 2]);
    let longest = (limits.time.saturating_mul(LONGEST_DIALOGUE))
        .saturating_add(limits.sleep.min(2 * DEADLOCK));
    let (mut is_talking, mut stall) = (true, None);
    while stall.is_none() && solution.runs_on(&while_talking, TICK)? {
        is_talking = interactor.runs_on(&LIMITS, Duration::ZERO)?;
        if !is_talking {
            break;
        }
        let Log {
            bytes,
            closed_first,
            is_writing,
            ..
        } = *locked(log);
        // Its own work counts against the time limit. This is its wait for ever more replies.
        if bytes[Side::Solution as usize] > seen[Side::Solution as usize] && solution.is_asleep() {
            asking += TICK;
        }
        let is_quiet = bytes == seen && solution.is_asleep() && interactor.is_asleep();
        (quiet, seen) = (
            if is_quiet {
                quiet + TICK
            } else {
                Duration::ZERO
            },
            bytes,
        );
        // One that has closed its output awaits no reply, and may yet end of itself.
        let patience = if closed_first.is_some() {
            Duration::MAX
        } else {
            DEADLOCK
        };
        if quiet >= patience.min(limits.sleep) {
            let is_writing = is_writing[Side::Solution as usize];
            stall = Some(Ending::Deadlock { is_writing });
        } else if asking > longest {
            stall = Some(Ending::Endless);
        }
    }
    if !is_talking {
        let verdict = interactor.finish(&LIMITS)?;
        // The questions have used up the interactor's time before the solution's.
        if matches!(verdict.end, End::OverTime | End::Asleep) && asking > LIMITS.time / 2 {
            let run = Run {
                end: End::Asleep,
                ..solution.finish(limits)?
            };
            return Ok(([run, verdict], Ending::Endless));
        }
        // After a refusal, nothing that the solution does can change the verdict.
        let has_accepted = matches!(verdict.end, End::Exited(0 | 42));
        while_talking.sleep = solution.time_asleep() + limits.sleep.min(DEADLOCK);
        while solution.runs_on(&while_talking, TICK)? && has_accepted {}
        return Ok(([solution.finish(limits)?, verdict], Ending::Ruled));
    }
    let mut run = solution.finish(limits)?;
    // Only a solution that ended well is heard to end, or the interactor would refuse the silence
    // after every crash.
    let still_asked = (!run.succeeded()).then_some(still_asked);
    let patience = if still_asked.is_some() {
        2 * TICK
    } else {
        4 * DEADLOCK
    };
    let until = Limits {
        sleep: interactor.time_asleep() + patience,
        ..LIMITS
    };
    while stall.is_none() && interactor.runs_on(&until, TICK)? {}
    let verdict = interactor.finish(&LIMITS)?;
    let ending = if let Some(stall) = stall {
        run.end = End::Asleep;
        stall
    } else if still_asked.is_some() && verdict.end == End::Asleep {
        Ending::CutShort
    } else {
        Ending::Ruled
    };
    Ok(([run, verdict], ending))
}
