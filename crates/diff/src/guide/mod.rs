//! Guidance in a plain `cargo test`. The test is built a second time with LLVM's coverage callbacks,
//! and a search in that copy keeps the inputs that take new branches and sees what they compare.
//! The copy only proposes inputs: the ordinary build runs whatever it finds.

pub(crate) mod build;
mod crates;
pub(crate) mod runtime;
#[cfg(all(clippy, unix))]
#[expect(
    dead_code,
    reason = "it is a program of its own, and is here to be linted"
)]
mod wrapper;

use std::sync::atomic::Ordering::Relaxed;

use crate::choices::with_operands::Comparison;
use runtime::Trace;

#[derive(Clone, Copy)]
pub(crate) struct Tracer(&'static Trace);

impl Tracer {
    /// `None` unless this is the instrumented copy.
    pub fn of_this_program() -> Option<Self> {
        let address = crate::sys::address_of(c"banrye_trace")?;
        // SAFETY: only `runtime.rs` defines that name, as a `Trace`, which is all atomics. The
        // copy's folder is named after that file's text, so both sides have the same layout.
        Some(Self(unsafe { address.cast().as_ref() }))
    }

    /// Of two inputs that take a branch, the smaller is kept.
    pub fn begin_case(self, size: usize) {
        let trace = self.0;
        trace.case.fetch_add(1, Relaxed);
        (trace.smallness).store(u32::MAX - size.min(1 << 30) as u32, Relaxed);
        trace.goal_count.store(0, Relaxed);
        trace.comparison_count.store(0, Relaxed);
    }

    pub fn during<T>(self, call: impl FnOnce() -> T) -> T {
        struct Off(Tracer);
        impl Drop for Off {
            fn drop(&mut self) {
                self.0.0.is_on.store(false, Relaxed);
            }
        }
        let _off = Off(self);
        self.0.is_on.store(true, Relaxed);
        call()
    }

    /// The branches that no input as small has taken as often.
    pub fn goals(self) -> Vec<(u64, f64)> {
        let (trace, smallness) = (self.0, self.0.smallness.load(Relaxed).into());
        let goals = trace
            .goals
            .iter()
            .take(trace.goal_count.load(Relaxed) as usize);
        goals
            .map(|it| (it.load(Relaxed).into(), smallness))
            .collect()
    }

    pub fn comparisons(self) -> Vec<Comparison> {
        let count = self.0.comparison_count.load(Relaxed) as usize;
        let read = |logged: &runtime::Logged| {
            let words =
                (logged.sides.each_ref()).map(|it| it.each_ref().map(|it| it.load(Relaxed)));
            let width = logged.width.load(Relaxed) as usize;
            let bytes =
                |side: [u64; 4]| side.map(u64::to_le_bytes).as_flattened()[..width].to_vec();
            match logged.is_text.load(Relaxed) {
                true => Comparison::Bytes(words.map(bytes)),
                false => Comparison::Numbers(words.map(|it| it[0]), width),
            }
        };
        self.0.comparisons.iter().take(count).map(read).collect()
    }
}
