//! The variables that a statement names, and the bounds that its formulas and sentences give.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::sync::LazyLock;

use regex_lite::Regex;

use super::numerals::regex;
use super::text::Sections;

pub(super) const VARIABLE: &str =
    r"[A-Za-z][A-Za-z0-9]*'?(?:_\{[^{}]*\}|_[A-Za-z0-9]+|\[[^\[\]]*\])*";

/// How many bytes around a name or a phrase can bear on it.
const NEAR: usize = 300;
/// Of one variable, on one side.
const MOST_BOUNDS: usize = 8;

/// Phrases around a bound `#`, the side that they bound, and whether they are strict.
const PHRASES: &[(&str, usize, bool)] = &[
    (
        r"# ?\S? ?(?:이상|以上|보다 ?(?:크거나 ?같|같거나 ?[크큰]|작지 않))",
        0,
        false,
    ),
    (
        r"# ?\S{0,2} ?(?:이하|이내|以下|보다 ?(?:작거나 ?같|같거나 ?작|크지 않))",
        1,
        false,
    ),
    (
        r"# ?\S{0,3} (?:(?:넘지|초과하지) ?않|넘는 경우는 없)",
        1,
        false,
    ),
    (r"(?:최대(?: \S{1,3}[은는])?|最大) ?#", 1, false),
    (
        r"(?:최소|적어도|at least|no less than|greater than or equal to) #",
        0,
        false,
    ),
    (
        r"(?:at most|up to|less than or equal to|not? (?:be )?(?:more|greater|larger|longer) than|(?:not|n't) exceed(?:ing)?) #",
        1,
        false,
    ),
    (r"# ?(?:초과|보다 ?[크큰])", 0, true),
    (r"# ?(?:미만|未満|보다 ?작)", 1, true),
    (r"(?:greater|larger) than #", 0, true),
    (r"(?:less|smaller|fewer) than #", 1, true),
];
const RANGES: &[&str] = &[
    r"between # and #",
    r"(?:range|from) # to #",
    r"range \[?#(?: ?\.\.\.? ?|, ?)#",
    r"#[가-힣]{0,2} ?~ ?#",
    r"# ?≤ ?[가-힣 ]+≤ ?#",
    r"#(?:부터|에서|과|와) # ?(?:까지|사이)",
];
/// Words that imply a least value.
const KINDS: [(&str, &str); 2] = [
    (
        r"음이 아닌|(?:자연수|정수) 또는 0|0 또는 (?:자연수|양의)|(?i:non-?negative)|非負",
        "0",
    ),
    (
        r"자연수|양의 정수|양수|(?i:positive|natural)|正の?整数",
        "1",
    ),
];

#[derive(Clone, Debug)]
pub(super) struct Bound {
    pub formula: String,
    pub is_strict: bool,
    /// By a word such as "positive", which a bound that is spelt out overrides.
    is_implied: bool,
}

/// A variable, or something that has bounds but no name.
#[derive(Clone, Debug, Default)]
pub(super) struct Variable {
    pub name: String,
    /// Where the input section first speaks of it.
    pub at: Option<usize>,
    pub has_index: bool,
    pub is_count: bool,
    /// Whether the statement says that so many lines or items follow.
    pub counts_items: bool,
    /// Whether the bounds are of `|x|`: a word's length, or a number's distance from zero.
    pub is_magnitude: bool,
    /// Whether they are of a length, and so of no number.
    pub is_length: bool,
    /// The lower and the upper ones, tightest first.
    pub bounds: [Vec<Bound>; 2],
}

pub(super) struct Facts {
    pub variables: Vec<Variable>,
    /// Formulas whose sum over all the test cases is limited, with the limits.
    pub sums: Vec<(String, String)>,
    text: String,
    name_pattern: Regex,
    /// The places of the named variables, while the text is read.
    by_name: HashMap<String, usize>,
    /// The names that have a running index, and those that are an index, outside the story.
    lists: HashSet<String>,
    indexes: HashSet<String>,
    /// For each byte of the text, whether a bound was taken from it.
    used: Vec<bool>,
}

fn formula() -> String {
    let brackets = r"\((?:[\w+*/^, -]|\([\w+*/^, -]*\))*\)";
    let atom = format!(
        r"(?:(?:\d+(?:\.\d+)?|\|{VARIABLE}\||{VARIABLE}|{brackets})(?:\^(?:\{{[^{{}}]*\}}|\w+))?)+"
    );
    format!(r"-? ?{atom}(?: ?[-+*/] ?{atom})*")
}

