//! The other end of the tape, for validators that banrye runs itself. It does what
//! `testlib/tape.h` does for those in C++.

use std::collections::HashMap;
use std::ops::Range;

use super::tape::{BLOCK_HEAD, Block, LINK_WORDS, NARROWING_WORDS};
use super::trace::{MAGIC, NEAR, Role, Stretch, WORD, reordered};

/// Why a run on a tape ends before its input does.
#[derive(Clone, Copy)]
pub(crate) enum Stop {
    Failed = 1,
    Overflowed,
}

#[derive(Default)]
struct Column {
    key: i64,
    site: usize,
    role: i64,
    name: String,
    calls: u64,
    calls_to_failure: u64,
    last: i64,
    extremes: [i64; 2],
    /// As it is reported: the kind of number, then the hulls of the values and of their bounds.
    reads: [i64; 5],
    /// How many values had been read at its latest call.
    stamp: u64,
    stretches: Vec<Stretch>,
    line: Option<u64>,
    scope: i64,
    scope_seen: u64,
    /// Where these lie among the tape's words.
    narrowing: Range<usize>,
    blocks: Range<usize>,
    block_values: Range<usize>,
    next: usize,
}

#[derive(Default)]
pub(crate) struct TapeReader {
    words: Vec<i64>,
    columns: Vec<Column>,
    by_key: HashMap<i64, usize>,
    values: u64,
    pub lines: u64,
    /// Each as it is reported: its key, its failures, the progress, and the columns read last.
    checks: Vec<Vec<i64>>,
    /// The text to read in place of drawing one.
    pub known_input: Option<Vec<u8>>,
}

impl TapeReader {
    /// `None` if the bytes are a text, and no tape.
    pub fn new(bytes: &[u8]) -> Option<Self> {
        bytes.strip_prefix(MAGIC)?;
        let words = Vec::from_iter(bytes.as_chunks().0.iter().map(|it| i64::from_ne_bytes(*it)));
        let (mut tape, mut at) = (Self::default(), 5);
        let length = |at: usize| usize::try_from(*words.get(at)?).ok();
        for _ in 0..length(4)? {
            let index = tape.column(*words.get(at)?);
            let column = &mut tape.columns[index];
            column.scope = *words.get(at + 1)?;
            at += 3;
            if length(at - 1)? > 0 {
                column.narrowing =
                    at..at + NARROWING_WORDS + LINK_WORDS * length(at + NARROWING_WORDS - 1)?;
                at = column.narrowing.end;
            }
            // A spelling and an ending, which only a call that takes any text can use.
            for _ in 0..2 {
                at += 1 + length(at).map_or(0, |bytes| bytes / WORD + 1);
            }
            column.blocks = at + 1..at + 1 + length(at)?;
            at = column.blocks.end;
        }
        let known = length(at).and_then(|len| bytes.get((at + 1) * WORD..)?.get(..len));
        tape.known_input = known.map(Vec::from);
        Some(Self { words, ..tape })
    }

    /// The column with this key. Unlike [`Self::site`], it counts no call.
    pub fn column(&mut self, key: i64) -> usize {
        *self.by_key.entry(key).or_insert_with(|| {
            let (site, scope) = (self.columns.len(), -1);
            self.columns.push(Column {
                key,
                site,
                scope,
                ..Column::default()
            });
            site
        })
    }

    /// The column of a reading call.
    pub fn site(&mut self, key: i64, role: Role, name: &str) -> usize {
        let site = self.column(key);
        let column = &mut self.columns[site];
        column.role = role as i64;
        name.clone_into(&mut column.name);
        column.calls += u64::from(role != Role::Number);
        site
    }

    /// Notes an integer or a length that a call has read, and the call's bounds.
    pub fn note_whole(&mut self, site: usize, numbers: [i64; 3]) {
        self.note(site, 1, numbers);
    }

    pub fn note_real(&mut self, site: usize, numbers: [f64; 3]) {
        self.note(site, 2, numbers.map(|it| reordered(it.to_bits() as i64)));
    }

