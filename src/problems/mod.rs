//! The built-in problems, all from Baekjoon Online Judge.

pub mod bowling;
pub mod decode;
pub mod win_rate;

#[cfg(feature = "cli")]
pub(crate) mod as_task;
#[cfg(feature = "cli")]
pub(crate) mod as_text;
#[cfg(target_arch = "x86_64")]
mod avx2;
mod common;
#[cfg(test)]
mod testing;
