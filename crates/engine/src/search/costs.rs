//! What inputs of each size have cost, so that a search can prefer the cheap ones.

use std::collections::BTreeMap;
use std::time::Duration;

use crate::input::size::Size;

/// At this cost, there is time for all the evidence that a pass needs.
const AFFORDABLE: Duration = Duration::from_millis(20);
/// A single run may have met a cold runtime or a busy machine.
const ENOUGH_RUNS: u32 = 3;
const QUICKEST: Duration = Duration::from_micros(100);
const MOST_PASSED_OVER: u32 = 256;

#[derive(Default)]
pub(super) struct Costs(BTreeMap<Size, Band>);

#[derive(Default)]
struct Band {
    time: Duration,
    runs: u32,
    passed_over: u32,
}

/// A text's size, cut to the four leading bits of its count and a power of ten.
pub(super) fn band_of(text: &[u8]) -> Size {
    let Size { count, value } = Size::of(text);
    let shift = (count | 1).ilog2().saturating_sub(3);
    Size {
        count: count >> shift << shift,
        value: 10_u64.pow(value.max(1).ilog10()),
    }
}

impl Costs {
    pub fn add(&mut self, size: Size, time: Duration) {
        let band = self.0.entry(size).or_default();
        (band.time, band.runs) = (band.time + time, band.runs + 1);
    }

    fn means(&self, is_chosen: impl Fn(Size) -> bool) -> impl Iterator<Item = Duration> {
        let chosen = self.0.iter().filter(move |(size, _)| is_chosen(**size));
        chosen.filter_map(|(_, band)| band.time.checked_div(band.runs))
    }

    /// A size that has seldom run is taken to cost as much as a smaller one, unless a larger one
    /// costs less. Below one that is costly, the cost is taken to grow as the largest value does.
    fn estimate(&self, size: Size) -> Duration {
        if let Some(band) = self.0.get(&size).filter(|it| it.runs >= ENOUGH_RUNS) {
            return band.time / band.runs;
        }
        let below = self
            .means(|it| it.is_within(size))
            .max()
            .unwrap_or_default();
        let Some(above) = self.means(|it| size.is_within(it)).min() else {
            return below;
        };
        let known = self
            .0
            .iter()
            .filter(|(it, band)| it.is_within(size) && band.runs > 0);
        let factor = size.value / known.map(|it| it.0.value).max().unwrap_or(1);
        above.min(below.max(QUICKEST) * factor.min(1_000_000) as u32)
    }

    /// Of a size that costs k times what the cheap ones do, one input in k is run.
    pub fn passes_over(&mut self, size: Size) -> bool {
        let estimate = self.estimate(size);
        if estimate < 2 * AFFORDABLE {
            return false;
        }
        // The first few runs may all have been of costly sizes.
        let has_seen_enough = self.0.values().map(|it| it.runs).sum::<u32>() > 2 * ENOUGH_RUNS;
        let cheapest = self.means(|_| has_seen_enough).min().unwrap_or_default();
        let cheap = (2 * cheapest).max(AFFORDABLE);
        let (ratio, band) = (
            estimate.div_duration_f64(cheap) as u32,
            self.0.entry(size).or_default(),
        );
        band.passed_over = (band.passed_over + 1) % ratio.clamp(1, MOST_PASSED_OVER);
        band.passed_over > 0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_inputs_that_cost_far_more_than_others_are_passed_over() {
        let texts = ["5 2", "50000000 2", "1 1 1 1 1 1", "900000000 20"];
        let sizes = texts.map(|it| band_of(it.as_bytes()));
        let runs_of_100 = |milliseconds: [u64; 2]| {
            let mut costs = Costs::default();
            for (size, time) in sizes.into_iter().zip(milliseconds) {
                (0..4).for_each(|_| costs.add(size, Duration::from_millis(time)));
            }
            sizes.map(|size| (0..100).filter(|_| !costs.passes_over(size)).count())
        };
        assert_eq!(runs_of_100([1, 400]), [100, 5, 100, 5]);
        assert_eq!(runs_of_100([1, 15]), [100; 4]);
        assert_eq!(runs_of_100([300, 400]), [100; 4]);
        assert_eq!(runs_of_100([400, 1]), [5, 100, 5, 5]);
    }
}
