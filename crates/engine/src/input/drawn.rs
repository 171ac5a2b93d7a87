//! Inputs that banrye draws itself, from a problem's rules.

use super::quantity::{Extent, Quantity};
use crate::{Error, NoVerdict};

/// No judge's file holds more values than this: a list of ten million, and a few beside it.
pub const LARGEST_FILE: u64 = 10_001_000;

/// Everything that a drawn input depends on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Request {
    /// Chooses the shapes and the values. The shapes do not depend on `budget`.
    pub seed: u64,
    /// About how many values or characters to print at most. Counts are capped to fit, but never
    /// below their least, and many tiny test cases may pass a small budget. `u64::MAX` allows the
    /// problem's own limits, as far as a search can afford them often; [`LARGEST_FILE`] goes further.
    pub budget: u64,
    pub counts: Counts,
    /// Each chooses one column and gives it another shape. Later ones win.
    pub changes: Vec<u64>,
}

/// How the numbers that govern an input's size are chosen, within the budget.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Counts {
    Any,
    /// All as large as they can be together.
    Largest,
    /// This one, modulo how many there are, at its largest, and the rest at their least.
    OneLargest(u64),
    /// This one, counted from the last, at half of its largest, and the rest at their largest.
    /// Sliding one list along another costs most there.
    OneHalved(u64),
    /// The same, but this one is just above its least.
    OneSmall(u64),
}

/// A valid input.
#[derive(Clone, Debug, PartialEq)]
pub struct Drawn {
    pub text: Vec<u8>,
    /// Its counts and shapes in a few words, such as "n = 200000, a all equal".
    pub description: String,
    /// Whether a count was held below what the rules allow: by the budget, or by the most values
    /// that any drawn input has.
    pub capped: bool,
    /// Whether a rule that drawing could not meet kept it far smaller than was asked for.
    pub fell_short: bool,
    /// Whether its size rests on a limit that the statement probably lacks: a count that the rules
    /// leave unlimited, or counts whose product no judge's file could hold.
    pub size_is_open: bool,
    /// What [`Draw::measure`] would give, if drawing has shown that already.
    pub extents: Option<Vec<Extent>>,
}

/// Constraints, or a validator run backwards.
pub trait Draw: Sync {
    /// `None` if this request led to no valid input, which another may.
    fn draw(&self, request: &Request) -> Result<Option<Drawn>, Error>;

    /// What the rules bound.
    fn quantities(&self) -> Result<Vec<Quantity>, Error>;

    /// How far each of those goes in a text. Empty if the rules cannot read it.
    fn measure(&self, text: &[u8]) -> Result<Vec<Extent>, Error>;

    /// Whether the validator was seen to limit every number and length, though [`Draw::measure`]
    /// cannot say where. Whatever it accepts is then taken to be allowed.
    fn limits_everything(&self) -> Result<bool, Error> {
        Ok(false)
    }
}

/// Inputs that can be drawn to order, which a climb to the costliest needs.
pub trait InputsOnRequest<I> {
    /// The `turn`th request to begin from: the classic worst cases, and then any.
    fn start(&self, seed: u64, turn: u64) -> Request;

    /// The input, and [`Drawn::capped`].
    fn draw(&self, request: &Request) -> Result<(I, bool), NoVerdict>;

    /// If it was drawn, and remembers how.
    fn request_of<'a>(&self, _input: &'a I) -> Option<&'a Request> {
        None
    }
}
