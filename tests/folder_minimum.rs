//! `check` on problem folders ends at the smallest failing input, for each common shape of input.
#![cfg(feature = "cli")]

use std::path::Path;
use std::process::Command;

use serde_json::Value;

/// Checks one of a folder's own solutions, and returns the exit status and the report.
fn check(folder: &str, solution: &str) -> (Option<i32>, Value) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/fixtures/folders")
        .join(folder);
    let output = Command::new(env!("CARGO_BIN_EXE_banrye"))
        .arg("check")
        .args([&folder, &folder.join(solution)])
        .args(["--seed", "1", "--cases", "500", "--json"])
        // Far more than is needed, so that a busy machine cannot cut the shrinking short.
        .args(["--shrink-time", "10m"])
        .env(
            "BANRYE_CACHE",
            Path::new(env!("CARGO_TARGET_TMPDIR")).join("folder-minimum-cache"),
        )
        .output()
        .expect("banrye starts");
    let report = serde_json::from_slice(&output.stdout)
        .unwrap_or_else(|error| panic!("{error}: {}", String::from_utf8_lossy(&output.stderr)));
    (output.status.code(), report)
}

fn assert_minimum(folder: &str, solution: &str, input: &str) {
    let (status, report) = check(folder, solution);
    assert_eq!(status, Some(1), "{report}");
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
    let (status, report) = check("checker", "correct_last.c");
    assert_eq!(status, Some(0), "{report}");
    assert_eq!(report["verdict"], "passed");
}
