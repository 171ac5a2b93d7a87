//! What the header is told: the values for each column. `testlib/tape.h` reads it.

use super::rule::{DependentBound, Scope};
use super::trace::{MAGIC, Stretch, WORD};

/// The words before a block's values, of which the first tells whether they are exact.
pub(super) const BLOCK_HEAD: usize = 4;
/// A narrowing's own words, of which the last counts the links that follow.
pub(super) const NARROWING_WORDS: usize = 8;
pub(super) const LINK_WORDS: usize = 7;

/// How one run goes.
#[derive(Clone, Copy)]
pub(super) struct RunSettings {
    /// The run stops at this many values.
    pub limit: u64,
    /// Whether it reads on after a check has failed.
    pub is_lenient: bool,
    /// Whether the text is wanted, or only its layout.
    pub prints: bool,
}

/// The bounds that the header adds to a call's own.
#[derive(Clone, PartialEq)]
pub(super) struct Narrowing {
    pub floor: i64,
    pub ceiling: i64,
    /// A ceiling that only the budget sets.
    pub cap: i64,
    pub inset: i64,
    pub step: i64,
    pub phase: i64,
    pub differs_from: Option<usize>,
    pub links: Vec<DependentBound>,
}

impl Default for Narrowing {
    fn default() -> Self {
        Self {
            floor: i64::MIN,
            ceiling: i64::MAX,
            cap: i64::MAX,
            inset: 0,
            step: 1,
            phase: 0,
            differs_from: None,
            links: Vec::new(),
        }
    }
}

/// The values for one stretch of a column's calls. They repeat if they are too few.
pub(super) struct Block {
    /// Where a call's range is not `low..=high`, exact values are clamped and others rescaled.
    pub is_exact: bool,
    pub low: i64,
    pub high: i64,
    pub values: Vec<i64>,
}

impl Block {
    /// What one of its values becomes in a call of the range `low..=high`.
    pub fn fitted(&self, value: i64, low: i64, high: i64) -> i64 {
        if self.is_exact {
            return value.clamp(low, high);
        }
        let [offset, made_for, span] = [(value, self.low), (self.high, self.low), (high, low)]
            .map(|(upper, lower)| u128::from(upper.abs_diff(lower)));
        match offset {
            1.. if offset >= made_for => high,
            _ => low.saturating_add_unsigned(((span + 1) * offset / (made_for + 1)) as u64),
        }
    }

    pub fn range(&self) -> Stretch {
        Stretch {
            calls: self.values.len() as u64,
            lines: 1,
            low: self.low,
            high: self.high,
        }
    }
}

/// All that is said of one column.
#[derive(Default)]
pub(super) struct Track<'a> {
    pub key: i64,
    pub scope: Scope,
    pub narrowing: Narrowing,
    pub spelling: Option<&'a str>,
    pub ending: Option<&'a str>,
    pub blocks: Vec<Block>,
}

pub(super) struct Tape {
    bytes: Vec<u8>,
    /// Each block's column, and the word of its first value.
    blocks: Vec<(usize, usize)>,
}

impl Tape {
    pub fn new(tracks: &[Track<'_>]) -> Self {
        Self::with_known(tracks, None)
    }

    /// Makes the validator read a known input, and tell what each call got.
    pub fn observing(known: &[u8]) -> Self {
        Self::with_known(&[], Some(known))
    }

    fn with_known(tracks: &[Track<'_>], known: Option<&[u8]>) -> Self {
        let mut tape = Self {
            bytes: MAGIC.to_vec(),
            blocks: Vec::new(),
        };
        tape.push(&[0, 0, 0, tracks.len() as i64]);
        for (column, track) in tracks.iter().enumerate() {
            tape.push_track(column, track);
        }
        tape.push_string(known);
        tape
    }

    pub fn played(&mut self, manner: RunSettings) -> &[u8] {
        self.set(1, manner.limit as i64);
        self.set(2, manner.is_lenient.into());
        self.set(3, manner.prints.into());
        &self.bytes
    }

    pub fn words(&self) -> usize {
        self.bytes.len() / WORD
    }

    fn set(&mut self, word: usize, value: i64) {
        self.bytes.as_chunks_mut().0[word] = value.to_ne_bytes();
    }

    /// Gives a column that is called once this very value.
    pub fn pin(&mut self, column: usize, value: i64) {
        if let Some(&(_, first)) = self.blocks.iter().find(|it| it.0 == column) {
            self.set(first - BLOCK_HEAD, true.into());
            self.set(first, value);
        }
    }

    fn push(&mut self, words: &[i64]) {
        let start = self.bytes.len();
        self.bytes.resize(start + size_of_val(words), 0);
        for (place, word) in self.bytes[start..].as_chunks_mut().0.iter_mut().zip(words) {
            *place = word.to_ne_bytes();
        }
    }

    /// Its length, then its bytes and at least one NUL.
    fn push_string(&mut self, string: Option<&[u8]>) {
        self.push(&[string.map_or(-1, |string| string.len() as i64)]);
        if let Some(string) = string {
            self.bytes.extend(string);
            self.bytes.resize((self.words() + 1) * WORD, 0);
        }
    }

    fn push_track(&mut self, column: usize, track: &Track<'_>) {
        let scope = match track.scope {
            Scope::Whole => -1,
            Scope::Line => -2,
            Scope::Case => -3,
            Scope::After(column) => column as i64,
        };
        let is_narrowed = track.narrowing != Narrowing::default();
        self.push(&[track.key, scope, is_narrowed.into()]);
        if is_narrowed {
            self.push_narrowing(&track.narrowing);
        }
        self.push_string(track.spelling.map(str::as_bytes));
        self.push_string(track.ending.map(str::as_bytes));

        let size_word = self.words();
        self.push(&[0]);
        for block in track.blocks.iter().filter(|it| !it.values.is_empty()) {
            let (low, high, count) = (block.low, block.high, block.values.len());
            self.push(&[block.is_exact.into(), low, high, count as i64]);
            self.blocks.push((column, self.words()));
            self.push(&block.values);
        }
        self.set(size_word, (self.words() - size_word - 1) as i64);
    }

    fn push_narrowing(&mut self, to: &Narrowing) {
        let other = to.differs_from.map_or(-1, |column| column as i64);
        self.push(&[to.floor, to.ceiling, to.cap, to.inset, to.step, to.phase]);
        self.push(&[other, to.links.len() as i64]);
        for link in &to.links {
            let [a, b, c, d] = link.bound.halves;
            let (x, y) = (link.bound.x as i64, link.bound.y as i64);
            self.push(&[link.is_upper.into(), x, y, a, b, c, d]);
        }
    }
}
