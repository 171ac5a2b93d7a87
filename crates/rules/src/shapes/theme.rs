//! What the columns of one input have in common.
//!
//! Many faults need every column to be extreme, or small, at once, which independent choices would
//! seldom bring about.

use rand::RngExt;

use super::pattern::{Pattern, Spot};
use super::window::Window;
use super::{Random, random_at, weighted};

#[derive(Clone, Copy, Debug)]
pub(super) struct Shape {
    pub window: Window,
    pub pattern: Pattern,
    /// Whether the pattern starts from the window's high end.
    pub flipped: bool,
    /// Chooses the values that columns share.
    pub key: u64,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Theme {
    bond: Bond,
    key: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Bond {
    /// Every column follows this entry of `PLAIN`.
    Plain(usize),
    /// Most columns have one shape.
    Shape,
    /// Most columns use one window.
    Window,
    None,
}

/// Which columns start from their high end.
#[derive(Clone, Copy)]
enum Flip {
    None,
    All,
    /// Neighbours go opposite ways, which puts ranges at full width.
    Even,
    Odd,
}

/// The classic worst cases, in the order in which large inputs take them.
const PLAIN: &[(Pattern, Flip)] = &[
    (Pattern::Uniform, Flip::None),
    (Pattern::AtEnd, Flip::All),
    (Pattern::Ramp, Flip::None),
    (Pattern::Ramp, Flip::All),
    (Pattern::AtEnd, Flip::None),
    (Pattern::AtEnd, Flip::Odd),
    (Pattern::AtEnd, Flip::Even),
    (Pattern::Exception(Spot::Last), Flip::None),
    (Pattern::Few(1), Flip::None),
    (Pattern::Alternating, Flip::None),
    (Pattern::Consecutive, Flip::Odd),
    (Pattern::Consecutive, Flip::Even),
    (Pattern::Exception(Spot::Last), Flip::All),
    (Pattern::Ends, Flip::None),
    (Pattern::Peak, Flip::None),
    (Pattern::Primes, Flip::All),
    (Pattern::LateWall, Flip::None),
    (Pattern::LateWall, Flip::All),
    (Pattern::Winding, Flip::None),
    (Pattern::Winding, Flip::All),
    (Pattern::Simplest, Flip::None),
];

pub(super) const PLAIN_THEMES: u64 = PLAIN.len() as u64;
pub(super) const SIMPLEST_THEME: u64 = PLAIN_THEMES - 1;
/// A seed's remainder by this names a plain theme, if there is one of that number.
const THEMES: u64 = 256;
/// How often a column keeps to a theme that is not plain.
const LOYALTY: f64 = 0.8;

/// Corridors and late exceptions matter more to letters than order does, so they trade turns.
fn turn_for_letters(turn: usize) -> usize {
    const TRADES: [(usize, usize); 4] = [(2, 18), (3, 19), (5, 16), (6, 17)];
    let mut both_ways = TRADES
        .into_iter()
        .flat_map(|(one, other)| [(one, other), (other, one)]);
    both_ways
        .find(|trade| trade.0 == turn)
        .map_or(turn, |trade| trade.1)
}

/// A seed like this one, whose theme is the `turn`th plain one.
pub(super) fn plain_seed(seed: u64, turn: u64) -> u64 {
    seed - seed % THEMES + turn % PLAIN_THEMES
}

impl Theme {
    pub fn of(seed: u64) -> Self {
        let mut random = random_at(seed, 0);
        let loose = [(3, Bond::Shape), (4, Bond::Window), (3, Bond::None)];
        let bond = match seed % THEMES {
            turn if turn < PLAIN_THEMES => Bond::Plain(turn as usize),
            _ => weighted(&mut random, &loose),
        };
        let key = random.random();
        Self { bond, key }
    }

    /// Plain half of the time, since a change looks for a worst case.
    pub fn for_change(change: u64) -> Self {
        let bond = match change % (2 * PLAIN_THEMES) {
            turn if turn < PLAIN_THEMES => Bond::Plain(turn as usize),
            _ => Bond::None,
        };
        Self { bond, key: change }
    }

    /// Its place among the plain themes, by which trees and graphs take turns too.
    pub fn turn(self) -> Option<usize> {
        match self.bond {
            Bond::Plain(turn) => Some(turn),
            _ => None,
        }
    }

    pub fn numbers(self, column: usize, random: &mut Random) -> Shape {
        self.shape(column, random, Window::for_numbers, Pattern::for_numbers)
    }

    pub fn letters(self, column: usize, random: &mut Random) -> Shape {
        let bond = match self.bond {
            Bond::Plain(turn) => Bond::Plain(turn_for_letters(turn)),
            loose => loose,
        };
        Self { bond, ..self }.shape(column, random, Window::for_letters, Pattern::for_letters)
    }

    fn shape(
        self,
        column: usize,
        random: &mut Random,
        window: fn(&mut Random) -> Window,
        pattern: fn(&mut Random) -> Pattern,
    ) -> Shape {
        let any = |random: &mut Random| Shape {
            window: window(random),
            pattern: pattern(random),
            flipped: random.random(),
            key: self.key,
        };
        let (own, common) = (any(random), any(&mut random_at(self.key, 0)));
        match self.bond {
            Bond::Plain(turn) => self.plain(turn, column),
            Bond::Shape if random.random_bool(LOYALTY) => common,
            Bond::Window if random.random_bool(LOYALTY) => Shape {
                window: common.window,
                ..own
            },
            _ => own,
        }
    }

    fn plain(self, turn: usize, column: usize) -> Shape {
        let (pattern, flip) = PLAIN[turn];
        let flipped = match flip {
            Flip::None => false,
            Flip::All => true,
            Flip::Even => column.is_multiple_of(2),
            Flip::Odd => !column.is_multiple_of(2),
        };
        Shape {
            window: Window::Full,
            pattern,
            flipped,
            key: self.key,
        }
    }
}

/// Alternatives follow no theme: an input of updates alone shows nothing.
pub(super) fn choices(random: &mut Random) -> Shape {
    Shape {
        window: Window::Full,
        pattern: Pattern::for_choices(random),
        flipped: random.random(),
        key: random.random(),
    }
}
