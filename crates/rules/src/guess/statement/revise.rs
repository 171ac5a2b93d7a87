//! Puts a statement's names and bounds in place of guessed ones, where the samples obey them.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex_lite::{Captures, Regex};

use super::align::fits;
use super::bounds::{Bound, Facts, VARIABLE, Variable};
use super::numerals::{UNREAD, regex};
use crate::constraints::Constraints;
use crate::constraints::grammar::KEYWORDS;
use crate::guess::Guess;
use crate::guess::columns::name_the_rest;
use crate::guess::layout::ColumnId;
use crate::guess::sketch::ObservedProperty;

/// A habit of the samples stays only if the statement has one of these words.
const PROMISES: [(&str, &str); 10] = [
    ("differs", "≠|\\\\ne|!=|서로 다른"),
    (
        "distinct",
        "distinct|permutation|unique|different|[Nn]o two|서로 다|모두 다|중복|순열|같은 .{0,20}(?:없|않)|相異|異な|順列|≠|neq",
    ),
    (
        "sorted",
        "sorted|creasing|ascending|오름차순|정렬되|증가하는 순|昇順|[<≤] ?\\.\\.\\.",
    ),
    (
        "connected",
        "connected|reach|연결|이동할 수|갈 수|경로|連結",
    ),
    (
        "simple",
        "simple|[Nn]o (?:multi|parallel|self|loop|dup|two)|not (?:contain|have) |at most on[ec]|distinct|단순|중복|하나|한 ?[개번]|1개|두 ?번|単純|相異",
    ),
    ("symmetric", "symmetric|both|대칭|양방향|무방향|対称|j, ?i"),
    (
        "diagonal",
        "diagonal|itself|distance|대각|자기|거리|비용|i, ?i\\b|ii\\b",
    ),
    (
        "same length",
        "same length|equal length|길이[가는] (?:서로 |모두 )?같|같은 길이|長さ[がは]等し",
    ),
    ("parity", "even|odd|짝수|홀수|偶数|奇数"),
    (
        "graph",
        "graph|tree|edge|road|그래프|트리|간선|도로|연결|관계|グラフ|木|辺|道",
    ),
];
const ALPHABETS: [(&str, &str); 2] = [
    ("lower.?case|소문자|小文字", "a-z"),
    ("upper.?case|capital|대문자|大文字", "A-Z"),
];

pub(super) fn revise(facts: &Facts, guess: &mut Guess, named: BTreeMap<ColumnId, &Variable>) {
    let original = guess.sketch.clone();
    for (id, column) in &mut guess.sketch.columns {
        let name = named.get(id).map(|it| it.name.replace('\'', "_"));
        column.name = name
            .filter(|it| !KEYWORDS.contains(&&*it.to_lowercase()))
            .unwrap_or_default();
    }
    name_the_rest(&mut guess.sketch);
    let mut reviser = Reviser {
        facts,
        guess,
        named,
    };
    let ids = Vec::from_iter(original.columns.keys().copied());
    for &id in &ids {
        reviser.drop_chance(id);
        reviser.add_promises(id);
    }
    let mut from = 0;
    for id in ids {
        from = reviser.bound(id, from);
    }
    for (term, limit) in &facts.sums {
        let Some((term, limit)) = reviser.translated(term).zip(reviser.translated(limit)) else {
            continue;
        };
        reviser
            .guess
            .sketch
            .conditions
            .push(format!("require sum({term}) <= {limit}"));
        if !reviser.guess.holds_quickly() {
            reviser.guess.sketch.conditions.pop();
        }
    }
    if Constraints::parse(&guess.text()).is_err() {
        guess.sketch = original;
    }
}

struct Reviser<'a> {
    facts: &'a Facts,
    guess: &'a mut Guess,
    named: BTreeMap<ColumnId, &'a Variable>,
}

