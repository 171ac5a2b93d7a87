//! The one function that decides a verdict. It runs nothing, and reads no clock.

mod function;
#[cfg(test)]
mod tests;

use crate::doubt::{Doubt, Remedy};
use crate::formats::ledger::{Bearing, Unread};
use crate::jury::error::FileError;
use crate::jury::note::Support;
use crate::record::{COMMON_FAILURES, ProgramRecord, Record};
use crate::task::Form;
use banrye_engine::input::case::Case;
use banrye_engine::search::evidence::ENOUGH_CHECKED;
use banrye_engine::search::plan::CaseKind;
use banrye_engine::search::shrink::Counterexample;
use banrye_engine::search::tally::Skipped;

/// A generator with fewer inputs than this stands for no problem.
const HARDLY_ANY: u64 = 10;
/// Without constraints, claim that every input ran only if none was longer than this many bytes.
const LONGEST_OF_FEW: usize = 100;

#[derive(Clone, Debug)]
pub enum Conclusion {
    Pass,
    Fault(Counterexample<Case>),
    DoesNotCompile(String),
    /// With the failure that was seen, if one was.
    Unsure(Doubt, Option<Counterexample<Case>>),
    /// Stopped before any fault was found.
    Interrupted,
}

impl Conclusion {
    /// A failure of the subject's, sure or doubtful.
    pub fn finding(&self) -> Option<&Counterexample<Case>> {
        match self {
            Self::Fault(found) | Self::Unsure(_, Some(found)) => Some(found),
            _ => None,
        }
    }

    pub fn doubt(&self) -> Option<&Doubt> {
        match self {
            Self::Unsure(doubt, _) => Some(doubt),
            _ => None,
        }
    }
}

pub fn conclude(record: &Record) -> Conclusion {
    if let Some(message) = &record.compile_error {
        return Conclusion::DoesNotCompile(message.clone());
    }
    if let Some(found) = &record.outcome.found {
        return match function::doubt_of_finding(record).or_else(|| doubt_of_finding(record)) {
            Some(doubt) => Conclusion::Unsure(doubt, Some(found.clone())),
            None => Conclusion::Fault(found.clone()),
        };
    }
    if record.outcome.interrupted {
        return Conclusion::Interrupted;
    }
    let program = record.program.as_ref();
    if let Some((doubt, seen)) = program.and_then(unsure_failure) {
        let guess = function::guessed_rules(record).filter(|_| matches!(doubt, Doubt::Unrepeated));
        return Conclusion::Unsure(guess.unwrap_or(doubt), Some(seen.clone()));
    }
    let doubt = program.and_then(|it| doubt_of_judge(record, it).or_else(|| shortfall(record, it)));
    match doubt.or(record.is_known_wrong.then_some(Doubt::NotCaught)) {
        Some(doubt) => Conclusion::Unsure(doubt, None),
        None => Conclusion::Pass,
    }
}

fn doubt_of_finding(record: &Record) -> Option<Doubt> {
    if let Some(sign) = &record.grounds.lax_sign {
        return Some(Doubt::MayBeInvalid(sign.clone()));
    }
    let program = record.program.as_ref()?;
    let is_confirmed = match record.grounds.support {
        Support::Independent => true,
        Support::Samples => {
            let fails_often = program.generated_failures >= COMMON_FAILURES;
            program.fails_stored_answer || (fails_often && !program.was_accepted)
        }
        Support::Nothing => false,
    };
    if !is_confirmed && !program.trips_sanitizer && !record.is_known_wrong {
        let reference = record.about.reference.clone().unwrap_or_default();
        return Some(Doubt::LoneReference { reference });
    }
    let (runtime, why) = program.untried_runtime.clone()?;
    Some(Doubt::UntriedRuntime { runtime, why })
}

