//! Where there is no fork server, nothing is kept to one processor.

use super::ProcessTree;

#[derive(Default)]
pub(crate) struct SameProcessor {}

impl SameProcessor {
    pub fn pin(&mut self, _server: &ProcessTree) -> Option<()> {
        None
    }
}
