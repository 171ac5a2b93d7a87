//! Decides the order in which a call's quantities are drawn, and the range of each.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::facts::term::{Comparison, Place, Relation, Span, Term};
use crate::facts::{Fact, Property};
use crate::signature::Signature;
use crate::types::{Base, at_level, length_of};

/// A row that is longer has no named columns.
const MOST_COLUMNS: i128 = 12;
/// How far past the examples a quantity goes that has no bound.
const WIDER: i128 = 2;

pub struct Bounds<'a> {
    pub signature: &'a Signature,
    pub facts: &'a [Fact],
    relations: Vec<Relation<Place>>,
    spans: BTreeMap<Place, Span>,
    /// The width of each parameter whose rows have columns that differ.
    widths: BTreeMap<usize, usize>,
    /// Every quantity. Those that are one number for a whole call come first.
    pub order: Vec<Place>,
}

/// The bounds of one quantity, and the conditions that can be checked once it is drawn.
pub struct Range {
    pub ends: [Term<Place>; 2],
    pub conditions: Vec<Relation<Place>>,
    /// Whether some end is taken from the examples.
    pub is_guessed: bool,
}

impl<'a> Bounds<'a> {
    pub fn new(signature: &'a Signature, facts: &'a [Fact]) -> Self {
        let mut bounds = Self {
            signature,
            facts,
            relations: Vec::new(),
            spans: BTreeMap::new(),
            widths: BTreeMap::new(),
            order: Vec::new(),
        };
        for fact in facts {
            match fact {
                Fact::Relation(it) if !bounds.relations.contains(it) => {
                    bounds.relations.push(it.clone())
                }
                Fact::OneOf(place, choices) => {
                    let numbers = choices.iter().filter_map(|it| it.parse().ok());
                    bounds.narrow(*place, [numbers.clone().min(), numbers.max()]);
                }
                _ => {}
            }
        }
        bounds.propagate();
        bounds.split_columns();
        bounds.propagate();
        bounds.arrange();
        bounds
    }

    pub fn span(&self, place: &Place) -> Span {
        let known = self.spans.get(place).or(self.spans.get(&place.whole()));
        let [low, high] = known.copied().unwrap_or_default();
        [low.or(place.is_length.then_some(0)), high]
    }

    pub fn constant(&self, place: &Place) -> Option<i128> {
        let [low, high] = self.span(place);
        low.filter(|_| low == high)
    }

    fn narrow(&mut self, place: Place, [low, high]: Span) {
        let whole = self.spans.get(&place.whole()).copied();
        let known = self.spans.entry(place).or_insert(whole.unwrap_or_default());
        *known = [known[0].max(low), known[1].into_iter().chain(high).min()];
    }

    fn is_float(&self, place: &Place) -> bool {
        !place.is_length && self.signature.parameters[place.parameter].of.base == Base::Float
    }

    fn step(&self, place: &Place) -> Term<Place> {
        if self.is_float(place) {
            Term::Decimal(1e-5)
        } else {
            Term::Number(1)
        }
    }

    /// Carries constants through the relations, so that what is drawn first leaves room for the rest.
    fn propagate(&mut self) {
        for relation in std::iter::repeat_n(self.relations.clone(), 4).flatten() {
            let quantities = relation.quantities();
            for &(place, _) in &quantities {
                // The elements of a list that may be empty say nothing of what bounds them.
                let is_vacuous = |other: &Place| {
                    other.level > 0
                        && other.parameter != place.parameter
                        && place.level == 0
                        && self.span(&Place::length(other.parameter, 0))[0] < Some(1)
                };
                if quantities.iter().any(|it| is_vacuous(it.0)) {
                    continue;
                }
                let [low, high] = relation.bounds_of(place, &self.step(place));
                let end =
                    |term: Option<Term<Place>>, at: usize| term?.span(&|it| self.span(it))[at];
                self.narrow(*place, [end(low, 0), end(high, 1)]);
            }
            match &relation.sides {
                [Term::Total("sum", place), Term::Number(most)]
                    if self.span(place)[0] >= Some(0)
                        && relation.comparison != Comparison::Unequal =>
                {
                    self.narrow(*place, [None, Some(*most)]);
                }
                [Term::Number(1..), product @ Term::Binary("*", _)]
                    if product.quantities().iter().all(|it| it.0.is_length)
                        && relation.comparison != Comparison::Unequal =>
                {
                    (product.quantities().iter())
                        .for_each(|it| self.narrow(*it.0, [Some(1), None]));
                }
                _ => {}
            }
            // `m * n <= 10^5` bounds both.
            if let [Term::Binary(sign @ ("*" | "+"), parts), Term::Number(most)] = &relation.sides
                && let [Term::Of(one), Term::Of(other)] = &**parts
                && relation.comparison != Comparison::Unequal
            {
                for (place, other) in [(one, other), (other, one)] {
                    let least = self.span(other)[0].filter(|&it| it > 0 || *sign == "+");
                    let most = least.map(|it| if *sign == "*" { most / it } else { most - it });
                    self.narrow(*place, [None, most]);
                }
            }
        }
    }

