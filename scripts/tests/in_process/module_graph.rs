//! Parses a crate with `syn`, and resolves its paths to the files that they refer to.
//!
//! It is independent of the library's own name resolution, whose structure it is used to check.

use proc_macro2::{TokenStream, TokenTree};
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::fs;
use std::path::{Path, PathBuf};
use syn::visit::{self, Visit};

/// The segments of a path. That of a module starts at the crate root, and omits `crate`.
type Segments = Vec<String>;

/// The modules of a crate, by path.
#[derive(Default)]
pub struct ModuleGraph {
    modules: BTreeMap<Segments, Module>,
}

/// A reference from one file to another. Each file is identified by the path of its module.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Import {
    pub source: Segments,
    pub target: Segments,
    is_in_test: bool,
}

#[derive(Default)]
struct Module {
    /// The path of the module whose file contains this one. It is its own path unless it is inline.
    file_module: Segments,
    is_test: bool,
    /// For each name that a `use` declaration binds, the imported path.
    bindings: BTreeMap<String, Segments>,
    paths: BTreeSet<Segments>,
    macro_calls: BTreeSet<String>,
}

impl ModuleGraph {
    /// Parses `root_file` and all the modules that it declares, for every platform.
    pub fn from_crate_root(root_file: &Path) -> Self {
        let mut graph = Self::default();
        graph.modules.insert(Vec::new(), Module::default());
        let directory = root_file.parent().unwrap().to_owned();
        Collector { graph: &mut graph, module_path: Vec::new(), directory }.parse_file(root_file);
        graph
    }

    /// Returns the sorted names of the crate root's modules.
    pub fn list_top_level_modules(&self) -> Vec<String> {
        self.modules.keys().filter(|path| path.len() == 1).map(|path| path[0].clone()).collect()
    }

    /// Iterates over the path of each module, paired with the name of each macro that it calls.
    pub fn iter_macro_calls(&self) -> impl Iterator<Item = (&Segments, &str)> {
        self.modules.iter().flat_map(|(path, module)| {
            module.macro_calls.iter().map(move |name| (path, name.as_str()))
        })
    }

    /// Returns the references between files, except those between a module and its ancestors.
    pub fn list_imports(&self) -> BTreeSet<Import> {
        let mut imports = BTreeSet::new();
        for (module_path, module) in &self.modules {
            for path in &module.paths {
                let source = module.file_module.clone();
                let target =
                    self.modules[&self.resolve_path(module_path, path)].file_module.clone();
                if !source.starts_with(&target) && !target.starts_with(&source) {
                    imports.insert(Import { source, target, is_in_test: module.is_test });
                }
            }
        }
        imports
    }

    /// Returns import cycles as `a -> b -> a`, at least one if there are any. Test modules are ignored.
    pub fn find_import_cycles(&self) -> Vec<String> {
        let mut successors = BTreeMap::<String, Vec<String>>::new();
        for import in self.list_imports().into_iter().filter(|import| !import.is_in_test) {
            successors.entry(import.source.join("::")).or_default().push(import.target.join("::"));
        }
        successors.keys().filter_map(|start| find_shortest_cycle(&successors, start)).collect()
    }

    /// Returns the module that defines what `path` names in the module `scope`, following re-exports.
    ///
    /// A path into another crate resolves to the module that imports it.
    fn resolve_path(&self, scope: &[String], path: &[String]) -> Segments {
        let Some((name, rest)) = path.split_first() else { return scope.to_vec() };
        let child = [scope, &path[..1]].concat();
        match name.as_str() {
            "crate" => self.resolve_path(&[], rest),
            "super" => self.resolve_path(&scope[..scope.len() - 1], rest),
            "self" => self.resolve_path(scope, rest),
            _ if self.modules.contains_key(&child) => self.resolve_path(&child, rest),
            _ => match self.modules[scope].bindings.get(name) {
                // The guard excludes a binding such as `use anyhow::anyhow`, which would recurse.
                Some(imported) if imported[0] != *name => {
                    self.resolve_path(scope, &[imported, rest].concat())
                }
                _ => scope.to_vec(),
            },
        }
    }
}

/// Returns the shortest cycle in `successors` whose least node is `start`, by breadth-first search.
fn find_shortest_cycle(successors: &BTreeMap<String, Vec<String>>, start: &str) -> Option<String> {
    let mut visited = BTreeSet::new();
    let mut queue = VecDeque::from([(start, start.to_owned())]);
    while let Some((node, route)) = queue.pop_front() {
        for successor in successors.get(node).into_iter().flatten() {
            let route = format!("{route} -> {successor}");
            if successor == start {
                return Some(route);
            }
            if successor.as_str() > start && visited.insert(successor) {
                queue.push_back((successor, route));
            }
        }
    }
    None
}

