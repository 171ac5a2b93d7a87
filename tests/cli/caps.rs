//! A run's files, processes and children's memory are bounded. So is each program here, by itself.

#![cfg(all(target_os = "linux", not(banrye_portable)))]

use crate::common::has;
use crate::sources::{all_say, c_with, expect};

/// Holds what a program has taken until it is stopped, so that no look can come too late.
const HOLD: &str = "sleep(30);";
const OPTIONS: &str = " --no-sanitize --only smallest";

/// C that makes this many children, each of which does this and exits.
fn forking(count: u32, child: &str) -> String {
    format!("for (int i = 0; i < {count}; i++) if (!fork()) {{ {child} _exit(0); }}")
}

fn touching(megabytes: u32) -> String {
    format!(
        "volatile char *kept = malloc({megabytes} << 20);
        for (int at = 0; at < {megabytes} << 20; at += 4096) kept[at] = 1;"
    )
}

#[test]
fn files_count_together_during_a_run_and_after_it() {
    let making = |count| {
        format!(
            "for (char name[] = \"0\"; *name < '{count}'; ++*name)
                if (ftruncate(fileno(fopen(name, \"w\")), 100 << 20)) return 1;"
        )
    };
    let deleted = "int posix_fallocate(int, off_t, off_t);
        int file = fileno(fopen(\"gone\", \"w\")); unlink(\"gone\");
        posix_fallocate(file, 0, 257 << 20);";
    if has("gcc") {
        for first in [making(3), making(3) + HOLD, format!("{deleted}{HOLD}")] {
            let reports = expect("output_limit", "a.c", c_with(&first), OPTIONS);
            all_say(&reports, "cause", "256 MB of files");
        }
        expect("passed", "a.c", c_with(&making(2)), OPTIONS);
    }
}

#[test]
fn too_many_processes_end_a_run() {
    if has("gcc") {
        let source = c_with(&(forking(270, HOLD) + HOLD));
        let reports = expect("runtime_error", "a.c", source, OPTIONS);
        all_say(&reports, "cause", "256 processes");
    }
}

#[test]
fn memory_counts_children_but_each_page_once() {
    if has("gcc") {
        let options = format!("{OPTIONS} --memory-limit 32");
        let hiding = forking(4, &(touching(12) + HOLD)) + HOLD;
        expect("memory_limit", "a.c", c_with(&hiding), &options);

        let nap = "usleep(150000);";
        let sharing = format!(
            "int wait(int *); if (x == 1 && y == 0) {{ {} {} while (wait(0) > 0) {{}}
                if (!vfork()) {{ {nap} _exit(0); }} wait(0); }}",
            touching(20),
            forking(4, nap),
        );
        expect("passed", "a.c", c_with(&sharing), &options);
    }
}
