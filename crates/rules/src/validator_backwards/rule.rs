//! Ways to draw a column that a validator's own checks may call for.

use crate::shapes::GraphRules;
use banrye_engine::ablation::is_on;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Rule {
    pub column: usize,
    pub demand: Demand,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Demand {
    Within(i64, i64),
    /// Leaves room above itself for this later column, which must exceed it.
    RoomFor(usize),
    Remainder {
        step: i64,
        phase: i64,
    },
    DiffersFrom(usize),
    DependentBound(DependentBound),
    /// A pattern to draw from in place of the call's own.
    Spelling(String),
    /// The last line of the input, which this call begins.
    Ending(String),
    Scope(Scope),
    /// Uniform, whatever its shape.
    Scattered,
    Arranged(Arrangement),
    /// With the column `second`, the ends of edges.
    Edges {
        second: usize,
        rules: GraphRules,
    },
    /// With the column `second`, pairs that all differ.
    DistinctPairs {
        second: usize,
    },
}

impl Demand {
    /// Whether an ablation leaves this kind of remedy on.
    pub fn is_on(&self) -> bool {
        match self {
            Self::Arranged(arrangement) => is_on("remedy", arrangement),
            demand => is_on("remedy", demand),
        }
    }

    pub fn on(self, column: usize) -> Rule {
        Rule {
            column,
            demand: self,
        }
    }
}

/// What begins a new stretch of a column: one list, which is shaped and arranged as a whole.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Scope {
    #[default]
    Whole,
    Line,
    /// A call of `setTestCase`.
    Case,
    /// A call of this column.
    After(usize),
}

/// A bound that follows other columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct DependentBound {
    pub is_upper: bool,
    pub bound: Formula,
}

/// (a·x·y + b·x + c·y + d) / 2, of the latest values of two columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Formula {
    pub x: usize,
    pub y: usize,
    pub halves: [i64; 4],
}

impl Formula {
    pub fn linear(x: usize, times: i64, plus: i64) -> Self {
        let halves = [0, 2 * times, 0, 2 * plus];
        Self { x, y: x, halves }
    }

    /// x + `times`·y + `plus`.
    pub fn sum(x: usize, times: i64, y: usize, plus: i64) -> Self {
        let halves = [0, 2, 2 * times, 2 * plus];
        Self { x, y, halves }
    }

    pub fn half(x: usize) -> Self {
        let halves = [0, 1, 0, 0];
        Self { x, y: x, halves }
    }

    pub fn product(x: usize, y: usize) -> Self {
        let halves = [2, 0, 0, 0];
        Self { x, y, halves }
    }

    /// The edges of a complete graph.
    pub fn pairs(x: usize, directed: bool) -> Self {
        let ways = 1 + i64::from(directed);
        let halves = [ways, -ways, 0, 0];
        Self { x, y: x, halves }
    }

    pub fn as_upper(self) -> Demand {
        let (is_upper, bound) = (true, self);
        Demand::DependentBound(DependentBound { is_upper, bound })
    }

    pub fn as_lower(self) -> Demand {
        let (is_upper, bound) = (false, self);
        Demand::DependentBound(DependentBound { is_upper, bound })
    }
}

/// What holds of a whole stretch. Where several are asked for, they are applied in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Arrangement {
    Distinct,
    /// Each item names an earlier one. If the root is listed, it has the least value.
    Parents {
        lists_root: bool,
    },
    /// Brackets, of which the lower value opens.
    Balanced,
    Without(i64),
    Primes,
    PowersOfTwo,
    Rising,
    Falling,
    Symmetric,
    Diagonal(i64),
    Border(i64),
    /// Only a lone digit may be the lowest.
    NoLeadingZero,
    First(i64),
    Last(i64),
    Once(i64),
    /// No stretch repeats another: distinct words, or rows.
    Unrepeated,
}

/// The demands on one column.
pub(super) fn demands(rules: &[Rule], column: usize) -> impl DoubleEndedIterator<Item = &Demand> {
    let own = rules.iter().filter(move |rule| rule.column == column);
    own.map(|rule| &rule.demand)
}
