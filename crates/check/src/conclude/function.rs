//! The doubts that only a function's statement raises.

use crate::doubt::Doubt;
use crate::jury::note::LaxSign;
use crate::record::Record;
use banrye_engine::judge::verdict::Verdict;

/// What of the statement the rules do not hold, where that is why they are a guess.
pub(super) fn guessed_rules(record: &Record) -> Option<Doubt> {
    let function = (record.about.function.as_ref()).filter(|it| it.is_guessed())?;
    Some(Doubt::UnreadStatement {
        unread: function.unread.clone(),
        unbounded: function.unbounded.clone(),
        has_refused: super::refused(record) > 0,
    })
}

pub(super) fn doubt_of_finding(record: &Record) -> Option<Doubt> {
    let (function, found) = (
        record.about.function.as_ref()?,
        record.outcome.found.as_ref()?,
    );
    let has_passed_any = record.outcome.cases > 1 || record.is_named;
    if function.is_solution_a_program() && !has_passed_any {
        return Some(Doubt::ProgramAmongFunctions);
    }
    // A call that is named may be a doubtful finding, given back.
    let is_example = function.examples.iter().any(|it| it.0 == *found.input.text);
    let may_be_invalid = found.input.origin.is_drawn() || (record.is_named && !is_example);
    if may_be_invalid && function.is_guessed() {
        return guessed_rules(record);
    }
    let failure = Some(&found.failure).filter(|it| it.verdict == Verdict::WrongAnswer)?;
    let [answer, output] = [failure.expected.as_ref()?, &failure.actual].map(|it| it.as_bytes());
    if may_be_invalid
        && [answer, output]
            .iter()
            .any(|it| function.is_beyond_template(it))
    {
        return Some(Doubt::MayBeInvalid(LaxSign::ResultTooLarge));
    }
    let by_order = function.differ_only_in_order(answer, output);
    let sentence = by_order
        .then(|| "in any order".into())
        .or(function.several_answers.clone());
    (sentence.filter(|_| !record.about.has_checker))
        .map(|sentence| Doubt::SeveralAnswers { sentence })
}