    /// Where rows are short and alike, what is said of any element is said of each column.
    fn split_columns(&mut self) {
        for (at, parameter) in self.signature.parameters.iter().enumerate() {
            let leaf = Place::value(at, parameter.of.levels());
            let width = leaf
                .level
                .checked_sub(1)
                .and_then(|it| self.constant(&Place::length(at, it)));
            let is_graph = self.facts.iter().any(|it| matches!(it, Fact::Has(place, property) if place.parameter == at && (property.is_of_graph() || *property == Property::DistinctPairs)));
            let has_columns = is_graph
                || self
                    .spans
                    .keys()
                    .any(|it| it.parameter == at && it.column.is_some());
            let Some(width @ 1..=MOST_COLUMNS) =
                width.filter(|_| has_columns && parameter.of.base == Base::Integer)
            else {
                continue;
            };
            self.widths.insert(at, width as usize);
            let (general, rest): (Vec<_>, Vec<_>) = (self.relations.drain(..))
                .partition(|it| it.quantities().contains(&(&leaf, false)));
            self.relations = rest;
            for column in 0..width as usize {
                let place =
                    |it: &Place| Some(Term::Of(if *it == leaf { leaf.at(column) } else { *it }));
                self.relations
                    .extend(general.iter().filter_map(|it| it.replaced(&place)));
            }
        }
    }

    pub fn columns(&self, parameter: usize) -> Option<usize> {
        self.widths.get(&parameter).copied()
    }

    /// Whether its rows are all of one small width, as points or intervals are.
    pub fn is_row_of_constant(&self, parameter: usize) -> bool {
        let width = self.constant(&Place::length(parameter, 1));
        width.is_some() && self.constant(&Place::length(parameter, 0)) != width
    }

    /// Whether its rows share a width that is drawn, or it is a square.
    pub fn is_grid(&self, parameter: usize) -> bool {
        let width = Place::length(parameter, 1);
        let is_square = self.constant(&width).is_some() && !self.is_row_of_constant(parameter);
        self.columns(parameter).is_none() && (self.is_single(&width) || is_square)
    }

    /// Whether its innermost lists of numbers differ in length.
    pub fn is_jagged(&self, parameter: usize) -> bool {
        let of = self.signature.parameters[parameter].of;
        let width = Place::length(parameter, of.levels().saturating_sub(1));
        !of.has_letters() && !self.is_single(&width) && self.constant(&width).is_none()
    }

    /// Whether it is one number for a whole call.
    pub fn is_single(&self, place: &Place) -> bool {
        let is_uniform = self.facts.contains(&Fact::Has(*place, Property::Uniform));
        match place.is_length {
            true => place.level == 0 || (is_uniform && self.constant(place).is_none()),
            false => {
                place.level == 0
                    && !self.signature.parameters[place.parameter].of.has_letters()
                    && self.list_of(place.parameter).is_none()
            }
        }
    }

    /// The list that a number is picked from.
    pub fn list_of(&self, parameter: usize) -> Option<usize> {
        let is_number = self.signature.parameters[parameter].of.levels() == 0;
        self.facts.iter().find_map(|it| match it {
            Fact::Has(place, Property::In(list)) if place.parameter == parameter && is_number => {
                Some(*list)
            }
            _ => None,
        })
    }

