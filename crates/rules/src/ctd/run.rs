//! Runs a script on an input. Given a tape, each command first writes what it is about to read.

use std::collections::HashMap;
use std::sync::Arc;

use dashu_int::IBig;

use super::array::Array;
use super::numbers::{decimal_length, draw_decimal, draw_integer, integer_length};
use super::regex::Regex;
use super::syntax::{Action, Command, Expr, Pattern, Repeats, Variable};
use super::value::Value;
use crate::validator_backwards::{Role, Stop, TapeReader};

/// Loops may go round this often, and so many times more for each byte that has been read.
const SPARE_ROUNDS: usize = 20_000_000;
const ROUNDS_A_BYTE: usize = 100;

/// Why a run ended early.
pub(super) enum Refusal {
    Invalid(String),
    Tape(Stop),
}

impl From<Stop> for Refusal {
    fn from(stop: Stop) -> Self {
        Self::Tape(stop)
    }
}

fn invalid(words: &str) -> Refusal {
    Refusal::Invalid(words.into())
}

pub(super) struct Run<'a> {
    names: &'a [String],
    values: Vec<Array>,
    /// Those that variables have held, by their sources.
    regexes: HashMap<Value, Arc<Regex>>,
    pub text: Vec<u8>,
    /// How much of the text has been read.
    pub position: usize,
    /// The offset in the script of the latest command.
    pub at: usize,
    pub tape: Option<TapeReader>,
    /// Whether nothing more is to be written.
    pub has_ended: bool,
    rounds: usize,
}

impl<'a> Run<'a> {
    pub fn new(names: &'a [String], text: Vec<u8>, tape: Option<TapeReader>) -> Self {
        Self {
            names,
            values: vec![Array::default(); names.len()],
            regexes: HashMap::new(),
            text,
            position: 0,
            at: 0,
            tape,
            has_ended: false,
            rounds: 0,
        }
    }

    pub fn whole(&mut self, commands: &[Command]) -> Result<(), Refusal> {
        self.all(commands)?;
        self.act(&Action::End)
    }

    fn all(&mut self, commands: &[Command]) -> Result<(), Refusal> {
        commands.iter().try_for_each(|command| {
            self.at = command.at;
            self.act(&command.action)
        })
    }

    fn is_writing(&self) -> bool {
        self.tape.is_some() && !self.has_ended && self.position == self.text.len()
    }

    /// The tape, the column of the call at `at` and the text, if that call must write first.
    fn writing(
        &mut self,
        at: usize,
        role: Role,
        variable: &Option<Variable>,
    ) -> Option<(&mut TapeReader, usize, &mut Vec<u8>)> {
        let is_writing = self.is_writing();
        let tape = self.tape.as_mut().filter(|_| is_writing)?;
        let name = variable.as_ref().map_or("", |it| &self.names[it.name]);
        let site = tape.site(at as i64, role, name);
        Some((tape, site, &mut self.text))
    }

    /// Reads so many bytes, as `length` finds at the start of the rest.
    fn take(
        &mut self,
        what: &str,
        length: impl FnOnce(&[u8]) -> Option<usize>,
    ) -> Result<&[u8], Refusal> {
        let rest = &self.text[self.position..];
        let taken =
            &rest[..length(rest).ok_or_else(|| invalid(&format!("{what} should come here")))?];
        self.position += taken.len();
        if let Some(tape) = &mut self.tape {
            tape.lines += taken.iter().filter(|&&it| it == b'\n').count() as u64;
        }
        Ok(taken)
    }

    fn check(&mut self, holds: bool, words: &str) -> Result<(), Refusal> {
        match &mut self.tape {
            _ if holds => Ok(()),
            Some(tape) => Ok(tape.fail(self.at as i64)?),
            None => Err(invalid(words)),
        }
    }

