//! `banrye draft --checker`: a checker to start from, which judges nothing until it is filled in.

use std::path::Path;

use banrye_run::language::Language;

/// A checker's file name and text. `HEAD`, `TASK` and `UNFILLED` stand for the texts below.
const PYTHON: (&str, &str) = (
    "checker.py",
    r#"# HEAD
import sys

given, output, answer = (open(name).read().split() for name in sys.argv[1:4])


def require(holds, why):
    if not holds:
        print(why, file=sys.stderr)
        sys.exit(1)


# TASK
#   require(len(output) == len(answer), "the output has the wrong length")
print("UNFILLED", file=sys.stderr); sys.exit(3)
"#,
);
const OTHERS: [(&str, &str); 7] = [
    (
        "checker.cpp",
        r#"// HEAD
#include <cstdlib>
#include <fstream>
#include <iostream>
using namespace std;

void require(bool holds, const string& why) {
    if (!holds) { cerr << why << '\n'; exit(1); }
}

int main(int, char** files) {
    ifstream given(files[1]), output(files[2]), answer(files[3]);
    // TASK
    //   long long x; require(bool(output >> x), "a number is missing");
    cerr << "UNFILLED\n"; return 3;
}
"#,
    ),
    (
        "checker.c",
        r#"// HEAD
#include <stdio.h>
#include <stdlib.h>

void require(int holds, const char *why) {
    if (!holds) { fprintf(stderr, "%s\n", why); exit(1); }
}

int main(int count, char **files) {
    FILE *given = fopen(files[1], "r"), *output = fopen(files[2], "r"), *answer = fopen(files[3], "r");
    // TASK
    //   long long x; require(fscanf(output, "%lld", &x) == 1, "a number is missing");
    fputs("UNFILLED\n", stderr); return 3;
}
"#,
    ),
    (
        "Checker.java",
        r#"// HEAD
import java.io.File;
import java.util.Scanner;

public class Checker {
    static void require(boolean holds, String why) {
        if (!holds) { System.err.println(why); System.exit(1); }
    }

    public static void main(String[] files) throws Exception {
        Scanner given = new Scanner(new File(files[0])), output = new Scanner(new File(files[1])),
            answer = new Scanner(new File(files[2]));
        // TASK
        //   require(output.hasNextLong(), "a number is missing");
        System.err.println("UNFILLED"); System.exit(3);
    }
}
"#,
    ),
    (
        "checker.kt",
        r#"// HEAD
fun require(holds: Boolean, why: String) {
    if (!holds) { System.err.println(why); System.exit(1) }
}

fun main(files: Array<String>) {
    val (given, output, answer) = files.map { java.util.Scanner(java.io.File(it)) }
    // TASK
    //   require(output.hasNextLong(), "a number is missing")
    System.err.println("UNFILLED"); System.exit(3)
}
"#,
    ),
    (
        "checker.js",
        r#"// HEAD
const words = (file) => require("fs").readFileSync(file, "utf8").match(/\S+/g) ?? [];
const [given, output, answer] = process.argv.slice(2, 5).map(words);

function demand(holds, why) {
  if (!holds) { console.error(why); process.exit(1); }
}

// TASK
//   demand(output.length === answer.length, "the output has the wrong length");
console.error("UNFILLED"); process.exit(3);
"#,
    ),
    (
        "checker.rs",
        r#"// HEAD
fn require(holds: bool, why: &str) {
    if !holds { eprintln!("{why}"); std::process::exit(1); }
}

fn words(nth: usize) -> Vec<String> {
    let bytes = std::fs::read(std::env::args().nth(nth).unwrap()).unwrap();
    String::from_utf8_lossy(&bytes).split_whitespace().map(String::from).collect()
}

fn main() {
    let (given, output, answer) = (words(1), words(2), words(3));
    // TASK
    //   require(output.len() == answer.len(), "the output has the wrong length");
    eprintln!("UNFILLED"); std::process::exit(3);
}
"#,
    ),
    (
        "checker.go",
        r#"// HEAD
package main

import ("fmt"; "os"; "strings")

func require(holds bool, why string) {
	if !holds { fmt.Fprintln(os.Stderr, why); os.Exit(1) }
}

func words(nth int) []string {
	text, _ := os.ReadFile(os.Args[nth])
	return strings.Fields(string(text))
}

func main() {
	given, output, answer := words(1), words(2), words(3)
	_, _, _ = given, output, answer
	// TASK
	//   require(len(output) == len(answer), "the output has the wrong length")
	fmt.Fprintln(os.Stderr, "UNFILLED"); os.Exit(3)
}
"#,
    ),
];
const HEAD: &str =
    "`given` is the input, `output` is what the solution printed, and `answer` is a right output.";
const TASK: &str = "Test here all that the statement asks of an output, and then delete the line below. For example:";
const UNFILLED: &str =
    "this checker is not filled in yet; write its tests, and delete the line that says so";

/// Its file name and text, in a program's language or else in Python.
pub(super) fn in_language_of(program: &Path) -> (&'static str, String) {
    let language = Language::by_extension(program);
    let is_alike = |it: &(&str, &str)| Language::by_extension(it.0.as_ref()) == language;
    let (name, text) = OTHERS.into_iter().find(is_alike).unwrap_or(PYTHON);
    let text = text.replace("HEAD", HEAD).replace("TASK", TASK);
    (name, text.replace("UNFILLED", UNFILLED))
}
