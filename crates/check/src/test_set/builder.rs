//! Gathers candidates, searches for what fails each suspect, and picks the fewest that do it all.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Duration;

use super::candidates::{AnswerKind, Candidate, Goal, Reference, candidates, cover};
use super::suspects::{Suspect, mutants_of, wrong_submissions};
use crate::checking::{Author, Checking, Running};
use crate::conclude::{Conclusion, doubt_of_unread};
use crate::doubt::Doubt;
use crate::formats::ledger::Bearing;
use crate::listener::{Listener, News};
use crate::task::{LocatedProblem, OpenOptions, Task};
use crate::usage_error::UsageError;
use crate::wording::counted;
use banrye_engine::input::Text;
use banrye_engine::input::case::Case;
use banrye_engine::judge::RunMode;
use banrye_engine::search::judging::Judging;
use banrye_engine::search::monitor::Monitor;
use banrye_engine::search::parallel::Workers;
use banrye_engine::search::plan::Plan;
use banrye_engine::search::run::search;
use banrye_engine::{Error, NoVerdict};
use banrye_run::cannot;

/// Many mutants are right after all, and use up whatever they are given.
const MUTANTS_SHARE: u32 = 20;
const CANDIDATES_SHARE: u32 = 4;
/// A mutant that takes this many times as long as the reference ever did has hung.
const HUNG: u32 = 10;
const LEAST_PATIENCE: Duration = Duration::from_millis(500);

#[derive(Clone, Copy)]
pub struct Wanted {
    /// Only wrong submissions can make it more.
    pub tests: usize,
    pub mutants: usize,
}

pub struct TestSet {
    pub problem: String,
    pub tests: Vec<Test>,
    pub fates: Vec<Fate>,
    pub notes: Vec<String>,
    /// Why the tests may not be the problem's, or may not be answered as its judge would.
    pub doubt: Option<Doubt>,
    /// Whether the search was cut short. The fates are then only those that were settled.
    pub is_interrupted: bool,
}

pub struct Test {
    pub input: Text,
    pub answer: Vec<u8>,
    /// Why it is kept.
    pub reason: String,
}

/// What the tests do to one wrong submission or mutant.
pub struct Fate {
    pub name: String,
    pub is_mutant: bool,
    /// The index of the test that fails it.
    pub test: Option<usize>,
    /// Whether some candidate fails it, even if there was no room for that one.
    pub can_be_caught: bool,
    /// Why a wrong submission is not surely caught.
    pub doubt: Option<Doubt>,
}

pub fn build(
    target: LocatedProblem,
    opening: &OpenOptions,
    plan: &Plan,
    wanted: Wanted,
    listener: Listener<'_>,
) -> Result<TestSet, Error> {
    let parts = match &target {
        LocatedProblem::Files(parts) => Some(*parts.clone()),
        LocatedProblem::BuiltIn(_) => None,
    };
    let (task, monitor) = (&*target.open(opening)?, &opening.monitor);
    let (about, jobs) = (task.about(), plan.jobs);
    let workers = Workers {
        jobs,
        batch: 1,
        monitor,
    };
    let mut notes: Vec<_> = about.notes.iter().map(|it| it.describe()).collect();
    // A slow submission must pass the limit by the package's margin.
    let time_limit =
        (parts.as_ref()).and_then(|it| Some(it.limits.time.mul_f64(it.timing?.below_slow)));
    let mut builder = Builder {
        task,
        plan,
        time_limit,
        workers,
        monitor,
        listener,
        candidates: Vec::new(),
        doubts: BTreeMap::new(),
        settled: BTreeSet::new(),
    };
    let slowest = builder.collect()?;

    let folder = tempfile::tempdir().map_err(cannot("make a folder for the mutants"))?;
    let mut suspects = Vec::new();
    let mut hunt = || {
        suspects = wrong_submissions(task, parts.as_ref(), time_limit, workers, &mut notes)?;
        let mut references = parts.iter().flat_map(|it| &it.references);
        if let Some(original) = references.find(|it| Some(&it.name) == about.reference.as_ref()) {
            let patience = (slowest * HUNG).max(LEAST_PATIENCE);
            let mutants = (wanted.mutants, plan.seed);
            suspects.extend(mutants_of(
                original,
                task,
                mutants,
                patience,
                folder.path(),
                workers,
            )?);
        }
        builder.catch(&suspects, wanted.tests)
    };
    // The candidates are sound, so an interrupt need not lose them.
    let is_interrupted = match hunt() {
        Err(Error::Interrupted) => true,
        hunted => hunted.map(|()| false)?,
    };
    let guessed = (about.has_guessed_rules).then_some(Doubt::GuessedRules);
    Ok(TestSet {
        doubt: doubt_of_unread(&about.unread, Bearing::Solutions).or(guessed),
        is_interrupted,
        ..builder.finish(&suspects, wanted.tests, notes)
    })
}

