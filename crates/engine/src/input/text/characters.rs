//! Lowers the characters of words, strings and grids.

use std::collections::BTreeSet;
use std::ops::Range;

use super::document::Document;
use super::edits::{Context, Edits, Units, units};
use super::patch::Patch;

/// How many lower bytes, or smaller words, are tried in place of one.
const MAX_REPLACEMENTS: usize = 6;
/// Words are compared with each other only once the text is this short.
const MAX_TOKENS: usize = 500;

/// Short numbers have better passes; long ones may be rows of digits.
fn is_word(document: &Document, token: usize) -> bool {
    document.number(token).is_none()
        || document.token(token).len() > 3 && document.token(token).iter().all(u8::is_ascii_digit)
}

fn words<'a>(document: &'a Document<'a>) -> impl Iterator<Item = usize> + 'a {
    (0..document.token_count()).filter(|&token| is_word(document, token))
}

/// The bytes that words use. The validator most likely accepts no others.
#[derive(Clone, Copy)]
struct Alphabet([bool; 256]);

impl Alphabet {
    fn of(document: &Document) -> Self {
        let mut is_used = [false; 256];
        for &byte in words(document).flat_map(|token| document.token(token)) {
            is_used[usize::from(byte)] = true;
        }
        Self(is_used)
    }

    fn bytes(self) -> impl Iterator<Item = u8> {
        (0..=u8::MAX).filter(move |&byte| self.0[usize::from(byte)])
    }

    /// The start of the byte's own run of letters or digits, then other bytes in use.
    fn below(self, byte: u8) -> Vec<u8> {
        let natural: &[u8] = match byte {
            b'a'..=b'z' => b"abc",
            b'A'..=b'Z' => b"ABC",
            b'0'..=b'9' => b"012",
            _ => b"",
        };
        let others = self.bytes().filter(|other| !natural.contains(other));
        let lower = natural
            .iter()
            .copied()
            .chain(others)
            .filter(|&other| other < byte);
        lower.take(MAX_REPLACEMENTS).collect()
    }
}

/// Rewrites the bytes of words that lie within `bytes`.
fn mapped(document: &Document, bytes: Range<usize>, map: impl Fn(u8) -> u8) -> Vec<u8> {
    let mut text = document.text.to_vec();
    for span in words(document).map(|token| document.span(token)) {
        let shared = span.start.max(bytes.start)..span.end.min(bytes.end);
        for byte in text.get_mut(shared).into_iter().flatten() {
            *byte = map(*byte);
        }
    }
    text
}

/// Merges a letter into a lower one everywhere, or exchanges the two.
pub(super) fn lower_everywhere(context: Context<'_>, first: usize) -> Units<'_> {
    let (document, alphabet) = (context.document, Alphabet::of(context.document));
    units(0..=u8::MAX, first, move |old| {
        let lower = alphabet.0[usize::from(old)].then(|| alphabet.below(old))?;
        Some(Edits::new(2 * lower.len(), move |offset| {
            let (new, exchange) = (lower[offset % lower.len()], offset >= lower.len());
            Some(mapped(
                document,
                0..document.text.len(),
                |byte| match byte {
                    _ if byte == old => new,
                    _ if byte == new && exchange => old,
                    _ => byte,
                },
            ))
        }))
    })
}

/// Fills ever smaller stretches with one of the lowest bytes.
pub(super) fn fill_chunks(context: Context<'_>, first: usize) -> Units<'_> {
    let document = context.document;
    units(Alphabet::of(document).bytes().take(2), first, move |new| {
        Some(Edits::per_chunk(document.text.len(), move |chunk| {
            mapped(document, chunk, |byte| byte.min(new))
        }))
    })
}

pub(super) fn lower_each(context: Context<'_>, first: usize) -> Units<'_> {
    let (document, alphabet) = (context.document, Alphabet::of(context.document));
    units(words(document), first, move |token| {
        let span = document.span(token);
        Some(Edits::new(span.len() * MAX_REPLACEMENTS, move |offset| {
            let at = span.start + offset / MAX_REPLACEMENTS;
            let new = *alphabet
                .below(document.text[at])
                .get(offset % MAX_REPLACEMENTS)?;
            Some(Patch::new(document).replace(at..at + 1, &[new]).apply())
        }))
    })
}

/// Replaces a word with a smaller one: everywhere, as for a name, or in one place, as for a command.
pub(super) fn replace_words(context: Context<'_>, first: usize) -> Units<'_> {
    let document = context.document;
    let searched = if document.token_count() <= MAX_TOKENS {
        MAX_TOKENS
    } else {
        0
    };
    let known = words(document)
        .take(searched)
        .map(|token| document.token(token));
    let known: BTreeSet<(usize, &[u8])> = known.map(|word| (word.len(), word)).collect();
    units(words(document).take(searched), first, move |token| {
        let old = document.token(token);
        let smaller = known
            .range(..(old.len(), old))
            .map(|&(_, word)| word)
            .take(MAX_REPLACEMENTS);
        let pieces = [
            &old[..1],
            &old[..old.len().div_ceil(2)],
            &old[old.len() / 2..],
        ];
        // A word that must differ from the others needs a letter that none of them is.
        let unused = (b"abcdef".chunks(1)).find(|&it| !known.contains(&(1, it)));
        let news: Vec<&[u8]> = pieces
            .into_iter()
            .filter(|&piece| piece != old)
            .chain(smaller)
            .chain(unused.filter(|_| old.len() > 1))
            .collect();
        Some(Edits::new(2 * news.len(), move |offset| {
            let (new, everywhere) = (news[offset % news.len()], offset < news.len());
            let mut patch = Patch::new(document);
            for copy in 0..document.token_count() {
                if copy == token || everywhere && document.token(copy) == old {
                    patch.replace(document.span(copy), new);
                }
            }
            Some(patch.apply())
        }))
    })
}
