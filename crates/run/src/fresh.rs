//! Runs one fresh process, and stops it at a limit.

use std::io;
use std::process::Stdio;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use crate::error::EnvironmentError;
use crate::limits::{Limits, MOST_PROCESSES, MOST_THREADS};
use crate::quota::Quota;
use crate::streams::{Sizes, Streams};
use crate::sys::{End, INTERRUPTED, Launch, ProcessTree, Usage};
use crate::{Run, cannot, ulimit};
use banrye_engine::Error;

/// How often a running program is looked at.
pub(super) const TICK: Duration = Duration::from_millis(20);
/// Where sleep shows only as processor time that stands still, a busy machine can look the same
/// for this long.
const LONGEST_STALL: Duration = Duration::from_millis(400);
/// How much of an output that passed its limit is kept to show.
const OUTPUT_SAMPLE: u64 = 4096;

/// Set once a run had to be timed by the clock, because the system counts no processor time.
pub static TIMED_BY_CLOCK: AtomicBool = AtomicBool::new(false);

impl Run {
    /// Collects the outputs of a run that has ended.
    pub(super) fn collect(
        streams: &Streams,
        limits: &Limits,
        end: End,
        cpu: Duration,
        peak_resident: u64,
    ) -> Result<Self, Error> {
        let failed = |error: io::Error| cannot("read an output")(error);
        let sizes = streams.sizes().map_err(failed)?;
        let (end, kept) = if sizes.output > limits.output {
            (End::OverOutput, sizes.output.min(OUTPUT_SAMPLE))
        } else if let Some(limit) = ulimit::behind_stream(sizes.output.max(sizes.error)) {
            return Err(limit.into());
        } else {
            (end, sizes.output)
        };
        Ok(Self {
            end,
            stdout: streams.output_start(kept).map_err(failed)?,
            stderr: streams.error_tail(sizes).map_err(failed)?,
            cpu,
            peak_resident,
        })
    }
}

pub(super) fn unless_interrupted() -> Result<(), Error> {
    if INTERRUPTED.load(Relaxed) {
        return Err(Error::Interrupted);
    }
    Ok(())
}

/// What a running program has used. Counting ticks, not the clock, forgives a suspended machine.
#[derive(Default)]
pub(super) struct Meter {
    pub cpu: Duration,
    pub peak_resident: u64,
    pub asleep: Duration,
    stalled: Duration,
    /// A cap that it has passed, of those that are the same for every problem.
    pub passed_cap: Option<End>,
}

impl Meter {
    pub fn tick(&mut self, usage: &Usage, quota: Option<&Quota>) {
        let cpu = usage.cpu.unwrap_or(self.cpu + TICK);
        self.stalled = if cpu == self.cpu {
            self.stalled + TICK
        } else {
            Duration::ZERO
        };
        if !usage.awake.unwrap_or(self.stalled < LONGEST_STALL) {
            self.asleep += TICK;
        }
        self.cpu = cpu;
        self.peak_resident = self.peak_resident.max(usage.resident);
        if usage.processes > MOST_PROCESSES || usage.threads > MOST_THREADS {
            self.passed_cap = Some(End::OverProcesses);
        } else if quota.is_some_and(|quota| quota.is_passed(usage.unnamed_bytes)) {
            self.passed_cap = Some(End::OverFiles);
        }
    }

    fn limit_passed(&self, limits: &Limits, printed: Sizes) -> Option<End> {
        let limit = [
            (printed.output > limits.output, End::OverOutput),
            (self.peak_resident > limits.memory, End::OverMemory),
            (self.cpu > limits.time, End::OverTime),
            (self.asleep > limits.sleep, End::Asleep),
        ]
        .into_iter()
        .find_map(|(passed, end)| passed.then_some(end));
        self.passed_cap.or(limit)
    }
}

pub(super) struct Process {
    program: String,
    tree: ProcessTree,
    streams: Streams,
    started: Instant,
    meter: Meter,
    quota: Option<Quota>,
    was_asleep: bool,
    passed_limit: Option<End>,
}

