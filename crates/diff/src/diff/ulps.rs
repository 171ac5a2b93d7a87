//! Distances between floats, in units in the last place.

/// Answers that [`Diff::within_ulps`](crate::Diff::within_ulps) can compare: floats, and lists,
/// options and tuples of them.
pub trait Ulps {
    /// How many representable values apart the two are, at the float where that is greatest.
    /// `None` if no tolerance makes them match, as with lists of different lengths.
    fn ulps_from(&self, other: &Self) -> Option<u64>;
}

macro_rules! floats {
    ($($type:ty)*) => {$(
        impl Ulps for $type {
            fn ulps_from(&self, other: &Self) -> Option<u64> {
                if !self.is_finite() || !other.is_finite() {
                    return (self == other || (self.is_nan() && other.is_nan())).then_some(0);
                }
                let [a, b] = [self, other].map(|it| u64::from(it.abs().to_bits()));
                let is_same_side = self.is_sign_negative() == other.is_sign_negative();
                Some(if is_same_side { a.abs_diff(b) } else { a + b })
            }
        }
    )*};
}
floats!(f32 f64);

impl<T: Ulps> Ulps for [T] {
    fn ulps_from(&self, other: &Self) -> Option<u64> {
        (self.len() == other.len()).then_some(())?;
        (self.iter().zip(other)).try_fold(0, |most, (a, b)| Some(a.ulps_from(b)?.max(most)))
    }
}

macro_rules! lists {
    ($([$($parameter:tt)*] $type:ty),*) => {$(
        impl<T: Ulps, $($parameter)*> Ulps for $type {
            fn ulps_from(&self, other: &Self) -> Option<u64> {
                self.as_slice().ulps_from(other.as_slice())
            }
        }
    )*};
}
lists!([] Vec<T>, [] Option<T>, [const N: usize] [T; N]);

macro_rules! tuples {
    ($(($($type:ident $field:tt),*))*) => {$(
        impl<$($type: Ulps),*> Ulps for ($($type,)*) {
            fn ulps_from(&self, other: &Self) -> Option<u64> {
                [$(self.$field.ulps_from(&other.$field)?),*].into_iter().max()
            }
        }
    )*};
}
tuples!((A 0, B 1)(A 0, B 1, C 2)(A 0, B 1, C 2, D 3));
