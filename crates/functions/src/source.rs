//! Outlines a source file: its functions, the names that it uses, and the comments at its head.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::Path;

use tree_sitter::{Node, Parser, Tree};

use crate::pattern::{is_among, pattern};
use crate::types::Declared;

const CLASSES: &str = "class_definition class_declaration class_specifier struct_specifier \
    impl_item struct_item record_declaration interface_declaration";
/// Nodes that may have definitions inside.
const CONTAINERS: &str = "module program translation_unit source_file block class_body \
    field_declaration_list declaration_list decorated_definition variable_declaration \
    lexical_declaration expression_statement export_statement";

/// How one language spells its definitions.
pub struct Dialect {
    /// As `Language` knows it.
    pub name: &'static str,
    pub grammar: fn() -> tree_sitter::Language,
    pub int_most: i128,
    /// Whether the compiler holds a call to the declared types.
    pub is_typed: bool,
    /// The result of a function that declares none.
    pub unwritten_result: &'static str,
    /// Whether a node of this kind and text is there only to run the file at home.
    pub is_left_out: fn(&str, &str) -> bool,
    /// By what stands before the name, and the name.
    pub is_private: fn(&str, &str) -> bool,
}

#[derive(Clone, Debug)]
pub struct Function {
    pub name: String,
    /// The class that it belongs to.
    pub owner: Option<String>,
    pub parameters: Vec<Typed>,
    /// How many of those have no default.
    pub required: usize,
    pub result: Declared,
    pub is_private: bool,
    pub place: Range<usize>,
}

#[derive(Clone, Debug)]
pub struct Typed {
    pub name: String,
    pub spelling: String,
    pub declared: Declared,
}

pub struct Source {
    pub name: String,
    pub dialect: &'static Dialect,
    /// With blanks in place of what the judge would not see, so that lines keep their numbers.
    pub text: String,
    pub head: String,
    pub functions: Vec<Function>,
    /// The classes and free functions that it defines.
    pub defined: BTreeSet<String>,
    /// Each name in its code, with where it starts.
    names: Vec<(String, usize)>,
    /// Whether a tool has marked the part that is submitted.
    pub is_marked: bool,
    pub reads_input: bool,
    pub has_main: bool,
    /// The first line that does not parse.
    pub broken_line: Option<usize>,
}

fn parse(dialect: &Dialect, text: &str) -> Option<Tree> {
    let mut parser = Parser::new();
    parser.set_language(&(dialect.grammar)()).ok()?;
    parser.parse(text, None)
}

