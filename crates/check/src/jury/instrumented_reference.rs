//! A second opinion for a C or C++ reference: the same source, built to expose its accidents.

use std::sync::OnceLock;

use super::helper::{Helper, last_words};
use crate::jury::error::{Excerpt, FileError};
use banrye_engine::Error;
use banrye_engine::input::case::Case;
use banrye_engine::judge::RunMode;
use banrye_run::runner::Job;
use banrye_run::{End, Run};

/// Tells whether an output is as good as the answer to an input.
pub(super) type Agrees<'a> = &'a dyn Fn(&Case, &[u8], &[u8]) -> bool;

pub(super) struct Instrumented {
    /// It may be a draft, whose dissent `true_build` must repeat.
    pub helper: Helper,
    true_build: Helper,
    has_a_vote: OnceLock<bool>,
}

impl Instrumented {
    pub fn of(reference: &Helper, sanitize: bool) -> Option<Self> {
        let true_build = reference.variant(|options| {
            (options.fills_locals, options.sanitize, options.warm) =
                (true, sanitize, !sanitize && options.warm);
        });
        let mut helper = true_build.variant(|_| {});
        helper.may_stay_draft = true;
        helper.is_c_family().then(|| Self {
            helper,
            true_build,
            has_a_vote: OnceLock::new(),
        })
    }

    /// Why the reference's answer to this input is an accident, if it is.
    ///
    /// A reference that always counts on luck never agrees with this build, which then
    /// says nothing about one input. `sound` gives inputs, with answers, to find that out on.
    /// Without it, this build is taken at its word.
    pub fn doubt(
        &self,
        input: &Case,
        answer: &[u8],
        agrees: Agrees<'_>,
        sound: Option<impl FnOnce() -> Vec<(Case, Vec<u8>)>>,
    ) -> Result<Option<FileError>, Error> {
        let run = match self.dissent(input, answer, agrees) {
            Ok(Some(run)) => run,
            Err(Error::Interrupted) => return Err(Error::Interrupted),
            // A compiler that lacks the flags gives no such build, and so no doubt.
            _ => return Ok(None),
        };
        let assents = |(input, answer): &(Case, Vec<u8>)| {
            matches!(self.dissent(input, answer, agrees), Ok(None))
        };
        let ever_assents = |sound: Vec<_>| sound.is_empty() || sound.iter().any(assents);
        let has_a_vote =
            sound.is_none_or(|sound| *self.has_a_vote.get_or_init(|| ever_assents(sound())));
        Ok(has_a_vote.then(|| FileError::UnsoundReference {
            input: self.helper.context.excerpt(&input.text),
            reference: (self.helper.name().into(), Excerpt::of(answer)),
            words: (self.helper.program().is_ok_and(|it| it.sanitized) && !run.succeeded())
                .then(|| last_words(&run, &self.helper.context.limits)),
        }))
    }

    fn dissent(
        &self,
        input: &Case,
        answer: &[u8],
        agrees: Agrees<'_>,
    ) -> Result<Option<Run>, Error> {
        let dissent_of = |helper: &Helper| {
            let job = Job {
                arguments: &helper.arguments(&[]),
                ..Job::on(&input.text)
            };
            let run = helper.run(job, RunMode::Quick)?;
            let assents = match run.end {
                End::Exited(0) => agrees(input, answer, &run.stdout),
                end => matches!(end, End::OverTime | End::OverMemory),
            };
            Ok((!assents).then_some(run))
        };
        match dissent_of(&self.helper)? {
            Some(_) if self.helper.program()?.is_draft() => dissent_of(&self.true_build),
            dissent => Ok(dissent),
        }
    }
}