impl<'a> Reviser<'a> {
    fn drop_chance(&mut self, id: ColumnId) {
        let facts = self.facts;
        let is_promised = |what: &str| {
            PROMISES
                .iter()
                .all(|it| !what.starts_with(it.0) || facts.mentions(it.1))
        };
        let sketch = &self.guess.sketch;
        let words = sketch.columns.iter().filter(|it| it.1.letters.is_some());
        let (is_end, words) = (sketch.is_end(id), Vec::from_iter(words.map(|it| *it.0)));
        self.guess.change(id, |column| {
            column.habits.retain(|habit| match habit {
                ObservedProperty::Equals(link) if words.contains(&link.column) => {
                    column.depth > 0 || is_promised("same length")
                }
                ObservedProperty::Order(word) => is_promised(word),
                ObservedProperty::Graph(word) => is_promised(word) && *word != "directed acyclic",
                ObservedProperty::Edges(_) => is_promised("graph"),
                ObservedProperty::RoundsDiffer => is_promised("distinct"),
                ObservedProperty::Differs(_) => {
                    is_promised("differs") || (is_end && is_promised("graph"))
                }
                ObservedProperty::Parity(_) => is_promised("parity"),
                _ => true,
            });
            let stated = ALPHABETS
                .iter()
                .filter(|it| facts.mentions(it.0))
                .map(|it| it.1);
            let stated = String::from_iter(stated);
            if let Some(letters) = &mut column.letters
                && !stated.is_empty()
                && letters
                    .chars()
                    .all(|it| it.is_ascii_alphabetic() || it == '-')
            {
                *letters = stated;
            }
        });
    }

    /// What the statement says of this very name, which a few samples may not show.
    fn add_promises(&mut self, id: ColumnId) {
        let Some(name) = self.named.get(&id).map(|it| regex_lite::escape(&it.name)) else {
            return;
        };
        let is = |words| format!(r"(?m)(?:^|[.,(] ?){name} ?(?:is (?:an )?|[은는は] ?)(?:{words})");
        let distinct = format!(
            r"(?:distinct|different) (?:[a-z-]+ ){{1,2}}{name}_[01],|\b{name}_\w+ (?:are (?:all |pairwise )*(?:distinct|different)|[은는] (?:모두 |서로 )+다르)"
        );
        for (habit, promise) in [
            (ObservedProperty::Parity(0), is("even|짝수|偶数")),
            (ObservedProperty::Parity(1), is("odd|홀수|奇数")),
            (ObservedProperty::Order("distinct".into()), distinct),
        ] {
            if self.facts.mentions(&promise)
                && !self.guess.sketch.columns[&id].habits.contains(&habit)
            {
                self.guess.change(id, |column| column.habits.push(habit));
            }
        }
    }

    /// A formula of the statement in the names of the rules, if all its variables have columns.
    fn translated(&self, formula: &str) -> Option<String> {
        let term = |variable: &str| {
            let (name, _) = self.facts.name_of(variable);
            let (&id, _) = self.named.iter().find(|it| it.1.name == name)?;
            Some(self.guess.sketch.term(id))
        };
        static NAMES: LazyLock<Regex> =
            LazyLock::new(|| regex(&format!(r"\|{VARIABLE}\||{VARIABLE}")));
        let mut is_known = true;
        let text = NAMES.replace_all(formula, |it: &Captures| {
            let factors = || {
                it[0]
                    .chars()
                    .map(|it| term(&it.to_string()))
                    .collect::<Option<Vec<_>>>()
            };
            let is_syntax = ["min", "max"].contains(&&it[0])
                || it[0]
                    .strip_prefix('e')
                    .is_some_and(|it| it.parse::<u8>().is_ok());
            let known = term(&it[0])
                .or_else(|| is_syntax.then(|| it[0].into()))
                .or_else(|| Some(factors()?.join("*")));
            is_known &= known.is_some();
            known.unwrap_or_default()
        });
        let text = text.replace(' ', "");
        is_known.then_some(text)
    }

