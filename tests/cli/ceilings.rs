//! A `ulimit` is kept, gives no verdict, and stops only the programs that meet it.

#![cfg(target_os = "linux")]

use std::os::unix::fs::MetadataExt;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::Command;

use crate::common::{Desk, Ran, has};
use crate::sources::{JAVA_ANSWER, NODE_ANSWER, c_with, python_with};

/// Runs banrye from a shell in which `ulimit` was given these options.
fn under(ulimit: &str, desk: &Desk, arguments: &str) -> Ran {
    let banrye = desk.command(arguments);
    let mut shell = Command::new("bash");
    shell.args(["-c", &format!(r#"ulimit {ulimit} && exec "$@""#), "bash"]);
    shell.arg(banrye.get_program()).args(banrye.get_args());
    shell.envs((banrye.get_envs()).filter_map(|(name, value)| Some((name, value?))));
    Ran::of(shell.current_dir(desk.path("")))
}

/// Checks a program that is right, and so is built, and then checks it under a limit.
fn check_under(ulimit: &str, name: &str, source: &str) -> Ran {
    let desk = Desk::new();
    desk.write(name, source);
    let check = format!("check 1072 {name} --seed 1 --cases 1 --jobs 1");
    desk.run(&check).ends(0, &[]);
    under(ulimit, &desk, &check)
}

fn recursing(depth: u32) -> String {
    let down = "int down(int n) { volatile char frame[64]; frame[n % 64] = 0; \
                return n ? down(n - 1) + frame[n % 64] : 0; }\n";
    format!("{down}{}", c_with(&format!("x += down({depth});")))
}

#[test]
fn a_program_that_fits_is_checked_under_any_limit() {
    let limits = [
        "-s 8192",
        "-f 1024",
        "-v 250000",
        "-d 1000000",
        "-t 60",
        "-n 64",
    ];
    for ulimit in limits.iter().filter(|_| has("gcc")) {
        check_under(ulimit, "a.c", &recursing(10)).ends(0, &["passed"]);
        let desk = Desk::new();
        desk.write("a.c", c_with("x++;"));
        under(ulimit, &desk, "check 1072 a.c --seed 1").ends(1, &["wrong answer"]);
    }
}

#[test]
fn a_soft_limit_is_kept_but_the_default_stack_is_not() {
    if has("gcc") {
        let has_limits = c_with(
            "struct rlimit it;
            #define HAS(name, value) if (getrlimit(name, &it) || it.rlim_cur != value) return 1;
            HAS(RLIMIT_STACK, 1 << 20) HAS(RLIMIT_FSIZE, 100 << 20) HAS(RLIMIT_NOFILE, 1024)
            HAS(RLIMIT_CPU, 500) HAS(RLIMIT_DATA, 4000000L << 10) HAS(RLIMIT_AS, 8000000L << 10)
            if (getrlimit(RLIMIT_NPROC, &it) || it.rlim_cur == it.rlim_max) return 1;",
        );
        let desk = Desk::new();
        desk.write("a.c", format!("#include <sys/resource.h>\n{has_limits}"));
        let limits = "-S -s 1024 -f 102400 -n 1024 -t 500 -d 4000000 -v 8000000 \
                      -u $(($(ulimit -Hu | sed s/unlimited/99999/) - 1))";
        for mode in ["", " --fresh"] {
            let check = format!("check 1072 a.c --seed 1 --cases 3 --jobs 1 --no-sanitize{mode}");
            under(limits, &desk, &check).ends(0, &["passed"]);
        }
        check_under("-S -s 1024", "a.c", &recursing(30_000)).ends(2, &["ulimit -s"]);
        check_under("-S -s 8192", "a.c", &recursing(300_000)).ends(0, &["passed"]);
    }
}

#[test]
fn a_c_program_that_meets_a_limit_is_not_accused() {
    let allocating = "*(volatile char *)malloc(2000 << 20) = 1;";
    let opening = r#"for (int i = 0; i < 99; i++) if (dup(0) < 0) { perror("dup"); return 1; }"#;
    let cases = [
        ("-s 1024", recursing(30_000)),
        ("-f 16", c_with(r#"fprintf(stderr, "%20000d", 1);"#)),
        (
            "-f 16",
            c_with(r#"fprintf(fopen("log", "w"), "%20000d", 1);"#),
        ),
        ("-v 500000", c_with(allocating)),
        ("-d 500000", c_with(allocating)),
        ("-n 64", c_with(opening)),
    ];
    for (ulimit, source) in cases.iter().filter(|_| has("gcc")) {
        check_under(ulimit, "a.c", source).ends(2, &[&format!("ulimit {}", &ulimit[..2])]);
    }
}

#[test]
fn a_limit_on_time_below_the_problems_gives_no_verdict() {
    if has("gcc") {
        let desk = Desk::new();
        desk.write("a.c", c_with("for (volatile int i = 0;; i = 0) {}"));
        desk.run("check 1072 a.c --time-limit 50ms").ends(1, &[]);
        under("-t 1", &desk, "check 1072 a.c --jobs 1 --fresh").ends(2, &["ulimit -t"]);
    }
}

#[test]
fn banrye_stops_before_its_own_time_runs_out() {
    // The last fifth of the limit must outlast a busy machine's delay in waking the main thread.
    under("-t 4", &Desk::new(), "verify 1072 --time 1h --jobs 1").ends(2, &["ulimit -t"]);
}

#[test]
fn a_runtime_that_meets_a_limit_is_not_accused() {
    if has("python3") {
        let logging = python_with("with open('log', 'w') as log: log.write('.' * 20000)");
        check_under("-f 16", "a.py", &logging).ends(2, &["ulimit -f"]);
        let dividing = python_with("x // 0");
        let desk = Desk::new();
        desk.write("a.py", dividing);
        under("-v 900000 -s 8192", &desk, "check 1072 a.py").ends(1, &["ZeroDivisionError"]);
    }
    if has("node") {
        let source = format!(
            "{NODE_ANSWER} const down = (n) => n && down(n - 1) + 1; down(100000);
             console.log(answer(require('fs').readFileSync(0)));"
        );
        check_under("-s 2048", "a.js", &source).ends(2, &["ulimit -s"]);
    }
    if has("javac") {
        // Java hides the failed write, and exits as usual with its answer lost.
        let source = format!(
            "public class Main {{ public static void main(String[] arguments) {{
             System.out.print(\"\\n\".repeat(20000)); {JAVA_ANSWER} }} }}"
        );
        check_under("-f 16", "Main.java", &source).ends(2, &["ulimit -f"]);
        check_under("-v 900000", "Main.java", &source).ends(2, &["ulimit -v"]);
    }
}

#[test]
fn a_limit_on_processes_is_named() {
    const NOBODY: u32 = 65534;
    let desk = Desk::new();
    let mut shell = Command::new("bash");
    let mut banrye = PathBuf::from(env!("CARGO_BIN_EXE_banrye"));
    // The limit does not bind root, so root runs a copy as someone else.
    if desk.path("").metadata().unwrap().uid() == 0 {
        let mut install = Command::new("install");
        install.args(["-d", "-m755"]).arg(desk.path(""));
        assert!(install.status().unwrap().success());
        let copy = desk.path("banrye");
        assert!(
            Command::new("cp")
                .args([&banrye, &copy])
                .status()
                .unwrap()
                .success()
        );
        banrye = copy;
        shell.uid(NOBODY);
    }
    shell.args(["-c", r#"ulimit -u 1 && exec "$0" list"#]);
    Ran::of(shell.arg(banrye)).ends(2, &["ulimit -u"]);
}
