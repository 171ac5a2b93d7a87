//! The inputs that the problem's author wrote, and the means to tell a valid one.

use std::path::Path;
use std::sync::Arc;

use super::generator::{Generator, generator_seed};
use super::helper::HelperContext;
use super::stored::Stored;
use super::test_maker::TestMaker;
use super::validity::Validity;
use crate::formats::pairs::read_case_file;
use banrye_engine::input::case::{Case, Origin};
use banrye_engine::input::{Supplied, case_seed};
use banrye_engine::{Error, NoVerdict};

pub(super) struct Authored {
    pub context: Arc<HelperContext>,
    pub stored: Vec<Stored>,
    pub generators: Vec<Generator>,
    pub validity: Validity,
    /// A package's.
    pub maker: Option<Arc<TestMaker>>,
}

impl Authored {
    pub fn has_guessed_rules(&self) -> bool {
        self.validity
            .stated
            .as_ref()
            .is_some_and(|it| it.is_guessed)
    }

    /// A package's answers are taken byte for byte, and any others leniently.
    pub fn read_answer(&self, file: &Path) -> Result<Vec<u8>, Error> {
        match self.maker.as_ref().filter(|it| it.package.has(file)) {
            Some(maker) => maker.package.read(file),
            None => read_case_file(file),
        }
    }

    /// Called only if there is a generator.
    pub fn generate(&self, seed: u64, index: u64) -> Result<Supplied<Case>, NoVerdict> {
        let seed = case_seed(seed, index);
        let (family, seed) = (
            (seed >> 32) as usize % self.generators.len(),
            generator_seed(seed),
        );
        let text = self.generators[family].valid_input(Some(seed), &self.validity)?;
        Ok(Supplied {
            input: Case::new(text, Origin::Generated { family, seed }),
            family: Some(family),
        })
    }
}
