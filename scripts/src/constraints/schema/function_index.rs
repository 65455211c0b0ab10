//! Indexes a program's functions and constants, and determines which functions may read input.
//!
//! Resolution is approximate: an item is identified by the last segment of its path, and an
//! associated function also by the name of its type. The bundled snippet modules are skipped.

use super::input_macro::{INPUT_MACROS, READ_VALUE_MACRO};
use super::syntax_queries::{collect_identifiers, get_type_name};
use crate::workspace::snippets;
use quote::ToTokens;
use std::collections::{HashMap, HashSet};
use std::rc::Rc;
use syn::visit::{self, Visit};
use syn::{Expr, Pat};

/// A function, a closure or a loop body.
pub struct Function {
    pub parameters: Vec<Pat>,
    pub body: Expr,
}

impl Function {
    /// Creates a function with the given `parameters` whose body is a copy of `block`.
    pub fn from_block(parameters: Vec<Pat>, block: &syn::Block) -> Self {
        let block = syn::ExprBlock { attrs: Vec::new(), label: None, block: block.clone() };
        Self { parameters, body: Expr::Block(block) }
    }

    /// Creates a function from the parameters and the body of `closure`.
    pub fn from_closure(closure: &syn::ExprClosure) -> Self {
        Self { parameters: closure.inputs.iter().cloned().collect(), body: (*closure.body).clone() }
    }
}

/// What a function belongs to, as far as the syntax of a definition or a call determines it.
pub enum FunctionOwner {
    /// A free function, in any module.
    Module,
    Type(String),
    /// A method or associated function of an unknown type.
    AnyType,
}

impl FunctionOwner {
    /// Returns whether this owner and `other` can denote the same owner.
    fn is_compatible_with(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Module, Self::Module) => true,
            (Self::Module, _) | (_, Self::Module) => false,
            (Self::Type(left), Self::Type(right)) => left == right,
            (Self::AnyType, _) | (_, Self::AnyType) => true,
        }
    }
}

/// The functions and constants of one program, by name.
#[derive(Default)]
pub struct FunctionIndex {
    functions: HashMap<String, Vec<(FunctionOwner, Rc<Function>)>>,
    module_names: HashSet<String>,
    /// Names that denote some other type: aliases, traits and type parameters.
    indirect_type_names: HashSet<String>,
    pub constants: HashMap<String, Expr>,
    /// The name of each function and macro, with the identifiers in its body.
    references: Vec<(String, HashSet<String>)>,
    /// The names of the functions and macros that read input, directly or transitively.
    reader_names: HashSet<String>,
}

impl FunctionIndex {
    /// Indexes `file` and computes the transitive set of functions and macros that read input.
    pub fn from_file(file: &syn::File) -> Self {
        let mut index = Self::default();
        index.module_names.extend(["crate", "self", "super"].map(str::to_owned));
        index.indirect_type_names.insert("Self".to_owned());
        index.visit_file(file);
        for name in INPUT_MACROS.into_iter().chain([READ_VALUE_MACRO]) {
            index.reader_names.insert(format!("{name}!"));
        }
        while let Some(name) = index.find_new_reader() {
            index.reader_names.insert(name);
        }
        index
    }

    /// Returns a function or macro that refers to a known reader but is not yet known as one.
    fn find_new_reader(&self) -> Option<String> {
        let (name, _) = self.references.iter().find(|(name, identifiers)| {
            !self.is_reader(name) && !identifiers.is_disjoint(&self.reader_names)
        })?;
        Some(name.clone())
    }

    /// Returns whether a function or macro called `name` may read input. A macro's name includes `!`.
    pub fn is_reader(&self, name: &str) -> bool {
        self.reader_names.contains(name)
    }

    /// Returns whether `code` refers to a function or macro that may read input.
    pub fn may_read_input(&self, code: &impl ToTokens) -> bool {
        !collect_identifiers(code.to_token_stream()).is_disjoint(&self.reader_names)
    }

