//! Makes a walk's choices from shapes.

use rand::RngExt;

use super::column::{Column, uniform};
use super::quota::{Quota, plant};
use super::{Random, words};
use crate::constraints::Constraints;
use crate::constraints::error::Breach;
use crate::constraints::expr::{Expr, Int, bits, saturated};
use crate::constraints::forecast::Forecast;
use crate::constraints::interval::Span;
use crate::constraints::program::{Either, Field, FieldId, Graph, Kind, Number, Step, Word, visit};
use crate::constraints::state::State;
use crate::constraints::walk::Chooser;
use crate::shapes::Position;
use banrye_engine::input::drawn::LARGEST_FILE;

/// Attempts at one round or branch. From the third on, values ignore their shapes.
const ATTEMPTS: u64 = 12;
/// Questions that one search for an acceptable value may ask.
const PATIENCE: usize = 3000;

pub(super) struct Drawer<'a> {
    constraints: &'a Constraints,
    columns: Vec<Column>,
    quotas: Vec<Quota<'a>>,
    /// The values of a loop that were drawn together: distinct, sorted, or the ends of edges.
    prepared: Vec<Vec<Int>>,
    /// The same for words that must be in order.
    sorted_words: Vec<Vec<Vec<u8>>>,
    /// The failed attempts at the current round of each loop.
    failures: Vec<u64>,
    /// Looking ahead is slow, so inside loops it begins only once a round has failed.
    looks_ahead: bool,
    /// How many more may be asked, in this attempt and the later ones.
    questions: &'a mut u64,
    /// What to say of each field, where its column cannot tell.
    notes: Vec<Option<String>>,
    random: Random,
}

