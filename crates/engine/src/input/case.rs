//! An input for a program, and where it came from.

use std::hash::{Hash, Hasher};
use std::path::Path;
use std::sync::Arc;

use super::Text;
use super::drawn::Request;
use super::quantity::Extent;

/// Two cases with the same text are the same case.
#[derive(Clone, Debug)]
pub struct Case {
    pub text: Text,
    pub origin: Origin,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Origin {
    /// With the file that holds its answer, if there is one.
    Stored {
        answer: Option<Arc<Path>>,
    },
    /// A finding of an earlier run, which may have had no answer.
    Remembered {
        is_drawn: bool,
        is_answered: bool,
    },
    Generated {
        family: usize,
        seed: u32,
    },
    /// Known only to obey the rules as they were given, which may be laxer than the statement.
    Drawn {
        description: Arc<str>,
        /// `None` for one of the smallest inputs in order.
        request: Option<Arc<Request>>,
        is_at_bounds: bool,
        /// See [`Drawn::size_is_open`](super::drawn::Drawn::size_is_open).
        size_is_open: bool,
        /// See [`Drawn::extents`](super::drawn::Drawn::extents).
        extents: Option<Arc<[Extent]>>,
    },
    /// The same, by an edit of another case. `of_drawn` tells whether the first of them was drawn.
    Edited {
        of_drawn: bool,
        size_is_open: bool,
    },
    /// Valid by a built-in problem's own parser.
    Exact,
}

impl Origin {
    pub fn is_drawn(&self) -> bool {
        matches!(
            self,
            Self::Drawn { .. }
                | Self::Edited { of_drawn: true, .. }
                | Self::Remembered { is_drawn: true, .. }
        )
    }

    pub fn size_is_open(&self) -> bool {
        matches!(
            self,
            Self::Drawn {
                size_is_open: true,
                ..
            } | Self::Edited {
                size_is_open: true,
                ..
            }
        )
    }

    /// Whether the problem's author answers for this input.
    pub fn is_authored(&self) -> bool {
        matches!(self, Self::Stored { .. } | Self::Generated { .. })
    }
}

impl Case {
    pub fn new(text: impl Into<Text>, origin: Origin) -> Self {
        Self {
            text: text.into(),
            origin,
        }
    }

    /// A new input that was made from this one. It is known only to obey the rules as given.
    pub fn mutated(&self, text: impl Into<Text>, extents: Option<Vec<Extent>>) -> Self {
        let origin = Origin::Drawn {
            description: "".into(),
            request: None,
            is_at_bounds: false,
            size_is_open: self.origin.size_is_open(),
            extents: extents.map(Into::into),
        };
        Self::new(text, origin)
    }

    pub fn edited(&self, text: impl Into<Text>) -> Self {
        let (of_drawn, size_is_open) = (self.origin.is_drawn(), self.origin.size_is_open());
        Self::new(
            text,
            Origin::Edited {
                of_drawn,
                size_is_open,
            },
        )
    }
}

impl PartialEq for Case {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl Hash for Case {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.text.hash(state);
    }
}
