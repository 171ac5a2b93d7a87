//! The report on one solution, for a person.

use anstyle::Style;

use super::abbreviate::{abbreviated, abbreviated_message};
use super::columns::aligned;
use super::difference::{Cell, Difference};
use super::entry::Entry;
use super::{basis, difference, growth, reach};
use crate::cli::output::{BAD, FAINT, GOOD, NOTICE, STRONG, counted, grouped, paint, printable};
use banrye_check::conclude::Conclusion;
use banrye_check::doubt::Doubt;
use banrye_check::task::Form;
use banrye_engine::input::case::{Case, Origin};
use banrye_engine::judge::verdict::{Failure, Verdict};
use banrye_engine::search::plan::Plan;
use banrye_engine::search::shrink::{Counterexample, Smallness};

const COMPILER_LINES: usize = 30;
/// Of the answer and of the output.
const LABELS: [&str; 2] = ["expected", "got"];

pub(super) fn headline(entry: &Entry) -> String {
    let (subject, setting) = (printable(&entry.subject), printable(&entry.setting()));
    let cases = counted(entry.outcome().cases, "case");
    let deed = match &entry.conclusion {
        Conclusion::Unsure(_, None) => {
            return format!("{subject} ran {cases} {setting}, which is inconclusive");
        }
        Conclusion::Unsure(Doubt::LoneReference { reference }, _) => {
            return format!("{subject} and {} disagree {setting}", printable(reference));
        }
        Conclusion::Pass => &format!("passed {cases}"),
        Conclusion::Interrupted => &format!("was interrupted after {cases}"),
        Conclusion::DoesNotCompile(_) => return format!("{subject} does not compile"),
        Conclusion::Fault(fault) | Conclusion::Unsure(_, Some(fault)) => {
            let (sure, doubtful) = match fault.failure.verdict {
                Verdict::WrongAnswer => ("gives a wrong answer", "may give a wrong answer"),
                Verdict::RuntimeError if fault.failure.is_latent => {
                    ("has undefined behaviour", "may have undefined behaviour")
                }
                Verdict::RuntimeError => ("crashes", "may have a runtime error"),
                Verdict::TimeLimit => ("exceeds the time limit", "may exceed the time limit"),
                Verdict::MemoryLimit => ("exceeds the memory limit", "may exceed the memory limit"),
                Verdict::OutputLimit => ("writes too much", "may write too much"),
            };
            if entry.doubt().is_some() {
                doubtful
            } else {
                sure
            }
        }
    };
    let is_compared = (entry.finding()).is_none_or(|it| it.failure.verdict == Verdict::WrongAnswer);
    if entry.about().form == Form::Loose && !is_compared {
        return format!("{subject} {deed}");
    }
    format!("{subject} {deed} {setting}")
}

pub(super) fn mark(entry: &Entry) -> String {
    match entry.conclusion {
        Conclusion::Unsure(..) => paint(NOTICE, "~"),
        Conclusion::Pass => paint(GOOD, "✓"),
        Conclusion::Interrupted => paint(NOTICE, "?"),
        _ if entry.record.is_known_wrong => paint(GOOD, "✓"),
        _ => paint(BAD, "✗"),
    }
}

pub(super) fn report(entry: &Entry) -> String {
    let mut paragraphs = match &entry.conclusion {
        Conclusion::Unsure(_, None) if entry.outcome().cases == 0 => Vec::new(),
        Conclusion::Pass | Conclusion::Unsure(_, None) => {
            let table = entry.record.program.as_ref().map(reach::table);
            let input = entry.input().map(|it| {
                let lines = field(
                    "input",
                    STRONG,
                    abbreviated(&String::from_utf8_lossy(&it.text)),
                );
                lines.into_iter().chain(where_saved(entry)).collect()
            });
            [Some(basis::lines(entry)), table, input]
                .into_iter()
                .flatten()
                .collect()
        }
        Conclusion::Interrupted => vec![vec![format!(
            "No fault was found so far, with seed {}.",
            entry.seed()
        )]],
        Conclusion::DoesNotCompile(message) => {
            let lines = message.trim_end().lines().take(COMPILER_LINES);
            vec![
                lines
                    .map(|line| {
                        printable(
                            &line
                                .replace('\t', "    ")
                                .chars()
                                .take(200)
                                .collect::<String>(),
                        )
                    })
                    .collect(),
            ]
        }
        Conclusion::Fault(fault) | Conclusion::Unsure(_, Some(fault)) => {
            vec![
                labelled_fields(&fault.input, &fault.failure, labels(entry)),
                reasons(entry, fault),
                test_box(entry),
            ]
        }
    };
    let why = entry.doubt().map(Doubt::to_string).unwrap_or_default();
    paragraphs.push(
        why.lines()
            .map(|line| paint(NOTICE.bold(), printable(line)))
            .collect(),
    );
    let own_notes = entry
        .finding()
        .into_iter()
        .flat_map(|fault| &fault.failure.notes);
    paragraphs.push(
        own_notes
            .chain(&entry.notes)
            .flat_map(|note| note.lines())
            .map(|line| paint(NOTICE, printable(line)))
            .collect(),
    );
    paragraphs.extend((entry.command()).map(|it| vec![format!("{} {it}", paint(FAINT, "Again:"))]));

    let mut text = format!("{} {}", mark(entry), paint(STRONG, headline(entry)));
    for paragraph in paragraphs.iter().filter(|paragraph| !paragraph.is_empty()) {
        text.push('\n');
        text.extend(
            paragraph
                .iter()
                .map(|line| format!("\n  {line}").trim_end_matches(' ').to_owned()),
        );
    }
    text
}

