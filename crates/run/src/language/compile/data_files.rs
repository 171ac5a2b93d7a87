//! The files beside the sources of a program that is a folder, such as a validator's word list.

use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::cache::Key;
use crate::encoding::read_file;
use crate::limits::MOST_BYTES;
use banrye_engine::Error;

/// What an earlier build may have left in the folder.
const BUILT: [&str; 4] = ["class", "exe", "o", "pyc"];

/// A folder of a package that is one program.
#[derive(Clone, Debug)]
pub struct ProgramFolder {
    path: PathBuf,
    /// No link is followed out of it.
    package: PathBuf,
}

impl ProgramFolder {
    /// `name` is the program's path within its package. `None` if that is the source itself.
    pub fn of(source: &Path, name: &str) -> Option<Self> {
        let (source, depth) = (
            std::path::absolute(source).ok()?,
            Path::new(name).iter().count(),
        );
        let path = (source.parent()).filter(|it| depth > 0 && it.ends_with(name))?;
        let package = path.ancestors().nth(depth)?.canonicalize().ok()?;
        let path = path.canonicalize().ok()?;
        (!source.ends_with(name) && path.starts_with(&package)).then_some(Self { path, package })
    }
}

#[derive(Debug, Default)]
pub(crate) struct DataFiles {
    /// The folder, and the files that its links lead to.
    pub places: Vec<PathBuf>,
    /// By their paths from the folder.
    pub contents: Vec<(PathBuf, Vec<u8>)>,
}

impl DataFiles {
    pub fn of(folder: &ProgramFolder, is_source: impl Fn(&Path) -> bool) -> Result<Self, Error> {
        let mut data = Self::default();
        data.places.push(folder.path.clone());
        let belongs = |entry: &DirEntry| {
            !entry.file_name().as_encoded_bytes().starts_with(b".")
                && (entry.path().canonicalize()).is_ok_and(|it| it.starts_with(&folder.package))
        };
        let walk = WalkDir::new(&folder.path).min_depth(1).follow_links(true);
        for entry in walk
            .sort_by_file_name()
            .into_iter()
            .filter_entry(belongs)
            .flatten()
        {
            let path = entry.path();
            let is_built = (path.extension()).is_some_and(|it| BUILT.iter().any(|end| it == *end));
            if entry.path_is_symlink() {
                data.places.push(path.into());
            }
            if entry.file_type().is_file() && !is_built && !is_source(path) {
                let name = path.strip_prefix(&folder.path).unwrap_or(path);
                (data.contents).push((name.into(), read_file(path, MOST_BYTES)?));
            }
        }
        Ok(data)
    }

    pub fn add_to(&self, key: Key) -> Key {
        (self.contents.iter()).fold(key, |key, (name, bytes)| key.with_path(name).with(bytes))
    }
}