    /// Returns the name and the owner of the function that `callee` denotes, if it is a path.
    pub fn resolve_callee(&self, callee: &Expr) -> Option<(String, FunctionOwner)> {
        let Expr::Path(path) = callee else { return None };
        let mut segments = path.path.segments.iter().rev().map(|segment| segment.ident.to_string());
        let name = segments.next()?;
        let owner = match segments.next() {
            _ if path.qself.is_some() => FunctionOwner::AnyType,
            None => FunctionOwner::Module,
            Some(parent) if self.module_names.contains(&parent) => FunctionOwner::Module,
            Some(parent) if self.indirect_type_names.contains(&parent) => FunctionOwner::AnyType,
            Some(parent) => FunctionOwner::Type(parent),
        };
        Some((name, owner))
    }

    /// Returns every function that a call to `name` of `owner` may refer to, or an empty list if
    /// none of them reads input.
    pub fn find_call_targets(&self, name: &str, owner: &FunctionOwner) -> Vec<Rc<Function>> {
        let Some(definitions) = self.functions.get(name) else { return Vec::new() };
        let targets: Vec<Rc<Function>> = definitions
            .iter()
            .filter(|(definition_owner, _)| definition_owner.is_compatible_with(owner))
            .map(|(_, function)| Rc::clone(function))
            .collect();
        if targets.iter().any(|function| self.may_read_input(&function.body)) {
            targets
        } else {
            Vec::new()
        }
    }

    /// Adds a function definition to the index, omitting its `self` parameter. It also records the
    /// identifiers in `body`, from which the readers are computed.
    fn add_function(
        &mut self,
        owner: FunctionOwner,
        signature: &syn::Signature,
        body: &syn::Block,
    ) {
        let name = signature.ident.to_string();
        let parameters = signature.inputs.iter().filter_map(|input| match input {
            syn::FnArg::Typed(typed) => Some((*typed.pat).clone()),
            syn::FnArg::Receiver(_) => None,
        });
        let function = Rc::new(Function::from_block(parameters.collect(), body));
        self.functions.entry(name.clone()).or_default().push((owner, function));
        self.references.push((name, collect_identifiers(body.to_token_stream())));
    }
}

impl Visit<'_> for FunctionIndex {
    fn visit_item_mod(&mut self, module: &syn::ItemMod) {
        if !snippets::BUILT_IN_SNIPPETS.iter().any(|name| module.ident == name) {
            self.module_names.insert(module.ident.to_string());
            visit::visit_item_mod(self, module);
        }
    }

    fn visit_item_fn(&mut self, function: &syn::ItemFn) {
        self.add_function(FunctionOwner::Module, &function.sig, &function.block);
        visit::visit_item_fn(self, function);
    }

    fn visit_item_impl(&mut self, block: &syn::ItemImpl) {
        visit::visit_item_impl(self, block);
        let type_name =
            get_type_name(&block.self_ty).filter(|name| !self.indirect_type_names.contains(name));
        for item in &block.items {
            if let syn::ImplItem::Fn(function) = item {
                let owner = type_name.clone().map_or(FunctionOwner::AnyType, FunctionOwner::Type);
                self.add_function(owner, &function.sig, &function.block);
            }
        }
    }

    fn visit_item_type(&mut self, alias: &syn::ItemType) {
        self.indirect_type_names.insert(alias.ident.to_string());
    }

    fn visit_item_trait(&mut self, definition: &syn::ItemTrait) {
        self.indirect_type_names.insert(definition.ident.to_string());
    }

    fn visit_type_param(&mut self, parameter: &syn::TypeParam) {
        self.indirect_type_names.insert(parameter.ident.to_string());
    }

    fn visit_use_rename(&mut self, import: &syn::UseRename) {
        if self.module_names.contains(&import.ident.to_string()) {
            self.module_names.insert(import.rename.to_string());
        } else {
            self.indirect_type_names.insert(import.rename.to_string());
        }
    }

    fn visit_item_const(&mut self, constant: &syn::ItemConst) {
        self.constants.insert(constant.ident.to_string(), (*constant.expr).clone());
    }

    fn visit_item_macro(&mut self, definition: &syn::ItemMacro) {
        if let Some(name) = &definition.ident {
            let identifiers = collect_identifiers(definition.mac.tokens.clone());
            self.references.push((format!("{name}!"), identifiers));
        }
    }
}
