//! Formulas as statements write them: `1 <= k <= n == nums.length <= 2 * 10^(5)`.

use super::term::{Comparison, Relation, Term};

#[derive(Clone, Debug, PartialEq)]
pub enum Index {
    /// Any one, by this letter.
    Free(String),
    Fixed(usize),
    /// As many as reach a number, where a sentence just says "elements".
    Innermost,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Path {
    pub name: String,
    pub indexes: Vec<Index>,
    pub is_length: bool,
}

type Group = Vec<Term<Path>>;

/// Every pair that a chain relates. Those far apart count too: in `0 <= l <= r < n`, `l` is drawn
/// before `r` and must leave room for it.
fn relations(first: Group, rest: Vec<((Comparison, bool), Group)>) -> Option<Vec<Relation<Path>>> {
    let (links, groups): (Vec<_>, Vec<_>) = rest.into_iter().unzip();
    let groups = [vec![first], groups].concat();
    let falls = links.iter().any(|it| it.1);
    let is_ordered = |it: &(Comparison, bool)| {
        it.0 == Comparison::Equal || (it.1 == falls && it.0 != Comparison::Unequal)
    };
    (links.len() == 1 || links.iter().all(is_ordered)).then_some(())?;
    let mut all = Vec::new();
    for (low, high) in (0..groups.len()).flat_map(|high| (0..high).map(move |low| (low, high))) {
        let has = |wanted: &Comparison| links[low..high].iter().any(|it| it.0 == *wanted);
        let strongest = [Comparison::Unequal, Comparison::Below, Comparison::AtMost]
            .into_iter()
            .find(has);
        for (left, right) in groups[low]
            .iter()
            .flat_map(|left| groups[high].iter().map(move |it| (left, it)))
        {
            let (left, right) = if falls { (right, left) } else { (left, right) };
            all.push(Relation::new(
                left.clone(),
                strongest.unwrap_or(Comparison::Equal),
                right.clone(),
            ));
        }
    }
    all.retain(|it| !it.quantities().is_empty());
    Some(all).filter(|it| !it.is_empty())
}

pub use grammar::{formula, leading_path, term};

peg::parser! {
    grammar grammar() for str {
        pub rule formula() -> Vec<Relation<Path>>
            = _ first:group() rest:(_ link:link() _ group:group() { (link, group) })+ _
                {? relations(first, rest).ok_or("a chain") }

        /// With where it ends.
        pub rule leading_path() -> (Path, usize) = path:path() end:position!() [_]* { (path, end) }

        rule group() -> Group = term() ++ (_ "," _)

        /// With whether it falls.
        rule link() -> (Comparison, bool)
            = ("<=" / "≤" / "≦") { (Comparison::AtMost, false) }
            / (">=" / "≥") { (Comparison::AtMost, true) }
            / ("!=" / "≠") { (Comparison::Unequal, false) }
            / ("==" / "=") { (Comparison::Equal, false) }
            / "<" { (Comparison::Below, false) }
            / ">" { (Comparison::Below, true) }

        pub rule term() -> Term<Path> = precedence! {
            left:(@) _ "+" _ right:@ { Term::binary("+", left, right) }
            left:(@) _ ['-' | '−' | '–'] _ right:@ { Term::binary("-", left, right) }
            --
            left:(@) _ (['*' | '×' | '·'] / "x" &(" " / ['0'..='9'])) _ right:@ { Term::binary("*", left, right) }
            left:(@) _ "/" _ right:@ { Term::binary("/", left, right) }
            left:(@) _ "%" _ right:@ { Term::binary("%", left, right) }
            --
            ['-' | '−' | '–'] _ inner:@ { Term::binary("-", Term::Number(0), inner) }
            --
            left:@ _ ("^" / "**") _ right:(@) { Term::binary("^", left, right) }
            --
            atom:atom() { atom }
        }

        rule atom() -> Term<Path>
            = "floor"? "(" _ inner:term() _ ")" { inner }
            / name:total() "(" _ path:path() _ ")" {
                let is_whole = path.indexes.is_empty() && !path.is_length;
                let indexes = if is_whole { vec![Index::Innermost] } else { path.indexes };
                Term::Total(name, Path { indexes, ..path })
            }
            / name:total() "(" _ left:term() _ "," _ right:term() _ ")"
                {? (name != "sum").then(|| Term::binary(name, left, right)).ok_or("two") }
            / number:number() factor:(!("x" [' ' | '0'..='9']) path:path() { path })?
                { factor.map_or(number.clone(), |it| Term::binary("*", number, Term::Of(it))) }
            / path:path() { Term::Of(path) }

        rule total() -> &'static str = "sum" { "sum" } / "min" { "min" } / "max" { "max" }

        rule number() -> Term<Path>
            = text:$(digits() ("," ['0'..='9']*<3> !['0'..='9'])* ("." digits())? ("e" "-"? digits())?) {?
                let text = text.replace([',', '_'], "");
                match (text.parse(), text.parse::<f64>()) {
                    (Ok(whole), _) => Ok(Term::Number(whole)),
                    (_, Ok(real)) if real.fract() == 0.0 && real < 1e19 => Ok(Term::Number(real as i128)),
                    (_, real) => real.map(Term::Decimal).or(Err("a number")),
                }
            }

        rule digits() = ['0'..='9'] ['0'..='9' | '_']*

        rule path() -> Path
            = "len(" _ path:path() _ ")" { Path { is_length: true, ..path } }
            / name:name() indexes:index()* length:("." ("length" / "size") "()"?)?
                { Path { name: name.into(), indexes, is_length: length.is_some() } }

        rule index() -> Index
            = "[" digits:$(['0'..='9']+) "]" {? digits.parse().map(Index::Fixed).or(Err("an index")) }
            / "[" letter:$(['a'..='z']) "]" { Index::Free(letter.into()) }
            / ("[*]" / ".val" "ue"?) { Index::Innermost }

        rule name() -> &'input str
            = $(['a'..='z' | 'A'..='Z' | '_'] ['a'..='z' | 'A'..='Z' | '0'..='9' | '_']*)

        rule _ = " "*
    }
}
