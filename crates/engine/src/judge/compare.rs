//! Compares outputs.

use std::cmp::Ordering;

/// What two outputs must share.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Comparison {
    /// The same tokens, whatever white space lies between them.
    Tokens,
    /// The same text, where a line break equals a space and the ends of lines are trimmed.
    Spacing,
    /// The same lines, their ends trimmed.
    Lines,
    /// The same tokens, in upper or lower case.
    AnyCase,
    /// The same lines in any order, or each line's tokens in any order.
    AnyOrder,
    Kattis(KattisFlags),
}

/// The arguments of the default output validator of Kattis's problem packages.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct KattisFlags {
    minds_case: bool,
    minds_spaces: bool,
    absolute: Option<f64>,
    relative: Option<f64>,
}

impl KattisFlags {
    /// Letter case counts, and a number may be off by either error.
    pub fn with_errors(absolute: Option<f64>, relative: Option<f64>) -> Self {
        Self {
            minds_case: true,
            minds_spaces: false,
            absolute,
            relative,
        }
    }

    pub fn parse(arguments: &[String]) -> Result<Self, String> {
        let (mut flags, mut words) = (Self::default(), arguments.iter());
        while let Some(flag) = words.next() {
            let mut error = || {
                let error = words
                    .next()
                    .and_then(|it| number(it.as_bytes()))
                    .filter(|&it| it >= 0.0);
                error
                    .map(Some)
                    .ok_or(format!("`{flag}` needs a number that is not negative"))
            };
            match flag.as_str() {
                "case_sensitive" => flags.minds_case = true,
                "space_change_sensitive" => flags.minds_spaces = true,
                "float_absolute_tolerance" => flags.absolute = error()?,
                "float_relative_tolerance" => flags.relative = error()?,
                "float_tolerance" => [flags.absolute, flags.relative] = [error()?; 2],
                _ => return Err(format!("the default output validator has no flag `{flag}`")),
            }
        }
        Ok(flags)
    }

    /// With a tolerance even integers are compared as doubles, and no rounding is forgiven.
    fn same_token(self, expected: &[u8], actual: &[u8]) -> bool {
        match number(expected).filter(|_| self.absolute.or(self.relative).is_some()) {
            Some(right) => number(actual).is_some_and(|given| {
                let allowed = [self.absolute, self.relative.map(|it| it * right.abs())];
                allowed
                    .into_iter()
                    .flatten()
                    .any(|most| (right - given).abs() <= most)
            }),
            None if self.minds_case => expected == actual,
            None => expected.eq_ignore_ascii_case(actual),
        }
    }
}

fn is_space(byte: &u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

/// The white space of a text, with one 0 for each token.
fn spacing(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let runs = text.chunk_by(|left, right| is_space(left) == is_space(right));
    runs.map(|run| if is_space(&run[0]) { run } else { &[0] })
}

/// The runs of bytes between white space, as C's `isspace` defines it.
pub fn tokens(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(is_space).filter(|token| !token.is_empty())
}

fn trim_end(text: &[u8]) -> &[u8] {
    let last = text.iter().rposition(|byte| !b" \t\r\n".contains(byte));
    &text[..last.map_or(0, |last| last + 1)]
}

fn trimmed_lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    trim_end(text).split(|&byte| byte == b'\n').map(trim_end)
}

/// The text without white space at the end of any line, or at its own.
pub fn trimmed(text: &[u8]) -> Vec<u8> {
    trimmed_lines(text).collect::<Vec<_>>().join(&b'\n')
}

fn all_pairs<T>(
    mut expected: impl Iterator<Item = T>,
    mut actual: impl Iterator<Item = T>,
    same: impl Fn(T, T) -> bool,
) -> bool {
    expected.all(|right| actual.next().is_some_and(|given| same(right, given)))
        && actual.next().is_none()
}

