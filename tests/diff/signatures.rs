//! Functions as people write them.

use std::borrow::Cow;

use banrye::{Placed, by_ref, by_value, in_place, owned};

use super::*;

fn least<I: std::fmt::Debug, O: std::fmt::Debug + PartialEq>(diff: Diff<I, O>) -> I {
    diff.seed(1).cases(CASES).find().unwrap().input
}

#[test]
fn functions_may_take_values_and_several_arguments() {
    let ones = Diff::new("ones", |c| c.int(..)).oracle(by_value(u32::count_ones));
    assert_eq!(least(ones.solver("top", by_value(u32::trailing_ones))), 2);
    let mean = Diff::new("mean", |c| (c.int(..), c.int(..))).oracle(by_value(u32::midpoint));
    assert_eq!(least(mean.solver("larger", by_value(u32::max))), (0, 1));

    fn resized(mut bytes: Vec<u8>, length: usize, filler: u8) -> Vec<u8> {
        bytes.resize(length, filler);
        bytes
    }
    let diff = Diff::new("resize", |c| (c.bytes(0..9), c.int(0..9), c.int(..)))
        .oracle(by_value(resized))
        .solver(
            "zeros",
            by_value(|bytes, length, _| resized(bytes, length, 0)),
        );
    assert_eq!(least(diff), (vec![], 1, 1));
}

#[test]
fn a_closure_may_name_a_slice() {
    let diff = Diff::new("length", |c| c.bytes(0..=9)).oracle(by_ref(|bytes: &[u8]| bytes.len()));
    assert_eq!(
        least(diff.solver("one", |bytes| bytes.len().min(1))),
        [0, 0]
    );
}

#[test]
fn answers_may_borrow_from_the_input() {
    fn trimmed(text: &str) -> Cow<'_, str> {
        text.trim_start().into()
    }
    fn fields(text: &str) -> Option<(&str, Vec<&str>)> {
        let (key, rest) = text.split_once(' ')?;
        Some((key, rest.split(' ').collect()))
    }
    let texts = || Diff::new("trim", |c| c.string_of("a ", 0..=9));
    let diff = texts().oracle(owned(str::trim));
    assert_eq!(least(diff.solver("start", owned(trimmed))), "a ");
    let diff = Diff::new("fields", |c| c.string_of("a ", 0..=9)).oracle(owned(fields));
    assert_eq!(least(diff.solver("none", |_| None)), " ");
}

#[test]
fn functions_may_work_in_place() {
    let lists = || Diff::new("list", |c| c.bytes(0..=9));
    let sort = lists().oracle(in_place(<[u8]>::sort));
    assert_eq!(
        least(sort.solver("reverse", in_place(<[u8]>::reverse))),
        [0, 1]
    );
    let dedup = lists().oracle(in_place(Vec::dedup));
    assert_eq!(least(dedup.solver("copy", |list| list.clone())), [0, 0]);
    let upper = Diff::new("upper", |c| c.str_slice(0..=9)).oracle(str::to_uppercase);
    let upper = upper.solver("ascii", in_place(str::make_ascii_uppercase));
    assert!(!least(upper).is_ascii());
}

#[test]
fn a_buffer_that_is_changed_keeps_its_alignment() {
    let aligned_only = |bytes: &mut [u8]| {
        if bytes.as_ptr().addr() % 64 != 7 {
            bytes.fill(9);
        }
    };
    let diff = Diff::new("fill", |c| c.byte_slice(0..=9))
        .oracle(|bytes| {
            let mut copy: Placed<[u8]> = bytes.clone();
            copy.fill(9);
            copy.to_vec()
        })
        .solver("aligned only", in_place(aligned_only));
    assert_eq!(format!("{:?}", least(diff)), "[0] at address 64n+7");
}

#[test]
#[cfg(target_os = "linux")]
fn a_write_past_the_end_of_a_buffer_is_a_crash() {
    // SAFETY: none; this is the bug.
    let terminates = |bytes: &mut [u8]| unsafe { bytes.as_mut_ptr_range().end.write_volatile(0) };
    let diff = Diff::new("terminate", |c| c.byte_slice(0..=9))
        .oracle(<[u8]>::to_vec)
        .solver("one more", in_place(terminates));
    assert_says(
        &report_of(diff.seed(1).cases(CASES)),
        &["[] just before an unreadable page", "terminate.txt"],
    );
}
