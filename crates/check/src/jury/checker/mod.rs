//! A program that says whether an output is right, and how far its word can be trusted.

mod convention;

use std::borrow::Cow;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock};

use super::error::{FileError, Occasion};
use super::helper::{Helper, last_words};
use crate::formats::description::Description;
use banrye_engine::input::case::Case;
use banrye_engine::judge::compare::trimmed;
use banrye_engine::judge::{Ruling, RunMode};
use banrye_engine::sync::locked;
use banrye_engine::{Error, NoVerdict};
use banrye_run::{End, Protocol, Run};
use convention::{Convention, Question, Response};

/// testlib's status when it is the answer that is wrong, or worse than the output.
const TESTLIB_FAIL: i32 = 3;
/// How many inputs are kept to put the checker itself to the test.
const EXAMPLES: usize = 6;

pub(super) struct Checker {
    pub helper: Helper,
    /// Whether it sees outputs without the white space at their lines' ends, as the archive's do.
    trims: bool,
    may_score: bool,
    /// Whether its outputs are an interactor's, which may have done all the judging.
    follows_interactor: bool,
    convention: OnceLock<Convention>,
    /// Inputs on which it accepted an output, each with its answer if there was one.
    examples: Mutex<Vec<(Case, Option<Vec<u8>>)>>,
    has_accepted_an_answer: AtomicBool,
    needs_answers: AtomicBool,
    /// Its first failure that was put down to something else.
    excused: OnceLock<FileError>,
}

impl Checker {
    pub fn new(helper: Helper, parts: &Description) -> Self {
        let stated = helper.source.protocol.map(|protocol| match protocol {
            Protocol::Kattis => Convention::Kattis,
            Protocol::Testlib => Convention::ExitStatus,
        });
        Self {
            helper: helper.with_implied_headers(),
            trims: parts.policy.trims_for_checker,
            may_score: parts.package.as_ref().is_some_and(|it| it.is_scored),
            follows_interactor: parts.interactor.is_some(),
            convention: stated.map_or_else(OnceLock::new, OnceLock::from),
            examples: Mutex::default(),
            has_accepted_an_answer: AtomicBool::new(false),
            needs_answers: AtomicBool::new(false),
            excused: OnceLock::new(),
        }
    }

    pub fn is_same(&self, answer: &[u8], other: &[u8]) -> bool {
        self.as_seen(answer) == self.as_seen(other)
    }

    pub fn rule(
        &self,
        input: &Case,
        answer: &[u8],
        output: &[u8],
        mode: RunMode,
    ) -> Result<Ruling, NoVerdict> {
        let (reading, run) = self.ask(input, answer, output, mode)?;
        let on_answer = || match self.is_same(answer, output) {
            true => Ok((reading, run.end)),
            false => {
                (self.ask(input, answer, answer, mode)).map(|(reading, run)| (reading, run.end))
            }
        };
        let is_right = match reading {
            Response::Right => true,
            Response::Wrong => false,
            // A score is full if the answer itself earns no more.
            Response::Scored { earned, full } => {
                earned > 0.0
                    && match on_answer()?.0 {
                        Response::Scored { earned: most, .. } if most > 0.0 => earned >= most,
                        Response::Right => false,
                        _ => full.is_some_and(|full| earned >= full),
                    }
            }
            Response::CannotRead | Response::Failed => {
                let (of_answer, end) = on_answer()?;
                let reads_answer = !matches!(of_answer, Response::CannotRead | Response::Failed);
                if reading == Response::Failed || !reads_answer {
                    // A fresh run also shows what its confinement refused it.
                    if self.excused.get().is_none() {
                        self.ask(input, answer, output, RunMode::Final)?;
                    }
                    let error = self.failure(input, &run);
                    // It may be an input that the checker was never meant to get.
                    if input.origin.is_authored()
                        || (run.end != End::Exited(TESTLIB_FAIL) && run.end != end)
                    {
                        return Err(error.into());
                    }
                    return Err(NoVerdict::skip(self.excused.get_or_init(|| error).clone()));
                }
                false
            }
        };
        Ok(self.ruling(is_right, input, Some(answer), output, &run))
    }

    /// Its ruling where nothing knows the answer, unless that takes one.
    pub fn rule_alone(
        &self,
        input: &Case,
        output: &[u8],
        mode: RunMode,
    ) -> Result<Option<Ruling>, Error> {
        if self.needs_answers.load(Relaxed) {
            return Ok(None);
        }
        let (reading, run) = self.ask(input, b"", output, mode)?;
        let accepts = |reading| match reading {
            Response::Right => Some(true),
            Response::Wrong | Response::Scored { earned: ..=0.0, .. } => Some(false),
            Response::Scored { earned, full } => full.map(|full| earned >= full),
            // Having read other outputs with no answer, it has met the end of this one.
            Response::CannotRead if locked(&self.examples).iter().any(|it| it.1.is_none()) => {
                Some(false)
            }
            Response::CannotRead | Response::Failed => None,
        };
        let is_right = accepts(reading);
        // What it holds against an output must not be the empty answer.
        if is_right != Some(true) && accepts(self.ask(input, output, output, mode)?.0) != is_right {
            self.needs_answers.store(true, Relaxed);
            return Ok(None);
        }
        Ok(is_right.map(|is_right| self.ruling(is_right, input, None, output, &run)))
    }

