#![allow(warnings)]
@source
// section Solution
pub struct Solution;
// section ListNode
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ListNode {
    pub val: i32,
    pub next: Option<Box<ListNode>>,
}

impl ListNode {
    pub fn new(val: i32) -> Self {
        Self { val, next: None }
    }
}
// section TreeNode
#[derive(Debug, PartialEq, Eq)]
pub struct TreeNode {
    pub val: i32,
    pub left: banrye::Link<TreeNode>,
    pub right: banrye::Link<TreeNode>,
}

impl TreeNode {
    pub fn new(val: i32) -> Self {
        Self { val, left: None, right: None }
    }
}
// section all
// A name of the solution's own comes before one from a glob.
use banrye::supplied::*;

mod banrye {
    pub mod supplied {
        pub use std::{cell::RefCell, collections::*, rc::Rc};
    }

    pub type Link<T> = Option<std::rc::Rc<std::cell::RefCell<T>>>;

    pub trait Value {
        fn take(input: &mut &str) -> Self where Self: Sized;
        fn show(&self, shown: &mut String);
    }

    pub fn skips(input: &mut &str, start: &str) -> bool {
        *input = input.trim_start_matches([',', '\n']);
        input.strip_prefix(start).map(|rest| *input = rest).is_some()
    }

    pub fn show_all(items: &[&dyn Value], shown: &mut String) {
        shown.push('[');
        for (at, item) in items.iter().enumerate() {
            shown.push_str(if at > 0 { "," } else { "" });
            item.show(shown);
        }
        shown.push(']');
    }

    macro_rules! plain {
        ($($name:ty)*) => {$(
            impl Value for $name {
                fn take(input: &mut &str) -> Self {
                    skips(input, "");
                    let (word, rest) = input.split_at(input.find([',', ']', '\n']).unwrap());
                    *input = rest;
                    word.parse().unwrap()
                }
                fn show(&self, shown: &mut String) {
                    std::fmt::Write::write_fmt(shown, format_args!("{self}")).unwrap();
                }
            }
        )*};
    }
    plain!(i32 i64 u32 u64 usize f32 f64 bool);

    impl Value for String {
        fn take(input: &mut &str) -> Self {
            skips(input, "\"");
            let (mut text, mut letters) = (String::new(), input.chars());
            while let Some(letter) = letters.next().filter(|&it| it != '"') {
                text.push(if letter == '\\' { letters.next().unwrap() } else { letter });
            }
            *input = letters.as_str();
            text
        }
        fn show(&self, shown: &mut String) {
            shown.push('"');
            for letter in self.chars() {
                match letter {
                    '"' | '\\' => shown.extend(['\\', letter]),
                    '\0'..='\x1f' => shown.push_str(&format!("\\u{:04x}", letter as u32)),
                    _ => shown.push(letter),
                }
            }
            shown.push('"');
        }
    }

    impl Value for char {
        fn take(input: &mut &str) -> Self {
            String::take(input).remove(0)
        }
        fn show(&self, shown: &mut String) {
            self.to_string().show(shown);
        }
    }

    impl Value for Option<i32> {
        fn take(input: &mut &str) -> Self {
            (!skips(input, "null")).then(|| <i32 as Value>::take(input))
        }
        fn show(&self, shown: &mut String) {
            match self {
                Some(value) => value.show(shown),
                None => shown.push_str("null"),
            }
        }
    }

    impl<T: Value> Value for Vec<T> {
        fn take(input: &mut &str) -> Self {
            skips(input, "[");
            std::iter::from_fn(|| (!skips(input, "]")).then(|| T::take(input))).collect()
        }
        fn show(&self, shown: &mut String) {
            show_all(&self.iter().map(|it| it as &dyn Value).collect::<Vec<_>>(), shown);
        }
    }
// section linked
    impl Value for Option<Box<super::ListNode>> {
        fn take(input: &mut &str) -> Self {
            let values = <Vec<i32> as Value>::take(input).into_iter();
            values.rfold(None, |next, val| Some(Box::new(super::ListNode { val, next })))
        }
        fn show(&self, shown: &mut String) {
            let nodes = std::iter::successors(self.as_ref(), |it| it.next.as_ref());
            nodes.map(|it| it.val).collect::<Vec<_>>().show(shown);
        }
    }
// section tree
    impl Value for Link<super::TreeNode> {
        fn take(input: &mut &str) -> Self {
            let values = <Vec<Option<i32>> as Value>::take(input).into_iter();
            let node = |val| std::rc::Rc::new(super::TreeNode { val, left: None, right: None }.into());
            let nodes: Vec<Self> = values.map(|it| it.map(node)).collect();
            let mut children = nodes.iter().skip(1).cloned();
            for mut node in nodes.iter().flatten().map(|it| it.borrow_mut()) {
                (node.left, node.right) = (children.next().flatten(), children.next().flatten());
            }
            nodes.first().cloned().flatten()
        }
        fn show(&self, shown: &mut String) {
            let (mut nodes, mut values) = (vec![self.clone()], Vec::new());
            while let Some(link) = nodes.get(values.len()).cloned() {
                values.push(link.as_ref().map(|it| it.borrow().val));
                nodes.extend(link.iter().flat_map(|it| [it.borrow().left.clone(), it.borrow().right.clone()]));
            }
            values.truncate(values.iter().rposition(Option::is_some).map_or(0, |last| last + 1));
            values.show(shown);
        }
    }
// section all
}

fn main() {
    let (text, mut shown) = (std::io::read_to_string(std::io::stdin()).unwrap(), String::new());
    banrye_call(&mut &text[..], &mut shown);
    println!("\x1e{shown}");
}
// section function
fn banrye_call(input: &mut &str, shown: &mut String) { @calls }
// section class
fn banrye_call(input: &mut &str, shown: &mut String) {
    let (names, mut made): (Vec<String>, _) = (banrye::Value::take(input), None);
    banrye::skips(input, "[");
    for name in names {
        shown.push(if made.is_none() { '[' } else { ',' });
        banrye::skips(input, "[");
        @calls
        banrye::skips(input, "]");
    }
    shown.push(']');
}
