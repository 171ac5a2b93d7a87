//! What is read of constraints, stories and the user's rules.

use super::*;

#[test]
fn a_bound_may_name_a_later_parameter() {
    let items = "1 <= k <= n == nums.length <= 2 * 10^5 | -10⁴ <= nums[i] < k";
    let problem = open("nums, k", "", "nums = [0,1], k = 2", items);
    check(
        &problem,
        &["+[-10000] 1", "-[-10001] 1", "-[0] 2", "-[1] 1", "-[] 0"],
    );
}

#[test]
fn a_length_may_be_a_sum_or_define_a_name() {
    let items = "a.length == m + n | 0 <= m, n <= 5 | 1 <= m + n <= 6 | 0 <= a[i] <= 1";
    check(
        &open("a, m, n", "", "a = [0], m = 0, n = 1", items),
        &["+[0,1] 1 1", "-[0] 1 1", "-[] 0 0"],
    );
    let items = "nums.length == 2 * n | 1 <= n <= 2 | 0 <= nums[i] <= 9";
    check(
        &open("nums", "", "nums = [0,1]", items),
        &["+[1,2,3,4]", "-[1,2,3]", "-[1,2,3,4,5,6]"],
    );
}

#[test]
fn the_story_may_give_a_size() {
    let story = "You are given an array `nums` of length `n`.";
    let problem = open(
        "nums, n",
        story,
        "nums = [1,2], n = 2",
        "1 <= n <= 9 | 0 <= nums[i] <= 9",
    );
    check(&problem, &["+[5] 1", "-[5] 2"]);
}

