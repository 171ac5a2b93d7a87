//! What has been learnt of a validator's input.

use super::rule::{Demand, Rule, Scope, demands};
use super::tape::Track;
use super::trace::{Role, Seen, Stretch, Trace};

/// A reading call of the validator, or one choice within that call's pattern.
#[derive(Clone, Debug)]
pub(super) struct Column {
    pub key: i64,
    pub site: usize,
    pub role: Role,
    pub name: String,
    pub is_free: bool,
    /// All its calls in a typical small input.
    pub typical: Stretch,
    /// Its largest value in that input.
    pub typical_value: i64,
    pub effect: Effect,
    /// A remedy that ties a count to another hides its effect, but leaves it a bound to reach.
    pub was_ever_size: bool,
    /// The counts that multiply its calls, each with its power.
    pub governors: Vec<(usize, i32)>,
    /// Those of them that each govern only a part of its calls, and so add up.
    pub addends: Vec<usize>,
    /// The columns that its upper bound follows.
    pub bounded_by: Vec<usize>,
    /// The columns that its lower bound follows.
    pub raised_by: Vec<usize>,
    /// The most that it can be when all else is large.
    pub most: i64,
    /// For a count that the validator leaves unlimited, the greatest that is known to occur.
    pub open_above: Option<i64>,
}

/// What a column's value does to the rest of the input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Effect {
    None,
    /// It chooses what is read next, like the kind of a query.
    Steers,
    /// It limits other columns, like a number of vertices.
    Bounds,
    /// The greater it is, the more is read.
    Counts,
}

impl Column {
    fn new(seen: &Seen) -> Self {
        let typical = seen.hull().unwrap_or_default();
        Self {
            key: seen.key,
            site: seen.site,
            role: seen.role,
            name: seen.name.clone(),
            is_free: seen.is_free,
            typical,
            typical_value: seen.largest,
            effect: match seen.role {
                Role::Length | Role::Rounds => Effect::Counts,
                Role::Branch => Effect::Steers,
                _ => Effect::None,
            },
            was_ever_size: false,
            governors: Vec::new(),
            addends: Vec::new(),
            bounded_by: Vec::new(),
            raised_by: Vec::new(),
            most: typical.high,
            open_above: None,
        }
    }

    pub fn has_values(&self) -> bool {
        !matches!(self.role, Role::Text | Role::End)
    }

    pub fn is_size(&self) -> bool {
        matches!(self.effect, Effect::Bounds | Effect::Counts)
    }

    pub fn is_listed(&self) -> bool {
        self.typical.calls > 1 || !self.governors.is_empty()
    }

    pub fn is_governed_by(&self, count: usize) -> bool {
        self.governors.iter().any(|&(other, _)| other == count)
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Format {
    /// In the order in which they were first met.
    pub columns: Vec<Column>,
    /// Whether the validator has hung or crashed when it read on after a failure.
    pub is_brittle: bool,
    /// Whether a typical run stops short of the end, so that some counts may pass for values.
    pub is_partly_surveyed: bool,
}

impl Format {
    /// Takes in the columns that a run met for the first time.
    pub fn absorb(&mut self, report: &Trace) {
        let new = report.columns.iter().skip(self.columns.len());
        self.columns.extend(new.map(Column::new));
    }

    /// The count that is read last before each of a column's lists.
    pub fn innermost_count(&self, column: usize) -> Option<usize> {
        let counts = self.columns[column].governors.iter().map(|it| it.0);
        counts.max_by_key(|&count| (self.columns[count].governors.len(), count))
    }

    /// The count that governs everything else, in which some other number is a count too.
    pub fn number_of_cases(&self) -> Option<usize> {
        let is_count = |it: &Column| it.effect == Effect::Counts;
        let outer = self.columns.iter().position(is_count)?;
        let mut others = (self.columns.iter().enumerate())
            .filter(|&(index, it)| {
                index != outer && it.typical.calls > 0 && it.role != Role::Branch
            })
            .map(|(_, it)| it);
        let is_inside = |it: &Column| it.is_governed_by(outer) && !it.bounded_by.contains(&outer);
        let has_counts = others
            .clone()
            .any(|it| is_count(it) && it.role == Role::Number);
        (has_counts && others.all(is_inside)).then_some(outer)
    }

    /// A column's part of a tape, as yet without values.
    pub fn track<'a>(&self, column: usize, rules: &'a [Rule]) -> Track<'a> {
        let count = self.innermost_count(column);
        let count = count.filter(|_| !self.columns[column].is_size());
        let mut track = Track {
            key: self.columns[column].key,
            scope: count.map_or(Scope::Whole, Scope::After),
            ..Track::default()
        };
        let to = &mut track.narrowing;
        for demand in demands(rules, column) {
            match demand {
                &Demand::Within(floor, ceiling) => {
                    (to.floor, to.ceiling) = (to.floor.max(floor), to.ceiling.min(ceiling));
                }
                &Demand::RoomFor(later) => {
                    to.inset = to.inset.max(1 + self.track(later, rules).narrowing.inset);
                }
                &Demand::Remainder { step, phase } => (to.step, to.phase) = (step, phase),
                &Demand::DiffersFrom(other) => to.differs_from = Some(other),
                &Demand::DependentBound(link) => to.links.push(link),
                Demand::Spelling(pattern) => track.spelling = Some(pattern),
                Demand::Ending(line) => track.ending = Some(line),
                &Demand::Scope(scope) => track.scope = scope,
                Demand::Scattered
                | Demand::Arranged(_)
                | Demand::Edges { .. }
                | Demand::DistinctPairs { .. } => {}
            }
        }
        track
    }

    /// What to call a column in a description.
    pub fn label(&self, column: usize) -> String {
        let site = self.columns[column].site;
        let name = match self.columns[site].name.as_str() {
            "" => format!("field {}", self.field_number(site)),
            name => name.to_owned(),
        };
        match self.columns[column].role {
            Role::Length => format!("length of {name}"),
            Role::Rounds => "cases".into(),
            _ => name,
        }
    }

    fn field_number(&self, site: usize) -> usize {
        let is_field = |column: &&Column| matches!(column.role, Role::Number | Role::Text);
        self.columns[..=site].iter().filter(is_field).count()
    }
}
