use std::collections::HashSet;

use super::*;
use banrye_engine::input::drawn::{Counts, Draw, Request};

type Lines = Vec<Vec<i64>>;

fn learn(known: &str, is_valid: fn(&str) -> Option<bool>) -> Learnt {
    let is_valid = move |text: &[u8]| Ok(is_valid(str::from_utf8(text).unwrap()) == Some(true));
    Learnt::new(Box::new(is_valid), &[known.as_bytes().into()], Vec::new())
}

fn numbers(text: &str) -> Option<Lines> {
    let line = |line: &str| line.split(' ').map(|word| word.parse().ok()).collect();
    text.lines().map(line).collect()
}

fn drawn(learnt: &Learnt, budget: u64, counts: Counts, seeds: u64) -> Vec<String> {
    let texts = (0..seeds).filter_map(|seed| {
        let changes = Vec::new();
        learnt
            .draw(&Request {
                seed,
                budget,
                counts,
                changes,
            })
            .unwrap()
    });
    texts
        .map(|it| String::from_utf8(it.text).unwrap())
        .collect()
}

fn array(text: &str) -> Option<bool> {
    let [head, items] = <[_; 2]>::try_from(numbers(text)?).ok()?;
    Some(
        head == [items.len() as i64]
            && items.len() <= 3000
            && items.iter().all(|it| (-50..=1_000_000).contains(it)),
    )
}

#[test]
fn a_list_grows_to_its_limit_and_its_values_reach_both_bounds() {
    let learnt = learn("4\n5 9 9 2\n", array);
    let large = drawn(&learnt, u64::MAX, Counts::Largest, 6);
    assert!(large.iter().all(|text| text.starts_with("3000\n")));
    for bound in ["-50 -50", "1000000 1000000"] {
        assert!(large.iter().any(|text| text.contains(bound)), "{bound}");
    }
    let small = drawn(&learnt, 12, Counts::Any, 100);
    assert!(
        small
            .iter()
            .all(|text| array(text) == Some(true) && text.split(' ').count() <= 12)
    );
    assert!(small.iter().collect::<HashSet<_>>().len() > 70);
}

#[test]
fn a_tree_grows_as_a_tree() {
    fn tree(text: &str) -> Option<bool> {
        let lines = numbers(text)?;
        let n = *lines[0].first().filter(|n| (2..=500).contains(*n))? as usize;
        let mut parts: Vec<usize> = (0..n).collect();
        for edge in &lines[1..] {
            let part = |end: &i64| parts.get(usize::try_from(end - 1).ok()?).copied();
            let (kept, joined) = (part(edge.first()?)?, part(edge.get(1)?)?);
            parts
                .iter_mut()
                .filter(|it| **it == joined)
                .for_each(|it| *it = kept);
        }
        Some(lines.len() == n && parts.iter().all(|&part| part == parts[0]))
    }
    let large = drawn(
        &learn("5\n1 2\n3 1\n3 4\n5 3\n", tree),
        u64::MAX,
        Counts::Largest,
        4,
    );
    assert_eq!(
        large
            .iter()
            .filter(|text| text.starts_with("500\n"))
            .count(),
        4
    );
}

#[test]
fn a_grid_grows_both_ways_in_its_own_letters() {
    fn grid(text: &str) -> Option<bool> {
        let (head, rows) = text.split_once('\n')?;
        let [height, width] = <[i64; 2]>::try_from(numbers(head)?.pop()?).ok()?;
        let is_row =
            |row: &str| row.len() as i64 == width && row.chars().all(|it| ".#".contains(it));
        Some(
            height <= 40
                && width <= 70
                && rows.lines().count() as i64 == height
                && rows.lines().all(is_row),
        )
    }
    let large = drawn(
        &learn("2 3\n.#.\n..#\n", grid),
        u64::MAX,
        Counts::Largest,
        4,
    );
    assert!(large.iter().all(|text| text.starts_with("40 70\n")));
    assert_eq!(large.iter().collect::<HashSet<_>>().len(), 4);
}

