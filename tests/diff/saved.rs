//! Findings that outlast a run.

use std::fs;
use std::path::Path;

use super::*;

/// Wrong only on a 200 that follows a 7.
fn rare(folder: &Path) -> Diff<Vec<u8>, u32> {
    let solver =
        |bytes: &Vec<u8>| sum(bytes) + u32::from(bytes.windows(2).any(|two| two == [7, 200]));
    sums().solver("rare", solver).cases(1).findings_in(folder)
}

fn folder_with_a_finding() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    rare(folder.path()).assert();
    let report = panic_of(|| rare(folder.path()).fuzz(&[5, 1, 7, 200, 3, 4]));
    assert_says(
        &report,
        &["input     [7, 200]", "Found by the fuzzer", "sum.txt"],
    );
    folder
}

#[test]
fn what_the_fuzzer_finds_is_replayed_by_both_and_saved_once() {
    let folder = folder_with_a_finding();
    let (folder, file) = (folder.path(), folder.path().join("sum.txt"));
    let text = fs::read_to_string(&file).unwrap();
    assert_says(
        &text,
        &["version 1\n", "\ninput [7, 200]\nchoices [ 7 , 200 , ]\n"],
    );

    let by_test = panic_of(|| rare(folder).assert());
    let by_fuzzer =
        std::thread::scope(|scope| scope.spawn(|| panic_of(|| rare(folder).fuzz(&[]))).join());
    for report in [by_test, by_fuzzer.unwrap()] {
        assert_says(&report, &["input     [7, 200]", "a saved finding"]);
    }
    assert!(rare(folder).find().is_none());
    sums()
        .solver("mended", |bytes| sum(bytes))
        .findings_in(folder)
        .assert();
    assert_eq!(fs::read_to_string(&file).unwrap(), text);
}

#[test]
fn a_bom_crlf_case_and_blank_lines_change_nothing() {
    let folder = folder_with_a_finding();
    let file = folder.path().join("sum.txt");
    let text = fs::read_to_string(&file)
        .unwrap()
        .to_uppercase()
        .replace('\n', " \r\n\r\n");
    fs::write(&file, format!("\u{feff}{text}")).unwrap();
    assert_says(
        &panic_of(|| rare(folder.path()).assert()),
        &["input     [7, 200]"],
    );
}

#[test]
fn a_file_that_cannot_be_understood_is_no_pass() {
    let folder = tempfile::tempdir().unwrap();
    for (text, complaint) in [
        ("version 2\n", "update banrye"),
        ("input 1\nchoices 1\n", "line 1"),
        ("version 1\n<<<<<<< HEAD\n", "line 2"),
        ("version 1\ninput 1\nchoices one\n", "line 3"),
        ("version 1\ninput 1", "line 3"),
    ] {
        fs::write(folder.path().join("sum.txt"), text).unwrap();
        assert_says(
            &panic_of(|| rare(folder.path()).assert()),
            &["sum.txt", complaint],
        );
    }
}

#[test]
fn a_finding_that_cannot_be_saved_is_still_reported() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let diff = sums()
        .solver("zero", |_| 0)
        .findings_in(file.path().join("folder"));
    assert_says(
        &panic_of(|| diff.assert()),
        &["input     [1]", "could not be saved"],
    );
}

#[test]
fn any_name_stays_inside_the_folder() {
    let folder = tempfile::tempdir().unwrap();
    let diff = Diff::new("../합 1", |c| c.bool())
        .oracle(|_| 0)
        .solver("one", |_| 1)
        .seed(1)
        .cases(CASES);
    panic_of(|| diff.findings_in(folder.path()).assert());
    assert!(folder.path().join("%2E%2E%2F합%201.txt").is_file());
}

