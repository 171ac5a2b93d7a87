//! Sets cells in columns.

use std::ops::Range;

use unicode_width::UnicodeWidthStr;

/// The heading and the rows as lines. Columns in `numeric` are set to the right, and cells beyond
/// the heading are left out.
pub(super) fn aligned(
    heading: &[&str],
    rows: &[Vec<String>],
    numeric: Range<usize>,
) -> (String, Vec<String>) {
    let heading = Vec::from_iter(heading.iter().map(|&title| title.to_owned()));
    let widest = |column: usize| {
        let widths = rows.iter().chain([&heading]).map(|row| row[column].width());
        widths.max().unwrap_or(0)
    };
    let line = |row: &Vec<String>| {
        let cells = row.iter().enumerate().take(heading.len());
        let padded = cells.map(|(column, cell)| {
            let gap = " ".repeat(widest(column) - cell.width());
            match numeric.contains(&column) {
                true => format!("{gap}{cell}"),
                false => format!("{cell}{gap}"),
            }
        });
        Vec::from_iter(padded).join("  ").trim_end().to_owned()
    };
    (line(&heading), rows.iter().map(line).collect())
}
