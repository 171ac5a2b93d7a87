//! Ends the processes that solutions leave behind, even those that left their process group.
//!
//! The kernel hands orphans to this process's main thread. That thread starts no process itself,
//! so every child it has is an orphan.

use std::path::PathBuf;

use rustix::process::{
    Pid, Signal, WaitOptions, getpid, kill_process, set_child_subreaper, waitpid,
};

use super::usage::children_of;

pub(crate) fn adopt_orphans() {
    // Where this is refused, process groups still cover all but deliberate escapes.
    let _ = set_child_subreaper(Some(getpid()));
}

/// Kills and reaps the present orphans, and tells whether there were any.
pub(crate) fn end_orphans() -> bool {
    let main_thread = PathBuf::from(format!("/proc/self/task/{}", std::process::id()));
    let orphans = children_of(&main_thread)
        .into_iter()
        .filter_map(Pid::from_raw);
    let killed: Vec<Pid> = orphans
        .filter(|&orphan| kill_process(orphan, Signal::KILL).is_ok())
        .collect();
    for &orphan in &killed {
        let _ = waitpid(Some(orphan), WaitOptions::empty());
    }
    !killed.is_empty()
}
