//! Quantities of a call, and arithmetic on them.

/// One quantity: the values, or the lengths, that so many indexes into a parameter reach.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    pub parameter: usize,
    pub level: usize,
    pub is_length: bool,
    /// The last index, if that is a constant.
    pub column: Option<usize>,
}

impl Place {
    pub fn length(parameter: usize, level: usize) -> Self {
        Self {
            is_length: true,
            ..Self::value(parameter, level)
        }
    }

    /// With all its columns.
    pub fn whole(self) -> Self {
        let column = None;
        Self { column, ..self }
    }

    pub fn at(self, column: usize) -> Self {
        let column = Some(column);
        Self { column, ..self }
    }

    pub fn value(parameter: usize, level: usize) -> Self {
        Self {
            parameter,
            level,
            is_length: false,
            column: None,
        }
    }
}

/// `Q` is a quantity as it is written, or a [`Place`].
#[derive(Clone, Debug, PartialEq)]
pub enum Term<Q> {
    Number(i128),
    Decimal(f64),
    Of(Q),
    /// `sum`, `min` or `max` of all its values.
    Total(&'static str, Q),
    /// An operator of the constraints language, or `min` or `max`.
    Binary(&'static str, Box<[Term<Q>; 2]>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    AtMost,
    Below,
    Equal,
    Unequal,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Relation<Q> {
    pub sides: [Term<Q>; 2],
    pub comparison: Comparison,
}

/// The least and the most, where they are known.
pub type Span = [Option<i128>; 2];

fn apply(operator: &str, left: i128, right: i128) -> Option<i128> {
    match operator {
        "+" => left.checked_add(right),
        "-" => left.checked_sub(right),
        "*" => left.checked_mul(right),
        "/" => left.checked_div_euclid(right),
        "%" => left.checked_rem_euclid(right),
        "^" => left.checked_pow(right.try_into().ok()?),
        "min" => Some(left.min(right)),
        _ => Some(left.max(right)),
    }
}

impl<Q: Clone> Term<Q> {
    /// Constants are worked out at once.
    pub fn binary(operator: &'static str, left: Self, right: Self) -> Self {
        let folded = match (operator, &left, &right) {
            ("^", &Self::Number(base), &Self::Number(power @ -20..0)) => {
                Some(Self::Decimal((base as f64).powi(power as i32)))
            }
            ("*", Self::Decimal(it), &Self::Number(scale @ 100..)) => {
                Some(Self::Number((it * scale as f64).round() as i128))
            }
            ("-", Self::Number(0), Self::Decimal(it)) => Some(Self::Decimal(-it)),
            ("-", Self::Binary("+", parts), _) | ("+", Self::Binary("-", parts), _) if matches!((&parts[1], &right), (Self::Number(one), Self::Number(other)) if one == other) => {
                Some(parts[0].clone())
            }
            ("+" | "-", _, Self::Number(0)) => Some(left.clone()),
            (_, Self::Number(left), Self::Number(right)) => {
                apply(operator, *left, *right).map(Self::Number)
            }
            _ => None,
        };
        folded.unwrap_or_else(|| Self::Binary(operator, Box::new([left, right])))
    }

    /// Each quantity, with whether it stands in a total.
    pub fn quantities(&self) -> Vec<(&Q, bool)> {
        match self {
            Self::Of(it) => vec![(it, false)],
            Self::Total(_, it) => vec![(it, true)],
            Self::Binary(_, sides) => Vec::from_iter(sides.iter().flat_map(Self::quantities)),
            _ => Vec::new(),
        }
    }

    /// `None` if some quantity has no replacement, or one that cannot be totalled.
    pub fn replaced<R: Clone>(&self, by: &impl Fn(&Q) -> Option<Term<R>>) -> Option<Term<R>> {
        Some(match self {
            Self::Number(it) => Term::Number(*it),
            Self::Decimal(it) => Term::Decimal(*it),
            Self::Of(it) => by(it)?,
            Self::Total(name, it) => match by(it)? {
                Term::Of(it) => Term::Total(name, it),
                _ => return None,
            },
            Self::Binary(operator, sides) => {
                Term::binary(operator, sides[0].replaced(by)?, sides[1].replaced(by)?)
            }
        })
    }

    pub fn span(&self, of: &impl Fn(&Q) -> Span) -> Span {
        match self {
            Self::Number(it) => [Some(*it); 2],
            Self::Decimal(it) => [Some(it.floor() as i128), Some(it.ceil() as i128)],
            Self::Of(it) | Self::Total("min" | "max", it) => of(it),
            Self::Total(..) | Self::Binary("%", _) => [None; 2],
            Self::Binary(operator, sides) => {
                let [left, mut right] = [sides[0].span(of), sides[1].span(of)];
                if matches!(*operator, "-" | "/") {
                    right.reverse();
                }
                let end = |at: usize| match (left[at], right[at]) {
                    (Some(left), Some(right)) => apply(operator, left, right),
                    (left, right) => left.or(right).filter(|_| *operator == ["max", "min"][at]),
                };
                // Otherwise a product's ends need not come from the ends of its factors.
                let is_rising = matches!(*operator, "+" | "-" | "min" | "max")
                    || [left, right].iter().flatten().flatten().all(|&it| it >= 0);
                if is_rising {
                    [end(0), end(1)]
                } else {
                    [None; 2]
                }
            }
        }
    }

    /// In the constraints language.
    pub fn spelled(&self, name: &impl Fn(&Q) -> String) -> String {
        match self {
            Self::Number(it) => it.to_string(),
            Self::Decimal(it) => format!("{it:.5}"),
            Self::Of(it) => name(it),
            Self::Total(total, it) => format!("{total}({})", name(it)),
            Self::Binary(operator, sides) => {
                let [left, right] = [sides[0].spelled(name), sides[1].spelled(name)];
                match *operator {
                    "min" | "max" => format!("{operator}({left}, {right})"),
                    _ => format!("({left} {operator} {right})"),
                }
            }
        }
    }
}

impl<Q: Clone + PartialEq> Relation<Q> {
    pub fn new(left: Term<Q>, comparison: Comparison, right: Term<Q>) -> Self {
        let sides = [left, right];
        Self { sides, comparison }
    }

    /// With the constant in `n + 1 <= 9` or `2 * n == m` moved to the other side, where that
    /// leaves a quantity alone. A quotient is rounded down, so a factor moves only if `is_exact`.
    pub fn isolated(&self, side: usize, is_exact: bool) -> Option<Self> {
        let Term::Binary(operator, parts) = &self.sides[side] else {
            return None;
        };
        let (inverse, alone, constant) = match (*operator, &**parts) {
            ("+", [alone @ Term::Of(_), constant @ Term::Number(_)]) => ("-", alone, constant),
            ("-", [alone @ Term::Of(_), constant @ Term::Number(_)]) => ("+", alone, constant),
            ("/", [alone @ Term::Of(_), constant @ Term::Number(1..)]) if is_exact => {
                ("*", alone, constant)
            }
            (
                "*",
                [constant @ Term::Number(1..), alone @ Term::Of(_)]
                | [alone @ Term::Of(_), constant @ Term::Number(1..)],
            ) if is_exact => ("/", alone, constant),
            _ => return None,
        };
        let mut sides = [
            alone.clone(),
            Term::binary(inverse, self.sides[1 - side].clone(), constant.clone()),
        ];
        sides.rotate_left(side);
        Some(Self { sides, ..*self })
    }

    pub fn quantities(&self) -> Vec<(&Q, bool)> {
        Vec::from_iter(self.sides.iter().flat_map(Term::quantities))
    }

    pub fn replaced<R: Clone + PartialEq>(
        &self,
        by: &impl Fn(&Q) -> Option<Term<R>>,
    ) -> Option<Relation<R>> {
        let [left, right] = &self.sides;
        Some(Relation::new(
            left.replaced(by)?,
            self.comparison,
            right.replaced(by)?,
        ))
    }

    /// The least and the most that it allows a quantity which stands alone on one side. `step`
    /// is the least difference between two of its values.
    pub fn bounds_of(&self, quantity: &Q, step: &Term<Q>) -> [Option<Term<Q>>; 2] {
        let is_alone = |side: &Term<Q>| matches!(side, Term::Of(it) if it == quantity);
        let Some(side) = self.sides.iter().position(is_alone) else {
            return [None, None];
        };
        let other = self.sides[1 - side].clone();
        match (self.comparison, side) {
            _ if other.quantities().iter().any(|it| it.0 == quantity) => [None, None],
            (Comparison::Equal, _) => [Some(other.clone()), Some(other)],
            (Comparison::AtMost, 0) => [None, Some(other)],
            (Comparison::AtMost, _) => [Some(other), None],
            (Comparison::Below, 0) => [None, Some(Term::binary("-", other, step.clone()))],
            (Comparison::Below, _) => [Some(Term::binary("+", other, step.clone())), None],
            (Comparison::Unequal, _) => [None, None],
        }
    }

    pub fn spelled(&self, name: &impl Fn(&Q) -> String) -> String {
        let sign = ["<=", "<", "==", "!="][self.comparison as usize];
        format!(
            "{} {sign} {}",
            self.sides[0].spelled(name),
            self.sides[1].spelled(name)
        )
    }
}
