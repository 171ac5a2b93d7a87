//! Which of the user's functions is running, and on what, in memory that two processes share.

use std::cell::Cell;
use std::fs::File;
use std::io;
use std::ptr::{self, NonNull};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};

use memmap2::{MmapOptions, MmapRaw};
use serde::{Deserialize, Serialize};

use crate::recipe::Recipe;

const SLOTS: usize = 64;
/// Room for a recipe that is more than two numbers. Pages that are never touched cost nothing.
const LARGEST_RECIPE: usize = 4 << 20;
/// A call is its number, above these bits, and its role's code in them. 0 there is no call.
const ROLE_BITS: u64 = (1 << 20) - 1;

#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq, Serialize)]
pub(crate) enum Role {
    Generator,
    Filter,
    Oracle,
    Comparison,
    Solver(usize),
}

impl Role {
    #[inline(always)]
    pub fn code(self) -> usize {
        match self {
            Self::Generator => 1,
            Self::Oracle => 2,
            Self::Comparison => 3,
            Self::Filter => 4,
            Self::Solver(index) => 5 + index,
        }
    }

    pub fn of_code(code: usize) -> Self {
        match code {
            0 | 1 => Self::Generator,
            2 => Self::Oracle,
            3 => Self::Comparison,
            4 => Self::Filter,
            _ => Self::Solver(code - 5),
        }
    }

    pub fn name(self, solvers: &[&str]) -> String {
        match self {
            Self::Solver(index) => format!("solver `{}`", solvers[index]),
            Self::Generator => "the generator".into(),
            Self::Filter => "a filter, a label or a score".into(),
            Self::Oracle => "the oracle".into(),
            Self::Comparison => "the comparison of answers".into(),
        }
    }

    pub fn is_solver(self) -> bool {
        matches!(self, Self::Solver(_))
    }
}

/// Only one thread writes a slot, so it needs no atomic exchange, which is slow.
#[repr(C, align(128))]
pub(crate) struct CallSlot {
    call: AtomicU64,
    cases: AtomicU64,
    /// A small recipe, or the form and length of one that follows the header.
    recipe: [AtomicU64; 3],
}

const RAW: u64 = u64::MAX;
const SERIALIZED: u64 = u64::MAX - 1;

impl CallSlot {
    /// Changes with every call. The role is `None` between calls.
    pub(super) fn call(&self) -> (u64, Option<Role>) {
        let call = self.call.load(Relaxed);
        let code = (call & ROLE_BITS) as usize;
        (call, (code > 0).then(|| Role::of_code(code)))
    }
}

#[repr(C)]
pub(crate) struct Header {
    pub has_started: AtomicBool,
    pub has_finished: AtomicBool,
    /// Under a fuzzer: the watcher is asked to look into the last case, and has found it to fail.
    pub has_failed: AtomicBool,
    pub has_reported: AtomicBool,
    threads: AtomicUsize,
    slots: [CallSlot; SLOTS],
}

#[derive(Clone)]
pub(crate) struct Calls(Arc<MmapRaw>);

thread_local! {
    static ROLE: Cell<usize> = const { Cell::new(0) };
    /// The header and the slot in which this thread's calls are noted. It has no destructor, so
    /// it is quick to read, and exit handlers can read it after `ATTACHMENT` is gone.
    static PLACE: Cell<Option<(NonNull<Header>, usize)>> = const { Cell::new(None) };
    static ATTACHMENT: Cell<Option<Attachment>> = const { Cell::new(None) };
}

/// Keeps the mapping that `PLACE` points into, and clears `PLACE` before it lets the mapping go.
struct Attachment {
    _mapping: Calls,
}

impl Drop for Attachment {
    fn drop(&mut self) {
        PLACE.set(None);
    }
}

impl Calls {
    /// How much of the start of a file they take.
    pub const BYTES: u64 = (size_of::<Header>() + LARGEST_RECIPE) as u64;

    pub fn new(file: &File) -> io::Result<Self> {
        file.set_len(Self::BYTES)?;
        Self::open(file)
    }

