//! Drops lines, tokens and characters that no count governs.

use std::ops::Range;

use super::edits::{Context, Edits, Units, units};
use super::patch::Patch;

/// Lists this short are cheaper to edit than to probe.
const FEW_ITEMS: usize = 8;
const PROBES: usize = 6;

pub(super) fn drop_lines(context: Context<'_>, first: usize) -> Units<'_> {
    let document = context.document;
    units(
        std::iter::once(document.line_count()),
        first,
        move |lines| {
            Some(deletions(context, lines, move |chunk| {
                Patch::new(document).delete_lines(chunk).apply()
            }))
        },
    )
}

pub(super) fn drop_tokens(context: Context<'_>, first: usize) -> Units<'_> {
    let document = context.document;
    units(0..document.line_count(), first, move |line| {
        let row = document.tokens_on(line);
        (row.len() > 1).then(|| {
            deletions(context, row.len(), move |chunk| {
                let tokens = row.start + chunk.start..row.start + chunk.end;
                Patch::new(document)
                    .delete_tokens(tokens, row.clone())
                    .apply()
            })
        })
    })
}

/// Works on whole lines, so that a term of `1 + 2 * 3` can go with its spaces.
pub(super) fn drop_characters(context: Context<'_>, first: usize) -> Units<'_> {
    let document = context.document;
    units(0..document.line_count(), first, move |line| {
        let mut words = document
            .tokens_on(line)
            .filter(|&token| document.number(token).is_none());
        words.next()?;
        let start = document.lines_span(line..line + 1).start;
        let length = document.lines_text(line..line + 1).trim_ascii_end().len();
        Some(Edits::per_chunk(length, move |chunk| {
            Patch::new(document)
                .delete(start + chunk.start..start + chunk.end)
                .apply()
        }))
    })
}

/// Drops the same columns from every line of a grid that has no header.
pub(super) fn drop_columns(context: Context<'_>, first: usize) -> Units<'_> {
    let document = context.document;
    units(
        document.blocks(0).filter(|block| block.len() > 1),
        first,
        move |block| {
            let tokens = document.tokens_in(block.clone());
            let width = document.width(block.start);
            if width != 1 {
                return Some(deletions(context, width, move |chunk| {
                    let mut patch = Patch::new(document);
                    for row in block.clone().map(|line| document.tokens_on(line)) {
                        patch.delete_tokens(row.start + chunk.start..row.start + chunk.end, row);
                    }
                    patch.apply()
                }));
            }
            let shortest = tokens
                .clone()
                .map(|token| document.token(token).len())
                .min()?;
            Some(deletions(context, shortest, move |chunk| {
                let mut patch = Patch::new(document);
                for start in tokens.clone().map(|token| document.span(token).start) {
                    patch.delete(start + chunk.start..start + chunk.end);
                }
                patch.apply()
            }))
        },
    )
}

/// Every chunk of a list, unless a few probes suggest that its length is fixed.
pub(super) fn deletions<'a>(
    context: Context<'a>,
    items: usize,
    without: impl Fn(Range<usize>) -> Vec<u8> + 'a,
) -> Edits<'a> {
    let probe = |place: usize| {
        let start = place * (items - 2) / (PROBES - 1);
        (1..=2).any(|length| (context.is_valid)(&without(start..start + length)))
    };
    if items <= FEW_ITEMS || (0..context.probe_limit(PROBES)).any(probe) {
        Edits::per_chunk(items, without)
    } else {
        Edits::refuted(context.document)
    }
}
