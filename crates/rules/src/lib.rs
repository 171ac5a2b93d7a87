//! A text input's rules: draws inputs from them, and tells whether an input obeys them. It starts no
//! process; whoever has a validator hands over a way to call it.

pub mod constraints;
pub mod ctd;
pub mod draw_from_validator;
mod find_limit;
pub mod guess;
pub mod line_end_spaces;
pub mod mutate;
pub mod shapes;
pub mod validator_backwards;
