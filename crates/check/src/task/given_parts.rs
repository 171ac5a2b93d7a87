//! The parts of a problem that the user gave, which fill or override a folder's.

use std::path::{Path, PathBuf};

use crate::formats::description::{ConstraintsSource, Description};
use crate::formats::problem_program::SourceFile;
use crate::usage_error::UsageError;
use banrye_engine::Error;

#[derive(Clone, Default)]
pub struct GivenParts {
    /// The input's rules, as text.
    pub input: Option<String>,
    pub constraints: Option<PathBuf>,
    pub reference: Option<SourceFile>,
    pub generator: Option<SourceFile>,
    pub validator: Option<SourceFile>,
    pub checker: Option<SourceFile>,
    pub interactor: Option<SourceFile>,
}

impl GivenParts {
    pub fn has_constraints(&self) -> bool {
        self.input.is_some() || self.constraints.is_some()
    }

    /// Each with the option that gives it.
    pub fn helpers(&self) -> [(&'static str, Option<&SourceFile>); 5] {
        [
            ("--reference", self.reference.as_ref()),
            ("--generator", self.generator.as_ref()),
            ("--validator", self.validator.as_ref()),
            ("--checker", self.checker.as_ref()),
            ("--interactor", self.interactor.as_ref()),
        ]
    }

    /// A program agrees with itself on every input, unless a checker has a word to say.
    pub fn refuse_as_own_reference(&self, solution: &Path) -> Result<(), Error> {
        let plain = (self.reference.as_ref())
            .filter(|it| it.arguments.is_empty() && self.checker.is_none());
        match plain.is_some_and(|it| super::is_same_file(&it.path, solution)) {
            true => Err(UsageError::OwnReference(solution.into()).into()),
            false => Ok(()),
        }
    }

    pub(super) fn first_given(&self) -> Option<&'static str> {
        let rules = [
            ("--input", self.input.is_some()),
            ("--constraints", self.constraints.is_some()),
        ];
        let mut all = rules
            .into_iter()
            .chain(self.helpers().map(|(option, it)| (option, it.is_some())));
        all.find_map(|(option, is_given)| is_given.then_some(option))
    }

    pub(super) fn apply_to(
        &self,
        parts: &mut Description,
        testlib: Option<&Path>,
    ) -> Result<(), Error> {
        if let Some(reference) = self.reference.clone() {
            (parts.references, parts.references_are_fast) = (vec![reference], false);
            parts.references_are_strangers = false;
        }
        let is_file = |text: &&String| Path::new(text).is_file();
        if let Some(file) = self.input.as_ref().filter(is_file) {
            return Err(UsageError::FileForConstraints(file.clone()).into());
        }
        let typed = self.input.clone().map(ConstraintsSource::Typed);
        if let Some(rules) = typed.or(self.constraints.clone().map(ConstraintsSource::GivenFile)) {
            // They may be narrower than what the folder's generators print.
            parts.generators.clear();
            parts.single_generators.clear();
            parts.constraints = Some(rules);
        }
        if let Some(generator) = self.generator.clone() {
            parts.generators = vec![generator];
        }
        if let Some(validator) = self.validator.clone() {
            (parts.validator, parts.more_validators) = (Some(validator), Vec::new());
            parts.policy.validators_say_42 = false;
        }
        parts.checker = self.checker.clone().or(parts.checker.take());
        parts.interactor = self.interactor.clone().or(parts.interactor.take());
        let chosen = testlib.map(chosen_testlib).transpose()?;
        parts.testlib_folder = chosen.or(parts.testlib_folder.take());
        Ok(())
    }
}

/// The folder that `--testlib` means.
fn chosen_testlib(path: &Path) -> Result<PathBuf, UsageError> {
    let header = if path.is_dir() {
        path.join("testlib.h")
    } else {
        path.to_owned()
    };
    let header = std::path::absolute(&header)
        .ok()
        .filter(|it| it.is_file() && it.ends_with("testlib.h"));
    (header.as_deref().and_then(Path::parent).map(Path::to_owned))
        .ok_or_else(|| UsageError::NoTestlib { path: path.into() })
}