impl Comparison {
    /// With a tolerance, numbers may differ by that much, absolutely or relative to the expected
    /// one, and the spaces within a line are free. Two integers must still be equal.
    pub fn matches(self, expected: &[u8], actual: &[u8], tolerance: Option<f64>) -> bool {
        let same = |right: &[u8], given: &[u8]| {
            right == given || tolerance.is_some_and(|most| are_close(right, given, most))
        };
        let same_tokens = |right, given| all_pairs(tokens(right), tokens(given), same);
        let lines = |same: &dyn Fn(_, _) -> bool| {
            all_pairs(trimmed_lines(expected), trimmed_lines(actual), same)
        };
        expected == actual
            || match (self, tolerance) {
                (Self::Tokens, _) | (Self::Spacing, Some(_)) => same_tokens(expected, actual),
                (Self::Spacing, None) => {
                    let joined =
                        |text| trimmed_lines(text).flat_map(|line| line.iter().chain(b" "));
                    joined(expected).eq(joined(actual))
                }
                (Self::Lines, None) => lines(&|right, given| right == given),
                (Self::Lines, Some(_)) => lines(&same_tokens),
                (Self::AnyCase, _) => {
                    all_pairs(tokens(expected), tokens(actual), |right, given| {
                        right.eq_ignore_ascii_case(given) || same(right, given)
                    })
                }
                (Self::Kattis(flags), _) => {
                    let same = |right, given| flags.same_token(right, given) || same(right, given);
                    all_pairs(tokens(expected), tokens(actual), same)
                        && (!flags.minds_spaces || spacing(expected).eq(spacing(actual)))
                }
                (Self::AnyOrder, _) => in_any_order(expected, actual, tolerance.is_some(), same),
            }
    }
}

/// Whether two outputs have the same tokens.
pub fn outputs_match(expected: &[u8], actual: &[u8], tolerance: Option<f64>) -> bool {
    Comparison::Tokens.matches(expected, actual, tolerance)
}

/// Tokens never move from one line to another, unless one side has no other line.
fn in_any_order(
    expected: &[u8],
    actual: &[u8],
    by_value: bool,
    same: impl Fn(&[u8], &[u8]) -> bool,
) -> bool {
    type Rows<'a> = Vec<Vec<&'a [u8]>>;
    fn rows(text: &[u8]) -> Rows<'_> {
        let rows = text
            .split(|&byte| byte == b'\n')
            .map(|line| tokens(line).collect::<Vec<_>>());
        rows.filter(|row| !row.is_empty()).collect()
    }
    let order = |left: &&[u8], right: &&[u8]| {
        let value = |token| number(token).filter(|_| by_value).unwrap_or(f64::INFINITY);
        value(left)
            .total_cmp(&value(right))
            .then_with(|| left.cmp(right))
    };
    let same_rows = |[right, given]: &[Rows<'_>; 2]| {
        all_pairs(right.iter(), given.iter(), |right, given| {
            all_pairs(right.iter(), given.iter(), |right, given| {
                same(right, given)
            })
        })
    };

    let mut sides = [rows(expected), rows(actual)];
    if sides.iter().any(|rows| rows.len() == 1) {
        sides = sides.map(|rows| vec![rows.concat()]);
    }
    let mut by_line = sides.clone();
    for rows in &mut by_line {
        rows.sort_by(|left, right| {
            let mut orders = left
                .iter()
                .zip(right)
                .map(|(left, right)| order(left, right));
            (orders
                .find(|order| order.is_ne())
                .unwrap_or(Ordering::Equal))
            .then(left.len().cmp(&right.len()))
        });
    }
    sides
        .iter_mut()
        .flatten()
        .for_each(|row| row.sort_by(order));
    same_rows(&by_line) || same_rows(&sides)
}

fn number(token: &[u8]) -> Option<f64> {
    let number: f64 = str::from_utf8(token).ok()?.parse().ok()?;
    number.is_finite().then_some(number)
}

fn are_close(expected: &[u8], actual: &[u8], tolerance: f64) -> bool {
    let (Some(right), Some(given)) = (number(expected), number(actual)) else {
        return false;
    };
    let is_integer = |token: &[u8]| !token.iter().any(|byte| b".eE".contains(byte));
    if is_integer(expected) && is_integer(actual) {
        // Doubles cannot tell large integers apart, so only "-0" and the like get this far.
        return right == given && right.abs() < 1e15;
    }
    // The bound itself is allowed, however the decimals were rounded to doubles.
    let rounding = if tolerance > 0.0 {
        4.0 * f64::EPSILON
    } else {
        0.0
    };
    (right - given).abs() <= (tolerance + rounding) * right.abs().max(1.0)
}