    fn act(&mut self, action: &Action) -> Result<(), Refusal> {
        match action {
            Action::Text(wanted) => {
                let wanted = self.value(wanted)?;
                let wanted = wanted
                    .text()
                    .ok_or_else(|| invalid("STRING takes a string"))?;
                if self.is_writing() {
                    self.text.extend(wanted);
                }
                let what = match wanted {
                    b" " => "a space",
                    b"\n" => "the end of the line",
                    _ => "another string",
                };
                self.take(what, |rest| {
                    rest.starts_with(wanted).then_some(wanted.len())
                })?;
            }
            Action::End => {
                self.has_ended = true;
                self.take("the end of the input", |rest| rest.is_empty().then_some(0))?;
            }
            Action::Integer([low, high], variable) => {
                let range = [self.integer(low)?, self.integer(high)?];
                if let Some((tape, site, text)) = self.writing(self.at, Role::Number, variable) {
                    text.extend(draw_integer(tape, site, &range[0], &range[1])?.bytes());
                }
                let value = number(self.take("an integer", integer_length)?, Value::number)?;
                self.accept(value, range.map(Value::Integer), variable)?;
            }
            Action::Decimal {
                range: [low, high],
                places,
                notation,
                variable,
            } => {
                let range = [self.value(low)?, self.value(high)?];
                let places = match places {
                    Some([least, most]) => Some(self.count(least)?..=self.count(most)?),
                    None => None,
                };
                if let Some((tape, site, text)) = self.writing(self.at, Role::Number, variable) {
                    let rough = range.each_ref().map(|it| it.rough().unwrap_or_default());
                    text.extend(draw_decimal(tape, site, rough, &places, *notation)?.bytes());
                }
                let token = self.take("a decimal of the right form", |it| {
                    decimal_length(it, &places, *notation)
                })?;
                let value = number(token, Value::decimal)?;
                self.accept(value, range, variable)?;
            }
            Action::Regex(pattern, variable) => {
                let regex = self.regex(pattern)?;
                if let Some((tape, site, text)) = self.writing(self.at, Role::Text, variable) {
                    regex.spell(site, tape, text)?;
                }
                let text = self.take("a match", |rest| regex.length_in(rest))?;
                let ([least, most], length) = (regex.lengths(), text.len() as i64);
                let value = Value::Text(text.into());
                if let Some(tape) = &mut self.tape {
                    let site = tape.column(self.at as i64);
                    tape.note_whole(site, [length, least, most]);
                }
                self.assign(variable.as_ref(), value)?;
            }
            Action::Assert(test) => {
                let holds = self.holds(test)?;
                self.check(holds, "the assertion fails")?;
            }
            Action::Set(all) => {
                for (variable, value) in all {
                    let value = self.value(value)?;
                    self.assign(Some(variable), value)?;
                }
            }
            Action::Unset(names) => names
                .iter()
                .for_each(|&it| self.values[it] = Array::default()),
            Action::If(test, branches) => {
                let branch = usize::from(!self.holds(test)?);
                self.all(&branches[branch])?;
            }
            Action::Loop {
                round,
                repeats,
                separator,
                body,
            } => {
                let count = match repeats {
                    Repeats::Times(times) => Some(self.integer(times)?),
                    Repeats::While(_) => None,
                };
                let goes_on = |&index: &usize| count.as_ref().is_none_or(|it| *it > index.into());
                for index in (0..).take_while(goes_on) {
                    self.assign(round.as_ref(), Value::Integer(index.into()))?;
                    if let Repeats::While(test) = repeats
                        && !self.holds(test)?
                    {
                        break;
                    }
                    self.rounds += 1;
                    if self.rounds > SPARE_ROUNDS + ROUNDS_A_BYTE * self.position {
                        return Err(invalid("the script does not end"));
                    }
                    if let Some(tape) = &self.tape {
                        tape.expect_values(self.text.len() as i64 / 1024)?;
                    }
                    if let Some(separator) = separator.as_deref().filter(|_| index > 0) {
                        self.all(std::slice::from_ref(separator))?;
                    }
                    self.all(body)?;
                }
                if let Some(count) = count {
                    self.assign(round.as_ref(), Value::Integer(count))?;
                }
            }
        }
        Ok(())
    }

    fn accept(
        &mut self,
        value: Value,
        [low, high]: [Value; 2],
        variable: &Option<Variable>,
    ) -> Result<(), Refusal> {
        if let Some(tape) = &mut self.tape {
            let (site, numbers) = (tape.column(self.at as i64), [&value, &low, &high]);
            match numbers.map(|it| i64::try_from(it.integer()?).ok()) {
                [Some(value), Some(low), Some(high)] => tape.note_whole(site, [value, low, high]),
                _ => tape.note_real(site, numbers.map(|it| it.rough().unwrap_or_default())),
            }
        }
        let is_ordered = |one: &Value, other| one.compare(other).is_some_and(|it| it.is_le());
        self.check(
            is_ordered(&low, &value) && is_ordered(&value, &high),
            "the number is out of range",
        )?;
        self.assign(variable.as_ref(), value)
    }

