//! Sentences of a fixed form, which `wording` makes of many others.

use super::formula::leading_path;
use super::names::Names;
use super::term::{Place, Term};
use super::{Fact, Property};
use crate::pattern::pattern;

pub fn read(plain: &str, names: &Names<'_>) -> Option<Vec<Fact>> {
    let whole = |name: &str| {
        let places = names.places(&leading_path(name).ok()?.0)?;
        Some(<[Place; 1]>::try_from(places).ok()?[0])
    };
    let as_rule = |literal: &str| literal.replace('\'', "\"");
    let fact = if let Some(found) = pattern!(r"^calls <= (.+)$").captures(plain) {
        match names.term(&found[1])? {
            Term::Number(most) if names.signature.is_class => Fact::Calls(most),
            _ => return None,
        }
    } else if let Some(found) = pattern!(r"^(\w+)\[i\]\[i\] ==? (\d+)$").captures(plain) {
        Fact::Has(
            whole(&found[1])?,
            Property::Diagonal(found[2].parse().ok()?),
        )
    } else if let Some(found) = pattern!(r"^count\((\w+), (.+)\) (.= \d+)$").captures(plain) {
        Fact::Count(
            whole(&found[1])?.parameter,
            as_rule(&found[2]),
            found[3].into(),
        )
    } else if let Some(found) =
        pattern!(r#"^(\w+)\[([^\[\]]+)\](?:\[([^\[\]]+)\])? ([=!]= (?:-?\d+|'[^ "]'|"[^ "]"))$"#)
            .captures(plain)
    {
        let parameter = whole(&found[1])?.parameter;
        let indexes = [found.get(2), found.get(3)].into_iter().flatten();
        let indexes = Option::<Vec<_>>::from_iter(indexes.map(|it| names.term(it.as_str())))?;
        let of = names.signature.parameters[parameter].of;
        (indexes.len() == of.levels() && !of.is_node()).then_some(())?;
        Fact::Item(parameter, indexes, as_rule(&found[4]))
    } else {
        let found = pattern!(
            r"^(\w+) (?:is|exists|will exist)(?: an integer| an element| a value| values| exist)? (?:in|from|of) (?:the (?:array )?)?(\w+)$"
        ).captures(plain)?;
        let is_of_nodes = matches!(&found[2], "tree" | "list" | "BST");
        let list = whole(&found[2]).or_else(|| whole("Node").filter(|_| is_of_nodes))?;
        Fact::Has(whole(&found[1])?, Property::In(list.parameter))
    };
    Some(vec![fact])
}
