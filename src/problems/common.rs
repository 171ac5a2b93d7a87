//! Small pieces that the parsers, generators and shrink hints share.

use std::iter::successors;

use crate::Choices;

/// The steps that an oracle may take before it leaves a case to the second check.
pub(super) const ORACLE_BUDGET: u64 = 100_000;

/// The text without the byte order mark, blank lines and spaces that editors leave around it.
pub(super) fn trimmed(text: &str) -> &str {
    text.trim_start_matches('\u{feff}').trim()
}

/// A number in `1..=most` whose bit length is uniform, so small numbers are as likely as large.
pub(super) fn any_magnitude(choices: &mut Choices<'_>, most: u64) -> u64 {
    let least = 1 << choices.range(0..=most.ilog2().into());
    choices.range(least..=most.min(2 * least - 1))
}

/// The value itself half of the time, and otherwise one of its two neighbours.
pub(super) fn on_or_beside(choices: &mut Choices<'_>, value: u64) -> u64 {
    value.saturating_add_signed(choices.pick(&[0, 0, -1, 1]))
}

/// `start`, half of it, a quarter, and so on down to 1.
pub(super) fn halvings(start: u64) -> impl Iterator<Item = u64> + Send {
    successors(Some(start), |size| Some(size / 2)).take_while(|&size| size > 0)
}
