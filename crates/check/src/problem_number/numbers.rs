//! The numbers in one name or line.

use std::collections::BTreeSet;

use super::online_judges::Site;
use super::words::{Word, plain, words};

/// Words that may stand between BOJ's name and a number.
const FILLERS: &str = "net kr problem problems online judge no q p 온라인 저지 문제 번호 알고리즘";
const CONTESTS: &str = "advent aoc coci codejam contest cup icpc ioi joi kakao kickstart koi \
    nypc round scpc ucpc usaco 년 기출 대회 카카오";

/// The number of a name such as `1072. 게임`, in which the rest is a title and may say anything.
pub(super) fn titled(name: &str) -> Option<u32> {
    let (number, _title) = name.split_once(". ")?;
    let number = Word {
        text: number.into(),
    };
    number.as_number()
}

/// The numbers that follow BOJ's name.
fn labelled(words: &[Word]) -> impl Iterator<Item = u32> {
    (0..words.len())
        .filter(|&at| Site::is_boj(&words[at]))
        .filter_map(|at| {
            words[at + 1..]
                .iter()
                .find(|it| !it.is_one_of(FILLERS))?
                .as_number()
        })
}

/// A link to shared code ends in a hash, whose pieces look like numbers and names.
pub(super) fn without_hashes(line: &str) -> String {
    let is_hash = |part: &str| part.bytes().take_while(u8::is_ascii_hexdigit).count() >= 16;
    let line = plain(line);
    let parts: Vec<_> = line.split('/').filter(|part| !is_hash(part)).collect();
    parts.join("/")
}

/// Links come first, since a class's name only repeats the file's.
pub(super) fn numbers_in_head(head: &[String]) -> BTreeSet<u32> {
    let numbers_where = |is_wanted: fn(&&String) -> bool| -> BTreeSet<u32> {
        let lines = head.iter().filter(is_wanted).map(|line| words(line));
        lines
            .flat_map(|words| labelled(&words).collect::<Vec<_>>())
            .collect()
    };
    let linked = numbers_where(|line| line.contains("acmicpc.net/") || line.contains("boj.kr/"));
    if linked.is_empty() {
        numbers_where(|_| true)
    } else {
        linked
    }
}

pub(super) fn is_year(number: u32) -> bool {
    (1990..=2040).contains(&number)
}

/// A month and a day, as in `1205`.
pub(super) fn is_date(number: u32) -> bool {
    number / 100 <= 12 && (1..=31).contains(&(number % 100))
}

/// The numbers of a name that could be a problem's.
pub(super) fn candidates(name: &str) -> BTreeSet<u32> {
    let words = words(name);
    let is_short_number = |word: &Word| word.text.len() == 2 && word.text.parse::<u8>().is_ok();
    let is_dated = |at: usize| {
        words.get(at + 1).is_some_and(is_short_number)
            || words.iter().any(|word| word.is_one_of(CONTESTS))
    };
    let numbers = (0..words.len()).filter_map(|at| {
        words[at]
            .as_number()
            .filter(|&it| !(is_year(it) && is_dated(at)))
    });
    let numbers: BTreeSet<u32> = numbers.collect();
    let certain = titled(name).or_else(|| labelled(&words).find(|it| numbers.contains(it)));
    certain.map_or(numbers, |number| [number].into())
}

pub(super) fn is_labelled(name: &str) -> bool {
    labelled(&words(name)).next().is_some()
}
