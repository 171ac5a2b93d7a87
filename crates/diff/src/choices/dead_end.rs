//! A choice among no alternatives. It is a generator's mistake, except where a state machine
//! chooses its next operation: there it means that no move is legal.

use std::panic::{self, AssertUnwindSafe};

use super::Choices;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum DeadEnd {
    /// The first choice had no alternatives, so another attempt would end in the same way.
    Final,
    /// Other choices before it might have led elsewhere.
    AfterChoices,
}

impl Choices<'_> {
    /// Runs a part of a generator that may meet a dead end, outside any list of its own.
    pub(crate) fn attempt<T>(&mut self, part: impl FnOnce(&mut Self) -> T) -> Result<T, DeadEnd> {
        (self.may_dead_end, self.has_chosen) = (true, false);
        let result = panic::catch_unwind(AssertUnwindSafe(|| part(self)));
        self.may_dead_end = false;
        result.map_err(|payload| match payload.downcast() {
            Ok(dead_end) => *dead_end,
            Err(payload) => panic::resume_unwind(payload),
        })
    }

    #[cold]
    #[track_caller]
    pub(super) fn no_alternatives(&self, complaint: &str) -> ! {
        assert!(self.may_dead_end, "{complaint}");
        panic::resume_unwind(Box::new(match self.has_chosen {
            true => DeadEnd::AfterChoices,
            false => DeadEnd::Final,
        }))
    }
}
