//! Takes a walk's choices from a text, and records them for the shrinker or measures them.

use super::expr::{Expr, Int, MOST_DIGITS, power_of_ten};
use super::interval::Span;
use super::measure::Measures;
use super::program::{CompiledRules, Either, FieldId, Kind, Number, OpenEnd, Site, Step, Word};
use super::state::State;
use super::walk::{Chooser, Mark, Refusal, walk};
use crate::constraints::error::Breach;

/// Enough for any input that a person could have meant.
const FUEL_PER_BYTE: u64 = 1000;

/// One choice of a walk.
#[derive(Clone, Debug)]
pub(super) enum Entry {
    Number(FieldId, Int),
    Letters(Box<[u8]>),
    Branch(usize),
    /// Where each round of a loop begins among the entries, and then where the last ends.
    Rounds(Vec<usize>),
}

pub(super) struct Reading {
    pub entries: Vec<Entry>,
    /// The same input, spaced as the constraints would print it.
    pub text: Vec<u8>,
}

/// Line breaks must be in their places. Other spacing, and blank lines, do not matter.
pub(super) fn read(program: &CompiledRules, text: &[u8], end: Site) -> Result<Reading, Refusal> {
    let mut reader = Reader::new(text, None);
    let printed = reader.whole(program, end)?;
    Ok(Reading {
        entries: reader.entries,
        text: printed,
    })
}

/// It keeps no entries, which would take many times the memory of the text.
pub(super) fn measure(program: &CompiledRules, text: &[u8]) -> Option<Measures> {
    let mut reader = Reader::new(text, Some(Measures::new(program.fields.len())));
    reader.whole(program, Site::at(0)).ok()?;
    reader.measures
}

/// A mark is the number of bytes read, so the last of them tells the line at fault.
struct Reader<'a> {
    text: &'a [u8],
    at: usize,
    last_seen: usize,
    /// What is left of the word whose length was just read, last letter first.
    word: Vec<u8>,
    entries: Vec<Entry>,
    /// The entries of the loops under way, each with whether its count is unprinted.
    open: Vec<(usize, bool)>,
    /// Filled in place of the entries.
    measures: Option<Measures>,
    /// While measuring, the unprinted counts of the loops under way, with their ranges.
    unprinted: Vec<(FieldId, Span)>,
}

impl<'a> Reader<'a> {
    fn new(text: &'a [u8], measures: Option<Measures>) -> Self {
        Self {
            text,
            at: 0,
            last_seen: 0,
            word: Vec::new(),
            entries: Vec::new(),
            open: Vec::new(),
            measures,
            unprinted: Vec::new(),
        }
    }

    fn whole(&mut self, program: &CompiledRules, end: Site) -> Result<Vec<u8>, Refusal> {
        let mut fuel = FUEL_PER_BYTE * (self.text.len() as u64 + 100);
        let printed = walk(program, self, &mut fuel)?;
        self.skip(|_| true);
        if self.at < self.text.len() {
            return Err(Refusal {
                site: end,
                breach: Breach::Surplus,
                mark: (self.at + 1, 0),
            });
        }
        Ok(printed)
    }

    fn keep(&mut self, entry: Entry) {
        self.entries
            .extend(self.measures.is_none().then_some(entry));
    }

    fn skip(&mut self, also: impl Fn(u8) -> bool) {
        let is_skipped = |&&byte: &&u8| byte.is_ascii_whitespace() && also(byte);
        self.at += self.text[self.at..].iter().take_while(is_skipped).count();
    }

    fn take_until(&mut self, ends: impl Fn(u8) -> bool) -> &'a [u8] {
        let rest = &self.text[self.at..];
        let len = rest.iter().take_while(|&&byte| !ends(byte)).count();
        self.at += len;
        &rest[..len]
    }

    fn token(&mut self, state: &State) -> Result<&'a [u8], Breach> {
        self.skip(|byte| byte != b'\n' || state.at_line_start());
        match self.take_until(|byte| byte.is_ascii_whitespace()) {
            [] if self.at == self.text.len() && state.at_line_start() => {
                self.last_seen = self.at + 1;
                Err(Breach::Missing)
            }
            [] => Err(Breach::Missing),
            token => Ok(token),
        }
    }

    fn is_at(&self, end: &OpenEnd) -> bool {
        let (rest, last) = (&self.text[self.at..], end.last_line.as_deref());
        let last = last.unwrap_or_default().trim_ascii_end();
        if end.is_list {
            let line = rest.iter().take_while(|&&byte| byte != b'\n');
            return (line.filter(|it| !it.is_ascii_whitespace()))
                .eq(last.iter().filter(|&&it| it != b' '));
        }
        let mut lines = rest.trim_ascii_start().split(|&byte| byte == b'\n');
        let next = single_spaced(lines.next().unwrap_or_default());
        next.is_empty() || next == last
    }

    fn length(&mut self, state: &State, ends_line: bool, range: &Span) -> Result<Int, Breach> {
        self.word = if ends_line {
            self.skip(|byte| byte != b'\n' || (state.at_line_start() && range.low > Int::ZERO));
            single_spaced(self.take_until(|byte| byte == b'\n'))
        } else {
            self.token(state)?.to_vec()
        };
        self.word.reverse();
        match Int::from(self.word.len()) {
            length if range.contains(&length) => Ok(length),
            length if length.is_zero() => Err(Breach::Missing),
            _ => Err(Breach::Misspelt),
        }
    }
}

