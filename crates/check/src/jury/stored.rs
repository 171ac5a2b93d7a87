//! A package's tests, a folder's fixed cases and single generators and the user's pairs.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::generator::Generator;
use super::helper::{Helper, HelperContext};
use super::note::Note;
use super::test_maker::TestMaker;
use super::validity::Validity;
use crate::formats::description::Description;
use crate::formats::package::Test;
use crate::formats::pairs::{PairFiles, read_case_file};
use crate::invalid_input::Complaint;
use crate::jury::error::FileError;
use crate::usage_error::UsageError;
use banrye_engine::input::case::{Case, Origin};
use banrye_engine::{Error, NoVerdict};

/// A longer fixed case waits until the small generated ones have had their turn.
const BULKY_BYTES: u64 = 64 << 10;

enum Maker {
    /// The one case of an output-only problem.
    Nothing,
    File {
        path: PathBuf,
        must_be_valid: bool,
    },
    /// A package's, which is never mended.
    Test {
        maker: Arc<TestMaker>,
        at: usize,
        /// An ignored sample's answer need not be a right one, so a search asks the references.
        has_answer: bool,
        is_known_valid: AtomicBool,
    },
    Sample(PathBuf),
    Generator(Box<Generator>),
}

pub(super) struct Stored {
    maker: Maker,
    pub answer: Option<Arc<Path>>,
    pub is_bulky: bool,
}

fn tests_of(maker: &Arc<TestMaker>, parts: &Description) -> Vec<Stored> {
    let size = |test: &Test| test.input.metadata().map_or(u64::MAX, |file| file.len());
    let mut tests = Vec::from_iter(maker.package.tests.iter().enumerate());
    if !parts.is_stored_only {
        // The user's rules may be narrower than what the generators print.
        let has_own_rules = parts.constraints.as_ref().is_some_and(|it| !it.is_guess());
        tests.retain(|it| it.1.recipe.is_none() || !has_own_rules);
        tests.sort_by_cached_key(|it| size(it.1));
    }
    let stored = |(at, test): (usize, &Test)| {
        let has_answer = parts.is_stored_only || !test.is_ignored;
        Stored {
            maker: Maker::Test {
                maker: Arc::clone(maker),
                at,
                has_answer,
                is_known_valid: false.into(),
            },
            answer: test.answer.as_deref().filter(|_| has_answer).map(Arc::from),
            is_bulky: size(test) > BULKY_BYTES,
        }
    };
    tests.into_iter().map(stored).collect()
}

/// The user's pairs, and then the problem's from small to large. If only these will run, a
/// package's come first and in its own order.
pub(super) fn load(
    parts: &Description,
    maker: Option<&Arc<TestMaker>>,
    context: &Arc<HelperContext>,
) -> Vec<Stored> {
    let size = |pair: &PairFiles| pair.input.metadata().map_or(0, |file| file.len());
    let from_file = |pair: &PairFiles, is_the_users: bool| Stored {
        maker: Maker::File {
            path: pair.input.clone(),
            must_be_valid: is_the_users && parts.strict,
        },
        answer: pair.answer.as_deref().map(Arc::from),
        is_bulky: !is_the_users && size(pair) > BULKY_BYTES,
    };
    let mut fixed = parts.fixed.clone();
    fixed.sort_by_cached_key(size);

    let nothing = Stored {
        maker: Maker::Nothing,
        answer: None,
        is_bulky: false,
    };
    let mut all: Vec<Stored> = parts.output_only.then_some(nothing).into_iter().collect();
    all.extend(parts.samples.iter().map(|pair| Stored {
        maker: Maker::Sample(pair.input.clone()),
        ..from_file(pair, true)
    }));
    all.extend(parts.corpus.iter().map(|pair| from_file(pair, true)));
    let at = if parts.is_stored_only { 0 } else { all.len() };
    all.splice(at..at, maker.into_iter().flat_map(|it| tests_of(it, parts)));
    all.extend(fixed.iter().map(|pair| from_file(pair, false)));
    all.extend(
        parts
            .single_generators
            .iter()
            .map(|(source, answer)| Stored {
                maker: Maker::Generator(Generator::new(Helper::new(source, context)).into()),
                answer: answer.as_deref().map(Arc::from),
                is_bulky: true,
            }),
    );
    all
}

/// Rules may be narrower than a sample on purpose, but they may not lay it out otherwise.
pub(super) fn check_samples(
    parts: &Description,
    validity: &Validity,
) -> Result<Option<Note>, Error> {
    let mut note = None;
    for (pair, stated) in parts
        .samples
        .iter()
        .flat_map(|it| Some(it).zip(validity.stated.as_ref()))
        .filter(|_| parts.function.is_none())
    {
        let file = pair.input.display().to_string();
        match stated.constraints.admits(&read_case_file(&pair.input)?) {
            Err(error) if error.is_of_layout() && !stated.is_guessed => {
                return Err(stated.rejection_of_sample(file, Complaint::Constraints(error)));
            }
            Err(error) => {
                let why = error.to_string().lines().next().unwrap_or_default().into();
                note.get_or_insert(Note::SampleOutsideRules { file, why });
            }
            Ok(()) => {}
        }
    }
    Ok(note)
}

fn refusal(
    file: String,
    complaint: Complaint,
    must_be_valid: bool,
    validity: &Validity,
) -> NoVerdict {
    match (&complaint, &validity.stated) {
        (Complaint::Constraints(_), Some(stated)) => {
            stated.rejection_of_sample(file, complaint).into()
        }
        _ if must_be_valid => {
            let place = Some(file);
            UsageError::InvalidInput { place, complaint }.into()
        }
        _ => NoVerdict::skip(FileError::InvalidFile { file, complaint }),
    }
}

impl Stored {
    pub fn generator(&self) -> Option<&Generator> {
        match &self.maker {
            Maker::Generator(generator) => Some(generator),
            _ => None,
        }
    }

    pub fn case(&self, validity: &Validity) -> Result<Case, NoVerdict> {
        let text = match &self.maker {
            Maker::Nothing => Vec::new(),
            Maker::Sample(path) => read_case_file(path)?,
            Maker::Generator(generator) => generator.valid_input(None, validity)?,
            Maker::Test {
                maker,
                at,
                has_answer,
                is_known_valid,
            } => {
                let test = &maker.package.tests[*at];
                let text = maker.input(test)?;
                if !is_known_valid.load(Relaxed) {
                    let file = match maker.package.is_made(&test.input) {
                        true => test.name.clone(),
                        false => test.input.display().to_string(),
                    };
                    if let Some(complaint) = validity.complaint_of_test(test, &text)? {
                        return Err(refusal(file, complaint, false, validity));
                    }
                    is_known_valid.store(true, Relaxed);
                }
                let answer = maker
                    .answer(test, &text)?
                    .filter(|_| *has_answer)
                    .map(Arc::from);
                return Ok(Case::new(text, Origin::Stored { answer }));
            }
            Maker::File {
                path,
                must_be_valid,
            } => {
                let (mut text, file) = (read_case_file(path)?, path.display().to_string());
                if let Some(complaint) = validity.admit(&mut text)? {
                    return Err(refusal(file, complaint, *must_be_valid, validity));
                }
                text
            }
        };
        Ok(Case::new(
            text,
            Origin::Stored {
                answer: self.answer.clone(),
            },
        ))
    }
}
