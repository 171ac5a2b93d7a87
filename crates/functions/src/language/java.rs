//! Java. Each case loads the classes again, so the driver is one small class with no lambdas.

use super::{Call, Driver, Plan, Shown, sections};
use crate::error::FunctionError;
use crate::pattern::pattern;
use crate::source::{Dialect, Source};

pub(super) const DIALECT: Dialect = Dialect {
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
};

const TEMPLATE: &str = include_str!("../../drivers/Driver.java");

/// The expression that reads a value of this type. The methods that it needs go into `methods`.
fn reader(spelling: &str, methods: &mut Vec<String>) -> String {
    let spelling = spelling.trim_start_matches("final ").trim();
    let list = pattern!(r"^[\w.]*?(Linked)?List\s*<(.*)>$").captures(spelling);
    let body = if let Some(element) = spelling.strip_suffix("[]") {
        let class = pattern!(r"<.*>").replace(element, "");
        let (base, brackets) = class.split_at(class.find('[').unwrap_or(class.len()));
        let element = reader(element, methods);
        format!("new {base}[open()]{brackets}; for (int i = 0; more(); i++) all[i] = {element}")
    } else if let Some(list) = list {
        let (class, element) = (
            list.get(1).map_or("Array", |_| "Linked"),
            reader(&list[2], methods),
        );
        format!("new java.util.{class}List<>(); for (open(); more(); ) all.add({element})")
    } else {
        return match spelling {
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
        .into();
    };
    let name = format!("read{}()", methods.len());
    methods.push(format!(
        "static {spelling} {name} {{ {spelling} all = {body}; return all; }}\n"
    ));
    name
}

fn block(call: &Call<'_>, expression: &str, methods: &mut Vec<String>) -> String {
    let declare = |(at, spelling)| format!("{spelling} a{at} = {};\n", reader(spelling, methods));
    let declarations = String::from_iter(call.spellings().map(declare));
    let rest = match call.shown {
        Shown::Result => format!("show({expression});"),
        Shown::Nothing => format!("{expression}; show(null);"),
        Shown::Argument(at) => format!("{expression}; show(a{at});"),
        Shown::ResultAndArgument(at) => format!("show(new Object[] {{{expression}, a{at}}});"),
    };
    format!("{{\n{declarations}{rest}\n}}")
}

pub(super) fn driver(source: &Source, plan: &Plan<'_>) -> Result<Driver, FunctionError> {
    let (first, mut methods) = (&plan.calls[0], Vec::new());
    let (section, calls) = match plan.class {
        None => {
            let expression = first.on_new_object(|it| format!("new {it}()."));
            ("function", block(first, &expression, &mut methods))
        }
        Some(class) => {
            let making = format!("made = new {class}({})", first.arguments());
            let mut calls = format!("if (made == null) {}", block(first, &making, &mut methods));
            for call in &plan.calls[1..] {
                let expression = format!("made.{}({})", call.own_name(), call.arguments());
                let block = block(call, &expression, &mut methods);
                calls += &format!(" else if (name.equals({:?})) {block}", call.name);
            }
            methods.push(format!("static {class} made;\n"));
            ("class", calls)
        }
    };
    let mut wanted = [plan.node_sections(source), vec!["values", section, "end"]].concat();
    wanted.extend(source.lacks("Pair").then_some("Pair"));
    let shown_nodes = [("linked", "show-linked"), ("tree", "show-tree")];
    let shown_nodes = shown_nodes.into_iter().filter(|it| wanted.contains(&it.0));
    wanted.extend(Vec::from_iter(shown_nodes.map(|it| it.1)));
    let after = sections(TEMPLATE, &wanted).replace("METHODS", &methods.concat());
    Ok(Driver {
        before: sections(TEMPLATE, &["imports"]),
        after: after.replace("CALLS", &calls),
    })
}
