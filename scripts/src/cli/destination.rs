//! Delivers one problem's bundle to a file or stdout, and optionally to the clipboard.

use super::{clipboard_state, reporter};
use crate::submission::dist::BundleFiles;
use crate::submission::Bundle;
use crate::util::files;
use crate::workspace::{Language, Workspace};
use anstream::{eprintln, println};
use anyhow::{Context, Result};
use std::cell::RefCell;

/// The outputs that receive one problem's bundle.
pub struct Destination<'a> {
    pub workspace: &'a Workspace,
    pub problem_name: &'a str,
    pub language: Language,
    /// `None` if the bundle is not written to a file.
    pub files: Option<BundleFiles<'a>>,
    pub uses_stdout: bool,
    pub uses_clipboard: bool,
    /// The text that this destination has copied, so that an identical bundle is not copied again.
    pub copied_text: RefCell<Option<String>>,
}

impl Destination<'_> {
    /// Removes the bundle file, so that an old bundle cannot be submitted.
    pub fn remove_bundle(&self) -> Result<()> {
        self.files.as_ref().map_or(Ok(()), |files| files.remove_bundle(self.language))
    }

    /// Removes the problem's bundle files, in any language, that were built from older source.
    pub fn remove_stale_bundles(&self) -> Result<()> {
        self.files.as_ref().map_or(Ok(()), BundleFiles::remove_stale_bundles)
    }

    /// Writes `bundle` to each output, and prints its summary line.
    pub fn deliver_bundle(&self, bundle: &Bundle) -> Result<()> {
        let text = &bundle.text;
        let summary = format!("{} bytes, {}", text.len(), bundle.summary.join("; "));
        if self.uses_stdout {
            reporter::write_stdout(text.as_bytes())?;
        }
        match &self.files {
            Some(bundle_files) => {
                bundle_files.write_bundle(self.language, text)?;
                let path = files::display_path(&bundle_files.get_path(self.language));
                println!("wrote {path}: {summary}");
            }
            None => eprintln!("{}: {summary}", self.problem_name),
        }
        if self.uses_clipboard && self.copied_text.borrow().as_ref() != Some(text) {
            self.copied_text.replace(Some(text.clone()));
            self.copy_to_clipboard(text)?;
        }
        Ok(())
    }

    /// Prints an alarm, and removes a delivered bundle from the file and the clipboard, because it
    /// behaves differently from its crate.
    pub fn withdraw_bundle(&self) -> Result<()> {
        reporter::print_alarm("DO NOT SUBMIT that bundle: it behaves differently from its crate");
        self.remove_bundle()?;
        if self.copied_text.take().is_some() {
            clipboard_state::copy_withdrawal_notice()?;
        }
        Ok(())
    }

    /// Copies `text` to the clipboard. If that fails and `text` has no other output, prints it.
    fn copy_to_clipboard(&self, text: &str) -> Result<()> {
        let outcome = clipboard_state::copy_bundle(self.workspace, text);
        if outcome.is_err() && self.files.is_none() && !self.uses_stdout {
            reporter::write_stdout(text.as_bytes())?;
        }
        let confirmation = outcome.with_context(|| {
            let fallback = match &self.files {
                Some(bundle_files) => files::display_path(&bundle_files.get_path(self.language)),
                None => "the output".to_owned(),
            };
            format!("no clipboard is available, so copy {fallback} manually")
        })?;
        eprintln!("{confirmation}");
        Ok(())
    }
}
