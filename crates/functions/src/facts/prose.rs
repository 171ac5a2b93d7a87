//! Reads a sentence by its words. One word that is not listed here leaves it unread, so a `not` or
//! an `except` is never passed over.

use std::sync::LazyLock;

use regex_lite::{Captures, Regex};

use super::formula::{Path, leading_path};
use super::names::Names;
use super::term::{Comparison, Place, Term};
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
    /// The characters that it names, as in `a-z`.
    Class(&'static str),
    /// Of either case, unless one is named.
    Letters,
    Strictly,
    Nodes,
    Pairs,
    Says(Property),
}

const LOWER: &str = "a-z";
const UPPER: &str = "A-Z";
const BITS: &str = "01";

#[rustfmt::skip]
const WORDS: &[(Word, &str)] = { use {Property::*, Word::*}; &[
    (Filler, "only|of|and/or|from the (?:set|string)|from|should|will|can|'s|inclusive|either|or|and|both|all|the|an?|each|every|in|with|one|chars?|characters?|values?|elements?|strings?|words|entries|array|order|english|given|there|following|pairwise|excluding the quotes|input|[,.:()、，{}\\[\\]]"),
    (Filler, "仅|只|组成|构成|和|与|或者?|中的?|的|所有|都|均|每个|字符串?|元素|值|按|排列|排序|顺序|已|要么"),
    (Filler, "모두|모든|전부|(?:이루어져|구성되어) ?있습니다|이루어진|문자열?|입니다|또는|혹은|(?:둘 )?중 하나|원소|영어|영문"),
    (Filler, "으?로만?|[이가과와의을를에]"),
    (Verb, "is|are|be|has|have|represents?|forms?|是|为|[은는]"),
    (Consists, "consists?|consisting|consisted|contains?|containing|made up|composed|comprised|由|包含|含有"),
    (Class("!-/:-@[-`{-~"), "special(?: characters?)?|symbols?|punctuation"),
    (Class("()"), "parenthes[ei]s|round brackets?"),
    (Class("."), "dots?|periods?"),
    (Class("_"), "underscores?"),
    (Class("-"), "hyphens?|dash(?:es)?|minus"),
    (Class(""), "signs?|(?:square )?brackets?|stars?|commas?|exclamation marks?|slash(?:es)?|plus"),
    (Kind, "integers?|numbers?|true|false|整数|정수"),
    (Class(LOWER), "lower[- ]?case|small|小写|(?:영|영문 ?|영어 |알파벳 )?소문자"),
    (Class(UPPER), "upper[- ]?case|capital|大写|(?:영|영문 ?|영어 |알파벳 )?대문자"),
    (Letters, "letters?|alphabets?|(?:英文|英语)?字母|(?:알파벳 |영문 ?|영어 |영)?대소문자|알파벳|영문자"),
    (Class("0-9"), r"digits?(?: \(?0-9\)?| from `?0`? to `?9`?)?|数字|(?:0부터 9까지의? )?숫자"),
    (Class(BITS), "binary (?:string|array|matrix)s?|二进制(?:字符串|数组)"),
    (Class(" "), "spaces?|空格|공백"),
    (Class(" -~"), "printable ascii|(?:any )?valid ascii"),
    (Strictly, "strictly|严格"),
    (Nodes, "nodes?|tree|list|[节结]点"),
    (Pairs, "pairs?|tuples|points?|coordinates|edges"),
    (Says(Distinct), "unique|distinct|different|(?:no|does not contain) (?:duplicates?|repeated)|互不相同|各不相同|唯一|(?:无|没有|不含)重复|서로 다릅니다|중복되지 않습니다|중복된 (?:원소|값|숫자|수)[는가를이]? (?:없습니다|갖지 않습니다)"),
    (Says(Sorted), "sorted|non-?de(?:creas|scend)ing|ascending|increasing|升序|非递减|递增|오름차순(?:으로)? 정렬되어"),
    (Says(SearchTree), "(?:valid )?(?:binary search tree|bst)s?|(?:一棵)?(?:有效的)?二叉搜索树"),
    (Says(Tree), "valid (?:undirected )?trees?|(?:graph represented by `?edges`? is|represents?|forms?) an? (?:undirected )?tree|(?:表示|形成)?一棵(?:有效|合法)的树"),
    (Says(Simple), "(?:graph (?:does not contain|has no|contains no)(?: any)?|no) (?:(?:repeated|duplicated?|multiple|parallel) (?:edges|roads|connections)(?: (?:and|or) (?:no )?self[- ](?:loop|edge)s)?|self[- ](?:loop|edge)s (?:and|or) (?:no )?(?:repeated|duplicated?|multiple|parallel) edges)(?: in the graph)?|every vertex pair is connected by at most one edge,? and no vertex has an edge to itself|at most one (?:edge|road) (?:between|connecting) (?:any |each |every )?(?:two|pair of) \\w+|(?:没有|不存在)重复的?边"),
    (Says(NoLoops), "(?:graph (?:does not contain|has no|contains no)(?: any)?|no) self[- ](?:loop|edge)s(?: in the graph)?"),
    (Says(Connected), "graph is connected|you can reach any \\w+ from any other \\w+"),
    (Says(Acyclic), "graph is (?:a )?(?:directed (?:and )?acyclic(?: graph)?|dag)|graph has no cycles"),
    (Says(NoLeadingZero), "(?:정수 0이 아니라면 )?(?:숫자 )?[\"']?0[\"']?으로 시작하지 않습니다|(?:(?:does |do |will |can)not (?:have|contain)|no|without) (?:any )?leading zeroe?s?(?:,? except (?:for )?(?:the )?(?:zero|number `?0`?) itself)?|不含前导零"),
    (Says(SingleSpaces), "(?:(?:does|do|will) not (?:have|contain)|no) (?:any )?leading (?:or|and) trailing spaces|separated by (?:a single|exactly one) space|(?:a )?single space between consecutive words"),
    (Says(Balanced), "(?:valid|balanced) parenthes[ei]s(?: string)?"),
    (Says(Varying), "varying"),
    (Says(Deranged), "deranged"),
    (Says(Symmetric), "symmetric"),
    (Says(Prime), "primes?"),
]};

