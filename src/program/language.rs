//! The table of languages.

use std::path::Path;

/// How a language is built and run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    C,
    Cpp,
    Java,
    Kotlin,
    Python,
    Node,
    Rust,
    Go,
    Executable,
}

/// What a slower language gets: the problem's limit times a factor, plus a constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Allowance {
    pub time_factor: u32,
    pub extra_seconds: u64,
    pub memory_factor: u64,
    pub extra_mb: u64,
}

const fn allowance(
    time_factor: u32,
    extra_seconds: u64,
    memory_factor: u64,
    extra_mb: u64,
) -> Allowance {
    Allowance {
        time_factor,
        extra_seconds,
        memory_factor,
        extra_mb,
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Language {
    pub kind: Kind,
    /// The values of `--language`, which include the tags of problem folders.
    pub names: &'static [&'static str],
    pub extensions: &'static [&'static str],
    /// Compilers or interpreters, of which the first on the PATH is used.
    pub tools: &'static [&'static str],
    /// Language standards, tried in turn until one compiles.
    pub standards: &'static [&'static str],
    pub install: &'static str,
    pub allowance: Allowance,
}

const C: Language = Language {
    kind: Kind::C,
    names: &["c"],
    extensions: &["c"],
    tools: &["gcc", "clang", "cc"],
    standards: &["gnu11", "gnu2x"],
    install: "GCC (apt install gcc)",
    allowance: allowance(1, 0, 1, 16),
};

const CPP: Language = Language {
    kind: Kind::Cpp,
    names: &["cpp", "c++"],
    extensions: &["cpp", "cc", "cxx", "c++", "cp"],
    tools: &["g++", "clang++", "c++"],
    standards: &["gnu++17", "gnu++20", "gnu++2b", "gnu++14"],
    install: "GCC (apt install g++)",
    ..C
};

const PYTHON: Language = Language {
    kind: Kind::Python,
    names: &["python", "python3", "py"],
    extensions: &["py", "py3"],
    tools: &["python3", "python"],
    standards: &[],
    install: "Python 3 (apt install python3)",
    allowance: allowance(3, 2, 2, 32),
};

const JAVA: Language = Language {
    kind: Kind::Java,
    names: &["java"],
    extensions: &["java"],
    tools: &["javac"],
    standards: &[],
    install: "a JDK (apt install default-jdk)",
    allowance: allowance(2, 1, 2, 16),
};

pub(crate) const EXECUTABLE: Language = Language {
    kind: Kind::Executable,
    names: &["executable"],
    extensions: &[],
    tools: &[],
    standards: &[],
    install: "",
    ..C
};

/// The first row with an extension is the default for it.
const LANGUAGES: &[Language] = &[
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
    CPP,
    Language {
        names: &["cpp14"],
        standards: &["gnu++14"],
        ..CPP
    },
    Language {
        names: &["cpp17"],
        standards: &["gnu++17"],
        ..CPP
    },
    Language {
        names: &["cpp20"],
        standards: &["gnu++20"],
        ..CPP
    },
    Language {
        names: &["cpp23"],
        standards: &["gnu++2b"],
        ..CPP
    },
    PYTHON,
    Language {
        names: &["pypy", "pypy3"],
        tools: &["pypy3", "pypy"],
        install: "PyPy (apt install pypy3)",
        allowance: allowance(3, 2, 2, 128),
        ..PYTHON
    },
    JAVA,
    Language {
        kind: Kind::Kotlin,
        names: &["kotlin"],
        extensions: &["kt"],
        tools: &["kotlinc"],
        install: "the Kotlin compiler (kotlinlang.org/docs/command-line.html)",
        ..JAVA
    },
    Language {
        kind: Kind::Node,
        names: &["javascript", "js", "node", "nodejs"],
        extensions: &["js", "cjs", "mjs"],
        tools: &["node", "nodejs"],
        standards: &[],
        install: "Node.js (apt install nodejs)",
        allowance: allowance(3, 2, 2, 128),
    },
    Language {
        kind: Kind::Rust,
        names: &["rust", "rust2021"],
        extensions: &["rs"],
        tools: &["rustc"],
        standards: &["2021", "2024", "2018"],
        install: "Rust (rustup.rs)",
        ..C
    },
    Language {
        kind: Kind::Go,
        names: &["go", "golang"],
        extensions: &["go"],
        tools: &["go"],
        standards: &[],
        install: "Go (apt install golang-go)",
        allowance: allowance(1, 2, 1, 512),
    },
    EXECUTABLE,
];

impl Language {
    pub fn named(name: &str) -> Result<Self, String> {
        let has_name = |language: &&Self| {
            language
                .names
                .iter()
                .any(|known| known.eq_ignore_ascii_case(name))
        };
        LANGUAGES.iter().find(has_name).copied().ok_or_else(|| {
            let known: Vec<_> = LANGUAGES.iter().map(|language| language.names[0]).collect();
            format!("the language {name:?} is not one of {}", known.join(", "))
        })
    }

    pub fn by_extension(path: &Path) -> Option<Self> {
        let extension = path.extension()?.to_str()?.to_ascii_lowercase();
        (LANGUAGES.iter().copied())
            .find(|language| language.extensions.contains(&extension.as_str()))
    }

    /// The language as a problem folder means it: there, C++ is C++23 unless tagged.
    pub fn as_in_folders(self) -> Self {
        match self == CPP {
            true => Self {
                standards: &["gnu++2b", "gnu++17", "gnu++14"],
                ..CPP
            },
            false => self,
        }
    }

    pub fn is_c_family(&self) -> bool {
        matches!(self.kind, Kind::C | Kind::Cpp)
    }

    pub fn is_jvm(&self) -> bool {
        matches!(self.kind, Kind::Java | Kind::Kotlin)
    }
}
