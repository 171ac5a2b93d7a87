//! Edits of floats, towards whole numbers and then towards zero.

use super::{Edit, LEVELS, ShrinkPass, blocks, no_edits};
use crate::choices::nan;
use crate::choices::tape::{Real, Tape, Token};

impl Real {
    fn becomes(&self, value: f64) -> (usize, Token) {
        (self.at, Token::float(value))
    }

    /// Values that may be simpler, in the order of a binary search over the last decimal place.
    fn lowerings(self) -> impl Iterator<Item = Option<f64>> {
        let Self { value, domain, .. } = self;
        let size = value.abs();
        let bold = [
            0.0,
            1.0,
            -1.0,
            2.0,
            size,
            domain.between(1.0),
            domain.between(0.0),
            f64::INFINITY,
        ];
        let whole = [
            size.floor(),
            size.ceil(),
            domain.low.abs().ceil(),
            domain.high.abs().floor(),
        ];
        let shrunk =
            [512, 256, 128, 64, 32, 16, 8, 4, 2, 1].map(|bits| (size / 2f64.powi(bits)).ceil());
        let rounded = (0..17).flat_map(move |digits| with_digits(size, digits));
        let grown = [256, 64, 16, 4, 1].map(|power| {
            if size < 1.0 {
                size * 10f64.powi(power)
            } else {
                size
            }
        });
        let places = domain.places(value).min(300) as i32;
        let unit = (size.next_up() - size).max(10f64.powi(-places));
        let stepped = (0..53)
            .rev()
            .map(move |bit| to_places(size - unit * 2f64.powi(bit), places));
        // For faults of rounding, which need a fraction but no particular one.
        let fractions = [0.1, 0.2, 0.3, 0.5, to_places(size.fract(), places)];
        let sizes = whole
            .into_iter()
            .chain(shrunk)
            .chain(fractions)
            .chain(rounded)
            .chain(grown)
            .chain(stepped);
        let same_sign = sizes.map(move |size| (size >= 0.0).then(|| size.copysign(value)));
        let all = bold
            .into_iter()
            .chain(nan::simpler(value))
            .map(Some)
            .chain(same_sign);
        let rank = domain.rank(value);
        all.map(move |other| {
            Some(domain.nearest(other?)).filter(|&other| domain.rank(other) < rank)
        })
    }
}

fn to_places(value: f64, places: i32) -> f64 {
    format!("{value:.*}", places as usize)
        .parse()
        .unwrap_or(value)
}

/// The nearest values with one significant digit and this many more, and their neighbours.
fn with_digits(value: f64, digits: usize) -> [f64; 3] {
    let unit = 10f64.powf(value.log10().floor() - digits as f64);
    [value - unit, value, value + unit]
        .map(|near| format!("{near:.digits$e}").parse().unwrap_or(value))
}

fn per_float(tape: &Tape) -> usize {
    tape.floats.len()
}

pub(super) const LOWER: ShrinkPass = ShrinkPass {
    parts: per_float,
    edits: |tape, index| {
        let float = tape.floats[index];
        if float.value.to_bits() == 0 {
            return no_edits();
        }
        Box::new(
            float
                .lowerings()
                .map(move |value| Some(Edit::new().set_all([float.becomes(value?)]))),
        )
    },
};

/// Clears or rounds blocks of floats, and then scales them all, which keeps their ratios.
pub(super) const LOWER_TOGETHER: ShrinkPass = ShrinkPass {
    parts: |_| LEVELS,
    edits: |tape, level| {
        let mapped = |floats: &[Real], map: &dyn Fn(f64) -> f64| {
            Some(Edit::new().set_all(floats.iter().map(|float| float.becomes(map(float.value)))))
        };
        if level < LEVELS - 1 {
            let blocks = blocks(tape.floats.len(), level).map(|block| &tape.floats[block]);
            return Box::new(
                blocks.flat_map(move |block| [mapped(block, &|_| 0.0), mapped(block, &f64::round)]),
            );
        }
        let powers = [256, 64, 16, 4, 1]
            .into_iter()
            .flat_map(|power| [-power, power]);
        let factors = powers
            .flat_map(|power| [2f64.powi(power), 10f64.powi(power)])
            .chain([-1.0]);
        Box::new(factors.map(move |factor| mapped(&tape.floats, &|value| value * factor)))
    },
};

/// How many later floats one is paired with.
const PARTNERS: usize = 3;

/// Lowers one float while a later one keeps their sum or difference, or makes up for it.
pub(super) const PAIRS: ShrinkPass = ShrinkPass {
    parts: |tape| {
        if per_float(tape) <= 12 {
            PARTNERS * per_float(tape)
        } else {
            0
        }
    },
    edits: |tape, part| {
        let first = tape.floats[part / PARTNERS];
        let Some(&second) = tape.floats.get(part / PARTNERS + part % PARTNERS + 1) else {
            return no_edits();
        };
        let both = move |a, b| Edit::new().set_all([first.becomes(a), second.becomes(b)]);
        let kept = first.lowerings().flat_map(move |lowered| {
            let step = first.value - lowered.unwrap_or_default();
            let partners = [
                second.value + step,
                second.value - step,
                second.domain.between(1.0),
            ];
            partners.map(|b| Some(both(lowered?, b)))
        });
        Box::new(std::iter::once(Some(both(second.value, first.value))).chain(kept))
    },
};
