//! What an input is made from. Unlike the input, it can be copied, sent and written down.

use std::fmt;
use std::sync::Arc;

use banrye_engine::input::case_seed;
use serde::{Deserialize, Serialize};

use crate::choices::tape::{Token, Tokens};
use crate::choices::{ChoiceSource, Sizes};

#[derive(Clone, Debug, Deserialize, PartialEq, Eq, Hash, Serialize)]
pub(crate) enum Recipe {
    Seed(u64),
    /// With open lists about as long as this power of two.
    Long(u64, u32),
    Sized(Arc<Sizes>),
    /// The seed of a problem's search, and the index of a generated case.
    Generated(u64, u64),
    /// Places among the stored inputs, the smallest ones and those of a sweep.
    Stored(u64),
    Smallest(u64),
    Sweep(u64),
    /// A fuzzer's bytes, or a problem's input as text.
    Bytes(Arc<[u8]>),
    Choices(Tokens),
    /// The seed of a strategy's tree, and the steps taken in it.
    Walk(u64, Arc<[Step]>),
    /// The same, with a fuzzer's bytes as the strategy's random numbers.
    Stream(Arc<[u8]>, Arc<[Step]>),
}

/// Where a strategy gets its random numbers.
#[derive(Clone, PartialEq, Eq)]
pub(crate) enum Randomness {
    Seed(u64),
    Stream(Arc<[u8]>),
}

impl Randomness {
    pub fn after(self, steps: Arc<[Step]>) -> Recipe {
        match self {
            Self::Seed(seed) => Recipe::Walk(seed, steps),
            Self::Stream(bytes) => Recipe::Stream(bytes, steps),
        }
    }
}

pub(crate) fn seed_of(bytes: &[u8]) -> u64 {
    (bytes.iter()).fold(0, |seed, &byte| case_seed(seed, byte.into()))
}

#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq, Hash, Serialize)]
pub(crate) enum Step {
    Simplify,
    Complicate,
}

fn letters(steps: &[Step]) -> String {
    let letter = |step: &Step| match step {
        Step::Simplify => 's',
        Step::Complicate => 'c',
    };
    steps.iter().map(letter).collect()
}

/// The form in a file of findings.
impl fmt::Display for Recipe {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Seed(seed) => write!(formatter, "seed {seed}"),
            Self::Bytes(bytes) => {
                formatter.write_str("bytes")?;
                bytes
                    .iter()
                    .try_for_each(|byte| write!(formatter, " {byte}"))
            }
            Self::Choices(tokens) => {
                formatter.write_str("choices")?;
                tokens
                    .iter()
                    .try_for_each(|token| write!(formatter, " {token}"))
            }
            Self::Walk(seed, steps) => write!(formatter, "strategy {seed} {}", letters(steps)),
            Self::Stream(bytes, steps) => {
                let bytes = String::from_iter(bytes.iter().map(|byte| format!("{byte} ")));
                write!(formatter, "stream {bytes}{}", letters(steps))
            }
            _ => write!(formatter, "{self:?}"),
        }
    }
}

impl Recipe {
    /// A small recipe as numbers, the first of which is not 0.
    #[inline]
    pub fn words(&self) -> Option<[u64; 3]> {
        Some(match *self {
            Self::Seed(seed) => [1, seed, 0],
            Self::Generated(seed, index) => [2, seed, index],
            Self::Stored(index) => [3, index, 0],
            Self::Smallest(rank) => [4, rank, 0],
            Self::Sweep(index) => [5, index, 0],
            Self::Long(seed, power) => [6, seed, power.into()],
            _ => return None,
        })
    }

    pub fn of_words([form, first, second]: [u64; 3]) -> Option<Self> {
        Some(match form {
            1 => Self::Seed(first),
            2 => Self::Generated(first, second),
            3 => Self::Stored(first),
            4 => Self::Smallest(first),
            5 => Self::Sweep(first),
            6 => Self::Long(first, second as u32),
            _ => return None,
        })
    }

    /// The recipe as a generator takes it.
    #[inline]
    pub fn script(&self) -> Option<ChoiceSource<'_>> {
        match self {
            Self::Seed(seed) => Some(ChoiceSource::Seed(*seed)),
            Self::Long(seed, power) => Some(ChoiceSource::Long(*seed, *power)),
            Self::Sized(sizes) => Some(ChoiceSource::Sized(sizes)),
            Self::Bytes(bytes) => Some(ChoiceSource::Bytes(bytes)),
            Self::Choices(tokens) => Some(ChoiceSource::Tokens(tokens)),
            _ => None,
        }
    }

    /// The recipe as a strategy takes it.
    pub fn walk(&self) -> Option<(Randomness, &[Step])> {
        Some(match self {
            Self::Seed(seed) => (Randomness::Seed(*seed), &[]),
            Self::Bytes(bytes) => (Randomness::Seed(seed_of(bytes)), &[]),
            Self::Walk(seed, steps) => (Randomness::Seed(*seed), steps),
            Self::Stream(bytes, steps) => (Randomness::Stream(Arc::clone(bytes)), steps),
            _ => return None,
        })
    }

    /// The bits of the NaNs among its choices that `Debug` does not tell from the usual one.
    pub fn unusual_nans(&self) -> Vec<String> {
        match self {
            Self::Choices(tokens) => tokens.iter().filter_map(|it| it.unusual_nan()).collect(),
            _ => Vec::new(),
        }
    }

    pub fn parse(text: &str) -> Option<Self> {
        let text = text.to_ascii_lowercase();
        let mut words = text.split_whitespace();
        let step = |letter| match letter {
            's' => Some(Step::Simplify),
            'c' => Some(Step::Complicate),
            _ => None,
        };
        match words.next()? {
            "seed" => words
                .collect::<Vec<_>>()
                .join(" ")
                .parse()
                .ok()
                .map(Self::Seed),
            "bytes" => words
                .map(|word| word.parse().ok())
                .collect::<Option<_>>()
                .map(Self::Bytes),
            "choices" => words
                .map(|word| word.parse().ok())
                .collect::<Option<Vec<Token>>>()
                .map(|tokens| Self::Choices(tokens.into())),
            "stream" => {
                let (bytes, steps): (Vec<_>, Vec<_>) =
                    words.partition(|it| it.parse::<u8>().is_ok());
                Some(Self::Stream(
                    bytes.iter().flat_map(|it| it.parse().ok()).collect(),
                    steps.concat().chars().map(step).collect::<Option<_>>()?,
                ))
            }
            "strategy" => {
                let seed = words.next()?.parse().ok()?;
                Some(Self::Walk(
                    seed,
                    words
                        .flat_map(str::chars)
                        .map(step)
                        .collect::<Option<_>>()?,
                ))
            }
            _ => None,
        }
    }
}
