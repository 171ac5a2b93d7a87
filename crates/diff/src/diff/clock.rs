//! The times that decide how far a search goes. In this crate's own tests they stand still, except
//! when a function under test calls `spend`.

#[cfg(not(test))]
pub(super) use crate::sys::processor_time;
#[cfg(test)]
pub(super) use for_tests::*;

#[cfg(not(test))]
pub(super) fn clock() -> banrye_engine::search::clock::Clock {
    banrye_engine::search::clock::Clock::real()
}

#[cfg(test)]
mod for_tests {
    use std::time::Duration;

    use banrye_engine::search::clock::Clock;

    thread_local!(static CLOCK: Clock = Clock::manual());

    pub fn clock() -> Clock {
        CLOCK.with(Clock::clone)
    }

    pub fn spend(time: Duration) {
        clock().advance(time);
    }

    pub fn processor_time() -> Option<Duration> {
        Some(clock().now())
    }
}
