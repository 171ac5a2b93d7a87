//! The manual's recipes for async functions and C functions.

use std::ffi::{c_int, c_void};
use std::future::poll_fn;
use std::task::Poll;

use super::*;

#[test]
fn an_async_function_runs_on_an_executor_inside_the_closure() {
    /// Waits once, for another thread.
    async fn sum_of_first(bytes: &[u8], count: usize) -> u32 {
        let mut is_woken = false;
        poll_fn(|context| {
            if std::mem::replace(&mut is_woken, true) {
                return Poll::Ready(());
            }
            let waker = context.waker().clone();
            std::thread::spawn(|| waker.wake());
            Poll::Pending
        })
        .await;
        sum(&bytes[..count.min(bytes.len())])
    }
    let diff = |count| {
        sums().solver("async", move |bytes| {
            pollster::block_on(sum_of_first(bytes, count))
        })
    };
    diff(40).cases(50).assert();
    assert_eq!(diff(2).find().unwrap().input, [0, 0, 1]);
}

#[test]
fn a_c_function_is_called_on_a_placed_slice() {
    unsafe extern "C" {
        fn memchr(bytes: *const c_void, byte: c_int, length: usize) -> *const c_void;
    }
    let diff = |too_far: usize| {
        Diff::new("find", |c| (c.byte_slice(0..=99), c.int::<u8>(..)))
            .oracle(|(bytes, byte)| bytes.contains(byte))
            .solver("memchr", move |(bytes, byte)| {
                let length = bytes.len() + too_far;
                // SAFETY: the pointer and the length are a slice's, unless it is to go too far.
                let found = unsafe { memchr(bytes.as_ptr().cast(), (*byte).into(), length) };
                !found.is_null()
            })
            .seed(1)
            .cases(2000)
    };
    diff(0).assert();
    assert_eq!(diff(1).find().unwrap().input.0.len(), 0);
}
