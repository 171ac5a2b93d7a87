//! Judges by a problem's references, stored answers and checker.

mod group_rules;
mod lax_rules;
mod review;
mod rounding;
mod stored_answers;
mod unanswered;
mod vouch;

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use crate::formats::description::Description;
use crate::formats::problem_program::SourceFile;
use crate::jury::authored::Authored;
use crate::jury::checker::Checker;
use crate::jury::error::{Excerpt, FileError};
use crate::jury::helper::Helper;
use crate::jury::instrumented_reference::Instrumented;
use crate::jury::interaction::Interaction;
use crate::jury::note::Note;
use crate::jury::reference::{Reference, Reply};
use banrye_engine::input::case::{Case, Origin};
use banrye_engine::input::size::Size;
use banrye_engine::judge::compare::Comparison;
use banrye_engine::judge::{AnswerDigest, Expected, Judge, Ruling, RunMode};
use banrye_engine::{Error, NoVerdict, ProblemError};
use group_rules::{GroupRules, Rule};
use rounding::Rounding;
use unanswered::Unanswered;

pub struct JuryJudge {
    problem: String,
    pub(super) references: Vec<Reference>,
    /// Other builds of the first reference: for any input if it is the only one, and for drawn inputs.
    with_filled_locals: Option<Instrumented>,
    sanitized: Option<Instrumented>,
    checker: Option<Checker>,
    /// With one, an interactor has accepted every run that gets this far.
    pub(super) interaction: Option<Interaction>,
    most_output_bytes: Option<u64>,
    group_rules: GroupRules,
    comparison: Comparison,
    /// Whether the comparison is the format's, and yields to a folder that does not keep to it.
    is_by_format: bool,
    tolerance: Option<f64>,
    /// Whether the problem accepts more than one output, whether or not it has a checker.
    special_judge: bool,
    strict: bool,
    trusts_stored_answers: bool,
    /// The cases on which the references can be put to the test.
    authored: Arc<Authored>,
    /// Whether the stored answers are laid out as the reference's, given that they agree.
    stored_layout_holds: OnceLock<Result<bool, Error>>,
    /// Whether the user wrote the rules, so that the reference must answer whatever obeys them.
    rules_are_the_users: bool,
    /// An answer that the checker refused, as it did the output, where no input is to blame.
    refused_answer: OnceLock<FileError>,
    references_are_strangers: bool,
    /// Whether another reference has answered in place of the first.
    has_fallen_back: AtomicBool,
    unanswered: Unanswered,
    rounding: Rounding,
}

/// What the references say of one input.
struct Opinions<'a> {
    /// Each with the reference's name. One that has no answer has no vote.
    answers: Vec<(&'a str, Vec<u8>)>,
    /// The first crash, which on a drawn input may mean that the statement rules it out.
    crash: Option<ProblemError>,
}

impl JuryJudge {
    pub(super) fn new(
        parts: &Description,
        references: &[SourceFile],
        interaction: Option<Interaction>,
        authored: Arc<Authored>,
    ) -> Self {
        let helper = |source| Helper::new(source, &authored.context);
        let references: Vec<_> = references
            .iter()
            .map(|it| Reference::new(helper(it), parts))
            .collect();
        let instrumented = |sanitize| Instrumented::of(&references.first()?.helper, sanitize);
        Self {
            problem: parts.name.clone(),
            with_filled_locals: instrumented(false).filter(|_| references.len() == 1),
            sanitized: instrumented(true),
            references,
            checker: (parts.checker.as_ref()).map(|it| Checker::new(helper(it), parts)),
            most_output_bytes: (parts.package.as_ref().filter(|_| interaction.is_none()))
                .and_then(|it| it.most_output_bytes),
            interaction,
            group_rules: GroupRules::of(parts, &authored.context),
            comparison: parts.comparison.unwrap_or(parts.policy.comparison),
            is_by_format: parts.comparison.is_none(),
            tolerance: parts.tolerance,
            special_judge: parts.special_judge,
            strict: parts.strict,
            trusts_stored_answers: parts.policy.trusts_stored_answers,
            stored_layout_holds: OnceLock::new(),
            rules_are_the_users: !parts.policy.trusts_own_inputs,
            refused_answer: OnceLock::new(),
            references_are_strangers: parts.references_are_strangers,
            has_fallen_back: AtomicBool::new(false),
            unanswered: Unanswered::default(),
            // Only a problem's own files say how its judge compares decimals.
            rounding: Rounding::new(
                !parts.policy.trusts_own_inputs
                    && parts.comparison.is_none()
                    && parts.tolerance.is_none(),
            ),
            authored,
        }
    }

