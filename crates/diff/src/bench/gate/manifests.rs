//! Points the path dependencies of a checked-out revision at the right folders.
//!
//! Cargo tells packages apart by their paths as written. A package outside the repository must
//! keep its real path, or it is there twice when another manifest names it in full. One inside
//! must get the checkout's path, or the old side would be built from today's source.

use std::path::{Component, Path, PathBuf};

use toml::{Table, Value};

/// The manifest of the crate in `folder` as its copy needs it, or `None` if it needs no change.
/// `copy` is the checkout of the repository at `root`.
pub(super) fn relocated(manifest: &str, folder: &Path, root: &Path, copy: &Path) -> Option<String> {
    // Cargo complains of a damaged manifest itself, if it needs that one.
    let before: Table = manifest.parse().ok()?;
    let mut after = before.clone();
    relocate(&mut after, false, &|path| {
        let real = without_dots(&folder.join(path));
        let moved = match real.strip_prefix(root) {
            Ok(_) if path.is_relative() => return None,
            Ok(inside) => copy.join(inside),
            Err(_) => real,
        };
        moved.into_os_string().into_string().ok()
    });
    (after != before).then(|| after.to_string())
}

fn relocate(table: &mut Table, in_dependencies: bool, moved: &dyn Fn(&Path) -> Option<String>) {
    for (key, value) in table {
        match value {
            Value::Table(inner) => {
                let opens = key.ends_with("dependencies") || key == "patch" || key == "replace";
                relocate(inner, in_dependencies || opens, moved);
            }
            Value::String(path) if in_dependencies && key == "path" => {
                if let Some(moved) = moved(path.as_ref()) {
                    *path = moved;
                }
            }
            _ => {}
        }
    }
}

/// As cargo does it, without following links.
fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        match part {
            Component::ParentDir => drop(plain.pop()),
            _ => plain.push(part),
        }
    }
    plain
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn each_package_gets_one_path_and_none_is_todays_source() {
        let manifest = |outside: &str, inside: &str| {
            format!(
                "lib.path = '../../lib.rs'
                dependencies.sibling.path = '../b'
                workspace.dependencies.banrye.path = '{outside}'
                target.'cfg(unix)'.dev-dependencies.own.path = '{inside}'
                patch.crates-io.banrye.path = '{outside}'"
            )
        };
        let [folder, root, copy] = ["/code/repo/a", "/code/repo", "/copy"].map(Path::new);
        let moved = relocated(
            &manifest("../../banrye", "/code/repo/c"),
            folder,
            root,
            copy,
        );
        assert_eq!(
            moved.unwrap().parse::<Table>(),
            manifest("/code/banrye", "/copy/c").parse()
        );
        let settled = manifest("/code/banrye", "../c");
        assert_eq!(relocated(&settled, folder, root, copy), None);
    }
}
