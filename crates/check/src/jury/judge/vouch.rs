//! Makes sure of an answer before anyone is accused on the strength of it.

use std::sync::atomic::Ordering::Relaxed;

use super::{JuryJudge, Opinions, answer_refused};
use crate::jury::authored::Authored;
use crate::jury::error::{Excerpt, FileError};
use crate::jury::helper::Helper;
use crate::jury::instrumented_reference::Instrumented;
use crate::jury::note::Support;
use banrye_engine::input::case::{Case, Origin};
use banrye_engine::judge::overflow::wrapped_width;
use banrye_engine::judge::verdict::{Failure, Verdict};
use banrye_engine::judge::{Judge, Ruling, RunMode};
use banrye_engine::{Error, NoVerdict, ProblemError};

const SOUND_CASES: usize = 8;

impl JuryJudge {
    /// Asks the second opinions that have been built, or with `builds` all of them.
    pub(super) fn vouch_by(
        &self,
        input: &Case,
        answer: &[u8],
        output: Option<&[u8]>,
        mode: RunMode,
        builds: bool,
    ) -> Result<(), NoVerdict> {
        if self.has_trusted_answer(input) {
            return Ok(());
        }
        let Some(error) = self.doubt(input, answer, output, mode, builds)? else {
            return Ok(());
        };
        if input.origin.is_authored() {
            return Err(error.into());
        }
        // A validator may let through what the references were never meant to get.
        self.references
            .iter()
            .for_each(|it| it.record_failure(input, &error));
        Err(NoVerdict::skip(error))
    }

    fn second_opinions(&self, input: &Case, answer: &[u8], output: &[u8]) -> Vec<&Helper> {
        let is_needed = self.references.len() == 1 || looks_wrapped(answer, Some(output));
        let instrumented =
            (self.instrumented_for(input, answer, Some(output))).filter(|_| is_needed);
        let others = self.references.iter().skip(1).map(|it| &it.helper);
        others.chain(instrumented.map(|it| &it.helper)).collect()
    }

    fn final_validator(&self) -> Result<Option<&Helper>, Error> {
        let validator = self.authored.validity.validator.as_ref();
        validator.map(|it| it.helper(RunMode::Final)).transpose()
    }

    /// Starts to compile what this failure is likely to need once it has been shrunk. Tells whether
    /// it is likely to rest on a lone reference, and so to need the generators too.
    pub fn prepare_to_vouch(&self, input: &Case, failure: &Failure) -> bool {
        let (shrunk, output) = (input.edited(input.text.clone()), failure.actual.as_bytes());
        let answer = failure.expected.iter().map(String::as_bytes);
        let second_opinions = answer.flat_map(|it| self.second_opinions(&shrunk, it, output));
        let validator = self.final_validator().ok().flatten();
        (validator.into_iter().chain(second_opinions)).for_each(Helper::start_compiling);
        self.references.len() == 1 && self.rests_on_strangers(input, failure)
    }

    /// Builds, side by side, all that a finding still needs.
    pub(super) fn vouch_having_built(&self, input: &Case, output: &[u8]) -> Result<(), NoVerdict> {
        if self.has_trusted_answer(input) {
            return Ok(());
        }
        let answer = self.expect(input, RunMode::Quick)?.answer;
        let second_opinions = answer
            .iter()
            .flat_map(|it| self.second_opinions(input, it, output));
        let unbuilt: Vec<&Helper> = second_opinions.filter(|it| !it.is_built()).collect();
        let is_news = !unbuilt.is_empty() || self.stored_layout_holds.get().is_none();
        let needs_validator = !matches!(
            input.origin,
            Origin::Stored { .. } | Origin::Remembered { .. }
        );
        let validator = needs_validator
            .then(|| self.final_validator())
            .transpose()?;
        // Each error comes again where its program is run.
        let _ = (self.authored.context)
            .for_each(validator.into_iter().flatten().chain(unbuilt), |it| {
                it.build().or(Ok::<_, Error>(()))
            });
        match answer.filter(|_| is_news) {
            Some(answer) => self.vouch_by(input, &answer, Some(output), RunMode::Final, true),
            None => Ok(()),
        }
    }

    fn rests_on_strangers(&self, input: &Case, failure: &Failure) -> bool {
        let rests_on_answer = failure.verdict == Verdict::WrongAnswer && failure.expected.is_some();
        let is_stored = matches!(input.origin, Origin::Stored { answer: Some(_) });
        self.references_are_strangers && rests_on_answer && !is_stored && !self.has_checker()
    }

    /// What there is to a finding beside the word of an archive's reference.
    pub fn support(&self, input: &Case, failure: &Failure) -> Result<Support, Error> {
        if !self.rests_on_strangers(input, failure) {
            return Ok(Support::Independent);
        }
        let others = match self.opinions(input, 1, RunMode::Quick, true) {
            Err(NoVerdict::Skip(_)) => 0,
            others => others.map_err(NoVerdict::into_error)?.answers.len(),
        };
        // That it reproduces every stored answer has been checked before the finding was confirmed.
        let has_samples = self.authored.stored.iter().any(|it| it.answer.is_some());
        Ok(match (others, has_samples) {
            (1.., _) => Support::Independent,
            (0, true) => Support::Samples,
            (0, false) => Support::Nothing,
        })
    }

