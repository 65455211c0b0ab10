//! Adds the code that redirects a new program's stdin and stdout to the files that its problem names.

use crate::syntax::Tokens;
use crate::workspace::Settings;
use anyhow::{Context, Result};
use proc_macro2::Literal;

/// The declaration of the snippet that performs the redirection.
pub const MODULE_DECLARATION: &str = "mod named_files;";

/// Returns the statement that redirects I/O, or `None` if `settings` names no input or output file.
pub fn format_redirect_call(settings: &Settings) -> Option<String> {
    if !settings.uses_named_files() {
        return None;
    }
    let format_argument = |file_name: &str| match file_name {
        "" => "None".to_owned(),
        _ => format!("Some({})", Literal::string(file_name)),
    };
    let input = format_argument(&settings.input_file);
    let output = format_argument(&settings.output_file);
    Some(format!("named_files::redirect({input}, {output});"))
}

/// Returns the crate root `source` with the redirection at the start of `main`, if `settings` needs
/// one. The snippet's `mod` declaration is appended too. Fails if there is no `fn main`.
pub fn insert_redirect(source: &str, settings: &Settings) -> Result<String> {
    let Some(call) = format_redirect_call(settings) else { return Ok(source.to_owned()) };
    let tokens = Tokens::new(source, "main.rs")?;
    let main = tokens
        .parse_items(0)
        .into_iter()
        .find(|item| tokens.cursor_at(item.name).previous().starts_with(&["fn", "main"]));
    let opening_brace = main.and_then(|main| main.body).context("main.rs has no `fn main`")?;
    let (before, after) = source.split_at(tokens.cursor_at(opening_brace).byte_range().end);
    Ok(format!("{before}\n    {call}{after}\n{MODULE_DECLARATION}\n"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn redirect_is_the_first_statement_of_main() {
        let settings = Settings { input_file: "a.in".to_owned(), ..Settings::default() };
        assert_eq!(
            insert_redirect("fn f() {}\nfn main() {\n    f();\n}\n", &settings).unwrap(),
            "fn f() {}\nfn main() {\n    named_files::redirect(Some(\"a.in\"), None);\n    f();\n}\n\nmod named_files;\n"
        );
    }
}
