//! `banrye archive fetch`, the only command that uses the network.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::atomic::Ordering::Relaxed;
use std::{env, fs, io};

use super::output::{self, counted, printable};
use super::progress;
use banrye_check::usage_error::UsageError;
use banrye_engine::Error;
use banrye_run::error::EnvironmentError;
use banrye_run::language::Language;
use banrye_run::sys::INTERRUPTED;
use banrye_run::{BuildOptions, Worth, build, cannot, state_folder, state_path};

const ADDRESS: &str = "https://github.com/testcase-ac/testcase-ac.git";
const FOLDER: &str = "archive";
const PROBLEMS: &str = "testcase/boj";
const TESTLIB: &str = "third_party/testlib";
/// Marks a clone as ours, and exists only while every file is in place.
const COMPLETE: &str = ".git/banrye-complete";

/// Set in a git hook, where they would aim our commands at the user's own repository.
const GIT_PLACES: [&str; 5] = [
    "GIT_COMMON_DIR",
    "GIT_DIR",
    "GIT_INDEX_FILE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_WORK_TREE",
];

/// The archive, if one has been fetched whole.
pub(super) fn fetched() -> Option<PathBuf> {
    state_path(FOLDER).filter(|folder| folder.join(COMPLETE).exists())
}

struct Git<'a>(&'a Path);

impl Git<'_> {
    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new("git");
        for name in GIT_PLACES {
            command.env_remove(name);
        }
        // Named outright, so that git never finds a repository further up instead.
        command
            .current_dir(self.0)
            .args([
                "--git-dir=.git",
                "--work-tree=.",
                "-c",
                "core.autocrlf=false",
            ])
            .args(arguments)
            .stdin(Stdio::null());
        command
    }

    /// What git printed, if it succeeded.
    fn ask(&self, command: &mut Command) -> Result<Option<String>, Error> {
        let ran = command.output().map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => Error::from(EnvironmentError::MissingTool {
                tool: "git",
                install: "Git (apt install git)",
            }),
            _ => cannot("run git")(error),
        })?;
        let printed = String::from_utf8_lossy(&ran.stdout).trim().to_owned();
        Ok(ran.status.success().then_some(printed))
    }

    /// Lets git show its progress and its own complaints.
    fn run(&self, command: &mut Command, action: &str) -> Result<String, Error> {
        match self.ask(command.stderr(Stdio::inherit()))? {
            Some(printed) => Ok(printed),
            None if INTERRUPTED.load(Relaxed) => Err(Error::Interrupted),
            None => Err(cannot(action)("git failed, as it says above")),
        }
    }
}

/// Git runs in the archive's folder, so a relative path must be spelled out.
fn spelled_out(address: &OsStr) -> OsString {
    let local = env::current_dir().ok().map(|here| here.join(address));
    (local.filter(|path| path.exists())).map_or_else(|| address.into(), PathBuf::into_os_string)
}

/// Whether there is nothing to lose: no file, or only what a failed first download leaves.
fn is_vacant(git: &Git<'_>) -> Result<bool, Error> {
    let mut entries = fs::read_dir(git.0).map_err(cannot("read the archive's folder"))?;
    let is_silent =
        |question| Ok::<_, Error>(git.ask(&mut git.command(question))?.as_deref() == Some(""));
    Ok(match (entries.next(), entries.next()) {
        (None, _) => true,
        (Some(_), None) => {
            git.0.join(".git/FETCH_HEAD").exists()
                && !git.0.join(".git/index").exists()
                && is_silent(&["for-each-ref"])?
                && is_silent(&["remote"])?
        }
        _ => false,
    })
}

/// A changed file, or a commit that no download brought.
fn first_edit(git: &Git<'_>) -> Result<Option<String>, Error> {
    let mut status = git.command(&["status", "--porcelain", "--untracked-files=no"]);
    let changed = git.run(&mut status, "look for edits in the archive")?;
    let head = git.ask(&mut git.command(&["rev-parse", "HEAD"]))?;
    let downloaded = fs::read_to_string(git.0.join(".git/shallow")).unwrap_or_default();
    let is_downloaded = head.is_some_and(|head| downloaded.contains(&head));
    let edit = changed.lines().next();
    Ok((edit.or((!is_downloaded).then_some("it has a commit of its own"))).map(str::to_owned))
}

