//! Asks a reference for answers, and waits for none longer than it is worth.

use std::sync::Mutex;
use std::time::Duration;

use super::answerable_sizes::{Answerable, Magnitude};
use super::helper::{Helper, REFUSAL, last_words, timed_out};
use crate::formats::description::Description;
use crate::jury::error::{FileError, Occasion};
use banrye_engine::input::case::{Case, Origin};
use banrye_engine::input::size::Size;
use banrye_engine::judge::{Expected, Leeway, RunMode};
use banrye_engine::sync::locked;
use banrye_engine::{Error, NoVerdict, ProblemError, SearchError};
use banrye_run::limits::{Limits, ProblemLimits};
use banrye_run::runner::Job;
use banrye_run::{End, Run};

/// What a brute force gets for an input of the problem's own, until it has hung once.
const BRUTE_FORCE_PATIENCE: Duration = Duration::from_secs(4);
const PATIENCE_AFTER_A_HANG: Duration = Duration::from_millis(500);
/// What it gets for a drawn input, of which there are always more.
const PATIENCE_WHEN_DRAWN: Duration = Duration::from_millis(250);
/// An edit of a finding is worth this many times as long.
const PATIENCE_WHEN_EDITED: u32 = 4;

/// What a reference has done so far.
#[derive(Default)]
struct History {
    answerable: Answerable,
    largest_answered: Size,
    has_printed: bool,
    has_refused: bool,
    hang_on_tiny_input: Option<FileError>,
    /// Its failure on the shortest drawn input, with that length.
    failure_on_drawn: Option<(usize, String)>,
}

/// What came of asking a reference.
pub(super) enum Reply {
    Answer(Run),
    /// It says that the input breaks a promise of the statement.
    Refusal,
    /// It was not run, as inputs of this size have been too much for it.
    NotAsked,
    /// It ran out of time or memory.
    TooSlow(FileError),
    /// `is_outgrown` if it is a brute force, on an input far larger than any that it has answered.
    Crash {
        error: FileError,
        is_outgrown: bool,
    },
}

pub(super) struct Reference {
    pub helper: Helper,
    rules: ProblemLimits,
    is_fast: bool,
    strict: bool,
    history: Mutex<History>,
}

fn is_edited(input: &Case) -> bool {
    matches!(input.origin, Origin::Edited { .. })
}

impl Reference {
    pub fn new(helper: Helper, parts: &Description) -> Self {
        Self {
            helper,
            rules: parts.limits,
            is_fast: parts.references_are_fast,
            strict: parts.strict,
            history: Mutex::default(),
        }
    }

    /// A sample has its answer already, and is often far too large for a brute force.
    pub fn is_spared(&self, input: &Case) -> bool {
        matches!(input.origin, Origin::Stored { answer: Some(_) }) && !self.is_fast && !self.strict
    }

    /// What a solution in its language would get.
    fn own_limits(&self) -> Result<Limits, Error> {
        Ok(self
            .rules
            .for_language(&self.helper.program()?.language, false))
    }

    /// How long to wait, and whether a warm run's word on that will do.
    fn patience(&self, input: &Case, mode: RunMode) -> Result<(Duration, RunMode), Error> {
        let (limit, context) = (self.own_limits()?.time, &self.helper.context);
        let (times, has_hung) = {
            let known = &locked(&self.history).answerable;
            (known.times, known.time_outs > 0)
        };
        let is_drawn = input.origin.is_drawn();
        if self.is_spared(input) {
            let to_start = times.map_or(PATIENCE_AFTER_A_HANG, |(quickest, _)| quickest * 4);
            let mode = if mode == RunMode::Final {
                mode
            } else {
                RunMode::ShortLimit
            };
            return Ok((PATIENCE_WHEN_DRAWN + to_start, mode));
        }
        if !is_drawn && (self.strict || mode == RunMode::Final || !context.shortcuts.take()) {
            return Ok((context.limits.time, mode));
        }
        let (least, most) = match (self.is_fast, is_drawn) {
            (true, true) => (limit, limit),
            (true, false) => (limit, limit * 3),
            (false, _) => (
                PATIENCE_AFTER_A_HANG,
                BRUTE_FORCE_PATIENCE.max(self.rules.time * 2),
            ),
        };
        Ok(match times {
            _ if mode == RunMode::Final => (most * 2, mode),
            Some((quickest, _)) if is_drawn && !self.is_fast => {
                let worth = if is_edited(input) {
                    PATIENCE_WHEN_EDITED
                } else {
                    1
                };
                (
                    PATIENCE_WHEN_DRAWN * worth + quickest * 4,
                    RunMode::ShortLimit,
                )
            }
            Some((_, slowest)) if has_hung => ((slowest * 20).clamp(least, most), RunMode::Quick),
            _ => (most, RunMode::Quick),
        })
    }

    /// Its run on an input, or `None` if a drawn input is beyond it.
    pub fn ask(&self, input: &Case, mode: RunMode) -> Result<Option<Run>, NoVerdict> {
        self.run_in(self.reply(input, Size::of(&input.text), mode)?, input)
    }

    fn run_in(&self, reply: Reply, input: &Case) -> Result<Option<Run>, NoVerdict> {
        let may_be_beyond =
            input.origin.is_drawn() || matches!(input.origin, Origin::Remembered { .. });
        match reply {
            Reply::Answer(run) => Ok(Some(run)),
            Reply::Refusal => {
                let input = self.helper.context.excerpt(&input.text);
                let file = self.helper.name().into();
                Err(NoVerdict::Skip(
                    ProblemError::from(FileError::Refuses { file, input }).acquitting(),
                ))
            }
            Reply::NotAsked
            | Reply::Crash {
                is_outgrown: true, ..
            } => Ok(None),
            Reply::TooSlow(_) if may_be_beyond => Ok(None),
            Reply::TooSlow(error) | Reply::Crash { error, .. } => {
                self.record_failure(input, &error);
                Err(NoVerdict::skip(error))
            }
        }
    }

