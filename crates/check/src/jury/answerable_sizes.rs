//! Learns which inputs a reference can answer in time.

use std::collections::HashMap;
use std::time::Duration;

use banrye_engine::judge::compare::tokens;

/// The two things that slow a brute force: how many values there are, and how large they are.
/// Both are coarse, so that one time-out says something about many inputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Magnitude {
    count: u32,
    value: u32,
}

/// The same two things, exactly.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Size {
    count: usize,
    value: u64,
}

impl Size {
    pub fn of(input: &[u8]) -> Self {
        const LONGEST_NUMBER: usize = 20;
        let mut size = Self::default();
        for token in tokens(input) {
            let unsigned = token.strip_prefix(b"-").unwrap_or(token);
            if unsigned.len() <= LONGEST_NUMBER && unsigned.iter().all(u8::is_ascii_digit) {
                let digits = unsigned.iter().map(|digit| u64::from(digit - b'0'));
                let value = digits.fold(0, |sum: u64, digit| {
                    sum.saturating_mul(10).saturating_add(digit)
                });
                size = size.max(Self {
                    count: size.count + 1,
                    value,
                });
            } else {
                size.count += token.len();
            }
        }
        size
    }

    pub fn magnitude(self) -> Magnitude {
        Magnitude {
            count: (self.count + 1).ilog2(),
            value: (self.value.max(1).ilog10() / 2).min(4),
        }
    }

    /// Whether even an exponential method should be done with it at once.
    pub fn is_tiny(self) -> bool {
        self.count <= 10 && self.value <= 10
    }

    pub fn max(self, other: Self) -> Self {
        Self {
            count: self.count.max(other.count),
            value: self.value.max(other.value),
        }
    }

    /// Whether it has no more values than the other, and no larger one.
    pub fn is_within(self, other: Self) -> bool {
        self.count <= other.count && self.value <= other.value
    }

    /// Whether it has a quarter of the other's values at most, and no larger one.
    pub fn is_well_within(self, other: Self) -> bool {
        self.count * 4 <= other.count && self.value <= other.value
    }
}

impl Magnitude {
    fn is_within(self, other: Self) -> bool {
        self.count <= other.count && self.value <= other.value
    }
}

#[derive(Clone, Copy, Default)]
struct Record {
    answers: u64,
    time_outs: u64,
}

#[derive(Default)]
pub(super) struct Answerable {
    records: HashMap<Magnitude, Record>,
    pub time_outs: u64,
    /// The least and the most time that an answer has taken.
    pub times: Option<(Duration, Duration)>,
}

impl Answerable {
    pub fn answered(&mut self, magnitude: Magnitude, time: Duration) {
        self.records.entry(magnitude).or_default().answers += 1;
        let (least, most) = self.times.unwrap_or((time, time));
        self.times = Some((least.min(time), most.max(time)));
    }

    pub fn timed_out(&mut self, magnitude: Magnitude) {
        self.records.entry(magnitude).or_default().time_outs += 1;
        self.time_outs += 1;
    }

    /// Whether a last, careful run would most likely waste the time too. A finding must not lose
    /// its answer to what was learned after it.
    pub fn is_wholly_beyond(&self, magnitude: Magnitude) -> bool {
        let record = self.records.get(&magnitude);
        self.is_beyond(magnitude) && record.is_none_or(|it| it.answers == 0)
    }

    /// Whether it has answered any input with as many values.
    pub fn has_come_near(&self, magnitude: Magnitude) -> bool {
        (self.records.iter())
            .any(|(known, record)| record.answers > 0 && known.count >= magnitude.count)
    }

    /// Whether asking would most likely waste the time. A rare hang among many answers is no
    /// sign of that, and a lucky answer to a large input is little sign against it.
    pub fn is_beyond(&self, magnitude: Magnitude) -> bool {
        let (mut against, mut in_favour) = (0, 0);
        for (&known, record) in &self.records {
            if known.is_within(magnitude) && record.time_outs * 16 > record.answers {
                let is_far_below = known.count + 2 <= magnitude.count && record.answers == 0;
                against += record.time_outs * if is_far_below { 2 } else { 1 };
            }
            if magnitude.is_within(known) {
                in_favour += record.answers;
            }
        }
        against >= 2 + in_favour / 16
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn numbers(count: usize, value: u64) -> Magnitude {
        Size::of(format!("{value} ").repeat(count).as_bytes()).magnitude()
    }

    #[test]
    fn time_outs_rule_out_what_is_larger_in_every_way() {
        let mut known = Answerable::default();
        known.timed_out(numbers(40, 5));
        assert!(!known.is_beyond(numbers(40, 5)));
        assert!(known.is_beyond(numbers(1000, 5)));
        known.timed_out(numbers(40, 5));
        assert!(known.is_beyond(numbers(40, 1_000_000)));
        assert!(!known.is_beyond(numbers(8, 1_000_000)));
    }

    #[test]
    fn a_last_run_is_spent_only_where_an_answer_once_came() {
        let (mut known, size) = (Answerable::default(), numbers(40, 5));
        (0..2).for_each(|_| known.timed_out(size));
        assert!(known.is_wholly_beyond(size));
        known.answered(size, Duration::ZERO);
        assert!(known.is_beyond(size) && !known.is_wholly_beyond(size));
    }

    #[test]
    fn a_rare_hang_rules_out_nothing() {
        let mut known = Answerable::default();
        (0..100).for_each(|_| known.answered(numbers(4, 5), Duration::ZERO));
        (0..3).for_each(|_| known.timed_out(numbers(4, 5)));
        assert!(!known.is_beyond(numbers(1000, 1_000_000)));
    }
}
