//! `banrye list`.

use super::output::{STRONG, paint, show};
use crate::problems::as_task::BUILT_IN;
use banrye_check::task::Listing;
use banrye_engine::Error;

pub(super) fn run() -> Result<(), Error> {
    show(&BUILT_IN.each_ref().map(describe).join("\n\n"))
}

fn describe(problem: &Listing) -> String {
    format!(
        "{}\n  limits   {} s, {} MB\n  solvers  {}",
        paint(STRONG, format_args!("{} {}", problem.id, problem.name)),
        problem.time_limit.as_secs_f64(),
        problem.memory_limit_mb,
        (problem.solvers)().join(", ")
    )
}
