//! From a statement and a source to rules, calls and comparisons. Nothing is built or run.

mod files;
mod rules;

use std::fs;

use crate::{Files, FunctionError, FunctionProblem, is_function_style};
use banrye_engine::input::drawn::{Counts, Draw, Request};
use banrye_rules::constraints::Constraints;

type Opened = Result<Option<FunctionProblem>, FunctionError>;

fn open_files(name: &str, source: &str, statement: &str, rules: &str) -> Opened {
    let folder = tempfile::tempdir().unwrap();
    let solution = &folder.path().join(name);
    fs::write(solution, source).unwrap();
    fs::write(folder.path().join("README.md"), statement).unwrap();
    let files = Files {
        solution,
        reference: None,
        validator: None,
        rules,
    };
    FunctionProblem::open(files, None, false)
}

/// A LeetCode problem in Python, with one example. `|` divides the items.
fn open_with(parameters: &str, story: &str, input: &str, items: &str, rules: &str) -> Opened {
    let source = format!("class Solution:\n    def f(self, {parameters}): pass\n");
    let items = items.replace(" | ", "\n- ");
    let statement =
        format!("{story}\n\nExample 1:\nInput: {input}\nOutput: [1]\n\nConstraints:\n- {items}\n");
    open_files("a.py", &source, &statement, rules)
}

fn open(parameters: &str, story: &str, input: &str, items: &str) -> FunctionProblem {
    open_with(parameters, story, input, items, "")
        .unwrap()
        .unwrap()
}

fn rules_of(problem: &FunctionProblem) -> Constraints {
    Constraints::parse(&problem.rules).unwrap()
}

/// The rules must be whole, admit the calls with a `+` and refuse those with a `-`. Whatever they
/// draw must be a call that reads back as itself.
#[track_caller]
fn check(problem: &FunctionProblem, calls: &[&str]) {
    assert!(
        !problem.is_guessed(),
        "{:?} {:?}",
        problem.unread,
        problem.unbounded
    );
    let rules = rules_of(problem);
    for call in calls {
        let case = problem.case_of(&call.as_bytes()[1..], "").unwrap();
        assert_eq!(
            rules.admits(&case).is_ok(),
            call.starts_with('+'),
            "{call}\n{}",
            problem.rules
        );
    }
    let request = |seed| Request {
        seed,
        budget: 16,
        counts: Counts::Any,
        changes: Vec::new(),
    };
    let drawn = Vec::from_iter((0..12).filter_map(|seed| rules.draw(&request(seed)).unwrap()));
    assert!(!drawn.is_empty(), "{}", problem.rules);
    for call in drawn.iter().map(|it| problem.as_example(&it.text)) {
        let case = problem.case_of(call.as_bytes(), "").unwrap();
        assert_eq!(problem.as_example(&case), call);
        assert_eq!(rules.admits(&case), Ok(()), "{call}");
    }
}

const LIST: &str = "1 <= nums.length <= 9 | 0 <= nums[i] <= 9";
