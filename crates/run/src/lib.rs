//! Someone's source file: detect its language, build it, and run it within limits.

mod build;
mod cache;
pub mod confinement;
mod diagnose;
pub mod encoding;
mod environment;
pub mod error;
mod fresh;
mod interactor;
pub mod language;
pub mod left_files;
pub mod limits;
mod outcome;
mod program;
mod quota;
pub mod runner;
pub mod sanitized;
mod scratch;
pub mod solution;
mod streams;
pub mod sys;
mod toolchain;
pub mod ulimit;
mod warm;
mod warm_or_fresh;
pub mod warm_search;

pub use build::{build, build_draft, imported_files};
pub use cache::{CachedFolder, Key, Memo, cache_folder, embedded_folder, state_folder, state_path};
pub use error::cannot;
pub use fresh::TIMED_BY_CLOCK;
pub use interactor::{Interactor, Protocol};
pub use language::build_aids::{MissingAid, Worth};
pub use language::compile::{BuildError, BuildOptions, ProgramFolder};
pub use outcome::{Run, describe_end};
pub use program::Program;
pub use sys::End;
