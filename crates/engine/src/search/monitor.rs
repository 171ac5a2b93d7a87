//! What another thread can see of a search, its way to stop one, and the search's clock.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use super::clock::Clock;
use crate::sync::locked;

/// How much of the best input so far is kept to show.
const GLIMPSE: usize = 60;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Phase {
    #[default]
    Preparing,
    Searching,
    /// Past the usual time, for evidence that is missing.
    Gathering,
    Shrinking,
    Confirming,
}

#[derive(Clone, Debug, Default)]
pub struct Progress {
    pub phase: Phase,
    pub runs: u64,
    /// The distinct inputs whose answers have been checked.
    pub checked: u64,
    /// On the clock, since the phase began.
    pub elapsed: Duration,
    /// The files that are being built.
    pub building: Vec<String>,
    /// The start of the smallest failing input so far, and its length.
    pub best: Option<(Vec<u8>, usize)>,
}

#[derive(Debug)]
pub struct Monitor {
    interrupted: &'static AtomicBool,
    runs: AtomicU64,
    suspensions: AtomicU64,
    state: Mutex<State>,
}

#[derive(Debug)]
struct State {
    progress: Progress,
    phase_began: Duration,
    counted: Duration,
    source: Clock,
    last_read: Duration,
    deadline: Option<Duration>,
}

#[must_use]
pub struct Suspension<'a>(&'a AtomicU64);

impl Drop for Suspension<'_> {
    fn drop(&mut self) {
        self.0.fetch_sub(1, Relaxed);
    }
}

impl State {
    fn clock(&mut self) -> Duration {
        let passed = std::mem::replace(&mut self.last_read, self.source.now());
        if self.progress.building.is_empty() {
            self.counted += self.last_read - passed;
        }
        self.counted
    }
}

impl Default for Monitor {
    /// One that nothing interrupts.
    fn default() -> Self {
        static NEVER: AtomicBool = AtomicBool::new(false);
        Self::interrupted_by(&NEVER)
    }
}

impl Monitor {
    pub fn interrupted_by(flag: &'static AtomicBool) -> Self {
        Self {
            interrupted: flag,
            runs: AtomicU64::new(0),
            suspensions: AtomicU64::new(0),
            state: Mutex::new(State {
                progress: Progress::default(),
                phase_began: Duration::ZERO,
                counted: Duration::ZERO,
                source: Clock::real(),
                last_read: Duration::ZERO,
                deadline: None,
            }),
        }
    }

    /// Every budget of a search is kept by this clock.
    pub fn timed_by(self, source: Clock) -> Self {
        let mut state = locked(&self.state);
        (state.last_read, state.source) = (source.now(), source);
        drop(state);
        self
    }

    #[inline]
    pub fn is_interrupted(&self) -> bool {
        self.interrupted.load(Relaxed)
    }

    /// A clock that stands still while the search waits for a build.
    pub fn clock(&self) -> Duration {
        locked(&self.state).clock()
    }

    pub fn since(&self, earlier: Duration) -> Duration {
        self.clock().saturating_sub(earlier)
    }

    /// Sets the time, on this clock, at which a problem's helpers are stopped.
    pub fn set_deadline(&self, deadline: Option<Duration>) {
        locked(&self.state).deadline = deadline;
    }

    pub fn time_left(&self) -> Option<Duration> {
        let state = &mut *locked(&self.state);
        let deadline = state
            .deadline
            .filter(|_| self.suspensions.load(Relaxed) == 0)?;
        Some(deadline.saturating_sub(state.clock()))
    }

    /// Lifts the deadline while the result lives, so that no failure is lost to it.
    pub fn suspend_deadline(&self) -> Suspension<'_> {
        self.suspensions.fetch_add(1, Relaxed);
        Suspension(&self.suspensions)
    }

    pub fn while_building<T>(&self, file: &str, build: impl FnOnce() -> T) -> T {
        let change = |change: &dyn Fn(&mut Vec<String>)| {
            let state = &mut *locked(&self.state);
            state.clock();
            change(&mut state.progress.building);
        };
        change(&|files| files.push(file.into()));
        let built = build();
        change(&|files| {
            if let Some(own) = files.iter().position(|other| other == file) {
                files.remove(own);
            }
        });
        built
    }

    pub fn enter(&self, phase: Phase) {
        self.runs.store(0, Relaxed);
        let state = &mut *locked(&self.state);
        state.phase_began = state.clock();
        (state.progress.phase, state.progress.best) = (phase, None);
    }

    /// Goes on with a search that has come this far.
    pub fn enter_search(&self, runs: u64, elapsed: Duration, is_for_evidence: bool) {
        self.enter(if is_for_evidence {
            Phase::Gathering
        } else {
            Phase::Searching
        });
        self.count(runs);
        let state = &mut *locked(&self.state);
        state.phase_began = state.phase_began.saturating_sub(elapsed);
    }

    pub fn show_checked(&self, checked: u64) {
        locked(&self.state).progress.checked = checked;
    }

    pub fn count(&self, runs: u64) {
        self.runs.fetch_add(runs, Relaxed);
    }

    pub fn show_best(&self, text: &[u8]) {
        let start = text[..text.len().min(GLIMPSE)].to_vec();
        locked(&self.state).progress.best = Some((start, text.len()));
    }

    pub fn progress(&self) -> Progress {
        let state = &mut *locked(&self.state);
        Progress {
            runs: self.runs.load(Relaxed),
            elapsed: state.clock().saturating_sub(state.phase_began),
            ..state.progress.clone()
        }
    }
}
