//! Adds a test to `generators.yaml` by inserting lines, so that its comments and layout stay.

use std::ops::Range;

use serde_yaml_ng::{Mapping, Value};

/// Where a line's key starts, after any dash. `None` for a comment or a blank line.
fn key_column(line: &str) -> Option<usize> {
    let content = line.trim_start_matches([' ', '-']);
    let is_blank = content.trim().is_empty() || content.starts_with('#');
    (!is_blank).then(|| line.len() - content.len())
}

/// Whether a key is that of a group with this name, to which a list may have added a number.
fn names(key: &str, name: &str) -> bool {
    let (number, rest) = name.split_once('-').unwrap_or((name, ""));
    key == name || (number.parse::<u32>().is_ok() && key == rest)
}

/// The first line that has content.
fn first_in(lines: &[String], block: &Range<usize>) -> Option<usize> {
    block.clone().find(|&at| key_column(&lines[at]).is_some())
}

/// The start of a new entry of a block, which is like that of its first.
fn margin_of(lines: &[String], block: &Range<usize>, outer_column: Option<usize>) -> String {
    match first_in(lines, block) {
        Some(at) => lines[at][..key_column(&lines[at]).unwrap_or(0)].to_owned(),
        None => " ".repeat(outer_column.map_or(0, |it| it + 2)),
    }
}

fn with_lines_added(text: &str, path: &[&str], entry: &str) -> String {
    let ending = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let mut lines = Vec::from_iter(text.split_inclusive('\n').map(str::to_owned));
    if let Some(last) = lines.last_mut().filter(|it| !it.ends_with('\n')) {
        *last += ending;
    }
    let (mut block, mut outer_column) = (0..lines.len(), None);
    for name in path {
        let margin = margin_of(&lines, &block, outer_column);
        let is_key = |at: &usize| {
            let key = lines[*at].trim_start_matches([' ', '-']).split_once(':');
            key_column(&lines[*at]) == Some(margin.len())
                && key.is_some_and(|(key, _)| names(key.trim().trim_matches(['"', '\'']), name))
        };
        let at = block.clone().find(is_key).unwrap_or_else(|| {
            lines.insert(block.end, format!("{margin}{name}:{ending}"));
            block.end += 1;
            block.end - 1
        });
        for empty in [": []", ": {}"] {
            lines[at] = lines[at].replacen(empty, ":", 1);
        }
        let is_outside = |at: &usize| key_column(&lines[*at]).is_some_and(|it| it <= margin.len());
        let end = (at + 1..block.end).find(is_outside).unwrap_or(block.end);
        // Comments after the last entry may be about what follows.
        let last = (at + 1..end).rfind(|&at| key_column(&lines[at]).is_some());
        (block, outer_column) = (at + 1..last.unwrap_or(at) + 1, Some(margin.len()));
    }
    let margin = margin_of(&lines, &block, outer_column);
    lines.insert(block.end, format!("{margin}{entry}{ending}"));
    lines.concat()
}

/// The same change, made to what the text means.
fn insert(value: &mut Value, path: &[&str], entry: Mapping) -> Option<()> {
    if value.is_null() || value.as_sequence().is_some_and(Vec::is_empty) {
        *value = Mapping::new().into();
    }
    let Some((name, rest)) = path.split_first() else {
        match value {
            Value::Sequence(items) => items.push(entry.into()),
            _ => value.as_mapping_mut()?.extend(entry),
        }
        return Some(());
    };
    let is_key = |key: &Value| names(&crate::formats::yaml::text(key).unwrap_or_default(), name);
    let map = match value {
        Value::Sequence(items) => {
            let mut maps = items.iter_mut().filter_map(Value::as_mapping_mut);
            maps.find(|it| it.keys().any(is_key))?
        }
        _ => value.as_mapping_mut()?,
    };
    let key = map
        .keys()
        .find(|it| is_key(it))
        .cloned()
        .unwrap_or((*name).into());
    insert(map.entry(key).or_insert(Value::Null), rest, entry)
}

/// The text with an entry, such as `a: {copy: b}`, at the end of a group such as `secret/large`.
/// `None` if the file is laid out so that inserted lines would change anything else.
pub(in crate::formats) fn add_rule(text: &str, group: &str, entry: &str) -> Option<String> {
    let groups = group.split('/').flat_map(|name| [name, "data"]);
    let path = Vec::from_iter(["data"].into_iter().chain(groups));
    let mut wanted: Value = serde_yaml_ng::from_str(text).ok()?;
    insert(&mut wanted, &path, serde_yaml_ng::from_str(entry).ok()?)?;
    let changed = with_lines_added(text, &path, entry);
    (serde_yaml_ng::from_str::<Value>(&changed).ok()? == wanted).then_some(changed)
}

#[cfg(test)]
mod tests {
    use super::add_rule;

    #[test]
    fn only_lines_are_added_and_in_the_files_own_style() {
        // A line that starts with `+` is expected to be added.
        for (group, marked) in [
            (
                "secret",
                "# mine\ndata:\n  secret:\n    data:\n    - a: g 1 # big\n+    - n: {copy: n}\n\n  # next\n  sample: {data: {}}\n",
            ),
            (
                "secret",
                "data:\r\n    secret:\r\n        data:\r\n            a:\r\n                in: |\r\n                    1\r\n+            n: {copy: n}\r\n",
            ),
            (
                "secret",
                "solution: /a.py\n+data:\n+  secret:\n+    data:\n+      n: {copy: n}\n",
            ),
            (
                "secret/2-b",
                "data:\n  secret:\n    data:\n      - a:\n          data: {x: g}\n      - b:\n          data:\n            - '': g\n+            - n: {copy: n}\n      - c:\n          data:\n",
            ),
        ] {
            let lines = || marked.split_inclusive('\n');
            let before: String = lines().filter(|it| !it.starts_with('+')).collect();
            let after: String = lines().map(|it| it.trim_start_matches('+')).collect();
            assert_eq!(add_rule(&before, group, "n: {copy: n}"), Some(after));
        }
    }

    #[test]
    fn a_group_on_one_line_is_left_alone() {
        assert_eq!(
            add_rule("data: {secret: {data: [{a: g}]}}", "secret", "n: {copy: n}"),
            None
        );
    }
}
