//! What a contestant's tool has saved of how a problem is judged.

use std::path::Path;
use std::time::Duration;

use serde_json::Value;

use super::problem_program::SourceFile;
use banrye_engine::judge::compare::{Comparison, KattisFlags};
use banrye_run::language::Language;

#[derive(Default)]
pub struct ToolSettings {
    pub time_limit: Option<Duration>,
    pub memory_limit_mb: Option<u64>,
    /// Whether the limits are BOJ's, which alone gives slower languages more.
    pub is_boj: bool,
    pub tolerance: Option<f64>,
    /// For an error that is only absolute, only relative, or not the same for both.
    pub comparison: Option<Comparison>,
    /// The error is the checker as the tool has it, if it is no file that banrye can run.
    pub checker: Option<Result<SourceFile, String>>,
    pub is_interactive: bool,
}

fn milliseconds(value: &Value) -> Option<Duration> {
    let time = Duration::try_from_secs_f64(value.as_f64()? / 1000.0);
    time.ok().filter(|it| !it.is_zero())
}

impl ToolSettings {
    /// `folder` is the solution's.
    pub(super) fn of_cph(problem: &Value, folder: &Path) -> Self {
        let path = problem["customCheckerPath"].as_str().map(str::trim);
        let checker = |path: &str| {
            let words = [path, "$INPUT", "$ACTUAL_OUTPUT"].map(String::from);
            checker_in(&words, folder).ok_or_else(|| path.to_owned())
        };
        Self {
            time_limit: milliseconds(&problem["timeLimit"]),
            memory_limit_mb: problem["memoryLimit"].as_u64().filter(|&it| it > 0),
            is_boj: (problem["url"].as_str()).is_some_and(|it| it.contains("acmicpc.net")),
            checker: path.filter(|it| !it.is_empty()).map(checker),
            is_interactive: problem["interactive"] == true,
            ..Self::default()
        }
    }

    /// `package` is the folder with the `Cargo.toml`, from which a checker's command is run.
    pub(super) fn of_cargo_compete(suite: &Value, package: &Path) -> Self {
        let errors =
            ["absolute_error", "relative_error"].map(|it| suite["match"]["Float"][it].as_f64());
        let checker = |command: &str| {
            let words = shlex::split(command).unwrap_or_default();
            checker_in(&words, package).ok_or_else(|| command.trim().to_owned())
        };
        Self {
            time_limit: (suite["timelimit"].as_str())
                .and_then(|it| humantime::parse_duration(it).ok()),
            checker: suite["match"]["Checker"]["cmd"].as_str().map(checker),
            is_interactive: suite["type"] == "Interactive",
            ..Self::allowing(errors)
        }
    }

    pub(super) fn of_atcoder_tools(metadata: &Value) -> Self {
        let judge = &metadata["judge"];
        let error = judge["diff"]
            .as_f64()
            .filter(|_| judge["judge_type"] == "decimal");
        let errors =
            ["relative", "absolute"].map(|only| error.filter(|_| judge["error_type"] != only));
        Self {
            time_limit: milliseconds(&metadata["timeout_ms"]),
            ..Self::allowing(errors)
        }
    }

    fn allowing([absolute, relative]: [Option<f64>; 2]) -> Self {
        let flags = KattisFlags::with_errors(absolute, relative);
        Self {
            tolerance: absolute.filter(|_| absolute == relative),
            comparison: (absolute != relative).then_some(Comparison::Kattis(flags)),
            ..Self::default()
        }
    }
}

/// A command that is one program, perhaps after its interpreter, and plain arguments.
fn checker_in(words: &[String], folder: &Path) -> Option<SourceFile> {
    let file = |word: &String| {
        let at_home = word
            .strip_prefix("~/")
            .and_then(|it| Some(std::env::home_dir()?.join(it)));
        Some(at_home.unwrap_or_else(|| folder.join(word))).filter(|it| it.is_file())
    };
    let source = |word| file(word).filter(|it| Language::by_extension(it).is_some());
    let (path, arguments) = match words {
        [_, second, rest @ ..] if let Some(path) = source(second) => (path, rest),
        [first, rest @ ..] => (file(first)?, rest),
        [] => return None,
    };
    let argument = |word: &String| match &*word.replace(['{', '}'], "") {
        "$INPUT" => Some("{input}".into()),
        "$ACTUAL_OUTPUT" => Some("{output}".into()),
        "$EXPECTED_OUTPUT" => Some("{answer}".into()),
        _ => Some(word.clone()).filter(|it| !it.contains(['$', '|', '&', ';', '<', '>', '`'])),
    };
    let arguments = arguments.iter().map(argument).collect::<Option<_>>()?;
    Some(SourceFile::loose(
        path.strip_prefix(".").unwrap_or(&path),
        arguments,
    ))
}
