//! Deletions for generators that loop or recurse on their own, and so mark no items. The
//! structure is guessed, and the generator refutes most wrong guesses without a run.

use std::ops::Range;

use super::{Edit, ShrinkPass, no_edits};
use crate::choices::tape::{Int, Tape, Token, ends_of_siblings};

/// The most choices that one guess deletes, unless a count explains them.
const LONGEST: usize = 48;
/// Guesses that come in pairs are for tapes no longer than this.
const SHORT: usize = 80;

/// The ranges that start at a token, cover whole choices and stay within its item.
fn stretches(tape: &Tape, start: usize) -> impl Iterator<Item = Range<usize>> {
    ends_of_siblings(&tape.tokens[start..]).map(move |end| start..start + end)
}

/// Takes a number for the count of a loop that follows it, and deletes turns of that loop.
pub(super) const COUNTED: ShrinkPass = ShrinkPass {
    parts: |tape| tape.ints.len().min(COUNTS) * WIDTHS * TURN_SIZES,
    edits: |tape, part| {
        let count = tape.ints[part / (WIDTHS * TURN_SIZES)];
        let width = 1 + part / TURN_SIZES % WIDTHS;
        let turns = 1 << (TURN_SIZES - 1 - part % TURN_SIZES);
        if count.value < turns as i128 || count.distance() < turns as u128 {
            return no_edits();
        }
        let lowered = count.becomes(count.value - turns as i128);
        let after = stretches(tape, count.at + 1).map(|stretch| stretch.end);
        let bounds: Vec<_> = std::iter::once(count.at + 1).chain(after).collect();
        if count.distance().saturating_mul(width as u128) >= bounds.len() as u128 {
            return no_edits();
        }
        let size = turns * width;
        // A choice or two may lie between the count and its loop.
        let starts = (0..bounds.len() - size).filter(move |start| start % size <= 2);
        Box::new(starts.map(move |start| {
            Some(
                Edit::new()
                    .set_all([lowered])
                    .cut(bounds[start]..bounds[start + size])
                    .exact(),
            )
        }))
    },
};

/// How many of the first numbers may be counts.
const COUNTS: usize = 16;
/// The most choices in one turn of a loop.
const WIDTHS: usize = 4;
/// Turns are deleted in powers of two, of which there are this many.
const TURN_SIZES: usize = 10;

/// Deletes choices from a number on, as a node and its first branches; or those after it, while
/// it turns the node into a simpler one.
pub(super) const SINGLE: ShrinkPass = ShrinkPass {
    parts: |tape| tape.ints.len(),
    edits: |tape, index| {
        let int = tape.ints[index];
        let is_alone = stretches(tape, int.at).nth(1).is_none();
        if is_alone {
            return no_edits();
        }
        let as_root = Edit::new().cut(0..int.at);
        let as_root = stretches(tape, 0)
            .any(|stretch| stretch.end == int.at)
            .then_some(as_root);
        let cuts = stretches(tape, int.at)
            .take(LONGEST)
            .flat_map(move |stretch| {
                let rest = int.at + 1..stretch.end;
                let rest_cleared = || {
                    let within = tape.ints[index + 1..]
                        .iter()
                        .take_while(|other| other.at < stretch.end);
                    Edit::new().set_all(within.map(Int::cleared))
                };
                let simpler = (int.distance() > 0)
                    .then(|| [int.cleared(), int.becomes(int.value.wrapping_sub(1))]);
                let turned = |edit: Edit, which: usize| Some(edit.set_all([simpler?[which]]));
                let edits = [
                    Some(Edit::new().cut(stretch.clone())),
                    turned(Edit::new().cut(rest.clone()), 0),
                    turned(Edit::new().replace(rest.clone(), &[Token::Int(0)]), 0),
                    turned(Edit::new().cut(rest), 1),
                    turned(rest_cleared(), 1),
                ];
                edits.map(|edit| edit.map(Edit::exact))
            });
        Box::new(std::iter::once(as_root).chain(cuts))
    },
};

/// Deletes a node and its last branch, which leaves the first; or swaps two branches.
pub(super) const DOUBLE: ShrinkPass = ShrinkPass {
    parts: |tape| {
        if tape.tokens.len() <= SHORT {
            tape.ints.len()
        } else {
            0
        }
    },
    edits: |tape, index| {
        let heads = stretches(tape, tape.ints[index].at).take(3);
        Box::new(heads.flat_map(move |head| {
            let kept = stretches(tape, head.end).take(LONGEST);
            kept.flat_map(move |kept| {
                let swapped = Edit::new().swap(&tape.tokens, head.clone(), kept.clone());
                let head = head.clone();
                let tails = stretches(tape, kept.end).take(3);
                let cuts = tails.map(move |tail| Edit::new().cut(head.clone()).cut(tail));
                cuts.chain([swapped]).map(|edit| Some(edit.exact()))
            })
        }))
    },
};
