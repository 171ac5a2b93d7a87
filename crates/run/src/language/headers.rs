//! The headers that a C or C++ source includes, and where they are.

use std::collections::BTreeSet;
use std::env;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::compile::{BuildContext, LARGEST_SOURCE};
use super::portability::{EVERYTHING, stand_in_headers};
use crate::encoding::{decode, read_file};
use crate::error::EnvironmentError;
use banrye_engine::Error;

pub(super) const TESTLIB: &str = "testlib.h";

pub(crate) const EXTENSIONS: &[&str] = &[
    "h", "hh", "hpp", "hxx", "h++", "inc", "inl", "ipp", "tcc", "tpp", "c", "cc", "cpp", "cxx",
];

/// A name that is one slip from one of these is a typing error, and no library.
const USUAL: &str = "stdio.h stdlib.h string.h math.h limits.h stdbool.h stdint.h ctype.h assert.h \
    time.h algorithm array bitset cassert cctype climits cmath cstdint cstdio cstdlib cstring deque \
    functional iomanip iostream list map numeric queue set sstream stack string tuple \
    unordered_map unordered_set utility vector bits/stdc++.h";
/// No judge has these.
const OF_WINDOWS: &[&str] = &[
    "conio.h",
    "windows.h",
    "tchar.h",
    "intrin.h",
    "io.h",
    "direct.h",
];
/// In quotes too, these are no files of the solution's own.
const LIBRARY_FOLDERS: &[&str] = &[ATCODER, "bits/", "boost/", "ext/", "sys/"];
const ATCODER: &str = "atcoder/";

static SHARED_FOLDERS: OnceLock<Vec<PathBuf>> = OnceLock::new();

/// Lets helpers find the libraries that a solution's flags name.
pub fn share_include_folders(flags: &[String]) {
    let flags = with_absolute_paths(flags);
    let flags: Vec<_> = flags.iter().filter_map(|flag| flag.to_str()).collect();
    let apart = (flags
        .windows(2)
        .filter(|it| ["-I", "-isystem", "-iquote"].contains(&it[0])))
    .map(|it| it[1]);
    let joined = flags.iter().filter_map(|flag| flag.strip_prefix("-I"));
    SHARED_FOLDERS.get_or_init(|| apart.chain(joined).map(PathBuf::from).collect());
}

/// The compiler runs in the cache, so the user's relative folders must be spelled out.
pub(super) fn with_absolute_paths(flags: &[String]) -> Vec<OsString> {
    let absolute =
        |path: &str| std::path::absolute(path).map_or_else(|_| path.into(), OsString::from);
    let mut before = "";
    let mut spelled = Vec::new();
    for flag in flags {
        spelled.push(match flag.split_at_checked(2) {
            _ if ["-I", "-L", "-iquote", "-isystem"].contains(&before) => absolute(flag),
            _ if before == "-include" && Path::new(flag).exists() => absolute(flag),
            Some((option @ ("-I" | "-L"), path)) if !path.is_empty() => {
                [option.into(), absolute(path)].into_iter().collect()
            }
            _ => flag.into(),
        });
        before = flag;
    }
    spelled
}

/// The folders that the user has named for libraries. They are searched last, so that none can
/// replace a standard header.
fn named_folders() -> Vec<PathBuf> {
    let lists = ["CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"].map(env::var_os);
    let mut folders: Vec<_> = lists.iter().flatten().flat_map(env::split_paths).collect();
    folders.extend(SHARED_FOLDERS.get().into_iter().flatten().cloned());
    folders.iter().flat_map(std::path::absolute).collect()
}

/// Where people keep the AtCoder Library: beside their solutions, above them, or at home.
fn atcoder_folder(source: &str, own_folder: &Path) -> Option<PathBuf> {
    let mut included = source.lines().filter_map(included_by);
    let (header, _) = included.find(|(header, _)| header.starts_with(ATCODER))?;
    let places = own_folder
        .ancestors()
        .map(PathBuf::from)
        .chain(env::home_dir());
    let names = ["", "ac-library", "lib", "lib/ac-library", "include"];
    (places.flat_map(|place| names.map(|name| place.join(name))))
        .find(|it| it.join(header).is_file())
}

/// The header that a line includes, and whether it is in quotes.
pub(super) fn included_by(line: &str) -> Option<(&str, bool)> {
    let directive = line.trim_start().strip_prefix('#')?.trim_start();
    let header = directive.strip_prefix("include")?.trim();
    match header.strip_prefix('<') {
        Some(rest) => Some((rest.split('>').next()?, false)),
        None => Some((header.trim_start_matches('"').split('"').next()?, true)),
    }
}

pub(super) struct Headers<'a> {
    source: &'a str,
    own_folder: &'a Path,
    testlib_folder: Option<&'a Path>,
    libraries: Vec<PathBuf>,
    atcoder: Option<PathBuf>,
    /// Searched last, for what only GCC has.
    stand_ins: Option<PathBuf>,
    /// The text of `testlib.h`, if the source includes it.
    pub testlib: Option<Vec<u8>>,
}

