//! How BAPCtools orders, numbers and seeds the rules of `generators.yaml`.

use serde_yaml_ng::{Mapping, Value};
use sha2::{Digest, Sha512};

use crate::formats::yaml::text;

/// A rule with one of these is a test, and any other is a group.
const KEYS_OF_A_TEST: &str =
    "generate input copy count in ans out in.statement in.download interaction";
/// In the order in which they are numbered, and may include each other's tests.
const TOP_GROUPS: [&str; 7] = [
    "sample",
    "secret",
    "bad",
    "invalid_output",
    "invalid_answer",
    "invalid_input",
    "valid_output",
];
const MOST_OF_ONE_RULE: usize = 100;

pub(super) fn is_test(rule: &Value) -> bool {
    !rule.is_mapping() || KEYS_OF_A_TEST.split(' ').any(|key| rule.get(key).is_some())
}

/// The keys and rules of a group's `data`, which is a map or a list of maps.
pub(super) fn entries(data: &Value, is_top: bool) -> Vec<(String, &Value)> {
    let maps: Vec<&Mapping> = match data {
        Value::Sequence(items) => items.iter().filter_map(Value::as_mapping).collect(),
        _ => data.as_mapping().into_iter().collect(),
    };
    let sorted = maps.into_iter().flat_map(|map| {
        let mut entries = Vec::from_iter(
            map.iter()
                .map(|(key, it)| (text(key).unwrap_or_default(), it)),
        );
        let rank = |key: &str| TOP_GROUPS.iter().position(|it| key.starts_with(it));
        entries.sort_by_key(|(key, _)| (rank(key).filter(|_| is_top), key.clone()));
        entries
    });
    sorted.collect()
}

/// The values of `{count}`. `None` if they are not well written.
pub(super) fn counts(count: &Value) -> Option<Vec<i64>> {
    let few = |values: std::ops::RangeInclusive<i64>| values.take(MOST_OF_ONE_RULE + 1).collect();
    let values: Vec<i64> = match count {
        Value::Null => vec![1],
        Value::Sequence(values) => values.iter().map(Value::as_i64).collect::<Option<_>>()?,
        Value::String(range) => {
            let (first, last) = range.split_once("..=")?;
            few(first.parse().ok()?..=last.parse().ok()?)
        }
        _ => few(1..=count.as_i64()?),
    };
    (1..=MOST_OF_ONE_RULE)
        .contains(&values.len())
        .then_some(values)
}

pub(super) fn numbered_tests(data: &Value) -> usize {
    let of_entry = |(_, rule): (String, &Value)| match is_test(rule) {
        true if data.is_sequence() => counts(&rule["count"]).map_or(1, |it| it.len()),
        true => 0,
        false => numbered_tests(&rule["data"]),
    };
    entries(data, false).into_iter().map(of_entry).sum()
}

pub(super) fn numbered(number: usize, digits: usize, key: &str) -> String {
    format!(
        "{number:0digits$}{}{key}",
        if key.is_empty() { "" } else { "-" }
    )
}

/// The name in `data` of a numbered entry, whose number may have had fewer digits when
/// the data was generated.
pub(super) fn on_disk<'a>(name: String, names: impl Iterator<Item = &'a String> + Clone) -> String {
    let parts = |name: &'_ str| {
        let (number, key) = name.split_once('-').unwrap_or((name, ""));
        Some((number.parse::<usize>().ok()?, key.to_owned()))
    };
    let own = parts(&name);
    let mut same = names.filter(|it| own.is_some() && parts(it) == own);
    same.next().cloned().unwrap_or(name)
}

/// As BAPCtools derives it, so that the tests are the same as its own.
pub(super) fn seed_of(salt: &str, count: i64, command: &str) -> u32 {
    let count = if count == 1 {
        String::new()
    } else {
        format!(":{}", count.saturating_sub(1))
    };
    let hash = Sha512::digest(format!("{salt}{count}{}", command.trim()));
    u32::from_be_bytes([hash[60], hash[61], hash[62], hash[63]]) & (u32::MAX >> 1)
}

/// Spells `{seed:7}` as `{seed}`.
pub(super) fn with_plain_seed(word: &str) -> String {
    let parts = word
        .split_once("{seed:")
        .and_then(|(before, rest)| Some((before, rest.split_once('}')?.1)));
    parts.map_or(word.into(), |(before, after)| {
        format!("{before}{{seed}}{after}")
    })
}
