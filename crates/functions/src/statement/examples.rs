//! Calls and their results, as statements, tools and users write them.

use serde_json::{Deserializer, Value};

use crate::pattern::{is_among, pattern};

/// Each value with its name, if that is written.
pub type Written = Vec<(Option<String>, Value)>;

#[derive(Clone, Debug)]
pub struct Example {
    pub arguments: Written,
    pub result: Option<Value>,
    /// Whether the result is a count and an argument's first items, as in `2, nums = [1,2,_]`.
    pub is_prefix: bool,
}

/// The values at the start of a text, and what follows them.
fn leading_values(mut text: &str) -> (Written, &str) {
    let mut values = Vec::new();
    loop {
        text = text.trim_start_matches(|it: char| it.is_whitespace() || ",，".contains(it));
        let name = pattern!(r"^([A-Za-z_]\w*)\s*[=:]\s*").captures(text);
        let rest = &text[name.as_ref().map_or(0, |it| it[0].len())..];
        let end = pattern!(r"^(-?[\d.]+([eE][-+]?\d+)?|true|false|null)\b").find(rest);
        let mut stream = Deserializer::from_str(end.map_or(rest, |it| it.as_str())).into_iter();
        let Some(Ok(value)) = stream.next() else {
            return (values, text);
        };
        values.push((name.map(|it| it[1].to_owned()), value));
        text = &rest[stream.byte_offset()..];
    }
}

/// With JSON's words and quotes, where the text has Python's or a typesetter's.
fn as_json(text: &str) -> String {
    let pieces =
        pattern!(r#""(\\.|[^"\\])*"|'([^']*)'|[“”]([^“”]*)[“”]|\b(True|False|None)\b|`|,\s*\]|，"#);
    let text = pieces.replace_all(text, |found: &regex_lite::Captures<'_>| {
        match (&found[0], found.get(2).or(found.get(3))) {
            (_, Some(quoted)) => Value::from(quoted.as_str()).to_string(),
            ("None", _) => "null".into(),
            ("`", _) => String::new(),
            ("，", _) => ",".into(),
            (text, _) if text.starts_with('"') => text.replace('`', ""),
            (text, _) if text.starts_with(',') => "]".into(),
            (word, _) => word.to_lowercase(),
        }
    });
    text.into_owned()
}

/// A whole text as values, or else where it stops being any.
pub fn read_values(text: &str) -> Result<Written, String> {
    if let (values, "") = leading_values(text) {
        return Ok(values);
    }
    match leading_values(&as_json(text)) {
        (values, "" | "." | "。") => Ok(values),
        (_, rest) => Err(String::from_iter(rest.trim_end().chars().take(40))),
    }
}

fn example(input: &str, output: &str) -> Option<Example> {
    let arguments = read_values(input).ok().filter(|it| !it.is_empty())?;
    let is_prefix = pattern!(r"^\s*\d+, *\w+ *= *\[").is_match(output);
    let output = match is_prefix {
        true => as_json(&pattern!(r",?_").replace_all(output, "")),
        false if read_values(output).is_ok() && !output.contains(['\'', '`']) => output.into(),
        false => as_json(output),
    };
    let mut results = leading_values(&output).0.into_iter();
    Some(Example {
        arguments,
        result: results.nth(usize::from(is_prefix)).map(|it| it.1),
        is_prefix,
    })
}

/// The examples under `Input` and `Output`, and how many more there are that cannot be read.
pub fn labelled(text: &str) -> (Vec<Example>, usize) {
    let labels = pattern!(
        r"(?im)(?:^[ \t>*-]*(?:(?:input|输入)[ `]*(?:[:：]|$|\B)|입력 ?:))|(\b(?:output|输出)[ `]*(?:[:：]|$)|输出[:：]?|출력 ?:)|^\s*(?:explanation|解释|example|示例|constraints|提示|설명|예제)"
    );
    let found = Vec::from_iter(labels.captures_iter(text));
    let body = |at: usize| {
        let end = found.get(at + 1).and_then(|it| it.get(0));
        let start = found[at].get(0).map_or(0, |it| it.end());
        &text[start..end.map_or(text.len(), |it| it.start())]
    };
    let is_input = |at: &usize| {
        pattern!(r"(?i)input|输入|입력").is_match(&found[*at][0])
            && found.get(at + 1).is_some_and(|it| it.get(1).is_some())
    };
    let pairs = Vec::from_iter((0..found.len()).filter(is_input));
    let examples = Vec::from_iter(
        pairs
            .iter()
            .filter_map(|&at| example(body(at), body(at + 1))),
    );
    let unread = pairs.len() - examples.len();
    (examples, unread)
}

/// The inputs that vscode-leetcode's fork keeps in comments.
pub fn marked(head: &str) -> Vec<Example> {
    let cases = pattern!(r"(?s)@lcpr case=start(.*?)(?://|#)? *@lcpr case=end").captures_iter(head);
    let input = |text: &str| text.replace("\\n", "\n").replace("\n//", "\n");
    Vec::from_iter(cases.filter_map(|it| example(&input(&it[1]), "")))
}

fn cell(text: &str) -> Value {
    let text = &*text.trim().replace('`', "");
    let is_grouped = pattern!(r"^-?\d{1,3}(,\d{3})+$").is_match(text);
    match read_values(&text.replace(',', if is_grouped { "" } else { "," })).as_deref() {
        Ok([(None, value)]) => value.clone(),
        _ => text.into(),
    }
}

/// The first table of a text, which has a column for each argument and then the result.
pub fn in_table(text: &str) -> Vec<Example> {
    let lines = text.lines().filter(|it| !it.trim().is_empty());
    let rows = lines
        .skip_while(|it| !it.contains('\t'))
        .map_while(|it| it.split_once('\t'));
    let mut rows = rows.map(|it| Vec::from_iter(it.1.split('\t')));
    let heads = rows.next().unwrap_or_default();
    let name = |head: &&str| head.trim().replace('`', "");
    let is_result = |head: &&str| is_among(&name(head).to_lowercase(), "result return answer 결과");
    let last = (heads.iter().rposition(is_result)).unwrap_or(heads.len().saturating_sub(1));
    // A column that only numbers the examples.
    let first = usize::from(
        heads
            .first()
            .is_some_and(|it| is_among(&name(it), "no 번호 예제")),
    );
    let read = |row: Vec<&str>| {
        let names = heads.get(first..last)?.iter().map(|it| Some(name(it)));
        Some(Example {
            result: Some(cell(row.get(last)?)),
            arguments: Vec::from_iter(names.zip(row[first..].iter().map(|it| cell(it)))),
            is_prefix: false,
        })
    };
    Vec::from_iter(rows.filter_map(read).filter(|it| !it.arguments.is_empty()))
}
