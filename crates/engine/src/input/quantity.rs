//! The numbers that an input's rules bound: its counts, lengths, values and sums.

/// All the amounts of one quantity are of the same variant, so the derived order is the numeric one.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Amount {
    Whole(i128),
    /// A decimal, or an integer of a range too wide for `Whole`.
    Real(f64),
}

impl Amount {
    pub fn as_f64(self) -> f64 {
        match self {
            Self::Whole(value) => value as f64,
            Self::Real(value) => value,
        }
    }

    pub fn min(self, other: Self) -> Self {
        if other < self { other } else { self }
    }

    pub fn max(self, other: Self) -> Self {
        if other > self { other } else { self }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Quantity {
    /// As the rules call it.
    pub name: String,
    /// If it governs the input's size, the argument of
    /// [`Counts::OneLargest`](super::drawn::Counts::OneLargest) that asks for it at its bound.
    pub count: Option<u64>,
}

/// How far one quantity goes, in one input or in many.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Extent {
    /// Its index among the problem's quantities.
    pub quantity: usize,
    pub low: Amount,
    pub high: Amount,
    /// What the rules allowed there. `None` where they set no bound, or it is not known.
    pub least: Option<Amount>,
    pub most: Option<Amount>,
}

impl Extent {
    /// Whether it goes beyond the other only where the rules set a bound. The ends of an integer
    /// type are what a validator has when its author gave none.
    pub fn is_modest_beside(&self, other: &Self) -> bool {
        let type_ends = [
            i32::MIN.into(),
            i32::MAX.into(),
            i64::MIN.into(),
            i64::MAX.into(),
        ]
        .map(Amount::Whole);
        let is_set = |bound: Option<Amount>| bound.is_some_and(|it| !type_ends.contains(&it));
        (self.high <= other.high || is_set(self.most))
            && (self.low >= other.low || is_set(self.least))
    }

    pub fn hull(self, other: Self) -> Self {
        Self {
            quantity: self.quantity,
            low: self.low.min(other.low),
            high: self.high.max(other.high),
            least: (self.least.zip(other.least)).map(|(one, other)| one.min(other)),
            most: (self.most.zip(other.most)).map(|(one, other)| one.max(other)),
        }
    }
}
