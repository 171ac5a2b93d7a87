//! Parts of right solutions to 1072, and a way to check one in both modes.

use serde_json::Value;

use crate::common::Desk;

/// Prints the answer, given `x` and `y`.
pub const C_ANSWER: &str = r#"long long z = y * 100 / x;
    printf("%lld", z >= 99 ? -1 : ((z + 1) * x - 100 * y + 98 - z) / (99 - z));"#;

pub const PYTHON_ANSWER: &str =
    "z = y * 100 // x\nprint(-1 if z >= 99 else ((z + 1) * x - 100 * y + 98 - z) // (99 - z))\n";

pub const NODE_ANSWER: &str = "function answer(text) {
    const [x, y] = String(text).trim().split(' ').map(BigInt), z = y * 100n / x;
    return String(z >= 99n ? -1n : ((z + 1n) * x - 100n * y + 98n - z) / (99n - z));
}\n";

pub const JAVA_ANSWER: &str = "java.util.Scanner in = new java.util.Scanner(System.in);
    long x = in.nextLong(), y = in.nextLong(), z = y * 100 / x;
    System.out.print(z >= 99 ? -1 : ((z + 1) * x - 100 * y + 98 - z) / (99 - z));";

/// A right solution in C, with `first` run after the input is read.
pub fn c_with(first: &str) -> String {
    format!(
        "#include <stdio.h>\n#include <stdlib.h>\n#include <unistd.h>\nint main(void) {{\n    long long x, y;\n    \
         if (scanf(\"%lld %lld\", &x, &y) != 2) return 1;\n    {first}\n    {C_ANSWER}\n    return 0;\n}}\n"
    )
}

pub fn python_with(first: &str) -> String {
    format!("x, y = map(int, input().split())\n{first}\n{PYTHON_ANSWER}")
}

/// Checks one file against 1072, warm and then fresh. Both must give this verdict, on the same
/// input, and leave the folder as it was. Returns the two reports.
#[track_caller]
pub fn expect(verdict: &str, name: &str, source: impl AsRef<[u8]>, options: &str) -> [Value; 2] {
    let desk = Desk::new();
    desk.write(name, &source);
    let reports = ["", " --fresh"].map(|mode| {
        let file = name.replace(' ', "%20");
        let mut command = desk.command(&format!(
            "check 1072 {file} --json --seed 1 --cases 16{options}{mode}"
        ));
        let ran = crate::common::Ran::of(command.env("LC_ALL", "C"));
        assert_eq!(ran.json()["verdict"], verdict, "{ran:#?}");
        ran.ends(i32::from(verdict != "passed"), &[]).json()
    });
    assert_eq!(reports[0]["input"], reports[1]["input"]);
    assert_eq!(desk.names_in(""), [name]);
    assert_eq!(std::fs::read(desk.path(name)).unwrap(), source.as_ref());
    reports
}

#[track_caller]
pub fn all_say(reports: &[Value], field: &str, text: &str) {
    for report in reports {
        assert!(
            report[field].to_string().contains(text),
            "no {text:?} in {field} of {report:#}"
        );
    }
}
