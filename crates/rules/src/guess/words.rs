//! The letters, the lengths and the habits of a column of words.

use std::collections::BTreeSet;

use super::layout::{Cell, LinearTerm, whole};
use super::numbers::hull;
use super::observed::Observed;
use super::sketch::{Column, ObservedProperty, quoted};
use crate::constraints::brackets;

fn lengths(observed: &Observed<'_>) -> Vec<i128> {
    observed
        .cells
        .iter()
        .map(|it| it.token.len() as i128)
        .collect()
}

/// The earlier value that tells each word's length, preferring one that counts nothing else.
fn length_link(observed: &Observed<'_>) -> Option<LinearTerm> {
    let lengths = lengths(observed);
    let links = (1..=3).flat_map(|times| {
        let mut earlier = observed.earlier.to_vec();
        earlier.sort_by_key(|id| observed.counts.contains(id));
        earlier.into_iter().map(move |id| LinearTerm {
            times,
            ..LinearTerm::to(id)
        })
    });
    let mut links = links.filter(|link| {
        let other = observed.column(link.column);
        let is_tied = other
            .habits
            .iter()
            .any(|it| matches!(it, ObservedProperty::Equals(_)));
        other.places == 0 && (other.letters.is_none() || (link.times == 1 && !is_tied))
    });
    links.find(|&link| hull(&lengths)[1] > link.times && observed.always(&lengths, link, i128::eq))
}

/// Whether tokens that look like numbers are the rows of a grid, or a string of bits.
pub(super) fn are_digits_of_words(observed: &Observed<'_>) -> bool {
    let tokens = || observed.cells.iter().map(|it| &it.token);
    let ([shortest, longest], cells) = (hull(&lengths(observed)), observed.cells.len());
    let is_bits = tokens().all(|it| it.bytes().all(|it| b"01".contains(&it)));
    let is_first = observed.cells.iter().all(|it| it.at.1 == 0) && !observed.is_listed;
    let is_tied =
        length_link(observed).is_some_and(|it| observed.column(it.column).letters.is_none());
    let digits = Vec::from_iter(tokens().flat_map(|it| it.bytes()));
    let kinds = BTreeSet::from_iter(&digits);
    let is_of_few_digits =
        kinds.len() <= 3 && digits.len() >= 14 && !kinds.contains(&b'0') && longest > 4;
    let shortest_bits = if is_tied || cells > 1 { 3 } else { 5 };
    let is_unround = |it: &String| it.len() >= shortest_bits && !it.ends_with("00");
    tokens().all(|it| whole(it).is_some_and(|it| it >= 0))
        && ((is_bits && tokens().any(is_unround))
            || is_of_few_digits
            || (is_tied
                && is_first
                && (longest > 3 || shortest < longest || (longest > 2 && cells > 2))))
}

/// As they stand in brackets. Enough letters of a kind stand for all of it.
pub(super) fn spell_letters(letters: &BTreeSet<char>, enough: usize) -> String {
    let (mut letters, mut spelt) = (letters.clone(), String::new());
    for (first, last) in [('a', 'z'), ('A', 'Z'), ('0', '9')] {
        let seen = Vec::from_iter(letters.extract_if(first..=last, |_| true));
        let is_run = seen
            .windows(2)
            .all(|pair| pair[1] as u8 == pair[0] as u8 + 1);
        match seen[..] {
            [low, _, .., high] if is_run => spelt.extend([low, '-', high]),
            [low, ..] if seen.len() >= enough => {
                spelt.extend([if first == '0' { low.min('1') } else { first }, '-', last])
            }
            _ => spelt.extend(seen),
        }
    }
    for letter in letters {
        spelt.extend("]\\-".contains(letter).then_some('\\'));
        spelt.push(letter);
    }
    spelt
}

