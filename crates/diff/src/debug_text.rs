//! Reads the text that `Debug` gives, which is all that is known of inputs and answers.

/// Answers no longer than this are taken in at a glance.
const SHORT_ANSWER: usize = 12;
const LONGEST_ITEM: usize = 80;

/// Each character with its place, and whether it is part of a quoted string or character.
fn scan(text: &str) -> impl Iterator<Item = (usize, char, bool)> {
    let (mut quote, mut is_escaped) = (None, false);
    text.char_indices().map(move |(at, char)| {
        let was_quoted = quote.is_some();
        match char {
            _ if std::mem::take(&mut is_escaped) => {}
            '\\' if was_quoted => is_escaped = true,
            '"' | '\'' if !was_quoted => quote = Some(char),
            _ if quote == Some(char) => quote = None,
            _ => {}
        }
        (at, char, was_quoted)
    })
}

/// The names and numbers outside quotes.
fn words(text: &str) -> Vec<String> {
    let bare = scan(text).map(|(_, char, is_quoted)| if is_quoted { ' ' } else { char });
    let bare: String = bare.collect();
    let words = bare.split(|char: char| !char.is_alphanumeric() && char != '.');
    words.map(String::from).collect()
}

/// Whether two answers read the same, and hold a value that fails to equal itself under `==`
/// or under a tolerance.
pub(crate) fn are_same_but_for_nan(expected: &str, got: &str) -> bool {
    let unsigned_zeros = |text: &str| {
        let is_minus_of_zero = |at: usize| {
            let after = text[at..].strip_prefix("-0.0");
            after.is_some_and(|after| !after.starts_with(|char: char| char.is_ascii_digit()))
        };
        let kept = scan(text).filter(|&(at, _, is_quoted)| is_quoted || !is_minus_of_zero(at));
        kept.map(|(_, char, _)| char).collect::<String>()
    };
    words(expected)
        .iter()
        .any(|word| word == "NaN" || word == "inf")
        && reads_the_same(&unsigned_zeros(expected), &unsigned_zeros(got))
}

/// The text with the items of each map and set in order, since a hashed one has none of its own.
pub(crate) fn canonical(text: &str) -> String {
    let mut open = vec![(' ', vec![String::new()])];
    for (_, char, is_quoted) in scan(text) {
        let mut piece = String::from(char);
        match char {
            _ if is_quoted => {}
            '{' | '[' | '(' => {
                open.push((char, vec![String::new()]));
                continue;
            }
            '}' | ']' | ')' if open.len() > 1 => {
                let (bracket, mut items) = open.pop().unwrap_or_default();
                if bracket == '{' {
                    items.sort_unstable();
                }
                piece = format!("{bracket}{}{char}", items.join(","));
            }
            ',' => {
                open.last_mut()
                    .into_iter()
                    .for_each(|(_, items)| items.push(String::new()));
                continue;
            }
            ' ' => continue,
            _ => {}
        }
        if let Some(item) = open.last_mut().and_then(|(_, items)| items.last_mut()) {
            item.push_str(&piece);
        }
    }
    open.into_iter().map(|(_, items)| items.join(",")).collect()
}

pub(crate) fn reads_the_same(left: &str, right: &str) -> bool {
    left == right || canonical(left) == canonical(right)
}

/// About how many values the text shows, with each character of a string as one.
pub(crate) fn count_values(text: &str) -> usize {
    let (mut count, mut quote, mut last, mut rest) = (0usize, None, b' ', text.as_bytes());
    while let [byte, after @ ..] = rest {
        let is_in_word =
            |byte: u8| matches!(byte, b'0'..=b'9' | b'a'..=b'z' | b'A'..=b'Z' | b'_' | b'.' | b'-');
        (rest, count) = match (*byte, quote) {
            (b'\\', Some(_)) => (after.get(1..).unwrap_or_default(), count + 1),
            (byte, Some(open)) if byte == open => {
                quote = None;
                (after, count)
            }
            // The later bytes of a character.
            (0x80..0xc0, _) => (after, count),
            (_, Some(_)) => (after, count + 1),
            (b'"' | b'\'', None) => {
                quote = Some(*byte);
                (after, count)
            }
            // What stood before was a name.
            (b'(' | b':', None) if is_in_word(last) => (after, count.saturating_sub(1)),
            (byte, None) => (
                after,
                count + usize::from(is_in_word(byte) && !is_in_word(last)),
            ),
        };
        last = *byte;
    }
    count
}

/// How deeply its brackets nest.
pub(crate) fn depth(text: &str) -> usize {
    let depths = scan(text).scan(0usize, |depth, (_, char, is_quoted)| {
        match char {
            '[' | '(' | '{' if !is_quoted => *depth += 1,
            ']' | ')' | '}' if !is_quoted => *depth = depth.saturating_sub(1),
            _ => {}
        }
        Some(*depth)
    });
    depths.max().unwrap_or_default()
}

