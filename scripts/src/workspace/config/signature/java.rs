//! Translates a Java method signature, as displayed by Programmers, to Rust.

use anyhow::{bail, Context, Result};

/// Returns the Rust equivalent of the Java method signature in `text`, or `None` if `text` is not
/// Java. Fails on an unsupported type. A parameter name that is a Rust keyword is escaped.
pub fn translate_signature(text: &str) -> Result<Option<String>> {
    let Some((head, rest)) = text.split_once('(') else { return Ok(None) };
    // Imports and a class header may precede the method.
    let words = head.rsplit(['{', ';']).next().unwrap_or(head).split_whitespace();
    let words: Vec<&str> =
        words.filter(|word| !["public", "static", "final"].contains(word)).collect();
    if words.contains(&"fn") || words.len() < 2 {
        return Ok(None);
    }
    let (parameter_list, _) = rest.split_once(')').context("the parameters have no closing `)`")?;
    let parameters =
        parameter_list.split(',').filter(|_| !parameter_list.trim().is_empty()).map(|parameter| {
            let (rust_type, name) =
                parse_declaration(parameter.trim().trim_start_matches("final "))?;
            Ok(match name.as_str() {
                "self" | "Self" | "crate" | "super" | "_" => format!("{name}_: {rust_type}"),
                _ if syn::parse_str::<syn::Ident>(&name).is_err() => {
                    format!("r#{name}: {rust_type}")
                }
                _ => format!("{name}: {rust_type}"),
            })
        });
    let (return_type, name) = parse_declaration(&words.join(" "))?;
    Ok(Some(format!(
        "fn {name}({}) -> {return_type}",
        parameters.collect::<Result<Vec<_>>>()?.join(", ")
    )))
}

/// Parses a Java declaration such as `int[] a`, `int []a` or `int a[]` into its Rust type and its name.
fn parse_declaration(text: &str) -> Result<(String, String)> {
    let words: Vec<&str> = text
        .split(|character: char| character.is_whitespace() || "[]<>".contains(character))
        .filter(|word| !word.is_empty())
        .collect();
    let (list_depth, java_type, name) = match &words[..] {
        [lists @ .., java_type, name]
            if lists.iter().all(|list| ["List", "ArrayList"].contains(list)) =>
        {
            (lists.len(), *java_type, *name)
        }
        _ => bail!("expected a Java type and a name, found {text:?}"),
    };
    let element_type = match java_type {
        "byte" | "Byte" => "i8",
        "short" | "Short" => "i16",
        "int" | "Integer" => "i32",
        "long" | "Long" => "i64",
        "float" | "Float" => "f32",
        "double" | "Double" => "f64",
        "boolean" | "Boolean" => "bool",
        "String" => "String",
        _ => bail!("the Java type `{java_type}` is not supported; use numbers, boolean, String and arrays of these"),
    };
    let depth = list_depth + text.matches('[').count();
    Ok((format!("{}{element_type}{}", "Vec<".repeat(depth), ">".repeat(depth)), name.to_owned()))
}

#[cfg(test)]
mod tests {
    use super::translate_signature;

    #[test]
    fn java_signature_is_translated() {
        for (java, rust) in [
            (
                "public long[] solution(String[][] tickets, int topK) {",
                "fn solution(tickets: Vec<Vec<String>>, topK: i32) -> Vec<i64>",
            ),
            (
                "class Solution {\n  boolean solution(int [][]type, double in[])\n{",
                "fn solution(r#type: Vec<Vec<i32>>, r#in: Vec<f64>) -> bool",
            ),
            (
                "public List<Integer> solution(final long self)",
                "fn solution(self_: i64) -> Vec<i32>",
            ),
        ] {
            assert_eq!(translate_signature(java).unwrap().unwrap(), rust);
        }
    }

    #[test]
    fn rust_signature_is_not_translated() {
        assert!(translate_signature("pub fn solution(a: i32) -> i32").unwrap().is_none());
    }

    #[test]
    fn unsupported_java_type_is_rejected() {
        assert_eq!(
            translate_signature("public void solution(int a)").unwrap_err().to_string(),
            "the Java type `void` is not supported; use numbers, boolean, String and arrays of these"
        );
    }
}
