//! Tests of the edits for a library in which only the feature `on` is enabled.

use super::{find_edits, Change, ModuleFile};
use crate::syntax::cfg::{CfgScope, CfgSet};
use crate::syntax::{MappedSource, Tokens};

/// Applies the edits of `source`, writing a placeholder for each change that needs the inliner.
fn apply_edits(source: &str) -> Option<String> {
    let enabled = ["feature=\"on\"".to_owned()].into();
    let cfg_set = CfgSet { enabled, scope: CfgScope::OwnLibrary, ..CfgSet::default() };
    let file = ModuleFile::from_root_path("lib.rs".into());
    let mut replacements = Vec::new();
    for edit in find_edits(&Tokens::new(source, "").unwrap(), &file, &cfg_set)? {
        let text = match edit.change {
            Change::Replace(text) => text,
            Change::InlineModule(module) => {
                format!(" <{}>", module.candidates[0].path.display()).replace('\\', "/")
            }
            Change::IncludeLiteral { path, .. } | Change::IncludeSource(path) => {
                format!("<{path}>")
            }
            Change::ExpandVariable(name) => format!("<{name}>"),
            Change::Reject(_) => "<rejected>".to_owned(),
            Change::DefineMacro(_) => continue,
        };
        replacements.push((edit.range, text));
    }
    Some(MappedSource::from_file_text(source.to_owned(), "").with_replacements(replacements).text)
}

/// Asserts that each source in `cases` is edited to the expected text.
fn assert_edits(cases: &[(&str, &str)]) {
    for (source, expected) in cases {
        assert_eq!(apply_edits(source).unwrap(), *expected);
    }
}

#[test]
fn false_inner_cfg_disables_the_file() {
    assert_eq!(apply_edits("#![cfg(test)] fn f() {}"), None);
}

#[test]
fn decided_attributes_are_resolved() {
    assert_edits(&[
        ("/// Doc.\n#[cfg(test)]\nfn f() {}\nfn g() {}", "fn g() {}"),
        ("#[cfg(feature = \"on\")]\nfn f() {}", "fn f() {}"),
        ("#[cfg_attr(not(test), inline, deny(x))]fn f() {}", "#[inline] fn f() {}"),
        ("#[cfg(all(unix, feature = \"on\"))] fn f() {}", "#[cfg(all(unix, all()))] fn f() {}"),
    ]);
}

#[test]
fn module_files_follow_inline_modules_and_path_attributes() {
    assert_edits(&[
        ("mod a { mod r#b; }", "mod a { mod r#b <a/b.rs> }"),
        ("#[path = \"x.rs\"]\nmod a;", "mod a <x.rs>"),
        ("#[cfg_attr(unix, path = \"x.rs\")] mod a;", "<rejected>"),
    ]);
}

#[test]
fn builtin_macros_are_expanded_unless_shadowed_or_stringified() {
    assert_edits(&[
        ("::std::include_str!(\"a\"); env!(\"B\");", "<a>; <B>;"),
        ("{ macro_rules! env {} env!(\"B\") }", "{ macro_rules! env {} env!(\"B\") }"),
        ("stringify!(env!(\"B\"))", "stringify!(env!(\"B\"))"),
    ]);
}