impl<'a> Drawer<'a> {
    pub fn new(
        constraints: &'a Constraints,
        columns: Vec<Column>,
        questions: &'a mut u64,
        mut random: Random,
    ) -> Self {
        let (totals, outline) = (&constraints.program.totals, &constraints.outline);
        let quota = |(nth, condition): &'a (usize, Expr)| {
            Quota::new(&totals[*nth], condition, &outline.spans, &mut random)
        };
        Self {
            constraints,
            quotas: outline.quotas.iter().map(quota).collect(),
            prepared: vec![Vec::new(); columns.len()],
            sorted_words: vec![Vec::new(); columns.len()],
            notes: vec![None; columns.len()],
            columns,
            failures: Vec::new(),
            looks_ahead: false,
            questions,
            random,
        }
    }

    pub fn describe(&self) -> String {
        let fields = self.constraints.program.fields.iter();
        let parts = (fields.zip(&self.columns).zip(&self.notes)).map(|((field, column), note)| {
            let name = &field.name;
            match column {
                _ if name.is_empty() || name == "len()" => None,
                _ if note.is_some() => note.clone(),
                Column::Count(.., Some(most)) => Some(format!("{name} up to {most}")),
                Column::Numbers(numbers) => Some(format!("{name} {}", numbers.describe())),
                _ => None,
            }
        });
        let mut parts: Vec<String> = parts.flatten().collect();
        parts.dedup();
        parts.join(", ")
    }

    fn failed(&self) -> u64 {
        self.failures.iter().copied().max().unwrap_or(0)
    }

    /// What the shape would like.
    #[inline]
    fn propose(&mut self, state: &State, field: FieldId, range: &Span) -> Int {
        let (about, at) = (&state.program.fields[field], state.position());
        let (failed, distinct) = (self.failed(), about.distinct.is_some());
        let column = &mut self.columns[field];
        match column {
            // Distinct words may need more letters than were planned.
            Column::Count(_, cap, _) if failed >= 2 => {
                let most =
                    range.nearest(Int::from(*cap).max(range.low.clone()) + (failed / 2).min(20));
                uniform(&Span::new(range.low.clone(), most), &mut self.random)
            }
            _ if failed >= 2 => match state.earlier[field].last().filter(|_| about.sorted) {
                Some(last) => range.nearest(last + u8::from(distinct || about.varying)),
                None => uniform(range, &mut self.random),
            },
            _ if distinct || about.sorted => {
                let values = &mut self.prepared[field];
                let at = match is_drawn_whole(about) {
                    true => Position::ALONE.item(at.row * at.len + at.index, at.rows * at.len),
                    false => at,
                };
                if values.is_empty() {
                    *values = column.all(range, at, distinct);
                    if about.sorted {
                        values.sort_unstable();
                    }
                }
                range.nearest(values[at.index as usize % values.len()].clone())
            }
            _ => column.next(range, at),
        }
    }

    /// The length of the word that follows, where the word itself leaves no other.
    fn length(&mut self, state: &State, word: &Word, range: &Span, proposed: Int) -> Int {
        let about = &state.program.fields[word.field];
        if about.sorted {
            if state.round(0) == 0 {
                let (lengths, letters) = self.columns.split_at_mut(word.field);
                let columns = [&mut lengths[word.length], &mut letters[0]];
                self.sorted_words[word.field] =
                    words::in_order(state, word, range, columns, &mut self.random);
            }
            let next = self.sorted_words[word.field].get(state.round(0));
            return next.map_or(proposed, |it| it.len().into());
        }
        let is_tied = |it: &Quota| it.total.feeder == word.field && it.wants_a_tie(state);
        let is_of_two = matches!(&word.pieces[..], [only] if only.alphabet.len() == 2);
        if is_of_two && saturated(&proposed) % 2 == 1 && self.quotas.iter().any(is_tied) {
            return range.nearest(&proposed + if proposed == range.low { 1 } else { -1 });
        }
        proposed
    }

    /// A value near to the shape's own that leaves the quotas and the later rules a chance.
    fn steer(&mut self, state: &State, field: FieldId, range: &Span, rest: &[Step]) -> Int {
        let always = &self.constraints.outline.spans;
        let is_count = matches!(self.columns[field], Column::Count(..));
        let (mut narrowed, mut aims) = (range.clone(), Vec::new());
        for (nth, quota) in self.quotas.iter().enumerate() {
            if !quota.is_decided_by(state, field) {
                continue;
            }
            let later = quota.later_term(state, field, range);
            let counted = later.size() == 2.into();
            let share = match is_count {
                true => later.clone(),
                false => quota.share(state, &later, counted, &mut self.random),
            };
            if quota.total.term == Expr::Field(field) && share.meets(&narrowed) {
                narrowed = Span::new(
                    narrowed.nearest(share.low.clone()),
                    narrowed.nearest(share.high.clone()),
                );
            }
            aims.push((nth, later, share));
        }
        let value = self.propose(state, field, &narrowed);

        let looks_ahead = self.looks_ahead || state.frames.is_empty();
        let (quotas, questions) = (&self.quotas, &mut *self.questions);
        // Arithmetic on long numbers is slow.
        let price = (1 + bits(&range.reach()) as u64 / 1024).pow(2);
        let mut may = |span: &Span| {
            *questions = questions.saturating_sub(price);
            let keeps = |(nth, later, share): &(usize, Span, Span)| {
                let term = quotas[*nth].term(state, field, span);
                term.meets(share) && quotas[*nth].allows(state, &term, later)
            };
            *questions > 0
                && aims.iter().all(keeps)
                && (!looks_ahead || may_be_completed(state, field, span, rest, always))
        };
        if may(&Span::point(&value)) {
            return value;
        }
        let (column, random) = (&mut self.columns[field], &mut self.random);
        if !state.frames.is_empty() && !is_count {
            let (above, below) = (&value + 1, &value - 1);
            let guesses = [
                above,
                below,
                uniform(&narrowed, random),
                uniform(&narrowed, random),
            ];
            let mut guesses = guesses.into_iter().filter(|guess| narrowed.contains(guess));
            if let Some(guess) = guesses.find(|guess| may(&Span::point(guess))) {
                return guess;
            }
        }
        let patience = PATIENCE / price as usize;
        let ends = [false, true].map(|from_high| range.seek(from_high, patience, &mut may));
        let [Some(low), Some(high)] = ends else {
            return value;
        };
        let allowed = Span::new(low, high);
        let value = match allowed.contains(&value) {
            true => value,
            false => column.next(&allowed, state.position()),
        };
        let upwards = Span::new(value, allowed.high.clone());
        upwards
            .seek(false, patience, &mut may)
            .unwrap_or(allowed.high)
    }

    fn prepare_edges(&mut self, state: &State, graph: &Graph, count: u64) -> Option<()> {
        let vertices = saturated(&graph.vertices.value(state)?);
        let (first, rules) = (graph.first.value(state)?, graph.drawing_rules());
        let Column::Edges(maker) = &mut self.columns[graph.ends[0]] else {
            return None;
        };
        let (edges, shape) = maker.next(vertices, count, rules, graph.ends_ascend)?;
        let is_tree = rules.is_forest() && rules.connected;
        let noun = if is_tree { "tree" } else { "graph" };
        self.notes[graph.ends[0]] = Some(format!("the {noun} {shape}"));
        for (from, to) in edges {
            for (field, end) in graph.ends.into_iter().zip([from, to]) {
                self.prepared[field].push(&first + end);
            }
        }
        Some(())
    }
}

