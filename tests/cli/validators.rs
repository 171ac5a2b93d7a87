//! Inputs drawn from validators: run backwards, or grown from known ones.

use std::collections::HashSet;

use crate::common::{Desk, Ran, has};

/// Enough cases to include the first large ones.
const CASES: usize = 24;

fn validator(body: &str) -> String {
    format!(
        "#include \"testlib.h\"\nusing namespace std;\n\
         int main(int argc, char* argv[]) {{ registerValidation(argc, argv);\n{body}\ninf.readEof(); }}\n"
    )
}

/// The drawn inputs of a folder with this validator and these samples.
fn drawn(body: &str, samples: &[&str]) -> Vec<String> {
    let desk = Desk::new();
    desk.write("p/validator.cpp", validator(body));
    for (number, sample) in samples.iter().enumerate() {
        desk.write(&format!("p/sample_{number}.in"), sample);
    }
    let command = format!("gen p --only drawn --seed 1 --count {CASES} --out out");
    desk.run(&command).ends(0, &[]);
    let read = |name| std::fs::read_to_string(desk.path(&format!("out/{name}"))).unwrap();
    let inputs: Vec<String> = desk.names_in("out").iter().map(read).collect();
    assert_eq!(inputs.len(), CASES);
    assert!(
        inputs.iter().collect::<HashSet<_>>().len() > CASES / 2,
        "{inputs:?}"
    );
    inputs
}

fn numbers(text: &str) -> Vec<i64> {
    text.split_whitespace()
        .map(|word| word.parse().unwrap())
        .collect()
}

