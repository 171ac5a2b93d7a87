//! The one interpreter. It follows the steps, checks every rule and prints the input, while a
//! [`Chooser`] makes the choices. So whatever is drawn, read, enumerated or shrunk obeys the same
//! rules.

use std::collections::HashSet;

use super::expr::{Expr, Int, Values, saturated, word_value};
use super::interval::Span;
use super::print::print;
use super::program::{CompiledRules, Either, FieldId, Kind, Loop, Number, Pick, Site, Step, Word};
use super::state::{Frame, State};
use super::{brackets, graph_check};
use crate::constraints::error::Breach;

/// Where a chooser stood, in its own terms. The first grows as it goes on.
pub(super) type Mark = (usize, usize);

#[derive(Clone, Debug)]
pub(super) struct Refusal {
    pub site: Site,
    pub breach: Breach,
    pub mark: Mark,
}

pub(super) trait Chooser {
    /// Whether letters that break a word's balance or symmetry are put right, or else refused.
    const MAY_BE_CORRECTED: bool = true;

    /// `rest` is what follows in the same block.
    fn number(
        &mut self,
        state: &State,
        number: &Number,
        range: &Span,
        rest: &[Step],
    ) -> Result<Int, Breach>;

    /// Appends one piece of a word.
    fn letters(
        &mut self,
        state: &State,
        word: &Word,
        alphabet: &[u8],
        len: usize,
        letters: &mut Vec<u8>,
    ) -> Result<(), Breach>;

    /// The branch to take after so many failed attempts, if any.
    fn branch(&mut self, state: &State, either: &Either, attempt: usize) -> Option<usize>;

    /// The loop is the state's last frame.
    fn open(&mut self, _state: &State) -> Result<(), Breach> {
        Ok(())
    }

    /// Whether the next round takes place. Only a repeat without a count may stop short.
    fn round(&mut self, _state: &State) -> bool {
        true
    }

    /// Whether to attempt the round again.
    fn retry(&mut self, _state: &State, _breach: &Breach) -> bool {
        false
    }

    fn close(&mut self, _state: &State) {}

    /// A condition holds.
    fn required(&mut self, _state: &State, _condition: &Expr) {}

    fn end_line(&mut self, _state: &State) -> Result<(), Breach> {
        Ok(())
    }

    fn mark(&self) -> Mark {
        (0, 0)
    }

    fn rewind(&mut self, _mark: Mark) {}
}

/// Each step, round and letter uses one unit of `fuel`.
pub(super) fn walk(
    program: &CompiledRules,
    chooser: &mut impl Chooser,
    fuel: &mut u64,
) -> Result<Vec<u8>, Refusal> {
    let mut walk = Walk {
        state: State::new(program),
        chooser,
        fuel,
        taken: Vec::new(),
        letters: Vec::new(),
    };
    walk.steps(&program.steps)?;
    Ok(walk.state.text)
}

struct Walk<'a, S> {
    state: State<'a>,
    chooser: &'a mut S,
    fuel: &'a mut u64,
    /// The fields whose values are to be remembered, once their round has succeeded.
    taken: Vec<FieldId>,
    letters: Vec<u8>,
}

/// Enough to undo a round or a branch.
struct Checkpoint {
    text: usize,
    taken: usize,
    /// The values of the totals and the variables.
    carried: Vec<Option<Int>>,
    mark: Mark,
}

type Walked<T = ()> = Result<T, Refusal>;

impl<'a, S: Chooser> Walk<'a, S> {
    #[cold]
    fn refuse(&self, site: Site, breach: Breach) -> Refusal {
        let mark = self.chooser.mark();
        Refusal { site, breach, mark }
    }

    fn demand(&self, kept: bool, site: Site, breach: Breach) -> Walked {
        if kept {
            Ok(())
        } else {
            Err(self.refuse(site, breach))
        }
    }

    fn burn(&mut self, units: u64, site: Site) -> Walked {
        *self.fuel = self.fuel.saturating_sub(units);
        self.demand(*self.fuel > 0, site, Breach::TooLarge)
    }

