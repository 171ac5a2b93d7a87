//! Ten more real bugs of published crates, sought by `Diff`, proptest, bolero, hegel and cargo-fuzz.
//!
//! `./compare [SEEDS] [SECONDS]` gives each tool the same time. The generators are model-written
//! and have the same ranges. The `Diff`s are tests, so that they are guided, and fail on a find.

use std::net::Ipv6Addr;
use std::panic::{RefUnwindSafe, catch_unwind};

use num_traits::ToPrimitive;
use unicode_segmentation::{GraphemeCursor, GraphemeIncomplete, UnicodeSegmentation};

pub const ADDRESS: &str = "0123456789abcdef:";
pub const TIMESTAMP: &str = "0123456789-:.TZ";

pub struct Bug<I, O> {
    oracle: fn(&I) -> O,
    solver: fn(&I) -> O,
}

impl<I: RefUnwindSafe, O: PartialEq> Bug<I, O> {
    pub fn shows_on(&self, input: &I) -> bool {
        catch_unwind(|| (self.oracle)(input) != (self.solver)(input)).unwrap_or(true)
    }
}

/// Ties are not rounded to even.
pub const HALF: Bug<f32, Option<f64>> = Bug {
    oracle: |&x| {
        let exponent = i32::from((x.to_bits() >> 23) as u8) - 127;
        let step = f64::from_bits(((exponent.max(-14) - 10 + 1023) as u64) << 52);
        let near = (f64::from(x) / step).round_ties_even() * step;
        let fits = near.abs() <= 65504.0;
        (!x.is_nan()).then_some(if fits { near } else { near * f64::INFINITY })
    },
    solver: |&x| (!x.is_nan()).then(|| half::f16::from_f32(x).to_f32().into()),
};

/// Bits below the highest 64 do not break a tie.
pub const TO_FLOAT: Bug<u128, Option<f64>> = Bug {
    oracle: |&n| Some(n as f64),
    solver: |&n| num_bigint::BigUint::from(n).to_f64(),
};

/// Some positive numbers come back negative.
pub const SIGNED_BYTES: Bug<i64, Option<i64>> = Bug {
    oracle: |&n| Some(n),
    solver: |&n| {
        let bytes = old_bigint::BigInt::from(n).to_signed_bytes_be();
        old_bigint::BigInt::from_signed_bytes_be(&bytes).to_i64()
    },
};

/// Tiny floats come back as zero.
pub const RATIO: Bug<f64, Option<f64>> = Bug {
    oracle: |&x| x.is_finite().then_some(x),
    solver: |&x| num_rational::BigRational::from_float(x)?.to_f64(),
};

/// The subnets go past the end of the range.
pub const SUBNETS: Bug<(u32, u32), Option<u32>> = Bug {
    oracle: |&(start, end)| (start <= end).then_some(end),
    solver: |&(start, end)| {
        let last = ipnet::Ipv4Subnets::new(start.into(), end.into(), 0).last()?;
        Some(last.broadcast().into())
    },
};

/// A compressed address may have too many groups.
pub const IPV6: Bug<String, Option<Ipv6Addr>> = Bug {
    oracle: |text| text.parse().ok(),
    solver: |text| Some(format!("{text}/64").parse::<ipnet::Ipv6Net>().ok()?.addr()),
};

/// Edits are lost when a list is empty, and the common prefix and suffix may overlap.
pub const LCS: Bug<(Vec<u8>, Vec<u8>), Vec<u8>> = Bug {
    oracle: |(_, new)| new.clone(),
    solver: |(old, new)| {
        let edits = similar::capture_diff_slices(similar::Algorithm::Lcs, old, new);
        let changes = edits.iter().flat_map(|edit| edit.iter_changes(old, new));
        let kept = changes.filter(|change| change.tag() != similar::ChangeTag::Delete);
        kept.map(|change| change.value()).collect()
    },
};

/// Some fractions pass for whole numbers.
pub const IS_INTEGER: Bug<(i64, u32), bool> = Bug {
    oracle: |&(digits, scale)| i128::from(digits) % 10i128.pow(scale) == 0,
    solver: |&(digits, scale)| rust_decimal::Decimal::new(digits, scale).is_integer(),
};

/// A cursor fails on a text in chunks, here of one character each.
pub const GRAPHEMES: Bug<String, Vec<usize>> = Bug {
    oracle: |text| {
        let clusters = text.grapheme_indices(true);
        clusters.map(|(at, it)| at + it.len()).collect()
    },
    solver: |text| {
        let chunk = |at| &text[at..text.ceil_char_boundary(at + 1)];
        let (mut cursor, mut at) = (GraphemeCursor::new(0, text.len(), true), 0);
        let mut ends = Vec::new();
        loop {
            match cursor.next_boundary(chunk(at), at) {
                Ok(Some(end)) => ends.push(end),
                Ok(None) => return ends,
                Err(GraphemeIncomplete::NextChunk) => at += chunk(at).len(),
                Err(GraphemeIncomplete::PreContext(end)) => {
                    let start = text.floor_char_boundary(end - 1);
                    cursor.provide_context(chunk(start), start);
                }
                Err(error) => panic!("{error:?}"),
            }
        }
    },
};

/// Text after the zone is accepted.
pub const RFC3339: Bug<String, bool> = Bug {
    oracle: |_| false,
    solver: |text| humantime::parse_rfc3339(text).is_ok() && text.matches('Z').count() > 1,
};

#[cfg(test)]
mod tests {
    use std::fmt::Debug;
    use std::time::Duration;

    use banrye::{Choices, Diff};

    use super::*;

    /// Without `BUDGET`, in seconds, the options are the default ones.
    fn seek<I: Debug + 'static, O: Debug + PartialEq + 'static>(diff: Diff<I, O>, bug: Bug<I, O>) {
        let diff = diff.oracle(bug.oracle).solver("crate", bug.solver);
        match std::env::var("BUDGET").map(|it| it.parse().expect("it is a number")) {
            Ok(seconds) => diff.time(Duration::from_secs(seconds)).assert(),
            Err(_) => diff.assert(),
        };
    }

    #[test]
    fn half() {
        seek(Diff::new("half", |c| c.any_float()), HALF);
    }

    #[test]
    fn to_float() {
        seek(Diff::new("to_float", |c| c.int(..)), TO_FLOAT);
    }

    #[test]
    fn signed_bytes() {
        seek(Diff::new("signed_bytes", |c| c.int(..)), SIGNED_BYTES);
    }

    #[test]
    fn ratio() {
        seek(Diff::new("ratio", |c| c.any_float()), RATIO);
    }

    #[test]
    fn subnets() {
        seek(Diff::new("subnets", |c| (c.int(..), c.int(..))), SUBNETS);
    }

    #[test]
    fn ipv6() {
        seek(Diff::new("ipv6", |c| c.string_of(ADDRESS, 0..=39)), IPV6);
    }

    #[test]
    fn lcs() {
        seek(
            Diff::new("lcs", |c| (c.bytes(0..=20), c.bytes(0..=20))),
            LCS,
        );
    }

    #[test]
    fn is_integer() {
        let decimal = |c: &mut Choices| (c.int(..), c.int(0..=28));
        seek(Diff::new("is_integer", decimal), IS_INTEGER);
    }

    #[test]
    fn graphemes() {
        seek(Diff::new("graphemes", |c| c.string(0..=16)), GRAPHEMES);
    }

    #[test]
    fn rfc3339() {
        seek(
            Diff::new("rfc3339", |c| c.string_of(TIMESTAMP, 0..=30)),
            RFC3339,
        );
    }
}
