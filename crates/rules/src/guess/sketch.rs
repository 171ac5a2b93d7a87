//! Guessed rules in a form that can be revised, and their text in the constraints language.

use std::collections::BTreeMap;

use super::layout::{ColumnId, Count, FORMULAS, LinearTerm, Part, Row, Table, number};

/// Few problems limit a count to less, and every brute force can bear it.
pub(super) const MODEST_COUNT: i128 = 8;

#[derive(Clone)]
pub(super) struct Sketch {
    pub parts: Vec<Part>,
    /// The kinds of each query.
    pub queries: BTreeMap<ColumnId, Vec<(String, Row)>>,
    pub columns: BTreeMap<ColumnId, Column>,
    /// Those that follow the whole input.
    pub conditions: Vec<String>,
    /// Whether the first value counts them.
    pub has_test_cases: bool,
}

#[derive(Clone, Default)]
pub(super) struct Column {
    pub name: String,
    /// A word's letters, as they stand in brackets.
    pub letters: Option<String>,
    pub places: usize,
    /// Of its values in units of the last place, or of a word's length.
    pub bounds: [i128; 2],
    /// Bounds that replace all others, such as a statement's.
    pub stated: [Option<String>; 2],
    pub habits: Vec<ObservedProperty>,
    /// Whether it counts or bounds other things.
    pub is_size: bool,
    /// How many lists and loops are around it.
    pub depth: usize,
}

/// What holds in all the samples, and so may be one of the problem's rules.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum ObservedProperty {
    /// Only these values occur, or only words of this pattern.
    Only(String),
    From(ColumnId),
    Equals(LinearTerm),
    AtLeast(LinearTerm),
    /// With whether the link is the only upper bound.
    AtMost(LinearTerm, bool),
    /// A tree's parents, each an earlier vertex. With the root's number.
    Parents(i128),
    Differs(ColumnId),
    NotZero,
    Parity(i128),
    /// A condition, and how many loops stand around it.
    Keeps(String, usize),
    Capitalised,
    /// A letter that each grid has exactly once.
    Once(char),
    /// Words that follow the range: `distinct`, `sorted` and the like.
    Order(String),
    // These belong to the first column of a loop, and speak of its rounds.
    RoundsDiffer,
    /// With the count of the vertices.
    Edges(ColumnId),
    Tree,
    /// `simple`, `connected` and the like.
    Graph(&'static str),
}

/// A statement of the rules, with the columns that it describes.
pub(super) struct Described {
    pub text: String,
    pub columns: Vec<ColumnId>,
}

impl Column {
    /// Counts of 1 and 2 are often ruled out, and one of 3 seldom.
    pub fn make_size(&mut self) {
        let [low, high] = self.bounds;
        self.is_size = true;
        self.bounds = [low.min(3), high.max(MODEST_COUNT)];
    }

    fn holds_parents(&self) -> bool {
        (self.habits.iter()).any(|it| matches!(it, ObservedProperty::Parents(_)))
    }

    /// Whether a word's length is an earlier value, or its values are listed.
    pub fn is_told_by_layout(&self) -> bool {
        let mut habits = self.habits.iter();
        habits.any(|it| {
            matches!(
                it,
                ObservedProperty::Equals(_) | ObservedProperty::Only(_) | ObservedProperty::From(_)
            )
        })
    }

    /// As an input has it.
    pub fn digits(&self, value: i128) -> String {
        let (sign, digits) = (if value < 0 { "-" } else { "" }, value.unsigned_abs());
        let mut text = format!("{sign}{digits:0>width$}", width = self.places + 1);
        if self.places > 0 {
            text.insert(text.len() - self.places, '.');
        }
        text
    }

    /// As the rules have it.
    pub fn spell(&self, value: i128) -> String {
        let text = self.digits(value);
        let head = text.trim_end_matches('0');
        match text.len() - head.len() {
            zeros @ 4.. if self.places == 0 => format!("{head}e{zeros}"),
            _ => text,
        }
    }
}

pub(super) fn quoted(text: &str) -> String {
    match text.contains('"') {
        true => format!("'{text}'"),
        false => format!("\"{text}\""),
    }
}

/// A token that is always the same.
fn constant(token: &str) -> String {
    number(token).map_or_else(|| quoted(token), |_| token.into())
}

impl Sketch {
    pub fn new(parts: Vec<Part>, table: &Table) -> Self {
        let kinds = |part| table.queries(part).map(|(key, row)| (key.into(), row));
        let queries = table.kinds.iter().map(|it| (it.0, kinds(it.0).collect()));
        Self {
            parts,
            queries: queries.collect(),
            columns: BTreeMap::new(),
            conditions: Vec::new(),
            has_test_cases: false,
        }
    }

    pub fn text(&self) -> String {
        let statements = self.statements().into_iter();
        Vec::from_iter(statements.map(|it| it.text)).join("; ")
    }

