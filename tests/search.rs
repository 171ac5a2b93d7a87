//! The engine, through the public interface and a problem of its own.

use std::cmp::Ordering;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use banrye::problems::win_rate::{Record, WinRate};
use banrye::{Family, Finding, InputError, Pair, Problem, Search, Solver, Source, Verdict};
use proptest::test_runner::{Config, RngSeed, TestError, TestRunner};

/// Doubles a number. `BUG` 1 stores a wrong answer, 2 has a wrong solver, 3 no second check,
/// 4 no solver, 5 a fault that its generator misses, 6 a `print` that `parse` rejects.
#[derive(Debug)]
struct Double<const BUG: u8 = 0>;

impl<const BUG: u8> Problem for Double<BUG> {
    type Input = u64;
    type Answer = u64;

    const NAME: &'static str = "double";
    const SOLVERS: &'static [Solver<Self>] = if BUG == 4 {
        &[]
    } else {
        &[
            Solver::new("sum", |n| n + n + u64::from(BUG == 2 && *n >= 70)),
            Solver::new("shift", |n| n << 1),
        ]
    };
    const FAULTS: &'static [Solver<Self>] = &[Solver::new("needle", |&n| {
        2 * n + u64::from(BUG != 5 || n == 12_345)
    })];
    const FAMILIES: &'static [Family<Self>] =
        &[Family::new("any", 1, |choices| choices.below(1 << 30))];
    const CORPUS: &'static [Pair] = &[Pair::new("four", "4\n", if BUG == 1 { "9" } else { "8" })];

    fn parse(text: &str) -> Result<u64, InputError> {
        text.trim()
            .parse::<u32>()
            .map(u64::from)
            .map_err(|_| InputError::new("not a number"))
    }

    fn print(n: &u64) -> String {
        format!("{n}{}\n", if BUG == 6 { "." } else { "" })
    }

    fn oracle(n: &u64) -> Option<u64> {
        (*n < 1000).then(|| (0..*n).map(|_| 2).sum())
    }

    fn second_check(n: &u64) -> Option<u64> {
        (BUG != 3).then_some(n * 2)
    }

    fn compare_size(left: &u64, right: &u64) -> Ordering {
        left.cmp(right)
    }

    fn nth_smallest(rank: u64) -> Option<u64> {
        (rank < 1 << 30).then_some(rank)
    }
}

fn search() -> Search {
    Search::new().seed(1).cases(5000).only(Source::Generated)
}

fn finding(wrong_on: impl Fn(u64) -> bool + Sync) -> Finding {
    search()
        .run::<Double>(|&n| 2 * n + u64::from(wrong_on(n)))
        .unwrap()
        .finding
        .unwrap()
}

#[test]
fn a_right_solver_passes_every_case() {
    let report = search().run::<Double>(|n| 2 * n).unwrap();
    assert_eq!((report.cases, report.finding), (5000, None));
}

#[test]
fn only_what_every_smaller_input_backs_is_proven() {
    let (near, far) = (finding(|n| n >= 9000), finding(|n| n >= 900_000));
    assert_eq!(
        (near.input.as_str(), near.proven_smallest),
        ("9000\n", true)
    );
    assert_eq!(
        (far.input.as_str(), far.proven_smallest),
        ("900000\n", false)
    );
}

#[test]
fn a_sparse_fault_is_found_among_the_smallest_inputs() {
    assert_eq!(finding(|n| n == 1234 || n > 1 << 29).input, "1234\n");
}

#[test]
fn a_small_step_that_always_works_does_not_use_up_the_runs() {
    for seed in 1..=10 {
        let failures = AtomicU64::new(0);
        let solver = |record: &Record| {
            let is_wrong = record.games().is_multiple_of(27) && record.wins() % 27 == 20;
            failures.fetch_add(is_wrong.into(), Relaxed);
            (WinRate::SOLVERS[0].solve)(record) + i32::from(is_wrong)
        };
        let search = search().seed(seed).cases(99_999).jobs(1).in_process();
        let found = search.run::<WinRate>(solver).unwrap().finding.unwrap();
        assert_eq!(found.input, "27 20\n");
        assert!(failures.into_inner() < 500, "seed {seed}");
    }
}

