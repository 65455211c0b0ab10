//! Loads the embedded `patterns.toml`, and compiles its regular expressions on first use.
//!
//! An invalid file is a programming error, and panics in every test that parses prose.

use super::templates::Template;
use crate::constraints::diagnostics::Topic;
use regex_lite::Regex;
use serde::Deserialize;
use std::collections::HashMap;
use std::sync::LazyLock;

pub static PATTERNS: LazyLock<Patterns> = LazyLock::new(|| {
    let file = toml_edit::de::from_str(include_str!("patterns.toml"))
        .expect("patterns.toml should match the types in patterns.rs");
    Patterns::from_file(file)
});

/// The compiled patterns. Each `Regex` field is the definition of that name in `patterns.toml`.
pub struct Patterns {
    pub rules: Vec<Rule>,
    pub character_classes: Vec<CharacterClass>,
    pub topics: Vec<TopicPattern>,
    pub assertion_prefix: Regex,
    pub condition: Regex,
    pub description: Regex,
    pub distributive_prefix: Regex,
    pub explanation: Regex,
    pub explanatory_clause: Regex,
    pub filler: Regex,
    pub hedge: Regex,
    pub hypothetical_prefix: Regex,
    pub object_prefix: Regex,
    pub query_format: Regex,
    pub query_type: Regex,
    pub restatement: Regex,
    pub strong_guarantee: Regex,
    pub text_noun: Regex,
    pub weak_guarantee: Regex,
}

/// A phrase and its meaning. One with neither template is harmless.
pub struct Rule {
    pub regex: Regex,
    /// The pattern starts with the names that it constrains.
    pub starts_with_subject: bool,
    pub means: Option<Template>,
    pub suggests: Option<Template>,
}

/// The words for a class of characters, and its `alphabet` in the constraint notation.
pub struct CharacterClass {
    pub regex: Regex,
    pub alphabet: String,
}

/// The words that indicate the `topic` of an unparsed sentence, and an `example` line to suggest.
pub struct TopicPattern {
    pub regex: Regex,
    pub topic: Topic,
    pub example: Option<String>,
}

/// The content of `patterns.toml`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct PatternFile {
    character_classes: Vec<CharacterClassEntry>,
    rules: Vec<RuleEntry>,
    topics: Vec<TopicEntry>,
    definitions: HashMap<String, String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct CharacterClassEntry {
    pattern: String,
    alphabet: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RuleEntry {
    pattern: String,
    means: Option<Template>,
    suggests: Option<Template>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct TopicEntry {
    pattern: String,
    topic: Topic,
    example: Option<String>,
}

impl Patterns {
    /// Compiles every pattern in `file`.
    fn from_file(file: PatternFile) -> Self {
        let compile = |pattern: &str| compile_pattern(pattern, &file.definitions);
        let rules = file.rules.into_iter().map(|entry| Rule {
            regex: compile(&entry.pattern),
            starts_with_subject: starts_with_subject(&entry.pattern),
            means: entry.means,
            suggests: entry.suggests,
        });
        let character_classes = file.character_classes.into_iter().map(|entry| CharacterClass {
            regex: compile(&entry.pattern),
            alphabet: entry.alphabet,
        });
        let topics = file.topics.into_iter().map(|entry| TopicPattern {
            regex: compile(&entry.pattern),
            topic: entry.topic,
            example: entry.example,
        });
        Self {
            rules: rules.collect(),
            character_classes: character_classes.collect(),
            topics: topics.collect(),
            assertion_prefix: compile("<ASSERTION_PREFIX>"),
            condition: compile("<CONDITION>"),
            description: compile("<DESCRIPTION>"),
            distributive_prefix: compile("<DISTRIBUTIVE_PREFIX>"),
            explanation: compile("<EXPLANATION>"),
            explanatory_clause: compile("<EXPLANATORY_CLAUSE>"),
            filler: compile("<FILLER>"),
            hedge: compile("<HEDGE>"),
            hypothetical_prefix: compile("<HYPOTHETICAL_PREFIX>"),
            object_prefix: compile("<OBJECT_PREFIX>"),
            query_format: compile("<QUERY_FORMAT>"),
            query_type: compile("<QUERY_TYPE>"),
            restatement: compile("<RESTATEMENT>"),
            strong_guarantee: compile("<STRONG_GUARANTEE>"),
            text_noun: compile("<TEXT_NOUN>"),
            weak_guarantee: compile("<WEAK_GUARANTEE>"),
        }
    }
}

/// Expands each `<KEY>` in `pattern` from `definitions`, recursively, and compiles it to ignore case.
fn compile_pattern(pattern: &str, definitions: &HashMap<String, String>) -> Regex {
    let mut expanded = pattern.to_owned();
    while let Some((key, definition)) =
        definitions.iter().find(|(key, _)| expanded.contains(&format!("<{key}>")))
    {
        let group = format!("(?:{})", definition.replace('\n', ""));
        expanded = expanded.replace(&format!("<{key}>"), &group);
    }
    Regex::new(&format!("(?i){expanded}")).expect("each pattern in patterns.toml should compile")
}

/// Returns whether the first definition that `pattern` refers to is `<NAME>` or `<NAMES>`.
fn starts_with_subject(pattern: &str) -> bool {
    pattern
        .trim_start_matches(|character: char| character != '<')
        .trim_start_matches("<keep>(")
        .starts_with("<NAME")
}
