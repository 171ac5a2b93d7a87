//! `Diff`, as another crate uses it.

#[cfg(target_os = "linux")]
mod accidents;
#[path = "../../examples/shrinking/challenges.rs"]
mod challenges;
mod coverage;
mod endings;
mod fast_paths;
mod floats;
mod in_process;
#[cfg(target_os = "linux")]
mod isolation;
mod judging;
mod literals;
#[path = "../../examples/shrinking/others.rs"]
mod others;
#[path = "../../examples/shrinking/puzzle.rs"]
mod puzzle;
mod recipes;
mod saved;
mod shrinking;
mod signatures;

use std::panic::{AssertUnwindSafe, catch_unwind};

use banrye::Diff;

/// The default number of cases. Asking for it lifts the default limit on time.
const CASES: u64 = 100_000;
/// Set for a test program whose variables `run_ignored` has chosen.
const KEEPS_VARIABLES: &str = "DIFF_TESTS_KEEP_VARIABLES";

/// The user's variables would replace the seeds and the counts that these tests rely on.
#[used]
// SAFETY: these sections list the functions that run before `main`.
#[cfg_attr(target_os = "linux", unsafe(link_section = ".init_array"))]
#[cfg_attr(target_os = "macos", unsafe(link_section = "__DATA,__mod_init_func"))]
#[cfg_attr(windows, unsafe(link_section = ".CRT$XCU"))]
static BEFORE_MAIN: extern "C" fn() = {
    extern "C" fn forget_variables() {
        if std::env::var_os(KEEPS_VARIABLES).is_none() {
            for name in ["BANRYE_SEED", "BANRYE_CASES", "BANRYE_TIME"] {
                // SAFETY: there is no other thread yet.
                unsafe { std::env::remove_var(name) };
            }
        }
    }
    forget_variables
};

/// Sums of bytes, with no solver yet.
fn sums() -> Diff<Vec<u8>, u32> {
    Diff::new("sum", |c| c.bytes(0..=40))
        .oracle(|bytes| sum(bytes))
        .seed(1)
        .cases(2000)
}

fn sum(bytes: &[u8]) -> u32 {
    bytes.iter().map(|&byte| u32::from(byte)).sum()
}

/// The message with which a job panics.
#[track_caller]
fn panic_of<T>(job: impl FnOnce() -> T) -> String {
    let payload = catch_unwind(AssertUnwindSafe(job))
        .err()
        .expect("it should have panicked");
    *payload.downcast().expect("the message is formatted")
}

/// What `assert` panics with.
#[cfg(target_os = "linux")]
#[track_caller]
fn report_of<I: std::fmt::Debug, O: std::fmt::Debug + PartialEq>(diff: Diff<I, O>) -> String {
    let folder = tempfile::tempdir().unwrap();
    panic_of(|| diff.findings_in(folder.path()).assert())
}

/// The status and the output of a test that needs a process of its own.
fn run_ignored(test: &str, variables: &[(&str, &str)]) -> (Option<i32>, String) {
    let mut command = std::process::Command::new(std::env::current_exe().unwrap());
    command.args([test, "--exact", "--ignored", "--nocapture"]);
    command.env(KEEPS_VARIABLES, "1");
    let output = command.envs(variables.iter().copied()).output().unwrap();
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    (output.status.code(), text)
}

/// The profile's debug information decides whether a frame has a full name, or a file.
#[cfg(target_os = "linux")]
#[track_caller]
fn assert_traced_to(report: &str, module: &str) {
    let (_, frames) = report.split_once("backtrace").expect(report);
    let is_named = |ending| frames.contains(&format!("{module}{ending}"));
    assert!(is_named("::") || is_named(".rs"), "{report}");
}

#[track_caller]
fn assert_says(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in:\n{text}");
    }
}
