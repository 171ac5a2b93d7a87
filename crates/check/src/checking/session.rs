//! The search of a built solution, and the runs that follow it up to a conclusion.

use std::mem::discriminant;

use super::sanitizers::{Review, Sanitizers, may_explain};
use super::{Checking, NamedCase, notes};
use crate::conclude::{Conclusion, conclude};
use crate::formats::pairs::read_case_file;
use crate::jury::note::Support;
use crate::past_findings::Recalled;
use crate::record::Record;
use crate::usage_error::UsageError;
use banrye_engine::Error;
use banrye_engine::input::Inputs;
use banrye_engine::input::case::{Case, Origin};
use banrye_engine::input::given_cases::Replay;
use banrye_engine::search::plan::{Plan, Shard};
use banrye_engine::search::shrink::Counterexample;
use banrye_run::solution::Solution;
use banrye_run::warm_search::{self, Observer, Searched, Setting};

/// A built solution, and all that a search of it needs.
pub(super) struct Session<'a> {
    pub checking: &'a Checking<'a>,
    pub solution: &'a Solution,
    pub sanitizers: Option<&'a Sanitizers<'a>>,
    pub observer: Observer<'a>,
}

impl Checking<'_> {
    /// The one case that the options name, if they do.
    fn named_case(&self) -> Result<Option<Case>, Error> {
        let (place, mut text) = match &self.running.case {
            Some(NamedCase::Typed(text)) => ("--case".into(), text.clone()),
            Some(NamedCase::File(file)) => (file.display().to_string(), read_case_file(file)?),
            None => return Ok(None),
        };
        if let Some(function) = &self.task.about().function {
            text = function.case_of(&text, &place)?;
        }
        if let Some(complaint) = self.task.admit(&mut text)? {
            let place = Some(place);
            return Err(UsageError::InvalidInput { place, complaint }.into());
        }
        let origin = Origin::Remembered {
            is_drawn: false,
            is_answered: true,
        };
        Ok(Some(Case::new(text, origin)))
    }
}