impl Facts {
    pub fn of(sections: &Sections) -> Self {
        let stated = [&sections.input[..], &sections.constraints].join("\n");
        let text = [&stated[..], &sections.story].join("\n");
        let names = |pattern| {
            let pattern = regex(pattern);
            let found = pattern.captures_iter(&stated);
            found.map(|it| it[1].to_owned()).collect()
        };
        let mut facts = Self {
            variables: Vec::new(),
            sums: Vec::new(),
            used: vec![false; text.len() + 1],
            text,
            name_pattern: regex(VARIABLE),
            by_name: HashMap::new(),
            lists: names(r"([A-Za-z][A-Za-z0-9]*?)(?:i|_\{?i|_[jNn])\b"),
            indexes: names(r"_\{?([A-Za-z]+)"),
        };
        facts.read_sums();
        facts.read_inequalities(stated.len());
        facts.read_names(sections.input.len());
        facts.read_sentences(stated.len());
        // These stand for whole lines, whose own variables are named after them.
        let lines = regex("(?i)^(?:query|case|test(?:case)?)[0-9]*$");
        facts.variables.retain(|it| !lines.is_match(&it.name));
        for variable in &mut facts.variables {
            variable.bounds[0].sort_by_key(|it| it.is_implied);
            (variable.bounds.iter_mut()).for_each(|it| it.truncate(MOST_BOUNDS));
        }
        facts
            .variables
            .sort_by_key(|it| it.at.unwrap_or(usize::MAX));
        facts
    }

    pub fn mentions(&self, words: &str) -> bool {
        regex(words).is_match(&self.text)
    }

    /// `A_i`, `Ai` and `A_1, …` are the list `A`, but `x_1` and `x2` are names of their own.
    pub fn name_of(&self, variable: &str) -> (String, bool) {
        let variable = variable.trim_matches(['|', ' ']);
        let (name, index) = match variable.find(['_', '[']) {
            Some(end) => variable.split_at(end),
            None if variable.len() == 2 && variable.ends_with(|it| "ij1234".contains(it)) => {
                variable.split_at(1)
            }
            None if variable.len() == 3 && variable.ends_with("ij") => variable.split_at(1),
            None => return (variable.into(), false),
        };
        let digits = index.trim_start_matches('_');
        match digits.parse::<u32>() {
            Ok(_) if !self.lists.contains(name) => (format!("{name}{digits}"), false),
            _ => (name.into(), true),
        }
    }

    fn index_of(&mut self, variable: &str) -> usize {
        let (name, has_index) = self.name_of(variable);
        let count = self.variables.len();
        let nth = *self.by_name.entry(name.clone()).or_insert(count);
        self.variables.extend((nth == count).then(|| Variable {
            name,
            ..Variable::default()
        }));
        self.variables[nth].has_index |= has_index;
        nth
    }

    fn around(&self, place: &Range<usize>) -> Range<usize> {
        let start = place.start.saturating_sub(NEAR);
        self.text.floor_char_boundary(start)..self.text.floor_char_boundary(place.end + NEAR)
    }

    fn read_sums(&mut self) {
        let formula = formula();
        let patterns = [
            format!(
                r"sum of (?:all )?(?:the )?(?:values? of )?({formula})(?: values)? (?:over|across|in|for) (?:all|the|each)[^.\d]*({formula})"
            ),
            format!(
                r"(?:테스트 ?케이스|ケース)[^.\n]*?({formula}) ?(?:의 (?:총)?합|の総?和)[^.\d]*({formula})(?: ?이하| ?以下|\S? 넘지)?"
            ),
        ];
        for pattern in patterns {
            for found in regex(&pattern).captures_iter(&self.text) {
                self.sums.push((found[1].into(), found[2].into()));
                self.used[found.get(0).map_or(0..0, |it| it.range())].fill(true);
            }
        }
    }

