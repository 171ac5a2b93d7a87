//! Inputs on which fast paths go wrong or slow.

use std::cell::Cell;
use std::time::Duration;

use super::*;

fn lengths(diff: Diff<Vec<u8>, usize>, wrong: fn(usize) -> usize) -> banrye::Disagreement<Vec<u8>> {
    let diff = diff
        .oracle(Vec::len)
        .solver("wrong", move |bytes| wrong(bytes.len()));
    diff.seed(1).cases(20_000).find().unwrap()
}

#[test]
fn open_and_derived_lengths_pass_4096() {
    for diff in [
        Diff::new("open", |c| c.bytes(..)),
        Diff::arbitrary("derived"),
    ] {
        assert_eq!(lengths(diff, |length| length.min(4096)).input, [0; 4097]);
    }
}

#[test]
fn a_length_past_u16_is_shrunk_and_shown_briefly() {
    for diff in [
        Diff::new("u16", |c| c.bytes(0..=100_000)),
        Diff::new("open", |c| c.bytes(..)),
    ] {
        let found = lengths(diff, |length| length as u16 as usize);
        assert_says(&found.to_string(), &["input     [0 × 65536]\n"]);
        assert!(found.shrink_runs < 1000, "{found}");
    }
}

#[test]
fn a_counter_that_overflows_in_one_lane_shrinks_to_a_run_of_one_byte() {
    let in_lanes = |bytes: &[u8]| {
        let mut lanes = [0u8; 4];
        for (at, &byte) in bytes.iter().enumerate() {
            lanes[at % 4] = lanes[at % 4].wrapping_add(u8::from(byte == 10));
        }
        lanes.map(usize::from).iter().sum::<usize>()
    };
    let mixed = |c: &mut banrye::Choices| c.vec(0..=9000, |c| c.int(8..=12u8));
    for seed in 1..=3 {
        let diff = Diff::new("lanes", mixed)
            .oracle(|bytes| bytes.iter().filter(|&&it| it == 10).count())
            .solver("lanes", in_lanes);
        let found = diff.seed(seed).cases(5000).find().unwrap();
        assert_eq!(found.input.len(), 1021, "{found}");
    }
}

#[test]
fn a_counter_in_one_of_32_lanes_is_found_and_shown_briefly() {
    let in_lanes = |bytes: &[u8]| {
        let (mut lanes, mut at) = ([0u8; 32], 0);
        while at < bytes.len() {
            lanes[at % 32] = lanes[at % 32].wrapping_add((bytes[at] == b',') as u8);
            at += 1;
        }
        lanes.map(usize::from).iter().sum::<usize>()
    };
    let diff = Diff::new("lanes", |c| c.bytes(8000..=9000))
        .oracle(|bytes| bytes.iter().filter(|&&it| it == b',').count())
        .solver("lanes", in_lanes);
    let found = diff.seed(1).cases(5000).find().unwrap();
    assert_says(
        &found.to_string(),
        &["input     [{⟨44, 0 × 31⟩ × 255}, 44]\n"],
    );
    assert!(found.shrink_runs < 1000, "{found}");
}

#[test]
fn long_lists_are_related_to_earlier_ones() {
    type Pair = (Vec<char>, Vec<char>);
    let relations: [fn(&Pair) -> bool; 5] = [
        |(a, b)| a == b,
        |(a, b)| a.len() == b.len() && a.iter().zip(b).filter(|(a, b)| a != b).count() == 1,
        |(a, b)| a.len() > b.len() && a.starts_with(b),
        |(a, b)| !a.starts_with(b) && a.windows(b.len()).any(|part| part == b),
        |(a, b)| a != b && a.len() == b.len() && a.repeat(2).windows(b.len()).any(|part| part == b),
    ];
    let is_varied =
        |list: &[char]| list.iter().collect::<std::collections::HashSet<_>>().len() > 20;
    let list = |c: &mut banrye::Choices| c.vec(0..=100, banrye::Choices::char);
    let mut diff = Diff::new("pairs", move |c| (list(c), list(c)))
        .oracle(|_| 0)
        .solver("zero", |_| 0);
    for (index, holds) in relations.into_iter().enumerate() {
        diff = diff.label(index.to_string(), move |pair| {
            is_varied(&pair.1) && holds(pair)
        });
        diff = diff.require(index.to_string());
    }
    diff.seed(1).cases(3000).assert();
}

