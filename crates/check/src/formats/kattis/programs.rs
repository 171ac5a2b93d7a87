//! A package's programs, each a file or a folder.

use std::path::{Path, PathBuf};

use crate::formats::ledger::Ledger;
use crate::formats::pairs::sorted_entries;
use crate::formats::problem_program::{SourceFile, language_of};
use banrye_engine::Error;
use banrye_run::encoding::{decode, read_file};
use banrye_run::language::Language;
use banrye_run::limits::MB;

pub(super) fn source(path: &Path) -> String {
    decode(&read_file(path, MB).unwrap_or_default())
}

fn language(path: &Path) -> Option<Result<Language, String>> {
    let is_python_2 = |line: &str| line.starts_with("#!") && line.contains("python2");
    Some(
        match path.extension()?.to_str()? {
            "C" => Language::named("cpp"),
            "py3" | "cpy" => Language::named("python"),
            "py" if source(path).lines().take(1).any(is_python_2) => {
                Err("banrye cannot run Python 2".into())
            }
            "viva" => Err("banrye cannot run .viva files".into()),
            _ => language_of(path)?,
        }
        .map(Language::as_in_folders),
    )
}

/// The programs in a folder of the package, which need not exist.
pub(super) fn programs_in(ledger: &mut Ledger, folder: &str) -> Result<Vec<SourceFile>, Error> {
    let names = names_in(&ledger.home, folder)?;
    let programs = names.iter().map(|name| program(ledger, name, None));
    programs.filter_map(Result::transpose).collect()
}

/// Paths from the package's own folder.
pub(super) fn names_in(home: &Path, folder: &str) -> Result<Vec<String>, Error> {
    let path = home.join(folder);
    let entries = if path.is_dir() {
        sorted_entries(&path)?
    } else {
        Vec::new()
    };
    let names = entries.iter().filter_map(|path| path.file_name()?.to_str());
    Ok(names
        .filter(|name| !name.starts_with('-') && !name.ends_with(".disabled"))
        .map(|name| format!("{folder}/{name}"))
        .collect())
}

/// Claims a program. `None` for what is none, such as a header, a backup or a compiled file.
pub(super) fn program(
    ledger: &mut Ledger,
    name: &str,
    entry: Option<&str>,
) -> Result<Option<SourceFile>, Error> {
    let found = find(&ledger.home, name, entry)?;
    Ok(found.inspect(|_| ledger.claim(name)))
}

fn find(home: &Path, name: &str, entry: Option<&str>) -> Result<Option<SourceFile>, Error> {
    let path = home.join(name);
    if path.extension().is_some_and(|it| it == "ctd") && path.is_file() {
        let name = name.into();
        return Ok(Some(SourceFile {
            name,
            ..SourceFile::loose(&path, Vec::new())
        }));
    }
    if !path.is_dir() {
        let language = language(&path).filter(|_| path.exists());
        return Ok(language.map(|language| SourceFile::new(name, path, language)));
    }
    let refused = |why: &str| Ok(Some(SourceFile::new(name, path.clone(), Err(why.into()))));
    if ["build", "run"]
        .iter()
        .any(|script| path.join(script).is_file())
    {
        return refused("banrye does not run `build` and `run` scripts");
    }
    let files = sorted_entries(&path)?;
    if let [script] = &files[..]
        && script.extension().is_some_and(|it| it == "ctd")
    {
        let name = name.into();
        return Ok(Some(SourceFile {
            name,
            ..SourceFile::loose(script, Vec::new())
        }));
    }
    let files = files.into_iter();
    let mut sources: Vec<(PathBuf, _)> = files
        .filter_map(|file| Some((file.clone(), language(&file)?)))
        .collect();
    let Some((_, language)) = sources.first().cloned() else {
        return Ok(None);
    };
    if let Some(entry) = entry {
        let entry = entry
            .rsplit_once(".py")
            .map_or(entry.trim_end_matches("Kt"), |it| it.0);
        sources.retain(|(file, _)| {
            file.file_stem().is_some_and(|it| it == entry) || file.ends_with(entry)
        });
    } else if sources.iter().any(|it| it.1 != language) {
        return refused("its files are in several languages");
    } else if language.as_ref().is_ok_and(Language::is_c_family) {
        let all: String = sources.iter().map(|(file, _)| source(file)).collect();
        let is_included = |file: &Path| {
            all.contains(&format!(
                "\"{}\"",
                file.file_name().unwrap_or_default().display()
            ))
        };
        sources.retain(|(file, _)| !is_included(file));
        if sources.len() > 1 {
            return refused("banrye does not link several C or C++ files");
        }
    } else if sources.len() > 1 {
        let is_main = |file: &Path| {
            let stem = file.file_stem().unwrap_or_default();
            stem.eq_ignore_ascii_case("main") || stem == "__main__"
        };
        let has_main = sources.iter().any(|(file, _)| is_main(file));
        sources.retain(|(file, _)| {
            if has_main {
                is_main(file)
            } else {
                source(file).contains(" main(")
            }
        });
    }
    match &sources[..] {
        [(file, language)] => Ok(Some(SourceFile::new(name, file.clone(), language.clone()))),
        _ => refused("banrye cannot tell which file is its entry point"),
    }
}
