//! Who is accused, and what can never be a pass.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use banrye::{Choices, Diff, Verdict};

use super::*;

#[test]
fn only_the_wrong_solver_is_accused_and_its_seed_repeats() {
    let diff = || {
        sums()
            .solver("right", |bytes| sum(bytes))
            .solver("narrow", |bytes| sum(bytes) % 256)
    };
    let found = diff().find().unwrap();
    assert_eq!(
        (&*found.solver, found.verdict),
        ("narrow", Verdict::WrongAnswer)
    );
    assert_eq!(
        (&*found.input, &*found.expected, &*found.actual),
        (&[1, 255][..], "256", "0")
    );
    assert_eq!(
        diff().seed(found.seed).find().unwrap().to_string(),
        found.to_string()
    );
}

#[test]
fn a_right_solver_runs_as_many_valid_cases_as_were_asked_for() {
    let calls = Arc::new(AtomicU64::new(0));
    let counted = Arc::clone(&calls);
    let solver = move |bytes: &Vec<u8>| {
        assert_eq!(bytes.len() % 3, 1);
        counted.fetch_add(1, Relaxed);
        sum(bytes)
    };
    sums()
        .filter(|bytes| bytes.len() % 3 == 1)
        .solver("counted", solver)
        .cases(300)
        .in_process()
        .assert();
    assert_eq!(calls.load(Relaxed), 300);
}

#[test]
fn a_shrunk_input_still_meets_the_filter() {
    let diff = sums()
        .filter(|bytes| bytes.len() > 2 && bytes[1] > 4)
        .solver("zero", |_| 0);
    assert_eq!(diff.find().unwrap().input, [0, 5, 0]);
}

#[test]
fn a_search_that_judges_nothing_is_no_pass() {
    #[derive(Debug)]
    struct Incomparable;
    let right = || sums().solver("right", |bytes| sum(bytes));
    let no_oracle = || Diff::new("lone", |c| c.bool()).solver("one", |_| 1);
    let incomparable = Diff::new("opaque", |c| c.bool()).oracle(|_| Incomparable);
    assert_says(&panic_of(|| sums().assert()), &["no solver"]);
    assert_says(&panic_of(|| no_oracle().find()), &["no oracle"]);
    assert_says(&panic_of(|| no_oracle().fuzz(&[])), &["no oracle"]);
    assert_says(&panic_of(|| right().cases(0).assert()), &["no case ran"]);
    assert_says(&panic_of(|| right().oracle(|_| 0)), &["one oracle"]);
    assert_says(
        &panic_of(|| incomparable.solver("s", |_| Incomparable).assert()),
        &["`.same_if`"],
    );
    for cases in [3, 300] {
        let diff = Diff::new("none", |c| c.bool())
            .oracle(|_| 0)
            .solver("zero", |_| 0);
        assert_says(
            &panic_of(|| diff.filter(|_| false).seed(1).cases(cases).find()),
            &["no usable input"],
        );
    }
}

#[test]
fn a_panic_is_put_down_to_whoever_had_it() {
    let third = |bytes: &Vec<u8>| u32::from(bytes[2]);
    let found = sums()
        .filter(|bytes| bytes.len() < 3)
        .solver("third", third)
        .find()
        .unwrap();
    assert_eq!(
        (found.input.len(), found.verdict),
        (0, Verdict::RuntimeError)
    );
    assert_says(&found.actual, &["judging.rs", "index out of bounds"]);

    let oracle = Diff::new("o", |c| c.bytes(1..9))
        .oracle(third)
        .solver("third", third)
        .seed(1)
        .cases(CASES);
    assert_says(
        &panic_of(|| oracle.find()),
        &["the oracle panicked", "input     [0]"],
    );
    let generator = Diff::new("g", |c| c.int(0..0))
        .oracle(|_| 0)
        .solver("zero", |_| 0)
        .seed(5)
        .cases(CASES);
    assert_says(
        &panic_of(|| generator.find()),
        &["the generator panicked", "judging.rs", "is empty", "seed 5"],
    );
    let comparison = sums()
        .solver("right", |bytes| sum(bytes))
        .same_if(|_, a, b| a / b == 1);
    assert_says(
        &panic_of(|| comparison.find()),
        &["the comparison of answers panicked"],
    );
}

