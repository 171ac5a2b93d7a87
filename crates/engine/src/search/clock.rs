//! The time, which a test can set.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use crate::sync::locked;

#[derive(Clone, Debug)]
pub enum Clock {
    Real(Instant),
    /// It moves only by [`Clock::advance`], and so do all its clones.
    Manual(Arc<Mutex<Duration>>),
}

impl Clock {
    pub fn real() -> Self {
        Self::Real(Instant::now())
    }

    pub fn manual() -> Self {
        Self::Manual(Arc::default())
    }

    /// The time since it was made.
    pub fn now(&self) -> Duration {
        match self {
            Self::Real(start) => start.elapsed(),
            Self::Manual(time) => *locked(time),
        }
    }

    /// Does nothing to a real clock.
    pub fn advance(&self, by: Duration) {
        if let Self::Manual(time) = self {
            *locked(time) += by;
        }
    }
}
