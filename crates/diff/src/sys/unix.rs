//! Forked processes, and a last word before a fatal signal.

use std::ffi::{c_int, c_void};
use std::fs::File;
use std::ops::Range;
use std::os::fd::{AsFd, AsRawFd};
use std::os::unix::process::ExitStatusExt;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::{Child, ExitStatus};
use std::sync::{Mutex, OnceLock};
use std::{io, mem, ptr};

use banrye_engine::sync::locked;
use libc::{SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGKILL, SIGSEGV, SIGTRAP};

pub(crate) use std::os::unix::process::parent_id;

pub(crate) const CAN_FORK: bool = true;
const FATAL: [c_int; 6] = [SIGSEGV, SIGBUS, SIGABRT, SIGILL, SIGTRAP, SIGFPE];
/// Enough to read debug information on.
const HANDLER_STACK: usize = 4 << 20;

#[cfg(target_os = "linux")]
pub(super) fn file_in_memory() -> io::Result<File> {
    // SAFETY: the name is a C string, and the new descriptor has no other owner.
    unsafe {
        match libc::memfd_create(c"banrye".as_ptr(), libc::MFD_CLOEXEC) {
            -1 => Err(io::Error::last_os_error()),
            descriptor => Ok(std::os::fd::FromRawFd::from_raw_fd(descriptor)),
        }
    }
}

/// A child that has not been waited for.
pub(crate) struct Process(libc::pid_t);

impl From<Child> for Process {
    fn from(child: Child) -> Self {
        Self(child.id().cast_signed())
    }
}

impl Process {
    /// Runs `work` in a copy of this process that has only this thread. With a file for its
    /// standard error, its standard output is dropped.
    pub fn fork(stderr: Option<&File>, work: &dyn Fn()) -> io::Result<Self> {
        let silence = stderr.map(|_| File::create("/dev/null")).transpose()?;
        // No other thread may be in the middle of printing.
        let streams = (io::stdout().lock(), io::stderr().lock());
        // SAFETY: the C library keeps its allocator usable in the child. Any other lock that a
        // missing thread holds can only block the child, and the caller watches for that.
        let forked = match unsafe { libc::fork() } {
            -1 => Err(io::Error::last_os_error()),
            id => Ok(Self(id)),
        };
        drop(streams);
        if !matches!(forked, Ok(Self(0))) {
            return forked;
        }
        for (file, stream) in [(silence.as_ref(), 1), (stderr, 2)] {
            // SAFETY: the file is open, and a standard stream has no owner.
            file.map(|file| unsafe { libc::dup2(file.as_raw_fd(), stream) });
        }
        // The child must never return into the caller's code.
        let _ = catch_unwind(AssertUnwindSafe(work));
        if std::env::var_os("LLVM_PROFILE_FILE").is_some() && !cfg!(fuzzing) {
            // An exit handler writes the counts of a coverage tool.
            std::process::exit(0)
        }
        exit_at_once(0)
    }

    pub fn id(&self) -> u32 {
        self.0.cast_unsigned()
    }

    fn wait(&self, options: c_int) -> Option<ExitStatus> {
        let mut status = 0;
        loop {
            // SAFETY: the pointer is to a live integer.
            match unsafe { libc::waitpid(self.0, &mut status, options) } {
                0 => return None,
                -1 if io::Error::last_os_error().kind() == io::ErrorKind::Interrupted => {}
                // Any other error means that the program itself has waited for it.
                _ => return Some(ExitStatus::from_raw(status)),
            }
        }
    }

    /// `None` while it runs.
    pub fn status(&mut self) -> Option<ExitStatus> {
        self.wait(libc::WNOHANG)
    }

    pub fn kill(self) {
        // SAFETY: it has no preconditions.
        unsafe { libc::kill(self.0, SIGKILL) };
        self.wait(0);
    }
}

/// From here on this process ends with its parent, and a crash leaves no core file.
pub(crate) fn become_worker() {
    // SAFETY: zeros are a valid limit, and the other calls take only numbers.
    unsafe {
        #[cfg(target_os = "linux")]
        libc::prctl(libc::PR_SET_PDEATHSIG, SIGKILL);
        libc::setrlimit(libc::RLIMIT_CORE, &mem::zeroed());
        // A fuzzer's handlers would report a worker's crash as their own.
        if cfg!(fuzzing) {
            let _ = FATAL.map(|signal| libc::signal(signal, libc::SIG_DFL));
        }
    }
}

pub(crate) fn signal_of(status: ExitStatus) -> Option<i32> {
    status.signal()
}

pub(crate) fn describe_crash(status: ExitStatus) -> String {
    match status.signal() {
        None => format!("called `exit` with status {}", status.code().unwrap_or(0)),
        Some(SIGSEGV | SIGBUS) => "crashed with a bad memory access".into(),
        Some(SIGABRT) => "aborted".into(),
        Some(SIGILL | SIGTRAP | SIGFPE) => "crashed on an illegal instruction or a trap".into(),
        Some(_) => format!("was ended by {status}"),
    }
}

pub(crate) fn abort_process(id: u32) {
    // SAFETY: it has no preconditions.
    unsafe { libc::kill(id.cast_signed(), SIGABRT) };
}

