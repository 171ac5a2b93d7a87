//! The parameters and results that the sources and the examples agree on.

use serde_json::Value;

use crate::entry::{Entries, as_class_calls, class_of, entry, find_members};
use crate::error::FunctionError;
use crate::language::{Call, Plan, Shown};
use crate::pattern::{is_among, pattern, plain_name};
use crate::source::{Function, Source};
use crate::statement::Statement;
use crate::statement::examples::Written;
use crate::types::{Base, Declared, MOST_INTEGER, Type};

#[derive(Clone, Debug)]
pub struct Parameter {
    /// As the examples have it, and then as the sources do.
    pub names: Vec<String>,
    pub of: Type,
    /// The largest integer that every source can take.
    pub most: i128,
    pub routine: usize,
    /// What it is in the examples.
    pub seen: Vec<Value>,
}

/// The function, or a constructor or a method of the class.
#[derive(Clone, Debug)]
pub struct Routine {
    pub name: String,
    pub result: Option<Type>,
    pub is_void: bool,
    /// Whether some source can only return 32 bits.
    pub is_narrow: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Signature {
    /// The constructor comes first.
    pub routines: Vec<Routine>,
    pub parameters: Vec<Parameter>,
    pub is_class: bool,
}

/// The calls of one case: which routine, and with what.
pub type Calls = Vec<(usize, Vec<Value>)>;

/// The parameters in `void push(int value)`.
fn names_in_story(routine: &str, story: &str) -> Vec<Option<String>> {
    let mut calls = pattern!(r"(\w+)\(([^()]*\w \w[^()]*)\)").captures_iter(story);
    let listed = calls
        .find(|it| &it[1] == routine)
        .map_or("", |it| it.extract::<2>().1[1]);
    let names = pattern!(r"(\w+)(?:\[\])* *(?:,|$)").captures_iter(listed);
    Vec::from_iter(names.map(|it| Some(it[1].to_owned())))
}

/// What the sources declare, the compiled ones first, as long as the examples agree.
fn agreed_type(declared: &[(&Source, &Declared)], seen: &[&Value]) -> Option<Type> {
    let mut declared = declared.to_vec();
    declared.sort_by_key(|it| !it.0.dialect.is_typed);
    let is_believed = |(source, of): &(&Source, Type)| {
        source.dialect.is_typed || of.is_node() || seen.iter().all(|it| of.fits(it))
    };
    let mut known = declared.iter().filter_map(|it| Some((it.0, it.1.known()?)));
    known
        .find(is_believed)
        .map(|it| it.1)
        .or_else(|| Type::of_values(seen))
}

fn refuse_foreign(source: &Source, function: &Function, count: usize) -> Result<(), FunctionError> {
    let parameters = function
        .parameters
        .iter()
        .take(count)
        .map(|it| &it.declared);
    let is_constructor = function
        .owner
        .as_ref()
        .is_some_and(|it| function.name == "new" || *it == function.name);
    let mut all = parameters.chain((!is_constructor).then_some(&function.result));
    let foreign = all.find_map(|it| match it {
        // Without a compiler, only a class of the judge's own stands in the way.
        Declared::Foreign(name) => (source.dialect.is_typed
            || (name.trim_start_matches('_').starts_with(char::is_uppercase)
                && !is_among(name, "Tuple Set Union Number")))
        .then_some(name),
        _ => None,
    });
    foreign.map_or(Ok(()), |name| {
        Err(FunctionError::ForeignType {
            file: source.name.clone(),
            function: function.name.clone(),
            name: name.clone(),
        })
    })
}

/// Only if every value has a name with a place.
fn sort_by_name(written: &mut Written, place: impl Fn(&str) -> Option<usize>) {
    let place = |it: &(Option<String>, Value)| place(&plain_name(it.0.as_ref()?));
    if written.iter().all(|it| place(it).is_some()) {
        written.sort_by_key(place);
    }
}

/// A list of numbers that an untyped source treats as a node.
fn as_node(of: Type, name: &str, sources: &[&Source]) -> Type {
    let uses = |field| sources.iter().any(|it| it.text.contains(field));
    let is_named = pattern!(r"^(root|head|l|list)\d?$|^[pq]$").is_match(name);
    match is_named && of == Type::new(Base::Integer, 1) {
        true if uses(".left") => Type::new(Base::Tree, 0),
        true if uses(".next") => Type::new(Base::Linked, 0),
        _ => of,
    }
}

impl Signature {
    /// `described` gives the type of a name that only the user's rules describe.
    pub fn of<'a>(
        sources: &[&'a Source],
        statement: &Statement,
        described: &dyn Fn(&str) -> Option<Type>,
    ) -> Result<(Self, Entries<'a>), FunctionError> {
        let examples = &statement.examples;
        let class = class_of(examples, sources[0]);
        let (names, entries) = match class {
            Some(class) => find_members(class, sources, statement)?,
            None => {
                let sure = sources
                    .iter()
                    .find_map(|it| entry(it, examples.first(), None).ok());
                let each = sources
                    .iter()
                    .map(|it| entry(it, examples.first(), sure.map(|it| &*it.name)));
                let entries = Result::<Vec<_>, _>::from_iter(each)?;
                (
                    vec![entries[0].name.clone()],
                    Vec::from_iter(entries.into_iter().map(|it| vec![Some(it)])),
                )
            }
        };
        // The columns of a table need not be in the order of the parameters.
        let mut examples = examples.clone();
        let own = entries[0][0].iter().flat_map(|it| &it.parameters);
        for example in &mut examples {
            sort_by_name(&mut example.arguments, |name| {
                own.clone().position(|it| plain_name(&it.name) == name)
            });
        }
        let mut signature = Self {
            is_class: class.is_some(),
            ..Self::default()
        };
        for (routine, name) in names.into_iter().enumerate() {
            let functions = sources
                .iter()
                .zip(&entries)
                .filter_map(|it| Some((*it.0, it.1[routine]?)));
            let calls =
                examples
                    .iter()
                    .flat_map(|example| match as_class_calls(&example.arguments) {
                        Some(calls) if class.is_some() => {
                            let own = calls.into_iter().enumerate().filter(|it| it.1.0 == name);
                            let result = |at| example.result.as_ref().and_then(|it| it.get(at));
                            Vec::from_iter(own.map(|(at, it)| (Vec::from_iter(it.1), result(at))))
                        }
                        _ => vec![(
                            Vec::from_iter(example.arguments.iter().map(|it| &it.1)),
                            example.result.as_ref(),
                        )],
                    });
            let (functions, calls) = (Vec::from_iter(functions), Vec::from_iter(calls));
            let written = match examples.first() {
                Some(_) if class.is_some() => names_in_story(&name, &statement.story),
                first => Vec::from_iter(
                    first
                        .iter()
                        .flat_map(|it| &it.arguments)
                        .map(|it| it.0.clone()),
                ),
            };
            signature.add(name, &functions, &calls, &written, described)?;
        }
        Ok((signature, entries))
    }

