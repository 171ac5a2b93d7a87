//! Readies a package for a search with those of its programs that build on this machine.

use std::sync::{Arc, Mutex};

use super::helper::{Helper, HelperContext};
use super::note::Note;
use super::validity::Validity;
use crate::formats::description::{ConstraintsSource, Description};
use crate::formats::package::Package;
use crate::formats::problem_program::SourceFile;
use banrye_engine::Error;
use banrye_engine::judge::RunMode;
use banrye_engine::sync::locked;
use banrye_rules::guess::Guess;

/// The smallest tests that rules are guessed from, beside the samples.
const MOST_EXAMPLES: usize = 8;
const LARGEST_EXAMPLE: u64 = 2 << 10;

/// Builds what the first cases need, side by side, and leaves out the package's own programs that
/// do not build. Those that the user gave stay, so that their errors stop the command.
pub(super) fn leave_out_the_rest(
    parts: &mut Description,
    validity: &mut Validity,
    context: &Arc<HelperContext>,
    notes: &mut Vec<Note>,
) -> Result<(), Error> {
    let Some(package) = &parts.package else {
        return Ok(());
    };
    let is_searched = !parts.is_stored_only;
    let failed = Mutex::new(Vec::new());
    let builds = |source: &SourceFile| match Helper::new(source, context)
        .with_implied_headers()
        .compile()
    {
        Err(Error::Interrupted) => Err(Error::Interrupted),
        built => {
            let failure = built.err().map(|why| (source.clone(), why));
            let is_built = failure.is_none();
            locked(&failed).extend(failure);
            Ok(is_built)
        }
    };
    let needs_answers = is_searched || package.tests.iter().any(|it| it.answer.is_none());
    let references =
        (parts.references.iter()).filter(|_| parts.references_are_fast && needs_answers);
    let mut generators = Vec::from_iter(
        parts
            .generators
            .iter()
            .filter(|it| is_searched && it.path.starts_with(&parts.home)),
    );
    generators.sort_by_key(|it| &it.path);
    generators.dedup_by_key(|it| &it.path);

    let mut chores: Vec<Box<dyn Fn() -> Result<(), Error> + Send + Sync>> = Vec::new();
    let known = &*validity;
    for validator in known.validators().filter(|_| is_searched) {
        chores.push(Box::new(|| {
            known.is_usable(validator, RunMode::Quick).map(drop)
        }));
    }
    chores.push(Box::new(|| {
        let mut built = references.clone().map(builds);
        built
            .find(|it| !matches!(it, Ok(false)))
            .transpose()
            .map(drop)
    }));
    for generator in generators {
        chores.push(Box::new(move || builds(generator).map(drop)));
    }
    context.for_each(chores.into_iter(), |chore| chore())?;

    let mut failed = std::mem::take(&mut *locked(&failed));
    failed.sort_by(|one, other| one.0.name.cmp(&other.0.name));
    for (source, why) in failed {
        parts.references.retain(|it| it.path != source.path);
        parts.generators.retain(|it| it.path != source.path);
        let file = source.name.split(' ').next().unwrap_or_default().into();
        notes.push(Note::LeftOut { file, why });
    }
    if !is_searched {
        return Ok(());
    }
    let unbuilt = validity.unbuilt();
    let is_whole = unbuilt.is_empty() && validity.validator.is_some();
    notes.extend(
        unbuilt
            .into_iter()
            .map(|(file, why)| Note::LeftOut { file, why }),
    );
    if is_whole {
        return Ok(());
    }
    // What only some of the validators let through need not be an input of the problem.
    if validity.stated.is_none()
        && parts.generators.is_empty()
        && let Some(rules) = guess(package)?
    {
        let rules_to_paste = shlex::try_quote(&rules).unwrap_or_default();
        notes.push(Note::FromReader(format!(
            "There is no usable validator, so the rules are guessed:  --input {rules_to_paste}"
        )));
        validity.stated = Some(
            parts
                .constraints
                .insert(ConstraintsSource::Guessed(rules))
                .read()?,
        );
    }
    validity.give_up_unbuilt();
    Ok(())
}

fn guess(package: &Package) -> Result<Option<String>, Error> {
    let sizes = package
        .tests
        .iter()
        .filter_map(|it| Some((it.input.metadata().ok()?.len(), it)));
    let mut small = Vec::from_iter(sizes.filter(|it| it.0 <= LARGEST_EXAMPLE));
    let is_sample = |name: &str| name.starts_with("sample/");
    small.sort_by_key(|(size, test)| (!is_sample(&test.name), *size));
    small.truncate(MOST_EXAMPLES);
    let inputs = small.iter().map(|it| package.read(&it.1.input));
    let inputs = inputs.collect::<Result<Vec<_>, _>>()?;
    let samples = small.iter().filter(|it| is_sample(&it.1.name)).count();
    let mut choices = [&inputs[..], &inputs[..samples]]
        .into_iter()
        .filter(|it| !it.is_empty());
    Ok(choices.find_map(Guess::of).map(|it| it.text()))
}
