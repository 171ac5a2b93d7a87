//! What a report should add to a verdict.

use crate::jury::note::Note;
use crate::record::Record;
use crate::wording::counted;
use banrye_engine::search::tally::{Skipped, Tally};
use banrye_run::warm_search::WarmFallback;

const MOST_NOTES_ON_SKIPS: usize = 5;

pub(super) fn on_fallback(fallback: &WarmFallback) -> String {
    let why = match fallback {
        WarmFallback::Refused(why) => why,
        WarmFallback::Differed => "a warm run and a fresh run gave different results",
    };
    format!(
        "The warm results were discarded and the search started again, with a fresh process a case: {why}."
    )
}

/// On the problem, and on the inputs that got no verdict.
pub(super) fn on_inputs(record: &Record) -> Vec<String> {
    let on_problem = record.about.notes.iter();
    let bears = |it: &&Note| !(record.is_named && matches!(it, Note::OnlyFixedCases));
    let on_problem = on_problem.filter(bears).map(Note::describe);
    on_problem.chain(on_skips(&record.outcome.tally)).collect()
}

fn on_skips(tally: &Tally) -> impl Iterator<Item = String> {
    // A draw that came to nothing was never an input.
    let mut skips = (tally.skipped.iter()).filter(|it| !it.example.is_nothing_drawn());
    let note = |Skipped { count, example, .. }: &Skipped| {
        let such = if *count > 1 { ", such as this" } else { "" };
        format!("Skipped {}{such}: {example}.", counted(*count, "input"))
    };
    let mut notes = Vec::from_iter(skips.by_ref().take(MOST_NOTES_ON_SKIPS).map(note));
    let more: u64 = skips.map(|it| it.count).sum();
    notes.extend((more > 0).then(|| {
        format!(
            "Skipped {} for other reasons; --json lists them.",
            counted(more, "more input")
        )
    }));
    let while_shrinking = tally.skipped_while_shrinking.iter();
    (notes.into_iter())
        .chain(while_shrinking.map(|why| format!("A smaller input could not be judged: {why}.")))
}

/// For a search that has found nothing.
pub(super) fn on_passes(
    Record {
        outcome, program, ..
    }: &Record,
) -> Vec<String> {
    let tally = &outcome.tally;
    let withdrawn = (outcome.withdrawn > 0).then(|| {
        let inputs = counted(outcome.withdrawn, "input");
        format!("On {inputs} it ran out of time once, but a second run was quick.")
    });
    let commonest = tally.skipped.iter().max_by_key(|it| it.count);
    let advice = (commonest.filter(|it| it.count > outcome.cases))
        .and_then(|it| it.example.advice_if_common);
    let layout = (tally.other_layouts > 0).then(|| {
        format!(
            "On {}, the output has the right tokens in another layout. If spaces and line breaks matter, pass --compare lines.",
            counted(tally.other_layouts, "input")
        )
    });
    let review = program.iter().flat_map(|it| &it.review.notes);
    (withdrawn.into_iter().chain(review.map(Note::describe)))
        .chain(advice.map(str::to_owned))
        .chain(layout)
        .collect()
}
