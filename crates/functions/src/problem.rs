//! A problem whose solution, or whose reference, is a function.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::Value;

use crate::answers::{Answers, Freedom, answers_of, several_answers};
use crate::entry::{is_called, refuse_broken};
use crate::error::FunctionError;
use crate::facts::typed;
use crate::harness::CallHarness;
use crate::language::{self, source_at};
use crate::layout::Layout;
use crate::pattern::pattern;
use crate::rules::Rules;
use crate::signature::Signature;
use crate::source::Source;
use crate::statement::Statement;
use crate::statement::examples::{Example, read_values};
use crate::types::{Type, at_level};
use banrye_run::Harness;
use banrye_run::encoding::decode;

/// What the user gave.
#[derive(Clone, Copy)]
pub struct Files<'a> {
    pub solution: &'a Path,
    pub reference: Option<&'a Path>,
    pub validator: Option<&'a Path>,
    pub rules: &'a str,
}

/// A case with its answer, if that is known.
pub type Sample = (Vec<u8>, Option<Vec<u8>>);

#[derive(Debug)]
pub struct FunctionProblem {
    /// The function or the class.
    pub name: String,
    /// Where the statement is.
    pub statement: Option<PathBuf>,
    pub examples: Vec<Sample>,
    /// Those that are no lists of values, and are not run.
    pub unread_examples: usize,
    /// In the constraints language.
    pub rules: String,
    /// The statement's sentences that the rules obey, and those that they may break.
    pub read: Vec<String>,
    pub unread: Vec<String>,
    /// Those that were not read, and that the user has taken on.
    pub settled: Vec<String>,
    /// The quantities whose range is taken from the examples.
    pub unbounded: Vec<String>,
    /// The sentence by which several results may be right.
    pub several_answers: Option<String>,
    layout: Arc<Layout>,
    answers: Answers,
    is_leetcode: bool,
    harnesses: Vec<(PathBuf, Arc<CallHarness>)>,
}

/// The statement of a source, and the file that has it.
fn statement_of(path: &Path, source: Option<&Source>) -> Option<(PathBuf, Statement)> {
    let head = source.map_or("", |it| &it.head);
    let (file, mut statement) =
        (Statement::read(head).map(|it| (path.into(), it))).or_else(|| Statement::beside(path))?;
    statement.add_saved_cases(path, head);
    Some((file, statement))
}

/// Whether the judge would call this file, rather than run it.
pub fn is_function_style(path: &Path) -> bool {
    source_at(path).is_some_and(|source| {
        let examples = statement_of(path, Some(&source)).map_or(Vec::new(), |it| it.1.examples);
        is_called(&source, &examples, !examples.is_empty())
    })
}

/// The file beside a source that has its statement.
pub fn statement_file(source: &Path) -> Option<PathBuf> {
    Statement::beside(source).map(|it| it.0)
}

impl FunctionProblem {
    /// `None` if the solution and the reference are both programs.
    pub fn open(
        files: Files<'_>,
        tolerance: Option<f64>,
        in_any_order: bool,
    ) -> Result<Option<Self>, FunctionError> {
        let paths = Vec::from_iter([files.solution].into_iter().chain(files.reference));
        let sources = Vec::from_iter(paths.iter().map(|it| source_at(it)));
        sources.iter().flatten().try_for_each(refuse_broken)?;
        let found = (paths.iter().zip(&sources))
            .find_map(|(path, source)| statement_of(path, source.as_ref()));
        let (file, statement) = found.map_or((None, Statement::default()), |it| (Some(it.0), it.1));
        let examples = &statement.examples;
        let is_expected = file.is_some()
            || sources
                .iter()
                .flatten()
                .any(|it| is_called(it, examples, false));
        let called = (paths.iter().zip(&sources))
            .filter_map(|(path, source)| Some((*path, source.as_ref()?)));
        let (called_paths, called): (Vec<_>, Vec<_>) = called
            .filter(|it| is_called(it.1, examples, is_expected))
            .unzip();
        if called.is_empty() {
            return Ok(None);
        }

        let (mut signature, entries) = Signature::of(&called, &statement, &|name| {
            typed::type_of(name, files.rules)
        })?;
        let name = signature.routines[0].name.clone();
        let is_leetcode = name != "solution";
        let is_in_place =
            pattern!(r"(?i)in[- ]place|do not return anything|原地").is_match(&statement.story);
        let returns_list = examples
            .iter()
            .all(|it| it.result.as_ref().is_none_or(Value::is_array));
        let is_undeclared = entries
            .iter()
            .flatten()
            .flatten()
            .all(|it| it.result.known().is_none());
        signature.routines[0].is_void |= is_in_place && returns_list && is_undeclared;
        let as_calls = |example: &Example| {
            signature.calls(&example.arguments).map_err(|why| {
                let written = example.arguments.iter().map(|(name, value)| {
                    name.as_ref()
                        .map_or(value.to_string(), |it| format!("{it} = {value}"))
                });
                let example =
                    String::from_iter(Vec::from_iter(written).join(", ").chars().take(100));
                FunctionError::ForeignExample {
                    example,
                    function: name.clone(),
                    why,
                }
            })
        };
        let calls = Result::<Vec<_>, _>::from_iter(examples.iter().map(as_calls))?;

        let mut answers = answers_of(&statement, &signature);
        answers.may_lack_quotes = is_undeclared && !is_leetcode;
        answers.tolerance = tolerance.unwrap_or(answers.tolerance);
        if in_any_order {
            answers.freedom = Freedom::Everywhere;
        }
        let mut driven = Vec::new();
        for (source, functions) in called.iter().zip(&entries) {
            let plan = signature.plan(functions, answers.is_prefix, is_leetcode);
            driven.push(Some(language::drive(source, &plan)?));
        }
        let is_text = signature.routines[0].result == Some(Type::TEXT);
        let rules = Rules::of(signature, &statement, &calls, files.rules)?;
        let layout = Arc::new(rules.layout);
        let harnesses = paths.iter().copied().chain(files.validator).map(|path| {
            let at = called_paths.iter().position(|it| *it == path);
            let harness = CallHarness {
                driven: at.and_then(|at| driven[at].take()),
                layout: Arc::clone(&layout),
                answers,
            };
            (path.to_owned(), Arc::new(harness))
        });
        let answer = |result: &Value| match result.is_number() && is_text {
            true => format!("\"{result}\"\n").into_bytes(),
            false => format!("{result}\n").into_bytes(),
        };
        let samples = calls
            .iter()
            .zip(examples)
            .map(|(calls, it)| (layout.text_of(calls), it.result.as_ref().map(answer)));
        Ok(Some(Self {
            name,
            statement: file,
            examples: samples.collect(),
            unread_examples: statement.unread_examples,
            rules: rules.text,
            read: rules.read,
            unread: rules.unread,
            settled: rules.settled,
            unbounded: rules.unbounded,
            several_answers: several_answers(&statement, &layout.signature, &answers),
            harnesses: harnesses.collect(),
            layout,
            answers,
            is_leetcode,
        }))
    }

