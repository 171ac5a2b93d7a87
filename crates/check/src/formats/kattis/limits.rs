//! A package's limits, from `problem.yaml` or from DOMjudge's files.

use std::time::Duration;

use serde_yaml_ng::{Mapping, Value};

use super::Reader;
use crate::formats::description::Description;
use crate::formats::error::FormatError;
use crate::formats::ledger::{Bearing, Keys, Ledger};
use crate::formats::submission::Timing;
use crate::formats::yaml::{text, words};
use banrye_engine::Error;
use banrye_run::encoding::{decode, read_file};
use banrye_run::limits::{MB, ProblemLimits};

pub(super) const DOMJUDGE_FILE: &str = "domjudge-problem.ini";
/// They bound the judge's compiler and validators, which banrye does not put on trial.
const GUARANTEES: &str = "compilation_time compilation_memory validation_time validation_memory \
    validation_output validation_passes generator_time visualizer_time";
const DEFAULT_MEMORY_MB: f64 = 2048.0;
const DEFAULT_OUTPUT_MB: f64 = 8.0;
const DEFAULT_CODE_KB: f64 = 128.0;
/// Stands for a time limit that has yet to be measured.
const UNMEASURED: f64 = 20.0;

fn number(keys: &mut Keys, key: &'static str) -> Result<Option<f64>, Error> {
    let value = keys.take(key);
    let number = words(&value).concat().parse().ok();
    match number.filter(|number| (0.001..=1e6).contains(number)) {
        None if !value.is_null() => {
            Err(keys.invalid(format!("`{key}` must be a number from 0.001 to 1000000")))
        }
        number => Ok(number),
    }
}

/// Reads a small file of `key = value` lines. With a `lone_key`, the file is that key's value.
fn plain_keys(ledger: &mut Ledger, name: &str, lone_key: Option<&str>) -> Result<Keys, Error> {
    let (file, mut keys) = (&ledger.home.join(name), Mapping::new());
    ledger.claim(file);
    let text = match file.exists() {
        true => decode(&read_file(file, MB)?),
        false => String::new(),
    };
    let lines = text.lines().map(str::trim);
    for line in lines.filter(|it| !it.is_empty() && !it.starts_with([';', '#', '['])) {
        let (key, value) =
            (lone_key.map(|key| (key, line)).or(line.split_once('='))).ok_or_else(|| {
                FormatError::invalid(file, format!("`{line}` is not of the form `key = value`"))
            })?;
        let value = match value.trim().split_at_checked(1) {
            Some((quote @ ("'" | "\""), rest)) => rest.split(quote).next(),
            _ => value.split(';').next(),
        };
        keys.insert(key.trim().into(), value.unwrap_or_default().trim().into());
    }
    Keys::new(file, Value::Mapping(keys))
}

/// Returns the largest size of a submission's source.
pub(super) fn read(
    reader: &mut Reader,
    mut keys: Keys,
    parts: &mut Description,
) -> Result<u64, Error> {
    let ledger = &mut reader.ledger;
    let mut domjudge = plain_keys(ledger, DOMJUDGE_FILE, None)?;
    domjudge.ignore("probid short-name externalid label color points allow_submit allow_judge");
    parts.title = parts.title.take().or(text(&domjudge.take("name")));
    let in_settings = number(&mut keys, "time_limit")?;
    let stated = in_settings
        .or(number(
            &mut plain_keys(ledger, ".timelimit", Some("time_limit"))?,
            "time_limit",
        )?)
        .or(number(&mut domjudge, "timelimit")?);

    let mut multipliers = keys.take_keys("time_multipliers")?;
    let (usual_above, usual_below) = if reader.is_legacy {
        (5.0, 2.0)
    } else {
        (2.0, 1.5)
    };
    let above_accepted = number(&mut multipliers, "ac_to_time_limit")?
        .or(number(&mut keys, "ac_to_time_limit")?)
        .or(number(&mut keys, "time_multiplier")?);
    let below_slow = number(&mut multipliers, "time_limit_to_tle")?
        .or(number(&mut keys, "time_limit_to_tle")?)
        .or(number(&mut keys, "time_safety_margin")?);
    parts.timing = Some(Timing {
        is_stated: stated.is_some(),
        demands_margin: in_settings.is_some() && !reader.is_legacy,
        above_accepted: above_accepted.unwrap_or(usual_above),
        below_slow: below_slow.unwrap_or(usual_below).max(1.0),
        resolution: number(&mut keys, "time_resolution")?.unwrap_or(1.0),
    });
    let memory_mb = number(&mut keys, "memory")?.unwrap_or(DEFAULT_MEMORY_MB);
    let time = Duration::from_secs_f64(stated.unwrap_or(UNMEASURED));
    parts.limits = ProblemLimits {
        has_allowances: false,
        ..ProblemLimits::new(time, memory_mb.ceil() as u64)
    };
    let output_mb = number(&mut keys, "output")?.unwrap_or(DEFAULT_OUTPUT_MB);
    reader.package.most_output_bytes = Some((output_mb * MB as f64) as u64);
    let code_kb = number(&mut keys, "code")?.unwrap_or(DEFAULT_CODE_KB);
    keys.ignore(GUARANTEES);
    for keys in [keys, multipliers, domjudge] {
        ledger.settle(keys, Bearing::Solutions)?;
    }
    Ok((code_kb * 1024.0) as u64)
}