/// The longest known phrase at the start of a text, with its length.
fn phrase(text: &str) -> Option<(Word, usize)> {
    static COMPILED: LazyLock<Vec<(Word, Regex)>> = LazyLock::new(|| {
        // An English word must end where a word does.
        let compile = |it| Regex::new(&format!(r"(?i)^(?:(?:{it})\b|(?:{it}))"));
        let compile = |it| compile(it).expect("a pattern of our own is valid");
        Vec::from_iter(WORDS.iter().map(|it| (it.0, compile(it.1))))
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
        let text = text.trim();
        let (mut sentence, mut rest, mut is_code) = (Self::default(), text, false);
        let mut seen = Vec::<Path>::new();
        while !rest.is_empty() {
            let quoted = pattern!(r#"^(?:'([^']+|')'|"([^"]+|")"|‘([^’]+)’|(-?\d+)\b|([^\s`])`)"#)
                .captures(rest);
            let begins_code = is_code && text[..text.len() - rest.len()].trim_end().ends_with('`');
            let quoted = quoted.filter(|it| begins_code || it.get(5).is_none());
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

    /// `None` if it names a sign and does not show it.
    fn letters(&self) -> Option<String> {
        let is_cased = self.has(Word::Class(LOWER)) || self.has(Word::Class(UPPER));
        let classes = self.words.iter().filter_map(|it| match it {
            Word::Class(class) => Some(expanded(class)),
            Word::Letters if !is_cased => Some(expanded("a-zA-Z")),
            _ => None,
        });
        let listed = self.literals.concat();
        // In "the digits 0 and 1", the list says which.
        let classes = Vec::from_iter(classes.filter(|it| !listed.contains(|own| it.contains(own))));
        (!listed.is_empty() || !classes.contains(&String::new()))
            .then(|| classes.concat() + &listed)
    }

    /// What it says that a subject is made of.
    fn contents(&self, subject: Place, names: &Names<'_>) -> Option<Vec<Fact>> {
        let (parameter, letters) = (subject.parameter, self.letters()?);
        let of = names.signature.parameters[parameter].of;
        let leaf = Place {
            level: of.levels(),
            ..subject
        };
        let words = self.literals.iter().filter(|it| it.len() > 1).count();
        let is_list = letters == self.literals.concat();
        let are_letters =
            words == 0 || (words == 1 && self.has(Word::Consists) && (of.depth == 0 || !is_list));
        let are_numbers = self.literals.iter().all(|it| it.parse::<i64>().is_ok());
        Some(match of.base {
            _ if letters.is_empty() => Vec::new(),
            Base::Letter | Base::Text if subject.column.is_some() || subject.is_length => {
                return None;
            }
            Base::Letter | Base::Text if are_letters => vec![Fact::Letters(parameter, letters)],
            Base::Text if is_list && !(self.has(Word::Consists) && of.depth == 0) => {
                vec![Fact::OneOf(leaf, self.literals.clone())]
            }
            Base::Letter | Base::Text | Base::Boolean => return None,
            _ if self.has(Word::Class(BITS)) => {
                vec![Fact::OneOf(leaf, vec!["0".into(), "1".into()])]
            }
            _ if is_list
                && are_numbers
                && !subject.is_length
                && (leaf.level > 0 || !self.has(Word::Consists)) =>
            {
                vec![Fact::OneOf(leaf, self.literals.clone())]
            }
            _ => return None,
        })
    }
}

/// "Increasing" may or may not allow repeats, and an input that has none is valid either way.
pub fn is_rising(text: &str) -> bool {
    pattern!(r"\bsorted in (an )?increasing order|\bstrictly (increasing|ascending|sorted)")
        .is_match(text)
}

/// Each character of `a-z_`.
pub fn expanded(class: &str) -> String {
    let ranges = pattern!(r"\\?(.)(?:-\\?(.))?")
        .captures_iter(class)
        .flat_map(|it| {
            let end = |at| it.get(at).and_then(|it| it.as_str().chars().next());
            end(1).map(|first| first..=end(2).unwrap_or(first))
        });
    ranges.flatten().collect()
}

/// With `'1' '2' '3'` for `from '1' to '3'`.
fn with_ranges_listed(text: &str) -> String {
    let range = pattern!(
        r"(?:in the range |between )?(?:`?'(\w)'`? ?(?:to|through|-) ?`?'(\w)'`?|`?\['(\w)', ?'(\w)'\]`?|(?:digits? |\B\()`?(\w)-(\w)\b`?)"
    );
    let listed = range.replace_all(text, |found: &Captures<'_>| {
        let [first, last] = found.extract().1;
        String::from_iter(
            expanded(&format!("{first}-{last}"))
                .chars()
                .map(|it| format!(" '{it}' ")),
        )
    });
    listed.into_owned()
}

/// `plain` is the sentence without its marks.
pub fn read(text: &str, plain: &str, names: &Names<'_>) -> Option<Vec<Fact>> {
    let promise = pattern!(r"(?i)^`?(it is guaranteed that|the input is generated such that)|保证");
    let text = with_ranges_listed(&promise.replace_all(text, ""));
    let plain = &with_ranges_listed(plain);
    let readings = [&text, &text.replace('`', ""), plain];
    let mut sentence = readings.iter().find_map(|it| Sentence::read(it, names))?;
    let properties = Vec::from_iter(sentence.words.iter().filter_map(|it| match it {
        Word::Says(property) => Some(*property),
        _ => None,
    }));
    if sentence.subjects.is_empty() {
        let is_of_nodes = sentence.has(Word::Nodes) || properties == [Property::SearchTree];
        let is_of_pairs = sentence.has(Word::Pairs) || properties.iter().any(|it| it.is_of_graph());
        let is_of_letters = properties == [Property::NoLeadingZero]
            || properties.is_empty()
                && sentence.letters()?.contains(char::is_alphabetic)
                && sentence.literals.is_empty();
        sentence.subjects = names.implied_subjects(is_of_nodes, is_of_pairs, is_of_letters)?;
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
        let rows = Place::value(first.parameter, 1);
        return is_pair.then(|| vec![Fact::Has(rows, Property::DistinctPairs)]);
    }
    // `s and t are distinct` may compare the two, and what differs in a list of words is the words.
    let of = |it: &Place| names.signature.parameters[it.parameter].of;
    let is_unclear = |it: &Place| match it.parameter == sentence.subjects[0].parameter {
        _ if of(it).levels() > 1 && pattern!("char|letter").is_match(plain) => true,
        is_first => {
            !is_first && !of(it).is_node() && !pattern!("(?i)all |each |both ").is_match(plain)
        }
    };
    if properties.contains(&Property::Distinct) && sentence.subjects.iter().any(is_unclear) {
        return None;
    }
    for &subject in &sentence.subjects {
        facts.extend(sentence.contents(subject, names)?);
        if properties == [Property::NoLoops] {
            let [one, other] = [0, 1].map(|it| Place::value(subject.parameter, 2).at(it));
            facts.push(Fact::relation(one, Comparison::Unequal, Term::Of(other)));
            continue;
        }
        let is_strict =
            (sentence.has(Word::Strictly) || is_rising(plain)).then_some(Property::Distinct);
        let all = properties.iter().copied().chain(is_strict);
        facts.extend(all.map(|it| Fact::Has(subject, it)));
    }
    (!facts.is_empty() || sentence.has(Word::Kind)).then_some(facts)
}
