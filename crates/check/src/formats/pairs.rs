//! Folders of inputs and answers: `CASE.in` with `CASE.out` (banrye, oj) or `CASE.ans` (Kattis).

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::error::FormatError;
use banrye_engine::Error;
use banrye_run::encoding::{as_sent, read_file};
use banrye_run::limits::MOST_BYTES;
use banrye_run::{cannot, sys};

/// Kattis packages nest groups of cases; the bound also ends a loop of links.
pub(super) const DEEPEST: usize = 6;
/// Where a Kattis package keeps what its validators must refuse.
const INVALID_FOLDERS: [&str; 3] = ["invalid_input", "invalid_answer", "invalid_output"];
const ANSWER_EXTENSIONS: [&str; 6] = ["ans", "out", "ANS", "OUT", "Ans", "Out"];

#[derive(Clone, Debug)]
pub struct PairFiles {
    pub input: PathBuf,
    pub answer: Option<PathBuf>,
}

pub(super) fn sorted_entries(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let listed =
        fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> =
        listed.map_err(cannot(format_args!("read the folder {}", folder.display())))?;
    // Hidden files include the `._CASE.in` that macOS leaves beside a real one.
    paths.retain(|path| {
        !path
            .file_name()
            .unwrap_or_default()
            .as_encoded_bytes()
            .starts_with(b".")
    });
    paths.sort();
    Ok(paths)
}

/// The file itself, or all the files in a folder and below it.
pub(super) fn files_below(path: &Path) -> Result<Vec<PathBuf>, Error> {
    let (mut files, mut pending) = (Vec::new(), vec![(path.to_owned(), DEEPEST)]);
    while let Some((path, depth)) = pending.pop() {
        if !path.is_dir() {
            files.push(path);
        } else if depth > 0 {
            pending.extend(sorted_entries(&path)?.into_iter().map(|it| (it, depth - 1)));
        }
    }
    Ok(files)
}

pub(super) fn file_names(folder: &Path) -> Result<Vec<String>, Error> {
    let files = sorted_entries(folder)?
        .into_iter()
        .filter(|path| path.is_file());
    Ok(files
        .filter_map(|path| Some(path.file_name()?.to_str()?.to_owned()))
        .collect())
}

/// The pairs in a folder and below it, by name. A folder without any is an error, unless it is
/// also where findings are saved.
pub fn find_pairs(folder: &Path, may_be_empty: bool) -> Result<Vec<PairFiles>, Error> {
    let mut pairs = Vec::new();
    if !may_be_empty || folder.exists() {
        collect_pairs(folder, DEEPEST, &mut pairs)?;
    }
    if pairs.is_empty() && !may_be_empty {
        return Err(FormatError::NoPairs(folder.into()).into());
    }
    Ok(pairs)
}

fn collect_pairs(folder: &Path, depth: usize, pairs: &mut Vec<PairFiles>) -> Result<(), Error> {
    let has_extension = |path: &Path, wanted| {
        path.extension()
            .is_some_and(|it| it.eq_ignore_ascii_case(wanted))
    };
    for path in sorted_entries(folder)? {
        if path.is_dir() {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let invalid = INVALID_FOLDERS.contains(&name.trim_end_matches('s'));
            if depth > 0 && !invalid {
                collect_pairs(&path, depth - 1, pairs)?;
            }
        } else if has_extension(&path, "in") {
            let answers = ANSWER_EXTENSIONS.map(|extension| path.with_extension(extension));
            pairs.push(PairFiles {
                answer: answers.into_iter().find(|answer| answer.is_file()),
                input: path,
            });
        }
    }
    Ok(())
}

/// banrye names an input that it saves after its hash, so an edit shows.
fn is_as_saved(path: &Path, content: &[u8]) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.contains(&blake3::hash(content).to_hex()[..8])
}

/// A finding comes back byte for byte. A file that someone wrote or edited is read leniently.
pub fn read_case_file(path: &Path) -> Result<Vec<u8>, Error> {
    let content = read_file(path, MOST_BYTES)?;
    Ok(match is_as_saved(path, &content) {
        true => content,
        false => as_sent(content),
    })
}

