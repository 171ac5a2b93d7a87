//! Reads a sentence by its words. One word that is not listed here leaves it unread, so a `not` or
//! an `except` is never passed over.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::formula::{Path, leading_path};
use super::names::Names;
use super::term::{Comparison, Place, Relation, Term};
use super::{Fact, Property};
use crate::pattern::pattern;
use crate::types::Base;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Word {
    Filler,
    /// What the sentence is about comes before it.
    Verb,
    /// A verb by which a string is made of letters, and is not one of some words.
    Consists,
    /// Says what the type says already.
    Kind,
    /// The name of a character, which must be given too.
    Sign,
    Lower,
    Upper,
    Letters,
    Digits,
    Bits,
    Space,
    Printable,
    Strictly,
    Nodes,
    Pairs,
    Says(Property),
}

const WORDS: &[(Word, &str)] = &[
    (
        Word::Filler,
        "only|of|will|can|'s|inclusive|either|or|and|both|all|the|an?|each|every|in|with|one|chars?|characters?|values?|elements?|strings?|words|entries|array|order|english|given|there|following|pairwise|input|[,.:()、，{}]",
    ),
    (
        Word::Filler,
        "仅|只|组成|构成|和|与|或者?|中的?|的|所有|都|均|每个|字符串?|元素|值|按|排列|排序|顺序|已|要么",
    ),
    (
        Word::Filler,
        "모두|모든|전부|(?:이루어져|구성되어) ?있습니다|이루어진|문자열?|입니다|또는|혹은|(?:둘 )?중 하나|원소|영어|영문",
    ),
    (Word::Filler, "으?로만?|[이가과와의을를에]"),
    (
        Word::Verb,
        "is|are|be|has|have|represents?|forms?|是|为|[은는]",
    ),
    (
        Word::Consists,
        "consists?|consisting|consisted|contains?|containing|made up|composed|comprised|由|包含|含有",
    ),
    (
        Word::Sign,
        "special|symbols?|signs?|parenthes[ei]s|(?:square |round )?brackets?|dots?|periods?|stars?|commas?|exclamation marks?|underscores?|hyphens?|dash(?:es)?|slash(?:es)?|plus|minus",
    ),
    (Word::Kind, "integers?|numbers?|true|false|整数|정수"),
    (
        Word::Lower,
        "lower[- ]?case|small|小写|(?:영|영문 ?|영어 |알파벳 )?소문자",
    ),
    (
        Word::Upper,
        "upper[- ]?case|capital|大写|(?:영|영문 ?|영어 |알파벳 )?대문자",
    ),
    (
        Word::Letters,
        "letters?|alphabets?|(?:英文|英语)?字母|(?:알파벳 |영문 ?|영어 |영)?대소문자|알파벳|영문자",
    ),
    (
        Word::Digits,
        r"digits?(?: \(?0-9\)?| from `?0`? to `?9`?)?|数字|(?:0부터 9까지의? )?숫자",
    ),
    (
        Word::Bits,
        "binary (?:string|array|matrix)s?|二进制(?:字符串|数组)",
    ),
    (Word::Space, "spaces?|空格|공백"),
    (Word::Printable, "printable ascii"),
    (Word::Strictly, "strictly|严格"),
    (Word::Nodes, "nodes?|tree|list|[节结]点"),
    (Word::Pairs, "pairs?|points?|edges"),
    (
        Word::Says(Property::Distinct),
        "unique|distinct|different|no (?:duplicates?|repeated)|互不相同|各不相同|唯一|(?:无|没有|不含)重复|서로 다릅니다|중복되지 않습니다|중복된 (?:원소|값|숫자|수)[는가를이]? (?:없습니다|갖지 않습니다)",
    ),
    (
        Word::Says(Property::Sorted),
        "sorted|non-?decreasing|ascending|increasing|升序|非递减|递增|오름차순(?:으로)? 정렬되어",
    ),
    (
        Word::Says(Property::SearchTree),
        "(?:valid )?(?:binary search tree|bst)s?|(?:一棵)?(?:有效的)?二叉搜索树",
    ),
    (
        Word::Says(Property::Tree),
        "valid (?:undirected )?trees?|(?:graph represented by `?edges`? is|represents?|forms?) an? (?:undirected )?tree|(?:表示|形成)?一棵(?:有效|合法)的树",
    ),
    (
        Word::Says(Property::Simple),
        "(?:graph (?:does not contain|has no|contains no)(?: any)?|no) (?:(?:repeated|duplicated?|multiple|parallel) (?:edges|roads|connections)(?: (?:and|or) (?:no )?self[- ](?:loop|edge)s)?|self[- ](?:loop|edge)s (?:and|or) (?:no )?(?:repeated|duplicated?|multiple|parallel) edges)(?: in the graph)?|at most one (?:edge|road) (?:between|connecting) (?:any |each |every )?(?:two|pair of) \\w+|(?:没有|不存在)重复的?边",
    ),
    (
        Word::Says(Property::NoLoops),
        "(?:graph (?:does not contain|has no|contains no)(?: any)?|no) self[- ](?:loop|edge)s(?: in the graph)?",
    ),
    (
        Word::Says(Property::Connected),
        "graph is connected|you can reach any \\w+ from any other \\w+",
    ),
    (
        Word::Says(Property::Acyclic),
        "graph is (?:a )?(?:directed (?:and )?acyclic(?: graph)?|dag)|graph has no cycles",
    ),
    (
        Word::Says(Property::NoLeadingZero),
        "(?:정수 0이 아니라면 )?(?:숫자 )?[\"']?0[\"']?으로 시작하지 않습니다|(?:(?:does|do|will) not (?:have|contain)|no|without) (?:any )?leading zeroe?s?(?:,? except for the zero itself)?|不含前导零",
    ),
    (
        Word::Says(Property::SingleSpaces),
        "(?:(?:does|do|will) not (?:have|contain)|no) (?:any )?leading (?:or|and) trailing spaces|separated by (?:a single|exactly one) space|(?:a )?single space between consecutive words",
    ),
    (
        Word::Says(Property::Balanced),
        "(?:valid|balanced) parenthes[ei]s(?: string)?",
    ),
];