/// A failure that was seen, but is too uncertain to accuse anyone.
fn unsure_failure(program: &ProgramRecord) -> Option<(Doubt, &Counterexample<Case>)> {
    let evidence = &program.evidence;
    // Under guessed rules, a reference owes no sound answer to every input.
    let dropped = (evidence.dropped.as_ref()).filter(|_| !program.review.has_guessed_rules);
    let failures = [
        (program.unrepeated.as_ref()).map(|seen| (Doubt::Unrepeated, seen)),
        (program.near_miss.as_ref()).map(|seen| (Doubt::NearTimeLimit, seen)),
        (program.unchecked_overflow.as_ref()).map(|seen| (Doubt::UncheckedOverflow, seen)),
        dropped.map(|(seen, why)| (Doubt::DroppedDisagreement { why: why.clone() }, seen)),
        (evidence.roughest.as_ref())
            .map(|(seen, places)| (Doubt::Rounding { places: *places }, seen)),
    ];
    failures.into_iter().flatten().next()
}

/// `verdict` is the one that is wanted: on a solution, or on the package itself.
pub fn doubt_of_unread(unread: &[Unread], verdict: Bearing) -> Option<Doubt> {
    let parts = Vec::from_iter(unread.iter().filter(|it| it.bearing >= verdict).cloned());
    (!parts.is_empty()).then_some(Doubt::UncheckedParts(parts))
}

/// Why the cases that passed show less than they seem to.
fn doubt_of_judge(record: &Record, program: &ProgramRecord) -> Option<Doubt> {
    let review = &program.review;
    let is_silent =
        record.outcome.cases > 0 && !program.has_printed && program.evidence.checked == 0;
    let has_only_stored = record.plan.only == Some(CaseKind::Stored);
    let is_free_of_rules = (record.about.form == Form::Folder || record.about.function.is_some())
        && (has_only_stored || record.is_named);
    let doubts = [
        is_silent.then_some(Doubt::NoOutput),
        doubt_of_unread(&record.about.unread, Bearing::Solutions),
        (review.has_guessed_rules && !is_free_of_rules)
            .then(|| function::guessed_rules(record).unwrap_or(Doubt::GuessedRules)),
        (review.lax_checker.clone()).map(|file| Doubt::LaxChecker { file }),
        review.reference_failure.clone().map(Doubt::ReferenceFails),
        (program.is_own_reference && !has_only_stored).then_some(Doubt::OwnReference),
    ];
    doubts.into_iter().flatten().next()
}

/// What is missing of the evidence that a pass needs.
fn shortfall(record: &Record, program: &ProgramRecord) -> Option<Doubt> {
    let Record {
        about,
        plan,
        outcome,
        ..
    } = record;
    let checked = program.evidence.checked;
    if outcome.cases == 0 {
        return Some(Doubt::NoCase(more_time(record)));
    } else if outcome.left_stored_cases {
        return Some(Doubt::StoredCasesLeft(more_time(record)));
    } else if about.output_only && checked > 0 {
        return None;
    }
    let can_check = about.form == Form::BuiltIn || about.reference.is_some() || about.has_checker;
    // `stress` with nothing to check answers by asks only for crashes and limits.
    let wants_answers = can_check || about.form != Form::Loose;
    let are_chosen =
        record.is_named || matches!(plan.only, Some(CaseKind::Stored | CaseKind::Smallest));
    let is_mostly_unchecked = outcome.tally.unchecked * 10 > outcome.cases * 9;
    if wants_answers
        && checked < ENOUGH_CHECKED
        && (is_mostly_unchecked || (!can_check && !are_chosen))
    {
        return Some(match about.reference.clone() {
            Some(reference) => Doubt::ReferenceTooSlow { checked, reference },
            None if about.has_checker => Doubt::CheckerNeedsAnswer { checked },
            None => Doubt::NoReference { checked },
        });
    }
    let are_few_by_choice =
        plan.cases.is_some_and(|it| it < ENOUGH_CHECKED) && has_run_its_cases(record);
    if are_chosen || are_few_by_choice || (about.form == Form::Loose && !record.is_endless()) {
        return None;
    }
    let draws = record.supply.draws && plan.only.is_none_or(|only| only == CaseKind::Drawn);
    let is_cut_short =
        (plan.time.is_some() && !outcome.has_run_all) || outcome.stopped_helper.is_some();
    let has_passed_largest = program.evidence.has_passed_largest;
    // More time helps only where the largest inputs have not had their turn.
    let for_size = match is_cut_short && !has_passed_largest {
        true => more_time(record),
        false => Remedy::LargeInputs,
    };
    if let Some(count) = program.unreached().next().filter(|_| draws) {
        return Some(Doubt::BoundUnreached {
            name: count.quantity.name.clone(),
            high: count.extent.high,
            most: count.extent.most?,
            remedy: for_size,
        });
    } else if !wants_answers {
        return None;
    }
    let needed = plan.cases.map_or(ENOUGH_CHECKED, |cases| {
        ENOUGH_CHECKED.min(cases / plan.shard.count / 4)
    });
    if checked < needed && !has_run_dry(record, program) {
        let remedy = match () {
            () if !record.is_endless() => Remedy::MoreInputs,
            () if outcome.has_run_all => Remedy::WiderInputs,
            () => more_time(record),
        };
        return Some(Doubt::TooFewInputs {
            checked,
            needed,
            remedy,
        });
    }
    // Where no count is known to be far from its bound, a problem's own inputs are taken to reach it.
    let has_own_large =
        program.has_passed_stored || (about.form != Form::Loose && outcome.tally.generated() > 0);
    let lacks_largest = draws && outcome.tally.drawn > 0 && !has_passed_largest && !has_own_large;
    lacks_largest.then_some(Doubt::NoLargeInput(for_size))
}

