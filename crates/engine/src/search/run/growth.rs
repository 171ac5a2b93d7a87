//! For a large drawn input that passed a limit: what the same shapes cost at smaller sizes. That
//! says more than shrinking would, at a fraction of one time-out.

use crate::input::drawn::Request;
use crate::judge::RunMode;
use crate::judge::verdict::{Cost, Verdict};
use crate::search::Trial;
use crate::search::parallel::Target;
use crate::search::shrink::Counterexample;
use crate::search::tally::Tally;
use crate::{Error, NoVerdict};

/// A failing request is drawn again from this budget up, by this factor.
const LEAST_BUDGET: u64 = 16;
const FACTOR: u64 = 4;
/// A shorter input that passes a limit is worth shrinking, as its size is not the cause.
const SHORT_INPUT: usize = 2_000;

/// The costs by length. `None` if the finding is to be shrunk after all; it may have become a
/// smaller one.
pub(super) fn growth<I>(
    Target { inputs, test }: Target<'_, I>,
    found: &mut Counterexample<I>,
) -> Result<Option<Vec<(usize, Cost)>>, Error> {
    let length = |input: &I| inputs.text(input).map_or(0, <[u8]>::len);
    let is_limit = [Verdict::TimeLimit, Verdict::MemoryLimit].contains(&found.failure.verdict);
    let bytes = length(&found.input);
    let terrain = inputs.terrain().filter(|_| is_limit && bytes > SHORT_INPUT);
    let Some((terrain, request)) =
        terrain.and_then(|it| Some((it, it.request_of(&found.input)?.clone())))
    else {
        return Ok(None);
    };
    let mut costs = Vec::<(usize, Cost)>::new();
    let budgets = std::iter::successors(Some(LEAST_BUDGET), |it| Some(it * FACTOR));
    for budget in budgets.take_while(|&it| it < request.budget.min(bytes as u64 / 2)) {
        let (input, is_capped) = match terrain.draw(&Request {
            budget,
            ..request.clone()
        }) {
            Ok(drawn) => drawn,
            Err(NoVerdict::Skip(_)) => continue,
            Err(NoVerdict::Error(error)) => return Err(error),
        };
        let length = length(&input);
        match test.run(&input, RunMode::Quick, &mut Tally::default())? {
            Trial::Passed(Some(seen)) if length < bytes => {
                let cost = seen.cost;
                costs.pop_if(|last| last.0 >= length);
                costs.push((length, cost));
                if !is_capped || cost.time * 16 > cost.time_limit {
                    break;
                }
            }
            Trial::Failed(failure) => {
                let is_alike = failure.is_like(&found.failure);
                *found = Counterexample::new(input, *failure);
                return Ok((is_alike && length > SHORT_INPUT).then_some(costs));
            }
            _ => {}
        }
    }
    Ok(Some(costs))
}