pub(super) fn describe(observed: &Observed<'_>, depth: usize) -> Column {
    let tokens = Vec::from_iter(observed.cells.iter().map(|it| &it.token[..]));
    let different = BTreeSet::from_iter(tokens.iter().copied());
    let letters = BTreeSet::from_iter(tokens.iter().flat_map(|it| it.chars()));
    let ([shortest, longest], link) = (hull(&lengths(observed)), length_link(observed));
    let is_fixed = shortest == longest && (tokens.len() > 1 || observed.is_wary());
    let mut habits = Vec::new();

    let is_marked = |letter: &char| !letter.is_ascii_alphanumeric() && *letter != ' ';
    let is_formula = letters.len() > 3
        && letters.iter().any(is_marked)
        && letters.iter().any(char::is_ascii_digit);
    let is_row = shortest == longest && letters.len() <= 3;
    let is_keyword =
        longest > 2 && !is_row && different.len() < tokens.len() && different.len() <= 6;
    let is_counted = link.is_some_and(|it| observed.column(it.column).letters.is_none());
    let pattern = pattern(&tokens).filter(|_| !is_counted);
    let alphabet = Vec::from_iter(letters.iter().map(|&it| it as u8));
    let is_balanced = |token: &&str| {
        let mut word = token.as_bytes().to_vec();
        brackets::balance(&mut word, &alphabet) && word == token.as_bytes()
    };
    if let Some(list) = source_list(observed).filter(|_| longest > 1) {
        habits.push(ObservedProperty::From(list));
    } else if let Some(pattern) = pattern {
        habits.push(ObservedProperty::Only(pattern));
    } else if !letters.iter().all(char::is_ascii) || (link.is_none() && (is_keyword || is_formula))
    {
        let spelt = Vec::from_iter(different.iter().take(20).map(|it| quoted(it)));
        habits.push(ObservedProperty::Only(spelt.join(" | ")));
    } else if letters.contains(&'(') && letters.contains(&')') && tokens.iter().all(is_balanced) {
        habits.push(ObservedProperty::Order("balanced".into()));
    } else if longest > 1 && tokens.iter().all(|it| is_capitalised(it)) {
        habits.push(ObservedProperty::Capitalised);
    }
    habits.extend(link.map(ObservedProperty::Equals));
    let is_distinct =
        |cells: &[Cell]| BTreeSet::from_iter(cells.iter().map(|it| &it.token)).len() == cells.len();
    if observed.is_of_test_case {
    } else if depth > 0 && link.is_some() && !observed.is_listed {
        habits.extend(grid_habits(observed, &letters));
    } else if depth > 0
        && (longest > 1 || different.len() > 4)
        && observed.groups().all(is_distinct)
        && observed.groups().any(|it| it.len() > 1)
    {
        habits.push(ObservedProperty::Order("distinct".into()));
    }
    Column {
        letters: Some(spell_letters(&letters, 7)),
        bounds: [if is_fixed { shortest } else { shortest.min(3) }, longest],
        habits,
        ..Column::default()
    }
}

fn is_capitalised(word: &str) -> bool {
    let mut letters = word.chars();
    letters.next().is_some_and(|it| it.is_ascii_uppercase())
        && letters.all(|it| it.is_ascii_lowercase())
}

/// For words such as times and dates: of one length, and with a kind of letter for each place.
fn pattern(tokens: &[&str]) -> Option<String> {
    let first = tokens
        .first()
        .filter(|it| it.is_ascii() && it.len() <= 24)?;
    let kind = |it: u8| {
        if it.is_ascii_digit() {
            b'0'
        } else if it.is_ascii_alphabetic() {
            b'a'
        } else {
            it
        }
    };
    let is_alike = |token: &&str| token.bytes().map(kind).eq(first.bytes().map(kind));
    let kinds = BTreeSet::from_iter(first.bytes().map(kind));
    let place = |nth: usize| {
        let letters = BTreeSet::from_iter(tokens.iter().map(|it| char::from(it.as_bytes()[nth])));
        match (letters.first(), letters.last()) {
            (Some(low), Some(high)) if low < high && high.is_ascii_digit() => {
                format!("[{low}-{high}]")
            }
            _ => format!("[{}]", spell_letters(&letters, usize::MAX)),
        }
    };
    (kinds.len() > 1 && kinds.contains(&b'0') && tokens.iter().all(is_alike))
        .then(|| (0..first.len()).map(place).collect())
}

/// The earlier list that holds all of these words.
fn source_list(observed: &Observed<'_>) -> Option<usize> {
    let mut lists = observed.sketch.columns.iter().filter(|(id, column)| {
        column.letters.is_some() && column.depth > 0 && !observed.earlier.contains(id)
    });
    let (&list, _) = lists.find(|(id, _)| {
        observed.cells.iter().all(|cell| {
            let mut listed = observed.table.cells[**id].iter();
            listed.any(|it| it.sample == cell.sample && it.at < cell.at && it.token == cell.token)
        })
    })?;
    Some(list)
}

fn grid_habits(observed: &Observed<'_>, letters: &BTreeSet<char>) -> Vec<ObservedProperty> {
    let row = |cell: &Cell| {
        (
            cell.groups[0],
            cell.token
                .chars()
                .map(|it| quoted(&it.to_string()))
                .collect(),
        )
    };
    let mut habits = Observed::matrix_habits(&Vec::from_iter(observed.cells.iter().map(row)));
    let is_once = |letter: &&char| {
        let count = |grid: &[Cell]| {
            grid.iter()
                .map(|it| it.token.matches(**letter).count())
                .sum::<usize>()
        };
        observed.groups().all(|grid| count(grid) == 1)
    };
    let once = Vec::from_iter(letters.iter().filter(is_once));
    if habits.is_empty() && once.len() <= 4 && once.len() < letters.len() && letters.len() > 2 {
        habits.extend(
            once.into_iter()
                .map(|&letter| ObservedProperty::Once(letter)),
        );
    }
    habits
}