    fn state(&mut self, id: ColumnId, side: usize, bound: &Bound) -> bool {
        let Some(formula) = self.translated(&bound.formula) else {
            return false;
        };
        let column = &self.guess.sketch.columns[&id];
        // As a bound of whole numbers, `2.500` may as well have a separator of thousands.
        if column.places == 0 && formula.contains('.') && !formula.contains(['*', 'e']) {
            return false;
        }
        let step = i128::from(bound.is_strict) * [1, -1][side];
        let formula = match formula.parse::<i128>() {
            Ok(value) if column.places < 10 && value.abs() < 1 << 90 => {
                column.spell(value * 10_i128.pow(column.places as u32) + step)
            }
            _ if step == 0 => formula,
            _ => format!("{formula}{step:+}"),
        };
        self.guess.change(id, |column| {
            column.stated[side] = Some(formula);
            let is_word = column.letters.is_some();
            column.habits.retain(|it| match it {
                ObservedProperty::Equals(_) | ObservedProperty::Only(_) => is_word,
                other => *other != ObservedProperty::NotZero,
            });
        })
    }

    /// Bounds without a name that suit a column. They are taken in order, from a place in the
    /// text on, and the last may speak of several columns.
    fn nameless(&self, id: ColumnId, from: usize, needs_upper: bool) -> [Option<&'a Variable>; 2] {
        let column = &self.guess.sketch.columns[&id];
        // A count's own sentence comes before that of what it counts.
        let mut counted = (self.named.range(id + 1..))
            .filter(|it| column.is_size && self.guess.sketch.columns[it.0].depth > column.depth);
        let end = counted.find_map(|it| it.1.at);
        let suits = |it: &&Variable| {
            let is_signed = it.bounds[0].iter().any(|it| it.formula.starts_with('-'));
            it.name.is_empty()
                && (it.is_length == column.letters.is_some() || column.is_size || it.is_magnitude)
                && !(self.guess.sketch.is_end(id) || column.is_size && is_signed)
                && !(needs_upper && it.bounds[1].is_empty())
                && end.is_none_or(|end| it.at < Some(end))
                && fits(it, self.guess, id)
        };
        let suitable = Vec::from_iter(self.facts.variables.iter().filter(suits));
        let (earlier, later) = suitable.split_at(suitable.partition_point(|it| it.at < Some(from)));
        let is_shared = column.depth > 0 || !self.named.contains_key(&id);
        [later.first(), earlier.last().filter(|_| is_shared)].map(|it| it.copied())
    }

    /// Returns the place in the text from which the next column's bounds are looked for.
    fn bound(&mut self, id: ColumnId, from: usize) -> usize {
        let (own, column) = (
            self.named.get(&id).copied(),
            &self.guess.sketch.columns[&id],
        );
        let (is_word, from) = (
            column.letters.is_some(),
            own.and_then(|it| it.at).unwrap_or(from),
        );
        if is_word && column.is_told_by_layout() {
            return from;
        }
        let has_upper = own.is_some_and(|it| !it.bounds[1].is_empty());
        let [later, earlier] = self.nameless(id, from, !has_upper);
        let nameless = later.or(earlier);
        let mut has_unread = [false; 2];
        for subject in own.into_iter().chain(nameless) {
            for side in [1, 0] {
                // No other bound may stand in for one that could not be read.
                has_unread[side] |= subject.bounds[side]
                    .iter()
                    .any(|it| it.formula.contains(UNREAD));
                let is_open = self.guess.sketch.columns[&id].stated[side].is_none();
                let _ = is_open
                    && !has_unread[side]
                    && subject.bounds[side]
                        .iter()
                        .any(|it| self.state(id, side, it));
            }
            if !has_unread[0]
                && let [None, Some(high)] = self.guess.sketch.columns[&id].stated.clone()
                && (is_word || subject.is_magnitude)
            {
                let low = if is_word {
                    "1".into()
                } else {
                    format!("-{high}")
                };
                self.guess.change(id, |column| column.stated[0] = Some(low));
            }
        }
        // This is no stated bound, so the line stays marked.
        self.guess.change(id, |column| {
            if column.is_size && column.stated[1].is_some() {
                column.bounds[0] = column.bounds[0].min(1);
            }
        });
        let taken = later.and_then(|it| it.at).filter(|_| !has_upper);
        taken.map_or(from, |at| at + 1)
    }
}
