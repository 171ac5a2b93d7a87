//! Inputs from the `arbitrary` crate.

use std::any::type_name;
use std::cell::RefCell;
use std::fmt::Debug;

use arbitrary::{Arbitrary, Error, Unstructured};

use super::functions::{Make, Material};
use crate::choices::Choices;
use crate::debug_text;

/// `arbitrary` recurses for as long as it has bytes, and cannot be stopped. With no more than
/// these, a value can be made, shown and dropped without overflowing the stack.
const MOST_BYTES_IF_RECURSIVE: usize = 2048;
const PROBE_BYTES: usize = 512;
const RANDOM_PROBES: u64 = 64;
/// A value that nests more deeply than this is taken to be of a recursive type.
const DEEPEST_PLAIN_TYPE: usize = 16;

/// How deeply the value that some bytes give is nested.
type Depth = fn(&[u8]) -> Result<usize, Error>;

pub(super) fn values<'a, I: Debug + for<'data> Arbitrary<'data>>() -> Make<'a, I> {
    Box::new(|material| {
        let Material::Choices(choices) = material else {
            return None;
        };
        let depth: Depth = |bytes| Ok(debug_text::depth(&format!("{:?}", decode::<I>(bytes)?)));
        let least_bytes = || I::try_size_hint(0).ok().map(|(least, _)| least);
        let is_recursive = || is_recursive(type_name::<I>(), least_bytes, depth);
        decode(&choices.encoded(MOST_BYTES_IF_RECURSIVE, &is_recursive)).ok()
    })
}

fn decode<I: for<'data> Arbitrary<'data>>(bytes: &[u8]) -> Result<I, Error> {
    I::arbitrary_take_rest(Unstructured::new(bytes))
}

/// The size hint tells of recursion through a `Box`, but not through a `Vec`, so short inputs are
/// tried too. The answer is kept, since a fuzz target makes its `Diff` again for every input.
fn is_recursive(name: &'static str, least_bytes: fn() -> Option<usize>, depth: Depth) -> bool {
    thread_local!(static KNOWN: RefCell<Vec<(&'static str, bool)>> = const { RefCell::new(Vec::new()) });
    let known = KNOWN.with_borrow(|known| known.iter().find(|it| it.0 == name).copied());
    if let Some((_, is_recursive)) = known {
        return is_recursive;
    }
    let is_recursive = least_bytes().is_none_or(|least| {
        let length = least + PROBE_BYTES;
        let constant = (0..=u8::MAX).map(|byte| vec![byte; length]);
        let random = (0..RANDOM_PROBES).map(|seed| {
            let bytes = Choices::from_seed(seed).encoded(0, &|| false);
            bytes.into_iter().cycle().take(length).collect()
        });
        random
            .chain(constant)
            .any(|bytes: Vec<u8>| match depth(&bytes) {
                Ok(depth) => depth > DEEPEST_PLAIN_TYPE,
                // A derived type gives this error when it recurses with no bytes left.
                Err(error) => error == Error::NotEnoughData,
            })
    });
    KNOWN.with_borrow_mut(|known| known.push((name, is_recursive)));
    is_recursive
}
