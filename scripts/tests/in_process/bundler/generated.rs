//! Randomly generated libraries, with Cargo's build as the oracle.
//!
//! The LLVM IR comparison cannot detect a linking error, because both of its inputs are linked.

use super::fixture::{Fixture, SAMPLE_OUTPUT};
use scripts::submission::LibraryFormat;

const BASE_LIBRARY: &str = "pub fn value() -> u32 { 7 }
    #[macro_export] macro_rules! twice { ($n:expr) => { $n * 2 + $crate::value() } }";

/// Items of the problem that have the same names as items of the libraries.
const CONFLICTING_ITEMS: &str = "macro_rules! vec { ($n:expr) => { [9] } }
    macro_rules! pick { () => { 9 } }
    mod base { pub fn value() -> u32 { 9 } }";

/// The items of every module, so that most names are defined more than once.
const COMMON_ITEMS: &str =
    "pub struct Item; impl Item { pub fn id(&self) -> u32 { N } } pub fn value() -> u32 { N }";

/// Optional items of a module, each with an expression that uses them. `N` is the module's index,
/// and `P` is the path of an earlier module.
const FRAGMENTS: [(&str, &str); 14] = [
    ("use P::*; pub fn own_N() -> u32 { value() }", "own_N()"),
    ("use P::{self as earlier, Item as Other};", "earlier::value() + Other.id()"),
    ("impl Drop for Item { fn drop(&mut self) { println!(\"drop N\") } }", "Item.id()"),
    ("pub trait Id { fn id(&self) -> u32 { 100 + N } } impl<T> Id for T {}", "Item.id() + ().id()"),
    ("macro_rules! pick { () => { N }; ($($all:expr),+) => { 0 $(+ $all)+ } }", "pick!() + pick!(1, value())"),
    ("#[macro_export] macro_rules! out_N { ($n:expr) => { $crate::mN::value() * $n } }", "crate::out_N!(3)"),
    ("macro_rules! define { ($t:ident $n:literal) => { pub struct $t; impl $t { pub fn id(&self) -> u32 { $n } } } } define!(Defined N); define!(Unused 0);", "Defined.id()"),
    ("type Alias = Item; impl std::ops::Mul<u8> for Alias { type Output = u32; fn mul(self, _: u8) -> u32 { N } }", "Item * 1"),
    ("mod base { pub fn value() -> u32 { 50 + N } }", "base::value() + ::base::value()"),
    ("pub use ::base::{self as low, twice};", "twice!(low::value())"),
    ("macro_rules! format { () => { N } }", "format!()"),
    ("fn never() { impl From<Item> for u32 { fn from(_: Item) -> u32 { N } } }", "u32::from(Item)"),
    ("pub(crate) static COST: u32 = if cfg!(feature = \"on\") { N } else { 0 };", "crate::mN::COST"),
    ("fn inner() -> u32 { use P::value; fn vec() -> u32 { 2 } value() + vec() + vec![1][0] }", "inner()"),
];

/// Returns the source of a random library and of a program that prints values from some of its modules.
fn generate_sources(seed: u64) -> (String, String) {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut library = format!("pub mod m0 {{ {} }}\n", COMMON_ITEMS.replace('N', "1"));
    let mut calls = String::new();
    for index in 1..16 {
        let (items, terms): (Vec<_>, Vec<_>) =
            random.choose_multiple(FRAGMENTS, 4).into_iter().unzip();
        let (items, sum) = (items.join("\n"), terms.join(" + "));
        let module =
            format!("pub mod mN {{ {COMMON_ITEMS}\n{items}\npub fn sum() -> u32 {{ {sum} }} }}\n");
        let parent = ["crate", "super"][random.usize(..2)];
        let import = format!("use {parent}::m{}", random.usize(..index));
        library += &module.replace("use P", &import).replace('N', &index.to_string());
        if random.bool() {
            calls += &format!("algo::m{index}::sum(), ");
        }
    }
    let values = format!("[vec![0][0], pick!(), base::value(), {calls}]");
    (library, format!("{CONFLICTING_ITEMS}\nfn main() {{ println!(\"{{:?}}\", {values}) }}"))
}

#[test]
fn bundle_of_generated_library_matches_crate() {
    let fixture = Fixture::with_library("", "");
    let tables = "[features]\ndefault = ['on']\non = []\n[dependencies]\nbase.path = '../base'";
    fixture.write_manifest("algo", "2021", tables);
    fixture.write_manifest("base", "2018", "");
    fixture.write_file("base/src/lib.rs", BASE_LIBRARY);
    for (seed, judge, format) in [
        (0, "cses", LibraryFormat::Pruned),
        (1, "library-checker", LibraryFormat::Pruned),
        (2, "cses", LibraryFormat::Minified),
        (3, "library-checker", LibraryFormat::Minified),
    ] {
        let (library, main) = generate_sources(seed);
        fixture.write_file("algo/src/lib.rs", &library);
        fixture.write_file("p/src/main.rs", &main);
        fixture.write_file(SAMPLE_OUTPUT, &fixture.run_crate());
        // A pruning fallback is allowed, because one fragment has an impl inside a function.
        let outcome = fixture.bundle().for_judge(judge).with_format(format).run();
        assert_eq!(outcome.result.err(), None, "seed {seed}");
    }
}
