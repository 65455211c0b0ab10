//! The parser for the textual LLVM IR that rustc emits for a bundle.
//!
//! The input is unoptimized IR, which contains each function reachable from `main`, with every
//! method resolved and every drop explicit. The output is a [`Module`]: definitions by symbol, with
//! their calls, control flow and source lines.
//!
//! The IR syntax is documented, but rustc's use of it is not: the comments with demangled paths,
//! the value names and the set of emitted functions. So a result may be trusted only after the
//! matching test in [`self_test`] has passed. Parsing never fails; unknown syntax is ignored.

mod equivalence;
pub mod self_test;

use super::SOURCE_FILE_NAME;
use fnv::FnvHashMap;
use std::collections::BTreeSet;

pub struct Module {
    /// Functions and global variables, by symbol.
    pub definitions: FnvHashMap<String, Definition>,
}

#[derive(Default)]
pub struct Definition {
    /// The demangled path of a function. Empty for a global variable.
    pub path: String,
    /// The unqualified name and the line of a function defined in the bundle. Needs debug info.
    pub origin: Option<(String, usize)>,
    /// In textual order.
    pub calls: Vec<Call>,
    /// The successors of each basic block, by label.
    pub successors: FnvHashMap<String, Vec<String>>,
    pub entry_block: String,
    /// The symbols that it references, in order, starting with its own.
    pub references: Vec<String>,
    /// The text without comments, symbol names and module-wide numbering.
    normalized_text: String,
}

pub struct Call {
    /// Empty for an indirect call.
    pub symbol: String,
    /// The callee's demangled path. Empty for an indirect call.
    pub path: String,
    pub line: usize,
    pub column: usize,
    pub block: String,
    /// The name of the first argument: a variable's name, or `_N` for a temporary.
    pub first_argument: String,
}

/// The metadata nodes, by ID.
struct Metadata<'a>(FnvHashMap<&'a str, &'a str>);

impl Module {
    /// Parses the functions and global variables in the LLVM IR `text`.
    pub fn parse(text: &str) -> Self {
        let nodes = text.lines().filter(|line| line.starts_with('!'));
        let metadata = Metadata(nodes.filter_map(|line| line.split_once(" = ")).collect());
        let mut definitions = FnvHashMap::<String, Definition>::default();
        let mut path = "";
        let mut lines = text.lines();
        while let Some(line) = lines.next() {
            let mut definition = Definition::default();
            if line.starts_with("define ") {
                definition.path = std::mem::take(&mut path).to_owned();
                definition.origin = metadata.find_origin(line);
                definition.append_normalized(line);
                definition.parse_body(lines.by_ref().take_while(|&line| line != "}"), &metadata);
            } else if line.starts_with('@') {
                definition.append_normalized(line);
            } else if line.starts_with("module asm") {
                definitions.entry("global_asm!".to_owned()).or_default().normalized_text += line;
            } else if !line.starts_with("; Function Attrs") {
                path = line.strip_prefix("; ").unwrap_or_default();
            }
            if let Some(symbol) = definition.references.first() {
                definitions.insert(symbol.clone(), definition);
            }
        }
        Self { definitions }
    }

    /// Returns the line and unqualified name of each compiled function of the bundle.
    pub fn list_compiled_functions(&self) -> BTreeSet<(usize, &str)> {
        let origins = self.definitions.values().filter_map(|definition| definition.origin.as_ref());
        origins.map(|(name, line)| (*line, name.as_str())).collect()
    }
}

impl Definition {
    /// Records the calls, basic blocks and normalized text in the `lines` of a function's body.
    fn parse_body<'a>(&mut self, lines: impl Iterator<Item = &'a str>, metadata: &Metadata) {
        let mut block = "";
        let mut callee_path = None;
        for line in lines {
            let reference_count = self.references.len();
            self.append_normalized(line);
            if let Some(comment) = line.strip_prefix("; ") {
                callee_path = comment.strip_prefix("call ");
                continue;
            }
            if !line.starts_with(' ')
                && let Some((label, _)) = line.split_once(':')
            {
                block = label;
                if self.entry_block.is_empty() {
                    label.clone_into(&mut self.entry_block);
                }
                continue;
            }
            for target in line.split("label %").skip(1) {
                self.successors.entry(block.to_owned()).or_default().push(parse_value_name(target));
            }
            let is_indirect_call = line.contains(" call ") && !line.contains('@');
            if let Some(path) = callee_path.take().or(is_indirect_call.then_some("")) {
                let get_number =
                    |key: &str| get_field(metadata.find_debug_node(line)?, key)?.parse().ok();
                let first_argument = line.split_once('%').map(|(_, rest)| parse_value_name(rest));
                self.calls.push(Call {
                    symbol: self.references.get(reference_count).cloned().unwrap_or_default(),
                    path: path.to_owned(),
                    line: get_number("line: ").unwrap_or(0),
                    column: get_number("column: ").unwrap_or(0),
                    block: block.to_owned(),
                    first_argument: first_argument.unwrap_or_default(),
                });
            }
        }
    }

    /// Appends `line` to `normalized_text` without its comment, symbol names, type names and
    /// metadata numbers, and appends its symbols to `references`.
    fn append_normalized(&mut self, mut line: &str) {
        while let Some(start) = line.find(['@', '$', '%', '!', '#', '"', ';']) {
            let (sigil, rest) = line[start..].split_at(1);
            self.normalized_text += &line[..start + usize::from(sigil != ";")];
            let length = match (sigil, rest.strip_prefix('"')) {
                (";", _) => return,
                ("\"", _) => rest.find('"').map_or(rest.len(), |end| end + 1),
                (_, Some(quoted)) => quoted.find('"').map_or(rest.len(), |end| end + 2),
                _ => rest
                    .find(|next: char| !next.is_ascii_alphanumeric() && !"_.$-".contains(next))
                    .unwrap_or(rest.len()),
            };
            let (name, rest) = rest.split_at(length);
            match sigil {
                "@" => self.references.push(name.trim_matches('"').to_owned()),
                "\"" => self.normalized_text += name,
                // A type's name may have a module-wide suffix. Its layout shows where it is used.
                "%" if !name.starts_with(|first: char| first == '"' || first.is_uppercase()) => {
                    self.normalized_text += name
                }
                _ => {}
            }
            line = rest;
        }
        self.normalized_text += line;
    }
}

impl<'a> Metadata<'a> {
    /// Returns the metadata node that is attached to `line` with `!dbg`.
    fn find_debug_node(&self, line: &str) -> Option<&'a str> {
        let id = line.rsplit_once("!dbg ")?.1.split([' ', ',']).next()?;
        self.0.get(id).copied()
    }

    /// Returns the name and line of the function with this `define` `header`, if the bundle defines it.
    fn find_origin(&self, header: &str) -> Option<(String, usize)> {
        let subprogram = self.find_debug_node(header)?;
        let file = get_field(self.0.get(get_field(subprogram, " file: ")?)?, "(filename: ")?;
        let name = get_field(subprogram, "(name: ")?.split('<').next()?;
        let line = get_field(subprogram, " line: ")?.parse().ok()?;
        (file == SOURCE_FILE_NAME).then(|| (name.to_owned(), line))
    }
}

/// Returns the unquoted value that follows `key` in a metadata `node`.
fn get_field<'a>(node: &'a str, key: &str) -> Option<&'a str> {
    Some(node.split_once(key)?.1.split(',').next()?.trim_matches('"'))
}

/// Returns the name of the value or label at the start of `text`, which follows a `%`.
fn parse_value_name(text: &str) -> String {
    text.split([',', ')', ' ']).next().unwrap_or_default().to_owned()
}
