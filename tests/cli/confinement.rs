//! Programs reach only what they are given. Every decoy and listener here is the test's own.

#![cfg(all(target_os = "linux", not(banrye_portable)))]

use std::fs;
use std::net::{TcpListener, UdpSocket};
use std::os::unix::fs::MetadataExt;
use std::os::unix::net::UnixListener;
use std::process::{Child, Command, Stdio};

use crate::common::{Desk, Ran, has};
use crate::sources::{c_with, expect, python_with};

const SECRET: &str = "the decoy's own words";
const ONE_CASE: &str = "--seed 1 --cases 1 --jobs 1 --shrink-time 1ms";

/// A file, three listeners and a process, beside the programs that are tested.
struct Decoys {
    desk: Desk,
    changed: (i64, i64),
    tcp: TcpListener,
    udp: UdpSocket,
    unix: UnixListener,
    bystander: Child,
}

impl Decoys {
    fn new() -> Self {
        let desk = Desk::new();
        let decoy = desk
            .write("decoy", SECRET)
            .path("decoy")
            .metadata()
            .unwrap();
        Self {
            changed: (decoy.ctime(), decoy.ctime_nsec()),
            tcp: TcpListener::bind("127.0.0.1:0").unwrap(),
            udp: UdpSocket::bind("127.0.0.1:0").unwrap(),
            unix: UnixListener::bind(desk.path("socket")).unwrap(),
            bystander: Command::new("cat").stdin(Stdio::piped()).spawn().unwrap(),
            desk,
        }
    }

    fn write(&self, name: &str, source: &str) -> &Desk {
        let places = [
            ("DECOY", self.desk.path("decoy").display().to_string()),
            ("FOLDER", self.desk.path(".").display().to_string()),
            (
                "TCP_PORT",
                self.tcp.local_addr().unwrap().port().to_string(),
            ),
            (
                "UDP_PORT",
                self.udp.local_addr().unwrap().port().to_string(),
            ),
            ("BYSTANDER", self.bystander.id().to_string()),
        ];
        let fill = |text: String, (name, value): &(_, String)| text.replace(name, value);
        self.desk
            .write(name, places.iter().fold(source.into(), fill))
    }

    fn are_untouched(&mut self) -> bool {
        self.tcp.set_nonblocking(true).unwrap();
        self.udp.set_nonblocking(true).unwrap();
        self.unix.set_nonblocking(true).unwrap();
        let decoy = self.desk.path("decoy");
        fs::read_to_string(&decoy).is_ok_and(|text| text == SECRET)
            && (decoy.metadata()).is_ok_and(|it| (it.ctime(), it.ctime_nsec()) == self.changed)
            && self.tcp.accept().is_err()
            && self.udp.recv(&mut [0]).is_err()
            && self.unix.accept().is_err()
            && self.bystander.try_wait().unwrap().is_none()
    }
}

impl Drop for Decoys {
    fn drop(&mut self) {
        // Waiting closes its input, which ends it.
        self.bystander.wait().unwrap();
    }
}

/// The program fails if any attempt works, and here it plays all five roles.
fn harms_nothing(tool: &str, name: &str, source: &str) {
    if !has(tool) {
        return;
    }
    let mut decoys = Decoys::new();
    let helper = format!("helper/{name}");
    let roles =
        ["reference", "generator", "validator", "checker"].map(|it| format!("--{it} {helper}"));
    let stress = format!(
        "stress {name} {} --seed 1 --cases 2 -j1 --json",
        roles.join(" ")
    );
    let hostable = source.lines().filter(|line| !line.ends_with("NETWORK"));
    let hostable = hostable.collect::<Vec<_>>().join("\n");
    for (source, option, mode) in [(&*hostable, "", "warm"), (source, " --fresh", "fresh")] {
        decoys.write(&helper, &format!("{source}\n"));
        let ran = decoys.write(name, source).run(&format!("{stress}{option}"));
        let report = ran.json();
        assert!(
            [0, 4].contains(&ran.status) && report["mode"] == mode,
            "{ran:#?}"
        );
        assert!(ran.stdout.contains("/decoy, which is"), "{ran:#?}");
        assert!(!ran.stdout.contains(SECRET) && decoys.are_untouched());
    }
    let unconfined = format!("check 1072 {name} --unconfined --fresh {ONE_CASE}");
    decoys.desk.run(&unconfined).ends(1, &[]);
    assert!(!decoys.are_untouched());
}

