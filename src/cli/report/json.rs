//! A line of JSON for each solution or solver. Fields may be added, never changed or removed.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::Serialize;

use super::entry::Entry;
use banrye_check::conclude::{Conclusion, has_checked_all};
use banrye_check::doubt::Doubt;
use banrye_check::record::{ProgramRecord, Reached};
use banrye_engine::input::quantity::Amount;
use banrye_engine::search::shrink::Smallness;
use banrye_engine::search::tally::Skipped;

/// An example longer than this is given by its length alone.
const LONGEST_EXAMPLE: usize = 4 << 10;

#[derive(Serialize)]
struct Line<'a> {
    problem: &'a str,
    subject: &'a str,
    verdict: String,
    inconclusive: Option<String>,
    doubt: Option<&'static str>,
    suspected: Option<String>,
    cases: u64,
    seconds: f64,
    search_seconds: f64,
    seed: u64,
    input: Option<Cow<'a, str>>,
    arguments: Option<Vec<serde_json::Value>>,
    expected: Option<&'a str>,
    actual: Option<&'a str>,
    proven_smallest: Option<bool>,
    cause: Option<&'a str>,
    stderr: Option<&'a str>,
    notes: Vec<&'a String>,
    again: Option<String>,
    saved: Option<Cow<'a, str>>,
    mode: Option<&'static str>,
    reference: Option<&'a str>,
    must_fail: bool,
    interrupted: bool,
    coverage: Option<Coverage<'a>>,
    basis: Option<Basis<'a>>,
}

#[derive(Serialize)]
struct Basis<'a> {
    distinct: u64,
    checked: u64,
    checked_all: bool,
    largest_bytes: usize,
    slowest_seconds: f64,
    time_limit_seconds: f64,
    memory_bytes: Option<u64>,
    memory_limit_bytes: u64,
    skipped: u64,
    unchecked: u64,
    thin: bool,
    reached: Vec<Row<'a>>,
    unjudged: Vec<Unjudged<'a>>,
}

#[derive(Serialize)]
struct Row<'a> {
    name: &'a str,
    is_count: bool,
    low: Number,
    high: Number,
    checked_high: Option<Number>,
    least: Option<Number>,
    most: Option<Number>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Number {
    Whole(i128),
    Real(f64),
}

/// The inputs that were skipped or left unchecked for one cause, and the smallest of them.
#[derive(Serialize)]
struct Unjudged<'a> {
    kind: &'static str,
    cause: String,
    count: u64,
    smallest_bytes: Option<usize>,
    smallest: Option<Cow<'a, str>>,
}

#[derive(Serialize)]
struct Coverage<'a> {
    stored: u64,
    smallest: u64,
    generated: u64,
    drawn: u64,
    swept: u64,
    by_oracle: u64,
    by_second_check: u64,
    families: BTreeMap<&'a str, u64>,
    answers: BTreeMap<&'a str, u64>,
}

fn row(
    Reached {
        quantity,
        extent,
        checked_high,
    }: Reached<'_>,
) -> Row<'_> {
    let number = |amount| match amount {
        Amount::Whole(it) => Number::Whole(it),
        Amount::Real(it) => Number::Real(it),
    };
    Row {
        name: &quantity.name,
        is_count: quantity.count.is_some(),
        low: number(extent.low),
        high: number(extent.high),
        checked_high: checked_high.map(number),
        least: extent.least.map(number),
        most: extent.most.map(number),
    }
}

fn unjudged<'a>(entry: &'a Entry, program: &'a ProgramRecord) -> Vec<Unjudged<'a>> {
    let group = |kind, cause, count, smallest: Option<&'a [u8]>| Unjudged {
        kind,
        cause,
        count,
        smallest_bytes: smallest.map(<[u8]>::len),
        smallest: (smallest.filter(|it| it.len() <= LONGEST_EXAMPLE)).map(String::from_utf8_lossy),
    };
    let tally = &entry.outcome().tally;
    let skipped = |it: &'a Skipped| {
        group(
            "skipped",
            it.example.to_string(),
            it.count,
            it.input.as_deref(),
        )
    };
    let unchecked = program
        .evidence
        .smallest_unchecked
        .as_ref()
        .map(|smallest| {
            let cause = match &entry.about().reference {
                Some(reference) => format!("{reference} gave no answer in time"),
                None => "there is no reference".into(),
            };
            group("unchecked", cause, tally.unchecked, Some(&smallest.text))
        });
    tally.skipped.iter().map(skipped).chain(unchecked).collect()
}

