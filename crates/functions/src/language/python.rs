//! Python.

use super::{Forms, Shown};
use crate::pattern::pattern;
use crate::source::{Dialect, Source};
use crate::types::{Base, MOST_INTEGER};

pub(super) const FORMS: Forms = Forms {
    dialect: Dialect {
        name: "python",
        grammar: || tree_sitter_python::LANGUAGE.into(),
        int_most: MOST_INTEGER,
        is_typed: false,
        unwritten_result: "",
        is_left_out: |kind, text| {
            kind == "future_import_statement" || pattern!(r"^if\W+__name__\s*==").is_match(text)
        },
        is_private: |_, name| name.starts_with('_'),
    },
    template: include_str!("../../drivers/driver.py"),
    prepare: |source| Ok([imports(source), source.text.clone()]),
    argument: |name, _, of| {
        let value = match of.base {
            Base::Linked => format!("_to_linked(take(), {})", of.depth),
            Base::Tree => format!("_to_tree(take(), {})", of.depth),
            _ => "take()".into(),
        };
        [format!("{name} = {value}; "), name.into()]
    },
    objects: ["@owner().", "made."],
    making: "None; made = @class(@arguments)",
    showing: |call| match call.shown {
        Shown::Result => "result = @call",
        Shown::Truth => "result = not not @call",
        Shown::Nothing => "result = @call; result = None",
        Shown::Argument => "result = @call; result = @changed if result is None else result",
        Shown::ResultAndArgument => "result = [@call, @changed]",
    },
    branch: "if name == @name: @body\n        ",
};

/// What LeetCode imports for a solution: each module, with the names that come from it.
const SUPPLIED: &str = "
    typing: Any Callable DefaultDict Deque Dict Generator Generic Iterable Iterator List NamedTuple Optional Sequence Set Tuple TypeVar Union
    collections: ChainMap Counter OrderedDict defaultdict deque namedtuple
    heapq: heapify heappop heappush heappushpop heapreplace merge nlargest nsmallest
    bisect: bisect_left bisect_right insort insort_left insort_right bisect
    functools: cache cached_property cmp_to_key lru_cache partial reduce total_ordering wraps
    itertools: accumulate chain combinations combinations_with_replacement compress count cycle dropwhile filterfalse groupby islice pairwise permutations product repeat starmap takewhile tee zip_longest
    math: acos asin atan atan2 ceil comb copysign cos degrees dist exp fabs factorial floor fmod fsum gcd hypot inf isclose isinf isqrt lcm log log10 log2 nan perm pi prod radians sin sqrt tan trunc
    operator: add and_ attrgetter eq floordiv ge gt iand ior itemgetter ixor le lt mul ne neg not_ or_ sub truediv xor
    string: ascii_letters ascii_lowercase ascii_uppercase digits punctuation
    random: choice choices randint randrange sample shuffle uniform
    copy: deepcopy
    sys: maxsize setrecursionlimit
    sortedcontainers: SortedDict SortedList SortedSet
    datetime:\n json:\n re:\n statistics:\n time:";

/// Every case runs the imports again, so a source gets only the names that it uses.
fn imports(source: &Source) -> String {
    let mut lines = String::new();
    // A name that only an annotation has is never looked up.
    let code = pattern!(r"(?m)^\s*def \w+\(self[^=]*?:\s*$").replace_all(&source.text, "");
    let before_dots = Vec::from_iter(pattern!(r"(\w+)\s*\.").captures_iter(&source.text));
    let is_needed = |name: &&str| source.lacks(name) && code.contains(*name);
    for (module, names) in SUPPLIED.lines().filter_map(|it| it.trim().split_once(':')) {
        let names = Vec::from_iter(names.split_whitespace().filter(is_needed));
        if !names.is_empty() {
            lines += &format!("from {module} import {}\n", names.join(", "));
        }
        if source.lacks(module) && before_dots.iter().any(|it| &it[1] == module) {
            lines += &format!("import {module}\n");
        }
    }
    lines
}