    pub fn statements(&self) -> Vec<Described> {
        let mut statements = self.block(&self.parts, 0);
        statements.extend(self.conditions.iter().map(|text| Described {
            text: text.clone(),
            columns: Vec::new(),
        }));
        statements
    }

    /// Whether a column is one end of a graph's edges.
    pub fn is_end(&self, id: ColumnId) -> bool {
        let mut habits = self
            .columns
            .range(id.saturating_sub(1)..=id)
            .flat_map(|it| &it.1.habits);
        habits.any(|habit| matches!(habit, ObservedProperty::Edges(_)))
    }

    /// A word stands for its length.
    pub fn term(&self, id: ColumnId) -> String {
        let Column { name, letters, .. } = &self.columns[&id];
        match letters {
            Some(_) => format!("len({name})"),
            None => name.clone(),
        }
    }

    fn link(&self, link: LinearTerm) -> String {
        let term = self.term(link.column);
        match (link.times, link.plus) {
            (1, 0) => term,
            (1, plus) => format!("{term}{plus:+}"),
            (times, 0) => format!("{times}*{term}"),
            (times, plus) => format!("{times}*{term}{plus:+}"),
        }
    }

    fn count(&self, count: &Count, depth: usize) -> String {
        match *count {
            Count::Fixed(count) => count.to_string(),
            Count::Of(link) => self.link(link),
            Count::Product(one, other) => format!("{}*{}", self.term(one), self.term(other)),
            Count::Sum(one, other) => format!("{}+{}", self.term(one), self.term(other)),
            Count::Formula(column, nth) => FORMULAS[nth].0.replace('n', &self.term(column)),
            Count::Round => round_name(depth - 1),
            Count::Until(_, column) => self.bounds(column).join(".."),
        }
    }

    pub fn bounds(&self, id: ColumnId) -> [String; 2] {
        let column = &self.columns[&id];
        let [mut low, mut high] = column.bounds.map(|bound| column.spell(bound));
        if (column.habits.iter()).any(|it| matches!(it, ObservedProperty::AtMost(_, true))) {
            high.clear();
        }
        for habit in &column.habits {
            match *habit {
                ObservedProperty::Equals(link) => [low, high] = [self.link(link), self.link(link)],
                ObservedProperty::AtMost(link, _) if high.is_empty() => high = self.link(link),
                ObservedProperty::AtMost(link, _) => {
                    high = format!("min({}, {high})", self.link(link))
                }
                ObservedProperty::Parents(root) => {
                    high = round_name(column.depth - 1) + if root == 0 { "-1" } else { "" };
                    low = root.to_string();
                }
                ObservedProperty::AtLeast(link) => {
                    let least = self.columns[&link.column].bounds[0] + link.plus;
                    low = match least >= column.bounds[0] {
                        true => self.link(link),
                        false => format!("max({}, {low})", self.link(link)),
                    };
                }
                _ => {}
            }
        }
        let [stated_low, stated_high] = column.stated.clone();
        [stated_low.unwrap_or(low), stated_high.unwrap_or(high)]
    }

    pub fn domain(&self, id: ColumnId) -> String {
        let (column, [low, high]) = (&self.columns[&id], self.bounds(id));
        let range = match low == high {
            true => low.clone(),
            false => format!("{low}..{high}"),
        };
        let mut domain = match &column.letters {
            Some(letters) if range == "1" => format!("[{letters}]"),
            Some(letters) => format!("[{letters}]{{{range}}}"),
            None => range,
        };
        let less_one = |it: &str| {
            it.parse()
                .map_or(format!("{it}-1"), |it: i128| (it - 1).to_string())
        };
        for habit in column.habits.iter().rev() {
            domain = match habit {
                ObservedProperty::Only(values) => values.clone(),
                ObservedProperty::From(list) => format!("from {}", self.columns[list].name),
                ObservedProperty::NotZero if low == "-1" => format!("-1 | 1..{high}"),
                ObservedProperty::NotZero => format!("{low}..-1 | 1..{high}"),
                ObservedProperty::Capitalised => {
                    format!("[A-Z][a-z]{{{}..{}}}", less_one(&low), less_one(&high))
                }
                _ => continue,
            };
        }
        for habit in &column.habits {
            if let ObservedProperty::Order(order) = habit {
                domain = format!("{domain} {order}");
            }
        }
        domain
    }

