//! Saves a finding: where the user asked, or in the cache if it is too long to show.

use std::path::Path;

use super::abbreviate::can_be_typed;
use super::entry::Fault;
use banrye_check::formats::pairs::{forget_oldest, save_pair};
use banrye_check::task::corpus::stem_of_finding;
use banrye_engine::Error;
use banrye_run::cache_folder;

const MOST_IN_CACHE: usize = 50;

pub(super) fn keep(
    fault: &mut Fault,
    tag: &str,
    chosen_folder: Option<&Path>,
) -> Result<(), Error> {
    let input = &fault.input.text;
    let folder = match chosen_folder {
        Some(folder) => folder.to_owned(),
        None if can_be_typed(input) => return Ok(()),
        None => cache_folder("findings").inspect(|folder| forget_oldest(folder, MOST_IN_CACHE))?,
    };
    let stem = stem_of_finding(fault.failure.verdict, input, tag);
    let answer = fault
        .failure
        .expected
        .as_ref()
        .map(|answer| format!("{answer}\n"));
    fault.saved = Some(save_pair(
        &folder,
        &stem,
        input,
        answer.as_ref().map(String::as_bytes),
    )?);
    Ok(())
}
