//! Keeps a problem's links from showing files outside its folder. banrye reads a problem with the
//! user's rights, and prints what it reads.

use std::path::{Path, PathBuf};

use super::error::FormatError;
use super::ledger::{has_extension, is_inert};
use super::pairs::sorted_entries;
use banrye_engine::Error;
use banrye_run::confinement;

/// Contests share one copy of these, and a source can include a header from anywhere as it is.
const HEADERS: &str = "h hpp";

/// Refuses a path that leads out of `home`, which is canonical, to a place that is not allowed.
pub fn require_inside(home: &Path, path: &Path) -> Result<(), Error> {
    // Nothing can be read through a link to nothing.
    let Ok(target) = path.canonicalize() else {
        return Ok(());
    };
    let is_shared_header =
        has_extension(path, HEADERS) && target.file_name() == path.file_name() && target.is_file();
    let mut allowed = (confinement::settings().allowed.iter()).flat_map(|it| it.canonicalize());
    if target.starts_with(home) || is_shared_header || allowed.any(|it| target.starts_with(it)) {
        return Ok(());
    }
    let link = path.into();
    Err(FormatError::LinkLeadsOut { link, target }.into())
}

/// Does so for each of these entries, and for all that is below it. Documents and pictures are
/// never read, so they may lie anywhere.
pub(super) fn require_all_inside(home: &Path, mut pending: Vec<PathBuf>) -> Result<(), Error> {
    let mut seen = std::collections::HashSet::new();
    while let Some(path) = pending.pop() {
        if path.is_symlink() && (path.is_dir() || has_extension(&path, HEADERS) || !is_inert(&path))
        {
            require_inside(home, &path)?;
        }
        if path.is_dir() && path.canonicalize().is_ok_and(|it| seen.insert(it)) {
            pending.extend(sorted_entries(&path)?);
        }
    }
    Ok(())
}

/// The file that a problem's settings name by its path from `home`.
pub(super) fn named_file(home: &Path, settings: &Path, name: &str) -> Result<PathBuf, Error> {
    let mut path = home.to_owned();
    for part in Path::new(name).components() {
        match part {
            std::path::Component::ParentDir => drop(path.pop()),
            part => path.push(part),
        }
    }
    if !path.starts_with(home) {
        let why = format!("{name} is outside the package");
        return Err(FormatError::invalid(settings, why));
    }
    require_inside(home, &path).map(|()| path)
}
