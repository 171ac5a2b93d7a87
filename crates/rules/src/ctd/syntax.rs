//! The grammar of checktestdata, and what a script is parsed into.

use std::cell::RefCell;
use std::cmp::Ordering;
use std::sync::Arc;

use dashu_int::IBig;

use super::regex::Regex;
use super::value::Value;

/// A name's place among the script's.
pub(super) type NameId = usize;

pub(super) struct Variable {
    pub name: NameId,
    pub indices: Vec<Expr>,
}

pub(super) enum Expr {
    Constant(Value),
    Variable(Variable),
    /// One of `+-*/%^`.
    Arithmetic(char, Box<[Expr; 2]>),
    Compare(fn(Ordering) -> bool, Box<[Expr; 2]>),
    /// The second side is looked at unless the first is as given: true for `||`.
    Unless(bool, Box<[Expr; 2]>),
    Not(Box<Expr>),
    Length(Box<Expr>),
    Unique(Vec<NameId>),
    InArray(Box<Expr>, NameId),
    /// These two look at the input. Each has its offset in the script.
    IsAtEnd(usize),
    Matches(usize, Box<Expr>),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Notation {
    Any,
    Fixed,
    Scientific,
}

pub(super) enum Repeats {
    Times(Expr),
    While(Expr),
}

pub(super) enum Pattern {
    Literal(Arc<Regex>),
    Computed(Expr),
}

pub(super) enum Action {
    Text(Expr),
    End,
    Integer([Expr; 2], Option<Variable>),
    Decimal {
        range: [Expr; 2],
        places: Option<[Expr; 2]>,
        notation: Notation,
        variable: Option<Variable>,
    },
    Regex(Pattern, Option<Variable>),
    Assert(Expr),
    Set(Vec<(Variable, Expr)>),
    Unset(Vec<NameId>),
    Loop {
        round: Option<Variable>,
        repeats: Repeats,
        separator: Option<Box<Command>>,
        body: Vec<Command>,
    },
    If(Expr, [Vec<Command>; 2]),
}

pub(super) struct Command {
    /// Its offset in the script.
    pub at: usize,
    pub action: Action,
}

fn text(bytes: &[u8]) -> Expr {
    Expr::Constant(Value::Text(bytes.into()))
}

fn arithmetic(left: Expr, operator: char, right: Expr) -> Expr {
    Expr::Arithmetic(operator, Box::new([left, right]))
}

peg::parser! {
    pub(super) grammar grammar(names: &RefCell<Vec<String>>) for str {
        pub rule script() -> Vec<Command> = _ all:commands() { all }

        rule _ = quiet!{([' ' | '\t'..='\r'] / "#" [^'\n']*)*}
        rule open() = _ "(" _
        rule comma() = "," _

        rule commands() -> Vec<Command> = command()*
        rule command() -> Command = placed(<action() / block()>)
        rule placed(action: rule<Action>) -> Command = at:position!() action:action() _ { Command { at, action } }

        rule action() -> Action
            = "SPACE" { Action::Text(text(b" ")) }
            / "NEWLINE" { Action::Text(text(b"\n")) }
            / "EOF" { Action::End }
            / "STRING" open() wanted:value() ")" { Action::Text(wanted) }
            / "INT" open() range:pair() variable:target() ")" { Action::Integer(range, variable) }
            / "FLOATP" open() range:pair() comma() places:pair() variable:target() notation:notation() ")"
                { Action::Decimal { range, places: Some(places), notation, variable } }
            / "FLOAT" open() range:pair() variable:target() notation:notation() ")"
                { Action::Decimal { range, places: None, notation, variable } }
            / "REGEX" open() pattern:pattern() variable:target() ")" { Action::Regex(pattern, variable) }
            / "ASSERT" open() test:test() ")" { Action::Assert(test) }
            / "SET" open() all:(to:variable() "=" _ value:expr() { (to, value) }) ++ comma() ")" { Action::Set(all) }
            / "UNSET" open() all:name() ++ comma() ")" { Action::Unset(all) }

        rule block() -> Action
            = "REP" round:round() times:expr() rest:loop_rest()
                { Action::Loop { round, repeats: Repeats::Times(times), separator: rest.0, body: rest.1 } }
            / "WHILE" round:round() test:test() rest:loop_rest()
                { Action::Loop { round, repeats: Repeats::While(test), separator: rest.0, body: rest.1 } }
            / "IF" open() test:test() ")" _ then:commands() otherwise:("ELSE" _ all:commands() { all })? "END"
                { Action::If(test, [then, otherwise.unwrap_or_default()]) }

        rule pair() -> [Expr; 2] = low:expr() comma() high:expr() { [low, high] }
        rule target() -> Option<Variable> = (comma() variable:variable() { variable })?
        rule notation() -> Notation
            = comma() "FIXED" _ { Notation::Fixed }
            / comma() "SCIENTIFIC" _ { Notation::Scientific }
            / { Notation::Any }
        rule round() -> Option<Variable> = "I" open() round:variable() comma() { Some(round) } / open() { None }
        rule loop_rest() -> (Option<Box<Command>>, Vec<Command>)
            = separator:(comma() it:placed(<action()>) { Box::new(it) })? ")" _ body:commands() "END" { (separator, body) }
        rule pattern() -> Pattern
            = source:string() _
                {? Regex::new(&source).map(|it| Pattern::Literal(it.into())).ok_or("a regular expression that banrye can read") }
            / variable:variable() { Pattern::Computed(Expr::Variable(variable)) }

        rule test() -> Expr = precedence! {
            left:(@) "||" _ right:@ { Expr::Unless(true, Box::new([left, right])) }
            --
            left:(@) "&&" _ right:@ { Expr::Unless(false, Box::new([left, right])) }
            --
            "!" _ test:(@) { Expr::Not(Box::new(test)) }
            --
            test:plain_test() _ { test }
        }

        rule plain_test() -> Expr
            = left:expr() holds:comparison() _ right:expr() { Expr::Compare(holds, Box::new([left, right])) }
            / "(" _ inner:test() ")" { inner }
            / "UNIQUE" open() all:name() ++ comma() ")" { Expr::Unique(all) }
            / "INARRAY" open() value:expr() comma() name:name() ")" { Expr::InArray(Box::new(value), name) }
            / at:position!() "ISEOF" { Expr::IsAtEnd(at) }
            / at:position!() "MATCH" open() among:value() ")" { Expr::Matches(at, Box::new(among)) }

        rule expr() -> Expr = precedence! {
            left:(@) operator:['+' | '-'] _ right:@ { arithmetic(left, operator, right) }
            --
            left:(@) operator:['*' | '/' | '%'] _ right:@ { arithmetic(left, operator, right) }
            --
            "-" _ value:(@) { arithmetic(Expr::Constant(Value::Integer(IBig::ZERO)), '-', value) }
            --
            left:(@) "^" _ right:@ { arithmetic(left, '^', right) }
            --
            value:value() { value }
            "(" _ inner:expr() ")" _ { inner }
        }

        rule comparison() -> fn(Ordering) -> bool
            = "<=" { Ordering::is_le } / ">=" { Ordering::is_ge } / "==" { Ordering::is_eq }
            / "!=" { Ordering::is_ne } / "<" { Ordering::is_lt } / ">" { Ordering::is_gt }

        rule value() -> Expr
            = number:$((digits() ("." digits()?)? / "." digits()) (['e' | 'E'] ['+' | '-']? digits())?) _
                {? Value::number(number).map(Expr::Constant).ok_or("a number") }
            / bytes:string() _ { text(&bytes) }
            / variable:variable() { Expr::Variable(variable) }
            / "STRLEN" open() of:value() ")" _ { Expr::Length(Box::new(of)) }

        rule digits() = quiet!{['0'..='9']+} / expected!("a number")

        rule variable() -> Variable
            = name:name() indices:("[" _ all:expr() ++ comma() "]" _ { all })?
                { Variable { name, indices: indices.unwrap_or_default() } }

        rule name() -> NameId = name:$(quiet!{['a'..='z'] ['a'..='z' | '0'..='9']*} / expected!("a name")) _ {
            let mut names = names.borrow_mut();
            names.iter().position(|it| it == name).unwrap_or_else(|| {
                names.push(name.into());
                names.len() - 1
            })
        }

        rule string() -> Vec<u8> = "\"" parts:string_part()* "\"" { parts.concat() }
        rule string_part() -> Vec<u8>
            = "\\" octal:$(['0'..='7']*<1,3>) {? u8::from_str_radix(octal, 8).map(|byte| vec![byte]).or(Err("a byte")) }
            / "\\n" { b"\n".into() } / "\\t" { b"\t".into() } / "\\r" { b"\r".into() } / "\\b" { b"\x08".into() }
            / "\\\n" { Vec::new() }
            / "\\" itself:$(['"' | '\\']) { itself.into() }
            / !("\\" ['0'..='7']) itself:$([^'"']) { itself.into() }
    }
}