    /// A quantity comes after those in its upper bound, where no circle prevents that.
    fn arrange(&mut self) {
        let mut places = Vec::new();
        for (at, parameter) in self.signature.parameters.iter().enumerate() {
            let of = parameter.of;
            places.extend((0..of.levels()).map(|level| Place::length(at, level)));
            let leaf = Place::value(at, of.levels() - usize::from(of.base == Base::Text));
            let columns = self
                .columns(at)
                .map_or(vec![None], |width| (0..width).map(Some).collect());
            places.extend(columns.into_iter().map(|column| Place { column, ..leaf }));
        }
        let (mut singles, elements): (Vec<_>, Vec<_>) =
            places.into_iter().partition(|it| self.is_single(it));
        let waits_for = |place: &Place, other: &Place| {
            self.relations.iter().any(|relation| {
                let [low, high] = relation.bounds_of(place, &Term::Number(1));
                let is_mere_name = matches!(low, Some(Term::Of(_))) && low == high;
                high.is_some_and(|it| it.quantities().contains(&(other, false)))
                    && (!is_mere_name || other < place)
            })
        };
        let mut order = Vec::new();
        while !singles.is_empty() {
            let is_free = |place: &Place| !singles.iter().any(|other| waits_for(place, other));
            order.push(singles.remove(singles.iter().position(is_free).unwrap_or(0)));
        }
        order.extend(elements);
        order.sort_by_key(|it| self.list_of(it.parameter).is_some());
        order.sort_by_key(|it| self.signature.parameters[it.parameter].routine);
        self.order = order;
    }

    /// Whether every fact is about quantities that exist: `nums[0]` does not, in a long list.
    pub fn are_all_known(&self) -> bool {
        let is_known = |(place, is_totalled): &(&Place, bool)| {
            self.order.contains(place)
                || (*is_totalled && self.columns(place.parameter).is_none() && place.level == 0)
        };
        let mut chosen = self.facts.iter().filter_map(|it| match it {
            Fact::OneOf(place, _) | Fact::Has(place, _) => {
                Some(place).filter(|it| it.column.is_some())
            }
            _ => None,
        });
        self.relations
            .iter()
            .all(|it| it.quantities().iter().all(is_known))
            && chosen.all(|it| self.order.contains(it))
    }

    /// The relations in which this is the last quantity to be drawn.
    pub fn owned(&self, place: &Place) -> impl Iterator<Item = &Relation<Place>> {
        let last = |relation: &Relation<Place>| {
            let quantities = relation.quantities();
            self.order
                .iter()
                .rfind(|it| quantities.iter().any(|known| known.0 == *it))
                .copied()
        };
        self.relations
            .iter()
            .filter(move |it| last(it) == Some(*place))
    }

    /// The conditions on totals, which are known only after the whole parameter.
    pub fn totals(&self, parameter: usize) -> Vec<&Relation<Place>> {
        let own = self
            .order
            .iter()
            .filter(|it| it.parameter == parameter && !self.is_single(it));
        Vec::from_iter(own.flat_map(|place| {
            self.owned(place)
                .filter(move |it| it.quantities().contains(&(place, true)))
        }))
    }

    fn seen(&self, place: &Place) -> Vec<i128> {
        let seen = &self.signature.parameters[place.parameter].seen;
        let level = place.level - usize::from(place.column.is_some());
        let values = seen.iter().flat_map(|it| at_level(it, level));
        let values = values.filter_map(|it| place.column.map_or(Some(it), |at| it.get(at)));
        let number = |it: &Value| match place.is_length {
            true => vec![length_of(it) as i128],
            false => Vec::from_iter(
                it.as_f64()
                    .into_iter()
                    .flat_map(|it| [it.floor() as i128, it.ceil() as i128]),
            ),
        };
        Vec::from_iter(values.flat_map(number))
    }