    pub fn reference_names(&self) -> impl Iterator<Item = &str> {
        self.references.iter().map(|it| it.helper.name())
    }

    /// The first reference's source, unless arguments make it another program than the file alone.
    pub fn reference_file(&self) -> Option<PathBuf> {
        let source = &self.references.first()?.helper.source;
        source.arguments.is_empty().then(|| source.path.clone())
    }

    /// From the first reference, or else from the next that can answer where that one fails.
    fn expect_of_references(
        &self,
        first: &Reference,
        input: &Case,
        mode: RunMode,
    ) -> Result<Expected<Vec<u8>>, NoVerdict> {
        let size = Size::of(&input.text);
        let reply = first.reply(input, size, mode)?;
        let has_failed = matches!(reply, Reply::Crash { .. } | Reply::TooSlow(_));
        for other in self.references[1..]
            .iter()
            .filter(|_| has_failed && !self.strict)
        {
            match other.reply(input, size, mode) {
                Ok(answer @ Reply::Answer(_)) => {
                    self.has_fallen_back.store(true, Relaxed);
                    // Its failure is on the record, as a sign of lax rules.
                    let _ = first.expectation(reply, input);
                    return other.expectation(answer, input);
                }
                Err(Error::Interrupted) => return Err(Error::Interrupted.into()),
                _ => {}
            }
        }
        if !matches!(input.origin, Origin::Stored { answer: Some(_) }) {
            self.unanswered.add(input, size, &reply);
        }
        first.expectation(reply, input)
    }

    /// There is an answer only where a checker reads what the interactor writes.
    fn expect_of_dialogue(
        &self,
        interaction: &Interaction,
        input: &Case,
    ) -> Result<Expected<Vec<u8>>, NoVerdict> {
        let answer = match (&input.origin, &self.checker) {
            (Origin::Stored { answer: Some(file) }, Some(_)) => {
                Some(self.authored.read_answer(file)?)
            }
            (Origin::Stored { .. }, None) => None,
            (_, checker) => interaction.rehearse(input)?.filter(|_| checker.is_some()),
        };
        Ok(answer.map_or_else(Expected::unknown, Expected::answer))
    }

    /// That the reference has printed nothing so far, unless its answers may well be empty.
    fn silence(&self) -> Option<FileError> {
        let has_other_word =
            self.checker.is_some() || self.authored.stored.iter().any(|it| it.answer.is_some());
        let reference = self
            .references
            .first()
            .filter(|it| !has_other_word && it.is_silent())?;
        Some(FileError::SilentReference {
            file: reference.helper.name().into(),
        })
    }

    /// The user's brute force is held to a sample only before a verdict, so that no finding waits for that.
    fn is_deferred(&self, input: &Case) -> bool {
        self.rules_are_the_users
            && self
                .references
                .first()
                .is_some_and(|it| it.is_spared(input))
    }

    fn has_trusted_answer(&self, input: &Case) -> bool {
        self.trusts_stored_answers && matches!(input.origin, Origin::Stored { answer: Some(_) })
    }

    /// The second opinions that were asked for, and could not be built.
    pub fn unbuilt_references(&self) -> impl Iterator<Item = Note> {
        let helpers = self
            .references
            .iter()
            .map(|it| &it.helper)
            .filter(|it| it.is_built());
        helpers.filter_map(|it| {
            Some(Note::LeftOut {
                file: it.name().into(),
                why: it.build().err()?,
            })
        })
    }

    pub fn has_checker(&self) -> bool {
        self.checker.is_some() || self.interaction.is_some()
    }

    pub(super) fn checker_helper(&self) -> Option<&Helper> {
        self.checker.as_ref().map(|it| &it.helper)
    }

