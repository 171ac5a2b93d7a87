//! The warm Node process.

use super::Language;

const NODE: Language = Language {
    file: "main.js",
    tool: "node",
    prelude: r#"
function solve(line) {
  const [x, y] = line.toString().trim().split(" ").map(Number);
  const z = Math.floor((100 * y) / x);
  return z >= 99 ? -1 : Math.ceil(((z + 1) * x - 100 * y) / (99 - z));
}
function answer() { return solve(require("fs").readFileSync(0)); }
"#,
};

#[test]
fn every_common_way_to_read_and_write_stays_warm() {
    for body in [
        r#"console.log(solve(require("fs").readFileSync("/dev/stdin"))); return;"#,
        r#"if (require.main === module) process.stdout.write(`${answer()}`);"#,
        r#"require("node:fs").writeSync(1, `${answer()}`);"#,
        r#"const lines = [];
        require("readline").createInterface({ input: process.stdin, output: process.stdout })
          .on("line", (line) => lines.push(line))
          .on("close", () => { console.log(solve(lines[0])); process.exit(); });"#,
        r#"const reader = require("readline").createInterface({ input: process.stdin });
        reader.on("line", (line) => { console.log(solve(line)); reader.close(); });"#,
        r#"(async () => {
          for await (const line of require("readline").createInterface(process.stdin)) {
            console.log(solve(line));
          }
        })();"#,
        r#"let text = "";
        process.stdin.setEncoding("utf8").on("data", (part) => (text += part));
        process.stdin.on("end", () => console.log(solve(text)));"#,
    ] {
        NODE.passes_warm(body);
    }
}

#[test]
fn implicit_globals_and_patched_built_ins_are_restored() {
    NODE.passes_warm(
        r#"const fs = require("fs");
        const dirty = typeof seen !== "undefined" || [].seen || "".seen || fs.seen
          || process.env.SEEN || Math.abs(-1) !== 1 || RegExp.$1;
        console.log(answer() + (dirty ? 1 : 0));
        seen = Array.prototype.seen = "".__proto__.seen = fs.seen = process.env.SEEN = 1;
        /(seen)/.test("seen");
        Math.abs = console.log = fs.readFileSync = () => 0;"#,
    );
}

#[test]
fn nothing_is_printed_after_process_exit() {
    NODE.passes_warm(
        r#"setInterval(() => console.log("timer"), 1);
        Promise.resolve().then(() => console.log("promise"));
        try { console.log(answer()); process.exit(0); } finally { console.log("finally"); }"#,
    );
}

#[test]
fn timers_and_exit_listeners_belong_to_their_case() {
    NODE.passes_warm(
        r#"let result;
        setTimeout(() => (result = answer()), 1);
        setTimeout(() => console.log("unreferenced"), 600000).unref();
        process.on("exit", () => console.log(result));"#,
    );
}

#[test]
fn rejections_and_exit_codes_are_runtime_errors() {
    NODE.fails_warm(
        "console.log(answer()); Promise.reject(new Error());",
        "runtime_error",
    );
    NODE.fails_warm(
        "console.log(answer()); process.exitCode = 3;",
        "runtime_error",
    );
}

#[test]
fn what_cannot_be_undone_is_not_hosted() {
    NODE.passes_by_falling_back("Object.freeze(Math); console.log(answer());", "for good");
    NODE.passes_by_falling_back(r#"require("v8"); console.log(answer());"#, "requires v8");
    NODE.passes_by_falling_back(
        r#"console.log(answer()); require("fs").closeSync(0);"#,
        "standard descriptor",
    );
}
