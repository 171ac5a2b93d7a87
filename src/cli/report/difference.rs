//! How a wrong output differs from the answer.

use unicode_width::UnicodeWidthStr;

use crate::cli::output::printable;
use banrye_check::task::{About, Form};
use banrye_engine::judge::compare::{Comparison, tokens};
use banrye_engine::judge::verdict::{Failure, Verdict};

/// A small difference may be within a tolerance, so the first of the largest kind is marked.
const TOLERANCES: [Option<f64>; 4] = [Some(1e-2), Some(1e-4), Some(1e-6), None];
const LINES_BEFORE: usize = 5;
const LINES_SHOWN: usize = 10;

/// Two outputs line by line, around the place where they part.
pub(super) struct Difference {
    /// Each line's number, and the answer's and the output's text of it.
    pub rows: Vec<(usize, [Cell; 2])>,
    /// Whether either has lines after these.
    pub goes_on: bool,
}

#[derive(Default)]
pub(super) struct Cell {
    pub before: String,
    /// The word that differs, if it is in this line. It is empty where a word is missing.
    pub marked: Option<String>,
    pub after: String,
}

impl Cell {
    pub fn text(&self) -> String {
        let marked = self.marked.as_deref().unwrap_or_default();
        [&self.before, marked, &self.after].concat()
    }

    /// What stands below it in a terminal.
    pub fn pointer(&self) -> Option<String> {
        let carets = "^".repeat(self.marked.as_ref()?.width().max(1));
        Some(" ".repeat(self.before.width()) + &carets)
    }
}

fn is_only_layout(expected: &str, actual: &str) -> bool {
    Comparison::Tokens.matches(expected.as_bytes(), actual.as_bytes(), None)
}

fn with_visible_spaces(text: &str) -> String {
    text.replace(' ', "·")
        .replace('\t', "→")
        .replace('\n', "⏎\n")
}

fn common_start(one: &str, other: &str) -> usize {
    let pairs = one.chars().zip(other.chars());
    (pairs
        .take_while(|it| it.0 == it.1)
        .map(|it| it.0.len_utf8()))
    .sum()
}

/// The bytes of each text at which they part. In a long word, they begin at the letter.
fn parting(texts: [&str; 2]) -> Option<[(usize, usize); 2]> {
    let words = |nth: usize| {
        let text = texts[nth];
        let end = &text[text.trim_ascii_end().len()..][..0];
        text.split_ascii_whitespace().chain([end])
    };
    let kinds = TOLERANCES.map(|it| (Comparison::AnyCase, it));
    let (right, given) = (kinds.into_iter().chain([(Comparison::Tokens, None)])).find_map(
        |(comparison, tolerance)| {
            let mut pairs = words(0).zip(words(1));
            pairs
                .find(|(a, b)| a != b && !comparison.matches(a.as_bytes(), b.as_bytes(), tolerance))
        },
    )?;
    let is_long = right.len().min(given.len()) > 12;
    let alike = common_start(right, given) * usize::from(is_long);
    Some([(texts[0], right), (texts[1], given)].map(|(text, word)| {
        let start = word.as_ptr().addr() - text.as_ptr().addr();
        (start + alike, start + word.len())
    }))
}

/// At most so many letters from one end of a text.
fn clipped(text: &str, most: usize, keeps_end: bool) -> String {
    let extra = text.chars().count().saturating_sub(most);
    printable(&match (extra, keeps_end) {
        (0, _) => text.into(),
        (_, true) => String::from_iter(['…'].into_iter().chain(text.chars().skip(extra + 1))),
        (_, false) => String::from_iter(text.chars().take(most.saturating_sub(1)).chain(['…'])),
    })
}

