//! How a wrong output differs from the answer.

use super::abbreviate::{abbreviated, fits};
use banrye_check::task::{About, Form};
use banrye_engine::judge::compare::{Comparison, tokens};

const TOLERANCES: [f64; 4] = [1e-9, 1e-6, 1e-4, 1e-2];

pub(super) fn is_only_layout(expected: &str, actual: &str) -> bool {
    Comparison::Tokens.matches(expected.as_bytes(), actual.as_bytes(), None)
}

pub(super) fn with_visible_spaces(text: &str) -> String {
    text.replace(' ', "·")
        .replace('\t', "→")
        .replace('\n', "⏎\n")
}

/// Where two outputs part, if they are too long to see it.
pub(super) fn first_difference(expected: &str, actual: &str) -> Option<String> {
    if fits(expected) && fits(actual) {
        return None;
    }
    let show = |text: &str| abbreviated(text).concat();
    let (unit, at, right, given) = if is_only_layout(expected, actual) {
        let mut pairs = expected.lines().zip(actual.lines()).enumerate();
        let (at, (right, given)) =
            pairs.find(|(_, (right, given))| right.trim_end() != given.trim_end())?;
        (
            "Line",
            at,
            show(&with_visible_spaces(right)),
            show(&with_visible_spaces(given)),
        )
    } else {
        let padded = |text| tokens(str::as_bytes(text)).map(Some).chain([None]);
        let mut pairs = padded(expected).zip(padded(actual)).enumerate();
        let (at, (right, given)) = pairs.find(|(_, (right, given))| right != given)?;
        let show = |token: Option<&[u8]>| {
            token.map_or("the end".into(), |it| show(&String::from_utf8_lossy(it)))
        };
        ("Token", at, show(right), show(given))
    };
    Some(format!(
        "{unit} {} is the first to differ: expected {right}, got {given}.",
        at + 1
    ))
}

/// What would make the output right, where the problem may allow that.
pub(super) fn remedy(expected: &str, actual: &str, about: &About) -> Option<String> {
    let matches = |comparison: Comparison, tolerance| {
        comparison.matches(expected.as_bytes(), actual.as_bytes(), tolerance)
    };
    let only = |what: &str, option: &str| {
        Some(format!(
            "The outputs differ only in {what}. If the problem allows that, pass {option}."
        ))
    };
    if is_only_layout(expected, actual) {
        only("layout, shown with · for a space", "--compare tokens")
    } else if about.form == Form::BuiltIn {
        None
    } else if matches(Comparison::AnyCase, None) {
        only("letter case", "--compare any-case")
    } else if let Some(error) = TOLERANCES
        .into_iter()
        .find(|&error| matches(Comparison::Tokens, Some(error)))
    {
        only("rounding", &format!("--tolerance {error:e}"))
    } else if matches(Comparison::AnyOrder, None) {
        only("order", "--compare any-order, or --checker")
    } else {
        // A folder's author would have said so.
        (about.form == Form::Loose && !actual.is_empty())
            .then(|| "If more than one answer can be right, pass --checker.".into())
    }
}
