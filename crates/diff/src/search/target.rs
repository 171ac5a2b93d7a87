//! What a search compares, with its types erased, so that the engine is compiled once.

use std::path::PathBuf;
use std::time::Duration;

use banrye_engine::Error;
use banrye_engine::input::Inputs;
use banrye_engine::search::Test;
use banrye_engine::search::plan::Plan;
use banrye_engine::search::run::Outcome;
use banrye_engine::search::shrink::Counterexample;
use serde::{Deserialize, Serialize};

use super::progress::Progress;
use super::report::FailureReport;
use crate::guard::calls::Role;
use crate::recipe::Recipe;

/// An oracle is slow on purpose, so all but solvers get this many time limits.
const PATIENCE_WITH_OTHERS: u32 = 4;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    /// For one call of a solver.
    pub time: Duration,
    pub stack: usize,
    pub is_isolated: bool,
}

impl Limits {
    pub const DEFAULT: Self = Self {
        time: Duration::from_secs(5),
        // That of a main thread, so that a test and the fuzzer overflow on the same inputs.
        stack: 8 << 20,
        is_isolated: true,
    };

    pub fn time_of(&self, role: Role) -> Duration {
        match role {
            Role::Solver(_) => self.time,
            _ => (self.time.max(Self::DEFAULT.time)).saturating_mul(PATIENCE_WITH_OTHERS),
        }
    }
}

/// Methods that run the user's code are called only in a worker. Before each function they
/// [`enter`](crate::guard::calls::enter) its role, and they let its panic through. A failure's
/// culprit is the code of a [`Role`].
pub(crate) trait Target: Inputs<Recipe> + Test<Recipe> {
    fn name(&self) -> &str;

    fn limits(&self) -> Limits;

    fn solver_names(&self) -> Vec<&str>;

    fn name_of(&self, role: Role) -> String {
        role.name(&self.solver_names())
    }

    /// What a fuzzer's bytes stand for.
    fn recipe_of(&self, bytes: &[u8]) -> Recipe {
        Recipe::Bytes(bytes.into())
    }

    /// If a search that passes should go on in an instrumented copy.
    fn guidance(&self) -> Option<Guidance> {
        None
    }

    /// The input as text, and the recipe for it that will last longest.
    fn describe(&self, recipe: &Recipe) -> Option<(String, Recipe)>;

    /// The oracle's answer, as text.
    fn answer(&self, recipe: &Recipe) -> Option<String>;

    /// Stores a solver's failure, or says how to, in a line for its report.
    fn keep(&self, report: &FailureReport) -> Option<String>;

    /// Runs the cases of a plan, and shrinks the first that fails.
    fn search(&self, progress: &Progress<'_>, plan: &Plan) -> Result<Searched, Error>;

    /// `None` if this program is not instrumented.
    fn search_guided(&self, _: &Progress<'_>, _: &Plan) -> Result<Option<Searched>, Error> {
        Ok(None)
    }
}

pub(crate) struct Guidance {
    /// The file that names the functions.
    pub source: PathBuf,
    /// Then the two searches share that time. Otherwise the guided one follows its progress.
    pub is_time_given: bool,
}

pub(crate) struct Searched {
    pub passed: Passed,
    pub found: Option<Counterexample<Recipe>>,
}

#[derive(Default, Deserialize, Serialize)]
pub(crate) struct Passed {
    /// If one failed, up to and including that one.
    pub cases: u64,
    /// What they covered.
    pub summary: String,
    /// The highest score of a climb, and its input.
    pub peak: Option<(f64, Recipe)>,
}

impl From<Outcome<Recipe>> for Searched {
    fn from(outcome: Outcome<Recipe>) -> Self {
        let highest = outcome.corpus.highest(|_| true);
        Self {
            passed: Passed {
                cases: outcome.cases,
                summary: String::new(),
                peak: highest.first().map(|it| (it.score(), it.input.clone())),
            },
            found: outcome.found,
        }
    }
}
