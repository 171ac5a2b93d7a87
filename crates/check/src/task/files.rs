//! A folder or loose files as a task.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use super::corpus::as_tag;
use super::{About, Batch, Form, OpenOptions, Task};
use crate::formats::description::{Description, Format};
use crate::invalid_input::Complaint;
use crate::jury::Jury;
use crate::jury::note::{Grounds, Note, Review};
use crate::usage_error::UsageError;
use banrye_engine::Error;
use banrye_engine::input::Inputs;
use banrye_engine::input::case::Case;
use banrye_engine::judge::Judge;
use banrye_engine::judge::verdict::Failure;
use banrye_engine::search::plan::{CaseKind, Plan};
use banrye_engine::search::run::Outcome;
use banrye_run::encoding::as_sent;
use banrye_run::limits::MOST_BYTES;
use banrye_run::warm_search::Shortcuts;
use banrye_run::{Interactor, Key};

pub struct Files {
    pub jury: Jury,
    about: About,
}

/// A folder's name; or a loose file's, with its folder's, since so many are called `brute`.
fn tag_of(parts: &Description) -> String {
    let name = |path: Option<&Path>| {
        path.and_then(Path::file_stem)
            .unwrap_or_default()
            .display()
            .to_string()
    };
    let own = name(Some(&parts.home));
    as_tag(&if parts.format == Format::Loose {
        format!("{}_{own}", name(parts.home.parent()))
    } else {
        own
    })
}

/// Where nothing can validate an input, it is one of the problem's only by its generator's word.
fn identity_of(jury: &Jury) -> String {
    let parts = &jury.parts;
    let mut key = Key::new("problem").with_path(&parts.home);
    for generator in parts.generators.iter().filter(|_| !jury.can_validate()) {
        key = key
            .with_all(&generator.arguments)
            .with(fs::read(&generator.path).unwrap_or_default());
    }
    let calls = parts.function.iter().map(|it| it.identity());
    key.with_all(calls).hash().to_string()
}

impl Files {
    pub fn open(mut parts: Description, opening: &OpenOptions) -> Result<Self, Error> {
        let (tag, mut notes) = (tag_of(&parts), Vec::new());
        if let Some(corpus) = &opening.corpus {
            parts.corpus = corpus.pairs(&tag, None, &[], &mut notes)?;
        }
        if let Some(function) = &parts.function {
            parts.corpus = function.as_cases(&parts.corpus)?;
        }
        parts.comparison = opening.comparison.or(parts.comparison);
        parts.tolerance = opening.tolerance.or(parts.tolerance);
        notes.extend(parts.notes.iter().cloned().map(Note::FromReader));
        (parts.fresh, parts.strict) = (opening.fresh, opening.strict);
        let jury = Jury::new(parts, &opening.monitor, opening.jobs)?;
        let parts = &jury.parts;
        let about = About {
            form: if parts.format == Format::Loose {
                Form::Loose
            } else {
                Form::Folder
            },
            problem: parts.name.clone(),
            title: parts.title.clone(),
            tag,
            identity: identity_of(&jury),
            rules: parts.limits,
            reference: jury.judge.reference_names().next().map(str::to_owned),
            reference_file: jury.judge.reference_file(),
            rejected: (parts.submissions.iter().filter(|it| it.must_fail()))
                .map(|it| it.source.clone())
                .collect(),
            testlib_folder: parts.testlib_folder.clone(),
            most_bytes: MOST_BYTES,
            can_validate: jury.can_validate(),
            has_checker: jury.judge.has_checker(),
            is_interactive: parts.interactor.is_some(),
            has_constraints: parts.constraints.is_some(),
            has_guessed_rules: parts.constraints.as_ref().is_some_and(|it| it.is_guess()),
            output_only: parts.output_only,
            notes: [jury.notes.clone(), notes].concat(),
            unread: parts
                .package
                .iter()
                .flat_map(|it| it.unread.clone())
                .collect(),
            function: parts.function.clone(),
        };
        Ok(Self { jury, about })
    }
}

impl Task for Files {
    fn about(&self) -> &About {
        &self.about
    }

    fn inputs(&self) -> &(dyn Inputs<Case> + Sync) {
        &self.jury.inputs
    }

    fn judge(&self) -> &dyn Judge<Case, Vec<u8>> {
        &self.jury.judge
    }

    fn shortcuts(&self) -> &Shortcuts {
        self.jury.shortcuts()
    }

    fn prepare(&self, plan: &Plan) -> Result<(), Error> {
        self.jury
            .prepare(plan.only.is_none_or(|only| only == CaseKind::Generated))
    }

    fn prepare_preview(&self) -> Result<bool, Error> {
        self.jury.prepare_preview()
    }

    fn prepare_to_confirm(&self, input: &Case, failure: &Failure) {
        if self.jury.judge.prepare_to_vouch(input, failure) {
            self.jury.inputs.start_building();
        }
    }

    fn build_in_background(&self, plan: &Plan) {
        if plan.only.is_none_or(|only| only == CaseKind::Generated) {
            self.jury.inputs.start_building();
        }
    }

    fn grounds(&self, input: &Case, failure: &Failure) -> Result<Grounds, Error> {
        let Jury { judge, inputs, .. } = &self.jury;
        Ok(Grounds {
            lax_sign: judge.lax_sign(inputs, input, failure),
            support: judge.support(input, failure)?,
        })
    }

    fn interactor(&self) -> Result<Option<Arc<Interactor>>, Error> {
        self.jury.interactor()
    }

    fn review(&self) -> Result<Review, Error> {
        let mut notes = self.jury.inputs.review()?;
        notes.extend(self.jury.judge.unbuilt_references());
        Ok(Review {
            notes,
            ..self.jury.judge.review()?
        })
    }

    fn admit(&self, text: &mut Vec<u8>) -> Result<Option<Complaint>, Error> {
        self.jury.admit(text)
    }

    fn solver(&self, name: Option<&str>, explains: bool) -> Result<Box<dyn Batch + '_>, Error> {
        if explains {
            return Err(UsageError::NoExplanations.into());
        }
        Ok(Box::new(ByReference {
            jury: &self.jury,
            name: name.map(str::to_owned),
            answers: Vec::new(),
        }))
    }

    fn audit(&self, plan: &Plan) -> Result<Vec<(String, Outcome<Case>)>, Error> {
        if self.about.reference.is_none() {
            return Err(UsageError::NoReference {
                problem: self.about.problem.clone(),
            }
            .into());
        }
        // Only built-in problems have a sweep.
        if plan.only == Some(CaseKind::Sweep) {
            return Ok(Vec::new());
        }
        self.prepare(plan)?;
        let outcome = self
            .shortcuts()
            .with_second_chance(|| self.jury.audit(plan))?;
        Ok(self
            .jury
            .judge
            .reference_names()
            .map(|name| (name.into(), outcome.clone()))
            .collect())
    }
}

struct ByReference<'a> {
    jury: &'a Jury,
    name: Option<String>,
    answers: Vec<u8>,
}

impl Batch for ByReference<'_> {
    fn push(&mut self, text: &[u8]) -> Result<Option<Complaint>, Error> {
        let mut input = as_sent(text.to_vec());
        let complaint = self.jury.admit(&mut input)?;
        if complaint.is_none() {
            let answer = self.jury.solve(&input, self.name.as_deref())?;
            self.answers
                .extend([answer.trim_ascii_end(), b"\n"].concat());
        }
        Ok(complaint)
    }

    fn flush(&mut self) -> Result<Vec<u8>, Error> {
        Ok(std::mem::take(&mut self.answers))
    }
}
