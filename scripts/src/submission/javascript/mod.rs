//! Builds a JavaScript bundle, for a judge that does not accept Rust.
//!
//! `wasm` compiles the function `solution` to WebAssembly, `wrapper` embeds that module in a
//! JavaScript function, and `node` runs the tests through the result.

mod node;
mod wasm;
mod wrapper;

use super::options::{Bundle, BundleOptions};
use super::overridable_errors::OverridableErrors;
use super::testing;
use crate::grading::context::BuildContext;
use crate::grading::solution_builds::SolutionBuilds;
use crate::toolchain::Rustc;
use anyhow::Result;
pub use node::NodeRunner;

/// Builds the JavaScript bundle of the problem of `context`, and tests it as `options` specify.
/// Fails if it exceeds the judge's size limit, or if a test fails and that is not overridden.
pub fn build_javascript_bundle(context: &BuildContext, options: &BundleOptions) -> Result<Bundle> {
    let profile = context.profile();
    let rustc = Rustc::for_judge(profile, options.rustc_path)?;
    let text = wasm::compile_to_javascript(context, profile, &rustc)?;
    profile.check_size(&text)?;
    if !options.verify {
        return Ok(Bundle { text, summary: vec!["not checked".to_owned()] });
    }
    let mut toolchain_clause = format!("built with rustc {}", rustc.version);
    let mut errors = OverridableErrors::new(options.force_mode);
    let report = testing::run_test_stage(options, &mut errors, |suite| {
        let node = NodeRunner::new(context, &text, &rustc)?;
        let mut builds = SolutionBuilds::new(context, node.recorder.clone())?;
        builds.javascript = Some(&node);
        let report = testing::test_bundle(options, suite, &builds, &node.recorder_source)?;
        toolchain_clause += &format!(", checked on Node {}", node.version);
        Ok(report)
    })?;
    let mut summary = vec![toolchain_clause];
    summary.extend(report.summary);
    summary.extend(errors.format_summary());
    Ok(Bundle { text, summary })
}
