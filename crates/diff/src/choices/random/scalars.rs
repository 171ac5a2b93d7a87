//! Integers, floats and characters.

use std::hint::select_unpredictable;

use super::{Random, Rng, Way};
use crate::choices::domain::{Floats, Ints, chars};
use crate::choices::nan::{self, EXTRA_BITS, QUIET, SIGN};

/// Narrower ranges mostly choose among alternatives, whose odds are the generator's business.
const NARROWEST_LEANING: u128 = 5;

/// Characters at the limits of each width in UTF-8 and UTF-16, and those that text treats
/// specially: spaces, escapes, marks that combine, and letters whose case changes their length.
const ODD_CHARS: &[char] = &[
    '\0',
    '\t',
    '\n',
    '\r',
    '\x0b',
    '\x0c',
    ' ',
    '"',
    '\'',
    '\\',
    '\x7f',
    '\u{80}',
    '\u{85}',
    '\u{a0}',
    'ß',
    'é',
    'ÿ',
    'İ',
    '\u{301}',
    'Σ',
    '٣',
    '\u{7ff}',
    '\u{800}',
    '\u{200d}',
    '\u{2028}',
    '\u{212a}',
    '\u{3000}',
    '가',
    '\u{d7ff}',
    '\u{e000}',
    '\u{feff}',
    '\u{fffd}',
    '\u{ffff}',
    '\u{10000}',
    '😀',
    char::MAX,
];

const POWERS_OF_TEN: [u128; 39] = {
    let (mut powers, mut digits) = ([1; 39], 1);
    while digits < powers.len() {
        powers[digits] = powers[digits - 1] * 10;
        digits += 1;
    }
    powers
};

/// An earlier value, and as often as not a recent one.
#[inline]
pub(super) fn recall<T: Copy>(rng: &mut Rng, earlier: &[T]) -> Option<T> {
    let count = earlier.len();
    let among = rng.pick(&[count.min(3), count]);
    let back = rng.below(among as u64) as usize;
    Some(earlier[count.checked_sub(back + 1)?])
}

/// A side of the simplest value, and how far the range goes on it.
#[inline(always)]
fn side(rng: &mut Rng, ints: Ints) -> (bool, u128) {
    let room_below = ints.offset(ints.simplest);
    let below = room_below == ints.span || (room_below > 0 && rng.one_in(2));
    let room = select_unpredictable(below, room_below, ints.span - room_below);
    (below, room)
}

#[inline(always)]
fn edge(rng: &mut Rng, ints: Ints) -> i128 {
    let (below, room) = side(rng, ints);
    let round = |distance: u128| {
        let distance = distance as i128;
        select_unpredictable(below, distance.wrapping_neg(), distance)
    };
    let bits = room.ilog2();
    let of_ten = POWERS_OF_TEN[rng.below(u64::from(bits * 77 / 256 + 1)) as usize];
    // The limits of the narrower types, signed and unsigned.
    let of_type = 1 << rng.pick(&[7, 8, 15, 16, 31, 32, 63, 64]).min(bits);
    let of_two = rng.power_up_to(room);
    let rounded = round(rng.pick(&[of_ten, of_type, of_two, of_two]));
    let limit = rng.pick(&[ints.low, ints.high(), ints.high(), ints.simplest]);
    let edge = select_unpredictable(rng.one_in(2), rounded, limit);
    let beside = edge.wrapping_add(rng.pick(&[0, 0, 1, -1]));
    select_unpredictable(ints.contains(beside), beside, edge)
}

/// Quiet or signalling, with a payload that is empty, full, one bit, short or anything.
fn any_nan(rng: &mut Rng, single: bool) -> f64 {
    let lowest = 1 << if single { EXTRA_BITS } else { 0 };
    let (bit, any) = (
        lowest << rng.below((QUIET / lowest).ilog2().into()),
        rng.next(),
    );
    let payload = rng.pick(&[0, 0, lowest, lowest, bit, any % bit, any, u64::MAX]);
    nan::of_bits(rng.next() & (SIGN | QUIET) | payload & (QUIET - 1), single)
}

// An integer is drawn inline, where its range is mostly a constant, and with few branches on
// chance, which the processor cannot predict.
impl Random {
    #[inline(always)]
    pub fn uniform(&mut self, ints: Ints) -> i128 {
        ints.at(self.rng.up_to(ints.span))
    }

    #[inline(always)]
    pub fn int(&mut self, ints: Ints) -> i128 {
        if ints.span < NARROWEST_LEANING {
            return self.uniform(ints);
        }
        let value = match self.share.take() {
            Some(share) => ints.at((ints.span >> 32) * u128::from(share)
                + (((ints.span & 0xffff_ffff) * u128::from(share)) >> 32)),
            None => {
                let way = self.way();
                self.int_by(way, ints)
            }
        };
        self.ints.push(value);
        value
    }

