//! What the AVX2 solvers share.

use std::arch::x86_64::{__m256i, _mm256_cmpeq_epi8, _mm256_loadu_si256, _mm256_set1_epi8};

/// Whether this processor may run the AVX2 solvers. The standard library caches the answer.
#[inline]
pub(super) fn available() -> bool {
    is_x86_feature_detected!("avx2") && is_x86_feature_detected!("popcnt")
}

/// The first 32 bytes. Callers pass slices of constant length, so the check compiles away.
#[inline]
#[target_feature(enable = "avx2")]
pub(super) fn load(bytes: &[u8]) -> __m256i {
    let bytes = &bytes[..32];
    // SAFETY: the slice has the 32 bytes that the load reads, and the load needs no alignment.
    unsafe { _mm256_loadu_si256(bytes.as_ptr().cast()) }
}

/// All ones in the lanes that hold this byte.
#[inline]
#[target_feature(enable = "avx2")]
pub(super) fn equals(lanes: __m256i, byte: u8) -> __m256i {
    _mm256_cmpeq_epi8(lanes, _mm256_set1_epi8(byte.cast_signed()))
}
