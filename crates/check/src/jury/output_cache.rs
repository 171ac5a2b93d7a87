//! Keeps what a folder's programs printed, so that a later search need not run them again.

use std::time::Duration;

use banrye_engine::Error;
use banrye_run::runner::Job;
use banrye_run::{End, Memo, Program, Run};

/// Part of every key, so another format is simply not found.
const FORMAT: &str = "run 1: nanoseconds and peak bytes as little-endian u64, then the output";
/// A quicker run costs no more than its file would.
const WORTH_KEEPING: Duration = Duration::from_millis(4);
const LARGEST_OUTPUT: usize = 32 << 20;

/// An earlier run of this job that succeeded, or else a new one.
pub(super) fn or_run(
    memo: &Memo,
    program: &Program,
    job: Job<'_>,
    run: impl FnOnce() -> Result<Run, Error>,
) -> Result<Run, Error> {
    // A checker's run depends on the solution, and its words matter too.
    let fingerprint = (job.files.is_empty()).then(|| program.fingerprint(&job.handed()));
    let Some(key) = fingerprint.flatten() else {
        return run();
    };
    let arguments = job.arguments.iter().map(|word| word.as_encoded_bytes());
    let key = key.with(FORMAT).with(job.input).with_all(arguments).hash();
    if let Some(earlier) = memo.get(&key).as_deref().and_then(decoded) {
        return Ok(earlier);
    }
    let run = run()?;
    if run.succeeded() && run.cpu > WORTH_KEEPING && run.stdout.len() <= LARGEST_OUTPUT {
        let costs = [run.cpu.as_nanos() as u64, run.peak_resident].map(u64::to_le_bytes);
        memo.put(&key, &[costs.as_flattened(), &run.stdout].concat());
    }
    Ok(run)
}

fn decoded(bytes: &[u8]) -> Option<Run> {
    let (nanoseconds, rest) = bytes.split_first_chunk()?;
    let (peak, stdout) = rest.split_first_chunk()?;
    Some(Run {
        end: End::Exited(0),
        stdout: stdout.to_vec(),
        stderr: String::new(),
        cpu: Duration::from_nanos(u64::from_le_bytes(*nanoseconds)),
        peak_resident: u64::from_le_bytes(*peak),
    })
}
