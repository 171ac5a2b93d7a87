//! Finds what the judge calls in a source.

use serde_json::Value;

use crate::error::FunctionError;
use crate::pattern::{is_among, pattern, plain_name};
use crate::source::{Function, Source};
use crate::statement::Statement;
use crate::statement::examples::{Example, Written};
use crate::types::Declared;

/// Whether a source waits to be called. `is_expected` if a statement or another source says so.
pub fn is_called(source: &Source, examples: &[Example], is_expected: bool) -> bool {
    let is_conventional = class_of(examples, source).is_some()
        || source.functions.iter().any(|it| {
            !it.parameters.is_empty()
                && it.name != "main"
                && (it.name == "solution" || it.owner.as_deref() == Some("Solution"))
        });
    let is_documented = source.head.contains("@param") && !source.calls_itself();
    match source.reads_input {
        _ if source.is_marked => true,
        // An unused `input = sys.stdin.readline` is a habit from other judges.
        true => is_conventional && !examples.is_empty() && !source.calls_itself(),
        false if is_conventional => {
            is_expected || !source.has_main || source.defined.contains("Solution")
        }
        false => !source.functions.is_empty() && !source.has_main && (is_expected || is_documented),
    }
}

/// Without its function, a file would be taken for a program and fail for another reason.
pub fn refuse_broken(source: &Source) -> Result<(), FunctionError> {
    let is_meant =
        pattern!(r"(class|impl) Solution|(def|function) solution").is_match(&source.text);
    match source.broken_line {
        Some(line) if is_meant && !source.reads_input && !is_called(source, &[], true) => {
            let file = source.name.clone();
            Err(FunctionError::Syntax { file, line })
        }
        _ => Ok(()),
    }
}

/// The names and the arguments of calls on a class, if that is what these values are.
pub fn as_class_calls(written: &Written) -> Option<Vec<(&str, &Vec<Value>)>> {
    let [(_, Value::Array(names)), (_, Value::Array(lists))] = &written[..] else {
        return None;
    };
    let calls = names.iter().zip(lists);
    Option::from_iter(calls.map(|(name, list)| name.as_str().zip(list.as_array())))
        .filter(|_| names.len() == lists.len() && !names.is_empty())
}

/// The class that the examples make, if a source defines it.
pub fn class_of<'a>(examples: &'a [Example], source: &Source) -> Option<&'a str> {
    let class = as_class_calls(&examples.first()?.arguments)?[0].0;
    let is_owner = |it: &Function| it.owner.as_deref() == Some(class);
    source.functions.iter().any(is_owner).then_some(class)
}

/// The function that the judge calls. `partner` is the name of another source's.
pub fn entry<'a>(
    source: &'a Source,
    example: Option<&Example>,
    partner: Option<&str>,
) -> Result<&'a Function, FunctionError> {
    let written = example.map(|it| &it.arguments);
    let rank = |it: &Function| {
        let names = it.parameters.iter().map(|it| plain_name(&it.name));
        let wanted = written.into_iter().flatten().flat_map(|it| it.0.as_deref());
        [
            written.is_none_or(|all| (it.required..=it.parameters.len()).contains(&all.len())),
            it.name == "solution" || partner.map(plain_name) == Some(plain_name(&it.name)),
            it.owner.is_some() && !it.is_private,
            !source.is_helper(it),
            names.eq(wanted.map(plain_name)),
            it.parameters
                .iter()
                .any(|it| it.declared != Declared::Unknown),
        ]
    };
    let may_be_called = |it: &&Function| {
        it.owner.as_ref().is_none_or(|it| it == "Solution")
            && !it.parameters.is_empty()
            && !is_among(
                &it.name,
                "main __init__ constructor Solution ListNode TreeNode",
            )
    };
    let all = source.functions.iter().filter(may_be_called);
    let best = all.clone().map(rank).max();
    let best = Vec::from_iter(all.filter(|it| Some(rank(it)) == best));
    let file = source.name.clone();
    // Of two definitions with one name, a script keeps the last.
    match best.last() {
        Some(last) if best.iter().all(|it| it.name == last.name) => Ok(last),
        Some(_) => Err(FunctionError::SeveralEntries {
            file,
            names: Vec::from_iter(best.iter().map(|it| &*it.name)).join(", "),
        }),
        None => Err(FunctionError::NoEntry {
            file,
            wanted: "for the judge to call, such as a method of `Solution`".into(),
        }),
    }
}

/// A method by the statement's name for it, or the constructor by the class's.
fn member<'a>(source: &'a Source, class: &str, name: &str) -> Option<&'a Function> {
    let is_it = |it: &&Function| match it.owner.as_deref() {
        Some(owner) if owner == class && name == class => {
            it.name == class || is_among(&it.name, "__init__ constructor new")
        }
        Some(owner) => owner == class && plain_name(&it.name) == plain_name(name),
        None => name == class && it.name == class,
    };
    let found = source.functions.iter().filter(is_it);
    found.min_by_key(|it| (it.is_private, it.parameters.len()))
}

/// For each source, its function for each routine.
pub type Entries<'a> = Vec<Vec<Option<&'a Function>>>;

/// The class, the methods that its examples call, and any other that the story describes.
fn routines_of_class(class: &str, statement: &Statement, source: &Source) -> Vec<String> {
    let calls = statement
        .examples
        .iter()
        .flat_map(|it| as_class_calls(&it.arguments));
    let described = pattern!(r"(?m)^\W*(?:[\w<>\[\], ]+ )?(\w+)\(").captures_iter(&statement.story);
    let described = described.map(|it| it.extract::<1>().1[0]);
    let described = described.filter(|it| member(source, class, it).is_some());
    let mut names = Vec::<String>::new();
    for name in calls.flatten().map(|it| it.0).chain(described) {
        if !names.iter().any(|it| plain_name(it) == plain_name(name)) {
            names.push(name.into());
        }
    }
    names
}

/// The routines of a class, and their functions.
pub fn find_members<'a>(
    class: &str,
    sources: &[&'a Source],
    statement: &Statement,
) -> Result<(Vec<String>, Entries<'a>), FunctionError> {
    let names = routines_of_class(class, statement, sources[0]);
    let members = |source: &&'a Source| {
        let found = names.iter().map(|name| match member(source, class, name) {
            None if name != class => Err(FunctionError::NoEntry {
                file: source.name.clone(),
                wanted: format!("{name} in a class {class}"),
            }),
            found => Ok(found),
        });
        Result::from_iter(found)
    };
    let entries = Result::from_iter(sources.iter().map(members))?;
    Ok((names, entries))
}