fn field(label: &str, style: Style, mut shown: Vec<String>) -> Vec<String> {
    if shown.iter().all(|line| line.trim().is_empty()) {
        shown = vec!["(nothing)".into()];
    }
    let labelled = |(at, line)| {
        let label = if at == 0 { label } else { "" };
        format!(
            "{}{}",
            paint(FAINT, format_args!("{label:10}")),
            paint(style, line)
        )
    };
    shown.iter().enumerate().map(labelled).collect()
}

/// The input, and what came of it.
pub(in crate::cli) fn fields(input: &Case, failure: &Failure) -> Vec<String> {
    labelled_fields(input, failure, LABELS)
}

fn labelled_fields(
    input: &Case,
    failure: &Failure,
    [answer_label, output_label]: [&str; 2],
) -> Vec<String> {
    let mut lines = Vec::new();
    let mut field = |label, style, shown| lines.extend(field(label, style, shown));
    let is_wrong = failure.verdict == Verdict::WrongAnswer;
    field(
        "input",
        STRONG,
        abbreviated(&String::from_utf8_lossy(&input.text)),
    );
    match compared(failure, [answer_label, output_label]) {
        Some(rows) => rows
            .into_iter()
            .for_each(|(label, row)| field(label, Style::new(), vec![row])),
        None => {
            if let Some(expected) = &failure.expected {
                field(answer_label, GOOD, abbreviated(expected));
            }
            if is_wrong || !failure.actual.is_empty() {
                field(output_label, BAD, abbreviated(&failure.actual));
            }
        }
    }
    if let Some(cause) = &failure.cause {
        field("cause", BAD, abbreviated_message(cause));
    }
    if !failure.stderr.is_empty() {
        field(
            "stderr",
            FAINT,
            abbreviated_message(&failure.stderr.replace('\t', "    ")),
        );
    }
    lines
}

pub(super) fn labels(entry: &Entry) -> [&'static str; 2] {
    match entry.doubt().is_some_and(Doubt::is_of_answer) {
        true => ["reference", "solution"],
        false => LABELS,
    }
}

/// Outputs of one line stand above each other, and longer ones side by side. Each row has its label.
fn compared<'a>(failure: &Failure, labels: [&'a str; 2]) -> Option<Vec<(&'a str, String)>> {
    let (expected, actual) = (failure.expected.as_ref()?, &failure.actual);
    let is_one_line = [expected, actual]
        .iter()
        .all(|it| !it.trim_end().contains('\n'));
    let Difference { rows, goes_on } = Difference::of(failure, if is_one_line { 99 } else { 42 })?;
    if is_one_line {
        let [right, given] = &rows.first()?.1;
        let mut rows = vec![
            (labels[0], paint(GOOD, right.text())),
            (labels[1], paint(BAD, given.text())),
        ];
        let is_plain = given.before.is_empty() && given.after.is_empty();
        rows.extend(
            given
                .pointer()
                .filter(|_| !is_plain)
                .map(|it| ("", paint(BAD, it))),
        );
        return Some(rows);
    }
    let mut cells = Vec::new();
    for (line, pair) in &rows {
        cells.push(vec![line.to_string(), pair[0].text(), pair[1].text()]);
        if let pointers @ ([Some(_), _] | [_, Some(_)]) = pair.each_ref().map(Cell::pointer) {
            cells.push(
                [None]
                    .into_iter()
                    .chain(pointers)
                    .map(Option::unwrap_or_default)
                    .collect(),
            );
        }
    }
    cells.extend(goes_on.then(|| ["…", "", ""].map(String::from).into()));
    let (heading, lines) = aligned(&["line", labels[0], labels[1]], &cells, 0..1);
    let painted = lines
        .into_iter()
        .zip(&cells)
        .map(|(line, cells)| match cells[0].is_empty() {
            true => ("", paint(BAD, line)),
            false => ("", line),
        });
    Some(
        [("outputs", paint(FAINT, heading))]
            .into_iter()
            .chain(painted)
            .collect(),
    )
}