#[test]
fn the_validator_chooses_among_layouts() {
    fn two_lists(text: &str) -> Option<bool> {
        let (head, rest) = text.split_once('\n')?;
        let [n, m] = <[i64; 2]>::try_from(numbers(head)?.pop()?).ok()?;
        let suits =
            |(nth, word): (i64, &str)| word.bytes().all(|it| it.is_ascii_lowercase() == (nth < n));
        Some(
            n.max(m) <= 50
                && rest.lines().count() as i64 == n + m
                && (0..).zip(rest.lines()).all(suits),
        )
    }
    let learnt = learn("4 3\nstone\nox\nriver\nlamp\nQQA\nXYZ\nBCD\n", two_lists);
    let large = drawn(&learnt, u64::MAX, Counts::Largest, 2);
    assert!(large.len() == 2 && large.iter().all(|it| it.starts_with("50 50\n")));
}

#[test]
fn one_sample_of_small_numbers_is_not_the_only_input() {
    assert_eq!(Guess::of(&["1 2\n"]).unwrap().text(), "x: 1..8, y: 2..8");
}

#[test]
fn a_guess_keeps_to_what_the_samples_leave_open() {
    let guesses: [(&[&str], &str); 5] = [
        (
            &["3\n4\n0110\n1\n1\n6\n101101"],
            "t: 1..8; repeat t { n: 1..8; s: [01]{n} }",
        ),
        (&["5\n1 1 3 2"], "n: 3..8; a[i in 1..n-1]: 1..i"),
        (
            &["5\n0\n1\n0\n2"],
            "n: 3..8; repeat i in 1..n-1 { a: 0..i-1 }",
        ),
        (
            &["2\n3\nab\nba\nab\n1\nbb"],
            "t: 1..8; repeat t { n: 1..8; repeat n { s: [ab]{2} } }",
        ),
        (
            &["ab\nabba\nb\nbab\nbb\n#"],
            "repeat 1..5 { s: [ab]{1..4} distinct }; \"#\"",
        ),
    ];
    for (samples, rules) in guesses {
        assert_eq!(Guess::of(samples).unwrap().text(), rules);
    }
}

#[test]
fn a_row_of_dots_is_a_row_of_the_grid() {
    let guess = Guess::of(&["3 4\n....\n.#..\n....\n", "2 3\n##.\n...\n"]).unwrap();
    assert!(
        guess.text().ends_with("repeat n { s: [#.]{m} }"),
        "{}",
        guess.text()
    );
}

#[test]
fn what_the_validator_does_not_limit_stays_modest() {
    fn lax(text: &str) -> Option<bool> {
        let [head, items] = <[_; 2]>::try_from(numbers(text)?).ok()?;
        Some(head == [items.len() as i64])
    }
    let large = drawn(&learn("3\n4 7 4\n", lax), u64::MAX, Counts::Largest, 3);
    let lists = large.iter().map(|text| numbers(text).unwrap().remove(1));
    assert_eq!(
        lists
            .filter(|it| it.len() == 20 && it.iter().all(|it| (4..=7).contains(it)))
            .count(),
        3
    );
}

#[test]
fn a_limit_of_a_million_is_reached_and_one_beyond_the_probes_is_not_claimed() {
    let largest = |is_valid| {
        let request = Request {
            seed: 1,
            budget: u64::MAX,
            counts: Counts::Largest,
            changes: Vec::new(),
        };
        let drawn = learn("abcab\n", is_valid).draw(&request).unwrap().unwrap();
        (drawn.text.len() - 1, drawn.fell_short)
    };
    assert_eq!(
        largest(|it| Some(it.len() <= 1_000_001)),
        (1_000_000, false)
    );
    assert_eq!(largest(|it| Some(it.len() <= 5_000_001)), (20, true));
}

