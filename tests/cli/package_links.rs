//! A problem's links show nothing outside its folder, and saved findings replay as they were.

use crate::common::{Desk, has};

#[cfg(unix)]
fn link(desk: &Desk, name: &str, target: &str) {
    desk.write(name, "");
    std::fs::remove_file(desk.path(name)).unwrap();
    std::os::unix::fs::symlink(desk.path(target), desk.path(name)).unwrap();
}

#[cfg(unix)]
#[test]
fn a_link_out_of_the_folder_is_refused_by_name_and_unread() {
    let (kattis, polygon, archive) = ("p/problem.yaml", "p/problem.xml", "p/correct.py");
    for (marker, name, target) in [
        (archive, "p/sample_1.out", "out/decoy.txt"),
        (archive, "p/metadata.yaml", "out/decoy.txt"),
        (archive, "p/lib/shared.py", "out/decoy.txt"),
        (kattis, "p/data/secret/1.ans", "out/decoy.txt"),
        (kattis, "p/data/secret/group", "out"),
        (kattis, "p/.timelimit", "out/decoy.txt"),
        (kattis, "p/input_validators/v/validation.h", "out/decoy.txt"),
        (polygon, "p/tests/01", "out/decoy.txt"),
    ] {
        let desk = Desk::new();
        desk.write("out/decoy.txt", "DECOY")
            .write(marker, "# import lib.shared")
            .write("p/data/README", "");
        link(&desk, name, target);
        for command in ["verify p", "gen p --out made"] {
            let ran = desk.run(command);
            ran.ends(2, &[&format!("{name} is a link to"), "--allow"]);
            assert!(!ran.stderr.contains("DECOY") && !ran.stdout.contains("DECOY"));
        }
    }
}

#[cfg(unix)]
#[test]
fn an_allowed_link_and_a_shared_header_are_followed() {
    if has("python3") {
        let desk = crate::package_formats::kattis(&[]);
        desk.write("out/validation.h", "")
            .write("out/logo.png", "")
            .write("out/answer", "6\n");
        link(&desk, "p/input_validators/validation.h", "out/validation.h");
        link(&desk, "p/problem_statement/logo", "out/logo.png");
        desk.run("verify p").ends(0, &[]);
        link(&desk, "p/data/secret/1.ans", "out/answer");
        desk.run("verify p --allow out/answer").ends(0, &[]);
    }
}

#[test]
fn a_saved_finding_replays_byte_for_byte_until_it_is_edited() {
    if has("python3") {
        let desk = Desk::new();
        desk.write(
            "a.py",
            "import sys\nprint(int(sys.stdin.buffer.read().endswith(b'\\r\\n\\xe9')))",
        )
        .write("b.py", "print(0)")
        .write(
            "gen.py",
            "import sys\nsys.stdout.buffer.write(sys.argv[1].encode() + b'\\r\\n\\xe9')",
        );
        let stress = |more: &str| desk.run(&format!("stress a.py --reference b.py {more}"));
        stress("--generator gen.py --cases 3 --save found").ends(1, &[]);
        let saved = format!("found/{}", desk.names_in("found")[0]);
        stress(&format!("--case-file {saved}")).ends(1, &[]);
        stress("--corpus found --only corpus").ends(1, &[]);
        desk.write(&saved, b"edited\r\n\xe9");
        stress(&format!("--case-file {saved}")).ends(0, &[]);
    }
}
