//! Sentences of a fixed form.

use super::formula::leading_path;
use super::names::Names;
use super::term::{Comparison, Place, Relation, Term};
use super::{Fact, Property};
use crate::pattern::pattern;

pub fn read(plain: &str, names: &Names<'_>) -> Option<Vec<Fact>> {
    let forms = [
        of_square,
        neighbours,
        permutation,
        calls,
        membership,
        letter_range,
    ];
    forms.iter().find_map(|read| read(plain, names))
}

/// `g[i][j] == g[j][i]` and `g[i][i] == 1`.
fn of_square(plain: &str, names: &Names<'_>) -> Option<Vec<Fact>> {
    let form =
        pattern!(r"^(\w+)\[i\](?:\[j\] ==? (\w+)\[j\]\[i\]|\[i\] ==? (\d+))$").captures(plain)?;
    let property = match form.get(3) {
        Some(value) => Property::Diagonal(value.as_str().parse().ok()?),
        None => (form[1] == form[2]).then_some(Property::Symmetric)?,
    };
    let whole = names.places(&leading_path(&form[1]).ok()?.0)?[0];
    Some(vec![Fact::Has(whole, property)])
}

/// `a[i] < a[i + 1]` and `x_i-1 <= x_i`.
fn neighbours(plain: &str, names: &Names<'_>) -> Option<Vec<Fact>> {
    let form = pattern!(
        r"^([a-zA-Z\d]+)(?:_i|\[i)( ?- ?1)?\]? (<=?) ([a-zA-Z\d]+)(?:_i|\[i)( ?\+ ?1)?\]?(?: for (?:any|all) i > 0.*)?$"
    );
    let found = form
        .captures(plain)
        .filter(|it| it[1] == it[4] && it.get(2).is_some() != it.get(5).is_some())?;
    let name = if plain.contains('[') {
        found[1].into()
    } else {
        format!("{}_i", &found[1])
    };
    let place = names.places(&leading_path(&name).ok()?.0)?[0];
    let is_strict = (&found[3] == "<").then_some(Property::Distinct);
    Some(Vec::from_iter(
        is_strict
            .into_iter()
            .chain([Property::Sorted])
            .map(|it| Fact::Has(place, it)),
    ))
}

/// `nums is a permutation of the integers from 0 to n - 1`.
fn permutation(text: &str, names: &Names<'_>) -> Option<Vec<Fact>> {
    let form = pattern!(
        r"^(\w+)(?: and (\w+))? (?:is|are)(?: both)?(?: a)? permutations? of (?:all )?(?:the )?(?:integers |numbers )?(?:in the range |from |in )?(?:\[(\w+)(?:, ?|\.\.)(?:\d, ?)*(?:\.\.\., ?)?([^,]+)\]|(\w+) to (.+))$"
    );
    let text = pattern!(r"^(\w+) contains (?:every|each) integer (from .+) exactly once$")
        .replace(text, "$1 is a permutation of $2");
    let found = form.captures(&text)?;
    let bound = |at| names.term(found.get(at).or(found.get(at + 2))?.as_str());
    let (low, high) = (bound(3)?, bound(4)?);
    let count = Term::binary(
        "+",
        Term::binary("-", high.clone(), low.clone()),
        Term::Number(1),
    );
    let mut facts = Vec::new();
    for name in [found.get(1), found.get(2)].into_iter().flatten() {
        let parameter = names.places(&leading_path(name.as_str()).ok()?.0)?[0].parameter;
        let (value, length) = (Place::value(parameter, 1), Place::length(parameter, 0));
        facts.extend([
            Fact::Relation(Relation::new(
                low.clone(),
                Comparison::AtMost,
                Term::Of(value),
            )),
            Fact::Relation(Relation::new(
                Term::Of(value),
                Comparison::AtMost,
                high.clone(),
            )),
            Fact::Has(value, Property::Distinct),
        ]);
        if !count.quantities().iter().any(|it| *it.0 == length) {
            facts.push(Fact::Relation(Relation::new(
                Term::Of(length),
                Comparison::Equal,
                count.clone(),
            )));
        }
    }
    Some(facts)
}

/// `At most 3 * 10^4 calls will be made to push and pop`.
fn calls(text: &str, names: &Names<'_>) -> Option<Vec<Fact>> {
    let form = pattern!(
        r"(?i)^(?:there will be )?at most (.+?) (?:total )?calls(?: in total| total)?(?: (?:will be|are) made)?(?: in total)?(?: (?:to|for|of) [\w, ()]+)?$|^[\w, ()]+ (?:will be|is|are) called at most (.+?) times(?: in total)?$|^[^最]*最多[^\d]*(\d[\d^()* ]*?) *次[\w 、和方法函数]*$"
    );
    match names.term(
        form.captures(text)?
            .iter()
            .skip(1)
            .flatten()
            .next()?
            .as_str(),
    )? {
        Term::Number(most) if names.signature.is_class => Some(vec![Fact::Calls(most)]),
        _ => None,
    }
}

/// `target is in nums`.
fn membership(text: &str, names: &Names<'_>) -> Option<Vec<Fact>> {
    let form = pattern!(
        r"^(\w+)(?: and (\w+))? (?:is|are|exists?|will exist|is guaranteed to be)(?: an integer| an element| a value| values)? (?:in|from|of) (?:the (?:array )?)?(\w+)$"
    );
    let found = form.captures(text)?;
    let place = |name: &str| {
        <[Place; 1]>::try_from(names.places(&leading_path(name).ok()?.0)?)
            .ok()
            .map(|it| it[0])
    };
    let list = place(&found[3])
        .or_else(|| place("Node").filter(|_| matches!(&found[3], "tree" | "list" | "BST")))?;
    let members = [found.get(1), found.get(2)].into_iter().flatten();
    members
        .map(|it| Some(Fact::Has(place(it.as_str())?, Property::In(list.parameter))))
        .collect()
}

/// `'a' <= s[i] <= 'f'`.
fn letter_range(text: &str, names: &Names<'_>) -> Option<Vec<Fact>> {
    let [first, path, last] = pattern!(r"^'(.)' <= (\w+(?:\[[a-z]\])+) <= '(.)'$")
        .captures(text)?
        .extract()
        .1;
    let letters = String::from_iter(first.chars().next()?..=last.chars().next()?);
    let places = names.places(&leading_path(path).ok()?.0)?;
    Some(Vec::from_iter(
        places
            .iter()
            .map(|it| Fact::Letters(it.parameter, letters.clone())),
    ))
}
