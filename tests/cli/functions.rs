//! Solutions that are functions, as LeetCode and Programmers have them.

use serde_json::json;

use crate::common::{Desk, has};

const STATEMENT: &str = "<p>Return the largest of the first <code>k</code> numbers.</p>
<p><strong>Example 1:</strong></p>
<pre><strong>Input:</strong> nums = [4,1], k = 2\n<strong>Output:</strong> 4</pre>
<p><strong>Constraints:</strong></p>
<ul><li><code>1 &lt;= k &lt;= nums.length &lt;= 5</code></li><li><code>-9 &lt;= nums[i] &lt;= 9</code></li></ul>";
const STRESS: &str = "stress mine.py --reference brute.py --seed 1 --cases 200";

fn python(body: &str) -> String {
    format!(
        "class Solution:\n    def best(self, nums: List[int], k: int) -> int:\n        {body}\n"
    )
}

fn desk_with(body: &str) -> Desk {
    let desk = Desk::new();
    desk.write("README.md", STATEMENT)
        .write("mine.py", python(body))
        .write("brute.py", python("return max(nums[:k])"));
    desk
}

#[test]
fn a_finding_is_a_call_that_can_be_given_back() {
    if has("python3") {
        let desk = desk_with("print('hello'); return reduce(max, nums[:k], 0)");
        let found = desk.run(&format!("{STRESS} --json --save kept")).json();
        assert_eq!(found["arguments"], json!([[-1], 1]));
        assert_eq!(found["input"], "nums = [-1], k = 1\n");
        assert_eq!([&found["actual"], &found["stderr"]], ["0", "hello"]);
        desk.run(&format!("{STRESS} --case k=1,nums=[-3]"))
            .ends(1, &["nums = [-3], k = 1"]);
        desk.run(&format!("{STRESS} --case nums=[3],k=2"))
            .ends(2, &["--case"]);
        desk.run(&format!("{STRESS} --corpus kept --only corpus"))
            .ends(1, &["nums = [-1], k = 1"]);
        desk.run(&format!("{STRESS} --input nums[i]:0..9"))
            .ends(0, &[]);
    }
}

#[test]
fn an_unread_promise_accuses_no_one() {
    if has("python3") {
        let desk = desk_with("return nums[0]");
        let promise = "<li>The first number is the largest.</li></ul>";
        desk.write("README.md", STATEMENT.replace("</ul>", promise));
        desk.run(STRESS)
            .ends(4, &["Not read: \"The first number is the largest.\""]);
        desk.run(&format!("{STRESS} --case nums=[0,1],k=2"))
            .ends(4, &["Not read"]);
        desk.write(
            "brute.py",
            python("return exit(43) if nums[0] < max(nums) else nums[0]"),
        )
        .run(STRESS)
        .ends(4, &["refuses \"nums = [", "in constraints.txt.\n"]);
    }
}

#[test]
fn a_scan_needs_no_reference_and_gives_the_users_line() {
    if has("python3") {
        let desk = desk_with("return max(nums[0], nums[1])");
        desk.write("1000.py", python("return max(nums[:k])"));
        let texts = [
            "line 3: return max(nums[0], nums[1])",
            "1 passed, 1 failed, 1 skipped",
        ];
        desk.run("scan --seed 1 --cases 100").ends(1, &texts);
    }
}

#[test]
fn a_checker_and_a_program_read_a_value_a_line() {
    if has("python3") {
        let desk = desk_with("return max(nums[:k]) + 1");
        let checker = "import json, sys\nnums, k = map(json.loads, open(sys.argv[1]))\n\
            sys.exit(not 0 <= json.load(open(sys.argv[2])) - max(nums[:k]) <= 1)";
        desk.write("check.py", checker).write(
            "brute.py",
            "import json\nprint(max(json.loads(input())[:int(input())]))",
        );
        desk.run(STRESS).ends(1, &["got       5"]);
        desk.write("other.py", "print(int(input()))")
            .run("stress other.py --reference mine.py --checker check.py --cases 5")
            .ends(4, &["a JSON value a line"]);
        desk.run(&format!("{STRESS} --checker check.py"))
            .ends(0, &[]);
    }
}

/// Each kind of value goes in and comes back, through a class, in every language.
#[test]
fn every_driver_passes_every_type() {
    let statement = r#"Example 1:
Input
["Echo","text","grid","tree","list","real","clear","rows"]
[[9007199254740991],[" a\"\\,]"],[[["x","]"],[]]],[[1,null,-2,3]],[[4,5]],[0.25,true],[],[[[-1,2],[]]]]
Output
[null," a\"\\,]",[["x","]"],[]],[1,null,-2,3],[5],0.25000,null,[[-1,2],[]]]"#;
    let sources = [
        (
            "python3",
            "a.py",
            "class Echo:\n def __init__(self, n: int): pass\n def text(self, s: str): return s\n def grid(self, g): return g\n \
            def tree(self, t: TreeNode): return t\n def list(self, l: ListNode): return l.next\n def real(self, x: float, b: bool): return x * b\n def clear(self): return 1\n def rows(self, r): return r",
        ),
        (
            "node",
            "a.js",
            "var Echo = function (n) {};\nEcho.prototype.text = s => s; Echo.prototype.grid = g => g;\n/** @param {TreeNode} t */\nEcho.prototype.tree = t => t;\n\
            /** @param {ListNode} l */\nEcho.prototype.list = l => l.next; Echo.prototype.real = (x, b) => x * b; Echo.prototype.rows = r => r; Echo.prototype.clear = () => 1",
        ),
        (
            "javac",
            "a.java",
            "class Echo { Echo(long n) {} int[][] rows(int[][] r) { return r; } String text(String s) { return s; } List<char[]> grid(List<char[]> g) { return g; } TreeNode tree(TreeNode t) { return t; } \
            ListNode list(ListNode l) { return l.next; } double real(double x, boolean b) { return b ? x : 0; } void clear() {} }",
        ),
        (
            "g++",
            "a.cpp",
            "class Echo { public: Echo(long long n) {} vector<vector<int>> rows(vector<vector<int>> r) { return r; } string text(string s) { return s; } vector<vector<char>> grid(vector<vector<char>>& g) { return g; } \
            TreeNode* tree(TreeNode* t) { return t; } ListNode* list(ListNode* l) { auto go = [&](this auto&& go, int n) -> ListNode* { return n ? go(0)->next : l; }; return go(1); } double real(double x, bool b) { return x * b; } void clear() {} };",
        ),
        (
            "rustc",
            "a.rs",
            "struct Echo; impl Echo { fn new(n: i64) -> Self { Self } fn text(&self, s: String) -> String { s } fn grid(&self, g: Vec<Vec<char>>) -> Vec<Vec<char>> { g } \
            fn tree(&self, t: Option<Rc<RefCell<TreeNode>>>) -> Option<Rc<RefCell<TreeNode>>> { t } fn list(&self, l: Option<Box<ListNode>>) -> Option<Box<ListNode>> { l?.next } \
            fn real(&self, x: f64, b: bool) -> f64 { if b { x } else { 0.0 } } fn clear(&mut self) {} fn rows(&self, r: Vec<Vec<i32>>) -> Vec<Vec<i32>> { r } }",
        ),
    ];
    let desk = Desk::new();
    desk.write("README.md", statement);
    for (_, file, source) in sources.into_iter().filter(|it| has(it.0)) {
        desk.write(file, source);
        let ran = desk.run(&format!(
            "stress {file} --only corpus --fresh --no-sanitize --json"
        ));
        assert_eq!(ran.json()["basis"]["checked"], 1, "{file}");
        ran.ends(0, &[]);
    }
}
