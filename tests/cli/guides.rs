//! Follows the README and the guides as a reader would, so that what they show stays true.
//!
//! | A fenced block marked | Is |
//! | --- | --- |
//! | `console` | Commands after `$ `, each with its output. `…` stands for any text, or any lines |
//! | `diff FILE` | An edit, which is made |
//! | `LANGUAGE FILE` | An excerpt, which the file must hold |

use std::fs;
use std::path::Path;
use std::process::Command;

use regex_lite::Regex;

use crate::common::{Desk, Ran, has};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
/// Measurements, and counts that depend on them or on the search's tuning.
const VARYING: &str = concat!(
    r"[\d.,]+ (s|[KM]B|bytes|runs|tests|stored|smallest|drawn|distinct|of them)\b",
    r"|(case |up to |all |banrye-)[\d.,]+"
);

fn page(name: &str) -> String {
    fs::read_to_string(Path::new(ROOT).join(name)).unwrap()
}

/// The mark and the lines of each fenced block.
fn blocks(page: &str) -> impl Iterator<Item = (&str, &str)> {
    let fenced = page.split("```").skip(1).step_by(2);
    fenced.map(|block| block.split_once('\n').unwrap())
}

fn follow(name: &str, folder: &Path) {
    let (page, desk) = (page(name), Desk::new());
    let mut last_status = None;
    for (mark, lines) in blocks(&page) {
        match mark.split_once(' ') {
            Some(("diff", file)) => edit(&folder.join(file), lines),
            Some((_, file)) => {
                let source = fs::read_to_string(folder.join(file)).unwrap();
                assert!(source.contains(lines), "{file} lacks:\n{lines}");
            }
            None if mark == "console" => {
                for step in format!("\n{lines}").split("\n$ ").skip(1) {
                    let (command, shown) = step.split_once('\n').unwrap_or((step, ""));
                    let ran = run(&desk, folder, command, last_status.unwrap_or(0));
                    println!("{name}: $ {command}\n{}", ran.stdout);
                    assert_shows(&ran.stdout, shown);
                    last_status = Some(ran.status);
                }
            }
            None => {}
        }
    }
    assert!(last_status.is_some(), "{name} has no command");
}

fn edit(file: &Path, diff: &str) {
    let [before, after] = ['+', '-'].map(|other_side| {
        let lines = diff.lines().filter(|line| !line.starts_with(other_side));
        String::from_iter(lines.map(|line| format!("{}\n", &line[1..])))
    });
    let source = fs::read_to_string(file).unwrap();
    assert!(source.contains(&before), "{file:?} lacks:\n{before}");
    fs::write(file, source.replacen(&before, &after, 1)).unwrap();
}

/// Runs a line in a shell that has this build as `banrye`, and `last_status` as `$?`.
fn run(desk: &Desk, folder: &Path, line: &str, last_status: i32) -> Ran {
    let banrye = desk.command("");
    let script = format!(r#"exec 2>&1; banrye() {{ "$0" "$@"; }}; (exit {last_status}); {line}"#);
    let mut shell = Command::new("sh");
    shell.args(["-c", &script]).arg(banrye.get_program());
    for (name, value) in banrye.get_envs() {
        match value {
            Some(value) => shell.env(name, value),
            None => shell.env_remove(name),
        };
    }
    Ran::of(shell.env("BANRYE_SEED", "1").current_dir(folder))
}

fn assert_shows(output: &str, shown: &str) {
    let (varying, padding) = (Regex::new(VARYING).unwrap(), Regex::new(" +").unwrap());
    let steady = |text: &str| {
        let text = varying.replace_all(text.trim(), "${2}#${1}");
        Vec::from_iter((text.lines()).map(|it| padding.replace_all(it.trim(), " ").into_owned()))
    };
    let pattern = steady(shown).into_iter().map(|line| match &*line {
        "…" => "...\n".into(),
        _ => line.replace('…', "[..]") + "\n",
    });
    let output = String::from_iter(steady(output).into_iter().map(|line| line + "\n"));
    snapbox::Assert::new()
        .normalize_paths(false)
        .eq(output, String::from_iter(pattern));
}

/// Follows a page in a copy of these examples, from the given folder.
fn follow_in_copy(name: &str, examples: &[&str], folder: &str) {
    let copy = Desk::new();
    fs::create_dir(copy.path("examples")).unwrap();
    let mut cp = Command::new("cp");
    cp.arg("-R").args(examples).arg(copy.path("examples"));
    Ran::of(cp.current_dir(Path::new(ROOT).join("examples"))).ends(0, &[]);
    follow(name, &copy.path(folder));
}

#[test]
fn readme() {
    if has("python3") && has("g++") {
        follow_in_copy("README.md", &["solutions", "leetcode", "coins"], ".");
    }
}

#[test]
fn the_korean_readme_shows_the_same() {
    let [english, korean] = ["README.md", "README.ko.md"].map(|name| {
        let page = page(name);
        let shown = blocks(&page).filter(|(mark, _)| *mark == "console");
        String::from_iter(shown.map(|(_, lines)| lines))
    });
    assert_eq!(english, korean);
}

#[test]
fn reading_a_report() {
    if has("python3") {
        follow_in_copy("docs/checking.md", &["solutions"], ".");
    }
}

#[test]
fn contest() {
    if has("python3") {
        follow_in_copy("docs/guides/contest.md", &["contest"], "examples/contest");
    }
}

#[test]
fn leetcode() {
    if has("python3") {
        let folder = "examples/leetcode";
        follow_in_copy("docs/guides/leetcode.md", &["leetcode"], folder);
    }
}

#[test]
fn setter() {
    if has("python3") {
        follow_in_copy("docs/guides/setter.md", &["coins"], "examples");
    }
}

#[test]
#[ignore = "scripts/example runs it, on the copy of examples/guarded that it has built"]
fn rust() {
    let folder = std::env::var_os("GUIDE_CRATE").expect("scripts/example sets GUIDE_CRATE");
    follow("docs/guides/rust.md", folder.as_ref());
}
