//! Warm runners: one long-lived process that runs a program once for each request.
//!
//! A server has banrye's in-memory files as descriptors 0 to 2, reads requests from descriptor 3
//! and replies on descriptor 4. A request is 32 bytes: an argument, padded with zeros. A reply is
//! four little-endian `i32`s: its kind, a code, CPU microseconds and peak resident kibibytes.

mod server;
mod shim;

pub(super) use server::{Reply, Server};
pub(super) use shim::Shim;
