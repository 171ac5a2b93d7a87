//! Gives guessed rules the names and the bounds that a statement has. Its variables choose among
//! the layouts that read the samples.

mod align;
mod bounds;
mod numerals;
mod revise;
#[cfg(test)]
mod tests;
mod text;

use super::{BruteForce, Guess, LAYOUTS_COMPARED};
use align::{aligned, price_with};
use bounds::Facts;
pub(super) use numerals::has_restored_power;
use revise::revise;
use text::Sections;

pub struct Statement {
    facts: Facts,
    samples: Vec<String>,
}

impl Statement {
    /// Takes plain text, Markdown or HTML, in English, Korean or Japanese.
    pub fn read(text: &str) -> Self {
        let sections = Sections::of(text);
        Self {
            facts: Facts::of(&sections),
            samples: sections.samples,
        }
    }

    /// The sample inputs that it prints.
    pub fn samples(&self) -> &[String] {
        &self.samples
    }

    /// `None` if no sample can be described.
    pub fn draft(
        &self,
        samples: &[impl AsRef<[u8]>],
        brute_force: Option<&BruteForce<'_>>,
    ) -> Option<Guess> {
        tracing::debug!(variables = ?self.facts.variables, "the statement has been read");
        let price = |guess: &Guess| price_with(&aligned(&self.facts, guess), guess);
        let mut guess = Guess::best(samples, LAYOUTS_COMPARED, brute_force, price)?;
        let named = aligned(&self.facts, &guess);
        revise(&self.facts, &mut guess, named);
        Some(guess)
    }
}
