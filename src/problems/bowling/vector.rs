//! Every ball at once, without a branch.
//!
//! A ball counts once, again if the mark before it is a strike or spare, and again if the mark two
//! before it is a strike, except that marks of the tenth frame give nothing. So each lane needs
//! only its own mark, the two before it, and where the tenth frame starts.

use super::Game;
use super::input::{LANES, LEAD};

/// With AVX2 if the processor has it.
pub(super) fn fastest(game: &Game) -> u32 {
    #[cfg(target_arch = "x86_64")]
    if crate::problems::avx2::available() {
        // SAFETY: the processor has AVX2 and POPCNT, the function's only requirements.
        return unsafe { avx2::solve(game) };
    }
    portable(game)
}

/// The loops have no branch and a fixed length, so the compiler uses whatever vectors the target has.
pub(super) fn portable(game: &Game) -> u32 {
    let text = game.padded();
    let third_last = game.marks().len() as u8 - 3;
    let early = first_lanes(third_last.into());
    let mut strikes = 0;
    for lane in 0..LANES {
        strikes += u8::from(text[LEAD + lane] == b'S') & early[lane];
    }
    let tenth = start_of_tenth(third_last, strikes);
    let (may_be_next, may_be_second_next) = (first_lanes(tenth + 1), first_lanes(tenth + 2));
    let mut score = 0u16;
    for lane in 0..LANES {
        let (two_back, one_back, mark) = (text[lane], text[lane + 1], text[lane + LEAD]);
        let pins = face_value(mark) - (face_value(one_back) & mask(mark == b'P'));
        let next = pins & may_be_next[lane] & mask(one_back >= b'P');
        let second_next = pins & may_be_second_next[lane] & mask(two_back == b'S');
        score += u16::from(pins + next + second_next);
    }
    score.into()
}

#[inline]
fn mask(condition: bool) -> u8 {
    u8::from(condition).wrapping_neg()
}

/// All ones in the first `count` lanes, and zeros in the rest.
#[inline]
fn first_lanes(count: usize) -> &'static [u8] {
    const ONES_THEN_ZEROS: &[[u8; LANES]; 2] = &[[0xff; LANES], [0; LANES]];
    &ONES_THEN_ZEROS.as_flattened()[LANES - count..][..LANES]
}

/// `-` sorts below the digits and the letters above them, so clamping gives 0 and 10.
#[inline]
fn face_value(mark: u8) -> u8 {
    mark.saturating_sub(b'0').min(10)
}

/// The tenth frame starts at the third last mark if the marks before that fill nine frames of two
/// boxes, a strike taking both. Otherwise it starts one later.
#[inline]
fn start_of_tenth(third_last: u8, strikes_before: u8) -> usize {
    usize::from(third_last) + usize::from(third_last + strikes_before != 18)
}

#[cfg(target_arch = "x86_64")]
mod avx2 {
    use std::arch::x86_64::*;

    use super::{Game, LANES, LEAD, first_lanes, start_of_tenth};
    use crate::problems::avx2::{equals, load};

    #[target_feature(enable = "avx2,popcnt")]
    pub(super) fn solve(game: &Game) -> u32 {
        let text = game.padded();
        let (two_back, one_back, marks) = (load(text), load(&text[1..]), load(&text[LEAD..]));
        let taken_before = _mm256_and_si256(equals(marks, b'P'), face_values(one_back));
        let pins = _mm256_sub_epi8(face_values(marks), taken_before);

        let third_last = game.marks().len() as u8 - 3;
        let strikes = _mm256_movemask_epi8(equals(marks, b'S')) << (LANES as u8 - third_last);
        let tenth = start_of_tenth(third_last, strikes.count_ones() as u8);
        let pins_of_first = |lanes| _mm256_and_si256(pins, load(first_lanes(lanes)));

        let cleared = _mm256_cmpgt_epi8(one_back, _mm256_set1_epi8(b'9' as i8));
        let next = _mm256_and_si256(cleared, pins_of_first(tenth + 1));
        let second_next = _mm256_and_si256(equals(two_back, b'S'), pins_of_first(tenth + 2));
        sum(_mm256_add_epi8(pins, _mm256_add_epi8(next, second_next)))
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    fn face_values(marks: __m256i) -> __m256i {
        let digits = _mm256_subs_epu8(marks, _mm256_set1_epi8(b'0' as i8));
        _mm256_min_epu8(digits, _mm256_set1_epi8(10))
    }

    /// A lane holds at most 30, so the two halves can be added as bytes first.
    #[inline]
    #[target_feature(enable = "avx2")]
    fn sum(points: __m256i) -> u32 {
        let half = _mm_add_epi8(
            _mm256_castsi256_si128(points),
            _mm256_extracti128_si256::<1>(points),
        );
        let sums = _mm_sad_epu8(half, _mm_setzero_si128());
        _mm_cvtsi128_si32(_mm_add_epi32(sums, _mm_unpackhi_epi64(sums, sums))).cast_unsigned()
    }
}
