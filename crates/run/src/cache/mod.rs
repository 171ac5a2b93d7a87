//! What is kept between commands: builds and small results, within one bound on their size.

mod folder;
mod memo;
mod trim;

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{env, io};

use walkdir::WalkDir;

pub use folder::{CachedFolder, embedded_folder};
pub use memo::Memo;

use crate::error::EnvironmentError;
use crate::sys::last_change;
use banrye_engine::Error;

/// The variables that move the cache and the state.
const CACHE: &str = "BANRYE_CACHE";
const STATE: &str = "BANRYE_STATE";

const BUILDS: &str = "builds";
/// The number is the version of the files' format.
const MEMOS: &str = "memos-1";

/// Its time of change is the folder's last use.
const LOCK: &str = ".lock";
/// Holds the digest of the other files. The number is the version of that format.
const SEAL: &str = ".seal-1";
const DISCARDED: &str = "discarded";
const UNFINISHED: &str = "unfinished-";

/// Looking at more files than this would cost more than a cache saves.
const MOST_WATCHED: usize = 100_000;

/// A larger file, such as a precompiled header, is read again only once it has been changed.
const LARGEST_READ_AGAIN: u64 = 8 << 20;

/// Removes a folder, by way of another name so that no run can find half of it.
fn discard(folder: &Path) -> io::Result<()> {
    let bin = tempfile::Builder::new()
        .prefix(UNFINISHED)
        .tempdir_in(folder.parent().unwrap_or(folder))?;
    fs::rename(folder, bin.path().join(DISCARDED))
}

fn variable(name: &str) -> Option<PathBuf> {
    (env::var_os(name).filter(|value| !value.is_empty())).map(PathBuf::from)
}

fn user_folder(variable_name: &str, in_home: &str, on_windows: &str) -> Option<PathBuf> {
    if cfg!(windows) {
        return Some(variable("LOCALAPPDATA")?.join("banrye").join(on_windows));
    }
    let folder = variable(variable_name).or_else(|| Some(env::home_dir()?.join(in_home)))?;
    Some(folder.join("banrye"))
}

/// Marks a file as used now. Windows allows that only to a writer.
fn touch(path: &Path) {
    let file = File::options().write(true).open(path);
    // Without the mark it is only evicted sooner.
    let _ = file.and_then(|file| file.set_modified(SystemTime::now()));
}

fn unwritable(variable: &'static str, folder: &Path) -> impl FnOnce(io::Error) -> Error {
    move |error| {
        Error::from(EnvironmentError::Unwritable {
            variable,
            folder: folder.into(),
            error: error.to_string(),
        })
    }
}

fn create(variable: &'static str, root: Option<PathBuf>, name: &str) -> Result<PathBuf, Error> {
    let folder = root
        .ok_or(EnvironmentError::NoHome { variable })?
        .join(name);
    (fs::create_dir_all(&folder).and_then(|()| std::path::absolute(&folder)))
        .map_err(unwritable(variable, &folder))
}

/// A folder of the user's cache, created if need be.
pub fn cache_folder(name: &str) -> Result<PathBuf, Error> {
    let root = variable(CACHE).or_else(|| user_folder("XDG_CACHE_HOME", ".cache", "cache"));
    create(CACHE, root, name)
}

fn state_root() -> Option<PathBuf> {
    variable(STATE)
        .or_else(|| Some(variable(CACHE)?.join("state")))
        .or_else(|| user_folder("XDG_STATE_HOME", ".local/state", "state"))
}

/// A folder for what should outlast the cache, created if need be. Nothing trims it.
pub fn state_folder(name: &str) -> Result<PathBuf, Error> {
    create(STATE, state_root(), name)
}

/// Where [`state_folder`] is, or would be.
pub fn state_path(name: &str) -> Option<PathBuf> {
    Some(state_root()?.join(name))
}

/// Writes a file of a [`CachedFolder`] that is being filled.
pub(super) fn write(path: &Path, content: &[u8]) -> Result<(), Error> {
    let folder = path.parent().unwrap_or(path);
    (fs::create_dir_all(folder).and_then(|()| fs::write(path, content)))
        .map_err(unwritable(CACHE, folder))
}

/// Everything that a cached result depends on, this version of banrye included.
#[derive(Clone, Debug)]
pub struct Key(Box<blake3::Hasher>);

impl Key {
    pub fn new(purpose: &str) -> Self {
        Self(Box::default())
            .with(env!("CARGO_PKG_VERSION"))
            .with(purpose)
    }

    pub fn with(mut self, part: impl AsRef<[u8]>) -> Self {
        let part = part.as_ref();
        self.0
            .update(&(part.len() as u64).to_le_bytes())
            .update(part);
        self
    }

    pub fn with_all(self, parts: impl IntoIterator<Item: AsRef<[u8]>>) -> Self {
        parts.into_iter().fold(self, Self::with)
    }

    pub fn with_path(self, path: &Path) -> Self {
        self.with(path.as_os_str().as_encoded_bytes())
    }

    /// Adds what a file holds, however large it is.
    pub fn with_file(self, path: &Path) -> io::Result<Self> {
        let file = File::open(path)?;
        let is_large = file.metadata()?.len() > LARGEST_READ_AGAIN;
        let state = is_large.then(|| Self::new("content").with_state_of([&path.to_owned()]));
        let memo = state.flatten().map(|state| (Memo::open(), state.hash()));
        if let Some(known) = memo.as_ref().and_then(|(memo, state)| memo.get(state)) {
            return Ok(self.with(known));
        }
        let content = blake3::Hasher::new().update_reader(file)?.finalize();
        if let Some((memo, state)) = memo {
            memo.put(&state, content.as_bytes());
        }
        Ok(self.with(content.as_bytes()))
    }

    /// Adds the name, size and last change of each file in these places. `None` for too many.
    pub(crate) fn with_state_of<'a>(
        mut self,
        places: impl IntoIterator<Item = &'a PathBuf>,
    ) -> Option<Self> {
        let places = places.into_iter().flat_map(|it| it.canonicalize());
        let entries = places.flat_map(|place| WalkDir::new(place).sort_by_file_name());
        for (before, entry) in entries.flatten().enumerate() {
            if before == MOST_WATCHED {
                return None;
            }
            if let Some(file) = entry.metadata().ok().filter(|it| !it.is_dir()) {
                self = (self.with_path(entry.path()).with(file.len().to_le_bytes()))
                    .with(last_change(&file).to_le_bytes());
            }
        }
        Some(self)
    }

    pub fn hash(&self) -> blake3::Hash {
        self.0.finalize()
    }
}

fn file_name(key: &blake3::Hash) -> String {
    key.to_hex()[..32].to_owned()
}
