//! NaNs keep their sign and payload. Every float is carried as an `f64`, and a cast may change a
//! NaN's bits, so these are moved by hand: an `f32`'s payload is the top of the `f64`'s.

pub(super) const SIGN: u64 = 1 << 63;
const EXPONENT: u64 = 0x7ff << 52;
pub(super) const QUIET: u64 = 1 << 51;
const MANTISSA: u64 = (1 << 52) - 1;
/// How many more bits of mantissa an `f64` has than an `f32`.
pub(super) const EXTRA_BITS: u32 = 29;

pub(super) const USUAL: f64 = f64::from_bits(EXPONENT | QUIET);

pub(super) fn is_unusual(value: f64) -> bool {
    value.is_nan() && value.to_bits() != USUAL.to_bits()
}

/// The NaN of that width with the sign and the mantissa of these bits, as far as they fit.
pub(super) fn of_bits(bits: u64, single: bool) -> f64 {
    let unused = if single { EXTRA_BITS } else { 0 };
    let mantissa = (bits & MANTISSA) >> unused << unused;
    f64::from_bits(bits & SIGN | EXPONENT | if mantissa == 0 { QUIET } else { mantissa })
}

pub(super) fn widen(value: f32) -> f64 {
    let bits = u64::from(value.to_bits());
    match value.is_nan() {
        true => of_bits(bits << 32 & SIGN | bits << EXTRA_BITS & MANTISSA, true),
        false => value.into(),
    }
}

pub(super) fn narrow(value: f64) -> f32 {
    if !value.is_nan() {
        return value as f32;
    }
    let bits = of_bits(value.to_bits(), true).to_bits();
    let sign_and_mantissa = (bits & SIGN) >> 32 | (bits & MANTISSA) >> EXTRA_BITS;
    f32::from_bits(f32::INFINITY.to_bits() | sign_and_mantissa as u32)
}

/// The bits of a float without its sign, but with the usual NaN first among NaNs.
pub(super) fn magnitude(value: f64) -> u64 {
    let bits = value.to_bits() & !SIGN;
    if value.is_nan() {
        (bits ^ QUIET) + 1
    } else {
        bits
    }
}

/// NaNs that may be simpler than this value, or nothing if it is a number.
pub(super) fn simpler(value: f64) -> impl Iterator<Item = f64> {
    let bits = value.to_bits();
    let one_bit = (0..52).flat_map(move |bit| [1 << bit, QUIET | 1 << bit, bits & !(1 << bit)]);
    let all = [0, SIGN].into_iter().chain(one_bit);
    all.filter(move |_| value.is_nan())
        .map(|bits| of_bits(bits, false))
}

/// The bits for a report, which cannot tell the width that the generator asked for.
pub(super) fn describe(value: f64) -> String {
    let bits = value.to_bits();
    match bits.trailing_zeros() >= EXTRA_BITS {
        true => format!("{:#x} (as an f64, {bits:#x})", narrow(value).to_bits()),
        false => format!("{bits:#x}"),
    }
}
