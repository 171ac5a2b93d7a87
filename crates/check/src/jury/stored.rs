//! A folder's fixed cases, single generators and the user's pairs.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::generator::Generator;
use super::helper::{Helper, HelperContext};
use super::note::Note;
use super::validity::Validity;
use crate::formats::description::{Description, ValidatorArguments};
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
        subtask: Option<ValidatorArguments>,
    },
    Sample(PathBuf),
    Generator(Box<Generator>),
}

pub(super) struct Stored {
    maker: Maker,
    pub answer: Option<Arc<Path>>,
    pub is_bulky: bool,
}

/// The user's pairs, and then the folder's from small to large.
pub(super) fn load(parts: &Description, context: &Arc<HelperContext>) -> Vec<Stored> {
    let size = |pair: &PairFiles| pair.input.metadata().map_or(0, |file| file.len());
    let from_file = |pair: &PairFiles, is_the_users: bool| Stored {
        maker: Maker::File {
            path: pair.input.clone(),
            must_be_valid: is_the_users && parts.strict,
            subtask: parts.subtask_arguments.get(&pair.input).cloned(),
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

impl Stored {
    pub fn file(&self) -> PathBuf {
        match &self.maker {
            Maker::Nothing => PathBuf::new(),
            Maker::File { path, .. } | Maker::Sample(path) => path.clone(),
            Maker::Generator(generator) => generator.helper.name().into(),
        }
    }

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
            Maker::File {
                path,
                must_be_valid,
                subtask,
            } => {
                let (mut text, file) = (read_case_file(path)?, path.display().to_string());
                match validity.admit(&mut text, subtask.as_ref())? {
                    None => text,
                    Some(complaint @ Complaint::Constraints(_))
                        if let Some(stated) = &validity.stated =>
                    {
                        return Err(stated.rejection_of_sample(file, complaint).into());
                    }
                    Some(complaint) if *must_be_valid => {
                        return Err(UsageError::InvalidInput {
                            place: Some(file),
                            complaint,
                        }
                        .into());
                    }
                    Some(complaint) => {
                        return Err(NoVerdict::skip(FileError::InvalidFile { file, complaint }));
                    }
                }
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
