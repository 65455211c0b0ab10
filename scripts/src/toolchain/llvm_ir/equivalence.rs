//! Decides whether two modules of unoptimized LLVM IR are the same program.
//!
//! They are if their entry points have equal text and refer, in order, to symbols that are
//! recursively equal. Mangled names are ignored, because their hashes and disambiguators change
//! when an unused item is removed. The caller must keep lines and columns equal in both sources,
//! because panic locations contain them.

use super::Module;
use fnv::FnvHashSet;
use std::collections::BTreeSet;

impl Module {
    /// Returns the path of a function whose code or referenced data differs in `other`, or `None`
    /// if the modules are equivalent.
    pub fn find_difference(&self, other: &Self) -> Option<String> {
        let entries: BTreeSet<&str> =
            self.list_entry_points().chain(other.list_entry_points()).collect();
        let mut pending: Vec<_> = entries.into_iter().map(|entry| (entry, entry, entry)).collect();
        let mut visited = FnvHashSet::default();
        while let Some((left, right, caller)) = pending.pop() {
            match (self.definitions.get(left), other.definitions.get(right)) {
                _ if !visited.insert((left, right)) => {}
                // The same external symbol.
                (None, None) if left == right => {}
                (Some(left), Some(right)) if left.normalized_text == right.normalized_text => {
                    let caller = if left.path.is_empty() { caller } else { &left.path };
                    let pairs = left.references.iter().zip(&right.references);
                    pending
                        .extend(pairs.map(|(left, right)| (left.as_str(), right.as_str(), caller)));
                }
                (left, _) => {
                    let path = left.map(|left| left.path.as_str()).filter(|path| !path.is_empty());
                    return Some(path.unwrap_or(caller).to_owned());
                }
            }
        }
        None
    }

    /// Returns the symbols of `main`, the global allocator, `#[no_mangle]` items and the list of
    /// `#[used]` items.
    fn list_entry_points(&self) -> impl Iterator<Item = &str> {
        self.definitions.iter().filter_map(|(symbol, definition)| {
            let text = &definition.normalized_text;
            // The prefixes of legacy and v0 mangling.
            let is_mangled = symbol.starts_with("_ZN") || symbol.starts_with("_R");
            // The allocator's functions are in a crate named `__rustc`. The self-test covers this.
            let is_entry_point = symbol.contains("7___rustc")
                || text.contains(" section \"")
                || !is_mangled && !text.starts_with("@ = private");
            is_entry_point.then_some(symbol.as_str())
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PROGRAM: &str = r#"@alloc_1 = private constant [3 x i8] c"a;@"
@_ZN4idle17h1E = internal global i8 1
; bundle::show
; Function Attrs: uwtable
define internal void @_ZN4show17h1E() #1 {
  call void @puts(ptr @alloc_1), !dbg !7 ; a comment
}
define i32 @main() {
  call void @_ZN4show17h1E()
}
"#;

    #[test]
    fn compares_reachable_definitions_and_ignores_symbol_names() {
        let difference = |from, to| {
            Module::parse(PROGRAM).find_difference(&Module::parse(&PROGRAM.replace(from, to)))
        };
        for (from, to) in [
            ("h1E", "h2E"),
            ("#1", "#2"),
            ("!7", "!8"),
            ("a comment", "@x"),
            ("i8 1", "i8 2"),
            ("alloc_1", "alloc_2"),
        ] {
            assert_eq!(difference(from, to), None, "{to}");
        }
        for (from, to) in
            [("a;@", "a;b"), ("@puts", "@putz"), ("call void @puts", "tail call void @puts")]
        {
            assert_eq!(difference(from, to).as_deref(), Some("bundle::show"), "{to}");
        }
        assert!(difference("_ZN4idle17h1E", "exported").is_some());
        assert!(difference("_ZN4idle17h1E", "_RNvCs1_7___rustc12___rust_alloc").is_some());
        assert_eq!(difference("_ZN4idle17h1E", "_ZN27__rust_std_internal_init_fn17h1E"), None);
    }
}
