//! Starts a process in a job object, which holds all its descendants and ends them when closed.

use std::io;
use std::os::windows::io::{AsRawHandle, HandleOrNull, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::process::{Child, Stdio};
use std::ptr::{null, null_mut};
use std::time::{Duration, Instant};

use windows_sys::Win32::Foundation::{
    HANDLE, NTSTATUS, STATUS_BREAKPOINT, STATUS_DLL_INIT_FAILED, STATUS_DLL_NOT_FOUND,
    STATUS_ENTRYPOINT_NOT_FOUND, STATUS_FATAL_APP_EXIT, STATUS_INVALID_IMAGE_FORMAT, WAIT_FAILED,
    WAIT_OBJECT_0,
};
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION,
    JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE, JOBOBJECT_BASIC_ACCOUNTING_INFORMATION,
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION, JOBOBJECTINFOCLASS, JobObjectBasicAccountingInformation,
    JobObjectBasicProcessIdList, JobObjectExtendedLimitInformation, QueryInformationJobObject,
    SetInformationJobObject, TerminateJobObject,
};
use windows_sys::Win32::System::ProcessStatus::{K32GetProcessMemoryInfo, PROCESS_MEMORY_COUNTERS};
use windows_sys::Win32::System::Threading::{
    CREATE_NEW_PROCESS_GROUP, CREATE_SUSPENDED, OpenProcess, PROCESS_QUERY_LIMITED_INFORMATION,
    WaitForSingleObject,
};

use super::succeeds;
use crate::sys::{End, Finished, Launch, Usage};

/// How long to wait for killed processes to let go of their files.
const DYING_TIME: Duration = Duration::from_secs(1);

#[link(name = "ntdll", kind = "raw-dylib")]
unsafe extern "system" {
    /// `Child` does not give out the thread that `ResumeThread` would need.
    fn NtResumeProcess(process: HANDLE) -> NTSTATUS;
}

pub(crate) struct ProcessTree {
    job: Job,
    first: Child,
}

impl ProcessTree {
    pub fn start(launch: Launch<'_>, [input, output, error]: [Stdio; 3]) -> io::Result<Self> {
        let (job, mut command) = (Job::new()?, launch.command);
        command.stdin(input).stdout(output).stderr(error);
        // Suspended, so that it starts no child outside the job. A new group ignores Ctrl-C.
        command.creation_flags(CREATE_SUSPENDED | CREATE_NEW_PROCESS_GROUP);
        let first = command.spawn()?;
        let tree = Self { job, first };
        let process = tree.first.as_raw_handle();
        // SAFETY: both handles are open.
        succeeds(unsafe { AssignProcessToJobObject(tree.job.0.as_raw_handle(), process) })?;
        if let Some(sandbox) = launch.sandbox {
            sandbox.confine(&tree.first)?;
        }
        // SAFETY: the handle is open.
        match unsafe { NtResumeProcess(process) } {
            0.. => Ok(tree),
            failure => Err(io::Error::other(format!("status {failure:#010X}"))),
        }
    }

    /// Waits for the first process to end, and tells whether it did.
    pub fn ends_within(&self, time: Duration) -> io::Result<bool> {
        // SAFETY: the handle is open.
        match unsafe { WaitForSingleObject(self.first.as_raw_handle(), time.as_millis() as u32) } {
            WAIT_FAILED => Err(io::Error::last_os_error()),
            outcome => Ok(outcome == WAIT_OBJECT_0),
        }
    }

    pub fn usage(&mut self) -> Usage {
        Usage {
            cpu: self.job.cpu(),
            resident: self.resident(),
            processes: self.job.accounts().ActiveProcesses as usize,
            ..Usage::default()
        }
    }

    /// The first process may be a mere launcher, as in a virtual environment of Python.
    pub fn resident(&mut self) -> u64 {
        let members: Vec<_> = self.job.members().map(|it| memory_of(&it)).collect();
        let together = members.iter().map(|it| it.WorkingSetSize).sum();
        let peaks = members.iter().map(|it| it.PeakWorkingSetSize);
        (peaks.fold(together, usize::max)).max(memory_of(&self.first).PeakWorkingSetSize) as u64
    }

