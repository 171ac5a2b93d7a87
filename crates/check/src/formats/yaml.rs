//! A problem's settings in YAML.

use std::path::Path;

use serde::de::DeserializeOwned;
use serde_yaml_ng::{Mapping, Value};

use super::error::FormatError;
use banrye_engine::Error;
use banrye_run::encoding::{decode, read_file};
use banrye_run::limits::MB;

/// `generators.yaml` may hold whole tests.
const LARGEST: u64 = 16 * MB;

/// A missing or empty file gives the defaults. An unknown key is let be, unless it is so like one of
/// the `keys` that a setting would be lost.
pub(super) fn read<T: DeserializeOwned + Default>(path: &Path, keys: &str) -> Result<T, Error> {
    if !path.exists() {
        return Ok(T::default());
    }
    let text = decode(&read_file(path, LARGEST)?);
    let settings = serde_yaml_ng::from_str::<Option<T>>(&text);
    let settings = settings.map_err(|error| FormatError::invalid(path, error))?;
    let written: Mapping = serde_yaml_ng::from_str(&text).unwrap_or_default();
    check_keys(path, written.keys().filter_map(|key| key.as_str()), keys)?;
    Ok(settings.unwrap_or_default())
}

/// A single value, as it was written.
pub(super) fn text(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(number) => Some(number.to_string()),
        Value::Bool(truth) => Some(truth.to_string()),
        _ => None,
    }
}

/// The words of a string, or the items of a list.
pub(super) fn words(value: &Value) -> Vec<String> {
    match value {
        Value::Sequence(items) => items.iter().filter_map(text).collect(),
        _ => (text(value).unwrap_or_default().split_whitespace())
            .map(str::to_owned)
            .collect(),
    }
}

pub(super) fn check_keys<'a>(
    path: &Path,
    mut written: impl Iterator<Item = &'a str>,
    keys: &str,
) -> Result<(), Error> {
    match written.find_map(|key| Some((key, near_miss(key, keys)?))) {
        Some((key, meant)) => Err(FormatError::invalid(
            path,
            format!("there is no key `{key}`; write `{meant}`"),
        )),
        None => Ok(()),
    }
}

pub(super) fn near_miss<'a>(typed: &str, keys: &'a str) -> Option<&'a str> {
    /// Enough for `timeLimitSec` to be like `timeLimitMs`, and too much for `notes` and `codes`.
    const ALIKE: f64 = 0.75;
    const LONG_PREFIX: usize = "timelimit".len();
    let letters = |key: &str| key.to_lowercase().replace(['_', '-', ' '], "");
    let likeness = |key: &str| {
        let (typed, key) = (letters(typed), letters(key));
        let shared = typed.chars().zip(key.chars()).take_while(|(a, b)| a == b);
        let least = if shared.count() >= LONG_PREFIX {
            ALIKE
        } else {
            0.0
        };
        strsim::normalized_damerau_levenshtein(&typed, &key).max(least)
    };
    let keys = keys.split_whitespace();
    if keys.clone().any(|key| key == typed) {
        return None;
    }
    let nearest = keys.max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    nearest.filter(|key| likeness(key) >= ALIKE)
}

#[cfg(test)]
mod tests {
    use super::near_miss;

    #[test]
    fn a_slip_is_told_from_a_key_of_the_users_own() {
        let keys = "title timeLimitMs memoryLimitMb isSpecialJudge codes";
        for (typed, meant) in [
            ("timeLimitMS", "timeLimitMs"),
            ("time_limit", "timeLimitMs"),
            ("timeLimitSeconds", "timeLimitMs"),
            ("memoryLimitKb", "memoryLimitMb"),
            ("specialJudge", "isSpecialJudge"),
            ("titel", "title"),
        ] {
            assert_eq!(near_miss(typed, keys), Some(meant), "{typed}");
        }
        for typed in ["title", "notes", "tier", "tags", "subtitle", "제목"] {
            assert_eq!(near_miss(typed, keys), None, "{typed}");
        }
    }
}
