//! Learns which inputs a reference can answer in time.

use std::collections::HashMap;
use std::time::Duration;

use banrye_engine::input::size::Size;

/// A coarse [`Size`], so that one time-out says something about many inputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Magnitude {
    count: u32,
    value: u32,
}

impl Magnitude {
    pub fn of(size: Size) -> Self {
        Self {
            count: (size.count + 1).ilog2(),
            value: (size.value.max(1).ilog10() / 2).min(4),
        }
    }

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
        Magnitude::of(Size::of(format!("{value} ").repeat(count).as_bytes()))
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