/// An order of simplicity: fewer values, then shorter and smaller numbers. Names do not count.
pub(crate) fn rank(text: &str) -> (usize, String) {
    let values = text.replace("false", "0").replace("true", "1");
    let values = scan(&values).filter(|&(_, char, is_quoted)| is_quoted || !char.is_alphabetic());
    let values: String = values.map(|(_, char, _)| char).collect();
    (values.len(), values)
}

/// The text on one line, with its middle left out if it is longer than `longest` characters.
pub(crate) fn abbreviated(text: &str, longest: usize) -> String {
    let count = text.chars().count();
    let plain = |chars: &mut dyn Iterator<Item = char>| -> String {
        let escaped = |char: char| {
            if char.is_control() {
                char.escape_debug().to_string()
            } else {
                char.into()
            }
        };
        chars.map(escaped).collect()
    };
    if count <= longest {
        return plain(&mut text.chars());
    }
    let (start, end) = (longest * 3 / 4, longest / 4);
    format!(
        "{} … {} characters more … {}",
        plain(&mut text.chars().take(start)),
        count - start - end,
        plain(&mut text.chars().skip(count - end))
    )
}

/// A long text with whatever repeats written once, as in `[0 × 4096, 1]` or `[{⟨0, 7⟩ × 99}]`.
pub(crate) fn brief(text: &str) -> String {
    const SHORTEST_RUN: usize = 8;
    if text.len() <= 2 * LONGEST_ITEM {
        return text.into();
    }
    let is_open = |&(_, char, is_quoted): &(_, _, bool)| char == '[' && !is_quoted;
    let Some((open, ..)) = scan(text).find(is_open) else {
        let chars: Vec<_> = text.chars().collect();
        let run = |run: &[char]| match run.len() {
            count if count < 4 * SHORTEST_RUN => run.iter().collect(),
            count => format!("{{{} × {count}}}", run[0]),
        };
        let runs: Vec<_> = chars.chunk_by(|a, b| a == b).map(run).collect();
        return join_counting_repeats(&runs, "");
    };
    let (items, end) = list_at(text, open);
    let run = |run: &[&str]| match run.len() {
        ..SHORTEST_RUN => vec![brief(run[0]); run.len()].join(", "),
        count => format!("{} × {count}", brief(run[0])),
    };
    let runs: Vec<_> = items.chunk_by(|a, b| a == b).map(run).collect();
    match end {
        Some(end) => format!(
            "{}[{}]{}",
            brief(&text[..open]),
            join_counting_repeats(&runs, ", "),
            brief(&text[end..])
        ),
        None => text.into(),
    }
}

fn join_counting_repeats(mut rest: &[String], separator: &str) -> String {
    const LONGEST_PERIOD: usize = 64;
    const FEWEST_REPEATS: usize = 16;
    let mut pieces = Vec::new();
    while let Some(first) = rest.first() {
        let repeats = |period| {
            rest.chunks(period)
                .take_while(|&it| it == &rest[..period])
                .count()
        };
        let mut periods = 2..=LONGEST_PERIOD.min(rest.len() / FEWEST_REPEATS);
        let (piece, taken) = match periods.find(|&period| repeats(period) >= FEWEST_REPEATS) {
            Some(period) => {
                let (unit, count) = (rest[..period].join(separator), repeats(period));
                (format!("{{⟨{unit}⟩ × {count}}}"), period * count)
            }
            None => (first.clone(), 1),
        };
        pieces.push(piece);
        rest = &rest[taken..];
    }
    pieces.join(separator)
}

/// The items of the list that opens at a place.
fn items(text: &str, open: usize) -> Vec<&str> {
    list_at(text, open).0
}

/// The same, and the place after the list if it closes.
fn list_at(text: &str, open: usize) -> (Vec<&str>, Option<usize>) {
    let (text, mut items, mut start, mut depth) = (&text[open + 1..], Vec::new(), 0, 0);
    for (at, char, _) in scan(text).filter(|&(_, _, is_quoted)| !is_quoted) {
        match char {
            '[' | '(' | '{' => depth += 1,
            ']' | ')' | '}' if depth > 0 => depth -= 1,
            ',' | ']' if depth == 0 => {
                items.extend(Some(text[start..at].trim()).filter(|item| !item.is_empty()));
                start = at + 1;
                if char == ']' {
                    return (items, Some(open + 1 + start));
                }
            }
            _ => {}
        }
    }
    (items, None)
}

/// Where the outermost list opens that is still open at the end of the text.
fn open_list(text: &str) -> Option<usize> {
    let mut open = Vec::new();
    for (at, char, is_quoted) in scan(text) {
        match char {
            '[' if !is_quoted => open.push(at),
            ']' if !is_quoted => drop(open.pop()),
            _ => {}
        }
    }
    open.first().copied()
}

