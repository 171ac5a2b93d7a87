//! Conditions that chance never meets, and that no literal spells.

pub fn is_computed(number: &u64) -> bool {
    *number == (1..=17).product::<u64>()
}

pub fn has_nested_remainders(&(a, b, c, d): &(u32, u32, u32, u32)) -> bool {
    a % 97 == 45 && b % 89 == 31 && c % 83 == 70 && d % 79 == 12
}

#[cfg(feature = "marker")]
pub fn has_marker(bytes: &[u8]) -> bool {
    let marker = Vec::from_iter((1..=6u8).map(|place| place.wrapping_mul(173)));
    bytes.get(2..8) == Some(&marker)
}
