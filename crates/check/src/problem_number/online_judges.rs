//! Which judge a name, or a source's own style, points to.

use super::evidence::{PRINTS, has_any};
use super::words::{Word, words};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Site {
    Boj,
    Other(&'static str),
}

/// A site, names that count anywhere in a text, and short ones that count only as whole words.
const SITES: &[(Site, &str, &str)] = &[
    (
        Site::Boj,
        "baekjoon beakjoon backjoon baekjun backjun acmicpc solvedac 백준",
        "boj bj",
    ),
    (
        Site::Other("Programmers"),
        "programmers programers 프로그래머스",
        "pg pgs pgm prg prgms programmer",
    ),
    (Site::Other("SWEA"), "swexpert", "swea swe sw sea"),
    (
        Site::Other("LeetCode"),
        "leetcode leethub 리트코드 릿코드",
        "lc leet",
    ),
    (Site::Other("Codeforces"), "codeforce 코드포스", "cf"),
    (Site::Other("AtCoder"), "atcoder 앳코더", ""),
    (Site::Other("JUNGOL"), "jungol jeongol", "jo jol 정올"),
    (Site::Other("CodeUp"), "codeup 코드업", ""),
    (Site::Other("Codetree"), "codetree 코드트리", ""),
    (Site::Other("Softeer"), "softeer 소프티어", ""),
    (Site::Other("goorm"), "goorm 구름레벨", "구름"),
    (
        Site::Other("another judge"),
        "algospot beecrowd codechef codewars codility dovelet eolymp hackerearth hackerrank \
         inflearn kattis koistudy lintcode luogu projecteuler topcoder yukicoder 알고스팟 인프런",
        "acwing aizu aoj cses dmoj hdu lightoj loj poj spoj timus toph ural uri uva zoj",
    ),
];

impl Site {
    pub fn is_boj(word: &Word) -> bool {
        named_in(&word.text) == [Self::Boj]
    }
}

pub(super) fn named_in(text: &str) -> Vec<Site> {
    let words = words(text);
    let joined: String = words.iter().map(|word| &*word.text).collect();
    // Two letters turn up by chance in the middle of names.
    let openings: Vec<Word> = (text.split(|letter: char| !letter.is_alphanumeric()))
        .filter_map(|piece| self::words(piece).into_iter().next())
        .collect();
    let has_word = |name: &str| {
        let places = if name.len() > 2 { &words } else { &openings };
        places.iter().any(|word| word.text == name)
    };
    let is_named = |long: &str, short: &str| {
        long.split_whitespace().any(|name| joined.contains(name))
            || short.split_whitespace().any(has_word)
    };
    (SITES
        .iter()
        .filter(|(_, long, short)| is_named(long, short)))
    .map(|(site, ..)| *site)
    .collect()
}

const READING: &str = "input( stdin Stdin open(0 read(0 System.in scanf cin> getchar gets( \
    readLine readln readline readFile fmt.Scan";
const ENTRIES: &str = "classSolution implSolution defsolution( functionsolution( funsolution(";

/// Whether the source is a function for the judge to call, as BOJ never asks for.
pub(super) fn is_function_style(source: &str) -> bool {
    let plain: String = source.split_whitespace().collect();
    let has_any = |signs| has_any(&plain, signs);
    let only_returns = has_any("return") && !has_any("main(") && !has_any(PRINTS);
    !has_any(READING) && (has_any(ENTRIES) || only_returns)
}

/// Whether the source begins its answers with `#1`, `#2` and so on, as SWEA asks.
pub(super) fn numbers_its_answers(source: &str) -> bool {
    let plain: String = source.replace('\'', "\"").split_whitespace().collect();
    let openings = [
        "\"#{",
        "\"#%d",
        "`#${",
        "\"#$",
        "\"#\"+",
        "\"#\"<<",
        "\"#\").append(",
    ];
    openings.iter().any(|opening| plain.contains(opening))
}
