//! How a solution's time grows with the size of its input.

use std::time::Duration;

use banrye_engine::judge::verdict::Cost;

/// A shorter time, once the time to start is taken off, is mostly noise.
const MEASURABLE: Duration = Duration::from_millis(1);

/// The power of the size with which the time grows, if it can be measured.
pub fn exponent(costs: &[(usize, Cost)]) -> Option<f64> {
    let start = costs.iter().map(|(_, cost)| cost.time).min()?;
    let [(small, quick), (large, slow)] = *costs.last_chunk()?;
    let [quick, slow] = [quick, slow].map(|cost| cost.time - start);
    (quick >= MEASURABLE).then(|| {
        slow.div_duration_f64(quick)
            .log(large as f64 / small as f64)
    })
}

/// The time on an input of this length, if it goes on growing as it has.
pub(crate) fn expected_time(costs: &[(usize, Cost)], bytes: usize) -> Option<Duration> {
    let &(known, cost) = costs.last()?;
    let factor = (bytes as f64 / known as f64).powf(exponent(costs)?);
    Duration::try_from_secs_f64(cost.time.as_secs_f64() * factor).ok()
}
