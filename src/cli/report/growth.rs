//! How a solution's time or memory grew with the size of its input.

use super::basis::{seconds, size};
use banrye_check::growth::exponent;
use banrye_engine::judge::verdict::{Cost, Failure, Verdict};

const SIZES_SHOWN: usize = 3;

pub(super) fn line(failure: &Failure) -> Option<String> {
    let (costs, is_time) = (&failure.growth, failure.verdict == Verdict::TimeLimit);
    let shown = costs[costs.len().saturating_sub(SIZES_SHOWN)..].iter();
    let shown = shown.filter(|(_, cost)| is_time || cost.memory > 0);
    let shown: Vec<String> = shown
        .map(|&(bytes, cost)| {
            let used = if is_time {
                seconds(cost.time)
            } else {
                size(cost.memory)
            };
            format!("{used} on {}", size(bytes as u64))
        })
        .collect();
    let trend = trend(costs).filter(|_| is_time).unwrap_or_default();
    (!shown.is_empty()).then(|| {
        format!(
            "Smaller inputs of that shape took {}{trend}.",
            shown.join(", ")
        )
    })
}

fn trend(costs: &[(usize, Cost)]) -> Option<&'static str> {
    match exponent(costs)? {
        ..1.5 => None,
        ..2.5 => Some(": the time grows about as the square of the size"),
        _ => Some(": the time grows faster than the square of the size"),
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    fn line_for(milliseconds: [u64; 4]) -> String {
        let cost = |time| Cost {
            time: Duration::from_millis(time),
            ..Cost::default()
        };
        let mut failure = Failure::new(Verdict::TimeLimit, None, String::new());
        failure.growth = [10, 100, 400, 1600]
            .into_iter()
            .zip(milliseconds.map(cost))
            .collect();
        line(&failure).unwrap()
    }

    #[test]
    fn the_trend_leaves_out_the_time_to_start() {
        assert_eq!(
            line_for([50, 51, 66, 306]),
            "Smaller inputs of that shape took 0.051 s on 100 bytes, 0.066 s on 400 bytes, \
             0.306 s on 1,600 bytes: the time grows about as the square of the size."
        );
        assert!(!line_for([50, 54, 66, 114]).contains("square"));
    }
}
