//! Chooses the crates to instrument: the user's own, and the dependencies that a `Diff`'s file names,
//! with theirs. To instrument them all could take minutes.

use std::collections::{BTreeSet, HashMap};

/// The format for `cargo tree --prefix depth`.
pub(super) const FORMAT: &str = " {lib} {p}";

const TOOLS: [&str; 4] = ["banrye", "proptest", "arbitrary", "criterion"];

/// Takes that tree, and whether the file has a word. Gives names as the compiler knows them.
pub(super) fn chosen(tree: &str, is_named: impl Fn(&str) -> bool) -> BTreeSet<&str> {
    let (mut needs, mut path) = (HashMap::<_, Vec<_>>::new(), Vec::new());
    let (mut local, mut named) = (BTreeSet::new(), Vec::new());
    for line in tree.lines() {
        let mut words = line.split(' ');
        let (Some(Ok(depth)), Some(name)) = (words.next().map(str::parse), words.next()) else {
            continue;
        };
        path.truncate(depth);
        if let Some(&user) = path.last() {
            needs.entry(user).or_default().push(name);
        }
        path.push(name);
        if line.contains(" (/") {
            local.insert(name);
        } else if depth == 1 && is_named(name) {
            named.push(name);
        }
    }
    let with_needs = |mut waiting: Vec<_>| {
        let mut all = BTreeSet::new();
        while let Some(name) = waiting.pop() {
            waiting.extend(
                needs
                    .get(name)
                    .filter(|_| all.insert(name))
                    .into_iter()
                    .flatten(),
            );
            all.insert(name);
        }
        all
    };
    // This crate is built again if one that it needs is instrumented, so such a one must be named.
    let mut own = with_needs(TOOLS.into());
    own.retain(|it| TOOLS.contains(it) || !named.contains(it));
    let root = path.first().copied();
    let all = local.into_iter().chain(with_needs(named));
    all.filter(|it| !own.contains(it)).chain(root).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn local_and_named_crates_are_chosen_but_not_what_banrye_needs() {
        let tree = "0 mine mine v1.0.0 (/home/mine)\n1 near near v1.0.0 (/home/near)\n2 far far v1.0.0\n\
            1 lexical lexical v1.0.0\n2 lexical_util lexical-util v1.0.0\n2 libc libc v0.2.0\n\
            1 tokio tokio v1.0.0\n1 time time v1.0.0\n1 banrye banrye v0.1.0 (/home/banrye)\n2 libc libc v0.2.0 (*)\n2 time time v1.0.0\n";
        let chosen = super::chosen(tree, |name| name != "tokio");
        assert!(
            chosen
                .into_iter()
                .eq(["lexical", "lexical_util", "mine", "near", "time"])
        );
    }
}
