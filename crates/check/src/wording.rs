//! Numbers as sentences have them.

use banrye_engine::input::quantity::Amount;

/// A count with its thousands set apart.
pub fn grouped(count: impl Into<u128>) -> String {
    let digits = count.into().to_string();
    let groups = digits.as_bytes().rchunks(3).rev();
    Vec::from_iter(groups.map(String::from_utf8_lossy)).join(",")
}

pub fn counted(count: u64, noun: &str) -> String {
    let plural = if count == 1 { "" } else { "s" };
    format!("{} {noun}{plural}", grouped(count))
}

/// A round number of a million or more is written as the constraints language allows, as in 2e9.
pub fn amount(amount: Amount) -> String {
    match amount {
        Amount::Whole(whole) if whole != 0 && whole % 1_000_000 == 0 => format!("{whole:e}"),
        Amount::Whole(whole) => {
            let sign = if whole < 0 { "-" } else { "" };
            format!("{sign}{}", grouped(whole.unsigned_abs()))
        }
        Amount::Real(real) if real != 0.0 && !(1e-4..1e7).contains(&real.abs()) => {
            let rounded: f64 = format!("{real:.6e}").parse().unwrap_or(real);
            format!("{rounded:e}")
        }
        Amount::Real(real) => real.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn amounts_are_short_and_whole_ones_exact() {
        let wholes = [0, -1234, 2_000_000_000, 999_999_999].map(Amount::Whole);
        assert_eq!(wholes.map(amount), ["0", "-1,234", "2e9", "999,999,999"]);
        let reals = [0.25, 1e100, 123_456_789.5].map(Amount::Real);
        assert_eq!(reals.map(amount), ["0.25", "1e100", "1.234568e8"]);
    }
}
