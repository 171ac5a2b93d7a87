//! The closed form over a batch, in floating point, which processors divide several at a time.
//!
//! No rounding error reaches an answer. Each of the two divisions only *estimates* its quotient,
//! and the exact integer remainder then corrects the estimate.

use super::{NEVER, Record};

type Batch = fn(&[Record], &mut [i32]);

/// Answers each record into the slot of the same index, with AVX2 if the processor has it.
pub(super) fn fastest_batch(records: &[Record], answers: &mut [i32]) {
    #[cfg(target_arch = "x86_64")]
    if crate::problems::avx2::available() {
        // SAFETY: the processor has AVX2, the function's only requirement.
        return unsafe { avx2::batch(records, answers) };
    }
    portable_batch(records, answers);
}

/// In doubles, which hold every integer here exactly. A quotient that is not whole lies at least
/// 1/99 from a whole number, and rounding moves one below 2³⁰ by less than 2⁻²³.
///
/// The loop has no branch or call, so the compiler uses whatever vectors the target has.
fn portable_batch(records: &[Record], answers: &mut [i32]) {
    // Adding this rounds a double to a whole number, and leaves that number in the low bits.
    const ROUNDER: f64 = (1u64 << 52) as f64;
    for (record, answer) in records.iter().zip(answers) {
        let games = f64::from(record.games() as i32);
        let points = 100.0 * f64::from(record.wins() as i32);
        let estimate = points / games + ROUNDER - ROUNDER;
        let target = estimate + if estimate * games > points { 0.0 } else { 1.0 };
        let (shortfall, gain) = (target * games - points, 100.0 - target);
        let quotient = shortfall / gain;
        let nearest = quotient + ROUNDER;
        let needed = nearest
            + if nearest - ROUNDER < quotient {
                1.0
            } else {
                0.0
            };
        *answer = if gain > 0.0 {
            needed.to_bits() as i32
        } else {
            NEVER
        };
    }
}

pub(super) fn in_fastest_batch(record: &Record) -> i32 {
    in_batch(fastest_batch, *record)
}

pub(super) fn in_portable_batch(record: &Record) -> i32 {
    in_batch(portable_batch, *record)
}

/// Presents a batch path as an ordinary solver. The record sits among others at a place that
/// varies with it, so that a search tests every lane and the leftover after the last full vector.
fn in_batch(batch: Batch, record: Record) -> i32 {
    const LENGTH: usize = 9;
    let place = record.wins() as usize % LENGTH;
    let (mut records, mut answers) = ([Record::clamped(3, 1); LENGTH], [0; LENGTH]);
    records[place] = record;
    batch(&records, &mut answers);
    answers[place]
}

#[cfg(target_arch = "x86_64")]
mod avx2 {
    use std::arch::x86_64::*;

    use super::{Record, portable_batch};

    /// Vectors that pass the first stage before any enters the second. Done in one go, the chain
    /// of dependent instructions is too long for the processor to overlap with the next.
    const TILE: usize = 16;

    /// How far 100·Y is below (Z + 1)·X, and how much nearer each win brings it: 99 − Z.
    #[derive(Clone, Copy)]
    struct Gap {
        shortfall: __m256i,
        gain: __m256i,
    }

    #[target_feature(enable = "avx2")]
    pub(super) fn batch(records: &[Record], answers: &mut [i32]) {
        let (records, last_records) = records.as_chunks();
        let (answers, last_answers) = answers.as_chunks_mut();
        let zero = _mm256_setzero_si256();
        let mut gaps = [Gap {
            shortfall: zero,
            gain: zero,
        }; TILE];
        for (records, answers) in records.chunks(TILE).zip(answers.chunks_mut(TILE)) {
            for (records, gap) in records.iter().zip(&mut gaps) {
                *gap = gap_to_next_rate(records);
            }
            for (&gap, answers) in gaps.iter().zip(answers) {
                *answers = wins_to_close(gap);
            }
        }
        portable_batch(last_records, last_answers);
    }

