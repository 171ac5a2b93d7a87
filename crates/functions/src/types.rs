//! The types that a call can pass, however a language spells them.

use serde_json::Value;

use crate::pattern::{is_among, pattern};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Base {
    Integer,
    Float,
    Boolean,
    Letter,
    Text,
    Linked,
    Tree,
}

/// A base inside so many lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Type {
    pub base: Base,
    pub depth: usize,
}

/// What a source says of a parameter or a result.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Declared {
    Unknown,
    Void,
    /// With the largest integer that it holds.
    Known(Type, i128),
    Foreign(String),
}

pub const MOST_INTEGER: i128 = i64::MAX as i128;

const LISTS: &str = "[ List list ArrayList LinkedList vector Vec Array Sequence Iterable";
const WRAPPERS: &str = "const final mut std typing java util unsigned signed static inline virtual \
    constexpr Option Optional Box Rc RefCell rc cell None null";

impl Declared {
    /// `int_most` is the largest `int` of the language.
    pub fn parse(text: &str, int_most: i128) -> Self {
        let (mut depth, mut base, mut previous) = (0, None, "");
        for word in pattern!(r"\w+|\[").find_iter(text).map(|it| it.as_str()) {
            let found = match word {
                // Python's brackets follow a name; those of an array stand alone.
                "[" if is_among(previous, LISTS) && previous != "[" => None,
                "[" if previous == "Optional" => None,
                _ if is_among(word, LISTS) => {
                    depth += 1;
                    None
                }
                _ if is_among(word, WRAPPERS) => None,
                "void" | "undefined" => return Self::Void,
                "auto" | "Any" | "any" | "object" | "Self" => return Self::Unknown,
                "int" if previous == "long" => None,
                "int" => Some((Base::Integer, int_most)),
                "Integer" | "i32" | "u32" | "int32_t" => Some((Base::Integer, i32::MAX.into())),
                "uint32_t" => Some((Base::Integer, u32::MAX.into())),
                "number" | "integer" => Some((Base::Integer, (1 << 53) - 1)),
                "long" | "Long" | "ll" | "i64" | "u64" | "usize" | "size_t" | "int64_t" => {
                    Some((Base::Integer, MOST_INTEGER))
                }
                "double" | "Double" | "float" | "f64" | "f32" => Some((Base::Float, 0)),
                "bool" | "boolean" | "Boolean" => Some((Base::Boolean, 0)),
                "char" | "Character" | "character" => Some((Base::Letter, 0)),
                "str" | "string" | "String" => Some((Base::Text, 0)),
                "ListNode" => Some((Base::Linked, 0)),
                "TreeNode" => Some((Base::Tree, 0)),
                other => return Self::Foreign(other.into()),
            };
            (base, previous) = (found.or(base), word);
        }
        match base {
            Some((base, most)) => Self::Known(Type { base, depth }, most),
            None if matches!(text.trim(), "None" | "()") => Self::Void,
            None => Self::Unknown,
        }
    }

    pub fn known(&self) -> Option<Type> {
        match self {
            Self::Known(of, _) => Some(*of),
            _ => None,
        }
    }
}

impl Type {
    pub const INTEGER: Self = Self::new(Base::Integer, 0);
    pub const TEXT: Self = Self::new(Base::Text, 0);

    pub const fn new(base: Base, depth: usize) -> Self {
        Self { base, depth }
    }

    pub fn is_node(self) -> bool {
        matches!(self.base, Base::Linked | Base::Tree)
    }

    /// How many indexes reach one number or letter.
    pub fn levels(self) -> usize {
        self.depth + usize::from(self.is_node() || self.base == Base::Text)
    }

    pub fn has_letters(self) -> bool {
        matches!(self.base, Base::Letter | Base::Text)
    }

    pub fn element(self) -> Self {
        Self::new(self.base, self.depth.saturating_sub(1))
    }

    pub fn fits(self, value: &Value) -> bool {
        let all =
            |fits: &dyn Fn(&Value) -> bool| value.as_array().is_some_and(|it| it.iter().all(fits));
        match self.base {
            _ if self.depth > 0 => all(&|it| self.element().fits(it)),
            Base::Integer => value.is_i64(),
            Base::Float => value.is_number(),
            Base::Boolean => value.is_boolean(),
            Base::Letter => value.as_str().is_some_and(|it| it.len() == 1 && it != "\n"),
            Base::Text => value.as_str().is_some_and(|it| !it.contains(['\n', '\r'])),
            Base::Linked => all(&Value::is_i64),
            Base::Tree => all(&|it| it.is_i64() || it.is_null()),
        }
    }

    /// The plainest type of all these values.
    pub fn of_values(values: &[&Value]) -> Option<Self> {
        use Base::*;
        let bases = [Integer, Float, Boolean, Text, Tree].into_iter();
        let all = bases.flat_map(|base| (0..5).map(move |depth| Self { base, depth }));
        all.filter(|_| !values.is_empty())
            .find(|of| values.iter().all(|it| of.fits(it)))
    }
}

/// The values that lie so many lists deep.
pub fn at_level(value: &Value, level: usize) -> Vec<&Value> {
    match (value.as_array(), level) {
        (_, 0) => vec![value],
        (Some(items), _) => Vec::from_iter(items.iter().flat_map(|it| at_level(it, level - 1))),
        (None, _) => Vec::new(),
    }
}

/// Of a list, a string, or a tree without its gaps.
pub fn length_of(value: &Value) -> usize {
    match value {
        Value::Array(items) => items.iter().filter(|it| !it.is_null()).count(),
        other => other.as_str().map_or(0, str::len),
    }
}
