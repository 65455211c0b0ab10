//! Runs the bundling pipeline on a [`Fixture`], and asserts on its result.

use super::fixture::{get_rustc_path, open_workspace, Fixture};
use crate::diagnostics::capture_diagnostics;
use anyhow::Result;
use scripts::grading::context::BuildContext;
use scripts::grading::suite::{SuiteEvent, SuiteObserver, TestOutcome, TestSuite};
use scripts::submission::{build_bundle, Bundle, BundleOptions, ForceMode, LibraryFormat};
use scripts::util::diagnostics::Diagnostic;
use scripts::util::error::Error;
use scripts::util::files::display_path;
use scripts::workspace::{JudgeProfile, Problem};

/// A builder for one run of the pipeline. By default it denies warnings, compiles without
/// optimization, and runs the sample.
#[must_use]
pub struct BundleRequest<'a> {
    fixture: &'a Fixture,
    judge: Option<&'a str>,
    is_optimized: bool,
    options: BundleOptions<'a>,
}

/// The result of a [`BundleRequest`]. Paths in its messages are relative to the fixture.
pub struct BundleOutcome {
    pub result: Result<Bundle, Error>,
    /// Each note, followed by a newline.
    pub notes: String,
    /// Each error that was overridden, followed by a newline.
    pub overridden_errors: String,
}

impl Fixture {
    /// Returns a request to bundle `p` with the default options.
    pub fn bundle(&self) -> BundleRequest<'_> {
        let test_suite = TestSuite {
            tests_directory: None,
            selected_test: None,
            job_count: 1,
            bundle_source: None,
            observer: &FailurePrinter,
        };
        let options = BundleOptions {
            rustc_path: Some(get_rustc_path()),
            library_format: LibraryFormat::Pruned,
            verify: true,
            debug: false,
            deny_warnings: true,
            force_mode: ForceMode::SuggestOption,
            test_suite: Some(test_suite),
            early_delivery: None,
        };
        BundleRequest { fixture: self, judge: None, is_optimized: false, options }
    }
}

impl<'a> BundleRequest<'a> {
    /// Selects the judge's profile, as `--for` does.
    pub fn for_judge(self, judge: &'a str) -> Self {
        Self { judge: Some(judge), ..self }
    }

    /// Selects the format of library code, as `--whole` and `--minify` do.
    pub fn with_format(mut self, format: LibraryFormat) -> Self {
        self.options.library_format = format;
        self
    }

    /// Selects the compiler, as `--rustc` does.
    #[cfg(unix)]
    pub fn with_rustc(mut self, path: &'a std::path::Path) -> Self {
        self.options.rustc_path = Some(path);
        self
    }

    /// Compiles at the judge's optimization level.
    pub fn enable_optimization(self) -> Self {
        Self { is_optimized: true, ..self }
    }

    /// Accepts a bundle that compiles with warnings.
    pub fn allow_warnings(mut self) -> Self {
        self.options.deny_warnings = false;
        self
    }

    /// Skips compilation, as `--no-verify` does.
    pub fn skip_verification(mut self) -> Self {
        self.options.verify = false;
        self
    }

    /// Overrides errors, as `--force` does.
    pub fn override_errors(mut self) -> Self {
        self.options.force_mode = ForceMode::Enabled;
        self
    }

    /// Loads the problem and runs the pipeline.
    pub fn run(self) -> BundleOutcome {
        scripts::process::supervisor::EXECUTABLE.get_or_init(|| env!("CARGO_BIN_EXE_judge").into());
        let workspace = open_workspace(&self.fixture.root);
        let mut profile = match self.judge {
            Some(name) => JudgeProfile::from_name(&workspace, name).unwrap(),
            None => JudgeProfile::default(),
        };
        if !self.is_optimized {
            let flags = ["-Copt-level=0", "-Cdebug-assertions=no", "-Ccodegen-units=1"];
            profile.flags.extend(flags.map(String::from));
        }
        let entry = workspace.create_entry(workspace.root.join("p"));
        let problem = Problem::load_for_build(&workspace, &entry, Some(&profile)).unwrap();
        let context = BuildContext::new(&problem).unwrap();
        let (result, diagnostics) = capture_diagnostics(|| build_bundle(&context, &self.options));

        let root_prefix = display_path(&workspace.root) + "/";
        let strip_root = |message: String| message.replace(&root_prefix, "");
        let result = result.map_err(|error| match Error::from_anyhow(&error) {
            Error::CheckFailed(message) => Error::CheckFailed(strip_root(message)),
            other => other,
        });
        let (mut notes, mut overridden_errors) = (String::new(), String::new());
        for diagnostic in diagnostics {
            match diagnostic {
                Diagnostic::Note(message) => notes += &strip_root(message + "\n"),
                Diagnostic::OverriddenError(message) => {
                    overridden_errors += &strip_root(message + "\n");
                }
                Diagnostic::Warning(_) | Diagnostic::CompilerOutput(_) => {}
            }
        }
        BundleOutcome { result, notes, overridden_errors }
    }

    /// Asserts that the bundle is accepted without a note, so without a pruning fallback. Returns it.
    #[track_caller]
    pub fn assert_accepted(self) -> Bundle {
        let outcome = self.run();
        assert_eq!(outcome.notes, "");
        outcome.result.unwrap_or_else(|error| panic!("{error}"))
    }

    /// Asserts that the bundle fails a check, which is exit status 1. Returns the error message.
    #[track_caller]
    pub fn assert_rejected(self) -> String {
        match self.run().result {
            Err(Error::CheckFailed(message)) => message,
            Err(error) => panic!("expected a failed check, found {error:?}"),
            Ok(bundle) => panic!("expected a failed check, found the bundle\n{}", bundle.text),
        }
    }
}

/// Prints the diff or the error of a failed sample, for the report of a failed test.
struct FailurePrinter;

impl SuiteObserver for FailurePrinter {
    fn handle_event(&self, _: &TestSuite, _: &Problem, event: SuiteEvent) -> Result<()> {
        if let SuiteEvent::TestFinished { outcome: TestOutcome::Graded(result), .. } = event
            && result.verdict.is_failure()
        {
            eprintln!("{}", result.detail);
        }
        Ok(())
    }
}
