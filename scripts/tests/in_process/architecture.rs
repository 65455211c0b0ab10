//! Checks the module structure of `scripts/src`: layer order, import cycles, and printing.

use crate::module_graph::ModuleGraph;
use std::fs;
use std::path::Path;
use std::sync::LazyLock;

const LAYER_TABLE_HEADER: &str = "| module | job |";
const PRINTING_MACROS: [&str; 5] = ["print", "println", "eprint", "eprintln", "dbg"];

/// The modules of the `scripts` library, parsed once for all tests.
static LIBRARY: LazyLock<ModuleGraph> = LazyLock::new(|| {
    ModuleGraph::from_crate_root(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src/lib.rs"))
});

/// Returns the layers that docs/workspace.md lists, from the highest to the lowest.
fn read_documented_layers() -> Vec<String> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs/workspace.md");
    let manual = fs::read_to_string(path).unwrap();
    let rows = manual.split_once(LAYER_TABLE_HEADER).expect("no layer table").1.lines().skip(2);
    rows.map_while(|row| Some(row.strip_prefix("| `")?.split_once('`')?.0.to_owned())).collect()
}

/// Parses a crate that consists of `files`, each a relative path and its text.
fn parse_files(files: &[(&str, &str)]) -> ModuleGraph {
    let directory = tempfile::tempdir().unwrap();
    for (path, text) in files {
        fs::write(directory.path().join(path), text).unwrap();
    }
    ModuleGraph::from_crate_root(&directory.path().join("lib.rs"))
}

/// Returns each import in `graph` whose target is in an earlier element of `layers` than its source.
fn find_upward_imports(graph: &ModuleGraph, layers: &[String]) -> Vec<String> {
    let find_layer_index =
        |module: &[String]| layers.iter().position(|layer| Some(layer) == module.first());
    let mut upward_imports = Vec::new();
    for import in graph.list_imports() {
        if let Some(source_index) = find_layer_index(&import.source)
            && find_layer_index(&import.target).is_some_and(|index| index < source_index)
        {
            let [source, target] = [import.source, import.target].map(|path| path.join("::"));
            upward_imports.push(format!("{source} -> {target}"));
        }
    }
    upward_imports
}

/// Returns each call of a printing macro in `graph` that is outside `cli`.
fn find_printing_outside_cli(graph: &ModuleGraph) -> Vec<String> {
    graph
        .iter_macro_calls()
        .filter(|(module, _)| module.first().is_none_or(|layer| layer != "cli"))
        .filter(|(_, name)| PRINTING_MACROS.contains(name))
        .map(|(module, name)| format!("{name}! in {}", module.join("::")))
        .collect()
}

#[test]
fn manual_lists_every_layer() {
    let mut layers = read_documented_layers();
    layers.sort();
    assert_eq!(layers, LIBRARY.list_top_level_modules());
}

#[test]
fn layers_import_only_lower_layers() {
    assert_eq!(find_upward_imports(&LIBRARY, &read_documented_layers()), [""; 0]);
}

#[test]
fn imports_between_files_are_acyclic() {
    assert_eq!(LIBRARY.find_import_cycles(), [""; 0]);
}

#[test]
fn only_cli_prints() {
    assert_eq!(find_printing_outside_cli(&LIBRARY), [""; 0]);
}

#[test]
fn upward_import_is_detected_in_code_but_not_in_strings() {
    let layers = ["high", "low"].map(str::to_owned);
    for (source, is_upward) in [
        ("use crate::{high::Item as Alias};", true),
        ("fn f() { super::high::g() }", true),
        ("fn f() { vec![(crate::high::g())]; }", true),
        ("const TEXT: &str = \"crate::high::Item\";", false),
    ] {
        let graph = parse_files(&[
            ("lib.rs", "mod high; mod low;"),
            ("high.rs", "use crate::low;"),
            ("low.rs", source),
        ]);
        assert_eq!(!find_upward_imports(&graph, &layers).is_empty(), is_upward, "{source}");
    }
}

#[test]
fn cycle_is_detected_through_reexports_but_not_through_tests() {
    for (source, expected) in [
        ("use super::Item;", &["a -> b -> c -> a"][..]),
        ("#[cfg(test)] mod tests { use crate::Item; }", &[]),
    ] {
        let graph = parse_files(&[
            ("lib.rs", "mod a; mod b; mod c; pub use a::Item;"),
            ("a.rs", "use super::b; pub struct Item;"),
            ("b.rs", "use crate::c;"),
            ("c.rs", source),
        ]);
        assert_eq!(graph.find_import_cycles(), expected);
    }
}

#[test]
fn printing_is_detected_in_nested_macro_calls_but_not_in_strings() {
    let graph = parse_files(&[
        ("lib.rs", "mod cli; mod util;"),
        ("cli.rs", "fn f() { println!() }"),
        ("util.rs", "fn f() { anstream::eprintln!(\"print!()\"); vec![dbg!(1)]; }"),
    ]);
    assert_eq!(find_printing_outside_cli(&graph), ["dbg! in util", "eprintln! in util"]);
}
