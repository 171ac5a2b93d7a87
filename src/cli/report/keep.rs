//! Saves the input that a report shows: where the user asked, or in the cache if it is too long.

use std::path::{Path, PathBuf};

use super::abbreviate::can_be_typed;
use super::entry::Entry;
use banrye_check::formats::pairs::{forget_oldest, save_pair};
use banrye_check::task::corpus::stem_of_finding;
use banrye_engine::Error;
use banrye_run::cache_folder;

const MOST_IN_CACHE: usize = 50;

/// Returns the input's path, if it was saved.
pub(super) fn keep(entry: &Entry, chosen_folder: Option<&Path>) -> Result<Option<PathBuf>, Error> {
    let Some(input) = entry.input().map(|it| &it.text) else {
        return Ok(None);
    };
    // A doubtful input must not become a stored case, which would be held against anyone.
    let folder = match chosen_folder.filter(|_| entry.doubt().is_none()) {
        Some(folder) => folder.to_owned(),
        None if can_be_typed(input) => return Ok(None),
        None => cache_folder("findings").inspect(|folder| forget_oldest(folder, MOST_IN_CACHE))?,
    };
    let input = entry
        .arguments
        .as_ref()
        .map_or(&input[..], String::as_bytes);
    let failure = entry.finding().map(|it| &it.failure);
    let kind = failure.map_or("unanswered".into(), |it| it.verdict.to_string());
    let stem = stem_of_finding(&kind, input, &entry.about().tag);
    // An answer that is not UTF-8 has lost bytes as text, and would be held against right programs.
    let answer = (failure.and_then(|it| it.expected.as_ref()))
        .filter(|it| !it.contains(char::REPLACEMENT_CHARACTER))
        .map(|it| format!("{it}\n"));
    save_pair(&folder, &stem, input, answer.as_ref().map(String::as_bytes)).map(Some)
}
