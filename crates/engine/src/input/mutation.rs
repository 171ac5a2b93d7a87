//! New inputs that are made from those that a search has kept.

use super::literals::Literals;
use crate::Error;

/// Each result is a valid input, and depends only on the arguments.
pub trait Mutable<I> {
    /// `None` if this seed led to no valid input. There is no parent while the corpus is empty.
    fn mutate(
        &self,
        parent: Option<&I>,
        literals: &Literals,
        seed: u64,
    ) -> Result<Option<I>, Error>;

    /// The input with this text, if the parent may be changed into it.
    fn with_text(&self, _parent: &I, _text: Vec<u8>) -> Result<Option<I>, Error> {
        Ok(None)
    }

    /// For two inputs that differ in one number, the input halfway between them.
    fn between(&self, _one: &I, _other: &I) -> Result<Option<I>, Error> {
        Ok(None)
    }
}
