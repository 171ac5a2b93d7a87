//! Rewrites the sentences that say what a formula would, in three languages.

use std::sync::LazyLock;

use regex_lite::{Captures, Regex};

use crate::pattern::pattern;

/// A name with its indexes, and a number with its unit.
const NAME: &str = r"[A-Za-z_]\w*(?:\[[\w*]\])*";
const BOUND: &str = r"(-?[\w,.^()*+\- ]*?[\w)]) ?(?:명|개|회|편|자|글자|초|분|원|kg|cm|m)?";
const SUBJECT: &str = r"([\w\[\]*., ]+?)(?:[은는]| ?:) +";
const KOREAN_KIND: &str =
    r"(?:인|의)? ?(?:자연수|양의 정수|정수|수|문자열|(?:1차원 )?(?:정수 )?배열)? ?(?:입니다|이다)?";

/// A sentence without its marks, as a formula if it says one.
pub fn as_formula(sentence: &str) -> String {
    static REWRITES: LazyLock<Vec<(Regex, String)>> = LazyLock::new(|| {
        let table = (include_str!("wording.txt").replace("NAME", NAME))
            .replace("SUBJECT", SUBJECT)
            .replace("BOUND", BOUND)
            .replace("KOREAN_KIND", KOREAN_KIND);
        let compile = |(from, to): (&str, &str)| {
            let from = Regex::new(&from.replace('␣', " ")).expect("a pattern of our own is valid");
            (from, to.trim().replace('␣', " "))
        };
        Vec::from_iter(
            table
                .lines()
                .filter_map(|it| it.split_once(" →").map(compile)),
        )
    });
    let bare = sentence.replace(['`', '$'], "");
    let bare =
        pattern!(r"\s+").replace_all(bare.trim().trim_end_matches(['.', '。', ',', ';']), " ");
    REWRITES
        .iter()
        .fold(bare.trim().to_owned(), |text, (from, to)| {
            let applies = |it: Captures<'_>| {
                it.name("one").map(|it| it.as_str()) == it.name("same").map(|it| it.as_str())
            };
            match !text.contains(" && ") && from.captures(&text).is_some_and(applies) {
                true => from.replace_all(&text, to.as_str()).into_owned(),
                false => text,
            }
        })
}

pub fn sentences(text: &str) -> impl Iterator<Item = &str> {
    let ends = pattern!(r"[.!?]\s+|[。\n]").find_iter(text);
    let ends = ends.filter(|it| {
        !["i.e", "e.g"]
            .iter()
            .any(|word| text[..it.start()].ends_with(word))
    });
    let mut start = 0;
    let cuts = ends
        .map(|it| (it.start(), it.end()))
        .chain([(text.len(), text.len())]);
    let pieces = cuts.map(move |(end, next)| text[std::mem::replace(&mut start, next)..end].trim());
    pieces.filter(|it| !it.is_empty())
}

/// Whether a sentence is of the result or of the rules of play, or only allows something.
pub fn forbids_nothing(plain: &str) -> bool {
    let english = pattern!(
        r"(?i)^answers? .*\bwithin 10.* accepted|^answers? will be accepted .*within 10|^at least one call will be made to [\w, ]+$|^[\w ]+ (may|can) (contain|have) (duplicate|repeated|multiple) \w+( between two \w+)?$|^the graph may contain self-loops$|^there (may|can) be (multiple|duplicate) [\w ]+$|assume .*(an infinite|play\w* optimally|surrounded by water|takes? no time)|^all \w+ are integers$|(under|for) the given constraints|can be (shown|proved|proven)"
    );
    let korean = pattern!(
        r"(return|리턴|반환).*(하세요|주세요|합니다|됩니다)$|대문자와 소문자를 구분합니다$|^공백도 하나의 문자로 취급합니다$"
    );
    english.is_match(plain) || (korean.is_match(plain) && !plain.contains("주어"))
}
