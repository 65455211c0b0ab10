//! The kinds of tool that a problem can have, and the wrapper programs of those that are functions.

use std::collections::HashMap;
use std::fmt::{self, Display};

/// The purpose of a file in `tools/`. It displays as the name that messages use.
#[derive(Clone, Copy, PartialEq)]
pub enum ToolRole {
    Generator,
    Reference,
    Visualizer,
    Checker,
    Interactor,
    Validator,
}

impl ToolRole {
    pub(super) const ALL: [Self; 6] = [
        Self::Generator,
        Self::Reference,
        Self::Visualizer,
        Self::Checker,
        Self::Interactor,
        Self::Validator,
    ];

    /// Returns the role's identifier in target names and build paths. Users' manifests store it, so it must not change.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Generator => "generator",
            Self::Reference => "reference",
            Self::Visualizer => "picture",
            Self::Checker => "checker",
            Self::Interactor => "interactor",
            Self::Validator => "validator",
        }
    }

    /// Returns the path of the tool's source file, relative to the problem's directory.
    ///
    /// The settings may specify another path for a checker, an interactor or a validator.
    pub const fn default_path(self) -> &'static str {
        match self {
            Self::Generator => "tools/generate.rs",
            Self::Reference => "tools/reference.rs",
            Self::Visualizer => "tools/explain.rs",
            Self::Checker => "tools/check.rs",
            Self::Interactor => "tools/interact.rs",
            Self::Validator => "tools/validate.rs",
        }
    }

    /// Returns the default wrapper if this role's tool is a function, or `None` if it is a complete program.
    pub(super) fn create_default_wrapper(self) -> Option<ToolWrapper> {
        let (module, main_body) = match self {
            Self::Generator => ("generate", "toolkit::run_generator(generate::generate)"),
            Self::Visualizer => ("explain", "toolkit::run_visualizer(explain::explain)"),
            _ => return None,
        };
        Some(ToolWrapper {
            modules: vec![module.to_owned()],
            main_body: main_body.to_owned(),
            ..ToolWrapper::default()
        })
    }
}

impl Display for ToolRole {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Visualizer => formatter.write_str("visualizer"),
            _ => formatter.write_str(self.as_str()),
        }
    }
}

/// The specification of a generated program that calls a tool which is only a function.
#[derive(Default)]
pub struct ToolWrapper {
    /// The names of modules in `tools/` or of snippets. Modules that they refer to as `crate::NAME` are added.
    pub modules: Vec<String>,
    /// The path, relative to `tools/`, of each module whose file is not at the default path.
    pub module_paths: HashMap<String, String>,
    /// The source of additional top-level items.
    pub extra_items: String,
    /// The body of `main`.
    pub main_body: String,
}

impl ToolWrapper {
    /// Appends `name` to the modules, unless it is already present.
    pub(super) fn add_module(&mut self, name: &str) {
        if self.modules.iter().all(|module| module != name) {
            self.modules.push(name.to_owned());
        }
    }
}
