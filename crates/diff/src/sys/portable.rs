//! With no `fork` and no signals, workers are relaunched, and a crash has no backtrace.

use std::fs::File;
use std::io;
use std::process::{Child, ExitStatus};

pub(crate) const CAN_FORK: bool = false;

pub(crate) struct Process(Child);

impl From<Child> for Process {
    fn from(child: Child) -> Self {
        Self(child)
    }
}

impl Process {
    pub fn fork(_: Option<&File>, _: &dyn Fn()) -> io::Result<Self> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub fn id(&self) -> u32 {
        self.0.id()
    }

    pub fn status(&mut self) -> Option<ExitStatus> {
        self.0.try_wait().unwrap_or(Some(ExitStatus::default()))
    }

    pub fn kill(mut self) {
        drop((self.0.kill(), self.0.wait()));
    }
}

pub(crate) fn become_worker() {}

pub(crate) fn describe_crash(status: ExitStatus) -> String {
    match status.code().unwrap_or_default().cast_unsigned() {
        0xc000_00fd => "crashed with a stack overflow".into(),
        0xc000_0005 => "crashed with a bad memory access".into(),
        0xc000_0409 => "aborted".into(),
        code => format!("called `exit` with status {code}"),
    }
}

pub(crate) fn signal_of(_: ExitStatus) -> Option<i32> {
    None
}

pub(crate) fn abort_process(_: u32) {}

pub(crate) fn before_dying_of(_: Option<i32>, _: std::ops::Range<usize>, _: fn(bool)) {}

pub(crate) fn before_any_crash(_: impl Fn()) {}

pub(crate) fn before_exit(_: extern "C" fn()) {}

pub(crate) fn parent_id() -> u32 {
    0
}

pub(crate) fn raw_stderr() -> io::Result<io::Stderr> {
    Ok(io::stderr())
}

pub(crate) fn exit_at_once(status: i32) -> ! {
    std::process::exit(status)
}

/// # Safety
/// It asks nothing, as it does nothing here.
pub(crate) unsafe fn make_unreadable(_: *mut u8, _: usize) {}

#[cfg_attr(test, expect(dead_code))]
pub(crate) fn processor_time() -> Option<std::time::Duration> {
    None
}
