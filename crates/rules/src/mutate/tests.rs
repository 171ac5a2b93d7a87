use super::*;
use crate::constraints::Constraints;
use banrye_engine::input::literals::Literals;

fn mutants(text: &str, source: &str) -> Vec<String> {
    let mut literals = Literals::default();
    literals.add(source);
    let all = (0..400).filter_map(|seed| mutate(text.as_bytes(), &literals, seed));
    all.map(|it| String::from_utf8(it).unwrap()).collect()
}

#[test]
fn a_literal_becomes_a_value_a_sum_a_length_and_a_word() {
    let lists = mutants("2\n5 7\n", "1234");
    let values = |text: &String| {
        Vec::from_iter(
            text.split_whitespace()
                .skip(1)
                .map(|it| it.parse::<i64>().unwrap()),
        )
    };
    assert!(lists.iter().any(|it| values(it) == [5, 1234]));
    assert!(
        lists
            .iter()
            .any(|it| values(it)[0] > 7 && values(it).iter().sum::<i64>() == 1234)
    );
    assert!(
        lists
            .iter()
            .any(|it| it.starts_with("1234\n") && values(it).len() == 1234)
    );
    assert!(mutants("xxxxx\n", "'stop'").contains(&"xstop\n".into()));
}

#[test]
fn two_numbers_become_a_whole_number_of_parts_of_a_literal() {
    let is_exact = |text: &&String| {
        let (part, whole) = text.trim().split_once(' ').unwrap();
        let [part, whole] = [part, whole].map(|it| it.parse::<i64>().unwrap());
        whole == 98_700 && part < whole && part * 100 % whole == 0
    };
    assert!(
        mutants("12345 98765\n", "100")
            .iter()
            .filter(is_exact)
            .count()
            > 20
    );
}

#[test]
fn lists_grow_with_no_literal_and_lines_of_words_with_no_count() {
    let queries = mutants("1 2 3 4 5 6\n2\npush 7\npop\n", "");
    assert!(
        queries
            .iter()
            .any(|it| it.contains("6\n4\npush 7\npop\np") && it.lines().count() == 6)
    );
    let lines = mutants("a b c\n", "");
    assert!(
        ["a c\n", "a b b c\n"]
            .iter()
            .all(|it| lines.contains(&(*it).into()))
    );
}

#[test]
fn only_texts_that_differ_in_one_number_have_one_between_them() {
    let between = |one: &str, other: &str| between(one.as_bytes(), other.as_bytes());
    assert_eq!(between("3 -0.50\n", "3 0.10\n").unwrap(), b"3 -0.20\n");
    for other in ["3 2\n", "4 9\n", "3 9 9\n", "3 x\n"] {
        assert_eq!(between("3 1\n", other), None);
    }
}

#[test]
fn some_growth_keeps_the_rules_of_each_common_shape() {
    for (rules, text) in [
        ("n: 1..99; a[n]: 1..9", "2\n1 9\n"),
        ("n: 1..99; s: [ab]{n}", "3\naba\n"),
        ("n: 1..99; tree n { u, v }", "3\n1 2\n2 3\n"),
        (
            "n: 1..99, m: 1..99; graph n, m simple connected { u, v }",
            "3 3\n1 2\n2 3\n1 3\n",
        ),
    ] {
        let rules = Constraints::parse(rules).unwrap();
        let grown = growths(text.as_bytes())
            .into_iter()
            .filter_map(|it| it.apply(text.as_bytes(), 20, 1));
        assert!(
            grown
                .filter(|it| rules.validate(it).is_ok())
                .any(|it| it.starts_with(b"2") && it[1] != b'\n' && it.len() > 20),
            "{text}"
        );
    }
}

#[test]
fn growing_moves_no_number_that_it_must_change() {
    let text = b"1\n3 2\n3 3 3\n";
    let grown = growths(text).into_iter();
    let grown = Vec::from_iter(grown.filter_map(|it| it.apply(text, 2, 1)));
    assert!(grown.contains(&b"1\n5 2\n3 3 3 3 3\n".into()));
}
