//! Says in plain words why a program failed.

use std::fs;

use crate::confinement::{check_moves, settings};
use crate::error::EnvironmentError;
use crate::language::{EXECUTABLE, Language};
use crate::limits::Limits;
use crate::{End, Program, Run, describe_end};
use banrye_engine::judge::compare::tokens;
use banrye_engine::judge::overflow::wrapped_width;
use banrye_engine::judge::verdict::{Failure, Verdict};
use banrye_engine::sync::locked;

const STDERR_LINES: usize = 10;
pub(super) const EMPTY_FILE: &str = "The file is empty. Was it saved?";

pub(super) fn ran_out_of_memory(run: &Run) -> bool {
    let mut signs = Language::all().filter_map(|language| language.rules.out_of_memory());
    signs.any(|sign| run.stderr.contains(sign))
}

/// Where in standard error the runtime names the fault, and what it says.
fn error_line(program: &Program, run: &Run) -> Option<(usize, String)> {
    let lines: Vec<&str> = run.stderr.lines().collect();
    program.language.rules.error_line(&lines)
}

/// The line of the source that standard error points at, innermost call first.
fn source_line(program: &Program, run: &Run) -> Option<String> {
    let rest = (program.language.rules).position(&run.stderr, &program.built.source_name)?;
    let number: usize = rest
        .split(|letter: char| !letter.is_ascii_digit())
        .next()?
        .parse()
        .ok()?;
    let line = program.source.lines().nth(number.checked_sub(1)?)?;
    Some(format!(
        "line {number}: {}",
        line.split_whitespace().collect::<Vec<_>>().join(" ")
    ))
}

pub(super) fn cause(program: &Program, run: &Run, limits: &Limits) -> String {
    if !matches!(run.end, End::Exited(_) | End::Signalled(_)) {
        return describe_end(run, limits);
    }
    let what = error_line(program, run).map_or_else(|| describe_end(run, limits), |(_, said)| said);
    match source_line(program, run) {
        Some(line) => format!("{what}\n{line}"),
        None => what,
    }
}

/// The end of standard error; or, where a long trace follows it, the line that names the fault.
pub(super) fn telling_part_of_stderr(program: &Program, run: &Run) -> String {
    let lines: Vec<&str> = run.stderr.trim_end().lines().collect();
    let tail = lines.len().saturating_sub(STDERR_LINES);
    let start = error_line(program, run)
        .filter(|_| !run.succeeded())
        .map_or(tail, |(at, _)| at.min(tail));
    let shown = lines[start..]
        .iter()
        .take(STDERR_LINES)
        .copied()
        .collect::<Vec<_>>()
        .join("\n");
    match &program.built.cached {
        Some(cached) => {
            let copy = cached.folder.join(&program.built.source_name);
            (shown.replace(&copy.display().to_string(), &program.name))
                .replace(&format!("{}/", cached.folder.display()), "")
        }
        None => shown,
    }
}

/// Makes a crash of an exception that ended a thread, after which runtimes exit with 0. Fails if
/// the run shows that this machine lacks a package, or that its confinement is too strict.
pub(super) fn interpret(program: &Program, run: &mut Run) -> Result<(), EnvironmentError> {
    let rules = program.language.rules;
    if run.succeeded() && rules.has_lost_a_thread(&run.stderr) {
        run.end = End::Exited(1);
    }
    if !run.succeeded() {
        check_moves(program.name.as_ref(), &run.stderr)?;
    }
    let missing = (program.built.runtime.as_ref().filter(|_| !run.succeeded()))
        .and_then(|runtime| rules.missing_package(&run.stderr, &runtime.path));
    missing.map_or(Ok(()), |(library, remedy)| {
        let file = program.name.clone().into();
        Err(EnvironmentError::MissingLibrary {
            file,
            library,
            remedy,
        })
    })
}

/// The JVM did not find a class that the build has, in a folder that is not all ASCII.
pub(super) fn foreign_path(program: &Program, run: &Run) -> Option<EnvironmentError> {
    let target = &program.built.target;
    let is_lost = program.language.is_jvm()
        && !run.succeeded()
        && run.stderr.contains("Could not find or load main class");
    (is_lost && !target.as_os_str().is_ascii())
        .then(|| EnvironmentError::ForeignPath(target.clone()))
}

