//! What a pass rests on.

use std::time::Duration;

use super::entry::Entry;
use crate::cli::output::{counted, grouped, printable};
use banrye_check::conclude::has_checked_all;
use banrye_engine::input::case::{Case, Origin};
use banrye_engine::search::evidence::MOST_DISTINCT;

/// The cases by source, such as "12 stored, 300 smallest in order, 299 generated".
pub(super) fn sources(entry: &Entry) -> String {
    let tally = &entry.outcome().tally;
    let counts = [
        (tally.stored, "stored"),
        (tally.smallest, "smallest in order"),
        (tally.generated(), "generated"),
        (tally.drawn, "drawn"),
        (tally.swept, "swept"),
    ];
    let used = counts.iter().filter(|(count, _)| *count > 0);
    used.map(|(count, source)| format!("{} {source}", grouped(*count)))
        .collect::<Vec<_>>()
        .join(", ")
}

pub(super) fn size(bytes: u64) -> String {
    match bytes {
        ..10_000 => counted(bytes, "byte"),
        10_000..1_000_000 => format!("{} KB", bytes >> 10),
        1_000_000..10_000_000 => format!("{:.1} MB", bytes as f64 / f64::from(1 << 20)),
        _ => format!("{} MB", bytes >> 20),
    }
}

pub(super) fn seconds(time: Duration) -> String {
    let text = format!("{:.3}", time.as_secs_f64().max(0.001));
    format!("{} s", text.trim_end_matches('0').trim_end_matches('.'))
}

/// How large an input is, in the words of its rules if it has them.
fn extent(case: &Case) -> String {
    const SHORT: usize = 24;
    let counts = match &case.origin {
        Origin::Drawn { description, .. } => {
            let is_count = |it: &&str| it.contains(" = ") || it.contains(" up to ");
            Vec::from_iter(description.split(", ").filter(is_count))
        }
        _ => Vec::new(),
    };
    match case.text.len() {
        _ if !counts.is_empty() => counts.join(", "),
        ..SHORT => format!("{:?}", String::from_utf8_lossy(&case.text).trim_end()),
        bytes => size(bytes as u64),
    }
}

pub(super) fn lines(entry: &Entry) -> Vec<String> {
    let Some(evidence) = entry.record.program.as_ref().map(|it| &it.evidence) else {
        return Vec::new();
    };
    let tally = &entry.outcome().tally;
    let reference = entry
        .about()
        .reference
        .as_ref()
        .map(|name| format!(" against {}", printable(name)));
    let at_least = if evidence.distinct() >= MOST_DISTINCT {
        "At least "
    } else {
        ""
    };
    let memory = match tally.hungriest.memory {
        0 => "too little memory to measure".into(),
        peak => format!(
            "at most {} of the {} memory limit",
            size(peak),
            size(tally.hungriest.memory_limit)
        ),
    };
    let mut lines = vec![
        format!(
            "Tried {}{} in {:.1} s, with seed {}.",
            sources(entry),
            reference.unwrap_or_default(),
            entry.waited.as_secs_f64(),
            entry.seed()
        ),
        format!(
            "{at_least}{}, the largest of {}.",
            counted(evidence.distinct(), "distinct input"),
            size(evidence.largest as u64)
        ),
        format!(
            "The slowest took {} of the {} time limit; it used {memory}.",
            seconds(tally.slowest.time),
            seconds(tally.slowest.time_limit)
        ),
    ];
    let shorter = (evidence.largest_checked.as_ref()).filter(|_| tally.unchecked > 0);
    lines.extend(shorter.map(|case| {
        // Where there is a table, it says how far they went.
        let longest =
            (evidence.reach.is_empty()).then(|| format!(", up to {}", printable(&extent(case))));
        format!(
            "Answers were checked on {} of them{}; on the rest, only crashes, time and memory.",
            grouped(evidence.checked),
            longest.unwrap_or_default()
        )
    }));
    let unchecked = (evidence.smallest_unchecked.as_ref()).filter(|_| evidence.checked > 0);
    lines.extend(unchecked.map(|case| {
        format!(
            "The smallest input whose answer was not checked: {}.",
            printable(&extent(case))
        )
    }));
    let last = match has_checked_all(&entry.record) {
        true => "The search only repeated these inputs, so they seem to be all that there are.",
        false => "That is no proof: it may still fail on an input that was not tried.",
    };
    lines.extend(entry.has_passed().then(|| last.into()));
    lines
}
