//! The types that describe an edit of a source file.

use std::ops::Range;
use std::path::{Path, PathBuf};

/// A change to one range of a file.
pub struct Edit {
    /// The bytes to replace.
    pub range: Range<usize>,
    pub change: Change,
    /// The built-in macro that is called here by its bare name. The edit does not apply if the
    /// crate shadows that name.
    pub builtin_macro: Option<String>,
}

/// What to do with the range of an [`Edit`].
pub enum Change {
    /// Replace it with this text.
    Replace(String),
    /// Replace it, the `;` of `mod name;`, with the contents of the module's file.
    InlineModule(ModuleDeclaration),
    /// Replace an `include_str!` or `include_bytes!` call with a literal of the file at `path`.
    IncludeLiteral { path: String, as_bytes: bool },
    /// Replace a snippet's `include!` statement with the text of the file at this path.
    IncludeSource(String),
    /// Replace an `env!` call with the value of this variable.
    ExpandVariable(String),
    /// Report that it cannot be bundled, for this reason.
    Reject(String),
    /// Keep it, and record that a module-level `macro_rules!` defines this name.
    DefineMacro(String),
}

/// A `mod name;` declaration.
pub struct ModuleDeclaration {
    pub name: String,
    /// The files that can contain the module. There is at least one.
    pub candidates: Vec<ModuleFile>,
    /// The bytes of the entire declaration, which are deleted if the file disables itself.
    pub range: Range<usize>,
    /// Whether a `cfg` attribute or an enclosing macro call may disable it, so that its file need
    /// not exist.
    pub is_conditional: bool,
}

/// The source file of a crate root or a module.
pub struct ModuleFile {
    pub path: PathBuf,
    /// The directory that contains the files of its submodules.
    pub submodule_directory: PathBuf,
}

impl ModuleFile {
    /// Describes a file whose submodules are in its own directory: a crate root, a `mod.rs`, or the
    /// target of `#[path]`.
    pub fn from_root_path(path: PathBuf) -> Self {
        Self { submodule_directory: path.with_file_name(""), path }
    }

    /// Returns the two files in `directory` that can contain the module `name`: `name.rs` and
    /// `name/mod.rs`.
    pub fn list_candidates(directory: &Path, name: &str) -> Vec<Self> {
        let named_file = Self {
            path: directory.join(format!("{name}.rs")),
            submodule_directory: directory.join(name),
        };
        vec![named_file, Self::from_root_path(directory.join(name).join("mod.rs"))]
    }
}
