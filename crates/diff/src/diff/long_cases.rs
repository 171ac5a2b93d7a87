//! Which cases have lists far longer than usual. An oracle may be quadratic or worse, so they come
//! in series that double in length, and a series ends once a case has been slow.

use std::time::Duration;

use banrye_engine::input::case_seed;
use banrye_engine::search::clock::Clock;

use super::clock::{clock, processor_time};
use crate::recipe::Recipe;

/// A series starts at this case of each period, and ends before the next that a mutation takes.
const START: u64 = 41;
const PERIOD: u64 = 256;
/// The lengths are about these powers of two. One series in sixteen, the first too, has them all.
const FIRST_POWER: u32 = 10;
const LAST_POWER: u32 = 16;
const SLOW: Duration = Duration::from_millis(120);

#[derive(Default)]
pub(super) struct LongCases {
    /// When the last case began, by the clock and by the processor, if it was long.
    last: Option<(Clock, Duration, Option<Duration>)>,
}

impl LongCases {
    /// It is asked about every case in turn.
    #[inline]
    pub fn recipe(&mut self, seed: u64, index: u64, time_limit: Duration) -> Option<Recipe> {
        let (series, step) = (index / PERIOD, (index % PERIOD).checked_sub(START)?);
        let last = self.last.take();
        if step > 0 {
            let (clock, began, processor) = last?;
            let used = processor_time()
                .zip(processor)
                .map(|(now, then)| now - then);
            let cost = (clock.now() - began).min(used.unwrap_or(Duration::MAX));
            (cost < SLOW.min(time_limit / 16)).then_some(())?;
        }
        let power = FIRST_POWER + step as u32;
        (power <= LAST_POWER.min(FIRST_POWER + 2 + series.trailing_zeros())).then(|| {
            let clock = clock();
            self.last = Some((clock.clone(), clock.now(), processor_time()));
            Recipe::Long(case_seed(!seed, series), power)
        })
    }
}
