//! Runs inputs in a worker, so that its watcher knows which one it was lost on.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use banrye_engine::Error;
use banrye_engine::judge::RunMode;
use banrye_engine::judge::verdict::{Failure, Verdict};
use banrye_engine::search::tally::Tally;
use banrye_engine::search::{InputCounts, Test, Trial};

use super::report::{Found, Symptom};
use crate::guard;
use crate::guard::calls::Calls;
use crate::recipe::Recipe;

/// Cases between checks of the clock. A check can cost more than one call of a Rust function.
pub(crate) const BATCH: usize = 64;

/// One input, in this process. A panic is a failure.
#[inline]
pub(super) fn trial(
    target: &(impl Test<Recipe> + ?Sized),
    recipe: &Recipe,
    tally: &mut Tally,
) -> Result<Trial, Error> {
    guard::call(|| target.run(recipe, RunMode::Quick, tally)).unwrap_or_else(|(role, panic)| {
        let mut failure = Failure::new(Verdict::RuntimeError, None, String::new());
        (failure.cause, failure.culprit) = (Some(panic), role.code());
        Ok(Trial::Failed(Box::new(failure)))
    })
}

/// What a worker tells its watcher, which that needs should the worker be lost.
pub(crate) struct Progress<'a> {
    calls: &'a Calls,
    /// Takes the first failure.
    report: &'a (dyn Fn(Found) + Sync),
    has_failed: AtomicBool,
    runs: AtomicU64,
}

impl<'p> Progress<'p> {
    pub(super) fn new(calls: &'p Calls, report: &'p (dyn Fn(Found) + Sync)) -> Self {
        Self {
            calls,
            report,
            has_failed: AtomicBool::new(false),
            runs: AtomicU64::new(0),
        }
    }

    pub(super) fn runs_since_failure(&self) -> u64 {
        self.runs.load(Relaxed)
    }

    pub fn of<'a, T: ?Sized>(&'a self, target: &'a T) -> Watched<'a, T> {
        Watched {
            target,
            progress: self,
        }
    }
}

/// Runs inputs in this process, and tells the watcher of each.
pub(crate) struct Watched<'a, T: ?Sized> {
    target: &'a T,
    progress: &'a Progress<'a>,
}

impl<T: Test<Recipe> + ?Sized> Test<Recipe> for Watched<'_, T> {
    fn batch(&self) -> usize {
        BATCH
    }

    fn counts(&self) -> Option<InputCounts> {
        self.target.counts()
    }

    fn has_passed(&self, recipe: &Recipe) -> bool {
        self.target.has_passed(recipe)
    }

    fn is_void(&self) -> bool {
        self.target.is_void()
    }

    fn run(&self, recipe: &Recipe, _: RunMode, tally: &mut Tally) -> Result<Trial, Error> {
        let Progress {
            calls,
            report,
            has_failed,
            runs,
        } = self.progress;
        if has_failed.load(Relaxed) {
            runs.fetch_add(1, Relaxed);
            calls.attach();
        } else {
            calls.begin_case(recipe);
        }
        let trial = trial(self.target, recipe, tally);
        if let Ok(Trial::Failed(failure)) = &trial
            && !has_failed.swap(true, Relaxed)
        {
            report(Found {
                recipe: recipe.clone(),
                symptom: Symptom::from(&**failure),
                shrinking: None,
            });
        }
        trial
    }
}
