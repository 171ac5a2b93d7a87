//! The search, as other crates call it.

use std::fmt;
use std::time::Duration;

use super::Problem;
use super::cases::{ALWAYS_REREAD, Cases};
use super::search_target::ProblemTarget;
use super::solvers::{Solvers, catch_known_faults, each_solver, has_solvers};
use crate::guard::calls::Role;
use crate::search::error::Error;
use crate::search::target::Limits;
use crate::search::worker_jobs::{plan_of_one_worker, random_seed};
use crate::search::{self, Conclusion, Wanted, report};
use banrye_engine::judge::verdict::Verdict;
use banrye_engine::search::monitor::Monitor;
use banrye_engine::search::parallel::{WORKER_STACK, with_large_stack};
use banrye_engine::search::plan::{CaseKind, Plan};

/// A solver may be unoptimised, and is not held to the judge's limit.
const LIMITS: Limits = Limits {
    time: Duration::from_secs(20),
    stack: WORKER_STACK,
    ..Limits::DEFAULT
};

/// One source of cases.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Source {
    /// The stored pairs.
    Corpus,
    /// The smallest inputs, in order.
    Smallest,
    /// The generator.
    Generated,
    /// The problem's exhaustive sweep.
    Sweep,
}

/// A search for the smallest input on which a solver and the oracle disagree.
///
/// By default it has a random seed, five seconds and every core. With the same seed and count
/// of cases it makes the same finding on any number of cores.
///
/// ```
/// use banrye::{Problem, Search, Source, problems::bowling::Bowling};
///
/// let search = Search::new().seed(1).cases(100).jobs(2).only(Source::Generated);
/// let report = search.run::<Bowling>(Bowling::SOLVERS[0].solve)?;
/// assert_eq!((report.cases, report.finding), (100, None));
/// # Ok::<(), banrye::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Search {
    plan: Plan,
    limits: Limits,
}

impl Default for Search {
    fn default() -> Self {
        Self::new()
    }
}

impl Search {
    /// A search with the defaults.
    pub fn new() -> Self {
        Self {
            plan: Plan::new(random_seed()),
            limits: LIMITS,
        }
    }

    /// Fixes the seed.
    pub fn seed(mut self, seed: u64) -> Self {
        self.plan.seed = seed;
        self
    }

    /// Stops after this many cases. Alone, it lifts the time limit.
    pub fn cases(mut self, cases: u64) -> Self {
        self.plan.cases = Some(cases);
        self
    }

    /// Stops after this long, shrinking excluded.
    pub fn time(mut self, time: Duration) -> Self {
        self.plan.time = Some(time);
        self
    }

    /// Sets the number of threads.
    pub fn jobs(mut self, jobs: usize) -> Self {
        self.plan.jobs = jobs;
        self
    }

    /// Sets how long one call of a solver may take: 20 seconds by default.
    pub fn time_limit(mut self, limit: Duration) -> Self {
        self.limits.time = limit;
        self
    }

    /// As [`Diff::in_process`](crate::Diff::in_process).
    pub fn in_process(mut self) -> Self {
        self.limits.is_isolated = false;
        self
    }

    /// Takes cases from one source. Shrinking is unchanged.
    pub fn only(mut self, source: Source) -> Self {
        self.plan.only = Some(match source {
            Source::Corpus => CaseKind::Stored,
            Source::Smallest => CaseKind::Smallest,
            Source::Generated => CaseKind::Generated,
            Source::Sweep => CaseKind::Sweep,
        });
        self
    }

    /// Tests one function. Its panic, hang or crash is a finding.
    ///
    /// ```
    /// use banrye::{Search, problems::win_rate::WinRate};
    ///
    /// let report = Search::new().run::<WinRate>(|_| 1)?;
    /// assert_eq!(report.finding.unwrap().expected, "-1");
    /// # Ok::<(), banrye::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the problem is broken, or no case ran.
    pub fn run<P: Problem>(
        &self,
        solver: impl Fn(&P::Input) -> P::Answer + Sync,
    ) -> Result<Report, Error> {
        let solvers = Solvers(vec![("under test", &solver)]);
        Ok(self.of::<P>(&Cases::new()?, solvers)?.0)
    }

