//! Finds compilers and interpreters, and runs them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, Mutex};
use std::time::Duration;
use std::{env, fmt, fs};

use crate::cache::Key;
use crate::error::EnvironmentError;
use crate::fresh::run_fresh;
use crate::limits::Limits;
use crate::sys::{Access, Launch};
use crate::{End, Run, confinement, describe_end, environment, sys};
use banrye_engine::Error;
use banrye_engine::sync::locked;

const TOOL_LIMITS: Limits = Limits::generous(Duration::from_secs(180));

#[derive(Clone, Debug, Default)]
pub(super) struct Tool {
    pub path: PathBuf,
    /// All that it says of its version.
    identity: String,
    /// The folders of its packages, wherever they are.
    pub libraries: Vec<PathBuf>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Version(pub u32, pub u32);

/// How to find a language's compiler or interpreter, and to learn its version.
#[derive(Clone, Copy, Debug)]
pub(super) struct Toolchain {
    /// The first that is on the PATH is used.
    pub names: &'static [&'static str],
    pub install: &'static str,
    /// A file beside the tool's `bin` folder that tells the version. Reading is far quicker than asking.
    pub version_file: Option<&'static str>,
    pub version_arguments: &'static [&'static str],
    /// Whether the answer begins with a line that names the tool's real file, which starts far
    /// faster than a version manager's stand-in. Further lines may name folders of packages.
    pub names_real_file: bool,
}

impl Toolchain {
    pub const fn new(names: &'static [&'static str], install: &'static str) -> Self {
        Self {
            names,
            install,
            version_file: None,
            version_arguments: &["--version"],
            names_real_file: false,
        }
    }

    pub fn locate(&self) -> Result<PathBuf, EnvironmentError> {
        (self.names.iter().find_map(locate)).ok_or(EnvironmentError::MissingTool {
            tool: self.names.first().unwrap_or(&""),
            install: self.install,
        })
    }
}

impl Version {
    /// The first number with a dot in it.
    fn first_in(text: &str) -> Option<Self> {
        let mut numbers = text.split(|letter: char| !letter.is_ascii_digit() && letter != '.');
        numbers.find_map(|number| {
            let mut parts = number.split('.').map(|part| part.parse().ok());
            Some(Self(parts.next()??, parts.next()??))
        })
    }
}

impl fmt::Display for Version {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self(major, 0) => write!(formatter, "{major}"),
            Self(major, minor) => write!(formatter, "{major}.{minor}"),
        }
    }
}

/// A program by name or path, made absolute because tools run in other folders.
pub(super) fn locate(name: impl AsRef<Path>) -> Option<PathBuf> {
    let name = name.as_ref();
    let as_program = |path: &Path| {
        (sys::executable_names(path).into_iter().map(PathBuf::from))
            .find(|file| sys::is_executable(file))
    };
    let found = if name.components().count() > 1 {
        as_program(name)
    } else {
        env::split_paths(&env::var_os("PATH")?).find_map(|folder| as_program(&folder.join(name)))
    };
    std::path::absolute(found?).ok()
}

/// Runs a tool to its end. Only a plain exit is a judgement on the source. Without an access it is
/// not confined, and must be given nothing of the user's to read.
pub(super) fn run_tool(
    command: Command,
    input: &[u8],
    access: Option<Access>,
) -> Result<Run, Error> {
    let tool = command.get_program().into();
    let sandbox = access.map(confinement::sandbox).transpose()?.flatten();
    let run = run_fresh(Launch::new(command, sandbox.as_ref()), input, &TOOL_LIMITS)?;
    if let End::Exited(_) = run.end {
        return Ok(run);
    }
    let said = describe_end(&run, &TOOL_LIMITS);
    Err(EnvironmentError::ToolCannotWork { tool, said }.into())
}

impl Tool {
    /// The language's tool, or the user's choice. Every process learns its version anew, because a
    /// version manager can change it without touching any file on the PATH.
    pub fn find(toolchain: &Toolchain, chosen: Option<&Path>) -> Result<Self, Error> {
        type Answer = Arc<Mutex<Option<Tool>>>;
        static KNOWN: Mutex<BTreeMap<(PathBuf, &str), Answer>> = Mutex::new(BTreeMap::new());

        let path = match chosen {
            Some(name) => {
                locate(name).ok_or_else(|| EnvironmentError::MissingCompiler(name.into()))?
            }
            None => toolchain.locate()?,
        };
        let question = (path.clone(), toolchain.install);
        let answer = Arc::clone(locked(&KNOWN).entry(question).or_default());
        // Whoever asks meanwhile waits here. A failure is not kept, since it may be an interruption.
        let mut answer = locked(&answer);
        match &*answer {
            Some(tool) => Ok(tool.clone()),
            None => Ok(answer.insert(Self::identify(path, toolchain)?).clone()),
        }
    }

    fn identify(path: PathBuf, toolchain: &Toolchain) -> Result<Self, Error> {
        let installation = |file| Some(path.canonicalize().ok()?.parent()?.with_file_name(file));
        if let Some(file) = toolchain.version_file.and_then(installation)
            && let Ok(identity) = fs::read_to_string(file)
        {
            return Ok(Self {
                identity,
                ..Self::at(path)
            });
        }

        let mut command = Self::at(path.clone()).command();
        command.args(toolchain.version_arguments);
        let run = run_tool(command, b"", None)?;
        let said = format!("{}{}", String::from_utf8_lossy(&run.stdout), run.stderr);
        if !run.succeeded() {
            return Err(Error::from(EnvironmentError::BrokenTool {
                tool: path,
                said: said.trim().into(),
                install: toolchain.install,
            }));
        }
        let mut lines = said.lines().peekable();
        let real = lines
            .next_if(|_| toolchain.names_real_file)
            .and_then(locate);
        let (libraries, identity): (Vec<_>, _) = lines.partition(|it| Path::new(it).is_absolute());
        Ok(Self {
            path: real.unwrap_or(path),
            identity: identity.join("\n"),
            libraries: libraries.into_iter().map(PathBuf::from).collect(),
        })
    }

    pub fn at(path: PathBuf) -> Self {
        Self {
            path,
            ..Self::default()
        }
    }

    /// What it needs to work on a source from this folder, and so what its programs need.
    pub fn access(&self, source_folder: &Path) -> Access {
        let needed = [confinement::programs_in(&self.path), self.libraries.clone()].concat();
        let [readable, listable] = confinement::installed_places(source_folder, &needed);
        Access {
            readable,
            listable,
            ..Access::default()
        }
    }

    /// A tool whose version cannot be read counts as new.
    pub fn is_older_than(&self, version: Version) -> bool {
        Version::first_in(&self.identity).is_some_and(|own| own < version)
    }

    /// Whether its account of its version has these words.
    pub fn mentions(&self, words: &str) -> bool {
        self.identity.contains(words)
    }

    pub fn is_gcc(&self) -> bool {
        self.mentions("Free Software Foundation")
    }

    /// The start of the key of something that this tool makes.
    pub fn key(&self, purpose: &str) -> Key {
        Key::new(purpose).with_path(&self.path).with(&self.identity)
    }

    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.path);
        environment::replace(&mut command);
        command
    }
}
