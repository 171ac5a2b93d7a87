//! Checks one solution against an open problem.

mod cpython_or_pypy;
mod early_notice;
mod first_builds;
mod follow_up;
mod grow;
mod notes;
mod one_build;
mod sanitizers;
mod session;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::conclude::Conclusion;
use crate::formats::problem_program::SourceFile;
use crate::listener::{Listener, News};
use crate::record::Record;
use crate::task::Task;
use crate::usage_error::UsageError;
use banrye_engine::Error;
use banrye_engine::search::monitor::Monitor;
use banrye_engine::search::plan::Plan;
use banrye_run::encoding::{decode, read_file};
use banrye_run::language::Language;
use banrye_run::limits::{MB, ProblemLimits};
use banrye_run::{BuildOptions, ProgramFolder};

/// How a solution is built and run.
#[derive(Clone, Default)]
pub struct Running {
    pub language: Option<Language>,
    pub compiler: Option<PathBuf>,
    pub flags: Vec<String>,
    /// Where the data files of a package's submission are.
    pub folder: Option<ProgramFolder>,
    pub sanitizing: Sanitizing,
    pub fresh: bool,
    pub time_limit: Option<Duration>,
    pub memory_limit_mb: Option<u64>,
    /// The one input to run in place of a search.
    pub case: Option<NamedCase>,
    /// Whether someone waits to see a failing input, which is worth some builds more.
    pub is_awaited: bool,
}

/// Which cases of a C or C++ solution run under the sanitizers.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Sanitizing {
    #[default]
    Sample,
    All,
    Off,
}

#[derive(Clone)]
pub enum NamedCase {
    Typed(Vec<u8>),
    File(PathBuf),
}

/// Whose solution it is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Author {
    /// Its findings are remembered. Those of earlier runs come first if it `recalls` them.
    User { recalls: bool },
    /// One of the problem's own, which has passed the stored tests already.
    Accepted,
    /// One of the problem's own, labelled as wrong.
    Rejected,
}

#[derive(Clone)]
pub struct Checking<'a> {
    pub task: &'a dyn Task,
    pub plan: Plan,
    pub running: Running,
    pub author: Author,
    pub monitor: &'a Arc<Monitor>,
    pub listener: Listener<'a>,
}

/// What came of checking one solution.
#[derive(Clone)]
pub struct Checked {
    pub subject: String,
    pub record: Record,
    pub conclusion: Conclusion,
    pub notes: Vec<String>,
    /// What came of remembered inputs. The listener has been told already.
    pub news: Option<String>,
    /// From its first build to its conclusion.
    pub waited: Duration,
}

impl Checking<'_> {
    pub fn check(&self, path: &Path) -> Result<Checked, Error> {
        self.check_named(path, path.display().to_string())
    }

    /// One of the problem's own solutions, in the language that the problem gives it.
    pub fn check_source(&self, source: &SourceFile) -> Result<Checked, Error> {
        let mut own = self.clone();
        own.running.language = source.language()?;
        own.running.folder = ProgramFolder::of(&source.path, &source.name);
        if self.author == Author::Rejected {
            // The problem's tests must catch it, and a judge runs no sanitizer.
            own.running.sanitizing = Sanitizing::Off;
        }
        own.check_named(&source.path, source.name.clone())
    }

    fn check_named(&self, path: &Path, subject: String) -> Result<Checked, Error> {
        let (about, supply) = (self.task.about(), self.task.inputs().supply());
        let has_inputs =
            supply.stored + supply.bulky > 0 || !supply.families.is_empty() || supply.draws;
        if !has_inputs && self.running.case.is_none() {
            return Err(UsageError::NoInputs {
                problem: about.problem.clone(),
                has_reference: about.reference.is_some(),
            }
            .into());
        }
        let (mut own, began) = (self.clone(), Instant::now());
        let is_open_ended = self.plan.cases.is_none();
        own.plan.longest = (self.plan.time).or(is_open_ended.then_some(Plan::DEFAULT_LONGEST));
        for source in [path].into_iter().chain(about.reference_file.as_deref()) {
            // An executable has no source to read, and building says why another file cannot be read.
            let text = Language::by_extension(source).and_then(|_| read_file(source, MB).ok());
            own.plan.literals.add(&decode(&text.unwrap_or_default()));
        }
        own.plan.literals = own.plan.literals.rare();
        (self.listener)(News::Begins {
            subject: &subject,
            plan: &own.plan,
            monitor: self.monitor,
        });
        let checked = own.check_under_best_runtime(path, &subject)?;
        Ok(Checked {
            waited: began.elapsed(),
            ..checked
        })
    }

    fn build_options(&self, path: &Path, sanitize: bool) -> BuildOptions {
        let running = &self.running;
        BuildOptions {
            language: running.language,
            compiler: running.compiler.clone(),
            flags: running.flags.clone(),
            folder: running.folder.clone(),
            sanitize,
            testlib_folder: self.task.about().testlib_folder.clone(),
            warm: !running.fresh,
            harness: (self.task.about().function.as_ref()).and_then(|it| it.harness(path)),
            ..BuildOptions::default()
        }
    }

    fn limits(&self) -> ProblemLimits {
        ProblemLimits {
            time_override: self.running.time_limit,
            memory_override_mb: self.running.memory_limit_mb,
            ..self.task.about().rules
        }
    }
}

impl Running {
    /// Whether a file is built as it would be as a reference, and so is the same program.
    pub fn is_plain(&self) -> bool {
        self.compiler.is_none() && self.flags.is_empty()
    }
}
