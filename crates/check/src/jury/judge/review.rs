//! Looks back over the reference and the checker, before a pass rests on them.

use super::JuryJudge;
use crate::jury::note::Review;
use banrye_engine::Error;
use banrye_engine::input::case::Case;
use banrye_engine::judge::RunMode;

impl JuryJudge {
    /// What a pass should say of them. It is an error if one has worked on no input at all.
    pub fn review(&self) -> Result<Review, Error> {
        let reference = self.references.first();
        if self.rules_are_the_users {
            self.stored_layout_holds()?;
        }
        let broken = (self.silence())
            .or_else(|| reference?.constant_hang())
            .or_else(|| self.refused_answer.get().cloned())
            .or_else(|| {
                let checker = self.checker.as_ref()?;
                let failure = checker.unexplained_failure()?;
                let works = |(input, answer): &(Case, Vec<u8>)| {
                    checker.rule(input, answer, answer, RunMode::Final).is_ok()
                };
                (!self.sound_cases().iter().any(works)).then(|| failure.clone())
            });
        if let Some(error) = broken {
            return Err(error.into());
        }
        let lax_checker = self.checker.as_ref().filter(|it| it.accepts_nonsense());
        self.rounding.close();
        let has_guessed_rules = self.authored.has_guessed_rules();
        // It owes no answer to an input of guessed rules.
        let failure = (reference.filter(|_| !has_guessed_rules))
            .map(|it| self.unanswered.smallest_failure(it));
        Ok(Review {
            notes: Vec::new(),
            has_guessed_rules,
            lax_checker: lax_checker.map(|it| it.helper.name().into()),
            reference_failure: failure.transpose()?.flatten(),
        })
    }
}
