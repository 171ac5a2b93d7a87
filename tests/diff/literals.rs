//! The literals of the code under test lead a search to what chance would miss.

use banrye::{Choices, Diff};

use crate::sum;

/// The smallest input that a solver takes for special. Its literals are all in `is_special`.
macro_rules! special {
    ($generator:expr, $is_special:expr) => {{
        let diff = Diff::new("special", $generator).oracle(|_: &_| false);
        let diff = diff.solver("fast", $is_special).seed(1).cases(crate::CASES);
        diff.find().map(|it| it.input)
    }};
}

#[test]
fn a_constant_becomes_a_value_and_a_sum() {
    const WEEK: u64 = 604_800_000;
    let week = special!(|c| c.int::<u64>(..), |&it: &u64| it == WEEK);
    assert_eq!(week, Some(WEEK));

    let pair = |c: &mut Choices| (c.int(1..=900_000_000), c.int(1..=900_000_000));
    let found = special!(pair, |&(a, b): &(u32, u32)| a + b == 998_244_353);
    assert!(found.is_some());
}

fn is_keyword(word: &str) -> bool {
    word == "return"
}

#[test]
fn a_word_of_a_function_that_is_called_becomes_a_string() {
    let found = special!(|c| c.string(0..=12), is_keyword).unwrap();
    assert!(is_keyword(&found));
}

#[test]
fn a_number_becomes_bytes() {
    let has_marker = |bytes: &[u8]| bytes.starts_with(&0x5a17_c3e9_u32.to_be_bytes());
    let found = special!(|c| c.bytes(0..=64), has_marker);
    assert_eq!(found.map(|it| it.len()), Some(4));
}

#[test]
fn nested_conditions_get_their_constants_in_order() {
    let header = |c: &mut Choices| (c.int(..), c.int(..), c.int(..), c.int(..));
    let is_special = |&(version, protocol, port, hops): &(u8, u8, u16, u8)| {
        version == 6 && protocol == 17 && port == 5353 && hops > 200
    };
    assert!(special!(header, is_special).is_some());
}

#[test]
fn a_number_becomes_a_length() {
    let is_special = |bytes: &[u8]| bytes.len() == 1500 && sum(bytes) > 0;
    assert!(special!(|c| c.bytes(0..), is_special).is_some());
}

#[test]
fn words_reach_a_string_of_an_alphabet_and_may_follow_each_other() {
    let letters = |c: &mut Choices| c.string_of("zyxwvutsrqponmlkjihgfedcba:", 0..=30);
    let is_special = |line: &str| line.split_once(':') == Some(("mode", ""));
    assert!(special!(letters, is_special).is_some());
}

#[test]
fn the_end_of_an_integer_type_is_spelt_for_a_parser() {
    let overflows = |text: &str| text.parse() == Ok(u64::from(u32::MAX) + 1);
    let found = special!(|c| c.string(0..=16), overflows);
    assert_eq!(found.unwrap(), (1_u64 << 32).to_string());
}
