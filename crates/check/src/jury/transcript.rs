//! Remembers the runs by which a validator is studied. They are the same in every command, and
//! each is too quick to be worth a file of its own.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::time::Duration;

use banrye_engine::Error;
use banrye_engine::sync::locked;
use banrye_run::{End, Key, Memo, Run};

/// Part of the key, so another format is simply not found.
const FORMAT: &str = "transcript 1: the input's hash; the status, microseconds and length as \
    little-endian u32; the output";
const MOST_BYTES: usize = 2 << 20;

/// By the hash of the input.
type Runs = BTreeMap<[u8; 32], Exit>;

#[derive(Clone, PartialEq)]
struct Exit {
    status: u32,
    microseconds: u32,
    stdout: Vec<u8>,
}

struct Recording {
    earlier: Runs,
    /// Those of this study, so that the file does not grow with each change of the samples.
    used: Runs,
    bytes: usize,
}

impl Recording {
    fn after(stored: &[u8]) -> Self {
        Self {
            earlier: decoded(stored).collect(),
            used: Runs::new(),
            bytes: 0,
        }
    }

    fn or_run(
        &mut self,
        input: &[u8],
        run: impl FnOnce() -> Result<Run, Error>,
    ) -> Result<Run, Error> {
        let hash = *blake3::hash(input).as_bytes();
        let run = match self.earlier.get(&hash) {
            Some(exit) => Run {
                end: End::Exited(exit.status.cast_signed()),
                stdout: exit.stdout.clone(),
                stderr: String::new(),
                cpu: Duration::from_micros(exit.microseconds.into()),
                peak_resident: 0,
            },
            None => run()?,
        };
        // Any other end may be the machine's doing.
        if let End::Exited(status) = run.end
            && self.bytes + run.stdout.len() <= MOST_BYTES
        {
            self.bytes += run.stdout.len();
            let exit = Exit {
                status: status.cast_unsigned(),
                microseconds: run.cpu.as_micros().try_into().unwrap_or(u32::MAX),
                stdout: run.stdout.clone(),
            };
            self.used.insert(hash, exit);
        }
        Ok(run)
    }
}

pub(super) struct Transcript {
    memo: Memo,
    key: blake3::Hash,
    /// `None` once the study is over.
    recording: Mutex<Option<Recording>>,
}

impl Transcript {
    pub fn open(memo: Memo, key: Key) -> Self {
        let key = key.with(FORMAT).hash();
        let recording = Recording::after(&memo.get(&key).unwrap_or_default());
        Self {
            memo,
            key,
            recording: Mutex::new(Some(recording)),
        }
    }

    /// An earlier run on this input, without its standard error, or else a new one.
    pub fn or_run(
        &self,
        input: &[u8],
        run: impl FnOnce() -> Result<Run, Error>,
    ) -> Result<Run, Error> {
        if let Some(recording) = &mut *locked(&self.recording) {
            return recording.or_run(input, run);
        }
        run()
    }

    /// Stores the runs so far, and records no more.
    pub fn close(&self) {
        let recording = locked(&self.recording).take();
        if let Some(Recording { used, .. }) = recording.filter(|it| it.used != it.earlier) {
            self.memo.put(&self.key, &encoded(&used));
        }
    }
}

fn encoded(runs: &Runs) -> Vec<u8> {
    let records = runs.iter().flat_map(|(hash, exit)| {
        let numbers = [exit.status, exit.microseconds, exit.stdout.len() as u32];
        [
            hash,
            numbers.map(u32::to_le_bytes).as_flattened(),
            &exit.stdout,
        ]
        .concat()
    });
    records.collect()
}

fn decoded(mut bytes: &[u8]) -> impl Iterator<Item = ([u8; 32], Exit)> {
    std::iter::from_fn(move || {
        let hash = bytes.split_off(..32)?.try_into().ok()?;
        let mut number = || Some(u32::from_le_bytes(bytes.split_off(..4)?.try_into().ok()?));
        let (status, microseconds, length) = (number()?, number()?, number()?);
        let exit = Exit {
            status,
            microseconds,
            stdout: bytes.split_off(..length as usize)?.to_vec(),
        };
        Some((hash, exit))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_run_that_exited_comes_back_and_one_that_was_stopped_is_made_again() {
        let ends = [End::Exited(0), End::Exited(-3), End::OverTime];
        let study = |stored: &[u8], said: &str| {
            let mut recording = Recording::after(stored);
            let runs = [0, 1, 2].map(|at| {
                let run = Run {
                    end: ends[at],
                    stdout: format!("{said} {at}").into(),
                    stderr: String::new(),
                    cpu: Duration::from_micros(7),
                    peak_resident: 0,
                };
                recording.or_run(&[at as u8], || Ok(run)).unwrap()
            });
            assert_eq!(runs.each_ref().map(|it| it.end), ends);
            (
                runs.map(|it| String::from_utf8(it.stdout).unwrap()),
                encoded(&recording.used),
            )
        };
        let (_, stored) = study(b"", "old");
        assert_eq!(study(&stored, "new").0, ["old 0", "old 1", "new 2"]);
    }
}
