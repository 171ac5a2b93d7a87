//! Holds the reference to a folder's stored answers.

use std::path::Path;

use super::{JuryJudge, answer_refused};
use crate::jury::error::{Excerpt, FileError};
use banrye_engine::input::case::Case;
use banrye_engine::judge::compare::Comparison;
use banrye_engine::judge::{Ruling, RunMode};
use banrye_engine::{Error, NoVerdict};

impl JuryJudge {
    /// Requires a stored answer to agree with the reference's, and tells whether its layout does.
    pub(super) fn check_stored(
        &self,
        input: &Case,
        file: &Path,
        answer: &[u8],
    ) -> Result<bool, NoVerdict> {
        let stored = self.authored.read_answer(file)?;
        if let Some(checker) = self.checker.as_ref().filter(|_| self.strict)
            && let Ruling::Rejected(reason) =
                checker.rule(input, &stored, &stored, RunMode::Quick)?
        {
            return Err(answer_refused(input, &file.to_string_lossy(), reason).into());
        }
        if self.agree(input, &stored, answer, RunMode::Quick)? {
            return Ok(Comparison::Spacing.matches(&stored, answer, None));
        }
        Err(FileError::StoredAnswerDiffers {
            stored: (file.display().to_string(), Excerpt::of(&stored)),
            reference: (self.references[0].helper.name().into(), Excerpt::of(answer)),
        }
        .into())
    }

    /// Tries the reference on every stored answer, whether or not the search has got that far.
    pub(super) fn stored_layout_holds(&self) -> Result<bool, Error> {
        let Some(reference) = self
            .references
            .first()
            .filter(|_| !self.trusts_stored_answers)
        else {
            return Ok(true);
        };
        let check_all = || {
            let mut holds = true;
            for (case, file) in
                (self.authored.stored.iter()).filter_map(|it| Some((it, it.answer.as_ref()?)))
            {
                let checked = case.case(&self.authored.validity).and_then(|input| {
                    let run = reference.ask(&input, RunMode::Quick)?;
                    run.map_or(Ok(true), |run| self.check_stored(&input, file, &run.stdout))
                });
                match checked {
                    Ok(same_layout) => holds &= same_layout,
                    Err(NoVerdict::Skip(_)) => {}
                    Err(NoVerdict::Error(error)) => return Err(error),
                }
            }
            Ok(holds)
        };
        match self.stored_layout_holds.get_or_init(check_all) {
            // It may have been a shortcut's doing, which a second chance is without.
            Err(_) => check_all(),
            holds => holds.clone(),
        }
    }
}
