//! What a problem must provide.

pub mod cases;
pub mod error;
pub(crate) mod search;
mod search_target;
pub mod solvers;
#[cfg(feature = "proptest")]
pub(crate) mod strategy;

use std::cmp::Ordering;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::time::Duration;

use crate::choices::Choices;

/// A problem, defined once for searches, proptest, libFuzzer and benchmarks.
///
/// The items without a default are all that a search needs. The rest make findings smaller,
/// provable or easier to read.
/// `examples/new_problem.rs` is a whole one.
pub trait Problem: Debug + Sized + 'static {
    /// An input that obeys the statement. Invalid ones should be impossible to build.
    type Input: Clone + Debug + Eq + Hash + Send + Sync + 'static;
    /// An answer, displayed as a solution would print it.
    type Answer: Clone + Debug + Display + PartialEq + Send + Sync + 'static;

    /// A short name, such as `win_rate`.
    const NAME: &'static str;
    /// The number at the problem's judge, such as `1072`.
    const ID: &'static str = Self::NAME;
    /// The judge's time limit for one input.
    const TIME_LIMIT: Duration = Duration::from_secs(2);
    /// The judge's memory limit, in units of 2²⁰ bytes.
    const MEMORY_LIMIT_MB: u64 = 256;

    /// The solvers under test. Put the fastest last.
    const SOLVERS: &'static [Solver<Self>];
    /// The generator: each case comes from one family, drawn by weight.
    const FAMILIES: &'static [Family<Self>];
    /// Solvers that are wrong on purpose. `verify` is an error if 2,000 generated cases miss one.
    const FAULTS: &'static [Solver<Self>] = &[];
    /// Inputs with known answers, which run before any other case.
    const CORPUS: &'static [Pair] = &[];

    /// Reads an input. The shrinker edits text and keeps what parses, so a lax parser gives invalid
    /// counterexamples. It must accept whatever [`Problem::print`] writes.
    ///
    /// # Errors
    /// When the text breaks a rule of the statement. The message gives the position and the rule.
    fn parse(text: &str) -> Result<Self::Input, InputError>;

    /// Writes an input as a judge would send it, final line feed included.
    fn print(input: &Self::Input) -> String;

    /// The answer by the plainest method, or `None` past a budget of about 10⁵ steps.
    fn oracle(input: &Self::Input) -> Option<Self::Answer>;

    /// The answer by a second independent method, asked when the oracle gives up.
    /// A case that neither decides stops the search with an error.
    fn second_check(_input: &Self::Input) -> Option<Self::Answer> {
        None
    }

    /// What "smaller" means: a total order. By default shorter text, then byte order.
    fn compare_size(left: &Self::Input, right: &Self::Input) -> Ordering {
        let (left, right) = (Self::print(left), Self::print(right));
        (left.len(), left).cmp(&(right.len(), right))
    }

    /// The input of this rank in the order of [`Problem::compare_size`], from 0 and with no gaps,
    /// or `None` from the rank where the enumeration stops.
    fn nth_smallest(_rank: u64) -> Option<Self::Input> {
        None
    }

    /// Inputs like this one that may be smaller, boldest first. The shrinker tries them before
    /// its own edits of the printed text, and drops any that is not smaller.
    fn shrink_hints(_input: &Self::Input) -> impl Iterator<Item = Self::Input> + Send {
        std::iter::empty()
    }

    /// A case of the exhaustive sweep, from 0, or `None` from the index where the sweep ends.
    fn nth_in_sweep(_index: u64) -> Option<Self::Input> {
        None
    }

    /// Why the answer is what it is, in lines that a student can follow.
    fn explain(_input: &Self::Input) -> Option<String> {
        None
    }

    /// One of a few labels for the right answer, counted to show what a search covered.
    fn answer_kind(_input: &Self::Input, _answer: &Self::Answer) -> &'static str {
        "any"
    }

    /// Appends the answer to each input, by the fastest path.
    fn solve_many(inputs: &[Self::Input], answers: &mut Vec<Self::Answer>) {
        if let Some(fastest) = Self::SOLVERS.last() {
            answers.extend(inputs.iter().map(fastest.solve));
        }
    }
}

/// A named function from input to answer.
#[derive(Debug)]
#[non_exhaustive]
pub struct Solver<P: Problem> {
    /// The name in reports and after `--solver`.
    pub name: &'static str,
    /// The function.
    pub solve: fn(&P::Input) -> P::Answer,
}

impl<P: Problem> Solver<P> {
    /// Names a function.
    pub const fn new(name: &'static str, solve: fn(&P::Input) -> P::Answer) -> Self {
        Self { name, solve }
    }
}

/// A named shape of input.
#[derive(Debug)]
#[non_exhaustive]
pub struct Family<P: Problem> {
    /// The name in coverage reports.
    pub name: &'static str,
    /// How often it is drawn, relative to the other families.
    pub weight: u32,
    /// Builds a valid input from any choices, including nothing but zeros.
    pub generate: fn(&mut Choices<'_>) -> P::Input,
}

impl<P: Problem> Family<P> {
    /// Names a generating function.
    pub const fn new(
        name: &'static str,
        weight: u32,
        generate: fn(&mut Choices<'_>) -> P::Input,
    ) -> Self {
        Self {
            name,
            weight,
            generate,
        }
    }
}

/// A stored input and its answer, both as text.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Pair {
    /// What the pair catches.
    pub name: &'static str,
    /// The input.
    pub input: &'static str,
    /// The right answer.
    pub answer: &'static str,
}

impl Pair {
    /// Names an input and its answer.
    pub const fn new(name: &'static str, input: &'static str, answer: &'static str) -> Self {
        Self {
            name,
            input,
            answer,
        }
    }
}

/// Why a text is not an input of a problem.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct InputError {
    message: String,
}

impl InputError {
    /// Takes a message such as "frame 3: 7 and 5 are more than 10 pins".
    pub fn new(message: impl Into<String>) -> Self {
        Self {
            message: message.into(),
        }
    }
}
