//! C++.

use regex_lite::Captures;

use super::{Forms, Shown};
use crate::pattern::pattern;
use crate::source::Dialect;

pub(super) const FORMS: Forms = Forms {
    dialect: Dialect {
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
    },
    template: include_str!("../../drivers/driver.cpp"),
    prepare: |source| Ok([String::new(), without_explicit_this(&source.text)]),
    argument: |name, spelling, _| {
        [
            format!("std::decay<{spelling}>::type {name}{{}}; banrye::take({name});\n"),
            name.into(),
        ]
    },
    objects: ["(new @owner())->", "made->"],
    making: "made = new @class(@arguments)",
    showing: |call| match call.shown {
        Shown::Result | Shown::Truth => "banrye::show(@call);",
        Shown::Nothing => "@call; banrye::shown += \"null\";",
        Shown::Argument => "@call; banrye::show(@changed);",
        Shown::ResultAndArgument => "auto r = @call; banrye::show_both(r, @changed);",
    },
    branch: "if (name == @name) {\n@body\n}\n",
};

/// LeetCode's compiler lets a lambda name itself, and GCC does only from version 14 on.
fn without_explicit_this(text: &str) -> String {
    let lambda = pattern!(
        r"\bauto (\w+) *= *\[&\] *\( *this auto *&* *(\w+) *,?([^(){}=\n]*)\) *-> *([^(){}\n]+)\{"
    );
    let rewritten = lambda.replace_all(text, |found: &Captures<'_>| {
        let (whole, [name, own, parameters, result]) = found.extract();
        match name == own && !parameters.contains("auto") && !result.contains("auto") {
            true => format!(
                "std::function<{result}({parameters})> {name} = [&]({parameters}) -> {result}{{"
            ),
            false => whole.into(),
        }
    });
    rewritten.into_owned()
}
