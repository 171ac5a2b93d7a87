//! Outputs are compared as the problem's own judge compares them.

use crate::common::{Desk, has};

const RIGHT_ALIGNED: &str =
    "n = int(input())\nfor i in range(1, n + 1): print(' ' * (n - i) + '*' * i)";
const LEFT_ALIGNED: &str = "n = int(input())\nfor i in range(1, n + 1): print('*' * i)";
const GENERATOR: &str = "import sys\nprint(int(sys.argv[1]) % 20 + 2)";

fn stars() -> Option<Desk> {
    let desk = Desk::new();
    desk.write("p/correct.py", RIGHT_ALIGNED)
        .write("p/testcase_1.in", "3\n")
        .write("p/testcase_1.out", "  *\n **\n***\n")
        .write("gen.py", GENERATOR)
        .write("left.py", LEFT_ALIGNED);
    has("python3").then_some(desk)
}

#[test]
fn a_folder_minds_leading_spaces_and_shows_them() {
    let Some(desk) = stars() else { return };
    desk.run("check p left.py")
        .ends(1, &["··*⏎", "only in layout"]);
    desk.run("check p left.py --compare tokens --only corpus")
        .ends(0, &[]);
    desk.write(
        "a.py",
        RIGHT_ALIGNED.replace("'*' * i", "'*' * i, end=' \\r\\n'") + "\nprint()",
    );
    desk.run("check p a.py --only corpus").ends(0, &[]);
    desk.write(
        "a.py",
        RIGHT_ALIGNED.replace("'*' * i", "'*' * i, end='\\n\\n'"),
    );
    desk.run("check p a.py").ends(1, &["layout"]);
}

#[test]
fn a_layout_on_which_the_folder_disagrees_binds_nobody() {
    for (file, content) in [
        ("p/correct_left.py", LEFT_ALIGNED),
        ("p/testcase_1.out", "*\n**\n***\n"),
    ] {
        let Some(desk) = stars() else { return };
        desk.write(file, content)
            .run("check p left.py --only corpus")
            .ends(0, &["another layout"]);
    }
}

#[test]
fn stress_compares_tokens_and_notes_the_layout() {
    let Some(desk) = stars() else { return };
    desk.write(
        "row.py",
        "print(*['*' * i for i in range(1, int(input()) + 1)])",
    );
    let stress = "stress row.py --reference left.py --generator gen.py --seed 1 --cases 9";
    desk.run(stress).ends(0, &["--compare lines"]);
    desk.run(&format!("{stress} --compare lines"))
        .ends(1, &["*·**"]);
}

#[test]
fn a_near_miss_is_named_and_no_option_that_would_hide_a_fault_is() {
    for (answer, output, kind, option) in [
        ("YES", "Yes", "letter case", "--compare any-case"),
        ("1 2 3", "3 1 2", "order", "--compare any-order"),
        ("0.33333333", "0.3333333", "rounding", "--tolerance 1e-6"),
    ] {
        let Some(desk) = stars() else { return };
        desk.write("slow.py", format!("print('{answer}')"))
            .write("a.py", format!("print('{output}')"));
        let stress = "stress a.py --reference slow.py --generator gen.py --seed 1 --cases 2";
        let (ran, is_doubtful) = (desk.run(stress), kind == "rounding");
        ran.ends(
            if is_doubtful { 4 } else { 1 },
            &[&format!("only in {kind}")],
        );
        assert_eq!(ran.stdout.contains(option), is_doubtful, "{ran:?}");
        desk.run(&format!("{stress} {option}")).ends(0, &[]);
    }
}

#[test]
fn a_folders_checker_sees_trimmed_text_and_a_loose_one_raw_text() {
    let Some(desk) = stars() else { return };
    let checker = "import sys\nsys.exit(open(sys.argv[2]).read() not in ('1 2', '2 1'))";
    desk.write("q/correct.py", "print('1 2')")
        .write("q/checker.py", checker)
        .write("q/a.in", "1\n")
        .write("a.py", "print('2 1 ')\nprint()");
    desk.run("check q a.py --only corpus").ends(0, &[]);
    desk.run(
        "stress a.py --reference q/correct.py --generator gen.py --checker q/checker.py --cases 1",
    )
    .ends(3, &["is refused"]);
}

#[test]
fn a_checker_rejects_in_any_of_the_usual_ways() {
    let rejecting = [
        ("assert same, 'not twice the input'", "not twice the input"),
        ("sys.exit(42 if same else 43)", "status 43"),
        (
            "if not same: print('partially correct (0) nearly', file=sys.stderr)",
            "nearly",
        ),
        (
            "print('points', 1 if same else 0.5, file=sys.stderr); sys.exit(7)",
            "points 0.5",
        ),
    ];
    for (ending, said) in rejecting {
        let Some(desk) = stars() else { return };
        let same = "import sys\nsame = open(sys.argv[2]).read().split() == open(sys.argv[3]).read().split()";
        desk.write("check.py", format!("{same}\n{ending}"))
            .write("a.py", "print(0)");
        let options =
            "--reference p/correct.py --generator gen.py --checker check.py --seed 1 --cases 2";
        desk.run(&format!("stress a.py {options}"))
            .ends(1, &["wrong answer", said]);
        desk.run(&format!("stress left.py {options}")).ends(0, &[]);
    }
}

#[test]
fn litter_is_no_case_and_an_ans_file_is_an_answer() {
    let Some(desk) = stars() else { return };
    for name in [
        "testcase_1.in~",
        "limits.inc",
        "testcase_1.in.orig",
        "correct.py~",
        "testcase_9.out",
    ] {
        desk.write(&format!("p/{name}"), "not an input");
    }
    assert_eq!(desk.run("verify p --json").ends(0, &[]).json()["cases"], 1);
    desk.write("p/two.in", "2\n")
        .write("p/two.ans", "*")
        .run("verify p")
        .ends(3, &["two.ans"]);
}

#[test]
fn a_checker_that_only_prints_its_ruling_gives_no_plain_pass() {
    let Some(desk) = stars() else { return };
    desk.write("check.py", "print('WA')");
    desk.run("stress left.py --reference p/correct.py --generator gen.py --checker check.py --seed 1 --cases 12")
        .ends(4, &["~ left.py", "check.py accepts nonsense"]);
}

#[test]
fn a_checker_that_fails_on_every_drawn_input_gives_no_pass() {
    let Some(desk) = stars() else { return };
    let stress = "stress a.py --reference p/correct.py --input n:1..9 --checker check.py --cases 8";
    desk.write("check.py", "exit(3)").write(
        "a.py",
        RIGHT_ALIGNED.to_owned() + "\nif n == 7: print('more')",
    );
    desk.run(stress).ends(3, &["check.py fails"]);
}

#[test]
fn outputs_of_several_lines_stand_side_by_side() {
    let Some(desk) = stars() else { return };
    desk.write("slow.py", "print('1\\n2 30 4\\n5')")
        .write("a.py", "print('1\\n2 31 4\\n5')");
    let table = [
        "line  expected  got\n",
        " 2  2 30 4    2 31 4\n",
        "      ^^        ^^\n",
    ];
    desk.run("stress a.py --reference slow.py --generator gen.py --cases 1")
        .ends(1, &table);
}
