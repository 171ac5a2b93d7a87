//! What a search without a sure finding lacks for a pass, and what would settle it.

use crate::cli::output::{counted, grouped};
use crate::cli::report::Entry;
use banrye_check::jury::error::FileError;
use banrye_check::jury::note::Note;
use banrye_check::task::Form;
use banrye_engine::input::case::Case;
use banrye_engine::search::evidence::ENOUGH_CHECKED;
use banrye_engine::search::plan::{CaseKind, Plan};
use banrye_engine::search::run::Outcome;
use banrye_engine::search::shrink::Counterexample;
use banrye_engine::search::tally::Skipped;
use banrye_run::warm_search::{Checked, WarmFallback};

/// A generator with fewer inputs than this stands for no problem.
const HARDLY_ANY: u64 = 10;
/// Rules that allow a longer input allow more inputs than a poor drawer may have found.
const LONGEST_OF_FEW: usize = 100;

pub(super) fn notes_on_search(checked: &Checked) -> Vec<String> {
    let fallback = checked.warm_fallback.as_ref().map(|fallback| {
        let why = match fallback {
            WarmFallback::Refused(why) => why,
            WarmFallback::Differed => "a warm run and a fresh run gave different results",
        };
        format!("The warm results were discarded and the search started again, with a fresh process a case: {why}.")
    });
    let withdrawn = checked.outcome.withdrawn;
    let withdrawn = (withdrawn > 0 && checked.outcome.found.is_none()).then(|| {
        format!(
            "On {} it ran out of time once, but a second run was quick.",
            counted(withdrawn, "input")
        )
    });
    fallback.into_iter().chain(withdrawn).collect()
}

/// A failure that was seen, but is too uncertain to accuse anyone.
pub(super) fn unsure_failure(checked: &Checked) -> Option<(Counterexample<Case>, String)> {
    let unrepeated = "One run failed so, and fresh runs did not repeat it. Look for randomness or uninitialised memory.";
    let near = "That is so near the time limit that the judge's machine would decide. If you know its speed beside this one's, say so with --time-limit.";
    let ((input, failure), why) = (checked.seen_warm.clone().zip(Some(unrepeated)))
        .or(checked.near_miss.clone().zip(Some(near)))?;
    Some((Counterexample::new(input, failure), why.into()))
}

/// `is_named` if the one case was named in an option.
pub(super) fn weigh_pass(
    entry: &mut Entry,
    outcome: &Outcome<Case>,
    plan: &Plan,
    is_named: bool,
    review: &[Note],
) {
    let (blocking, others): (Vec<_>, Vec<_>) = review.iter().partition(|it| it.leaves_no_verdict());
    entry.has_checked_all = has_checked_all(entry, outcome);
    let mut reasons = blocking.into_iter().map(Note::describe);
    entry.inconclusive = reasons
        .next()
        .or_else(|| shortfall(entry, outcome, plan, is_named));
    entry
        .notes
        .extend(reasons.chain(others.into_iter().map(Note::describe)));

    let commonest = entry.tally.skipped.iter().max_by_key(|it| it.count);
    let advice = commonest
        .filter(|it| it.count > entry.cases)
        .and_then(|it| it.example.advice_if_common);
    entry.notes.extend(advice.map(str::to_owned));
    if entry.tally.other_layouts > 0 {
        entry.notes.push(format!(
            "On {}, the output has the right tokens in another layout. If spaces and line breaks matter, pass --compare lines.",
            counted(entry.tally.other_layouts, "input")
        ));
    }
}