    fn add(
        &mut self,
        name: String,
        functions: &[(&Source, &Function)],
        calls: &[(Vec<&Value>, Option<&Value>)],
        written: &[Option<String>],
        described: &dyn Fn(&str) -> Option<Type>,
    ) -> Result<(), FunctionError> {
        let first = functions.first().map(|it| it.1);
        let (least, most) = first.map_or((0, 0), |it| (it.required, it.parameters.len()));
        let count = calls
            .first()
            .map_or(least, |it| it.0.len().clamp(least, most));
        for (source, function) in functions {
            refuse_foreign(source, function, count)?;
            if !(function.required..=function.parameters.len()).contains(&count) {
                let (file, wanted) = (
                    source.name.clone(),
                    format!("{name} with {count} parameters"),
                );
                return Err(FunctionError::NoEntry { file, wanted });
            }
        }
        for at in 0..count {
            let own = functions
                .iter()
                .map(|(source, it)| (*source, &it.parameters[at]));
            let stated = (written.len() == count)
                .then(|| written[at].clone())
                .flatten();
            let stated = stated.filter(|it| pattern!(r"^[A-Za-z_]\w*$").is_match(it));
            let names = Vec::from_iter(
                stated
                    .into_iter()
                    .chain(own.clone().map(|it| it.1.name.clone())),
            );
            let declared = Vec::from_iter(own.map(|it| (it.0, &it.1.declared)));
            let seen = Vec::from_iter(calls.iter().filter_map(|it| it.0.get(at).copied()));
            let of =
                agreed_type(&declared, &seen).or_else(|| names.iter().find_map(|it| described(it)));
            let mut of = of.ok_or_else(|| FunctionError::UnknownType(names[0].clone()))?;
            if declared.iter().all(|it| it.1.known().is_none()) {
                of = as_node(
                    of,
                    &names[0],
                    &Vec::from_iter(functions.iter().map(|it| it.0)),
                );
            }
            let widths = declared.iter().filter_map(|it| match it.1 {
                Declared::Known(known, most) if known.base == Base::Integer => Some(*most),
                _ => None,
            });
            self.parameters.push(Parameter {
                names,
                of,
                most: widths
                    .chain(of.is_node().then_some(i32::MAX.into()))
                    .min()
                    .unwrap_or(MOST_INTEGER),
                routine: self.routines.len(),
                seen: Vec::from_iter(seen.into_iter().cloned()),
            });
        }
        let declared = Vec::from_iter(functions.iter().map(|it| (it.0, &it.1.result)));
        let seen = Vec::from_iter(calls.iter().filter_map(|it| it.1));
        let is_undeclared = declared.iter().all(|it| it.1.known().is_none());
        self.routines.push(Routine {
            name,
            result: agreed_type(&declared, &seen),
            is_void: declared.iter().any(|it| *it.1 == Declared::Void)
                || (is_undeclared && !seen.is_empty() && seen.iter().all(|it| it.is_null())),
            is_narrow: (declared.iter()).any(|it| {
                matches!(it.1, Declared::Known(of, most) if of.base == Base::Integer && *most == i32::MAX.into())
            }),
        });
        Ok(())
    }

