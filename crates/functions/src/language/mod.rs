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

type Writing = fn(&Source, &Plan<'_>) -> Result<Driver, FunctionError>;

const LANGUAGES: [(&Dialect, Writing); 5] = [
    (&cpp::DIALECT, cpp::driver),
    (&java::DIALECT, java::driver),
    (&javascript::DIALECT, javascript::driver),
    (&python::DIALECT, python::driver),
    (&rust::DIALECT, rust::driver),
];

/// `None` for a file that cannot be read, or whose language has no driver.
pub fn source_at(path: &Path) -> Option<Source> {
    let name = Language::by_extension(path)?.names[0];
    let (dialect, _) = LANGUAGES.iter().find(|it| it.0.name == name)?;
    Source::read(path, &decode(&read_file(path, MB).ok()?), dialect)
}

pub fn driver(source: &Source, plan: &Plan<'_>) -> Result<Driver, FunctionError> {
    let own = LANGUAGES.iter().find(|it| it.0.name == source.dialect.name);
    own.expect("a source is in one of the languages").1(source, plan)
}

/// The lines that go around a source.
pub struct Driver {
    pub before: String,
    pub after: String,
}

/// The calls that a driver must be able to make.
pub struct Plan<'a> {
    /// The class whose constructor is the first call, if the problem is to design one.
    pub class: Option<&'a str>,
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
    /// Whether LeetCode takes any result for true or false.
    pub is_truth: bool,
}

/// What counts as the result of a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shown {
    Result,
    Nothing,
    /// It is changed in place. A function without types may return the result all the same.
    Argument(usize),
    /// The result says how much of this argument counts.
    ResultAndArgument(usize),
}

impl Plan<'_> {
    fn passes(&self, base: Base) -> bool {
        (self.calls.iter().flat_map(|it| &it.types)).any(|it| it.base == base)
    }

    /// The names of the template's sections on nodes that are needed.
    fn node_sections(&self, source: &Source) -> Vec<&'static str> {
        let nodes = [
            (Base::Linked, "ListNode", "linked"),
            (Base::Tree, "TreeNode", "tree"),
        ];
        let mut sections = Vec::new();
        for (base, class, functions) in nodes {
            if self.passes(base) || source.uses(class) {
                sections.extend((!source.defined.contains(class)).then_some(class));
                sections.push(functions);
            }
        }
        sections
    }
}

impl Call<'_> {
    fn own_name(&self) -> &str {
        self.function.map_or(self.name, |it| &it.name)
    }

    /// How the source spells each parameter's type.
    fn spellings(&self) -> impl Iterator<Item = (usize, &str)> {
        let parameters = self.function.into_iter().flat_map(|it| &it.parameters);
        (parameters.map(|it| it.spelling.as_str()).enumerate()).take(self.types.len())
    }

    /// The drivers name the arguments `a0`, `a1` and so on.
    fn arguments(&self) -> String {
        Vec::from_iter((0..self.types.len()).map(|at| format!("a{at}"))).join(", ")
    }

    /// The expression that makes the call. `member` spells one on a new object of a class.
    fn on_new_object(&self, member: impl Fn(&str) -> String) -> String {
        let owner = self.function.and_then(|it| it.owner.as_deref());
        let object = owner.map_or(String::new(), member);
        format!("{object}{}({})", self.own_name(), self.arguments())
    }
}

/// The parts of a template that follow a comment `section NAME`, for each of these names.
fn sections(template: &str, wanted: &[&str]) -> String {
    let mut is_wanted = false;
    let lines = template.split_inclusive('\n').filter(|line| {
        let words = Vec::from_iter(line.split_whitespace());
        if let ["//" | "#", "section", name] = words[..] {
            is_wanted = wanted.contains(&name);
            return false;
        }
        is_wanted
    });
    lines.collect()
}
