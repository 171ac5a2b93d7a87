//! Slices at every alignment, and against memory that cannot be read.

use std::borrow::{Borrow, BorrowMut};
use std::cell::RefCell;
use std::fmt::{self, Debug};
use std::ops::{Deref, DerefMut, RangeBounds};
use std::ptr::{self, NonNull};

use memmap2::{MmapOptions, MmapRaw};

use super::domain::Ints;
use super::{Choices, from_bytes};
use crate::sys;

/// A multiple of every page size.
const FENCE: usize = 64 << 10;
const LINE: usize = 64;
/// Room before and after a slice that is not against a fence.
const MARGIN: usize = 4096;
/// The places after the offsets in a line.
const BEFORE_FENCE: usize = LINE;
const AFTER_FENCE: usize = LINE + 1;
const MOST_SPARES: usize = 16;

thread_local! {
    static SPARES: RefCell<Vec<MmapRaw>> = const { RefCell::new(Vec::new()) };
}

/// A `[T]` or a `str` at an address that was chosen, as [`Choices::slice`] gives it.
/// A clone is placed in the same way.
pub struct Placed<T: ?Sized> {
    items: NonNull<T>,
    /// Has an unreadable fence at each end, so it is never seen as one slice. It is `None` only while it is dropped.
    memory: Option<MmapRaw>,
    place: usize,
}

// SAFETY: it owns its items, as a `Box` does.
unsafe impl<T: ?Sized + Send> Send for Placed<T> {}
// SAFETY: likewise.
unsafe impl<T: ?Sized + Sync> Sync for Placed<T> {}

fn fenced(bytes: usize) -> MmapRaw {
    let wanted = (bytes + 2 * MARGIN).next_multiple_of(FENCE) + 2 * FENCE;
    let spare = SPARES.with_borrow_mut(|spares| {
        let place = spares.iter().position(|spare| spare.len() >= wanted)?;
        Some(spares.swap_remove(place))
    });
    spare.unwrap_or_else(|| {
        let memory = MmapOptions::new().len(wanted).map_anon();
        let memory = MmapRaw::from(memory.expect("there is memory for a slice"));
        let start = memory.as_mut_ptr();
        // SAFETY: both are whole pages of this mapping, which is used only through pointers.
        unsafe {
            sys::make_unreadable(start, FENCE);
            sys::make_unreadable(start.add(wanted - FENCE), FENCE);
        }
        memory
    })
}

impl<T: Copy> Placed<[T]> {
    fn new(items: &[T], place: usize) -> Self {
        let (bytes, memory) = (size_of_val(items), fenced(size_of_val(items)));
        let end = memory.len() - FENCE;
        let at = match place {
            BEFORE_FENCE => end - bytes,
            AFTER_FENCE => FENCE,
            _ => FENCE + MARGIN + place * align_of::<T>() % LINE,
        };
        assert!(
            align_of::<T>() <= MARGIN,
            "a slice's items are aligned to at most a page"
        );
        let around = (at - LINE).max(FENCE)..(at + bytes + LINE).min(end);
        // SAFETY: all of it lies between the fences, and `at` is aligned for `T`.
        let start = unsafe {
            // A stray read finds the same bytes every time, and not the zeros that often do no harm.
            memory
                .as_mut_ptr()
                .add(around.start)
                .write_bytes(0xa5, around.len());
            let start = memory.as_mut_ptr().add(at).cast::<T>();
            ptr::copy_nonoverlapping(items.as_ptr(), start, items.len());
            NonNull::new_unchecked(start)
        };
        Self {
            items: NonNull::slice_from_raw_parts(start, items.len()),
            memory: Some(memory),
            place,
        }
    }
}

impl Placed<str> {
    fn of_text(text: &str, place: usize) -> Self {
        let mut bytes = Placed::new(text.as_bytes(), place);
        Self {
            // SAFETY: they are the bytes of a string, and `bytes` does not use them again.
            items: NonNull::from(unsafe { str::from_utf8_unchecked_mut(&mut bytes) }),
            memory: bytes.memory.take(),
            place,
        }
    }
}

