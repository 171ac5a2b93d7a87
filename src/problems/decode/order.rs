//! Digit strings by size: shorter, then lower digits.

use super::Digits;
use crate::problems::common::halvings;

const SWEPT_LENGTH: usize = 7;

/// Counts in bijective base ten, where 9 is followed by 00.
pub(super) fn nth_smallest(rank: u64) -> Digits {
    let mut digits = Vec::new();
    let mut rest = Some(rank);
    while let Some(rank) = rest {
        digits.push(b'0' + (rank % 10) as u8);
        rest = (rank / 10).checked_sub(1);
    }
    digits.reverse();
    Digits::new(digits)
}

pub(super) fn nth_in_sweep(index: u64) -> Option<Digits> {
    Some(nth_smallest(index)).filter(|digits| digits.as_bytes().len() <= SWEPT_LENGTH)
}

/// Cuts, then plainer digits: a fault that needs only length or a large count keeps failing on
/// zeros or ones, and those shrink at once.
pub(super) fn shrink_hints(digits: &[u8]) -> impl Iterator<Item = Digits> + Send {
    let length = digits.len();
    let ends = halvings(length as u64 - 1).flat_map(move |cut| {
        let kept = length - cut as usize;
        [
            digits[..kept].to_vec(),
            digits[length - kept..].to_vec(),
            vec![b'1'; kept],
        ]
    });
    let uniform = [b'0', b'1']
        .into_iter()
        .map(move |digit| vec![digit; length]);
    let same_count = std::iter::once_with(|| with_the_same_count(digits));
    let cuts = stretches(length).map(|(start, end)| [&digits[..start], &digits[end..]].concat());
    let lowered = stretches(length).flat_map(move |(start, end)| {
        let highest = if end - start == 1 { b'8' } else { b'1' };
        let lower = (b'0'..=highest)
            .take_while(move |&digit| digits[start..end].iter().any(|&old| old > digit));
        lower.map(move |digit| {
            let mut lowered = digits.to_vec();
            lowered[start..end]
                .iter_mut()
                .for_each(|old| *old = digit.min(*old));
            lowered
        })
    });
    let hints = ends
        .chain(uniform)
        .chain(same_count)
        .chain(cuts)
        .chain(lowered);
    hints.filter(|hint| !hint.is_empty()).map(Digits::new)
}

/// The halves, then the quarters, and so on down to single digits.
fn stretches(length: usize) -> impl Iterator<Item = (usize, usize)> + Send {
    halvings(length.div_ceil(2) as u64).flat_map(move |size| {
        let starts = (0..length).step_by(size as usize);
        starts.map(move |start| (start, length.min(start + size as usize)))
    })
}

/// Keeps only the runs of digits that offer a choice, each spelled `1…13`.
fn with_the_same_count(digits: &[u8]) -> Vec<u8> {
    let mut kept = Vec::new();
    for (at, pair) in digits.windows(2).enumerate() {
        let letter = matches!(pair, [b'1', b'1'..=b'9'] | [b'2', b'1'..=b'6']);
        if letter && digits.get(at + 2) != Some(&b'0') {
            kept.push(b'1');
        } else if kept.last() == Some(&b'1') {
            kept.push(b'3');
        }
    }
    if kept.last() == Some(&b'1') {
        kept.push(b'1');
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_enumeration_has_no_gaps() {
        let all = (1..=4)
            .flat_map(|width| (0..10u32.pow(width as u32)).map(move |n| format!("{n:0width$}")));
        for (rank, text) in (0..).zip(all) {
            assert_eq!(nth_smallest(rank).to_string(), text);
        }
    }

    #[test]
    fn the_sweep_ends_at_seven_digits() {
        assert_eq!(nth_in_sweep(11_111_109).unwrap().to_string(), "9999999");
        assert_eq!(nth_in_sweep(11_111_110), None);
    }

    #[test]
    fn digits_without_a_choice_are_dropped() {
        assert_eq!(with_the_same_count(b"92261027812"), b"11311");
    }
}
