//! Which places each program is given, and whether this system can keep it to them.

mod installed;
mod probe;

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

pub(crate) use installed::{installed_places, programs_in};
pub use probe::why_unavailable;

use crate::cannot;
use crate::error::EnvironmentError;
use crate::sys::{Access, DeniedAccess, Sandbox};
use banrye_engine::Error;
use banrye_engine::sync::locked;

/// What the user chose, for every program of this process.
#[derive(Debug, Default)]
pub struct Settings {
    /// More places to read and write.
    pub allowed: Vec<PathBuf>,
    pub is_off: bool,
}

static SETTINGS: OnceLock<Settings> = OnceLock::new();

/// Set to the reason, once a program has run unconfined although the user did not ask for that.
pub static RAN_UNCONFINED: OnceLock<&str> = OnceLock::new();

/// Takes effect only before the first program is built.
pub fn configure(settings: Settings) -> Result<(), Error> {
    if let Some(place) = settings.allowed.iter().find(|place| !place.exists()) {
        return Err(EnvironmentError::NothingToAllow(place.clone()).into());
    }
    SETTINGS.get_or_init(|| settings);
    Ok(())
}

pub fn settings() -> &'static Settings {
    SETTINGS.get_or_init(Settings::default)
}

pub(crate) fn is_on() -> bool {
    !settings().is_off && why_unavailable().is_ok_and(|why| why.is_none())
}

/// Whether a program can read nothing but what banrye itself gives it.
pub(crate) fn bounds_reading() -> bool {
    !cfg!(windows) && settings().allowed.is_empty() && is_on()
}

/// Fails if a program's last words show that it failed by a gap in this kernel's confinement.
pub(crate) fn check_moves(program: &Path, said: &str) -> Result<(), EnvironmentError> {
    match said.contains("cross-device link") && Sandbox::forbids_moves() && is_on() {
        true => Err(EnvironmentError::CannotMoveFiles(program.into())),
        false => Ok(()),
    }
}

/// The canonical paths of those that exist.
fn existing(paths: impl IntoIterator<Item: AsRef<Path>>) -> Vec<PathBuf> {
    let paths = paths.into_iter();
    let mut paths: Vec<_> = paths.flat_map(|it| it.as_ref().canonicalize()).collect();
    paths.sort();
    paths.dedup_by(|inner, outer| inner.starts_with(outer));
    paths
}

/// A sandbox for this access and the places that the user allowed, or `None` to run unconfined.
pub(crate) fn sandbox(access: Access) -> Result<Option<Sandbox>, Error> {
    let Settings { allowed, is_off } = settings();
    if *is_off {
        return Ok(None);
    }
    if let Some(why) = why_unavailable()? {
        RAN_UNCONFINED.get_or_init(|| why);
        return Ok(None);
    }
    // Windows would have to label the user's folder for good.
    let allowed = allowed.iter().filter(|_| !cfg!(windows));
    let access = Access {
        readable: existing(&access.readable),
        listable: existing(&access.listable),
        writable: existing(access.writable.iter().chain(allowed)),
        ..access
    };
    (Sandbox::new(access).map(Some)).map_err(cannot("confine a program"))
}

/// A sentence for each thing that a program, built in this folder, was refused.
pub(crate) fn refusals(access: &Access, build: Option<&Path>) -> Vec<String> {
    let build = build.and_then(|it| it.canonicalize().ok());
    let describe = |refusal: &DeniedAccess| match refusal {
        DeniedAccess::Change(path) => {
            match build.as_ref().and_then(|it| path.strip_prefix(it).ok()) {
                Some(name) => format!(
                    "It was refused permission to write {} beside its own source. Only its current folder is writable.",
                    name.display()
                ),
                None => format!(
                    "It was refused permission to change {}, which is outside its scratch folder. To permit that, pass --allow PATH.",
                    path.display()
                ),
            }
        }
        DeniedAccess::Read(path) => format!(
            "It was refused permission to read {}, which is neither its source nor the system's. To permit that, pass --allow PATH.",
            path.display()
        ),
        DeniedAccess::Network(address) => format!(
            "It was refused a network connection{}. Judges allow none.",
            (address.as_ref()).map_or(String::new(), |it| format!(", to {it}"))
        ),
        DeniedAccess::Signal => {
            "It was refused permission to signal a process that is not its own.".into()
        }
    };
    locked(&access.refusals).iter().map(describe).collect()
}
