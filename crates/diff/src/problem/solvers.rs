//! A problem's oracle as a judge, and Rust functions as subjects.

use std::marker::PhantomData;
use std::time::Duration;

use super::cases::{Cases, decide};
use super::error::RustProblemError;
use super::{Problem, Solver};
use crate::guard::calls::{Role, enter};
use crate::guard::panics;
use crate::search::progress::BATCH;
use banrye_engine::judge::verdict::Verdict;
use banrye_engine::judge::{Expected, Judge, Leeway, Ruling, RunMode};
use banrye_engine::search::judging::{Observed, Subject, examine};
use banrye_engine::search::monitor::Monitor;
use banrye_engine::search::plan::{CaseKind, Plan};
use banrye_engine::search::run::{Outcome, search};
use banrye_engine::search::tally::Tally;
use banrye_engine::search::{Test, Trial};
use banrye_engine::{Error, NoVerdict};

/// The generated cases within which every known fault must be caught.
const FAULT_CASES: u64 = 2_000;

pub(super) type Solve<'a, P> =
    &'a (dyn Fn(&<P as Problem>::Input) -> <P as Problem>::Answer + Sync);

/// Named functions before the problem's oracle.
pub(super) struct Solvers<'a, P: Problem>(pub Vec<(&'a str, Solve<'a, P>)>);

impl<P: Problem> Solvers<'_, P> {
    pub fn of(solvers: impl IntoIterator<Item = &'static Solver<P>>) -> Self {
        Self(
            solvers
                .into_iter()
                .map(|it| (it.name, &it.solve as _))
                .collect(),
        )
    }
}

impl<P: Problem> Test<P::Input> for Solvers<'_, P> {
    fn batch(&self) -> usize {
        BATCH
    }

    fn run(&self, input: &P::Input, mode: RunMode, tally: &mut Tally) -> Result<Trial, Error> {
        let functions = self.0.iter().enumerate();
        let subjects = functions.map(|(index, &(_, solve))| Function::<P>(index, solve));
        examine(&Oracle::<P>(PhantomData), subjects, input, mode, tally).or_else(Trial::stopped)
    }
}

struct Function<'a, P: Problem>(usize, Solve<'a, P>);

impl<P: Problem> Subject<P::Input, P::Answer> for Function<'_, P> {
    fn run(
        &self,
        input: &P::Input,
        _: Leeway,
        _: RunMode,
    ) -> Result<Observed<'_, P::Answer>, Error> {
        enter(Role::Solver(self.0));
        Ok(match panics::catch(|| self.1(input)) {
            Ok(answer) => Observed::output(answer),
            Err(panic) => Observed::accident(Verdict::RuntimeError, panic),
        })
    }
}

struct Oracle<P>(PhantomData<fn(P)>);

impl<P: Problem> Judge<P::Input, P::Answer> for Oracle<P> {
    fn expect(&self, input: &P::Input, _: RunMode) -> Result<Expected<P::Answer>, NoVerdict> {
        enter(Role::Oracle);
        let (answer, decider) = decide::<P>(input)?;
        Ok(Expected {
            decider: Some(decider),
            kind: Some(P::answer_kind(input, &answer)),
            ..Expected::answer(answer)
        })
    }

    fn rule(
        &self,
        _: &P::Input,
        answer: &P::Answer,
        output: &P::Answer,
        _: RunMode,
    ) -> Result<Ruling, NoVerdict> {
        Ok(Ruling::of(output == answer))
    }

    fn show(&self, output: &P::Answer) -> String {
        output.to_string()
    }
}

pub(super) fn has_solvers<P: Problem>() -> Result<(), RustProblemError> {
    match P::SOLVERS {
        [] => Err(RustProblemError::NoSolver { problem: P::NAME }),
        _ => Ok(()),
    }
}

/// Searches all of a problem's solvers at once, and again without each one that fails, which
/// `search` names. The results are in the order of [`Problem::SOLVERS`].
pub(super) fn each_solver<P: Problem, T: Clone, E: From<Error>>(
    search: impl Fn(Solvers<'_, P>) -> Result<(T, Option<usize>), E>,
) -> Result<Vec<T>, E> {
    has_solvers::<P>().map_err(Error::from)?;
    let mut remaining: Vec<usize> = (0..P::SOLVERS.len()).collect();
    let mut results = Vec::new();
    while !remaining.is_empty() {
        match search(Solvers::of(remaining.iter().map(|&at| &P::SOLVERS[at])))? {
            (result, Some(culprit)) => results.push((remaining.remove(culprit), result)),
            (result, None) => results.extend(remaining.drain(..).map(|at| (at, result.clone()))),
        }
    }
    results.sort_by_key(|&(at, _)| at);
    Ok(results.into_iter().map(|(_, result)| result).collect())
}

/// Each solver's search in this process, where the command can show its progress.
pub fn verify<P: Problem>(
    cases: &Cases<P>,
    plan: &Plan,
    monitor: &Monitor,
) -> Result<Vec<Outcome<P::Input>>, Error> {
    each_solver::<P, _, _>(|solvers| {
        let outcome = search(cases, &solvers, plan, monitor)?;
        let culprit = outcome.found.as_ref().map(|found| found.failure.culprit);
        Ok((outcome, culprit))
    })
}

/// The generated case by which every known fault is caught. The seed is fixed, so that the
/// result depends on the generator alone.
pub fn catch_known_faults<P: Problem>(monitor: &Monitor) -> Result<u64, Error> {
    let plan = Plan {
        cases: Some(FAULT_CASES),
        only: Some(CaseKind::Generated),
        shrink_time: Duration::ZERO,
        jobs: 1,
        ..Plan::new(0)
    };
    let cases = Cases::<P>::without_corpus();
    let (mut last, mut faults) = (0, Vec::new());
    for fault in P::FAULTS {
        let outcome = search(&cases, &Solvers::of([fault]), &plan, monitor)?;
        match outcome.found {
            _ if outcome.interrupted => return Err(Error::Interrupted),
            Some(_) => last = outcome.cases.max(last),
            None => faults.push(fault.name),
        }
    }
    if faults.is_empty() {
        return Ok(last);
    }
    Err(RustProblemError::BlindGenerator {
        problem: P::NAME,
        cases: FAULT_CASES,
        faults,
    }
    .into())
}
