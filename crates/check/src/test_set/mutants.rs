//! Small changes to a right solution, which stand in for the wrong solutions that nobody wrote.

use rand::SeedableRng;
use rand::rngs::StdRng;
use rand::seq::SliceRandom;

pub struct Mutant {
    /// Such as "line 12: `<=` to `<`".
    pub change: String,
    pub source: String,
}

#[derive(Clone, Copy)]
enum Kind {
    Comparison,
    Bound,
    Constant,
    Width,
}

const NARROWER: [(&str, &str); 9] = [
    ("long long int", "int"),
    ("long long", "int"),
    ("long double", "float"),
    ("int64_t", "int32_t"),
    ("int64", "int32"),
    ("long", "int"),
    ("double", "float"),
    ("i64", "i32"),
    ("u64", "u32"),
];

fn is_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// The length of the comment, string or import line that begins this text, if one does.
fn inert(text: &str, is_python: bool) -> Option<usize> {
    let through = |start: &str, end: &str| {
        let rest = text.strip_prefix(start)?;
        Some(start.len() + rest.find(end).map_or(rest.len(), |at| at + end.len()))
    };
    let blocks: &[_] = match is_python {
        true => &[("#", "\n"), ("\"\"\"", "\"\"\""), ("'''", "'''")],
        false => &[
            ("//", "\n"),
            ("/*", "*/"),
            ("#include", "\n"),
            ("#pragma", "\n"),
        ],
    };
    let checks = [("assert", "\n"), ("import ", "\n")];
    let string = || {
        let quote = text.chars().next().filter(|it| ['"', '\''].contains(it))?;
        let mut is_escaped = false;
        let end = text[1..].find(|letter| {
            let is_end = letter == '\n' || (letter == quote && !is_escaped);
            is_escaped = letter == '\\' && !is_escaped;
            is_end
        });
        Some(end? + 2)
    };
    (blocks
        .iter()
        .chain(&checks)
        .find_map(|(start, end)| through(start, end)))
    .or_else(string)
}

/// The length of the function or macro that begins this line, if nothing else names it. Contestants
/// paste many that they do not need.
fn unused_definition(text: &str, source: &str, is_python: bool) -> Option<usize> {
    let mut lines = text.split_inclusive('\n');
    let first = lines
        .next()
        .filter(|it| !it.starts_with(char::is_whitespace))?;
    let (head, _) = first.split_once('(')?;
    let (before, name) = head.rsplit_once(|it| !is_word(it))?;
    let is_definition = match is_python {
        true => before == "def",
        false => {
            let has_body = first.contains('{') || text[first.len()..].starts_with('{');
            before == "#define" || (has_body && !before.contains(['=', '.']))
        }
    };
    let mut uses = source.split(|it| !is_word(it)).filter(|&it| it == name);
    let is_unused = is_definition && !["main", "init"].contains(&name) && uses.nth(1).is_none();
    let body = lines.take_while(|it| it.starts_with([' ', '\t', '\r', '\n', '{', '}']));
    is_unused.then(|| first.len() + body.map(str::len).sum::<usize>())
}

/// The length of `<int, long>` and the like, if this text begins with a list of types.
fn type_list(text: &str) -> Option<usize> {
    let mut depth = 0;
    for (at, letter) in text.char_indices().take(200) {
        match letter {
            '<' => depth += 1,
            '>' if depth == 1 => return Some(at + 1),
            '>' => depth -= 1,
            _ if is_word(letter) || " ,:*[]?.".contains(letter) => {}
            _ => return None,
        }
    }
    None
}

