//! Rust.

use super::{Call, Driver, Plan, Shown, sections};
use crate::error::FunctionError;
use crate::pattern::pattern;
use crate::source::{Dialect, Source};

pub(super) const DIALECT: Dialect = Dialect {
    name: "rust",
    grammar: || tree_sitter_rust::LANGUAGE.into(),
    int_most: i32::MAX as i128,
    is_typed: true,
    unwritten_result: "()",
    is_left_out: |kind, text| match kind {
        "function_item" => pattern!(r"^(pub\s+)?fn\s+main\b").is_match(text),
        // The nodes and the struct come from the author's own crate.
        "use_declaration" => pattern!(r"use\s+(crate|super)::").is_match(text),
        _ => false,
    },
    is_private: |before, _| !before.contains("pub"),
};

const TEMPLATE: &str = include_str!("../../drivers/driver.rs");

/// Reads the arguments, makes the call and shows its result.
fn block(call: &Call<'_>, function: &str, is_making: bool) -> String {
    let (mut lines, mut arguments) = (String::new(), Vec::new());
    for (at, spelling) in call.spellings() {
        let borrow = pattern!(r"^&(mut\b)?")
            .find(spelling)
            .map_or("", |it| it.as_str());
        let owned = spelling[borrow.len()..].trim();
        let owned = pattern!(r"^\[(.*)\]$")
            .replace(if owned == "str" { "String" } else { owned }, "Vec<$1>");
        lines += &format!("let mut a{at}: {owned} = banrye::Value::take(input);\n");
        arguments.push(format!("{borrow} a{at}"));
    }
    let shown = match call.shown {
        _ if is_making => "made = Some(result); banrye::Value::show(&(), shown)".into(),
        Shown::Result => "banrye::Value::show(&result, shown)".into(),
        Shown::Nothing => "banrye::Value::show(&(), shown)".into(),
        Shown::Argument(at) => format!("banrye::Value::show(&a{at}, shown)"),
        Shown::ResultAndArgument(at) => format!("banrye::show_all(&[&result, &a{at}], shown)"),
    };
    format!(
        "{{\n{lines}let result = {function}({});\n{shown};\n}}",
        arguments.join(", ")
    )
}

pub(super) fn driver(source: &Source, plan: &Plan<'_>) -> Result<Driver, FunctionError> {
    let first = &plan.calls[0];
    let (section, calls) = match plan.class {
        None => {
            let owner = first.function.and_then(|it| it.owner.as_ref());
            let path = owner.map_or(String::new(), |it| format!("{it}::")) + first.own_name();
            ("function", block(first, &path, false))
        }
        Some(class) => {
            let making = block(first, &format!("{class}::new"), true);
            let mut calls = format!("if made.is_none() {making}");
            for call in &plan.calls[1..] {
                let method = format!("made.as_mut().unwrap().{}", call.own_name());
                calls += &format!(
                    " else if name == {:?} {}",
                    call.name,
                    block(call, &method, false)
                );
            }
            ("class", calls)
        }
    };
    let mut wanted = [plan.node_sections(source), vec!["values", section]].concat();
    wanted.extend(source.lacks("Solution").then_some("Solution"));
    Ok(Driver {
        before: "#![allow(warnings)]\n".into(),
        after: sections(TEMPLATE, &wanted).replace("CALLS", &calls),
    })
}
