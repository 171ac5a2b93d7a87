//! Tables: of one problem's solvers, and of several solutions.

use super::abbreviate::abbreviated;
use super::basis::sources;
use super::columns::aligned;
use super::entry::Entry;
use super::terminal::mark;
use crate::cli::output::{FAINT, NOTICE, STRONG, grouped, paint, printable};

const PAGE_WIDTH: usize = 96;
const LABEL_WIDTH: usize = 14;

/// Rows under a heading, each after its entry's mark. Columns in `numeric` are set to the right.
fn table(
    entries: &[Entry],
    heading: &[&str],
    numeric: std::ops::Range<usize>,
    cells: impl Fn(&Entry) -> Vec<String>,
) -> Vec<String> {
    let rows = Vec::from_iter(entries.iter().map(cells));
    let (heading, lines) = aligned(heading, &rows, numeric);
    let body = (entries.iter().zip(lines)).map(|(entry, line)| format!("  {} {line}", mark(entry)));
    [format!("    {}", paint(FAINT, heading))]
        .into_iter()
        .chain(body)
        .collect()
}

pub(super) fn solutions(entries: &[Entry]) -> String {
    let rows = table(
        entries,
        &["solution", "verdict", "cases", "input"],
        2..3,
        |entry| {
            let input = entry
                .finding()
                .map(|fault| abbreviated(&String::from_utf8_lossy(&fault.input.text)).join(" ⏎ "));
            let mut input = input.unwrap_or_default();
            if let Some((cut, _)) = input.char_indices().nth(40) {
                input.replace_range(cut.., "…");
            }
            vec![
                printable(&entry.subject),
                entry.verdict().replace('_', " "),
                grouped(entry.outcome().cases),
                input,
            ]
        },
    );
    rows.join("\n")
}

pub(super) fn solvers(entries: &[Entry]) -> String {
    let Some(fullest) = entries.iter().max_by_key(|entry| entry.outcome().cases) else {
        return String::new();
    };
    let title = printable(fullest.setting().trim_start_matches("on "));
    let mut lines = vec![format!("{}, seed {}", paint(STRONG, title), fullest.seed())];
    let heading: &[&str] = match fullest.about().reference {
        Some(_) => &["reference", "cases"],
        None => &["solver", "cases", "by the oracle", "by the second check"],
    };
    lines.extend(table(entries, heading, 1..4, |entry| {
        let counts = [
            entry.outcome().cases,
            entry.outcome().tally.by_oracle,
            entry.outcome().tally.by_second_check,
        ];
        // After a failure, workers have decided more cases than count as run.
        let known = if entry.finding().is_some() {
            1
        } else {
            counts.len()
        };
        let cells = counts.iter().enumerate().map(|(at, &count)| {
            if at < known {
                grouped(count)
            } else {
                String::new()
            }
        });
        [printable(&entry.subject)]
            .into_iter()
            .chain(cells)
            .collect()
    }));
    let listed = |counts: Vec<(&str, u64)>| {
        let items = counts
            .iter()
            .map(|(name, count)| format!("{} {}", printable(name), grouped(*count)));
        items.collect::<Vec<_>>().join(", ")
    };
    let coverage = [
        ("cases", sources(fullest)),
        ("families", listed(fullest.family_counts().collect())),
        (
            "answers",
            listed(fullest.outcome().tally.answer_kinds.sorted()),
        ),
    ];
    lines.extend(
        coverage
            .iter()
            .filter(|(_, text)| !text.is_empty())
            .map(|(label, text)| note(label, text)),
    );
    if fullest.about().reference.is_some() && fullest.has_passed() {
        lines.push(note(
            "checked",
            "stored answers hold, generators repeat themselves, references agree",
        ));
    }
    lines.extend(
        fullest
            .notes
            .iter()
            .map(|note| format!("  {}", paint(NOTICE, printable(note)))),
    );
    lines.join("\n")
}

pub(super) fn caught(entry: &Entry) -> String {
    let verdict = entry.verdict().replace('_', " ");
    note(
        "rejected",
        &format!(
            "{} {}: {verdict} by case {}",
            mark(entry),
            printable(&entry.subject),
            grouped(entry.outcome().cases)
        ),
    )
}

/// A labelled list, folded at its commas.
pub(super) fn note(label: &str, text: &str) -> String {
    let mut folded = format!("  {}", paint(FAINT, format_args!("{label:LABEL_WIDTH$}")));
    let mut column = LABEL_WIDTH;
    for item in text.split_inclusive(", ") {
        if column > LABEL_WIDTH && column + item.len() > PAGE_WIDTH {
            folded = format!("{}\n  {:LABEL_WIDTH$}", folded.trim_end(), "");
            column = LABEL_WIDTH;
        }
        folded.push_str(item);
        column += item.len();
    }
    folded
}
