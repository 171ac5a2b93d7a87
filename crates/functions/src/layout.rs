//! A case as plain text, which the rules draw and shrink, and its translation to and from JSON.
//!
//! Each slot takes a line or several. A list of numbers or letters is one line. A tree is two: the
//! depths of its nodes from left to right, and their values. Each subtree's root is its last node
//! of the least depth, so any numbers make a tree, and removing a node leaves one.

use std::fmt::Write;

use serde_json::Value;

use crate::signature::{Calls, Signature};
use crate::types::{Base, Type, at_level, length_of};

/// Stands for a space in a string, since the rules keep real ones single and off a line's ends.
pub const SPACE: char = '\x7f';

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    /// Of a parameter, at this level. Below the first, all its lists there have that length, and
    /// `least` stands in where it has none.
    Length {
        parameter: usize,
        level: usize,
        least: usize,
    },
    Value {
        parameter: usize,
        style: Style,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Plain,
    /// Its strings have real spaces.
    Spaced,
    /// Its rows of numbers differ in length, so a line before each gives that.
    Jagged,
}

#[derive(Debug)]
pub struct Layout {
    pub signature: Signature,
    /// For each routine. A class's text has the constructor's, the number of calls, and then each
    /// call's name and slots.
    pub slots: Vec<Vec<Slot>>,
}

fn write_tree(values: &[Value], text: &mut String) {
    let mut children = vec![[None; 2]; values.len()];
    let mut next = 1..values.len();
    for parent in (0..values.len()).filter(|&at| !values[at].is_null()) {
        children[parent] =
            [next.next(), next.next()].map(|it| it.filter(|&at| !values[at].is_null()));
    }
    let (mut depths, mut in_order, mut above) = (Vec::new(), Vec::new(), Vec::new());
    let mut current = (values.first().filter(|it| !it.is_null())).map(|_| (0, 0));
    loop {
        while let Some((node, depth)) = current {
            above.push((node, depth));
            current = children[node][0].map(|left| (left, depth + 1));
        }
        let Some((node, depth)) = above.pop() else {
            break;
        };
        depths.push(usize::to_string(&depth));
        in_order.push(values[node].to_string());
        current = children[node][1].map(|right| (right, depth + 1));
    }
    let _ = writeln!(text, "{}\n{}", depths.join(" "), in_order.join(" "));
}

fn read_tree(depths: &str, values: &str) -> String {
    let depths = depths
        .split_whitespace()
        .map(|it| it.parse::<u64>().unwrap_or(0));
    let nodes = Vec::from_iter(depths.zip(values.split_whitespace()));
    let (mut children, mut right_edge) = (vec![[None; 2]; nodes.len()], Vec::<usize>::new());
    for (node, &(depth, _)) in nodes.iter().enumerate() {
        while let Some(lower) = right_edge.pop_if(|it| nodes[*it].0 >= depth) {
            children[node][0] = Some(lower);
        }
        if let Some(&parent) = right_edge.last() {
            children[parent][1] = Some(node);
        }
        right_edge.push(node);
    }
    let (mut queue, mut words) = (vec![right_edge.first().copied()], Vec::new());
    while let Some(&node) = queue.get(words.len()) {
        words.push(node.map_or("null", |it| nodes[it].1));
        queue.extend(node.into_iter().flat_map(|it| children[it]));
    }
    while words.pop_if(|it| *it == "null").is_some() {}
    format!("[{}]", words.join(","))
}

fn write_value(of: Type, value: &Value, style: Style, text: &mut String) {
    let word = |value: &Value| match value {
        Value::String(text) if style == Style::Spaced => text.clone(),
        Value::String(text) => text.replace(' ', &SPACE.to_string()),
        Value::Bool(it) => u8::from(*it).to_string(),
        _ if of.base == Base::Float => format!("{:.5}", value.as_f64().unwrap_or_default()),
        _ => value.to_string(),
    };
    let items = value
        .as_array()
        .map_or(std::slice::from_ref(value), |it| it);
    if of.levels() > 1 && of.depth > 0 {
        for item in items {
            if of.levels() > 2 || style == Style::Jagged {
                let _ = writeln!(text, "{}", length_of(item));
            }
            write_value(of.element(), item, style, text);
        }
    } else if of.base == Base::Tree {
        write_tree(items, text);
    } else {
        let between = if of.has_letters() { "" } else { " " };
        let _ = writeln!(
            text,
            "{}",
            Vec::from_iter(items.iter().map(word)).join(between)
        );
    }
}

fn quote(letters: impl Iterator<Item = char>, json: &mut String) {
    json.push('"');
    for letter in letters {
        match letter {
            '"' | '\\' => json.extend(['\\', letter]),
            SPACE => json.push(' '),
            '\0'..' ' => _ = write!(json, "\\u{:04x}", u32::from(letter)),
            _ => json.push(letter),
        }
    }
    json.push('"');
}

