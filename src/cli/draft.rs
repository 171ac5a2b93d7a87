//! `banrye draft`.

use std::path::Path;

use super::args::Draft;
use super::checker_draft;
use super::output::{self, printable};
use banrye_check::formats::loose;
use banrye_check::formats::samples::{folder_of, save_rules};
use banrye_check::jury::brute_force::with_brute_force;
use banrye_check::task::beside_solution::{MISREAD, RULES_FILE, inputs_of, samples_for};
use banrye_check::task::function;
use banrye_check::usage_error::UsageError;
use banrye_engine::Error;
use banrye_rules::guess::{Guess, Statement, UNSURE};
use banrye_run::cannot;
use banrye_run::encoding::{decode, read_file};
use banrye_run::language::Language;
use banrye_run::limits::MB;

pub(super) fn run(arguments: &Draft) -> Result<(), Error> {
    let named = &arguments.solution;
    (named.metadata()).map_err(cannot(format_args!("open {}", named.display())))?;
    let folder = if named.is_dir() {
        named
    } else {
        folder_of(named)
    };
    if arguments.checker {
        return write_checker(arguments, folder);
    }
    let rules = match function::draft(named)? {
        Some(rules) => rules,
        None => of_program(arguments)?,
    };
    save(folder, &rules)
}

fn of_program(arguments: &Draft) -> Result<String, Error> {
    let named = &arguments.solution;
    let text = |path: &Path| read_file(path, 2 * MB).map(|bytes| decode(&bytes));
    let statement = arguments.statement.as_deref().map(text).transpose()?;
    let statement = statement.as_deref().map(Statement::read);

    let saved = samples_for(
        named,
        arguments.samples.as_deref(),
        Option::as_slice(&arguments.reference.as_ref().map(|it| &*it.path)),
        true,
        &super::news::show,
    )?;
    let mut inputs = saved.as_ref().map_or(Ok(Vec::new()), inputs_of)?;
    if inputs.is_empty() {
        inputs.extend(
            statement
                .iter()
                .flat_map(Statement::samples)
                .map(|it| it.clone().into()),
        );
    }
    if inputs.is_empty() {
        return Err(UsageError::NoSamples(named.clone()).into());
    }
    let mut parts = loose::read(named, std::iter::empty());
    parts.references.extend(arguments.reference.clone());
    let guess = with_brute_force(&parts, |brute_force| {
        if let Some(unbuilt) = arguments
            .reference
            .as_ref()
            .filter(|_| brute_force.is_none())
        {
            let name = printable(&unbuilt.name);
            output::tell(&format!(
                "{name} cannot be built, so the guess is not tested on it; `banrye stress` says why."
            ));
        }
        match &statement {
            Some(statement) => statement.draft(&inputs, brute_force),
            None => Guess::tested(&inputs, brute_force),
        }
    });
    if guess.as_ref().is_some_and(|it| it.is_misread) {
        output::tell(MISREAD);
    }
    // A statement can be misread with no sign of it, so only its reader can vouch for the rules.
    Ok(format!(
        "{UNSURE} until you have checked every line, and added any promise that is missing\n{}",
        guess.ok_or(UsageError::NoGuess)?.file()
    ))
}

fn save(folder: &Path, rules: &str) -> Result<(), Error> {
    output::show(&printable(rules.trim_end()))?;
    let path = folder.join(RULES_FILE);
    if !save_rules(&path, rules)? {
        return Err(UsageError::RulesExist(path).into());
    }
    let path = printable(&path.to_string_lossy());
    output::tell(&format!(
        "Wrote {path}, which `banrye stress` uses. Check it against the statement and delete each `{UNSURE}` comment; till then a finding is doubtful."
    ));
    Ok(())
}

fn write_checker(arguments: &Draft, folder: &Path) -> Result<(), Error> {
    let files = folder.read_dir().into_iter().flatten().flatten();
    let mut sources = Vec::from_iter(files.map(|it| it.path()));
    sources.retain(|it| Language::by_extension(it).is_some());
    let is_brute_force = |path: &Path| {
        let name = path
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .to_lowercase();
        ["brute", "naive", "slow"]
            .iter()
            .any(|it| name.contains(it))
    };
    let own = arguments.solution.file_name();
    sources.sort_by_key(|it| (!is_brute_force(it), it.file_name() != own, it.clone()));
    let model = (arguments.reference.as_ref().map(|it| &it.path)).or(sources.first());
    let (name, text) = checker_draft::in_language_of(model.unwrap_or(&arguments.solution));
    let path = folder.join(name);
    if !save_rules(&path, &text)? {
        return Err(UsageError::CheckerExists(path).into());
    }
    let path = printable(&path.to_string_lossy());
    output::tell(&format!(
        "Wrote {path}, which judges nothing until you fill it in. Then pass --checker {path} to `banrye stress`."
    ));
    Ok(())
}
