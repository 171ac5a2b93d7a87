//! Tells a difference in rounding from a wrong answer, where nothing says what the judge allows.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use banrye_engine::judge::compare::outputs_match;

/// The tolerances that statements give, as decimal places. A larger error is a wrong answer.
const PLACES: [u8; 3] = [9, 6, 4];
/// After this many answers without a decimal point, `2.0` for `2` is a wrong answer.
const ANSWERS_TO_TELL: u64 = 200;

pub(super) struct Rounding {
    is_open: bool,
    has_decimals: AtomicBool,
    whole_answers: AtomicU64,
}

fn agreeing_places(answer: &[u8], output: &[u8]) -> Option<u8> {
    let tolerance = |places: u8| Some(10_f64.powi(-i32::from(places)));
    (PLACES.into_iter()).find(|&places| outputs_match(answer, output, tolerance(places)))
}

impl Rounding {
    /// It explains nothing unless the judge's way of comparing `is_open`.
    pub fn new(is_open: bool) -> Self {
        Self {
            is_open,
            has_decimals: AtomicBool::new(false),
            whole_answers: AtomicU64::new(0),
        }
    }

    pub fn note_answer(&self, answer: &[u8]) {
        if self.is_open && !self.has_decimals.load(Relaxed) {
            self.has_decimals.fetch_or(answer.contains(&b'.'), Relaxed);
            self.whole_answers.fetch_add(1, Relaxed);
        }
    }

    /// Takes the answers so far to be all that there are.
    pub fn close(&self) {
        self.whole_answers.fetch_max(ANSWERS_TO_TELL, Relaxed);
    }

    /// The decimal places to which an output agrees with the answer, if rounding explains the rest.
    pub fn places(&self, answer: &[u8], output: &[u8]) -> Option<u8> {
        let may_round =
            self.has_decimals.load(Relaxed) || self.whole_answers.load(Relaxed) < ANSWERS_TO_TELL;
        agreeing_places(answer, output).filter(|_| self.is_open && may_round)
    }

    /// For two answers of the problem's own, such as a sample's and the reference's.
    pub fn could_explain(&self, answer: &[u8], other: &[u8]) -> bool {
        self.is_open && agreeing_places(answer, other).is_some()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_decimal_for_an_integer_is_rounding_only_while_some_answer_may_be_a_decimal() {
        for (earlier, places) in [(&b"3"[..], None), (b"3.5", Some(9))] {
            let rounding = Rounding::new(true);
            rounding.note_answer(earlier);
            assert_eq!(rounding.places(b"2", b"2.0"), Some(9));
            rounding.close();
            assert_eq!(rounding.places(b"2", b"2.0"), places);
        }
    }

    #[test]
    fn a_large_error_or_another_integer_is_no_rounding() {
        let places = |answer, output| Rounding::new(true).places(answer, output);
        assert_eq!(places(b"0.333333333", b"0.33333"), Some(4));
        assert_eq!(places(b"0.333333333", b"0.33"), None);
        assert_eq!(places(b"10000000001", b"10000000000"), None);
    }
}
