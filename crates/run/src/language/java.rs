//! Java.

use std::ffi::OsString;
use std::fs;
use std::path::Path;

use super::Language;
use super::build_aids;
use super::compile::{BuildContext, BuildError, Built, Imports, NewFeature, run_compiler};
use super::java_source::{package, public_type};
use super::jvm::{self, Jvm};
use crate::cache::{self, CachedFolder};
use crate::toolchain::Version;

const JAVA: Language = Language {
    names: &["java"],
    extensions: &["java"],
    toolchain: jvm::JAVAC,
    standards: &["11", NEWEST],
    empty_program: "class Main { public static void main(String[] words) {} }",
    allowance: jvm::ALLOWANCE,
    rules: &Jvm {
        build,
        is_built_by_javac: true,
        imports: Some(&IMPORTS),
        new_features: NEW_FEATURES,
    },
};

pub(super) const DIALECTS: &[Language] = &[
    JAVA,
    Language {
        names: &["java11"],
        standards: &["11"],
        ..JAVA
    },
];

/// The compiler's own release, for a source that the judge's does not compile.
const NEWEST: &str = "newest";
/// Marks a build that needed it.
const IS_NEWER: &str = "newer-than-11";

/// A class of the same package is used without being imported, so any line may name one.
const IMPORTS: Imports = Imports {
    keywords: &[""],
    extensions: &["java"],
    implied: &[],
    packages: &[],
};

const NEW_FEATURES: &[NewFeature] = &[
    NewFeature {
        complaint: "class var\n",
        since: Version(10, 0),
    },
    NewFeature {
        complaint: "preview feature",
        since: Version(16, 0),
    },
    since_21("symbol:   method getFirst()"),
    since_21("symbol:   method getLast()"),
    since_21("symbol:   method removeFirst()"),
    since_21("symbol:   method removeLast()"),
    since_21("symbol:   method addFirst("),
    since_21("symbol:   method addLast("),
    since_21("symbol:   method reversed()"),
];

/// Every list has had these methods since then.
const fn since_21(complaint: &'static str) -> NewFeature {
    NewFeature {
        complaint,
        since: Version(21, 0),
    }
}

const CLASS_ARCHIVE: &str = "javac.jsa";

/// A folder with the compiler's own classes as a JVM has loaded them, which spares it a third of
/// its time. A JVM that cannot use the archive goes on without it.
fn class_archive(context: &BuildContext<'_>) -> Option<CachedFolder> {
    const SAMPLE: &str = "import java.util.*; class Main { Object sum(List<Long> all) { \
        return \"\" + all.stream().map(it -> it + 1).reduce(0L, Long::sum); } }";
    (!context.tool.is_older_than(Version(13, 0))).then_some(())?;
    let (mut command, access) = (context.tool.command(), context.access.clone());
    command
        .args(jvm::QUICK_JVM)
        .arg(format!("-J-XX:ArchiveClassesAtExit={CLASS_ARCHIVE}"))
        .args(["--release", "11", "-proc:none", "Main.java"]);
    build_aids::request(context.tool.key(CLASS_ARCHIVE), move |folder| {
        cache::write(&folder.join("Main.java"), SAMPLE.as_bytes())?;
        run_compiler(command, folder, "", &access)
    })
}

fn build(context: &BuildContext<'_>) -> Result<Built, BuildError> {
    let (public, package) = (public_type(context.source), package(context.source));
    let own_name = public.as_deref().unwrap_or("Main");
    let copy_name = format!("{own_name}.java");
    let flags = &context.options.flags;
    let sets_release = |flag: &String| {
        ["-release", "-source", "-target"]
            .iter()
            .any(|it| flag.contains(it))
    };
    let may_set_release =
        !context.tool.is_older_than(Version(11, 0)) && !flags.iter().any(sets_release);
    let built = context.with_neighbours(&copy_name, |neighbours| {
        context.cached(neighbours.add_to(context.key()), &copy_name, |folder| {
            let package_folder = package.as_deref().unwrap_or_default().replace('.', "/");
            neighbours.copy_to(&folder.join(package_folder))?;
            let (archive, mut context) = (class_archive(context), context.clone());
            (context.access.readable).extend(archive.iter().map(|it| it.folder.clone()));
            context.under_any_standard(|release| {
                let mut command = context.tool.command();
                if let Some(archive) = &archive {
                    let mut option = OsString::from("-J-XX:SharedArchiveFile=");
                    option.push(archive.folder.join(CLASS_ARCHIVE));
                    command.arg(option).arg("-J-Xlog:disable");
                }
                if release == NEWEST {
                    cache::write(&folder.join(IS_NEWER), b"")?;
                } else if may_set_release {
                    command.args(["--release", release]);
                }
                command
                    .args(jvm::QUICK_JVM)
                    .args(["-encoding", "UTF-8", "-proc:none", "-nowarn"]);
                // Strings are joined as Java 8 joins them, which spares each run a slow bootstrap.
                command.args(["-XDstringConcat=inline", "-d", "."]);
                command.args(flags).arg(&copy_name);
                context.compile(command, folder)
            })
        })
    })?;

    let mut mains = Vec::new();
    find_mains(&built.target, &copy_name, &mut mains);
    let main_class = mains.into_iter().min_by_key(|class| {
        let name = simple_name(class);
        (name != "Main", name != own_name, class.clone())
    });
    let main_class = main_class.ok_or_else(|| {
        BuildError::Rejected("no class has `public static void main(String[] args)`".into())
    })?;

    let mut notes = built.notes.clone();
    if built.target.join(IS_NEWER).exists() {
        notes.push(
            "BOJ compiles for Java 11, and would refuse this: it needs a later release.".into(),
        );
    }
    if package.is_some() {
        notes.push("BOJ would refuse the `package` line: remove it before you submit.".into());
    }
    let names = [simple_name(&main_class), own_name];
    if let Some(name) = names.into_iter().find(|&name| name != "Main") {
        notes.push(format!(
                "BOJ would refuse the class {name}: the class that it runs, and the only public one, is Main."
            ));
    }
    Ok(Built {
        runtime: Some(jvm::runtime(Some(context.tool))?),
        main_class: Some(main_class),
        notes,
        ..built
    })
}

fn simple_name(class: &str) -> &str {
    class.rsplit('.').next().unwrap_or(class)
}

/// Collects the classes with a `main` that came from this source file, by their full names.
fn find_mains(folder: &Path, source: &str, mains: &mut Vec<String>) {
    use cafebabe::attributes::AttributeData::SourceFile;

    let mut options = cafebabe::ParseOptions::default();
    options.parse_bytecode(false);
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let path = entry.path();
        if path.is_dir() {
            find_mains(&path, source, mains);
        } else if path.extension() == Some("class".as_ref())
            && let Ok(bytes) = fs::read(&path)
            && let Ok(class) = cafebabe::parse_class_with_options(&bytes, &options)
            && class.methods.iter().any(|method| method.name == "main")
            && !(class.attributes.iter())
                .any(|it| matches!(&it.data, SourceFile(name) if name != source))
        {
            mains.push(class.this_class.replace('/', "."));
        }
    }
}
