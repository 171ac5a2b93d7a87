//! Edits that follow an input's structure, so that what depends on a value changes with it.

use std::iter;

use super::Constraints;
use super::apply_edit::{Edit, replay};
use super::expr::{Int, bits, saturated};
use super::outline::Role;
use super::read::Entry;
use banrye_engine::input::Text;
use banrye_engine::input::edit::{Candidates, Pass, Passes, Place};

/// The edits of one part of an input, lazily.
type Edits<'a> = Box<dyn Iterator<Item = Edit> + 'a>;

#[derive(Clone, Copy)]
enum Kind {
    /// Drops runs of counted items, down to this share of them.
    Cuts {
        finest: usize,
    },
    Columns,
    Values,
}

struct Structural<'a>(&'a Constraints, Kind);

/// Edits that can halve the input go before those that walk it item by item.
pub(super) fn passes(constraints: &Constraints) -> Passes<'_, Text> {
    let kinds = [
        Kind::Cuts { finest: 16 },
        Kind::Columns,
        Kind::Cuts { finest: 256 },
        Kind::Values,
    ];
    let pass = |kind| Box::new(Structural(constraints, kind)) as Box<dyn Pass<Text>>;
    kinds.map(pass).into()
}

/// Past so many entries, single values are left to later rounds, when the input is shorter.
const MOST_VALUES_WALKED: usize = 300;

impl Structural<'_> {
    fn parts(&self, entries: &[Entry]) -> usize {
        match self.1 {
            Kind::Columns => self.0.program.fields.len(),
            Kind::Cuts { .. } => entries.len(),
            Kind::Values => entries.len().min(MOST_VALUES_WALKED),
        }
    }

    fn edits<'a>(&self, entries: &'a [Entry], part: usize) -> Edits<'a> {
        let outline = &self.0.outline;
        match (self.1, entries.get(part)) {
            (Kind::Columns, _) => column_edits(entries, part, outline.roles[part]),
            (Kind::Cuts { finest }, Some(Entry::Number(field, count)))
                if outline.roles[*field].is_size() =>
            {
                let spare = saturated(&(count - &outline.spans[*field].low)) as usize;
                Box::new(cuts(part, saturated(count) as usize, spare, finest))
            }
            (Kind::Values, Some(Entry::Number(field, value)))
                if matches!(outline.roles[*field], Role::Value | Role::Bound) =>
            {
                let simplest = outline.spans[*field].nearest(Int::ZERO);
                Box::new(nearer(value, simplest).map(move |value| Edit::Set { entry: part, value }))
            }
            _ => Box::new(iter::empty()),
        }
    }
}

/// All that can be spared, from either end; then halves, quarters and so on.
fn cuts(entry: usize, count: usize, spare: usize, finest: usize) -> impl Iterator<Item = Edit> {
    let spare = spare.min(count);
    let sizes = iter::successors(Some(count), |&size| (size > 1).then(|| size.div_ceil(2)));
    let sizes = sizes
        .skip(1)
        .take_while(move |&size| count / size <= finest);
    let runs = sizes
        .filter(move |&size| size <= spare)
        .flat_map(move |size| {
            let starts = (0..count).step_by(size).rev();
            starts.map(move |start| start.min(count - size)..start.saturating_add(size).min(count))
        });
    let boldest = [count - spare..count, 0..spare].into_iter();
    (boldest.chain(runs).filter(|items| !items.is_empty()))
        .map(move |items| Edit::Cut { entry, items })
}

fn column_edits(entries: &[Entry], field: usize, role: Role) -> Edits<'_> {
    let rank = move || {
        let values = entries.iter().filter_map(|entry| match entry {
            Entry::Number(of, value) if *of == field => Some(value.clone()),
            _ => None,
        });
        let mut values: Vec<Int> = values.collect();
        values.sort_unstable();
        values.dedup();
        Edit::Rank { field, values }
    };
    let flatten = iter::once(Edit::Flatten { field });
    match role {
        Role::Value => Box::new(flatten.chain(iter::once_with(rank))),
        Role::Letters | Role::Count => Box::new(flatten),
        _ => Box::new(iter::empty()),
    }
}

/// The simplest value, then ever smaller steps towards it.
fn nearer(value: &Int, simplest: Int) -> impl Iterator<Item = Int> {
    let distance = value - simplest;
    let halvings = 0..bits(&distance).min(128);
    halvings.map(move |halved| value - &distance / (Int::ONE << halved))
}

impl Pass<Text> for Structural<'_> {
    fn offer(
        &self,
        input: &Text,
        from: Place,
        may_go_on: &dyn Fn() -> bool,
        visit: &mut dyn FnMut(&mut Candidates<'_, Text>),
    ) {
        let entries = self
            .0
            .read(input)
            .map_or(Vec::new(), |reading| reading.entries);
        let edits = (from.part..self.parts(&entries)).flat_map(|part| {
            let done = if part == from.part { from.edit } else { 0 };
            let edits = self.edits(&entries, part).enumerate().skip(done);
            edits.map(move |(edit, what)| (Place { part, edit }, what))
        });
        let mut candidates = edits
            .take_while(|_| may_go_on())
            .filter_map(|(place, edit)| {
                let text = replay(&self.0.program, &entries, input.len(), &edit)?;
                self.0
                    .reads_back(&text)
                    .is_ok()
                    .then(|| (place, text.into()))
            });
        visit(&mut candidates);
    }
}