    /// `n <= 10^5 / m` for `m * n <= 10^5`, since a range reaches its ends and a condition seldom does.
    fn solved(&self, relation: &Relation<Place>, place: &Place) -> Relation<Place> {
        let own = Term::Of(*place);
        if let [Term::Binary(sign @ ("*" | "+"), parts), most] = &relation.sides
            && let Some(at) = parts.iter().position(|it| *it == own)
            && relation.comparison == Comparison::AtMost
            && !self.is_float(place)
            && (*sign == "+" || parts[1 - at].span(&|it| self.span(it))[0] > Some(0))
        {
            let inverse = if *sign == "*" { "/" } else { "-" };
            let most = Term::binary(inverse, most.clone(), parts[1 - at].clone());
            return Relation::new(own, Comparison::AtMost, most);
        }
        relation.clone()
    }

    pub fn range(&self, place: &Place) -> Range {
        let (mut ends, mut conditions) = ([Vec::new(), Vec::new()], Vec::new());
        for relation in self
            .owned(place)
            .filter(|it| !it.quantities().contains(&(place, true)))
        {
            match self
                .solved(relation, place)
                .bounds_of(place, &self.step(place))
            {
                [None, None] => conditions.push(relation.clone()),
                found => (ends.iter_mut().zip(found))
                    .for_each(|(all, end)| all.extend(end.filter(|it| !all.contains(it)))),
            }
        }
        let parameter = &self.signature.parameters[place.parameter];
        let (mut span, seen) = (self.span(place), self.seen(place));
        if parameter.of.base == Base::Boolean && !place.is_length {
            span = [Some(0), Some(1)];
        }
        let is_open = [0, 1].map(|at| ends[at].is_empty() && span[at].is_none());
        let least = seen.iter().copied().min();
        if place.is_length
            && span[0] == Some(0)
            && ends[0].is_empty()
            && self.spans.get(place).is_none_or(|it| it[0].is_none())
        {
            // Where no statement says that a list may be empty, only an example can.
            span[0] = Some(least.unwrap_or(1).min(1));
        } else if is_open[0] {
            span[0] = Some(least.unwrap_or(1).min(1).min(span[1].unwrap_or(1)));
        }
        if is_open[1] {
            let most = seen.iter().copied().chain(span[0]).fold(5, i128::max);
            span[1] = Some(most.saturating_mul(WIDER));
        }
        if !place.is_length && !self.is_float(place) {
            span = [
                span[0].map(|it| it.max(-parameter.most - 1)),
                span[1].map(|it| it.min(parameter.most)),
            ];
        }
        // What is equal to an earlier quantity needs no other bound.
        if let Some(equal) = ends[0]
            .iter()
            .find(|it| ends[1].contains(it) && !matches!(it, Term::Number(_)))
            .cloned()
        {
            let others = (0..2)
                .flat_map(|at| ends[at].iter().map(move |it| (at, it)))
                .filter(|it| *it.1 != equal);
            let reach = equal.span(&|it| self.span(it));
            for (at, end) in others.filter(|(at, end)| !is_implied(end, reach[*at], *at)) {
                let mut sides = [end.clone(), Term::Of(*place)];
                sides.rotate_left(at);
                conditions.push(Relation {
                    sides,
                    comparison: Comparison::AtMost,
                });
            }
            return Range {
                ends: [equal.clone(), equal],
                conditions,
                is_guessed: false,
            };
        }
        let join = |at: usize| {
            let mut terms = ends[at].clone();
            terms.retain(|it| !matches!(it, Term::Number(_)));
            let is_needed = |constant: &Term<Place>| {
                !terms
                    .iter()
                    .any(|it| is_implied(constant, it.span(&|it| self.span(it))[at], at))
            };
            terms.extend(
                span[at]
                    .map(Term::Number)
                    .filter(|it| is_needed(it) || self.is_float(place)),
            );
            terms
                .into_iter()
                .reduce(|all, it| Term::binary(["max", "min"][at], all, it))
                .unwrap_or(Term::Number(0))
        };
        let mut ends = [join(0), join(1)];
        if self.is_float(place) {
            ends[0] = Term::binary("+", ends[0].clone(), Term::Decimal(0.0));
        }
        Range {
            ends,
            conditions,
            is_guessed: is_open.contains(&true),
        }
    }
}

/// Whether a constant bound at this end holds for whatever reaches only so far.
fn is_implied(bound: &Term<Place>, reach: Option<i128>, end: usize) -> bool {
    matches!((bound, reach), (&Term::Number(bound), Some(reach)) if if end == 0 { reach >= bound } else { reach <= bound })
}
