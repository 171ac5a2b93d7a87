//! Gives a statement's numbers one spelling, and sets apart those that cannot be read for certain.

use regex_lite::{Captures, Regex};

/// Stands for a number that could not be read. No formula with it becomes a bound.
pub(super) const UNREAD: &str = "0Unread";

const SCALE_WORDS: [(&str, u32); 5] = [
    ("hundred", 2),
    ("thousand", 3),
    ("million", 6),
    ("billion", 9),
    ("trillion", 12),
];
const UNITS: [(&str, u32); 6] = [
    ("십十", 1),
    ("백百", 2),
    ("천千", 3),
    ("만万", 4),
    ("억億", 8),
    ("조兆", 12),
];

pub(super) fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the patterns are constant, and tested")
}

/// Whether a formula has an exponent that copying had flattened. Only those keep their braces.
pub(in crate::guess) fn has_restored_power(formula: &str) -> bool {
    let mut exponents = formula.split("^{").skip(1);
    exponents.any(|it| it.starts_with(|it: char| it.is_ascii_digit()))
}

/// `change` gets each match with the text before and after it, and may leave it as it is.
fn replaced(
    text: &str,
    pattern: &str,
    change: impl Fn(&Captures, &str, &str) -> Option<String>,
) -> String {
    let with = |it: &Captures| {
        let place = it.get(0).map_or(0..0, |it| it.range());
        change(it, &text[..place.start], &text[place.end..]).unwrap_or_else(|| it[0].into())
    };
    regex(pattern).replace_all(text, with).into()
}

/// `2.5` times a power of ten, if that is whole.
fn scaled(digits: &str, power: u32) -> Option<u128> {
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let scale = 10_u128.checked_pow(power.checked_sub(fraction.len() as u32)?)?;
    scale.checked_mul([whole, fraction].concat().parse().ok()?)
}

/// Such as `1억 5천만`: the units from 만 up multiply all that stands since the last of them.
fn east_asian(numeral: &str) -> Option<u128> {
    let (mut total, mut group, mut digits) = (0_u128, 0_u128, String::new());
    for letter in numeral.chars().filter(|&it| it != ' ') {
        let Some(&(_, power)) = UNITS.iter().find(|it| it.0.contains(letter)) else {
            digits.push(letter);
            continue;
        };
        let own = match &std::mem::take(&mut digits)[..] {
            "" if power >= 4 && group > 0 => 0,
            "" => 10_u128.pow(power),
            digits => scaled(digits, power)?,
        };
        if power < 4 {
            group = group.checked_add(own)?;
        } else {
            let group = std::mem::take(&mut group).checked_mul(10_u128.pow(power))?;
            total = total.checked_add(group.checked_add(own)?)?;
        }
    }
    (total.checked_add(group)?).checked_add(scaled(&format!("0{digits}"), 0)?)
}

pub(super) fn plain_numbers(text: &str) -> String {
    // In `N ≤ 100, 100 ≤ M` the second number begins another chain.
    let parts_chains = |before: &str, after: &str| {
        before.trim_end().ends_with(['≤', '<']) && after.trim_start().starts_with(['≤', '<'])
    };
    let groups = r"\b\d{1,3}(?:(?:[, '’_]\d{3}|, \d00|~000)+|(?:\.\d{3}){2,})\b";
    let text = replaced(text, groups, |it, before, after| {
        (!parts_chains(before, after)).then(|| it[0].matches(char::is_numeric).collect())
    });
    let spelt = |value: Option<u128>| Some(value.map_or(UNREAD.into(), |it| it.to_string()));
    let words = SCALE_WORDS.map(|it| it.0).join("|");
    let in_words = format!(r"\b(\d+(?:\.\d+)?|one)((?: ?(?:{words})s?)+)\b");
    let text = replaced(&text, &in_words, |it, _, _| {
        let powers = SCALE_WORDS.map(|(word, power)| it[2].matches(word).count() as u32 * power);
        spelt(scaled(&it[1].replace("one", "1"), powers.iter().sum()))
    });
    let unit = format!("[{}]+", UNITS.map(|it| it.0).concat());
    let part = format!(r"\d+(?:\.\d+)?{unit}");
    let in_units = format!(r"\b{part}(?: ?{part})*\d*|[십백천][만억]");
    let text = replaced(&text, &in_units, |it, before, after| {
        // `10만큼` is "by 10", and `수십만` is no one number.
        let is_word = !it[0].starts_with(char::is_numeric) && before.ends_with(char::is_alphabetic);
        spelt(east_asian(&it[0])).filter(|_| !after.starts_with('큼') && !is_word)
    });

    // Copying from a page drops `^`, or puts the exponent on a line of its own.
    let has_powers = text.contains('^');
    let flat = r"\b(10) ?\n(\d\d?) ?(?m:$)|\b(10)([2-9]|1[0-8])\b|\b(2)(3[0-2]|6[0-4])\b";
    let text = replaced(&text, flat, |it, before, _| {
        let mut parts = it.iter().skip(1).flatten().map(|it| it.as_str());
        let power = format!("{}^{{{}}}", parts.next()?, parts.next()?);
        (!has_powers && !before.ends_with('.')).then_some(power)
    });

    let sign = r"\\[a-z]+|[^\w\s≤≥<>~=,.:;()\[\]{}|+*/^가-힣ぁ-ヿ一-龯、。-]";
    let unknown = [
        format!(r"(?: ?(?:{sign}) ?| )(\d[\d^]*)"),
        r"(?:,\d+)*,\d{4,}\b|\.10\^\d+|\.000\b".into(),
        r"(?:!|[kKMGB]\b| ?(?:lakhs?|crores?|squared|cubed|to the power|raised to|times \d))"
            .into(),
    ];
    let unknown = format!(r"\b\d[\d^]*(?:{})", unknown.join("|"));
    replaced(&text, &unknown, |it, before, after| {
        (it.get(1).is_none() || !parts_chains(before, after)).then(|| UNREAD.into())
    })
}
