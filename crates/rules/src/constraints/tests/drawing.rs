use std::collections::HashSet;

use super::*;

fn small_cases(constraints: &Constraints, cases: u64) -> Vec<Option<Drawn>> {
    let requests = (0..cases).map(|index| shapes::request(5, index));
    let small = requests.filter(|request| request.budget <= 100);
    small
        .map(|request| constraints.draw(&request).unwrap())
        .collect()
}

#[test]
fn nearly_every_request_gives_a_valid_input() {
    for source in EXAMPLES {
        let constraints = parse(source);
        let mut cases = small_cases(&constraints, 60);
        cases.extend((0..4).map(|seed| largest(&constraints, seed, 2000)));
        let texts: Vec<&[u8]> = cases
            .iter()
            .flatten()
            .map(|drawn| &drawn.text[..])
            .collect();
        assert!(texts.len() + 1 >= cases.len(), "{source}: {}", texts.len());
        for text in &texts {
            assert_eq!(constraints.validate(text), Ok(()), "{source}");
        }
        let distinct = HashSet::<_>::from_iter(&texts).len();
        assert!(2 * distinct > texts.len(), "{source}: {distinct}");
    }
}

#[test]
fn conditions_do_not_keep_inputs_small() {
    for source in EXAMPLES
        .iter()
        .filter(|source| source.starts_with(['n', 'q', 't']))
    {
        let constraints = parse(source);
        for seed in [0, 1, 300] {
            let drawn = largest(&constraints, seed, 3000).expect(source);
            let len = drawn.text.len();
            assert!(
                (1000..50_000).contains(&len),
                "{source}: {}",
                drawn.description
            );
            assert!(drawn.capped, "{source}");
        }
    }
}

#[test]
fn without_a_budget_the_limits_are_reached() {
    let drawn = largest(
        &parse("n: 1..900, q: 1..70; a[n]: 1..5; b[q]: 1..n"),
        1,
        u64::MAX,
    )
    .unwrap();
    assert_eq!(
        drawn.description,
        "n = 900, q = 70, a all greatest, b all greatest"
    );
    assert!(!drawn.capped);
}

#[test]
fn a_sum_over_test_cases_is_spent_on_one_or_on_many() {
    let constraints = parse("t: 1..50; repeat t { n: 1..500; a[n]: 0..0 }; require sum(n) <= 500");
    let heads: HashSet<Vec<i64>> = (0..40)
        .map(|seed| numbers(&largest(&constraints, seed, u64::MAX).unwrap().text)[..2].to_vec())
        .collect();
    assert!(
        heads.contains(&vec![1, 500]) && heads.contains(&vec![50, 10]),
        "{heads:?}"
    );
}

#[test]
fn a_letter_that_occurs_once_may_be_anywhere() {
    let constraints = parse("repeat 3 { row: [.#@]{3} }; require count(row, \"@\") == 1");
    let cases = small_cases(&constraints, 200).into_iter().flatten();
    let places = cases.map(|drawn| drawn.text.iter().position(|&letter| letter == b'@'));
    assert_eq!(HashSet::<_>::from_iter(places).len(), 9);
}

#[test]
fn most_small_cases_suit_an_exponential_brute_force() {
    let constraints = parse("n: 1..2e5; a[n]: -1e9..1e9");
    let cases = small_cases(&constraints, 400).into_iter().flatten();
    let lists: Vec<Vec<i64>> = cases.map(|drawn| numbers(&drawn.text)).collect();
    let share =
        |is: fn(&[i64]) -> bool| 100 * lists.iter().filter(|list| is(list)).count() / lists.len();
    assert!(share(|list| list[0] <= 15) > 55);
    assert!(share(|list| list[1..].iter().all(|a| a.abs() <= 20)) > 20);
    assert!(share(|list| list[1..].iter().any(|a| a.abs() > 100_000_000)) > 30);
}

#[test]
fn saved_inputs_may_be_spaced_loosely_but_not_broken_elsewhere() {
    let constraints = parse("\u{feff}N: 1..3\r\n\r\nREPEAT N { a: 0.0..9.9, s: [a-z ]{1..9} }\r\n");
    let loose = "\u{feff}2\r\n\r\n1  a  b \r\n2.5 c".as_bytes();
    assert_eq!(constraints.admits(loose), Ok(()));
    assert!(constraints.validate(loose).is_err());
    assert_eq!(constraints.validate(b"2\n1.0 a b\n2.5 c\n"), Ok(()));
    assert!(constraints.admits(b"2 1.0 a\n2.5 c\n").is_err());
}

#[test]
fn a_large_matrix_may_be_a_permutation() {
    let constraints = parse("n: 10000; a[n][2]: 1..2n distinct");
    let drawn = largest(&constraints, 1, 20_000).unwrap();
    assert_eq!(constraints.validate(&drawn.text), Ok(()));
}