type Handler = extern "C" fn(c_int, *mut libc::siginfo_t, *mut c_void);

/// Returns the action that was there before. The handler gets a stack of its own on this thread,
/// since an overflow leaves no room on the usual one.
fn handle<const N: usize>(signals: [c_int; N], handler: Handler) -> [libc::sigaction; N] {
    // SAFETY: zeros are valid for these types, and the stack that is handed over is never freed.
    unsafe {
        let mut stack: libc::stack_t = mem::zeroed();
        stack.ss_sp = vec![0u8; HANDLER_STACK].leak().as_mut_ptr().cast();
        stack.ss_size = HANDLER_STACK;
        libc::sigaltstack(&stack, ptr::null_mut());
        signals.map(|signal| {
            let (mut action, mut earlier): (libc::sigaction, libc::sigaction) = mem::zeroed();
            action.sa_sigaction = handler as usize;
            action.sa_flags = libc::SA_SIGINFO | libc::SA_ONSTACK;
            libc::sigaction(signal, &action, &mut earlier);
            earlier
        })
    }
}

/// Calls `last_word` when this signal comes, and tells it whether the stack overflowed. With no
/// signal, it is called on this thread after [`abort_process`]. It need not be safe in a handler,
/// as the process is lost anyway, and is killed if it blocks.
pub(crate) fn before_dying_of(signal: Option<i32>, stack: Range<usize>, last_word: fn(bool)) {
    struct Dying {
        last_word: fn(bool),
        thread: Option<usize>,
        stack: Range<usize>,
    }
    static DYING: OnceLock<Dying> = OnceLock::new();

    extern "C" fn handler(signal: c_int, info: *mut libc::siginfo_t, _: *mut c_void) {
        let dying = DYING.wait();
        // SAFETY: the information is valid with `SA_SIGINFO`, and the stuck thread is alive.
        let address = unsafe {
            if let Some(thread) = dying
                .thread
                .filter(|&it| it != libc::pthread_self() as usize)
            {
                libc::pthread_kill(thread as libc::pthread_t, signal);
                return;
            }
            (*info).si_addr().addr()
        };
        (dying.last_word)(dying.stack.contains(&address));
        exit_at_once(1)
    }

    DYING.get_or_init(|| Dying {
        last_word,
        // SAFETY: it has no preconditions.
        thread: (signal.is_none()).then(|| unsafe { libc::pthread_self() } as usize),
        stack,
    });
    handle([signal.unwrap_or(SIGABRT)], handler);
}

static EARLIER_ACTIONS: OnceLock<[libc::sigaction; FATAL.len()]> = OnceLock::new();

/// Calls `last_word` on a fatal signal, which then goes where it would have gone.
pub(crate) fn before_any_crash(last_word: impl Fn() + Send + 'static) {
    static LAST_WORDS: Mutex<Vec<Box<dyn Fn() + Send>>> = Mutex::new(Vec::new());

    extern "C" fn handler(signal: c_int, info: *mut libc::siginfo_t, _: *mut c_void) {
        locked(&LAST_WORDS).iter().for_each(|last_word| last_word());
        // SAFETY: the actions are those that the system gave, and the information is valid.
        unsafe {
            for (&fatal, earlier) in FATAL.iter().zip(EARLIER_ACTIONS.wait()) {
                libc::sigaction(fatal, earlier, ptr::null_mut());
            }
            // A bad access comes again by itself.
            if (*info).si_code <= 0 || !matches!(signal, SIGSEGV | SIGBUS) {
                libc::raise(signal);
            }
        }
    }

    locked(&LAST_WORDS).push(Box::new(last_word));
    EARLIER_ACTIONS.get_or_init(|| handle(FATAL, handler));
}

pub(crate) fn before_exit(last_word: extern "C" fn()) {
    // SAFETY: the function takes nothing, and lives as long as the program.
    unsafe { libc::atexit(last_word) };
}

pub(crate) fn raw_stderr() -> io::Result<File> {
    Ok(io::stderr().as_fd().try_clone_to_owned()?.into())
}

/// Runs no exit handlers, which are the parent's. libFuzzer's would report a crash.
pub(crate) fn exit_at_once(status: i32) -> ! {
    // SAFETY: it has no preconditions.
    unsafe { libc::_exit(status) }
}

/// # Safety
/// The bytes must be whole pages of a mapping, to which there is no reference.
pub(crate) unsafe fn make_unreadable(start: *mut u8, bytes: usize) {
    // SAFETY: the caller vouches for the pages.
    unsafe { libc::mprotect(start.cast(), bytes, libc::PROT_NONE) };
}

/// That of this process, on all its threads.
#[cfg_attr(test, expect(dead_code))]
pub(crate) fn processor_time() -> Option<std::time::Duration> {
    // SAFETY: zeros are a valid time, and the pointer is to it.
    let time = unsafe {
        let mut time: libc::timespec = mem::zeroed();
        (libc::clock_gettime(libc::CLOCK_PROCESS_CPUTIME_ID, &mut time) == 0).then_some(time)?
    };
    Some(std::time::Duration::new(
        time.tv_sec as u64,
        time.tv_nsec as u32,
    ))
}
