//! Polygon's groups, testsets, tags and interactors.

use crate::common::{Desk, has};
use crate::package_formats::{DOUBLE, Files, VERIFY, with};

fn polygon(testsets: &str, assets: &str, files: Files<'_>) -> Desk {
    let program = |name| format!(r#"<source path="{name}.py" type="python.3"/>"#);
    let testset = |name, tests| {
        format!(
            r#"<testset name="{name}"><time-limit>5000</time-limit><memory-limit>268435456</memory-limit>
            <input-path-pattern>{name}/%d</input-path-pattern><answer-path-pattern>{name}/%d.a</answer-path-pattern>{tests}</testset>"#
        )
    };
    let tests = r#"<tests><test group="1" points="30"/><test group="2" points="70"/></tests>"#;
    let xml = format!(
        r#"<problem><judging>{}{}</judging><assets><checker>{}</checker>
        <validators><validator>{}<testset><input-path-pattern>own/%d</input-path-pattern>
        <tests><test verdict="invalid" group="1"/></tests></testset></validator></validators>
        <solutions><solution tag="main">{}</solution></solutions>{}</assets></problem>"#,
        testset("tests", tests),
        testset("more", testsets),
        program("check"),
        program("valid"),
        program("ok"),
        assets.replace("SOURCE", &program("other")),
    );
    let sound = [
        ("problem.xml", &*xml),
        (
            "check.py",
            "import sys\nsys.exit(open(sys.argv[2]).read() != open(sys.argv[3]).read())",
        ),
        (
            "valid.py",
            "import sys\nsys.exit(int(input()) > (9 if sys.argv[1:] == '--testset tests --group 1'.split() else 99))",
        ),
        ("ok.py", DOUBLE),
        ("own/1", "10\n"),
        ("tests/1", "3\r\n"),
        ("tests/2", "50\n"),
    ];
    with(with(Desk::new(), &sound), files)
}

#[test]
fn polygons_groups_testsets_and_tags_are_obeyed() {
    let tagged = |tag| {
        format!(
            r#"<solutions><solution tag="rejected">SOURCE<extra-tags><extra-tag group="1" tag="{tag}"/></extra-tags></solution></solutions>"#
        )
    };
    let rows: [(&str, &str, Files<'_>, i32, &str); 8] = [
        ("", "", &[], 0, "score 100: 1 30, 2 70"),
        ("", "", &[("tests/1", "10\n")], 3, "1 is not a valid input"),
        (
            "",
            "",
            &[("own/1", "9\n")],
            3,
            "own/1 is meant to be invalid",
        ),
        (
            "<tests><test/></tests>",
            "",
            &[("more/1", "1\n"), ("more/1.a", "3\n")],
            3,
            "WA on more/1",
        ),
        (
            "",
            &tagged("accepted"),
            &[("other.py", "print(6)")],
            0,
            "score 30",
        ),
        (
            "",
            &tagged("accepted"),
            &[("other.py", "print(100)")],
            3,
            "WA on tests/1, not AC",
        ),
        ("", "<scorer/>", &[], 4, "`scorer` of <assets>"),
        ("", "", &[("tests/3", "1\n")], 4, "tests/3"),
    ];
    for (testsets, assets, files, status, words) in rows.into_iter().filter(|_| has("python3")) {
        polygon(testsets, assets, files)
            .run(VERIFY)
            .ends(status, &[words]);
    }
}

#[test]
fn polygons_checker_reads_what_the_interactor_writes() {
    let relay = "import sys\nprint(open(sys.argv[1]).read().strip(), flush=True)\nopen(sys.argv[2], 'w').write(input())";
    if has("python3") {
        let desk = polygon(
            "",
            "<interactor>SOURCE</interactor>",
            &[("other.py", relay)],
        );
        desk.run(VERIFY).ends(0, &["AC"]);
        desk.write("mine.py", "print(6)")
            .run("check p mine.py --only corpus --shrink-time 0s")
            .ends(1, &["check.py says", "solution:   6"]);
        // Many leave all the judging to the interactor.
        desk.write("p/check.py", "pass")
            .run("check p p/ok.py --only corpus")
            .ends(0, &[]);
    }
}

#[test]
fn one_run_of_a_polygon_generator_may_write_several_tests() {
    let tests =
        r#"<tests><test cmd="other" from-file="b"/><test cmd="other" from-file="a"/></tests>"#;
    let writes = "open('a', 'w').write('1')\nopen('b', 'w').write('2')";
    if has("python3") {
        let desk = polygon(
            tests,
            "",
            &[
                ("other.py", writes),
                ("more/1.a", "4\n"),
                ("more/2.a", "2\n"),
            ],
        );
        let xml = std::fs::read_to_string(desk.path("p/problem.xml")).unwrap();
        let files = r#"<files><executables><executable><source path="other.py" type="python.3"/></executable></executables></files><assets>"#;
        desk.write("p/problem.xml", xml.replace("<assets>", files))
            .run(VERIFY)
            .ends(0, &["4 tests"]);
    }
}
