//! Looks back over the reference and the checker, before a pass rests on them.

use super::JuryJudge;
use crate::jury::note::Note;
use banrye_engine::Error;
use banrye_engine::input::case::Case;
use banrye_engine::judge::RunMode;

impl JuryJudge {
    /// What a pass should say of them. It is an error if one has worked on no input at all.
    pub fn review(&self) -> Result<Vec<Note>, Error> {
        let reference = self.references.first();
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
        let lax_checker = lax_checker.map(|it| Note::LaxChecker {
            file: it.helper.name().into(),
        });
        let crash = reference.and_then(|it| it.crash_past_some_size());
        Ok(lax_checker
            .into_iter()
            .chain(crash.map(Note::CrashesPastSomeSize))
            .collect())
    }
}
