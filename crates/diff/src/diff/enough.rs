//! Whether a search that found nothing has tried enough for a pass.

use std::collections::HashMap;
use std::time::Duration;

use banrye_engine::input::case_seed;
use banrye_engine::search::plan::{CaseKind, Plan};

use super::error::DefinitionError;
use super::inputs_tried::ENOUGH_INPUTS;
use super::search_target::DiffTarget;
use super::state_machine::DEAD_END;
use crate::recipe::Recipe;

/// With this many cases run, the clock has not cut a search short, however few its inputs.
const MANY_CASES: u64 = 1000;
const LEAST_EXTRA_TIME: Duration = Duration::from_secs(1);
const MOST_DRAWS: u64 = 20_000;

impl DiffTarget<'_> {
    pub(super) fn has_run_enough(&self) -> bool {
        let coverage = self.coverage.borrow();
        let wanted = self.budget.asked_cases.unwrap_or(MANY_CASES);
        let has_variety = coverage.rejected == 0 || coverage.answered as u64 * 4 >= wanted;
        coverage.answered >= ENOUGH_INPUTS
            || (coverage.cases >= wanted && coverage.answered > 0 && has_variety)
    }

    /// It runs only inputs that are new, until there are enough.
    pub(super) fn plan_for_more_inputs(&self, plan: &Plan) -> Plan {
        Plan {
            seed: !plan.seed,
            cases: None,
            time: Some(Duration::ZERO),
            longest: Some(self.budget.time.unwrap_or_default().max(LEAST_EXTRA_TIME)),
            only: Some(CaseKind::Generated),
            stages: None,
            ..plan.clone()
        }
    }

    /// Whether the generator evidently has no input left that the filters admit.
    fn is_exhausted(&self, seed: u64) -> bool {
        let (mut times_drawn, mut drawn_once) = (HashMap::new(), 0u64);
        for draws in 1..=MOST_DRAWS {
            let recipe = Recipe::Seed(case_seed(seed, !draws));
            let key = self.key_of(&recipe);
            let times = times_drawn.entry(key).or_insert(0u64);
            *times += 1;
            drawn_once = drawn_once + u64::from(*times == 1) - u64::from(*times == 2);
            let is_new =
                *times == 1 && key.is_some_and(|it| !self.coverage.borrow().seen.contains(&it));
            // The share of inputs that were drawn only once estimates that of those never drawn.
            if (is_new && self.admits(&recipe)) || (draws == MANY_CASES && 2 * drawn_once > draws) {
                return false;
            } else if draws >= MANY_CASES && drawn_once == 0 {
                break;
            }
        }
        drawn_once * 100 < MOST_DRAWS
    }

    /// Takes whether the search was short of inputs before it went on for more.
    pub(super) fn check_pass(&self, was_short: bool, seed: u64) -> Result<(), DefinitionError> {
        let inputs = self.coverage.borrow().answered;
        let is_short =
            was_short && inputs < ENOUGH_INPUTS && !(inputs > 0 && self.is_exhausted(seed));
        let (coverage, required) = (self.coverage.borrow(), &self.generator.settings.required);
        let cases = coverage.cases;
        Err(match required.iter().find(|it| !coverage.has_reached(it)) {
            _ if is_short && cases == 0 => DefinitionError::NoUsableInput,
            _ if is_short && 2 * coverage.panics > cases => {
                DefinitionError::MostlyPanics { inputs }
            }
            _ if is_short && coverage.rejected > MANY_CASES.min(9 * cases) => {
                DefinitionError::CutByFilter { inputs }
            }
            _ if is_short => DefinitionError::CutByClock { inputs },
            Some(label) => DefinitionError::LabelNotReached {
                label: label.clone(),
                cases,
            },
            None if coverage.has_reached(DEAD_END) && coverage.largest == 0 => {
                DefinitionError::NoMove
            }
            None => return Ok(()),
        })
    }
}
