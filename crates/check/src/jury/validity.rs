//! Whether a text is an input of the problem.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ffi::OsString;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use super::constraints::Stated;
use super::helper::{Helper, HelperContext, last_words, timed_out};
use super::validator::{KATTIS_YES, Validator};
use crate::formats::description::{ConstraintsSource, Description};
use crate::formats::package::Test;
use crate::formats::problem_program::SourceFile;
use crate::invalid_input::Complaint;
use crate::jury::error::{Excerpt, Occasion};
use banrye_engine::Error;
use banrye_engine::judge::RunMode;
use banrye_engine::judge::compare::tokens;
use banrye_engine::sync::locked;
use banrye_rules::constraints::Constraints;
use banrye_run::End;
use banrye_run::runner::Job;

const MOST_REMEMBERED: usize = 1 << 16;

/// Names what no editor shows, since a validator seldom does.
fn refusal(validator: &str, mut words: String, input: &[u8]) -> Complaint {
    if input.starts_with("\u{feff}".as_bytes()) {
        words += " (the file starts with a byte order mark)";
    } else if input.contains(&b'\r') {
        words += " (the file has CRLF line ends)";
    }
    let file = validator.into();
    Complaint::Validator { file, words }
}

/// An input must satisfy both the validator and the constraints.
pub(super) struct Validity {
    pub stated: Option<Stated>,
    pub validator: Option<Validator>,
    pub more_validators: Vec<Validator>,
    /// A package's: those that only some of its tests get, and those of its answers.
    group_validators: Vec<Validator>,
    answer_validators: Vec<Validator>,
    /// The names of a package's own validators, and why some could not be built.
    of_package: Option<HashSet<String>>,
    unbuilt: Mutex<BTreeMap<String, Error>>,
    must_say_42: bool,
    /// The word on each candidate, by its hash.
    known: Mutex<HashMap<blake3::Hash, bool>>,
    has_ruled: AtomicBool,
}

impl Validity {
    pub fn new(parts: &Description, context: &Arc<HelperContext>) -> Result<Self, Error> {
        let new = |source: &SourceFile| {
            Validator::new(Helper::new(source, context).with_implied_headers())
        };
        let package = || parts.package.iter();
        let own = parts
            .validator
            .iter()
            .chain(&parts.more_validators)
            .filter(|it| it.path.starts_with(&parts.home));
        let others =
            package().flat_map(|it| it.group_validators.iter().chain(&it.answer_validators));
        let names = own.chain(others).map(|it| it.name.clone());
        Ok(Self {
            stated: parts
                .constraints
                .as_ref()
                .map(ConstraintsSource::read)
                .transpose()?,
            validator: parts.validator.as_ref().map(new),
            more_validators: parts.more_validators.iter().map(new).collect(),
            group_validators: package()
                .flat_map(|it| &it.group_validators)
                .map(new)
                .collect(),
            answer_validators: package()
                .flat_map(|it| &it.answer_validators)
                .map(new)
                .collect(),
            of_package: parts.package.as_ref().map(|_| names.collect()),
            unbuilt: Mutex::default(),
            must_say_42: parts.policy.validators_say_42,
            known: Mutex::default(),
            has_ruled: AtomicBool::new(false),
        })
    }

    pub fn constraints(&self) -> Option<&Constraints> {
        Some(&self.stated.as_ref()?.constraints)
    }

    /// Those that new inputs must satisfy.
    pub fn validators(&self) -> impl Iterator<Item = &Validator> {
        self.validator.iter().chain(&self.more_validators)
    }

    pub fn can_tell(&self) -> bool {
        self.validator.is_some() || self.stated.is_some()
    }

    pub fn build(&self, mode: RunMode) -> Result<(), Error> {
        self.validators().try_for_each(|it| it.build(mode))
    }

    pub fn all_validators(&self) -> impl Iterator<Item = &Validator> {
        (self.validators().chain(&self.group_validators)).chain(&self.answer_validators)
    }

    fn is_packages(&self, validator: &Validator) -> bool {
        (self.of_package.as_ref()).is_some_and(|it| it.contains(validator.as_written.name()))
    }

    /// Builds it. One of a package's own that does not build is only noted.
    pub fn is_usable(&self, validator: &Validator, mode: RunMode) -> Result<bool, Error> {
        match validator.build(mode) {
            Err(error) if self.is_packages(validator) && !matches!(error, Error::Interrupted) => {
                locked(&self.unbuilt).insert(validator.as_written.name().into(), error);
                Ok(false)
            }
            built => built.map(|()| true),
        }
    }

    pub fn unbuilt(&self) -> Vec<(String, Error)> {
        locked(&self.unbuilt).clone().into_iter().collect()
    }

