//! Edits that make quick work of long lists, and of lists that must stay alike.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::{Edit, Edits, LEVELS, ShrinkPass, blocks, no_edits, shorter};
use crate::choices::tape::{Int, List, Tape, digest};

/// The other edits are quick enough on a list no longer than this.
const SHORT: usize = 64;
/// How many later lists one is compared with.
const PARTNERS: usize = 3;
const COMMONEST: usize = 8;

/// A binary search for the shortest start that still fails, and then the shortest end.
pub(super) const ENDS: ShrinkPass = ShrinkPass {
    parts: |tape| 2 * tape.lists.len(),
    edits: |tape, part| {
        let list = &tape.lists[part / 2];
        if list.len() <= SHORT {
            return no_edits();
        }
        Box::new(shorter(list.len() as u128).map(move |kept| {
            let kept = Some(kept? as usize).filter(|&kept| kept >= list.least)?;
            let cut = if part % 2 == 0 {
                kept..list.len()
            } else {
                0..list.len() - kept
            };
            Some(Edit::new().cut(list.items(cut)))
        }))
    },
};

/// Puts a shorter run of one of its commonest items in a list's place. A counter that overflows
/// needs only those, and deleting the others would move them out of their lanes.
pub(super) const ONE_ITEM: ShrinkPass = ShrinkPass {
    parts: |tape| tape.lists.len(),
    edits: |tape, part| {
        let list = &tape.lists[part];
        if list.len() <= SHORT || list.len() <= list.least {
            return no_edits();
        }
        let mut counts = HashMap::<_, (usize, usize)>::new();
        let item = move |at| &tape.tokens[list.items(at..at + 1)];
        for at in 0..list.len() {
            counts.entry(digest(item(at))).or_insert((0, at)).0 += 1;
        }
        let mut common = Vec::from_iter(counts.into_values());
        common.sort_unstable_by_key(|&(count, first)| (Reverse(count), first));
        let length = (list.len() / 2).max(list.least);
        Box::new(common.into_iter().take(COMMONEST).map(move |(_, at)| {
            Some(Edit::new().replace(list.items(0..list.len()), &item(at).repeat(length)))
        }))
    },
};

/// Clears every other item, then every other one of those that are left, and so on. A fault in one
/// lane of a vector needs only the items of that lane.
pub(super) const LANES: ShrinkPass = ShrinkPass {
    parts: |tape| tape.lists.len(),
    edits: |tape, part| clear_lanes(tape, &tape.lists[part], 1),
};

/// The same in the bytes of `arbitrary`, where an item of 1, 2, 4 or 8 bytes follows one that says
/// that the collection goes on.
pub(super) const ENCODED_LANES: ShrinkPass = ShrinkPass {
    parts: |tape| 4 * tape.lists.len(),
    edits: |tape, part| clear_lanes(tape, &tape.lists[part / 4], 1 + (1 << (part % 4))),
};

fn clear_lanes<'a>(tape: &'a Tape, list: &'a List, width: usize) -> Edits<'a> {
    let bits = (list.len() / width / SHORT).checked_ilog2().unwrap_or(0);
    Box::new((0..2 * bits).map(move |turn| {
        let is_cleared = |at: &usize| {
            (at / width) >> (turn / 2) & 1 == turn as usize % 2
                && (width == 1 || !at.is_multiple_of(width))
        };
        let items = (0..list.len()).filter(is_cleared);
        Some(items.fold(Edit::new(), |edit, at| {
            edit.clear(tape.ints_in(list.items(at..at + 1)))
        }))
    }))
}

/// Deletes or clears a block that two lists share, at the same distance from their starts or ends.
pub(super) const IN_BOTH: ShrinkPass = ShrinkPass {
    parts: |tape| tape.lists.len() * LEVELS,
    edits: |tape, part| {
        let first = &tape.lists[part / LEVELS];
        let is_partner = move |other: &&List| {
            other.whole().start >= first.whole().end && 2 * other.len() >= first.len()
        };
        let partners = tape.lists[part / LEVELS..]
            .iter()
            .filter(is_partner)
            .take(PARTNERS);
        if first.len() < 4 {
            return no_edits();
        }
        Box::new(blocks(first.len(), part % LEVELS).flat_map(move |block| {
            let places = partners
                .clone()
                .flat_map(move |second| [(second, first.len()), (second, second.len())]);
            places.flat_map(move |(second, length)| {
                let both = || {
                    let start = (block.start + length).checked_sub(first.len())?;
                    let same =
                        Some(start..start + block.len()).filter(|same| same.end <= second.len())?;
                    let both = [first.items(block.clone()), second.items(same)];
                    (tape.tokens[both[0].clone()] == tape.tokens[both[1].clone()]).then_some(both)
                };
                let Some([a, b]) = both() else {
                    return [None, None];
                };
                let ints = [a.clone(), b.clone()].map(|tokens| tape.ints_in(tokens));
                let cleared = Edit::new().clear(ints[0]).clear(ints[1]);
                [Some(Edit::new().cut(a).cut(b)), Some(cleared)]
            })
        }))
    },
};

/// In the bytes of `arbitrary`, keeps only the bit that says that a collection goes on, and then
/// clears the same byte of every record.
pub(super) const COLUMNS: ShrinkPass = ShrinkPass {
    parts: |tape| if tape.ints.len() > SHORT { 17 } else { 0 },
    edits: |tape: &Tape, part| {
        let width = part + 1;
        Box::new((0..width).flat_map(move |column| {
            [0, 1].map(|mask| {
                let bytes = tape.ints[column..].iter().step_by(width);
                let changed = bytes.filter(|int: &&Int| int.value & mask != int.value);
                Some(Edit::new().set_all(changed.map(|int| int.becomes(int.value & mask))))
            })
        }))
    },
};
