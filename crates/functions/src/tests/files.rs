//! The ways in which sites and tools save a problem.

use super::*;

#[test]
fn programmers_has_a_table_and_korean_bounds() {
    let statement = "### 문제 설명\n<table><tr><th>앞</th><th>표</th></tr></table><h5>제한 사항</h5><ul>\
        <li><code>s</code>의 길이는 1 이상 1,000 이하입니다.<ul><li><code>s</code>는 알파벳 소문자로만 이루어져 있습니다.</li></ul></li>\
        <li>2 ≤ <code>a</code>의 길이 ≤ 3</li><li>-5 ≤ <code>a</code>의 원소 ≤ 10<sup>2</sup></li><li>n은 6,000 이하의 자연수입니다.</li></ul>\
        <h5>입출력 예</h5><table>\n<tr>\n<th>s</th>\n<th>a</th><th>n</th><th>result</th></tr>\n<tr><td>ab</td><td>[1, 2]</td><td>5,500</td><td>\"x\"</td></tr></table>";
    let problem = open_files("a.js", "function solution(s, a, n) {}", statement, "")
        .unwrap()
        .unwrap();
    check(
        &problem,
        &[
            r#"+"z" [100,-5] 1"#,
            r#"-"Z" [1,1] 1"#,
            r#"-"z" [101,1] 1"#,
            r#"-"z" [1,1] 0"#,
        ],
    );
    assert_eq!(
        problem.as_example(&problem.examples[0].0),
        "s = \"ab\", a = [1,2], n = 5500\n"
    );
    assert_eq!(problem.examples[0].1.as_deref(), Some(&b"\"x\"\n"[..]));
}