    #[inline]
    fn value(&self, expr: &Expr, site: Site) -> Walked<Int> {
        match expr {
            Expr::Constant(value) => Ok(value.clone()),
            _ => (expr.value(&self.state)).ok_or_else(|| self.refuse(site, Breach::Undefined)),
        }
    }

    fn steps(&mut self, steps: &'a [Step]) -> Walked {
        *self.fuel = self.fuel.saturating_sub(steps.len() as u64);
        for (nth, step) in steps.iter().enumerate() {
            let rest = &steps[nth + 1..];
            match step {
                Step::Number(number) => self.number(number, rest)?,
                Step::Word(word) => self.word(word)?,
                Step::Pick(pick) => self.pick(pick)?,
                Step::Assign(field, value) => {
                    self.state.values[*field] = Some(self.value(&value.it, value.site)?);
                }
                Step::Took(field) => self.took(*field)?,
                Step::Loop(repeat) => self.repeat(repeat, rest)?,
                Step::Either(either) => self.either(either)?,
                Step::Require(rule) => {
                    let holds = !self.value(&rule.it, rule.site)?.is_zero();
                    self.demand(holds, rule.site, Breach::False)?;
                    self.chooser.required(&self.state, &rule.it);
                }
                Step::EndLine(site) => {
                    let ended = self.chooser.end_line(&self.state);
                    ended.map_err(|breach| self.refuse(*site, breach))?;
                    self.state.text.push(b'\n');
                }
            }
        }
        Ok(())
    }

    fn separate(&mut self) {
        if !self.state.at_line_start() {
            self.state.text.push(b' ');
        }
    }

    fn number(&mut self, number: &Number, rest: &[Step]) -> Walked {
        let field = &self.state.program.fields[number.field];
        let site = field.site;
        let mut range = Span::new(
            self.value(&number.low, site)?,
            self.value(&number.high, site)?,
        );
        let cell = (field.is_matrix()).then(|| (self.state.round(1), self.state.round(0)));
        if let Some((row, column)) = cell
            && let Some(fixed) = self.state.fixed_cell(number.field, row, column)
        {
            self.demand(
                row == column || range.contains(&fixed),
                site,
                Breach::Asymmetric,
            )?;
            range = Span::point(&fixed);
        }
        self.demand(range.low <= range.high, site, Breach::OutOfRange)?;
        let value = self.chooser.number(&self.state, number, &range, rest);
        let value = value.map_err(|breach| self.refuse(site, breach))?;
        if let Some((row, column)) = cell {
            let is_free = !range.is_point() || range.contains(&value);
            self.demand(is_free, site, Breach::Asymmetric)?;
            (self.state).record_cell(number.field, row, column, value.clone());
        }
        self.demand(range.contains(&value), site, Breach::OutOfRange)?;
        if let Kind::Printed { places } = number.kind {
            self.separate();
            let start = self.state.text.len();
            print(&value, places, &mut self.state.text);
            self.state.words[number.field] = start..self.state.text.len();
            self.burn((self.state.text.len() - start) as u64 / 20, site)?;
        }
        self.state.values[number.field] = Some(value);
        Ok(())
    }

    fn word(&mut self, word: &Word) -> Walked {
        let site = self.state.program.fields[word.field].site;
        self.letters.clear();
        for piece in &word.pieces {
            let len = u64::try_from(self.value(&piece.length, site)?);
            let len = len.map_err(|_| self.refuse(site, Breach::Misspelt))?;
            self.burn(len, site)?;
            let (start, alphabet) = (self.letters.len(), &piece.alphabet[..]);
            (self.chooser)
                .letters(&self.state, word, alphabet, len as usize, &mut self.letters)
                .map_err(|breach| self.refuse(site, breach))?;
            self.correct(word, alphabet, site)?;
            let letters = &self.letters[start..];
            let fits = letters.len() as u64 == len && letters.iter().all(|l| alphabet.contains(l));
            self.demand(fits, site, Breach::Misspelt)?;
        }
        if self.letters.is_empty() {
            self.demand(word.ends_line, site, Breach::Misspelt)?;
            self.state.words[word.field] = 0..0;
        } else {
            let spaced = (self.letters.split(|&letter| letter == b' ')).all(|run| !run.is_empty());
            self.demand(spaced, site, Breach::Misspelt)?;
            let varies = || self.letters.windows(2).all(|pair| pair[0] != pair[1]);
            self.demand(!word.is_varying || varies(), site, Breach::Repeated)?;
            self.separate();
            let start = self.state.text.len();
            self.state.text.extend_from_slice(&self.letters);
            self.state.words[word.field] = start..self.state.text.len();
        }
        self.state.values[word.field] = Some(word_value(&self.letters).into());
        Ok(())
    }

