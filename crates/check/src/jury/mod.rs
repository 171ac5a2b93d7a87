//! The jury's programs and data (references, generators, validator, checker, stored cases) as the
//! inputs and the judge of a search.

mod answerable_sizes;
mod audit;
mod authored;
pub mod brute_force;
mod buildable;
mod checker;
pub mod constraints;
mod drawing;
pub mod error;
mod generator;
mod helper;
mod implied_headers;
mod inputs;
mod instrumented_reference;
mod interaction;
mod judge;
mod mutation;
pub mod note;
mod output_cache;
mod reference;
pub mod self_tests;
mod stored;
mod test_maker;
mod transcript;
mod validator;
mod validity;

use std::sync::Arc;

use crate::formats::description::{Description, MOST_REFERENCES};
use crate::formats::problem_program::SourceFile;
use crate::invalid_input::Complaint;
use crate::jury::error::{Excerpt, Occasion};
use crate::usage_error::UsageError;
use authored::Authored;
use banrye_engine::Error;
use banrye_engine::judge::RunMode;
use banrye_engine::search::monitor::Monitor;
use banrye_run::runner::Job;
use banrye_run::warm_search::Shortcuts;
use banrye_run::{Interactor, Protocol};
use generator::Generator;
use helper::{Helper, HelperContext};
use inputs::JuryInputs;
use interaction::Interaction;
use judge::JuryJudge;
use note::Note;
use test_maker::TestMaker;
use validity::Validity;

/// With more cores than this, building the generators takes none from what is needed first.
const CORES_FOR_THE_FIRST_BUILDS: usize = 3;

pub struct Jury {
    pub parts: Description,
    pub inputs: JuryInputs,
    pub judge: JuryJudge,
    /// What is missing, and what can still be run.
    pub notes: Vec<Note>,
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
    /// Nothing is built until it is needed, but for what tells which of a package's programs can serve.
    pub fn new(mut parts: Description, monitor: &Arc<Monitor>, jobs: usize) -> Result<Self, Error> {
        let context = Arc::new(HelperContext::new(&parts, Arc::clone(monitor), jobs));
        let (mut validity, mut notes) = (Validity::new(&parts, &context)?, Vec::new());
        buildable::leave_out_the_rest(&mut parts, &mut validity, &context, &mut notes)?;
        if parts.package.is_some() {
            parts.references.truncate(MOST_REFERENCES);
        }
        let is_interactive = parts.interactor.is_some();
        let maker = (parts.package.as_ref())
            .map(|it| Arc::new(TestMaker::new(it, !is_interactive, &context)));
        let stored = stored::load(&parts, maker.as_ref(), &context);
        let has_answers = stored.iter().any(|it| it.answer.is_some());
        let mut references = usable(
            &parts.references,
            !has_answers || parts.policy.requires_references || parts.strict,
            &mut notes,
        );
        let generators = usable(&parts.generators, true, &mut notes);
        let generator =
            |source| Generator::new(Helper::new(source, &context).with_implied_headers());
        let authored = Arc::new(Authored {
            generators: generators.iter().map(generator).collect(),
            stored,
            validity,
            maker,
            context,
        });
        notes.extend(stored::check_samples(&parts, &authored.validity)?);
        let mut inputs = JuryInputs::new(Arc::clone(&authored), parts.policy);
        let interaction = Interaction::of(&parts, &references, &authored);
        if let Some(interaction) = &interaction {
            (references, parts.references) = (Vec::new(), Vec::new());
            let protocol = parts.interactor.as_ref().and_then(|it| it.protocol);
            parts
                .checker
                .take_if(|_| protocol != Some(Protocol::Testlib));
            if !parts.is_stored_only && inputs.has_new() && !interaction.can_judge_new_inputs()? {
                inputs.keep_to_stored();
                notes.push(Note::FromReader("The interactor needs each test's answer file, which banrye cannot make for a new input.".into()));
            }
        } else if references.is_empty() && parts.checker.is_none() {
            notes.push(Note::NoReference { has_answers });
        }
        if !inputs.has_new() && !parts.output_only && !parts.is_stored_only {
            notes.push(Note::OnlyFixedCases);
        }
        Ok(Self {
            judge: JuryJudge::new(&parts, &references, interaction, authored),
            inputs,
            parts,
            notes,
        })
    }

    /// Builds it, if there is one and that has not been done.
    pub fn interactor(&self) -> Result<Option<Arc<Interactor>>, Error> {
        self.judge
            .interaction
            .as_ref()
            .map(Interaction::interactor)
            .transpose()
    }

    /// The builds that a package's stored tests need, each of which may run beside the others. An
    /// error comes again where the program is run.
    pub fn builds(&self) -> Vec<Box<dyn Fn() + Send + Sync + '_>> {
        let Authored {
            validity, maker, ..
        } = &*self.inputs.authored;
        let mut builds: Vec<Box<dyn Fn() + Send + Sync>> = Vec::new();
        for validator in validity.all_validators() {
            builds.push(Box::new(|| {
                drop(validity.is_usable(validator, RunMode::Quick))
            }));
        }
        builds.push(Box::new(|| {
            drop(self.judge.checker_helper().map(Helper::build))
        }));
        builds.push(Box::new(|| drop(self.interactor())));
        let mut seen = std::collections::HashSet::new();
        for maker in maker.iter() {
            let generators = maker
                .package
                .tests
                .iter()
                .filter_map(|it| Some(&it.recipe.as_ref()?.generator));
            for generator in generators.filter(|it| seen.insert(&it.path)) {
                builds.push(Box::new(|| drop(maker.helper(generator).build())));
            }
        }
        builds
    }

    /// A package's validators that could not be built so far.
    pub fn unbuilt_validators(&self) -> Vec<(String, Error)> {
        self.inputs.authored.validity.unbuilt()
    }

    pub fn shortcuts(&self) -> &Shortcuts {
        &self.inputs.authored.context.shortcuts
    }

    pub fn can_validate(&self) -> bool {
        self.inputs.authored.validity.can_tell()
    }

    /// Builds what the first case needs.
    pub fn prepare(&self, generates: bool) -> Result<(), Error> {
        if generates && self.inputs.authored.context.jobs > CORES_FOR_THE_FIRST_BUILDS {
            self.inputs.start_building();
        }
        self.build_first_programs(Helper::build)
    }

    /// The same with a draft of the reference. Tells whether it has one.
    pub fn prepare_preview(&self) -> Result<bool, Error> {
        self.build_first_programs(Helper::build_for_preview)?;
        Ok((self.judge.references.first()).is_some_and(|it| it.helper.is_previewed()))
    }

    fn build_first_programs(
        &self,
        build_reference: fn(&Helper) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let Authored {
            context, validity, ..
        } = &*self.inputs.authored;
        let reference = self.judge.references.first().map(|it| &it.helper);
        let builds: [&(dyn Fn() -> Result<(), Error> + Sync); 3] = [
            &|| validity.build(RunMode::Quick),
            &|| reference.map_or(Ok(()), build_reference),
            &|| self.judge.checker_helper().map_or(Ok(()), Helper::build),
        ];
        context.for_each(builds.into_iter(), |build| build())
    }

    /// Tidies a typed input if that makes it valid, or else says what is wrong with it.
    pub fn admit(&self, text: &mut Vec<u8>) -> Result<Option<Complaint>, Error> {
        self.inputs.authored.validity.admit(text)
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
