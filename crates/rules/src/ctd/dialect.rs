//! Respells a script's regular expression for the `regex` crates.

/// The two checktestdatas read one differently.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Dialect {
    /// The port's. `^` and `$` are letters, as is a backslash that comes before no operator.
    Python,
    /// The original's. A backslash in brackets is a letter, and so is a first `]` or any `[`.
    Posix,
}

impl Dialect {
    pub fn respell(self, source: &[u8]) -> Option<String> {
        respelling::whole(source, self == Self::Posix).ok()
    }
}

fn literal(byte: u8) -> String {
    format!("\\x{byte:02x}")
}

fn ascii(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into()
}

peg::parser! {
    grammar respelling(is_posix: bool) for [u8] {
        pub rule whole() -> String = parts:part()* { parts.concat() }

        rule posix() = [_] {? is_posix.then_some(()).ok_or("the other dialect") }
        rule python() = !posix()

        // Repeats are all put in braces, where none can be taken for a flag or for laziness.
        rule part() -> String
            = "*" { "{0,}".into() } / "+" { "{1,}".into() } / "?" { "{0,1}".into() }
            / "{" !"}" least:$(digit()*) most:$(("," digit()*)?) "}"
                { format!("{{0{}{}}}", ascii(least), ascii(most)) }
            / "(" { "(?:".into() }
            / same:$([b')' | b'|' | b'.'] / &posix() [b'^' | b'$']) { ascii(same) }
            / "[" not:$("^"?) first:(&posix() &"]" it:member(<[_]>) { it })? rest:member(<letter()>)* "]"
                {? Some(first.unwrap_or_default() + &rest.concat()).filter(|it| !it.is_empty())
                    .map(|all| format!("[{}{all}]", ascii(not))).ok_or("a letter") }
            / byte:(escaped() / &posix() "\\" it:[_] { it } / [^ b'[' | b'{']) { literal(byte) }

        rule digit() = [b'0'..=b'9']

        rule escaped() -> u8
            = "\\" it:[b'(' | b')' | b'{' | b'}' | b'[' | b']' | b'*' | b'+' | b'?' | b'|' | b'\\' | b'^' | b'.' | b'-'] { it }

        rule member(start: rule<u8>) -> String
            = &posix() class:$("[:" [b'a'..=b'z']+ ":]") { ascii(class) }
            / from:start() to:("-" it:letter() { format!("-{}", literal(it)) })? { literal(from) + &to.unwrap_or_default() }

        rule letter() -> u8
            = python() it:(escaped() / [^ b'[' | b']']) { it }
            / &posix() it:("[." it:[_] ".]" { it } / "[=" it:[_] "=]" { it } / [^ b']']) { it }
    }
}
