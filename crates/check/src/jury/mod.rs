//! The jury's programs and data (references, generators, validator, checker, stored cases) as the
//! inputs and the judge of a search.

mod answerable_sizes;
mod audit;
mod authored;
mod checker;
pub mod constraints;
mod drawing;
pub mod error;
mod generator;
mod helper;
mod inputs;
mod instrumented_reference;
mod judge;
pub mod note;
mod output_cache;
mod reference;
mod stored;
mod validator;
mod validity;

use std::sync::{Arc, OnceLock};

use crate::formats::description::Description;
use crate::formats::problem_program::SourceFile;
use crate::invalid_input::Complaint;
use crate::jury::error::{Excerpt, Occasion};
use crate::usage_error::UsageError;
use authored::Authored;
use banrye_engine::Error;
use banrye_engine::input::Inputs;
use banrye_engine::judge::RunMode;
use banrye_engine::search::monitor::Monitor;
use banrye_run::Interactor;
use banrye_run::runner::Job;
use banrye_run::warm_search::Shortcuts;
use generator::Generator;
use helper::{Helper, HelperContext};
use inputs::JuryInputs;
use judge::JuryJudge;
use note::Note;
use validity::Validity;

/// With more cores than this, building the generators takes none from what is needed first.
const CORES_FOR_THE_FIRST_BUILDS: usize = 3;

pub struct Jury {
    pub parts: Description,
    pub inputs: JuryInputs,
    pub judge: JuryJudge,
    /// What is missing, and what can still be run.
    pub notes: Vec<Note>,
    interactor: OnceLock<Result<Arc<Interactor>, Error>>,
}

/// The files that can run here. If none can and `is_needed`, all are kept: an error will say why.
fn usable(sources: &[SourceFile], is_needed: bool, notes: &mut Vec<Note>) -> Vec<SourceFile> {
    let mut kept = sources.to_vec();
    if !is_needed
        || sources
            .iter()
            .any(|source| source.environment_error().is_none())
    {
        kept.retain(|source| {
            let why = source.environment_error();
            notes.extend(why.clone().map(|why| Note::LeftOut {
                file: source.name.clone(),
                why,
            }));
            why.is_none()
        });
    }
    kept
}

impl Jury {
    /// Nothing but the constraints is read or built until it is needed.
    pub fn new(mut parts: Description, monitor: &Arc<Monitor>, jobs: usize) -> Result<Self, Error> {
        if parts.interactor.is_some() {
            (parts.references, parts.checker) = (Vec::new(), None);
        }
        let context = Arc::new(HelperContext::new(&parts, Arc::clone(monitor), jobs));
        let stored = stored::load(&parts, &context);
        let mut notes = Vec::new();
        let has_answers = stored.iter().any(|it| it.answer.is_some());
        let references = usable(
            &parts.references,
            !has_answers || parts.policy.requires_references || parts.strict,
            &mut notes,
        );
        let generators = usable(&parts.generators, true, &mut notes);
        let authored = Arc::new(Authored {
            stored,
            generators: generators
                .iter()
                .map(|it| Generator::new(Helper::new(it, &context)))
                .collect(),
            validity: Validity::new(&parts, &context)?,
            context,
        });
        notes.extend(stored::check_samples(&parts, &authored.validity)?);
        let inputs = JuryInputs::new(Arc::clone(&authored), parts.policy);
        if references.is_empty() && parts.checker.is_none() && parts.interactor.is_none() {
            notes.push(Note::NoReference { has_answers });
        }
        if generators.is_empty() && !inputs.supply().draws && !parts.output_only {
            notes.push(Note::OnlyFixedCases);
        }
        Ok(Self {
            judge: JuryJudge::new(&parts, &references, authored),
            inputs,
            parts,
            notes,
            interactor: OnceLock::new(),
        })
    }

    /// Builds it, if there is one and that has not been done.
    pub fn interactor(&self) -> Result<Option<Arc<Interactor>>, Error> {
        let context = &self.inputs.authored.context;
        let build = |source: &SourceFile| {
            let helper = Helper::new(source, context).variant(|options| options.warm = false);
            let program = (context.monitor).while_building(helper.name(), || helper.compile())?;
            Ok(Arc::new(Interactor::new(program, helper.arguments(&[]))))
        };
        let source = self.parts.interactor.as_ref();
        (source.map(|it| self.interactor.get_or_init(|| build(it)).clone())).transpose()
    }

    pub fn shortcuts(&self) -> &Shortcuts {
        &self.inputs.authored.context.shortcuts
    }

    pub fn stored_files(&self) -> Vec<std::path::PathBuf> {
        self.inputs
            .authored
            .stored
            .iter()
            .map(|it| it.file())
            .collect()
    }

    pub fn can_validate(&self) -> bool {
        self.inputs.authored.validity.can_tell()
    }

    /// Builds what the first case needs.
    pub fn prepare(&self, generates: bool) -> Result<(), Error> {
        let Authored {
            context, validity, ..
        } = &*self.inputs.authored;
        if generates && context.jobs > CORES_FOR_THE_FIRST_BUILDS {
            self.inputs.start_building();
        }
        let reference = self.judge.references.first().map(|it| &it.helper);
        let validator = || validity.build(RunMode::Quick);
        let others = reference.into_iter().chain(self.judge.checker_helper());
        let builds = std::iter::once(None).chain(others.map(Some));
        context.for_each(builds, |helper| {
            helper.map_or_else(validator, Helper::build)
        })
    }

    /// Tidies a typed input if that makes it valid, or else says what is wrong with it.
    pub fn admit(&self, text: &mut Vec<u8>) -> Result<Option<Complaint>, Error> {
        self.inputs.authored.validity.admit(text, None)
    }

    /// The answer of the reference with this name, or of the first.
    pub fn solve(&self, input: &[u8], name: Option<&str>) -> Result<Vec<u8>, Error> {
        let mut references = self.judge.references.iter().map(|it| &it.helper);
        let Some(reference) = references.find(|it| name.is_none_or(|name| it.name() == name))
        else {
            let known: Vec<_> = self.judge.reference_names().map(str::to_owned).collect();
            let problem = self.parts.name.clone();
            return Err(match name.filter(|_| !known.is_empty()) {
                Some(name) => UsageError::UnknownSolver {
                    problem,
                    name: name.into(),
                    known,
                },
                None => UsageError::NoReference { problem },
            }
            .into());
        };
        let arguments = &reference.arguments(&[]);
        let run = reference.run(
            Job {
                arguments,
                ..Job::on(input)
            },
            RunMode::Final,
        )?;
        if run.succeeded() {
            return Ok(run.stdout);
        }
        Err(reference
            .failure(
                &run,
                &reference.context.limits,
                Occasion::Input(Excerpt::of(input)),
            )
            .into())
    }
}
