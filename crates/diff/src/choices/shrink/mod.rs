//! Edits of a tape. The generator is run on each edited tape, so every candidate is valid.

mod cuts;
mod encoded;
mod floats;
mod ints;
mod lists;
mod long;

use std::ops::Range;

use super::tape::{Int, Tape, Token};
use banrye_engine::input::edit::Place;

/// Replacements for ranges of tokens that do not overlap.
#[derive(Clone, Default)]
struct Edit {
    changes: Vec<(Range<usize>, Vec<Token>)>,
    exact: bool,
}

impl Edit {
    fn new() -> Self {
        Self::default()
    }

    fn replace(mut self, range: Range<usize>, tokens: &[Token]) -> Self {
        self.changes.push((range, tokens.to_vec()));
        self
    }

    fn cut(self, range: Range<usize>) -> Self {
        self.replace(range, &[])
    }

    fn set(self, at: usize, token: Token) -> Self {
        self.replace(at..at + 1, &[token])
    }

    fn set_all(self, changes: impl IntoIterator<Item = (usize, Token)>) -> Self {
        (changes.into_iter()).fold(self, |edit, (at, token)| edit.set(at, token))
    }

    fn clear(self, ints: &[Int]) -> Self {
        self.set_all(
            ints.iter()
                .filter(|int| int.value != int.domain.simplest)
                .map(Int::cleared),
        )
    }

    fn changes_anything_in(&self, tokens: &[Token]) -> bool {
        (self.changes.iter())
            .any(|(range, replacement)| tokens.get(range.clone()) != Some(replacement))
    }

    fn swap(self, tokens: &[Token], first: Range<usize>, second: Range<usize>) -> Self {
        self.replace(first.clone(), &tokens[second.clone()])
            .replace(second, &tokens[first])
    }

    /// Marks a guess at the generator's structure, which is worth a run only if the generator
    /// then asks for just as many choices as there are.
    fn exact(mut self) -> Self {
        self.exact = true;
        self
    }

    /// Of changes that overlap, the earliest is made.
    fn apply(mut self, tokens: &[Token]) -> Vec<Token> {
        self.changes.sort_by_key(|(range, _)| range.start);
        let (mut edited, mut copied) = (Vec::with_capacity(tokens.len()), 0);
        for (range, replacement) in self.changes {
            if range.start >= copied {
                edited.extend_from_slice(&tokens[copied..range.start]);
                edited.extend(replacement);
                copied = range.end;
            }
        }
        edited.extend_from_slice(&tokens[copied..]);
        edited
    }
}

/// An edit that does not apply is `None`, so that the others keep their places as a tape changes.
type Edits<'a> = Box<dyn Iterator<Item = Option<Edit>> + 'a>;

fn no_edits<'a>() -> Edits<'a> {
    Box::new(std::iter::empty())
}

/// One kind of edit: how many parts of a tape it applies to, and its edits of one part.
#[derive(Clone, Copy)]
pub(crate) struct ShrinkPass {
    parts: fn(&Tape) -> usize,
    edits: fn(&Tape, usize) -> Edits<'_>,
}

/// Cheap and bold kinds come first, so that the costly ones meet a short tape.
pub(crate) const FOR_CHOICES: &[ShrinkPass] = &[
    lists::HOIST,
    long::ONE_ITEM,
    long::LANES,
    long::ONE_ITEM,
    long::ENDS,
    long::LANES,
    long::IN_BOTH,
    lists::DELETE_BLOCKS,
    ints::CLEAR_BLOCKS,
    lists::DELETE_WITH_COUNT,
    cuts::COUNTED,
    ints::LOWER_TOGETHER,
    ints::LOWER,
    floats::LOWER_TOGETHER,
    floats::LOWER,
    lists::DELETE_RUNS,
    lists::MOVE,
    lists::REORDER,
    lists::DELETE_AND_ADJUST,
    cuts::SINGLE,
    ints::PAIRS,
    floats::PAIRS,
    cuts::DOUBLE,
    lists::DELETE_TWO,
    lists::RESHAPE,
    ints::SMALL_VALUES,
];