/// The longest known phrase at the start of a text, with its length.
fn phrase(text: &str) -> Option<(Word, usize)> {
    static COMPILED: LazyLock<Vec<(Word, Regex)>> = LazyLock::new(|| {
        // An English word must end where a word does.
        let compile = |it| Regex::new(&format!(r"(?i)^(?:(?:{it})\b|(?:{it}))"));
        Vec::from_iter(
            WORDS
                .iter()
                .map(|it| (it.0, compile(it.1).expect("a pattern of our own is valid"))),
        )
    });
    let is_letter = |it: char| it.is_ascii_alphanumeric();
    let found = COMPILED
        .iter()
        .filter_map(|it| Some((it.0, it.1.find(text)?.end())));
    let whole = found
        .filter(|it| !(text[..it.1].ends_with(is_letter) && text[it.1..].starts_with(is_letter)));
    whole.max_by_key(|it| it.1)
}

#[derive(Default)]
struct Sentence {
    subjects: Vec<Place>,
    words: Vec<Word>,
    /// Quoted strings and bare numbers.
    literals: Vec<String>,
}

impl Sentence {
    fn read(text: &str, names: &Names<'_>) -> Option<Self> {
        let (mut sentence, mut rest, mut is_code) = (Self::default(), text.trim(), false);
        let mut seen = Vec::<Path>::new();
        while !rest.is_empty() {
            let quoted = pattern!(r#"^(?:'([^']+|')'|"([^"]+|")"|‘([^’]+)’|(-?\d+)\b|([^\s`])`)"#)
                .captures(rest);
            let quoted = quoted.filter(|it| is_code || it.get(5).is_none());
            let known = phrase(rest).filter(|_| {
                !is_code
                    || !rest.starts_with(char::is_alphabetic)
                    || text.matches('`').count() == 2
                        && text.starts_with('`')
                        && text.ends_with('`')
            });
            // Without backticks, `digits` may be the parameter once and a word after that.
            let named = leading_path(rest).ok().filter(|(path, end)| {
                names.places(path).is_some()
                    && known.is_none_or(|it| {
                        it.1 < *end
                            || (it.1 == *end
                                && !text.contains('`')
                                && !seen.contains(path)
                                && sentence.literals.is_empty()
                                && (path.name != "a" || seen.is_empty()))
                    })
            });
            let length = if let Some(quoted) = quoted.filter(|it| {
                (it.get(5).is_none() || named.is_none())
                    && known.is_none_or(|known| known.1 <= it[0].len())
            }) {
                sentence
                    .literals
                    .push(quoted.iter().skip(1).flatten().next()?.as_str().into());
                quoted[0].trim_end_matches('`').len()
            } else if let Some((path, end)) = named {
                // In `key is an integer in nums`, the second name is no subject.
                let is_late = sentence.has(Word::Verb) || sentence.has(Word::Consists);
                (!is_late || sentence.subjects.is_empty()).then_some(())?;
                sentence.subjects.extend(names.places(&path)?);
                seen.push(path);
                end
            } else if rest.starts_with('`') {
                is_code = !is_code;
                1
            } else {
                let (word, length) = known.or_else(|| phrase(rest))?;
                sentence
                    .words
                    .extend((word != Word::Filler).then_some(word));
                length
            };
            rest = rest[length..].trim_start();
        }
        Some(sentence)
    }

    fn has(&self, word: Word) -> bool {
        self.words.contains(&word)
    }

    fn has_alphabet(&self) -> bool {
        [Word::Letters, Word::Lower, Word::Upper]
            .into_iter()
            .any(|it| self.has(it))
    }

    fn letters(&self) -> String {
        let is_cased = self.has(Word::Lower) || self.has(Word::Upper);
        let either_case = self.has(Word::Letters) && !is_cased;
        let ranges = [
            (self.has(Word::Lower) || either_case, 'a'..='z'),
            (self.has(Word::Upper) || either_case, 'A'..='Z'),
            (
                self.has(Word::Digits) && !self.names_its_digits(),
                '0'..='9',
            ),
            (self.has(Word::Bits), '0'..='1'),
            (self.has(Word::Space), ' '..=' '),
            (self.has(Word::Printable), ' '..='~'),
        ];
        let listed = self.literals.iter().flat_map(|it| it.chars());
        String::from_iter(
            ranges
                .into_iter()
                .filter(|it| it.0)
                .flat_map(|it| it.1)
                .chain(listed),
        )
    }

    /// As in "the digits 0 and 1".
    fn names_its_digits(&self) -> bool {
        self.literals.iter().any(|it| it.parse::<u8>().is_ok())
    }

    /// What it says that a subject is made of.
    fn contents(&self, subject: Place, names: &Names<'_>) -> Option<Vec<Fact>> {
        let (of, parameter) = (
            names.signature.parameters[subject.parameter].of,
            subject.parameter,
        );
        let letters = self.letters();
        let leaf = Place {
            level: of.levels(),
            ..subject
        };
        let are_letters = self.literals.iter().all(|it| it.len() == 1)
            || (self.has(Word::Consists) && of.depth == 0);
        Some(match of.base {
            _ if self.has(Word::Sign) && self.literals.is_empty() => return None,
            _ if letters.is_empty() => Vec::new(),
            Base::Letter | Base::Text if subject.column.is_some() || subject.is_length => {
                return None;
            }
            Base::Letter | Base::Text if are_letters => vec![Fact::Letters(parameter, letters)],
            Base::Text if letters == self.literals.concat() => {
                vec![Fact::OneOf(leaf, self.literals.clone())]
            }
            Base::Letter | Base::Text | Base::Boolean => return None,
            _ if self.has(Word::Bits) => vec![Fact::OneOf(leaf, vec!["0".into(), "1".into()])],
            _ if letters == self.literals.concat()
                && self.literals.iter().all(|it| it.parse::<i64>().is_ok()) =>
            {
                vec![Fact::OneOf(
                    if subject.is_length { return None } else { leaf },
                    self.literals.clone(),
                )]
            }
            _ => return None,
        })
    }
}

/// `plain` is the sentence without its marks.
pub fn read(text: &str, plain: &str, names: &Names<'_>) -> Option<Vec<Fact>> {
    let promise = pattern!(
        r"(?i)^`?(it is guaranteed that|the input is generated such that)|\b(is|are) guaranteed to be\b|保证"
    );
    let text = promise.replace_all(text, "");
    let mut sentence =
        Sentence::read(&text, names).or_else(|| Sentence::read(&text.replace('`', ""), names))?;
    let properties = Vec::from_iter(sentence.words.iter().filter_map(|it| match it {
        Word::Says(property) => Some(*property),
        _ => None,
    }));
    if sentence.subjects.is_empty() {
        let is_of_nodes = sentence.has(Word::Nodes) || properties == [Property::SearchTree];
        let is_of_pairs = sentence.has(Word::Pairs) || properties.iter().any(|it| it.is_of_graph());
        sentence.subjects = names.implied_subjects(
            is_of_nodes,
            is_of_pairs,
            properties.is_empty() && sentence.has_alphabet(),
        )?;
    }
    let mut facts = Vec::new();
    // `All the pairs (u, v) are distinct` speaks of rows, by their first columns.
    if let [first, second, ..] = sentence.subjects[..]
        && first.parameter == second.parameter
        && first.column.is_some()
        && properties.contains(&Property::Distinct)
    {
        let is_pair =
            sentence.has(Word::Pairs) && [first.column, second.column] == [Some(0), Some(1)];
        return is_pair.then(|| {
            vec![Fact::Has(
                Place::value(first.parameter, 1),
                Property::DistinctPairs,
            )]
        });
    }
    // `s and t are distinct` may compare the two.
    if properties.contains(&Property::Distinct)
        && sentence.subjects.iter().any(|it| {
            it.parameter != sentence.subjects[0].parameter
                && !names.signature.parameters[it.parameter].of.is_node()
        })
        && !pattern!("(?i)all |each |both ").is_match(plain)
    {
        return None;
    }
    for &subject in &sentence.subjects {
        facts.extend(sentence.contents(subject, names)?);
        if properties == [Property::NoLoops] {
            let end = |column| {
                Term::Of(Place {
                    column: Some(column),
                    ..Place::value(subject.parameter, 2)
                })
            };
            facts.push(Fact::Relation(Relation::new(
                end(0),
                Comparison::Unequal,
                end(1),
            )));
            continue;
        }
        let is_strict = sentence.has(Word::Strictly).then_some(Property::Distinct);
        facts.extend(
            properties
                .iter()
                .copied()
                .chain(is_strict)
                .map(|it| Fact::Has(subject, it)),
        );
    }
    (!facts.is_empty() || sentence.has(Word::Kind)).then_some(facts)
}
