//! Keeps a worker and its fork server on one processor while they exchange a case.
//!
//! They take turns, yet Linux wakes each on whichever processor is idle, which costs more than a
//! quick case does. The case's own process is free to move.

use rustix::thread::{CpuSet, sched_getaffinity, sched_getcpu, sched_setaffinity};

use super::ProcessTree;

/// Once in so many cases the worker is left free, so that it can move to an idle processor.
const CASES_IN_ONE_PLACE: u32 = 64;

#[derive(Default)]
pub(crate) struct SameProcessor {
    /// Where the server was last put.
    processor: Option<usize>,
    cases: u32,
}

/// Gives the thread back the processors that it had.
pub(crate) struct Pinned(CpuSet);

impl SameProcessor {
    /// Brings the server to this thread's processor, and keeps the thread there for a while.
    pub fn pin(&mut self, server: &ProcessTree) -> Option<Pinned> {
        let (processor, mut here) = (sched_getcpu(), CpuSet::new());
        (processor < CpuSet::MAX_CPU).then(|| here.set(processor))?;
        if self.processor.replace(processor) != Some(processor) {
            sched_setaffinity(Some(server.leader()), &here).ok()?;
        }
        self.cases = (self.cases + 1) % CASES_IN_ONE_PLACE;
        let allowed = sched_getaffinity(None).ok().filter(|_| self.cases != 0)?;
        sched_setaffinity(None, &here).ok()?;
        Some(Pinned(allowed))
    }
}

impl Drop for Pinned {
    fn drop(&mut self) {
        let _ = sched_setaffinity(None, &self.0);
    }
}
