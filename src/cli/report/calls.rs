//! Shows the cases of a function as the calls that they stand for.

use banrye_check::conclude::Conclusion;
use banrye_check::doubt::Doubt;
use banrye_check::formats::function::Function;
use banrye_check::record::Record;
use banrye_engine::input::case::Case;

pub(in crate::cli) fn as_call(function: &Function, case: &Case) -> Case {
    Case::new(
        function.as_example(&case.text).into_bytes(),
        case.origin.clone(),
    )
}

/// Rewrites every case that a report may show.
pub(super) fn rewrite(function: &Function, record: &mut Record, conclusion: &mut Conclusion) {
    let shown = match conclusion {
        Conclusion::Fault(found) | Conclusion::Unsure(_, Some(found)) => Some(&mut found.input),
        Conclusion::Unsure(Doubt::ReferenceFails(failure), None) => Some(&mut failure.input),
        _ => None,
    };
    let evidence = record.program.iter_mut().map(|it| &mut it.evidence);
    let notable = evidence.flat_map(|it| [&mut it.largest_checked, &mut it.smallest_unchecked]);
    for case in notable.flatten().chain(shown) {
        *case = as_call(function, case);
    }
    for input in (record.outcome.tally.skipped.iter_mut()).flat_map(|it| &mut it.input) {
        *input = function.as_example(input).into_bytes().into();
    }
}
