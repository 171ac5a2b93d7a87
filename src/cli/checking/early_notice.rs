//! Shows a confirmed finding while the slower checks on it are still running.

use std::path::Path;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::Duration;

use banrye_check::listener::News;
use banrye_engine::input::case::Case;
use banrye_engine::judge::verdict::Failure;

/// A report that follows this soon needs no notice.
const PATIENCE: Duration = Duration::from_millis(150);

/// Returns once the sender is gone, which says that the report is ready.
pub(super) fn give(solution: &Path, findings: &Receiver<(Case, Failure)>) {
    let Ok((input, failure)) = findings.recv() else {
        return;
    };
    if matches!(
        findings.recv_timeout(PATIENCE),
        Err(RecvTimeoutError::Disconnected)
    ) {
        return;
    }
    // The report has the rest.
    let failure = Failure {
        stderr: String::new(),
        ..failure
    };
    crate::cli::news::show(News::SeemsToFail {
        subject: &solution.to_string_lossy(),
        input: &input,
        failure: &failure,
    });
}