impl Session<'_> {
    /// Searches, and then follows up each doubt that is left, once.
    pub fn settle(
        &self,
        record: Record,
        recalled: &Recalled,
        notes: &mut Vec<String>,
    ) -> Result<Record, Error> {
        let mut searched = self.search(recalled)?;
        notes.extend(searched.warm_fallback.as_ref().map(notes::on_fallback));
        let mut record = record.with_outcome(std::mem::take(&mut searched.outcome))?;
        let sample = std::mem::take(&mut searched.sample);
        self.take_evidence(searched, &mut record)?;
        if record.outcome.interrupted {
            return Ok(record);
        }
        match record.outcome.found.take() {
            Some(found) => self.take_finding(found, &mut record)?,
            None => self.review_passes(&sample, &mut record, notes)?,
        }
        let mut followed = Vec::new();
        while let Conclusion::Unsure(doubt, seen) = conclude(&record)
            && !followed.contains(&discriminant(&doubt))
            && !record.outcome.interrupted
        {
            followed.push(discriminant(&doubt));
            self.follow_up(&doubt, seen.as_ref(), &mut record)?;
        }
        Ok(record)
    }

    fn take_evidence(&self, searched: Searched, record: &mut Record) -> Result<(), Error> {
        let program = record.program.get_or_insert_default();
        let seen = |(input, failure)| Counterexample::new(input, failure);
        program.evidence.merge(searched.evidence);
        program.quantities = self.checking.task.inputs().quantities()?;
        program.unrepeated = program.unrepeated.take().or(searched.seen_warm.map(seen));
        program.near_miss = searched.near_miss.map(seen).or(program.near_miss.take());
        (program.is_warm, program.has_printed) = (searched.warm, self.solution.has_printed());
        Ok(())
    }

    /// Gathers what the sanitizers and the jury have to say of it.
    pub fn take_finding(
        &self,
        mut found: Counterexample<Case>,
        record: &mut Record,
    ) -> Result<(), Error> {
        record.grounds = self.checking.task.grounds(&found.input, &found.failure)?;
        let sanitizers = self.sanitizers.filter(|_| may_explain(&found.failure));
        let may_decide = record.grounds.support != Support::Independent;
        let objection = sanitizers.and_then(|it| it.objection_to(&found.input, may_decide));
        record.program.get_or_insert_default().trips_sanitizer =
            objection.as_ref().is_some_and(|it| !it.is_overflow);
        (found.failure.notes)
            .extend(objection.map(|it| format!("Under the sanitizers: {}", it.cause)));
        record.outcome.found = Some(found);
        Ok(())
    }

    /// Looks back over a search that has found nothing.
    fn review_passes(
        &self,
        sample: &[(Case, bool)],
        record: &mut Record,
        notes: &mut Vec<String>,
    ) -> Result<(), Error> {
        let (task, program) = (self.checking.task, record.program.get_or_insert_default());
        match self
            .sanitizers
            .map_or(Ok(Review::Clean), |it| it.review(sample))?
        {
            Review::MemoryFault(found) => return self.take_finding(found, record),
            Review::UncheckedOverflow(found) => program.unchecked_overflow = Some(found),
            Review::Note(note) => notes.push(note),
            Review::Clean => {}
        }
        if !record.is_named && record.outcome.cases > 0 {
            program.review = task.shortcuts().with_second_chance(|| task.review())?;
        }
        Ok(())
    }

    /// Runs one more input, as a part of the same search.
    pub fn add_case(&self, input: Case, record: &mut Record) -> Result<(), Error> {
        let mut searched = self.replay(&[input])?;
        let mut outcome = std::mem::take(&mut searched.outcome);
        outcome.tally.drawn = std::mem::take(&mut outcome.tally.stored);
        let found = outcome.found.take();
        record.outcome.continue_with(outcome);
        self.take_evidence(searched, record)?;
        found.map_or(Ok(()), |found| self.take_finding(found, record))
    }

    pub fn run(&self, inputs: &(dyn Inputs<Case> + Sync), plan: &Plan) -> Result<Searched, Error> {
        let Checking { task, monitor, .. } = self.checking;
        let setting = Setting {
            inputs,
            judge: task.judge(),
            solution: self.solution,
            shortcuts: task.shortcuts(),
            observer: self.observer,
        };
        warm_search::check(setting, plan, monitor)
    }

    fn replay(&self, cases: &[Case]) -> Result<Searched, Error> {
        let plan = Plan {
            cases: None,
            only: None,
            shard: Shard::WHOLE,
            ..self.checking.plan.clone()
        };
        let rules = self.checking.task.inputs();
        self.run(&Replay { cases, rules }, &plan)
    }

    fn search(&self, recalled: &Recalled) -> Result<Searched, Error> {
        let Checking {
            task,
            plan,
            listener,
            ..
        } = self.checking;
        if let Some(case) = self.checking.named_case()? {
            return self.replay(&[case]);
        }
        let mut replayed = Vec::new();
        for (cases, is_own) in recalled.groups() {
            match self.replay(cases) {
                Ok(it)
                    if it.outcome.found.is_some()
                        || it.outcome.interrupted
                        || it.near_miss.is_some() =>
                {
                    return Ok(it);
                }
                Ok(searched) => {
                    if is_own && searched.evidence.roughest.is_none() {
                        recalled.tell_of_passes(&searched.outcome, *listener);
                    }
                    replayed.extend(searched.sample);
                }
                // The problem may have changed since; the search proper will say if it is broken.
                Err(Error::Problem(_)) => {}
                Err(error) => return Err(error),
            }
        }
        let mut searched = self.run(task.inputs(), plan)?;
        // One of them may be a finding of the sanitizers.
        searched.sample.splice(0..0, replayed);
        Ok(searched)
    }
}
