//! Is this output right for this input?

pub mod compare;
pub mod overflow;
pub mod verdict;

use crate::NoVerdict;

/// How much a run may give up for speed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RunMode {
    /// Whatever is quickest, such as a warm process.
    Quick,
    /// The same, and a fraction of the time limit stands for all of it.
    ShortLimit,
    /// As the problem's own judge would do it. This has the last word.
    Final,
}

/// Knows the right answers to inputs of type `I`, which are of type `O`.
pub trait Judge<I, O>: Sync {
    fn expect(&self, input: &I, mode: RunMode) -> Result<Expected<O>, NoVerdict>;

    fn rule(&self, input: &I, answer: &O, output: &O, mode: RunMode) -> Result<Ruling, NoVerdict>;

    /// A ruling where there is no answer, if the judge needs none.
    fn rule_alone(
        &self,
        _input: &I,
        _output: &O,
        _mode: RunMode,
    ) -> Result<Option<Ruling>, NoVerdict> {
        Ok(None)
    }

    /// Makes sure of an answer by other means, before anyone is accused on the strength of it.
    /// `output` is what the accused gave.
    fn vouch(
        &self,
        _input: &I,
        _answer: &O,
        _output: Option<&O>,
        _care: RunMode,
    ) -> Result<(), NoVerdict> {
        Ok(())
    }

    /// Vouches again, having got ready the means that take seconds to, if there are any left. Only
    /// a failure that has been shrunk and confirmed is worth them.
    fn vouch_fully(&self, _input: &I, _output: &str) -> Result<(), NoVerdict> {
        Ok(())
    }

    /// What a search needs to know of an answer, to steer by it.
    fn digest(&self, _answer: &O) -> Option<AnswerDigest> {
        None
    }

    /// An answer or output, as a report has it.
    fn show(&self, output: &O) -> String;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AnswerDigest {
    /// Equal for equal answers.
    pub hash: u64,
    /// Equal for answers of one kind, such as negative numbers or "NO".
    pub kind: u64,
}

pub struct Expected<O> {
    /// `None` leaves only crashes and limits to judge.
    pub answer: Option<O>,
    pub leeway: Leeway,
    pub decider: Option<Decider>,
    /// One of a few labels for the answer, counted to show what a search covered.
    pub kind: Option<&'static str>,
}

impl<O> Expected<O> {
    pub fn answer(answer: O) -> Self {
        Self {
            answer: Some(answer),
            ..Self::unknown()
        }
    }

    pub fn unknown() -> Self {
        Self {
            answer: None,
            leeway: Leeway::default(),
            decider: None,
            kind: None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decider {
    Oracle,
    SecondCheck,
}

/// What one input says about the limits that are fair on it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Leeway {
    /// The shares of its own time and memory limits that a right solution needed here.
    pub time_share: f64,
    pub memory_share: f64,
    /// About how long a right output is, if that is known.
    pub output_bytes: Option<u64>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ruling {
    Accepted,
    /// Accepted, where a stricter judge would mind its spaces.
    OtherLayout,
    /// Accepted, where a judge without a tolerance would mind that its decimals agree to only so
    /// many places.
    Rounded {
        places: u8,
    },
    /// With the checker's reason, if there is a checker.
    Rejected(Option<String>),
}

impl Ruling {
    pub fn of(is_right: bool) -> Self {
        if is_right {
            Self::Accepted
        } else {
            Self::Rejected(None)
        }
    }

    pub fn accepts(&self) -> bool {
        !matches!(self, Self::Rejected(_))
    }
}