fn single_spaced(line: &[u8]) -> Vec<u8> {
    let tokens = line
        .split(u8::is_ascii_whitespace)
        .filter(|token| !token.is_empty());
    Vec::from_iter(tokens).join(&b' ')
}

/// In units of the last of so many places.
fn parse(token: &[u8], places: usize) -> Option<Int> {
    let token = str::from_utf8(token).ok()?;
    if places == 0
        && let Ok(small) = token.parse::<i64>()
    {
        return Some(small.into());
    }
    let (whole, fraction) = token.split_once('.').unwrap_or((token, ""));
    let missing = places.checked_sub(fraction.len())?;
    if token.len() > 2 * MOST_DIGITS || token.contains('_') || fraction.starts_with(['-', '+']) {
        return None;
    }
    Some([whole, fraction].concat().parse::<Int>().ok()? * power_of_ten(missing))
}

impl Chooser for Reader<'_> {
    const MAY_BE_CORRECTED: bool = false;

    fn number(
        &mut self,
        state: &State,
        number: &Number,
        range: &Span,
        _: &[Step],
    ) -> Result<Int, Breach> {
        let value = match number.kind {
            Kind::Printed { places } => {
                parse(self.token(state)?, places).ok_or(Breach::NotANumber)?
            }
            Kind::Length { ends_line } => self.length(state, ends_line, range)?,
            Kind::Place { pool, ends_line } => {
                self.length(state, ends_line, &Span::new(1, u64::MAX))?;
                self.word.reverse();
                (state.place_in(pool, &self.word).ok_or(Breach::NotListed)? + 1).into()
            }
            // Put right when the rounds have ended.
            Kind::Rounds => range.high.clone(),
        };
        match &mut self.measures {
            None => self.keep(Entry::Number(number.field, value.clone())),
            Some(_) if number.kind == Kind::Rounds => {
                self.unprinted.push((number.field, range.clone()))
            }
            Some(measures) => measures.add(number.field, &value, range),
        }
        Ok(value)
    }

    fn letters(
        &mut self,
        _: &State,
        _: &Word,
        _: &[u8],
        len: usize,
        letters: &mut Vec<u8>,
    ) -> Result<(), Breach> {
        let left = self.word.len().checked_sub(len).ok_or(Breach::Misspelt)?;
        let piece: Box<[u8]> = self.word.drain(left..).rev().collect();
        letters.extend_from_slice(&piece);
        self.keep(Entry::Letters(piece));
        Ok(())
    }

    fn branch(&mut self, _: &State, either: &Either, attempt: usize) -> Option<usize> {
        self.keep(Entry::Branch(attempt));
        (attempt < either.branches.len()).then_some(attempt)
    }

    fn open(&mut self, state: &State) -> Result<(), Breach> {
        let unprinted = (state.frames.last()).is_some_and(|frame| frame.of.open_end.is_some());
        let entry = self
            .measures
            .is_none()
            .then_some((self.entries.len(), unprinted));
        self.open.extend(entry);
        self.keep(Entry::Rounds(Vec::new()));
        Ok(())
    }

    fn round(&mut self, state: &State) -> bool {
        let open_end = state.frames.last().and_then(|it| it.of.open_end.as_ref());
        if open_end.is_some_and(|it| self.is_at(it)) {
            return false;
        }
        let start = self.entries.len();
        if let Some(&(entry, _)) = self.open.last()
            && let Entry::Rounds(starts) = &mut self.entries[entry]
        {
            starts.push(start);
        }
        true
    }

    fn required(&mut self, state: &State, condition: &Expr) {
        if let Some(measures) = &mut self.measures {
            measures.add_sums(state, condition);
        }
    }

    fn close(&mut self, state: &State) {
        if let Some(measures) = &mut self.measures
            && let Some(frame) = state.frames.last().filter(|it| it.of.open_end.is_some())
            && let Some((field, range)) = self.unprinted.pop()
        {
            measures.add(field, &frame.index.into(), &range);
        }
        let end = self.entries.len();
        if let Some((entry, unprinted)) = self.open.pop()
            && let Entry::Rounds(starts) = &mut self.entries[entry]
        {
            let rounds = starts.len();
            starts.push(end);
            if unprinted && let Entry::Number(_, count) = &mut self.entries[entry - 1] {
                *count = rounds.into();
            }
        }
    }

    fn end_line(&mut self, state: &State) -> Result<(), Breach> {
        self.skip(|byte| byte != b'\n');
        match self.text.get(self.at) {
            Some(b'\n') => self.at += 1,
            Some(_) if !state.at_line_start() => return Err(Breach::Surplus),
            _ => {}
        }
        Ok(())
    }

    fn mark(&self) -> Mark {
        (self.at.max(self.last_seen), self.entries.len())
    }

    fn rewind(&mut self, (at, entries): Mark) {
        (self.at, self.last_seen) = (at, 0);
        self.entries.truncate(entries);
        self.open.retain(|&(entry, _)| entry < entries);
    }
}