    /// Each with its place among all parameters.
    pub fn parameters_of(
        &self,
        routine: usize,
    ) -> impl Iterator<Item = (usize, &Parameter)> + Clone {
        (self.parameters.iter().enumerate()).filter(move |it| it.1.routine == routine)
    }

    /// The calls that these values stand for, or why they are none.
    pub fn calls(&self, written: &Written) -> Result<Calls, String> {
        if !self.is_class {
            let mut written = written.clone();
            sort_by_name(&mut written, |name| {
                let has_it = |it: &Parameter| it.names.iter().any(|it| plain_name(it) == name);
                self.parameters.iter().position(has_it)
            });
            return Ok(vec![
                self.call(0, Vec::from_iter(written.into_iter().map(|it| it.1)))?,
            ]);
        }
        let calls = as_class_calls(written)
            .ok_or("it needs a list of names and a list of as many lists")?;
        let each = calls.into_iter().enumerate().map(|(at, (name, values))| {
            let routine = self.routines.iter().position(|it| it.name == name);
            let routine = routine.filter(|&it| (it == 0) == (at == 0));
            self.call(
                routine.ok_or(format!("{name} cannot be called there"))?,
                values.clone(),
            )
        });
        each.collect()
    }

    fn call(&self, routine: usize, mut values: Vec<Value>) -> Result<(usize, Vec<Value>), String> {
        let count = self.parameters_of(routine).count();
        if values.len() != count {
            return Err(format!(
                "it has {} values for {count} parameters",
                values.len()
            ));
        }
        for ((_, parameter), value) in self.parameters_of(routine).zip(&mut values) {
            // A table may leave the quotes out.
            if parameter.of == Type::TEXT && value.is_number() {
                *value = value.to_string().into();
            }
            if !parameter.of.fits(value) {
                return Err(format!(
                    "{} is not of its declared type",
                    parameter.names[0]
                ));
            }
        }
        Ok((routine, values))
    }

    /// How one source's functions are called. `is_prefix` is as in an `Example`.
    pub fn plan<'a>(
        &'a self,
        functions: &[Option<&'a Function>],
        is_prefix: bool,
        is_leetcode: bool,
    ) -> Plan<'a> {
        let changed = (self.parameters.iter()).position(|it| it.of.depth > 0 || it.of.is_node());
        let call = |(at, (routine, function)): (usize, (&'a Routine, &Option<&'a Function>))| {
            let own = function.map_or(&Declared::Unknown, |it| &it.result);
            let is_in_place =
                *own == Declared::Void || (*own == Declared::Unknown && routine.is_void);
            let is_truth = is_leetcode && routine.result == Some(Type::new(Base::Boolean, 0));
            let shown = match changed {
                _ if self.is_class && (at == 0 || routine.is_void) => Shown::Nothing,
                Some(_) if is_prefix && !self.is_class => Shown::ResultAndArgument,
                Some(_) if is_in_place => Shown::Argument,
                _ if *own == Declared::Void => Shown::Nothing,
                _ if is_truth => Shown::Truth,
                _ => Shown::Result,
            };
            Call {
                name: &routine.name,
                function: *function,
                types: Vec::from_iter(self.parameters_of(at).map(|it| it.1.of)),
                shown,
                changed: changed.unwrap_or(0),
            }
        };
        Plan {
            is_class: self.is_class,
            calls: Vec::from_iter(self.routines.iter().zip(functions).enumerate().map(call)),
            is_leetcode,
        }
    }
}