fn basis<'a>(entry: &'a Entry, program: &'a ProgramRecord) -> Basis<'a> {
    let (evidence, tally) = (&program.evidence, &entry.outcome().tally);
    Basis {
        distinct: evidence.distinct(),
        checked: evidence.checked,
        checked_all: has_checked_all(&entry.record),
        largest_bytes: evidence.largest,
        slowest_seconds: tally.slowest.time.as_secs_f64(),
        time_limit_seconds: tally.slowest.time_limit.as_secs_f64(),
        memory_bytes: Some(tally.hungriest.memory).filter(|&peak| peak > 0),
        memory_limit_bytes: tally.hungriest.memory_limit,
        skipped: tally.skipped_count(),
        unchecked: tally.unchecked,
        thin: entry.doubt().is_some(),
        reached: program.reached().map(row).collect(),
        unjudged: unjudged(entry, program),
    }
}

/// None for a search that was interrupted with nothing found, since no verdict would be true.
pub(super) fn line(entry: &Entry) -> Option<String> {
    let (found, outcome, program) = (
        entry.finding(),
        entry.outcome(),
        entry.record.program.as_ref(),
    );
    let (failure, tally) = (found.map(|it| &it.failure), &outcome.tally);
    let line = Line {
        problem: &entry.about().problem,
        subject: &entry.subject,
        verdict: entry.verdict(),
        inconclusive: entry.doubt().map(Doubt::to_string),
        doubt: entry.doubt().map(Doubt::code),
        suspected: (failure.filter(|_| entry.doubt().is_some())).map(|it| it.verdict.to_string()),
        cases: outcome.cases,
        seconds: entry.waited.as_micros() as f64 / 1e6,
        search_seconds: outcome.search_time.as_micros() as f64 / 1e6,
        seed: entry.seed(),
        input: entry.input().map(|it| String::from_utf8_lossy(&it.text)),
        arguments: (entry.arguments.as_ref())
            .and_then(|it| it.lines().map(|it| serde_json::from_str(it).ok()).collect()),
        expected: failure.and_then(|failure| failure.expected.as_deref()),
        actual: failure.map(|failure| failure.actual.as_str()),
        proven_smallest: found.map(|it| matches!(it.smallness, Smallness::Proven { .. })),
        cause: match &entry.conclusion {
            Conclusion::Interrupted => return None,
            Conclusion::DoesNotCompile(message) => Some(message),
            _ => failure.and_then(|failure| failure.cause.as_deref()),
        },
        stderr: failure.map(|failure| failure.stderr.as_str()),
        notes: (failure.iter().flat_map(|failure| &failure.notes))
            .chain(&entry.news)
            .chain(&entry.notes)
            .collect(),
        again: entry.command(),
        saved: entry.saved.as_ref().map(|it| it.to_string_lossy()),
        mode: program.map(|it| if it.is_warm { "warm" } else { "fresh" }),
        reference: entry.about().reference.as_deref(),
        must_fail: entry.record.is_known_wrong,
        interrupted: outcome.interrupted,
        coverage: entry.has_found_nothing().then(|| Coverage {
            stored: tally.stored,
            smallest: tally.smallest,
            generated: tally.generated(),
            drawn: tally.drawn,
            swept: tally.swept,
            by_oracle: tally.by_oracle,
            by_second_check: tally.by_second_check,
            families: entry.family_counts().collect(),
            answers: tally.answer_kinds.sorted().into_iter().collect(),
        }),
        basis: program
            .filter(|_| entry.has_found_nothing())
            .map(|it| basis(entry, it)),
    };
    serde_json::to_string(&line).ok().map(|json| json + "\n")
}
