//! Writes facts in the constraints language, together with the layout of the text that they draw.

mod lists;
mod words;

use std::collections::BTreeSet;

use super::bounds::{Bounds, Range};
use crate::facts::term::{Place, Relation, Term};
use crate::facts::{Fact, Property};
use crate::layout::{Slot, Style};
use crate::pattern::{is_among, pattern};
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

impl Edges {
    pub fn of(story: &str) -> Self {
        if pattern!(r"(?i)undirected|bi-?directional|two-way|无向|双向|양방향").is_match(story)
        {
            Self::Undirected
        } else if pattern!(r"(?i)\bdirected|one-way|\bpar(ent)?_i|rooted|有向").is_match(story) {
            Self::Directed
        } else {
            Self::Unsaid
        }
    }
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
            _ if place.is_length && place.level + 1 == of.levels() && of.has_letters() => {
                format!("len({whole})")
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

    /// The conditions on single items of the line that was just written.
    fn items(&self, parameter: usize) -> String {
        let name = self.name(&Place::value(parameter, 0));
        let index = |it: &Term<Place>| it.spelled(&|it| self.reference(it, None)) + " + 1";
        let lines = self.bounds.facts.iter().map(|fact| match fact {
            Fact::Item(own, indexes, rest) if *own == parameter => match &indexes[..] {
                [row, at] => format!(
                    "require {name}_row != {} or {name}[{}] {rest}\n",
                    index(row),
                    index(at)
                ),
                _ => format!("require {name}[{}] {rest}\n", index(&indexes[0])),
            },
            _ => String::new(),
        });
        lines.collect()
    }

    fn has(&mut self, parameter: usize, property: Property) -> bool {
        self.takes(parameter, property, |_| true)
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
        let conditions = self.required(conditions.iter(), Some(place));
        match ends[0] == ends[1] {
            true => (low, conditions),
            false => (format!("{low}..{high}"), conditions),
        }
    }

    fn required<'r>(
        &self,
        relations: impl Iterator<Item = &'r Relation<Place>>,
        within: Option<&Place>,
    ) -> String {
        let spelled = relations.map(|it| it.spelled(&|it| self.reference(it, within)));
        String::from_iter(spelled.map(|it| format!("require {it}\n")))
    }

    fn choices(&self, place: &Place) -> Option<&'a Vec<String>> {
        let is_it = |own: &Place| {
            own.parameter == place.parameter && own.column.is_none_or(|it| place.column == Some(it))
        };
        self.bounds.facts.iter().find_map(|it| match it {
            Fact::OneOf(own, choices) if is_it(own) && !place.is_length => Some(choices),
            _ => None,
        })
    }

    /// A number's range or choices, with its orders.
    fn number(&mut self, place: &Place) -> (String, String) {
        let (mut domain, mut conditions) = self.range(place);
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
            && self.has(at, Property::SearchTree);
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
        if leaf == 1 && !is_tree && self.takes(at, Property::Varying, is_own) {
            domain += " varying";
        }
        if !place.is_length && self.takes(at, Property::Prime, |it| it.column == place.column) {
            conditions += &format!("require prime({})\n", self.name(place));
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
                    style: Style::Plain,
                },
            });
        }
        for (parameter, _) in bounds
            .signature
            .parameters_of(routine)
            .filter(|it| it.1.of.levels() > 0 || it.1.of.has_letters())
        {
            let is_spaced = self.has(parameter, Property::SingleSpaces);
            text += &self.lists(parameter, 0, is_spaced);
            text += &self.required(bounds.totals(parameter).into_iter(), None);
            let name = self.name(&Place::value(parameter, 0));
            for fact in bounds.facts {
                if let Fact::Count(own, literal, rest) = fact
                    && *own == parameter
                {
                    text += &match self.parameter(parameter).of.has_letters() {
                        true => format!(
                            "require count({name}, \"{}\") {rest}\n",
                            literal.trim_matches('"')
                        ),
                        false => format!("require count({name} == {literal}) {rest}\n"),
                    };
                }
            }
            let style = match () {
                () if is_spaced => Style::Spaced,
                () if bounds.is_jagged(parameter) => Style::Jagged,
                () => Style::Plain,
            };
            slots.push(Slot::Value { parameter, style });
        }
        for (parameter, own) in bounds.signature.parameters_of(routine) {
            let (place, list) = (Place::value(parameter, 0), bounds.list_of(parameter));
            if let Some(list) = list.filter(|_| own.of.base == Base::Integer) {
                self.has(parameter, Property::In(list));
                let [name, list] = [place, Place::value(list, 0)].map(|it| self.name(&it));
                text += &format!("{name}: from {list}\n");
                text += &self.required(bounds.owned(&place), None);
                slots.push(Slot::Value {
                    parameter,
                    style: Style::Plain,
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
            let stated = bounds.facts.iter().filter_map(|it| match it {
                Fact::Calls(most) => Some(*most),
                _ => None,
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
