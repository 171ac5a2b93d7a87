//! The times that decide how far a search goes. In this crate's own tests they stand still, except
//! when a function under test calls `spend`.

#[cfg(test)]
pub(super) use for_tests::*;
#[cfg(not(test))]
pub(super) use {
    crate::guard::calls::elapsed as since_worker_started, crate::sys::processor_time,
    std::time::Instant,
};

#[cfg(test)]
mod for_tests {
    use std::cell::Cell;
    use std::time::Duration;

    thread_local!(static SPENT: Cell<Duration> = const { Cell::new(Duration::ZERO) });

    pub fn spend(time: Duration) {
        SPENT.set(SPENT.get() + time);
    }

    pub fn since_worker_started() -> Duration {
        SPENT.get()
    }

    pub fn processor_time() -> Option<Duration> {
        Some(SPENT.get())
    }

    pub struct Instant(Duration);

    impl Instant {
        pub fn now() -> Self {
            Self(SPENT.get())
        }

        pub fn elapsed(&self) -> Duration {
            SPENT.get() - self.0
        }
    }
}