    /// Gives a word of one piece its balance, or its part in a matrix.
    fn correct(&mut self, word: &Word, alphabet: &[u8], site: Site) -> Walked {
        if word.is_balanced {
            let chosen = self.letters.clone();
            let is_balanced = brackets::balance(&mut self.letters, alphabet);
            let stands = is_balanced && (S::MAY_BE_CORRECTED || chosen == self.letters);
            self.demand(stands, site, Breach::Unbalanced)?;
        }
        if self.state.program.fields[word.field].is_matrix() {
            let row = self.state.round(0);
            for column in 0..self.letters.len() {
                let chosen = self.letters[column];
                let fixed = self.state.fixed_cell(word.field, row, column);
                let letter = fixed.map_or(chosen, |it| u8::try_from(it).unwrap_or(0));
                let stands = letter == chosen || (S::MAY_BE_CORRECTED && !word.is_balanced);
                self.demand(stands, site, Breach::Asymmetric)?;
                self.letters[column] = letter;
                (self.state).record_cell(word.field, row, column, letter.into());
            }
        }
        Ok(())
    }

    fn pick(&mut self, pick: &Pick) -> Walked {
        let field = &self.state.program.fields[pick.field];
        let place = self.state.value(pick.place).map_or(1, saturated) as usize - 1;
        let picked = self.state.in_pool(pick.pool, place).filter(|(_, word)| {
            !word.is_empty() && (pick.ends_line || !self.state.text[word.clone()].contains(&b' '))
        });
        let (value, word) = picked.ok_or_else(|| self.refuse(field.site, Breach::NotListed))?;
        self.separate();
        let start = self.state.text.len();
        self.state.text.extend_from_within(word.clone());
        self.state.words[pick.field] = start..self.state.text.len();
        self.state.values[pick.field] = Some(value);
        if field.is_word {
            self.state.values[pick.field - 1] = Some(word.len().into());
        }
        self.burn(word.len() as u64, field.site)
    }

    fn took(&mut self, id: FieldId) -> Walked {
        let (program, field) = (self.state.program, &self.state.program.fields[id]);
        if field.distinct.is_some() || field.keeps_values() {
            self.state
                .check_order(id, &self.taken)
                .map_err(|breach| self.refuse(field.site, breach))?;
            self.taken.push(id);
        }
        for total in program.totals.iter().filter(|total| total.feeder == id) {
            let term = self.value(&total.term, program.fields[total.field].site)?;
            if total.is_pool {
                self.state.add_to_pool(total);
            }
            let so_far = &mut self.state.values[total.field];
            *so_far = match so_far.take() {
                Some(so_far) => total.fold.op().apply(&so_far, &term),
                None => Some(term),
            };
        }
        Ok(())
    }

    fn checkpoint(&self) -> Checkpoint {
        let carried = self.state.program.carried();
        Checkpoint {
            text: self.state.text.len(),
            taken: self.taken.len(),
            carried: carried.map(|id| self.state.values[id].clone()).collect(),
            mark: self.chooser.mark(),
        }
    }

    fn rewind(&mut self, checkpoint: &Checkpoint) {
        self.state.text.truncate(checkpoint.text);
        self.taken.truncate(checkpoint.taken);
        for (id, value) in self.state.program.carried().zip(&checkpoint.carried) {
            self.state.values[id] = value.clone();
        }
        self.chooser.rewind(checkpoint.mark);
    }