struct Builder<'a> {
    task: &'a dyn Task,
    plan: &'a Plan,
    time_limit: Option<Duration>,
    workers: Workers<'a>,
    monitor: &'a Arc<Monitor>,
    listener: Listener<'a>,
    candidates: Vec<Candidate>,
    /// What the search for a wrong submission ended in, if not in a fault.
    doubts: BTreeMap<Goal, Doubt>,
    /// The suspects that are caught, or whose own search has ended.
    settled: BTreeSet<Goal>,
}

impl Builder<'_> {
    fn share_of_plan(&self, subject: &str, share: u32) -> Plan {
        let plan = Plan {
            time: self.plan.time.map(|time| time / share),
            ..self.plan.clone()
        };
        (self.listener)(News::Begins {
            subject,
            plan: &plan,
            monitor: self.monitor,
        });
        plan
    }

    /// Whether the input is valid and its answer right, by the most careful means.
    fn is_sound(&self, Candidate { input, answer, .. }: &Candidate) -> Result<bool, Error> {
        let judge = self.task.judge();
        let vouched = (self.task.inputs().vouch(input).map_err(NoVerdict::from))
            .and_then(|()| judge.vouch_fully(input, &judge.show(answer)))
            .and_then(|()| judge.vouch(input, answer, None, RunMode::Quick));
        match vouched {
            Ok(()) => Ok(true),
            Err(NoVerdict::Skip(_)) => Ok(false),
            Err(NoVerdict::Error(error)) => Err(error),
        }
    }

    /// Finds the bounds and the slowest shapes. Returns the longest that the reference took.
    fn collect(&mut self) -> Result<Duration, Error> {
        let (task, problem) = (self.task, &self.task.about().problem);
        let plan = self.share_of_plan(problem, CANDIDATES_SHARE);
        task.prepare(&plan)?;
        let outcome = search(task.inputs(), &Reference(task), &plan, self.workers.monitor)?
            .requiring_enough_judged()?;
        let found = candidates(&outcome.corpus, task, self.workers)?;
        let sound = self.workers.map(found.into_iter(), |it| {
            Ok(self.is_sound(&it)?.then_some(it))
        })?;
        self.candidates = sound.into_iter().flatten().collect();
        if self.candidates.is_empty() {
            return Err(UsageError::NothingAnswered(problem.clone()).into());
        }
        Ok(outcome.tally.slowest.time)
    }

    /// Tries suspects on some candidates, each only as far as its first failure if `stops_early`.
    fn try_on(
        &mut self,
        suspects: &[&Suspect],
        inputs: &[usize],
        stops_early: bool,
    ) -> Result<(), Error> {
        let failed = self.workers.map(suspects.iter(), |suspect| {
            let mut failed = Vec::new();
            for &at in inputs {
                if suspect.fails(self.task, &self.candidates[at])? {
                    failed.push((at, suspect.goal));
                    if stops_early {
                        break;
                    }
                }
            }
            Ok(failed)
        })?;
        for (at, goal) in failed.into_iter().flatten() {
            self.candidates[at].goals.insert(goal);
        }
        Ok(())
    }

    fn is_caught(&self, suspect: &Suspect) -> bool {
        self.candidates
            .iter()
            .any(|it| it.goals.contains(&suspect.goal))
    }

    /// Tells at once what came of a wrong submission.
    fn settle(&mut self, suspect: &Suspect) {
        self.settled.insert(suspect.goal);
        if suspect.source.is_some() {
            let fate = if self.is_caught(suspect) {
                "is caught"
            } else {
                "is not caught"
            };
            (self.listener)(News::Remark(&format!("{} {fate}.", suspect.name)));
        }
    }

    /// The inputs for the bounds are kept anyway, so whatever they fail needs no more thought.
    fn catch(&mut self, suspects: &[Suspect], most: usize) -> Result<(), Error> {
        let base = cover(&self.candidates, (2 * most).div_ceil(3));
        self.try_on(&Vec::from_iter(suspects), &base, true)?;
        let (caught, left): (Vec<_>, Vec<_>) = suspects.iter().partition(|it| self.is_caught(it));
        caught.into_iter().for_each(|it| self.settle(it));
        let others: Vec<_> = (0..self.candidates.len())
            .filter(|at| !base.contains(at))
            .collect();
        self.try_on(&left, &others, false)?;
        for suspect in &left {
            if !self.is_caught(suspect)
                && let Some(found) = suspect.forgiving(self.search_for(suspect))?
            {
                self.candidates.push(found);
                self.try_on(&left, &[self.candidates.len() - 1], true)?;
            }
            self.settle(suspect);
        }
        Ok(())
    }

    fn failing_input(&mut self, suspect: &Suspect) -> Result<Option<Case>, Error> {
        let Some(source) = &suspect.source else {
            // A mutant or a built-in fault gets no verdict, so any input that fails it will do.
            let share = if suspect.is_mutant() {
                MUTANTS_SHARE
            } else {
                1
            };
            let judging = Judging {
                judge: self.task.judge(),
                subjects: &[&*suspect.subject as _],
                batch: 1,
            };
            let plan = self.share_of_plan(&suspect.name, share);
            let outcome = search(self.task.inputs(), &judging, &plan, self.monitor)?;
            return match outcome.interrupted {
                true => Err(Error::Interrupted),
                false => Ok(outcome.found.map(|it| it.input)),
            };
        };
        let checking = Checking {
            task: self.task,
            plan: self.plan.clone(),
            running: Running {
                time_limit: self.time_limit,
                ..Running::default()
            },
            author: Author::Rejected,
            monitor: self.monitor,
            listener: self.listener,
        };
        let checked = checking.check_source(source)?;
        if checked.record.outcome.interrupted {
            return Err(Error::Interrupted);
        }
        if let Conclusion::Unsure(doubt, _) = checked.conclusion {
            self.doubts.insert(suspect.goal, doubt);
        }
        Ok(checked.record.outcome.found.map(|it| it.input))
    }

    fn search_for(&mut self, suspect: &Suspect) -> Result<Option<Candidate>, Error> {
        let Some(input) = self.failing_input(suspect)? else {
            return Ok(None);
        };
        let judge = self.task.judge();
        let answer = match judge.expect(&input, RunMode::Final) {
            Err(NoVerdict::Skip(_)) => None,
            expected => expected.map_err(NoVerdict::into_error)?.answer,
        };
        let Some(answer) = answer else {
            return Ok(None);
        };
        let found = Candidate {
            input,
            answer,
            goals: BTreeSet::new(),
        };
        Ok(self.is_sound(&found)?.then_some(found))
    }

    fn finish(&self, suspects: &[Suspect], most: usize, notes: Vec<String>) -> TestSet {
        let chosen = Vec::from_iter(
            cover(&self.candidates, most)
                .into_iter()
                .map(|at| &self.candidates[at]),
        );
        let mut given = BTreeSet::new();
        let test = |Candidate {
                        input,
                        answer,
                        goals,
                    }: &Candidate| {
            let is_ended = answer.last().is_none_or(|&it| it == b'\n');
            Test {
                input: input.text.clone(),
                answer: [&answer[..], if is_ended { b"" } else { b"\n" }].concat(),
                reason: reason(goals.iter().filter(|&&goal| given.insert(goal)), suspects),
            }
        };
        let fate = |suspect: &Suspect| {
            let test = chosen
                .iter()
                .position(|it| it.goals.contains(&suspect.goal));
            let doubt = self.doubts.get(&suspect.goal).cloned();
            Fate {
                name: suspect.name.clone(),
                is_mutant: suspect.is_mutant(),
                test,
                can_be_caught: self.is_caught(suspect),
                doubt: match test {
                    // A later search may have caught it, which leaves only a doubt of the input.
                    Some(_) => doubt.filter(|it| matches!(it, Doubt::MayBeInvalid(_))),
                    None => doubt.or((!suspect.is_mutant()).then_some(Doubt::NotCaught)),
                },
            }
        };
        TestSet {
            problem: self.task.about().problem.clone(),
            tests: chosen.iter().copied().map(test).collect(),
            fates: (suspects
                .iter()
                .filter(|it| self.settled.contains(&it.goal) || self.is_caught(it)))
            .map(fate)
            .collect(),
            doubt: None,
            is_interrupted: false,
            notes,
        }
    }
}

fn reason<'a>(goals: impl Iterator<Item = &'a Goal>, suspects: &[Suspect]) -> String {
    let (mut reasons, mut mutants) = (Vec::new(), 0);
    for &goal in goals {
        match goal {
            Goal::Wrong(at) => reasons.push(format!("fails {}", suspects[at].name)),
            Goal::Mutant(_) => mutants += 1,
            Goal::Size(..) | Goal::Variety(_) => {}
            Goal::Answer(kind) => reasons.push(match kind {
                AnswerKind::Negative => "a negative answer".into(),
                AnswerKind::Word(letter) => format!("an answer \"{}…\"", char::from(letter)),
                _ => "the answer 0".into(),
            }),
            Goal::Slow(_) => reasons.push("one of the slowest shapes".into()),
            Goal::Bound { of, is_upper } => reasons.push(format!(
                "{} {of}",
                if is_upper { "largest" } else { "smallest" }
            )),
        }
    }
    reasons.extend((mutants > 0).then(|| format!("fails {}", counted(mutants, "mutant"))));
    reasons.extend(
        reasons
            .is_empty()
            .then(|| "a shape between the bounds".into()),
    );
    reasons.join("; ")
}