fn list<T>(
    items: impl Iterator<Item = T>,
    json: &mut String,
    mut write: impl FnMut(T, &mut String),
) {
    json.push('[');
    for (at, item) in items.enumerate() {
        json.extend((at > 0).then_some(','));
        write(item, json);
    }
    json.push(']');
}

/// Takes any text: what is missing is empty.
struct Lines<'a> {
    lines: std::str::Lines<'a>,
    most: usize,
}

impl<'a> Lines<'a> {
    fn line(&mut self) -> &'a str {
        self.lines.next().unwrap_or_default()
    }

    fn count(&mut self) -> usize {
        self.line().trim().parse().unwrap_or(0).min(self.most)
    }

    fn value(&mut self, of: Type, style: Style, count: usize, json: &mut String) {
        if of.levels() > 1 && of.depth > 0 {
            return list(0..count, json, |_, json| {
                let is_counted = of.levels() > 2 || style == Style::Jagged;
                let count = if is_counted { self.count() } else { 0 };
                self.value(of.element(), style, count, json);
            });
        }
        let line = self.line();
        let word = |word: &str, json: &mut String| match (of.base, word) {
            (Base::Boolean, "0") => *json += "false",
            (Base::Boolean, _) => *json += "true",
            _ => *json += word,
        };
        match (of.base, of.levels()) {
            (Base::Tree, _) => *json += &read_tree(line, self.line()),
            (Base::Text, _) | (Base::Letter, 0) => quote(line.chars(), json),
            (Base::Letter, _) => list(line.chars(), json, |it, json| quote([it].into_iter(), json)),
            (_, 0) => word(line.trim(), json),
            _ => list(line.split_ascii_whitespace(), json, word),
        }
    }
}

impl Layout {
    pub fn text_of(&self, calls: &Calls) -> Vec<u8> {
        let (signature, mut text) = (&self.signature, String::new());
        for (routine, values) in calls {
            if *routine > 0 {
                let _ = writeln!(text, "{}", signature.routines[*routine].name);
            }
            let first = signature
                .parameters_of(*routine)
                .next()
                .map_or(0, |it| it.0);
            for slot in &self.slots[*routine] {
                match *slot {
                    Slot::Length {
                        parameter,
                        level,
                        least,
                    } => {
                        let lists = at_level(&values[parameter - first], level);
                        let _ =
                            writeln!(text, "{}", lists.first().map_or(least, |it| length_of(it)));
                    }
                    Slot::Value { parameter, style } => {
                        let of = signature.parameters[parameter].of;
                        write_value(of, &values[parameter - first], style, &mut text);
                    }
                }
            }
            if *routine == 0 && signature.is_class {
                let _ = writeln!(text, "{}", calls.len() - 1);
            }
        }
        text.into_bytes()
    }

    fn arguments(&self, routine: usize, lines: &mut Lines<'_>) -> Vec<String> {
        let own = self.signature.parameters_of(routine);
        let first = own.clone().next().map_or(0, |it| it.0);
        let mut values = vec![(0, String::new()); own.count()];
        for slot in &self.slots[routine] {
            match *slot {
                Slot::Length {
                    parameter,
                    level: 0,
                    ..
                } => values[parameter - first].0 = lines.count(),
                Slot::Length { .. } => _ = lines.line(),
                Slot::Value { parameter, style } => {
                    let (count, json) = &mut values[parameter - first];
                    lines.value(self.signature.parameters[parameter].of, style, *count, json);
                }
            }
        }
        Vec::from_iter(values.into_iter().map(|it| it.1))
    }

    /// As JSON: a function's arguments, or the names and the arguments of the calls on a class.
    pub fn values(&self, case: &[u8]) -> Vec<String> {
        let text = String::from_utf8_lossy(case);
        let lines = &mut Lines {
            lines: text.lines(),
            most: text.len(),
        };
        let first = self.arguments(0, lines);
        if !self.signature.is_class {
            return first;
        }
        let routines = &self.signature.routines;
        let mut calls = vec![(0, first)];
        for _ in 0..lines.count() {
            let name = lines.line();
            let routine = routines.iter().position(|it| it.name == name);
            calls.extend(routine.map(|it| (it, self.arguments(it, lines))));
        }
        let (mut names, mut lists) = (String::new(), String::new());
        list(calls.iter(), &mut names, |it, json| {
            quote(routines[it.0].name.chars(), json)
        });
        list(calls.iter(), &mut lists, |it, json| {
            list(it.1.iter(), json, |it, json| *json += it)
        });
        vec![names, lists]
    }

    /// As the site's test box has them.
    pub fn as_lines(&self, case: &[u8]) -> String {
        self.values(case).join("\n") + "\n"
    }

    /// As the site's examples have them.
    pub fn as_example(&self, case: &[u8]) -> String {
        if self.signature.is_class {
            return self.as_lines(case);
        }
        let named = self.signature.parameters.iter().zip(self.values(case));
        Vec::from_iter(named.map(|(it, value)| format!("{} = {value}", it.names[0]))).join(", ")
            + "\n"
    }
}
