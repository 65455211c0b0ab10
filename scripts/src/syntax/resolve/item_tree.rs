//! A crate as a list of *nodes* and a list of *scopes*, which refer to each other by number.
//!
//! A node is the least that pruning can keep or drop: an item, a method, one name in a `use`, or one
//! rule of a macro. A scope is a module, an enum or a function's blocks, and maps names to nodes.
//!
//! ```text
//! mod shapes {                          node 1, a Module, which opens scope 1
//!     use std::{fmt, ops::*};           node 2, a Container of 3, an Import, and 4, a Glob
//!     pub struct Square;                node 5, a Type; scope 1 maps `Square` to it
//!     impl Square { fn area() {} }      node 6, an Impl, and its child 7, Associated
//!     constants!(A, B);                 node 8, whose children are the items that it expands to
//! }
//! ```
//!
//! A parent always comes before its children, and a macro's rules come right after it.

use super::macro_calls::Call;
use super::macro_rules::Rule;
use super::paths::Imports;
use super::references::{Path, Usage};
use crate::syntax::Tokens;
use fnv::FnvHashMap;
use proc_macro2::TokenStream;
use std::cell::{Cell, RefCell};
use std::ops::Range;

pub type NodeId = usize;
pub type ScopeId = usize;
/// The crate's root, as a node and as a scope.
pub const ROOT: usize = 0;

#[derive(Default)]
pub struct Node {
    pub kind: NodeKind,
    pub name: String,
    /// It has some kind of `pub`.
    pub is_public: bool,
    pub parent: NodeId,
    /// The scope that it stands in.
    pub scope: ScopeId,
    /// The bytes where it is written. For a node that a macro made, they may lie in the macro.
    pub bytes: Range<usize>,
    /// Whether those bytes can be dropped while its parent stays.
    pub can_be_cut: bool,
    /// The byte that decides which macros it sees: its first, or that of the outermost call that made it.
    pub position: usize,
    /// Its own code, without its children's.
    pub code: TokenStream,
    /// What must stay whenever it does, besides what its code names. The children that cannot be cut are here.
    pub needs: Vec<NodeId>,
    /// The macro's rule that it came from, if any.
    pub rule: Option<NodeId>,
}

#[derive(Default)]
pub enum NodeKind {
    Module(ScopeId),
    /// A struct or a union; or an enum, whose variants are in a scope.
    Type(Option<ScopeId>),
    /// A `type`, with the paths in what it stands for.
    Alias(Vec<Path>),
    Trait {
        supertraits: Vec<Path>,
    },
    Impl {
        of_trait: Option<Path>,
        /// The paths in its trait and in its type.
        header: Vec<Path>,
    },
    /// An item of an impl or a trait. If it is a method, this says how it is called after a dot.
    Associated(Option<Usage>),
    /// A function, a constant or a static.
    Value,
    Macro(Vec<Rule>),
    Import(Path),
    Glob(Path),
    /// It does its work though nothing names it: `main`, an allocator, a `#[no_mangle]` function.
    Root,
    /// Nothing can name it, so it is needed once its module is: `const _`, an `extern` block.
    Unnamed,
    /// It is only there to hold other nodes: the braces of a `use`, a macro's call or rule.
    #[default]
    Container,
}

#[derive(Default)]
pub struct Scope {
    /// The module, enum or function that opens it.
    pub node: NodeId,
    pub parent: Option<ScopeId>,
    /// A block sees its parent's names, and a module does not.
    pub is_block: bool,
    /// A renamed import is under `_` too, since a trait's methods come with it.
    pub names: FnvHashMap<String, Vec<NodeId>>,
    pub globs: Vec<NodeId>,
}

/// A macro that can be called by its bare name from a stretch of the text.
pub struct TextualMacro {
    pub node: NodeId,
    pub bytes: Range<usize>,
    /// Under a `cfg`, it may leave an earlier one in scope.
    pub is_conditional: bool,
}

pub struct ItemTree<'a> {
    pub nodes: Vec<Node>,
    pub scopes: Vec<Scope>,
    pub(super) tokens: &'a Tokens<'a>,
    /// The bytes within which nodes may be cut.
    pub(super) prunable: &'a [Range<usize>],
    pub(super) textual: FnvHashMap<String, Vec<TextualMacro>>,
    pub(super) imports: RefCell<Imports>,
    /// The macro calls in an item's place that are still to be expanded.
    pub(super) unexpanded: Vec<Call>,
    /// How many more tokens macros may make. It ends a macro that never would.
    pub(super) budget: Cell<usize>,
}

/// Where an item stands, as its parent hands that down.
#[derive(Clone, Copy, Default)]
pub(super) struct ItemContext {
    pub parent: NodeId,
    pub scope: ScopeId,
    /// The byte at which a macro that is defined here goes out of scope.
    pub macros_end: usize,
    /// Some `cfg` is around it.
    pub is_conditional: bool,
    /// Inside a macro call or a function, the `position` of that. Nothing there is cut by itself.
    pub within: Option<usize>,
    pub rule: Option<NodeId>,
}
