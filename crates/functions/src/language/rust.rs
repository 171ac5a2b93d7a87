//! Rust.

use super::{Forms, Shown};
use crate::pattern::pattern;
use crate::source::Dialect;

pub(super) const FORMS: Forms = Forms {
    dialect: Dialect {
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
    },
    template: include_str!("../../drivers/driver.rs"),
    prepare: |source| Ok([String::new(), source.text.clone()]),
    argument: |name, spelling, _| {
        let borrow = (pattern!(r"^&(mut\b)?").find(spelling)).map_or("", |it| it.as_str());
        let owned = pattern!(r"^str$").replace(spelling[borrow.len()..].trim(), "String");
        let owned = pattern!(r"^\[(.*)\]$").replace(&owned, "Vec<$1>");
        let reading = format!("let mut {name}: {owned} = banrye::Value::take(input);\n");
        [reading, format!("{borrow} {name}")]
    },
    objects: ["@owner::", "made.as_mut().unwrap()."],
    making: "made = Some(@class::new(@arguments))",
    showing: |call| match call.shown {
        Shown::Result | Shown::Truth => "banrye::Value::show(&@call, shown);",
        Shown::Nothing => "@call; shown.push_str(\"null\");",
        Shown::Argument => "@call; banrye::Value::show(&@changed, shown);",
        Shown::ResultAndArgument => "let r = @call; banrye::show_all(&[&r, &@changed], shown);",
    },
    branch: "if name == @name {\n@body\n}\n",
};
