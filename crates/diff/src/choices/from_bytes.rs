//! Choices read from a fuzzer's bytes. Zeros give the simplest value, and a value of a full-width
//! range is its own bytes, so that the fuzzer can plant what it sees compared.

use super::domain::{Floats, Ints, chars};

pub(super) fn up_to(bytes: &mut &[u8], most: u128) -> u128 {
    let wanted = (u128::BITS - most.leading_zeros()).div_ceil(8) as usize;
    let (taken, rest) = bytes.split_at(wanted.min(bytes.len()));
    *bytes = rest;
    let value = (taken.iter()).fold(0, |value, &byte| value << 8 | u128::from(byte));
    if value <= most {
        value
    } else {
        value % (most + 1)
    }
}

/// Past the usual lengths, a list is no longer than the bytes that the fuzzer has to fill it.
pub(super) fn open_length(bytes: &mut &[u8], usual: usize) -> usize {
    match up_to(bytes, 0xffff) as usize {
        length if length <= bytes.len() => length,
        length => length % (usual + 1),
    }
}

/// Counts upwards from the simplest value, and on from the lowest.
pub(super) fn int(bytes: &mut &[u8], ints: Ints) -> i128 {
    let steps = up_to(bytes, ints.span);
    let room_above = ints.span - ints.offset(ints.simplest);
    if steps <= room_above {
        ints.ranked((steps, false))
    } else {
        ints.at(steps - room_above - 1)
    }
}

pub(super) fn char(bytes: &mut &[u8]) -> i128 {
    match up_to(bytes, 0xff) as u8 {
        0 => chars::ALL.simplest,
        ascii @ 1..=0x80 => chars::number((ascii & 0x7f).into()),
        0x81..0xc0 => up_to(bytes, 0x7ff) as i128,
        0xc0..0xe0 => up_to(bytes, 0xffff) as i128,
        0xe0.. => int(bytes, chars::ALL),
    }
}

/// The result may lie outside the range.
pub(super) fn float(bytes: &mut &[u8], floats: Floats) -> f64 {
    let form = up_to(bytes, 3);
    let mut bits = |most: u64| up_to(bytes, most.into()) as u64;
    match form {
        0 => (bits(0xff) as i8).into(),
        1 => floats.between(bits(u32::MAX.into()) as f64 / f64::from(u32::MAX)),
        2 => f64::from(bits(0xffff) as i16) / 100.0,
        _ if floats.single => super::nan::widen(f32::from_bits(bits(u32::MAX.into()) as u32)),
        _ => f64::from_bits(bits(u64::MAX)),
    }
}
