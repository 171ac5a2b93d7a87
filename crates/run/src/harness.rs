//! What makes a program of a source that only defines a function.

use std::fmt::Debug;

use crate::Run;

pub trait Harness: Debug + Send + Sync {
    /// What is built in place of the file, unless that is a whole program.
    fn source(&self) -> Option<&str>;

    /// What the program reads for a case.
    fn input(&self, case: &[u8]) -> Vec<u8>;

    /// Leaves only the result in the run's output.
    fn keep_answer(&self, run: &mut Run);

    /// Makes the line numbers in a message those of the user's file, which it calls `file`.
    fn renumber(&self, message: &str, file: &str) -> String;
}
