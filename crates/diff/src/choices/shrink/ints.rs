//! Edits of integers: alone, in blocks, in groups and in pairs.

use super::{Edit, Edits, LEVELS, ShrinkPass, blocks, no_edits, shorter};
use crate::choices::domain::Ints;
use crate::choices::tape::{Int, Tape, Token};

/// With more numbers than this left to simplify, only bold edits of pairs are worth their runs.
const FEW: usize = 12;

impl Int {
    pub(super) fn distance(&self) -> u128 {
        self.domain.rank(self.value).0
    }

    /// The value at another distance, on the same side of the simplest.
    fn at_distance(&self, distance: u128) -> i128 {
        self.domain
            .ranked((distance, self.domain.rank(self.value).1))
    }

    pub(super) fn becomes(&self, value: i128) -> (usize, Token) {
        (self.at, Token::Int(value))
    }

    pub(super) fn cleared(&self) -> (usize, Token) {
        self.becomes(self.domain.simplest)
    }

    /// Simpler values on the same side, and the nearest on the other.
    fn lowerings(self) -> impl Iterator<Item = Option<i128>> {
        let (distance, below) = self.domain.rank(self.value);
        let across = distance.checked_sub(u128::from(!below));
        let across = across.map(|distance| self.domain.ranked((distance, !below)));
        let across = across.filter(|&value| self.domain.contains(value));
        shorter(distance)
            .map(move |less| Some(self.at_distance(less?)))
            .chain([across])
    }
}

fn per_int(tape: &Tape) -> usize {
    tape.ints.len()
}

fn has_few_left(tape: &Tape) -> bool {
    tape.ints
        .iter()
        .filter(|int| int.distance() > 0)
        .nth(FEW)
        .is_none()
}

pub(super) const CLEAR_BLOCKS: ShrinkPass = ShrinkPass {
    // Blocks of one are left to `LOWER`.
    parts: |_| LEVELS - 1,
    edits: |tape, level| {
        let blocks = blocks(tape.ints.len(), level).map(|block| &tape.ints[block]);
        Box::new(blocks.map(|block| Some(Edit::new().clear(block))))
    },
};

pub(super) const LOWER: ShrinkPass = ShrinkPass {
    parts: per_int,
    edits: |tape, index| {
        let int = tape.ints[index];
        if int.distance() == 0 {
            return no_edits();
        }
        Box::new(
            int.lowerings()
                .map(move |value| Some(Edit::new().set_all([int.becomes(value?)]))),
        )
    },
};

/// Keeps what holds among several numbers: that they are equal, or their differences or order.
pub(super) const LOWER_TOGETHER: ShrinkPass = ShrinkPass {
    parts: |tape| 4 * per_int(tape),
    edits: |tape, part| {
        let int = tape.ints[part / 4];
        match part % 4 {
            _ if int.distance() == 0 => no_edits(),
            0 => lower_equals(tape, int, |_, _| true),
            1 => lower_equals(tape, int, |a, b| a == b),
            2 => lower_all_of_range(tape, int),
            _ => shift_all_of_range(tape, int),
        }
    },
};

/// The members, if `first` is the first of them.
fn group_led_by(tape: &Tape, first: Int, is_member: impl Fn(&Int) -> bool) -> Option<Vec<Int>> {
    let mut members = tape.ints.iter().copied().filter(is_member).peekable();
    (members.peek()?.at == first.at).then(|| members.collect())
}

fn lower_equals(tape: &Tape, first: Int, related: fn(Ints, Ints) -> bool) -> Edits<'_> {
    let is_related = move |int: &Int| related(int.domain, first.domain);
    let is_equal = |int: &Int| int.value == first.value && is_related(int);
    let Some(equals) = group_led_by(tape, first, is_equal) else {
        return no_edits();
    };
    Box::new(first.lowerings().flat_map(move |value| {
        let Some(value) = value else {
            return [None, None];
        };
        let lowered = Edit::new().set_all(equals.iter().map(|int| int.becomes(value)));
        // If the numbers are names, the two can trade places.
        let mut holders = tape
            .ints
            .iter()
            .filter(|int| int.value == value && int.domain == first.domain)
            .peekable();
        let traded = holders.peek().is_some().then(|| lowered.clone());
        let traded = traded.map(|edit| edit.set_all(holders.map(|int| int.becomes(first.value))));
        [(equals.len() > 1).then_some(lowered), traded]
    }))
}

/// Brings the first number to its simplest, even if others then cross zero.
fn shift_all_of_range(tape: &Tape, first: Int) -> Edits<'_> {
    let Some(group) = group_led_by(tape, first, |int| int.domain == first.domain) else {
        return no_edits();
    };
    let step = first.domain.simplest.wrapping_sub(first.value);
    let shifted = |int: &Int| int.becomes(int.value.wrapping_add(step));
    let edit = Edit::new().set_all(group.iter().map(shifted));
    Box::new(std::iter::once(Some(edit)))
}

