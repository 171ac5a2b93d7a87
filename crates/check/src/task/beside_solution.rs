//! Gives a loose problem what lies beside its solution: saved samples, and rules that were drafted
//! or can be guessed from those.

use std::path::Path;
use std::thread;

use super::given_parts::GivenParts;
use crate::formats::description::{ConstraintsSource, Description};
use crate::formats::pairs::read_case_file;
use crate::formats::samples::{self, Found, Samples, folder_of};
use crate::formats::tool_settings::ToolSettings;
use crate::jury::brute_force::with_brute_force;
use crate::listener::{Listener, News};
use crate::usage_error::UsageError;
use crate::wording::counted;
use banrye_engine::Error;
use banrye_rules::guess::Guess;
use banrye_run::{BuildOptions, build_draft};

pub const RULES_FILE: &str = "constraints.txt";
pub const MISREAD: &str = "The brute force crashes or runs out of input on most inputs of these rules, so they are probably wrong. Correct them, and pass them with --input.";

/// What the user gave along with a solution.
#[derive(Clone, Copy)]
pub struct Given<'a> {
    pub parts: &'a GivenParts,
    /// The folder with the samples.
    pub samples: Option<&'a Path>,
    pub has_corpus: bool,
    pub names_a_case: bool,
}

/// `named` is a solution, or a folder. If they are not `needed`, doubtful samples are left out.
pub fn samples_for(
    named: &Path,
    chosen: Option<&Path>,
    helpers: &[&Path],
    are_needed: bool,
    listener: Listener<'_>,
) -> Result<Option<Samples>, Error> {
    if let Some(folder) = chosen {
        let found = samples::in_folder(folder)?.or_else(|| samples::pairs_in(folder));
        return Ok(Some(found.ok_or(UsageError::NoSamples(folder.into()))?));
    }
    if named.is_dir() {
        return samples::in_folder(named);
    }
    match samples::find(named, helpers)? {
        Found::Samples(samples) => Ok(Some(*samples)),
        Found::Contested { place, neighbour } => {
            let doubt = UsageError::WhoseSamples { place, neighbour };
            if are_needed {
                return Err(doubt.into());
            }
            listener(News::Remark(&format!("No samples are run: {doubt}.")));
            Ok(None)
        }
        Found::Nothing => Ok(None),
    }
}

pub fn inputs_of(samples: &Samples) -> Result<Vec<Vec<u8>>, Error> {
    samples
        .pairs
        .iter()
        .map(|it| read_case_file(&it.input))
        .collect()
}

/// As an option to paste and edit.
pub fn as_option(rules: &str) -> String {
    format!("--input {}", shlex::try_quote(rules).unwrap_or_default())
}

