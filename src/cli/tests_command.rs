//! `banrye tests`: builds a small test set that fails every wrong solution.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use super::args::Tests;
use super::output::{BAD, GOOD, NOTICE, counted, paint, printable};
use super::report::{Reporter, TestResult, TestStatus};
use super::{Status, new_monitor, progress};
use banrye_check::formats::test_writer::TestWriter;
use banrye_check::submissions::time_limit::with_time_limit;
use banrye_check::task::{LocatedProblem, OpenOptions, Task};
use banrye_check::test_set::candidates::{AnswerKind, Candidate, Collector, Goal, cover};
use banrye_check::test_set::suspects::{Suspect, mutants_of, wrong_submissions};
use banrye_check::usage_error::UsageError;
use banrye_engine::judge::RunMode;
use banrye_engine::search::judging::Judging;
use banrye_engine::search::monitor::Monitor;
use banrye_engine::search::parallel::Workers;
use banrye_engine::search::plan::Plan;
use banrye_engine::search::run::search;
use banrye_engine::{Error, NoVerdict};
use banrye_run::cannot;

const DEFAULT_TIME: Duration = Duration::from_secs(30);
/// Many mutants are right after all, and use up whatever they are given.
const MUTANTS_SHARE: u32 = 20;
const CANDIDATES_SHARE: u32 = 4;
/// A mutant that takes this many times as long as the reference ever did has hung.
const HUNG: u32 = 10;
const LEAST_PATIENCE: Duration = Duration::from_millis(500);

pub(super) fn run(arguments: &Tests) -> Result<Status, Error> {
    Reporter::run(&arguments.search, |reporter| {
        let (monitor, asked) = (new_monitor(), arguments.search.plan());
        let plan = Plan {
            time: (arguments.search.time).or(asked.cases.is_none().then_some(DEFAULT_TIME)),
            // An input that was not made for one fault finds more of the others.
            shrink_time: arguments.search.shrink_time.unwrap_or(Duration::ZERO),
            ..asked
        };
        let target = (arguments.folders.catalogue())
            .locate(&arguments.problem, &arguments.supplying.given())?;
        let writer = TestWriter::open(&arguments.out, arguments.format.layout())?;
        let target = with_time_limit(target, &plan, &monitor, &super::news::show)?;
        let parts = match &target {
            LocatedProblem::Files(parts) => Some(*parts.clone()),
            LocatedProblem::BuiltIn(_) => None,
        };
        let corpus = arguments.search.corpus();
        let task = &*target.open(&OpenOptions {
            jobs: plan.jobs,
            corpus,
            ..OpenOptions::new(&monitor)
        })?;
        let (about, workers) = (
            task.about(),
            Workers {
                jobs: plan.jobs,
                batch: 1,
                monitor: &monitor,
            },
        );
        let mut notes: Vec<_> = about.notes.iter().map(|it| it.describe()).collect();
        let mut builder = Builder {
            task,
            plan: &plan,
            workers,
            monitor: &monitor,
            candidates: Vec::new(),
        };
        let slowest = builder.collect()?;

        let folder = tempfile::tempdir().map_err(cannot("make a folder for the mutants"))?;
        let mut suspects = wrong_submissions(task, parts.as_ref(), workers, &mut notes)?;
        let mut references = parts.iter().flat_map(|it| &it.references);
        if let Some(original) = references.find(|it| Some(&it.name) == about.reference.as_ref()) {
            let patience = (slowest * HUNG).max(LEAST_PATIENCE);
            let wanted = (arguments.mutants.into(), plan.seed);
            suspects.extend(mutants_of(
                original,
                task,
                wanted,
                patience,
                folder.path(),
                workers,
            )?);
        }
        let most = usize::from(arguments.count);
        builder.catch(&suspects, most)?;
        builder.write(&suspects, most, writer, notes, reporter)
    })
}

struct Builder<'a> {
    task: &'a dyn Task,
    plan: &'a Plan,
    workers: Workers<'a>,
    monitor: &'a Arc<Monitor>,
    candidates: Vec<Candidate>,
}