    fn note(&mut self, site: usize, kind: i64, [value, least, most]: [i64; 3]) {
        let reads = &mut self.columns[site].reads;
        *reads = match *reads {
            [known, low, high, floor, ceiling] if known == kind => [
                kind,
                low.min(value),
                high.max(value),
                floor.min(least),
                ceiling.max(most),
            ],
            _ => [kind, value, value, least, most],
        };
    }

    fn part(&mut self, site: usize, part: i64, role: Role) -> usize {
        let index = self.column(self.columns[site].key ^ ((part * 8 + role as i64) << 32));
        (self.columns[index].site, self.columns[index].role) = (site, role as i64);
        index
    }

    /// A choice that belongs to the call `site`.
    pub fn pick_part(
        &mut self,
        site: usize,
        part: i64,
        role: Role,
        low: i64,
        high: i64,
    ) -> Result<i64, Stop> {
        let column = self.part(site, part, role);
        self.pick(column, low, high)
    }

    /// Whether an input that no count governs ends at this call.
    pub fn is_last_round(&mut self, site: usize) -> Result<bool, Stop> {
        let rounds = self.part(site, 0, Role::Rounds);
        if self.columns[rounds].calls == 0 {
            self.pick(rounds, 1, i32::MAX.into())?;
        }
        Ok(self.columns[site].calls as i64 > self.columns[rounds].last)
    }

    /// Stops if so many more values would pass the run's limit.
    pub fn expect_values(&self, count: i64) -> Result<(), Stop> {
        let has_room = count <= self.words[1] - self.values as i64;
        has_room.then_some(()).ok_or(Stop::Overflowed)
    }

    pub fn pick(&mut self, index: usize, least: i64, most: i64) -> Result<i64, Stop> {
        self.expect_values(1)?;
        self.values += 1;
        let narrowing = &self.words[self.columns[index].narrowing.clone()];
        let (low, high) = self.narrowed(narrowing, least, most);
        let scope = match self.columns[index].scope {
            -2 => self.lines,
            other => usize::try_from(other).map_or(0, |it| self.columns[it].calls),
        };
        let column = &mut self.columns[index];
        if column.calls == 0 || column.scope_seen != scope {
            column.begin_stretch(&self.words, scope, low, high);
        }
        let lines = (column.line.replace(self.lines) != Some(self.lines)).into();
        let stretch = column.stretches.last_mut().expect("one was begun");
        *stretch = stretch.joined(Stretch {
            calls: 1,
            lines,
            low,
            high,
        });

        let mut value = 3.clamp(low, high);
        if let Some(head) = column.block_values.start.checked_sub(BLOCK_HEAD) {
            if column.next == column.block_values.end {
                column.next = column.block_values.start;
            }
            let made = Block {
                is_exact: self.words[head] != 0,
                low: self.words[head + 1],
                high: self.words[head + 2],
                values: Vec::new(),
            };
            value = made.fitted(self.words[column.next], low, high);
            column.next += 1;
        }
        if let &[floor, _, _, _, step, phase, other, ..] = narrowing {
            let other = usize::try_from(other).ok().map(|it| self.columns[it].last);
            value = adjusted(
                value,
                [floor.clamp(least, most), most],
                [step, phase],
                other,
            );
        }
        let column = &mut self.columns[index];
        let [smallest, largest] = if column.calls == 0 {
            [value; 2]
        } else {
            column.extremes
        };
        column.extremes = [smallest.min(value), largest.max(value)];
        (column.calls, column.stamp, column.last) = (column.calls + 1, self.values, value);
        Ok(value)
    }

    fn narrowed(&self, narrowing: &[i64], mut low: i64, mut high: i64) -> (i64, i64) {
        let &[floor, ceiling, cap, inset, ..] = narrowing else {
            return (low, high);
        };
        high = high.saturating_sub(inset).max(low);
        for &[is_upper, x, y, a, b, c, d] in
            narrowing[NARROWING_WORDS..].as_chunks::<LINK_WORDS>().0
        {
            let [x, y] = [x, y].map(|it| &self.columns[it as usize]);
            if x.calls > 0 {
                let [x, y, a, b, c, d] = [x.last, y.last, a, b, c, d].map(i128::from);
                let bound = (x.saturating_mul(a * y + b).saturating_add(c * y + d) / 2)
                    .clamp(low.into(), high.into());
                *(if is_upper != 0 { &mut high } else { &mut low }) = bound as i64;
            }
        }
        low = floor.clamp(low, high);
        (low, ceiling.min(cap).clamp(low, high))
    }