    /// Tests each of [`Problem::SOLVERS`], and reports in that order.
    ///
    /// ```
    /// use banrye::{Search, problems::decode::Decode};
    ///
    /// let reports = Search::new().cases(50).verify::<Decode>()?;
    /// assert!(reports.iter().all(|report| report.finding.is_none()));
    /// # Ok::<(), banrye::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the problem is broken, has no solver, or has a generator that misses one of
    /// [`Problem::FAULTS`]; or if no case ran.
    pub fn verify<P: Problem>(&self) -> Result<Vec<Report>, Error> {
        let cases = Cases::<P>::new()?;
        let reports = each_solver(|solvers| self.of(&cases, solvers))?;
        // A finding stands whatever the generator misses, but a pass does not.
        if reports.iter().all(|report| report.finding.is_none()) {
            with_large_stack(|| catch_known_faults::<P>(&Monitor::default()))?;
        }
        Ok(reports)
    }

    /// The report, and which solver it accuses.
    fn of<P: Problem>(
        &self,
        cases: &Cases<P>,
        solvers: Solvers<'_, P>,
    ) -> Result<(Report, Option<usize>), Error> {
        let Self { plan, limits } = self;
        let comparison = ProblemTarget {
            cases,
            solvers,
            limits: *limits,
        };
        let report = |cases, finding| Report {
            seed: plan.seed,
            cases,
            finding,
        };
        match search::run(&comparison, plan, Wanted::Finding) {
            Conclusion::Passed(passed) if passed.cases == 0 => Err(Error::NoCases {
                problem: P::NAME.into(),
            }),
            Conclusion::Passed(passed) => Ok((report(passed.cases, None), None)),
            Conclusion::Error(error) => Err(error),
            Conclusion::Failed(failed) => match failed.found.symptom.role {
                Role::Solver(culprit) => Ok((
                    report(failed.cases, Some(Finding::of(*failed))),
                    Some(culprit),
                )),
                _ => Err(Error::BrokenProblem(failed.to_string())),
            },
        }
    }
}

/// The body of a fuzz target: compares every solver with the oracle on one input.
///
/// Bytes that parse are the input; other bytes drive the generator. The first call replays the
/// problem's corpus too.
///
/// ```
/// # use banrye::problems::win_rate::WinRate;
/// // libfuzzer_sys::fuzz_target!(|data: &[u8]| banrye::fuzz::<WinRate>(data));
/// banrye::fuzz::<WinRate>(b"53 47");
/// ```
///
/// # Panics
/// On a disagreement, with the shrunk input and both answers; or if the problem is broken.
#[track_caller]
pub fn fuzz<P: Problem>(data: &[u8]) {
    fn comparison<P: Problem>(cases: &Cases<P>) -> ProblemTarget<'_, P> {
        let (solvers, limits) = (Solvers::of(P::SOLVERS), LIMITS);
        ProblemTarget {
            cases,
            solvers,
            limits,
        }
    }
    let replay_corpus = || -> Result<_, banrye_engine::Error> {
        has_solvers::<P>()?;
        let (cases, mut plan) = (Cases::<P>::new()?, plan_of_one_worker(0));
        // The cases after the corpus show whether `parse` takes what `print` writes.
        plan.cases = Some(P::CORPUS.len() as u64 + 2 * ALWAYS_REREAD);
        plan.only =
            (P::FAMILIES.iter().all(|family| family.weight == 0)).then_some(CaseKind::Stored);
        Ok(search::run(&comparison(&cases), &plan, Wanted::Report))
    };
    let replay_corpus =
        || Some(replay_corpus().unwrap_or_else(|error| Conclusion::Error(error.into())));
    let (cases, instance) = (Cases::<P>::without_corpus(), std::any::type_name::<P>());
    if let Err(message) = search::fuzz::run(&comparison(&cases), instance, data, &replay_corpus) {
        panic!("{message}");
    }
}

/// What a search did.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[must_use = "a wrong solver is not an error: look at `finding`"]
pub struct Report {
    /// The seed, to repeat the search with.
    pub seed: u64,
    /// The cases run, up to and including the first that failed.
    pub cases: u64,
    /// The smallest failure found, if any.
    pub finding: Option<Finding>,
}

/// An input on which a solver fails.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// How it fails.
    pub verdict: Verdict,
    /// The input, as [`Problem::print`] writes it.
    pub input: String,
    /// The right answer.
    pub expected: String,
    /// The solver's answer, or what happened instead.
    pub actual: String,
    /// Whether every smaller input ran and passed.
    pub proven_smallest: bool,
}

impl Finding {
    fn of(report: report::FailureReport) -> Self {
        Self {
            proven_smallest: report.is_proven(),
            verdict: report.found.symptom.verdict(),
            input: report.input.unwrap_or_default(),
            expected: report.found.symptom.expected.unwrap_or_default(),
            actual: report.found.symptom.got,
        }
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rows = report::rows(
            Some(&self.input),
            Some(&self.expected),
            &self.actual,
            self.proven_smallest,
        );
        formatter.write_str(&rows.join("\n"))
    }
}