impl<'a> Headers<'a> {
    pub fn of(context: &'a BuildContext<'a>) -> Result<Self, Error> {
        let (source, own_folder, options) = (context.source, context.folder(), context.options);
        let places = [
            options.include_first.as_deref(),
            Some(own_folder),
            options.testlib_folder.as_deref(),
        ];
        let testlib_folder =
            (places.into_iter().flatten()).find(|folder| folder.join(TESTLIB).is_file());
        let mut included = source.lines().filter_map(included_by);
        let testlib = match testlib_folder {
            _ if !included.any(|(header, _)| header == TESTLIB) => None,
            Some(folder) => Some(read_file(&folder.join(TESTLIB), LARGEST_SOURCE)?),
            None => return Err(missing(context, TESTLIB).into()),
        };
        Ok(Self {
            source,
            own_folder,
            testlib_folder,
            libraries: named_folders(),
            atcoder: atcoder_folder(source, own_folder),
            stand_ins: (!context.tool.is_gcc())
                .then(stand_in_headers)
                .transpose()?,
            testlib,
        })
    }

    /// The included headers that may be the user's own.
    pub fn local(&self) -> impl Iterator<Item = &str> {
        (self.source.lines().filter_map(included_by))
            .filter(|&(header, quoted)| quoted && header != TESTLIB && header != EVERYTHING)
            .map(|(header, _)| header)
            .filter(|header| !header.starts_with(ATCODER))
    }

    pub fn are_any_the_users(&self) -> bool {
        let mut included = self.source.lines().filter_map(included_by);
        self.local().next().is_some()
            || self.atcoder.is_some()
            || included.any(|(header, _)| self.libraries.iter().any(|it| it.join(header).is_file()))
    }

    /// The files that the compiler may read as parts of this source: the headers that it includes,
    /// and so on. Any other file that it includes could be the user's data, or the answer.
    pub fn own_files(&self) -> Vec<PathBuf> {
        let mut found = BTreeSet::new();
        let mut pending = vec![(self.source.to_owned(), self.own_folder.to_owned())];
        while let Some((text, beside)) = pending.pop() {
            for (header, _) in text.lines().filter_map(included_by) {
                let is_header = match Path::new(header).extension() {
                    Some(found) => (EXTENSIONS.iter()).any(|it| found.eq_ignore_ascii_case(it)),
                    None => Path::new(header).is_relative(),
                };
                let folders = [Some(&*beside), Some(self.own_folder), self.testlib_folder];
                let files = folders.into_iter().flatten().map(|it| it.join(header));
                for file in files.filter(|file| is_header && file.is_file()) {
                    if file.canonicalize().is_ok_and(|file| found.insert(file))
                        && let (Ok(bytes), Some(folder)) =
                            (read_file(&file, LARGEST_SOURCE), file.parent())
                    {
                        pending.push((decode(&bytes), folder.into()));
                    }
                }
            }
        }
        let atcoder = self.atcoder.as_ref().map(|it| it.join(ATCODER));
        let folders = (self.libraries.iter().chain(&self.stand_ins).cloned()).chain(atcoder);
        found.into_iter().chain(folders).collect()
    }

    pub fn search_flags(&self) -> impl Iterator<Item = &OsStr> {
        let folders = [
            ("-iquote", self.testlib_folder),
            ("-iquote", Some(self.own_folder)),
            ("-I", self.testlib_folder.filter(|_| self.testlib.is_some())),
        ];
        let last = (self.libraries.iter().chain(&self.atcoder)).chain(&self.stand_ins);
        (folders
            .into_iter()
            .chain(last.map(|it| ("-idirafter", Some(&**it)))))
        .filter_map(|(flag, folder)| Some([flag.as_ref(), folder?.as_os_str()]))
        .flatten()
    }
}

fn missing(context: &BuildContext<'_>, header: &str) -> EnvironmentError {
    let install = match header.split('/').next().unwrap_or(header) {
        "boost" => "install Boost (apt install libboost-dev)",
        "atcoder" => {
            "clone the AtCoder Library (github.com/atcoder/ac-library) beside that file, above it or in your home folder"
        }
        name if header.contains('.') && name != "bits" && name != "ext" => {
            "install the library that has it, or name its folder in CPATH"
        }
        _ => "put a newer GCC first on the PATH",
    };
    let compiler = context.tool.path.display();
    EnvironmentError::MissingLibrary {
        file: context.path.into(),
        library: header.into(),
        remedy: match header {
            TESTLIB => {
                "which banrye does not ship; put it beside that file, or name it with --testlib"
                    .into()
            }
            _ => format!("and the compiler {compiler} lacks that header; {install}"),
        },
    }
}

/// The header whose absence a compiler complains of, unless a judge would miss it too.
pub(super) fn missing_header(
    context: &BuildContext<'_>,
    complaint: &str,
) -> Option<EnvironmentError> {
    let header = complaint.lines().find_map(|line| {
        let said = line.split_once(": fatal error: ")?.1;
        let by_clang = || said.strip_prefix('\'')?.strip_suffix("' file not found");
        (said.strip_suffix(": No such file or directory")).or_else(by_clang)
    })?;
    let is_library = header == TESTLIB || LIBRARY_FOLDERS.iter().any(|it| header.starts_with(it));
    let is_own = !is_library
        && context
            .source
            .lines()
            .filter_map(included_by)
            .any(|it| it == (header, true));
    let is_slip = |usual: &str| {
        let with_extension = |short: &str, long: &str| long.strip_suffix(".h") == Some(short);
        strsim::osa_distance(usual, header) == 1
            || with_extension(usual, header)
            || with_extension(header, usual)
    };
    let is_usual = USUAL.split_whitespace().any(|it| it == header);
    let is_mistaken = (USUAL.split_whitespace().any(is_slip) && !is_usual)
        // A header of C++ in a source of C.
        || (is_usual && !header.ends_with(".h"))
        || OF_WINDOWS.contains(&&*header.to_lowercase());
    (!is_own && !is_mistaken).then(|| missing(context, header))
}
