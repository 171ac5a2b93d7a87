//! A failure harms no other test, and a solver that only seems to fail is not accused.

use std::cell::Cell;
use std::collections::HashSet;
use std::hint::black_box;
use std::sync::{LazyLock, Mutex, mpsc};

use super::*;

#[test]
fn a_poisoned_lock_hides_neither_the_input_nor_the_cause() {
    static SCRATCH: Mutex<Vec<u8>> = Mutex::new(Vec::new());
    fn keeps_a_copy(bytes: &[u8]) -> u32 {
        let mut scratch = SCRATCH.lock().unwrap();
        *scratch = bytes.into();
        assert!(bytes.len() != 17, "the real cause");
        sum(&scratch)
    }
    let report = report_of(sums().solver("copy", keeps_a_copy));
    assert_says(
        &report,
        &[
            &format!("input     {:?}", [0; 17]),
            "the real cause",
            "keeps_a_copy",
        ],
    );
    assert!(!SCRATCH.is_poisoned());
}

#[test]
fn a_lock_is_free_after_its_holder_overflowed_the_stack() {
    static CACHE: Mutex<()> = Mutex::new(());
    fn depth(n: u32) -> u32 {
        if n < 50 { 0 } else { black_box(depth(n)) + 1 }
    }
    let cached = |&n: &u32| {
        let _held = CACHE.lock().unwrap();
        depth(n)
    };
    let diff = Diff::new("lock", |c| c.int(0..100))
        .oracle(|_| 0)
        .solver("cached", cached)
        .seed(1)
        .cases(CASES);
    assert_says(
        &report_of(diff),
        &["input     50", "stack overflow", "depth"],
    );
    assert!(CACHE.try_lock().is_ok());
}

#[test]
#[cfg(debug_assertions)]
fn an_abort_comes_with_its_own_message_and_place() {
    // SAFETY: none for 4, but this profile checks the index and aborts.
    let solver = |&index: &usize| unsafe { *[0u8; 4].get_unchecked(index) };
    let diff = Diff::new("index", |c| c.int(0..=4))
        .oracle(|_| 0)
        .solver("unchecked", solver)
        .seed(1)
        .cases(CASES);
    let report = diff.find().unwrap().to_string();
    assert_says(
        &report,
        &["input     4", "aborted", "get_unchecked requires"],
    );
    assert_traced_to(&report, "isolation");
}

#[test]
fn a_solver_may_use_a_thread_that_was_started_before_the_search() {
    type Job = (Vec<u8>, mpsc::Sender<u32>);
    static POOL: LazyLock<mpsc::Sender<Job>> = LazyLock::new(|| {
        let (pool, jobs) = mpsc::channel::<Job>();
        std::thread::spawn(|| {
            jobs.into_iter()
                .try_for_each(|(bytes, reply)| reply.send(sum(&bytes)))
        });
        pool
    });
    let pooled = |bytes: &[u8]| {
        let (reply, answer) = mpsc::channel();
        POOL.send((bytes.into(), reply)).unwrap();
        answer.recv().unwrap()
    };
    assert_eq!(pooled(&[1, 2]), 3);
    sums().solver("pooled", pooled).cases(50).assert();
    let narrow = sums().solver("narrow", |bytes| pooled(bytes) % 256);
    assert_eq!(narrow.find().unwrap().input, [1, 255]);
}

#[test]
fn a_solver_keeps_its_own_signal_handler() {
    unsafe extern "C" {
        safe fn signal(signal: i32, handler: extern "C" fn(i32)) -> usize;
        safe fn raise(signal: i32) -> i32;
    }
    extern "C" fn ignore(_: i32) {}
    const SIGFPE: i32 = 8;
    signal(SIGFPE, ignore);
    sums()
        .solver("traps", |bytes| sum(bytes) + raise(SIGFPE) as u32)
        .assert();
}

#[test]
fn each_function_sees_the_input_as_it_was_generated() {
    let cells = || {
        Diff::new("cell", |c| Cell::new(c.int(0..99)))
            .seed(1)
            .cases(500)
    };
    let bump = |n: &Cell<i32>| n.replace(n.get() + 1);
    cells().oracle(bump).solver("same", bump).assert();
    let reset = |n: &Cell<i32>| {
        n.set(0);
        0
    };
    let found = cells().oracle(reset).solver("lazy", Cell::get).find();
    assert_eq!(found.unwrap().input.get(), 1);
}

#[test]
fn the_order_of_a_hash_set_accuses_nobody() {
    #[derive(Debug)]
    struct Bag(HashSet<u8>);
    let first = |bag: &Bag| bag.0.iter().next().copied();
    let bags = Diff::new("bag", |c| Bag(c.bytes(0..9).into_iter().collect()));
    bags.oracle(first)
        .solver("same", first)
        .seed(1)
        .cases(200)
        .assert();
}

#[test]
fn functions_see_the_tests_thread_locals() {
    thread_local!(static ERROR: Cell<u32> = const { Cell::new(7) });
    let diff = || sums().solver("switched", |bytes| sum(bytes) + ERROR.get());
    ERROR.set(0);
    diff().assert();
    diff().in_process().assert();
    ERROR.set(1);
    assert_says(&report_of(diff()), &["got       1"]);
}

#[test]
fn a_solver_may_join_a_thread_that_was_started_earlier() {
    let (stop, stopped) = mpsc::channel::<()>();
    let warming = Cell::new(Some((stop, std::thread::spawn(move || stopped.recv()))));
    let joins = |bytes: &[u8]| {
        if let Some((stop, thread)) = warming.take() {
            drop(stop);
            thread.join().unwrap().unwrap_err();
        }
        sum(bytes)
    };
    sums().solver("joins", joins).assert();
}
