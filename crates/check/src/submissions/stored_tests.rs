//! The tests that a grid runs. Each is made, validated and answered once.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Mutex, OnceLock};

use crate::formats::groups::{Group, Member};
use crate::formats::package::Package;
use crate::jury::Jury;
use crate::jury::error::FileError;
use banrye_engine::input::case::{Case, Origin};
use banrye_engine::input::{Inputs, Slot};
use banrye_engine::judge::{Judge, RunMode};
use banrye_engine::sync::locked;
use banrye_engine::{Error, NoVerdict, ProblemError};

/// What is kept of a test between runs. Files are read again, since there may be gigabytes.
struct Prepared {
    /// The answer, if no file has it.
    answer: Option<Vec<u8>>,
}

pub struct StoredTests<'a> {
    jury: &'a Jury,
    pub package: &'a Package,
    /// The package's tests, and after them the user's own pairs.
    pub names: Vec<String>,
    pub groups: Group,
    /// For each test, the first that has the same files. Groups share tests by links.
    pub originals: Vec<usize>,
    prepared: Vec<OnceLock<Result<Option<Prepared>, Error>>>,
    /// What is wrong with the tests themselves, by their index.
    errors: Mutex<BTreeMap<usize, ProblemError>>,
}

impl<'a> StoredTests<'a> {
    /// The jury must have been opened for stored inputs only.
    pub fn new(jury: &'a Jury, package: &'a Package) -> Self {
        let mut names = Vec::from_iter(package.tests.iter().map(|it| it.name.clone()));
        let (mut firsts, real) = (HashMap::new(), |it: &std::path::PathBuf| {
            it.canonicalize().unwrap_or(it.clone())
        });
        let files = package.tests.iter().map(|it| {
            (
                real(&it.input),
                it.answer.as_ref().map(real),
                &it.checker_arguments,
            )
        });
        let mut originals = Vec::from_iter(
            files
                .enumerate()
                .map(|(at, files)| *firsts.entry(files).or_insert(at)),
        );
        let mut groups = package.groups.clone();
        if !jury.parts.corpus.is_empty() {
            groups.name = "data".into();
            groups = Group {
                members: vec![Member::Group(groups)],
                ..Group::new(String::new())
            };
        }
        for pair in &jury.parts.corpus {
            let at = names.len();
            groups.members.push(Member::Test {
                at,
                points: [0.0; 2],
            });
            names.push(pair.input.with_extension("").display().to_string());
            originals.push(at);
        }
        Self {
            prepared: names.iter().map(|_| OnceLock::new()).collect(),
            errors: Mutex::default(),
            jury,
            package,
            names,
            groups,
            originals,
        }
    }

    pub fn is_ignored(&self, at: usize) -> bool {
        self.package.tests.get(at).is_some_and(|it| it.is_ignored)
    }

    /// A judge that stops at a failure sets the order. Otherwise the small tests come first, so that
    /// a slow submission runs many before its time-outs end the row.
    pub fn running_order(&self) -> Vec<usize> {
        let mut order = Vec::from_iter(0..self.names.len());
        if !self.groups.all().iter().any(|it| it.stops_at_failure) {
            let file = |at: usize| self.package.tests.get(at).map(|it| it.input.metadata());
            order.sort_by_cached_key(|&at| file(at).map(|it| it.map_or(u64::MAX, |it| it.len())));
        }
        order
    }

    pub fn errors(&self) -> Vec<ProblemError> {
        locked(&self.errors).values().cloned().collect()
    }

    fn load(&self, at: usize, known: Option<&Vec<u8>>) -> Result<(Case, Vec<u8>), NoVerdict> {
        let input = self.jury.inputs.case(Slot::Stored(at as u64))?.input;
        let answer = match known {
            Some(answer) => Some(answer.clone()),
            None => self.jury.judge.expect(&input, RunMode::Quick)?.answer,
        };
        let needs_none = self.jury.parts.interactor.is_some() && self.jury.parts.checker.is_none();
        let answer = answer
            .or(needs_none.then(Vec::new))
            .ok_or_else(|| NoVerdict::skip(FileError::unanswered(&self.names[at])))?;
        Ok((input, answer))
    }

    fn prepare(&self, at: usize) -> Result<Prepared, NoVerdict> {
        let (input, answer) = self.load(at, None)?;
        if let Some(test) = self.package.tests.get(at) {
            let too_long = self
                .package
                .most_output_bytes
                .filter(|&most| answer.len() as u64 > most);
            let too_long =
                too_long.map(|most| format!("it is longer than the output limit of {most} bytes"));
            if let Some(why) = self
                .jury
                .complaint_of_answer(test, &input.text, &answer)?
                .or(too_long)
            {
                let test = test.name.clone();
                locked(&self.errors).insert(at, FileError::InvalidAnswer { test, why }.into());
            }
        }
        let is_stored = matches!(input.origin, Origin::Stored { answer: Some(_) });
        Ok(Prepared {
            answer: (!is_stored).then_some(answer),
        })
    }

    fn prepared(&self, at: usize) -> Result<Option<&Prepared>, Error> {
        let prepared = self.prepared[at].get_or_init(|| match self.prepare(at) {
            Ok(prepared) => Ok(Some(prepared)),
            Err(NoVerdict::Skip(error)) => {
                locked(&self.errors).insert(at, error);
                Ok(None)
            }
            Err(NoVerdict::Error(error)) => Err(error),
        });
        prepared.as_ref().map(Option::as_ref).map_err(Error::clone)
    }

    /// What is wrong with one that is not is among the errors.
    pub fn is_usable(&self, at: usize) -> Result<bool, Error> {
        Ok(self.prepared(at)?.is_some())
    }

    /// Its input and answer, if it is usable.
    pub fn get(&self, at: usize) -> Result<Option<(Case, Vec<u8>)>, Error> {
        let loaded = self
            .prepared(at)?
            .map(|it| self.load(at, it.answer.as_ref()));
        loaded.transpose().map_err(NoVerdict::into_error)
    }
}
