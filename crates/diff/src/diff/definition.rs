//! What a [`Diff`](super::Diff) holds, and its entry points.

use std::cell::RefCell;
use std::fmt::{self, Debug};
use std::time::Duration;

use banrye_engine::judge::verdict::Verdict;
use banrye_engine::search::plan::{CaseKind, Plan};
use banrye_engine::search::stages::FOR_SCORE;

use super::climb::{Climb, Score};
use super::error::DefinitionError;
use super::functions::{Closures, Functions};
use super::inputs::Generator;
use super::search_target::DiffTarget;
use super::settings::Settings;
use crate::guard::calls::Role;
use crate::recipe::Recipe;
use crate::search::error::Error;
use crate::search::report::Origin;
use crate::search::worker_jobs::plan_of_one_worker;
use crate::search::{self, Conclusion, Wanted, fuzz};

const CLIMB_TIME: Duration = Duration::from_secs(2);

/// What a [`Diff`](super::Diff) dereferences to. Its methods are called in place of the `Diff`'s
/// own when answers lack `PartialEq`, and they need [`same_if`](super::Diff::same_if).
pub struct Definition<I, O> {
    /// The closures may borrow. The `Diff` around this keeps that lifetime, and lends it out only.
    pub(super) parts: Parts<Closures<'static, I, O>>,
}

pub(crate) struct Parts<F: ?Sized> {
    pub settings: Settings,
    pub functions: RefCell<F>,
}

impl<I: Debug, O: Debug> Definition<I, O> {
    /// See [`Diff::assert`](super::Diff::assert).
    #[track_caller]
    pub fn assert(&self) {
        self.erased().assert();
    }

    /// See [`Diff::find`](super::Diff::find).
    #[track_caller]
    #[must_use = "`find` does not fail a test; `assert` does"]
    pub fn find(&self) -> Option<Disagreement<I>> {
        let found = self.erased().find()?;
        Some(Disagreement {
            input: self.take_input(),
            solver: found.solver,
            verdict: found.verdict,
            expected: found.expected,
            actual: found.actual,
            seed: found.seed,
            cases: found.cases,
            shrink_runs: found.shrink_runs,
            report: found.report,
        })
    }

    /// See [`Diff::fuzz`](super::Diff::fuzz).
    #[track_caller]
    pub fn fuzz(&self, data: &[u8]) {
        self.erased().fuzz(data);
    }

    #[doc(hidden)]
    pub fn compare_by_equality_if_possible(&self) {}

    pub(super) fn take_input(&self) -> I {
        match self.parts.functions.borrow_mut().input.take() {
            Some(input) => input,
            None => panic!("a generator must depend on its choices alone"),
        }
    }

    pub(super) fn erased(&self) -> &Parts<dyn Functions + '_> {
        &self.parts
    }
}

