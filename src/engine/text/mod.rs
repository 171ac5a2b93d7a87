//! Edits that make a text input smaller.

use std::cmp::Ordering;

/// A place among the edits of one pass.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Cursor {
    pub unit: usize,
    pub offset: usize,
}

pub(crate) const PASSES: usize = 0;

/// Shorter, then byte order.
pub(crate) fn compare(left: &[u8], right: &[u8]) -> Ordering {
    (left.len(), left).cmp(&(right.len(), right))
}

/// Calls `visit` with the edits of one pass, starting at `from`.
pub(crate) fn with_edits<R>(
    _text: &[u8],
    _pass: usize,
    _from: Cursor,
    _is_valid: &(dyn Fn(&[u8]) -> bool + Sync),
    visit: impl FnOnce(&mut (dyn Iterator<Item = (Cursor, Vec<u8>)> + Send)) -> R,
) -> R {
    visit(&mut std::iter::empty())
}
