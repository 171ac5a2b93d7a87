//! JavaScript.

use super::{Call, Driver, Plan, Shown, sections};
use crate::error::FunctionError;
use crate::pattern::pattern;
use crate::source::{Dialect, Source};
use crate::types::{Base, MOST_INTEGER};

pub(super) const DIALECT: Dialect = Dialect {
    name: "javascript",
    grammar: || tree_sitter_javascript::LANGUAGE.into(),
    int_most: MOST_INTEGER,
    is_typed: false,
    unwritten_result: "",
    is_left_out: |kind, text| kind == "if_statement" && text.contains("require.main"),
    is_private: |_, name| name.starts_with(['_', '#']),
};

const TEMPLATE: &str = include_str!("../../drivers/driver.js");

/// LeetCode has these, in versions whose calls differ.
fn refuse_libraries(source: &Source) -> Result<(), FunctionError> {
    let uses = pattern!(r"\b(_)\.\w+\(|\bnew\s+((?:Min|Max)?(?:PriorityQueue|Heap)|Queue|Deque)\b");
    let names = uses
        .captures_iter(&source.text)
        .map(|it| it.extract::<1>().1[0]);
    let is_missing = |name: &&str| source.lacks(name) && !source.text.contains("require(");
    { names }.find(is_missing).map_or(Ok(()), |name| {
        Err(FunctionError::Unsupplied {
            file: source.name.clone(),
            name: name.into(),
            package: if name == "_" {
                "lodash"
            } else {
                "datastructures-js"
            },
        })
    })
}

/// A function from the values of one call to its result.
fn closure(call: &Call<'_>, expression: &str) -> String {
    let mut lines = String::new();
    for (at, of) in call.types.iter().enumerate() {
        lines += &match of.base {
            Base::Linked => format!("a{at} = $toLinked(a{at}, {}); ", of.depth),
            Base::Tree => format!("a{at} = $toTree(a{at}, {}); ", of.depth),
            _ => String::new(),
        };
    }
    let shown = match call.shown {
        Shown::Result if call.is_truth => format!("!!{expression}"),
        Shown::Result => expression.into(),
        Shown::Nothing => format!("({expression}, null)"),
        Shown::Argument(at) => format!("{expression} ?? a{at}"),
        Shown::ResultAndArgument(at) => format!("[{expression}, a{at}]"),
    };
    format!("({}) => {{ {lines}return {shown}; }}", call.arguments())
}

pub(super) fn driver(source: &Source, plan: &Plan<'_>) -> Result<Driver, FunctionError> {
    refuse_libraries(source)?;
    let first = &plan.calls[0];
    let (section, calls) = match plan.class {
        None => (
            "function",
            closure(first, &first.on_new_object(|it| format!("new {it}()."))),
        ),
        Some(class) => {
            let making = format!("($made = new {class}({}), null)", first.arguments());
            let mut calls = format!("{:?}: {},\n", first.name, closure(first, &making));
            for call in &plan.calls[1..] {
                let expression = format!("$made.{}({})", call.own_name(), call.arguments());
                calls += &format!("{:?}: {},\n", call.name, closure(call, &expression));
            }
            ("class", calls)
        }
    };
    let wanted = [plan.node_sections(source), vec!["show", section]].concat();
    Ok(Driver {
        before: String::new(),
        after: sections(TEMPLATE, &wanted).replace("CALLS", &calls),
    })
}