#[test]
fn nothing_is_drawn_without_a_known_input() {
    assert!(drawn(&learn("", array), 10, Counts::Any, 3).is_empty());
}

#[test]
fn several_test_cases_are_told_apart_however_small_the_first_is() {
    for (sample, layout) in [
        (
            "4\n5 1\n1 2\n1 3\n3 4\n3 5\n2 1\n1 2\n3 1\n1 2\n1 3\n4 2\n1 2\n2 3\n2 4",
            "; tree n {",
        ),
        ("3\n1\n4\n1 2\n2 3\n2 4\n3\n1 2\n1 3", "; tree n {"),
        (
            "4\n2\n7 4 6 9\n2\n3 8 7 6\n3\n2 8 8 2 3 5\n1\n9 2",
            "a[2*n]",
        ),
        (
            "3\n1 3\n7\n1 1\n1 1\n1 1\n1 2\n6\n1 1\n1 1\n2 2\n2 5\n2 2\n1 2",
            "; repeat m ",
        ),
        ("3\n1 1\n5\n7\n4 2\n1 5 5 2\n3 3\n2 3\n9 9\n1 4 1", "b[m]"),
    ] {
        let rules = Guess::of(&[sample]).unwrap().text();
        assert!(
            rules.starts_with("t: 1..8; repeat t {") && rules.contains(layout),
            "{rules}"
        );
    }
}

#[test]
fn counts_may_be_formulas_and_test_cases_may_have_none() {
    let layouts: [(&[&str], &str); 5] = [
        (&["2\n9 7 9", "3\n8 8 20 7 9 7 30"], "a[2^n-1]"),
        (
            &["4\n9 7 9 8 8 20", "5\n8 8 20 7 9 7 30 7 7 9"],
            "a[n*(n-1)/2]",
        ),
        (
            &["3\n\n9 7\n5 8\n\n6 6\n9 9\n\n20 5\n8 7"],
            "repeat t { \"\"; a",
        ),
        (
            &["2\n3\n777\n119\n5\n09281\n19281"],
            "repeat t { n: 3..8; s: [012789]{n}",
        ),
        (&["10:47\n23:59\n00:08\nend"], "}; \"end\""),
    ];
    for (samples, layout) in layouts {
        let rules = Guess::of(samples).unwrap().text();
        assert!(rules.contains(layout), "{rules}");
    }
}

#[test]
fn lines_of_several_widths_are_queries_unless_they_count_their_items() {
    let rules = |sample| Guess::of(&[sample]).unwrap().text();
    let queries = rules("7\n3\n1 2\n3\n1 9\n2\n1 5\n3");
    assert!(
        queries.contains("either { 3 } or { 1, a: 2..9"),
        "{queries}"
    );
    let lists = rules("6\n1 7\n2 9 9\n3 8 8 7\n1 8\n2 8 7\n3 9 7 7");
    assert!(!lists.contains("either"), "{lists}");
}

#[test]
fn a_long_sample_is_read_if_there_is_no_other() {
    let sample = format!("3000\n{}", "123456 123457 ".repeat(1500));
    assert!(Guess::of(&[sample]).unwrap().text().contains("; a[n]: "));
}

/// A guess tested on a program that reads numbers as `cin` does, and gets 0 past the end.
fn tested(samples: &[&str], solve: fn(&mut dyn FnMut() -> i64) -> Option<String>) -> Guess {
    let brute_force = |text: &[u8]| {
        let mut words = str::from_utf8(text).unwrap().split_ascii_whitespace();
        let answer = solve(&mut || words.next().map_or(0, |it| it.parse().unwrap()));
        Some(answer.map_or(Reply::Crash, |it| Reply::Answer(it.into())))
    };
    let mut guess = Guess::tested(samples, Some(&brute_force)).unwrap();
    guess.sketch = guess.plain.take().unwrap_or(guess.sketch);
    guess
}