#[test]
fn nearly_equal_lists_shrink_together() {
    let skips_a_block = |(a, b): &(Vec<u8>, Vec<u8>)| {
        a.len() == b.len() && (0..a.len()).all(|at| at / 16 == 5 || a[at] == b[at])
    };
    let diff = Diff::new("equal", |c| (c.bytes(0..=300), c.bytes(0..=300))).oracle(|(a, b)| a == b);
    let found = diff
        .solver("blocks", skips_a_block)
        .seed(1)
        .cases(CASES)
        .find()
        .unwrap();
    assert_eq!(found.input, (vec![0; 81], [vec![0; 80], vec![1]].concat()));
}

#[test]
fn slices_come_at_every_alignment() {
    let forgets_the_prefix = |bytes: &[u8]| {
        // SAFETY: any bytes are a `u64`.
        let (_, words, tail) = unsafe { bytes.align_to::<u64>() };
        words
            .iter()
            .map(|word| sum(&word.to_ne_bytes()))
            .sum::<u32>()
            + sum(tail)
    };
    let diff = Diff::new("sum", |c| c.byte_slice(0..=300)).oracle(sum);
    let found = diff
        .solver("words", forgets_the_prefix)
        .seed(1)
        .cases(CASES)
        .find()
        .unwrap();
    assert_eq!(format!("{:?}", found.input), "[1] at address 64n+1");
}

#[test]
#[cfg(target_os = "linux")]
fn a_read_past_the_end_of_a_slice_is_a_crash() {
    let reads_on = |text: &str| {
        // SAFETY: none; this is the bug.
        unsafe { text.as_ptr().add(text.len()).read_volatile() };
        text.len()
    };
    let diff = Diff::new("length", |c| c.str_slice(1..=30)).oracle(str::len);
    let report = diff
        .solver("reads on", reads_on)
        .seed(1)
        .cases(CASES)
        .find()
        .unwrap()
        .to_string();
    assert_says(
        &report,
        &["\"a\" just before an unreadable page", "bad memory access"],
    );
    assert_traced_to(&report, "fast_paths");
}

/// A climb is limited by the clock, so on a busy machine it is given longer until it gets there.
fn climb_times() -> impl Iterator<Item = Duration> {
    (0..8).map(|power| Duration::from_millis(250 << power))
}

fn quicksort(list: &mut [u32], steps: &Cell<u32>) {
    if let Some((&mut pivot, rest)) = list.split_last_mut() {
        let (mut less, mut more) = (Vec::new(), Vec::new());
        steps.update(|steps| steps + rest.len() as u32);
        for &item in &*rest {
            match item.cmp(&pivot) {
                std::cmp::Ordering::Less => less.push(item),
                std::cmp::Ordering::Greater => more.push(item),
                std::cmp::Ordering::Equal => {}
            }
        }
        quicksort(&mut less, steps);
        quicksort(&mut more, steps);
    }
}

#[test]
fn the_climb_finds_the_quadratic_case_of_a_quicksort() {
    let steps = |list: &Vec<u32>| {
        let steps = Cell::new(0);
        quicksort(&mut list.clone(), &steps);
        steps.get()
    };
    let sorts = || Diff::new("sort", |c| c.vec(0..=400, |c| c.int(..))).solver("quick", steps);
    // A random list takes about 3,500.
    assert!(climb_times().any(|time| {
        let peak = sorts().seed(1).time(time).slowest("quick");
        steps(&peak.input) > 30_000
    }));
}

#[test]
fn the_climb_finds_the_quadratic_case_of_a_substring_search() {
    let comparisons = |(text, word): &(Vec<u8>, Vec<u8>)| {
        let matched = |window: &[u8]| window.iter().zip(word).take_while(|(a, b)| a == b).count();
        let misses = text
            .windows(word.len())
            .map(matched)
            .take_while(|&count| count < word.len());
        misses.sum::<usize>() as f64
    };
    let pairs = || Diff::<_, ()>::new("find", |c| (c.bytes(0..=200), c.bytes(1..=200)));
    assert!(
        climb_times().any(|time| pairs().seed(1).time(time).highest(comparisons).score > 5000.0)
    );
}
