//! What a statement, or a user, says that the arguments are.

mod formula;
mod idioms;
mod names;
mod prose;
mod story;
pub mod term;
pub mod typed;
mod wording;

use serde_json::Value;

use crate::pattern::pattern;
use crate::signature::Signature;
use crate::statement::Statement;
use names::Names;
use term::{Comparison, Place, Relation, Term};
pub use wording::sentences;

#[derive(Clone, Debug, PartialEq)]
pub enum Fact {
    Relation(Relation<Place>),
    /// Of every string or character in a parameter.
    Letters(usize, String),
    OneOf(Place, Vec<String>),
    Has(Place, Property),
    /// Of a parameter's item at these indexes: the rest of a condition, such as `!= 0`.
    Item(usize, Vec<Term<Place>>, String),
    /// Of how many of a parameter's items are this literal: the same.
    Count(usize, String, String),
    /// The most that are made on a class.
    Calls(i128),
}

impl Fact {
    pub fn relation(left: Place, comparison: Comparison, right: Term<Place>) -> Self {
        Self::Relation(Relation::new(Term::Of(left), comparison, right))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Property {
    /// Of a length: it is the same for every row.
    Uniform,
    Distinct,
    /// Of rows, by their first two columns.
    DistinctPairs,
    Sorted,
    /// Neighbours differ.
    Varying,
    /// No item is its own index.
    Deranged,
    Prime,
    SearchTree,
    Tree,
    Simple,
    NoLoops,
    Connected,
    Acyclic,
    NoLeadingZero,
    SingleSpaces,
    Balanced,
    Symmetric,
    Diagonal(i128),
    /// Of a number: it is one of this parameter's.
    In(usize),
}

impl Property {
    pub fn is_of_graph(self) -> bool {
        use Property::*;
        matches!(self, Tree | NoLoops | Simple | Connected | Acyclic)
    }
}

/// One sentence, and what it says if that could be read.
#[derive(Clone, Debug)]
pub struct Item {
    pub text: String,
    pub facts: Option<Vec<Fact>>,
    /// Whether it is only inferred, and is dropped without a word if an example contradicts it.
    pub is_inferred: bool,
}

impl Item {
    fn new(text: &str, facts: Option<Vec<Fact>>) -> Self {
        let text = pattern!(r"\^\((-?\w+)\)")
            .replace_all(text, "^$1")
            .replace('`', "");
        Self {
            text: text.trim_start_matches("- ").into(),
            facts,
            is_inferred: false,
        }
    }

    fn inferred(facts: Vec<Fact>) -> Self {
        Self {
            is_inferred: true,
            ..Self::new("", Some(facts))
        }
    }
}

/// Programmers writes `1 ≤ s ≤ 20` for the length of a word.
fn with_lengths(plain: &str, names: &Names<'_>) -> String {
    let is_word = |it: &Value| {
        it.as_str()
            .is_some_and(|it| it.contains(char::is_alphabetic))
    };
    let words = (names.signature.parameters.iter()).filter(|it| it.seen.iter().any(is_word));
    words
        .map(|it| &it.names[0])
        .fold(plain.into(), |text, name| {
            text.replace(&format!("≤ {name} ≤"), &format!("≤ {name}.length ≤"))
        })
}

fn read_all<'a>(sentences: impl Iterator<Item = &'a str>, names: &Names<'_>) -> Option<Vec<Fact>> {
    Option::<Vec<_>>::from_iter(sentences.map(|it| read_sentence(it, names))).map(|it| it.concat())
}

fn read_sentence(sentence: &str, names: &Names<'_>) -> Option<Vec<Fact>> {
    let plain = wording::as_formula(sentence);
    if plain.contains(" && ") {
        return read_all(plain.split(" && "), names);
    } else if let Some(facts) = idioms::read(&plain, names) {
        return Some(facts);
    }
    // The `+1` belongs to the subscript.
    (!pattern!(r"_[a-z][-+]\d").is_match(&plain)).then_some(())?;
    if let Ok(relations) = formula::formula(&with_lengths(&plain, names)) {
        return Option::<Vec<_>>::from_iter(relations.iter().map(|it| names.resolve(it)))
            .map(|it| it.concat());
    }
    if pattern!(r"^\w+(\[[a-z*]\])?( ?==? ?|는 |은 )[\[(][\w, ]+[\])]( ?의? ?(형태|꼴)입니다)?$")
        .is_match(&plain)
    {
        return Some(names.clone().take_columns(&plain)).filter(|it| !it.is_empty());
    }
    if wording::forbids_nothing(&plain) {
        return Some(Vec::new());
    }
    prose::read(sentence, &plain, names).or_else(|| {
        let mut joints = [" and ", "且", "，", ", "].into_iter();
        let (first, second) = joints.find_map(|it| plain.split_once(it))?;
        formula::formula(first)
            .ok()
            .map(drop)
            .or(idioms::read(first, names).map(drop))?;
        read_all([first, second].into_iter(), names)
    })
}

/// The grammar is recursive, and no real item is longer.
fn is_short(text: &str) -> bool {
    text.len() < 2000 && text.matches('(').count() <= 12
}

fn read_item(text: &str, names: &Names<'_>) -> Option<Vec<Fact>> {
    is_short(text).then_some(())?;
    read_sentence(text, names).or_else(|| read_all(sentences(text), names))
}

fn take_definitions<'a>(names: &mut Names<'_>, texts: impl Iterator<Item = &'a String>) {
    let formulas = texts
        .filter(|it| is_short(it))
        .map(|it| wording::as_formula(it));
    let relations = Vec::from_iter(formulas.flat_map(|it| formula::formula(&it)).flatten());
    // One name may be defined by another that comes later.
    (relations.iter().chain(&relations)).for_each(|it| names.take_definition(it));
}

