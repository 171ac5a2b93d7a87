//! The command line. Only this module prints.

mod archive;
mod args;
mod check;
mod checker_draft;
mod compare_accepted;
mod confinement;
mod draft;
mod function;
mod generate;
mod list;
mod news;
mod output;
mod progress;
mod report;
mod scan;
mod solve;
mod stress;
mod supervisor;
mod tests_command;
mod values;
mod verify;
mod verify_package;
mod watch;

use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use clap::{CommandFactory, Parser};

use args::{Archive, Arguments, Command};
use banrye_check::jury::error::FileError;
use banrye_engine::Error;
use banrye_engine::search::monitor::Monitor;
use banrye_run::Worth;
use banrye_run::sys::INTERRUPTED;

/// The exit statuses, which scripts depend on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Status {
    NoFault = 0,
    Fault = 1,
    CannotRun = 2,
    Broken = 3,
    Inconclusive = 4,
    Interrupted = 130,
}

/// The body of the `banrye` binary, which must call it on its main thread.
#[doc(hidden)]
pub fn run_command_line() -> ExitCode {
    start_logging();
    let Arguments { command, confining } =
        Arguments::parse_from(solve::with_inputs_last(std::env::args_os().collect()));
    // `solve` may be blocked on standard input, and has no summary to wait for.
    let grace = Duration::from_millis(if matches!(command, Command::Solve(_)) {
        200
    } else {
        5000
    });
    let work = move || {
        let status = conclude(confining.apply().and_then(|()| execute(&command)));
        if matches!(command, Command::Check(_) | Command::Stress(_)) {
            progress::make_build_aids(Worth::Repeated);
        }
        status
    };
    ExitCode::from(supervisor::supervise(grace, work) as u8)
}

fn execute(command: &Command) -> Result<Status, Error> {
    if let Command::Check(args::Check { running, .. })
    | Command::Stress(args::Stress { running, .. })
    | Command::Scan(args::Scan { running, .. }) = command
        && let Some(flags) = &running.flags
    {
        banrye_run::language::share_include_folders(&flags.words);
    }
    match command {
        Command::Check(arguments) => check::run(arguments),
        Command::Stress(arguments) => stress::run(arguments),
        Command::Draft(arguments) => draft::run(arguments).map(|()| Status::NoFault),
        Command::Scan(arguments) => scan::run(arguments),
        Command::Archive(Archive::Fetch { url }) => {
            archive::fetch(url.as_deref()).map(|()| Status::NoFault)
        }
        Command::Verify(arguments) => verify::run(arguments),
        Command::Tests(arguments) => tests_command::run(arguments),
        Command::Solve(arguments) => solve::run(arguments).map(|()| Status::NoFault),
        Command::Gen(arguments) => generate::run(arguments).map(|()| Status::NoFault),
        Command::List => list::run().map(|()| Status::NoFault),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(*shell, &mut Arguments::command(), "banrye", &mut script);
            output::write(&script).map(|_| Status::NoFault)
        }
    }
}

fn conclude(result: Result<Status, Error>) -> Status {
    progress::end();
    let error = match result {
        Ok(status) => return status,
        Err(error) => error,
    };
    let (status, label) = match &error {
        Error::Problem(_) if matches!(error.cause(), Some(FileError::NoChecker { .. })) => {
            (Status::CannotRun, "error")
        }
        Error::Problem(_)
            if matches!(error.cause(), Some(FileError::StoredAnswerDiffers { .. })) =>
        {
            (Status::Broken, "two answers differ")
        }
        Error::Problem(_) => (Status::Broken, "the problem is broken"),
        Error::Interrupted => (Status::Interrupted, "interrupted"),
        Error::CannotRun(_) => (Status::CannotRun, "error"),
    };
    let message = output::printable(&error.to_string());
    output::tell(&format!("{}: {message}", output::paint(output::BAD, label)));
    status
}

fn new_monitor() -> Arc<Monitor> {
    Arc::new(Monitor::interrupted_by(&INTERRUPTED))
}

/// `BANRYE_LOG=debug` says why a search restarts or an input is dropped, and `trace` says more.
fn start_logging() {
    let Some(wanted) = std::env::var_os("BANRYE_LOG").filter(|wanted| !wanted.is_empty()) else {
        return;
    };
    let level = wanted
        .to_string_lossy()
        .parse()
        .unwrap_or(tracing::Level::DEBUG);
    let logger = tracing_subscriber::fmt().with_timer(tracing_subscriber::fmt::time::uptime());
    // Only a second logger can fail to start.
    let _ = logger
        .with_max_level(level)
        .with_writer(std::io::stderr)
        .try_init();
}