    fn assign(&mut self, variable: Option<&Variable>, value: Value) -> Result<(), Refusal> {
        if let Some(variable) = variable {
            let indices = self.indices(variable)?;
            self.values[variable.name].set(indices, value);
        }
        Ok(())
    }

    fn indices(&mut self, variable: &Variable) -> Result<Vec<IBig>, Refusal> {
        variable.indices.iter().map(|it| self.integer(it)).collect()
    }

    fn integer(&mut self, expr: &Expr) -> Result<IBig, Refusal> {
        (self.value(expr)?.integer().cloned()).ok_or_else(|| invalid("an integer is needed"))
    }

    fn regex(&mut self, pattern: &Pattern) -> Result<Arc<Regex>, Refusal> {
        let source = match pattern {
            Pattern::Literal(regex) => return Ok(Arc::clone(regex)),
            Pattern::Computed(source) => self.value(source)?,
        };
        if !self.regexes.contains_key(&source) {
            let regex = source.text().and_then(Regex::new);
            let regex = regex.ok_or_else(|| invalid("a regular expression is needed"))?;
            self.regexes.insert(source.clone(), regex.into());
        }
        Ok(Arc::clone(&self.regexes[&source]))
    }

    fn count(&mut self, expr: &Expr) -> Result<usize, Refusal> {
        let count = u32::try_from(self.integer(expr)?).map(|it| it as usize);
        count.map_err(|_| invalid("a count is negative or too large"))
    }

    fn holds(&mut self, test: &Expr) -> Result<bool, Refusal> {
        Ok(!self.integer(test)?.is_zero())
    }

    fn value(&mut self, expr: &Expr) -> Result<Value, Refusal> {
        let value = match expr {
            Expr::Constant(value) => Some(value.clone()),
            Expr::Variable(variable) => {
                let indices = self.indices(variable)?;
                let value = self.values[variable.name].get(&indices).cloned();
                return value.ok_or_else(|| {
                    invalid(&format!("{} has no value", self.names[variable.name]))
                });
            }
            Expr::Arithmetic(operator, sides) => self
                .value(&sides[0])?
                .with(*operator, &self.value(&sides[1])?),
            Expr::Compare(holds, sides) => {
                let order = self.value(&sides[0])?.compare(&self.value(&sides[1])?);
                order.map(|order| holds(order).into())
            }
            Expr::Unless(decisive, sides) => {
                let is_decided = self.holds(&sides[0])? == *decisive;
                Some(
                    if is_decided {
                        *decisive
                    } else {
                        self.holds(&sides[1])?
                    }
                    .into(),
                )
            }
            Expr::Not(test) => Some((!self.holds(test)?).into()),
            Expr::Length(of) => self
                .value(of)?
                .text()
                .map(|it| Value::Integer(it.len().into())),
            Expr::Unique(names) => {
                let columns = Vec::from_iter(names.iter().map(|&it| &self.values[it]));
                let holds = Array::are_unique(&columns);
                Some(
                    holds
                        .ok_or_else(|| invalid("UNIQUE needs arrays with the same indices"))?
                        .into(),
                )
            }
            Expr::InArray(value, name) => {
                let value = self.value(value)?;
                Some(self.values[*name].contains(&value).into())
            }
            Expr::IsAtEnd(at) => {
                if let Some((tape, site, _)) = self.writing(*at, Role::End, &None) {
                    self.has_ended = tape.is_last_round(site)?;
                } else if let Some(tape) = &mut self.tape {
                    tape.site(*at as i64, Role::End, "");
                }
                Some((self.position == self.text.len() && !self.is_writing()).into())
            }
            // While drawing it is a guess, so the text is read again afterwards.
            Expr::Matches(at, among) => {
                match (self.value(among)?, self.writing(*at, Role::Text, &None)) {
                    (_, Some((tape, site, _))) => {
                        Some((tape.pick_part(site, 0, Role::Branch, 0, 1)? == 1).into())
                    }
                    (among, None) => {
                        let next = self.text.get(self.position);
                        among
                            .text()
                            .map(|among| next.is_some_and(|it| among.contains(it)).into())
                    }
                }
            }
        };
        value.ok_or_else(|| invalid("an expression has no value"))
    }
}

fn number(token: &[u8], read: fn(&str) -> Option<Value>) -> Result<Value, Refusal> {
    let value = str::from_utf8(token).ok().and_then(read);
    value.ok_or_else(|| invalid("the number's exponent is too large"))
}
