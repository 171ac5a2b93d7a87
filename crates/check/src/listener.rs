//! What a check tells its caller while it runs. This crate prints nothing itself.

use std::sync::Arc;

use banrye_engine::input::case::Case;
use banrye_engine::judge::verdict::Failure;
use banrye_engine::search::monitor::Monitor;
use banrye_engine::search::plan::Plan;

/// Any text in these may be a user's, and is not escaped.
pub enum News<'a> {
    /// A choice that was made for the user, such as which samples are run.
    Remark(&'a str),
    /// A choice that the user should check, such as guessed rules.
    Guess(&'a str),
    /// Work on a subject begins, and the monitor shows how far it has come.
    Begins {
        subject: &'a str,
        plan: &'a Plan,
        monitor: &'a Arc<Monitor>,
    },
    /// What came of the inputs on which a solution failed before.
    Replayed { text: &'a str, passes: bool },
    /// One run has failed. Nothing has confirmed that yet, and the input has not been shrunk.
    SeemsToFail {
        subject: &'a str,
        input: &'a Case,
        failure: &'a Failure,
    },
    /// The check has ended with no failing input, though one was shown.
    Withdrawn,
}

pub type Listener<'a> = &'a (dyn Fn(News<'_>) + Sync);
