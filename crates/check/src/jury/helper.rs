//! One of a problem's own programs, built when it is first needed.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use super::output_cache;
use super::transcript::Transcript;
use crate::formats::description::Description;
use crate::formats::function::Function;
use crate::formats::problem_program::SourceFile;
use crate::jury::error::{Excerpt, FileError, Occasion};
use banrye_engine::judge::RunMode;
use banrye_engine::search::monitor::Monitor;
use banrye_engine::search::parallel::Workers;
use banrye_engine::{Error, SearchError};
use banrye_run::limits::Limits;
use banrye_run::runner::Job;
use banrye_run::warm_search::{Shortcuts, WarmOrFresh};
use banrye_run::{
    BuildError, BuildOptions, End, Memo, Program, ProgramFolder, Run, build, build_draft,
    describe_end,
};

/// The exit status by which a reference says that an input breaks a promise of the statement.
pub(super) const REFUSAL: i32 = 43;

/// After so many warm crashes in a row that fresh runs have too, warm ones are believed.
const CRASHES_TO_REPEAT: u32 = 4;
/// A helper has nothing to wait for.
const LONGEST_SLEEP: Duration = Duration::from_secs(4);

/// What the programs of one problem share.
pub(super) struct HelperContext {
    pub monitor: Arc<Monitor>,
    pub shortcuts: Shortcuts,
    pub jobs: usize,
    pub limits: Limits,
    pub testlib_folder: Option<PathBuf>,
    pub function: Option<Arc<Function>>,
    warm: bool,
    /// Only a folder's programs change seldom enough to be worth remembering.
    memo: Option<Memo>,
}

impl HelperContext {
    pub fn new(parts: &Description, monitor: Arc<Monitor>, jobs: usize) -> Self {
        let time = parts
            .limits
            .time
            .saturating_mul(10)
            .max(Duration::from_secs(30));
        Self {
            monitor,
            shortcuts: Shortcuts::default(),
            jobs,
            limits: Limits {
                sleep: LONGEST_SLEEP,
                ..Limits::generous(time)
            },
            testlib_folder: parts.testlib_folder.clone(),
            function: parts.function.clone(),
            warm: !parts.fresh,
            memo: (parts.policy.caches_outputs && !parts.strict && !parts.fresh).then(Memo::open),
        }
    }

    /// An input as an error quotes it.
    pub fn excerpt(&self, input: &[u8]) -> Excerpt {
        let call = self.function.as_ref().map(|it| it.as_example(input));
        Excerpt::of(call.as_ref().map_or(input, String::as_bytes))
    }

    /// Calls `job` on every item in parallel, and returns the earliest item's error.
    pub fn for_each<T>(
        &self,
        items: impl Iterator<Item = T> + Send,
        job: impl Fn(T) -> Result<(), Error> + Sync,
    ) -> Result<(), Error> {
        let workers = Workers {
            jobs: self.jobs,
            batch: 1,
            monitor: &self.monitor,
        };
        workers.map(items, job).map(drop)
    }
}

pub(super) struct Helper {
    pub source: SourceFile,
    pub context: Arc<HelperContext>,
    options: BuildOptions,
    /// Whether a draft will do for its build, as it does where another program has the last word.
    pub may_stay_draft: bool,
    host: OnceLock<Result<WarmOrFresh, Error>>,
    /// It takes the quick runs until the true build is there.
    draft: OnceLock<Option<WarmOrFresh>>,
    repeated_crashes: AtomicU32,
}

impl Helper {
    pub fn new(source: &SourceFile, context: &Arc<HelperContext>) -> Self {
        Self {
            source: source.clone(),
            context: Arc::clone(context),
            options: BuildOptions {
                testlib_folder: context.testlib_folder.clone(),
                folder: ProgramFolder::of(&source.path, &source.name),
                warm: context.warm,
                helper: true,
                harness: (context.function.as_ref()).and_then(|it| it.harness(&source.path)),
                ..BuildOptions::default()
            },
            may_stay_draft: false,
            host: OnceLock::new(),
            draft: OnceLock::new(),
            repeated_crashes: AtomicU32::new(0),
        }
    }

    /// The same source, built otherwise.
    pub fn variant(&self, change: impl FnOnce(&mut BuildOptions)) -> Self {
        let mut variant = Self::new(&self.source, &self.context);
        variant.options = self.options.clone();
        variant.may_stay_draft = self.may_stay_draft;
        change(&mut variant.options);
        variant
    }

