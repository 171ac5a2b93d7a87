//! The oracle and every solver on one input.

use banrye_engine::judge::verdict::{Failure, Verdict};

use super::functions::Value;
use super::inputs::Generator;
use crate::debug_text;
use crate::guard::calls::{Role, enter};
use crate::guard::panics;
use crate::recipe::Recipe;

/// How often an input is made to see whether it always reads the same.
const REMAKES: usize = 32;

pub(super) enum Agreement {
    SameAnswers,
    AllPanicked,
}

pub(super) struct AnswerCheck<'a, 'g> {
    pub generator: &'a Generator<'g>,
    pub recipe: &'a Recipe,
    /// Whether all functions get the input that has been made, and not each a new one.
    pub shares_input: bool,
}

fn failure(verdict: Verdict, role: Role, expected: Option<String>, got: String) -> Box<Failure> {
    let mut failure = Failure::new(verdict, expected, got.clone());
    (failure.cause, failure.culprit) = (Some(got), role.code());
    Box::new(failure)
}

impl AnswerCheck<'_, '_> {
    /// Gives the next function the input as it was generated, whatever the last did to it.
    #[inline]
    pub fn renew_input(&self) {
        if !self.shares_input {
            enter(Role::Generator);
            assert!(
                self.generator.make(self.recipe),
                "it must depend on its choices alone"
            );
        }
    }

    #[inline]
    pub fn judge(&self) -> Result<Agreement, Box<Failure>> {
        match self.compare_all() {
            Err(failure) if !self.shares_input => self.with_one_input().ok_or(failure),
            agreement => agreement,
        }
    }

    /// Two inputs from one recipe may differ, as the order of a hash map does, and that is no
    /// solver's fault. Such an input is shared after all, so long as nothing changes it.
    #[cold]
    fn with_one_input(&self) -> Option<Agreement> {
        let remade = || {
            self.renew_input();
            self.generator.text_of(Value::Input)
        };
        let first = remade();
        let can_vary = first.contains('{') || first.len() < 10_000;
        let input = std::iter::repeat_with(remade)
            .take(if can_vary { REMAKES } else { 1 })
            .find(|it| *it != first)?;
        let agreement = Self {
            shares_input: true,
            ..*self
        }
        .compare_all()
        .ok();
        agreement.filter(|_| self.generator.text_of(Value::Input) == input)
    }

    #[inline]
    fn compare_all(&self) -> Result<Agreement, Box<Failure>> {
        let (generator, settings) = (self.generator, self.generator.settings);
        enter(Role::Oracle);
        let oracle = settings.oracle.unwrap_or_default();
        if let Err(panic) = panics::catch(|| generator.call(oracle, Value::Expected)) {
            return self.after_panic_of_oracle(panic);
        }
        for (index, &(_, function)) in settings.solvers.iter().enumerate() {
            self.renew_input();
            enter(Role::Solver(index));
            generator.call(function, Value::Got);
            if settings.comparison_reads_input {
                self.renew_input();
            }
            enter(Role::Comparison);
            if !generator.functions().accepts(Value::Got) {
                self.excuse_nan(index)?;
            }
            enter(Role::Solver(index));
            generator.functions().drop_answer(Value::Got);
        }
        Ok(Agreement::SameAnswers)
    }

    #[cold]
    fn after_panic_of_oracle(&self, panic: String) -> Result<Agreement, Box<Failure>> {
        let generator = self.generator;
        if !generator.settings.may_panic {
            let mut failure = failure(Verdict::RuntimeError, Role::Oracle, None, panic);
            failure
                .notes
                .push("If a panic is the right answer to this input, add `.may_panic()`.".into());
            return Err(failure);
        }
        for (index, &(_, function)) in generator.settings.solvers.iter().enumerate() {
            self.renew_input();
            enter(Role::Solver(index));
            if panics::catch(|| generator.call(function, Value::Got)).is_ok() {
                let got = generator.text_of(Value::Got);
                return Err(failure(
                    Verdict::WrongAnswer,
                    Role::Solver(index),
                    Some(panic),
                    got,
                ));
            }
        }
        Ok(Agreement::AllPanicked)
    }

    /// Answers may differ as an answer differs from itself.
    #[cold]
    fn excuse_nan(&self, solver: usize) -> Result<(), Box<Failure>> {
        let [expected, got] = [Value::Expected, Value::Got].map(|it| self.generator.text_of(it));
        let equals_itself = self.generator.functions().accepts(Value::Expected);
        if !equals_itself && debug_text::are_same_but_for_nan(&expected, &got) {
            return Ok(());
        }
        let mut failure = failure(
            Verdict::WrongAnswer,
            Role::Solver(solver),
            Some(expected),
            got,
        );
        let note = "The comparison rejects the oracle's own answer too.";
        failure.notes.extend((!equals_itself).then(|| note.into()));
        Err(failure)
    }
}
