//! When two results are the same.

use regex_lite::Captures;
use serde_json::Value;

use crate::facts::sentences;
use crate::pattern::pattern;
use crate::signature::Signature;
use crate::statement::Statement;
use crate::types::Base;

/// LeetCode's, for a result that is a float.
const USUAL_TOLERANCE: f64 = 1e-5;

/// How much of the order of a result is free.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Freedom {
    None,
    Outermost,
    /// Of the inner lists too, as in a list of subsets.
    Everywhere,
}

#[derive(Clone, Copy, Debug)]
pub struct Answers {
    pub freedom: Freedom,
    /// Absolute or relative.
    pub tolerance: f64,
    /// Whether a driver prints a count and a list, of which so many items count.
    pub is_prefix: bool,
    /// Whether the result is a node, which is `[]` where a driver prints `null`.
    pub is_node: bool,
    /// Whether it is a list of the results of calls, whose own order is never free.
    pub is_of_calls: bool,
    /// Whether a table may have left out the quotes of a string of digits, and no source says.
    pub may_lack_quotes: bool,
}

pub fn answers_of(statement: &Statement, signature: &Signature) -> Answers {
    let story = format!("{}\n{}", statement.story, statement.items.join("\n")).replace('`', "");
    let any_order = pattern!(
        r"(?i)(return|answer|output|result)[^.]*\b(any|arbitrary) order|order[^.]*(does not|doesn't) matter|order of the elements may be changed|任意顺序|任何顺序|순서는 상관"
    );
    let of_sets = pattern!(
        r"(?i)triplets|quadruplets|subsets|combinations|anagrams|group|critical connections|三元组|四元组|子集|组合|异位词"
    );
    let stated = pattern!(r"(?i)(?:within|误差)[^.。]*?10\^\(?-(\d+)").captures(&story);
    // Asked for all that there are, and told of no order, a solution may use any.
    let is_of_all = pattern!(r"(?i)\b(return|find) (an? \w+ (of|containing|with) )?all\b")
        .is_match(&story)
        && !pattern!(r"(?i)order|sort|ascending|creasing|lexicograph|\^\(?th|answer\[|ans\[")
            .is_match(&story);
    let results = || signature.routines.iter().filter_map(|it| it.result);
    Answers {
        freedom: match any_order.is_match(&story) || is_of_all {
            // Not every order is right, so a difference is left in doubt.
            _ if pattern!(r"any order (that|which|as long)").is_match(&story) => Freedom::None,
            true if of_sets.is_match(&story) => Freedom::Everywhere,
            true => Freedom::Outermost,
            false => Freedom::None,
        },
        tolerance: match results().any(|it| it.base == Base::Float) {
            // Two results may each be that far from the truth, and an example has only five places.
            true => {
                2.0 * stated
                    .and_then(|it| it[1].parse().ok())
                    .map_or(USUAL_TOLERANCE, |it: i32| 10f64.powi(-it.min(5)))
            }
            false => 0.0,
        },
        is_prefix: statement.examples.iter().any(|it| it.is_prefix),
        is_node: results().any(|it| it.is_node())
            || signature.parameters.iter().any(|it| it.of.is_node()),
        is_of_calls: signature.is_class,
        may_lack_quotes: false,
    }
}

/// Whether a sentence leaves the result to the solution's choice.
fn gives_choice(sentence: &str, is_built: bool, is_settled: bool) -> bool {
    let harmless = pattern!(
        r"(?i)\bany (number of|other|two|time)|\bif any\b|\bany answer .*(error|within 10)|任意(顺序|次|数量)|return (the (min|max|length|number|sum|total|lexicographically)|`?true)[^,]*$"
    );
    let sentence = &harmless.replace_all(sentence, "");
    let sentence = &pattern!(r"(?i)\bany order\b( that| which| as long)?")
        .replace_all(sentence, |it: &Captures<'_>| {
            it.get(1).map_or("", |_| "any one")
        });
    let is_of_result = pattern!(r"(?i)return|answer|accept|correct|output|solution|返回|答案|반환");
    let is_open = pattern!(
        r"(?i)\b(return|output|accept) (\w+ )?any\b|\b(return|output|answer|solution).*\bany (of|one|valid|such|possible)\b|\bany .*\b(accepted|acceptable|correct|valid answer)|\brandom|\bprovides an? |任意一[个种]|任一|随机|아무"
    );
    // A count has one value, however many ways lead to it. What is built has one only if the
    // statement says which of those that fit it is.
    let has_rivals = pattern!(
        r"(?i)\b(multiple|several|many|more than one) .*(answer|solution|result|way)|多[个种]|여러"
    );
    let asks_for_some = pattern!(
        r"(?i)\b((find|construct|build|generate|representing|create) any|(re-?(order|arrange)|(find|construct|build|return) an?)\b.*\b((such|so|in a \w+) that|(that|which) (satisf|meet|fulfil)\w*))\b"
    );
    let is_picked = pattern!(
        r"(?i)smallest|largest|lowest|longest|shortest|minim|maxim|first|last|lexic|字典序|最[大小]|사전|가장"
    );
    is_open.is_match(sentence) && is_of_result.is_match(sentence)
        || is_built
            && has_rivals.is_match(sentence)
            && is_of_result.is_match(sentence)
            && !is_picked.is_match(sentence)
        || is_built && !is_settled && asks_for_some.is_match(sentence)
}

