//! A [`Problem`] and some solvers as the target of a search.

use std::cmp::Ordering;

use banrye_engine::input::edit::{Passes, converted};
use banrye_engine::input::{Inputs, Shrinkable, Slot, Supplied, Supply};
use banrye_engine::judge::RunMode;
use banrye_engine::search::monitor::Monitor;
use banrye_engine::search::plan::Plan;
use banrye_engine::search::run::search;
use banrye_engine::search::tally::Tally;
use banrye_engine::search::{Test, Trial};
use banrye_engine::{Error, NoVerdict, SearchError};

use super::Problem;
use super::cases::{Cases, draw, expected, parsed};
use super::solvers::Solvers;
use crate::choices::Choices;
use crate::guard::calls::{Role, enter};
use crate::recipe::Recipe;
use crate::search::progress::Progress;
use crate::search::report::FailureReport;
use crate::search::target::{Limits, Searched, Target};

pub(super) struct ProblemTarget<'a, P: Problem> {
    pub cases: &'a Cases<P>,
    pub solvers: Solvers<'a, P>,
    pub limits: Limits,
}

fn printed<P: Problem>(input: &P::Input) -> Recipe {
    Recipe::Bytes(P::print(input).into_bytes().into())
}

impl<P: Problem> ProblemTarget<'_, P> {
    fn make(&self, recipe: &Recipe) -> Result<P::Input, NoVerdict> {
        let in_order = match *recipe {
            Recipe::Generated(seed, index) => {
                return Ok(self.cases.case(Slot::Generated { seed, index })?.input);
            }
            Recipe::Stored(index) => return Ok(self.cases.case(Slot::Stored(index))?.input),
            Recipe::Bytes(ref bytes) => {
                parsed::<P>(bytes).or_else(|| Some(draw::<P>(&mut Choices::from_bytes(bytes)).0))
            }
            Recipe::Smallest(rank) => P::nth_smallest(rank),
            Recipe::Sweep(index) => P::nth_in_sweep(index),
            _ => None,
        };
        Ok(in_order.ok_or(SearchError::NothingDrawn)?)
    }
}

impl<P: Problem> Test<Recipe> for ProblemTarget<'_, P> {
    fn run(&self, recipe: &Recipe, _: RunMode, tally: &mut Tally) -> Result<Trial, Error> {
        let input = self.make(recipe).map_err(NoVerdict::into_error)?;
        let mut trial = self.solvers.run(&input, RunMode::Quick, tally)?;
        if let Trial::Failed(failure) = &mut trial {
            failure.culprit = Role::Solver(failure.culprit).code();
        }
        Ok(trial)
    }
}

impl<P: Problem> Target for ProblemTarget<'_, P> {
    fn name(&self) -> &str {
        P::NAME
    }

    fn limits(&self) -> Limits {
        self.limits
    }

    fn solver_names(&self) -> Vec<&str> {
        self.solvers.0.iter().map(|it| it.0).collect()
    }

    fn describe(&self, recipe: &Recipe) -> Option<(String, Recipe)> {
        Some((P::print(&self.make(recipe).ok()?), recipe.clone()))
    }

    fn answer(&self, recipe: &Recipe) -> Option<String> {
        let input = self.make(recipe).ok()?;
        enter(Role::Oracle);
        Some(expected::<P>(&input)?.to_string())
    }

    fn keep(&self, report: &FailureReport) -> Option<String> {
        let (input, answer) = (
            report.input.as_ref()?,
            report.found.symptom.expected.as_ref()?,
        );
        Some(format!(
            "To keep it, add this to the problem's `CORPUS`: Pair::new(\"NAME\", {input:?}, {answer:?})"
        ))
    }

    fn search(&self, progress: &Progress<'_>, plan: &Plan) -> Result<Searched, Error> {
        search(self, &progress.of(self), plan, &Monitor::default()).map(Into::into)
    }
}

impl<P: Problem> Inputs<Recipe> for ProblemTarget<'_, P> {
    fn supply(&self) -> Supply {
        self.cases.supply()
    }

    fn case(&self, slot: Slot) -> Result<Supplied<Recipe>, NoVerdict> {
        Ok(Supplied::from(match slot {
            Slot::Stored(index) => Recipe::Stored(index),
            Slot::Generated { seed, index } | Slot::Drawn { seed, index } => {
                Recipe::Generated(seed, index)
            }
        }))
    }

    fn nth_in_sweep(&self, index: u64) -> Option<Recipe> {
        P::nth_in_sweep(index).map(|_| Recipe::Sweep(index))
    }
}

impl<P: Problem> Shrinkable<Recipe> for ProblemTarget<'_, P> {
    fn nth_smallest(&self, rank: u64) -> Option<Recipe> {
        P::nth_smallest(rank).map(|_| Recipe::Smallest(rank))
    }

    fn compare(&self, left: &Recipe, right: &Recipe) -> Ordering {
        match (self.make(left), self.make(right)) {
            (Ok(left), Ok(right)) => P::compare_size(&left, &right),
            _ => Ordering::Equal,
        }
    }

    fn passes(&self) -> Passes<'_, Recipe> {
        converted(
            self.cases.passes(),
            |recipe| self.make(recipe).ok(),
            |_, input| Some(printed::<P>(&input)),
        )
    }
}
