//! One of a problem's programs.

use std::path::{Path, PathBuf};

use super::error::FormatError;
use banrye_engine::Error;
use banrye_run::Protocol;
use banrye_run::language::Language;

/// Extensions of languages that judges take and banrye does not run.
const OTHER_LANGUAGES: &str = "a68 ada adb apl bf cl cob cr cs d dart dpr erl ex f90 fs gs hs jl \
    lisp lua m ml nim odin pas php pl pm py2 rb rkt scala sh swift ts vb zig";

#[derive(Clone, Debug)]
pub struct SourceFile {
    pub name: String,
    pub path: PathBuf,
    /// `None` for an executable. The error says why banrye cannot run the file.
    pub language: Result<Option<Language>, String>,
    /// Words such as `50` and `{seed}`.
    pub arguments: Vec<String>,
    /// How a checker or an interactor is called, where a package's format says so.
    pub protocol: Option<Protocol>,
}

/// The language that a file's extension names, or why banrye cannot run it. `None` if it is no source.
pub fn language_of(path: &Path) -> Option<Result<Language, String>> {
    let extension = path.extension()?.to_str()?.to_ascii_lowercase();
    let is_other = OTHER_LANGUAGES.split_whitespace().any(|it| it == extension);
    let refusal = is_other.then(|| Err(format!("banrye cannot run .{extension} files")));
    Language::by_extension(path).map(Ok).or(refusal)
}

impl SourceFile {
    /// A file named on the command line.
    pub fn loose(path: &Path, arguments: Vec<String>) -> Self {
        Self {
            name: path.display().to_string(),
            path: path.to_owned(),
            language: Ok(Language::by_extension(path)),
            arguments,
            protocol: None,
        }
    }

    pub(super) fn new(name: &str, path: PathBuf, language: Result<Language, String>) -> Self {
        Self {
            name: name.into(),
            path,
            language: language.map(Some),
            arguments: Vec::new(),
            protocol: None,
        }
    }

    /// Why this machine cannot run it, if that is plain without trying.
    pub fn environment_error(&self) -> Option<Error> {
        match self.language() {
            Ok(language) => language?.environment_error().map(Error::from),
            Err(error) => Some(error),
        }
    }

    pub fn language(&self) -> Result<Option<Language>, Error> {
        let file = self.name.clone();
        (self.language.clone()).map_err(|why| FormatError::UnknownLanguage { file, why }.into())
    }

    pub fn is_c_family(&self) -> bool {
        matches!(&self.language, Ok(Some(language)) if language.is_c_family())
    }
}
