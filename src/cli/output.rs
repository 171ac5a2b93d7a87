//! Writes to standard output and error.

use std::io::{self, Write};
use std::sync::Mutex;

use anstyle::{AnsiColor, Style};
use indicatif::ProgressBar;

pub(super) use banrye_check::wording::{counted, grouped};
use banrye_engine::Error;
use banrye_engine::sync::locked;
use banrye_run::cannot;

pub(super) const GOOD: Style = AnsiColor::Green.on_default().bold();
pub(super) const BAD: Style = AnsiColor::Red.on_default().bold();
pub(super) const NOTICE: Style = AnsiColor::Yellow.on_default();
pub(super) const STRONG: Style = Style::new().bold();
pub(super) const FAINT: Style = Style::new().dimmed();

/// The progress bar, which makes way for whatever is printed.
pub(super) static BAR: Mutex<Option<ProgressBar>> = Mutex::new(None);

fn without_bar<T>(print: impl FnOnce() -> T) -> T {
    // Cloned, so that a blocked write does not keep the lock from the supervisor.
    let bar = locked(&BAR).clone().filter(|bar| !bar.is_hidden());
    match bar {
        Some(bar) => bar.suspend(print),
        None => print(),
    }
}

pub(super) fn paint(style: Style, text: impl std::fmt::Display) -> String {
    format!("{style}{text}{style:#}")
}

/// Someone else's text, with everything escaped that could steer a terminal or hide in one.
pub(super) fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for letter in text.chars() {
        let invisible = matches!(letter, '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}');
        match letter != '\n' && (letter.is_control() || invisible) {
            true => shown.extend(letter.escape_default()),
            false => shown.push(letter),
        }
    }
    shown
}

/// Whether anyone is still reading. A closed pipe is no error.
fn still_open(written: io::Result<()>) -> Result<bool, Error> {
    match written {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(false),
        other => other
            .map(|()| true)
            .map_err(cannot("write to standard output")),
    }
}

/// Writes data as it is, and tells whether anyone is still reading.
pub(super) fn write(bytes: &[u8]) -> Result<bool, Error> {
    let mut stdout = io::stdout().lock();
    still_open(without_bar(|| {
        stdout.write_all(bytes).and_then(|()| stdout.flush())
    }))
}

/// Prints a result, in colour where that is wanted.
pub(super) fn show(text: &str) -> Result<(), Error> {
    still_open(without_bar(|| writeln!(anstream::stdout(), "{text}"))).map(drop)
}

/// Prints to standard error, which has nowhere to report its own failure.
pub(super) fn tell(text: &str) {
    let _ = without_bar(|| writeln!(anstream::stderr(), "{text}"));
}
