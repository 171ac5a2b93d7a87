//! A [`Problem`] as a task.

use std::fmt::Write as _;
use std::path::Path;
use std::sync::Arc;

use crate::problems::as_text::{Printed, case_of};
use crate::problems::bowling::Bowling;
use crate::problems::decode::Decode;
use crate::problems::win_rate::WinRate;
use banrye_check::invalid_input::Complaint;
use banrye_check::jury::error::FileError;
use banrye_check::jury::note::Note;
use banrye_check::task::{About, AnySubject, Batch, Form, Listing, OpenOptions, Task};
use banrye_check::usage_error::UsageError;
use banrye_diff::problem::Problem;
use banrye_diff::problem::cases::{Cases, decide};
use banrye_diff::problem::solvers::{catch_known_faults, verify};
use banrye_engine::Error;
use banrye_engine::input::Inputs;
use banrye_engine::input::case::Case;
use banrye_engine::judge::compare::Comparison;
use banrye_engine::judge::{Judge, Leeway, RunMode};
use banrye_engine::search::judging::{Observed, Subject};
use banrye_engine::search::monitor::Monitor;
use banrye_engine::search::plan::Plan;
use banrye_engine::search::run::Outcome;
use banrye_run::encoding::{decode, read_file};
use banrye_run::limits::{MB, ProblemLimits};
use banrye_run::warm_search::Shortcuts;

/// Far more than any input of a built-in problem, with any amount of stray white space.
const LARGEST_INPUT: u64 = MB;

const fn listing<P: Problem>() -> Listing {
    Listing {
        id: P::ID,
        name: P::NAME,
        time_limit: P::TIME_LIMIT,
        memory_limit_mb: P::MEMORY_LIMIT_MB,
        solvers: solver_names::<P>,
        open: open::<P>,
    }
}

pub(crate) static BUILT_IN: [Listing; 3] = [
    listing::<Bowling>(),
    listing::<WinRate>(),
    listing::<Decode>(),
];

fn solver_names<P: Problem>() -> Vec<String> {
    P::SOLVERS.iter().map(|solver| solver.name.into()).collect()
}

fn parse<P: Problem>(text: &str) -> Result<P::Input, Complaint> {
    P::parse(text).map_err(|error| Complaint::Parser(error.to_string()))
}

/// The user's pairs and then the problem's own, each answer checked.
fn stored<P: Problem>(opening: &OpenOptions, notes: &mut Vec<Note>) -> Result<Cases<P>, Error> {
    let mut cases = Cases::<P>::without_corpus();
    let read = |path: &Path| read_file(path, LARGEST_INPUT).map(|bytes| decode(&bytes));
    let pairs = opening.corpus.as_ref().map(|corpus| {
        corpus.pairs(
            P::ID,
            Some(P::NAME),
            &BUILT_IN.each_ref().map(|it| it.name),
            notes,
        )
    });
    for pair in pairs.transpose()?.unwrap_or_default() {
        let file = pair.input.display().to_string();
        match (parse::<P>(&read(&pair.input)?), &pair.answer) {
            (Ok(input), None) => cases.store(input, None)?,
            (Ok(input), Some(answer)) => {
                cases.store(
                    input,
                    Some((&answer.display().to_string(), read(answer)?.as_bytes())),
                )?;
            }
            (Err(complaint), _) if opening.strict => {
                return Err(UsageError::InvalidInput {
                    place: Some(file),
                    complaint,
                }
                .into());
            }
            (Err(complaint), _) => {
                notes.push(Note::Skipped(FileError::InvalidFile { file, complaint }))
            }
        }
    }
    cases.with_own_corpus()
}

fn open<P: Problem>(opening: &OpenOptions) -> Result<Box<dyn Task>, Error> {
    if opening.tolerance.is_some() {
        return Err(UsageError::NotForBuiltIn {
            problem: P::NAME,
            option: "--tolerance",
        }
        .into());
    }
    let mut notes = Vec::new();
    Ok(Box::new(BuiltIn {
        printed: Printed {
            cases: stored::<P>(opening, &mut notes)?,
            comparison: opening.comparison.unwrap_or(Comparison::Tokens),
        },
        monitor: Arc::clone(&opening.monitor),
        shortcuts: Shortcuts::default(),
        about: About {
            form: Form::BuiltIn,
            problem: P::ID.into(),
            title: Some(P::NAME.into()),
            tag: P::ID.into(),
            identity: P::ID.into(),
            rules: ProblemLimits::new(P::TIME_LIMIT, P::MEMORY_LIMIT_MB),
            reference: None,
            reference_file: None,
            rejected: Vec::new(),
            testlib_folder: None,
            most_bytes: LARGEST_INPUT,
            can_validate: true,
            has_checker: false,
            is_interactive: false,
            has_constraints: false,
            has_guessed_rules: false,
            output_only: false,
            unread: Vec::new(),
            function: None,
            notes,
        },
    }))
}