impl Builder<'_> {
    fn share_of_plan(&self, subject: &str, share: u32) -> Plan {
        let plan = Plan {
            time: self.plan.time.map(|time| time / share),
            ..self.plan.clone()
        };
        progress::begin(subject, &plan, self.monitor);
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
        let collector = Collector::new(task);
        search(task.inputs(), &collector, &plan, self.workers.monitor)?
            .requiring_enough_judged()?;
        let (found, slowest) = collector.finish();
        let sound = self.workers.map(found.into_iter(), |it| {
            Ok(self.is_sound(&it)?.then_some(it))
        })?;
        self.candidates = sound.into_iter().flatten().collect();
        if self.candidates.is_empty() {
            return Err(UsageError::NothingAnswered(problem.clone()).into());
        }
        Ok(slowest)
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

    /// The inputs for the bounds are kept anyway, so whatever they fail needs no more thought.
    fn catch(&mut self, suspects: &[Suspect], most: usize) -> Result<(), Error> {
        let base = cover(&self.candidates, (2 * most).div_ceil(3));
        self.try_on(&Vec::from_iter(suspects), &base, true)?;
        let left: Vec<_> = suspects.iter().filter(|it| !self.is_caught(it)).collect();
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
        }
        Ok(())
    }

    fn search_for(&self, suspect: &Suspect) -> Result<Option<Candidate>, Error> {
        let plan = self.share_of_plan(
            &suspect.name,
            if suspect.is_mutant() {
                MUTANTS_SHARE
            } else {
                1
            },
        );
        let (judge, subjects) = (self.task.judge(), &[&*suspect.subject as _]);
        let outcome = search(
            self.task.inputs(),
            &Judging {
                judge,
                subjects,
                batch: 1,
            },
            &plan,
            self.workers.monitor,
        )?;
        if outcome.interrupted {
            return Err(Error::Interrupted);
        }
        let Some(input) = outcome.found.map(|it| it.input) else {
            return Ok(None);
        };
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

    fn write(
        &self,
        suspects: &[Suspect],
        most: usize,
        mut writer: TestWriter,
        notes: Vec<String>,
        reporter: &mut Reporter,
    ) -> Result<(), Error> {
        let problem = &self.task.about().problem;
        let (mut files, mut given) = (Vec::new(), BTreeSet::new());
        for at in cover(&self.candidates, most) {
            let Candidate {
                input,
                answer,
                goals,
            } = &self.candidates[at];
            let reason = reason(goals.iter().filter(|&&goal| given.insert(goal)), suspects);
            let ending: &[u8] = if answer.last().is_none_or(|&it| it == b'\n') {
                b""
            } else {
                b"\n"
            };
            let (file, is_new) = writer.add(&input.text, &[answer, ending].concat(), &reason)?;
            let (file, old) = (
                file.display().to_string(),
                if is_new { "" } else { " (was there already)" },
            );
            let size = counted(input.text.len() as u64, "byte");
            reporter.say(&printable(&format!("  {file}  {size:>15}  {reason}{old}")))?;
            files.push((file, goals));
        }
        reporter.say("")?;
        for suspect in suspects {
            let (name, is_mutant) = (&suspect.name, suspect.is_mutant());
            let test = files
                .iter()
                .find(|it| it.1.contains(&suspect.goal))
                .map(|it| &it.0);
            let (status, verdict, text) = match test {
                Some(file) => (TestStatus::Passed, "caught", format!("{name} fails {file}")),
                None if !is_mutant => (
                    TestStatus::Failure,
                    "survived",
                    format!(
                        "{name} fails no input that was found; raise --time, or give one with --corpus"
                    ),
                ),
                None if self.is_caught(suspect) => (
                    TestStatus::Skipped,
                    "survived",
                    format!("{name} survives; a larger --count would catch it"),
                ),
                None => (TestStatus::Skipped, "survived", format!("{name} survives")),
            };
            let line = match status {
                TestStatus::Passed if is_mutant => String::new(),
                TestStatus::Passed => format!("  {} {}", paint(GOOD, "✓"), printable(&text)),
                TestStatus::Failure => format!("  {} {}", paint(BAD, "✗"), printable(&text)),
                _ => format!("  {} {}", paint(NOTICE, "?"), printable(&text)),
            };
            let result = TestResult {
                problem,
                subject: name,
                seconds: 0.0,
                status,
                verdict,
                text: &text,
            };
            reporter.add_result(
                &result,
                &line,
                serde_json::json!({ "mutant": is_mutant, "test": test }),
            )?;
            reporter.is_inconclusive |= status == TestStatus::Failure;
        }
        let score = |is_mutant, noun| {
            let all: Vec<_> = suspects
                .iter()
                .filter(|it| it.is_mutant() == is_mutant)
                .collect();
            format!(
                "{} of {}",
                all.iter().filter(|it| given.contains(&it.goal)).count(),
                counted(all.len() as u64, noun)
            )
        };
        let (tests, seed) = (counted(files.len() as u64, "test"), self.plan.seed);
        let (wrong, mutants) = (score(false, "wrong solution"), score(true, "mutant"));
        reporter.say(&format!(
            "\n{tests}, failing {wrong} and {mutants}; seed {seed}."
        ))?;
        for note in notes {
            reporter.say(&paint(NOTICE, printable(&note)))?;
        }
        Ok(())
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