impl Difference {
    /// Lines are cut to about `width` letters. `None` unless it was a comparison that failed.
    pub fn of(failure: &Failure, width: usize) -> Option<Self> {
        let (expected, actual) = (failure.expected.as_deref()?, &*failure.actual);
        if failure.verdict != Verdict::WrongAnswer
            || failure.cause.is_some()
            || actual.trim().is_empty()
        {
            return None;
        }
        let is_layout = is_only_layout(expected, actual);
        let texts = [expected, actual].map(|it| match is_layout {
            true => with_visible_spaces(it),
            false => it.into(),
        });
        let places = if is_layout {
            let at = common_start(&texts[0], &texts[1]);
            let next = |text: &String| text[at..].chars().next().map_or(0, char::len_utf8);
            (texts[0] != texts[1]).then(|| texts.each_ref().map(|it| (at, at + next(it))))?
        } else {
            parting([expected, actual])?
        };
        let marked_lines = [0, 1].map(|it| texts[it][..places[it].0].matches('\n').count());
        let first = (marked_lines[0].min(marked_lines[1])).saturating_sub(LINES_BEFORE);
        let cells = |side: usize| {
            let (text, (start, end)) = (&texts[side], places[side]);
            let cell = move |(nth, line): (usize, &str)| {
                let offset = line.as_ptr().addr() - text.as_ptr().addr();
                if nth != marked_lines[side] {
                    let before = clipped(line.trim_end(), width, false);
                    return Cell {
                        before,
                        ..Cell::default()
                    };
                }
                let (before, rest) = line.split_at((start - offset).min(line.len()));
                let (marked, after) = rest.split_at((end - start).min(rest.len()));
                let is_long = line.chars().nth(width).is_some();
                let share = if is_long { width / 3 } else { width };
                let gap = if marked.is_empty() && !before.is_empty() {
                    " "
                } else {
                    ""
                };
                Cell {
                    before: clipped(before, share, true) + gap,
                    marked: Some(clipped(marked, share, false)),
                    after: clipped(after.trim_end(), share, false),
                }
            };
            let lines = text.trim_ascii_end().split('\n').enumerate();
            lines.skip(first).map(cell)
        };
        let (mut right, mut given) = (cells(0), cells(1));
        let mut rows = std::iter::from_fn(|| match [right.next(), given.next()] {
            [None, None] => None,
            pair => Some(pair.map(Option::unwrap_or_default)),
        });
        let shown = (first + 1..).zip(rows.by_ref().take(LINES_SHOWN)).collect();
        Some(Self {
            rows: shown,
            goes_on: rows.next().is_some(),
        })
    }
}

/// What kind of difference it is. A looser comparison would hide it, so none is advised.
pub(super) fn remarks(expected: &str, actual: &str, about: &About) -> impl Iterator<Item = String> {
    let matches = |comparison: Comparison, tolerance| {
        comparison.matches(expected.as_bytes(), actual.as_bytes(), tolerance)
    };
    let [right, given] = [expected, actual].map(|it| tokens(it.as_bytes()).count());
    let kind = if is_only_layout(expected, actual) {
        "The outputs differ only in layout, shown with · for a space.".into()
    } else if matches(Comparison::AnyCase, None) {
        "The outputs differ only in letter case.".into()
    } else if matches(Comparison::Tokens, Some(1e-2)) {
        "The outputs differ only in rounding.".into()
    } else if matches(Comparison::AnyOrder, None) {
        "The outputs differ only in order.".into()
    } else if right != given && right.min(given) > 2 {
        format!("The answer has {right} words, and the output has {given}.")
    } else {
        String::new()
    };
    // A folder's author would have said so.
    let may_be_free = about.form == Form::Loose && given > 0 && !is_only_layout(expected, actual);
    let advice = "If the statement allows several answers, `banrye draft --checker` starts a checker for them.";
    [kind]
        .into_iter()
        .filter(|it| !it.is_empty())
        .chain(may_be_free.then(|| advice.into()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn marked(expected: &str, actual: &str) -> Vec<String> {
        let failure = Failure::new(Verdict::WrongAnswer, Some(expected.into()), actual.into());
        let rows = Difference::of(&failure, 12).unwrap().rows;
        let cells = rows
            .iter()
            .flat_map(|(line, cells)| cells.iter().map(move |it| (line, it)));
        let shown = |(line, it): (_, &Cell)| {
            Some(format!(
                "{line}:{}[{}]{}",
                it.before,
                it.marked.as_ref()?,
                it.after
            ))
        };
        cells.filter_map(shown).collect()
    }

    #[test]
    fn the_place_where_outputs_part_is_marked() {
        assert_eq!(
            marked("1\n2 3 4", "1\r\n2 9 4\r\n"),
            ["2:2 [3] 4", "2:2 [9] 4"]
        );
        assert_eq!(marked("1 2", "1\n"), ["1:1 [2]", "1:1 []"]);
        assert_eq!(
            marked("0.5 1.0", "0.50001 2.0"),
            ["1:0.5 [1.0]", "1:0.50001 [2.0]"]
        );
        assert_eq!(marked("가 나", "가  나"), ["1:가·[나]", "1:가·[·]나"]);
        let long = |word| format!("{}{}{word} 1 1 1 1", "0\n".repeat(40), "1 ".repeat(50));
        assert_eq!(marked(&long("a"), &long("\x1b"))[1], r"41:… 1 [\u{1b}] 1 …");
    }
}
