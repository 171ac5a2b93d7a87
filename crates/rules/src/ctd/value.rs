//! What a script's expressions come to. Arithmetic is exact.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use dashu_int::IBig;
use dashu_int::ops::BitTest;
use dashu_ratio::RBig;

/// No product or power is much larger than two to this.
const MOST_BITS: usize = 4_000_000;
/// Sums and differences of such `f64`s are still finite.
const MOST_ROUGH: f64 = 1e300;

#[derive(Clone, Debug)]
pub(super) enum Value {
    /// A test is 0 or 1.
    Integer(IBig),
    /// It stays one even when it is whole: it does not divide as an integer does.
    Decimal(RBig),
    Text(Arc<[u8]>),
}

impl From<bool> for Value {
    fn from(holds: bool) -> Self {
        Self::Integer(holds.into())
    }
}

/// 1 and 1.0 are equal.
impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        self.compare(other) == Some(Ordering::Equal)
    }
}

impl Eq for Value {}

impl Hash for Value {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Self::Integer(value) => value.hash(state),
            Self::Decimal(value) if value.is_int() => value.numerator().hash(state),
            Self::Decimal(value) => value.hash(state),
            Self::Text(text) => text.hash(state),
        }
    }
}

impl Value {
    /// An integer, unless it has a point or an exponent.
    pub fn number(token: &str) -> Option<Self> {
        let integer = token.parse().ok().map(Self::Integer);
        integer.or_else(|| Self::decimal(token))
    }

    pub fn decimal(token: &str) -> Option<Self> {
        let (mantissa, exponent) = token.split_once(['e', 'E']).unwrap_or((token, "0"));
        let (whole, places) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let digits: IBig = [whole, places].concat().parse().ok()?;
        let shift = (exponent.parse::<isize>().ok()?).checked_sub_unsigned(places.len())?;
        let scale = power(&10.into(), shift.unsigned_abs())?;
        Some(Self::Decimal(if shift < 0 {
            RBig::from_parts_signed(digits, scale)
        } else {
            RBig::from(digits * scale)
        }))
    }

    pub fn integer(&self) -> Option<&IBig> {
        match self {
            Self::Integer(value) => Some(value),
            _ => None,
        }
    }

    fn fraction(&self) -> Option<RBig> {
        match self {
            Self::Integer(value) => Some(value.clone().into()),
            Self::Decimal(value) => Some(value.clone()),
            Self::Text(_) => None,
        }
    }

    /// Near enough to draw by, and to report.
    pub fn rough(&self) -> Option<f64> {
        let nearest = self.fraction()?.to_f64().value();
        Some(nearest.clamp(-MOST_ROUGH, MOST_ROUGH))
    }

    pub fn text(&self) -> Option<&[u8]> {
        match self {
            Self::Text(text) => Some(text),
            _ => None,
        }
    }

    /// `None` between a text and a number.
    pub fn compare(&self, other: &Self) -> Option<Ordering> {
        match (self, other) {
            (Self::Integer(one), Self::Integer(other)) => Some(one.cmp(other)),
            (Self::Text(one), Self::Text(other)) => Some(one.cmp(other)),
            _ => Some(self.fraction()?.cmp(&other.fraction()?)),
        }
    }

    /// `None` where that has no value, as a division by zero has none, or is too large to hold.
    pub fn with(&self, operator: char, other: &Self) -> Option<Self> {
        let exponent = || usize::try_from(other.integer()?).ok();
        if let (Self::Integer(left), Self::Integer(right)) = (self, other) {
            return Some(Self::Integer(match operator {
                '+' => left + right,
                '-' => left - right,
                '*' => Some(left * right).filter(|it| it.bit_len() <= MOST_BITS)?,
                '^' => power(left, exponent()?)?,
                _ if right.is_zero() => return None,
                '/' => left / right,
                _ => left % right,
            }));
        }
        let (left, right) = (self.fraction()?, other.fraction()?);
        let result = match operator {
            '+' => left + right,
            '-' => left - right,
            '*' => left * right,
            '/' if !right.is_zero() => left / right,
            '^' => RBig::from_parts_signed(
                power(left.numerator(), exponent()?)?,
                power(left.denominator().as_ibig(), exponent()?)?,
            ),
            _ => return None,
        };
        let bits = (result.numerator().bit_len()).max(result.denominator().bit_len());
        (bits <= MOST_BITS).then_some(Self::Decimal(result))
    }
}

fn power(base: &IBig, exponent: usize) -> Option<IBig> {
    let bits = exponent.saturating_mul(base.bit_len().saturating_sub(1));
    (bits <= MOST_BITS).then(|| base.pow(exponent))
}