    fn read_inequalities(&mut self, story_start: usize) {
        let (text, formula) = (self.text.clone(), formula());
        let operand = format!(r"{formula}(?: ?, ?\|?{VARIABLE}\|?)*");
        let chain = regex(&format!(r"{formula}(?: ?[≤<≥>] ?{operand})+"));
        let (item, alone) = (regex(&formula), regex(&format!(r"^\|?{VARIABLE}\|?$")));
        for found in chain.find_iter(&text) {
            self.used[found.range()].fill(true);
            let mut operands =
                Vec::from_iter(found.as_str().split(['≤', '<', '≥', '>']).map(|operand| {
                    Vec::from_iter(item.find_iter(operand).map(|it| it.as_str().trim()))
                }));
            let mut signs = Vec::from_iter(found.as_str().matches(['≤', '<', '≥', '>']));
            operands
                .last_mut()
                .into_iter()
                .for_each(|last| last.truncate(1));
            if signs[0] == "≥" || signs[0] == ">" {
                operands.reverse();
                signs.reverse();
            }
            // In `1 ≤ N ≤ 9, N ≤ M`, the comma parts two chains.
            let is_joint = |operand: &Vec<&str>| operand.len() > 1 && !alone.is_match(operand[0]);
            for (nth, operand) in operands.iter().enumerate() {
                let mut sides = [Vec::new(), Vec::new()];
                for (side, others) in [
                    (0, Vec::from_iter((0..nth).rev())),
                    (1, Vec::from_iter(nth + 1..operands.len())),
                ] {
                    for other in others {
                        let formula = if side == 0 {
                            operands[other].last()
                        } else {
                            operands[other].first()
                        };
                        let is_strict = signs[other.min(nth)..other.max(nth)]
                            .iter()
                            .any(|it| "<>".contains(it));
                        sides[side].extend(formula.map(|&it| Bound {
                            formula: it.into(),
                            is_strict,
                            is_implied: false,
                        }));
                        if is_joint(&operands[other]) {
                            break;
                        }
                    }
                }
                // What only bounds the others gets no bounds from them.
                let is_end = (nth == 0 || nth + 1 == operands.len()) && operands.len() > 2;
                if is_joint(operand) {
                    sides[0].clear();
                }
                for variable in operand.iter().filter(|it| alone.is_match(it) && !is_end) {
                    // The story may use a letter for something else.
                    let known = self.by_name.get(&self.name_of(variable).0);
                    let is_bounded = |&it: &usize| !self.variables[it].bounds[1].is_empty();
                    if found.start() >= story_start && known.is_some_and(is_bounded) {
                        continue;
                    }
                    let subject = self.index_of(variable);
                    let subject = &mut self.variables[subject];
                    subject.is_magnitude |= variable.starts_with('|');
                    (0..2).for_each(|side| subject.bounds[side].extend(sides[side].clone()));
                }
            }
        }
    }

    /// A word of the prose is a variable if it is one letter, or has an index or a bound.
    fn variables_in(&self, range: Range<usize>) -> Vec<Range<usize>> {
        let found = self.name_pattern.find_iter(&self.text[range.clone()]);
        let places = found.map(|it| range.start + it.start()..range.start + it.end());
        let is_variable = |place: &Range<usize>| {
            let (word, before, after) = (
                &self.text[place.clone()],
                &self.text[..place.start],
                &self.text[place.end..],
            );
            let (name, has_index) = self.name_of(word);
            let next = after
                .strip_prefix(' ')
                .unwrap_or_default()
                .split(|it: char| !it.is_ascii_lowercase())
                .next();
            let is_article = ["a", "A", "I"].contains(&word)
                && next.is_some_and(|it| it.len() > 1 && !["and", "is", "lines"].contains(&it));
            let is_quoted = before.ends_with(['\'', '"', '‘', '“', '’', '\\']);
            let is_bounded = self.by_name.contains_key(&name);
            let is_short = name.trim_end_matches(char::is_numeric).len() == 1;
            (is_short || has_index || is_bounded)
                && !is_article
                && !is_quoted
                && name != "i"
                && name != "j"
        };
        places.filter(is_variable).collect()
    }

    fn read_names(&mut self, input_end: usize) {
        let counts = regex(
            r"^(?: ?- ?1)? ?(?:개|줄|행|열|명|번의|個|行|(?:[a-z-]+ )?(?:lines|rows|integers|numbers|test|characters))",
        );
        let counted = regex(
            r"(?:[ 개갯횟]수|길이|크기|個数|長さ)(?:를 [^ ]+ 정수)? ?$|number of (?:[a-z]+ ){1,2}$",
        );
        let mut places = self.variables_in(0..input_end);
        places.sort_by_key(|place| self.used[place.start]);
        for place in places {
            let (variable, near) = (self.text[place.clone()].to_owned(), self.around(&place));
            let (nth, counts_items) = (
                self.index_of(&variable),
                counts.is_match(&self.text[place.end..near.end]),
            );
            let is_count = counts_items || counted.is_match(&self.text[near.start..place.start]);
            self.variables[nth].counts_items |= counts_items;
            self.variables[nth].at.get_or_insert(place.start);
            self.variables[nth].is_count |= is_count || self.indexes.contains(&variable);
        }
    }

