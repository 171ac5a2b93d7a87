//! Java. Each case loads the classes again, so the driver is one small class with no lambdas.

use super::{Forms, Shown};
use crate::pattern::pattern;
use crate::source::Dialect;
use crate::types::{Base, Type};

pub(super) const FORMS: Forms = Forms {
    dialect: Dialect {
        name: "java",
        grammar: || tree_sitter_java::LANGUAGE.into(),
        int_most: i32::MAX as i128,
        is_typed: true,
        unwritten_result: "",
        is_left_out: |kind, text| match kind {
            "package_declaration" => true,
            "import_declaration" => text.contains("javafx."),
            "class_declaration" => pattern!(r"^(\w+\s+)*class\s+Main\b").is_match(text),
            _ => false,
        },
        is_private: |before, _| before.contains("private"),
    },
    template: include_str!("../../drivers/Driver.java"),
    prepare: |source| Ok([String::new(), source.text.clone()]),
    argument: |name, spelling, _| [declaration(name, spelling), name.into()],
    objects: ["new @owner().", "made."],
    making: "made = new @class(@arguments)",
    showing: |call| match (call.shown, call.function.and_then(|it| it.result.known())) {
        (
            Shown::Result | Shown::Truth,
            Some(
                Type::INTEGER
                | Type {
                    base: Base::Boolean,
                    depth: 0,
                },
            ),
        ) => "shown.append(@call);",
        (Shown::Result | Shown::Truth, _) => "show(@call);",
        (Shown::Nothing, _) => "@call; shown.append(\"null\");",
        (Shown::Argument, _) => "@call; show(@changed);",
        (Shown::ResultAndArgument, _) => "show(new Object[] {@call, @changed});",
    },
    branch: "if (name.equals(@name)) {\n@body\n}\n",
};

/// Declares a variable of this type, and reads it.
fn declaration(name: &str, spelling: &str) -> String {
    let spelling = spelling.trim_start_matches("final ").trim();
    let item = |spelling: &str| declaration(&format!("{name}e"), spelling);
    let list = pattern!(r"^[\w.]*?(Linked)?List\s*<(.*)>$").captures(spelling);
    let value = if spelling == "int[]" {
        "integers()"
    } else if let Some(element) = spelling.strip_suffix("[]") {
        let (class, item) = (pattern!(r"<.*>").replace(element, ""), item(element));
        let (base, brackets) = class.split_at(class.find('[').unwrap_or(class.len()));
        &format!(
            "new {base}[open()]{brackets}; for (int {name}i = 0; more(); ) {{ {item} {name}[{name}i++] = {name}e; }}"
        )
    } else if let Some(list) = list {
        let (class, item) = (list.get(1).map_or("Array", |_| "Linked"), item(&list[2]));
        &format!(
            "new java.util.{class}List<>(); for (open(); more(); ) {{ {item} {name}.add({name}e); }}"
        )
    } else {
        match spelling {
            "int" | "Integer" => "(int) integer()",
            "long" | "Long" => "integer()",
            "double" | "Double" => "Double.parseDouble(word())",
            "float" => "Float.parseFloat(word())",
            "boolean" | "Boolean" => "word().equals(\"true\")",
            "char" | "Character" => "text().charAt(0)",
            "ListNode" => "linked()",
            "TreeNode" => "tree()",
            _ => "text()",
        }
    };
    format!("{spelling} {name} = {value};\n")
}
