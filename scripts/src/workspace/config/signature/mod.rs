//! Parses the signature of a function-style problem's `solution`, and generates code that calls it.
//!
//! The signature comes from the solution's source, or from the command line in Rust or Java syntax.

mod java;
mod types;

pub use types::Type;

use anyhow::{anyhow, bail, ensure, Result};
use syn::{FnArg, Item, Pat, ReturnType};
use types::{analyze_type, Conversion, DeclaredType};

/// The parameters and return type of `solution`.
pub struct Signature {
    /// The name and owned type of each parameter.
    pub parameters: Vec<(String, Type)>,
    pub return_type: Type,
    /// The declared type of each element of `parameters`.
    declared_parameters: Vec<DeclaredType>,
    declared_return: DeclaredType,
}

impl Signature {
    /// Parses a signature from the command line, in Rust or Java, with or without a body. Fails
    /// unless the function is called `solution` and generated code can call it.
    pub fn parse(text: &str) -> Result<Self> {
        let text = java::translate_signature(text)?.unwrap_or(text.to_owned());
        let header = text.trim_end().trim_end_matches([';', '{']);
        let function = syn::parse_str::<syn::ItemFn>(&text)
            .or_else(|_| syn::parse_str(&format!("{header}\n{{}}")))
            .map_err(|error| anyhow!("{error}; write it like 'fn solution(a: Vec<i32>) -> i64'"))?;
        let name = &function.sig.ident;
        ensure!(name == "solution", "the function must be called `solution`, not `{name}`");
        Self::from_syntax(&function.sig)
    }

    /// Converts a parsed `signature`. Fails if it is generic or async, lacks a parameter or a
    /// return type, has an unsupported type or a parameter without a unique plain name, or returns
    /// a reference whose lifetime is ambiguous.
    pub(in crate::workspace) fn from_syntax(signature: &syn::Signature) -> Result<Self> {
        ensure!(
            signature.generics.params.is_empty() && signature.asyncness.is_none(),
            "`solution` must not be generic or async"
        );
        let mut parameters: Vec<(String, Type)> = Vec::new();
        let mut declared_parameters = Vec::new();
        for input in &signature.inputs {
            let FnArg::Typed(parameter) = input else { bail!("`solution` cannot take `self`") };
            let (owned_type, declared_type) = analyze_type(&parameter.ty)?;
            let Pat::Ident(pattern) = &*parameter.pat else {
                bail!("each parameter of `solution` needs a plain name")
            };
            let name = pattern.ident.to_string();
            ensure!(
                parameters.iter().all(|(other, _)| *other != name),
                "two parameters are called `{name}`"
            );
            parameters.push((name, owned_type));
            declared_parameters.push(declared_type);
        }
        ensure!(!parameters.is_empty(), "`solution` needs a parameter");
        let ReturnType::Type(_, return_syntax) = &signature.output else {
            bail!("`solution` needs a return type")
        };
        let (return_type, declared_return) = analyze_type(return_syntax)?;
        ensure!(
            declared_return.reference_count == usize::from(declared_return.is_reference),
            "`solution` must return an owned value or a single reference"
        );
        if declared_return.is_reference && !declared_return.is_static {
            let reference_count: usize =
                declared_parameters.iter().map(|declared| declared.reference_count).sum();
            ensure!(
                reference_count == 1,
                "a borrowed result requires exactly one reference among the parameters; return a String or a Vec"
            );
        }
        Ok(Self { parameters, return_type, declared_parameters, declared_return })
    }

    /// Whether a parameter or the return type contains a reference.
    pub(in crate::workspace) fn has_references(&self) -> bool {
        let mut declared_types = self.declared_parameters.iter().chain([&self.declared_return]);
        declared_types.any(|declared| declared.reference_count > 0)
    }

    /// Yields the parameters' names without any `r#` prefix, as they appear on the judge's page.
    pub fn parameter_names(&self) -> impl Iterator<Item = &str> {
        self.parameters.iter().map(|(name, _)| name.trim_start_matches("r#"))
    }

    /// Returns the Rust source of the parameter list, without parentheses, and of the return type.
    pub fn format_declaration(&self) -> [String; 2] {
        let mut parameters = Vec::new();
        for ((name, _), declared) in self.parameters.iter().zip(&self.declared_parameters) {
            parameters.push(format!("{name}: {}", declared.text));
        }
        [parameters.join(", "), self.declared_return.text.clone()]
    }

    /// Returns a Rust expression that calls `function` and yields an owned result.
    ///
    /// `format_argument` returns the expression for one owned argument. It receives the argument's
    /// type only if the compiler cannot infer it.
    pub fn format_call(
        &self,
        function: &str,
        format_argument: impl Fn(Option<&Type>) -> String,
    ) -> String {
        let mut arguments = Vec::new();
        for ((_, owned_type), declared) in self.parameters.iter().zip(&self.declared_parameters) {
            let Conversion { prefix, suffix } = &declared.conversion;
            let owned_value = format_argument((declared.reference_count > 0).then_some(owned_type));
            arguments.push(format!("{prefix}{owned_value}{suffix}"));
        }
        let to_owned = if self.declared_return.is_reference { ".to_owned()" } else { "" };
        format!("{function}({}){to_owned}", arguments.join(", "))
    }

    /// Applies `format_parameter` to each parameter's name and owned type, and joins the results with commas.
    pub fn format_parameters(&self, format_parameter: impl Fn(&str, &Type) -> String) -> String {
        let parts =
            self.parameters.iter().map(|(name, owned_type)| format_parameter(name, owned_type));
        parts.collect::<Vec<_>>().join(", ")
    }
}

/// Returns the function named `solution` among `items`.
pub fn find_solution_function(items: &[Item]) -> Option<&syn::ItemFn> {
    items.iter().find_map(|item| match item {
        Item::Fn(function) if function.sig.ident == "solution" => Some(function),
        _ => None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn call_borrows_owned_arguments() {
        let signature =
            Signature::parse("fn solution(a: i32, b: &[&str]) -> &'static str").unwrap();
        let call = signature.format_call("f", |owned_type| match owned_type {
            Some(owned_type) => format!("read::<{owned_type}>()"),
            None => "read()".to_owned(),
        });
        assert_eq!(
            call,
            "f(read(), &read::<Vec<String>>().iter().map(|item| &item[..]).collect::<Vec<_>>()).to_owned()"
        );
    }

    #[test]
    fn unsupported_parameter_types_are_rejected() {
        for declared_type in ["i128", "str", "[i32]", "&&str", "Vec<&[&str]>", "(i32, i32)"] {
            let outcome = Signature::parse(&format!("fn solution(a: {declared_type}) -> i32"));
            assert!(outcome.is_err(), "{declared_type}");
        }
    }
}