    pub fn name(&self) -> &str {
        &self.source.name
    }

    pub fn is_c_family(&self) -> bool {
        matches!(&self.source.language, Ok(Some(language)) if language.is_c_family())
    }

    fn host(&self) -> Result<&WarmOrFresh, Error> {
        match self.host.get() {
            Some(built) => built.as_ref().map_err(Error::clone),
            None => {
                (self.context.monitor).while_building(self.name(), || self.build_in_background())
            }
        }
    }

    fn host_for(&self, mode: RunMode) -> Result<&WarmOrFresh, Error> {
        match self.draft.get() {
            Some(Some(draft)) if mode != RunMode::Final && !self.is_built() => Ok(draft),
            _ => self.host(),
        }
    }

    /// Whether a draft takes its quick runs for now.
    pub fn is_previewed(&self) -> bool {
        matches!(self.draft.get(), Some(Some(_))) && !self.is_built()
    }

    /// Builds a draft, or else the program itself. Call [`Self::build`] before a search.
    pub fn build_for_preview(&self) -> Result<(), Error> {
        let draft = || build_draft(&self.source.path, &self.options().ok()?).map(WarmOrFresh::new);
        let monitor = &self.context.monitor;
        if !self.is_built() {
            monitor.while_building(self.name(), || self.draft.get_or_init(draft));
        }
        self.host_for(RunMode::Quick).map(drop)
    }

    /// Starts a build that only fills the cache, so that when it ends changes nothing in a search.
    pub fn start_compiling(&self) {
        if !self.is_built() {
            let copy = self.variant(|_| {});
            // Without the thread, or after an error, it is compiled when it is needed.
            let _ = std::thread::Builder::new().spawn(move || drop(copy.compile()));
        }
    }

    /// Unlike a build that the search waits for, it stops no clock.
    pub fn build_in_background(&self) -> Result<&WarmOrFresh, Error> {
        let built = self
            .host
            .get_or_init(|| self.compile().map(WarmOrFresh::new));
        built.as_ref().map_err(Error::clone)
    }

    fn options(&self) -> Result<BuildOptions, Error> {
        Ok(BuildOptions {
            language: self.source.language()?,
            ..self.options.clone()
        })
    }

    pub fn compile(&self) -> Result<Program, Error> {
        let (path, options) = (&self.source.path, &self.options()?);
        let draft = self.may_stay_draft.then(|| build_draft(path, options));
        let built = draft.flatten().map_or_else(|| build(path, options), Ok);
        built.map_err(|error| match error {
            BuildError::Rejected(message) => {
                let file = self.name().into();
                FileError::DoesNotCompile { file, message }.into()
            }
            BuildError::Error(error) => error,
        })
    }

    /// Builds it, if that has not been done.
    pub fn program(&self) -> Result<&Program, Error> {
        self.host_for(RunMode::Quick).map(WarmOrFresh::program)
    }

    /// For runs with the arguments of this job, if they may be remembered.
    pub fn transcript(&self, job: Job<'_>) -> Option<Transcript> {
        let HelperContext {
            memo, shortcuts, ..
        } = &*self.context;
        let memo = memo.clone().filter(|_| shortcuts.take())?;
        let key = self.program().ok()?.fingerprint(&job.handed())?;
        let arguments = job.arguments.iter().map(|word| word.as_encoded_bytes());
        Some(Transcript::open(memo, key.with_all(arguments)))
    }

    pub fn is_built(&self) -> bool {
        self.host.get().is_some()
    }

    pub fn build(&self) -> Result<(), Error> {
        self.host().map(drop)
    }

    /// Its own arguments with each `{name}` filled in. If it names none, the values follow them.
    pub fn arguments(&self, values: &[(&str, &str)]) -> Vec<OsString> {
        let own = &self.source.arguments;
        let is_named = |(name, _): &(&str, &str)| own.iter().any(|word| word.contains(name));
        let appended = values.iter().filter(|_| !values.iter().any(is_named));
        let filled = own.iter().map(|word| {
            let filled = (values.iter()).fold(word.clone(), |word, (name, value)| {
                word.replace(name, value)
            });
            // It runs in a scratch folder, from which a relative path leads nowhere.
            let is_file = filled == *word && word.contains(['.', '/']) && Path::new(word).is_file();
            match is_file.then(|| std::path::absolute(word)) {
                Some(Ok(path)) => path.into(),
                _ => filled.into(),
            }
        });
        filled
            .chain(appended.map(|(_, value)| value.into()))
            .collect()
    }

