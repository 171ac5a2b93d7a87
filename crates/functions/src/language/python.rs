//! Python.

use super::{Call, Driver, Plan, Shown, sections};
use crate::error::FunctionError;
use crate::pattern::{is_among, pattern};
use crate::source::{Dialect, Source};
use crate::types::{Base, MOST_INTEGER};

pub(super) const DIALECT: Dialect = Dialect {
    name: "python",
    grammar: || tree_sitter_python::LANGUAGE.into(),
    int_most: MOST_INTEGER,
    is_typed: false,
    unwritten_result: "",
    is_left_out: |kind, text| {
        kind == "future_import_statement" || pattern!(r"^if\W+__name__\s*==").is_match(text)
    },
    is_private: |_, name| name.starts_with('_'),
};

const TEMPLATE: &str = include_str!("../../drivers/driver.py");

/// What LeetCode imports for a solution. Every case runs the imports again, so a source gets only
/// the names that it uses.
const SUPPLIED: [(&str, &str); 13] = [
    (
        "typing",
        "Any Callable DefaultDict Deque Dict Generator Generic Iterable Iterator List NamedTuple Optional Sequence Set Tuple TypeVar Union",
    ),
    (
        "collections",
        "ChainMap Counter OrderedDict defaultdict deque namedtuple",
    ),
    (
        "heapq",
        "heapify heappop heappush heappushpop heapreplace merge nlargest nsmallest",
    ),
    (
        "bisect",
        "bisect_left bisect_right insort insort_left insort_right bisect",
    ),
    (
        "functools",
        "cache cached_property cmp_to_key lru_cache partial reduce total_ordering wraps",
    ),
    (
        "itertools",
        "accumulate chain combinations combinations_with_replacement compress count cycle dropwhile filterfalse groupby islice pairwise permutations product repeat starmap takewhile tee zip_longest",
    ),
    (
        "math",
        "acos asin atan atan2 ceil comb copysign cos degrees dist exp fabs factorial floor fmod fsum gcd hypot inf isclose isinf isqrt lcm log log10 log2 nan perm pi prod radians sin sqrt tan trunc",
    ),
    (
        "operator",
        "add and_ attrgetter eq floordiv ge gt iand ior itemgetter ixor le lt mul ne neg not_ or_ sub truediv xor",
    ),
    (
        "string",
        "ascii_letters ascii_lowercase ascii_uppercase digits punctuation",
    ),
    (
        "random",
        "choice choices randint randrange sample shuffle uniform",
    ),
    ("copy", "deepcopy"),
    ("sys", "maxsize setrecursionlimit"),
    ("sortedcontainers", "SortedDict SortedList SortedSet"),
];
const OTHER_MODULES: &str = "datetime json re statistics time";

fn imports(source: &Source) -> String {
    let mut lines = String::new();
    // A name that only an annotation has is never looked up.
    let code = pattern!(r"(?m)^\s*def \w+\(self[^=]*?:\s*$").replace_all(&source.text, "");
    let is_needed = |name: &&str| source.lacks(name) && code.contains(*name);
    for (module, names) in SUPPLIED {
        let names = Vec::from_iter(names.split(' ').filter(is_needed));
        if !names.is_empty() {
            lines += &format!("from {module} import {}\n", names.join(", "));
        }
    }
    let before_dots = pattern!(r"(\w+)\s*\.").captures_iter(&source.text);
    for name in std::collections::BTreeSet::from_iter(before_dots.map(|it| it.extract::<1>().1[0]))
    {
        let is_module = SUPPLIED.iter().any(|it| it.0 == name) || is_among(name, OTHER_MODULES);
        if is_module && source.lacks(name) {
            lines += &format!("import {name}\n");
        }
    }
    lines
}

/// The statements that make one call with the values in `values`, and leave its result in `result`.
fn statements(call: &Call<'_>, expression: &str) -> String {
    let mut lines = String::new();
    for (at, of) in call.types.iter().enumerate() {
        lines += &match of.base {
            Base::Linked => format!("a{at} = _to_linked(values[{at}], {}); ", of.depth),
            Base::Tree => format!("a{at} = _to_tree(values[{at}], {}); ", of.depth),
            _ => format!("a{at} = values[{at}]; "),
        };
    }
    let shown = match call.shown {
        Shown::Result if call.is_truth => "; result = not not result".into(),
        Shown::Result => String::new(),
        Shown::Nothing => "; result = None".into(),
        Shown::Argument(at) => format!("; result = a{at} if result is None else result"),
        Shown::ResultAndArgument(at) => format!("; result = [result, a{at}]"),
    };
    format!("{lines}result = {expression}{shown}")
}

pub(super) fn driver(source: &Source, plan: &Plan<'_>) -> Result<Driver, FunctionError> {
    let nodes = plan.node_sections(source);
    let mut before = format!("from __future__ import annotations\n{}", imports(source));
    if plan.is_leetcode {
        before += &sections(TEMPLATE, &["recursion"]);
    }
    before += &sections(TEMPLATE, &nodes);
    let first = &plan.calls[0];
    let (section, calls) = match plan.class {
        None => (
            "function",
            statements(first, &first.on_new_object(|it| format!("{it}()."))),
        ),
        Some(class) => {
            let making = format!("None; made = {class}({})", first.arguments());
            let mut calls = format!("if not results: {}", statements(first, &making));
            for call in &plan.calls[1..] {
                let expression = format!("made.{}({})", call.own_name(), call.arguments());
                let statements = statements(call, &expression);
                calls += &format!("\n        elif name == {:?}: {statements}", call.name);
            }
            ("class", calls)
        }
    };
    let after = sections(TEMPLATE, &["show", section]).replace("CALLS", &calls);
    Ok(Driver { before, after })
}