fn shortfall(
    entry: &Entry,
    outcome: &Outcome<Case>,
    plan: &Plan,
    is_named: bool,
) -> Option<String> {
    let (about, evidence) = (&entry.about, &entry.evidence);
    let more_time = match (&outcome.stopped_helper, plan.time) {
        (Some(helper), _) => format!(
            "the time ran out while {helper} was still running. Make it quicker, or give a longer --time"
        ),
        (None, _)
            if plan
                .cases
                .is_some_and(|cases| entry.cases * 2 >= cases / plan.shard.count) =>
        {
            "give more --cases".into()
        }
        (None, Some(_)) => "give a longer --time, or none".into(),
        (None, None) if about.reference.is_none() => "the runs are slow. Give a long --time".into(),
        (None, None) => {
            "the solution or the reference is slow. Give a long --time, or a faster reference"
                .into()
        }
    };
    if entry.cases == 0 {
        return Some(format!("No case has run; {more_time}."));
    } else if outcome.left_stored_cases {
        return Some(format!("Some stored cases have not run; {more_time}."));
    }
    let can_check = about.form == Form::BuiltIn || about.reference.is_some() || about.has_checker;
    if !can_check && about.form == Form::Loose {
        return None;
    }
    let is_by_name = is_named || matches!(plan.only, Some(CaseKind::Stored | CaseKind::Smallest));
    let is_short_by_name = plan
        .cases
        .is_some_and(|cases| cases < ENOUGH_CHECKED && entry.cases * 2 >= cases / plan.shard.count);
    let has_one_input = about.output_only && evidence.checked > 0;
    let is_mostly_unchecked = entry.tally.unchecked * 10 > entry.cases * 9;
    if !has_one_input
        && evidence.checked < ENOUGH_CHECKED
        && (is_mostly_unchecked || (!can_check && !is_by_name))
    {
        let checked = match evidence.checked {
            0 => "No answer was checked".into(),
            few => format!("Only {} could be checked", counted(few, "answer")),
        };
        return Some(match &about.reference {
            Some(reference) => format!(
                "{checked}: the inputs are too large for {reference}. Allow smaller ones, or pass a faster --reference."
            ),
            None if about.has_checker => format!(
                "{checked}: the checker needs a right answer beside the output. Pass --reference."
            ),
            None => format!(
                "{checked}, since there is no reference. Pass a brute force with --reference."
            ),
        });
    }
    if is_by_name
        || is_short_by_name
        || has_one_input
        || (about.form == Form::Loose && !entry.is_endless)
    {
        return None;
    }

    let needed = plan.cases.map_or(ENOUGH_CHECKED, |cases| {
        ENOUGH_CHECKED.min(cases / plan.shard.count / 4)
    });
    if evidence.checked < needed && !entry.has_checked_all {
        let remedy = match () {
            () if !entry.is_endless => {
                "there are no others. Describe more with --input, or pass --generator"
            }
            () if outcome.has_run_all => {
                "no new one came. Describe more with --input, or pass a --generator with a wider range"
            }
            () => &more_time,
        };
        return Some(format!(
            "Answers were checked on only {}, of the {} that a pass needs; {remedy}.",
            counted(evidence.checked, "distinct input"),
            grouped(needed)
        ));
    }
    // A folder's own generator is taken to reach as far as its problem does.
    let has_own_large = about.form != Form::Loose && entry.tally.generated() > 0;
    let draws = entry.tally.drawn > 0 && plan.only.is_none_or(|only| only == CaseKind::Drawn);
    (draws && !evidence.has_passed_largest && !has_own_large).then(|| {
        let remedy =
            if (plan.time.is_some() && !outcome.has_run_all) || outcome.stopped_helper.is_some() {
                &more_time
            } else {
                "a --generator of large inputs would settle it"
            };
        format!("No input of the largest size was judged; {remedy}.")
    })
}

/// Whether the problem has few inputs, and each has had its answer checked.
fn has_checked_all(entry: &Entry, outcome: &Outcome<Case>) -> bool {
    let (tally, evidence) = (&entry.tally, &entry.evidence);
    let has_run_all = outcome.has_run_all || entry.cases >= 6 * evidence.distinct().max(HARDLY_ANY);
    let stands_for_problem = match tally.drawn + tally.smallest > 0 || evidence.has_passed_largest {
        false => evidence.distinct() >= HARDLY_ANY,
        true => entry.about.has_constraints || evidence.largest <= LONGEST_OF_FEW,
    };
    let is_refusal = |it: &&Skipped| matches!(it.example.cause(), Some(FileError::Refuses { .. }));
    let refused: u64 = tally
        .skipped
        .iter()
        .filter(is_refusal)
        .map(|it| it.count)
        .sum();
    let is_mostly_judged = tally.skipped_count() - refused <= entry.cases + tally.repeats;
    // Where drawing mostly fails, it is only the generator that has run dry.
    entry.is_endless
        && tally.draw_balance >= 0
        && has_run_all
        && stands_for_problem
        && is_mostly_judged
        && evidence.checked == evidence.distinct()
}