fn has_run_its_cases(Record { plan, outcome, .. }: &Record) -> bool {
    (plan.cases).is_some_and(|cases| outcome.cases * 2 >= cases / plan.shard.count)
}

fn more_time(record: &Record) -> Remedy {
    match (&record.outcome.stopped_helper, record.plan.time) {
        (Some(helper), _) => Remedy::QuickerHelper(helper.clone()),
        _ if has_run_its_cases(record) => Remedy::MoreCases,
        (None, Some(_)) => Remedy::LongerTime,
        _ if record.about.reference.is_none() => Remedy::LongTime,
        _ => Remedy::LongTimeOrFasterReference,
    }
}

/// Whether the problem seems to have few inputs, and each has had its answer checked.
pub fn has_checked_all(record: &Record) -> bool {
    let has_all = |it: &ProgramRecord| has_run_dry(record, it) && it.unreached().next().is_none();
    // One source of several running dry says nothing of the others.
    let has_every_source = match record.plan.only {
        None | Some(CaseKind::Drawn) => true,
        Some(CaseKind::Generated) => !record.supply.draws,
        Some(_) => false,
    };
    has_every_source && record.program.as_ref().is_some_and(has_all)
}

/// Whether new inputs have stopped coming, and each that came had its answer checked.
fn has_run_dry(record: &Record, ProgramRecord { evidence, .. }: &ProgramRecord) -> bool {
    let (outcome, tally) = (&record.outcome, &record.outcome.tally);
    let has_run_all =
        outcome.has_run_all || outcome.cases >= 6 * evidence.distinct().max(HARDLY_ANY);
    let stands_for_problem = match tally.drawn + tally.smallest > 0 || evidence.has_passed_largest {
        false => evidence.distinct() >= HARDLY_ANY,
        true => record.about.has_constraints || evidence.largest <= LONGEST_OF_FEW,
    };
    let is_mostly_judged = tally.skipped_count() - refused(record) <= outcome.cases + tally.repeats;
    // Where drawing mostly fails, it is only the generator that has run dry.
    record.is_endless()
        && tally.draw_balance >= 0
        && has_run_all
        && stands_for_problem
        && is_mostly_judged
        && evidence.checked == evidence.distinct()
}

/// How many inputs the reference has refused.
fn refused(record: &Record) -> u64 {
    let is_refusal = |it: &&Skipped| matches!(it.example.cause(), Some(FileError::Refuses { .. }));
    let refusals = record.outcome.tally.skipped.iter().filter(is_refusal);
    refusals.map(|it| it.count).sum()
}