/// The line in which a runtime says that it was refused something.
pub(super) fn complaint_of_refusal(run: &Run) -> Option<&str> {
    let signs = [
        "ermission denied",
        "peration not permitted",
        "AccessDenied",
        "EPERM",
        "is denied",
    ];
    (run.stderr.lines()).find(|line| signs.iter().any(|sign| line.contains(sign)))
}

/// A file that the program names in a call that opens one, and really tries to open.
fn local_file(program: &Program, run: &Run) -> Option<String> {
    let openers = ["open", "Open", "File", "ifstream", "Paths.get", "Path.of"];
    let lines = program
        .source
        .lines()
        .filter(|line| openers.iter().any(|opener| line.contains(opener)));
    let literals = lines.flat_map(|line| line.split(['"', '\'', '`']).skip(1).step_by(2));
    let mut names = literals
        .filter(|name| name.len() > 2 && !name.starts_with("/dev/") && !name.contains("utf"));
    if program.language.is_c_family() {
        // C fails silently, but a call that a macro removed leaves no name in the executable.
        let executable = fs::read(&program.built.target).ok()?;
        let is_compiled_in = |name: &&str| {
            executable
                .windows(name.len())
                .any(|window| window == name.as_bytes())
        };
        return names
            .filter(|name| name.contains('.'))
            .find(is_compiled_in)
            .map(str::to_owned);
    }
    let missing = [
        "FileNotFound",
        "ENOENT",
        "NoSuchFile",
        "No such file",
        "no such file",
    ];
    let complained = missing.iter().any(|sign| run.stderr.contains(sign));
    complained.then(|| {
        names
            .find(|name| run.stderr.contains(name))
            .unwrap_or("that is not there")
            .to_owned()
    })
}

pub(super) fn hints(program: &Program, run: &Run, answer: &[u8]) -> Vec<String> {
    let (right, given) = (tokens(answer).count(), tokens(&run.stdout).count());
    let surrounds_answer = || {
        let mut printed = tokens(&run.stdout);
        right > 0
            && given > right
            && tokens(answer).all(|token| printed.any(|other| other == token))
    };
    let is_answer = right == given && tokens(answer).eq(tokens(&run.stdout));
    let hint = if program.source.trim().is_empty() && program.language != EXECUTABLE {
        EMPTY_FILE.into()
    } else if !locked(&program.access.refusals).is_empty() {
        // The program's notes say what it was refused.
        return Vec::new();
    } else if let Some(line) = complaint_of_refusal(run).filter(|_| !settings().is_off) {
        format!(
            "It was refused something outside its scratch folder ({}). To permit that, pass --allow PATH.",
            line.trim()
        )
    } else if program.options.driven_source().is_some() && run.end == End::OverTime {
        // A judge that calls functions offers no faster runtime.
        return Vec::new();
    } else if let Some(name) = local_file(program, run) {
        format!(
            "It opens a local file {name}. Read standard input and print to standard output instead."
        )
    } else if let Some(hint) = program.language.rules.hint(&program.source, run) {
        hint
    } else if is_answer && matches!(run.end, End::Exited(1..)) && run.stderr.is_empty() {
        "The answer is right, but the exit status is not 0. Let `main` return 0.".into()
    } else if !run.succeeded() {
        return Vec::new();
    } else if given == 0 {
        "It prints nothing. Is the answer printed, and the output flushed?".into()
    } else if surrounds_answer() {
        "The right answer is there, with extra tokens around it. Remove prompts and debug prints."
            .into()
    } else if let Some(width) = wrapped_width(answer, &run.stdout) {
        format!(
            "The first wrong number is the right one wrapped to {width}. Look for an integer type that is too small."
        )
    } else if str::from_utf8(&run.stdout).is_err() {
        "It prints bytes that are not UTF-8, shown as \u{fffd}.".into()
    } else {
        return Vec::new();
    };
    vec![hint]
}

/// What to say when the confirming run ended otherwise.
pub(super) fn unrepeatable(verdict: Verdict, again: Option<&Failure>) -> String {
    if matches!(verdict, Verdict::TimeLimit | Verdict::MemoryLimit) && again.is_none() {
        return "This input is on the edge of the limit: a second run stayed within it.".into();
    }
    let second = match again {
        None => "gave the right answer".into(),
        Some(again) if again.verdict == Verdict::WrongAnswer => "gave another wrong answer".into(),
        Some(again) => format!("ended in {}", again.verdict),
    };
    format!(
        "The program does not repeat itself: a second run on this input {second}. \
         Look for uninitialised memory, randomness or the clock."
    )
}
