use std::collections::HashSet;

use super::*;

fn requests() -> impl Iterator<Item = Request> {
    (0..1500).map(|index| request(7, index))
}

fn list(numbers: &mut Numbers, low: i128, high: i128, len: u64) -> Vec<i128> {
    let at = |index| Position::ALONE.item(index, len);
    (0..len).map(|i| numbers.next(low, high, at(i))).collect()
}

#[test]
fn values_stay_in_their_range() {
    let huge = LARGEST_BOUND;
    let ranges = [
        (0, 0),
        (0, 1),
        (-5, -2),
        (-9, 1000),
        (-huge, huge),
        (huge, huge),
    ];
    for request in requests() {
        let shapes = Shapes::new(&request, 3);
        for mut column in [shapes.numbers(0), shapes.letters(1), shapes.choices(2)] {
            for ((low, high), len) in ranges.into_iter().zip([1, 2, 3, 30, 5, 2]) {
                let values = list(&mut column, low, high, len);
                assert!(values.iter().all(|value| (low..=high).contains(value)));
            }
        }
    }
}

#[test]
fn distinct_values_that_fill_their_range_are_a_permutation() {
    let mut seen = HashSet::new();
    for request in requests() {
        let mut numbers = Shapes::new(&request, 1).numbers(0);
        let mut values = numbers.distinct(1, 4, 4, Position::ALONE);
        seen.insert(values.clone());
        values.sort();
        assert_eq!(values, [1, 2, 3, 4]);
    }
    assert_eq!(seen.len(), 24);
}

#[test]
fn graphs_keep_their_rules() {
    for (index, request) in requests().enumerate() {
        let rules = GraphRules {
            no_loops: index & 1 > 0,
            no_parallel_edges: index & 2 > 0,
            connected: index & 4 > 0,
            directed: index & 8 > 0,
            acyclic: index & 16 > 0,
        };
        let n = 1 + request.seed % 9;
        let count = (request.seed / 9 % 90).clamp(rules.least_edges(n), rules.most_edges(n));
        let mut maker = Shapes::new(&request, 1).edges(0);
        let (edges, _) = maker.next(n, count, rules, false).unwrap();
        let (n, count) = (n as usize, count as usize);
        assert_eq!(edges.len(), count);

        let mut reaches = vec![vec![false; n]; n];
        let mut part: Vec<usize> = (0..n).collect();
        for &(from, to) in &edges {
            assert!(from != to || rules.allows_loops());
            assert!(!(reaches[from][to] && rules.no_parallel_edges));
            reaches[from][to] = true;
            reaches[to][from] |= !rules.directed;
            let (old, new) = (part[from], part[to]);
            assert!(old != new || !rules.is_forest());
            part.iter_mut()
                .filter(|p| **p == old)
                .for_each(|p| *p = new);
        }
        assert!(!rules.connected || part.iter().all(|&p| p == part[0]));
        for (via, from, to) in (0..n.pow(3)).map(|i| (i / n / n, i / n % n, i % n)) {
            reaches[from][to] |= reaches[from][via] && reaches[via][to];
        }
        assert!(!(rules.directed && rules.acyclic) || (0..n).all(|v| !reaches[v][v]));
    }
}

#[test]
fn a_change_touches_one_column() {
    let plain = request(1, 0);
    let columns = |request: &Request| {
        [0, 1].map(|column| list(&mut Shapes::new(request, 2).numbers(column), 0, 999, 9))
    };
    let changed = Request {
        changes: vec![2 * 12345 + 1],
        ..plain.clone()
    };
    assert_eq!(columns(&plain)[0], columns(&changed)[0]);
    assert_ne!(columns(&plain)[1], columns(&changed)[1]);
}

#[test]
fn the_first_cases_reach_the_classic_worst_cases_at_full_size() {
    let large = (requests().take(40)).filter(|r| r.budget == u64::MAX);
    let shapes: Vec<String> = large
        .map(|request| Shapes::new(&request, 1).numbers(0).describe())
        .collect();
    for shape in [
        "random",
        "all greatest",
        "all least",
        "ascending",
        "descending",
    ] {
        assert!(shapes.iter().any(|seen| seen == shape), "{shape}");
    }
}

#[test]
fn most_cases_are_small_and_large_ones_thin_out() {
    let share = |cases: u64, is: fn(u64) -> bool| {
        (0..cases).filter(|&i| is(request(3, i).budget)).count() as f64 / cases as f64
    };
    assert!(share(300, |budget| budget <= 30) > 0.6);
    assert!(share(300, |budget| budget == u64::MAX) > 0.05);
    assert!(share(20_000, |budget| budget == u64::MAX) < 0.01);
}

#[test]
fn the_first_large_grids_include_corridors() {
    let large = requests().take(40).filter(|r| r.budget == u64::MAX);
    let shapes = Vec::from_iter(large.map(|it| Shapes::new(&it, 1).letters(0).describe()));
    for shape in ["winding", "all equal but near the end"] {
        assert!(shapes.iter().any(|seen| seen == shape), "{shape}");
    }
}

/// The plan for `t` cases of `n` values each.
fn plan_of_cases(request: &Request, most: [u64; 2], most_in_all: u64) -> (SizePlan, [u64; 2]) {
    let sizes = [(0, SizeKind::Cases), (1, SizeKind::Count)].map(|(column, kind)| Size {
        column,
        kind,
        most: most[column],
        bounded_by: Vec::new(),
    });
    let plan = SizePlan::new(&Shapes::new(request, 2), &sizes, &|caps| {
        let values = caps.iter().map(|cap| cap.unwrap().max(1)).product();
        (values <= most_in_all).then_some(values)
    });
    let caps = [0, 1].map(|column| plan.counts[column].as_ref().unwrap().1);
    (plan, caps)
}

#[test]
fn many_small_inputs_are_packed_with_tiny_cases() {
    let small = Vec::from_iter(requests().filter(|request| request.budget <= 30));
    let plans = (small.iter()).map(|request| plan_of_cases(request, [1000, 1000], u64::MAX));
    let packed = plans.filter(|(plan, [t, n])| plan.is_packed && *t >= 15 && *n <= 16);
    assert!(3 * packed.count() > small.len());
}

#[test]
fn a_plan_is_capped_unless_its_sizes_are_as_large_as_the_rules_allow() {
    let whole = largest(1, 0);
    let (plan, caps) = plan_of_cases(&whole, [100, 1000], u64::MAX);
    assert_eq!((plan.capped, caps), (false, [100, 1000]));
    assert!(!plan_of_cases(&whole, [100, 1000], 1000).0.capped);
    assert!(plan_of_cases(&whole, [100, 100_000], u64::MAX).0.capped);
    let held = Request {
        budget: 500,
        ..whole
    };
    assert!(plan_of_cases(&held, [100, 1000], u64::MAX).0.capped);
}

#[test]
fn sizes_that_no_judge_would_combine_are_plausible_only_one_case_at_a_time() {
    let plausible = |most, in_all| {
        plan_of_cases(&largest(1, 0), most, in_all)
            .0
            .plausible_values
    };
    assert_eq!(plausible([100, 1000], u64::MAX), u64::MAX);
    assert_eq!(plausible([10_000, 200_000], 200_000), u64::MAX);
    assert_eq!(plausible([1000, 200_000], u64::MAX), 400_000);
    assert_eq!(plausible([100_000, 20], u64::MAX), 500);
}