    /// Whether the jury's answers are notes for the checker, such as the best cost, and not outputs:
    /// it has accepted outputs, but never an answer.
    pub fn takes_no_answer_as_output(&self) -> bool {
        let examples = locked(&self.examples).clone();
        let refuses = |(input, answer): &(Case, Option<Vec<u8>>)| {
            let ruling = answer
                .as_ref()
                .map(|it| self.rule(input, it, it, RunMode::Quick));
            !matches!(ruling, Some(Ok(Ruling::Accepted)))
        };
        !self.has_accepted_an_answer() && !examples.is_empty() && examples.iter().all(refuses)
    }

    pub fn has_accepted_an_answer(&self) -> bool {
        self.has_accepted_an_answer.load(Relaxed)
    }

    /// A failure of a checker that has never accepted an output, and so may fail on every one.
    pub fn unexplained_failure(&self) -> Option<&FileError> {
        self.excused
            .get()
            .filter(|_| locked(&self.examples).is_empty())
    }

    /// Whether a pass rests on its word, although it cannot say no.
    pub fn accepts_nonsense(&self) -> bool {
        let examples = locked(&self.examples).clone();
        let accepts = |output: &[u8], (input, answer): &(Case, Option<Vec<u8>>)| match answer {
            Some(answer) => matches!(
                self.rule(input, answer, output, RunMode::Quick),
                Ok(Ruling::Accepted)
            ),
            None => matches!(
                self.rule_alone(input, output, RunMode::Quick),
                Ok(Some(Ruling::Accepted))
            ),
        };
        let is_always_accepted =
            |output: &str| examples.iter().all(|it| accepts(output.as_bytes(), it));
        !examples.is_empty()
            && !self.follows_interactor
            && ["-987654321 ?\n", "-987654321\n"]
                .into_iter()
                .any(is_always_accepted)
    }

    fn ruling(
        &self,
        is_right: bool,
        input: &Case,
        answer: Option<&[u8]>,
        output: &[u8],
        run: &Run,
    ) -> Ruling {
        if !is_right {
            let words = last_words(run, &self.helper.context.limits);
            return Ruling::Rejected(Some(format!("{} says: {words}", self.helper.name())));
        }
        if !self.has_accepted_an_answer() && answer.is_some_and(|it| self.is_same(it, output)) {
            self.has_accepted_an_answer.store(true, Relaxed);
        }
        let examples = &mut *locked(&self.examples);
        if examples.len() < EXAMPLES && examples.iter().all(|it| it.0 != *input) {
            examples.push((input.clone(), answer.map(<[u8]>::to_vec)));
        }
        Ruling::Accepted
    }

    fn failure(&self, input: &Case, run: &Run) -> FileError {
        let occasion = Occasion::Input(self.helper.context.excerpt(&input.text));
        self.helper
            .failure(run, &self.helper.context.limits, occasion)
    }

    fn as_seen<'a>(&self, text: &'a [u8]) -> Cow<'a, [u8]> {
        if self.trims {
            trimmed(text).into()
        } else {
            text.into()
        }
    }

    fn ask(
        &self,
        input: &Case,
        answer: &[u8],
        output: &[u8],
        mode: RunMode,
    ) -> Result<(Response, Run), Error> {
        let (answer, output) = (&*self.as_seen(answer), &*self.as_seen(output));
        let call = (self.helper.context.function.as_ref()).map(|it| it.as_lines(&input.text));
        let question = Question {
            input: call.as_ref().map_or(&input.text[..], String::as_bytes),
            answer,
            output,
        };
        let convention = self.convention_for(question)?;
        let is_strict = self.helper.source.protocol == Some(Protocol::Kattis);
        let run = match is_strict && (self.may_score || mode == RunMode::Final) {
            true => convention.run_refusing_scores(&self.helper, question)?,
            false => convention.run(&self.helper, question, mode)?,
        };
        // In a package, a crash on the output is the judge's error, and no rejection.
        Ok(match convention.read(&run) {
            Response::CannotRead if is_strict => (Response::Failed, run),
            response => (response, run),
        })
    }

    /// Until the checker has shown its convention, each question is a chance to find it out.
    fn convention_for(&self, question: Question<'_>) -> Result<Convention, Error> {
        if let Some(&known) = self.convention.get() {
            return Ok(known);
        }
        let Question { answer, output, .. } = question;
        // An output compared with itself is the likeliest to be accepted.
        let own = if answer.is_empty() { output } else { answer };
        let mut likeliest = Convention::ExitStatus;
        for question in [
            Question {
                answer: own,
                output: own,
                ..question
            },
            question,
        ] {
            let is_certain;
            (likeliest, is_certain) = Convention::detect(&self.helper, question)?;
            if is_certain {
                tracing::debug!(?likeliest, "the checker's convention");
                return Ok(*self.convention.get_or_init(|| likeliest));
            }
        }
        Ok(likeliest)
    }
}