    /// Kills whatever is left.
    pub fn end(mut self) -> io::Result<Finished> {
        let peak_resident = self.resident();
        self.kill();
        let end = match self.first.wait()?.code().unwrap_or(-1) {
            STATUS_DLL_NOT_FOUND
            | STATUS_DLL_INIT_FAILED
            | STATUS_ENTRYPOINT_NOT_FOUND
            | STATUS_INVALID_IMAGE_FORMAT => {
                return Err(io::Error::other("a DLL that it needs is missing or unfit"));
            }
            code if is_exception(code) => End::Signalled(code),
            code => End::Exited(code),
        };
        Ok(Finished {
            end,
            cpu: self.job.cpu(),
            peak_resident,
        })
    }

    fn kill(&mut self) {
        // SAFETY: the handle is open.
        unsafe { TerminateJobObject(self.job.0.as_raw_handle(), 1) };
        // It may never have joined the job.
        let _ = self.first.kill();
        let _ = self.ends_within(DYING_TIME);
        let since = Instant::now();
        while self.job.members().next().is_some() && since.elapsed() < DYING_TIME {
            std::thread::sleep(Duration::from_millis(1));
        }
    }
}

impl Drop for ProcessTree {
    fn drop(&mut self) {
        self.kill();
    }
}

/// An unhandled exception's code becomes the exit status. Small negative ones are plain exits.
fn is_exception(status: i32) -> bool {
    status as u32 >> 24 == 0xC0 || matches!(status, STATUS_BREAKPOINT | STATUS_FATAL_APP_EXIT)
}

fn memory_of(process: &impl AsRawHandle) -> PROCESS_MEMORY_COUNTERS {
    let mut counters = PROCESS_MEMORY_COUNTERS::default();
    let size = size_of_val(&counters) as u32;
    // SAFETY: the handle is open, and the size is that of the value. A failure leaves it zero.
    unsafe { K32GetProcessMemoryInfo(process.as_raw_handle(), &raw mut counters, size) };
    counters
}

/// `JOBOBJECT_BASIC_PROCESS_ID_LIST`, with room for more than one.
#[derive(Default)]
#[repr(C)]
struct Members {
    assigned: u32,
    listed: u32,
    ids: [usize; 32],
}

struct Job(OwnedHandle);

impl Job {
    fn new() -> io::Result<Self> {
        // SAFETY: both pointers may be null, and the result is a new handle or null.
        let job = unsafe { HandleOrNull::from_raw_handle(CreateJobObjectW(null(), null())) };
        let job = OwnedHandle::try_from(job).map_err(|_| io::Error::last_os_error())?;
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        limits.BasicLimitInformation.LimitFlags =
            JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
        let (class, size) = (JobObjectExtendedLimitInformation, size_of_val(&limits));
        let limits = (&raw const limits).cast();
        // SAFETY: the handle is open, and the value has the class's type and the given size.
        succeeds(unsafe {
            SetInformationJobObject(job.as_raw_handle(), class, limits, size as u32)
        })?;
        Ok(Self(job))
    }

    /// `T` is the class's structure, all of integers. A failure leaves it zero.
    fn query<T: Default>(&self, class: JOBOBJECTINFOCLASS) -> T {
        let mut answer = T::default();
        let (place, size) = ((&raw mut answer).cast(), size_of::<T>() as u32);
        // SAFETY: the handle is open, and the system writes no more than the given size.
        unsafe {
            QueryInformationJobObject(self.0.as_raw_handle(), class, place, size, null_mut())
        };
        answer
    }

    fn accounts(&self) -> JOBOBJECT_BASIC_ACCOUNTING_INFORMATION {
        self.query(JobObjectBasicAccountingInformation)
    }

    fn cpu(&self) -> Option<Duration> {
        let used = self.accounts();
        let tenths_of_microseconds = (used.TotalUserTime + used.TotalKernelTime) as u64;
        // No process starts without a page fault, so a system that saw none keeps no accounts.
        (tenths_of_microseconds > 0 || used.TotalPageFaultCount > 0)
            .then(|| Duration::from_nanos(tenths_of_microseconds * 100))
    }

    fn members(&self) -> impl Iterator<Item = OwnedHandle> {
        let Members { listed, ids, .. } = self.query(JobObjectBasicProcessIdList);
        ids.into_iter().take(listed as usize).filter_map(|id| {
            // SAFETY: takes no pointer, and the result is a new handle or null.
            let process = unsafe {
                let process = OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, 0, id as u32);
                HandleOrNull::from_raw_handle(process)
            };
            process.try_into().ok()
        })
    }
}