    /// The nearest whole number to 100·Y/X is Z or Z + 1, given any error below ½.
    #[inline]
    #[target_feature(enable = "avx2")]
    fn gap_to_next_rate(records: &[Record; 8]) -> Gap {
        let (games, wins) = columns(records);
        let hundred = _mm256_set1_epi32(100);
        let ratio = _mm256_div_ps(_mm256_cvtepi32_ps(wins), _mm256_cvtepi32_ps(games));
        let estimate = _mm256_cvtps_epi32(_mm256_mul_ps(ratio, _mm256_set1_ps(100.0)));
        // The products wrap, but their difference is within ±X and so comes out right.
        let excess = _mm256_sub_epi32(
            _mm256_mullo_epi32(estimate, games),
            _mm256_mullo_epi32(wins, hundred),
        );
        // A true comparison is -1 in its lane.
        let is_the_rate = _mm256_cmpgt_epi32(_mm256_set1_epi32(1), excess);
        Gap {
            shortfall: _mm256_add_epi32(excess, _mm256_and_si256(is_the_rate, games)),
            gain: _mm256_add_epi32(_mm256_sub_epi32(hundred, estimate), is_the_rate),
        }
    }

    /// ⌈shortfall / gain⌉, or -1 where there is no gain.
    ///
    /// The rough quotient has three roundings of 2⁻²⁴, so it leaves a `rest` within ±256.
    /// ⌈rest / gain⌉ is the nearest whole number to (rest − ½) / gain + ½, which lies at least
    /// 1/198 from a tie and is computed to within 2⁻¹³.
    #[inline]
    #[target_feature(enable = "avx2")]
    fn wins_to_close(Gap { shortfall, gain }: Gap) -> [i32; 8] {
        let half = _mm256_set1_ps(0.5);
        let inverse = _mm256_div_ps(_mm256_set1_ps(1.0), _mm256_cvtepi32_ps(gain));
        let rough = _mm256_cvtps_epi32(_mm256_mul_ps(_mm256_cvtepi32_ps(shortfall), inverse));
        let rest = _mm256_sub_epi32(shortfall, _mm256_mullo_epi32(rough, gain));
        let fine = _mm256_mul_ps(_mm256_sub_ps(_mm256_cvtepi32_ps(rest), half), inverse);
        let needed = _mm256_add_epi32(rough, _mm256_cvtps_epi32(_mm256_add_ps(fine, half)));
        let answers = _mm256_or_si256(needed, _mm256_cmpgt_epi32(_mm256_set1_epi32(1), gain));
        // SAFETY: both types are 32 bytes, and every bit pattern is valid for each.
        unsafe { std::mem::transmute::<__m256i, [i32; 8]>(answers) }
    }

    /// The games and the wins, a lane for each record.
    #[inline]
    #[target_feature(enable = "avx2")]
    fn columns(records: &[Record; 8]) -> (__m256i, __m256i) {
        let pair = |at: usize| (records[at].games() + (records[at].wins() << 32)).cast_signed();
        let first = _mm256_castsi256_ps(_mm256_setr_epi64x(pair(0), pair(1), pair(4), pair(5)));
        let second = _mm256_castsi256_ps(_mm256_setr_epi64x(pair(2), pair(3), pair(6), pair(7)));
        (
            _mm256_castps_si256(_mm256_shuffle_ps::<0b10_00_10_00>(first, second)),
            _mm256_castps_si256(_mm256_shuffle_ps::<0b11_01_11_01>(first, second)),
        )
    }
}

#[cfg(test)]
mod tests {
    use crate::Problem;
    use crate::problems::testing::generated;
    use crate::problems::win_rate::{WinRate, solvers};

    #[test]
    fn batches_of_any_length_append_to_earlier_answers() {
        let records = generated::<WinRate>(16);
        for length in 0..records.len() {
            let (mut answers, mut expected) = (vec![7; 3], vec![7; 3]);
            WinRate::solve_many(&records[..length], &mut answers);
            expected.extend(records[..length].iter().map(solvers::closed_form));
            assert_eq!(answers, expected);
        }
    }
}
