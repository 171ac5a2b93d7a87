//! JavaScript.

use super::{Forms, Shown};
use crate::error::FunctionError;
use crate::pattern::pattern;
use crate::source::{Dialect, Source};
use crate::types::{Base, MOST_INTEGER};

pub(super) const FORMS: Forms = Forms {
    dialect: Dialect {
        name: "javascript",
        grammar: || tree_sitter_javascript::LANGUAGE.into(),
        int_most: MOST_INTEGER,
        is_typed: false,
        unwritten_result: "",
        is_left_out: |kind, text| kind == "if_statement" && text.contains("require.main"),
        is_private: |_, name| name.starts_with(['_', '#']),
    },
    template: include_str!("../../drivers/driver.js"),
    prepare: |source| refuse_libraries(source).map(|()| [String::new(), source.text.clone()]),
    argument: |name, _, of| {
        let value = match of.base {
            Base::Linked => format!("$toLinked($values.shift(), {})", of.depth),
            Base::Tree => format!("$toTree($values.shift(), {})", of.depth),
            _ => "$values.shift()".into(),
        };
        [format!("const {name} = {value}; "), name.into()]
    },
    objects: ["new @owner().", "$made."],
    making: "$made = new @class(@arguments)",
    showing: |call| match call.shown {
        Shown::Result => "return @call;",
        Shown::Truth => "return !!@call;",
        Shown::Nothing => "@call; return null;",
        Shown::Argument => "return @call ?? @changed;",
        Shown::ResultAndArgument => "return [@call, @changed];",
    },
    branch: "if ($name === @name) { @body }\n",
};

/// LeetCode has these, in versions whose calls differ.
fn refuse_libraries(source: &Source) -> Result<(), FunctionError> {
    let uses = pattern!(r"\b(_)\.\w+\(|\bnew\s+((?:Min|Max)?(?:PriorityQueue|Heap)|Queue|Deque)\b");
    let mut names = (uses.captures_iter(&source.text)).map(|it| it.extract::<1>().1[0]);
    let Some(name) = names.find(|it| source.lacks(it) && !source.text.contains("require(")) else {
        return Ok(());
    };
    Err(FunctionError::Unsupplied {
        file: source.name.clone(),
        name: name.into(),
        package: ["datastructures-js", "lodash"][usize::from(name == "_")],
    })
}
