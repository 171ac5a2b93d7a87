//! Finds the constants in a source, in any language. Branches turn on them, and chance seldom
//! draws one. A constant that is misread costs only a few runs.

/// Smaller numbers are drawn often enough anyway.
const LEAST_RARE: i128 = 10;
/// More would each get too few runs.
const MOST_RARE: usize = 32;
const LONGEST_WORD: usize = 20;

/// In the order of the source.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Literals {
    pub numbers: Vec<i128>,
    pub words: Vec<String>,
}

impl Literals {
    pub fn add(&mut self, source: &str) {
        let mut rest = source.as_bytes();
        while let [first, after @ ..] = rest {
            rest = match first {
                b'"' | b'\'' => self.take_quoted(after, *first),
                b'0'..=b'9' => self.take_expression(rest),
                _ if is_in_name(first) => split_while(rest, is_in_name).1,
                _ => after,
            };
        }
    }

    /// The first few that chance would miss, each once.
    pub fn rare(&self) -> Self {
        fn first_few<T: PartialEq>(all: impl Iterator<Item = T>) -> Vec<T> {
            all.fold(Vec::new(), |mut few, it| {
                few.extend((few.len() < MOST_RARE && !few.contains(&it)).then_some(it));
                few
            })
        }
        let is_rare = |it: &i128| (LEAST_RARE..=1 << 64).contains(it);
        Self {
            numbers: first_few(self.numbers.iter().copied().filter(is_rare)),
            words: first_few(self.words.iter().filter(|it| it.len() > 1).cloned()),
        }
    }

    /// Passes over a short text with no escape or format in it.
    fn take_quoted<'a>(&mut self, text: &'a [u8], quote: u8) -> &'a [u8] {
        let is_plain = |it: &u8| (b' '..=b'~').contains(it) && !b"\"'%\\".contains(it);
        let (word, rest) = split_while(text, is_plain);
        match rest.strip_prefix(&[quote]) {
            Some(rest) if word.len() <= LONGEST_WORD => {
                (self.words).extend(
                    (!word.trim_ascii().is_empty()).then(|| word.escape_ascii().to_string()),
                );
                rest
            }
            _ => text,
        }
    }

    /// A number that may be a power, a shift or in e-notation, and then plus or minus a little.
    fn take_expression<'a>(&mut self, text: &'a [u8]) -> &'a [u8] {
        let (base, suffix, rest) = number(text);
        let (operator, power) = match suffix.strip_prefix("e") {
            Some(exponent) => ("e", exponent.parse().ok().map(|power| (power, rest))),
            None => (["**", "<<", ".pow("].into_iter())
                .find_map(|it| Some((it, Some(operand(it, rest)?))))
                .unwrap_or_default(),
        };
        let Some((power, rest)) = power else {
            self.numbers.extend(base);
            return rest;
        };
        let raised = base.and_then(|base| match operator {
            "e" => base.checked_mul(10_i128.checked_pow(power)?),
            "<<" => base.checked_mul(2_i128.checked_pow(power)?),
            _ => base.checked_pow(power),
        });
        let closed = split_while(rest, |&it| it == b')').1;
        let (offset, rest) = ([("+", 1), ("-", -1)].into_iter())
            .find_map(|(sign, factor)| {
                operand(sign, closed).map(|it| (factor * i128::from(it.0), it.1))
            })
            .unwrap_or((0, rest));
        self.numbers
            .extend(raised.and_then(|it| it.checked_add(offset)));
        rest
    }
}

fn is_in_name(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || *byte == b'_'
}

fn split_while(text: &[u8], holds: impl Fn(&u8) -> bool) -> (&[u8], &[u8]) {
    text.split_at(text.iter().take_while(|it| holds(it)).count())
}

/// The number at the start, what is joined to its digits, and the rest.
fn number(text: &[u8]) -> (Option<i128>, String, &[u8]) {
    let (token, rest) = split_while(text, |it| is_in_name(it) || *it == b'\'');
    let token = String::from_utf8_lossy(token)
        .replace(['_', '\''], "")
        .to_ascii_lowercase();
    let (radix, token) = ([("0x", 16), ("0o", 8), ("0b", 2)].into_iter())
        .find_map(|(prefix, radix)| Some((radix, token.strip_prefix(prefix)?)))
        .unwrap_or((10, &token));
    let (digits, suffix) =
        token.split_at(token.chars().take_while(|it| it.is_digit(radix)).count());
    (
        i128::from_str_radix(digits, radix).ok(),
        suffix.into(),
        rest,
    )
}

/// The small number after an operator, and the rest.
fn operand<'a>(operator: &str, text: &'a [u8]) -> Option<(u32, &'a [u8])> {
    let after = text.trim_ascii_start().strip_prefix(operator.as_bytes())?;
    let (value, _, rest) = number(after.trim_ascii_start());
    Some((u32::try_from(value?).ok().filter(|&it| it < 1000)?, rest))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of(source: &str) -> Literals {
        let mut literals = Literals::default();
        literals.add(source);
        literals
    }

    #[test]
    fn constants_are_read_as_each_language_spells_them() {
        for (source, number) in [
            ("a[200'005]", 200_005),
            ("M = 1e9 + 7;", 1_000_000_007),
            ("m2 = 10**9+9", 1_000_000_009),
            ("(1LL << 40) - 1", (1 << 40) - 1),
            ("0x5a17_c3e9_u32", 0x5a17_c3e9),
            ("0b101", 5),
            ("10u64.pow(15)", 10_i128.pow(15)),
            ("n >> 7 | k", 7),
        ] {
            assert_eq!(of(source).numbers, [number], "{source}");
        }
        assert_eq!(of("9e99 1 << 200 é").numbers, []);
    }

    #[test]
    fn only_constants_that_chance_would_miss_are_rare() {
        let rare = of(r#"s == "stop" or "%d\n" or 'x' or 3 or 40 or 40 or 'stop'"#).rare();
        assert_eq!((rare.numbers, rare.words), (vec![40], vec!["stop".into()]));
    }
}
