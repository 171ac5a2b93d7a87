//! Which pairs of `--corpus` belong to a problem.

use std::path::{Path, PathBuf};

use crate::formats::pairs::{PairFiles, find_pairs};
use crate::jury::note::Note;
use banrye_engine::Error;

/// In a saved finding's name, this precedes the problem's tag.
const OWNER_MARK: &str = ".for-";

#[derive(Clone)]
pub struct Corpus {
    pub folder: PathBuf,
    /// Findings are saved there too, so there may be none yet.
    pub may_be_empty: bool,
}

/// The name of a saved finding, without its extension.
pub fn stem_of_finding(kind: &str, input: &[u8], tag: &str) -> String {
    format!(
        "{kind}-{}{OWNER_MARK}{tag}",
        &blake3::hash(input).to_hex()[..8]
    )
}

/// A name's letters and digits, which any file system can hold.
pub fn as_tag(name: &str) -> String {
    name.chars()
        .take(48)
        .map(|letter| {
            if letter.is_alphanumeric() {
                letter
            } else {
                '_'
            }
        })
        .collect()
}

/// The tag in a saved finding's name. A dash may follow it, with a number.
fn owner(input: &Path) -> Option<&str> {
    let (_, tagged) = input.file_stem()?.to_str()?.rsplit_once(OWNER_MARK)?;
    tagged.split('-').next()
}

impl Corpus {
    /// The pairs for one problem. A built-in one may have a subfolder to itself, as each of
    /// `all_subfolders` may.
    pub fn pairs(
        &self,
        tag: &str,
        subfolder: Option<&str>,
        all_subfolders: &[&str],
        notes: &mut Vec<Note>,
    ) -> Result<Vec<PairFiles>, Error> {
        let has_subfolders = all_subfolders
            .iter()
            .any(|it| self.folder.join(it).is_dir());
        let mut pairs = find_pairs(
            &self.folder,
            self.may_be_empty || (has_subfolders && subfolder.is_some()),
        )?;
        let mut count = 0;
        pairs.retain(|pair| match (owner(&pair.input), subfolder) {
            (Some(owner), _) => {
                count += u64::from(owner != tag);
                owner == tag
            }
            (None, Some(name)) if has_subfolders => pair.input.starts_with(self.folder.join(name)),
            (None, _) => true,
        });
        notes.extend((count > 0).then_some(Note::ForeignPairs { count }));
        Ok(pairs)
    }
}
