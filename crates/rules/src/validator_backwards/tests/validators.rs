//! The validators. Each has sizes at which its check is never met by luck.

use std::collections::HashSet;

/// Macros, so that each use is a reading call of its own.
pub(super) const PRELUDE: &str = r#"
using namespace std;
#define INT(low, high) inf.readInt(low, high)
#define SP inf.readSpace();
#define NL inf.readEoln();
#define REP(count) for (int i = 0; i < (count); i++)
#define ROOTS vector<int> up(n + 1); auto root = [&](int v) { while (up[v]) v = up[v]; return v; };
"#;

pub(super) struct Case {
    pub rule: &'static str,
    pub source: String,
    pub sample: Option<&'static str>,
    pub runs_a_draw: u64,
    /// Must hold of some drawn input.
    pub is_wanted: fn(&str) -> bool,
}

pub(super) fn case(rule: &'static str, source: &str, is_wanted: fn(&str) -> bool) -> Case {
    Case {
        rule,
        source: source.into(),
        sample: None,
        runs_a_draw: 2,
        is_wanted,
    }
}

/// Whether an input begins so, and has at least this many different tokens.
fn varied(text: &str, start: &str, tokens: usize) -> bool {
    text.starts_with(start) && HashSet::<_>::from_iter(text.split_whitespace()).len() >= tokens
}

/// 200 rows of `a b c`.
fn rows(rule: &'static str, check: &str) -> Case {
    let source = format!(
        "int n = INT(1, 200); NL REP(n) {{ int a = INT(0, 999); SP int b = INT(0, 999); SP
         int c = INT(0, 999); NL ensure({check}); }}"
    );
    case(rule, &source, |it| varied(it, "200\n", 100))
}

/// 200 values, each checked when it has been read.
fn values(rule: &'static str, check: &str) -> Case {
    let source =
        format!("int n = INT(1, 200); NL REP(n) {{ int a = INT(-999, 999); NL {check}; }}");
    case(rule, &source, |it| varied(it, "200\n", 8))
}

/// A list `a` of 200, checked as a whole.
fn list(rule: &'static str, range: &str, check: &str) -> Case {
    let source = format!("int n = INT(2, 200); NL auto a = inf.readInts(n, {range}); NL {check};");
    case(rule, &source, |it| varied(it, "200\n", 50))
}

/// 60 vertices and up to `most` edges, each checked by `each` and then all by `all`.
fn graph(rule: &'static str, most: u32, each: &str, all: &str) -> Case {
    let source = format!(
        "int n = INT(2, 60); SP int m = INT(1, {most}); NL set<pair<int, int>> e; ROOTS
         REP(m) {{ int u = INT(1, n); SP int v = INT(1, n); NL {each};
         if (root(u) != root(v)) up[root(u)] = root(v); }} {all};"
    );
    case(rule, &source, |it| {
        varied(it, "60 ", 50) && it.lines().count() >= 60
    })
}

/// A square `g` of 30 rows of digits.
fn grid(rule: &'static str, check: &str) -> Case {
    let source = format!(
        "int n = INT(3, 30); NL vector<vector<int>> g; REP(n) {{ g.push_back(inf.readInts(n, 0, 3)); NL }}
         int twos = 0; REP(n * n) twos += g[i / n][i % n] == 2;
         REP(n * n) {{ int r = i / n, c = i % n; ensure({check}); }}"
    );
    case(rule, &source, |it| {
        varied(it, "30\n", 4) && it.matches('1').count() > 50
    })
}

/// A word `s` of up to 200 letters.
fn word(rule: &'static str, letters: &str, check: &str) -> Case {
    let source = format!("string s = inf.readToken(\"[{letters}]{{1,200}}\"); NL {check};");
    case(rule, &source, |it| {
        it.len() == 201 && HashSet::<_>::from_iter(it.chars()).len() > 2
    })
}

/// An input that no count ends is read once more, to be sure of its end.
fn reread(case: Case) -> Case {
    let runs_a_draw = 3;
    Case {
        runs_a_draw,
        ..case
    }
}

fn costly(case: Case) -> Case {
    let runs_a_draw = 8;
    Case {
        runs_a_draw,
        ..case
    }
}

