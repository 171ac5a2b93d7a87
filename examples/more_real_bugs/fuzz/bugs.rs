//! One target for all the bugs; `BUG` names one.

#![no_main]

use std::fmt::Debug;
use std::panic::RefUnwindSafe;
use std::sync::LazyLock;

use libfuzzer_sys::arbitrary::{Result, Unstructured};
use more_real_bugs::*;

static BUG: LazyLock<String> = LazyLock::new(|| {
    // libfuzzer-sys's hook would abort before the input is shown.
    drop(std::panic::take_hook());
    std::env::var("BUG").expect("BUG is set")
});

fn check<I: Debug + RefUnwindSafe, O: PartialEq>(bug: Bug<I, O>, input: I) {
    assert!(!bug.shows_on(&input), "FOUND: {input:?}");
}

/// A letter of the alphabet stands for itself, so that the fuzzer's comparisons help it.
fn spell(alphabet: &str, most: usize, data: &[u8]) -> String {
    let letters = alphabet.as_bytes();
    let letter = |byte: &u8| match letters.contains(byte) {
        true => char::from(*byte),
        false => char::from(letters[usize::from(*byte) % letters.len()]),
    };
    data.iter().take(most).map(letter).collect()
}

fn run(data: &[u8]) -> Result<()> {
    let mut u = Unstructured::new(data);
    match BUG.as_str() {
        "half" => check(HALF, u.arbitrary()?),
        "to_float" => check(TO_FLOAT, u.arbitrary()?),
        "signed_bytes" => check(SIGNED_BYTES, u.arbitrary()?),
        "ratio" => check(RATIO, u.arbitrary()?),
        "subnets" => check(SUBNETS, u.arbitrary()?),
        "ipv6" => check(IPV6, spell(ADDRESS, 39, data)),
        "lcs" => {
            let mut bytes = || {
                let length = u.int_in_range(0..=20)?;
                u.bytes(length).map(<[u8]>::to_vec)
            };
            check(LCS, (bytes()?, bytes()?));
        }
        "is_integer" => check(IS_INTEGER, (u.arbitrary()?, u.int_in_range(0..=28)?)),
        "graphemes" => check(
            GRAPHEMES,
            String::from_utf8_lossy(data).chars().take(16).collect(),
        ),
        "rfc3339" => check(RFC3339, spell(TIMESTAMP, 30, data)),
        bug => panic!("there is no bug {bug}"),
    }
    Ok(())
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let _ = run(data);
});
