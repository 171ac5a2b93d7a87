//! What the header tells of a run. `testlib/tape.h` writes it.

use banrye_engine::input::quantity::Amount;

/// It begins a tape, and ends a report.
pub(super) const MAGIC: &[u8; 8] = b"\0banrye3";
pub(super) const WORD: usize = size_of::<i64>();
pub(super) const NEAR: usize = 12;
/// The header's name for a failure that no `ensuref` stands for.
const REFUSED: i64 = -2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ValidatorEnd {
    Finished,
    /// It could not read on after a failure.
    Stopped,
    /// It asked for more values than the limit.
    Overflowed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Number,
    /// A call that reads a token or a line. Its choices are columns of the next three roles.
    Text,
    Length,
    Letter,
    Branch,
    /// How often a loop goes round that no count governs.
    Rounds,
    /// A call that asks whether the input has ended.
    End,
}

/// A column's calls within one scope, and the widest range that they allowed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Stretch {
    pub calls: u64,
    pub lines: u64,
    pub low: i64,
    pub high: i64,
}

impl Stretch {
    /// How far its greatest value lies from its least.
    pub fn span(&self) -> u64 {
        self.high.abs_diff(self.low)
    }

    pub fn joined(self, next: Self) -> Self {
        Self {
            calls: self.calls.saturating_add(next.calls),
            lines: self.lines.saturating_add(next.lines),
            low: self.low.min(next.low),
            high: self.high.max(next.high),
        }
    }

    /// The calls on each line, if they form a grid, or else all of them.
    pub fn width(&self) -> usize {
        let is_grid = self.lines < self.calls && self.calls.is_multiple_of(self.lines);
        (self.calls / if is_grid { self.lines } else { 1 }) as usize
    }
}

/// What a reading call got in one run. A text counts by its length.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Reads {
    /// The least and the greatest.
    pub values: [Amount; 2],
    /// The widest that the call's own were.
    pub bounds: [Amount; 2],
}

/// Turns a double's bits into a word of the same order, and back.
pub(super) fn reordered(bits: i64) -> i64 {
    if bits < 0 { bits ^ i64::MAX } else { bits }
}

/// One column in one run.
#[derive(Clone, Debug)]
pub(super) struct Seen {
    pub key: i64,
    /// The column of the reading call that it belongs to.
    pub site: usize,
    pub role: Role,
    /// Whether the call takes almost any text.
    pub is_free: bool,
    pub calls: u64,
    /// How many of them came before the first failure.
    pub calls_to_failure: u64,
    pub smallest: i64,
    pub largest: i64,
    pub reads: Option<Reads>,
    pub name: String,
    pub stretches: Vec<Stretch>,
}

impl Seen {
    /// All its stretches as one.
    pub fn hull(&self) -> Option<Stretch> {
        self.stretches.iter().copied().reduce(Stretch::joined)
    }
}

/// A check that failed, and the first time that it did.
#[derive(Clone, Debug)]
pub(super) struct FailedCheck {
    pub check: i64,
    pub times: u64,
    /// How many values had been read.
    pub progress: u64,
    /// The columns that had been read last, the latest first.
    pub near: Vec<usize>,
}

#[derive(Clone, Debug)]
pub(super) struct Trace {
    pub outcome: ValidatorEnd,
    pub values: u64,
    /// Whether the text might read differently from how it was drawn.
    pub is_irregular: bool,
    /// The call that began the last line of a known input.
    pub last_line_site: usize,
    /// In the tape's order, then those that it lacked.
    pub columns: Vec<Seen>,
    /// The earliest first.
    pub failures: Vec<FailedCheck>,
    /// The tokens and lines of a known input, each with its call.
    pub observed: Vec<(usize, Vec<u8>)>,
    pub text: Vec<u8>,
}

impl Trace {
    /// `None` if the validator's output does not end in a report.
    pub fn parse(mut output: Vec<u8>, succeeded: bool) -> Option<Self> {
        let (body, sizes) = output.strip_suffix(MAGIC)?.split_last_chunk::<16>()?;
        let mut sizes = Words(sizes);
        let report_start = body.len().checked_sub(sizes.index()?)?;
        let text_start = report_start.checked_sub(sizes.index()?)?;
        let mut report = Words(&body[report_start..]).report()?;
        output.truncate(report_start);
        output.drain(..text_start);
        report.text = output;
        if !succeeded && report.failures.is_empty() {
            report.failures.push(FailedCheck {
                check: REFUSED,
                times: 1,
                progress: report.values,
                near: Vec::new(),
            });
        }
        Some(report)
    }

