//! Makes plain lines of HTML or Markdown. Code keeps its backticks, a power its `^`, an item of a
//! list begins with `- `, and a table's cells are divided by tabs.

use html5gum::{Token, Tokenizer};
use regex_lite::Captures;

use crate::pattern::{is_among, pattern};

const SUPERSCRIPTS: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻";
const BLOCKS: &str = "p div pre ul ol li br hr tr table h1 h2 h3 h4 h5 h6";

fn from_html(html: &str) -> String {
    let (mut text, mut is_in_line) = (String::new(), false);
    for Ok(token) in Tokenizer::new(html) {
        let (name, opens) = match &token {
            Token::StartTag(tag) => (String::from_utf8_lossy(&tag.name), true),
            Token::EndTag(tag) => (String::from_utf8_lossy(&tag.name), false),
            Token::String(words) => {
                let words = String::from_utf8_lossy(words);
                text += &words.replace(['\n', '\t'], if is_in_line { " " } else { "\n" });
                continue;
            }
            _ => continue,
        };
        text += match (&*name, opens) {
            ("code", _) => "`",
            ("sup", true) => "^(",
            ("sup", false) => ")",
            ("sub", true) => "_",
            ("li", true) => "\n- ",
            ("td" | "th", true) => "\t",
            ("p", true) if text.trim_end().ends_with("\n-") => "",
            _ if is_among(&name, BLOCKS) => "\n",
            _ => "",
        };
        if is_among(&name, BLOCKS) && name != "br" {
            is_in_line = opens && is_among(&name, "p li tr");
        }
    }
    text
}

pub fn plain(saved: &str) -> String {
    let saved = saved.split("<!-- description:end").next().unwrap_or(saved);
    let saved = saved
        .rsplit("description:start -->")
        .next()
        .unwrap_or(saved);
    let mut text = saved.replace('\r', "");
    if pattern!(r"</(p|li|pre|code|sup)>").is_match(saved) {
        text = from_html(&text);
    }
    let text = text.replace(['\u{200b}', '\u{feff}', '\x08'], "");
    let text = text.replace(['\u{a0}', '\u{2005}', '\u{3000}'], " ");
    let raised = pattern!(r"[⁰¹²³⁴⁵⁶⁷⁸⁹⁻]+").replace_all(&text, |found: &Captures<'_>| {
        let places = found[0]
            .chars()
            .flat_map(|it| SUPERSCRIPTS.chars().position(|known| known == it));
        format!(
            "^({})",
            String::from_iter(places.map(|at| b"0123456789-"[at] as char))
        )
    });
    // Markdown's fences, its bold words and the rows of its tables.
    let text = pattern!(r"(?m)^\s*```\w*\s*$|\^\(\s*\)").replace_all(&raised, "");
    let text = pattern!(r#"(?m)(^|[\s(])\*\*([^\s*"][^*"\n]*)\*\*"#).replace_all(&text, "$1$2");
    let rows = pattern!(r"(?m)^\|(.*)\| *$");
    let text = rows.replace_all(&text, |row: &Captures<'_>| match row[1].contains("---") {
        true => String::new(),
        false => format!("\t{}", row[1].replace('|', "\t")),
    });
    text.into_owned()
}
