//! `check` on problem folders ends at the smallest failing input, for each common shape of input.
#![cfg(feature = "cli")]

mod common;

use std::path::Path;

use common::{Desk, Ran, has};

/// Checks one of a folder's own solutions.
fn check(folder: &str, solution: &str) -> Ran {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/fixtures/folders")
        .join(folder);
    let desk = Desk::new();
    // Far more time than is needed, so that a busy machine cannot cut the shrinking short.
    let mut command = desk.command("check --seed 1 --cases 500 --json --shrink-time 10m");
    Ran::of(command.args([&folder, &folder.join(solution)]))
}

fn assert_minimum(folder: &str, solution: &str, input: &str) {
    if !has("gcc") {
        return;
    }
    let report = check(folder, solution).ends(1, &[]).json();
    assert_eq!(report["verdict"], "wrong_answer");
    assert_eq!(report["input"], input);
    assert_eq!(report["proven_smallest"], false);
}

#[test]
fn an_array_shrinks_to_two_equal_items() {
    assert_minimum("array", "rejected_allows_ties.c", "2\n1 1\n");
}

#[test]
fn a_graph_shrinks_to_a_triangle() {
    assert_minimum(
        "graph",
        "rejected_assumes_a_forest.c",
        "3 3\n1 2\n1 3\n2 3\n",
    );
}

#[test]
fn a_grid_shrinks_to_two_cells_that_touch_at_a_corner() {
    assert_minimum("grid", "rejected_joins_corners.c", "2 2\n#.\n.#\n");
}

#[test]
fn several_cases_shrink_to_the_two_that_show_leaked_state() {
    assert_minimum("cases", "rejected_never_resets.c", "2\n1\n1 2\n1\n1 1\n");
}

#[test]
fn a_checker_decides_what_fails_while_shrinking() {
    assert_minimum("checker", "rejected_skips_the_last.c", "2\n1 2\n");
}

#[test]
fn a_checker_accepts_an_answer_that_differs_from_the_reference() {
    if has("gcc") {
        check("checker", "correct_last.c").ends(0, &["passed"]);
    }
}