    fn run_for(&self, time: Duration, input: &Case, mode: RunMode) -> Result<(Run, Limits), Error> {
        let limits = Limits {
            time,
            sleep: time,
            ..self.helper.context.limits
        };
        let job = Job {
            arguments: &self.helper.arguments(&[]),
            ..Job::on(&input.text)
        };
        Ok((self.helper.run_to_succeed(job, &limits, mode)?, limits))
    }

    /// How it fails on an input that it ran out of time on, even with far more time.
    pub fn hang_on(&self, input: &Case) -> Result<Option<String>, Error> {
        let limit = if self.is_fast {
            self.own_limits()?.time
        } else {
            self.rules.time
        };
        let time = BRUTE_FORCE_PATIENCE.max(limit * 2);
        let (run, limits) = self.run_for(time, input, RunMode::Final)?;
        Ok((!run.succeeded()).then(|| last_words(&run, &limits)))
    }

    pub fn reply(&self, input: &Case, size: Size, mode: RunMode) -> Result<Reply, Error> {
        let is_drawn = input.origin.is_drawn();
        let magnitude = Magnitude::of(size);
        let has_come_near = {
            let known = &locked(&self.history).answerable;
            let is_beyond = match mode == RunMode::Final || is_edited(input) {
                true => known.is_wholly_beyond(magnitude),
                false => known.is_beyond(magnitude),
            };
            if is_drawn && is_beyond {
                return Ok(Reply::NotAsked);
            }
            known.has_come_near(magnitude) || known.times.is_none()
        };
        let (time, mode) = self.patience(input, mode)?;
        let is_draft = self.helper.is_previewed();
        let (run, limits) = self.run_for(time, input, mode)?;
        // On the record, a draft's failure would cast doubt on the true build. It ends the preview.
        if is_draft && !run.succeeded() {
            let helper = self.helper.name().into();
            return Err(Error::cannot_run(SearchError::OutOfTime { helper }));
        }
        let mut history = locked(&self.history);
        if run.succeeded() {
            history.answerable.answered(magnitude, run.cpu);
            history.largest_answered = history.largest_answered.hull(size);
            history.has_printed |= !run.stdout.trim_ascii().is_empty();
            return Ok(Reply::Answer(run));
        }
        if run.end == End::Exited(REFUSAL) {
            history.has_refused = true;
            return Ok(Reply::Refusal);
        }
        let error = self.helper.failure(
            &run,
            &limits,
            Occasion::Input(self.helper.context.excerpt(&input.text)),
        );
        let has_crashed = !timed_out(&run) && run.end != End::OverMemory;
        if !has_crashed && size.is_tiny() {
            history
                .hang_on_tiny_input
                .get_or_insert_with(|| error.clone());
        }
        let is_outgrown = is_drawn && !self.is_fast && !has_come_near;
        if !has_crashed || is_outgrown {
            history.answerable.timed_out(magnitude);
        }
        Ok(match has_crashed {
            true => Reply::Crash { error, is_outgrown },
            false => Reply::TooSlow(error),
        })
    }

    /// On a drawn input, it is a sign that the rules allow more than the statement.
    pub fn record_failure(&self, input: &Case, error: &FileError) {
        let (known, length) = (
            &mut locked(&self.history).failure_on_drawn,
            input.text.len(),
        );
        if input.origin.is_drawn() && known.as_ref().is_none_or(|it| length < it.0) {
            *known = Some((length, error.to_string()));
        }
    }

    pub fn failure_on_drawn_input(&self, longest: usize) -> Option<String> {
        let failure = locked(&self.history).failure_on_drawn.clone();
        failure.filter(|it| it.0 <= longest).map(|it| it.1)
    }

    pub fn has_refused(&self) -> bool {
        locked(&self.history).has_refused
    }

    pub fn has_answered_far_larger_than(&self, input: &Case) -> bool {
        Size::of(&input.text).is_well_within(locked(&self.history).largest_answered)
    }

    /// Whether it has run to its end, but never printed anything.
    pub fn is_silent(&self) -> bool {
        let history = locked(&self.history);
        history.answerable.times.is_some() && !history.has_printed
    }

    /// Its hang, if it has done nothing else.
    pub fn constant_hang(&self) -> Option<FileError> {
        let history = locked(&self.history);
        history
            .hang_on_tiny_input
            .clone()
            .filter(|_| history.answerable.times.is_none())
    }

    /// What a reply of its own means for a solution.
    pub fn expectation(&self, reply: Reply, input: &Case) -> Result<Expected<Vec<u8>>, NoVerdict> {
        let Some(run) = self.run_in(reply, input)? else {
            // What is too much for a fast reference is no fair input.
            if !self.is_fast {
                return Ok(Expected::unknown());
            }
            let error = FileError::TooSlow {
                file: self.helper.name().into(),
            };
            self.record_failure(input, &error);
            return Err(NoVerdict::skip(error));
        };
        let mut leeway = Leeway::default();
        if self.is_fast {
            let limits = self.own_limits()?;
            leeway.time_share = run.cpu.div_duration_f64(limits.time);
            // A JVM's size reflects the generous heap that it was given, not its needs.
            if !self.helper.program()?.language.is_jvm() {
                leeway.memory_share = run.peak_resident as f64 / limits.memory as f64;
            }
        }
        Ok(Expected {
            leeway,
            ..Expected::answer(run.stdout)
        })
    }
}