#[test]
fn a_panic_is_a_finding_and_a_smaller_failure_of_any_kind_wins() {
    let solver = |&n: &u64| {
        if n == 17 {
            panic!("seventeen")
        } else {
            2 * n.min(500)
        }
    };
    let found = search().run::<Double>(solver).unwrap().finding.unwrap();
    assert_eq!(
        (found.verdict, found.input.as_str()),
        (Verdict::RuntimeError, "17\n")
    );
    assert!(found.actual.contains("seventeen") && found.proven_smallest);
}

#[test]
fn the_number_of_workers_changes_nothing() {
    let solver = |&n: &u64| 2 * n + u64::from(n > 50_000 && n % 701 == 3);
    let [one, many] = [1, 8].map(|jobs| search().jobs(jobs).run::<Double>(solver).unwrap());
    assert!(one.finding.is_some());
    assert_eq!((one.cases, one.finding), (many.cases, many.finding));
    assert_eq!(banrye::generate::<Double>(1, one.cases - 1) % 701, 3);
}

#[test]
fn verify_blames_only_the_wrong_solver() {
    let reports = search().verify::<Double<2>>().unwrap();
    assert_eq!(reports[0].finding.as_ref().unwrap().input, "70\n");
    assert_eq!((reports[1].cases, &reports[1].finding), (5000, &None));
}

#[test]
fn a_broken_problem_or_an_empty_search_is_an_error_not_a_pass() {
    use banrye::Error::{BrokenProblem, NoCases};
    for (result, complaint) in [
        (search().verify::<Double<1>>(), "four.out"),
        (search().verify::<Double<3>>(), "neither the oracle"),
    ] {
        let is_told = matches!(&result, Err(BrokenProblem(why)) if why.contains(complaint));
        assert!(is_told, "{result:?}");
    }
    let empty = search().only(Source::Sweep).verify::<Double>();
    assert!(matches!(empty, Err(NoCases { .. })), "{empty:?}");
}

#[test]
fn verify_needs_solvers_a_generator_that_sees_and_text_that_parses() {
    for (result, complaint) in [
        (search().verify::<Double<4>>(), "no solver"),
        (search().verify::<Double<5>>(), "needle"),
        (search().verify::<Double<6>>(), "which its `print` wrote"),
    ] {
        let error = result.unwrap_err().to_string();
        assert!(error.contains(complaint), "{error}");
    }
}

#[test]
fn proptest_shrinks_with_the_same_edits() {
    let config = Config {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    };
    let result = TestRunner::new(config).run(&banrye::strategy::<Double>(), |n| {
        proptest::prop_assert!(n < 4321);
        Ok(())
    });
    assert!(
        matches!(result, Err(TestError::Fail(_, 4321))),
        "{result:?}"
    );
}

#[test]
#[should_panic(
    expected = "double: solver `sum` disagrees with the oracle\n  input     70\n  expected  140\n  got       141\n  \
                No smaller input fails."
)]
fn a_fuzz_target_shows_the_shrunk_input() {
    banrye::fuzz::<Double<2>>(b"69");
    banrye::fuzz::<Double<2>>(b"\x12\x34\x56\x78");
}

#[test]
fn a_crash_or_a_hang_is_a_finding_with_any_number_of_workers() {
    let crashes = |&n: &u64| if n >= 6 { std::process::exit(0) } else { 2 * n };
    let hangs = |&n: &u64| {
        while std::hint::black_box(n) >= 6 {}
        2 * n
    };
    let search = search()
        .jobs(2)
        .time_limit(std::time::Duration::from_millis(100));
    let found = [search.run::<Double>(crashes), search.run::<Double>(hangs)];
    let found = found.map(|report| report.unwrap().finding.unwrap());
    assert_eq!(
        found.map(|it| (it.input, it.expected, it.verdict)),
        [Verdict::RuntimeError, Verdict::TimeLimit].map(|verdict| (
            "6\n".into(),
            "12".into(),
            verdict
        ))
    );
}