#[test]
fn findings_of_the_first_release_give_the_same_inputs() {
    fn replayed<I: std::fmt::Debug>(diff: Diff<I, bool>, input: &str, recipe: &str) {
        let folder = tempfile::tempdir().unwrap();
        fs::write(
            folder.path().join("old.txt"),
            format!("version 1\ninput {input}\n{recipe}\n"),
        )
        .unwrap();
        let diff = diff
            .oracle(|_| false)
            .solver("exact", |it| format!("{it:?}") == input);
        let report = panic_of(|| diff.seed(1).cases(1).findings_in(folder.path()).assert());
        assert_says(
            &report,
            &[&format!("input     {input}\n"), "a saved finding"],
        );
    }
    let mixed = Diff::new("old", |c| {
        (
            c.string(..),
            c.option(|c| c.float(0.0..9.0)),
            c.bytes(2..),
            c.below(9),
        )
    });
    replayed(
        mixed,
        "(\"bé\", Some(0.5), [7, 0], 4)",
        "choices [ 1 , 233 , ] [ 0.5 , ] [ 7 , 0 , ] 4",
    );
    let nan = Diff::new("old", |c| (c.any_float::<f32>().to_bits(), c.below(9)));
    replayed(nan, &format!("({}, 4)", 0x7fc0_0000), "choices NaN 4");
    replayed(
        Diff::<(u16, Vec<u8>), _>::arbitrary("old"),
        "(513, [9])",
        "choices [ 1 , 2 , 1 , 9 , ]",
    );
}

#[test]
#[ignore = "run by `only_a_finding_that_its_own_generator_no_longer_gives_is_pointed_out`"]
fn replays_stale_findings() {
    fn through_i32<T: banrye::Integer + std::fmt::Debug + Into<i128> + 'static>(
        folder: &Path,
    ) -> Diff<T, i128> {
        let diff = Diff::new("generic", |c| c.int::<T>(..)).oracle(|&n| n.into());
        diff.solver("narrow", |&n| (n.into() as i32).into())
            .seed(1)
            .cases(500)
            .findings_in(folder)
    }
    let folder = tempfile::tempdir().unwrap();
    let entries = "version 1\ninput [7]\nchoices [ 7 , ]\ninput [300]\nchoices [ 300 , ]\n";
    fs::write(folder.path().join("sum.txt"), entries).unwrap();
    sums()
        .solver("right", |bytes| sum(bytes))
        .findings_in(folder.path())
        .assert();
    assert_says(
        &panic_of(|| through_i32::<u64>(folder.path()).assert()),
        &["generic@u64.txt"],
    );
    through_i32::<u8>(folder.path()).assert();
}

#[test]
fn only_a_finding_that_its_own_generator_no_longer_gives_is_pointed_out() {
    let (status, output) = run_ignored("saved::replays_stale_findings", &[]);
    assert_says(
        &output,
        &["sum.txt:4 no longer tests [300]; it now gives [255]"],
    );
    assert_eq!((status, output.matches("warning").count()), (Some(0), 1));
}

#[test]
fn a_fuzzers_bytes_are_a_strategys_numbers_and_their_finding_is_replayed() {
    use proptest::prelude::*;
    let folder = tempfile::tempdir().unwrap();
    let diff = || {
        let diff = Diff::from_strategy("stream", (any::<u32>(), any::<Option<u8>>()));
        let diff = diff
            .oracle(|_| false)
            .solver("fast", |it| it.0 == 0x5a17_c3e9);
        diff.findings_in(folder.path()).seed(1).cases(50)
    };
    diff().fuzz(&[0; 64]);
    assert_says(
        &panic_of(|| diff().fuzz(&0x5a17_c3e9_u32.to_le_bytes())),
        &["(1511506921, "],
    );
    assert_says(
        &panic_of(|| diff().assert()),
        &["a saved finding that still fails"],
    );

    // It would use up any bytes, and then hang.
    let kinds = proptest::collection::vec(prop_oneof![0..3u8, 5..8u8, 10..13u8], 50);
    Diff::from_strategy("splits", kinds)
        .oracle(Vec::len)
        .solver("same", Vec::len)
        .fuzz(&[0; 64]);
}