fn common_start<'a>(left: &'a str, right: &str) -> &'a str {
    let same = left.chars().zip(right.chars()).take_while(|(a, b)| a == b);
    &left[..same.map(|(char, _)| char.len_utf8()).sum()]
}

/// Names the first place at which two long answers differ. If the answer has an item for each
/// one of the input, as with a sequence of operations, that step is named too.
pub(crate) fn first_difference<'a>(
    input: &str,
    mut expected: &'a str,
    mut got: &'a str,
) -> Option<String> {
    if expected.len().max(got.len()) <= SHORT_ANSWER || expected == got {
        return None;
    }
    let (mut path, mut step) = (String::new(), None);
    while let Some(open) = open_list(common_start(expected, got)) {
        let (left, right) = (items(expected, open), items(got, open));
        let index = left.iter().zip(&right).take_while(|(a, b)| a == b).count();
        if path.is_empty() {
            let steps = input
                .find('[')
                .map(|open| items(input, open))
                .unwrap_or_default();
            step = steps
                .get(index)
                .copied()
                .filter(|_| steps.len() == left.len());
        }
        path += &format!("[{index}]");
        [expected, got] = [left, right].map(|items| items.get(index).copied().unwrap_or("nothing"));
    }
    let mut place = Vec::from_iter((!path.is_empty()).then(|| format!("index {path}")));
    let common = common_start(expected, got).chars().count();
    let is_long = expected.len().max(got.len()) > LONGEST_ITEM / 2;
    let skipped = if is_long {
        common.saturating_sub(SHORT_ANSWER)
    } else {
        0
    };
    if is_long || expected.starts_with('"') {
        place.push(format!(
            "character {}",
            common.saturating_sub(expected.starts_with('"').into())
        ));
    }
    let excerpt = |text: &str| {
        let shown: String = text.chars().skip(skipped).take(LONGEST_ITEM / 2).collect();
        let mark = |is_cut| if is_cut { "…" } else { "" };
        format!(
            "{}{}{}",
            mark(skipped > 0),
            abbreviated(&shown, LONGEST_ITEM),
            mark(!text.ends_with(&shown))
        )
    };
    let step =
        step.map(|step| format!(", where the input has {}", abbreviated(step, LONGEST_ITEM)));
    (!place.is_empty()).then(|| {
        let (place, step) = (place.join(", "), step.unwrap_or_default());
        format!(
            "The first difference is at {place}{step}: expected {}, got {}",
            excerpt(expected),
            excerpt(got)
        )
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn place(input: &str, expected: &str, got: &str) -> Option<String> {
        let note = first_difference(input, expected, got)?;
        Some(note.strip_prefix("The first difference is at ")?.into())
    }

    #[test]
    fn the_first_difference_is_named_by_index_and_step() {
        assert_eq!(
            place(
                "(2, [Put(1, 2), Get(1)])",
                "[None, Some(12)]",
                "[None, Some(13)]"
            )
            .unwrap(),
            "index [1], where the input has Get(1): expected Some(12), got Some(13)"
        );
        assert_eq!(
            place("7", r#"[["a,]"], [1, 2]]"#, r#"[["a,]"], [1, 2, 3]]"#).unwrap(),
            "index [1][2]: expected nothing, got 3"
        );
        let text = |middle| format!("\"{}{middle}{}\"", "가".repeat(50), "b".repeat(50));
        assert!(
            place("7", &text('x'), &text('y'))
                .unwrap()
                .starts_with("character 50: expected …가")
        );
        assert_eq!(place("7", "[1, 2]", "[1, 3]"), None);
    }

    #[test]
    fn runs_in_long_text_are_counted() {
        let mut bytes = vec![0; 99];
        bytes.extend([1, 1]);
        let text = format!("{:?}", (&bytes, "a".repeat(200) + "[", [&bytes; 9]));
        assert_eq!(
            brief(&text),
            r#"([0 × 99, 1, 1], "{a × 200}[", [[0 × 99, 1, 1] × 9])"#
        );
    }

    #[test]
    fn only_nan_and_infinity_excuse_answers_that_read_the_same() {
        assert!(are_same_but_for_nan("[NaN, -0.0]", "[NaN, 0.0]"));
        assert!(are_same_but_for_nan("{1: NaN, 2: 0.5}", "{2: 0.5, 1: NaN}"));
        assert!(!are_same_but_for_nan("[NaN, -0.01]", "[NaN, 0.01]"));
        assert!(!are_same_but_for_nan("[NaN, 1.0]", "[1.0, NaN]"));
        assert!(!are_same_but_for_nan("\"NaN\"", "\"NaN\""));
    }
}
