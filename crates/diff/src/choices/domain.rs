//! The values that one choice may take, and which of them are simpler.

use std::ops::{Bound, RangeBounds};

use super::nan;

/// A value's place in the order of simplicity: how far from the simplest, then whether below it.
pub(super) type Rank = (u128, bool);

/// A range of integers of any type. Arithmetic wraps, so that an `i128` can carry a `u128`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Ints {
    pub low: i128,
    /// The highest value less the lowest.
    pub span: u128,
    /// The value nearest to zero.
    pub simplest: i128,
}

impl Ints {
    #[inline]
    pub fn unsigned(low: u128, high: u128) -> Self {
        Self {
            low: low as i128,
            span: high - low,
            simplest: low as i128,
        }
    }

    #[inline]
    pub fn signed(low: i128, high: i128) -> Self {
        Self {
            low,
            span: high.abs_diff(low),
            simplest: 0.clamp(low, high),
        }
    }

    /// `None` if the range is empty.
    #[inline]
    pub fn of<T: Integer>(range: &impl RangeBounds<T>) -> Option<Self> {
        let low = match range.start_bound() {
            Bound::Included(&low) => low,
            Bound::Excluded(&low) => {
                (low < T::MAX).then(|| T::narrow(low.widen().wrapping_add(1)))?
            }
            Bound::Unbounded => T::MIN,
        };
        let high = match range.end_bound() {
            Bound::Included(&high) => high,
            Bound::Excluded(&end) => {
                (end > T::MIN).then(|| T::narrow(end.widen().wrapping_sub(1)))?
            }
            Bound::Unbounded => T::MAX,
        };
        (low <= high).then(|| {
            if T::MIN.widen() < 0 {
                Self::signed(low.widen(), high.widen())
            } else {
                Self::unsigned(low.widen() as u128, high.widen() as u128)
            }
        })
    }

    #[inline]
    pub fn at(self, offset: u128) -> i128 {
        self.low.wrapping_add_unsigned(offset)
    }

    #[inline]
    pub fn offset(self, value: i128) -> u128 {
        value.wrapping_sub(self.low) as u128
    }

    pub fn high(self) -> i128 {
        self.at(self.span)
    }

    #[inline]
    pub fn contains(self, value: i128) -> bool {
        self.offset(value) <= self.span
    }

    pub fn nearest(self, value: i128) -> i128 {
        let offset = self.offset(value);
        if offset <= self.span {
            value
        } else if offset - self.span <= offset.wrapping_neg() {
            self.high()
        } else {
            self.low
        }
    }

    pub fn rank(self, value: i128) -> Rank {
        let (offset, simplest) = (self.offset(value), self.offset(self.simplest));
        (offset.abs_diff(simplest), offset < simplest)
    }

    /// The value of this rank, which may lie outside the range.
    #[inline]
    pub fn ranked(self, (distance, below): Rank) -> i128 {
        if below {
            self.simplest.wrapping_sub_unsigned(distance)
        } else {
            self.simplest.wrapping_add_unsigned(distance)
        }
    }
}

/// A range of floats of either width.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Floats {
    pub low: f64,
    pub high: f64,
    pub single: bool,
    pub nan: bool,
}

impl Floats {
    /// `None` if the range is empty. An open end stops at the last finite value.
    pub fn of<T: Float>(range: &impl RangeBounds<T>) -> Option<Self> {
        let low = match range.start_bound() {
            Bound::Included(low) => low.widen(),
            Bound::Excluded(low) => low.step(true),
            Bound::Unbounded => -T::LARGEST,
        };
        let high = match range.end_bound() {
            Bound::Included(high) => high.widen(),
            Bound::Excluded(end) => end.step(false),
            Bound::Unbounded => T::LARGEST,
        };
        (low <= high).then_some(Self {
            low,
            high,
            single: T::SINGLE,
            nan: false,
        })
    }

    pub fn nearest(self, value: f64) -> f64 {
        if value.is_nan() {
            return if self.nan {
                nan::of_bits(value.to_bits(), self.single)
            } else {
                self.nearest(0.0)
            };
        }
        let value = if self.single {
            f64::from(value as f32)
        } else {
            value
        };
        // Not `clamp`, which would let -0.0 into a range that starts at 0.0.
        std::cmp::min_by(
            std::cmp::max_by(value, self.low, f64::total_cmp),
            self.high,
            f64::total_cmp,
        )
    }