    pub fn is_valid(&self) -> bool {
        self.outcome == ValidatorEnd::Finished && self.failures.is_empty()
    }

    pub fn failure_of(&self, check: i64) -> Option<&FailedCheck> {
        self.failures.iter().find(|failure| failure.check == check)
    }

    pub fn calls(&self, column: usize) -> u64 {
        self.columns.get(column).map_or(0, |seen| seen.calls)
    }
}

struct Words<'a>(&'a [u8]);

impl<'a> Words<'a> {
    fn word(&mut self) -> Option<i64> {
        let (word, rest) = self.0.split_first_chunk()?;
        self.0 = rest;
        Some(i64::from_ne_bytes(*word))
    }

    fn count(&mut self) -> Option<u64> {
        self.word()?.try_into().ok()
    }

    fn index(&mut self) -> Option<usize> {
        self.word()?.try_into().ok()
    }

    fn flag(&mut self) -> Option<bool> {
        Some(self.word()? != 0)
    }

    fn string(&mut self) -> Option<&'a [u8]> {
        let len = self.index()?;
        let padded = self.0.split_off(..len.next_multiple_of(WORD))?;
        Some(&padded[..len])
    }

    fn list<T>(&mut self, item: fn(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        (0..self.count()?).map(|_| item(self)).collect()
    }

    /// So many words, of which the negative ones stand for nothing.
    fn indices(&mut self, words: usize) -> Option<Vec<usize>> {
        let words: Vec<i64> = (0..words).map(|_| self.word()).collect::<Option<_>>()?;
        Some(words.into_iter().flat_map(usize::try_from).collect())
    }

    fn report(&mut self) -> Option<Trace> {
        let outcomes = [
            ValidatorEnd::Finished,
            ValidatorEnd::Stopped,
            ValidatorEnd::Overflowed,
        ];
        let mut report = Trace {
            outcome: *outcomes.get(self.index()?)?,
            values: self.count()?,
            is_irregular: self.flag()?,
            last_line_site: self.index()?,
            columns: self.list(Self::column)?,
            failures: self.list(Self::failure)?,
            observed: Vec::new(),
            text: Vec::new(),
        };
        while !self.0.is_empty() {
            let site = self.index()?;
            report.observed.push((site, self.string()?.to_vec()));
        }
        // A validator with a stray pointer can write anything.
        let sites = report.columns.iter().map(|seen| &seen.site);
        let is_sound = (sites.chain(report.failures.iter().flat_map(|it| &it.near)))
            .chain(report.observed.iter().map(|(site, _)| site))
            .all(|&column| column < report.columns.len());
        is_sound.then_some(report)
    }

    fn column(&mut self) -> Option<Seen> {
        use Role::{Branch, End, Length, Letter, Number, Rounds, Text};
        Some(Seen {
            key: self.word()?,
            site: self.index()?,
            role: *[Number, Text, Length, Letter, Branch, Rounds, End].get(self.index()?)?,
            is_free: self.flag()?,
            calls: self.count()?,
            calls_to_failure: self.count()?,
            smallest: self.word()?,
            largest: self.word()?,
            reads: self.reads()?,
            name: String::from_utf8_lossy(self.string()?).into_owned(),
            stretches: self.list(Self::stretch)?,
        })
    }

    fn reads(&mut self) -> Option<Option<Reads>> {
        let kind = self.word()?;
        let mut amount = || match kind {
            1 => Some(Amount::Whole(self.word()?.into())),
            _ => Some(Amount::Real(f64::from_bits(reordered(self.word()?) as u64))),
        };
        let (values, bounds) = ([amount()?, amount()?], [amount()?, amount()?]);
        Some((kind != 0).then_some(Reads { values, bounds }))
    }

    fn stretch(&mut self) -> Option<Stretch> {
        let stretch = Stretch {
            calls: self.count()?,
            lines: self.count()?,
            low: self.word()?,
            high: self.word()?,
        };
        (stretch.lines > 0 && stretch.low <= stretch.high).then_some(stretch)
    }

    fn failure(&mut self) -> Option<FailedCheck> {
        Some(FailedCheck {
            check: self.word()?,
            times: self.count()?,
            progress: self.count()?,
            near: self.indices(NEAR)?,
        })
    }
}
