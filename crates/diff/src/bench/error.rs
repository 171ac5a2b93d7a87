//! Why a benchmark or the gate does not pass.

#[derive(Debug, thiserror::Error)]
pub(super) enum GateError {
    #[error("{}", .0.join("\nerror: "))]
    Slower(Vec<String>),
    #[error("{}", .0.join("\nerror: "))]
    Wrong(Vec<String>),
    #[error("the gate cannot judge this change:\n  {}", .0.join("\n  "))]
    Incomparable(Vec<String>),
    #[error("usage: cargo bench --bench NAME -- --gate REV, where REV is a git revision")]
    Usage,
    #[error("{0} has no solver; add one with `.solver`")]
    NoSolver(String),
    #[error("two benchmarks are named {0}; rename one")]
    SameName(String),
    #[error("the generator of {0} gives no usable input; make it build inputs that pass `.filter`")]
    NoInputs(String),
    #[error(
        "the gate needs valgrind, which runs on Linux; install it, as with \
         `sudo apt-get install valgrind`"
    )]
    NoValgrind,
    #[error(
        "git knows no revision {0:?} here; in a shallow clone, run `git fetch --unshallow` or give \
         actions/checkout `fetch-depth: 0`"
    )]
    NoRevision(String),
    #[error("the crate has no benchmark `{target}` {side}; compare with a revision that has it")]
    NoTarget { target: String, side: String },
    #[error(
        "the benchmark {side} gave no answer: it crashed, or does not use this version of \
         `banrye::bench_main!`\n{stderr}"
    )]
    NoAnswer { side: String, stderr: String },
    #[error("the search for the slowest input met a failure:\n{0}")]
    FailedInClimb(String),
    #[error("callgrind counted nothing for {0}")]
    NothingCounted(String),
    #[error("`{command}` failed\n{stderr}")]
    Failed { command: String, stderr: String },
    #[error("cannot {action}: {error}")]
    Refused { action: String, error: String },
}

/// Names what was being done when the system refused.
pub(super) fn cannot<E: ToString>(action: impl ToString) -> impl FnOnce(E) -> GateError {
    move |error| GateError::Refused {
        action: action.to_string(),
        error: error.to_string(),
    }
}
