//! What a statement, or a user, says that the arguments are.

mod formula;
mod idioms;
mod names;
mod prose;
mod story;
pub mod term;
pub mod typed;
mod wording;

use crate::pattern::pattern;
use crate::signature::{Parameter, Signature};
use crate::statement::Statement;
use names::Names;
use term::{Place, Relation};

#[derive(Clone, Debug, PartialEq)]
pub enum Fact {
    Relation(Relation<Place>),
    /// Of every string or character in a parameter.
    Letters(usize, String),
    OneOf(Place, Vec<String>),
    Has(Place, Property),
    /// The most that are made on a class.
    Calls(i128),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Property {
    /// Of a length: it is the same for every row.
    Uniform,
    Distinct,
    /// Of rows, by their first two columns.
    DistinctPairs,
    Sorted,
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
        matches!(
            self,
            Self::Tree | Self::NoLoops | Self::Simple | Self::Connected | Self::Acyclic
        )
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
    let has_letters = |it: &&Parameter| {
        it.of.depth == 0
            && it.seen.iter().any(|it| {
                it.as_str()
                    .is_some_and(|it| it.contains(char::is_alphabetic))
            })
    };
    let words = names.signature.parameters.iter().filter(has_letters);
    words.fold(plain.into(), |text, it| {
        text.replace(
            &format!("≤ {} ≤", it.names[0]),
            &format!("≤ {}.length ≤", it.names[0]),
        )
    })
}

fn read_sentence(sentence: &str, names: &Names<'_>) -> Option<Vec<Fact>> {
    let plain = wording::as_formula(sentence);
    if let Some(facts) = idioms::read(&plain, names) {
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
        let (first, second) = [" and ", " && ", "且", "，", ", "]
            .iter()
            .find_map(|it| plain.split_once(it))?;
        formula::formula(first).ok()?;
        Some([read_sentence(first, names)?, read_sentence(second, names)?].concat())
    })
}

fn read_item(text: &str, names: &Names<'_>) -> Option<Vec<Fact>> {
    // The grammar is recursive, and no real item is so long.
    (text.len() < 2000 && text.matches('(').count() <= 12).then_some(())?;
    read_sentence(text, names).or_else(|| {
        let each = wording::sentences(text).map(|it| read_sentence(it, names));
        Option::<Vec<_>>::from_iter(each).map(|it| it.concat())
    })
}

fn take_definitions<'a>(names: &mut Names<'_>, texts: impl Iterator<Item = &'a String>) {
    let texts = texts.filter(|it| it.len() < 2000 && it.matches('(').count() <= 12);
    let relations = Vec::from_iter(
        texts
            .flat_map(|it| formula::formula(&wording::as_formula(it)))
            .flatten(),
    );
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
    let stated = statement
        .items
        .iter()
        .map(|it| Item::new(it, read_item(it, &names).filter(|_| !is_flattened(it))));
    let mut items = Vec::from_iter(
        widths
            .into_iter()
            .map(|it| Item::inferred(vec![it]))
            .chain(stated),
    );
    items.extend(
        sizes
            .iter()
            .filter_map(|it| read_item(it, &names))
            .map(Item::inferred),
    );
    items.extend(
        story::matrices(story, &names)
            .into_iter()
            .map(|it| Item::inferred(vec![it])),
    );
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
