//! A statement in HTML, Markdown or plain text as plain sections, with one spelling for formulas.

use regex_lite::Captures;

use super::numerals::{plain_numbers, regex};

/// Each pattern, and what it becomes. In this order.
const MARKUP: &[(&str, &str)] = &[
    (r#"(?is)<script[^>]*math/tex[^>]*>(.*?)</script>"#, "$1"),
    (r"(?is)<script.*?</script>|<style.*?</style>|<!--.*?-->", ""),
    (r"(?s)<mjx-math.*?</mjx-assistive-mml>", ""),
    (r"(?is)<sup\b[^>]*>(.*?)</sup>", "^{$1}"),
    (r"(?is)<sub\b[^>]*>(.*?)</sub>", "_{$1}"),
    (
        r"(?i)</?(?:p|div|li|ul|ol|br|h\d|pre|section|tr|table)(?: [^<>]*=[^<>]*| ?/)?>",
        "\n",
    ),
    (r"</[a-z][\w-]*>|<[a-z][\w-]*(?: [^<>]*=[^<>]*)?>", ""),
];
const FORMULAS: &[(&str, &str)] = &[
    (
        r"\\(?:mathrm|mathit|mathbf|text|textbf|texttt|textit|operatorname) ?\{([^{}]*)\}",
        "$1",
    ),
    (r"\\d?frac ?\{([^{}]*)\} ?\{([^{}]*)\}", "$1/$2"),
    (r"\{([^{}]*?) ?\\over ?([^{}]*)\}", "$1/$2"),
    (r"\\[lc]?dots\w?|\\vdots|[…⋯]", "..."),
    (r"\\le(?:qslant|qq?)?\b|\\le(?:qq?)?(\d)|<=|[≦⩽]", "≤$1"),
    (r"\\ge(?:qslant|qq?)?\b|\\ge(?:qq?)?(\d)|>=|[≧⩾]", "≥$1"),
    (r"\\lt\b", "<"),
    (r"\\gt\b", ">"),
    (r"(\d)(?:\*\*| \*\* )([\w(])", "$1^$2"),
    (r"\\times|\\cdot|\\ast|[×·⋅∗∙✕]", "*"),
    (r"(\d) ?[xX] ?10\^", "$1*10^"),
    (r"\\[lr]?vert|∣", "|"),
    (r"\\(min|max)", "$1"),
    (r"\\sim|[∼〜]", "~"),
    (r"[−–]", "-"),
    (r"\{([,.']?|\\,)\}", "$1"),
    (r"(\w) ?\(≤", "$1 ($1 ≤"),
    (r"\\[lr]floor|[⌊⌋]", ""),
    (r"\\left|\\right|\\[()\[\]!]|[$`\r]|\*\*", ""),
    (
        r"\\[ ,;:]|\\q?quad|\\thinspace|[\t\u{a0}\u{2000}-\u{200b}\u{202f}\u{3000}]",
        " ",
    ),
    (r" +", " "),
    // A sign after a word of the prose is no operator.
    (r"([a-z]{3}) -(\d)", "$1: -$2"),
    (r"([^\w)}] )\+(\d)", "$1$2"),
    (r" ?([_^]) ?\{ ?([\w]+) ?\}", "$1$2"),
    (
        r"(\w+(?:, ?\w+)*) ?(?:∈|\\in) ?(?:\[(-?\d+), ?([\d^]+)\]|\\?\{(0), ?(1)\\?\})",
        "$2$4 ≤ $1 ≤ $3$5",
    ),
];
const SUPERSCRIPTS: &str = crate::constraints::grammar::SUPERSCRIPTS;

/// What the headings of the sections are called.
const INPUT: &str = r"input|input format|input specification|입력|입력 형식|入力|入力形式";
const CONSTRAINTS: &str = r"constraints?|limits|제한|제한 ?사항|제약 ?조건|制約|制限";
const SAMPLE: &str = r"(?:sample input|example input|예제 입력|入力例) ?#?\d*";
/// After this heading, each "Input" is a sample's.
const EXAMPLES: &str = r"(?:examples?|samples?|예제) ?#?\d*";
const OTHER: &str = concat!(
    r"output(?: format| specification)?|출력(?: 형식)?|出力|notes?|힌트|서브태스크|subtasks?|풀이",
    r"|(?:sample output|example output|예제 출력|出力例) ?#?\d*"
);

#[derive(Default)]
pub(super) struct Sections {
    /// What comes before any of the others.
    pub story: String,
    pub input: String,
    pub constraints: String,
    pub samples: Vec<String>,
}

fn rewritten(text: &str, rules: &[(&str, &str)]) -> String {
    let apply = |text: String, (pattern, with): &(&str, &str)| {
        regex(pattern).replace_all(&text, *with).into()
    };
    rules.iter().fold(text.into(), apply)
}

fn plain_formulas(text: &str) -> String {
    let narrow = |letter: char| match letter {
        '！'..='～' => char::from_u32(letter as u32 - 0xfee0).unwrap_or(letter),
        _ => letter,
    };
    let text = String::from_iter(text.chars().map(narrow));
    let text = regex(&format!("[{SUPERSCRIPTS}]+")).replace_all(&text, |raised: &Captures| {
        let digits = raised[0]
            .chars()
            .filter_map(|it| SUPERSCRIPTS.chars().position(|digit| digit == it));
        format!("^{}", String::from_iter(digits.map(|it| it.to_string())))
    });
    plain_numbers(&rewritten(&text, FORMULAS))
}

impl Sections {
    pub fn of(statement: &str) -> Self {
        let text = rewritten(statement, MARKUP);
        let text = html_escape::decode_html_entities(&text);
        let names = format!("({INPUT})|({CONSTRAINTS})|({SAMPLE})|({EXAMPLES})|(?:{OTHER})");
        let heading = regex(&format!(
            r"(?i)^[#*=\[【\s-]*(?:{names})(?: ?copy| ?복사)?[#*=:：\]】\s-]*$"
        ));
        let (mut sections, mut unused) = (Self::default(), String::new());
        let (mut section, mut is_in_examples) = (&mut sections.story, false);
        for line in text.lines() {
            match heading.captures(line) {
                None => *section += &format!("{line}\n"),
                Some(it) if it.get(3).is_some() || (is_in_examples && it.get(1).is_some()) => {
                    section = sections.samples.push_mut(String::new())
                }
                // A page may go on in a second language.
                Some(it) if it.get(1).is_some() && sections.input.trim().len() < 20 => {
                    section = &mut sections.input
                }
                Some(it) if it.get(2).is_some() => section = &mut sections.constraints,
                Some(it) => {
                    is_in_examples |= it.get(4).is_some() && !sections.input.trim().is_empty();
                    section = &mut unused;
                }
            }
        }
        if sections.input.trim().is_empty() {
            sections.input = std::mem::take(&mut sections.story);
        }
        for sample in &mut sections.samples {
            let lines = sample.lines().map(str::trim);
            let lines =
                lines.filter(|it| !it.is_empty() && !it.starts_with("```") && *it != "Copy");
            *sample = lines.map(|line| format!("{line}\n")).collect();
        }
        for text in [
            &mut sections.story,
            &mut sections.input,
            &mut sections.constraints,
        ] {
            *text = plain_formulas(text);
        }
        sections
    }
}
