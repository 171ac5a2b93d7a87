//! `--html`.

use std::process::Command;

use crate::common::{Desk, has};

fn page(desk: &Desk) -> String {
    std::fs::read_to_string(desk.path("a.html")).unwrap()
}

#[test]
fn a_finding_is_drawn_as_what_it_is_and_its_text_stays_text() {
    if !has("python3") {
        return;
    }
    let desk = Desk::new();
    desk.write("brute.py", "print(1, 2)")
        .write("a.py", "print(1, '<script>&')");
    for (rules, input, shape, count) in [
        (
            "n: 1..9; tree n { u, v, w: 1..99 }",
            "4\n2 1 50\n1 3 7\n4 3 9\n",
            "\"vertex\"",
            4,
        ),
        (
            "n: 2..9; p[i in 2..n]: 1..i-1",
            "5\n1 1 3 3\n",
            "\"vertex\"",
            5,
        ),
        (
            "n: 3..9, m: 1..9; graph n, m simple { u, v }",
            "4 3\n1 2\n2 3\n3 1\n",
            "url(#head)",
            3,
        ),
        (
            "h, w: 1..9; repeat h { s: [.<]{w} }",
            "2 3\n.<.\n<<.\n",
            ">&lt;</td>",
            3,
        ),
        (
            "n: 1..9; repeat n { x: -9..9, y: -9..9 }",
            "3\n0 0\n5 -4\n-2 7\n",
            "\"dot\"",
            3,
        ),
    ] {
        desk.write("rules.txt", rules).write("case.txt", input);
        desk.run("stress a.py --reference brute.py --constraints rules.txt --case-file case.txt --shrink-time 0s --html a.html").ends(1, &[]);
        let page = page(&desk);
        assert_eq!(page.matches(shape).count(), count, "{page}");
        assert!(page.contains("1 <mark>&lt;script&gt;&amp;</mark>") && !page.contains("://"));
    }
}

#[test]
fn a_pass_shows_what_was_reached_and_no_other_file_is_replaced() {
    if has("python3") {
        let desk = Desk::new();
        desk.write("brute.py", "print(input())")
            .write("a.py", "print(int(input()))");
        let stress =
            "stress a.py --reference brute.py --input n:1..9 --cases 20 --time-limit 9s --html";
        desk.run(&format!("{stress} a.html")).ends(0, &[]);
        assert!(page(&desk).contains("<td>1 to 9</td>") && page(&desk).contains("limit: 9 s"));
        desk.run(&format!("{stress} brute.py"))
            .ends(2, &["left as it is"]);
        desk.run("stress gone.py --input n:1..9 --html a.html")
            .ends(2, &[]);
        assert!(page(&desk).contains("gone.py") && !page(&desk).contains("passed"));
    }
}

#[test]
fn a_package_shows_its_submissions_against_its_tests_by_group() {
    if has("python3") {
        let desk = Desk::new();
        desk.write("p/problem.yaml", "name: Echo\n");
        for (test, value) in [
            ("sample/1", "1\n"),
            ("secret/1", "1\n"),
            ("secret/2", "2\n"),
        ] {
            desk.write(&format!("p/data/{test}.in"), value)
                .write(&format!("p/data/{test}.ans"), value);
        }
        desk.write("p/submissions/accepted/a.py", "print(input())")
            .write("p/submissions/wrong_answer/b.py", "print(1)");
        desk.run("verify p --only corpus --html a.html");
        let page = page(&desk);
        assert!(page.contains("<th>sample</th><th>secret</th>"), "{page}");
        assert!(page.contains("\"cell WA\" title=\"secret/2: WA"), "{page}");
    }
}

#[test]
#[ignore = "needs Chromium"]
fn a_scans_table_sorts_in_a_browser() {
    let desk = Desk::new();
    for name in ["b", "c", "a"] {
        desk.write(&format!("1072_{name}.py"), "print(len(input()))");
    }
    desk.run("scan --cases 5 --html a.html").ends(1, &[]);
    let clicks = "<script>const head = document.querySelectorAll('.sorts button')[1]; head.click(); head.click();
        document.title = [...document.querySelectorAll('.sorts a')].map(it => it.text.at(-4)).join('')</script>";
    desk.write("a.html", page(&desk) + clicks);
    let mut browser = Command::new("chromium");
    browser.args([
        "--headless",
        "--disable-background-networking",
        "--disable-component-update",
        "--dump-dom",
    ]);
    // It refuses to start as root with its sandbox.
    let user = Command::new("id").arg("-u").output();
    browser.args(
        user.is_ok_and(|it| it.stdout == b"0\n")
            .then_some("--no-sandbox"),
    );
    browser.arg(format!(
        "--user-data-dir={}",
        desk.path("profile").display()
    ));
    let shown = browser.arg(desk.path("a.html")).output().unwrap().stdout;
    assert!(String::from_utf8_lossy(&shown).contains("<title>cba</title>"));
}
