//! Gives a loose problem the examples and the rules of a function's statement.

use std::path::Path;
use std::sync::Arc;

use super::beside_solution::{Given, RULES_FILE, samples_for};
use crate::formats::description::{ConstraintsSource, Description};
use crate::formats::function::Function;
use crate::formats::samples::{self, folder_of};
use crate::listener::{Listener, News};
use crate::wording::counted;
use banrye_engine::Error;
use banrye_engine::judge::compare::Comparison;
use banrye_functions::{Files, FunctionError, FunctionProblem};
use banrye_rules::guess::UNSURE;

pub use banrye_functions::{is_function_style, statement_file};

/// The sites state no limit, and allow more than the usual.
const MEMORY_MB: u64 = 512;

/// The rules that the user gave or keeps beside the solution, and whether they are unchecked.
fn own_rules(
    parts: &Description,
    solution: &Path,
    given: Given<'_>,
) -> Result<(String, bool), Error> {
    let drafted = folder_of(solution).join(RULES_FILE);
    let helpers = Vec::from_iter(
        given
            .parts
            .helpers()
            .into_iter()
            .filter_map(|it| Some(&*it.1?.path)),
    );
    let is_its_own =
        || statement_file(solution).is_some() || samples::neighbour(solution, &helpers).is_none();
    match &parts.constraints {
        Some(rules) => rules.text(),
        None if drafted.is_file() && is_its_own() => ConstraintsSource::GivenFile(drafted).text(),
        None => Ok((String::new(), false)),
    }
}

/// Returns `false`, and changes nothing, if the solution and the reference are both programs.
/// `parts` has the comparison and the tolerance that the user asked for.
pub fn add_to(
    parts: &mut Description,
    solution: &Path,
    given: Given<'_>,
    listener: Listener<'_>,
) -> Result<bool, Error> {
    let (rules, is_unchecked) = own_rules(parts, solution, given)?;
    let files = Files {
        solution,
        reference: given.parts.reference.as_ref().map(|it| &*it.path),
        validator: given.parts.validator.as_ref().map(|it| &*it.path),
        rules: &rules,
    };
    let in_any_order = parts.comparison == Some(Comparison::AnyOrder);
    let Some(mut problem) = FunctionProblem::open(files, parts.tolerance, in_any_order)? else {
        return Ok(false);
    };
    if parts.interactor.is_some() {
        return Err(FunctionError::NotForFunctions("--interactor").into());
    } else if parts.comparison.is_some_and(|it| it != Comparison::Tokens) && !in_any_order {
        return Err(FunctionError::NotForFunctions("any --compare but any-order").into());
    }
    // What the rules could not state is then the validator's to refuse.
    if parts.validator.is_some() {
        problem.settled.append(&mut problem.unread);
    } else if is_unchecked {
        problem.unread.append(&mut problem.settled);
    }
    let tell = |text: String| listener(News::Remark(&text));
    let count = counted(problem.examples.len() as u64, "example");
    tell(match &problem.statement {
        Some(file) => format!(
            "Calling {}, with {count} and the constraints from {}.",
            problem.name,
            file.display()
        ),
        None => format!(
            "Calling {}. No statement with examples lies beside it.",
            problem.name
        ),
    });
    for sentence in &problem.settled {
        listener(News::Guess(&format!(
            "Not read, and left to your rules: \"{sentence}\""
        )));
    }
    if problem.unread_examples > 0 {
        let count = counted(problem.unread_examples as u64, "example");
        tell(format!(
            "Left out {count} whose input is no list of values."
        ));
    }
    if parts.constraints.is_none() && !rules.is_empty() {
        tell(format!(
            "Taking the rules in {}.",
            folder_of(solution).join(RULES_FILE).display()
        ));
    }
    // Only rules that are sure may refuse the user's own inputs.
    let has_own_inputs = given.names_a_case || given.has_corpus || !parts.generators.is_empty();
    parts.constraints = match problem.is_guessed() || is_unchecked {
        true if has_own_inputs => None,
        true => Some(ConstraintsSource::Guessed(problem.rules.clone())),
        false => Some(ConstraintsSource::Typed(problem.rules.clone())),
    };
    let function = Function::new(problem)?;
    parts.samples = function.example_files()?;
    if let Some(chosen) = given.samples
        && let Some(saved) = samples_for(solution, Some(chosen), &[], true, listener)?
    {
        parts.samples.extend(function.as_cases(&saved.pairs)?);
    }
    parts.limits.memory_mb = MEMORY_MB;
    parts.function = Some(Arc::new(function));
    Ok(true)
}

/// The statement's constraints as a file to edit, if the solution is a function.
pub fn draft(solution: &Path) -> Result<Option<String>, Error> {
    let files = Files {
        solution,
        reference: None,
        validator: None,
        rules: "",
    };
    Ok(FunctionProblem::open(files, None, false)?.map(|problem| {
        let read = problem.read.iter().map(|it| format!("# read: {it}\n"));
        let unread = problem.unread.iter().map(|it| format!("{UNSURE}, not read: {it}\n"));
        let unbounded = problem.unbounded.iter().map(|it| format!("{UNSURE}, no bound: {it}\n"));
        let advice = "# Add rules as the site writes them, such as `1 <= nums.length <= 9`. Those that were read\n\
            # still hold, and rules that describe every parameter settle the rest.\n";
        String::from_iter(read.chain(unread).chain(unbounded)) + advice
    }))
}