/// Whether it is a matrix of distinct values. Row by row, the last would take too long to find.
fn is_drawn_whole(field: &Field) -> bool {
    field.distinct.is_some() && field.outer_dimensions == 1 && !field.sorted && !field.is_word
}

/// Whether the rest of a block may keep its rules when a field lies in a span.
fn may_be_completed(
    state: &State,
    field: FieldId,
    span: &Span,
    rest: &[Step],
    always: &[Span],
) -> bool {
    let known = (0..always.len()).map(|other| state.known_before(field, other, always));
    let mut forecast = Forecast::new(state.program, known.collect(), state.frames.len());
    forecast.spans[field] = span.clone();
    forecast.through(rest);
    forecast.broken.is_none()
}

impl Chooser for Drawer<'_> {
    #[inline]
    fn number(
        &mut self,
        state: &State,
        number: &Number,
        range: &Span,
        rest: &[Step],
    ) -> Result<Int, Breach> {
        let field = number.field;
        if let Some(frame) = state.frames.last()
            && (frame.of.graph.as_ref()).is_some_and(|graph| graph.ends.contains(&field))
        {
            return Ok(self.prepared[field][frame.index as usize].clone());
        }
        let mut value = if range.is_point() {
            range.low.clone()
        } else if self.looks_ahead || state.frames.is_empty() || !self.quotas.is_empty() {
            self.steer(state, field, range, rest)
        } else {
            self.propose(state, field, range)
        };
        if let Kind::Length { .. } = number.kind
            && let Some(Step::Word(word)) = rest.iter().find(|step| !step.is_silent())
        {
            value = self.length(state, word, range, value);
        }
        let is_plain =
            || !matches!(number.kind, Kind::Printed { places: 1.. }) && bits(&value) <= 64;
        match &mut self.columns[field] {
            Column::Fixed => {}
            _ if state.frames.is_empty() && is_plain() => {
                self.notes[field] = Some(format!("{} = {value}", state.program.fields[field].name));
            }
            Column::Count(.., most) => *most = most.take().max(Some(value.clone())),
            _ => {}
        }
        Ok(value)
    }

    fn letters(
        &mut self,
        state: &State,
        word: &Word,
        alphabet: &[u8],
        len: usize,
        letters: &mut Vec<u8>,
    ) -> Result<(), Breach> {
        let sorted = &self.sorted_words[word.field];
        if !sorted.is_empty()
            && let Some(next) = sorted.get(state.round(0)).filter(|_| self.failed() < 2)
            && let Some(piece) = next.get(letters.len()..letters.len() + len)
        {
            letters.extend(piece);
            return Ok(());
        }
        let is_ours = |quota: &&Quota| {
            quota.total.feeder == word.field
                && quota.letter().is_some_and(|l| alphabet.contains(&l))
        };
        let (weighed, quotas): (Vec<&Quota>, Vec<&Quota>) =
            (self.quotas.iter().filter(is_ours)).partition(|quota| quota.rival(state).is_some());
        let withheld = |letter: &u8| {
            (quotas.iter()).any(|quota| quota.letter() == Some(*letter) && quota.is_ceiling(state))
        };
        let mut free: Vec<u8> = alphabet.iter().copied().filter(|l| !withheld(l)).collect();
        if free.is_empty() {
            free.extend(alphabet.last());
        }
        let (start, shaken) = (letters.len(), self.failed() >= 2);
        match &mut self.columns[word.field] {
            Column::Numbers(numbers) if free.len() > 1 && !shaken => {
                numbers.word(&free, len as u64, state.position(), letters);
            }
            _ => letters.extend((0..len).map(|_| free[self.random.random_range(0..free.len())])),
        }
        let piece = &mut letters[start..];
        plant(&quotas, state, piece, &mut self.random);
        for quota in weighed {
            quota.trade(state, alphabet, piece);
        }
        words::mend(piece, &free, word.is_varying);
        Ok(())
    }

    fn branch(&mut self, state: &State, either: &Either, attempt: usize) -> Option<usize> {
        let branches = either.branches.len();
        if attempt > 0 || self.failed() >= 2 {
            self.looks_ahead = true;
            let tries = ATTEMPTS as usize + branches;
            return (attempt < tries).then(|| self.random.random_range(0..branches));
        }
        // A total that only one branch adds to may need that branch.
        for quota in &self.quotas {
            let feeds = |steps: &Vec<Step>| {
                let mut feeds = false;
                visit(steps, &mut |step| {
                    feeds |= matches!(step, Step::Took(field) if *field == quota.total.feeder);
                });
                feeds
            };
            if let Some(branch) = either.branches.iter().position(feeds)
                && quota.total.depth <= state.frames.len()
                && self
                    .random
                    .random_range(0..=state.terms_to_come(quota.total))
                    == 0
                && quota.is_unmet(state)
            {
                return Some(branch);
            }
        }
        let branch = self.columns[either.field].next(&Span::new(0, branches - 1), state.position());
        Some(saturated(&branch) as usize)
    }

    fn open(&mut self, state: &State) -> Result<(), Breach> {
        let depth = state.frames.len();
        let frame = &state.frames[depth - 1];
        self.failures.resize(depth, 0);
        for id in frame.of.fields.clone() {
            let field = &state.program.fields[id];
            if !is_drawn_whole(field) || depth < field.loops.len() {
                self.prepared[id].clear();
            }
        }
        match &frame.of.graph {
            _ if frame.len > 2 * LARGEST_FILE => Err(Breach::TooLarge),
            Some(graph) => self
                .prepare_edges(state, graph, frame.len)
                .ok_or(Breach::Count),
            None => Ok(()),
        }
    }

    #[inline]
    fn round(&mut self, state: &State) -> bool {
        self.failures.truncate(state.frames.len() - 1);
        true
    }

    fn retry(&mut self, state: &State, breach: &Breach) -> bool {
        let depth = state.frames.len();
        self.failures.resize(depth, 0);
        let failed = &mut self.failures[depth - 1];
        if *breach == Breach::Repeated {
            // The last free values take as many attempts to find as there are values.
            *failed = (*failed + 1).max(2);
            return *failed < ATTEMPTS.saturating_mul(state.frames[depth - 1].len + 2);
        }
        *failed += 1;
        self.looks_ahead = true;
        *failed < ATTEMPTS
    }

    fn close(&mut self, state: &State) {
        self.failures.truncate(state.frames.len() - 1);
    }
}