/// A visitor that records the contents of one module in `graph`.
struct Collector<'a> {
    graph: &'a mut ModuleGraph,
    module_path: Segments,
    /// The directory that contains the files of the module's submodules.
    directory: PathBuf,
}

impl Collector<'_> {
    /// Returns the record of the current module.
    fn get_module(&mut self) -> &mut Module {
        self.graph.modules.get_mut(&self.module_path).unwrap()
    }

    /// Parses and visits the file at `path`.
    fn parse_file(&mut self, path: &Path) {
        self.visit_file(&syn::parse_file(&fs::read_to_string(path).unwrap()).unwrap());
    }

    /// Records the paths and bindings of `tree`, which follows `prefix` in a `use` declaration.
    fn record_use_tree(&mut self, mut prefix: Segments, tree: &syn::UseTree) {
        let (imported_name, bound_name) = match tree {
            syn::UseTree::Path(path) => {
                prefix.push(path.ident.to_string());
                return self.record_use_tree(prefix, &path.tree);
            }
            syn::UseTree::Group(group) => {
                for item in &group.items {
                    self.record_use_tree(prefix.clone(), item);
                }
                return;
            }
            syn::UseTree::Glob(_) => {
                self.get_module().paths.insert(prefix);
                return;
            }
            syn::UseTree::Name(name) => (&name.ident, None),
            syn::UseTree::Rename(rename) => (&rename.ident, Some(rename.rename.to_string())),
        };
        if imported_name != "self" {
            prefix.push(imported_name.to_string());
        }
        let bound_name = bound_name.unwrap_or_else(|| prefix.last().unwrap().clone());
        self.get_module().bindings.insert(bound_name, prefix.clone());
        self.get_module().paths.insert(prefix);
    }

    /// Records the paths and macro calls in `stream`, the arguments of a macro, which `syn` does not parse.
    fn record_tokens(&mut self, stream: TokenStream) {
        use TokenTree::{Group, Ident, Punct};
        let tokens: Vec<TokenTree> = stream.into_iter().collect();
        let mut path = Segments::new();
        for (index, token) in tokens.iter().enumerate() {
            match (token, &tokens[index + 1..]) {
                (Group(group), _) => self.record_tokens(group.stream()),
                (Ident(name), [Punct(first), Punct(second), Ident(_), ..])
                    if first.as_char() == ':' && second.as_char() == ':' =>
                {
                    path.push(name.to_string());
                }
                (Ident(name), following) => {
                    if matches!(following, [Punct(bang), Group(_), ..] if bang.as_char() == '!') {
                        self.get_module().macro_calls.insert(name.to_string());
                    }
                    path.push(name.to_string());
                    self.get_module().paths.insert(std::mem::take(&mut path));
                }
                _ => {}
            }
        }
    }
}

impl Visit<'_> for Collector<'_> {
    fn visit_item_mod(&mut self, item: &syn::ItemMod) {
        let name = item.ident.to_string();
        let directory = self.directory.join(&name);
        let module_path = [&self.module_path[..], &[name]].concat();
        let parent = self.get_module();
        let module = Module {
            file_module: match item.content {
                Some(_) => parent.file_module.clone(),
                None => module_path.clone(),
            },
            is_test: parent.is_test || item.attrs.iter().any(is_cfg_test),
            ..Module::default()
        };
        self.graph.modules.entry(module_path.clone()).or_insert(module);
        let candidates = [directory.with_extension("rs"), directory.join("mod.rs")];
        let mut collector = Collector { graph: self.graph, module_path, directory };
        match &item.content {
            Some((_, items)) => items.iter().for_each(|item| collector.visit_item(item)),
            None => collector.parse_file(candidates.iter().find(|path| path.exists()).unwrap()),
        }
    }

    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        self.record_use_tree(Vec::new(), &item.tree);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        let segments = path.segments.iter().map(|segment| segment.ident.to_string());
        self.get_module().paths.insert(segments.collect());
        visit::visit_path(self, path);
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        let name = call.path.segments.last().unwrap().ident.to_string();
        self.get_module().macro_calls.insert(name);
        self.visit_path(&call.path);
        self.record_tokens(call.tokens.clone());
    }
}

/// Whether `attribute` is `#[cfg(test)]`.
fn is_cfg_test(attribute: &syn::Attribute) -> bool {
    attribute.path().is_ident("cfg")
        && attribute.parse_args::<syn::Ident>().is_ok_and(|predicate| predicate == "test")
}
