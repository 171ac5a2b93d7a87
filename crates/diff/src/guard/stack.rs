//! Gives the user's functions a stack of a known size.

use std::cell::Cell;
use std::io;
use std::ops::Range;

thread_local! {
    static ADDRESSES: Cell<(usize, usize)> = const { Cell::new((0, 0)) };
}

/// Those of the stack that this thread was given, with its guard page. A bad access among them is
/// an overflow.
pub(super) fn addresses() -> Range<usize> {
    let (start, end) = ADDRESSES.get();
    start..end
}

/// On the calling thread, whose thread-locals the test may have set for its functions.
#[cfg(switches_stacks)]
pub(super) fn run_on(size: usize, work: &dyn Fn()) -> io::Result<()> {
    use corosensei::stack::{DefaultStack, Stack};
    let stack = DefaultStack::new(size)?;
    ADDRESSES.set((stack.limit().get(), stack.base().get()));
    corosensei::on_stack(stack, work);
    Ok(())
}

#[cfg(not(switches_stacks))]
pub(super) fn run_on(size: usize, work: &dyn Fn()) -> io::Result<()> {
    /// The system does not say exactly where a thread's guard page lies.
    const MARGIN: usize = 64 << 10;
    struct Lent<'a>(&'a dyn Fn());
    // SAFETY: the caller's thread does nothing until this one has ended, so no two threads touch
    // the functions at once. They must not depend on which thread runs them, as the manual says.
    unsafe impl Send for Lent<'_> {}
    let lent = Lent(work);
    let work = move || {
        let (Lent(work), marker) = ({ lent }, 0u8);
        let top = (&raw const marker).addr();
        ADDRESSES.set((top.saturating_sub(size + MARGIN), top));
        work();
    };
    let builder = std::thread::Builder::new().name("banrye".into());
    // A scope alone does not wait for the destructors of thread-locals, which may share an `Rc`
    // with the caller.
    std::thread::scope(|scope| {
        let ended = builder.stack_size(size).spawn_scoped(scope, work)?.join();
        ended.unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        Ok(())
    })
}
