//! What the page says of one solution.

use maud::{Markup, html};

use super::{figures, plots};
use crate::cli::output::printable;
use crate::cli::report::abbreviate::{abbreviated, abbreviated_message};
use crate::cli::report::difference::Difference;
use crate::cli::report::{Entry, basis, reach, terminal};
use banrye_check::conclude::Conclusion;
use banrye_engine::judge::verdict::{Failure, Verdict};

fn block(title: &str, lines: &[String]) -> Markup {
    html! { div { h3 { (title) } pre { @if lines.is_empty() { "(nothing)" } (lines.join("\n")) } } }
}

fn outputs(failure: &Failure, labels: [&str; 2]) -> Markup {
    let Some(Difference { rows, goes_on }) = Difference::of(failure, 120) else {
        return html! { div.beside {
            @if let Some(expected) = &failure.expected { (block(labels[0], &abbreviated(expected))) }
            (block(labels[1], &abbreviated(&failure.actual)))
        } };
    };
    html! { table.outputs {
        tr { th.number { "line" } th { (labels[0]) } th { (labels[1]) } }
        @for (line, cells) in rows { tr {
            td.number.faint { (line) }
            @for (cell, side) in cells.iter().zip(["expected", "got"]) { td class=(side) {
                (cell.before) @if let Some(word) = &cell.marked { mark { (word) } } (cell.after)
            } }
        } }
        @if goes_on { tr { td.number.faint { "…" } } }
    } }
}

/// The length and the cost of inputs: those that led up to a time-out, or else those that passed.
fn costs(entry: &Entry) -> Option<Markup> {
    let costs = match entry.finding() {
        Some(found) if found.failure.verdict != Verdict::TimeLimit => return None,
        Some(found) => [
            &found.failure.growth[..],
            &[(found.input.text.len(), found.failure.cost)],
        ]
        .concat(),
        None => Vec::from_iter(
            entry
                .record
                .program
                .as_ref()?
                .evidence
                .slowest_by_size
                .values()
                .copied(),
        ),
    };
    plots::time_against_size(&costs)
}

pub(super) fn of(entry: &Entry, tone: &str) -> Markup {
    let found = entry.finding();
    let sentences = found.map_or_else(|| basis::lines(entry), |it| terminal::reasons(entry, it));
    let program = entry.record.program.as_ref().filter(|_| found.is_none());
    let reached = Vec::from_iter(program.iter().flat_map(|it| it.reached()));
    let notes = found
        .into_iter()
        .flat_map(|it| &it.failure.notes)
        .chain(&entry.notes);
    let notices = entry
        .doubt()
        .map(ToString::to_string)
        .into_iter()
        .chain(notes.cloned());
    html! {
        h2 class=(tone) { (terminal::headline(entry)) }
        @if let Conclusion::DoesNotCompile(message) = &entry.conclusion {
            (block("compiler", &abbreviated_message(message)))
        } @else {
            @if let Some(input) = entry.input() { div.beside {
                (block("input", &abbreviated(&String::from_utf8_lossy(&input.text))))
                @for figure in entry.figures.iter().filter_map(figures::drawn) { (figure) }
            } }
            @if let Some(failure) = found.map(|it| &it.failure) {
                (outputs(failure, terminal::labels(entry)))
                @if let Some(cause) = &failure.cause { (block("cause", &abbreviated_message(cause))) }
                @if !failure.stderr.is_empty() { (block("stderr", &abbreviated_message(&failure.stderr.replace('\t', "    ")))) }
            }
            @for sentence in &sentences { p { (sentence) } }
        }
        @for notice in notices { @for line in notice.lines() { p.notice { (printable(line)) } } }
        @if !reached.is_empty() { table {
            tr { @for title in reach::HEADING { th { (title) } } }
            @for row in &reached { tr.notice[row.is_far_from_bound()] { @for cell in reach::cells(row) { td { (cell) } } } }
        } }
        @if let Some(plot) = costs(entry) { (plot) }
        @if let Some(command) = entry.command() { (block("again", &[command])) }
    }
}
