//! A C or C++ solution's copy under the sanitizers, as the subject of a search for memory faults.

use std::sync::{Arc, Mutex};

use crate::limits::ProblemLimits;
use crate::solution::Solution;
use crate::{Interactor, Program, Run, diagnose};
use banrye_engine::Error;
use banrye_engine::input::case::Case;
use banrye_engine::judge::verdict::{Cost, Failure, Verdict};
use banrye_engine::judge::{Leeway, RunMode};
use banrye_engine::search::judging::{Observed, Subject};
use banrye_engine::sync::locked;

/// Not a stack overflow or a bare crash, which AddressSanitizer itself may cause.
const MEMORY_FAULTS: [&str; 6] = [
    "-buffer-overflow",
    "-buffer-underflow",
    "-use-after-",
    "AddressSanitizer: attempting ",
    "AddressSanitizer: negative-size-param",
    " out of bounds for type ",
];
const OVERFLOWS: [&str; 3] = [
    " cannot be represented in type ",
    "shift exponent ",
    " outside the range of representable ",
];

fn is_memory_fault(line: &str) -> bool {
    // The standard library's check of an index, or of `front` and the like.
    let is_past_the_end = line.contains("/c++/")
        && line.contains("Assertion")
        && (line.contains("size()") || line.contains("empty()"));
    is_past_the_end || (is_report(line) && MEMORY_FAULTS.iter().any(|sign| line.contains(sign)))
}

fn is_overflow(line: &str) -> bool {
    is_report(line) && OVERFLOWS.iter().any(|sign| line.contains(sign))
}

fn is_report(line: &str) -> bool {
    line.contains(": runtime error: ") || line.contains("ERROR: AddressSanitizer: ")
}

/// Arithmetic that left its type, which a hash does on purpose.
#[derive(Clone)]
pub struct Overflow {
    pub input: Case,
    /// The position in the source, which tells one overflow from another.
    pub place: String,
    pub cause: String,
}

pub struct Objection {
    pub cause: String,
    pub is_overflow: bool,
}

pub struct Sanitized {
    solution: Solution,
    overflows: Mutex<Vec<Overflow>>,
}

impl Sanitized {
    pub fn new(
        mut program: Program,
        limits: ProblemLimits,
        interactor: Option<Arc<Interactor>>,
    ) -> Self {
        program.survives_overflow = true;
        Self {
            solution: Solution::new(program, limits).with_interactor(interactor),
            overflows: Mutex::default(),
        }
    }

    /// Each overflow so far, once for every input that had it.
    pub fn overflows(&self) -> Vec<Overflow> {
        locked(&self.overflows).clone()
    }

    /// The sanitizers' first objection to a run on this input, with the line.
    pub fn objection_to(&self, input: &Case) -> Option<Objection> {
        let run = self.run_on(input).ok()?;
        self.reports(&run, |line| is_report(line) || is_memory_fault(line))
            .next()
            .map(|it| Objection {
                is_overflow: it.stderr.lines().next().is_some_and(is_overflow),
                cause: self.cause(&it),
            })
    }

    fn run_on(&self, input: &Case) -> Result<Run, Error> {
        let limits = self.solution.limits(Leeway::default());
        Ok(self
            .solution
            .run_within(input, &limits, RunMode::Final)?
            .run)
    }

    /// For each line that is wanted, the run as if its standard error began there.
    fn reports(&self, run: &Run, is_wanted: fn(&str) -> bool) -> impl Iterator<Item = Run> {
        let lines = run.stderr.lines().filter(move |line| is_wanted(line));
        lines.filter_map(|line| {
            let stderr = run.stderr[run.stderr.find(line)?..].into();
            Some(Run {
                stdout: Vec::new(),
                stderr,
                ..*run
            })
        })
    }

    fn cause(&self, report: &Run) -> String {
        diagnose::cause(
            self.solution.host.program(),
            report,
            &self.solution.limits(Leeway::default()),
        )
    }
}

impl Subject<Case, Vec<u8>> for Sanitized {
    /// Only a memory fault counts: the answer, the time and the memory are not the judge's build's.
    fn run(&self, input: &Case, _: Leeway, _: RunMode) -> Result<Observed<'_, Vec<u8>>, Error> {
        let run = self.run_on(input)?;
        locked(&self.overflows).extend(self.reports(&run, is_overflow).map(|report| {
            Overflow {
                input: input.clone(),
                place: report
                    .stderr
                    .split(": runtime error")
                    .next()
                    .unwrap_or_default()
                    .into(),
                cause: self.cause(&report),
            }
        }));
        let fault = self.reports(&run, is_memory_fault).next();
        Ok(Observed {
            output: None,
            accident: fault.is_some().then_some(Verdict::RuntimeError),
            cost: Cost::default(),
            account: Some(Box::new(move |failure: &mut Failure, _, _| {
                failure.cause = fault.map(|report| self.cause(&report));
                failure.is_latent = true;
                failure.notes.push(
                    "The sanitizers found this. Without them the answer may come out right, by luck.".into(),
                );
            })),
        })
    }
}