pub(super) fn reasons(entry: &Entry, fault: &Counterexample<Case>) -> Vec<String> {
    let (failure, about) = (&fault.failure, entry.about());
    let explanation = entry.explanation.iter().flat_map(|text| text.lines());
    let mut lines: Vec<String> = explanation.map(str::to_owned).collect();
    if let Origin::Drawn { description, .. } = &fault.input.origin
        && !description.is_empty()
    {
        lines.push(format!("The input: {}.", printable(description)));
    }
    lines.extend(growth::line(failure));
    if let Some(expected) = &failure.expected {
        if failure.verdict == Verdict::WrongAnswer && !about.has_checker {
            let is_explained = matches!(entry.doubt(), Some(Doubt::Rounding { .. }));
            lines.extend(
                difference::remarks(expected, &failure.actual, about).filter(|_| !is_explained),
            );
        }
        let reference =
            (about.reference.as_ref()).filter(|_| !entry.doubt().is_some_and(Doubt::is_of_answer));
        lines.extend(
            reference.map(|name| format!("The expected answer comes from {}.", printable(name))),
        );
    }
    let rests_on_validator = fault.input.origin.is_drawn()
        || (matches!(fault.input.origin, Origin::Edited { .. }) && failure.expected.is_none());
    if rests_on_validator && !about.has_constraints && entry.doubt().is_none() {
        lines.push(
            "banrye made this input. It obeys the validator, but the statement may promise more."
                .into(),
        );
    }
    lines.extend(smallness(entry, fault));
    lines.extend(where_saved(entry));
    lines
}

/// A call of several arguments, as LeetCode's box for test cases takes it.
fn test_box(entry: &Entry) -> Vec<String> {
    let is_class = entry.input().is_some_and(|it| it.text.starts_with(b"["));
    let lines = (entry.arguments.as_ref())
        .filter(|it| it.lines().count() > 1 && entry.saved.is_none() && !is_class);
    lines.map_or(Vec::new(), |it| {
        field("to paste", Style::new(), abbreviated(it))
    })
}

fn where_saved(entry: &Entry) -> Option<String> {
    let path = printable(&entry.saved.as_ref()?.display().to_string());
    Some(format!("The whole input is saved as {path}"))
}

fn smallness(entry: &Entry, fault: &Counterexample<Case>) -> Option<String> {
    Some(match fault.smallness {
        _ if entry.outcome().interrupted => "Interrupted: this is the best finding so far.".into(),
        _ if !entry.about().can_validate && !entry.record.is_endless() => return None,
        // Only a stored input has an answer to be wrong about.
        _ if entry.about().form != Form::BuiltIn
            && entry.about().reference.is_none()
            && !entry.about().has_checker
            && fault.failure.verdict == Verdict::WrongAnswer =>
        {
            return None;
        }
        _ if !entry.about().can_validate => format!(
            "This is the {}; none was edited. For a smaller one, {}.",
            match entry.outcome().cases {
                1 => "first case".into(),
                cases => format!("shortest failure among {}", counted(cases, "case")),
            },
            match entry.about().form {
                Form::Loose => "pass --input or --validator",
                _ => "add a validator or constraints.txt to the folder",
            }
        ),
        Smallness::Proven { smaller: 0 } => "This is the smallest input there is.".into(),
        Smallness::Proven { smaller: 1 } => "No smaller input fails: the only one was run.".into(),
        Smallness::Proven { smaller } => {
            format!("No smaller input fails: all {} were run.", grouped(smaller))
        }
        Smallness::Shrunk => "The input was shrunk, but is not proven smallest.".into(),
        Smallness::Stalled => {
            "Shrinking stopped finding smaller inputs; raise --shrink-time to try for longer."
                .into()
        }
        Smallness::OutOfRuns => format!(
            "Shrinking used up its {} runs, so a smaller input may fail too.",
            grouped(Plan::DEFAULT_SHRINK_RUNS)
        ),
        Smallness::OutOfTime => {
            "Shrinking was cut short by the clock; raise --shrink-time to try for longer.".into()
        }
        Smallness::Unfinished => return None,
    })
}