    fn read_sentences(&mut self, end: usize) {
        let (text, formula) = (self.text.clone(), format!("({})", formula()));
        let phrases = PHRASES
            .iter()
            .map(|&(it, side, is_strict)| (it, side..side + 1, is_strict));
        let phrases = RANGES.iter().map(|&it| (it, 0..2, false)).chain(phrases);
        let phrases =
            Vec::from_iter(phrases.map(|it| (regex(&it.0.replace('#', &formula)), it.1, it.2)));
        let (kinds, lengths) = (
            KINDS.map(|it| (regex(it.0), it.1)),
            regex("길이|글자|長さ|文字|length|characters|letters"),
        );
        let magnitudes = regex("절[대댓] ?값|絶対値|absolute value");
        for sentence in regex(r"(?:[^.。\n]|\.\S)+").find_iter(&text[..end]) {
            let (start, mut stated) = (sentence.start(), Vec::new());
            for (phrase, sides, is_strict) in &phrases {
                for found in phrase.captures_iter(sentence.as_str()) {
                    let places = found
                        .iter()
                        .flatten()
                        .map(|it| start + it.start()..start + it.end());
                    let places = Vec::from_iter(places);
                    if places[1..].iter().any(|it| self.used[it.end - 1]) {
                        continue;
                    }
                    for (side, place) in sides.clone().zip(&places[1..]) {
                        let formula = text[place.clone()].trim().into();
                        stated.push((
                            places[0].clone(),
                            side,
                            Bound {
                                formula,
                                is_strict: *is_strict,
                                is_implied: false,
                            },
                        ));
                    }
                    self.used[places[0].clone()].fill(true);
                }
            }
            for (kind, least) in &kinds {
                stated.extend(kind.find_iter(sentence.as_str()).map(|it| {
                    let bound = Bound {
                        formula: (*least).into(),
                        is_strict: false,
                        is_implied: true,
                    };
                    (start + it.start()..start + it.end(), 0, bound)
                }));
            }
            let mut nameless = None;
            for (place, side, bound) in stated {
                let near = self.around(&place);
                let near = near.start.max(start)..near.end.min(sentence.end());
                let mut variables = self.variables_of_phrase(near.clone(), &place);
                if variables.is_empty() {
                    variables.push(*nameless.get_or_insert_with(|| {
                        self.variables.push(Variable {
                            at: Some(place.start),
                            ..Variable::default()
                        });
                        self.variables.len() - 1
                    }));
                }
                for nth in variables {
                    let subject = &mut self.variables[nth];
                    subject.is_magnitude |= side == 1 && magnitudes.is_match(&text[near.clone()]);
                    subject.is_length |= lengths.is_match(&text[near.clone()]);
                    subject.bounds[side].push(bound.clone());
                }
            }
        }
    }

    /// The variables that a phrase speaks of: the topic before it, or else the names after it.
    fn variables_of_phrase(&mut self, sentence: Range<usize>, phrase: &Range<usize>) -> Vec<usize> {
        let mut runs: Vec<Vec<Range<usize>>> = Vec::new();
        for place in self
            .variables_in(sentence)
            .into_iter()
            .filter(|it| !self.used[it.start])
        {
            let gap = |last: &Range<usize>| {
                self.text[last.end..place.start].trim_matches([' ', ',', '.'])
            };
            match runs.last_mut() {
                Some(run)
                    if run
                        .last()
                        .is_some_and(|it| ["", "와", "과", "and", "と"].contains(&gap(it))) =>
                {
                    run.push(place)
                }
                _ => runs.push(vec![place]),
            }
        }
        let after = |run: &[Range<usize>]| self.text[run[run.len() - 1].end..].trim_start();
        let topics = [
            "은",
            "는",
            "의 길이",
            "의 크기",
            "의 범위",
            "의 값",
            "의 절",
            "は",
            "の長さ",
            "is ",
            "are ",
            "will ",
            "does ",
            "(",
            ", which",
        ];
        let is_topic = |run: &&Vec<Range<usize>>| {
            run[0].start < phrase.start
                && topics.iter().any(|it| {
                    after(run).starts_with(it)
                        && !(*it == "("
                            && after(run)
                                .bytes()
                                .take(NEAR)
                                .position(|it| it == b')')
                                .is_some_and(|end| {
                                    self.text.len() - after(run).len() + end < phrase.start
                                }))
                })
        };
        static NEW_TOPIC: LazyLock<Regex> =
            LazyLock::new(|| regex(r"[고며],? [^,]*[가-힣]{2}[은는][^가-힣]*$"));
        let keeps_topic =
            |run: &&Vec<Range<usize>>| !NEW_TOPIC.is_match(&self.text[run[0].start..phrase.start]);
        let follows = |run: &&Vec<Range<usize>>| {
            let is_count = ["개", "個", "줄", "lines"]
                .iter()
                .any(|it| after(run).starts_with(it));
            run[0].start >= phrase.end
                && self.text[phrase.end..run[0].start].chars().count() < 18
                && !is_count
        };
        let run = runs
            .iter()
            .find(follows)
            .filter(|run| !self.text[phrase.end..run[0].start].contains([',', '고', '며']));
        let run = run
            .or(runs.iter().rfind(is_topic).filter(keeps_topic))
            .cloned()
            .unwrap_or_default();
        let names = Vec::from_iter(run.into_iter().map(|place| self.text[place].to_owned()));
        names.iter().map(|name| self.index_of(name)).collect()
    }
}
