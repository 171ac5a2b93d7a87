//! How much a run may put in its scratch folder.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::limits::{MOST_BYTES, MOST_FILES};

#[derive(Clone)]
pub(crate) struct Quota {
    folder: PathBuf,
    most_bytes: u64,
    most_files: usize,
}

impl Quota {
    /// The files that banrye put there, of these sizes, do not count.
    pub fn of(folder: &Path, given: impl Iterator<Item = usize> + Clone) -> Self {
        Self {
            folder: folder.into(),
            most_bytes: MOST_BYTES + given.clone().sum::<usize>() as u64,
            most_files: MOST_FILES + given.count(),
        }
    }

    /// `unnamed_bytes` are those of files that were deleted while open.
    pub fn is_passed(&self, unnamed_bytes: u64) -> bool {
        let mut bytes = unnamed_bytes;
        let entries = WalkDir::new(&self.folder).min_depth(1).into_iter();
        for (before, entry) in entries.flatten().enumerate() {
            if before >= self.most_files {
                return true;
            }
            bytes = bytes.saturating_add(entry.metadata().map_or(0, |it| it.len()));
        }
        bytes > self.most_bytes
    }
}

#[cfg(test)]
mod tests {
    use std::fs::{self, File};

    use super::*;

    #[test]
    fn bytes_and_names_count_at_any_depth_but_not_those_that_were_given() {
        let folder = tempfile::tempdir().unwrap();
        let given = |sizes: &[usize]| Quota::of(folder.path(), sizes.iter().copied());
        fs::create_dir(folder.path().join("deep")).unwrap();
        let file = File::create(folder.path().join("deep/log")).unwrap();
        file.set_len(MOST_BYTES / 2).unwrap();
        assert!(!given(&[]).is_passed(0));
        assert!(given(&[]).is_passed(MOST_BYTES / 2 + 1));
        assert!(!given(&[MOST_BYTES as usize]).is_passed(MOST_BYTES));
        let of_files = |most_files| Quota {
            most_files,
            ..given(&[])
        };
        assert!(of_files(1).is_passed(0) && !of_files(2).is_passed(0));
    }
}
