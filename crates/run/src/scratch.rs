//! The temporary folders in which programs run.
//!
//! Each lies beside a lock file that its owner holds. The system releases the lock however the
//! owner ends, so a later run can tell what a killed one left from what a live one is using.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Once;

use tempfile::TempDir;

use crate::cannot;
use banrye_engine::Error;

const PREFIX: &str = "banrye-";
const LOCK: &str = "scratch.lock";

pub(crate) struct Scratch {
    work: PathBuf,
    // Closed before the folder is removed, as Windows requires.
    _lock: File,
    _home: TempDir,
}

impl Scratch {
    pub fn new() -> Result<Self, Error> {
        static CLEARED: Once = Once::new();
        let parent = std::env::temp_dir();
        CLEARED.call_once(|| clear_abandoned(&parent));
        let action = format_args!("make a scratch folder in {}", parent.display());
        Self::inside(&parent).map_err(cannot(action))
    }

    fn inside(parent: &Path) -> io::Result<Self> {
        let home = TempDir::with_prefix_in(PREFIX, parent)?;
        // It gets its name only once it is held, so nobody sees a live owner's lock free.
        let unnamed = home.path().join("new.lock");
        let lock = File::create(&unnamed)?;
        if lock.try_lock().is_ok() {
            fs::rename(unnamed, home.path().join(LOCK))?;
        }
        let work = home.path().join("work");
        fs::create_dir(&work)?;
        Ok(Self {
            work,
            _lock: lock,
            _home: home,
        })
    }

    pub fn path(&self) -> &Path {
        &self.work
    }

    pub fn write(&self, name: &Path, content: &[u8]) -> io::Result<()> {
        if let Some(folder) = name.parent().filter(|it| *it != Path::new("")) {
            fs::create_dir_all(self.work.join(folder))?;
        }
        fs::write(self.work.join(name), content)
    }

    pub fn is_empty(&self) -> bool {
        fs::read_dir(&self.work).is_ok_and(|mut entries| entries.next().is_none())
    }

    /// Removes whatever a case left, so that the next cannot see it.
    pub fn empty(&self) -> io::Result<()> {
        for entry in fs::read_dir(&self.work)? {
            let entry = entry?;
            if entry.file_type()?.is_dir() {
                fs::remove_dir_all(entry.path())?;
            } else {
                fs::remove_file(entry.path())?;
            }
        }
        Ok(())
    }
}

fn clear_abandoned(parent: &Path) {
    for entry in fs::read_dir(parent).into_iter().flatten().flatten() {
        let is_ours = entry.file_name().to_string_lossy().starts_with(PREFIX);
        if is_ours && is_abandoned(&entry.path()) {
            let outcome = fs::remove_dir_all(entry.path());
            tracing::debug!(folder = ?entry.path(), ?outcome, "clearing an abandoned scratch folder");
        }
    }
}

fn is_abandoned(home: &Path) -> bool {
    let lock = home.join(LOCK);
    lock.is_file() && File::open(lock).is_ok_and(|lock| lock.try_lock().is_ok())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_folders_whose_lock_is_free_are_cleared() {
        let parent = TempDir::new().unwrap();
        let live = Scratch::inside(parent.path()).unwrap();
        let [abandoned, unrelated] = ["banrye-abandoned", "banrye-checkout"].map(|name| {
            let folder = parent.path().join(name);
            fs::create_dir_all(folder.join("work")).unwrap();
            folder
        });
        File::create(abandoned.join(LOCK)).unwrap();

        clear_abandoned(parent.path());

        assert!(live.path().exists());
        assert!(unrelated.exists());
        assert!(!abandoned.exists());
    }
}