    /// Whether two answers of the problem's own say the same. Their layouts may differ.
    fn agree(
        &self,
        input: &Case,
        answer: &[u8],
        other: &[u8],
        mode: RunMode,
    ) -> Result<bool, NoVerdict> {
        let comparison = if self.is_by_format {
            Comparison::Tokens
        } else {
            self.comparison
        };
        match &self.checker {
            Some(checker) => Ok(checker.is_same(answer, other)
                || checker.rule(input, answer, other, mode)?.accepts()),
            None if let Some(function) = &self.authored.context.function => {
                Ok(function.several_answers.is_some()
                    || function.differ_only_in_order(answer, other)
                    || function.are_same(answer, other))
            }
            None if comparison.matches(answer, other, self.tolerance) => Ok(true),
            None if self.rounding.could_explain(answer, other) => Ok(true),
            None => self
                .require_one_answer(input, answer, other)
                .map(|()| false),
        }
    }

    fn require_one_answer(
        &self,
        input: &Case,
        answer: &[u8],
        output: &[u8],
    ) -> Result<(), NoVerdict> {
        if !self.special_judge || self.tolerance.is_some() || !self.is_by_format {
            return Ok(());
        }
        let [input, expected, output] = [&input.text, answer, output].map(Excerpt::of);
        Err(FileError::NoChecker {
            problem: self.problem.clone(),
            input,
            expected,
            output,
        }
        .into())
    }

    /// Asks the references from this one on: those that are built, or with `builds` all.
    fn opinions(
        &self,
        input: &Case,
        first: usize,
        mode: RunMode,
        builds: bool,
    ) -> Result<Opinions<'_>, NoVerdict> {
        let (mut answers, mut crash) = (Vec::new(), None);
        let references = self.references.iter().skip(first);
        for reference in references.filter(|it| builds || it.helper.is_built()) {
            match reference.ask(input, mode) {
                Ok(run) => answers.extend(run.map(|run| (reference.helper.name(), run.stdout))),
                // A brute force is a fine second reference, and has no opinion on a large input.
                Err(NoVerdict::Skip(error))
                    if error.cause().is_some_and(FileError::is_time_out) => {}
                Err(NoVerdict::Skip(_)) if !self.strict && input.origin.is_authored() => {}
                Err(NoVerdict::Skip(error)) if !self.strict && !error.acquits => {
                    crash = crash.or(Some(error))
                }
                Err(NoVerdict::Error(Error::CannotRun(_))) if !self.strict => {}
                // The report names it.
                Err(NoVerdict::Error(Error::Problem(_)))
                    if self.authored.maker.is_some() && reference.helper.build().is_err() => {}
                Err(stop) => return Err(stop),
            }
        }
        Ok(Opinions { answers, crash })
    }

    fn layout_is_settled(
        &self,
        input: &Case,
        answer: &[u8],
        mode: RunMode,
    ) -> Result<bool, NoVerdict> {
        let has_same_layout =
            |(_, other): &(&str, Vec<u8>)| Comparison::Spacing.matches(answer, other, None);
        Ok(self.stored_layout_holds()?
            && self
                .opinions(input, 1, mode, true)?
                .answers
                .iter()
                .all(has_same_layout))
    }
}

/// Whether an answer has leading spaces or blank lines, which nobody prints by accident.
fn is_laid_out(answer: &[u8]) -> bool {
    let mut lines = answer.trim_ascii_end().split(|&byte| byte == b'\n');
    lines.any(|line| line.first().is_none_or(u8::is_ascii_whitespace))
}

fn answer_refused(input: &Case, source: &str, reason: Option<String>) -> FileError {
    FileError::AnswerRefused {
        input: Excerpt::of(&input.text),
        source: source.into(),
        reason: reason.unwrap_or_default(),
    }
}

impl Judge<Case, Vec<u8>> for JuryJudge {
    fn expect(&self, input: &Case, mode: RunMode) -> Result<Expected<Vec<u8>>, NoVerdict> {
        if let Some(interaction) = &self.interaction {
            return self.expect_of_dialogue(interaction, input);
        }
        let stored = match &input.origin {
            Origin::Stored { answer } => answer.as_deref(),
            Origin::Remembered {
                is_answered: false, ..
            } => return Ok(Expected::unknown()),
            _ => None,
        };
        let reference = (self.references.first())
            .filter(|_| !self.has_trusted_answer(input) && !self.is_deferred(input));
        let from_reference = reference.map(|it| self.expect_of_references(it, input, mode));
        let mut expected = match (from_reference, stored) {
            (Some(Ok(expected)), Some(file)) => {
                expected
                    .answer
                    .as_ref()
                    .map(|answer| self.check_stored(input, file, answer))
                    .transpose()?;
                expected
            }
            (Some(Err(NoVerdict::Skip(_))) | None, Some(file))
                if !self.strict || self.trusts_stored_answers =>
            {
                Expected::answer(self.authored.read_answer(file)?)
            }
            (Some(expected), _) => expected?,
            (None, _) => Expected::unknown(),
        };
        let answer = expected.answer.as_ref().filter(|_| self.checker.is_none());
        expected.leeway.output_bytes =
            answer.map(|it| (it.len() as u64).max(self.most_output_bytes.unwrap_or(0)));
        Ok(expected)
    }

