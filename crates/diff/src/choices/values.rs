//! The choices that lean towards boundaries and repeats.

use std::ops::RangeBounds;

use super::domain::{Float, Floats, Integer, Ints, chars};
use super::random::Lengths;
use super::{Choices, from_bytes};

#[inline]
#[track_caller]
fn lengths_in(range: impl RangeBounds<usize>) -> Lengths {
    let lengths = Ints::of(&range).expect("the range of lengths is empty");
    Lengths {
        least: lengths.low as usize,
        most: lengths.high() as usize,
    }
}

impl Choices<'_> {
    /// An integer in the range; `..` is the whole type. Nearer to zero is simpler, positive first.
    ///
    /// ```
    /// # let c = &mut banrye::Choices::from_bytes(&[]);
    /// assert_eq!(c.int(-5..=5), 0);
    /// assert_eq!(c.int(10..20u8), 10);
    /// assert_eq!(c.int::<u128>(..), 0);
    /// ```
    ///
    /// # Panics
    /// If the range is empty.
    #[inline(always)]
    #[track_caller]
    pub fn int<T: Integer>(&mut self, range: impl RangeBounds<T>) -> T {
        let Some(ints) = Ints::of(&range) else {
            self.no_alternatives("the range given to `int` is empty")
        };
        T::narrow(self.whole(
            ints,
            |random| random.int(ints),
            |b| from_bytes::int(b, ints),
        ))
    }

    /// A float in the range, never NaN; `..` is every finite value. Fewer decimal places are
    /// simpler, then nearer to zero, positive first.
    ///
    /// ```
    /// # let c = &mut banrye::Choices::from_bytes(&[]);
    /// assert_eq!(c.float(-1.0..=1.0), 0.0);
    /// assert_eq!(c.float(0.5..2.0f32), 0.5);
    /// ```
    ///
    /// # Panics
    /// If the range is empty.
    #[track_caller]
    pub fn float<T: Float>(&mut self, range: impl RangeBounds<T>) -> T {
        let floats = Floats::of(&range).expect("the range given to `float` is empty");
        T::narrow(self.real(floats))
    }

    /// Any float, with the infinities, and NaNs of either sign and any payload.
    ///
    /// ```
    /// # let c = &mut banrye::Choices::from_bytes(&[3, 0x7f, 0xc0, 0, 0]);
    /// let weight: f32 = c.any_float();
    /// # assert!(weight.is_nan());
    /// ```
    pub fn any_float<T: Float>(&mut self) -> T {
        T::narrow(self.real(Floats {
            low: f64::NEG_INFINITY,
            high: f64::INFINITY,
            single: T::SINGLE,
            nan: true,
        }))
    }

    /// Either value. `false` is simpler.
    ///
    /// ```
    /// assert!(!banrye::Choices::from_bytes(&[]).bool());
    /// ```
    pub fn bool(&mut self) -> bool {
        self.int(0..=1u8) == 1
    }

    /// The index of one alternative, each as likely as its weight. Earlier ones are simpler, so
    /// put the leaves of a recursive type first.
    ///
    /// ```
    /// # let c = &mut banrye::Choices::from_bytes(&[]);
    /// enum Op { Get(u8), Put(u8, i32), Clear }
    ///
    /// let op = match c.weighted(&[4, 4, 1]) {
    ///     0 => Op::Get(c.int(0..=9)),
    ///     1 => Op::Put(c.int(0..=9), c.int(..)),
    ///     _ => Op::Clear,
    /// };
    /// # assert!(matches!(op, Op::Get(0)));
    /// ```
    ///
    /// # Panics
    /// If no weight is above 0.
    #[track_caller]
    pub fn weighted(&mut self, weights: &[u32]) -> usize {
        let possible = || (0..weights.len()).filter(|&index| weights[index] > 0);
        let total: u128 = weights.iter().map(|&weight| u128::from(weight)).sum();
        if total == 0 {
            self.no_alternatives("`weighted` needs a weight above 0");
        }
        let holder_of = |ticket: i128| {
            let mut reached = 0;
            let passed = possible().take_while(|&index| {
                reached += i128::from(weights[index]);
                reached <= ticket
            });
            passed.count() as i128
        };
        let tickets = Ints::unsigned(0, total - 1);
        let chosen = self.whole(
            Ints::unsigned(0, possible().count() as u128 - 1),
            |random| holder_of(random.uniform(tickets)),
            |bytes| holder_of(from_bytes::int(bytes, tickets)),
        );
        possible().nth(chosen as usize).unwrap_or_default()
    }

    /// A copy of one of the items. Earlier ones are simpler.
    ///
    /// ```
    /// # let c = &mut banrye::Choices::from_bytes(&[]);
    /// let names = vec![String::from("left"), String::from("right")];
    /// assert_eq!(c.choose(&names), "left");
    /// ```
    ///
    /// # Panics
    /// If there are none.
    #[track_caller]
    pub fn choose<T: Clone>(&mut self, items: &[T]) -> T {
        if items.is_empty() {
            self.no_alternatives("`choose` needs at least one item");
        }
        items[self.int(0..items.len())].clone()
    }

    /// Items made by `item`, as many as one of the `lengths`. Shorter is simpler. A range with no
    /// upper end mostly stays within 1,000 of its start, and in a few cases passes 65,536.
    ///
    /// ```
    /// # let c = &mut banrye::Choices::from_bytes(&[]);
    /// let edges = c.vec(2..=40, |c| (c.int(1..=9), c.int(1..=9)));
    /// # assert_eq!(edges, [(1, 1), (1, 1)]);
    /// ```
    ///
    /// # Panics
    /// If the range is empty.
    #[track_caller]
    pub fn vec<T>(
        &mut self,
        lengths: impl RangeBounds<usize>,
        item: impl FnMut(&mut Self) -> T,
    ) -> Vec<T> {
        self.list(lengths_in(lengths), item)
    }

    /// `None`, which is simpler, or what `some` makes.
    ///
    /// ```
    /// # let c = &mut banrye::Choices::from_bytes(&[1, 7]);
    /// let limit = c.option(|c| c.int(0..=100));
    /// # assert_eq!(limit, Some(7));
    /// ```
    pub fn option<T>(&mut self, some: impl FnOnce(&mut Self) -> T) -> Option<T> {
        let (mut some, mut value) = (Some(some), None);
        self.list(Lengths { least: 0, most: 1 }, |c| {
            value = some.take().map(|some| some(c))
        });
        value
    }

    /// Any bytes, as many as one of the `lengths`.
    ///
    /// ```
    /// assert_eq!(banrye::Choices::from_bytes(b"\x02hi").bytes(0..=64), b"hi");
    /// ```
    #[inline]
    #[track_caller]
    pub fn bytes(&mut self, lengths: impl RangeBounds<usize>) -> Vec<u8> {
        self.byte_list(lengths_in(lengths))
    }

    /// Any character, of any width in UTF-8. `a` is the simplest.
    ///
    /// ```
    /// assert_eq!(banrye::Choices::from_bytes(&[]).char(), 'a');
    /// ```
    pub fn char(&mut self) -> char {
        chars::numbered(self.whole(chars::ALL, |random| random.char(), from_bytes::char))
    }

    /// Any characters, as many as one of the `lengths`.
    ///
    /// ```
    /// assert_eq!(banrye::Choices::from_bytes(b"\x02hi").string(0..=20), "hi");
    /// ```
    #[track_caller]
    pub fn string(&mut self, lengths: impl RangeBounds<usize>) -> String {
        self.vec(lengths, Self::char).into_iter().collect()
    }

    /// Characters of the alphabet, in which earlier ones are simpler.
    ///
    /// ```
    /// assert_eq!(banrye::Choices::from_bytes(&[]).string_of("()[]", 2..=30), "((");
    /// ```
    #[track_caller]
    pub fn string_of(&mut self, alphabet: &str, lengths: impl RangeBounds<usize>) -> String {
        let alphabet: Vec<char> = alphabet.chars().collect();
        assert!(!alphabet.is_empty(), "the alphabet is empty");
        let letters = self.vec(lengths, |c| c.choose(&alphabet));
        if let Some(recorder) = &mut self.recorder {
            recorder.alphabet(alphabet);
        }
        letters.into_iter().collect()
    }

    /// Puts the items in any order. The order that they have is the simplest.
    ///
    /// ```
    /// # let c = &mut banrye::Choices::from_bytes(&[2]);
    /// let mut order = [1, 2, 3];
    /// c.shuffle(&mut order);
    /// # assert_eq!(order, [3, 2, 1]);
    /// ```
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for place in 0..items.len().saturating_sub(1) {
            items.swap(place, place + self.int(0..items.len() - place));
        }
    }
}
