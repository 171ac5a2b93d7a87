//! Whether a text is an input of the problem.

use std::collections::HashMap;
use std::ffi::OsString;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use super::constraints::Stated;
use super::helper::{Helper, HelperContext, last_words, timed_out};
use super::validator::Validator;
use crate::formats::description::{ConstraintsSource, Description, ValidatorArguments};
use crate::invalid_input::Complaint;
use crate::jury::error::{Excerpt, Occasion};
use banrye_engine::Error;
use banrye_engine::judge::RunMode;
use banrye_engine::judge::compare::tokens;
use banrye_engine::sync::locked;
use banrye_rules::constraints::Constraints;
use banrye_run::End;
use banrye_run::runner::Job;

/// Kattis's status for "valid" and for "accepted".
pub(super) const KATTIS_YES: i32 = 42;
const MOST_REMEMBERED: usize = 1 << 16;

/// The arguments that a stored input has for itself, if it does.
type Subtask<'a> = Option<&'a ValidatorArguments>;

/// An input must satisfy both the validator and the constraints.
pub(super) struct Validity {
    pub stated: Option<Stated>,
    pub validator: Option<Validator>,
    pub more_validators: Vec<Validator>,
    must_say_42: bool,
    /// The word on each candidate, by its hash.
    known: Mutex<HashMap<blake3::Hash, bool>>,
    has_ruled: AtomicBool,
}

impl Validity {
    pub fn new(parts: &Description, context: &Arc<HelperContext>) -> Result<Self, Error> {
        Ok(Self {
            stated: parts
                .constraints
                .as_ref()
                .map(ConstraintsSource::read)
                .transpose()?,
            validator: parts
                .validator
                .as_ref()
                .map(|source| Validator::new(Helper::new(source, context))),
            more_validators: (parts.more_validators.iter())
                .map(|source| Validator::new(Helper::new(source, context)))
                .collect(),
            must_say_42: parts.policy.validators_say_42,
            known: Mutex::default(),
            has_ruled: AtomicBool::new(false),
        })
    }

    pub fn constraints(&self) -> Option<&Constraints> {
        Some(&self.stated.as_ref()?.constraints)
    }

    fn validators(&self) -> impl Iterator<Item = &Validator> {
        self.validator.iter().chain(&self.more_validators)
    }

    pub fn can_tell(&self) -> bool {
        self.validator.is_some() || self.stated.is_some()
    }

    pub fn build(&self, mode: RunMode) -> Result<(), Error> {
        self.validators().try_for_each(|it| it.build(mode))
    }

    pub fn complaint(&self, input: &[u8], mode: RunMode) -> Result<Option<Complaint>, Error> {
        self.complaint_in(None, input, mode)
    }

    fn complaint_in(
        &self,
        subtask: Subtask<'_>,
        input: &[u8],
        mode: RunMode,
    ) -> Result<Option<Complaint>, Error> {
        let mistake = || {
            self.constraints()?
                .admits(input)
                .err()
                .map(Complaint::Constraints)
        };
        Ok(self
            .validators_complaint(subtask, input, mode)?
            .or_else(mistake))
    }

    fn validators_complaint(
        &self,
        subtask: Subtask<'_>,
        input: &[u8],
        mode: RunMode,
    ) -> Result<Option<Complaint>, Error> {
        let mut complaints = self
            .validators()
            .map(|it| self.ask(it, subtask, input, mode));
        complaints.find_map(Result::transpose).transpose()
    }

    fn ask(
        &self,
        validator: &Validator,
        subtask: Subtask<'_>,
        input: &[u8],
        mode: RunMode,
    ) -> Result<Option<Complaint>, Error> {
        if let Some(script) = validator.script()? {
            let file = validator.as_written.name().into();
            return Ok((script.complaint(input)).map(|words| Complaint::Validator { file, words }));
        }
        let validator = validator.helper(mode)?;
        let arguments = &match subtask.and_then(|it| it.get(validator.name())) {
            Some(own) => own.iter().map(OsString::from).collect(),
            None => validator.arguments(&[]),
        };
        let run = validator.run(
            Job {
                arguments,
                ..Job::on(input)
            },
            mode,
        )?;
        // It may loop on a text that is not valid, but not on every text.
        if !timed_out(&run) {
            self.has_ruled.store(true, Relaxed);
        } else if !self.has_ruled.load(Relaxed) {
            let occasion = Occasion::Input(Excerpt::of(input));
            return Err(validator
                .failure(&run, &validator.context.limits, occasion)
                .into());
        }
        let is_valid = run.end == End::Exited(KATTIS_YES) || (run.succeeded() && !self.must_say_42);
        Ok((!is_valid).then(|| Complaint::Validator {
            file: validator.name().into(),
            words: last_words(&run, &validator.context.limits),
        }))
    }

    /// For an input that ought to be valid, so that only the most careful run may refuse it.
    pub fn sure_complaint(&self, input: &[u8]) -> Result<Option<Complaint>, Error> {
        match self.complaint(input, RunMode::Quick)? {
            Some(_) => self.complaint(input, RunMode::Final),
            None => Ok(None),
        }
    }

    /// For a text that banrye made, whose spacing must be exact too.
    pub fn accepts(&self, candidate: &[u8]) -> Result<bool, Error> {
        let is_exact = self
            .constraints()
            .is_none_or(|it| it.validate(candidate).is_ok());
        Ok(is_exact && self.validator_accepts(candidate)?)
    }

    pub fn validator_accepts(&self, candidate: &[u8]) -> Result<bool, Error> {
        if self.validator.is_none() {
            return Ok(true);
        }
        let key = blake3::hash(candidate);
        if let Some(&is_valid) = locked(&self.known).get(&key) {
            return Ok(is_valid);
        }
        let is_valid = self
            .validators_complaint(None, candidate, RunMode::Quick)?
            .is_none();
        let mut known = locked(&self.known);
        if known.len() >= MOST_REMEMBERED {
            known.clear();
        }
        known.insert(key, is_valid);
        Ok(is_valid)
    }

    /// Makes a typed input valid if stray spaces are all that is wrong with it, or else says what
    /// is. Spaces may matter to a problem, so they are tidied only if the text is refused as it is.
    pub fn admit(
        &self,
        text: &mut Vec<u8>,
        subtask: Subtask<'_>,
    ) -> Result<Option<Complaint>, Error> {
        if self.complaint_in(subtask, text, RunMode::Quick)?.is_none() {
            return Ok(None);
        }
        let mut complaint = None;
        for everywhere in [false, true] {
            let tidy = tidied(text, everywhere);
            complaint = self.complaint_in(subtask, &tidy, RunMode::Quick)?;
            if complaint.is_none() {
                *text = tidy;
                return Ok(None);
            }
        }
        Ok(self
            .complaint_in(subtask, text, RunMode::Final)?
            .and(complaint))
    }
}

/// The text without the stray spaces and blank lines at its ends, or anywhere.
fn tidied(text: &[u8], everywhere: bool) -> Vec<u8> {
    let mut tidy = Vec::with_capacity(text.len());
    for line in text.trim_ascii().split(|&byte| byte == b'\n') {
        if !everywhere {
            tidy.extend(line.trim_ascii_end());
        } else if line.trim_ascii().is_empty() {
            continue;
        } else {
            tidy.extend(tokens(line).collect::<Vec<_>>().join(&b' '));
        }
        tidy.push(b'\n');
    }
    tidy
}