impl Parts<dyn Functions + '_> {
    pub fn generator(&self) -> Generator<'_> {
        Generator::new(&self.settings, &self.functions)
    }

    #[track_caller]
    pub(super) fn or_panic<T>(&self, result: Result<T, DefinitionError>) -> T {
        match result {
            Ok(value) => value,
            Err(error) => panic!("{}: {error}", self.settings.name),
        }
    }

    fn check(&self) -> Result<(), DefinitionError> {
        self.settings.check(self.functions.borrow().can_compare())
    }

    /// Compares on these inputs and no others, and saves nothing.
    #[cfg(feature = "bench")]
    pub fn compare_on(&self, recipes: Vec<Recipe>) -> Conclusion {
        if let Err(error) = self.check() {
            return Conclusion::Error(Error::CannotRun(error.to_string()));
        }
        let mut comparison = DiffTarget::new(self.generator());
        comparison.generator.saved = recipes.into_iter().map(Into::into).collect();
        search::run(&comparison, &plan_of_stored_cases(), Wanted::Finding)
    }

    fn with_saved_findings(&self) -> Result<DiffTarget<'_>, DefinitionError> {
        let mut comparison = DiffTarget::new(self.generator());
        comparison.generator.saved = self.settings.findings().load()?;
        Ok(comparison)
    }

    /// Also tells the seed.
    #[track_caller]
    fn search(&self, mut comparison: DiffTarget<'_>, wanted: Wanted<'_>) -> (Conclusion, u64) {
        let plan;
        (plan, comparison.budget) = self.or_panic(self.settings.plan());
        (search::run(&comparison, &plan, wanted), plan.seed)
    }

    #[track_caller]
    fn assert(&self) {
        self.or_panic(self.check());
        let (conclusion, seed) =
            self.search(self.or_panic(self.with_saved_findings()), Wanted::Report);
        match conclusion.into_result(&self.settings.name) {
            Ok(summary) => println!("{}: with seed {seed}, passed {summary}", self.settings.name),
            Err(message) => panic!("{message}"),
        }
    }

    #[track_caller]
    pub(super) fn time_of(&self, solver: &str) -> Score {
        let index = self.settings.solvers.iter().position(|it| it.0 == solver);
        let index =
            self.or_panic(index.ok_or_else(|| DefinitionError::UnknownSolver(solver.into())));
        Score::Time(index, self.settings.limits.time / 50)
    }

    /// Leaves the input with the functions.
    #[track_caller]
    pub(super) fn climb(&self, score: Score) -> f64 {
        let time = self
            .or_panic(self.settings.asked())
            .time
            .unwrap_or(CLIMB_TIME);
        match highest(
            self.generator(),
            score,
            self.or_panic(self.settings.seed()),
            time,
        ) {
            Ok((score, recipe)) => {
                self.generator().make(&recipe);
                score
            }
            Err(message) => panic!("{message}"),
        }
    }

    /// Leaves the failing input with the functions.
    #[track_caller]
    fn find(&self) -> Option<Disagreement<()>> {
        self.or_panic(self.check());
        let report = match self
            .search(DiffTarget::new(self.generator()), Wanted::Finding)
            .0
        {
            Conclusion::Passed(_) => return None,
            Conclusion::Failed(report) => report,
            Conclusion::Error(error) => panic!("{}: {error}", self.settings.name),
        };
        let symptom = &report.found.symptom;
        let (Role::Solver(solver), Origin::Search { seed, case } | Origin::Guided { seed, case }) =
            (symptom.role, report.origin)
        else {
            panic!("{report}")
        };
        self.generator().make(&report.found.recipe);
        Some(Disagreement {
            input: (),
            solver: self.settings.solvers[solver].0.clone(),
            verdict: symptom.verdict(),
            expected: symptom.expected.clone().unwrap_or_default(),
            actual: symptom.got.clone(),
            seed,
            cases: case,
            shrink_runs: report.found.shrinking.map_or(0, |it| it.runs),
            report: report.to_string(),
        })
    }

    #[track_caller]
    fn fuzz(&self, data: &[u8]) {
        self.or_panic(self.check());
        let replay_saved = || match self.with_saved_findings() {
            Ok(comparison) if comparison.generator.saved.is_empty() => None,
            Ok(comparison) => Some(search::run(
                &comparison,
                &plan_of_stored_cases(),
                Wanted::Report,
            )),
            Err(error) => Some(Conclusion::Error(Error::CannotRun(error.to_string()))),
        };
        let comparison = DiffTarget::new(self.generator());
        if let Err(message) = fuzz::run(&comparison, self.settings.instance, data, &replay_saved) {
            panic!("{message}");
        }
    }
}

/// The best score and its input, or the message to panic with.
pub(crate) fn highest(
    generator: Generator<'_>,
    score: Score,
    seed: u64,
    time: Duration,
) -> Result<(f64, Recipe), String> {
    let (settings, mut target) = (generator.settings, DiffTarget::new(generator));
    target.climb = Some(Climb::new(score, settings.input_kind));
    let plan = Plan {
        time: Some(time),
        stages: Some(FOR_SCORE),
        ..plan_of_one_worker(seed)
    };
    match search::run(&target, &plan, Wanted::Finding) {
        Conclusion::Passed(passed) => passed
            .peak
            .ok_or_else(|| format!("{}: the generator gives no usable input", settings.name)),
        failed => Err(failed.into_result(&settings.name).err().unwrap_or_default()),
    }
}

fn plan_of_stored_cases() -> Plan {
    Plan {
        only: Some(CaseKind::Stored),
        ..plan_of_one_worker(0)
    }
}

/// The input with the highest score that a climb found.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[must_use]
pub struct Peak<I> {
    /// The input.
    pub input: I,
    /// Its score. For [`Diff::slowest`](super::Diff::slowest), the seconds that one call took.
    pub score: f64,
}

/// An input on which a solver fails, as [`Diff::find`](super::Diff::find) returns it. It displays
/// as the whole report.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[must_use]
pub struct Disagreement<I> {
    /// The smallest failing input that was found.
    pub input: I,
    /// The name of the solver.
    pub solver: String,
    /// How it fails.
    pub verdict: Verdict,
    /// The oracle's answer, as `Debug` shows it.
    pub expected: String,
    /// The solver's answer as `Debug` shows it, or what happened instead.
    pub actual: String,
    /// The seed, to repeat the search with.
    pub seed: u64,
    /// The cases run, up to and including the first that failed.
    pub cases: u64,
    /// The further runs that shrinking took.
    pub shrink_runs: u64,
    report: String,
}

impl<I> fmt::Display for Disagreement<I> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.report)
    }
}
