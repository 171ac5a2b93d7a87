//! The promises that a story makes and its constraints do not repeat. One that cannot be stated
//! makes the rules a guess, since an input that breaks it must accuse no one.

use super::names::Names;
use super::prose::is_rising;
use super::term::Place;
use super::wording::sentences;
use super::{Fact, Item, Property};
use crate::pattern::pattern;
use crate::types::{Base, Type, at_level, length_of};

/// The formulas in phrases such as "an array nums of length n" and "an m x n matrix grid".
pub fn sizes(story: &str, names: &Names<'_>) -> Vec<String> {
    let (story, mut formulas) = (story.replace('`', ""), Vec::new());
    let sized = pattern!(
        r"(\w+)(?:,? (?:and )?(\w+))?(?:,? and (\w+))?,? (?:both |each |all )?(?:of|with) (?:the same |equal |a )?(?:length|size) (?:of )?(\w+(?: [-+*] \w+)?)( x \w+)?"
    );
    for found in sized.captures_iter(&story) {
        for name in (1..4).filter_map(|at| Some(found.get(at)?.as_str())) {
            formulas.push(format!("{name}.length == {}", &found[4]));
            formulas.extend(
                found
                    .get(5)
                    .map(|it| format!("{name}[i].length == {}", &it.as_str()[3..])),
            );
        }
    }
    let paired = pattern!(r"(\w+) and (\w+),? of (?:lengths?|sizes?) (\w+) and (\w+)");
    for [first, second, one, other] in paired.captures_iter(&story).map(|it| it.extract().1) {
        formulas.retain(|it| *it != format!("{second}.length == {one}"));
        formulas.extend([
            format!("{first}.length == {one}"),
            format!("{second}.length == {other}"),
        ]);
    }
    let parameters = &names.signature.parameters;
    let grids = Vec::from_iter(parameters.iter().filter(|it| it.of.levels() == 2));
    for found in pattern!(r"\b([a-z]\w*) ?[x×*] ?([a-z]\w*)\b([^.]*)").captures_iter(&story) {
        for grid in grids
            .iter()
            .map(|it| &it.names[0])
            .filter(|it| found[3].contains(*it) || grids.len() == 1)
            .take(1)
        {
            formulas.push(format!("{grid}.length == {}", &found[1]));
            formulas.push(format!("{grid}[i].length == {}", &found[2]));
        }
    }
    if pattern!(r"(?i)(same|equal)[- ](length|size)|长度相[同等]|길이가 같").is_match(&story)
    {
        let lists = Vec::from_iter(parameters.iter().filter(|it| it.of.levels() > 0));
        let pairs = lists
            .windows(2)
            .map(|it| [&it[0].names[0], &it[1].names[0]]);
        formulas.extend(pairs.map(|[one, other]| format!("{one}.length == {other}.length")));
    }
    formulas
}

/// The parameters whose rows are equally long in every example, as a matrix's are.
pub fn matrices(story: &str, names: &Names<'_>) -> Vec<Fact> {
    let is_grid = pattern!(r"(?i)matrix|grid|board|(same|equal)[- ]length|矩阵|网格|행렬|격자")
        .is_match(story);
    let mut facts = Vec::new();
    for (at, parameter) in names.signature.parameters.iter().enumerate() {
        let widths = parameter
            .seen
            .iter()
            .map(|it| Vec::from_iter(at_level(it, 1).into_iter().map(length_of)));
        let is_even = widths
            .clone()
            .all(|it| it.windows(2).all(|it| it[0] == it[1]));
        let could_be = parameter.of.depth == 2 || (parameter.of.levels() == 2 && is_grid);
        if could_be && is_even && { widths }.any(|it| it.len() > 1) && !parameter.of.is_node() {
            facts.push(Fact::Has(Place::length(at, 1), Property::Uniform));
        }
    }
    facts
}

