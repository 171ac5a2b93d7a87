//! No process outlives a run.

#![cfg(unix)]

use std::process::{Child, Command};
use std::time::Duration;

use crate::common::{Desk, IS_LINUX, Ran, has};
use crate::sources::{c_with, python_with};

/// C that leaves two children for ever and records all three ids. Where banrye can follow it, one
/// child escapes to a session of its own.
fn leaving_children(desk: &Desk) -> String {
    let (pids, escape) = (desk.path("pids"), u8::from(IS_LINUX));
    format!(
        "int stays = fork(); if (!stays) for (;;) pause();
         int escapes = fork(); if (!escapes) {{ if ({escape}) setsid(); for (;;) pause(); }}
         FILE *ids = fopen({pids:?}, \"a\"); fprintf(ids, \"%d %d %d\\n\", getpid(), stays, escapes); fclose(ids);"
    )
}

fn recorded(desk: &Desk) -> String {
    std::fs::read_to_string(desk.path("pids")).unwrap_or_default()
}

/// Its letter, as `ps` shows it, or nothing if it has gone. Linux need not have `ps`.
fn state_of(id: &str) -> String {
    if !cfg!(target_os = "linux") {
        return Ran::of(Command::new("ps").args(["-o", "stat=", "-p", id])).stdout;
    }
    let stat = std::fs::read_to_string(format!("/proc/{id}/stat")).unwrap_or_default();
    (stat.rsplit_once(") ")).map_or(String::new(), |(_, fields)| fields[..1].into())
}

/// A killed process takes a moment to go, so this allows it a minute.
#[track_caller]
fn assert_all_gone(desk: &Desk) {
    let ids = recorded(desk);
    let ids: Vec<_> = ids.split_whitespace().collect();
    assert!(!ids.is_empty());
    let states = || {
        ids.iter()
            .map(|id| state_of(id))
            .collect::<Vec<_>>()
            .join(" ")
    };
    for _ in 0..6000 {
        if states().split_whitespace().all(|it| it.starts_with('Z')) {
            return;
        }
        std::thread::sleep(Duration::from_millis(10));
    }
    panic!("of {ids:?}, some are still there: {}", states());
}

fn signal_once_recorded(desk: &Desk, mut banrye: Child, signal: &str) -> Ran {
    while recorded(desk).is_empty() {
        assert!(
            banrye.try_wait().unwrap().is_none(),
            "{:?}",
            banrye.wait_with_output()
        );
        std::thread::sleep(Duration::from_millis(10));
    }
    let sent = Command::new("sh")
        .args(["-c", &format!("kill -{signal} {}", banrye.id())])
        .status();
    assert!(sent.unwrap().success());
    banrye.wait_with_output().unwrap().into()
}

#[test]
fn left_over_children_neither_block_nor_survive() {
    for mode in ["", " --fresh"].iter().filter(|_| has("gcc")) {
        let desk = Desk::new();
        desk.write("a.c", c_with(&leaving_children(&desk)));
        desk.run(&format!("check 1072 a.c --allow . --cases 20{mode}"))
            .ends(0, &["passed"]);
        assert_all_gone(&desk);
    }
}

#[test]
fn a_time_out_or_a_signal_ends_everything() {
    for mode in ["", " --fresh"].iter().filter(|_| has("gcc")) {
        let desk = Desk::new();
        desk.write(
            "a.c",
            c_with(&format!(
                "{} for (volatile int i = 0;; i = 0) {{}}",
                leaving_children(&desk)
            )),
        );
        desk.run(&format!(
            "check 1072 a.c --allow . --time-limit 100ms{mode}"
        ))
        .ends(1, &["time limit"]);
        assert_all_gone(&desk);
        for signal in ["INT", "TERM"] {
            desk.write("pids", "");
            let banrye = desk
                .command(&format!("check 1072 a.c --allow . --time-limit 1h{mode}"))
                .spawn()
                .unwrap();
            signal_once_recorded(&desk, banrye, signal).ends(130, &["was interrupted"]);
            assert_all_gone(&desk);
        }
    }
}

#[test]
fn an_interruption_prints_the_best_finding_so_far() {
    if has("gcc") {
        let desk = Desk::new();
        // Wrong on the stored case, and stuck on the first input that shrinking tries.
        let source = c_with(&format!(
            "if (x > 1) putchar('9'); else {{ {} sleep(9999); }}",
            leaving_children(&desk)
        ));
        desk.write("a.c", source).write("pairs/big.in", "777 7\n");
        let banrye = desk
            .command("check 1072 a.c --allow . --corpus pairs --seed 1 --cases 1 --time-limit 1h")
            .spawn()
            .unwrap();
        signal_once_recorded(&desk, banrye, "INT").ends(130, &["777 7", "best finding so far"]);
        assert_all_gone(&desk);
    }
}

#[test]
fn a_killed_banrye_leaves_no_process_and_a_later_run_clears_its_folders() {
    if has("python3") {
        let desk = Desk::new();
        let pids = desk.path("pids");
        let spinning = format!(
            "import multiprocessing, os
def spin(_):
    with open({pids:?}, 'a') as ids: print(os.getppid(), os.getpid(), file=ids)
    while True: pass
if __name__ == '__main__':
    with multiprocessing.Pool(1) as pool: pool.map(spin, [1])"
        );
        desk.write("spins.py", spinning);
        desk.write("right.py", python_with("")).write("tmp/own", "");
        let check = |arguments: &str| {
            let mut command = desk.command(&format!("check 1072 --jobs 1 {arguments}"));
            command.env("TMPDIR", desk.path("tmp"));
            command
        };
        let banrye = check("spins.py --allow . --time-limit 1h").spawn().unwrap();
        signal_once_recorded(&desk, banrye, "KILL");
        assert_all_gone(&desk);
        assert_ne!(desk.names_in("tmp"), ["own"]);
        Ran::of(&mut check("right.py --cases 1")).ends(0, &[]);
        assert_eq!(desk.names_in("tmp"), ["own"]);
    }
}
