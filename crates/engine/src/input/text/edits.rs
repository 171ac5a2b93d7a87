//! What a pass is made of: numbered units, each a lazy list of edits.

use std::ops::Range;

use super::document::Document;

/// What every pass works from.
#[derive(Clone, Copy)]
pub(super) struct Context<'a> {
    pub document: &'a Document<'a>,
    pub is_valid: &'a dyn Fn(&[u8]) -> bool,
}

impl Context<'_> {
    /// How many of `wanted` probes to spend on a guess: few, once each takes noticeable time.
    pub fn probe_limit(self, wanted: usize) -> usize {
        if self.document.text.len() > 1 << 20 {
            wanted.min(2)
        } else {
            wanted
        }
    }
}

/// Related edits, such as the ways to lower one number, made on demand from their offset.
///
/// An offset may have no edit, but must then say so cheaply. An edit that took a walk over the
/// text is returned even if it changed nothing, so that the caller gets to read its clock.
pub(super) struct Edits<'a> {
    pub len: usize,
    pub make: Box<dyn Fn(usize) -> Option<Vec<u8>> + 'a>,
}

impl<'a> Edits<'a> {
    pub fn new(len: usize, make: impl Fn(usize) -> Option<Vec<u8>> + 'a) -> Self {
        Self {
            len,
            make: Box::new(make),
        }
    }

    /// One edit for each of the [`Chunks`] of `items` items.
    pub fn per_chunk(items: usize, make: impl Fn(Range<usize>) -> Vec<u8> + 'a) -> Self {
        let chunks = Chunks { items };
        Self::new(chunks.len(), move |offset| Some(make(chunks.get(offset))))
    }

    /// Stands in for a guess that the validator refuted, so that the caller regains control
    /// between guesses. The unchanged text is never run.
    pub fn refuted(document: &'a Document<'a>) -> Self {
        Self::new(1, move |_| Some(document.text.to_vec()))
    }
}

/// A pass's units with their numbers, which rise but may have gaps.
pub(super) type Units<'a> = Box<dyn Iterator<Item = (usize, Edits<'a>)> + 'a>;

/// Numbers `subjects`, and builds the edits of those from `first` on as they are reached.
pub(super) fn units<'a, T>(
    subjects: impl Iterator<Item = T> + 'a,
    first: usize,
    build: impl Fn(T) -> Option<Edits<'a>> + 'a,
) -> Units<'a> {
    let numbered = subjects.enumerate().skip(first);
    Box::new(numbered.filter_map(move |(unit, subject)| Some((unit, build(subject)?))))
}

/// Stretches of a list, boldest first: all of it, halves, quarters and so on, then each item,
/// then each pair of neighbours (for brackets, and lengths that must stay even).
///
/// An offset names a fraction of the list, so it means much the same once the list is shorter.
#[derive(Clone, Copy)]
struct Chunks {
    items: usize,
}

impl Chunks {
    fn fractions(self) -> usize {
        (self.items / 2).next_power_of_two() * 2 - 1
    }

    fn len(self) -> usize {
        match self.items {
            0 | 1 => self.items,
            items => self.fractions() + 2 * items - 1,
        }
    }

    fn get(self, offset: usize) -> Range<usize> {
        match offset.checked_sub(self.fractions()) {
            None => {
                let level = (offset + 1).ilog2();
                let part = offset + 1 - (1 << level);
                let edge = |part: usize| ((part as u64 * self.items as u64) >> level) as usize;
                edge(part)..edge(part + 1)
            }
            Some(item) if item < self.items => item..item + 1,
            Some(pair) => pair - self.items..pair - self.items + 2,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chunks(items: usize) -> Vec<Range<usize>> {
        let chunks = Chunks { items };
        (0..chunks.len()).map(|offset| chunks.get(offset)).collect()
    }

    #[test]
    fn chunks_go_from_bold_to_fine() {
        let expected = [0..4, 0..2, 2..4, 0..1, 1..2, 2..3, 3..4, 0..2, 1..3, 2..4];
        assert_eq!(chunks(4), expected);
    }

    #[test]
    fn chunks_are_never_empty_and_reach_every_item() {
        for items in 0..70 {
            let chunks = chunks(items);
            assert!(
                chunks
                    .iter()
                    .all(|chunk| !chunk.is_empty() && chunk.end <= items)
            );
            assert!((0..items).all(|item| chunks.contains(&(item..item + 1))));
        }
    }
}
