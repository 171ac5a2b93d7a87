//! One reader for each way to lay out a problem's files. Each gives the same `Description`.

pub mod description;
pub mod error;
pub mod function;
pub mod groups;
mod kattis;
pub mod ledger;
pub mod links;
pub mod loose;
pub mod package;
pub mod pairs;
mod polygon;
pub mod problem_program;
pub mod samples;
pub mod submission;
pub mod test_writer;
mod testcase_ac;
pub mod tool_settings;
mod yaml;

use std::path::Path;

use banrye_engine::Error;
use description::Description;

/// Reads a folder in the format that its files show.
pub fn read_folder(folder: &Path, name: String) -> Result<Description, Error> {
    let has = |name| folder.join(name).exists();
    let is_kattis = (has("problem.yaml") || has("domjudge-problem.ini"))
        && ["data", "submissions", "input_validators", "generators"]
            .into_iter()
            .any(has);
    match (is_kattis, has("problem.xml")) {
        (true, _) => kattis::read(folder, name),
        (_, true) => polygon::read(folder, name),
        _ => testcase_ac::read(folder, name),
    }
}