#[rustfmt::skip]
pub(super) fn cases() -> Vec<Case> {
    let grid_by_hand = "int n = INT(1, 30); SP int m = INT(1, 40); NL int starts = 0; REP(n) {
        string row = inf.readLine(); ensure((int) row.size() == m);
        for (char c : row) { ensure(c == '.' || c == '#' || c == 'S'); starts += c == 'S'; } }
        ensure(starts == 1);";
    let has_walls = |it: &str| it.starts_with("30 40\n") && it.contains('#');
    vec![
        // Counts and endings.
        Case { runs_a_draw: 1, ..case("a count", "int n = INT(1, 3000); NL inf.readInts(n, -9, 1e9); NL",
            |it| it.starts_with("3000\n1000000000 1000000000 ")) },
        Case { runs_a_draw: 1, ..case("packed cases", "int t = INT(1, 50); NL REP(t) { int n = INT(1, 99); NL inf.readInts(n, 1, n); NL }",
            |it| it.starts_with("50\n") && it.len() < 1000) },
        case("a sum over cases", "int t = INT(1, 20), sum = 0; NL REP(t) { int n = INT(1, 5000); NL ensure((sum += n) <= 5000);
            inf.readToken(format(\"[ab]{%d}\", n)); NL }", |it| it.starts_with("1\n5000\n")),
        case("two lists of one call", "int n = INT(1, 900); SP int m = INT(1, 800); NL for (int len : {n, m}) { inf.readInts(len, 1, 99); NL }",
            |it| it.starts_with("900 800\n")),
        reread(case("a sentinel", "for (int cases = 0;; cases++) { int a = INT(0, 1000); SP int b = INT(0, 1000); NL
            if (a == 0 && b == 0) break; ensure(a > 0 && b > 0 && cases < 300); }", |it| it.lines().count() > 20)),
        reread(case("a sentinel in its own range", "int cases = 0; while (int n = INT(0, 1000)) { NL cases++; ensure(n >= 6 && n % 2 == 0); }
            NL ensure(1 <= cases && cases <= 500);", |it| it.lines().count() == 501)),
        reread(case("the end of the file", "for (int cases = 1; !inf.eof(); cases++) { inf.readToken(\"push|pop|[1-9][0-9]{0,2}\"); NL ensure(cases <= 250); }",
            |it| it.lines().count() == 250)),
        case("a number with no limit", "inf.readToken(\"[1-9][0-9]*\"); NL", |it| it.len() == 10),
        case("a count below a product", "int n = INT(1, 20); SP int m = INT(1, 20); SP int k = INT(1, 9999); NL ensure(k <= n * m);
            inf.readInts(k, 1, 99); NL", |it| it.starts_with("20 20 400\n")),
        // Free text.
        case("letters from the source", grid_by_hand, has_walls),
        Case { sample: Some("2 3\n.S#\n#..\n"), ..case("letters from a sample", grid_by_hand, has_walls) },
        case("a lone literal", "string s = inf.readToken(); NL ensure(2 <= s.size() && s.size() <= 50);
            ensure(s.find_first_not_of(\"()<>\") == string::npos);", |it| it.len() == 51),
        case("keywords", "int n = INT(1, 50); NL REP(n) { string op = inf.readToken();
            if (op == \"push\") { SP INT(1, 99); }
            else ensuref(op == \"pop\" || op == \"top\", \"unknown\");
            NL }", |it| ["push ", "pop\n", "top\n"].iter().all(|word| it.contains(word))),
        costly(case("std::cin", "int n = INT(1, 50); NL REP(n) { string s; getline(cin, s); ensure(s == \"a\" || s == \"b\"); }",
            |it| varied(it, "50\n", 3))),
        // Between values.
        rows("less", "a < b"),
        rows("greater", "b > c"),
        rows("equal", "b == c"),
        rows("different", "a != b"),
        rows("at most half", "2 * b <= a"),
        case("within a range's length", "int n = INT(1, 99); SP int q = INT(1, 200); NL REP(q) { int l = INT(1, n); SP int r = INT(1, n); SP
            int k = INT(1, n); NL ensure(l <= r); ensure(k <= r - l + 1); }",
            |it| it.starts_with("99 200\n") && it.lines().filter(|it| !it.ends_with(" 1")).count() > 50),
        // One value.
        values("a narrower range", "ensure(-50 <= a && a <= 70)"),
        values("a remainder", "ensure(a % 5 == 0)"),
        values("not zero", "ensure(a != 0)"),
        values("prime", "bool is = a > 1; for (int d = 2; d < a; d++) is &= a % d != 0; ensure(is)"),
        values("a power of two", "ensure(a > 0 && !(a & (a - 1)))"),
        // Lists.
        list("distinct", "1, 999", "ensure((int) set<int>(a.begin(), a.end()).size() == n)"),
        list("a permutation", "1, n", "ensure((int) set<int>(a.begin(), a.end()).size() == n)"),
        list("rising", "1, 999", "REP(n - 1) ensure(a[i] < a[i + 1])"),
        list("falling", "1, 999", "REP(n - 1) ensure(a[i] >= a[i + 1])"),
        list("parents", "0, n", "REP(n) ensure(a[i] <= i && (a[i] > 0) == (i > 0))"),
        list("a fixed first", "0, 999", "ensure(a[0] == 0)"),
        list("a fixed last", "0, 999", "ensure(a[n - 1] == 999)"),
        word("balanced", "()", "int depth = 0; for (char c : s) ensure((depth += c == '(' ? 1 : -1) >= 0); ensure(!depth)"),
        word("no leading zero", "0-9", "ensure(s.size() == 1 || s[0] != '0')"),
        case("distinct words", "int n = INT(1, 200); NL set<string> all; REP(n) { ensure(all.insert(inf.readToken(\"[a-c]{1,9}\")).second); NL }",
            |it| it.starts_with("200\n")),
        case("distinct in each line", "int n = INT(1, 50); NL REP(n) { auto a = inf.readInts(8, 1, 9); NL ensure(set<int>(a.begin(), a.end()).size() == 8); }",
            |it| it.starts_with("50\n")),
        case("fixed ends of each row", "int n = INT(1, 30); SP int m = INT(5, 40); NL REP(n) { string s = inf.readLine(\"[.x]{1,40}\");
            ensure((int) s.size() == m); ensure(s[0] == '.'); ensure(s[m - 1] == '.'); }",
            |it| it.starts_with("30 40\n") && it.matches('x').count() > 200),
        // Pairs.
        graph("distinct pairs", 500, "ensure(e.insert({u, v}).second)", ""),
        graph("a simple graph", 500, "ensure(u != v); ensure(e.insert(minmax(u, v)).second)", ""),
        case("no loops, but parallel edges", "int n = INT(1, 9); SP int m = INT(0, 200); NL REP(m) { int u = INT(1, n); SP int v = INT(1, n); NL ensure(u != v); }",
            |it| it.starts_with("9 200\n")),
        graph("a connected graph", 70, "", "REP(n) ensure(root(i + 1) == root(1))"),
        case("a weight is no vertex", "int n = INT(2, 60); SP int m = INT(1, 500); NL set<pair<int, int>> e; ROOTS
            REP(m) { int u = INT(1, n); SP int v = INT(1, n); SP INT(1, 999); NL ensure(u != v); e.insert(minmax(u, v));
            if (root(u) != root(v)) up[root(u)] = root(v); } ensure((int) e.size() == m); REP(n) ensure(root(i + 1) == root(1));",
            |it| it.starts_with("60 500\n")),
        graph("a forest", 70, "ensure(root(u) != root(v))", ""),
        graph("an acyclic graph", 200, "e.insert({u, v})", "vector<int> depth(n + 1);
            REP(n) for (auto [u, v] : e) depth[v] = max(depth[v], depth[u] + 1); REP(n) ensure(depth[i + 1] < n)"),
        case("rising edges form a path", "int n = INT(2, 60); SP int m = INT(1, 200); NL REP(m) { int u = INT(1, n); SP int v = INT(1, n); NL ensure(u < v); }",
            |it| (1..60).all(|from| it.contains(&format!("\n{from} {}\n", from + 1)))),
        case("a tree", "int n = INT(2, 200); NL ROOTS REP(n - 1) { int u = INT(1, n); SP int v = INT(1, n); NL
            ensure(root(u) != root(v)); if (root(u) != root(v)) up[root(u)] = root(v); }", |it| it.starts_with("200\n")),
        // Grids.
        grid("one start", "twos == 1"),
        grid("a border", "(r % (n - 1) && c % (n - 1)) || !g[r][c]"),
        grid("a diagonal", "r != c || !g[r][c]"),
        grid("symmetry", "g[r][c] == g[c][r]"),
        // No rule fits.
        costly(case("a history", "int q = INT(1, 2000), held = 0; NL REP(q) { int kind = INT(0, 2);
            if (kind == 1) ensure(held-- > 0); else { SP INT(1, 1000); held += kind == 0; } NL }",
            |it| it.matches("\n0 ").count() > 300 && it.matches("\n2 ").count() > 300)),
        // Decimals.
        case("vast decimals", "inf.readStrictDoubles(3, -1e30, 1e30, 0, 20); NL",
            |it| it.starts_with("1000000000000000000000000000000")),
        case("tiny decimals", "inf.readDoubles(3, 1e-12, 5e-11); NL", |it| it.starts_with("0.000000000050 ")),
    ]
}
