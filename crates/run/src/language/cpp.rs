//! C++.

use super::Language;
use super::c_family::CFamily;
use super::compile::NewFeature;
use super::portability::c_compiler_advice;
use crate::limits::Allowance;
use crate::toolchain::{Toolchain, Version};

pub(super) const CPP: Language = Language {
    names: &["cpp", "c++"],
    extensions: &["cpp", "cc", "cxx", "c++", "cp"],
    toolchain: Toolchain::new(
        &["g++", "clang++", "c++"],
        c_compiler_advice("GCC (apt install g++)"),
    ),
    standards: &["gnu++17", "gnu++20", "gnu++2b", "gnu++14", "gnu++11"],
    empty_program: "int main() { return 0; }\n",
    allowance: Allowance::NATIVE,
    rules: &CFamily {
        name: "c++",
        copy_name: "solution.cpp",
        leniency: |_| &[],
        new_features: NEW_FEATURES,
    },
};

/// In a problem folder, C++ is C++23 unless tagged.
pub(super) const IN_FOLDERS: Language = Language {
    standards: &["gnu++2b", "gnu++17", "gnu++14", "gnu++11"],
    ..CPP
};

pub(super) const DIALECTS: &[Language] = &[
    CPP,
    pinned(&["cpp11"], &["gnu++11"]),
    pinned(&["cpp14"], &["gnu++14"]),
    pinned(&["cpp17"], &["gnu++17"]),
    pinned(&["cpp20"], &["gnu++20"]),
    pinned(&["cpp23"], &["gnu++2b"]),
];

const fn pinned(names: &'static [&'static str], standards: &'static [&'static str]) -> Language {
    Language {
        names,
        standards,
        ..CPP
    }
}

/// What `bits/stdc++.h` gained late, in GCC's words.
const NEW_FEATURES: &[NewFeature] = &[
    since_gcc(13, "'format' is not a member of 'std'"),
    since_gcc(13, "'format' was not declared"),
    since_gcc(13, "'zip' is not a member of 'std::"),
    since_gcc(13, "'enumerate' is not a member of 'std::"),
    since_gcc(13, "'adjacent' is not a member of 'std::"),
    since_gcc(13, "'pairwise' is not a member of 'std::"),
    since_gcc(13, "'chunk' is not a member of 'std::"),
    since_gcc(13, "'chunk_by' is not a member of 'std::"),
    since_gcc(13, "'slide' is not a member of 'std::"),
    since_gcc(13, "'stride' is not a member of 'std::"),
    since_gcc(13, "'repeat' is not a member of 'std::"),
    since_gcc(13, "'cartesian_product' is not a member of 'std::"),
    since_gcc(13, "'fold_left' is not a member of 'std::"),
    since_gcc(13, "'contains' is not a member of 'std::ranges"),
    since_gcc(13, "'iota' is not a member of 'std::ranges'"),
    since_gcc(14, "'print' is not a member of 'std'"),
    since_gcc(14, "'println' is not a member of 'std'"),
    since_gcc(14, "'println' was not declared"),
    since_gcc(14, "'to' is not a member of 'std::ranges"),
    since_gcc(14, "expected identifier before 'this'"),
];

const fn since_gcc(major: u32, complaint: &'static str) -> NewFeature {
    NewFeature {
        complaint,
        since: Version(major, 0),
    }
}
