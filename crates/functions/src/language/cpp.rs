//! C++.

use super::{Call, Driver, Plan, Shown, sections};
use crate::error::FunctionError;
use crate::pattern::pattern;
use crate::source::{Dialect, Source};

pub(super) const DIALECT: Dialect = Dialect {
    name: "cpp",
    grammar: || tree_sitter_cpp::LANGUAGE.into(),
    int_most: i32::MAX as i128,
    is_typed: true,
    unwritten_result: "",
    is_left_out: |kind, text| {
        kind == "function_definition" && pattern!(r"^\w+\s+main\s*\(").is_match(text)
    },
    // The members of a class are public only after `public:`, which the outline reads.
    is_private: |_, _| false,
};

const TEMPLATE: &str = include_str!("../../drivers/driver.cpp");

/// Reads the arguments, and then does `rest` with them.
fn block(call: &Call<'_>, rest: &str) -> String {
    let declare =
        |(at, spelling)| format!("std::decay<{spelling}>::type a{at}{{}}; banrye::take(a{at});\n");
    format!(
        "{{\n{}{rest}\n}}",
        String::from_iter(call.spellings().map(declare))
    )
}

fn showing(call: &Call<'_>, expression: &str) -> String {
    match call.shown {
        Shown::Result => format!("banrye::show({expression});"),
        Shown::Nothing => format!("{expression}; banrye::shown += \"null\";"),
        Shown::Argument(at) => format!("{expression}; banrye::show(a{at});"),
        Shown::ResultAndArgument(at) => {
            format!("auto r = {expression}; banrye::show_both(r, a{at});")
        }
    }
}

pub(super) fn driver(source: &Source, plan: &Plan<'_>) -> Result<Driver, FunctionError> {
    let first = &plan.calls[0];
    let (section, calls) = match plan.class {
        None => {
            let expression = first.on_new_object(|it| format!("(new {it}())->"));
            ("function", block(first, &showing(first, &expression)))
        }
        Some(class) => {
            let making = format!(
                "made = new {class}({}); banrye::shown += \"null\";",
                first.arguments()
            );
            let mut calls = format!(
                "static {class}* made;\nif (!made) {}",
                block(first, &making)
            );
            for call in &plan.calls[1..] {
                let expression = format!("made->{}({})", call.own_name(), call.arguments());
                let block = block(call, &showing(call, &expression));
                calls += &format!(" else if (name == {:?}) {block}", call.name);
            }
            ("class", calls)
        }
    };
    // The templates come before the solution, whose macros would change them. Programmers supplies
    // no `using`, and a solution there may have a global with a name from `std`.
    let mut wanted = [plan.node_sections(source), vec!["start", "values"]].concat();
    wanted.extend(plan.is_leetcode.then_some("using"));
    Ok(Driver {
        before: sections(TEMPLATE, &wanted),
        after: sections(TEMPLATE, &[section]).replace("CALLS", &calls),
    })
}
