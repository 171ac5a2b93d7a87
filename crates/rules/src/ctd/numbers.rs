//! How a script's numbers are spelt: read from an input, or drawn from a tape.

use std::ops::RangeInclusive;

use dashu_int::IBig;

use super::syntax::Notation;
use crate::validator_backwards::{Stop, TapeReader};

/// In a range beyond the tape's words, values this near to zero stand for themselves.
const NEAR: u64 = 1 << 40;
/// So many digits survive the trip through an `f64`.
const EXACT_DIGITS: i32 = 15;

fn digits_at(text: &[u8], at: usize) -> usize {
    text.iter()
        .skip(at)
        .take_while(|it| it.is_ascii_digit())
        .count()
}

/// The digits with which a text begins, unless they have a spare zero.
fn unsigned_length(text: &[u8]) -> Option<usize> {
    let digits = digits_at(text, 0);
    (digits == 1 || (digits > 1 && text[0] != b'0')).then_some(digits)
}

fn whole_part(text: &[u8]) -> Option<usize> {
    let sign = usize::from(text.starts_with(b"-"));
    Some(sign + unsigned_length(&text[sign..])?)
}

/// The length of the integer with which a text begins.
pub(super) fn integer_length(text: &[u8]) -> Option<usize> {
    whole_part(text).filter(|_| !text.starts_with(b"-0"))
}

pub(super) fn decimal_length(
    text: &[u8],
    places: &Option<RangeInclusive<usize>>,
    notation: Notation,
) -> Option<usize> {
    let whole = whole_part(text)?;
    let has_point = text.get(whole) == Some(&b'.');
    let fraction = if has_point {
        digits_at(text, whole + 1)
    } else {
        0
    };
    let mut end = whole + usize::from(has_point) + fraction;
    let is_minus_zero = text[0] == b'-' && text[1..end].iter().all(|it| b"0.".contains(it));
    let has_exponent = notation != Notation::Fixed && matches!(text.get(end), Some(b'e' | b'E'));
    if has_exponent {
        end += 1 + usize::from(matches!(text.get(end + 1), Some(b'+' | b'-')));
        end += unsigned_length(&text[end..])?;
    }
    let is_normal = matches!(text[..whole], [b'1'..=b'9'] | [b'-', b'1'..=b'9']);
    let has_places =
        (places.as_ref()).is_none_or(|it| it.contains(&fraction) && (is_normal || !has_exponent));
    (has_places
        && !is_minus_zero
        && has_point == (fraction > 0)
        && (has_exponent || notation != Notation::Scientific))
        .then_some(end)
}

pub(super) fn draw_integer(
    tape: &mut TapeReader,
    site: usize,
    low: &IBig,
    high: &IBig,
) -> Result<String, Stop> {
    let word = |bound: &IBig| {
        i64::try_from(bound).unwrap_or(if *bound < IBig::ZERO {
            -i64::MAX
        } else {
            i64::MAX
        })
    };
    let value = tape.pick(site, word(low), word(high).max(word(low)))?;
    let end = if value < 0 { low } else { high };
    if value.unsigned_abs() < NEAR || i64::try_from(end).is_ok() {
        return Ok(value.to_string());
    }
    Ok((end * value / word(end)).max(low.clone()).to_string())
}

pub(super) fn draw_decimal(
    tape: &mut TapeReader,
    site: usize,
    [low, high]: [f64; 2],
    places: &Option<RangeInclusive<usize>>,
    notation: Notation,
) -> Result<String, Stop> {
    let digits = |value: f64| value.max(1e-99).log10().floor() as i32 + 1;
    // With no number of places stated, two, or enough for a hundred values.
    let usual = (3 - digits(high - low)).clamp(2, EXACT_DIGITS) as usize;
    let (least, most) = places
        .clone()
        .map_or((0, usual), RangeInclusive::into_inner);
    let scale = (EXACT_DIGITS - digits(high.max(-low))).min(most.min(99) as i32);
    let value_of = |units: i64| format!("{units}e{}", -scale).parse().unwrap_or(0.0);
    let units_from = |bound: f64| {
        let units = (bound * 10_f64.powi(scale)).round() as i64;
        units.saturating_add((value_of(units) < bound).into())
    };
    let (first, last) = (units_from(low), units_from(-high).saturating_neg());
    let value: f64 = value_of(tape.pick(site, first, last.max(first))?);
    // These spell it with the fewest places that it needs.
    let is_scientific = notation == Notation::Scientific;
    let short = if is_scientific {
        format!("{value:e}")
    } else {
        value.to_string()
    };
    let (mantissa, exponent) = short.split_at(short.find('e').unwrap_or(short.len()));
    let has = mantissa.split_once('.').map_or(0, |it| it.1.len());
    let point = if has == 0 && least > 0 { "." } else { "" };
    Ok([
        mantissa,
        point,
        &"0".repeat(least.saturating_sub(has).min(999)),
        exponent,
    ]
    .concat())
}
