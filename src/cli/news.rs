//! Shows what a check has to tell while it runs.

use super::output::{BAD, FAINT, GOOD, NOTICE, paint, printable, tell};
use super::progress;
use super::report::fields;
use banrye_check::listener::News;

/// For a command that checks many solutions, whose reports say the rest.
pub(super) fn show_progress(news: News<'_>) {
    if !matches!(news, News::SeemsToFail { .. } | News::Withdrawn) {
        show(news);
    }
}

pub(super) fn show(news: News<'_>) {
    match news {
        News::Remark(text) => tell(&paint(FAINT, printable(text))),
        News::Guess(text) => tell(&printable(text)),
        News::Begins {
            subject,
            plan,
            monitor,
        } => progress::begin(subject, plan, monitor),
        News::Replayed { text, passes } => {
            tell(&paint(if passes { GOOD } else { BAD }, printable(text)));
        }
        News::SeemsToFail {
            subject,
            input,
            failure,
        } => {
            let subject = printable(subject);
            let heading = format!("{subject} may fail on this input; not confirmed yet…");
            let fields = fields(input, failure).join("\n  ");
            tell(&format!("{}\n  {fields}\n", paint(NOTICE, heading)));
        }
        News::Withdrawn => tell(&paint(
            NOTICE,
            "That failure was not confirmed, so it does not count.\n",
        )),
    }
}
