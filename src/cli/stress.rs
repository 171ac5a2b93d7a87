//! `banrye stress`.

use std::time::Duration;

use super::args::{SearchOptions, Stress};
use super::check::{Checker, must_exist, refuse_own_reference};
use super::output::{self, counted, printable};
use super::report::{Again, Entry, Reporter};
use super::{Status, function, news, progress, watch};
use banrye_check::doubt::Doubt;
use banrye_check::formats::description::{ConstraintsSource, Description};
use banrye_check::jury::brute_force::with_brute_force;
use banrye_check::task::locate::loose;
use banrye_check::task::{LocatedProblem, beside_solution};
use banrye_engine::Error;
use banrye_rules::guess::Guess;

const FOR_HUNCHES: Duration = Duration::from_secs(2);
const FOR_WIDER_RULES: Duration = Duration::from_secs(3);

pub(super) fn run(arguments: &Stress) -> Result<Status, Error> {
    if !arguments.watch {
        return once(arguments);
    }
    let solution = std::slice::from_ref(&arguments.solution);
    watch::run(solution, &arguments.supplying, &arguments.running, || {
        once(arguments)
    })
}

fn once(arguments: &Stress) -> Result<Status, Error> {
    let Stress {
        solution,
        supplying,
        testlib,
        search,
        running,
        ..
    } = arguments;
    Reporter::run(search, |reporter| {
        refuse_own_reference(solution, supplying, running)?;
        let parts = &supplying.given();
        let given = function::given(parts, arguments.samples.as_deref(), search, running);
        let function = function::target(solution, testlib.as_deref(), given, running, &news::show)?;
        let is_program = function.is_none() && solution.is_file();
        let mut target = function.map_or_else(|| loose(solution, testlib.as_deref(), parts), Ok)?;
        let beside = match &mut target {
            LocatedProblem::Files(parts) if is_program => {
                parts.fresh = running.fresh;
                beside_solution::add_to(parts, solution, given, &news::show)?
            }
            _ => None,
        };
        must_exist(std::slice::from_ref(solution))?;
        let again = Again::stress(solution)
            .supplying(supplying)
            .option("--samples", arguments.samples.as_ref())
            .option("--testlib", testlib.as_ref());
        let check = |target: LocatedProblem, time| {
            let search = &SearchOptions {
                time,
                ..search.clone()
            };
            let guessed = match &target {
                LocatedProblem::Files(parts) => parts.constraints.clone(),
                LocatedProblem::BuiltIn(_) => None,
            };
            let checker = Checker::open(target, search, running, search.plan())?;
            let mut entry = checker.check(solution, again.clone(), &news::show)?;
            if let (Some(ConstraintsSource::Guessed(rules)), Some(Doubt::MayBeInvalid(_))) =
                (guessed, entry.doubt())
            {
                let command = again
                    .clone()
                    .running(running)
                    .option("--input", Some(rules));
                entry
                    .notes
                    .insert(0, format!("To correct the rules, edit and run: {command}"));
            }
            Ok(entry)
        };
        let guess = beside.as_ref().and_then(|(_, guess)| guess.as_ref());
        reporter.add(match (target, guess) {
            (LocatedProblem::Files(parts), Some(guess)) if search.only.is_none() => {
                near_then_wider(parts, guess, search.time, check)?
            }
            (target, _) => check(target, search.time)?,
        })
    })
}

/// Wider rules more often break a promise, so they are tried only if the near ones find nothing.
fn near_then_wider(
    mut parts: Box<Description>,
    guess: &Guess,
    time: Option<Duration>,
    check: impl Fn(LocatedProblem, Option<Duration>) -> Result<Entry, Error>,
) -> Result<Entry, Error> {
    let is_rounded = |it: &Entry| matches!(it.doubt(), Some(Doubt::Rounding { .. }));
    let is_final = |it: &Entry| !it.has_found_nothing() && !is_rounded(it);
    let widen = |parts: &mut Description, rules: String| {
        let option = beside_solution::as_option(&rules);
        output::tell(&printable(&format!("Nothing yet; widening: {option}")));
        parts.constraints = Some(ConstraintsSource::Guessed(rules));
    };
    let plain = guess.without_hunches();
    let share = time.map(|time| time / (2 + u32::from(plain.is_some())));
    if let Some(plain) = plain {
        let nearest = check(
            LocatedProblem::Files(parts.clone()),
            share.or(Some(FOR_HUNCHES)),
        )?;
        if is_final(&nearest) {
            return Ok(nearest);
        }
        progress::end();
        widen(&mut parts, plain);
    }
    let mut near = check(LocatedProblem::Files(parts.clone()), share)?;
    if is_final(&near) {
        return Ok(near);
    }
    progress::end();
    let Some(wider) = with_brute_force(&parts, |it| guess.widened(it)) else {
        return Ok(near);
    };
    widen(&mut parts, wider);
    match check(
        LocatedProblem::Files(parts),
        share.or(Some(FOR_WIDER_RULES)),
    ) {
        Ok(wide) if wide.finding().is_some() && !is_rounded(&wide) => return Ok(wide),
        Ok(wide) => {
            let cases = counted(wide.outcome().cases, "case");
            (near.notes).push(format!("The wider rules found nothing either, in {cases}."));
        }
        // The reference owes no answer so far from the samples.
        Err(Error::Problem(_)) => {}
        Err(error) => return Err(error),
    }
    Ok(near)
}