    /// The line, and the conditions that follow it.
    fn row(&self, row: &Row, key: Option<&str>, depth: usize) -> Described {
        let mut items = Vec::from_iter(key.map(constant));
        let (mut conditions, mut columns) = (String::new(), Vec::new());
        for id in row.first..row.first + row.singles + usize::from(row.list.is_some()) {
            let Some(column) = self.columns.get(&id) else {
                continue;
            };
            let (name, domain) = (&column.name, self.domain(id));
            let list = row.list.as_ref().filter(|_| id == row.first + row.singles);
            items.push(match list {
                Some(count) if column.holds_parents() => {
                    let (place, count) = (round_name(depth), self.count(count, depth));
                    format!("{name}[{place} in 1..{count}]: {domain}")
                }
                Some(count) => format!("{name}[{}]: {domain}", self.count(count, depth)),
                None => format!("{name}: {domain}"),
            });
            if let Some(Count::Until(last, count)) = list {
                items.extend(last.iter().map(|it| constant(it)));
                columns.push(*count);
            }
            conditions.extend(column.habits.iter().filter_map(|habit| match habit {
                ObservedProperty::Differs(other) => {
                    Some(format!("; require {} != {name}", self.term(*other)))
                }
                ObservedProperty::Parity(parity) => {
                    Some(format!("; require {name} % 2 == {parity}"))
                }
                _ => None,
            }));
            columns.push(id);
        }
        let line = if items.is_empty() {
            quoted("")
        } else {
            items.join(", ")
        };
        let text = line + &conditions;
        Described { text, columns }
    }

    fn block(&self, parts: &[Part], depth: usize) -> Vec<Described> {
        let statement = |part: &Part| match part {
            Part::Row(row) => self.row(row, None, depth),
            Part::Text(id) => Described {
                text: format!("{}: {}", self.columns[id].name, self.domain(*id)),
                columns: vec![*id],
            },
            Part::Query(id) => {
                let kinds = self.queries[id].iter();
                let rows = Vec::from_iter(kinds.map(|(key, row)| self.row(row, Some(key), depth)));
                let is_choice = rows.len() > 1;
                let Described { text, columns } = joined(rows, " } or { ");
                let text = if is_choice {
                    format!("either {{ {text} }}")
                } else {
                    text
                };
                Described { text, columns }
            }
            Part::Repeat(count, body) => self.repeat(count, body, depth),
        };
        let with_conditions = |mut described: Described| {
            for habit in (described.columns.iter()).flat_map(|id| &self.columns[id].habits) {
                if let ObservedProperty::Keeps(condition, own) = habit
                    && *own == depth
                {
                    described.text += &format!("; require {condition}");
                }
            }
            described
        };
        parts.iter().map(statement).map(with_conditions).collect()
    }

    fn repeat(&self, count: &Count, body: &[Part], depth: usize) -> Described {
        let Described { text, mut columns } = joined(self.block(body, depth + 1), "; ");
        let first = columns.first().map(|id| &self.columns[id]);
        let habits = first
            .filter(|_| matches!(body, [Part::Row(_)]))
            .map_or(&[][..], |it| &it.habits);
        let rounds = self.count(count, depth);
        let is_numbered =
            |part: &Part| matches!(part, Part::Row(row) if row.list == Some(Count::Round));
        let vertices = habits.iter().find_map(|habit| match habit {
            ObservedProperty::Edges(vertices) => Some(self.term(*vertices)),
            _ => None,
        });
        let head = match vertices {
            Some(vertices) if habits.contains(&ObservedProperty::Tree) => {
                format!("tree {vertices}")
            }
            Some(vertices) => {
                let traits = habits.iter().filter_map(|habit| match habit {
                    ObservedProperty::Graph(word) => Some(format!(" {word}")),
                    _ => None,
                });
                format!("graph {vertices}, {rounds}{}", String::from_iter(traits))
            }
            None if body.iter().any(is_numbered) || first.is_some_and(Column::holds_parents) => {
                format!("repeat {} in 1..{rounds}", round_name(depth))
            }
            None if habits.contains(&ObservedProperty::RoundsDiffer) => {
                format!("repeat {rounds} distinct")
            }
            None => format!("repeat {rounds}"),
        };
        let mut text = format!("{head} {{ {text} }}");
        for column in columns.iter().map(|id| &self.columns[id]) {
            for habit in column.habits.iter().filter(|_| column.depth == depth + 1) {
                if let ObservedProperty::Once(letter) = habit {
                    let letter = quoted(&letter.to_string());
                    text += &format!("; require count({}, {letter}) == 1", column.name);
                }
            }
        }
        if let Count::Until(last, column) = count {
            columns.push(*column);
            if !last.is_empty() {
                text += &format!(
                    "; {}",
                    Vec::from_iter(last.iter().map(|it| constant(it))).join(", ")
                );
            }
        }
        Described { text, columns }
    }
}

fn round_name(depth: usize) -> String {
    "i".repeat(depth + 1)
}

fn joined(statements: Vec<Described>, between: &str) -> Described {
    let (texts, columns): (Vec<_>, Vec<_>) = statements
        .into_iter()
        .map(|it| (it.text, it.columns))
        .unzip();
    Described {
        text: texts.join(between),
        columns: columns.concat(),
    }
}