/// The statement's items, and then those of the user's rules.
pub fn read(statement: &Statement, rules: &str, signature: &Signature) -> [Vec<Item>; 2] {
    let (mut names, story) = (Names::new(signature), &statement.story);
    let plain = statement.items.iter().map(|it| wording::as_formula(it));
    let mut widths = names.take_columns(&Vec::from_iter(plain).join("\n"));
    widths.extend(names.take_columns(&story.replace('`', "").replace("의 원소는", "[*]는")));
    let sizes = story::sizes(story, &names);
    take_definitions(&mut names, statement.items.iter());
    take_definitions(&mut names, sizes.iter());

    // Some tools save `10^5` as `105`.
    let has_powers = statement.items.iter().any(|it| it.contains('^'));
    let is_flattened = |text: &str| !has_powers && pattern!(r"\b(10[3-9]|231)\b").is_match(text);
    let is_shifted = |it: &Fact| matches!(it, Fact::Item(..)) && story.contains("1-indexed");
    let stated = |text: &String| {
        let facts = read_item(text, &names).filter(|it| !it.iter().any(is_shifted));
        Item::new(text, facts.filter(|_| !is_flattened(text)))
    };
    let alone = |fact| Item::inferred(vec![fact]);
    let mut items = Vec::from_iter(widths.into_iter().map(alone));
    items.extend(statement.items.iter().map(stated));
    let sizes = sizes.iter().filter_map(|it| read_item(it, &names));
    items.extend(sizes.map(Item::inferred));
    items.extend(story::matrices(story, &names).into_iter().map(alone));
    let known = Vec::from_iter(items.iter().flat_map(|it| it.facts.iter().flatten()));
    let promised = story::items(story, &names, &known, |it| read_item(it, &names));
    items.extend(promised);

    let (typed, mut own_names) = (typed::items(rules), names.without_definitions());
    own_names.take_columns(rules);
    take_definitions(&mut own_names, typed.iter().map(|it| &it.1));
    own_names.inherit_definitions(&names);
    let given = typed
        .iter()
        .map(|(rule, text)| Item::new(rule, read_item(text, &own_names)));
    [items, given.collect()]
}