/// What one clause says of the parameters that it names, or `None` if it says more than that.
fn promises(clause: &str, names: &Names<'_>, known: &[&Fact]) -> Option<Vec<Fact>> {
    use Property::*;
    let parameters = names.signature.parameters.iter().enumerate();
    let is_named = |name: &String| {
        clause
            .split(|it: char| !it.is_ascii_alphanumeric() && it != '_')
            .any(|it| it == name)
    };
    let mut lists = Vec::from_iter(parameters.clone().filter(|it| it.1.of.levels() > 0));
    if lists.iter().any(|it| is_named(&it.1.names[0])) {
        lists.retain(|it| is_named(&it.1.names[0]));
    } else if !pattern!(r"(?i)array|list|string|matrix|tree|BST|数组|链表|树|배열").is_match(clause)
    {
        lists.clear();
    }
    let is_of_counts = pattern!(
        r"(?i)\b(exactly (once|twice|\w+ times)|(appears?|occurs?) (only |at )?\w* ?(once|twice)|except|such that|is an? (subset|subsequence|anagram|shuffl\w+)|(contains?|containing|has|with) (exactly|at least|at most|only) (one|two))\b|只出现|恰好出现"
    );
    (lists.is_empty() || !is_of_counts.is_match(clause)).then_some(())?;
    let is_known = |wanted: &[Property]| {
        (known.iter()).any(|it| matches!(it, Fact::Has(_, property) if wanted.contains(property)))
    };
    let mut facts = Vec::new();
    let mut add = |property, is_fit: fn(Type) -> bool| {
        let fit = lists.iter().filter(|it| is_fit(it.1.of));
        facts.extend(fit.map(|it| Fact::Has(Place::value(it.0, 0), property)));
    };
    if pattern!(r"(?i)binary search tree|\bBSTs?\b|二叉搜索树").is_match(clause) {
        add(SearchTree, |it| it.base == Base::Tree);
    }
    let sorted = pattern!(
        r"(?i)\bsorted|(ascending|descending|creasing) order|non-(in|de)creasing|升序|降序|有序|非递[减增]|정렬된|정렬되어"
    );
    if sorted.is_match(clause) && !is_known(&[Sorted]) {
        add(Sorted, |it| it.base != Base::Tree);
    }
    let distinct = pattern!(
        r"(?i)distinct|unique|permutation|no duplicate|without duplicate|互不相同|不同的|[无不]含?重复|排列|서로 다른|중복"
    );
    if (distinct.is_match(clause) || is_rising(clause))
        && !is_known(&[Distinct, DistinctPairs, Simple, Tree])
    {
        (!clause.contains("permutation") && !clause.contains("排列")).then_some(())?;
        add(Distinct, |_| true);
    }
    let letters_of = |at| {
        known.iter().find_map(|it| match it {
            Fact::Letters(parameter, letters) if *parameter == at => Some(letters),
            _ => None,
        })
    };
    if pattern!(r"(?i)binary strings?|二进制字符串").is_match(clause) {
        let strings =
            (lists.iter()).filter(|it| it.1.of.has_letters() && letters_of(it.0).is_none());
        facts.extend(strings.map(|it| Fact::Letters(it.0, "01".into())));
    }
    // A string of letters alone has no format to keep.
    let is_of_words =
        |at| letters_of(at).is_some_and(|it| it.len() > 20 && it.chars().all(char::is_alphabetic));
    let has = |is_fit: fn(Type) -> bool| parameters.clone().any(|it| is_fit(it.1.of));
    let is_tree =
        pattern!(r"(?i)\btree\b.*(node|edge|vert|root)|(root|direct|weight)\w* tree\b|一棵")
            .is_match(clause);
    let is_of_graph =
        pattern!(r"(?i)\bconnected\b.{0,20}graph|acyclic|\bDAG\b|self-loop|连通图|无环|트리")
            .is_match(clause);
    if (is_tree || is_of_graph)
        && !has(Type::is_node)
        && has(|it| it.depth > 0)
        && !is_known(&[Tree, Connected, Acyclic])
    {
        let edges = names
            .implied_subjects(false, true, false)
            .filter(|_| is_tree || clause.contains("connected"))?;
        let property = [Connected, Tree][usize::from(is_tree)];
        facts.push(Fact::Has(edges[0], property));
        (is_tree || !pattern!("(?i)acyclic|self-loop").is_match(clause)).then_some(())?;
    }
    let is_of_shape = pattern!(r"(?i)(complete|perfect|full|balanced|special) binary|完全二叉|满二叉|完美二叉|overlapping|disjoint|sorted.*rotated|rotated.*sorted|mountain array|(row|column)s? .*sorted|不重叠|旋转").is_match(clause);
    let is_of_format = pattern!(r"(?i)\bvalid\b|format|expression|equation|sentence|encoded|represent\w* (an? |the )?(\w+ )?(date|time|number|integer)|有效|格式|表达式|형식|형태|수식").is_match(clause)
        && parameters.clone().any(|it| it.1.of.has_letters() && !is_of_words(it.0))
        && !is_known(&[Balanced, SingleSpaces, NoLeadingZero]);
    (!is_of_shape && !is_of_format).then_some(facts)
}

/// An item for each sentence that promises something. `read` reads one as it would a constraint.
pub fn items(
    story: &str,
    names: &Names<'_>,
    known: &[&Fact],
    read: impl Fn(&str) -> Option<Vec<Fact>>,
) -> Vec<Item> {
    let is_promise = pattern!(
        r"(?i)guarante(ed|es)|(we|i) guarantee|(may|can|should|please) assume|^assume (that|all|the)|(inputs?|cases?|tests?|data) (is|are|will be) (generated|designed|such)|will always (be|have|exist)|always exists?|are given .* with the following (\w+ )?propert|^(\w+ )?`\w+` (is|was) (generated|obtained|formed|created) by|^every .*pair .*at most one edge|there (is|will be) (always|exactly one)|保证|假设|假定|보장|가정|주어지지 않|경우는 없|항상"
    );
    let is_given = pattern!(
        r"(?i)\bgiven\b|you have\b|^there (is|are|exists)|^(the|all|each) .*\b(is|are) (\w+ )?(sorted|distinct|unique|given)|给你|给定|주어[집질지진]"
    );
    let question = pattern!(
        r"(?i)\b(return|find|determine|check|calculate|compute|your task|you (need|have|want) to)\b|, (remove|delete|convert|sort|(re)?construct|build|merge|write|make|(re)?arrange|split|count|partition|reorder|group|add|format|implement|summarize|encode|permute|divide|choose|pair|you are asked)\b|请你?|返回|判断|找出|주어질 때"
    );
    let mut items = Vec::new();
    for sentence in sentences(story) {
        let is_of_result =
            pattern!(r"(?i)^(return|the (answer|result|output|returned|first `k`)\b.* should)");
        let facts = if is_of_result.is_match(sentence) && !sentence.contains("guaranteed") {
            continue;
        } else if is_promise.is_match(sentence) {
            read(sentence)
        } else if is_given.is_match(sentence) {
            promises(
                question.split(sentence).next().unwrap_or_default(),
                names,
                known,
            )
        } else {
            continue;
        };
        items.extend(
            (facts.as_ref().is_none_or(|it| !it.is_empty())).then(|| Item::new(sentence, facts)),
        );
    }
    items
}