fn lower_all_of_range(tape: &Tape, first: Int) -> Edits<'_> {
    let group = group_led_by(tape, first, |int| {
        int.domain == first.domain && int.distance() > 0
    });
    let Some(group) = group.filter(|group| group.len() > 1) else {
        return no_edits();
    };
    let mut distances: Vec<_> = group.iter().map(Int::distance).collect();
    distances.sort_unstable();
    distances.dedup();
    let nearest = distances[0];
    let mapped = move |map: &dyn Fn(u128) -> u128| {
        let changes = group
            .iter()
            .map(|int| int.becomes(int.at_distance(map(int.distance()))));
        Some(Edit::new().set_all(changes))
    };
    let order = |distance| distances.partition_point(|&other| other < distance) as u128;
    let bold = [
        mapped(&|_| 1),
        mapped(&order),
        mapped(&|distance| order(distance) + 1),
        mapped(&|distance| distance / 2),
    ];
    let shifted = shorter(nearest).map(move |less| {
        let step = nearest - less?;
        mapped(&|distance| distance - step)
    });
    Box::new(bold.into_iter().chain(shifted))
}

/// How many later numbers one is paired with.
const PARTNERS: usize = 6;

/// Lowers one number while a later one keeps their sum or difference, or makes up for it.
pub(super) const PAIRS: ShrinkPass = ShrinkPass {
    parts: |tape| PARTNERS * per_int(tape),
    edits: |tape, part| {
        let (index, partner) = (part / PARTNERS, part % PARTNERS);
        let first = tape.ints[index];
        if first.distance() == 0 {
            return no_edits();
        }
        let mut later = tape.ints[index + 1..]
            .iter()
            .filter(|int| int.domain.span > 0);
        let second = match partner {
            0 => later.next(),
            1 => later.next_back(),
            _ => later
                .filter(|int| int.domain == first.domain)
                .nth(partner - 2),
        };
        second.map_or_else(no_edits, |&second| pair(first, second, has_few_left(tape)))
    },
};

fn pair<'a>(first: Int, second: Int, thorough: bool) -> Edits<'a> {
    let both = move |a, b| {
        // Past its limit, a number of a machine's width wraps round as the sum does.
        let Ints { span, .. } = second.domain;
        let wraps = span >= 0xff && span & span.wrapping_add(1) == 0;
        let b = if wraps {
            second.domain.at(second.domain.offset(b) & span)
        } else {
            b
        };
        let fits = first.domain.contains(a) && second.domain.contains(b);
        fits.then(|| Edit::new().set_all([first.becomes(a), second.becomes(b)]))
    };
    let sum = first.value.wrapping_add(second.value);
    let same_sum = move |a: i128| both(a, sum.wrapping_sub(a));
    let limits = [second.domain.high(), second.domain.low];
    let bold = [
        same_sum(first.domain.simplest),
        same_sum(sum.wrapping_sub(limits[0])),
        same_sum(sum.wrapping_sub(limits[1])),
        both(second.value, first.value),
    ];
    let careful = first.lowerings().flat_map(move |lowered| {
        let Some(a) = lowered else {
            return [const { None }; 5];
        };
        let same_difference = second.value.wrapping_sub(first.value).wrapping_add(a);
        let product = first.value.checked_mul(second.value);
        let same_product = product.and_then(|product| both(a, product.checked_div(a)?));
        let same_bits = both(a, first.value ^ second.value ^ a);
        [
            same_sum(a),
            both(a, same_difference),
            both(a, limits[0]),
            same_product,
            same_bits,
        ]
    });
    Box::new(
        bold.into_iter()
            .chain(careful.take(if thorough { usize::MAX } else { 0 })),
    )
}

/// Faults that depend on a remainder or a few bits escape a binary search, so the values nearest
/// to the simplest are all tried, and so is every small step.
pub(super) const SMALL_VALUES: ShrinkPass = ShrinkPass {
    parts: per_int,
    edits: |tape, index| {
        const VALUES: u128 = 256;
        const STEPS: u128 = 32;
        let int = tape.ints[index];
        let distance = int.distance();
        if distance == 0 || !has_few_left(tape) {
            return no_edits();
        }
        let ranks =
            (1..VALUES.min(distance)).flat_map(|distance| [(distance, false), (distance, true)]);
        let small = ranks.map(move |rank| int.domain.ranked(rank));
        let remainders = (3..).map_while(|power| 10u128.checked_pow(power));
        let remainders = remainders.chain((8..u128::BITS).map(|bit| 1 << bit));
        let remainders = remainders
            .filter(move |&modulus| modulus < distance)
            .flat_map(move |modulus| [modulus, distance % modulus]);
        let steps = (3..STEPS.min(distance)).map(move |step| distance - step);
        let others = remainders
            .chain(steps)
            .map(move |less| int.at_distance(less));
        let edit = move |value| Edit::new().set_all([int.becomes(value)]);
        Box::new(
            small
                .chain(others)
                .map(move |value| int.domain.contains(value).then(|| edit(value))),
        )
    },
};
