//! Makes those of a package's tests that have no file yet, outside the package.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use super::error::{Excerpt, FileError, Occasion};
use super::helper::{Helper, HelperContext, timed_out};
use super::note::why_left_out;
use crate::formats::package::{Package, Recipe, Test};
use crate::formats::pairs::create;
use crate::formats::problem_program::SourceFile;
use banrye_engine::judge::RunMode;
use banrye_engine::sync::locked;
use banrye_engine::{Error, NoVerdict};
use banrye_run::cannot;
use banrye_run::left_files::LeftFiles;
use banrye_run::runner::Job;

pub(super) struct TestMaker {
    pub package: Package,
    context: Arc<HelperContext>,
    /// No program can answer an interactive problem's input alone.
    makes_answers: bool,
    helpers: Mutex<HashMap<PathBuf, Arc<Helper>>>,
    /// One for each file, so that no two workers make it.
    turns: Mutex<HashMap<PathBuf, Arc<Mutex<()>>>>,
}

fn write(path: &Path, content: &[u8]) -> Result<(), Error> {
    (create(path, content).map(drop)).map_err(cannot("write a generated test to the cache"))
}

impl TestMaker {
    pub fn new(package: &Package, makes_answers: bool, context: &Arc<HelperContext>) -> Self {
        Self {
            package: package.clone(),
            context: Arc::clone(context),
            makes_answers,
            helpers: Mutex::default(),
            turns: Mutex::default(),
        }
    }

    /// One for each source, however many tests it makes.
    pub fn helper(&self, source: &SourceFile) -> Arc<Helper> {
        let new = || {
            Helper::new(source, &self.context)
                .with_implied_headers()
                .into()
        };
        Arc::clone(
            locked(&self.helpers)
                .entry(source.path.clone())
                .or_insert_with(new),
        )
    }

    fn unless_it_exists(
        &self,
        file: &Path,
        make: impl FnOnce() -> Result<(), NoVerdict>,
    ) -> Result<(), NoVerdict> {
        let turn = Arc::clone(locked(&self.turns).entry(file.into()).or_default());
        let _alone = locked(&turn);
        if file.exists() { Ok(()) } else { make() }
    }

    pub fn input(&self, test: &Test) -> Result<Vec<u8>, NoVerdict> {
        if let Some(recipe) = &test.recipe {
            self.unless_it_exists(&test.input, || self.generate(test, recipe))?;
        }
        Ok(self.package.read(&test.input)?)
    }

    /// The file of its answer. `None` leaves that to the references.
    pub fn answer(&self, test: &Test, input: &[u8]) -> Result<Option<PathBuf>, NoVerdict> {
        let shared = self.shared_answer(test, input)?;
        if test.checker_arguments.is_none() {
            return Ok(shared);
        }
        let Some(shared) = shared else {
            return Err(NoVerdict::skip(FileError::unanswered(&test.name)));
        };
        let own = self.package.own_answer(test);
        self.unless_it_exists(&own, || Ok(write(&own, &self.package.read(&shared)?)?))?;
        Ok(Some(own))
    }

    fn shared_answer(&self, test: &Test, input: &[u8]) -> Result<Option<PathBuf>, NoVerdict> {
        if test.answer.is_some() {
            return Ok(test.answer.clone());
        }
        let file = self.package.made_path(&test.input, "ans");
        let solution =
            (test.solution.as_ref().filter(|_| self.makes_answers)).map(|it| self.helper(it));
        if let Some(solution) = solution.filter(|it| it.build().is_ok()) {
            self.unless_it_exists(&file, || {
                let limits = &self.context.limits;
                let run = solution.run_to_succeed(Job::on(input), limits, RunMode::Quick)?;
                if !run.succeeded() {
                    let occasion = Occasion::Input(Excerpt::of(input));
                    return Err(NoVerdict::skip(solution.failure(&run, limits, occasion)));
                }
                Ok(write(&file, &run.stdout)?)
            })?;
        }
        Ok(file.exists().then_some(file))
    }

    fn generate(&self, test: &Test, recipe: &Recipe) -> Result<(), NoVerdict> {
        let printed = (!recipe.writes_files).then(|| self.run(test, recipe, false));
        let printed = printed.transpose()?.unwrap_or_default().0;
        let Some(name) = recipe.file.as_ref().filter(|_| printed.is_empty()) else {
            return Ok(write(&test.input, &printed)?);
        };
        // One run may write the files of several tests.
        let Recipe {
            generator, seed, ..
        } = recipe;
        let command = format!("{} {:?} {seed}", generator.name, generator.arguments);
        let left = |name: &str| self.package.made_path(format!("{command} {name}"), "txt");
        self.unless_it_exists(&left(""), || {
            let (printed, files) = self.run(test, recipe, true)?;
            files
                .iter()
                .try_for_each(|(name, content)| write(&left(name), content))?;
            Ok(write(&left(""), &printed)?)
        })?;
        let answer = name
            .strip_suffix(".in")
            .map(|base| left(&format!("{base}.ans")));
        if let Some(answer) = answer.filter(|it| it.exists()) {
            write(
                &self.package.made_path(&test.input, "ans"),
                &self.package.read(&answer)?,
            )?;
        }
        let input = self
            .package
            .read(&left(if left(name).exists() { name } else { "" }))?;
        if input.is_empty() && !left(name).exists() {
            let file = format!(
                "{}, which writes no file {name} for {},",
                generator.name, test.name
            );
            return Err(NoVerdict::skip(FileError::PrintsNothing { file }));
        }
        Ok(write(&test.input, &input)?)
    }

    /// What the generator prints, and the files that it writes.
    fn run(
        &self,
        test: &Test,
        recipe: &Recipe,
        wants_files: bool,
    ) -> Result<(Vec<u8>, LeftFiles), NoVerdict> {
        let (generator, limits) = (self.helper(&recipe.generator), &self.context.limits);
        let not_made = |why, is_of_machine| {
            let test = test.name.clone();
            NoVerdict::skip(FileError::NotGenerated {
                test,
                why,
                is_of_machine,
            })
        };
        match generator.build() {
            Err(Error::Interrupted) => return Err(Error::Interrupted.into()),
            Err(error) => {
                let why = format!("{}: {}", generator.name(), why_left_out(&error));
                return Err(not_made(why, matches!(error, Error::CannotRun(_))));
            }
            Ok(()) => {}
        }
        let mut attempt = 0;
        loop {
            let seed = (recipe.seed.wrapping_add(attempt) & (u32::MAX >> 1)).to_string();
            let filled = |word: &String| OsString::from(word.replace("{seed}", &seed));
            let arguments = &Vec::from_iter(recipe.generator.arguments.iter().map(filled));
            let job = Job {
                arguments,
                ..Job::default()
            };
            let (run, files) = match wants_files {
                true => generator
                    .build_in_background()?
                    .run_for_files(job, limits)?,
                false => (
                    generator.run_to_succeed(job, limits, RunMode::Quick)?,
                    LeftFiles::new(),
                ),
            };
            attempt += 1;
            if run.succeeded() {
                return Ok((run.stdout, files));
            } else if attempt >= recipe.tries || timed_out(&run) {
                return Err(not_made(
                    generator
                        .failure(&run, limits, Occasion::Nothing)
                        .to_string(),
                    false,
                ));
            }
        }
    }
}