    pub fn run(&self, job: Job<'_>, mode: RunMode) -> Result<Run, Error> {
        self.run_within(job, &self.context.limits, mode)
    }

    pub fn run_within(&self, job: Job<'_>, limits: &Limits, mode: RunMode) -> Result<Run, Error> {
        let (
            host,
            HelperContext {
                shortcuts, memo, ..
            },
        ) = (self.host_for(mode)?, &*self.context);
        let has_shortcut = host.is_warm() || memo.is_some();
        if mode == RunMode::Final || !has_shortcut || !shortcuts.take() {
            return self.run_by_deadline(job, limits, RunMode::Final);
        }
        let run = || self.run_by_deadline(job, limits, mode);
        match memo {
            Some(memo) => output_cache::or_run(memo, host.program(), job, run),
            None => run(),
        }
    }

    /// For a job that is large and unlikely to come again.
    pub fn run_unremembered(&self, job: Job<'_>, limits: &Limits) -> Result<Run, Error> {
        let may_hurry = self.context.shortcuts.take();
        let mode = if may_hurry {
            RunMode::Quick
        } else {
            RunMode::Final
        };
        self.run_by_deadline(job, limits, mode)
    }

    fn run_by_deadline(&self, job: Job<'_>, limits: &Limits, mode: RunMode) -> Result<Run, Error> {
        let host = self.host_for(mode)?;
        let left = self.context.monitor.time_left().unwrap_or(Duration::MAX);
        let cut = Limits {
            time: limits.time.min(left),
            sleep: limits.sleep.min(left),
            ..*limits
        };
        let run = (!left.is_zero())
            .then(|| host.run(job, &cut, mode))
            .transpose()?;
        let was_cut = |run: &Run| match run.end {
            End::OverTime => left < limits.time,
            End::Asleep => left < limits.sleep,
            _ => false,
        };
        run.filter(|run| !was_cut(run)).ok_or_else(|| {
            Error::cannot_run(SearchError::OutOfTime {
                helper: self.name().into(),
            })
        })
    }

    /// A run that should succeed. A crash counts only if a fresh run has it too.
    pub fn run_to_succeed(
        &self,
        job: Job<'_>,
        limits: &Limits,
        mode: RunMode,
    ) -> Result<Run, Error> {
        let run = self.run_within(job, limits, mode)?;
        let crashed = !run.succeeded() && !timed_out(&run) && run.end != End::Exited(REFUSAL);
        let is_trusted = self.repeated_crashes.load(Relaxed) >= CRASHES_TO_REPEAT;
        if !crashed || is_trusted || mode == RunMode::Final || !self.host_for(mode)?.is_warm() {
            return Ok(run);
        }
        let fresh = self.run_within(job, limits, RunMode::Final)?;
        match fresh.succeeded() {
            true => self.repeated_crashes.store(0, Relaxed),
            false => _ = self.repeated_crashes.fetch_add(1, Relaxed),
        }
        Ok(fresh)
    }

    pub fn failure(&self, run: &Run, limits: &Limits, occasion: Occasion) -> FileError {
        let mut words = vec![last_words(run, limits)];
        words.extend(self.program().into_iter().flat_map(Program::refusals));
        FileError::Fails {
            file: self.name().into(),
            occasion,
            words: words.join("\n"),
            timed_out: timed_out(run),
        }
    }
}

pub(super) fn timed_out(run: &Run) -> bool {
    matches!(run.end, End::OverTime | End::Asleep)
}

/// The line of standard error that says most, or else how the run ended.
pub(super) fn last_words(run: &Run, limits: &Limits) -> String {
    let lines = || {
        run.stderr
            .lines()
            .map(str::trim)
            .filter(|line| !line.is_empty())
    };
    let names_fault = |line: &&str| {
        [
            "Error:",
            "Error [",
            "Exception in thread",
            "Assertion",
            "runtime error:",
        ]
        .iter()
        .any(|sign| line.contains(sign))
    };
    let said = match run.end {
        End::Exited(_) => lines().rfind(names_fault).or(lines().next_back()),
        _ => lines().rfind(names_fault),
    };
    said.map_or_else(
        || describe_end(run, limits),
        |line| line.chars().take(300).collect(),
    )
}
