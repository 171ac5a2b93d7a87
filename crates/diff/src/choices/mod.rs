//! The one source of randomness that a generator sees.

mod aligned_slices;
mod dead_end;
mod domain;
mod from_bytes;
pub(crate) mod mutate;
mod nan;
mod random;
mod recursion;
pub(crate) mod shrink;
pub(crate) mod tape;
mod values;
pub(crate) mod with_literals;
pub(crate) mod with_operands;

use std::ops::RangeInclusive;

pub use aligned_slices::Placed;
pub(crate) use dead_end::DeadEnd;
pub use domain::{Float, Integer};
use domain::{Floats, Ints};
use random::{Lengths, OPEN_LENGTHS, Random};
pub(crate) use random::{Made, Share, Sizes};
use recursion::RecursionLimit;
pub(crate) use recursion::TooDeep;
use tape::{Recorder, Replay, Tape, Token};

/// What a generator builds an input from: random numbers, a fuzzer's bytes, or a record of
/// earlier choices that is being shrunk.
///
/// [`int`](Self::int), [`float`](Self::float), [`vec`](Self::vec) and the methods built on them
/// lean towards boundaries, repeats and near-repeats. [`below`](Self::below),
/// [`range`](Self::range), [`one_in`](Self::one_in) and [`pick`](Self::pick) do not.
///
/// A case whose generator recurses out of control is dropped.
///
/// Bytes give the simplest choice once they run out, so a [`Problem`](crate::Problem)'s generator
/// must finish on endless zeros: no loop may wait for a lucky choice.
///
/// ```
/// use banrye::Choices;
///
/// fn sorted_and_key(c: &mut Choices) -> (Vec<i32>, i32) {
///     let mut numbers = c.vec(1..=50, |c| c.int(-100..=100));
///     numbers.sort();
///     (numbers, c.int(-100..=100))
/// }
///
/// assert_eq!(sorted_and_key(&mut Choices::from_bytes(&[])), (vec![0], 0));
/// ```
pub struct Choices<'a> {
    source: Backing<'a>,
    recorder: Option<Box<Recorder>>,
    recursion: RecursionLimit,
    is_verbatim: bool,
    may_dead_end: bool,
    /// Since the last attempt began.
    has_chosen: bool,
}

