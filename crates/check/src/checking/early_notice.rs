//! Shows the first failing input while it is still being shrunk and confirmed.

use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::thread;
use std::time::Duration;

use crate::listener::{Listener, News};
use banrye_engine::input::case::Case;
use banrye_engine::judge::verdict::Failure;

/// A report that follows this soon needs no notice.
const PATIENCE: Duration = Duration::from_millis(30);

/// Dropping it says that the report is ready.
pub(super) struct EarlyNotice {
    failures: Sender<(Case, Failure)>,
}

impl EarlyNotice {
    /// Also tells whether a failure was shown during `check`.
    pub fn during<T>(
        subject: &str,
        listener: Listener<'_>,
        check: impl FnOnce(&Self) -> T,
    ) -> (T, bool) {
        thread::scope(|scope| {
            let (failures, received) = channel();
            let shows = move || show_first(subject, &received, listener);
            let shows = thread::Builder::new().spawn_scoped(scope, shows);
            let checked = check(&Self { failures });
            (checked, shows.is_ok_and(|it| it.join().unwrap_or(false)))
        })
    }

    /// Only the first is shown.
    pub fn give(&self, input: &Case, failure: &Failure) {
        let _ = self.failures.send((input.clone(), failure.clone()));
    }
}

fn show_first(subject: &str, failures: &Receiver<(Case, Failure)>, listener: Listener<'_>) -> bool {
    let Ok((input, failure)) = failures.recv() else {
        return false;
    };
    let is_late = failures.recv_timeout(PATIENCE).err() != Some(RecvTimeoutError::Disconnected);
    if is_late {
        show(subject, &input, &failure, listener);
    }
    is_late
}

pub(super) fn show(subject: &str, input: &Case, failure: &Failure, listener: Listener<'_>) {
    // The report has the rest.
    let failure = &Failure {
        stderr: String::new(),
        ..failure.clone()
    };
    listener(News::SeemsToFail {
        subject,
        input,
        failure,
    });
}
