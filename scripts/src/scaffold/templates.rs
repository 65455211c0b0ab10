//! Renders the built-in source templates of a problem and its tools.

use super::staging::NewFile;
use crate::util::files;
use crate::util::template::render_template;
use crate::workspace::config::signature::{Signature, Type};
use crate::workspace::{Settings, Workspace};
use std::process::{Command, Stdio};

const STDIN_MAIN: &str = include_str!("../../templates/stdin/main.rs.txt");
const STDIN_SOLUTION: &str = include_str!("../../templates/stdin/solution.rs.txt");
const FUNCTION_MAIN: &str = include_str!("../../templates/function/main.rs.txt");
const FUNCTION_SOLUTION: &str = include_str!("../../templates/function/solution.rs.txt");

/// Renders `main.rs` and `solution.rs` of the problem `name`, which is function-style if it has a `signature`.
pub fn render_problem_sources(
    name: &str,
    settings: &Settings,
    signature: Option<&Signature>,
) -> [NewFile; 2] {
    let [main, solution] = match signature {
        Some(signature) => [FUNCTION_MAIN, FUNCTION_SOLUTION]
            .map(|template| render_function_template(template, signature)),
        None => [STDIN_MAIN, STDIN_SOLUTION].map(str::to_owned),
    };
    let stack_megabytes = settings.memory_limit.to_string();
    [
        NewFile::new("src/main.rs", render_template(&main, &[("stack", &stack_megabytes)])),
        NewFile::new("src/solution.rs", render_template(&solution, &[("name", name)])),
    ]
}

/// Replaces the placeholders in `template` that depend on the `signature` of a function-style problem.
pub fn render_function_template(template: &str, signature: &Signature) -> String {
    // The judge dictates the parameter names, and some are uppercase.
    let has_uppercase = signature.parameter_names().any(|name| name.contains(char::is_uppercase));
    let lint_attribute = if has_uppercase { "#[allow(non_snake_case)]\n" } else { "" };
    let [parameters, declared] = signature.format_declaration();
    let format_read = |value_type: Option<&Type>| match value_type {
        Some(value_type) => format!("args.read::<{value_type}>()?"),
        None => "args.read()?".to_owned(),
    };
    let names = signature.format_parameters(|name, _| name.to_owned());
    let values = if signature.parameters.len() == 1 { names } else { format!("({names})") };
    let mut sampling_statements = String::new();
    for (name, value_type) in &signature.parameters {
        let variable = get_generator_variable(name);
        let expression = format_sampling_expression(value_type);
        sampling_statements += &format!("    let {variable}: {value_type} = {expression};\n");
    }
    let json_calls =
        signature.format_parameters(|name, _| format!("{}.json()", get_generator_variable(name)));
    render_template(
        template,
        &[
            ("allow", lint_attribute),
            ("parameters", &parameters),
            ("declared", &declared),
            ("returns", &signature.return_type.to_string()),
            ("values", &values),
            ("call", &signature.format_call("solution", format_read)),
            ("slow call", &signature.format_call("brute_force", format_read)),
            ("draws", &sampling_statements),
            ("jsons", &json_calls),
        ],
    )
}

/// Returns the generator's local variable for `parameter`, which must not shadow its `choices` argument.
fn get_generator_variable(parameter: &str) -> &str {
    if parameter == "choices" {
        "choices_"
    } else {
        parameter
    }
}

/// Returns a Rust expression that samples a small random value of `value_type`.
fn format_sampling_expression(value_type: &Type) -> String {
    match value_type {
        Type::Integer(name) if name == "i64" => "choices.int(0..=100)".to_owned(),
        Type::Integer(name) => format!("choices.int(0..=100) as {name}"),
        Type::Float(name) => format!("choices.int(0..=1000) as {name} / 10.0"),
        Type::Bool => "choices.chance(50)".to_owned(),
        Type::String => {
            r#"choices.list(1..=10, |choices| choices.pick(&["a", "b", "c"])).concat()"#.to_owned()
        }
        Type::Vec(element_type) => {
            format!("choices.list(1..=10, |choices| {})", format_sampling_expression(element_type))
        }
    }
}

/// Formats `source` with the workspace's rustfmt settings, which wraps the lines of a long signature.
///
/// Returns `source` unchanged if rustfmt is missing or fails.
pub fn run_rustfmt(workspace: &Workspace, source: String) -> String {
    let Ok(input) = files::create_temp_file(source.as_bytes()) else { return source };
    let output = Command::new("rustfmt")
        .arg("--edition=2021")
        .current_dir(&workspace.root)
        .stdin(input.into_file())
        .stderr(Stdio::null())
        .output();
    match output {
        Ok(output) if output.status.success() => String::from_utf8(output.stdout).unwrap_or(source),
        _ => source,
    }
}
