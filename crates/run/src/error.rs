//! What the machine lacks or refuses. It is never a solution's fault, nor a problem's.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use crate::limits::MB;
use crate::ulimit;
use banrye_engine::Error;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum EnvironmentError {
    /// The system refused an action, such as "open a.c".
    #[error("cannot {action}: {error}{}",
        ulimit::behind_error(.error).map_or(String::new(), |limit| format!("; {limit}")))]
    Refused { action: String, error: String },
    #[error("{program} got almost no processor time; try again when the machine is less busy")]
    Starved { program: String },
    #[error("{name} is larger than the limit of {} MB", .most / MB)]
    TooLarge { name: String, most: u64 },
    #[error("{0} is a folder; name a source file in it")]
    FolderAsSource(PathBuf),
    #[error(
        "programs cannot be confined here ({0}); add --unconfined to run every scanned file with all your rights"
    )]
    CannotConfine(&'static str),
    #[error("there is no {0} to allow; for a file that a program will make, name its folder")]
    NothingToAllow(PathBuf),
    #[error("the language of {0} is unknown; name it with --language, or make the file executable")]
    UnknownLanguage(PathBuf),
    #[error("--sanitize is for C and C++, and {0} is neither; leave the option out")]
    NoSanitizer(PathBuf),
    #[error("{tool} is not on the PATH; install {}", for_this_system(.install))]
    MissingTool {
        tool: &'static str,
        install: &'static str,
    },
    #[error("{0} was not found; install it, or give --compiler its full path")]
    MissingCompiler(PathBuf),
    /// A tool fails even to tell its version.
    #[error("{tool} does not work ({said}); install {}", for_this_system(.install))]
    BrokenTool {
        tool: PathBuf,
        said: String,
        install: &'static str,
    },
    /// A tool failed for a reason that is not in the source.
    #[error("{tool} cannot work here: {said}")]
    ToolCannotWork { tool: PathBuf, said: String },
    #[error(
        "{tool} was refused a file ({said}); a compiler reads only the system and the source's own \
         files; pass --allow with that file's path, or add --unconfined"
    )]
    ToolWasRefused { tool: PathBuf, said: String },
    #[error(
        "{tool} fails, and the source is not the cause ({said}); if it works outside banrye, open \
         what it needs with --allow PATH, or add --unconfined"
    )]
    ToolFailsConfined { tool: PathBuf, said: String },
    #[error(
        "{0} moves a file between folders, which no confined program can do before Linux 5.19; \
         add --unconfined, or use a newer kernel"
    )]
    CannotMoveFiles(PathBuf),
    #[error(
        "confinement does not let a program open {0}, which is its own, as happens on folders that \
         a virtual machine shares, such as WSL's /mnt/c; move it to a Linux file system, or add \
         --unconfined"
    )]
    OwnFileRefused(PathBuf),
    #[error("{tool} seems too old for {} ({said}); put version {needed} or later first on the PATH",
        file_name(.file))]
    OldTool {
        file: PathBuf,
        tool: PathBuf,
        needed: String,
        said: String,
    },
    /// A header, package or crate.
    #[error("{} needs {library}, {}", file_name(.file), for_this_system(.remedy))]
    MissingLibrary {
        file: PathBuf,
        library: String,
        remedy: String,
    },
    #[error("there is no home folder; set {variable} to a folder that you can write to")]
    NoHome { variable: &'static str },
    #[error("cannot write to {folder}: {error}; set {variable} to a folder that you can write to")]
    Unwritable {
        variable: &'static str,
        folder: PathBuf,
        error: String,
    },
    #[error(
        "the build in {0} changed while it was in use, so there is no verdict; run the command again"
    )]
    BuildChanged(PathBuf),
    #[error(
        "Java cannot open {0}, since the system's code page lacks some of its letters; set \
         BANRYE_CACHE to a folder with an ASCII path"
    )]
    ForeignPath(PathBuf),
}

/// Names what was being done when the system refused.
pub fn cannot<E: Display>(action: impl Display) -> impl FnOnce(E) -> Error {
    move |error| {
        Error::from(EnvironmentError::Refused {
            action: action.to_string(),
            error: error.to_string(),
        })
    }
}

impl From<EnvironmentError> for Error {
    fn from(error: EnvironmentError) -> Self {
        Self::cannot_run(error)
    }
}

fn file_name(path: &Path) -> std::ffi::os_str::Display<'_> {
    path.file_name().unwrap_or(path.as_os_str()).display()
}

/// Advice without its command for apt, where there can be no apt.
fn for_this_system(advice: &str) -> &str {
    match advice.split_once(" (apt install") {
        Some((general, _)) if !cfg!(target_os = "linux") => general,
        _ => advice,
    }
}
