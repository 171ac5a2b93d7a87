//! The callbacks of LLVM's coverage, and what they record. This file is also compiled alone, with
//! `--cfg banrye_runtime` and optimised, and is linked into the instrumented copy. Were the callbacks
//! a part of this crate, they would clash with libFuzzer's.

#![cfg_attr(not(banrye_runtime), allow(dead_code))]

use core::sync::atomic::{AtomicBool, AtomicU32, AtomicU64, Ordering::Relaxed};

/// Further branches share their places with these.
const BRANCHES: usize = 1 << 16;
/// A branch that is taken once, twice, four times and so on is another goal each time.
const OCTAVES: usize = 8;
/// A loop would otherwise fill the log.
const LOGGED_OF_A_BRANCH: u32 = 12;
const LONGEST_TEXT: usize = 32;

#[repr(C)]
pub struct Logged {
    pub is_text: AtomicBool,
    pub width: AtomicU32,
    pub sides: [[AtomicU64; LONGEST_TEXT / 8]; 2],
}

#[repr(C)]
struct Branch {
    /// The counts are of this case.
    case: AtomicU32,
    taken: AtomicU32,
    logged: AtomicU32,
    smallness: [AtomicU32; OCTAVES],
}

/// Threads of the code under test may lose each other's counts, which only guides a little worse.
#[repr(C)]
pub struct Trace {
    pub is_on: AtomicBool,
    pub case: AtomicU32,
    pub smallness: AtomicU32,
    pub goal_count: AtomicU32,
    pub goals: [AtomicU32; 4096],
    pub comparison_count: AtomicU32,
    pub comparisons: [Logged; 512],
    last_branch: AtomicU32,
    branches: [Branch; BRANCHES],
}

/// Adds one, and gives the count before. A true exchange would be slow.
fn next(count: &AtomicU32) -> u32 {
    let before = count.load(Relaxed);
    count.store(before.wrapping_add(1), Relaxed);
    before
}

impl Trace {
    fn take_branch(&self, number: u32) {
        let (number, case) = (number as usize % BRANCHES, self.case.load(Relaxed));
        let branch = &self.branches[number];
        self.last_branch.store(number as u32, Relaxed);
        if branch.case.load(Relaxed) != case {
            branch.case.store(case, Relaxed);
            branch.taken.store(0, Relaxed);
            branch.logged.store(0, Relaxed);
        }
        let (taken, smallness) = (
            next(&branch.taken).wrapping_add(1),
            self.smallness.load(Relaxed),
        );
        let octave = taken.trailing_zeros() as usize;
        if taken.is_power_of_two()
            && let Some(known) = branch.smallness.get(octave)
            && smallness > known.load(Relaxed)
            && let Some(goal) = self.goals.get(next(&self.goal_count) as usize)
        {
            known.store(smallness, Relaxed);
            goal.store((number * OCTAVES + octave) as u32, Relaxed);
        }
    }

    fn log(&self, sides: [[u64; LONGEST_TEXT / 8]; 2], width: usize, is_text: bool) {
        let branch = &self.branches[self.last_branch.load(Relaxed) as usize % BRANCHES];
        if next(&branch.logged) < LOGGED_OF_A_BRANCH
            && let Some(logged) = self.comparisons.get(next(&self.comparison_count) as usize)
        {
            logged.is_text.store(is_text, Relaxed);
            logged.width.store(width as u32, Relaxed);
            let places = logged.sides.as_flattened().iter();
            (places.zip(sides.as_flattened()))
                .for_each(|(place, &word)| place.store(word, Relaxed));
        }
    }

    fn compare(&self, one: u64, other: u64, width: usize) {
        if one != other && self.is_on.load(Relaxed) {
            self.log([[one, 0, 0, 0], [other, 0, 0, 0]], width, false);
        }
    }
}

#[cfg(any(banrye_runtime, clippy))]
mod callbacks {
    use core::ffi::c_int;
    use core::slice::{from_raw_parts, from_raw_parts_mut};