pub(super) fn fetch(address: Option<&OsStr>) -> Result<(), Error> {
    let state = state_folder("")?;
    let folder = state.join(FOLDER);
    let git = Git(&folder);
    let problems = if folder.symlink_metadata().is_err() {
        // It gets its name only when it is whole, so an interrupted fetch is in no later one's way.
        let action = "make the archive's folder";
        let new = tempfile::tempdir_in(&state).map_err(cannot(action))?;
        let problems = update(&Git(new.path()), address)?;
        fs::rename(new.path(), &folder).map_err(cannot(action))?;
        problems
    } else if folder.join(COMPLETE).exists() {
        if let Some(edit) = first_edit(&git)? {
            return Err(UsageError::EditedArchive { folder, edit }.into());
        }
        update(&git, address)?
    } else if is_vacant(&git)? {
        update(&git, address)?
    } else {
        return Err(UsageError::NotOurClone(folder).into());
    };

    let (problems, place) = (
        counted(problems, "problem"),
        printable(&folder.to_string_lossy()),
    );
    output::show(&format!("The archive has {problems} of BOJ, in {place}."))?;
    if env::var_os("BANRYE_ARCHIVE").is_some_and(|chosen| !chosen.is_empty()) {
        output::tell("note: BANRYE_ARCHIVE is set, and is used instead");
    }
    if rehearse_builds(&folder).is_some() {
        progress::make_build_aids(Worth::All);
    }
    Ok(())
}

/// Builds the kinds of C++ that the archive's problems call for, so that the first check finds
/// their headers precompiled. It needs none of that, so a failure is no error.
fn rehearse_builds(archive: &Path) -> Option<()> {
    let testlib = Some(archive.join(TESTLIB)).filter(|it| it.join("testlib.h").is_file())?;
    let folder = tempfile::tempdir().ok()?;
    let path = folder.path().join("empty.cpp");
    let of_solution = BuildOptions {
        warm: true,
        ..BuildOptions::default()
    };
    let of_problem = BuildOptions {
        language: Some(Language::by_extension(&path)?.as_in_folders()),
        testlib_folder: Some(testlib),
        helper: true,
        ..BuildOptions::default()
    };
    for (header, options) in [
        ("<bits/stdc++.h>", &of_solution),
        ("<bits/stdc++.h>", &of_problem),
        ("\"testlib.h\"", &of_problem),
    ] {
        fs::write(&path, format!("#include {header}\nint main() {{}}\n")).ok()?;
        build(&path, options).ok()?;
    }
    Some(())
}

/// Without an address it goes where it went last. An archive that is there survives a failed
/// download. Returns how many of BOJ's problems there are.
fn update(git: &Git<'_>, address: Option<&OsStr>) -> Result<u64, Error> {
    let action = "update the archive's files";
    git.run(&mut git.command(&["init", "--quiet"]), action)?;
    let address = match address {
        Some(given) => spelled_out(given),
        None => (git.ask(&mut git.command(&["config", "--local", "remote.origin.url"]))?)
            .map_or(ADDRESS.into(), OsString::from),
    };
    let shown = address.display().to_string();

    let mut download = git.command(&["fetch", "--depth=1", "--no-tags", "--"]);
    git.run(
        download.arg(&address).arg("HEAD"),
        &format!("fetch {shown}"),
    )?;
    let listing = ["ls-tree", "--name-only", &format!("FETCH_HEAD:{PROBLEMS}")];
    let Some(problems) = git.ask(&mut git.command(&listing))? else {
        return Err(UsageError::NotAnArchive { address: shown }.into());
    };

    let mark = git.0.join(COMPLETE);
    let was_complete = fs::remove_file(&mark).is_ok();
    // Unlike a reset, this refuses to replace a file that the user has added.
    let mut checkout = git.command(&["checkout", "--quiet", "--no-overwrite-ignore", "--detach"]);
    let updated = git.run(checkout.arg("FETCH_HEAD"), action);
    if updated.is_ok() || (was_complete && first_edit(git)?.is_none()) {
        fs::write(mark, "").map_err(cannot(action))?;
    }
    updated?;
    git.run(
        git.command(&["config", "remote.origin.url"]).arg(&address),
        action,
    )?;
    Ok(problems.lines().count() as u64)
}