#[test]
fn a_chinese_statement_may_be_in_the_head_comment() {
    let source = "//示例 1：\n//输入：s = \"ab\"\n//输出：2\n//\n// 提示：\n// 1 <= s.length <= 10⁵\n// s 仅由小写英文字母组成\n// Related Topics 字符串\n\
        public class Wrapper {\n//leetcode submit region begin\nclass Solution { public int f(String s) { return 0; } }\n//leetcode submit region end\n}\n";
    check(
        &open_files("Wrapper.java", source, "", "").unwrap().unwrap(),
        &[r#"+"z""#, r#"-"1""#],
    );
}

#[test]
fn a_class_is_a_list_of_calls() {
    let statement = "- `void put(int key)` keeps it.\n- `int size()` counts.\n\nExample 1:\nInput\n[\"Bag\",\"put\"]\n[[2],[1]]\nOutput\n[null,null]\n\n\
        Constraints:\n- 1 <= most <= 5\n- 0 <= key < most\n- At most 3 calls will be made to `put` and `size`.\n";
    let source = "struct Bag {} impl Bag { fn new(most: i32) -> Self {} fn put(&mut self, k: i32) {} fn size(&self) -> i32 {} }";
    let problem = open_files("a.rs", source, statement, "").unwrap().unwrap();
    check(
        &problem,
        &[
            r#"+["Bag","size","put"] [[1],[],[0]]"#,
            r#"-["Bag","put"] [[1],[1]]"#,
        ],
    );
    assert!(problem.case_of(br#"["put"] [[1]]"#, "").is_err());
}

#[test]
fn the_entry_is_told_from_its_helpers() {
    let statement = "Example 1:\nInput: n = 1\nOutput: 1\n";
    for (file, source) in [
        (
            "a.py",
            "class Solution:\n  def go(self, n): pass\n  def f(self, n: int): return self.go(n)\n",
        ),
        (
            "a.java",
            "class Solution { int go(int n) {} public int f(int n) { return go(n); } public int g(int n, int m) {} }",
        ),
        (
            "a.cpp",
            "int go(int n) {} class Solution { int h(int n) {} public: const vector<int>& f(const int& n) {} };",
        ),
        (
            "a.js",
            "const go = n => n;\n/** @param {number} n */\nvar f = function (n) { return go(n); };",
        ),
        (
            "a.rs",
            "impl Solution { fn go(n: i32) {} pub fn f(mut n: i32) -> i32 {} }",
        ),
    ] {
        assert_eq!(
            open_files(file, source, statement, "")
                .unwrap()
                .unwrap()
                .name,
            "f",
            "{file}"
        );
    }
}

#[test]
fn what_cannot_be_called_is_refused_by_name() {
    let refusal = |parameters, input| {
        open_with(parameters, "", input, "", "")
            .unwrap_err()
            .to_string()
    };
    assert!(refusal("root: 'Node'", "root = [1]").contains("a Node"));
    assert!(refusal("head: ListNode", "head = [1], pos = 0").contains("`head = [1], pos = 0`"));
    assert!(
        refusal("root: TreeNode, p: TreeNode", "root = [1], p = 1")
            .contains("p is not of its declared type")
    );
    let broken = open_files(
        "a.py",
        "class Solution:\n  def f(self, n)\n    return 1\n",
        "",
        "",
    );
    assert!(matches!(broken, Err(FunctionError::Syntax { .. })));
    let queue = "/** @param {number} n */ var f = n => new MinPriorityQueue();";
    assert!(
        open_files("a.js", queue, "", "")
            .unwrap_err()
            .to_string()
            .contains("MinPriorityQueue")
    );
}

#[test]
fn a_program_is_no_function() {
    let folder = tempfile::tempdir().unwrap();
    for (file, source, is_function) in [
        (
            "a.py",
            "def solution(n):\n  return n\nprint(solution(int(input())))",
            false,
        ),
        (
            "b.py",
            "def solution(n):\n  return n\nprint(solution(3))",
            true,
        ),
        ("c.py", "def f(n):\n  return n\nprint(f(3))", false),
        (
            "a.java",
            "class Solution { static int f(int n) {} public static void main(String[] a) { new Scanner(System.in); } }",
            false,
        ),
        (
            "a.cpp",
            "// @lc code=start\nclass Solution { public: int f(int n) {} };\n// @lc code=end\nint main() { cin >> n; }",
            true,
        ),
    ] {
        fs::write(folder.path().join(file), source).unwrap();
        assert_eq!(
            is_function_style(&folder.path().join(file)),
            is_function,
            "{file}"
        );
    }
}

#[test]
fn order_and_rounding_are_free_only_where_the_statement_says() {
    let same = |problem: &FunctionProblem, [one, other]: [&str; 2]| {
        problem.are_same(one.as_bytes(), other.as_bytes())
    };
    let with = |story| open("nums", story, "nums = [1]", LIST);
    let (outer, inner) = (["[[1,2],[3]]", "[[3], [1,2]]"], ["[[1,2]]", "[[2,1]]"]);
    for (story, expected) in [
        ("", [false, false]),
        ("Return all the paths.", [true, false]),
        ("Return all the paths, sorted.", [false, false]),
        ("Return the paths in any order.", [true, false]),
        ("Return the subsets in any order.", [true, true]),
    ] {
        assert_eq!(
            [outer, inner].map(|it| same(&with(story), it)),
            expected,
            "{story}"
        );
    }
    assert!(
        same(&with(""), ["[3]", "[3.0]"])
            && !same(&with(""), ["9007199254740993", "9007199254740992"])
    );
    let real = open_files(
        "a.py",
        "def solution(n): pass",
        "Input: n = 1\nOutput: 0.50000",
        "",
    )
    .unwrap()
    .unwrap();
    assert!(same(&real, ["0.33333", "0.333333333"]) && !same(&real, ["0.333", "0.3333"]));
}

/// `+` marks a story, or an explanation, by which the first result is not the only right one.
#[test]
fn an_example_may_be_only_one_of_the_right_answers() {
    let table = r#"
        + [1,2] | If there are several answers, return any of them. |
        + [1,2] | If multiple changes do that, any of them will be considered correct. |
        + [1,2] | Rearrange `n` such that no neighbours are equal. |
        + [1,2] | Return the cells in any order that keeps the nearer ones first. |
        + 2     | If there are multiple peaks, return the index to any of the peaks. |
        + [1,2] | | One possible answer is [1,2].
        + 2     | | It can return any free number.
        + 2     | | Either 2 or 3 is the nearest.
        - [1,2] | You may return the answer in any order. | [2,1] is also accepted.
        - [1,2] | If there are multiple answers, return the smallest. |
        - 2     | Return how many of them are even. | One possible solution takes two steps.
        - 2     | Any answer with an error below 10^-5 will be accepted. | "ab" is also a correct answer."#;
    for row in table.lines().skip(1) {
        let [output, story, aside] = [0, 1, 2].map(|at| row.split('|').nth(at).unwrap().trim());
        let (mark, output) = output.split_at(1);
        let statement =
            format!("{story}\nExample 1:\nInput: n = 1\nOutput: {output}\nExplanation: {aside}\n");
        let problem = open_files("a.py", "def solution(n): pass", &statement, "");
        assert_eq!(
            problem.unwrap().unwrap().several_answers.is_some(),
            mark == "+",
            "{row}"
        );
    }
}

#[test]
fn a_table_may_leave_out_the_quotes_of_digits() {
    let table = "입출력 예\n| n | result |\n|---|---|\n| 3 | 4 |\n";
    let with = |file, source| open_files(file, source, table, "").unwrap().unwrap();
    assert!(with("a.py", "def solution(n): pass").are_same(b"4", b"\"4\""));
    let typed = with("a.cpp", "string solution(int n) {}");
    assert_eq!(typed.examples[0].1.as_deref(), Some(&b"\"4\"\n"[..]));
}

#[test]
fn a_table_may_have_its_columns_in_another_order() {
    let table = "입출력 예\n| works | n | result |\n|---|---|---|\n| [1] | 3 | 4 |\n";
    let problem = open_files("a.js", "function solution(n, works) {}", table, "")
        .unwrap()
        .unwrap();
    assert_eq!(problem.as_lines(&problem.examples[0].0), "3\n[1]\n");
}
