//! What each language adds to a source so that it can be called. Its template is in `drivers/`.
//!
//! A driver reads a JSON value a line, as the site's test box has them: the arguments of a
//! function, or the names and the arguments of a class's calls. It prints [`MARK`] and then the
//! result as a line of JSON, so whatever the solution prints is told apart.

mod cpp;
mod java;
mod javascript;
mod python;
mod rust;

use std::path::Path;

use crate::error::FunctionError;
use crate::source::{Dialect, Function, Source};
use crate::types::{Base, Type};
use banrye_run::encoding::{decode, read_file};
use banrye_run::language::Language;
use banrye_run::limits::MB;

/// The templates write it as an escape.
pub const MARK: u8 = 0x1e;

const LANGUAGES: [&Forms; 5] = [
    &cpp::FORMS,
    &java::FORMS,
    &javascript::FORMS,
    &python::FORMS,
    &rust::FORMS,
];

/// How one language spells a driver. A word that begins with `@` is filled in.
struct Forms {
    dialect: Dialect,
    template: &'static str,
    /// Gives `@supplied` and `@source`. The source keeps its lines.
    prepare: fn(&Source) -> Result<[String; 2], FunctionError>,
    /// From an argument's name, spelling and type: the statement that reads it, and what is passed.
    argument: fn(&str, &str, Type) -> [String; 2],
    /// What comes before the name of a method of a new `@owner`, and of the object that was made.
    objects: [&'static str; 2],
    /// Makes that object with `@arguments`.
    making: &'static str,
    /// Makes `@call` and shows what counts of it, which may be the argument `@changed`.
    showing: fn(&Call<'_>) -> &'static str,
    /// Runs `@body` if the method `@name` is called.
    branch: &'static str,
}

/// A source inside its driver.
#[derive(Debug)]
pub struct Driven {
    pub text: String,
    pub lines_before: usize,
    pub own_lines: usize,
}

/// The calls that a driver must be able to make.
pub struct Plan<'a> {
    /// Whether the first call is the constructor of a class to design.
    pub is_class: bool,
    pub calls: Vec<Call<'a>>,
    pub is_leetcode: bool,
}

pub struct Call<'a> {
    /// As the statement has it.
    pub name: &'a str,
    /// `None` for a constructor that is not written.
    pub function: Option<&'a Function>,
    pub types: Vec<Type>,
    pub shown: Shown,
    /// The argument that a function changes in place.
    pub changed: usize,
}

/// What counts as the result of a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shown {
    Result,
    /// LeetCode takes any result for true or false.
    Truth,
    Nothing,
    /// It is changed in place. A function without types may return the result all the same.
    Argument,
    /// The result says how much of the argument counts.
    ResultAndArgument,
}

/// `None` for a file that cannot be read, or whose language has no driver.
pub fn source_at(path: &Path) -> Option<Source> {
    let dialect = &forms_of(Language::by_extension(path)?.names[0])?.dialect;
    Source::read(path, &decode(&read_file(path, MB).ok()?), dialect)
}

fn forms_of(language: &str) -> Option<&'static Forms> {
    LANGUAGES.into_iter().find(|it| it.dialect.name == language)
}

/// The statements that read the arguments of a call, make it and show its result.
fn body(forms: &Forms, call: &Call<'_>, is_of_class: bool, is_making: bool) -> String {
    let parameters = call.function.iter().flat_map(|it| &it.parameters);
    let arguments = parameters.zip(&call.types).enumerate();
    let arguments =
        arguments.map(|(at, it)| (forms.argument)(&format!("a{at}"), &it.0.spelling, *it.1));
    let (reading, passed): (String, Vec<_>) = arguments.map(<(_, _)>::from).unzip();
    let owner = call.function.and_then(|it| it.owner.as_deref());
    let object = owner.map_or(String::new(), |it| {
        forms.objects[usize::from(is_of_class)].replace("@owner", it)
    });
    let expression = match call.function {
        Some(function) if !is_making => format!("{object}{}(@arguments)", function.name),
        _ => forms.making.into(),
    };
    let showing = (forms.showing)(call).replace("@call", &expression);
    let showing = showing.replace("@changed", &format!("a{}", call.changed));
    reading + &showing.replace("@arguments", &passed.join(", "))
}

/// A template's lines, but for those after a comment `section NAMES` that has an unwanted name.
fn sections(template: &str, is_wanted: impl Fn(&str) -> bool) -> String {
    let mut keeps = true;
    let lines = template.split_inclusive('\n').filter(|line| {
        if let ["//" | "#", "section", names @ ..] = &Vec::from_iter(line.split_whitespace())[..] {
            keeps = names.iter().all(|it| is_wanted(it));
            return false;
        }
        keeps
    });
    lines.collect()
}

pub fn drive(source: &Source, plan: &Plan<'_>) -> Result<Driven, FunctionError> {
    let forms = forms_of(source.dialect.name).expect("a source is in one of the languages");
    let calls = plan.calls.iter().enumerate().map(|(at, call)| {
        let body = body(forms, call, plan.is_class, plan.is_class && at == 0);
        let branch = if plan.is_class { forms.branch } else { "@body" };
        branch
            .replace("@name", &format!("{:?}", call.name))
            .replace("@body", &body)
    });
    let calls = String::from_iter(calls);
    let has = |class, base| {
        source.uses(class) || (plan.calls.iter().flat_map(|it| &it.types)).any(|it| it.base == base)
    };
    // Every case loads the driver anew, so it has only what this source needs.
    let is_needed = |name: &str| match name {
        "function" | "class" => plan.is_class == (name == "class"),
        "leetcode" => plan.is_leetcode,
        "ListNode" | "TreeNode" if source.defined.contains(name) => false,
        "linked" | "ListNode" => has("ListNode", Base::Linked),
        "tree" | "TreeNode" => has("TreeNode", Base::Tree),
        "Pair" | "Solution" => source.lacks(name),
        _ => name == "all",
    };
    let frame = sections(forms.template, is_needed) + &calls;
    // A section that is named as a call, as in `text(`, is there if that call is made.
    let text = sections(forms.template, |it| {
        is_needed(it) || it.ends_with('(') && frame.contains(it)
    });
    let [supplied, own] = (forms.prepare)(source)?;
    let text = text
        .replace("@supplied", &supplied)
        .replace("@calls", &calls);
    let text = text.replace("@class", plan.calls[0].name);
    let (before, after) = text.split_once("@source").expect("a template has a source");
    Ok(Driven {
        // A blank line ends whatever the source's last line began.
        text: format!("{before}{own}\n{after}"),
        lines_before: before.lines().count(),
        own_lines: own.lines().count(),
    })
}