    pub fn open(file: &File) -> io::Result<Self> {
        if file.metadata()?.len() < Self::BYTES {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        let mapping = MmapOptions::new().len(Self::BYTES as usize).map_raw(file)?;
        Ok(Self(Arc::new(mapping)))
    }

    #[inline]
    pub fn header(&self) -> &Header {
        // SAFETY: the mapping is aligned and long enough, and all in it are atomics that start at 0.
        unsafe { &*self.0.as_ptr().cast() }
    }

    pub(super) fn slots(&self) -> &[CallSlot] {
        &self.header().slots[..self.header().threads.load(Relaxed).min(SLOTS)]
    }

    pub fn cases(&self) -> u64 {
        self.slots().iter().map(|it| it.cases.load(Relaxed)).sum()
    }

    /// From here on, the calls of this thread are noted.
    #[inline]
    pub fn attach(&self) -> &CallSlot {
        let header = self.header();
        if let Some((attached, slot)) = PLACE.get()
            && attached == NonNull::from(header)
        {
            return &header.slots[slot];
        }
        let slot = header.threads.fetch_add(1, Relaxed) % SLOTS;
        // This drops the earlier attachment, so it must come first.
        ATTACHMENT.set(Some(Attachment {
            _mapping: self.clone(),
        }));
        PLACE.set(Some((header.into(), slot)));
        &header.slots[slot]
    }

    /// Notes the case that is next. Only a search with one thread has recipes that are not small.
    #[inline]
    pub fn begin_case(&self, recipe: &Recipe) {
        let slot = self.attach();
        let [form, first, second] = recipe.words().unwrap_or_else(|| self.write_large(recipe));
        slot.cases.store(slot.cases.load(Relaxed) + 1, Relaxed);
        slot.recipe[0].store(form, Relaxed);
        slot.recipe[1].store(first, Relaxed);
        slot.recipe[2].store(second, Relaxed);
    }

    fn write_large(&self, recipe: &Recipe) -> [u64; 3] {
        let (form, bytes) = match recipe {
            Recipe::Bytes(bytes) => (RAW, &bytes[..]),
            _ => (
                SERIALIZED,
                &*postcard::to_allocvec(recipe).unwrap_or_default(),
            ),
        };
        if bytes.len() > LARGEST_RECIPE {
            return [0; 3];
        }
        // SAFETY: there is room, and the other process reads only while this one stands still.
        unsafe { ptr::copy_nonoverlapping(bytes.as_ptr(), self.large(), bytes.len()) };
        [form, bytes.len() as u64, 0]
    }

    fn large(&self) -> *mut u8 {
        self.0.as_mut_ptr().wrapping_add(size_of::<Header>())
    }

    pub(super) fn recipe_in(&self, slot: &CallSlot) -> Option<Recipe> {
        let words = slot.recipe.each_ref().map(|word| word.load(Relaxed));
        let length = (words[1] as usize).min(LARGEST_RECIPE);
        // A copy, since a reference would promise that the worker leaves these bytes alone.
        let bytes = || {
            let mut bytes = vec![0; length];
            // SAFETY: both have room for `length` bytes.
            unsafe { ptr::copy_nonoverlapping(self.large(), bytes.as_mut_ptr(), length) };
            bytes
        };
        match words[0] {
            RAW => Some(Recipe::Bytes(bytes().into())),
            SERIALIZED => postcard::from_bytes(&bytes()).ok(),
            _ => Recipe::of_words(words),
        }
    }
}

#[inline(always)]
fn change(code: usize) -> usize {
    if let Some((header, slot)) = PLACE.get() {
        // SAFETY: while `PLACE` is set, an `Attachment` keeps the mapping.
        let slot = &unsafe { header.as_ref() }.slots[slot];
        let next = (slot.call.load(Relaxed) | ROLE_BITS).wrapping_add(1);
        slot.call.store(next | code as u64, Relaxed);
    }
    ROLE.replace(code)
}

/// Whatever happens from here on is put down to this role.
#[inline(always)]
pub(crate) fn enter(role: Role) {
    change(role.code());
}

/// Tells the role that was last.
#[inline(always)]
pub(super) fn leave() -> Option<Role> {
    let code = change(0);
    (code > 0).then(|| Role::of_code(code))
}
