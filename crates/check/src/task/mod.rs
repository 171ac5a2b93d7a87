//! A problem as the commands see it, whether it is built in or made of files.

pub mod beside_solution;
pub mod corpus;
pub(crate) mod files;
pub mod function;
pub mod given_parts;
pub mod locate;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use crate::formats::description::Description;
use crate::formats::function::Function;
use crate::formats::ledger::Unread;
use crate::formats::problem_program::SourceFile;
use crate::invalid_input::Complaint;
use crate::jury::note::{Grounds, Note, Review};
use banrye_engine::Error;
use banrye_engine::input::Inputs;
use banrye_engine::input::case::Case;
use banrye_engine::judge::Judge;
use banrye_engine::judge::compare::Comparison;
use banrye_engine::judge::verdict::Failure;
use banrye_engine::search::judging::Subject;
use banrye_engine::search::monitor::Monitor;
use banrye_engine::search::plan::Plan;
use banrye_engine::search::run::Outcome;
use banrye_run::Interactor;
use banrye_run::limits::ProblemLimits;
use banrye_run::warm_search::Shortcuts;
use corpus::Corpus;

pub type AnySubject = dyn Subject<Case, Vec<u8>> + Send;

pub trait Task: Send + Sync {
    fn about(&self) -> &About;
    fn inputs(&self) -> &(dyn Inputs<Case> + Sync);
    fn judge(&self) -> &dyn Judge<Case, Vec<u8>>;
    fn shortcuts(&self) -> &Shortcuts;

    /// Builds what a search's first case needs.
    fn prepare(&self, _plan: &Plan) -> Result<(), Error> {
        Ok(())
    }

    /// Builds the same as drafts, where there are any. Tells whether `prepare` has more to do.
    fn prepare_preview(&self) -> Result<bool, Error> {
        Ok(false)
    }

    /// Starts the builds that confirming this failure is likely to need.
    fn prepare_to_confirm(&self, _input: &Case, _failure: &Failure) {}

    /// Starts the builds that only later cases need.
    fn build_in_background(&self, _plan: &Plan) {}

    /// What speaks for and against a finding that has been confirmed.
    fn grounds(&self, _input: &Case, _failure: &Failure) -> Result<Grounds, Error> {
        Ok(Grounds::default())
    }

    fn interactor(&self) -> Result<Option<Arc<Interactor>>, Error> {
        Ok(None)
    }

    /// What a pass should say about the inputs that it rests on.
    fn review(&self) -> Result<Review, Error> {
        Ok(Review::default())
    }

    /// Rewrites a typed input as a judge would send it, or says why it is not valid.
    fn admit(&self, text: &mut Vec<u8>) -> Result<Option<Complaint>, Error>;

    fn explain(&self, _input: &[u8]) -> Option<String> {
        None
    }

    /// The named solver or reference, or else the fastest.
    fn solver(&self, name: Option<&str>, explains: bool) -> Result<Box<dyn Batch + '_>, Error>;

    /// Tests the problem's own solvers or references, and gives each one's name and outcome.
    fn audit(&self, plan: &Plan) -> Result<Vec<(String, Outcome<Case>)>, Error>;

    /// The faulty solvers that are built in, with their names.
    fn known_faults(&self) -> Vec<(String, Box<AnySubject>)> {
        Vec::new()
    }

    /// Catches the faulty solvers that are built in: how many, and the case that caught the last.
    fn catch_known_faults(&self) -> Result<Option<(usize, u64)>, Error> {
        Ok(None)
    }
}

/// Inputs that wait to be solved together.
pub trait Batch {
    fn push(&mut self, text: &[u8]) -> Result<Option<Complaint>, Error>;
    /// The answers to what was pushed since the last time.
    fn flush(&mut self) -> Result<Vec<u8>, Error>;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    BuiltIn,
    Folder,
    Loose,
}

/// The facts about a problem that reports need.
#[derive(Clone, Debug)]
pub struct About {
    pub form: Form,
    /// Its number, or the folder or file as it was typed.
    pub problem: String,
    /// A built-in problem's name, or a folder's title.
    pub title: Option<String>,
    /// Tells this problem's saved findings from another's, on any machine.
    pub tag: String,
    /// Tells this problem from every other on this machine.
    pub identity: String,
    pub rules: ProblemLimits,
    pub reference: Option<String>,
    /// Its source, unless arguments make it another program than the file alone.
    pub reference_file: Option<PathBuf>,
    pub rejected: Vec<SourceFile>,
    pub testlib_folder: Option<PathBuf>,
    /// The largest input that may be typed.
    pub most_bytes: u64,
    pub can_validate: bool,
    /// An interactor counts as one.
    pub has_checker: bool,
    pub is_interactive: bool,
    pub has_constraints: bool,
    /// Whether banrye made them up from the stored inputs.
    pub has_guessed_rules: bool,
    /// Whether it has one input, which is empty.
    pub output_only: bool,
    pub notes: Vec<Note>,
    /// What banrye did not check of a package.
    pub unread: Vec<Unread>,
    /// If its cases are calls.
    pub function: Option<Arc<Function>>,
}

/// A problem that is built in.
pub struct Listing {
    pub id: &'static str,
    pub name: &'static str,
    pub time_limit: Duration,
    pub memory_limit_mb: u64,
    pub solvers: fn() -> Vec<String>,
    pub open: fn(&OpenOptions) -> Result<Box<dyn Task>, Error>,
}

/// A problem that has been found, but not read.
#[derive(Clone)]
pub enum LocatedProblem {
    BuiltIn(&'static Listing),
    Files(Box<Description>),
}

/// What a command asks of a problem.
#[derive(Clone)]
pub struct OpenOptions {
    pub monitor: Arc<Monitor>,
    pub jobs: usize,
    pub corpus: Option<Corpus>,
    pub comparison: Option<Comparison>,
    pub tolerance: Option<f64>,
    pub fresh: bool,
    /// Whether any input that cannot be judged is an error.
    pub strict: bool,
}

impl OpenOptions {
    pub fn new(monitor: &Arc<Monitor>) -> Self {
        Self {
            monitor: Arc::clone(monitor),
            jobs: Plan::new(0).jobs,
            corpus: None,
            comparison: None,
            tolerance: None,
            fresh: false,
            strict: false,
        }
    }
}

pub(crate) fn is_same_file(one: &Path, other: &Path) -> bool {
    same_file::is_same_file(one, other).unwrap_or(false)
}

impl LocatedProblem {
    /// If the solution is one of several references, the same problem judged by the others.
    pub fn without_reference(&self, solution: &Path) -> Option<Self> {
        let Self::Files(parts) = self else {
            return None;
        };
        let mut others = parts.clone();
        others
            .references
            .retain(|it| !is_same_file(&it.path, solution));
        let can_run = |it: &SourceFile| it.environment_error().is_none();
        let is_one_of_several = others.references.len() < parts.references.len()
            && others.references.iter().any(can_run);
        is_one_of_several.then_some(Self::Files(others))
    }

    pub fn open(self, opening: &OpenOptions) -> Result<Box<dyn Task>, Error> {
        match self {
            Self::BuiltIn(listing) => (listing.open)(opening),
            Self::Files(parts) => Ok(Box::new(files::Files::open(*parts, opening)?)),
        }
    }
}
