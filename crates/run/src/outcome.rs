//! What came of one run.

use std::time::Duration;

use crate::limits::{Limits, MB, MOST_BYTES, MOST_FILES, MOST_PROCESSES, MOST_THREADS};
use crate::sys::{self, CrashKind, End};

#[derive(Debug)]
pub struct Run {
    pub end: End,
    pub stdout: Vec<u8>,
    pub stderr: String,
    pub cpu: Duration,
    /// 0 if it was too small and too brief to measure.
    pub peak_resident: u64,
}

impl Run {
    pub fn succeeded(&self) -> bool {
        self.end == End::Exited(0)
    }
}

/// How a run ended, from what the system says alone.
pub fn describe_end(run: &Run, limits: &Limits) -> String {
    match run.end {
        End::Exited(status) => format!("it exited with status {status}"),
        End::Signalled(crash)
            if sys::crash_kind(crash) == CrashKind::PossibleStackOverflow
                && run.peak_resident >= limits.stack / 10 * 9 =>
        {
            let stack_mb = limits.stack / MB;
            format!("stack overflow: it used up its {stack_mb} MB of stack")
        }
        End::Signalled(crash) => sys::describe_crash(crash),
        End::OverTime => {
            format!("it used more than {:.3?} of processor time", limits.time).replace(".000", "")
        }
        End::Asleep => format!("it slept or waited for more than {:?}", limits.sleep),
        End::OverMemory => format!("it used more than {} MB of memory", limits.memory / MB),
        End::OverOutput => format!("it printed more than {} MB", limits.output / MB),
        End::OverFiles => format!(
            "it wrote more than {} MB of files, or more than {MOST_FILES} files",
            MOST_BYTES / MB
        ),
        End::OverProcesses => {
            format!("it had more than {MOST_PROCESSES} processes or {MOST_THREADS} threads at once")
        }
    }
}