    fn either(&mut self, either: &'a Either) -> Walked {
        let site = self.state.program.fields[either.field].site;
        let (start, mut attempt) = (self.checkpoint(), 0);
        let mut furthest = self.refuse(site, Breach::NoAlternative);
        while let Some(branch) = self.chooser.branch(&self.state, either, attempt) {
            match self.steps(&either.branches[branch]) {
                Ok(()) => return Ok(()),
                Err(refusal) if *self.fuel == 0 => return Err(refusal),
                Err(refusal) if self.state.text.len() > start.text => {
                    furthest = std::cmp::max_by_key(furthest, refusal, |refusal| refusal.mark.0);
                }
                Err(refusal) => furthest.mark = furthest.mark.max(refusal.mark),
            }
            self.rewind(&start);
            attempt += 1;
        }
        Err(furthest)
    }

    fn repeat(&mut self, repeat: &'a Loop, rest: &'a [Step]) -> Walked {
        let count = self.value(&repeat.count, repeat.site)?;
        self.demand(count >= Int::ZERO, repeat.site, Breach::Count)?;
        let depth = self.state.frames.len() + 1;
        for id in repeat.fields.clone() {
            let field = &self.state.program.fields[id];
            if field.loops.len() == depth + field.outer_dimensions {
                self.state.seen[id] = HashSet::new();
            }
            if field.loops.len() == depth {
                self.state.earlier[id].clear();
            }
        }
        self.state.frames.push(Frame {
            of: repeat,
            index: 0,
            len: saturated(&count),
            rest,
        });
        let walked = self.rounds(repeat, depth - 1);
        self.state.frames.pop();
        walked
    }

    fn rounds(&mut self, repeat: &'a Loop, frame: usize) -> Walked {
        let (site, len) = (repeat.site, self.state.frames[frame].len);
        (self.chooser.open(&self.state)).map_err(|breach| self.refuse(site, breach))?;
        let (mut rounds, mut edges) = (HashSet::new(), Vec::new());
        let mut index = 0;
        while index < len && self.chooser.round(&self.state) {
            let start = self.checkpoint();
            while let Err(refusal) = self.round(repeat, index, start.text, &mut rounds) {
                if *self.fuel == 0 || !self.chooser.retry(&self.state, &refusal.breach) {
                    return Err(refusal);
                }
                self.rewind(&start);
            }
            while self.taken.len() > start.taken
                && let Some(id) = self.taken.pop()
            {
                self.state.remember(id);
            }
            if let Some(graph) = &repeat.graph {
                let first = self.value(&graph.first, site)?;
                let vertex = |end| {
                    let vertex = self.value(&Expr::Field(end), site)? - &first;
                    usize::try_from(vertex).map_err(|_| self.refuse(site, Breach::OutOfRange))
                };
                edges.push((vertex(graph.ends[0])?, vertex(graph.ends[1])?));
            }
            index += 1;
            self.state.frames[frame].index = index;
        }
        self.chooser.close(&self.state);
        if let Some(open_end) = &repeat.open_end {
            let enough = self.value(&open_end.least, site)? <= index.into();
            self.demand(enough, site, Breach::Count)?;
        }
        if let Some(graph) = &repeat.graph {
            let vertices = saturated(&self.value(&graph.vertices, site)?);
            graph_check::check(vertices, edges, graph.rules)
                .map_err(|cause| self.refuse(site, cause))?;
        }
        Ok(())
    }

    fn round(
        &mut self,
        repeat: &'a Loop,
        index: u64,
        start: usize,
        rounds: &mut HashSet<u64>,
    ) -> Walked {
        self.burn(1, repeat.site)?;
        self.state.restart_totals();
        if let Some((field, first)) = &repeat.index {
            self.state.values[*field] = Some(self.value(first, repeat.site)? + index);
        }
        self.steps(&repeat.body)?;
        let text = &self.state.text[start..];
        if let Some(open_end) = repeat.open_end.as_ref().filter(|it| !it.is_list) {
            let ends = open_end
                .last_line
                .as_ref()
                .is_some_and(|last| text.trim_ascii_start().starts_with(last));
            self.demand(
                !ends && !text.trim_ascii().is_empty(),
                repeat.site,
                Breach::EndsEarly,
            )?;
        }
        let is_new = !repeat.distinct || rounds.insert(word_value(text));
        self.demand(is_new, repeat.site, Breach::Repeated)
    }
}
