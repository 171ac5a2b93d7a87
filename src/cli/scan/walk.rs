//! Lists a repository's source files, one at a time.

use std::path::{Path, PathBuf};

use ignore::WalkBuilder;

use banrye_check::formats::problem_program::language_of;
use banrye_check::problem_number::{Numbered, number_of};
use banrye_check::task::function::is_function_style;
use banrye_check::usage_error::why_unnumbered;
use banrye_engine::search::plan::Shard;
use banrye_run::language::Language;

const SLOW_ON_PURPOSE: [&str; 3] = ["brute", "naive", "slow"];

pub(super) struct NumberedFile {
    pub path: PathBuf,
    pub language: Language,
    /// BOJ's. A function has none, and brings its problem with it.
    pub number: Option<u32>,
}

pub(super) struct Skip {
    pub path: PathBuf,
    pub why: String,
}

/// `None` for what is no source file, or is not in the only language wanted.
fn classify(path: PathBuf, only: Option<Language>) -> Option<Result<NumberedFile, Skip>> {
    let extension = path.extension()?.to_str()?.to_ascii_lowercase();
    // Judges take other languages too, and passing over them in silence would hide solutions.
    let language = match only {
        Some(only) => Ok(only.extensions.contains(&&*extension).then_some(only)?),
        None => language_of(&path)?,
    };
    if !path.is_file() {
        return None;
    }
    if let Ok(language) = language
        && is_function_style(&path)
    {
        let stem = path.file_stem()?.to_string_lossy().to_lowercase();
        let why = if SLOW_ON_PURPOSE.iter().any(|it| stem.starts_with(it)) {
            "its name suggests a brute force"
        } else {
            return Some(Ok(NumberedFile {
                path,
                language,
                number: None,
            }));
        };
        return Some(Err(Skip {
            path,
            why: why.into(),
        }));
    }
    let why = match (number_of(&path), language) {
        (
            Ok(Numbered {
                number,
                objection: Some(objection),
                ..
            }),
            Ok(_),
        ) => {
            format!("it may not be a solution of {number}: {objection}")
        }
        (Ok(found), Ok(language)) => {
            let number = Some(found.number);
            return Some(Ok(NumberedFile {
                path,
                language,
                number,
            }));
        }
        (Ok(_), Err(why)) => why,
        (Err(doubt), _) => why_unnumbered(&doubt),
    };
    Some(Err(Skip { path, why }))
}

/// One shard's files, in the order of their names, without hidden and git-ignored ones.
pub(super) fn sources(
    folder: &Path,
    only: Option<Language>,
    shard: Shard,
) -> impl Iterator<Item = Result<NumberedFile, Skip>> + Send {
    let walk = WalkBuilder::new(folder)
        .require_git(false)
        .sort_by_file_name(Ord::cmp)
        .build();
    let found = walk.filter_map(move |entry| match entry {
        Ok(entry) => classify(
            entry
                .path()
                .strip_prefix(".")
                .unwrap_or(entry.path())
                .into(),
            only,
        ),
        Err(error) => Some(Err(Skip {
            path: folder.into(),
            why: error.to_string(),
        })),
    });
    // Solutions and skips are dealt apart, so that every shard gets its share of the work.
    let mut dealt = [0, 0];
    found.filter(move |file| {
        let count = &mut dealt[usize::from(file.is_ok())];
        *count += 1;
        (*count - 1) % shard.count == shard.index
    })
}
