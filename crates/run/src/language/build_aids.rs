//! Files that only make later builds quicker, such as precompiled headers.
//!
//! Each costs two or three builds to make. So a build that finds none goes without and leaves a
//! request, and the command makes it when nobody is waiting for a result.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Mutex;
use std::thread;

use super::compile::BuildError;
use crate::cache::{CachedFolder, Key, Memo};
use banrye_engine::sync::locked;

/// More sources than one problem has. The build that is the last of so many makes the aid itself.
const MANY_SOURCES: u32 = 6;
/// The memo of an aid that the tool refused to make. That of any other is empty.
const REFUSED: &[u8] = b"refused";

static REQUESTS: Mutex<BTreeMap<[u8; 32], Request>> = Mutex::new(BTreeMap::new());

type Recipe = Box<dyn FnOnce(&Path) -> Result<(), BuildError> + Send>;

struct Request {
    aid: MissingAid,
    builds: u32,
    is_repeated: bool,
}

/// An aid that a build had to do without.
pub struct MissingAid {
    key: Key,
    recipe: Recipe,
}

/// Which of the missing aids are worth their cost.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Worth {
    /// Those that an earlier command missed too. A cache that serves one command gets none.
    Repeated,
    All,
}

impl MissingAid {
    fn make(self) -> Option<CachedFolder> {
        let made = CachedFolder::get(&self.key, self.recipe);
        if let Err(BuildError::Rejected(said)) = &made {
            tracing::debug!(said, "builds go without an aid");
            Memo::open().put(&self.key.hash(), REFUSED);
        }
        // Its first check is the slow one.
        made.ok().filter(CachedFolder::is_intact)
    }

    /// Takes this command's requests so far.
    pub fn take(worth: Worth) -> Vec<Self> {
        let requests = std::mem::take(&mut *locked(&REQUESTS)).into_values();
        let wanted = requests.filter(|it| it.is_repeated || worth == Worth::All);
        wanted.map(|it| it.aid).collect()
    }

    /// Makes them on every core.
    pub fn make_all(aids: Vec<Self>) {
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let (helpers, aids) = (cores.min(aids.len()).saturating_sub(1), Mutex::new(aids));
        let next = || locked(&aids).pop();
        let work = || std::iter::from_fn(next).for_each(|aid| drop(aid.make()));
        thread::scope(|scope| {
            for _ in 0..helpers {
                let _ = thread::Builder::new().spawn_scoped(scope, work);
            }
            work();
        });
    }
}

/// The folder that `recipe` fills, if it is ready or worth making now.
pub(super) fn request(
    key: Key,
    recipe: impl FnOnce(&Path) -> Result<(), BuildError> + Send + 'static,
) -> Option<CachedFolder> {
    if let ready @ Some(_) = CachedFolder::find(&key).ok()? {
        return ready;
    }
    let (memo, hash, mut requests) = (Memo::open(), key.hash(), locked(&REQUESTS));
    let earlier = memo.get(&hash);
    match earlier.as_deref() {
        Some(REFUSED) => return None,
        Some(_) => {}
        None => memo.put(&hash, b""),
    }
    let request = requests.entry(*hash.as_bytes()).or_insert_with(|| Request {
        aid: MissingAid {
            key,
            recipe: Box::new(recipe),
        },
        builds: 0,
        is_repeated: earlier.is_some(),
    });
    request.builds += 1;
    let due = (request.builds == MANY_SOURCES).then(|| requests.remove(hash.as_bytes()));
    // No other build waits for it.
    drop(requests);
    due??.aid.make()
}
