//! Writes facts in the constraints language, together with the layout of the text that they draw.

mod lists;
mod words;

use std::collections::BTreeSet;

use super::bounds::{Bounds, Range};
use crate::facts::term::{Place, Term};
use crate::facts::{Fact, Property};
use crate::layout::Slot;
use crate::pattern::is_among;
use crate::signature::Parameter;
use crate::types::Base;

const RESERVED: &str =
    "repeat tree graph either or require and not in distinct sorted let from permutation i calls";
/// For a class whose statement gives no number.
const GUESSED_CALLS: i128 = 30;

/// What the story says of a graph's edges.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Edges {
    Directed,
    Undirected,
    Unsaid,
}

pub struct Writer<'a> {
    bounds: &'a Bounds<'a>,
    edges: Edges,
    /// What has no bound, as the statement would name it.
    pub unbounded: BTreeSet<String>,
    /// The properties that have been written. Any other was not understood after all.
    used: Vec<(Place, Property)>,
}

impl<'a> Writer<'a> {
    pub fn new(bounds: &'a Bounds<'a>, edges: Edges) -> Self {
        Self {
            bounds,
            edges,
            unbounded: BTreeSet::new(),
            used: Vec::new(),
        }
    }

    fn parameter(&self, at: usize) -> &'a Parameter {
        &self.bounds.signature.parameters[at]
    }

    fn name(&self, place: &Place) -> String {
        let (all, own) = (
            &self.bounds.signature.parameters,
            self.parameter(place.parameter),
        );
        let mut name = own.names[0].replace(|it: char| !it.is_alphanumeric(), "_");
        if all[..place.parameter]
            .iter()
            .any(|it| it.names[0] == own.names[0])
        {
            name = format!(
                "{}_{name}",
                self.bounds.signature.routines[own.routine].name
            );
        }
        match (place.is_length, place.level, place.column) {
            (true, 0, _) => name + "_length",
            (true, level, _) => format!("{name}_width{}", "_".repeat(level - 1)),
            (_, _, Some(column)) => format!("{name}_{column}"),
            _ if is_among(&name.to_lowercase(), RESERVED) => name + "_",
            _ => name,
        }
    }

    /// A quantity as the rules of `within` refer to it.
    fn reference(&self, place: &Place, within: Option<&Place>) -> String {
        let of = self.parameter(place.parameter).of;
        let whole = self.name(&Place::value(place.parameter, 0));
        match self.bounds.constant(place) {
            Some(constant) if place.is_length => constant.to_string(),
            _ if self.bounds.is_single(place) => self.name(place),
            _ if place.is_length && place.level + 1 == of.levels() => {
                format!(
                    "{}({whole})",
                    if of.has_letters() { "len" } else { "count" }
                )
            }
            _ if within.is_some_and(|it| it.parameter != place.parameter)
                && place.level == 1
                && place.column.is_none() =>
            {
                format!("{whole}[i]")
            }
            _ => self.name(place),
        }
    }

    fn spelled(&self, term: &Term<Place>, within: &Place) -> String {
        term.spelled(&|it| self.reference(it, Some(within)))
    }

    fn takes(
        &mut self,
        parameter: usize,
        property: Property,
        is_it: impl Fn(&Place) -> bool,
    ) -> bool {
        let found = self.bounds.facts.iter().filter_map(|it| match it {
            Fact::Has(place, own) if place.parameter == parameter && *own == property => {
                Some((*place, property))
            }
            _ => None,
        });
        let found = Vec::from_iter(found.filter(|it| is_it(&it.0)));
        self.used.extend(&found);
        !found.is_empty()
    }

    /// `low..high`, and a line for each condition.
    fn range(&mut self, place: &Place) -> (String, String) {
        let Range {
            ends,
            conditions,
            is_guessed,
        } = self.bounds.range(place);
        if is_guessed {
            let indexes = String::from_iter(('i'..).take(place.level).map(|it| format!("[{it}]")));
            let length = if place.is_length { ".length" } else { "" };
            self.unbounded.insert(format!(
                "{}{indexes}{length}",
                self.parameter(place.parameter).names[0]
            ));
        }
        let [low, high] = [&ends[0], &ends[1]].map(|it| self.spelled(it, place));
        let conditions = conditions.iter().map(|it| {
            format!(
                "require {}\n",
                it.spelled(&|it| self.reference(it, Some(place)))
            )
        });
        (
            if ends[0] == ends[1] {
                low
            } else {
                format!("{low}..{high}")
            },
            conditions.collect(),
        )
    }

    fn choices(&self, place: &Place) -> Option<&'a Vec<String>> {
        self.bounds
            .facts
            .iter()
            .find_map(|it| match it {
                Fact::OneOf(own, choices)
                    if own.parameter == place.parameter
                        && own.column.is_none_or(|it| place.column == Some(it)) =>
                {
                    Some(choices)
                }
                _ => None,
            })
            .filter(|_| !place.is_length)
    }

    /// A number's range or choices, with its orders.
    fn number(&mut self, place: &Place) -> (String, String) {
        let (mut domain, conditions) = self.range(place);
        let span = self.bounds.span(place);
        if let Some(choices) = self
            .choices(place)
            .filter(|it| span[0].map(|low| low + it.len() as i128 - 1) != span[1])
        {
            domain = choices.join(" | ");
        }
        let (at, leaf) = (place.parameter, self.parameter(place.parameter).of.levels());
        // Of a whole matrix only `distinct` can be said, and of rows in order only the first column.
        let is_own = |it: &Place| !place.is_length && leaf > 0 && it.column == place.column;
        let is_search_tree = self.parameter(at).of.base == Base::Tree
            && !place.is_length
            && self.takes(at, Property::SearchTree, |_| true);
        if is_search_tree
            | self.takes(at, Property::Distinct, |it| {
                is_own(it)
                    && (leaf == 1
                        || it.level > 0
                            && (it.level == leaf || !self.bounds.is_row_of_constant(at))
                        || self.bounds.is_grid(at))
            })
        {
            domain += " distinct";
        }
        let is_tree = self.parameter(at).of.base == Base::Tree;
        if is_search_tree
            | self.takes(at, Property::Sorted, |it| {
                is_own(it) && !is_tree && (it.level + 1 >= leaf)
            })
        {
            domain += " sorted";
        }
        (domain, conditions)
    }

    /// The count of a list, where `level` is that of its length.
    fn count(&mut self, parameter: usize, level: usize) -> (String, String) {
        let place = Place::length(parameter, level);
        self.takes(parameter, Property::Uniform, |it| *it == place);
        match self.bounds.is_single(&place) {
            true => (self.reference(&place, None), String::new()),
            false => self.range(&place),
        }
    }

    fn routine(&mut self, routine: usize) -> (String, Vec<Slot>) {
        let (bounds, mut text, mut slots) = (self.bounds, String::new(), Vec::new());
        let own = bounds
            .order
            .iter()
            .filter(|it| bounds.signature.parameters[it.parameter].routine == routine);
        for place in own.filter(|it| bounds.is_single(it)) {
            let (domain, conditions) = self.number(place);
            text += &format!("{}: {domain}\n{conditions}", self.name(place));
            let Place {
                parameter, level, ..
            } = *place;
            slots.push(match place.is_length {
                true => Slot::Length {
                    parameter,
                    level,
                    least: bounds.span(place)[0].map_or(1, |it| it.max(1) as usize),
                },
                false => Slot::Value {
                    parameter,
                    is_spaced: false,
                },
            });
        }
        for (parameter, _) in bounds
            .signature
            .parameters_of(routine)
            .filter(|it| it.1.of.levels() > 0 || it.1.of.has_letters())
        {
            let is_spaced = self.takes(parameter, Property::SingleSpaces, |_| true);
            text += &self.lists(parameter, 0, is_spaced);
            for relation in bounds.totals(parameter) {
                text += &format!(
                    "require {}\n",
                    relation.spelled(&|it| self.reference(it, None))
                )
                .replace("sum(count(", "(count(");
            }
            slots.push(Slot::Value {
                parameter,
                is_spaced,
            });
        }
        for (parameter, own) in bounds.signature.parameters_of(routine) {
            let (place, list) = (Place::value(parameter, 0), bounds.list_of(parameter));
            if let Some(list) = list.filter(|_| own.of.base == Base::Integer) {
                self.takes(parameter, Property::In(list), |_| true);
                text += &format!(
                    "{}: from {}\n",
                    self.name(&place),
                    self.name(&Place::value(list, 0))
                );
                text.extend(
                    bounds
                        .owned(&place)
                        .map(|it| format!("require {}\n", it.spelled(&|it| self.name(it)))),
                );
                slots.push(Slot::Value {
                    parameter,
                    is_spaced: false,
                });
            }
        }
        (text, slots)
    }

    /// `None` if some fact cannot be stated.
    pub fn write(&mut self) -> Option<(String, Vec<Vec<Slot>>)> {
        let (bounds, signature) = (self.bounds, self.bounds.signature);
        bounds.are_all_known().then_some(())?;
        let (texts, slots): (Vec<_>, Vec<_>) = (0..signature.routines.len())
            .map(|it| self.routine(it))
            .unzip();
        let mut text = texts[0].clone();
        if signature.is_class {
            let stated = bounds.facts.iter().filter_map(|it| {
                if let Fact::Calls(most) = it {
                    Some(*most)
                } else {
                    None
                }
            });
            let most = stated.min().unwrap_or_else(|| {
                self.unbounded.insert("the number of calls".into());
                GUESSED_CALLS
            });
            let methods = signature.routines.iter().zip(&texts).skip(1);
            let methods =
                Vec::from_iter(methods.map(|(it, text)| format!("{{\n\"{}\"\n{text}}}", it.name)));
            let body = match &methods[..] {
                [only] => only.clone(),
                _ => format!("{{\neither {}\n}}", methods.join(" or ")),
            };
            text += &format!("calls: 1..{most}\nrepeat calls {body}\n");
        }
        let is_used = |fact: &Fact| match fact {
            Fact::Has(_, Property::Uniform) => true,
            Fact::Has(place, property) => self.used.contains(&(*place, *property)),
            _ => true,
        };
        bounds.facts.iter().all(is_used).then_some((text, slots))
    }
}
