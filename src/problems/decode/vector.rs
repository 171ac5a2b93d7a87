//! Eight digits a step, from bit masks and a table.
//!
//! A 0 must pair with the digit before it, which leaves neither any choice. If every 0 can, what
//! remains is one bit for each two neighbours: whether they are *free* to be one letter or two.
//! The count then follows `next = count + free · previous`, a linear step, so eight steps are one
//! 2 × 2 matrix that a byte of the mask looks up.

use super::{Digits, MODULUS};

/// Counts below 10⁶ survive this many steps in 64 bits; at 64 steps they would overflow.
const BLOCK: usize = 56;
/// Two vectors of 32 digits, and the two digits that the last lane looks ahead.
type Window = [u8; 66];
/// Follows the last digit. It is not 0 and pairs with nothing.
const PADDING: u8 = 0x7f;

/// For each mask byte, the weights of (count, previous) in the new count and the new previous.
static EIGHT_STEPS: [[[u64; 2]; 2]; 256] = {
    let mut table = [[[1, 0], [0, 1]]; 256];
    let mut index = 0;
    while index < 256 * 8 {
        let (mask, step) = (index / 8, index % 8);
        let free = (mask >> step) as u64 & 1;
        let [count, previous] = table[mask];
        let next = [count[0] + free * previous[0], count[1] + free * previous[1]];
        table[mask] = [next, count];
        index += 1;
    }
    table
};

/// With AVX2 if the processor has it.
pub(super) fn fastest(digits: &Digits) -> u32 {
    #[cfg(target_arch = "x86_64")]
    if crate::problems::avx2::available() {
        // SAFETY: the processor has AVX2, the function's only requirement.
        return unsafe { avx2::solve(digits) };
    }
    portable(digits)
}

pub(super) fn portable(digits: &Digits) -> u32 {
    count(digits.as_bytes(), free_pairs).unwrap_or(0)
}

/// The readings modulo 10⁶, or `None` if some 0 cannot pair.
#[inline(always)]
fn count(digits: &[u8], free_pairs: impl Fn(&Window) -> Option<u64>) -> Option<u32> {
    if digits[0] == b'0' {
        return None;
    }
    let (mut counts, mut rest) = ([1, 1], digits);
    while let Some(window) = rest.first_chunk() {
        counts = advance(counts, free_pairs(window)?);
        rest = &rest[BLOCK..];
    }
    for start in (0..rest.len()).step_by(BLOCK) {
        let mut window = [PADDING; size_of::<Window>()];
        window[..rest.len() - start].copy_from_slice(&rest[start..]);
        counts = advance(counts, free_pairs(&window)?);
    }
    Some(counts[0] as u32)
}

#[inline(always)]
fn advance(mut counts: [u64; 2], free: u64) -> [u64; 2] {
    for &byte in &free.to_le_bytes()[..BLOCK / 8] {
        let weights = &EIGHT_STEPS[usize::from(byte)];
        counts = weights.map(|row| row[0] * counts[0] + row[1] * counts[1]);
    }
    counts.map(|count| count % u64::from(MODULUS))
}

/// Bit i tells whether digits i and i + 1 are free. `None` if some 0 cannot pair.
///
/// The loop has no branch and a fixed length, so the compiler uses whatever vectors the target has.
#[inline]
fn free_pairs(window: &Window) -> Option<u64> {
    // Multiplying by this moves the low bit of each of eight bytes into the top byte.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    let (mut free, mut stranded) = ([0; 64], false);
    for (at, free) in free.iter_mut().enumerate() {
        let (tens, units, after) = (window[at], window[at + 1], window[at + 2]);
        let letter = (tens == b'1') & (units <= b'9') | (tens == b'2') & (units <= b'6');
        stranded |= (units == b'0') & !letter;
        *free = u8::from(letter & (units != b'0') & (after != b'0'));
    }
    let words = free.as_chunks().0;
    let bytes =
        std::array::from_fn(|at| (u64::from_le_bytes(words[at]).wrapping_mul(GATHER) >> 56) as u8);
    (!stranded).then_some(u64::from_le_bytes(bytes))
}

#[cfg(target_arch = "x86_64")]
mod avx2 {
    use std::arch::x86_64::*;

    use super::{Digits, count};
    use crate::problems::avx2::{equals, load};

    /// By the value of a tens digit, the first byte too large to follow it. Each half of a vector
    /// looks up its own copy.
    const LIMITS: &[u8; 32] = b"0:700000000000000:70000000000000";

    #[target_feature(enable = "avx2")]
    pub(super) fn solve(digits: &Digits) -> u32 {
        let readings = count(digits.as_bytes(), |window| {
            let (low, high) = (free_pairs(window), free_pairs(&window[32..]));
            let stranded = _mm256_movemask_epi8(_mm256_or_si256(low.1, high.1));
            (stranded == 0).then_some(u64::from(low.0) + (u64::from(high.0) << 32))
        });
        readings.unwrap_or(0)
    }

    /// The mask of 32 neighbours that are free, and the lanes followed by a 0 that cannot pair.
    #[inline]
    #[target_feature(enable = "avx2")]
    fn free_pairs(digits: &[u8]) -> (u32, __m256i) {
        let (tens, units, after) = (load(digits), load(&digits[1..]), load(&digits[2..]));
        let letter = _mm256_cmpgt_epi8(_mm256_shuffle_epi8(load(LIMITS), tens), units);
        let zero = equals(units, b'0');
        let free = _mm256_andnot_si256(_mm256_or_si256(zero, equals(after, b'0')), letter);
        (
            _mm256_movemask_epi8(free).cast_unsigned(),
            _mm256_andnot_si256(letter, zero),
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::problems::decode::oracle::memoised;

    #[test]
    fn every_kind_of_neighbour_is_right_at_every_place_in_a_block() {
        for before in 1..=2 * BLOCK + 12 {
            for middle in ["", "0", "00", "20", "30", "26", "27", "19"] {
                for after in [0, 1, 70] {
                    let text = ["1".repeat(before), middle.into(), "2".repeat(after)].concat();
                    let digits = Digits::new(text.into());
                    let answers = [portable(&digits), fastest(&digits)];
                    assert_eq!(answers, [memoised(&digits); 2], "{digits}");
                }
            }
        }
    }
}
