//! Makes rules of as many of a statement's items as the constraints language can state.

mod bounds;
mod writer;

use crate::error::FunctionError;
use crate::facts::term::{Place, Term};
use crate::facts::{self, Fact, Item};
use crate::layout::Layout;
use crate::signature::{Calls, Signature};
use crate::statement::Statement;
use crate::types::{Base, at_level, length_of};
use banrye_rules::constraints::Constraints;
use bounds::Bounds;
use writer::{Edges, Writer};

pub struct Rules {
    /// In the constraints language.
    pub text: String,
    pub layout: Layout,
    /// The sentences that were left out, and the quantities that have no bound.
    pub unread: Vec<String>,
    pub unbounded: Vec<String>,
    /// The statement's sentences that were read.
    pub read: Vec<String>,
    /// Those that were not, and that the user's rules stand for.
    pub settled: Vec<String>,
}

/// Rules for these facts, if they can be stated, satisfied, and hold for these examples.
fn attempt(
    signature: &Signature,
    facts: &[Fact],
    edges: Edges,
    examples: &[Calls],
) -> Option<Rules> {
    let bounds = Bounds::new(signature, facts);
    let mut writer = Writer::new(&bounds, edges);
    let (text, slots) = writer.write()?;
    let layout = Layout {
        signature: signature.clone(),
        slots,
    };
    let admits_all = |rules: Constraints| {
        examples
            .iter()
            .try_for_each(|it| rules.admits(&layout.text_of(it)))
    };
    let tried = Constraints::parse(&text).and_then(admits_all);
    tried
        .inspect_err(|error| tracing::debug!(%error, text, "these rules do not serve"))
        .ok()?;
    Some(Rules {
        text,
        layout,
        unread: Vec::new(),
        unbounded: writer.unbounded.into_iter().collect(),
        read: Vec::new(),
        settled: Vec::new(),
    })
}

fn facts_of(items: &[Item]) -> Vec<Fact> {
    (items.iter().flat_map(|it| it.facts.clone()).flatten()).collect()
}

/// Keeps each item with which the rules still serve, and marks the others as unread.
fn keep_what_serves(
    items: &mut [Item],
    attempt: impl Fn(&[Item]) -> Option<Rules>,
) -> Option<Rules> {
    if let Some(rules) = attempt(items) {
        return Some(rules);
    }
    let mut left_out = Vec::from_iter(items.iter_mut().map(|it| it.facts.take()));
    let mut rules = attempt(items);
    // An item may need a later one, as a graph needs the bounds of its vertices.
    for at in (0..items.len()).chain(0..items.len()) {
        if left_out[at].is_some() {
            items[at].facts = left_out[at].take();
            match attempt(items) {
                Some(better) => rules = Some(better),
                None => left_out[at] = items[at].facts.take(),
            }
        }
    }
    rules
}

/// A list of strings of one letter each is a list of characters, which some languages lack.
fn find_characters(signature: &mut Signature, facts: &[Fact]) {
    for (at, parameter) in signature.parameters.iter_mut().enumerate() {
        let (depth, length) = (parameter.of.depth, Place::length(at, parameter.of.depth));
        let strings = Vec::from_iter(parameter.seen.iter().flat_map(|it| at_level(it, depth)));
        let says_more = |fact: &Fact| match fact {
            Fact::Relation(it) => it.quantities().iter().any(|it| *it.0 == length),
            Fact::OneOf(place, _) => place.parameter == at,
            _ => false,
        };
        let are_letters = !strings.is_empty() && strings.iter().all(|it| length_of(it) == 1);
        if parameter.of.base == Base::Text && are_letters && !facts.iter().any(says_more) {
            parameter.of.base = Base::Letter;
        }
    }
}

/// What a fact sets by itself: which ends of a quantity's range, or a parameter's letters.
fn constants_set(fact: &Fact) -> Vec<(Place, usize)> {
    match fact {
        Fact::Relation(relation) => match relation.quantities()[..] {
            [(place, false)] => {
                let ends = relation.bounds_of(place, &Term::Number(1));
                Vec::from_iter(
                    (0..2)
                        .filter(|&at| ends[at].is_some())
                        .map(|at| (*place, at)),
                )
            }
            _ => Vec::new(),
        },
        Fact::Letters(parameter, _) => vec![(Place::value(*parameter, usize::MAX), 0)],
        _ => Vec::new(),
    }
}

fn is_about(fact: &Fact, parameter: usize) -> bool {
    match fact {
        Fact::Relation(it) => it.quantities().iter().any(|it| it.0.parameter == parameter),
        Fact::Letters(own, _) | Fact::Item(own, ..) | Fact::Count(own, ..) => *own == parameter,
        Fact::OneOf(place, _) | Fact::Has(place, _) => place.parameter == parameter,
        Fact::Calls(_) => false,
    }
}

impl Rules {
    /// The user's `given` rules replace the statement's numbers, and its other facts still hold.
    /// Rules that describe every parameter also settle what could not be read.
    pub fn of(
        mut signature: Signature,
        statement: &Statement,
        examples: &[Calls],
        given: &str,
    ) -> Result<Self, FunctionError> {
        let [stated, own] = facts::read(statement, given, &signature);
        find_characters(
            &mut signature,
            &[facts_of(&stated), facts_of(&own)].concat(),
        );
        let [mut stated, mut own] = facts::read(statement, given, &signature);
        let edges = Edges::of(&statement.story);
        let names = Vec::from_iter(signature.parameters.iter().map(|it| &*it.names[0])).join(", ");
        let refusal = |rule: &str, why: &str| FunctionError::BadRule {
            rule: rule.into(),
            why: why.into(),
            names: names.clone(),
        };
        if let Some(item) = own.iter().find(|it| it.facts.is_none()) {
            return Err(refusal(&item.text, ""));
        }
        // An example that no rules admit, for a letter outside ASCII, still runs.
        let mut rules = [examples, &[]].into_iter().find_map(|examples| {
            let mut items = stated.clone();
            let rules = keep_what_serves(&mut items, |it| {
                attempt(&signature, &facts_of(it), edges, examples)
            })?;
            stated = items;
            Some(rules)
        });
        let own_facts = facts_of(&own);
        if !own.is_empty() {
            let replaced = Vec::from_iter(own_facts.iter().flat_map(constants_set));
            let mut kept = facts_of(&stated);
            kept.retain(|it| !constants_set(it).iter().any(|it| replaced.contains(it)));
            let with_kept = |own: &[Item]| [facts_of(own), kept.clone()].concat();
            rules = keep_what_serves(&mut own, |it| {
                attempt(&signature, &with_kept(it), edges, &[])
            });
            if let Some(item) = own.iter().find(|it| it.facts.is_none()) {
                return Err(refusal(
                    &item.text,
                    ": no input was found that obeys it and the other rules",
                ));
            }
        }
        let mut rules =
            rules.ok_or_else(|| refusal(given, ": no rules can describe these types"))?;
        let is_settled = !own.is_empty()
            && (0..signature.parameters.len())
                .all(|at| own_facts.iter().any(|it| is_about(it, at)));
        for item in stated.into_iter().filter(|it| !it.is_inferred) {
            match item.facts {
                Some(_) => rules.read.push(item.text),
                None if is_settled => rules.settled.push(item.text),
                None => rules.unread.push(item.text),
            }
        }
        Ok(rules)
    }
}
