//! Shows a confirmed finding while the slower checks on it are still running.

use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::Duration;

use crate::listener::{Listener, News};
use banrye_engine::input::case::Case;
use banrye_engine::judge::verdict::Failure;

/// A report that follows this soon needs no notice.
const PATIENCE: Duration = Duration::from_millis(150);

/// Returns once the sender is gone, which says that the report is ready.
pub(super) fn give(subject: &str, findings: &Receiver<(Case, Failure)>, listener: Listener<'_>) {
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
    listener(News::SeemsToFail {
        subject,
        input: &input,
        failure: &failure,
    });
}