impl<T: Copy> Clone for Placed<[T]> {
    fn clone(&self) -> Self {
        Self::new(self, self.place)
    }
}

impl Clone for Placed<str> {
    fn clone(&self) -> Self {
        Self::of_text(self, self.place)
    }
}

impl<T: ?Sized> Drop for Placed<T> {
    fn drop(&mut self) {
        let keep = |spares: &RefCell<Vec<_>>| {
            let mut spares = RefCell::borrow_mut(spares);
            if spares.len() < MOST_SPARES {
                spares.extend(self.memory.take());
            }
        };
        let _ = SPARES.try_with(keep);
    }
}

impl<T: ?Sized> Deref for Placed<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        // SAFETY: the items were written to the memory, which lives as long as this does.
        unsafe { self.items.as_ref() }
    }
}

impl<T: ?Sized> DerefMut for Placed<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut T {
        // SAFETY: as in `deref`, and nothing else points to them.
        unsafe { self.items.as_mut() }
    }
}

impl<T: ?Sized> Borrow<T> for Placed<T> {
    fn borrow(&self) -> &T {
        self
    }
}

impl<T: ?Sized> BorrowMut<T> for Placed<T> {
    fn borrow_mut(&mut self) -> &mut T {
        self
    }
}

impl<T: ?Sized> AsRef<T> for Placed<T> {
    #[inline]
    fn as_ref(&self) -> &T {
        self
    }
}

impl<T: ?Sized + Debug> Debug for Placed<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(formatter)?;
        match (self.place, self.items.cast::<u8>().addr().get() % LINE) {
            (BEFORE_FENCE, _) => formatter.write_str(" just before an unreadable page"),
            (AFTER_FENCE, _) => formatter.write_str(" just after an unreadable page"),
            (_, 0) => Ok(()),
            (_, offset) => write!(formatter, " at address 64n+{offset}"),
        }
    }
}

impl Choices<'_> {
    /// As [`vec`](Self::vec), but at any alignment, and often ending against an unreadable page,
    /// so that a read past the end is a crash. Aligned to 64 bytes is simplest.
    ///
    /// ```
    /// # let c = &mut banrye::Choices::from_bytes(&[2, 7, 9, 1]);
    /// let numbers = c.slice(0..=99, |c| c.int(0..=99u32));
    /// assert_eq!((&*numbers, numbers.as_ptr().addr() % 64), (&[7, 9][..], 4));
    /// ```
    #[track_caller]
    pub fn slice<T: Copy>(
        &mut self,
        lengths: impl RangeBounds<usize>,
        item: impl FnMut(&mut Self) -> T,
    ) -> Placed<[T]> {
        let items = self.vec(lengths, item);
        Placed::new(&items, self.place())
    }

    /// [`bytes`](Self::bytes), placed as a [`slice`](Self::slice) is.
    #[track_caller]
    pub fn byte_slice(&mut self, lengths: impl RangeBounds<usize>) -> Placed<[u8]> {
        let bytes = self.bytes(lengths);
        Placed::new(&bytes, self.place())
    }

    /// A [`string`](Self::string), placed as a [`slice`](Self::slice) is.
    #[track_caller]
    pub fn str_slice(&mut self, lengths: impl RangeBounds<usize>) -> Placed<str> {
        let text = self.string(lengths);
        Placed::of_text(&text, self.place())
    }

    fn place(&mut self) -> usize {
        let (places, tickets) = (
            Ints::unsigned(0, AFTER_FENCE as u128),
            Ints::unsigned(0, 99),
        );
        let of_ticket = |ticket: i128| match ticket as usize {
            offset @ ..LINE => offset,
            ..92 => BEFORE_FENCE,
            _ => AFTER_FENCE,
        } as i128;
        self.whole(
            places,
            |random| of_ticket(random.uniform(tickets)),
            |bytes| of_ticket(from_bytes::int(bytes, tickets)),
        ) as usize
    }
}
