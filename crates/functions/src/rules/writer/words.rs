//! Strings and characters.

use std::collections::BTreeSet;

use super::Writer;
use crate::facts::term::Place;
use crate::facts::{Fact, Property};
use crate::layout::SPACE;
use crate::types::at_level;

impl Writer<'_> {
    fn letters(&mut self, at: usize) -> String {
        let stated = self.bounds.facts.iter().filter_map(|it| match it {
            Fact::Letters(parameter, letters) if *parameter == at => Some(letters.clone()),
            _ => None,
        });
        let parameter = self.parameter(at);
        let letters =
            stated.reduce(|all, it| all.chars().filter(|own| it.contains(*own)).collect());
        letters.unwrap_or_else(|| {
            self.unbounded
                .insert(format!("the letters of {}", parameter.names[0]));
            let strings = parameter
                .seen
                .iter()
                .flat_map(|it| at_level(it, parameter.of.depth));
            let seen = String::from_iter(strings.filter_map(|it| it.as_str()));
            String::from_iter(BTreeSet::from_iter(
                if seen.is_empty() { "abc" } else { &seen }.chars(),
            ))
        })
    }

    fn alphabet(&mut self, at: usize, is_spaced: bool) -> String {
        let letters = self.letters(at);
        let escaped = letters
            .chars()
            .filter(|it| (' '..='~').contains(it))
            .map(|it| match it {
                ' ' if !is_spaced => SPACE.to_string(),
                '\\' | ']' | '-' => format!("\\{it}"),
                _ => it.to_string(),
            });
        String::from_iter(escaped).replace("abcdefghijklmnopqrstuvwxyz", "a-z")
    }

    /// One line of letters: a string, a character, or a list of characters.
    pub(super) fn word(&mut self, at: usize, is_spaced: bool) -> String {
        let (of, name) = (self.parameter(at).of, self.name(&Place::value(at, 0)));
        let leaf = Place::value(at, of.depth);
        let (domain, mut conditions) = match (self.choices(&leaf), of.levels().checked_sub(1)) {
            (Some(words), _) => {
                let words = words
                    .iter()
                    .map(|it| format!("\"{}\"", it.replace(' ', &SPACE.to_string())));
                (Vec::from_iter(words).join(" | "), String::new())
            }
            (None, None) => (format!("[{}]", self.alphabet(at, is_spaced)), String::new()),
            (None, Some(level)) => {
                let (count, conditions) = self.count(at, level);
                (
                    format!("[{}]{{{count}}}", self.alphabet(at, is_spaced)),
                    conditions,
                )
            }
        };
        let mut orders = String::new();
        for (property, word) in [
            (Property::Distinct, " distinct"),
            (Property::Sorted, " sorted"),
        ] {
            if of.levels() > 1
                && self.takes(at, property, |it| {
                    it.level < of.levels() && it.column.is_none()
                })
            {
                orders += word;
            }
        }
        if of.levels() == 1 && self.has(at, Property::Distinct) {
            let letters = self.letters(at).replace(['"', ' '], "");
            conditions.extend(
                letters
                    .chars()
                    .map(|it| format!("require count({name}, \"{it}\") <= 1\n")),
            );
        }
        if self.has(at, Property::Balanced) {
            orders += " balanced";
        }
        if self.has(at, Property::NoLeadingZero) {
            conditions += &format!("require len({name}) == 1 or {name}[1] != \"0\"\n");
        }
        conditions += &self.required(self.bounds.range(&leaf).conditions.iter(), None);
        format!("{name}: {domain}{orders}\n{conditions}")
    }
}