    use super::*;

    #[unsafe(export_name = "banrye_trace")]
    // SAFETY: zeros are valid for atomics.
    static TRACE: Trace = unsafe { core::mem::zeroed() };

    #[unsafe(no_mangle)]
    unsafe extern "C" fn __sanitizer_cov_trace_pc_guard_init(start: *mut u32, end: *mut u32) {
        // SAFETY: LLVM gives the ends of the program's array of guards, before `main`.
        let guards = unsafe { from_raw_parts_mut(start, (end.addr() - start.addr()) / 4) };
        if guards.first() == Some(&0) {
            (guards.iter_mut().zip(1..)).for_each(|(guard, number)| *guard = number);
        }
    }

    #[unsafe(no_mangle)]
    extern "C" fn __sanitizer_cov_trace_pc_guard(guard: &u32) {
        if TRACE.is_on.load(Relaxed) {
            TRACE.take_branch(*guard);
        }
    }

    macro_rules! comparisons {
        ($($name:ident $with_constant:ident $type:ty;)*) => {$(
            #[unsafe(no_mangle)]
            extern "C" fn $name(one: $type, other: $type) {
                // Small counters and lengths are compared all the time, and chance makes them equal.
                if one.abs_diff(other) > 16 {
                    TRACE.compare(one.into(), other.into(), size_of::<$type>());
                }
            }

            #[unsafe(no_mangle)]
            extern "C" fn $with_constant(constant: $type, other: $type) {
                TRACE.compare(other.into(), constant.into(), size_of::<$type>());
            }
        )*};
    }

    comparisons! {
        __sanitizer_cov_trace_cmp1 __sanitizer_cov_trace_const_cmp1 u8;
        __sanitizer_cov_trace_cmp2 __sanitizer_cov_trace_const_cmp2 u16;
        __sanitizer_cov_trace_cmp4 __sanitizer_cov_trace_const_cmp4 u32;
        __sanitizer_cov_trace_cmp8 __sanitizer_cov_trace_const_cmp8 u64;
    }

    #[unsafe(no_mangle)]
    unsafe extern "C" fn __sanitizer_cov_trace_switch(value: u64, table: *const u64) {
        // SAFETY: LLVM's table has the number of arms, their width in bits, and then the arms.
        let (bits, arms) =
            unsafe { (*table.add(1), from_raw_parts(table.add(2), *table as usize)) };
        // The arms of an enum are no part of an input.
        for &arm in arms.iter().filter(|&&arm| arm > 8) {
            TRACE.compare(value, arm, bits.div_ceil(8) as usize);
        }
    }

    unsafe extern "C" {
        fn __real_memcmp(one: *const u8, other: *const u8, length: usize) -> c_int;
    }

    /// The linker sends comparisons of strings and slices here.
    #[unsafe(no_mangle)]
    unsafe extern "C" fn __wrap_memcmp(one: *const u8, other: *const u8, length: usize) -> c_int {
        // SAFETY: these are the caller's own arguments to `memcmp`.
        let order = unsafe { __real_memcmp(one, other, length) };
        if order != 0 && TRACE.is_on.load(Relaxed) {
            let width = length.min(LONGEST_TEXT);
            let words = |side| {
                let mut words = [0; LONGEST_TEXT / 8];
                // SAFETY: each side has `length` bytes, and is not null since they differ.
                for (at, &byte) in unsafe { from_raw_parts::<u8>(side, width) }
                    .iter()
                    .enumerate()
                {
                    words[at / 8 % words.len()] |= u64::from(byte) << (at % 8 * 8);
                }
                words
            };
            TRACE.log([words(one), words(other)], width, true);
        }
        order
    }

    #[unsafe(no_mangle)]
    unsafe extern "C" fn __wrap_bcmp(one: *const u8, other: *const u8, length: usize) -> c_int {
        // SAFETY: `bcmp` asks the same of its caller.
        unsafe { __wrap_memcmp(one, other, length) }
    }
}