fn children(node: Node<'_>) -> Vec<Node<'_>> {
    node.named_children(&mut node.walk()).collect()
}

/// Every node, in the order of the text.
fn descendants(root: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let mut pending = vec![root];
    std::iter::from_fn(move || {
        let node = pending.pop()?;
        pending.extend(children(node).into_iter().rev());
        Some(node)
    })
}

fn is_comment(node: &Node<'_>) -> bool {
    node.kind().ends_with("comment") && node.kind() != "doc_comment"
}

fn blank(text: &mut String, place: Range<usize>) {
    let blanks = text[place.clone()].bytes();
    let blanks = String::from_iter(blanks.map(|it| if it == b'\n' { '\n' } else { ' ' }));
    text.replace_range(place, &blanks);
}

/// The comments and docstrings outside any definition, without their marks.
fn head_of(root: Node<'_>, text: &str) -> String {
    let is_docstring = |it: &Node<'_>| {
        it.kind() == "expression_statement" && text[it.byte_range()].starts_with(['"', '\''])
    };
    let comments = children(root).into_iter();
    let comments = comments.filter(|it| is_comment(it) || is_docstring(it));
    let lines = comments.flat_map(|it| text[it.byte_range()].lines());
    let marks = pattern!(r#"^\s*(/\*+|\*+/|\*|//+|#+|"""|''')\s?|(\*/|"""|''')\s*$"#);
    Vec::from_iter(lines.map(|it| marks.replace_all(it, ""))).join("\n")
}

/// The name that a declaration introduces, however deep its declarator hides it.
fn name_in(mut node: Node<'_>) -> Option<Node<'_>> {
    while !node.kind().ends_with("identifier") {
        let mut fields = ["declarator", "name", "pattern", "left"].into_iter();
        let inner = fields.find_map(|it| node.child_by_field_name(it));
        node = inner.or_else(|| node.named_child(0))?;
    }
    Some(node)
}

impl Source {
    pub fn read(path: &Path, text: &str, dialect: &'static Dialect) -> Option<Self> {
        let mut tree = parse(dialect, text)?;
        let mut source = Self {
            name: path.display().to_string(),
            dialect,
            text: text.into(),
            head: head_of(tree.root_node(), text),
            functions: Vec::new(),
            defined: BTreeSet::new(),
            names: Vec::new(),
            is_marked: false,
            reads_input: false,
            has_main: false,
            broken_line: None,
        };
        let marks = pattern!(
            r"(?s)(?:@lc code=(?:start|begin)|submit region begin)[^\n]*(.*\n)[^\n]*(?:@lc code=end|submit region end)"
        );
        if let Some(marked) = marks.captures(text).and_then(|it| it.get(1)) {
            blank(&mut source.text, 0..marked.start());
            blank(&mut source.text, marked.end()..text.len());
            (tree, source.is_marked) = (parse(dialect, &source.text)?, true);
        }
        source.take_names(tree.root_node());
        source.take_definitions(tree.root_node());
        Some(source)
    }

    fn take_names(&mut self, root: Node<'_>) {
        let mut code = self.text.clone();
        for node in descendants(root) {
            if node.is_error() {
                self.broken_line
                    .get_or_insert(node.start_position().row + 1);
            }
            if is_comment(&node) {
                blank(&mut code, node.byte_range());
            } else if node.kind().ends_with("identifier") && node.named_child_count() == 0 {
                (self.names).push((self.spelling(node).into(), node.start_byte()));
            }
        }
        let reading = pattern!(
            r"\b(input\s*\(|stdin|System\s*\.\s*in\b|scanf|cin\b|getchar|open\(0|read\w*\s*\(\s*[0)]|readline|fileinput|argv)"
        );
        self.reads_input = reading.is_match(&code);
    }

    fn take_definitions(&mut self, root: Node<'_>) {
        let mut pending = vec![(root, None::<String>)];
        while let Some((node, mut owner)) = pending.pop() {
            if (self.dialect.is_left_out)(node.kind(), self.spelling(node)) {
                self.has_main |= pattern!(r"\bmain\s*\(|__main__").is_match(self.spelling(node));
                blank(&mut self.text, node.byte_range());
                self.names.retain(|it| !node.byte_range().contains(&it.1));
                continue;
            }
            if let Some(function) = self.function(node, owner.as_deref()) {
                self.has_main |= function.name == "main";
                if function.owner.is_none() {
                    self.defined.insert(function.name.clone());
                }
                self.functions.push(function);
                continue;
            }
            if is_among(node.kind(), CLASSES) {
                let name = (node.child_by_field_name("name")).or(node.child_by_field_name("type"));
                owner = name.map(|it| self.spelling(it).into());
                self.defined
                    .extend(owner.clone().filter(|_| node.kind() != "impl_item"));
            } else if !is_among(node.kind(), CONTAINERS) {
                continue;
            }
            pending.extend(
                children(node)
                    .into_iter()
                    .rev()
                    .map(|it| (it, owner.clone())),
            );
        }
    }

    fn spelling(&self, node: Node<'_>) -> &str {
        &self.text[node.byte_range()]
    }

    fn function(&self, node: Node<'_>, owner: Option<&str>) -> Option<Function> {
        let field = |name| node.child_by_field_name(name);
        let mut owner = owner.map(String::from);
        // JavaScript gives a function its name by an assignment.
        let (name, definition) = match node.kind() {
            "variable_declarator" => (field("name")?, field("value")?),
            "assignment_expression" => {
                let target = field("left")?;
                let class = self.spelling(target).split_once(".prototype.");
                owner = class.map(|it| it.0.into());
                let name = target.child_by_field_name("property");
                (name.unwrap_or(target), field("right")?)
            }
            _ => (name_in(field("body").and(Some(node))?)?, node),
        };
        let lists = std::iter::successors(Some(definition), |it| {
            (it.child_by_field_name("declarator")).or(it
                .named_child(0)
                .filter(|_| it.kind() == "reference_declarator"))
        });
        let listed = match definition.child_by_field_name("parameter") {
            Some(only) => vec![only],
            None => children({ lists }.find_map(|it| it.child_by_field_name("parameters"))?),
        };
        let is_passed = |it: &Node<'_>| {
            !is_comment(it)
                && !pattern!(r"^(&\s*)?(mut\s+)?(self|cls|void)\b").is_match(self.spelling(*it))
        };
        let listed = Vec::from_iter(listed.into_iter().filter(is_passed));
        let documentation = self.documentation(node);
        let result = match (field("return_type"), field("type")) {
            (Some(written), _) => self.spelling(written),
            (_, Some(written)) => self.text.get(written.start_byte()..name.start_byte())?,
            _ => (pattern!(r"@returns?\s*\{([^}]*)\}|:rtype:\s*([^\s]*)").captures(documentation))
                .and_then(|it| it.get(1).or(it.get(2)))
                .map_or(self.dialect.unwritten_result, |it| it.as_str()),
        };
        let before_name = self.text.get(node.start_byte()..name.start_byte())?;
        let access = std::iter::successors(node.prev_named_sibling(), Node::prev_named_sibling)
            .find(|it| it.kind() == "access_specifier");
        let is_hidden = match access {
            Some(it) => self.spelling(it) != "public",
            None if node
                .parent()
                .and_then(|it| it.parent())
                .is_some_and(|it| it.kind() == "class_specifier") =>
            {
                true
            }
            None => (self.dialect.is_private)(before_name, self.spelling(name)),
        };
        Some(Function {
            name: self.spelling(name).into(),
            owner,
            required: (listed
                .iter()
                .take_while(|it| !self.spelling(**it).contains('=')))
            .count(),
            parameters: Vec::from_iter(listed.iter().map(|it| self.parameter(*it, documentation))),
            result: Declared::parse(result, self.dialect.int_most),
            is_private: is_hidden,
            place: node.byte_range(),
        })
    }

    /// Where a dynamic language keeps its types: in the comment above, or in the function itself.
    fn documentation(&self, function: Node<'_>) -> &str {
        let statement = function
            .parent()
            .filter(|it| it.named_child(0) == Some(function));
        let above = (function.prev_named_sibling())
            .or(statement.and_then(|it| it.prev_named_sibling()))
            .filter(is_comment);
        &self.text[above.unwrap_or(function).start_byte()..function.end_byte()]
    }

    fn parameter(&self, node: Node<'_>, documentation: &str) -> Typed {
        let place = name_in(node).unwrap_or(node).byte_range();
        let name = &self.text[place.clone()];
        let after = &self.text[place.end..node.end_byte()];
        let after = after.split('=').next().unwrap_or_default().trim();
        let mut spelling = match after.strip_prefix(':') {
            Some(written) => written.trim().to_owned(),
            None => format!(
                "{}{after}",
                self.text[node.start_byte()..place.start].trim()
            ),
        };
        if spelling.is_empty() {
            let noted = pattern!(r"@param\s*\{([^}]*)\}\s*(\w+)|:type\s+(\w+):\s*(\S+)");
            let pairs = noted.captures_iter(documentation).map(|it| it.extract().1);
            let written = { pairs }.find_map(|[one, other]| {
                (other == name)
                    .then_some(one)
                    .or((one == name).then_some(other))
            });
            spelling = written.unwrap_or_default().into();
        }
        Typed {
            name: name.into(),
            declared: Declared::parse(&spelling, self.dialect.int_most),
            spelling,
        }
    }

    pub fn uses(&self, name: &str) -> bool {
        self.names.iter().any(|it| it.0 == name)
    }

    /// Whether the judge must define it.
    pub fn lacks(&self, name: &str) -> bool {
        self.uses(name) && !self.defined.contains(name)
    }

    /// Whether another function names this one.
    pub fn is_helper(&self, function: &Function) -> bool {
        let others =
            (self.functions.iter()).filter(|it| it.name != function.name && it.name != "main");
        let mut uses = self.names.iter().filter(|it| it.0 == function.name);
        uses.any(|(_, at)| others.clone().any(|it| it.place.contains(at)))
    }

    /// Whether it runs something by itself, as a program does.
    pub fn calls_itself(&self) -> bool {
        let is_outside = |at| !self.functions.iter().any(|it| it.place.contains(at));
        let outside = self.names.iter().filter(|it| is_outside(&it.1));
        self.has_main || { outside }.any(|it| is_among(&it.0, "solution print console main"))
    }
}