#[test]
fn nan_accuses_only_a_solver_that_differs() {
    let roots = || {
        let diff = Diff::new("roots", |c| c.vec(0..4, |c| c.any_float::<f64>()))
            .seed(1)
            .cases(1000);
        diff.oracle(|list| list.iter().map(|x| x.sqrt()).collect::<Vec<_>>())
    };
    let same = || roots().solver("same", |list| list.iter().map(|x| x.sqrt()).collect());
    same().assert();
    same()
        .same_if(|_, a, b| a.iter().zip(b).all(|(a, b)| (a - b).abs() < 1e-9))
        .assert();
    let clamped = roots().solver("clamped", |list| {
        list.iter().map(|x| x.sqrt().max(0.0)).collect()
    });
    assert_eq!(clamped.find().unwrap().input, [-1.0]);
}

#[test]
fn inputs_and_answers_need_nothing_but_debug() {
    #[derive(Debug)]
    struct Local(Rc<Cell<u8>>);
    let local = |number| Local(Rc::new(Cell::new(number)));
    let diff: Diff<Local, Local> = Diff::new("local", move |c| local(c.int(..)))
        .oracle(move |input| local(input.0.get()))
        .solver("seven bits", move |input| local(input.0.get() & 0x7f))
        .same_if(|_, expected, got| expected.0 == got.0)
        .seed(1)
        .cases(CASES);
    assert_eq!(diff.find().unwrap().input.0.get(), 128);
}

#[test]
fn generators_that_would_not_finish_on_zeros_still_work() {
    fn leaves(c: &mut Choices) -> u32 {
        if c.bool() { 1 } else { leaves(c) + leaves(c) }
    }
    let not_zero =
        |c: &mut Choices| std::iter::repeat_with(|| c.int(0..=9)).find(|&digit| digit > 0);
    let diff = Diff::new("endless", move |c| (leaves(c), not_zero(c)))
        .seed(1)
        .cases(CASES)
        .oracle(|_| true);
    assert_eq!(
        diff.solver("few", |&(leaves, _)| leaves < 3)
            .find()
            .unwrap()
            .input,
        (3, Some(1))
    );
}

#[test]
fn the_report_names_the_step_at_which_long_answers_part() {
    let running = |modulus: u32| {
        move |bytes: &Vec<u8>| {
            (1..=bytes.len())
                .map(|end| sum(&bytes[..end]) % modulus)
                .collect::<Vec<_>>()
        }
    };
    let diff = Diff::new("prefix", |c| c.bytes(0..=40))
        .seed(1)
        .cases(CASES)
        .oracle(running(u32::MAX));
    let report = diff
        .solver("ten bits", running(1024))
        .find()
        .unwrap()
        .to_string();
    assert_says(
        &report,
        &["index [4], where the input has 255: expected 1024, got 0"],
    );
}

#[test]
fn functions_may_take_slices_and_closures_may_borrow_and_keep_state() {
    let (words, mut scratch) = (["one", "three"].map(String::from), String::new());
    let reuses = |word: &str| {
        scratch.clear();
        scratch.push_str(word);
        scratch.len().min(4)
    };
    let diff = Diff::new("length", |c| &words[c.int(0..2)])
        .oracle(str::len)
        .seed(1)
        .cases(CASES);
    assert_eq!(diff.solver("reuses", reuses).find().unwrap().input, "three");
    sums().solver("slice", sum).assert();
}

#[test]
fn a_machine_knows_its_model_and_shrinks_to_the_shortest_sequence() {
    #[derive(Debug, PartialEq)]
    enum Op {
        Insert(u32),
        Remove(u32),
    }
    let apply = |set: &mut Vec<u32>, op: &Op, forgets: bool| {
        match *op {
            Op::Insert(key) => set.push(key),
            Op::Remove(key) if forgets && set.len() == 3 && set[1] == key => {}
            Op::Remove(key) => _ = set.remove(set.iter().position(|&it| it == key).unwrap()),
        }
        set.len()
    };
    let next = |c: &mut Choices, set: &Vec<u32>| match c.bool() && !set.is_empty() {
        true => Op::Remove(c.choose(set)),
        false => Op::Insert(c.int(..)),
    };
    for seed in 0..3 {
        let diff = Diff::machine(
            "set",
            0..=60,
            |_| Vec::new(),
            next,
            |set, op| apply(set, op, false),
        );
        let found = diff
            .structure("forgetful", Vec::clone, |set, op| apply(set, op, true))
            .seed(seed)
            .cases(CASES)
            .find()
            .unwrap();
        assert_eq!(
            found.input.operations,
            [Op::Insert(0), Op::Insert(0), Op::Insert(0), Op::Remove(0)]
        );
        assert_says(&found.to_string(), &["expected  [1, 2, 3, 2]"]);
    }
}
