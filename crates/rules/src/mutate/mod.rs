//! Changes a text without knowing its format. Whether the result is valid is for the rules to say.

mod grow;
mod table;
#[cfg(test)]
mod tests;
mod values;

pub use grow::{Growth, growths};
pub use values::{between, mutate};
