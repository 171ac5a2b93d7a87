//! A `bits/stdc++.h` with only the headers that one source seems to use, for its draft.
//!
//! A name that is missing here costs only the draft, which then does not compile.

use std::collections::HashSet;

/// They take next to no time.
const ALWAYS: &str = "cassert cctype cfloat cinttypes climits cstdio cstdlib cstring ctime utility";

/// Each header with what it declares, beside the name that it is called by.
const HEADERS: &[(&str, &str)] = &[
    (
        "algorithm",
        "min max swap fill fill_n copy copy_n equal sort stable_sort partial_sort nth_element \
         is_sorted reverse rotate unique find find_if find_if_not count count_if lower_bound \
         upper_bound equal_range binary_search min_element max_element minmax minmax_element \
         next_permutation prev_permutation all_of any_of none_of for_each transform remove \
         remove_if replace replace_if merge inplace_merge includes set_union set_intersection \
         set_difference partition stable_partition partition_point shuffle random_shuffle clamp \
         make_heap push_heap pop_heap generate copy_if search mismatch adjacent_find __gcd __lg",
    ),
    ("any", ""),
    ("array", ""),
    ("bitset", ""),
    ("chrono", ""),
    (
        "cmath",
        "abs fabs sqrt sqrtl cbrt pow powl exp log log2 log10 logl sin cos tan asin acos atan \
         atan2 acosl atan2l hypot hypotl floor ceil round lround llround trunc fmod fmin fmax \
         fabsl isnan isinf M_PI INFINITY",
    ),
    ("complex", ""),
    ("deque", ""),
    ("forward_list", ""),
    ("fstream", "ifstream ofstream"),
    (
        "functional",
        "function greater less greater_equal less_equal plus minus multiplies bind ref hash",
    ),
    ("iomanip", "setprecision setw setfill"),
    (
        "iostream",
        "cin cout cerr clog ios ios_base istream ostream",
    ),
    (
        "iterator",
        "back_inserter inserter istream_iterator ostream_iterator",
    ),
    ("limits", "numeric_limits"),
    ("list", ""),
    ("map", "multimap"),
    ("memory", "unique_ptr shared_ptr make_unique make_shared"),
    (
        "numeric",
        "accumulate iota gcd lcm partial_sum inner_product adjacent_difference reduce",
    ),
    ("optional", ""),
    ("queue", "priority_queue"),
    (
        "random",
        "mt19937 mt19937_64 random_device default_random_engine uniform_int_distribution",
    ),
    ("regex", ""),
    ("set", "multiset"),
    ("sstream", "stringstream istringstream ostringstream"),
    ("stack", ""),
    ("stdexcept", "runtime_error logic_error invalid_argument"),
    ("string", "to_string string_view"),
    ("tuple", "tie make_tuple"),
    ("unordered_map", "unordered_multimap"),
    ("unordered_set", "unordered_multiset"),
    ("valarray", ""),
    ("variant", ""),
    ("vector", ""),
];

pub(super) fn for_source(source: &str) -> String {
    let code = source.lines().flat_map(|line| line.split("//").next());
    let words: HashSet<_> =
        (code.flat_map(|line| line.split(|it: char| !it.is_alphanumeric() && it != '_'))).collect();
    let used = HEADERS.iter().filter(|(header, names)| {
        words.contains(header) || names.split_whitespace().any(|it| words.contains(it))
    });
    (ALWAYS.split(' ').chain(used.map(|it| it.0)))
        .map(|header| format!("#include <{header}>\n"))
        .collect()
}