    /// The others go on validating, but they cannot be the only rules that new inputs come from.
    pub fn give_up_unbuilt(&mut self) {
        let unbuilt = locked(&self.unbuilt).clone();
        let all = self
            .validator
            .take()
            .into_iter()
            .chain(self.more_validators.drain(..));
        let mut built =
            Vec::from_iter(all.filter(|it| !unbuilt.contains_key(it.as_written.name())));
        if self.stated.is_none() {
            self.group_validators.append(&mut built);
        }
        let mut built = built.into_iter();
        (self.validator, self.more_validators) = (built.next(), built.collect());
    }

    pub fn complaint(&self, input: &[u8], mode: RunMode) -> Result<Option<Complaint>, Error> {
        Ok(self
            .validators_complaint(input, mode)?
            .or_else(|| self.mistake(input)))
    }

    fn mistake(&self, input: &[u8]) -> Option<Complaint> {
        self.constraints()?
            .admits(input)
            .err()
            .map(Complaint::Constraints)
    }

    /// Rules that were guessed for a package hold only for the inputs that are drawn from them.
    fn mistake_of_given(&self, input: &[u8]) -> Option<Complaint> {
        let is_guess = self.stated.as_ref().is_some_and(|it| it.source.is_guess());
        self.mistake(input)
            .filter(|_| !is_guess || self.of_package.is_none())
    }

    fn validators_complaint(
        &self,
        input: &[u8],
        mode: RunMode,
    ) -> Result<Option<Complaint>, Error> {
        let mut complaints = self.validators().map(|it| {
            let arguments = &it.as_written.arguments(&[]);
            self.ask(
                it,
                Job {
                    arguments,
                    ..Job::on(input)
                },
                mode,
            )
        });
        complaints.find_map(Result::transpose).transpose()
    }

    /// By the validators that the package has for this test, with its arguments.
    pub fn complaint_of_test(&self, test: &Test, input: &[u8]) -> Result<Option<Complaint>, Error> {
        let validators = self.validators().chain(&self.group_validators);
        let complaint = self.ask_about(test, validators, Job::on(input))?;
        Ok(complaint.or_else(|| self.mistake_of_given(input)))
    }

    pub fn complaint_of_answer(
        &self,
        test: &Test,
        input: &[u8],
        answer: &[u8],
    ) -> Result<Option<Complaint>, Error> {
        let job = Job {
            arguments: &["input".into()],
            files: &[("input", input)],
            ..Job::on(answer)
        };
        self.ask_about(test, self.answer_validators.iter(), job)
    }

    /// Only the most careful run may refuse a test.
    fn ask_about<'a>(
        &self,
        test: &Test,
        validators: impl Iterator<Item = &'a Validator>,
        job: Job<'_>,
    ) -> Result<Option<Complaint>, Error> {
        for validator in validators {
            let own = match test.validators.get(validator.as_written.name()) {
                Some(words) => words.iter().map(OsString::from).collect(),
                None if self.is_packages(validator) => continue,
                None => validator.as_written.arguments(&[]),
            };
            let arguments = &[job.arguments, &own].concat();
            let ask = |mode| match self.is_usable(validator, mode)? {
                true => self.ask(validator, Job { arguments, ..job }, mode),
                false => Ok(None),
            };
            if let Some(complaint) = ask(RunMode::Quick)?
                && let Some(sure) = match self.is_usable(validator, RunMode::Final)? {
                    true => ask(RunMode::Final)?,
                    false => Some(complaint),
                }
            {
                return Ok(Some(sure));
            }
        }
        Ok(None)
    }

    fn ask(
        &self,
        validator: &Validator,
        job: Job<'_>,
        mode: RunMode,
    ) -> Result<Option<Complaint>, Error> {
        let input = job.input;
        if let Some(script) = validator.script()? {
            let file = validator.as_written.name();
            return Ok((script.complaint(input)).map(|words| refusal(file, words, input)));
        }
        let validator = validator.helper(mode)?;
        let run = validator.run(job, mode)?;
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
        let words = || last_words(&run, &validator.context.limits);
        Ok((!is_valid).then(|| refusal(validator.name(), words(), input)))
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
            .validators_complaint(candidate, RunMode::Quick)?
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
    pub fn admit(&self, text: &mut Vec<u8>) -> Result<Option<Complaint>, Error> {
        let complaint_of = |text: &[u8], mode| {
            let complaint = self.validators_complaint(text, mode)?;
            Ok::<_, Error>(complaint.or_else(|| self.mistake_of_given(text)))
        };
        if complaint_of(text, RunMode::Quick)?.is_none() {
            return Ok(None);
        }
        let mut complaint = None;
        for everywhere in [false, true] {
            let tidy = tidied(text, everywhere);
            complaint = complaint_of(&tidy, RunMode::Quick)?;
            if complaint.is_none() {
                *text = tidy;
                return Ok(None);
            }
        }
        Ok(complaint_of(text, RunMode::Final)?.and(complaint))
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
