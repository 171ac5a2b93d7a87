//! Grows an input that drawing has left small, keeping each step that the rules accept.

use std::time::Duration;

use super::Checking;
use banrye_engine::Error;
use banrye_engine::input::case::Case;
use banrye_engine::input::case_seed;
use banrye_rules::mutate::growths;

/// Growing stops here, whatever the bound.
const MOST_BYTES: usize = 16 << 20;

/// `None` if no list could be made longer.
pub(super) fn grow_to_bounds(
    checking: &Checking<'_>,
    start: &Case,
    time: Duration,
) -> Result<Option<Case>, Error> {
    let (inputs, monitor) = (checking.task.inputs(), checking.monitor);
    let started = monitor.clock();
    // Each way to grow has its own step, which doubles when it is accepted and halves when it is not.
    let mut ways = Vec::from_iter(growths(&start.text).into_iter().map(|it| (it, 2_usize)));
    let (mut best, mut tries) = (start.clone(), 0);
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
    Ok((best != *start).then_some(best))
}