const ARRAY: &str = "int n = inf.readInt(1, 3000, \"n\"); inf.readEoln();
    inf.readInts(n, -1000000000, 1000000000, \"a\"); inf.readEoln();";

#[test]
fn an_array_starts_small_and_reaches_every_bound() {
    if has("g++") {
        let inputs: Vec<_> = drawn(ARRAY, &[]).iter().map(|it| numbers(it)).collect();
        assert!(inputs.iter().all(|it| it[0] == it.len() as i64 - 1));
        assert!(inputs[..8].iter().all(|it| it[0] < 20));
        assert!(
            inputs
                .iter()
                .any(|it| it[0] == 3000 && it[1..] == [1_000_000_000; 3000])
        );
    }
}

#[test]
fn a_validator_that_accepts_with_status_42_runs_backwards_too() {
    if has("g++") {
        let inputs = drawn(&format!("{ARRAY} inf.readEof(); return 42;"), &[]);
        assert!(inputs.iter().any(|it| numbers(it)[0] == 3000));
    }
}

#[test]
fn the_same_seed_draws_the_same_inputs() {
    if has("g++") {
        assert_eq!(drawn(ARRAY, &[]), drawn(ARRAY, &[]));
    }
}

const SUM: &str =
    "#include <stdio.h>\nint main() { int n; long long x; TYPE sum = 0; scanf(\"%d\", &n);
    while (n--) scanf(\"%lld\", &x), sum += x; printf(\"%lld\\n\", (long long) sum); }";

fn desk_with_sums() -> Desk {
    let desk = Desk::new();
    desk.write("mine.c", SUM.replace("TYPE", "int"))
        .write("slow.c", SUM.replace("TYPE", "long long"));
    desk
}

#[test]
fn a_validator_alone_finds_an_overflow_and_needs_no_testlib() {
    if has("g++") {
        let desk = desk_with_sums();
        desk.write("valid.cpp", validator(ARRAY));
        let ran =
            desk.run("stress mine.c --reference slow.c --validator valid.cpp --seed 1 --json");
        assert_eq!(ran.status, 1, "{ran:#?}");
        assert!(ran.stdout.contains(r#""input":"3\n"#), "{ran:#?}");
    }
}

#[test]
fn the_real_testlib_has_the_last_word() {
    let refusing = "#include <cstdlib>\n#include <cstdio>\nnamespace std {}\n\
        struct { template <class... T> int readInt(T...) { puts(\"no\"); exit(1); }\n\
        template <class... T> void readInts(T...) {} void readEoln() {} void readEof() {} } inf;\n\
        void registerValidation(int, char**) {}\n";
    if has("g++") {
        let desk = desk_with_sums();
        desk.write("valid.cpp", validator(ARRAY))
            .write("testlib.h", refusing);
        let ran =
            desk.run("stress mine.c --reference slow.c --validator valid.cpp --seed 1 --cases 30");
        assert!(ran.status > 1, "{ran:#?}");
    }
}

#[test]
fn the_header_reads_as_strictly_as_testlib() {
    let body = r#"
        inf.readLong(-5, LLONG_MAX, "x"); inf.readSpace();
        inf.readStrictDouble(-1, 1, 1, 2); inf.readSpace();
        inf.readToken("[a-c ]{2,3}(x|yz?)"); inf.readEoln();
        inf.readLine("[^#]*");"#;
    let good = ["0 0.5 abx\n\n", "9223372036854775807 -1.00 cccyz\n a b \n"];
    let bad = [
        "-0 0.5 abx\n\n",
        "01 0.5 abx\n\n",
        "+1 0.5 abx\n\n",
        "-6 0.5 abx\n\n",
        "9223372036854775808 0.5 abx\n\n",
        "0 -0.0 abx\n\n",
        "0 .5 abx\n\n",
        "0 0.500 abx\n\n",
        "0 1.01 abx\n\n",
        "0 0.5 abcax\n\n",
        "0 0.5 abz\n\n",
        "0 0.5\nabx\n\n",
        "0 0.5 abx\n#\n",
        "0 0.5 abx\na\nb\n",
    ];
    if has("g++") {
        let desk = Desk::new();
        desk.write("p/validator.cpp", validator(body))
            .write("p/correct.c", "int main() {}");
        for (inputs, is_good) in [(&good[..], true), (&bad, false)] {
            for input in inputs {
                let ran = desk.feed("solve p", input);
                assert_eq!(ran.status == 0, is_good, "{input:?} {ran:#?}");
            }
        }
    }
}

#[test]
fn a_validator_in_another_language_grows_the_samples() {
    let source = "#include <stdio.h>\nint main() { int n, x; if (scanf(\"%d\", &n) != 1 || n < 1 || n > 400) return 1;
        while (n--) if (scanf(\"%d\", &x) != 1 || x < 0 || x > 2000000000) return 1; return scanf(\"%d\", &x) != EOF; }";
    if has("gcc") {
        let desk = desk_with_sums();
        desk.write("p/validator.c", source)
            .write("p/sample.in", "3\n1 2 2\n");
        desk.write("p/correct.c", SUM.replace("TYPE", "long long"));
        let drawn = desk.run(&format!("gen p --only drawn --seed 1 --count {CASES}"));
        drawn.ends(0, &["\n400\n"]);
        desk.run("check p mine.c --only drawn --seed 1")
            .ends(1, &[]);
    }
}

#[test]
fn a_change_may_raise_a_number_only_if_a_validator_in_another_language_limits_it() {
    if has("python3") {
        let desk = Desk::new();
        desk.write("p/sample.in", "5\n")
            .write("p/correct.py", "print(input())")
            .write("mine.py", "n = int(input()); print(n + (n == 7654321))");
        let check = "check p mine.py --only drawn --seed 1 --cases 400";
        desk.write("p/validator.py", "assert 1 <= int(input()) <= 10**9");
        desk.run(check).ends(1, &["7654321"]);
        desk.write("p/validator.py", "assert 1 <= int(input())");
        desk.run(check).ends(0, &[]);
    }
}

#[test]
fn a_line_has_a_space_at_its_end_only_if_a_sample_does() {
    if has("g++") {
        let has_margin = |sample| {
            let inputs = drawn("inf.readLine(\"[\\\\ ab]{1,30}\");", &[sample]);
            inputs
                .iter()
                .any(|it| it.starts_with(' ') || it.ends_with(" \n"))
        };
        assert!(!has_margin("a b\n") && has_margin(" a b\n"));
    }
}

#[test]
fn a_number_with_no_stated_limit_fits_an_int() {
    if has("g++") {
        let inputs = drawn("inf.readToken(\"[1-9][0-9]*\"); inf.readEoln();", &[]);
        assert_eq!(inputs.iter().map(|it| it.trim().len()).max(), Some(9));
    }
}

/// `stress` of two Python programs, on the inputs of a validator that is given these arguments.
fn stress(body: &str, arguments: &str, solution: &str, reference: &str) -> Ran {
    let desk = Desk::new();
    desk.write("v.cpp", validator(body))
        .write("sol.py", solution)
        .write("ref.py", reference);
    let mut command = desk.command("stress sol.py --reference ref.py --seed 1 --cases 300 --json");
    Ran::of(command.args(["--validator", &format!("v.cpp {arguments}")]))
}

fn assert_fails_on(ran: &Ran, input: &str) {
    assert_eq!(ran.status, 1, "{ran:#?}");
    assert!(
        ran.stdout.contains(&format!(r#""input":{input:?}"#)),
        "{ran:#?}"
    );
}

#[test]
fn decimals_of_any_size_and_number_of_places_are_drawn() {
    let large = "inf.readStrictDouble(0, 1e12, 0, 6); inf.readEoln();";
    let small = "inf.readDouble(0.0001, 0.005); inf.readEoln();";
    let whole = "print(input().split('.')[0])";
    if has("g++") && has("python3") {
        let wraps = "print(int(input().split('.')[0]) % 2**31)";
        assert_fails_on(&stress(large, "", wraps, whole), "2147483648\n");
        let wants_a_point = "a, b = input().split('.')\nprint(a)";
        assert_fails_on(&stress(large, "", wants_a_point, whole), "0\n");
        let [cut, rounded] = ["int", "round"].map(|it| format!("print({it}(1 / float(input())))"));
        stress(small, "", &cut, &rounded).ends(1, &[]);
    }
}

#[test]
fn the_testset_is_tests_unless_an_argument_names_another() {
    let body = r#"inf.readInt(1, validator.testset() == "tests" ? 1000 : 10); inf.readEoln();"#;
    let (capped, echo) = ("print(min(int(input()), 500))", "print(input())");
    if has("g++") && has("python3") {
        assert_fails_on(&stress(body, "", capped, echo), "501\n");
        assert_fails_on(&stress(body, "--testset tests", capped, echo), "501\n");
        stress(body, "--testset pretests", capped, echo).ends(0, &[]);
    }
}

#[test]
fn a_validator_that_accepts_nothing_says_why() {
    if has("g++") && has("python3") {
        let body = "inf.readInt(1, 100); inf.readEoln(); return 0;";
        stress(body, "", "print(1)", "print(2)").ends(3, &["must end with readEof"]);
    }
}

#[test]
fn a_validator_may_also_read_the_standard_input_itself() {
    let body = r#"for (int n = inf.readInt(1, 5, "n"), i = (inf.readEoln(), 0); i < n; i++) {
        string s; getline(cin, s); ensuref(s == "a" || s == "b", "row"); }"#;
    let count = "open(0).read().count('b')";
    if has("g++") && has("python3") {
        let (wrong, right) = (format!("print(min({count}, 1))"), format!("print({count})"));
        assert_fails_on(&stress(body, "", &wrong, &right), "2\nb\nb\n");
    }
}

#[test]
fn a_checktestdata_script_validates_draws_and_shrinks() {
    if has("gcc") {
        let desk = desk_with_sums();
        desk.write(
            "v.ctd",
            "INT(1, 3000, n) NEWLINE REP(n, SPACE) INT(0, 10^9) END NEWLINE\r\n",
        )
        .write("wrong.ctd", "INT(1, 3000, n)\nNEWLIN");
        let stress = |script| {
            desk.run(&format!(
                "stress mine.c --reference slow.c --validator {script} --seed 1 --json"
            ))
        };
        let ran = stress("v.ctd");
        assert!(
            ran.status == 1 && ran.stdout.contains(r#""input":"3\n"#),
            "{ran:#?}"
        );
        stress("wrong.ctd").ends(3, &["wrong.ctd", "2:1"]);
    }
}

#[test]
fn a_count_that_a_remedy_ties_to_another_is_still_grown_to_its_bound() {
    let connected = "int n = inf.readInt(2, 50); inf.readSpace(); int m = inf.readInt(1, 1000); inf.readEoln();
        std::set<std::pair<int, int>> seen; std::vector<int> part(n + 1);
        for (int i = 0; i <= n; i++) part[i] = i;
        for (int i = 0; i < m; i++) {
            int a = inf.readInt(1, n); inf.readSpace(); int b = inf.readInt(1, n); inf.readEoln();
            ensure(a != b); seen.insert(std::minmax(a, b));
            std::replace(part.begin(), part.end(), +part[a], +part[b]);
        }
        ensure((int) seen.size() == m); ensure(std::count(part.begin(), part.end(), part[1]) == n);";
    let edges = "int(input().split()[1])";
    let [capped, right] = [
        format!("print(min(200, {edges}))"),
        format!("print({edges})"),
    ];
    let ran = stress(connected, "", &capped, &right);
    ran.ends(1, &[]);
}
