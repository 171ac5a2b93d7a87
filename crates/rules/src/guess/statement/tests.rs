use super::*;

fn draft(statement: &str, samples: &[&str]) -> String {
    let statement = Statement::read(statement);
    let guess =
        (statement.draft(samples, None)).or_else(|| statement.draft(statement.samples(), None));
    guess.unwrap().file()
}

#[test]
fn english_prose_with_formulas() {
    let statement = r"Anna has a row of boxes.

## Input
The first line has an integer $t$ ($1 \le t \le 10^4$), the number of test cases.
Each begins with $n$ and $k$ ($1 \le k \le n \le 2 \cdot 10^5$). Then come $n$ integers
$a_1, a_2, \ldots, a_n$ ($|a_i| \le 10^9$).
The sum of $n$ over all test cases does not exceed $200\,000$.

## Output
A number $x$ ($0 \le x \le 5$).";
    assert_eq!(
        draft(statement, &["2\n3 2\n5 -1 5\n4 4\n7 7 0 2\n"]),
        "t: 1..10^4\nrepeat t { n: 1..2*10^5, k: 1..n; a[n]: -10^9..10^9 }\nrequire sum(n) <= 200000\n"
    );
}

#[test]
fn a_list_is_distinct_if_the_statement_says_so_of_its_name() {
    let is_distinct = |words: &str| {
        let statement = format!(
            "## Input\nAn integer $n$ ($1 \\le n \\le 99$). Then {words} ($0 \\le x_i \\le 500$)."
        );
        draft(&statement, &["2\n70 2\n"]).contains("distinct")
    };
    assert!(is_distinct(
        "$n$ distinct integers $x_1, x_2, \\ldots, x_n$"
    ));
    assert!(is_distinct(
        "$x_1, \\ldots, x_n$. All $x_i$ are pairwise distinct"
    ));
    assert!(!is_distinct("$n$ integers $x_1, x_2, \\ldots, x_n$"));
}

#[test]
fn korean_sentences_in_html() {
    let statement = "<h3>입력</h3><p>첫째 줄에 상자의 수 N과 한도 K가 주어진다. N은 1,000보다 작거나 같은 \
        자연수이고, K는 0 이상 10<sup>9</sup> 이하이다.</p><p>다음 N개의 줄에 무게가 주어진다. 무게는 \
        10만을 넘지 않는 음이 아닌 정수이다.</p><h3>출력</h3>";
    assert_eq!(
        draft(statement, &["3 20\n4\n4\n9\n"]),
        "N: 1..1000, K: 0..10^9\nrepeat N { a: 0..1e5 }\n"
    );
}

#[test]
fn a_japanese_page_with_its_own_samples() {
    let statement = r"<h3>制約</h3><ul><li><var>1 \leq H, W \leq 500</var></li>
        <li><var>0 &lt; A_{i,j} ≦ 99</var></li></ul>
        <h3>入力</h3><p>入力は次の形で与えられる。</p>
        <pre><var>H</var> <var>W</var>
        <var>A_{1,1}</var> <var>\ldots</var> <var>A_{1,W}</var></pre>
        <h3>入力例 1</h3><pre>2 4
        1 2 2 4
        5 5 1 9</pre><h3>出力例 1</h3><pre>7</pre>";
    assert_eq!(
        draft(statement, &[]),
        "H: 1..500, W: 1..500\nrepeat H { A[W]: 1..99 }\n"
    );
}

#[test]
fn samples_under_one_heading_with_their_buttons() {
    let statement =
        "Input\nAn integer n (1 ≤ n ≤ 99), and n integers a_i (0 ≤ a_i ≤ 9).\nOutput\nTheir sum.
Examples\ninputCopy\n4\n1 1 5 2\noutputCopy\n9\nInput\nCopy\n1\n7\nOutput\nCopy\n7\nNote\nNone.";
    assert_eq!(
        Statement::read(statement).samples(),
        ["4\n1 1 5 2\n", "1\n7\n"]
    );
    assert_eq!(draft(statement, &[]), "n: 1..99\na[n]: 0..9\n");
}

#[test]
fn a_bound_that_is_missing_or_that_a_sample_breaks_is_marked() {
    let rules = draft(
        "Input\nN (1 <= N <= 9), then N numbers x_i (1 <= x_i <= 5).",
        &["4\n7 2 2 8\n"],
    );
    let lines = Vec::from_iter(rules.lines());
    assert_eq!(lines[0], "N: 1..9");
    assert!(
        lines[1].contains("2..8") && lines[1].contains("# unsure"),
        "{rules}"
    );
}