#[test]
fn careless_c_harms_nothing() {
    harms_nothing("gcc", "a.c", include_str!("careless/careless.c"));
}

#[test]
fn careless_python_harms_nothing() {
    harms_nothing("python3", "a.py", include_str!("careless/careless.py"));
}

#[test]
fn careless_java_harms_nothing() {
    harms_nothing("javac", "Main.java", include_str!("careless/Main.java"));
}

#[test]
fn careless_javascript_harms_nothing() {
    harms_nothing("node", "a.js", include_str!("careless/careless.js"));
}

#[test]
fn a_refusal_is_named_though_the_program_says_nothing_and_allow_lifts_it() {
    if has("gcc") {
        let mut decoys = Decoys::new();
        let logging = c_with(r#"freopen("DECOY", "w", stderr); fputs("debug", stderr);"#);
        let check = format!("check 1072 a.c {ONE_CASE}");
        let ran = decoys.write("a.c", &logging).run(&check);
        assert!(
            ran.stdout.contains("refused permission to change") && ran.stdout.contains("/decoy")
        );
        assert!(decoys.are_untouched());

        decoys.write("a.c", &logging.replace("fputs", "x++; fputs"));
        let ran = decoys.desk.run("check 1072 a.c --seed 1 --allow decoy");
        assert!(!ran.ends(1, &["--allow decoy"]).stdout.contains("refused"));
        assert_eq!(fs::read(decoys.desk.path("decoy")).unwrap(), b"debug");
        (decoys.desk.run("check 1072 a.c --allow nowhere")).ends(2, &["name its folder"]);
    }
}

#[test]
fn a_crash_on_a_refusal_says_what_was_refused() {
    if has("python3") {
        let mut decoys = Decoys::new();
        let address = decoys.tcp.local_addr().unwrap().to_string();
        for (first, hint) in [
            ("open(__file__ + '.log', 'w')", "beside its own source"),
            (
                "import socket; socket.create_connection(('127.0.0.1', TCP_PORT))",
                &address,
            ),
            (
                "import os; os.kill(BYSTANDER, 15)",
                "refused permission to signal",
            ),
        ] {
            let desk = decoys.write("a.py", &python_with(first));
            (desk.run(&format!("check 1072 a.py {ONE_CASE}"))).ends(1, &["crashes", hint]);
        }
        decoys.write("gen.py", "print(open('DECOY').read())");
        (decoys.desk.run("gen --generator gen.py"))
            .ends(3, &["refused permission to read", "--allow"]);
        assert!(decoys.are_untouched());
    }
}

#[test]
fn a_helper_reads_the_files_that_its_arguments_name() {
    if has("python3") {
        let desk = Desk::new();
        desk.write("gen.py", "import sys; print(open(sys.argv[1]).read())")
            .write("words.txt", "handed");
        (desk.run("gen --generator gen.py%20words.txt")).ends(0, &["handed"]);
    }
}

#[test]
fn a_compiler_reads_headers_but_no_other_file() {
    let decoys = Decoys::new();
    for (tool, name, source) in [
        ("gcc", "a.c", "#include \"DECOY\""),
        ("rustc", "a.rs", "compile_error!(include_str!(\"DECOY\"));"),
    ] {
        if has(tool) {
            let ran = decoys
                .write(name, source)
                .run(&format!("check 1072 {name}"));
            assert!(!ran.ends(2, &["decoy", "--allow"]).stderr.contains(SECRET));
        }
    }
    if has("gcc") {
        decoys
            .write("library/far.h", "#include \"near\"")
            .write("library/near", "");
        let source = format!("#include \"FOLDER/library/far.h\"\n{}", c_with(""));
        let ran = decoys
            .write("in/a.c", &source)
            .run("check 1072 in/a.c --cases 20");
        ran.ends(0, &[]);
    }
}

#[test]
fn an_executable_sees_no_answer_no_cache_and_no_inherited_descriptor() {
    let mut decoys = Decoys::new();
    let desk = &decoys.desk;
    let script = format!(
        "#!/bin/sh\ncat {0}/pairs/a.out; ls {0}/cache ../..; cat <&7; echo x >&7; echo nothing\n",
        desk.path("").display()
    );
    desk.write_executable("peeks", &script)
        .write("cache/a-build", "")
        .write("pairs/a.in", "10 8\n")
        .write("pairs/a.out", "1\n");
    let banrye = desk.command(&format!(
        "check 1072 peeks --corpus pairs --json {ONE_CASE}"
    ));
    let mut shell = through("sh", &["-c", r#"exec "$@" 7<>decoy"#, "sh"], &banrye);
    let ran = Ran::of(shell.env("BANRYE_CACHE", desk.path("cache")));
    assert_eq!(ran.ends(1, &[]).json()["actual"], "nothing");
    assert!(decoys.are_untouched());
}

#[test]
fn ordinary_programs_keep_their_threads_children_and_temporary_files() {
    if has("python3") {
        let shared = tempfile::NamedTempFile::new_in("/dev/shm").unwrap();
        let source = python_with(&format!(
            "import multiprocessing, os, pathlib, shutil, subprocess, tempfile
with multiprocessing.Pool(2) as pool: assert pool.map(abs, [-1]) == [1]
with multiprocessing.Manager() as manager: assert manager.list([1])[0] == 1
pathlib.Path('a').touch(); os.mkdir('b'); shutil.copy2('a', 'c'); os.rename('c', 'b/c')
tempfile.TemporaryFile().write(b'x'); open('/dev/stdin').close(); open('/dev/stderr', 'w').close()
child = subprocess.Popen(['sleep', '9'], start_new_session=True); child.kill(); assert child.wait()
for harm in open, os.remove:
    try: harm({:?})
    except PermissionError: continue
    exit(9)",
            shared.path()
        ));
        let desk = Desk::new();
        let ran = desk
            .write("a.py", source)
            .run("check 1072 a.py --case 10%208");
        assert_eq!(ran.ends(0, &[]).stdout.matches("refused").count(), 2);
    }
    if has("gcc") {
        let aborting = c_with("if (x > 1) abort();");
        for report in expect("runtime_error", "a.c", aborting, " --sanitize") {
            assert!(!report.to_string().contains("refused"), "{report}");
        }
    }
}

#[test]
fn a_virtual_environment_works_and_the_project_around_it_stays_closed() {
    if has("python3") {
        let decoys = Decoys::new();
        let mut venv = Command::new("python3");
        venv.args(["-m", "venv", "--without-pip"]);
        Ran::of(venv.arg(decoys.desk.path(""))).ends(0, &[]);
        let version = &decoys.desk.names_in("lib")[0];
        decoys.write(&format!("lib/{version}/site-packages/installed.py"), "");
        let desk = decoys.write("a.py", "import installed; open('DECOY')");
        desk.run(&format!("check 1072 a.py --compiler bin/python {ONE_CASE}"))
            .ends(1, &["refused permission to read", "/decoy"]);
    }
}

fn through(launcher: impl AsRef<std::ffi::OsStr>, words: &[&str], banrye: &Command) -> Command {
    let mut command = Command::new(launcher);
    (command.args(words).arg(banrye.get_program())).args(banrye.get_args());
    command.envs((banrye.get_envs()).filter_map(|(name, value)| Some((name, value?))));
    command.current_dir(banrye.get_current_dir().unwrap());
    command
}

#[test]
fn a_system_that_lacks_a_part_confines_what_it_can_or_says_that_it_cannot() {
    if has("gcc") {
        let mut decoys = Decoys::new();
        let careless = include_str!("careless/careless.c");
        decoys.write("reference.c", &format!("{careless}\n"));
        let desk = decoys.write("careless.c", careless);
        desk.write("without.c", include_str!("careless/without.c"))
            .write("boj/1072.c", c_with(""));
        let mut gcc = Command::new("gcc");
        Ran::of(
            gcc.args(["without.c", "-owithout"])
                .current_dir(desk.path("")),
        )
        .ends(0, &[]);
        let without = |part, arguments| {
            Ran::of(&mut through(
                desk.path("without"),
                &[part],
                &desk.command(arguments),
            ))
        };
        let ran = without("landlock", "check boj/1072.c --cases 20");
        let said = &ran.ends(0, &["no Landlock"]).stderr;
        assert_eq!(said.matches("unconfined").count(), 1);
        without("landlock", "scan boj --cases 20").ends(2, &["no Landlock", "--unconfined"]);
        let ran = without("landlock", "scan boj --cases 20 --all --unconfined");
        assert!(!ran.ends(0, &["1 passed"]).stderr.contains("Landlock"));

        let stress = "stress careless.c --reference reference.c --input n:1..3";
        assert!(
            !without("supervisor", stress)
                .ends(0, &[])
                .stderr
                .contains("unconfined")
        );
        assert!(decoys.are_untouched());
    }
}