impl Process {
    /// `pipes` take the place of standard input and output.
    pub fn start(
        mut launch: Launch<'_>,
        input: &[u8],
        pipes: Option<[Stdio; 2]>,
    ) -> Result<Self, Error> {
        unless_interrupted()?;
        let program = launch.command.get_program().to_string_lossy().into_owned();
        let quota = launch.quota.take();
        let start = || -> io::Result<_> {
            // New streams every time, so that a left-over child cannot write into a later case.
            let mut streams = Streams::new()?;
            streams.reset(input)?;
            let [input, output, error] = streams.for_child()?;
            let [input, output] = pipes.unwrap_or([input, output]);
            Ok((ProcessTree::start(launch, [input, output, error])?, streams))
        };
        let (tree, streams) = start().map_err(cannot(format_args!("run {program}")))?;
        Ok(Self {
            program,
            tree,
            streams,
            started: Instant::now(),
            meter: Meter::default(),
            quota,
            was_asleep: false,
            passed_limit: None,
        })
    }

    /// Waits up to a tick, and tells whether it is still running within its limits.
    pub fn runs_on(&mut self, limits: &Limits, wait: Duration) -> Result<bool, Error> {
        let failed = |error: io::Error| cannot(format_args!("run {}", self.program))(error);
        if self.passed_limit.is_some() || self.tree.ends_within(wait).map_err(failed)? {
            return Ok(false);
        }
        unless_interrupted()?;
        let asleep = self.meter.asleep;
        self.meter.tick(&self.tree.usage(), self.quota.as_ref());
        self.was_asleep = self.meter.asleep > asleep;
        self.passed_limit = self
            .meter
            .limit_passed(limits, self.streams.trim().map_err(failed)?);
        if self.started.elapsed() / 100 > limits.time.max(Duration::from_secs(2)) {
            let program = self.program.clone();
            return Err(EnvironmentError::Starved { program }.into());
        }
        Ok(self.passed_limit.is_none())
    }

    pub fn is_asleep(&self) -> bool {
        self.was_asleep
    }

    pub fn time_asleep(&self) -> Duration {
        self.meter.asleep
    }

    /// Ends whatever is left of it.
    pub fn finish(self, limits: &Limits) -> Result<Run, Error> {
        let elapsed = self.started.elapsed();
        let finished = (self.tree.end()).map_err(cannot(format_args!("run {}", self.program)))?;
        let cpu = finished.cpu.unwrap_or_else(|| {
            TIMED_BY_CLOCK.store(true, Relaxed);
            elapsed
        });
        let peak = self.meter.peak_resident.max(finished.peak_resident);
        let end = self.passed_limit.unwrap_or(match finished.end {
            End::Exited(_) if peak > limits.memory => End::OverMemory,
            End::Exited(_) if cpu > limits.time => End::OverTime,
            end => end,
        });
        let run = Run::collect(&self.streams, limits, end, cpu, peak)?;
        ulimit::behind_failure(&run, limits).map_or(Ok(run), |limit| Err(limit.into()))
    }
}

pub(super) fn run_fresh(launch: Launch<'_>, input: &[u8], limits: &Limits) -> Result<Run, Error> {
    let mut process = Process::start(launch, input, None)?;
    while process.runs_on(limits, TICK)? {}
    process.finish(limits)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// How a run ends whose processor time reads as `cpu` at each tick, and nothing says more.
    fn end_of(cpu: impl Fn(u32) -> Option<Duration>) -> Option<End> {
        let limits = Limits::generous(Duration::from_secs(1));
        let mut meter = Meter::default();
        (1..10_000).find_map(|tick| {
            let usage = Usage {
                cpu: cpu(tick),
                ..Usage::default()
            };
            meter.tick(&usage, None);
            let (output, error) = (0, 0);
            meter.limit_passed(&limits, Sizes { output, error })
        })
    }

    #[test]
    fn sleep_is_told_from_a_busy_machine_by_processor_time_alone() {
        assert_eq!(end_of(|_| Some(TICK)), Some(End::Asleep));
        assert_eq!(end_of(|tick| Some(TICK * (tick / 10))), Some(End::OverTime));
    }

    #[test]
    fn the_clock_stands_in_for_unknown_processor_time() {
        assert_eq!(end_of(|_| None), Some(End::OverTime));
    }
}
