//! Whether a numbered file is a solution at all. A scan runs nothing that the user did not name
//! unless its source bears the number out.

/// How a path or a comment ties a file to its number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Tie {
    /// BOJ is named with it, as in `boj_1072.py`.
    Stated,
    /// It is all that the name says, as in `1072.py` and `1072/Main.java`.
    WholeName,
    /// It stands among other words, as in `game_1072.py` and `keep_last_1000.py`.
    AmongWords,
}

const READS_STDIN: &str = "input( =input stdin Stdin STDIN open(0 read(0 Sync(0 System.in \
    System.`in` scanf cin> cin. (cin getchar gets( readLine readln fmt.Scan";
pub(super) const PRINTS: &str = "print Print cout puts( putchar write Write console.log System.out";
/// What scripts and applications use, and no judge's problem calls for.
const TOOL_SIGNS: &str = "os.remove os.unlink os.rename os.listdir os.walk os.system os.makedirs \
    shutil subprocess pathlib importglob argparse importrequests urllib selenium socket unittest \
    pytest tkinter pygame matplotlib pandas unlink( unlinkSync rmSync readdir child_process \
    fetch( axios Files.delete Files.walk listFiles java.net javax.swing org.junit <filesystem> \
    dirent.h os.Remove os/exec net/http fs::remove fs::read_dir process::Command";

pub(super) fn has_any(code: &str, signs: &str) -> bool {
    signs.split_whitespace().any(|sign| code.contains(sign))
}

/// Why a file should not be run as a solution to this problem, if there is a reason.
pub(super) fn objection(
    source: &str,
    number: u32,
    tie: Tie,
    path_names_boj: bool,
) -> Option<&'static str> {
    let code: String = without_comments(source).split_whitespace().collect();
    let is_constant = code.match_indices(&number.to_string()).any(|(at, digits)| {
        code[..at].ends_with(['=', '<', '>', '(', '[', ',', ':', '*', '+', '-', '%'])
            && !code[at + digits.len()..].starts_with(|it: char| it.is_ascii_digit())
    });
    // A prompt is for a person, not for a judge.
    let unprompted = ["input(\"", "input('", "input(f\"", "input(f'"]
        .iter()
        .fold(
            code.replace("input(\"\")", "input()")
                .replace("input('')", "input()"),
            |code, prompt| code.replace(prompt, ""),
        )
        .replace("=input(", "input(");
    let (reads, prints) = (has_any(&unprompted, READS_STDIN), has_any(&code, PRINTS));
    let is_weak = tie == Tie::AmongWords;
    let may_be_quantity = match tie {
        Tie::Stated => false,
        Tie::WholeName => is_constant && !path_names_boj,
        Tie::AmongWords => is_constant || (number.is_multiple_of(100) && !path_names_boj),
    };
    if has_any(&code, TOOL_SIGNS) && (is_weak || !reads) {
        Some("it looks like a script or an application")
    } else if is_weak && !reads {
        Some("it reads no standard input")
    } else if tie != Tie::Stated && !prints && (is_weak || !reads) {
        Some("it prints nothing")
    } else {
        may_be_quantity.then_some("the number looks like a quantity")
    }
}

/// Roughly: a comment after code on its line stays.
fn without_comments(source: &str) -> String {
    let mut code = source.to_owned();
    for (start, end) in [("/*", "*/"), ("\"\"\"", "\"\"\""), ("'''", "'''")] {
        while let Some((before, rest)) = code.split_once(start) {
            code = format!("{before}{}", rest.split_once(end).map_or(rest, |it| it.1));
        }
    }
    let is_code = |line: &&str| match line.trim_start().strip_prefix('#') {
        Some(rest) => ["include", "define"].iter().any(|it| rest.starts_with(it)),
        None => !line.trim_start().starts_with("//"),
    };
    code.lines().filter(is_code).collect::<Vec<_>>().join("\n")
}
