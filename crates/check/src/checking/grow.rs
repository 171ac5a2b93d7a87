//! Grows an input toward a bound that drawing has not reached, keeping each step that the rules accept.

use std::time::Duration;

use super::Checking;
use banrye_engine::Error;
use banrye_engine::input::case::Case;
use banrye_engine::input::case_seed;
use banrye_rules::mutate::growths;

/// Growing stops here, whatever the bound.
const MOST_BYTES: usize = 16 << 20;

/// `None` if the count could not be raised.
pub(super) fn grow_to_bound(
    checking: &Checking<'_>,
    start: Case,
    quantity: usize,
    time: Duration,
) -> Result<Option<Case>, Error> {
    let (inputs, monitor) = (checking.task.inputs(), checking.monitor);
    let extent = |input: &Case| {
        Ok::<_, Error>(
            inputs
                .measure(input)?
                .into_iter()
                .find(|it| it.quantity == quantity),
        )
    };
    let (started, first) = (monitor.clock(), extent(&start)?.map(|it| it.high));
    // Each way to grow has its own step, which doubles when it is accepted and halves when it is not.
    let mut ways = Vec::from_iter(growths(&start.text).into_iter().map(|it| (it, 2_usize)));
    let (mut best, mut tries) = (start, 0);
    while !ways.is_empty() && best.text.len() < MOST_BYTES && monitor.since(started) < time {
        if monitor.is_interrupted() {
            return Err(Error::Interrupted);
        }
        let (growth, step) = ways.remove(0);
        tries += 1;
        let grown = growth.apply(&best.text, step, case_seed(checking.plan.seed, tries));
        let grown = grown
            .zip(inputs.mutable())
            .map(|(text, it)| it.with_text(&best, text));
        match grown.transpose()?.flatten() {
            Some(grown) => {
                best = grown;
                ways.push((growth, (2 * step).min(MOST_BYTES)));
            }
            _ if step > 1 => ways.push((growth, step / 2)),
            _ => {}
        }
    }
    Ok((extent(&best)?.map(|it| it.high) > first).then_some(best))
}
