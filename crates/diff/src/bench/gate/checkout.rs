//! A revision's files, in a scratch folder under the target folder. The user's index and working
//! tree are never touched.

use std::fs::{self, File};
use std::io;
use std::path::{Component, Path, PathBuf};
use std::process::Command;

use cargo_metadata::Metadata;

use super::{manifests, output_of};
use crate::bench::error::{GateError, cannot};

pub(super) struct Checkout {
    pub scratch: PathBuf,
    /// The crate's folder, as it was at the revision.
    pub crate_folder: PathBuf,
    /// One gate at a time, since the folder's name is fixed so that cargo can reuse its builds.
    _lock: File,
}

impl Checkout {
    pub fn new(folder: &Path, workspace: &Metadata, revision: &str) -> Result<Self, GateError> {
        let git = |folder: &Path| {
            let mut git = Command::new("git");
            git.current_dir(folder);
            git
        };
        let root = PathBuf::from(output_of(
            git(folder).args(["rev-parse", "--show-toplevel"]),
        )?);
        let wanted = format!("{revision}^{{commit}}");
        let commit =
            output_of(git(&root).args(["rev-parse", "--verify", "--end-of-options", &wanted]));
        let commit = commit.map_err(|_| GateError::NoRevision(revision.into()))?;

        let scratch = PathBuf::from(workspace.target_directory.join("banrye-gate"));
        let preparing = || cannot(format!("prepare {}", scratch.display()));
        let checkout = Self {
            crate_folder: mirrored(&scratch, &folder.canonicalize().map_err(preparing())?),
            _lock: claim(&scratch).map_err(preparing())?,
            scratch: scratch.clone(),
        };
        link_surroundings(&scratch, &root).map_err(preparing())?;
        let index = scratch.join("index");
        let prefix = format!("--prefix={}/", mirrored(&scratch, &root).display());
        output_of(
            git(&root)
                .env("GIT_INDEX_FILE", &index)
                .args(["read-tree", &commit]),
        )?;
        output_of(git(&root).env("GIT_INDEX_FILE", &index).args([
            "checkout-index",
            "--all",
            &prefix,
        ]))?;
        let mut listing = git(&root);
        listing.env("GIT_INDEX_FILE", &index);
        let names = output_of(listing.args(["ls-files", "-z", "--", ":(glob)**/Cargo.toml"]))?;
        for name in names.split_terminator('\0') {
            relocate_manifest(&scratch, &root, &root.join(name)).map_err(preparing())?;
        }

        // Without a committed lock file, the two sides would get different dependencies.
        let lock_file = workspace
            .workspace_root
            .canonicalize()
            .map_err(preparing())?
            .join("Cargo.lock");
        let copy = mirrored(&scratch, &lock_file);
        if lock_file.exists() && !copy.exists() && copy.parent().is_some_and(Path::exists) {
            fs::copy(lock_file, copy).map_err(preparing())?;
        }
        Ok(checkout)
    }
}

impl Drop for Checkout {
    fn drop(&mut self) {
        // Whatever stays is cleared by the next run.
        let _ = fs::remove_dir_all(&self.scratch);
    }
}

/// Waits for the folder, and empties it.
fn claim(scratch: &Path) -> io::Result<File> {
    fs::create_dir_all(scratch)?;
    let lock = File::create(scratch.with_extension("lock"))?;
    lock.lock()?;
    if scratch.exists() {
        fs::remove_dir_all(scratch)?;
    }
    fs::create_dir(scratch)?;
    Ok(lock)
}

/// Where a path is in the copy of the file system under the scratch folder.
fn mirrored(scratch: &Path, path: &Path) -> PathBuf {
    let names = path
        .components()
        .filter(|part| matches!(part, Component::Normal(_)));
    scratch.join("tree").join(names.collect::<PathBuf>())
}

fn relocate_manifest(scratch: &Path, root: &Path, manifest: &Path) -> io::Result<()> {
    let (file, folder) = (
        mirrored(scratch, manifest),
        manifest.parent().unwrap_or(root),
    );
    let text = fs::read_to_string(&file).unwrap_or_default();
    if let Some(text) = manifests::relocated(&text, folder, root, &mirrored(scratch, root)) {
        // It may be a link to a file of the user's, which must not be written through.
        fs::remove_file(&file)?;
        fs::write(&file, text)?;
    }
    Ok(())
}

/// Links all that lies around the repository, for whatever else names a file such as `../other`.
fn link_surroundings(scratch: &Path, root: &Path) -> io::Result<()> {
    fs::create_dir_all(mirrored(scratch, root))?;
    #[cfg(unix)]
    for around in root.ancestors().skip(1) {
        for entry in fs::read_dir(around).into_iter().flatten().flatten() {
            let path = entry.path();
            if !root.starts_with(&path) {
                std::os::unix::fs::symlink(&path, mirrored(scratch, &path))?;
            }
        }
    }
    Ok(())
}