/// How many bytes the next token has, and what it may become.
fn token(text: &str, is_in_types: bool) -> (usize, Option<(Kind, String)>) {
    let starts_with = |word: &str| {
        text.strip_prefix(word)
            .is_some_and(|rest| !rest.starts_with(is_word))
    };
    if let Some((wide, narrow)) = NARROWER.iter().find(|(wide, _)| starts_with(wide)) {
        return (wide.len(), Some((Kind::Width, (*narrow).into())));
    }
    let end = |is_part: fn(char) -> bool| text.find(|it| !is_part(it)).unwrap_or(text.len());
    if text.starts_with(|it: char| it.is_ascii_digit()) {
        let length = end(|it| is_word(it) || ".'".contains(it));
        let number = text[..length]
            .trim_end_matches(['l', 'L'])
            .replace(['\'', '_'], "");
        let changed = match (number.parse::<u64>(), number.split_once('e')) {
            // A size or an infinity that is too small, or else a neighbour.
            (Ok(large @ 1000..), _) => Some(format!("{}", large / 2)),
            (Ok(small), _) => Some(format!("{}", small + 1)),
            (_, Some((digits, power))) => power
                .parse::<i32>()
                .ok()
                .map(|it| format!("{digits}e{}", it / 2)),
            _ => None,
        };
        return (length, changed.map(|it| (Kind::Constant, it)));
    }
    if text.starts_with(is_word) {
        return (end(is_word), None);
    }
    if let Some(step) = ["+ 1", "- 1", "+1", "-1"]
        .into_iter()
        .find(|it| starts_with(it) && !text[it.len()..].starts_with('.'))
    {
        return (
            step.len(),
            Some((Kind::Bound, format!("{}0", &step[..step.len() - 1]))),
        );
    }
    let operators = [
        ("<<", ""),
        (">>", ""),
        ("->", ""),
        ("=>", ""),
        ("<=", "<"),
        (">=", ">"),
        ("<", "<="),
        (">", ">="),
        ("==", "<="),
        ("!=", "<"),
    ];
    match operators
        .iter()
        .find(|(operator, _)| text.starts_with(operator))
    {
        Some((operator, other)) => {
            let is_comparison = !other.is_empty() && !is_in_types;
            (
                operator.len(),
                is_comparison.then(|| (Kind::Comparison, (*other).into())),
            )
        }
        None => (text.chars().next().map_or(1, char::len_utf8), None),
    }
}

/// Every mutant, in an order that takes the kinds of change in turn. Some will not compile.
pub fn mutants(source: &str, is_python: bool, seed: u64) -> impl Iterator<Item = Mutant> {
    let mut by_kind: [Vec<_>; 4] = Default::default();
    let (mut at, mut types_end) = (0, 0);
    while at < source.len() {
        let rest = &source[at..];
        if rest.starts_with('<') && !is_python && at >= types_end {
            types_end = at + type_list(rest).unwrap_or(0);
        }
        let begins_line = at == 0 || source[..at].ends_with('\n');
        let unused = || begins_line.then(|| unused_definition(rest, source, is_python))?;
        let (length, change) = (inert(rest, is_python).or_else(unused))
            .map_or_else(|| token(rest, at < types_end), |it| (it, None));
        if let Some((kind, new)) = change {
            by_kind[kind as usize].push((at..at + length, new));
        }
        at += length;
    }
    let (random, mut changes) = (&mut StdRng::seed_from_u64(seed), Vec::new());
    for mut kind in by_kind {
        kind.shuffle(random);
        changes.extend(kind.into_iter().enumerate());
    }
    changes.sort_by_key(|(turn, _)| *turn);
    changes.into_iter().map(|(_, (place, new))| {
        let (before, after) = (&source[..place.start], &source[place.end..]);
        let line = before.matches('\n').count() + 1;
        let column = before
            .rsplit('\n')
            .next()
            .unwrap_or_default()
            .chars()
            .count()
            + 1;
        Mutant {
            change: format!("{line}:{column} `{}` to `{new}`", &source[place]),
            source: format!("{before}{new}{after}"),
        }
    })
}

#[cfg(test)]
mod tests {
    fn changed(source: &str, is_python: bool) -> Vec<String> {
        let mut all: Vec<_> = super::mutants(source, is_python, 1)
            .map(|it| it.source)
            .collect();
        all.sort();
        all
    }

    #[test]
    fn code_is_changed_and_nothing_else_is() {
        let inert =
            "#include <set>\n// a < 1\nputs(\"\\\" < 2 한\"); cout << a->b2; map<int, set<int>> m;";
        assert_eq!(changed(inert, false), [""; 0]);
        assert_eq!(
            changed("long long a[2000];", false),
            ["int a[2000];", "long long a[1000];"]
        );
        assert_eq!(
            changed("i<n-1 && j>k", false),
            ["i<=n-1 && j>k", "i<n-0 && j>k", "i<n-1 && j>=k"]
        );
        assert_eq!(changed("a // 2 # b < c", true), ["a // 3 # b < c"]);
    }

    #[test]
    fn definitions_that_nothing_uses_are_left_alone() {
        let c = "#define twice(x) x * 2\nint idle(int a)\n{\n  return a < b;\n}\n\
                 int used() { return 5; }\nint main() {\n  return used() + 7;\n}\n";
        assert_eq!(
            changed(c, false),
            [c.replace('7', "8"), c.replace('5', "6")]
        );
        let python = "def idle(a):\n\n    return 2\nfor _ in range(7): pass\n";
        assert_eq!(changed(python, true), [python.replace('7', "8")]);
    }
}