    /// Notes that a check failed, and stops unless the run is to read on.
    pub fn fail(&mut self, key: i64) -> Result<(), Stop> {
        if self.checks.is_empty() {
            (self.columns.iter_mut()).for_each(|it| it.calls_to_failure = it.calls);
        }
        if let Some(check) = self.checks.iter_mut().find(|it| it[0] == key) {
            check[1] += 1;
        } else {
            let mut near =
                Vec::from_iter((0..self.columns.len()).filter(|&it| self.columns[it].stamp > 0));
            near.sort_by_key(|&it| std::cmp::Reverse(self.columns[it].stamp));
            let near = (0..NEAR).map(|nth| near.get(nth).map_or(-1, |&it| it as i64));
            self.checks.push(
                [key, 1, self.values as i64]
                    .into_iter()
                    .chain(near)
                    .collect(),
            );
        }
        (self.words[2] != 0).then_some(()).ok_or(Stop::Failed)
    }

    /// The text and the report, as [`super::trace::Trace::parse`] reads them.
    pub fn report(self, stop: Option<Stop>, mut text: Vec<u8>) -> Vec<u8> {
        // A token may run into the next, so the text always counts as irregular.
        let outcome = stop.map_or(0, |it| it as i64);
        // A script has no sentinel to learn, so no column is named for the last line.
        let columns = self.columns.len() as i64;
        let mut words = vec![outcome, self.values as i64, 1, columns, columns];
        for it in &self.columns {
            words.extend([
                it.key,
                it.site as i64,
                it.role,
                0,
                it.calls as i64,
                it.calls_to_failure as i64,
            ]);
            words.extend(it.extremes.into_iter().chain(it.reads));
            words.push(it.name.len() as i64);
            words.extend(it.name.as_bytes().chunks(WORD).map(|letters| {
                i64::from_ne_bytes(std::array::from_fn(|at| *letters.get(at).unwrap_or(&0)))
            }));
            words.push(it.stretches.len() as i64);
            words.extend(
                it.stretches
                    .iter()
                    .flat_map(|it| [it.calls as i64, it.lines as i64, it.low, it.high]),
            );
        }
        words.push(self.checks.len() as i64);
        words.extend(self.checks.concat());
        words.extend([size_of_val(&words[..]) as i64, text.len() as i64]);
        text.extend(words.into_iter().flat_map(i64::to_ne_bytes).chain(*MAGIC));
        text
    }
}

impl Column {
    /// Each stretch takes the next block, and both start over when they run out.
    fn begin_stretch(&mut self, words: &[i64], scope: u64, low: i64, high: i64) {
        self.stretches.push(Stretch {
            calls: 0,
            lines: 0,
            low,
            high,
        });
        (self.scope_seen, self.line) = (scope, None);
        if !self.blocks.is_empty() {
            let following = Some(self.block_values.end).filter(|it| self.blocks.contains(it));
            self.next = following.unwrap_or(self.blocks.start) + BLOCK_HEAD;
            self.block_values = self.next..self.next + words[self.next - 1] as usize;
        }
    }
}

/// The nearest value that has the right remainder, and differs from `other`.
fn adjusted(
    mut value: i64,
    [low, high]: [i64; 2],
    [step, phase]: [i64; 2],
    other: Option<i64>,
) -> i64 {
    let excess = (value % step - phase).rem_euclid(step);
    if value.abs_diff(low) >= excess as u64 {
        value -= excess;
    } else if high.saturating_sub(value) >= step - excess {
        value += step - excess;
    }
    match other {
        Some(other) if other == value && low < high => value + if value < high { 1 } else { -1 },
        _ => value,
    }
}