    #[inline(always)]
    fn int_by(&mut self, way: Way, ints: Ints) -> i128 {
        let any = self.uniform(ints);
        let (rng, bias) = (&mut self.rng, &self.bias);
        let leaning = match way {
            Way::Uniform => return any,
            Way::Small => ints.ranked((rng.below(bias.reach).into(), side(rng, ints).0)),
            Way::AnyMagnitude => {
                let (below, room) = side(rng, ints);
                ints.ranked((rng.any_magnitude(room), below))
            }
            Way::Edge => edge(rng, ints),
            Way::Recalled => {
                let earlier = recall(rng, &self.ints).unwrap_or(any);
                let is_signed = ints.low != ints.simplest;
                match rng.below(12) {
                    0 => earlier.wrapping_add(1),
                    1 => earlier.wrapping_sub(1),
                    2 => earlier.wrapping_add(i128::from(rng.below(17)) - 8),
                    3 => earlier ^ rng.power_up_to(ints.span) as i128,
                    4 if is_signed => earlier.wrapping_neg(),
                    _ => earlier,
                }
            }
            Way::Onward => {
                let step =
                    i128::from(rng.below(bias.reach - 1) + bias.reach.is_multiple_of(2) as u64);
                let step = if bias.falling { -step } else { step };
                self.ints.last().map_or(any, |last| last.wrapping_add(step))
            }
        };
        select_unpredictable(ints.contains(leaning), leaning, any)
    }

    /// The result may lie just outside the range.
    pub fn float(&mut self, floats: Floats) -> f64 {
        if let Some(share) = self.share.take() {
            return floats.between(share as f64 / 2f64.powi(32));
        }
        let way = self.way();
        let fits = |value: &f64| {
            (floats.low..=floats.high).contains(value) || (floats.nan && value.is_nan())
        };
        let leaning = self.float_by(way, floats);
        let leaning = leaning.and_then(|value| [value, -value].into_iter().find(fits));
        let value = leaning.unwrap_or_else(|| floats.between(self.rng.share()));
        let value = match value.is_nan() {
            true => any_nan(&mut self.rng, floats.single),
            false => value,
        };
        self.floats.push(value);
        value
    }

    fn float_by(&mut self, way: Way, floats: Floats) -> Option<f64> {
        let (rng, bias) = (&mut self.rng, self.bias);
        let sign = rng.pick(&[1.0, -1.0]);
        let (largest, least_normal, epsilon) = if floats.single {
            (
                f32::MAX.into(),
                f32::MIN_POSITIVE.into(),
                f32::EPSILON.into(),
            )
        } else {
            (f64::MAX, f64::MIN_POSITIVE, f64::EPSILON)
        };
        let magnitude = floats.low.abs().max(floats.high.abs()).min(largest);
        Some(match way {
            Way::Uniform => return None,
            Way::Small => {
                sign * rng.below(bias.reach * 2) as f64 / rng.pick(&[1.0, 1.0, 2.0, 10.0])
            }
            Way::AnyMagnitude => {
                let (top, halvings) = rng.pick(&[(magnitude, 64), (1e18, 90), (magnitude, 2000)]);
                let scale = 0.5f64.powi(rng.below(halvings) as i32 / 2);
                let value = sign * top.min(magnitude) * scale * scale * rng.share();
                // With few significant bits it is exact in a narrower format, or a tie there.
                let dropped = rng.below(53) * rng.below(2);
                f64::from_bits(value.to_bits() >> dropped << dropped)
            }
            Way::Edge => match rng.below(4) {
                0 => rng.pick(&[floats.low, floats.high]),
                1 => floats.between(rng.share()).round() + rng.pick(&[0.0, 0.5]),
                2 => sign * rng.pick(&[0.0, 0.0, 1.0, f64::INFINITY, f64::NAN]),
                _ => {
                    let least = least_normal * epsilon;
                    let exact_limit = 2.0 / epsilon;
                    let power = rng.power_up_to(1 << 64) as f64;
                    sign * rng.pick(&[largest, least_normal, least, epsilon, exact_limit, power])
                }
            },
            Way::Recalled => {
                let factor = rng.pick(&[1.0, 1.0, -1.0, -1.0, 1.0 + epsilon, 1.0 - epsilon]);
                recall(rng, &self.floats)? * factor
            }
            Way::Onward => {
                let last = self.floats.last()?;
                last + rng.share() * if bias.falling { -1.0 } else { 1.0 }
            }
        })
    }

    pub fn char(&mut self) -> i128 {
        let number = match self.way() {
            Way::Uniform => self.rng.below(0x80).into(),
            Way::Small => self.rng.below(self.bias.reach).into(),
            Way::Edge => chars::number(self.rng.pick(ODD_CHARS)),
            way => self.int_by(way, chars::ALL),
        };
        self.ints.push(number);
        number
    }
}