struct BuiltIn<P: Problem> {
    printed: Printed<P>,
    monitor: Arc<Monitor>,
    shortcuts: Shortcuts,
    about: About,
}

impl<P: Problem> Task for BuiltIn<P> {
    fn about(&self) -> &About {
        &self.about
    }

    fn inputs(&self) -> &(dyn Inputs<Case> + Sync) {
        &self.printed
    }

    fn judge(&self) -> &dyn Judge<Case, Vec<u8>> {
        &self.printed
    }

    fn shortcuts(&self) -> &Shortcuts {
        &self.shortcuts
    }

    fn admit(&self, text: &mut Vec<u8>) -> Result<Option<Complaint>, Error> {
        Ok(parse::<P>(&decode(text))
            .map(|input| *text = P::print(&input).into_bytes())
            .err())
    }

    fn explain(&self, input: &[u8]) -> Option<String> {
        P::explain(&parse::<P>(&decode(input)).ok()?)
    }

    fn solver(&self, name: Option<&str>, explains: bool) -> Result<Box<dyn Batch + '_>, Error> {
        let method = match (
            name,
            P::SOLVERS.iter().find(|solver| Some(solver.name) == name),
        ) {
            (None, _) => Method::Fastest,
            (_, Some(solver)) => Method::Solver(solver.solve),
            (Some("oracle"), _) => Method::Oracle,
            (Some(name), _) => {
                let known = [solver_names::<P>(), vec!["oracle".into()]].concat();
                return Err(UsageError::UnknownSolver {
                    problem: P::NAME.into(),
                    name: name.into(),
                    known,
                }
                .into());
            }
        };
        Ok(Box::new(Solving::<P> {
            method,
            explains,
            inputs: Vec::new(),
        }))
    }

    fn audit(&self, plan: &Plan) -> Result<Vec<(String, Outcome<Case>)>, Error> {
        let outcomes = verify(&self.printed.cases, plan, &self.monitor)?;
        let outcomes = outcomes
            .into_iter()
            .map(|outcome| outcome.map(|input| case_of::<P>(&input)));
        Ok(solver_names::<P>().into_iter().zip(outcomes).collect())
    }

    fn known_faults(&self) -> Vec<(String, Box<AnySubject>)> {
        let subject = |solve| Box::new(InProcess::<P>(solve)) as Box<AnySubject>;
        P::FAULTS
            .iter()
            .map(|it| (it.name.into(), subject(it.solve)))
            .collect()
    }

    fn catch_known_faults(&self) -> Result<Option<(usize, u64)>, Error> {
        Ok(Some((
            P::FAULTS.len(),
            catch_known_faults::<P>(&self.monitor)?,
        )))
    }
}

struct InProcess<P: Problem>(fn(&P::Input) -> P::Answer);

impl<P: Problem> Subject<Case, Vec<u8>> for InProcess<P> {
    fn run(&self, case: &Case, _: Leeway, _: RunMode) -> Result<Observed<'_, Vec<u8>>, Error> {
        let input = parse::<P>(&String::from_utf8_lossy(&case.text));
        let input = input.map_err(|complaint| UsageError::InvalidInput {
            place: None,
            complaint,
        })?;
        Ok(Observed::output((self.0)(&input).to_string().into_bytes()))
    }
}

enum Method<P: Problem> {
    Fastest,
    Oracle,
    Solver(fn(&P::Input) -> P::Answer),
}

struct Solving<P: Problem> {
    method: Method<P>,
    explains: bool,
    inputs: Vec<P::Input>,
}

impl<P: Problem> Batch for Solving<P> {
    fn push(&mut self, text: &[u8]) -> Result<Option<Complaint>, Error> {
        Ok(parse::<P>(&String::from_utf8_lossy(text))
            .map(|input| self.inputs.push(input))
            .err())
    }

    fn flush(&mut self) -> Result<Vec<u8>, Error> {
        let mut answers = Vec::with_capacity(self.inputs.len());
        match self.method {
            Method::Fastest => P::solve_many(&self.inputs, &mut answers),
            Method::Solver(solve) => answers.extend(self.inputs.iter().map(solve)),
            Method::Oracle => {
                for input in &self.inputs {
                    answers.push(decide::<P>(input)?.0);
                }
            }
        }
        let mut text = String::new();
        for (input, answer) in self.inputs.drain(..).zip(answers) {
            let _ = writeln!(text, "{answer}");
            if let Some(explanation) = self.explains.then(|| P::explain(&input)).flatten() {
                let _ = writeln!(text, "\n{}", explanation.trim_end());
            }
        }
        Ok(text.into_bytes())
    }
}