enum Backing<'a> {
    Random(Box<Random>),
    Bytes(&'a [u8]),
    Replay(Replay<'a>),
}

/// What settles every choice of one run of a generator.
#[derive(Clone, Copy)]
pub(crate) enum ChoiceSource<'a> {
    Seed(u64),
    /// With open lists about as long as this power of two.
    Long(u64, u32),
    Sized(&'a Sizes),
    Bytes(&'a [u8]),
    Tokens(&'a [Token]),
    /// The same, even where the generator's ranges have since come to exclude them.
    #[cfg_attr(not(feature = "bench"), allow(dead_code))]
    Verbatim(&'a [Token]),
}

impl<'a> Choices<'a> {
    #[inline]
    fn new(source: Backing<'a>) -> Self {
        Self {
            source,
            recorder: None,
            recursion: RecursionLimit::NONE,
            is_verbatim: false,
            may_dead_end: false,
            has_chosen: false,
        }
    }

    /// Random choices, which are the same for the same seed.
    #[inline]
    pub fn from_seed(seed: u64) -> Self {
        Self::new(Backing::Random(Random::new(seed)))
    }

    /// Choices that may unwind their generator with [`TooDeep`].
    #[inline]
    pub(crate) fn following(script: ChoiceSource<'a>) -> Self {
        let source = match script {
            ChoiceSource::Seed(seed) => Backing::Random(Random::new(seed)),
            ChoiceSource::Long(seed, power) => {
                let mut random = Random::new(seed);
                random.long = Some(power);
                Backing::Random(random)
            }
            ChoiceSource::Sized(sizes) => Backing::Random(Random::sized(sizes)),
            ChoiceSource::Bytes(bytes) => Backing::Bytes(bytes),
            ChoiceSource::Tokens(tokens) | ChoiceSource::Verbatim(tokens) => {
                Backing::Replay(Replay::new(tokens))
            }
        };
        Self {
            recursion: RecursionLimit::from_here(),
            is_verbatim: matches!(script, ChoiceSource::Verbatim(_)),
            ..Self::new(source)
        }
    }

    pub(crate) fn recorded(mut self) -> Self {
        self.recorder = Some(Box::default());
        self
    }

    pub(crate) fn take_tape(&mut self) -> Tape {
        self.recorder.take().unwrap_or_default().finish()
    }

    /// After this, only the simplest choices are left.
    #[inline]
    pub(crate) fn finish(&mut self) -> Made {
        match std::mem::replace(&mut self.source, Backing::Bytes(&[])) {
            Backing::Random(random) => random.finish(),
            _ => Made::default(),
        }
    }

    /// Choices spelled out by bytes. Each takes as few bytes as its range needs.
    ///
    /// ```
    /// assert_eq!(banrye::Choices::from_bytes(&[13]).below(10), 3);
    /// ```
    pub fn from_bytes(bytes: &'a [u8]) -> Self {
        Self::new(Backing::Bytes(bytes))
    }

    /// A number in `0..bound`, or 0 if that is empty.
    ///
    /// ```
    /// # let c = &mut banrye::Choices::from_bytes(&[200]);
    /// assert!(c.below(6) < 6);
    /// ```
    pub fn below(&mut self, bound: u64) -> u64 {
        self.range(0..=bound.saturating_sub(1))
    }

    /// A number in the range, or its start if it is empty.
    ///
    /// ```
    /// # let c = &mut banrye::Choices::from_bytes(&[200]);
    /// assert!((1..=6).contains(&c.range(1..=6)));
    /// ```
    pub fn range(&mut self, range: RangeInclusive<u64>) -> u64 {
        let (start, end) = range.into_inner();
        let most = end.saturating_sub(start);
        let ints = Ints::unsigned(start.into(), (start + most).into());
        self.whole(
            ints,
            |random| random.uniform(ints),
            |b| from_bytes::int(b, ints),
        ) as u64
    }

    /// True once in `times` on average, and false on zeros.
    ///
    /// ```
    /// assert!(!banrye::Choices::from_bytes(&[]).one_in(10));
    /// ```
    pub fn one_in(&mut self, times: u64) -> bool {
        self.below(times) + 1 == times
    }

    /// One of the items. Earlier ones are simpler.
    ///
    /// ```
    /// assert_eq!(banrye::Choices::from_bytes(&[1]).pick(&['+', '-']), '-');
    /// ```
    ///
    /// # Panics
    /// If there are none.
    #[track_caller]
    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        if items.is_empty() {
            self.no_alternatives("`pick` needs at least one item");
        }
        items[self.below(items.len() as u64) as usize]
    }

    /// Readies the source for one more choice.
    #[inline(always)]
    fn advance(&mut self) {
        self.has_chosen = true;
        self.recursion.check();
        if !matches!(self.source, Backing::Random(_)) {
            self.turn_random_if_due();
        }
    }

    fn turn_random_if_due(&mut self) {
        let seed = match &mut self.source {
            Backing::Bytes([]) if self.recursion.needs_randomness() => 0,
            Backing::Replay(replay) if replay.is_spent() && self.recursion.needs_randomness() => 0,
            _ => return,
        };
        self.source = Backing::Random(Random::new(seed));
    }

    /// One integer, by the method that suits the source.
    #[inline(always)]
    fn whole(
        &mut self,
        ints: Ints,
        at_random: impl FnOnce(&mut Random) -> i128,
        of_bytes: impl FnOnce(&mut &[u8]) -> i128,
    ) -> i128 {
        self.advance();
        let value = match &mut self.source {
            Backing::Random(random) => random.whole(ints, at_random),
            Backing::Bytes(bytes) => of_bytes(bytes),
            Backing::Replay(replay) if self.is_verbatim => replay.int().unwrap_or(ints.simplest),
            Backing::Replay(replay) => replay.int().map_or(ints.simplest, |int| ints.nearest(int)),
        };
        if let Some(recorder) = &mut self.recorder {
            recorder.int(value, ints);
        }
        value
    }

    fn real(&mut self, floats: Floats) -> f64 {
        self.advance();
        let value = floats.nearest(match &mut self.source {
            Backing::Random(random) => random.real(|random| random.float(floats)),
            Backing::Bytes(bytes) => from_bytes::float(bytes, floats),
            Backing::Replay(replay) if self.is_verbatim => return replay.float(),
            Backing::Replay(replay) => replay.float(),
        });
        if let Some(recorder) = &mut self.recorder {
            recorder.float(value, floats);
        }
        value
    }

    /// Each item is recorded and replayed apart, so that an edit of one cannot disturb the next.
    fn list<T>(&mut self, lengths: Lengths, mut item: impl FnMut(&mut Self) -> T) -> Vec<T> {
        self.advance();
        let (Lengths { least, most }, mut pattern, mut replayed) = (lengths, None, None);
        let length = match &mut self.source {
            Backing::Random(random) => pattern.insert(random.begin_list(lengths)).length,
            Backing::Bytes(bytes) if lengths.is_open() => {
                least + from_bytes::open_length(bytes, OPEN_LENGTHS)
            }
            Backing::Bytes(bytes) => {
                least + from_bytes::up_to(bytes, (most - least) as u128) as usize
            }
            Backing::Replay(replay) if self.is_verbatim => replayed.insert(replay.list()).count(),
            Backing::Replay(replay) => replayed.insert(replay.list()).count().clamp(least, most),
        };
        let list = self.recorder.as_mut().map(|recorder| recorder.open(least));
        // Most lists end with a fuzzer's bytes, or it would seldom get to choose their last items.
        // The rest go on with zeros, so that few bytes still reach every length.
        let ends_with_bytes = matches!(self.source, Backing::Bytes(bytes) if bytes.len() % 4 != 0);
        // Unwinding from an item would leave this list open.
        let may_dead_end = std::mem::take(&mut self.may_dead_end);
        let mut items = Vec::with_capacity(length);
        for index in 0..length {
            match (&mut self.source, &mut pattern, &mut replayed) {
                (Backing::Random(random), Some(pattern), _) => random.begin_item(pattern, index),
                (Backing::Replay(replay), _, Some(replayed)) => *replay = replayed.next_item(),
                (Backing::Bytes([]), ..) if ends_with_bytes && index >= least => break,
                _ => {}
            }
            items.push(item(self));
            if let (Some(recorder), Some(list)) = (&mut self.recorder, list) {
                recorder.end_item(list);
            }
        }
        self.may_dead_end = may_dead_end;
        match (&mut self.source, pattern, replayed) {
            (Backing::Random(random), Some(pattern), _) => random.end_list(pattern),
            (source, _, Some(replayed)) => *source = Backing::Replay(replayed.after),
            _ => {}
        }
        if let Some(recorder) = &mut self.recorder {
            recorder.close();
        }
        items
    }

    /// The same as a list of `int(..)`, but quicker.
    fn byte_list(&mut self, lengths: Lengths) -> Vec<u8> {
        self.advance();
        let bytes = match &mut self.source {
            Backing::Random(random) => Some(random.bytes(lengths)),
            Backing::Replay(replay) if !self.is_verbatim => {
                replay.bytes(lengths.least..=lengths.most)
            }
            _ => None,
        };
        let Some(bytes) = bytes else {
            return self.list(lengths, |c| c.int(..));
        };
        if let Some(recorder) = &mut self.recorder {
            recorder.bytes(lengths.least, &bytes);
        }
        bytes
    }

    /// Bytes for another library to decode. A fuzzer's arrive unchanged. New ones are cut to
    /// `limit` if it applies, but recorded ones never are.
    pub(crate) fn encoded(&mut self, limit: usize, limit_applies: &dyn Fn() -> bool) -> Vec<u8> {
        let mut bytes = match &mut self.source {
            Backing::Bytes(bytes) => std::mem::take(bytes).to_vec(),
            Backing::Random(random) => random.encoded(),
            Backing::Replay(_) => return self.bytes(..),
        };
        if bytes.len() > limit && limit_applies() {
            bytes.truncate(limit);
        }
        if let Some(recorder) = &mut self.recorder {
            recorder.bytes(0, &bytes);
        }
        bytes
    }
}

#[cfg(test)]
mod tests;
