//! C.

use super::Language;
use super::c_family::CFamily;
use super::portability::c_compiler_advice;
use crate::limits::Allowance;
use crate::toolchain::{Tool, Toolchain, Version};

const C: Language = Language {
    names: &["c"],
    extensions: &["c"],
    toolchain: Toolchain::new(
        &["gcc", "clang", "cc"],
        c_compiler_advice("GCC (apt install gcc)"),
    ),
    standards: &["gnu11", "gnu2x"],
    empty_program: "int main(void) { return 0; }\n",
    allowance: Allowance::NATIVE,
    rules: &CFamily {
        name: "c",
        copy_name: "solution.c",
        leniency,
        new_features: &[],
    },
};

pub(super) const DIALECTS: &[Language] = &[
    C,
    Language {
        names: &["c99"],
        standards: &["gnu99"],
        ..C
    },
    Language {
        names: &["c11"],
        standards: &["gnu11"],
        ..C
    },
];

/// Lets through the old C that judges accept, and that recent compilers refuse by default.
fn leniency(compiler: &Tool) -> &'static [&'static str] {
    if !compiler.is_gcc() {
        &[
            "-Wno-error=implicit-function-declaration",
            "-Wno-error=implicit-int",
            "-Wno-error=int-conversion",
            "-Wno-error=incompatible-pointer-types",
            "-Wno-error=return-type",
        ]
    } else if compiler.is_older_than(Version(14, 0)) {
        &[]
    } else {
        &["-fpermissive"]
    }
}