    /// Whether only the reference is a function.
    pub fn is_solution_a_program(&self) -> bool {
        self.harnesses[0].1.driven.is_none()
    }

    pub fn is_guessed(&self) -> bool {
        !self.unread.is_empty() || !self.unbounded.is_empty()
    }

    /// What gives a case to the solution, the reference or the validator at this path.
    pub fn harness(&self, path: &Path) -> Option<Arc<dyn Harness>> {
        let (_, harness) = self.harnesses.iter().find(|it| it.0 == path)?;
        Some(Arc::clone(harness) as _)
    }

    /// Changes whenever the text of a case would mean another call.
    pub fn identity(&self) -> String {
        let types = self.layout.signature.parameters.iter().map(|it| it.of);
        format!(
            "{} {:?} {:?}",
            self.name,
            Vec::from_iter(types),
            self.layout.slots
        )
    }

    /// The case for a call that is written as in an example, or with a value a line.
    pub fn case_of(&self, call: &[u8], place: &str) -> Result<Vec<u8>, FunctionError> {
        let written =
            read_values(&decode(call)).map_err(|rest| format!("there is no value at `{rest}`"));
        let calls = written.and_then(|it| self.layout.signature.calls(&it));
        calls.map(|it| self.layout.text_of(&it)).map_err(|why| {
            let parameters = self.layout.signature.parameters.iter();
            let form = match self.examples.first() {
                Some((case, _)) if case.len() < 100 => {
                    self.as_example(case).trim_end().replace('\n', " ")
                }
                _ => Vec::from_iter(parameters.map(|it| format!("{} = …", it.names[0]))).join(", "),
            };
            FunctionError::BadCall {
                place: place.into(),
                function: self.name.clone(),
                why,
                form,
            }
        })
    }

    /// `nums = [1,-1], k = 0`.
    pub fn as_example(&self, case: &[u8]) -> String {
        self.layout.as_example(case)
    }

    /// A value a line, as the site's test box takes them.
    pub fn as_lines(&self, case: &[u8]) -> String {
        self.layout.as_lines(case)
    }

    pub fn are_same(&self, answer: &[u8], output: &[u8]) -> bool {
        self.answers.are_same(answer, output)
    }

    /// Whether the statement frees some order, and the results differ in nothing but order.
    pub fn differ_only_in_order(&self, answer: &[u8], output: &[u8]) -> bool {
        let freest = Answers {
            freedom: Freedom::Everywhere,
            ..self.answers
        };
        self.answers.freedom != Freedom::None && freest.are_same(answer, output)
    }

    /// Whether a result is too large for the type that LeetCode's template gives it, in which case
    /// the site has no such input.
    pub fn is_beyond_template(&self, result: &[u8]) -> bool {
        let routine = &self.layout.signature.routines[0];
        let result = serde_json::from_slice(result).unwrap_or(Value::Null);
        let numbers = at_level(&result, routine.result.map_or(0, |it| it.depth));
        let is_beyond = |it: &&Value| it.as_f64().is_some_and(|it| it.abs() > 2f64.powi(31));
        self.is_leetcode && routine.is_narrow && numbers.iter().any(is_beyond)
    }
}