/// Stores a pair as `STEM.in` and `STEM.out`, and returns the input's path. Each file appears
/// whole or not at all, and any other file under that name is left alone: the stem gets a number.
pub fn save_pair(
    folder: &Path,
    stem: &str,
    input: &[u8],
    answer: Option<&[u8]>,
) -> Result<PathBuf, Error> {
    let save = || -> io::Result<PathBuf> {
        fs::create_dir_all(folder)?;
        for attempt in 1u64.. {
            let name = if attempt == 1 {
                stem.to_owned()
            } else {
                format!("{stem}-{attempt}")
            };
            let (input_path, answer_path) = (
                folder.join(format!("{name}.in")),
                folder.join(format!("{name}.out")),
            );
            if !is_free_for(&input_path, input, answer) {
                continue;
            }
            // The answer goes first, since an input alone would already count as a case.
            let answered = answer.map_or(Ok(true), |answer| create(&answer_path, answer))?;
            if answered && create(&input_path, input)? {
                return Ok(input_path);
            }
        }
        Err(io::ErrorKind::AlreadyExists.into())
    };
    save().map_err(cannot(format_args!("save a case in {}", folder.display())))
}

/// Whether every file that would be read as a part of this pair is missing, or is that part.
fn is_free_for(input_path: &Path, input: &[u8], answer: Option<&[u8]>) -> bool {
    let is_missing_or = |extension: &&str, content: Option<&[u8]>| {
        let path = input_path.with_extension(extension);
        path.symlink_metadata().is_err()
            || (path.is_file() && fs::read(path).is_ok_and(|other| Some(&*other) == content))
    };
    let keeps_its_answer = answer.is_none() && input_path.exists();
    (["in", "IN", "In"].iter()).all(|it| is_missing_or(it, Some(input)))
        && (keeps_its_answer || ANSWER_EXTENSIONS.iter().all(|it| is_missing_or(it, answer)))
}

/// Creates the file unless it exists, and tells whether it now holds this content.
pub(crate) fn create(path: &Path, content: &[u8]) -> io::Result<bool> {
    let mut builder = tempfile::Builder::new();
    sys::open_to_all(&mut builder);
    let mut file = builder.tempfile_in(path.parent().unwrap_or(Path::new(".")))?;
    file.write_all(content)?;
    match file.persist_noclobber(path) {
        Ok(_) => Ok(true),
        Err(refused) if refused.error.kind() == io::ErrorKind::AlreadyExists => {
            Ok(fs::read(path).is_ok_and(|other| other == content))
        }
        Err(refused) => Err(refused.error),
    }
}

/// Removes all but the newest pairs of a folder that banrye keeps for itself, if it saved them.
pub fn forget_oldest(folder: &Path, kept: usize) {
    let mut pairs = find_pairs(folder, true).unwrap_or_default();
    pairs.retain(|pair| pair.input.parent() == Some(folder));
    pairs.sort_by_cached_key(|pair| pair.input.metadata().and_then(|file| file.modified()).ok());
    for PairFiles { input, answer } in pairs.into_iter().rev().skip(kept) {
        if fs::read(&input).is_ok_and(|text| is_as_saved(&input, &text)) {
            for path in answer.iter().chain([&input]) {
                let _ = fs::remove_file(path);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stray_file_is_never_paired_with_a_new_one() {
        for stray in ["a.out", "a.ans", "a.OUT", "a.in", "a.IN"] {
            for answer in [None, Some(&b"2\n"[..])] {
                let folder = tempfile::tempdir().unwrap();
                let folder = folder.path();
                fs::write(folder.join(stray), "mine").unwrap();
                for _again in 0..2 {
                    let saved = save_pair(folder, "a", b"1\n", answer).unwrap();
                    assert_eq!(saved, folder.join("a-2.in"), "{stray}");
                }
                assert_eq!(fs::read(folder.join(stray)).unwrap(), b"mine");
                let files = sorted_entries(folder).unwrap().len();
                assert_eq!(files, 2 + usize::from(answer.is_some()));
            }
        }
    }

    #[test]
    fn only_pairs_that_banrye_named_are_forgotten() {
        let folder = tempfile::tempdir().unwrap();
        let folder = folder.path();
        for stem in ["mine", &blake3::hash(b"1\n").to_hex()[..12]] {
            save_pair(folder, stem, b"1\n", Some(b"2\n")).unwrap();
        }
        forget_oldest(folder, 0);
        assert_eq!(file_names(folder).unwrap(), ["mine.in", "mine.out"]);
    }
}