    /// The point this share of the way from the lowest finite value to the highest.
    pub fn between(self, share: f64) -> f64 {
        let largest = if self.single {
            f32::MAX.into()
        } else {
            f64::MAX
        };
        self.low.max(-largest) * (1.0 - share) + self.high.min(largest) * share
    }

    /// How many digits follow the point when the value is written out.
    pub fn places(self, value: f64) -> u32 {
        if !value.is_finite() {
            return u32::MAX;
        }
        if value.fract() == 0.0 {
            return 0;
        }
        let text = if self.single {
            (value as f32).to_string()
        } else {
            value.to_string()
        };
        text.split_once('.')
            .map_or(0, |(_, places)| places.len() as u32)
    }

    /// Fewer decimal places are simpler, and then a smaller magnitude.
    pub fn rank(self, value: f64) -> Rank {
        let distance = u128::from(self.places(value)) << 64 | u128::from(nan::magnitude(value));
        (distance, value.is_sign_negative())
    }
}

/// The primitive integer types, for [`Choices::int`](crate::Choices::int).
pub trait Integer: sealed::Integer {}

/// `f32` and `f64`, for [`Choices::float`](crate::Choices::float).
pub trait Float: sealed::Float {}

mod sealed {
    pub trait Integer: Copy + Ord {
        const MIN: Self;
        const MAX: Self;
        fn widen(self) -> i128;
        fn narrow(wide: i128) -> Self;
    }

    pub trait Float: Copy {
        const SINGLE: bool;
        const LARGEST: f64;
        fn widen(self) -> f64;
        fn narrow(wide: f64) -> Self;
        /// The next value of this type, upwards or downwards.
        fn step(self, up: bool) -> f64;
    }
}

macro_rules! integers {
    ($($type:ty)*) => {$(
        impl Integer for $type {}
        impl sealed::Integer for $type {
            const MIN: Self = <$type>::MIN;
            const MAX: Self = <$type>::MAX;
            #[inline]
            fn widen(self) -> i128 {
                self as i128
            }
            #[inline]
            fn narrow(wide: i128) -> Self {
                wide as Self
            }
        }
    )*};
}
integers!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);

macro_rules! floats {
    ($($type:ty: $widen:path, $narrow:path;)*) => {$(
        impl Float for $type {}
        impl sealed::Float for $type {
            const SINGLE: bool = size_of::<Self>() == 4;
            const LARGEST: f64 = <$type>::MAX as f64;
            fn widen(self) -> f64 {
$widen(self)
            }
            fn narrow(wide: f64) -> Self {
                $narrow(wide)
            }
            fn step(self, up: bool) -> f64 {
                if up { self.next_up() } else { self.next_down() }.into()
            }
        }
    )*};
}
floats! {
    f32: nan::widen, nan::narrow;
    f64: f64::from, f64::from;
}

/// Every `char`, numbered so that letters and digits are the simplest.
pub(super) mod chars {
    use super::Ints;

    const SURROGATES: u32 = 0x800;
    pub const ALL: Ints = Ints {
        low: 0,
        span: (char::MAX as u32 - SURROGATES) as u128,
        simplest: 0,
    };
    /// ASCII, in runs from the simplest on.
    const RUNS: [(u8, u8); 8] = [
        (b'a', b'z'),
        (b'0', b'9'),
        (b'A', b'Z'),
        (b' ', b'/'),
        (b':', b'@'),
        (b'[', b'`'),
        (b'{', 0x7f),
        (0, 0x1f),
    ];

    /// The characters by number, and the numbers by character.
    static TABLES: [[u8; 0x80]; 2] = {
        let (mut tables, mut run, mut number) = ([[0; 0x80]; 2], 0, 0);
        while run < RUNS.len() {
            let mut code = RUNS[run].0;
            while code <= RUNS[run].1 {
                (tables[0][number], tables[1][code as usize]) = (code, number as u8);
                (code, number) = (code + 1, number + 1);
            }
            run += 1;
        }
        tables
    };

    pub fn numbered(number: i128) -> char {
        let found = match number as u32 {
            number @ ..0x80 => Some(TABLES[0][number as usize] as char),
            number @ ..0xd800 => char::from_u32(number),
            number => char::from_u32(number + SURROGATES),
        };
        found.unwrap_or(char::MAX)
    }

    pub fn number(wanted: char) -> i128 {
        match u32::from(wanted) {
            code @ ..0x80 => TABLES[1][code as usize].into(),
            code @ ..0xd800 => code.into(),
            code => (code - SURROGATES).into(),
        }
    }
}
