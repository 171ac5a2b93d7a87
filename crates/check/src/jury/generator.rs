//! A program that prints inputs.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::helper::Helper;
use super::note::Note;
use super::validity::Validity;
use crate::jury::error::{FileError, Occasion};
use banrye_engine::judge::RunMode;
use banrye_engine::{Error, NoVerdict};
use banrye_run::runner::Job;

/// Seeds that must all give one input before a generator is called constant.
const SEEDS_TRIED: u32 = 24;

pub(super) struct Generator {
    pub helper: Helper,
    /// The first seed that it was given, and the hash of what it printed.
    first: OnceLock<(u32, blake3::Hash)>,
    varies: AtomicBool,
}

/// Generators parse their seed into a signed 32-bit integer.
pub(super) fn generator_seed(case_seed: u64) -> u32 {
    case_seed as u32 >> 1
}

impl Generator {
    pub fn new(helper: Helper) -> Self {
        Self {
            helper,
            first: OnceLock::new(),
            varies: AtomicBool::new(false),
        }
    }

    fn file(&self) -> String {
        self.helper.name().into()
    }

    pub fn print(&self, seed: Option<u32>, mode: RunMode) -> Result<Vec<u8>, NoVerdict> {
        let arguments = &match seed {
            Some(seed) => self.helper.arguments(&[("{seed}", &seed.to_string())]),
            None => self.helper.arguments(&[]),
        };
        let limits = &self.helper.context.limits;
        let run = self.helper.run_to_succeed(
            Job {
                arguments,
                ..Job::default()
            },
            limits,
            mode,
        )?;
        if !run.succeeded() {
            let occasion = seed.map_or(Occasion::Nothing, Occasion::Seed);
            return Err(NoVerdict::skip(self.helper.failure(&run, limits, occasion)));
        }
        if let Some(seed) = seed.filter(|_| !self.varies.load(Relaxed)) {
            let hash = blake3::hash(&run.stdout);
            self.varies
                .fetch_or(self.first.get_or_init(|| (seed, hash)).1 != hash, Relaxed);
        }
        match &self.helper.context.function {
            Some(function) => {
                let place = format!("what {} printed", self.file());
                Ok(function.case_of(&run.stdout, &place).map_err(Error::from)?)
            }
            None => Ok(run.stdout),
        }
    }

    pub fn valid_input(
        &self,
        seed: Option<u32>,
        validity: &Validity,
    ) -> Result<Vec<u8>, NoVerdict> {
        let input = self.print(seed, RunMode::Quick)?;
        // Only a validator can say that an empty input is meant.
        if input.is_empty() && !validity.can_tell() {
            return Err(NoVerdict::skip(FileError::PrintsNothing {
                file: self.file(),
            }));
        }
        match validity.sure_complaint(&input)? {
            None => Ok(input),
            Some(complaint) => Err(NoVerdict::skip(FileError::PrintsInvalidInput {
                file: self.file(),
                occasion: seed.map_or(Occasion::Nothing, Occasion::Seed),
                complaint,
            })),
        }
    }

    /// The hash of what it prints, or `None` if it fails.
    fn hash(&self, seed: u32, mode: RunMode) -> Result<Option<blake3::Hash>, Error> {
        match self.print(Some(seed), mode) {
            Ok(input) => Ok(Some(blake3::hash(&input))),
            Err(NoVerdict::Skip(_)) => Ok(None),
            Err(NoVerdict::Error(error)) => Err(error),
        }
    }

    /// Whether a fresh run prints the same again. Halts if it is the warm runner that does not.
    pub fn repeats(&self, seed: u32, printed: blake3::Hash) -> Result<bool, Error> {
        let fresh = self.hash(seed, RunMode::Final)?;
        if fresh == Some(printed) {
            return Ok(true);
        }
        if self.helper.context.shortcuts.are_in_use()
            && self.hash(seed, RunMode::Quick)? != fresh
            && self.hash(seed, RunMode::Final)? == fresh
        {
            return Err(FileError::GeneratorDoesNotRepeat { file: self.file() }.into());
        }
        Ok(false)
    }

    /// What is wrong with its use of seeds, if it has run and anything is.
    pub fn review(&self) -> Result<Option<Note>, Error> {
        let Some(&(seed, printed)) = self.first.get() else {
            return Ok(None);
        };
        for other in 1..=SEEDS_TRIED {
            if !self.varies.load(Relaxed) {
                self.hash(
                    generator_seed(banrye_engine::input::case_seed(seed.into(), other.into())),
                    RunMode::Quick,
                )?;
            }
        }
        Ok(if !self.repeats(seed, printed)? {
            Some(Note::UnseededGenerator { file: self.file() })
        } else {
            (!self.varies.load(Relaxed)).then(|| Note::ConstantGenerator { file: self.file() })
        })
    }
}