/// The sentence by which more than one result may be right. A wrong guess here only leaves a
/// fault in doubt, and a missed sentence accuses a right solution.
pub fn several_answers(
    statement: &Statement,
    signature: &Signature,
    answers: &Answers,
) -> Option<String> {
    let story = &format!("{}\n{}", statement.story, statement.items.join("\n"));
    let routine = &signature.routines[0];
    let is_built = !signature.is_class
        && (routine.is_void || routine.result.is_some_and(|it| it.levels() > 0));
    let is_settled = pattern!(r"(?i)lexicograph|(ans|answer|result|res)\[|\[[ij]\]`? is the|occurs last|(answer|solution) is unique|\b(return|find) [^.]*\ball\b").is_match(story);
    // Some statements let on only where they explain an example.
    let is_aside = |sentence: &&str| {
        let of_any = pattern!(
            r"(?i)also (be )?(considered |an? )?(accepted|acceptable|correct answer|valid answer)|(another|other) (valid|accepted|possible|correct) (answer|output)|Explanation: Either|也(是|会被视为)(正确|有效|可以接受)的?答案"
        );
        let of_building = pattern!(
            r"(?i)\b(one|an|another|other) (possible|valid|acceptable) (answer|output|result|solution|matrix|tree|array|string|permutation|arrangement)s?\b|(is|are) also (an? )?(valid|correct|right)|(could|can|would) (also )?be accepted|一个可能的答案|另一个"
        );
        let lists = Vec::from_iter(pattern!(r#"\[[^ ].*\]"#).find_iter(sentence));
        let is_known = |list: &str| {
            let mut results = statement.examples.iter().flat_map(|it| &it.result);
            answers.freedom != Freedom::None
                && results.any(|it| answers.are_same(it.to_string().as_bytes(), list.as_bytes()))
        };
        match is_built {
            _ if gives_choice(sentence, false, true) => true,
            true if lists.iter().any(|it| is_known(it.as_str())) => false,
            true => of_any.is_match(sentence) || of_building.is_match(sentence),
            false => of_any.is_match(sentence) && !sentence.contains(['"', '[']),
        }
    };
    let stated = sentences(story).find(|it| gives_choice(it, is_built, is_settled));
    let aside = || {
        sentences(story)
            .chain(sentences(&statement.explained))
            .find(is_aside)
    };
    (stated.or_else(aside)).map(|it| it.trim_start_matches("- ").replace('`', ""))
}

fn sort(value: &mut Value, freedom: Freedom) {
    if let Some(items) = value.as_array_mut().filter(|_| freedom != Freedom::None) {
        if freedom == Freedom::Everywhere {
            items.iter_mut().for_each(|it| sort(it, freedom));
        }
        // Numbers go by value, so that `1` and `1.0` take the same place.
        items.sort_by_cached_key(|it| {
            it.as_f64()
                .map_or(it.to_string(), |it| format!("{it:+040.9}"))
        });
    }
}

fn as_number(value: &Value) -> Option<f64> {
    value.as_f64().or(value.as_bool().map(f64::from))
}

impl Answers {
    /// A driver's result as the site shows it.
    pub fn as_shown(&self, printed: &[u8]) -> Vec<u8> {
        let both = (self.is_prefix).then(|| serde_json::from_slice::<(usize, Vec<Value>)>(printed));
        let mut shown = match both {
            Some(Ok((count, mut items))) if count <= items.len() => {
                items.truncate(count);
                Value::from(items).to_string().into_bytes()
            }
            _ if self.is_node && printed == b"null" => b"[]".into(),
            _ => printed.into(),
        };
        shown.push(b'\n');
        shown
    }

    pub fn are_same(&self, answer: &[u8], output: &[u8]) -> bool {
        let read = |text| {
            let mut value: Value = serde_json::from_slice(text).ok()?;
            match value.as_array_mut().filter(|_| self.is_of_calls) {
                Some(results) => results.iter_mut().for_each(|it| sort(it, self.freedom)),
                None => sort(&mut value, self.freedom),
            }
            Some(value)
        };
        answer.trim_ascii() == output.trim_ascii()
            || (read(answer).zip(read(output))).is_some_and(|(one, other)| self.agree(&one, &other))
    }

    fn agree(&self, answer: &Value, output: &Value) -> bool {
        match (answer, output) {
            (Value::Array(right), Value::Array(given)) => {
                right.len() == given.len()
                    && right.iter().zip(given).all(|it| self.agree(it.0, it.1))
            }
            // An empty tree or list among others.
            (Value::Array(items), Value::Null) | (Value::Null, Value::Array(items)) => {
                items.is_empty() && self.is_node
            }
            (Value::Number(right), Value::String(given)) => {
                self.may_lack_quotes && right.to_string() == *given
            }
            _ if answer.is_i64() && output.is_i64() && self.tolerance == 0.0 => answer == output,
            _ => match as_number(answer).zip(as_number(output)) {
                Some((right, given)) => {
                    (right - given).abs() <= self.tolerance * right.abs().max(1.0)
                }
                None => answer == output,
            },
        }
    }
}
