//! Problem folders: their roles, their missing parts and their own faults.

use crate::common::{Desk, Ran, has};

/// The problem: print twice a number from 1 to 1000.
pub fn c_printing(expression: &str) -> String {
    format!(
        "#include <stdio.h>\nint main(void) {{ int n; if (scanf(\"%d\", &n) != 1) return 1; printf(\"%d\\n\", {expression}); }}"
    )
}

pub fn generator(expression: &str) -> String {
    format!(
        "#include <stdio.h>\n#include <stdlib.h>\n#include <time.h>\n\
         int main(int count, char **words) {{ int seed = atoi(words[count - 1]); printf(\"%d\\n\", (int)({expression})); }}"
    )
}

pub const VALIDATOR: &str = "#include <stdio.h>\nint main(void) { int n, first = getchar(); ungetc(first, stdin);
    if (first > '0' && scanf(\"%d\", &n) == 1 && n <= 1000 && getchar() == '\\n' && getchar() == EOF) return 0;
    fputs(\"n is out of range\", stderr); return 3; }";

pub const WRONG_FROM_37: &str = "2 * n + (n >= 37)";

fn doubling() -> Option<Desk> {
    let desk = Desk::new();
    desk.write(
        "p/metadata.yaml",
        "\u{feff}title: Double\r\ntimeLimitMs: 0\r\nauthors:\r\n  a: b\r\n",
    )
    .write("p/correct.c", c_printing("2 * n"))
    .write("p/generator.c", generator("seed % 1000 + 1"))
    .write("p/validator.c", VALIDATOR)
    .write("p/sample_1.in", "\u{feff}4 \r\n\r\n")
    .write("p/sample_1.out", "8")
    .write("wrong.c", c_printing(WRONG_FROM_37))
    .write("right.c", c_printing("n + n"));
    has("gcc").then_some(desk)
}

#[test]
fn a_finding_is_shrunk_names_its_reference_and_is_never_proven() {
    let Some(desk) = doubling() else { return };
    let report = desk
        .run("check p wrong.c --json --cases 50 --seed 1")
        .ends(1, &[])
        .json();
    assert_eq!(
        (&report["input"], &report["proven_smallest"]),
        (&"37\n".into(), &false.into())
    );
    desk.run("check p wrong.c right.c --cases 50 --seed 1")
        .ends(
            1,
            &["p (Double)", "comes from correct.c", "right.c passed 50"],
        );
}

#[test]
fn solve_gen_and_the_archive_take_a_folder() {
    let Some(desk) = doubling() else { return };
    std::fs::create_dir_all(desk.path("clone/testcase/boj")).unwrap();
    std::fs::rename(desk.path("p"), desk.path("clone/testcase/boj/77")).unwrap();
    assert_eq!(desk.run("solve 77 21 --archive clone").stdout, "42\n");
    Ran::of(desk.command("solve 77 5000").env("BANRYE_ARCHIVE", "clone"))
        .ends(2, &["n is out of range"]);
    desk.run("solve 78 1 --archive clone")
        .ends(2, &["testcase/boj/78"]);
    desk.run("gen 77 --count 3 --out pairs --archive clone")
        .ends(0, &[]);
    desk.run("check 77 right.c --corpus pairs --only corpus --archive clone")
        .ends(0, &["passed 4 cases"]);
}

#[test]
fn the_folders_own_faults_are_status_3_and_name_the_file() {
    for (file, content, said) in [
        (
            "sample_1.out",
            "9".into(),
            "sample_1.out stores the answer \"9\"",
        ),
        (
            "correct.c",
            c_printing("n > 4 ? *(volatile int *)8 : 2 * n"),
            "correct.c fails on the input",
        ),
        (
            "correct_too.c",
            c_printing(WRONG_FROM_37),
            "the references disagree",
        ),
        ("generator.c", generator("1001"), "generator.c with seed"),
        (
            "generator.c",
            "int main(".into(),
            "generator.c does not compile",
        ),
        (
            "checker.c",
            "int main(void) { return 3; }".into(),
            "checker.c fails",
        ),
        (
            "checker.c",
            "int main(void) { return 1; }".into(),
            "the answer of correct.c is refused",
        ),
        (
            "metadata.yaml",
            "timeLimitMs: soon".into(),
            "metadata.yaml is not valid",
        ),
    ] {
        let Some(desk) = doubling() else { return };
        desk.write(&format!("p/{file}"), content)
            .run("check p wrong.c --cases 50 --seed 1 --only generated")
            .ends(3, &[said]);
    }
}

#[test]
fn a_missing_part_says_what_can_still_run() {
    let Some(desk) = doubling() else { return };
    let remove = |name| std::fs::remove_file(desk.path(name)).unwrap();
    remove("p/generator.c");
    remove("p/validator.c");
    desk.run("check p wrong.c")
        .ends(4, &["ran 1 case ", "only the fixed cases"]);
    desk.run("check p wrong.c --only generated")
        .ends(2, &["no case"]);
    remove("p/correct.c");
    desk.write("p/big.in", "99\n").write("p/big.out", "198\n");
    desk.run("check p wrong.c")
        .ends(1, &["198", "only cases with a stored answer"]);
    remove("p/big.out");
    remove("p/sample_1.out");
    desk.run("check p wrong.c --seed 1")
        .ends(4, &["No answer was checked"]);
    desk.run("check p wrong.c --reference right.c --only corpus")
        .ends(1, &["comes from right.c"]);
    for name in ["p/big.in", "p/sample_1.in"] {
        remove(name);
    }
    desk.run("check p wrong.c")
        .ends(2, &["no reference", "--input"]);
}

#[test]
fn single_generators_tags_and_other_languages_follow_the_format() {
    let Some(desk) = doubling().filter(|_| has("python3")) else {
        return;
    };
    std::fs::remove_file(desk.path("p/validator.c")).unwrap();
    desk.write("p/validator.py", "assert 1 <= int(input()) <= 1000")
        .write("p/singlegen_max.txt", "print(1000)")
        .write("p/singlegen_max.txt.out", "2000")
        .write("p/correct.cs", "class C {}")
        .write("p/metadata.yaml", "codes:\n  singlegen_max.txt: python3");
    desk.run("check p right.c --only corpus")
        .ends(0, &["passed 2 cases", "correct.cs is left out"]);
    desk.write("p/singlegen_max.txt.out", "1")
        .run("check p right.c --only corpus")
        .ends(3, &["singlegen_max.txt.out"]);
}

#[test]
fn an_output_only_problem_has_one_empty_case() {
    if has("python3") {
        let desk = Desk::new();
        desk.write("p/metadata.yaml", "outputOnly: true")
            .write("p/correct.py", "print('hi')")
            .write("a.py", "print('ho')")
            .write("right.py", "print('h' + 'i')");
        desk.run("check p right.py a.py")
            .ends(1, &["passed 1 case ", "a.py gives a wrong answer"]);
    }
}

#[test]
fn testlib_is_found_above_the_folder_or_by_option() {
    let Some(desk) = doubling() else { return };
    desk.write("p/validator.c", "#include \"testlib.h\"\n")
        .write("elsewhere/testlib.h", VALIDATOR);
    desk.run("solve p 1")
        .ends(2, &["needs testlib.h", "--testlib"]);
    desk.run("solve p 1 --testlib elsewhere/testlib.h")
        .ends(0, &["2"]);
    desk.write("third_party/testlib/testlib.h", VALIDATOR)
        .run("solve p 1")
        .ends(0, &["2"]);
}

#[test]
fn verify_is_a_setters_gate() {
    let Some(desk) = doubling() else { return };
    desk.write("p/correct_sum.c", c_printing("n + n"))
        .write("p/rejected_late.c", c_printing(WRONG_FROM_37));
    desk.run("verify p --cases 30 --seed 1")
        .ends(0, &["correct_sum.c", "rejected_late.c: wrong answer"]);
    desk.write("p/rejected_not.c", c_printing("n + n"))
        .run("verify p --cases 30 --seed 1")
        .ends(3, &["rejected_not.c is not caught"]);
    desk.write("p/generator.c", generator("time(0) % 1000 + 1"))
        .run("verify p --cases 30 --seed 1")
        .ends(3, &["generator.c does not repeat"]);
}

#[test]
fn tens_of_megabytes_pass_through() {
    if has("gcc") {
        let desk = Desk::new();
        let copy = "#include <unistd.h>\nint main(void) { static char b[65536]; for (long n; (n = read(0, b, sizeof b)) > 0;) if (write(1, b, n) != n) return 1; }";
        desk.write("p/correct.c", copy)
            .write("p/big.in", "1234567890123456789\n".repeat(1_500_000));
        desk.run("check p p/correct.c --only corpus")
            .ends(0, &["passed 1 case "]);
    }
}

#[test]
fn another_answer_is_not_called_wrong_where_the_checker_is_missing() {
    let Some(desk) = doubling() else { return };
    desk.write("p/metadata.yaml", "isSpecialJudge: true");
    desk.run("check p right.c --cases 20 --seed 1").ends(0, &[]);
    desk.run("check p wrong.c --cases 20 --seed 1")
        .ends(2, &["has no checker"]);
    desk.run("check p wrong.c --cases 20 --seed 1 --tolerance 0")
        .ends(1, &["37"]);
}

#[test]
fn a_crash_is_reported_although_smaller_inputs_cannot_be_judged() {
    let Some(desk) = doubling() else { return };
    let crashes_from_37 = "n >= 37 ? *(volatile int *)0 : 2 * n + (n != 4)";
    desk.write("p/metadata.yaml", "isSpecialJudge: true")
        .write("p/sample_2.in", "900\n")
        .write("crash.c", c_printing(crashes_from_37));
    desk.run("check p crash.c --cases 20 --seed 1")
        .ends(1, &["37"]);
}

#[test]
#[cfg_attr(
    any(not(target_os = "linux"), banrye_portable),
    ignore = "needs the fork server"
)]
fn a_reference_that_is_wrong_only_as_a_fork_blames_nobody() {
    let Some(desk) = doubling() else { return };
    // A fork's parent is a copy of itself; a fresh run's parent is banrye.
    let is_fork = "({ char path[40], name[40] = {0}; sprintf(path, \"/proc/%d/comm\", getppid()); \
                   fgets(name, 40, fopen(path, \"r\")); name[0] == 's'; })";
    let reference = c_printing(&format!("2 * n + (n > 4 && {is_fork})"));
    desk.write("p/correct.c", format!("#include <unistd.h>\n{reference}"));
    desk.run("check p right.c --cases 20 --seed 1")
        .ends(0, &["✓ right.c passed 20 cases"]);
}

#[test]
fn a_reference_that_reads_an_uninitialised_variable_accuses_nobody() {
    let Some(desk) = doubling() else { return };
    let sometimes_unset = "({ int error; if (n < 500) error = 0; else if (n > 2000) error = 7; else n++; 2 * n + error; })";
    desk.write("p/correct.c", c_printing(sometimes_unset));
    desk.run("check p right.c --cases 50 --seed 1")
        .ends(3, &["correct.c reads an uninitialised variable"]);
}

#[test]
fn a_reference_that_overflows_accuses_nobody() {
    let Some(desk) = doubling() else { return };
    let wide = c_printing("(n + 2) * 1000000000LL").replace("%d\\n", "%lld\\n");
    std::fs::remove_file(desk.path("p/sample_1.out")).unwrap();
    desk.write("p/correct.c", c_printing("(n + 2) * 1000000000"))
        .write("wide.c", wide)
        .run("check p wide.c --only generated --cases 5 --seed 1")
        .ends(3, &["correct.c trips a sanitizer", "overflow"]);
}
