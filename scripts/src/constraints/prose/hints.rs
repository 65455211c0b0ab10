//! Detects the concepts that a sentence mentions, so that lowering does not need to inspect its words.

use crate::constraints::parse::ast::Hints;

/// Searches the sentence `text` for keywords that indicate directed edges, parents in a tree, or integers.
pub fn find_hints(text: &str) -> Hints {
    let lowercase_text = text.to_lowercase().replace("undirected", "");
    let mut words = text.split(|character: char| !character.is_alphabetic());
    Hints {
        mentions_directed_edges: ["directed", "one-way", "有向"]
            .iter()
            .any(|word| lowercase_text.contains(word)),
        mentions_parents: words.any(|word| matches!(word, "parent" | "parents" | "boss")),
        mentions_integers: text.contains("integer") || text.contains("整数"),
    }
}
