//! A statement in English, Korean or Chinese, cut into its story, its examples and its constraints.

pub mod examples;
mod text;

use std::path::{Path, PathBuf};

use crate::pattern::pattern;
use banrye_run::encoding::{decode, read_file};
use banrye_run::limits::MB;
use examples::Example;

/// English comes first, where a tool saves two.
const FILES: [&str; 5] = [
    "README_EN.md",
    "question.md",
    "README.md",
    "readme.md",
    "Readme.md",
];
/// leetgo's, to which users add cases.
const CASES_FILE: &str = "testcases.txt";

#[derive(Clone, Debug, Default)]
pub struct Statement {
    pub story: String,
    pub examples: Vec<Example>,
    /// The examples as they are written, with their explanations.
    pub explained: String,
    /// Examples whose input is no list of values.
    pub unread_examples: usize,
    /// The items of the constraints.
    pub items: Vec<String>,
}

fn text_of(path: &Path) -> Option<String> {
    Some(decode(&read_file(path, 2 * MB).ok()?))
}

/// The items of a list, and the notes around it. A comment has no list, and wraps long items.
fn items_of(section: &str) -> (Vec<String>, String) {
    const WRAPPED: usize = 60;
    let bullet = pattern!(r"^\s*([-*•]|\d+\.)\s+");
    let has_bullets = section.lines().any(|it| bullet.is_match(it));
    let (mut items, mut notes, mut was_cut) = (Vec::<String>::new(), String::new(), false);
    for line in section
        .lines()
        .filter(|it| it.contains(char::is_alphanumeric))
    {
        let text = bullet.replace(line, "").trim().to_owned();
        match items.last_mut() {
            Some(last) if was_cut && !has_bullets => *last += &format!(" {text}"),
            // Korean statements put constraints between their lists too.
            _ if has_bullets && !bullet.is_match(line) && line.is_ascii() => {
                notes += &format!("\n{text}")
            }
            _ => items.push(text),
        }
        was_cut = line.len() > WRAPPED && line.is_ascii() && !line.trim_end().ends_with('.');
    }
    (items, notes)
}

impl Statement {
    /// `None` unless the text has an example of a call.
    pub fn read(saved: &str) -> Option<Self> {
        let text = text::plain(saved);
        let text = text.rsplit("### 문제 설명").next().unwrap_or_default();
        let table = pattern!(r"(?m)^[\s#\[]*(입출력 ?예[제시]?|예제 입출력)[\s\]]*$").find(text);
        let (examples, unread_examples) =
            match table.map(|it| examples::in_table(&text[it.end()..])) {
                Some(rows) if !rows.is_empty() => (rows, 0),
                _ => examples::labelled(text),
            };
        let first_example =
            pattern!(r"(?m)^[\s#]*(Example\b|示例|Input\s*:|输入\s*[:：])").find(text);
        let heading = pattern!(
            r"(?m)^[\s#\[]*(Constraints?|提示|(입력 )?제한 ?(사항|조건)|입력 형식)[\s:：\]]*$"
        );
        let heading = (heading.find(text))
            .or_else(|| pattern!(r"(?m)^\s*(Notes?|注意|说明)\s*[:：]\s*$").find(text));
        let ends = [table, first_example, heading].into_iter().flatten();
        let mut story = text[..ends.map(|it| it.start()).min().unwrap_or(0)].to_owned();
        let section = heading.map_or("", |it| &text[it.end()..]);
        let end = pattern!(
            r"(?mi)^[\s#\[]*(follow[ -]?up|进阶|입출력 ?예|예제 입출력|example\b|related topics|definition for|@lc|leetcode submit|👍|@param|제한시간)"
        );
        let (items, notes) = items_of(end.split(section).next().unwrap_or_default());
        story += &notes;
        (!examples.is_empty()).then_some(Self {
            story,
            explained: first_example.map_or("", |it| &text[it.start()..]).into(),
            examples,
            unread_examples,
            items,
        })
    }

    /// The one beside a source, with its file.
    pub fn beside(source: &Path) -> Option<(PathBuf, Self)> {
        let named = FILES.map(|name| source.with_file_name(name));
        let mut files = [source.with_extension("md")].into_iter().chain(named);
        files.find_map(|file| Some((file.clone(), Self::read(&text_of(&file)?)?)))
    }

    /// Adds the cases that a tool keeps for a source, which has these comments at its head.
    pub fn add_saved_cases(&mut self, source: &Path, head: &str) {
        let saved = text_of(&source.with_file_name(CASES_FILE)).unwrap_or_default();
        let (saved, unread) = examples::labelled(&saved);
        self.unread_examples += unread;
        for example in saved.into_iter().chain(examples::marked(head)) {
            let values = |it: &Example| Vec::from_iter(it.arguments.iter().map(|it| it.1.clone()));
            if !self
                .examples
                .iter()
                .any(|it| values(it) == values(&example))
            {
                self.examples.push(example);
            }
        }
    }
}