    fn rule(
        &self,
        input: &Case,
        answer: &Vec<u8>,
        output: &Vec<u8>,
        mode: RunMode,
    ) -> Result<Ruling, NoVerdict> {
        if self.interaction.is_some() && self.checker.is_none() {
            return Ok(Ruling::Accepted);
        }
        // Where a new input's own answer is too long, it is the input that is at fault.
        if let Some(most) = self
            .most_output_bytes
            .filter(|&most| output.len() as u64 > most)
            && (answer.len() as u64 <= most || self.has_trusted_answer(input))
        {
            let why = format!(
                "it printed {} bytes, and the package's limit is {most}",
                output.len()
            );
            return Ok(Ruling::Rejected(Some(why)));
        }
        match (self.group_rules.for_input(input), &self.checker) {
            (Some(Rule::Compare(own)), _) if own.matches(answer, output, self.tolerance) => {
                return Ok(Ruling::Accepted);
            }
            (Some(Rule::Compare(_)), _) => return Ok(Ruling::Rejected(None)),
            (Some(Rule::Ask(own)), _) => return own.rule(input, answer, output, mode),
            (None, Some(checker)) => return checker.rule(input, answer, output, mode),
            (None, None) => {}
        }
        if let Some(function) = &self.authored.context.function {
            let is_same = function.are_same(answer, output);
            return Ok(if is_same {
                Ruling::Accepted
            } else {
                Ruling::Rejected(None)
            });
        }
        self.rounding.note_answer(answer);
        let matches = |comparison: Comparison| comparison.matches(answer, output, self.tolerance);
        let is_lenient = self.is_by_format && self.comparison == Comparison::Tokens;
        if matches(if is_lenient && is_laid_out(answer) {
            Comparison::Spacing
        } else {
            self.comparison
        }) {
            return Ok(if is_lenient && !matches(Comparison::Lines) {
                Ruling::OtherLayout
            } else {
                Ruling::Accepted
            });
        }
        if self.is_by_format && matches(Comparison::Tokens) {
            let is_held = !self.special_judge && self.layout_is_settled(input, answer, mode)?;
            return Ok(if is_held {
                Ruling::Rejected(None)
            } else {
                Ruling::OtherLayout
            });
        }
        if let Some(places) = self.rounding.places(answer, output) {
            return Ok(Ruling::Rounded { places });
        }
        self.require_one_answer(input, answer, output)?;
        Ok(Ruling::Rejected(None))
    }

    fn rule_alone(
        &self,
        input: &Case,
        output: &Vec<u8>,
        mode: RunMode,
    ) -> Result<Option<Ruling>, NoVerdict> {
        let checker = self.checker.as_ref();
        Ok(checker.map_or(
            Ok(self.interaction.is_some().then_some(Ruling::Accepted)),
            |it| it.rule_alone(input, output, mode),
        )?)
    }

    fn vouch(
        &self,
        input: &Case,
        answer: &Vec<u8>,
        output: Option<&Vec<u8>>,
        mode: RunMode,
    ) -> Result<(), NoVerdict> {
        let _suspended = self.authored.context.monitor.suspend_deadline();
        self.vouch_by(input, answer, output.map(Vec::as_slice), mode, self.strict)
    }

    fn vouch_fully(&self, input: &Case, output: &str) -> Result<(), NoVerdict> {
        self.vouch_having_built(input, output.as_bytes())
    }

    fn digest(&self, answer: &Vec<u8>) -> Option<AnswerDigest> {
        Some(super::mutation::digest(answer))
    }

    fn show(&self, output: &Vec<u8>) -> String {
        String::from_utf8_lossy(output).trim_end().to_owned()
    }
}