    /// A few inputs of the author's, with the reference's answers.
    pub(super) fn sound_cases(&self) -> Vec<(Case, Vec<u8>)> {
        let Authored {
            stored,
            generators,
            validity,
            ..
        } = &*self.authored;
        let stored = stored
            .iter()
            .filter(|it| !it.is_bulky)
            .map(|it| it.case(validity));
        let seeds = (0..SOUND_CASES as u64).filter(|_| !generators.is_empty());
        let generated = seeds.map(|index| Ok(self.authored.generate(0, index)?.input));
        let answered = |input: Case| {
            let run = self
                .references
                .first()?
                .ask(&input, RunMode::Quick)
                .ok()??;
            Some((input, run.stdout))
        };
        let cases = stored.take(SOUND_CASES).chain(generated).flatten();
        cases.filter_map(answered).take(SOUND_CASES).collect()
    }

    /// An answer that looks like the solution's own, wrapped, may come of an overflow in the
    /// reference, however common those are in it.
    fn instrumented_for(
        &self,
        input: &Case,
        answer: &[u8],
        output: Option<&[u8]>,
    ) -> Option<&Instrumented> {
        let build = match input.origin.is_drawn() || looks_wrapped(answer, output) {
            true => &self.sanitized,
            false => &self.with_filled_locals,
        };
        let has_had_second_opinion = matches!(
            input.origin,
            Origin::Stored { answer: Some(_) } | Origin::Remembered { .. }
        );
        build
            .as_ref()
            .filter(|_| self.strict || !has_had_second_opinion)
    }

    /// What speaks against an answer, if anything does.
    fn doubt(
        &self,
        input: &Case,
        answer: &[u8],
        output: Option<&[u8]>,
        mode: RunMode,
        builds: bool,
    ) -> Result<Option<FileError>, NoVerdict> {
        if self.is_deferred(input) {
            self.stored_layout_holds()?;
        }
        let excerpt = self.authored.context.excerpt(&input.text);
        let reference = self.reference_names().next().map(str::to_owned);
        // It may yet print something, on another input.
        if let Some(error) = self
            .silence()
            .filter(|_| !matches!(input.origin, Origin::Remembered { .. }))
        {
            return Err(NoVerdict::skip(error));
        }
        if let Some(checker) = &self.checker
            && let Ruling::Rejected(reason) = checker.rule(input, answer, answer, mode)?
            && (self.strict || !checker.takes_no_answer_as_output())
        {
            let refusal = answer_refused(
                input,
                reference.as_deref().unwrap_or("a stored case"),
                reason,
            );
            if self.rules_are_the_users || input.origin.is_authored() {
                self.refused_answer.get_or_init(|| refusal.clone());
            }
            // An accepted output may yet show that the answers are not meant as outputs.
            if !self.strict && !checker.has_accepted_an_answer() {
                return Err(NoVerdict::skip(refusal));
            }
            return Ok(Some(refusal));
        }
        if builds || self.stored_layout_holds.get().is_some() {
            self.stored_layout_holds()?;
        }
        // The first has just given the answer, unless a fresh run or another reference has its turn.
        let first = usize::from(mode != RunMode::Final && !self.has_fallen_back.load(Relaxed));
        let Opinions { answers, crash } = self.opinions(input, first, mode, builds)?;
        let votes = first + answers.len();
        if let Some(crash) = crash.filter(|_| votes < 2) {
            return Err(NoVerdict::Skip(crash));
        }
        for (name, other) in &answers {
            if !self.agree(input, answer, other, mode)? {
                let error = FileError::ReferencesDisagree {
                    input: excerpt,
                    first: (reference.unwrap_or_default(), Excerpt::of(answer)),
                    other: ((*name).into(), Excerpt::of(other)),
                };
                let is_with_output = |it: &&(&str, Vec<u8>)| {
                    output.is_some_and(|output| {
                        self.agree(input, &it.1, output, mode).unwrap_or(false)
                    })
                };
                // Two references that side with the accused outvote the first.
                if !input.origin.is_authored() && answers.iter().filter(is_with_output).count() >= 2
                {
                    return Err(NoVerdict::Skip(ProblemError::from(error).acquitting()));
                }
                return Ok(Some(error));
            }
        }
        // An answer that another reference gives too is no accident, unless both have overflowed.
        if votes >= 2 && !looks_wrapped(answer, output) {
            return Ok(None);
        }
        let agrees = |input: &Case, answer: &[u8], other: &[u8]| {
            self.agree(input, answer, other, RunMode::Quick)
                .unwrap_or(false)
        };
        let sound = || self.sound_cases();
        let instrumented = self
            .instrumented_for(input, answer, output)
            .filter(|it| builds || it.helper.is_built());
        Ok(instrumented
            .map(|it| {
                it.doubt(
                    input,
                    answer,
                    &agrees,
                    (!looks_wrapped(answer, output)).then_some(sound),
                )
            })
            .transpose()?
            .flatten())
    }
}

fn looks_wrapped(answer: &[u8], output: Option<&[u8]>) -> bool {
    output.is_some_and(|it| wrapped_width(it, answer).is_some())
}