/// Returns the samples, which must outlive the search, and the guess if it made one.
pub fn add_to(
    parts: &mut Description,
    solution: &Path,
    given: Given<'_>,
    listener: Listener<'_>,
) -> Result<Option<(Samples, Option<Guess>)>, Error> {
    let (chosen, names_a_case) = (given.samples, given.names_a_case);
    let tell = |text: &str| listener(News::Remark(text));
    let helpers = given.parts.helpers().map(|it| Some(&*it.1?.path));
    let helpers = Vec::from_iter(helpers.into_iter().flatten());
    let mut wants_rules = parts.constraints.is_none()
        && parts.generators.is_empty()
        && parts.validator.is_none()
        && (!given.has_corpus || chosen.is_some());

    let drafted = folder_of(solution).join(RULES_FILE);
    let rules = ConstraintsSource::GivenFile(drafted.clone());
    let is_unchecked = || rules.text().map(|(_, is_guessed)| is_guessed);
    // The user's own case is held to rules that were checked, but never to a guess.
    if wants_rules && drafted.is_file() && !(names_a_case && is_unchecked()?) {
        match samples::neighbour(solution, &helpers) {
            Some(neighbour) => tell(&format!(
                "{RULES_FILE} is left out, since it may be for {neighbour}; name it with --constraints."
            )),
            None => {
                tell(&format!("Taking the rules in {}.", drafted.display()));
                (parts.constraints, wants_rules) = (Some(rules), false);
            }
        }
    }
    wants_rules &= !names_a_case;
    let Some(samples) = samples_for(solution, chosen, &helpers, wants_rules, listener)? else {
        return Ok(None);
    };
    take_settings(parts, &samples.settings, listener)?;
    if parts.interactor.is_some() && chosen.is_none() {
        if !samples.pairs.is_empty() {
            tell(
                "No samples are run, as those of an interactive problem show a dialogue; name a folder of the interactor's inputs with --samples.",
            );
        }
        return Ok(None);
    }
    let count = counted(samples.pairs.len() as u64, "sample");
    let place = samples.place.strip_prefix(".").unwrap_or(&samples.place);
    tell(&match place.to_string_lossy() {
        place if place.is_empty() => format!("Taking {count} from this folder."),
        place => format!("Taking {count} from {place}."),
    });
    for file in &samples.unused {
        tell(&format!(
            "{file} is not used: an answer needs the name of its input, with `out` or `ans` for `in`, and an input has only one."
        ));
    }
    parts.samples.clone_from(&samples.pairs);
    if parts.special_judge && parts.references.is_empty() {
        parts.samples.iter_mut().for_each(|it| it.answer = None);
    }
    if !wants_rules {
        return Ok(Some((samples, None)));
    }
    let inputs = inputs_of(&samples)?;
    let guess = thread::scope(|scope| {
        // The search finds this build in the cache, so the solution need not wait for the brute force.
        let options = BuildOptions {
            warm: !parts.fresh,
            testlib_folder: parts.testlib_folder.clone(),
            ..BuildOptions::default()
        };
        let _ = thread::Builder::new()
            .spawn_scoped(scope, move || drop(build_draft(solution, &options)));
        with_brute_force(parts, |it| Guess::tested(&inputs, it))
    });
    let guess = guess.ok_or(UsageError::NoGuess)?;
    let rules = guess.text();
    let option = as_option(&rules);
    listener(News::Guess(&format!("Guessing the rules:  {option}")));
    listener(News::Remark(&beside_sample(&guess)));
    if guess.is_misread {
        listener(News::Guess(MISREAD));
    }
    parts.constraints = Some(ConstraintsSource::Guessed(rules));
    Ok(Some((samples, Some(guess))))
}

/// A few lines of a sample, each with the guess about it, so that a wrong one is easy to see.
fn beside_sample(guess: &Guess) -> String {
    const MOST_LINES: usize = 8;
    const WIDEST: usize = 30;
    let mut lines = guess.beside_sample();
    let is_cut = lines.len() > MOST_LINES;
    // The line that first shows a name has its range, and comes before those that repeat it.
    let mut spare = MOST_LINES.saturating_sub(lines.iter().filter(|it| it.1.contains(':')).count());
    for line in lines.iter_mut().filter(|it| is_cut && !it.1.contains(':')) {
        match spare {
            0 => *line = ("…", String::new()),
            _ => spare -= 1,
        }
    }
    lines.dedup_by(|one, other| one.0 == "…" && one == other);
    let width = lines
        .iter()
        .map(|it| it.0.len().min(WIDEST))
        .max()
        .unwrap_or(0);
    let shown = lines
        .iter()
        .map(|(line, label)| match line.chars().nth(WIDEST) {
            Some(_) => format!("  {line:.0$}… │ {label}", WIDEST - 1),
            None => format!("  {line:width$} │ {label}"),
        });
    Vec::from_iter(shown).join("\n")
}

/// What the user gave comes before what the tool has saved.
fn take_settings(
    parts: &mut Description,
    settings: &ToolSettings,
    listener: Listener<'_>,
) -> Result<(), Error> {
    if settings.is_interactive && parts.interactor.is_none() {
        return Err(UsageError::NoInteractor.into());
    }
    if let Some(time) = settings.time_limit {
        (parts.limits.time, parts.limits.has_allowances) = (time, settings.is_boj);
    }
    parts.limits.memory_mb = settings.memory_limit_mb.unwrap_or(parts.limits.memory_mb);
    (parts.tolerance, parts.comparison) = (settings.tolerance, settings.comparison);
    let is_judged = parts.checker.is_some() || parts.interactor.is_some();
    match settings.checker.clone().filter(|_| !is_judged) {
        Some(Ok(checker)) => {
            listener(News::Remark(&format!(
                "Taking the checker {}.",
                checker.name
            )));
            parts.checker = Some(checker);
        }
        Some(Err(command)) => {
            listener(News::Guess(&format!(
                "Your tool judges this problem with `{command}`, which is no program that banrye can find, so no output can be called wrong. Name it with --checker."
            )));
            parts.special_judge = true;
        }
        None => {}
    }
    Ok(())
}
