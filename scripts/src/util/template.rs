//! Substitutes placeholders in the files of `scripts/templates`.

/// Replaces each `{{key}}` in `template` with its value from the key-value pairs in `values`.
///
/// Unknown placeholders are kept, and substituted values are not scanned for placeholders.
pub fn render_template(template: &str, values: &[(&str, &str)]) -> String {
    let mut segments = template.split("{{");
    let mut output = segments.next().unwrap_or_default().to_owned();
    for segment in segments {
        if let Some((name, rest)) = segment.split_once("}}")
            && let Some((_, value)) = values.iter().find(|(key, _)| *key == name)
        {
            output += value;
            output += rest;
        } else {
            output += "{{";
            output += segment;
        }
    }
    output
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_known_placeholders_in_template_are_substituted() {
        let values = [("a", "{{b}}"), ("b", "2")];
        assert_eq!(render_template("{{a}} {{b}} {{c}}", &values), "{{b}} 2 {{c}}");
    }
}
