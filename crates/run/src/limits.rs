//! What one run may use.

use std::time::Duration;

pub const MB: u64 = 1 << 20;
/// The largest input, the largest output of any program, and all the files of one run.
pub const MOST_BYTES: u64 = 256 * MB;
/// What one run may have at once. Pools and runtimes start one process, or a few threads, a core.
pub(crate) const MOST_FILES: usize = 10_000;
pub(crate) const MOST_PROCESSES: usize = 256;
pub(crate) const MOST_THREADS: usize = 4096;

/// Below this, BOJ gives the JVM a limit of its own for the problem, which no folder records.
const TIGHT_MB: u64 = 32;

/// What a language gets: the problem's limit times a factor, plus a constant.
#[derive(Clone, Copy, Debug)]
pub(super) struct Allowance {
    pub time_factor: u32,
    pub extra_seconds: u64,
    pub memory_factor: u64,
    pub extra_mb: u64,
    /// The least that it gets where the problem's memory is tight.
    pub when_tight_mb: u64,
}

impl Allowance {
    /// For compiled programs, whose shared libraries are resident too.
    pub const NATIVE: Self = Self {
        time_factor: 1,
        extra_seconds: 0,
        memory_factor: 1,
        extra_mb: 16,
        when_tight_mb: 0,
    };
}

/// A problem's limits, and the user's replacements for them.
#[derive(Clone, Copy, Debug)]
pub struct ProblemLimits {
    pub time: Duration,
    pub memory_mb: u64,
    /// Whether slower languages get more, as on BOJ.
    pub has_allowances: bool,
    pub time_override: Option<Duration>,
    pub memory_override_mb: Option<u64>,
}

impl ProblemLimits {
    pub const DEFAULT: Self = Self::new(Duration::from_secs(2), 256);

    pub const fn new(time: Duration, memory_mb: u64) -> Self {
        Self {
            time,
            memory_mb,
            has_allowances: true,
            time_override: None,
            memory_override_mb: None,
        }
    }

    /// An override is exact: it gets no allowance.
    pub(super) fn with_allowance(&self, own: Allowance, sanitized: bool) -> Limits {
        let allowance = if self.has_allowances {
            own
        } else {
            Allowance::NATIVE
        };
        let (slower, larger, extra_mb) = if sanitized { (5, 4, 1024) } else { (1, 1, 0) };
        let time = self.time.saturating_mul(allowance.time_factor * slower);
        let time = time.saturating_add(Duration::from_secs(allowance.extra_seconds));
        let memory_mb =
            self.memory_mb * allowance.memory_factor * larger + allowance.extra_mb + extra_mb;
        let memory_mb = memory_mb.max(u64::from(self.memory_mb < TIGHT_MB) * own.when_tight_mb);
        Limits {
            time: self.time_override.unwrap_or(time),
            // Sleep is as fast in any language, so it gets no allowance.
            sleep: (self.time_override.unwrap_or(self.time)).saturating_add(Duration::from_secs(1)),
            memory: self.memory_override_mb.unwrap_or(memory_mb) * MB,
            stack: (self.memory_mb * larger).clamp(64, 1024) * MB,
            output: MOST_BYTES,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// CPU time, over all threads and children.
    pub time: Duration,
    /// Time in which nothing runs or waits for a processor.
    pub sleep: Duration,
    /// Resident bytes, over all children.
    pub memory: u64,
    pub stack: u64,
    pub output: u64,
}

impl Limits {
    /// For compilers and a problem's own programs, which are not on trial.
    pub const fn generous(time: Duration) -> Self {
        Self {
            time,
            sleep: time,
            memory: 4096 * MB,
            stack: 1024 * MB,
            output: MOST_BYTES,
        }
    }
}