pub(crate) const FOR_ENCODED: &[ShrinkPass] = &[
    long::ENDS,
    long::COLUMNS,
    long::ENCODED_LANES,
    lists::DELETE_BLOCKS,
    encoded::DELETE,
    ints::CLEAR_BLOCKS,
    encoded::WORDS,
    ints::LOWER_TOGETHER,
    ints::LOWER,
    encoded::RENAME,
    encoded::PAIRS,
];

impl ShrinkPass {
    /// What `replay` makes of each edited tape from a place on. It also tells how many tokens
    /// the generator took.
    pub fn candidates<'a, T>(
        self,
        tape: &'a Tape,
        from: Place,
        may_go_on: &'a dyn Fn() -> bool,
        replay: impl Fn(Vec<Token>) -> Option<(T, usize)> + 'a,
    ) -> impl Iterator<Item = (Place, T)> + 'a {
        // On a long tape every try is costly, so a kind that keeps missing gives way to the next.
        let mut effort_left = effort(tape);
        let parts =
            (from.part..(self.parts)(tape)).take_while(move |part| part % 1024 > 0 || may_go_on());
        let edits = parts.flat_map(move |part| {
            let skipped = if part == from.part { from.edit } else { 0 };
            let edits = (self.edits)(tape, part).enumerate().skip(skipped);
            edits.filter_map(move |(edit, change)| Some((Place { part, edit }, change?)))
        });
        edits
            .filter(|(_, edit)| edit.changes_anything_in(&tape.tokens))
            .map_while(move |(place, edit)| {
                let (exact, tokens) = (edit.exact, edit.apply(&tape.tokens));
                effort_left = effort_left
                    .checked_sub(tokens.len())
                    .filter(|_| may_go_on())?;
                Some((place, exact, tokens))
            })
            .filter_map(move |(place, exact, tokens)| {
                let length = tokens.len();
                let (candidate, taken) = replay(tokens)?;
                (!exact || taken == length).then_some((place, candidate))
            })
    }
}

pub(crate) const LONG_TAPE: usize = 4000;

/// How many tokens one kind of edit may try without success.
fn effort(tape: &Tape) -> usize {
    match tape.tokens.len() {
        ..LONG_TAPE => usize::MAX,
        length => (20 * length).max(500_000),
    }
}

/// What one kind of edit may still try on a long tape. Small edits can succeed thousands of times
/// to little effect, so it is renewed only when the tape has become clearly shorter.
#[derive(Default)]
pub(crate) struct Allowance {
    granted_at_length: Option<usize>,
    tokens_left: usize,
}

impl Allowance {
    /// Tells whether there is any left for this tape.
    pub fn renew(&mut self, tape: &Tape) -> bool {
        let length = tape.tokens.len();
        if length < LONG_TAPE
            || (self.granted_at_length).is_none_or(|then| length < then - then / 8)
        {
            (self.granted_at_length, self.tokens_left) =
                (Some(length), effort(tape).saturating_mul(4));
        }
        self.tokens_left > 0
    }

    pub fn spend(&mut self, tokens: usize) {
        self.tokens_left = self.tokens_left.saturating_sub(tokens);
    }
}

/// How many sizes of block there are: every power of two up to 2²³.
const LEVELS: usize = 24;

/// Covers `0..count` with blocks of one size, the largest at level 0. There are none if a
/// smaller size would do with one.
fn blocks(count: usize, level: usize) -> impl Iterator<Item = Range<usize>> {
    let size = 1 << (LEVELS - 1 - level);
    let end = if size / 2 < count { count } else { 0 };
    (0..end)
        .step_by(size)
        .map(move |start| start..count.min(start + size))
}

/// Distances below this one, in the order of a binary search that resumes after each success.
fn shorter(distance: u128) -> impl Iterator<Item = Option<u128>> {
    let bold = [64, 32, 16, 8, 4, 2, 1].map(|shift| distance >> shift);
    let steps = (0..u128::BITS)
        .rev()
        .map(move |bit| distance.checked_sub(1 << bit));
    let all = [0, 1, 2].into_iter().chain(bold).map(Some).chain(steps);
    all.map(move |less| less.filter(|&less| less < distance))
}
