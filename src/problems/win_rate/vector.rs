//! The closed form over a batch, in doubles, because processors divide those several at a time.
//!
//! Doubles are exact here. Every product and difference is an integer below 2³⁷, so only the two
//! divisions round. A quotient that is a whole number comes out exactly. Any other lies at least
//! 1/divisor from a whole number, and rounding moves it by at most dividend/divisor · 2⁻⁵³, which
//! is far less. So rounding never carries a quotient onto or across a whole number.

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

fn portable_batch(records: &[Record], answers: &mut [i32]) {
    for (record, answer) in records.iter().zip(answers) {
        let (games, points) = (record.games() as f64, 100.0 * record.wins() as f64);
        let rate = f64::from((points / games) as i32);
        let (shortfall, gain) = ((rate + 1.0) * games - points, 99.0 - rate);
        // Truncation, unlike `ceil`, is one instruction on every processor.
        let needed = ((shortfall + gain - 1.0) / gain) as i32;
        *answer = if gain > 0.0 { needed } else { NEVER };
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
    const LENGTH: usize = 5;
    let place = record.wins() as usize % LENGTH;
    let (mut records, mut answers) = ([Record::clamped(3, 1); LENGTH], [0; LENGTH]);
    records[place] = record;
    batch(&records, &mut answers);
    answers[place]
}

#[cfg(target_arch = "x86_64")]
mod avx2 {
    use std::arch::x86_64::*;

    use super::{NEVER, Record, portable_batch};

    #[target_feature(enable = "avx2")]
    pub(super) fn batch(records: &[Record], answers: &mut [i32]) {
        let (records, last_records) = records.as_chunks();
        let (answers, last_answers) = answers.as_chunks_mut();
        for (records, answers) in records.iter().zip(answers) {
            *answers = solve_four(records);
        }
        portable_batch(last_records, last_answers);
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    fn solve_four(records: &[Record; 4]) -> [i32; 4] {
        let column = |field: fn(Record) -> u64| {
            let [a, b, c, d] = records.map(|record| field(record) as i32);
            _mm256_cvtepi32_pd(_mm_setr_epi32(a, b, c, d))
        };
        let games = column(Record::games);
        let points = _mm256_mul_pd(column(Record::wins), _mm256_set1_pd(100.0));
        let rate = _mm256_floor_pd(_mm256_div_pd(points, games));
        let target = _mm256_mul_pd(_mm256_add_pd(rate, _mm256_set1_pd(1.0)), games);
        let gain = _mm256_sub_pd(_mm256_set1_pd(99.0), rate);
        let needed = _mm256_ceil_pd(_mm256_div_pd(_mm256_sub_pd(target, points), gain));
        // A gain of 0 gives infinity, which converts to `i32::MIN`; one of -1 gives -X.
        let answers = _mm_max_epi32(_mm256_cvttpd_epi32(needed), _mm_set1_epi32(NEVER));
        [
            _mm_extract_epi32::<0>(answers),
            _mm_extract_epi32::<1>(answers),
            _mm_extract_epi32::<2>(answers),
            _mm_extract_epi32::<3>(answers),
        ]
    }
}

#[cfg(test)]
mod tests {
    use crate::Problem;
    use crate::problems::testing::generated;
    use crate::problems::win_rate::{WinRate, solvers};

    #[test]
    fn batches_of_any_length_append_to_earlier_answers() {
        let records = generated::<WinRate>(2);
        for length in 0..records.len() {
            let (mut answers, mut expected) = (vec![7; 3], vec![7; 3]);
            WinRate::solve_many(&records[..length], &mut answers);
            expected.extend(records[..length].iter().map(solvers::closed_form));
            assert_eq!(answers, expected);
        }
    }
}
