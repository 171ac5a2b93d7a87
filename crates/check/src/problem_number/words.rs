//! Cuts names into words and numbers.

use unicode_normalization::UnicodeNormalization;

/// A run of Latin letters, of other letters or of digits, in lower case.
pub(super) struct Word {
    pub text: String,
}

/// Undoes macOS's split Hangul, and BaekjoonHub's narrow spaces and wide punctuation.
pub(super) fn plain(text: &str) -> String {
    text.nfkc().collect()
}

pub(super) fn words(text: &str) -> Vec<Word> {
    let class = |it: char| (it.is_alphanumeric(), it.is_ascii(), it.is_ascii_digit());
    let letters: Vec<char> = text.to_lowercase().chars().collect();
    (letters.chunk_by(|&left, &right| class(left) == class(right)))
        .filter(|run| run[0].is_alphanumeric())
        .map(|run| Word {
            text: run.iter().collect(),
        })
        .collect()
}

impl Word {
    /// BOJ's numbers start at 1000, and some people pad them to five digits.
    pub fn as_number(&self) -> Option<u32> {
        let number = self.text.parse().ok();
        number.filter(|&number| number >= 1000 && self.text.len() <= 5)
    }

    pub fn is_one_of(&self, list: &str) -> bool {
        list.split_whitespace().any(|word| word == self.text)
    }
}
