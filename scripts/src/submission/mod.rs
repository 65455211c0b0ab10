//! Produces a checked bundle from a problem, for `bundle` and `check --bundle`.
//!
//! [`build_bundle`] takes a problem's build context and [`BundleOptions`], and returns a [`Bundle`].
//!
//! | module | job |
//! | --- | --- |
//! | `pipeline` | the stages of a Rust bundle: link, prune, compile, test, verify |
//! | `draft` | the prune stage |
//! | `compiler` | the judge's compiler, and its comparison of pruned and unpruned programs |
//! | `testing` | the test stage |
//! | `compat` | checks for code that compiles locally but fails on the judge |
//! | `javascript` | the pipeline for a judge that does not accept Rust |
//! | `overridable_errors` | the errors that `--force` overrides |
//! | `probe` | the pre-submission probe |
//! | `dist` | the bundle files on disk |

pub mod compat;
mod compiler;
pub mod dist;
mod draft;
mod javascript;
mod options;
mod overridable_errors;
mod pipeline;
pub mod probe;
mod testing;

use crate::grading::context::BuildContext;
use crate::workspace::Language;
use anyhow::Result;
pub use javascript::NodeRunner;
pub use options::{Bundle, BundleOptions, EarlyDelivery, LibraryFormat};
pub use overridable_errors::{ForceMode, OverridableErrors};

/// Bundles the problem of `context` in its judge's language, with the checks that `options` select.
/// It first updates the problem's unedited snippet copies on disk. The bundle is returned, not
/// written.
pub fn build_bundle(context: &BuildContext, options: &BundleOptions) -> Result<Bundle> {
    context.refresh_sources()?;
    match context.profile().language {
        Language::Rust => pipeline::build_rust_bundle(context, options),
        Language::JavaScript => javascript::build_javascript_bundle(context, options),
    }
}
