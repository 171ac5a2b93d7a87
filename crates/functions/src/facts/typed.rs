//! The rules that a user gives. Those in the constraints language become items as a site would
//! write them, and any others are such items already.

use super::prose::expanded;
use crate::pattern::{is_among, pattern};
use crate::types::{Base, Type};

/// Cuts a text at each of these marks that no brackets or quotes enclose.
fn split_outside<'a>(text: &'a str, marks: &str) -> Vec<&'a str> {
    let atoms =
        pattern!(r#"(?s)"[^"\n]*"|'[^'\n]*'|\[(\\.|[^\]\n])*\]|\{[^}]*\}|\([^)\n]*\)|#[^\n]*|."#);
    let (mut pieces, mut start) = (Vec::new(), 0);
    for atom in atoms.find_iter(text) {
        if atom.as_str().starts_with('#') || (atom.len() == 1 && marks.contains(atom.as_str())) {
            pieces.push(text[start..atom.start()].trim());
            start = atom.end();
        }
    }
    pieces.push(text[start..].trim());
    pieces.retain(|it| !it.is_empty());
    pieces
}

fn within(quantity: &str, range: &str) -> String {
    match range.split_once("..") {
        Some((low, high)) => format!("{low} <= {quantity} <= {high}"),
        None => format!("{quantity} == {range}"),
    }
}

/// One name with its dimensions, such as `grid[n][1..5]`, and what follows its colon.
fn declared(head: &str, domain: &str) -> Vec<String> {
    let name = head.split('[').next().unwrap_or_default().trim();
    let (mut path, mut items) = (name.to_owned(), Vec::new());
    for (size, index) in pattern!(r"\[([^\]]*)\]").captures_iter(head).zip('i'..) {
        // `edges[i][0]: 1..n` is of elements, and gives no size.
        let is_index = is_among(&size[1], "i j") || (path.contains("[i]") && items.is_empty());
        items.extend((!is_index).then(|| within(&format!("{path}.length"), &size[1])));
        path += &if is_index {
            size[0].to_owned()
        } else {
            format!("[{index}]")
        };
    }
    let orders = pattern!(r"\s+(distinct|sorted|balanced)\b");
    for order in orders.captures_iter(domain) {
        items.push(format!(
            "`{name}` is {}",
            order[1].replace("balanced", "a valid parentheses string")
        ));
    }
    let domain = orders.replace_all(domain, "");
    let choices = split_outside(&domain, "|");
    if let Some(word) = pattern!(r"^\[((?:\\.|[^\]])+)\](?:\{(.*)\})?$").captures(&domain) {
        let letters = String::from_iter(expanded(&word[1]).chars().map(|it| format!(" '{it}'")));
        items.push(format!("`{name}` consists of{letters}"));
        items.extend(
            word.get(2)
                .map(|it| within(&format!("{path}.length"), &it.as_str().replace(',', ".."))),
        );
    } else if domain == "permutation" {
        items.push(format!("{name} is a permutation of 1 to {name}.length"));
    } else if choices.len() > 1 || domain.starts_with('"') {
        items.push(format!("`{path}` is {}", choices.join(" or ")));
    } else {
        items.push(within(&path, &domain));
    }
    items
}

/// Each item, with the rule that it came from.
pub fn items(rules: &str) -> Vec<(&str, String)> {
    let mut items = Vec::new();
    for rule in split_outside(rules, ";\n") {
        if split_outside(rule, ":").len() == 1 {
            let text = rule.trim_start_matches("require ").trim_start_matches("- ");
            items.push((rule, text.to_owned()));
            continue;
        }
        // In `h, w: 1..9`, both names take the range.
        let mut domain = "";
        for piece in split_outside(rule, ",").into_iter().rev() {
            let (head, own) = piece.split_once(':').unwrap_or((piece, domain));
            domain = own.trim();
            items.extend(declared(head, domain).into_iter().map(|it| (rule, it)));
        }
    }
    items
}

/// The type that the rules imply for a name, where neither a source nor an example has one.
pub fn type_of(name: &str, rules: &str) -> Option<Type> {
    let (mut depth, mut is_text) = (None, false);
    for (_, item) in items(rules) {
        let uses = pattern!(r"(\w+)((?:\[\w\])*)(\.length)?").captures_iter(&item);
        for found in uses.filter(|it| &it[1] == name) {
            depth = depth.max(Some(
                found[2].len() / 3 + usize::from(found.get(3).is_some()),
            ));
            is_text |= item.contains(['\'', '"']) || item.contains("letters");
        }
    }
    Some(match is_text {
        true => Type::new(Base::Text, depth?.saturating_sub(1)),
        false => Type::new(Base::Integer, depth?),
    })
}
