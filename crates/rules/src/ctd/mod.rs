//! Validators in DOMjudge's checktestdata language. banrye runs such a script itself: forwards to
//! validate, and backwards on a tape, as it does a C++ validator.
//!
//! Where the original and its Python port differ, this follows the port, which problemtools and
//! BAPCtools run. docs/conformance.md lists the exceptions.

mod array;
mod dialect;
mod numbers;
mod regex;
mod run;
mod syntax;
#[cfg(test)]
mod tests;
mod value;

use std::cell::RefCell;
use std::time::Duration;

use crate::validator_backwards::{Stop, TapeReader, ValidatorRun};
use run::{Refusal, Run};
use syntax::{Command, grammar};

/// These two keep the nesting, and so the stack, small.
const MOST_BLOCKS: usize = 200;
const MOST_OPERATORS: usize = 100;

pub struct Script {
    source: String,
    names: Vec<String>,
    commands: Vec<Command>,
}

impl Script {
    /// The error says where the script is wrong, and how.
    pub fn parse(source: &str) -> Result<Self, String> {
        if is_too_intricate(source) {
            return Err(format!(
                "banrye reads at most {MOST_BLOCKS} blocks, and {MOST_OPERATORS} operators in a command"
            ));
        }
        let names = RefCell::default();
        let commands = grammar::script(source, &names).map_err(|error| error.to_string())?;
        Ok(Self {
            source: source.into(),
            names: names.into_inner(),
            commands,
        })
    }

    /// Why the input is not valid, if it is not.
    pub fn complaint(&self, input: &[u8]) -> Option<String> {
        let mut run = Run::new(&self.names, input.into(), None);
        let Err(Refusal::Invalid(words)) = run.whole(&self.commands) else {
            return None;
        };
        let line = |text: &[u8]| 1 + text.iter().filter(|&&it| it == b'\n').count();
        let (own, theirs) = (
            line(&self.source.as_bytes()[..run.at]),
            line(&input[..run.position]),
        );
        Some(format!(
            "{words} (line {theirs} of the input, line {own} of the script)"
        ))
    }

    /// What a validator that was built with our header does with these bytes.
    pub fn run(&self, input: &[u8]) -> ValidatorRun {
        let (stdout, succeeded) = match TapeReader::new(input) {
            None => (Vec::new(), self.complaint(input).is_none()),
            Some(tape) => (self.draw(tape), true),
        };
        let cpu = Duration::ZERO;
        ValidatorRun {
            stdout,
            succeeded,
            cpu,
        }
    }

    fn draw(&self, mut tape: TapeReader) -> Vec<u8> {
        let known = tape.known_input.take();
        let mut run = Run::new(&self.names, Vec::new(), Some(tape));
        if let Some(known) = known {
            (run.text, run.has_ended) = (known, true);
        }
        let end = run.whole(&self.commands);
        let mut tape = run.tape.expect("it was given one");
        let stop = end.err().map(|refusal| match refusal {
            Refusal::Tape(stop) => stop,
            Refusal::Invalid(_) => tape.fail(run.at as i64).err().unwrap_or(Stop::Failed),
        });
        tape.report(stop, run.text)
    }
}

fn is_too_intricate(source: &str) -> bool {
    let (mut letters, mut depth, mut operators) = (source.chars(), 0_usize, 0);
    while let Some(letter) = letters.next() {
        match letter {
            '#' => drop(letters.find(|&it| it == '\n')),
            '"' => {
                while let Some(inner) = letters.next().filter(|&it| it != '"') {
                    if inner == '\\' {
                        letters.next();
                    }
                }
            }
            '(' => depth += 1,
            ')' => depth = depth.saturating_sub(1),
            _ => {}
        }
        operators = if depth == 0 {
            0
        } else {
            operators + usize::from("([+-*/%^!<>=&|".contains(letter))
        };
        if operators > MOST_OPERATORS {
            return true;
        }
    }
    ["REP", "WHILE", "IF"]
        .iter()
        .map(|it| source.matches(it).count())
        .sum::<usize>()
        > MOST_BLOCKS
}
