//! Counts line feeds, eight bytes at a time.

pub fn naive(bytes: &[u8]) -> usize {
    bytes.iter().filter(|&&byte| byte == b'\n').count()
}

pub fn swar(bytes: &[u8]) -> usize {
    const LOW_BITS: u64 = u64::from_ne_bytes([0x7f; 8]);
    let (words, rest) = bytes.as_chunks::<8>();
    let in_word = |word: &[u8; 8]| {
        let other = u64::from_ne_bytes(*word) ^ u64::from_ne_bytes([b'\n'; 8]);
        (((other & LOW_BITS) + LOW_BITS) | other | LOW_BITS).count_zeros() as usize
    };
    words.iter().map(in_word).sum::<usize>() + naive(rest)
}

#[cfg(feature = "banrye")]
pub fn diff() -> banrye::Diff<banrye::Placed<[u8]>, usize> {
    banrye::Diff::new("count", |c| c.byte_slice(0..=300))
        .oracle(naive)
        .solver("swar", swar)
}

#[test]
fn agrees() {
    diff().assert();
}
