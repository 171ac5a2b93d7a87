//! Opens the problem of a solution that is a function, for any command.

use std::path::Path;

use super::args::{RunOptions, SearchOptions};
use banrye_check::listener::Listener;
use banrye_check::task::beside_solution::Given;
use banrye_check::task::given_parts::GivenParts;
use banrye_check::task::locate::loose;
use banrye_check::task::{LocatedProblem, function};
use banrye_engine::Error;

pub(super) fn given<'a>(
    parts: &'a GivenParts,
    samples: Option<&'a Path>,
    search: &SearchOptions,
    running: &RunOptions,
) -> Given<'a> {
    Given {
        parts,
        samples,
        has_corpus: search.corpus.is_some(),
        names_a_case: running.names_a_case(),
    }
}

/// `None` if the solution and its reference are both programs.
pub(super) fn target(
    solution: &Path,
    testlib: Option<&Path>,
    given: Given<'_>,
    running: &RunOptions,
    listener: Listener<'_>,
) -> Result<Option<LocatedProblem>, Error> {
    let LocatedProblem::Files(mut parts) = loose(solution, testlib, given.parts)? else {
        return Ok(None);
    };
    parts.comparison = running.compare.map(|it| it.comparison());
    parts.tolerance = running.tolerance;
    let is_function = function::add_to(&mut parts, solution, given, listener)?;
    Ok(is_function.then_some(LocatedProblem::Files(parts)))
}
