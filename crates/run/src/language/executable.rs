//! Any executable file, which is run as it is.

use super::compile::{BuildContext, BuildError, Built};
use super::{Language, LanguageRules};
use crate::cache::Key;
use crate::cannot;
use crate::limits::Allowance;
use crate::toolchain::Toolchain;

pub(crate) const EXECUTABLE: Language = Language {
    names: &["executable"],
    extensions: &[],
    toolchain: Toolchain::new(&[], ""),
    standards: &[],
    empty_program: "",
    allowance: Allowance::NATIVE,
    rules: &Executable,
};

#[derive(Debug)]
struct Executable;

impl LanguageRules for Executable {
    fn build(&self, context: &BuildContext<'_>) -> Result<Built, BuildError> {
        let path = context.path;
        let key = Key::new("executable").with_path(path).with_file(path);
        let key = key.map_err(cannot(format_args!("read {}", path.display())))?;
        Ok(Built::in_place(path, key))
    }

    /// It may have been written in anything.
    fn error_line(&self, lines: &[&str]) -> Option<(usize, String)> {
        let others = Language::all().filter(|language| *language != EXECUTABLE);
        (others.filter_map(|language| language.rules.error_line(lines))).min()
    }

    fn has_lost_a_thread(&self, stderr: &str) -> bool {
        Language::all().any(|it| it != EXECUTABLE && it.rules.has_lost_a_thread(stderr))
    }

    fn position<'a>(&self, _stderr: &'a str, _name: &str) -> Option<&'a str> {
        None
    }
}