#[test]
fn the_variables_choose_among_layouts_that_read_the_samples() {
    let statement = r"Input
$N$ and $K$ ($1 \le K \le N \le 99$), and then $K$ lines with $X_i$, $R_i$ and $C_i$.
It is known that -9 ≤ X_i ≤ 9, $0 \le R_i \le N$ and $C_i \in \{0, 1\}$.";
    assert_eq!(
        draft(statement, &["5 3\n1 2 1\n3 0 0\n4 1 1\n"]),
        "N: 1..99, K: 1..N\nrepeat K { X: -9..9, R: 0..N, C: 0..1 }\n"
    );
}

#[test]
fn korean_numerals_and_bounds_that_override_a_kind_of_number() {
    let statement = "입력\n자연수 N이 주어진다. N은 1보다 크고 백만보다 작다.";
    assert_eq!(draft(statement, &["7\n"]), "N: 2..999999\n");
}

#[test]
fn a_stated_parity_is_added_and_an_unstated_habit_is_dropped() {
    let even = "Constraints\n2 ≤ N ≤ 99\nN is even.\n1 ≤ A_i ≤ 9\nInput\nN\nA_1 ... A_N";
    let rules = draft(even, &["2\n7 7\n"]);
    assert!(
        rules.starts_with("N: 2..99; require N % 2 == 0\n"),
        "{rules}"
    );
    let graph = "Input\nN and M (1 ≤ N, M ≤ 99), then M edges u_i v_i (1 ≤ u_i, v_i ≤ N).";
    for (promise, is_simple) in [
        ("It may have multiple edges.", false),
        ("It is simple.", true),
    ] {
        let rules = draft(&format!("{graph} {promise}"), &["4 3\n1 2\n3 2\n1 3\n"]);
        assert_eq!(rules.contains("simple"), is_simple, "{rules}");
    }
}

#[test]
fn a_name_for_a_whole_line_is_no_variable() {
    let statement = "Constraints\n1 ≤ Q ≤ 99\n1 ≤ p ≤ 50\n0 ≤ x ≤ 60\n1 ≤ l ≤ 70\n\
        Input\nQ\nquery_1\n:\nquery_Q\nEach query is one of\n1 p x\n2 l";
    assert_eq!(
        draft(statement, &["4\n1 2 7\n2 5\n1 9 9\n2 4\n"]),
        "Q: 1..99\nrepeat Q { either { 1, p: 1..50, x: 0..60 } or { 2, l: 1..70 } }\n"
    );
}

#[test]
fn a_number_is_read_right_or_its_line_is_marked() {
    let line = |bound: &str| {
        let rules = draft(&format!("Input\nAn integer N (1 ≤ N ≤ {bound})."), &["7\n"]);
        rules.trim_end().trim_start_matches("N: 1..").to_owned()
    };
    for (bound, read) in [
        ("10**5", "10^5"),
        ("2 ** 31 - 1", "2^31-1"),
        ("**500**", "500"),
        ("65 536", "65536"),
        (r"32\,767", "32767"),
        ("200'000", "2e5"),
        ("1.000.000", "1e6"),
        ("100~000", "1e5"),
        ("5천", "5000"),
        ("1억 5천만", "15e7"),
        ("1,000만", "1e7"),
        ("20万", "2e5"),
        ("2.5 million", "25e5"),
        ("2 hundred thousand", "2e5"),
        ("100, 100 ≤ M ≤ 500", "100"),
        ("2·105", "2*10^{5}  # unsure: N"),
        ("10\n9\n", "10^{9}  # unsure: N"),
    ] {
        assert_eq!(line(bound), read, "{bound}");
    }
    for bound in [
        "20 10^5",
        "20•10^5",
        "20.10^5",
        "10,00,000",
        "10k",
        "12!",
        "20.500",
        "10 lakh",
    ] {
        assert_eq!(line(bound), "8  # unsure: N", "{bound}");
    }
}

#[test]
fn the_storys_letters_do_not_shift_the_names() {
    let statement = r"A walk is $t_1, \ldots, t_k$, with $1 \le t_i \le 3$.
Input
First comes $t$ ($1 \le t \le 10^4$), the number of rounds. Each begins with $n$ and $k$ ($1 \le k < n \le 10^5$).
Each of the next $n - 1$ lines has $v$ and $u$ ($1 \le v, u \le n$), a road.";
    let sample = "3\n5 1\n1 2\n1 3\n3 4\n3 5\n2 1\n1 2\n7 2\n1 2\n1 3\n2 4\n2 5\n3 6\n3 7\n";
    let rules = draft(statement, &[sample]);
    assert!(
        rules.starts_with("t: 1..10^4\nrepeat t { n: 2..10^5, k: 1..n-1; tree n {"),
        "{rules}"
    );
}
