//! Turns functions as people write them into the `FnMut(&Input) -> Answer` that a `Diff` calls.

use std::borrow::{BorrowMut, Cow};

/// For a function that takes its input by value, or the parts of a tuple as up to six arguments.
/// It gets clones.
///
/// ```
/// use banrye::{Diff, by_value};
///
/// let found = Diff::new("mean", |c| (c.int(..), c.int(..)))
///     .oracle(by_value(u32::midpoint))
///     .solver("larger", by_value(u32::max))
///     .find();
/// assert_eq!(found.unwrap().input, (0, 1));
/// ```
pub fn by_value<Signature, I: Clone, O>(
    mut function: impl Arguments<Signature, Input = I, Answer = O>,
) -> impl FnMut(&I) -> O {
    move |input| function.call_with(input.clone())
}

/// For a closure that names `&[T]` or `&str` as its parameter's type, where the input is a list
/// or a string. A named function needs no such help.
///
/// ```
/// banrye::Diff::new("length", |c| c.bytes(0..=9))
///     .oracle(banrye::by_ref(|bytes: &[u8]| bytes.len()))
///     .solver("count", |bytes| bytes.iter().count())
///     .cases(100)
///     .assert();
/// ```
pub fn by_ref<T: ?Sized, O, F: FnMut(&T) -> O>(function: F) -> F {
    function
}

/// For a named function whose answer borrows from its input: a reference, a `Cow`, or an option,
/// a list or a pair of those. The answer is copied.
///
/// ```
/// use banrye::{Diff, owned};
///
/// let found = Diff::new("trim", |c| c.string(0..=9))
///     .oracle(owned(str::trim))
///     .solver("ascii", owned(str::trim_ascii))
///     .find();
/// assert_eq!(found.unwrap().expected, r#""""#);
/// ```
pub fn owned<T: ?Sized, O>(
    mut function: impl for<'input> Lends<'input, T, O>,
) -> impl FnMut(&T) -> O {
    move |input| function.owned_answer(input)
}

/// For a function that changes a buffer and returns nothing. It gets a clone of the input, which
/// is its answer afterwards. The clone of a [`Placed`](crate::Placed) has the same alignment and
/// the same unreadable page beside it.
///
/// ```
/// banrye::Diff::new("upper", |c| c.byte_slice(0..=99))
///     .oracle(<[u8]>::to_ascii_uppercase)
///     .solver("in place", banrye::in_place(<[u8]>::make_ascii_uppercase))
///     .cases(100)
///     .assert();
/// ```
pub fn in_place<T: ToOwned + ?Sized>(
    mut function: impl FnMut(&mut T),
) -> impl FnMut(&(dyn Buffer<T> + 'static)) -> T::Owned {
    move |input| input.changed_by(&mut function)
}

/// A function of values. `Signature` only keeps the implementations apart.
pub trait Arguments<Signature> {
    type Input;
    type Answer;

    fn call_with(&mut self, input: Self::Input) -> Self::Answer;
}

macro_rules! arguments {
    ($($input:ty => $pattern:pat => $($type:ident $name:ident),*;)*) => {$(
        impl<$($type,)* O, Function: FnMut($($type),*) -> O> Arguments<fn($($type),*) -> O> for Function {
            type Input = $input;
            type Answer = O;

            fn call_with(&mut self, $pattern: $input) -> O {
                self($($name),*)
            }
        }
    )*};
}
arguments! {
    A => a => A a;
    (A, B) => (a, b) => A a, B b;
    (A, B, C) => (a, b, c) => A a, B b, C c;
    (A, B, C, D) => (a, b, c, d) => A a, B b, C c, D d;
    (A, B, C, D, E) => (a, b, c, d, e) => A a, B b, C c, D d, E e;
    (A, B, C, D, E, F) => (a, b, c, d, e, f) => A a, B b, C c, D d, E e, F f;
}

/// A function whose answer may borrow from an input that lives this long.
pub trait Lends<'input, T: ?Sized, O, Outlives = &'input T> {
    fn owned_answer(&mut self, input: &'input T) -> O;
}

impl<'input, T: ?Sized, B: Borrowed, F: FnMut(&'input T) -> B> Lends<'input, T, B::Owned> for F {
    fn owned_answer(&mut self, input: &'input T) -> B::Owned {
        self(input).copied_out()
    }
}

pub trait Borrowed {
    type Owned;

    fn copied_out(self) -> Self::Owned;
}

impl<T: ToOwned + ?Sized> Borrowed for &T {
    type Owned = T::Owned;

    fn copied_out(self) -> T::Owned {
        self.to_owned()
    }
}

impl<T: ToOwned + ?Sized> Borrowed for Cow<'_, T> {
    type Owned = T::Owned;

    fn copied_out(self) -> T::Owned {
        self.into_owned()
    }
}

impl<B: Borrowed> Borrowed for Option<B> {
    type Owned = Option<B::Owned>;

    fn copied_out(self) -> Self::Owned {
        self.map(B::copied_out)
    }
}

impl<B: Borrowed> Borrowed for Vec<B> {
    type Owned = Vec<B::Owned>;

    fn copied_out(self) -> Self::Owned {
        self.into_iter().map(B::copied_out).collect()
    }
}

impl<A: Borrowed, B: Borrowed> Borrowed for (A, B) {
    type Owned = (A::Owned, B::Owned);

    fn copied_out(self) -> Self::Owned {
        (self.0.copied_out(), self.1.copied_out())
    }
}

/// An input that holds a `T`. As a trait object it has one type whatever the input's is, which
/// the compiler could not otherwise infer.
pub trait Buffer<T: ToOwned + ?Sized> {
    fn changed_by(&self, function: &mut dyn FnMut(&mut T)) -> T::Owned;
}

impl<T: ToOwned + ?Sized, I: Clone + BorrowMut<T>> Buffer<T> for I {
    fn changed_by(&self, function: &mut dyn FnMut(&mut T)) -> T::Owned {
        let mut copy = self.clone();
        function(copy.borrow_mut());
        T::to_owned(copy.borrow())
    }
}

#[cfg(borrowed_forms)]
impl<T: ToOwned + ?Sized, I: Buffer<T> + 'static> super::signature::FormOf<I> for dyn Buffer<T> {
    fn of(input: &I) -> &Self {
        input
    }
}
