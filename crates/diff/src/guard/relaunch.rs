//! Starts this test again, to do one job of one search in it. That is for systems with no `fork`,
//! and for functions that need a thread which was started before the search.

use std::cell::RefCell;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;
use std::{env, io, thread};

use serde::{Deserialize, Serialize};

use super::link::Link;
use crate::sys::{self, Process};

/// Holds the name of the test. The link is standard input.
const VARIABLE: &str = "BANRYE_RELAUNCHED_FOR";

/// A search's name, and what came of it.
type Entry = (String, Vec<u8>);

thread_local! {
    /// The searches of this test so far, which a relaunched process need not repeat.
    static JOURNAL: RefCell<Vec<Entry>> = const { RefCell::new(Vec::new()) };
}

#[derive(Deserialize, Serialize)]
struct Request {
    /// The last entry is the search that is wanted, and its job.
    journal: Vec<Entry>,
}

pub(crate) enum Purpose {
    /// This process is the user's own.
    Search,
    /// It was relaunched for a later search, and this is what came of this one.
    Recall(&'static [u8]),
    Serve(&'static Link, &'static [u8]),
}

/// Cargo ends a test program's name with a hash.
pub(crate) fn test_program() -> Option<&'static PathBuf> {
    static PROGRAM: LazyLock<Option<PathBuf>> = LazyLock::new(|| {
        let program = env::current_exe().ok()?;
        let hash = program.file_stem()?.to_str()?.rsplit('-').next()?;
        let is_hash = hash.len() == 16 && hash.bytes().all(|byte| byte.is_ascii_hexdigit());
        (is_hash && !cfg!(fuzzing)).then_some(program)
    });
    PROGRAM.as_ref()
}

/// Only tests are started again: any other program may do anything on the way.
#[derive(Clone)]
pub(crate) struct Relaunch {
    program: &'static PathBuf,
    test: String,
    search: String,
    earlier: usize,
    journal: Vec<Entry>,
}

impl Relaunch {
    /// libtest names a thread after its test.
    pub fn of_this_thread(search: &str) -> Option<Self> {
        let thread = thread::current();
        Some(Self {
            program: test_program()?,
            test: thread.name().filter(|&name| name != "main")?.into(),
            search: search.into(),
            earlier: JOURNAL.with_borrow(Vec::len),
            journal: Vec::new(),
        })
    }

    /// It must be called on the test's thread, before the first [`spawn`](Self::spawn).
    pub(super) fn with_journal(self) -> Self {
        let journal = JOURNAL.with_borrow(Vec::clone);
        Self { journal, ..self }
    }

    pub fn purpose(&self) -> Purpose {
        static ASKED: LazyLock<Option<(Link, Request)>> = LazyLock::new(|| {
            let link = Link::of_standard_input().ok()?;
            let request = link.received().ok()?.pop()?;
            Some((link, request))
        });
        let is_relaunched = env::var(VARIABLE).is_ok_and(|test| test == self.test);
        let Some((link, Request { journal })) = is_relaunched.then(|| ASKED.as_ref()).flatten()
        else {
            return Purpose::Search;
        };
        match journal.get(self.earlier) {
            Some((search, _)) if *search != self.search => sys::exit_at_once(0),
            Some((_, conclusion)) if self.earlier + 1 < journal.len() => {
                Purpose::Recall(conclusion)
            }
            Some((_, job)) => Purpose::Serve(link, job),
            None => sys::exit_at_once(0),
        }
    }

    pub fn remember(self, conclusion: Vec<u8>) {
        JOURNAL.with_borrow_mut(|journal| journal.push((self.search, conclusion)));
    }

    pub(super) fn spawn(
        &self,
        copy: Option<&Path>,
        job: &[u8],
        link: &mut Link,
        stderr: Option<&File>,
    ) -> io::Result<Process> {
        let journal = [&self.journal[..], &[(self.search.clone(), job.into())]].concat();
        link.send(&Request { journal });
        link.skip_what_was_sent()?;
        let stderr = stderr.map(File::try_clone).transpose()?;
        let child = Command::new(copy.unwrap_or(self.program))
            .args([&self.test, "--exact", "--include-ignored", "--nocapture"])
            .env(VARIABLE, &self.test)
            .stdin(link.file()?)
            .stdout(Stdio::null())
            .stderr(stderr.map_or_else(Stdio::inherit, Stdio::from))
            .spawn()?;
        Ok(child.into())
    }
}