#[cfg(test)]
mod tests {
    use super::{Comparison::*, outputs_match};

    #[test]
    fn each_comparison_forgives_only_its_own_differences() {
        let all = [Tokens, Spacing, Lines, AnyCase, AnyOrder];
        for (expected, actual, accepting) in [
            ("1 2\n3\n", "1 2 \r\n3\n\n", &all[..]),
            ("1 2\n", "1\n2", &[Tokens, Spacing, AnyCase, AnyOrder]),
            (" *\n**", "*\n**", &[Tokens, AnyCase, AnyOrder]),
            ("1 2", "1  2", &[Tokens, AnyCase, AnyOrder]),
            ("1\n2", "1\n\n2", &[Tokens, AnyCase, AnyOrder]),
            ("YES", "Yes", &[AnyCase]),
            ("1 2\n3 4", "3 4\n1 2", &[AnyOrder]),
            ("1 2\n3 4", "2 1\n3 4", &[AnyOrder]),
            ("1 2\n3 4", "1 3\n2 4", &[]),
            ("1 1 2", "1 2 2", &[]),
        ] {
            let accepted = all
                .into_iter()
                .filter(|it| it.matches(expected.as_bytes(), actual.as_bytes(), None));
            assert_eq!(
                accepted.collect::<Vec<_>>(),
                accepting,
                "{expected:?} {actual:?}"
            );
        }
        assert!(AnyOrder.matches(b"10.0 9.0", b"9.0 9.9999999", Some(1e-6)));
    }

    #[test]
    fn kattis_flags_mean_what_its_specification_says() {
        for (flags, expected, actual, accepts) in [
            ("", "Yes 1", " yES\n1", true),
            ("", "1.0", "1.00", false),
            ("case_sensitive", "Yes", "yes", false),
            ("space_change_sensitive", "a b\n", "A b\n", true),
            ("space_change_sensitive", "a b\n", "a b", false),
            ("space_change_sensitive", "a\n", "\na", false),
            ("float_tolerance 1e-6", "10000000 x", "10000001 X", true),
            ("float_tolerance 0", "0.0314", "3.14e-2", true),
            ("float_tolerance 1", "1", "nan", false),
            ("float_absolute_tolerance 0.5", "100", "100.5", true),
            ("float_absolute_tolerance 0.5", "100", "101", false),
            ("float_relative_tolerance 0.5", "100", "150", true),
            ("float_relative_tolerance 0.5", "0", "0.1", false),
        ] {
            let words: Vec<_> = flags.split_whitespace().map(str::to_owned).collect();
            let comparison = Kattis(super::KattisFlags::parse(&words).unwrap());
            let matches = comparison.matches(expected.as_bytes(), actual.as_bytes(), None);
            assert_eq!(matches, accepts, "{flags}: {expected:?} {actual:?}");
        }
    }

    #[test]
    fn white_space_is_free_but_tokens_are_not() {
        assert!(outputs_match(b"1 2\n", b"\r\n1\t\x0b2", None));
        assert!(!outputs_match(b"1 2", b"12", None));
        assert!(!outputs_match(b"1", b"1 2", None));
        assert!(!outputs_match(b"1 2", b"1", None));
        assert!(!outputs_match(b"1", b"1.0", None));
    }

    #[test]
    fn a_tolerance_is_absolute_or_relative_and_spares_integers() {
        let close = |right: &str, given: &str| {
            outputs_match(right.as_bytes(), given.as_bytes(), Some(1e-6))
        };
        assert!(close("0.0", "-0.0000009"));
        assert!(close("1000000.0", "1000000.9"));
        assert!(close("2", "2.0000001"));
        assert!(close("0.300000000", "0.300001000") && close("0.7", "0.699999"));
        assert!(!close("0.3", "0.3000010001"));
        assert!(!close("0.5", "0.500002"));
        assert!(!close("1000000000", "1000000001"));
        assert!(!close("9007199254740993", "9007199254740992"));
        assert!(!close("1.0", "nan"));
    }
}
