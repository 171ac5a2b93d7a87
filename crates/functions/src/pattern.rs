//! Regular expressions that are compiled once.

macro_rules! pattern {
    ($text:expr) => {{
        static COMPILED: std::sync::LazyLock<regex_lite::Regex> = std::sync::LazyLock::new(|| {
            regex_lite::Regex::new($text).expect("a pattern of our own is valid")
        });
        &*COMPILED
    }};
}

pub(crate) use pattern;

/// Whether a list of words, with spaces between them, has this one.
pub(crate) fn is_among(word: &str, words: &str) -> bool {
    words.split_whitespace().any(|it| it == word)
}

/// What `maxSum`, `max_sum` and `max_Sum` have in common.
pub(crate) fn plain_name(name: &str) -> String {
    name.replace('_', "").to_lowercase()
}
