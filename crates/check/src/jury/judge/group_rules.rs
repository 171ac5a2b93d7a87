//! A package's tests whose outputs are judged with other arguments than new inputs are.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use crate::formats::description::Description;
use crate::formats::package::checker_call;
use crate::formats::problem_program::SourceFile;
use crate::jury::checker::Checker;
use crate::jury::helper::{Helper, HelperContext};
use banrye_engine::input::case::{Case, Origin};
use banrye_engine::judge::compare::{Comparison, KattisFlags};

pub(super) enum Rule {
    Compare(Comparison),
    Ask(Box<Checker>),
}

/// By the file of the test's answer.
pub(super) struct GroupRules(HashMap<PathBuf, Arc<Rule>>);

impl GroupRules {
    /// A checker or a comparison that the user chose holds for every test.
    pub fn of(parts: &Description, context: &Arc<HelperContext>) -> Self {
        let rule = |flags: &Vec<String>| match (&parts.checker, parts.comparison) {
            (Some(checker), _) if checker.protocol.is_some() => {
                let source = SourceFile {
                    arguments: checker_call(flags),
                    ..checker.clone()
                };
                Some(Rule::Ask(
                    Checker::new(Helper::new(&source, context), parts).into(),
                ))
            }
            (None, Some(Comparison::Kattis(_))) => Some(Rule::Compare(Comparison::Kattis(
                KattisFlags::parse(flags).ok()?,
            ))),
            _ => None,
        };
        let mut shared = HashMap::new();
        let tests = parts.package.iter().flat_map(|it| it.all_tests());
        let rules = tests.filter_map(|test| {
            let flags = test.checker_arguments.as_ref()?;
            let rule = shared
                .entry(flags)
                .or_insert_with(|| rule(flags).map(Arc::new));
            Some((parts.package.as_ref()?.own_answer(test), rule.clone()?))
        });
        Self(rules.collect())
    }

    pub fn for_input(&self, input: &Case) -> Option<&Rule> {
        match &input.origin {
            Origin::Stored { answer: Some(file) } => self.0.get(&**file).map(Arc::as_ref),
            _ => None,
        }
    }
}
