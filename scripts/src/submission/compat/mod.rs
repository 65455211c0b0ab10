//! Finds code that works locally, but would not compile or would behave differently on the judge.
//!
//! - `msrv` finds Rust features that are newer than the judge's compiler.
//! - `windows` finds code that requires Unix.
//! - `edition` finds code whose behaviour depends on the edition in which it is compiled.

pub mod edition;
mod msrv;
mod windows;

use crate::syntax::{MappedSource, Tokens};
use crate::toolchain::{Rustc, RustcOptions};
use crate::workspace::JudgeProfile;
use anyhow::Result;
use msrv::{parse_minor_version, FeatureUse, MsrvCheck};

/// The result of [`check_compatibility`].
#[derive(Default)]
pub struct Compatibility {
    /// Error messages, each starting with its source location.
    pub errors: Vec<String>,
    /// Phrases for the summary, each of which completes "not checked …".
    pub omitted_checks: Vec<String>,
}

/// Checks the bundle `source`, which compiles with `rustc` and `options`, against the judge
/// `profile`. Reports one use of Unix-only code if the judge runs Windows, and one too-new feature
/// if `rustc` is newer than the judge's compiler. If the versions differ, the result also lists the
/// omitted checks.
pub fn check_compatibility(
    source: &MappedSource,
    profile: &JudgeProfile,
    rustc: &Rustc,
    options: &RustcOptions,
) -> Result<Compatibility> {
    let tokens = &Tokens::new(&source.text, "the bundle")?;
    let judge_name = &profile.name;
    let mut result = Compatibility::default();
    if profile.windows
        && let Some(dependency) = windows::find_unix_dependency(source, tokens, rustc, options)?
    {
        let location = source.format_location(dependency.offset);
        let explanation = dependency.explanation;
        result.errors.push(format!("{location}: {judge_name} runs Windows, {explanation}"));
    }
    let Some(version) = profile.rustc.as_ref().filter(|version| !rustc.is_version(version)) else {
        return Ok(result);
    };
    result.omitted_checks.push(format!("with the judge's {version}"));
    if let Some(judge_minor) = parse_minor_version(version)
        && parse_minor_version(&rustc.version) >= Some(judge_minor)
    {
        let report = MsrvCheck { source, tokens, rustc, options, judge_minor }.run()?;
        result.omitted_checks.extend(report.omitted_checks);
        if let Some(FeatureUse { offset, description, since_minor }) = report.violation {
            let location = source.format_location(offset);
            let required_compiler =
                since_minor.map_or("a newer rustc".to_owned(), |minor| format!("rustc 1.{minor}"));
            result.errors.push(format!(
                "{location}: {description} needs {required_compiler}, and {judge_name} has {version}; \
                 `rustup toolchain install {version}` lets its own compiler decide"
            ));
        }
    }
    Ok(result)
}