#[test]
fn the_brute_force_tells_a_count_from_a_number_that_fits_by_chance() {
    let sample = ["3\n7 20 9\n9 9 7\n8 20 20"];
    let triples = tested(&sample, |next| {
        Some((0..3 * next()).map(|_| next()).sum::<i64>().to_string())
    });
    assert!(!triples.text().contains("[n]"), "{}", triples.text());
    let square = tested(&sample, |next| {
        Some((0..next().pow(2)).map(|_| next()).sum::<i64>().to_string())
    });
    assert_eq!(square.text(), "n: 3..8; repeat n { a[n]: 7..20 }");
}

#[test]
fn the_brute_force_tells_which_of_two_equal_numbers_is_the_count() {
    let guess = tested(&["4 4\n9 20 9 7"], |next| {
        let (_, count) = (next(), next());
        Some((0..count).map(|_| next()).sum::<i64>().to_string())
    });
    assert!(
        guess.text().starts_with("x: 3..4, n: 3.."),
        "{}",
        guess.text()
    );
}

#[test]
fn the_brute_force_tells_test_cases_from_items() {
    let sample = ["3\n10\n20\n35"];
    let each = tested(&sample, |next| {
        Some((0..next()).map(|_| format!("{}\n", next() * 2)).collect())
    });
    assert_eq!(each.text(), "t: 1..8; repeat t { a: 10..35 }");
    let total = tested(&sample, |next| {
        Some((0..next()).map(|_| next()).sum::<i64>().to_string())
    });
    assert!(
        total.text().starts_with("n: 3..8; repeat n {"),
        "{}",
        total.text()
    );
}

#[test]
fn the_brute_force_tells_what_bounds_an_index() {
    let samples = ["5 4\n1 4 1 2", "3 6\n3 3 1 2 2 1"];
    assert!(Guess::of(&samples).unwrap().text().contains("min(x"));
    let guess = tested(&samples, |next| {
        let mut slots = vec![0; next() as usize + 1];
        (0..next()).try_for_each(|_| slots.get_mut(next() as usize).map(|it| *it += 1))?;
        Some(format!("{slots:?}"))
    });
    assert!(guess.text().ends_with("a[n]: 1..x"), "{}", guess.text());
}

#[test]
fn a_guess_is_not_widened_to_what_crashes_the_brute_force() {
    let needs_three = |text: &[u8]| {
        let lines = numbers(str::from_utf8(text).ok()?);
        let items = lines
            .and_then(|it| it.get(1).cloned())
            .filter(|it| it.len() > 2);
        Some(items.map_or(Reply::Crash, |it| Reply::Answer(format!("{it:?}").into())))
    };
    let wider = Guess::of(&["4\n5 -9 9 2"])
        .unwrap()
        .widened(Some(&needs_three));
    assert_eq!(wider.unwrap(), "n: 3..20; a[n]: -30..30");
}

#[test]
fn a_guess_that_the_brute_force_cannot_read_says_so() {
    let sample = ["8\n70 11 5 5 31 9 2 40"];
    assert!(
        tested(&sample, |next| ((0..next()).map(|_| next()).sum::<i64>()
            == 173)
            .then(String::new))
        .is_misread
    );
    assert!(!tested(&sample, |next| Some(next().to_string())).is_misread);
}

#[test]
fn a_count_that_stops_short_of_the_limit_in_the_source_is_not_claimed() {
    let fell_short = |numbers| {
        let is_valid = |text: &[u8]| Ok(text.len() <= 301);
        let learnt = Learnt::new(Box::new(is_valid), &[b"abcab\n"[..].into()], numbers);
        let request = Request {
            seed: 1,
            budget: u64::MAX,
            counts: Counts::Largest,
            changes: Vec::new(),
        };
        learnt.draw(&request).unwrap().unwrap().fell_short
    };
    assert_eq!(
        [vec![3, 100, 5000], vec![5000]].map(fell_short),
        [false, true]
    );
}
