//! Finds uses of trait implementations that std gained after the judge's version.
//!
//! The compiler tracks no stability for implementations, so this matches calls in the bundle's
//! unoptimized MIR. The input is an `MsrvCheck`; each `FeatureUse` points at the calling function.
//! Invariant: MIR's format is unstable, so a change to it can only hide a use, which fails a test.

use super::{FeatureUse, MsrvCheck};
use anyhow::Result;
use regex_lite::Regex;

struct TraitImpl {
    description: &'static str,
    since_minor: u32,
    /// MIR is emitted only if the bundle contains one of these identifiers.
    identifiers: &'static [&'static str],
    /// Tokens with which the same MIR may come from code that older compilers accept.
    ambiguous_tokens: Option<[&'static str; 2]>,
    /// A regular expression for the call, with std's module paths removed.
    call_pattern: &'static str,
}

const TRAIT_IMPLS: &[TraitImpl] = &[
    TraitImpl {
        description: "`Sum` or `Product` for `Saturating`",
        since_minor: 91,
        identifiers: &["Saturating"],
        ambiguous_tokens: Some(["struct", "Saturating"]),
        call_pattern: r"as Iterator>::(sum|product)::<Saturating<",
    },
    TraitImpl {
        description: "`TryFrom<char>` for `usize`",
        since_minor: 94,
        identifiers: &["try_from", "try_into"],
        ambiguous_tokens: None,
        call_pattern: r"<usize as TryFrom<char>>|<char as TryInto<usize>>",
    },
    TraitImpl {
        description: "`TryFrom` of an integer for `bool`",
        since_minor: 95,
        identifiers: &["try_from", "try_into"],
        ambiguous_tokens: None,
        call_pattern: r"<bool as TryFrom<[iu]\d+>>|<[iu]\d+ as TryInto<bool>>",
    },
    TraitImpl {
        description: "`IntoIterator` for a boxed array",
        since_minor: 99,
        identifiers: &["Box"],
        // Older compilers resolve the method call through auto-deref.
        ambiguous_tokens: Some([".", "into_iter"]),
        call_pattern: r"= <(&|&mut )?Box<\[.*; \w+\]> as IntoIterator>::into_iter\(",
    },
];

/// Returns the first use of each entry of `TRAIT_IMPLS` that the judge's std lacks, located at the
/// calling function. It compiles the bundle to MIR and searches that, but skips an entry whose
/// `identifiers` are absent or whose `ambiguous_tokens` are present.
pub fn find_feature_uses(check: &MsrvCheck) -> Result<Vec<FeatureUse>> {
    let contains_tokens = |pattern: &[&str]| check.tokens.find_sequence(pattern).next().is_some();
    let candidates: Vec<&TraitImpl> = TRAIT_IMPLS
        .iter()
        .filter(|entry| entry.since_minor > check.judge_minor)
        .filter(|entry| entry.identifiers.iter().any(|name| contains_tokens(&[name])))
        .filter(|entry| !entry.ambiguous_tokens.is_some_and(|pattern| contains_tokens(&pattern)))
        .collect();
    if candidates.is_empty() {
        return Ok(Vec::new());
    }
    let mir = check.rustc.emit_mir(check.source, check.options)?;
    let mir = Regex::new(r"\b(std|core|alloc)::(convert|iter|num|boxed)::")?.replace_all(&mir, "");
    let function_header = Regex::new(r"(?m)^fn .*?(\w+)(::\{closure#\d+\})*\(")?;
    let mut uses = Vec::new();
    for entry in candidates {
        let Some(call) = Regex::new(entry.call_pattern)?.find(&mir) else { continue };
        let Some(header) = function_header.captures_iter(&mir[..call.start()]).last() else {
            continue;
        };
        let function_name = &header[1];
        let definition = check.tokens.find_sequence(&["fn", function_name]).next();
        uses.push(FeatureUse {
            offset: definition.map_or(0, |keyword| keyword.byte_range().start),
            description: format!("in `{function_name}`, {}", entry.description),
            since_minor: Some(entry.since_minor),
        });
    }
    Ok(uses)
}
