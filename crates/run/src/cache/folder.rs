//! A folder for each build: made whole by a rename, checked before use, and kept while locked.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::trim::{after_adding, size_of};
use super::{
    BUILDS, CACHE, Key, LOCK, SEAL, UNFINISHED, cache_folder, discard, file_name, touch,
    unwritable, write,
};
use crate::sys::{RENAMES_OPEN_FILES, is_executable};
use banrye_engine::Error;
use banrye_engine::sync::locked;

/// Between tries to rename. On Windows a virus scanner may hold a new executable for a while.
const PAUSES_MS: [u64; 8] = [0, 0, 0, 20, 80, 300, 1000, 2000];

/// A finished build, safe from eviction while this value lives.
#[derive(Debug)]
pub struct CachedFolder {
    pub folder: PathBuf,
    _lock: File,
}

/// A folder that holds one file which is part of banrye.
pub fn embedded_folder(name: &str, text: &str) -> Result<CachedFolder, Error> {
    let key = Key::new("embedded").with(name).with(text);
    CachedFolder::get(&key, |folder| write(&folder.join(name), text.as_bytes()))
}

/// Adds the names, contents and execute permissions of what is in a folder.
fn digest(folder: &Path, mut key: Key) -> io::Result<Key> {
    let names = fs::read_dir(folder)?.map(|entry| Ok(entry?.file_name()));
    let mut names = names.collect::<io::Result<Vec<_>>>()?;
    names.retain(|name| name != LOCK && name != SEAL);
    names.sort();
    for name in names {
        let path = folder.join(&name);
        key = (key.with(name.as_encoded_bytes())).with([u8::from(is_executable(&path))]);
        key = if path.is_dir() {
            digest(&path, key)?
        } else {
            key.with_file(&path)?
        };
    }
    Ok(key)
}

fn seal_of(folder: &Path) -> io::Result<blake3::Hash> {
    Ok(digest(folder, Key::new(SEAL))?.hash())
}

/// Keeps a folder from eviction.
fn hold(folder: &Path) -> io::Result<File> {
    let lock = File::open(folder.join(LOCK))?;
    lock.lock_shared()?;
    Ok(lock)
}

/// What a thread holds while it fills a key's folder, so that no other does the same work.
fn turn_for(key: &Key) -> Arc<Mutex<()>> {
    static TURNS: Mutex<BTreeMap<[u8; 32], Arc<Mutex<()>>>> = Mutex::new(BTreeMap::new());
    let mut turns = locked(&TURNS);
    turns.retain(|_, turn| Arc::strong_count(turn) > 1);
    Arc::clone(turns.entry(*key.hash().as_bytes()).or_default())
}

impl CachedFolder {
    /// Without the cost of checking that it is sound.
    pub(crate) fn exists(key: &Key) -> bool {
        cache_folder(BUILDS).is_ok_and(|builds| builds.join(file_name(&key.hash())).is_dir())
    }

    pub(crate) fn find(key: &Key) -> Result<Option<Self>, Error> {
        let name = file_name(&key.hash());
        Ok(Self::open(cache_folder(BUILDS)?.join(name)))
    }

    fn open(folder: PathBuf) -> Option<Self> {
        let lock = hold(&folder).ok()?;
        touch(&folder.join(LOCK));
        // It may be damaged, or have been evicted while this waited for the lock.
        Some(Self {
            folder,
            _lock: lock,
        })
        .filter(Self::is_intact)
    }

    pub(crate) fn is_intact(&self) -> bool {
        let is_intact = match (fs::read(self.folder.join(SEAL)), seal_of(&self.folder)) {
            (Ok(sealed), Ok(found)) => sealed == found.as_bytes(),
            _ => false,
        };
        if !is_intact {
            tracing::debug!(folder = %self.folder.display(), "a cached build is damaged");
        }
        is_intact
    }

    /// The folder for a key, filled by `build` if there is no sound one. Concurrent runs may both
    /// build; the first rename wins.
    pub(crate) fn get<E: From<Error>>(
        key: &Key,
        build: impl FnOnce(&Path) -> Result<(), E>,
    ) -> Result<Self, E> {
        let turn = turn_for(key);
        let _turn = locked(&turn);
        if let Some(ready) = Self::find(key)? {
            return Ok(ready);
        }
        let builds = cache_folder(BUILDS)?;
        let failed = || unwritable(CACHE, &builds);
        let scratch = tempfile::Builder::new()
            .prefix(UNFINISHED)
            .tempdir_in(&builds)
            .map_err(failed())?;
        let lock = File::create(scratch.path().join(LOCK)).map_err(failed())?;
        lock.lock_shared().map_err(failed())?;
        build(scratch.path())?;

        let unpublished = Self {
            folder: scratch.path().into(),
            _lock: lock,
        };
        let published = unpublished.publish(builds.join(file_name(&key.hash())));
        let published = published.map_err(failed())?;
        after_adding(&key.hash(), size_of(&published.folder));
        Ok(published)
    }

    fn publish(self, folder: PathBuf) -> io::Result<Self> {
        let seal = seal_of(&self.folder)?;
        fs::write(self.folder.join(SEAL), seal.as_bytes())?;
        let lock = RENAMES_OPEN_FILES.then_some(self._lock);
        let mut pauses = PAUSES_MS.into_iter();
        while let Err(error) = fs::rename(&self.folder, &folder) {
            if let Some(rival) = Self::open(folder.clone()) {
                return Ok(rival);
            }
            std::thread::sleep(Duration::from_millis(pauses.next().ok_or(error)?));
            // What is there is damaged. Another run may be replacing it too.
            let _ = discard(&folder);
        }
        let _lock = lock.map_or_else(|| hold(&folder), Ok)?;
        Ok(Self { folder, _lock })
    }
}
