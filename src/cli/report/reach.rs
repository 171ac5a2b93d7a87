//! The table of how far a search went, in the problem's own names.

use super::columns::aligned;
use crate::cli::output::{FAINT, NOTICE, counted, paint, printable};
use banrye_check::record::{ProgramRecord, Reached};
use banrye_check::wording::amount;
use banrye_engine::input::quantity::Amount;

pub(super) const HEADING: [&str; 4] = ["", "allowed", "tried", "answers checked"];
const MOST_ROWS: usize = 8;
const LONGEST_NAME: usize = 30;

fn range(low: Option<Amount>, high: Option<Amount>) -> String {
    match (low.map(amount), high.map(amount)) {
        (Some(low), Some(high)) if low == high => low,
        (Some(low), Some(high)) => format!("{low} to {high}"),
        (Some(low), None) => format!("{low} or more"),
        (None, Some(high)) => format!("up to {high}"),
        (None, None) => "not known".into(),
    }
}

pub(super) fn cells(
    Reached {
        quantity,
        extent,
        checked_high,
    }: &Reached<'_>,
) -> Vec<String> {
    vec![
        printable(&String::from_iter(quantity.name.chars().take(LONGEST_NAME))).replace('\n', " "),
        range(extent.least, extent.most),
        range(Some(extent.low), Some(extent.high)),
        checked_high.map_or("none".into(), |high| format!("up to {}", amount(high))),
    ]
}

pub(super) fn table(program: &ProgramRecord) -> Vec<String> {
    let mut rows = Vec::from_iter(program.reached().map(|it| (cells(&it), it)));
    rows.dedup_by(|one, other| one.0 == other.0);
    let left_out = rows.len().saturating_sub(MOST_ROWS);
    if left_out > 0 {
        rows.sort_by_key(|(_, it)| (!it.is_far_from_bound(), it.quantity.count.is_none()));
        rows.truncate(MOST_ROWS);
    } else if rows.is_empty() {
        return Vec::new();
    }
    let (cells, reached): (Vec<_>, Vec<_>) = rows.into_iter().unzip();
    let (heading, lines) = aligned(&HEADING, &cells, 0..0);
    let marked = |(line, it): (String, Reached<'_>)| match it.is_far_from_bound() {
        true => paint(NOTICE, line),
        false => line,
    };
    let more =
        (left_out > 0).then(|| format!("--json has {}.", counted(left_out as u64, "more row")));
    ([paint(FAINT, heading)].into_iter())
        .chain(lines.into_iter().zip(reached).map(marked))
        .chain(more.map(|it| paint(FAINT, it)))
        .collect()
}