#[test]
fn a_grid_is_a_rectangle_of_its_letters() {
    let items =
        "m == grid.length | n == grid[i].length | 1 <= m, n <= 3 | `grid[i][j]` is `'#'` or `'.'`.";
    let problem = open("grid", "", r##"grid = [["#","."]]"##, items);
    check(
        &problem,
        &[
            r##"+[["."],["#"]]"##,
            r#"-[["."],[".","."]]"#,
            r#"-[["x"]]"#,
        ],
    );
}

#[test]
fn rows_may_be_jagged_with_a_total() {
    let items =
        "1 <= a.length <= 3 | 0 <= a[i].length <= 3 | sum(a[i].length) <= 4 | 1 <= a[i][j] <= 9";
    check(
        &open("a", "", "a = [[1],[2,3]]", items),
        &["+[[],[1,2,3]]", "-[[1,2,3],[4,5]]"],
    );
}

#[test]
fn columns_take_their_names_from_the_story() {
    let story = "You are given `queries`, where `queries[i] = [l_i, r_i]`.";
    let items = format!("{LIST} | 1 <= queries.length <= 9 | 0 <= l_i <= r_i < nums.length");
    let problem = open(
        "nums, queries",
        story,
        "nums = [1,2], queries = [[0,1]]",
        &items,
    );
    check(
        &problem,
        &["+[1] [[0,0]]", "-[1] [[0,1]]", "-[1,2] [[1,0]]"],
    );
}

#[test]
fn two_lists_are_compared_at_one_index() {
    let items = "1 <= a.length == b.length <= 9 | 1 <= a[i] < b[i] <= 9";
    check(
        &open("a, b", "", "a = [1], b = [2]", items),
        &["+[1,5] [2,6]", "-[1,5] [6,2]"],
    );
}

#[test]
fn a_subscript_may_name_the_next_row() {
    let items = "1 <= cars.length <= 9 | cars[i] = [x_i, v_i] | 0 <= x_i, v_i <= 9 | x_i < x_i+1";
    let problem = open("cars", "", "cars = [[1,2],[2,1]]", items);
    check(
        &problem,
        &["+[[1,5],[2,5]]", "-[[1,5],[1,6]]", "-[[2,5],[1,6]]"],
    );
}

#[test]
fn edges_make_a_tree_or_a_simple_graph() {
    let edges = "2 <= n <= 9 | edges[i] = [u_i, v_i] | 0 <= u_i, v_i < n";
    let tree = format!("{edges} | edges.length == n - 1 | `edges` represents a valid tree.");
    check(
        &open("n, edges", "", "n = 2, edges = [[0,1]]", &tree),
        &["+3 [[0,1],[2,1]]", "-3 [[0,1],[1,0]]"],
    );
    let simple =
        format!("{edges} | 0 <= edges.length <= 9 | u_i != v_i | There are no repeated edges.");
    check(
        &open("n, edges", "", "n = 2, edges = [[0,1]]", &simple),
        &["+2 []", "-3 [[0,1],[1,0]]", "-2 [[1,1]]"],
    );
}

#[test]
fn orders_and_members_are_read() {
    let with = |item| {
        open(
            "nums, k",
            "",
            "nums = [1,2], k = 2",
            &format!("{LIST} | 0 <= k <= 9 | {item}"),
        )
    };
    check(
        &with("All the values of `nums` are unique."),
        &["+[2,1] 0", "-[1,1] 0"],
    );
    check(
        &with("`nums` is sorted in non-decreasing order."),
        &["+[1,1] 0", "-[2,1] 0"],
    );
    check(
        &with("`nums` is sorted in strictly increasing order."),
        &["-[1,1] 0", "-[2,1] 0"],
    );
    check(&with("`k` is in `nums`."), &["+[3,1] 1", "-[3,1] 2"]);
    check(
        &with("`nums` is a permutation of the integers from 1 to nums.length."),
        &["+[2,1] 0", "-[3,1] 0"],
    );
    check(
        &with("`nums` 中的所有元素 互不相同"),
        &["+[2,1] 0", "-[1,1] 0"],
    );
}

#[test]
fn a_string_may_have_spaces_and_quotes_anywhere() {
    let items =
        "0 <= s.length <= 9 | `s` consists of lowercase English letters, spaces and `'\"'`.";
    check(
        &open("s", "", r#"s = "a b""#, items),
        &[r#"+"  a\" ""#, r#"+"""#, r#"-"A""#],
    );
}

#[test]
fn any_tree_survives_its_text() {
    let items = "The number of nodes in the tree is in the range [0, 9]. | -9 <= Node.val <= 9";
    let problem = open("root: Optional[TreeNode]", "", "root = [1]", items);
    check(&problem, &["+[]", "-[10]"]);
    for tree in [
        "[]",
        "[1,null,2,3]",
        "[5,2,1,4,3,null,7,null,null,6]",
        "[1,2,null,3,null,4]",
    ] {
        let case = problem.case_of(tree.as_bytes(), "").unwrap();
        assert_eq!(problem.as_lines(&case).trim_end(), tree);
    }
    let story = "Given the `root` of a binary search tree, return its size.";
    check(
        &open("root: TreeNode", story, "root = [2,1]", items),
        &["+[2,1,3]", "-[2,3]", "-[2,2]"],
    );
}

#[test]
fn a_sentence_with_one_unknown_word_is_quoted() {
    for item in [
        "`nums` is not sorted.",
        "`nums` is sorted in descending order.",
        "All the values of `nums` are unique except one.",
        "`k` is an index of `nums`.",
        "nums[i] != nums[j]",
        "nums[0] == nums[1] - 1",
        "1 <= k <= 105",
        // The example contradicts it.
        "3 <= k <= 9",
    ] {
        let problem = open(
            "nums, k",
            "",
            "nums = [1,2], k = 2",
            &format!("{LIST} | {item}"),
        );
        assert_eq!(problem.unread, [item.replace('`', "")]);
    }
}

#[test]
fn a_promise_in_the_story_is_kept_or_quoted() {
    let with = |story| open("nums", story, "nums = [1,2]", LIST);
    check(
        &with("Given a sorted array `nums`, return its mode."),
        &["-[2,1]"],
    );
    check(
        &with("Given `nums` sorted in strictly increasing order, return it."),
        &["-[2,2]"],
    );
    check(
        &with("Given an array `nums` of distinct integers, return it."),
        &["-[2,2]"],
    );
    check(
        &with("Given an array `nums`, return the number of distinct sorted runs."),
        &["+[2,2,1]"],
    );
    for story in [
        "You may assume that an answer exists",
        "You are given a permutation `nums`",
        "You are given `nums` with the following two properties:",
        "Array `nums` is generated by shuffling another",
        "You are given an array where every element appears exactly twice",
    ] {
        assert_eq!(with(story).unread, [story.replace('`', "")]);
    }
}

#[test]
fn what_has_no_bound_is_named() {
    let problem = open(
        "s, k",
        "",
        r#"s = "ab", k = 3"#,
        "1 <= s.length <= 9 | 1 <= k",
    );
    assert_eq!(problem.unbounded, ["k", "the letters of s"]);
}

#[test]
fn the_users_rules_replace_numbers_and_settle_the_rest() {
    let items = format!("{LIST} | 1 <= k <= nums.length | `nums` has a peak.");
    let with = |rules| open_with("nums, k", "", "nums = [1,2], k = 2", &items, rules);
    for rules in [
        "n: 1..3; nums[n]: -2..2 sorted; k: 1..n",
        "nums[1..3]: -2..2 sorted, k: 1..9  # small",
        "1 <= nums.length <= 3\n-2 <= nums[i] <= 2; nums is sorted; require k >= 1",
    ] {
        check(
            &with(rules).unwrap().unwrap(),
            &["+[-2,2] 2", "-[2,1] 1", "-[3] 1", "-[1] 2", "-[0,0,0,0] 1"],
        );
    }
    assert!(with("nums[i]: 0..1").unwrap().unwrap().is_guessed());
    for rules in ["size: 1..3", "k: 20..30"] {
        assert!(
            matches!(with(rules), Err(FunctionError::BadRule { .. })),
            "{rules}"
        );
    }
}

#[test]
fn rules_alone_give_the_types() {
    let source = "def solution(words, k):\n    return 0\n";
    let problem = open_files("a.py", source, "", "words[1..2]: [ab]{1..2}; k: 1 | 5")
        .unwrap()
        .unwrap();
    check(
        &problem,
        &[r#"+["a","bb"] 5"#, r#"-["c"] 5"#, r#"-["a"] 2"#],
    );
    assert_eq!(
        open_files("a.py", source, "", "").unwrap_err(),
        FunctionError::UnknownType("words".into())
    );
}

/// Each row has an example, the items beside the usual bounds, and calls as `check` takes them.
#[test]
fn single_items_counts_and_letters_are_read() {
    let table = r#"
        a = [1,2]       | a[0] == 1 and a[a.length - 1] != 0          | +[1]  -[2]  -[1,0]
        a = [1,0]       | a[i] != i                                   | +[3,2]  -[0]  -[1,1]
        a = [1,2]       | a[i] != a[i + 1] for all valid i.           | +[1,2,1]  -[1,1]
        a = [1,2]       | a does not contain any leading 0's.         | +[0]  -[0,1]
        a = [1,2]       | a is sorted in increasing order.            | +[0,2]  -[1,1]
        a = [1,2]       | a의 각 가격은 각각 1 이상 5 이하입니다.     | +[5]  -[6]
        a = [1,2]       | 1 <= a[i] < a[i + 1] <= 5                   | +[1,5]  -[1,1]  -[6]
        a = [2,3]       | a[i] is a prime number.                     | +[7]  -[9]
        a = [1,2]       | Sum of a is equal to 3.                     | +[3]  -[2]
        a = [[0,1]]     | a[0][0] == 0                                | +[[0],[1]]  -[[1],[0]]
        a = [[0,1]]     | There are at least two 0's in a.            | ?
        a = [[0,1]]     | There is at least one 1 in a.               | +[[0],[1]]  -[[0]]
        a = "a b"       | a consists of English letters, digits, symbols and spaces. | +"Z9~"  -"é"
        a = "ab"        | `a` consists of lowercase letters from the set `{'a', 'b'}`. | +"ba"  -"c"  -"}"
        a = "12"        | `a` consists of digits from `'1'` to `'8'`. | +"8"  -"9"  -"0"
        a = "01"        | a[i] is '0' or '1'. a[0] is '0'.            | +"0"  -"1"
        a = ["ab"]      | a[i] consists of letters. Each a[i] does not contain repeated characters. | ?"#;
    for row in table.lines().skip(1) {
        let [input, item, calls] = [0, 1, 2].map(|at| row.split('|').nth(at).unwrap().trim());
        let bounds = match &input[4..6] {
            "[[" => "1 <= a[0].length <= 9 | 0 <= a[i][j] <= 9",
            "[\"" => "1 <= a[i].length <= 9",
            start if start.starts_with('[') => "0 <= a[i] <= 9",
            _ => "a.length >= 1",
        };
        let problem = open(
            "a",
            "",
            input,
            &format!("1 <= a.length <= 9 | {bounds} | {item}"),
        );
        match calls {
            "?" => assert_eq!(problem.unread, [item]),
            _ => check(&problem, &Vec::from_iter(calls.split("  "))),
        }
    }
}

#[test]
fn ordered_pairs_may_run_both_ways() {
    let items = "2 <= n <= 9 | 0 <= a.length <= n * (n - 1) | a[i] = [u_i, v_i] | 0 <= u_i, v_i < n \
        | u_i != v_i | All the pairs [u_i, v_i] are distinct.";
    let problem = open("n, a", "", "n = 2, a = [[0,1]]", items);
    check(&problem, &["+2 [[0,1],[1,0]]", "-2 [[0,1],[0,1]]"]);
    assert!(problem.rules.contains("graph"));
}
