//! Crates from the registry. Cargo's build of each program is the oracle for its bundle's output.

use crate::support::*;

/// For each module of ac-library-rs, expressions that use it.
const AC_LIBRARY_EXPRESSIONS: [&str; 12] = [
    "convolution::<Mod998244353>(&[1.into(), 2.into()], &[3.into(); 70]), convolution_i64(&[-5; 70], &[1 << 40; 70])[9]",
    "{ let mut sets = Dsu::new(4); sets.merge(0, 2); (sets.same(2, 0), sets.size(0), sets.groups()) }",
    "{ let mut tree = FenwickTree::new(5, 0_i64); tree.add(2, 7); tree.sum(1..=2) }",
    "{ struct Add; impl MapMonoid for Add { type M = Max<i32>; type F = i32; fn identity_map() -> i32 { 0 }
           fn mapping(f: &i32, x: &i32) -> i32 { f + x } fn composition(f: &i32, g: &i32) -> i32 { f + g } }
       let mut tree = LazySegtree::<Add>::from(vec![1, 5, 2]); tree.apply_range(2.., 9); (tree.prod(..2), tree.all_prod()) }",
    "pow_mod(2, 99, 7), inv_mod(3, 11), crt(&[2, 3], &[3, 5]), floor_sum(9, 4, 3, 2)",
    "{ let mut graph = MfGraph::new(3); graph.add_edge(0, 1, 5); graph.add_edge(1, 2, 3); (graph.flow(0, 2), graph.min_cut(0)) }",
    "{ let mut graph = MinCostFlowGraph::new(3); graph.add_edge(0, 1, 5, 2); graph.add_edge(1, 2, 3, 4); graph.slope(0, 2, 9) }",
    "{ ModInt::set_modulus(13); (ModInt::new(-4) / 3 + 1).pow(5) }, [ModInt1000000007::new(1 << 30); 3].iter().product::<ModInt1000000007>()",
    "{ let mut graph = SccGraph::new(3); graph.add_edge(0, 1); graph.add_edge(1, 0); graph.scc() }",
    "{ let mut tree = Segtree::<Additive<u64>>::from(vec![1, 2, 3]); tree.set(0, 4); (tree.prod(0..2), tree.max_right(0, |&sum| sum < 7)) }",
    "suffix_array(\"banana\"), lcp_array(\"aab\", &suffix_array(\"aab\")), z_algorithm(\"aabaa\")",
    "{ let mut sat = TwoSat::new(2); sat.add_clause(0, true, 1, false); (sat.satisfiable(), sat.answer().to_vec()) }",
];

/// Each case has a dependency, the imports of a program, and the expressions that it prints.
const CRATE_CASES: [(&str, &str, &str); 17] = [
    ("itertools = '0.14'", "use itertools::{iproduct, izip, Itertools};", "(1..4).permutations(2).map(|p| p.iter().join(\"\")).sorted().dedup().collect_vec(), iproduct!(0..2, 0..2).count(), izip!(0..2, 1.., 2..).last(), (0..5).tuple_windows::<(_, _)>().last()"),
    ("fixedbitset = '0.5'", "use fixedbitset::FixedBitSet;", "{ let mut set = FixedBitSet::with_capacity(300); set.insert_range(70..200); (&set & &set).ones().count() }"),
    ("rustc-hash = '2'", "use rustc_hash::FxHashMap;", "(0..9).map(|n| (n.to_string(), n)).collect::<FxHashMap<_, _>>()"),
    ("proconio = { version = '0.5', features = ['derive'] }", "use proconio::{input, marker::Usize1};", "{ input! { a: [Usize1; 1] } a }"),
    ("num-integer = '0.1'", "use num_integer::{Integer, Roots};", "12_u64.lcm(&18), 99_i64.sqrt(), 7.extended_gcd(&5).x"),
    ("num-bigint = '0.4'", "use num_bigint::BigInt;", "(BigInt::from(7).pow(50) / 3_u8 - 1_u8).to_string()"),
    ("num = '0.4'", "use num::{rational::Ratio, Complex};", "Ratio::new(2, 6) + 1, Complex::new(1, 2) * Complex::i()"),
    ("superslice = '1'", "use superslice::*;", "[1, 3, 3, 5].upper_bound(&3), [1, 2].next_permutation()"),
    ("maplit = '1'", "#[macro_use] extern crate maplit;", "btreemap! { 1 => hashset! { 2 } }"),
    ("lazy_static = '1'", "lazy_static::lazy_static! { static ref ALL: Vec<u8> = vec![1]; }", "ALL.len()"),
    ("smallvec = '1'", "use smallvec::{smallvec, SmallVec};", "{ let mut list: SmallVec<[u8; 2]> = smallvec![1, 2]; list.push(3); list }"),
    ("indexmap = '2'", "use indexmap::IndexSet;", "[3, 1, 3].into_iter().collect::<IndexSet<u8>>()"),
    ("ordered-float = '5'", "use ordered_float::OrderedFloat;", "[0.5, 2.0].map(OrderedFloat).iter().max()"),
    ("petgraph = '0.8'", "use petgraph::{algo::dijkstra, graph::UnGraph};", "dijkstra(&UnGraph::<(), u8>::from_edges([(0, 1, 4), (1, 2, 5)]), 0.into(), None, |edge| *edge.weight())[&petgraph::graph::NodeIndex::new(2)]"),
    ("rand = { version = '0.8', default-features = false, features = ['small_rng'] }", "use rand::prelude::*;", "SmallRng::seed_from_u64(1).gen_range(0..1000)"),
    ("ascii = '1'", "use ascii::AsciiString;", "AsciiString::from_ascii(\"ab\").unwrap().len()"),
    ("bitset-fixed = '0.1'", "use bitset_fixed::BitSet;", "{ let mut set = BitSet::new(99); set.set(3, true); (&set << 70).count_ones() }"),
];

/// Returns a program with `imports` that prints the comma-separated `expressions`.
fn format_program(imports: &str, expressions: &str) -> String {
    format!("{imports}\nfn main() {{ println!(\"{{:?}}\", ({expressions},)); }}\n")
}

#[test]
#[ignore = "needs the registry"]
fn each_ac_library_module_is_bundled() {
    let workspace = TestWorkspace::with_program("");
    workspace.add_dependencies("p", "ac-library-rs = '0.2'");
    for (expressions, judge) in
        AC_LIBRARY_EXPRESSIONS.iter().zip(["codeforces", "library-checker"].iter().cycle())
    {
        workspace.write_file("p/src/main.rs", format_program("use ac_library::*;", expressions));
        assert!(workspace
            .bundle_without_fallback(&["--for", judge])
            .contains("// ac-library-rs 0.2.0, CC0-1.0."));
    }
    let expressions = [
        AC_LIBRARY_EXPRESSIONS[1],
        AC_LIBRARY_EXPRESSIONS[9],
        "ModInt998244353::new(2).pow(99) * 3 + 1",
    ]
    .join(", ");
    workspace.write_file(
        "p/src/main.rs",
        format_program("use ac_library::{Additive, Dsu, ModInt998244353, Segtree};", &expressions),
    );
    let byte_count = workspace.bundle_without_fallback(&["--for", "codeforces"]).len();
    assert!(byte_count <= 32_000, "{byte_count}");
}

#[test]
#[ignore = "needs the registry"]
fn popular_crates_are_bundled() {
    let workspace = TestWorkspace::with_program("");
    // The newest release of a crate may require a newer compiler than the one under test.
    let resolver_config = "[resolver]\nincompatible-rust-versions = 'fallback'\n";
    workspace.write_file(".cargo/config.toml", resolver_config);
    let manifest = workspace.read_file("p/Cargo.toml").replace("2021", "2024");
    for (dependency, imports, expressions) in CRATE_CASES {
        workspace.write_file("p/Cargo.toml", &manifest);
        workspace.add_dependencies("p", dependency);
        workspace.write_file("p/src/main.rs", format_program(imports, expressions));
        workspace.bundle_without_fallback(&["--for", "library-checker"]);
    }
}

#[test]
#[ignore = "needs the registry"]
fn supplied_crate_is_not_inlined_and_has_judge_version() {
    let main = "use proconio::{fastout, input};\n#[fastout]\nfn main() {\n    input! { n: u8 }\n    println!(\"{n}\");\n}\n";
    let workspace = TestWorkspace::with_program(main);
    workspace.add_dependencies(
        "p",
        "proconio = { version = '0.4', features = ['derive'] }\nitertools = '0.10'",
    );
    assert_eq!(workspace.bundle_without_fallback(&["--for", "atcoder"]), main);
    // itertools 0.10 has this type, and the judge's version does not.
    workspace.write_file(
        "p/src/main.rs",
        "fn main() { println!(\"1\") }\npub type Old = itertools::structs::Step<()>;",
    );
    workspace.run_judge(&["check", "p"]).assert_status(0);
    workspace
        .run_judge(&["bundle", "p", "--for", "atcoder"])
        .assert_status(1)
        .assert_contains("main.rs:2:")
        .assert_contains("Step");
}

/// Bundles `main` for AtCoder with the compiler under test. Asserts that no crate is inlined.
#[track_caller]
fn assert_bundles_with_supplied_crates(dependencies: &str, main: &str) {
    let workspace = TestWorkspace::with_program(main);
    workspace.add_dependencies("p", dependencies);
    assert_eq!(workspace.bundle_without_fallback(&["--for", "atcoder"]), main);
}

#[test]
#[ignore = "needs the registry"]
fn supplied_proconio_finds_its_procedural_macros() {
    assert_bundles_with_supplied_crates(
        "proconio = { version = '0.5', features = ['derive'] }",
        "#[proconio::derive_readable]\nstruct Node(u8);\n#[proconio::fastout]\nfn main() {\n    proconio::input! { node: Node }\n    println!(\"{}\", node.0);\n}\n",
    );
}

#[test]
#[ignore = "needs the registry"]
fn supplied_itertools_and_num_find_their_dependencies() {
    assert_bundles_with_supplied_crates(
        "itertools = '0.14'\nnum = '0.4'",
        &format_program(
            "use itertools::Itertools;",
            "[3, 1].iter().sorted().join(\" \"), num::BigInt::from(7).pow(30), num::integer::gcd(4, 6)",
        ),
    );
}

#[test]
#[ignore = "needs the registry"]
fn proconio_attributes_are_expanded_if_judge_lacks_proconio() {
    let main = r#"use proconio::{derive_readable, fastout, input, marker::Usize1};
        #[derive_readable] #[derive(Debug)] struct Node { parent: Usize1 }
        #[proconio::derive_readable] struct Leaf(u8);
        #[fastout]
        fn main() {
            input! { from proconio::source::once::OnceSource::from("2 7"), node: Node, leaf: Leaf }
            print!("{node:?} ");
            if node.parent == 1 { return println!("{}", leaf.0); }
            println!();
        }"#;
    let workspace = TestWorkspace::with_program(main);
    workspace.add_dependencies("p", "proconio = { version = '0.5', features = ['derive'] }");
    assert!(workspace.bundle_without_fallback(&["--for", "codeforces"]).contains("BufWriter"));
}

#[test]
#[ignore = "needs the registry"]
fn libc_dependency_is_rejected_only_if_reachable() {
    let workspace = TestWorkspace::with_program(
        "fn main() { println!(\"{}\", rand::Rng::gen_range(&mut rand::thread_rng(), 0..9)) }",
    );
    workspace.add_dependencies("p", "rand = '0.8'");
    workspace
        .run_judge(&["bundle", "p", "--for", "codeforces"])
        .assert_status(1)
        .assert_contains("p → rand → ")
        .assert_contains("libc; disabling a feature");

    // The dependencies of unreachable code are not linked.
    workspace.write_file("p/src/main.rs", "fn main() { println!(\"{}\", p::seven()) }");
    workspace.write_file(
        "p/src/lib.rs",
        "pub fn seven() -> u8 { 7 } pub fn random() -> u8 { rand::random() }",
    );
    assert!(workspace.bundle_without_fallback(&["--for", "codeforces"]).len() < 1000);
}

#[test]
#[ignore = "needs the registry"]
fn shared_io_is_bundled_as_dependency() {
    let main = "use shared_io::{contest::*, macros::{input, println}};
        fn main() -> std::process::ExitCode { run_solve(|| { input! { a: [Usize1; 1] } println!(\"{a:?}\") }) }";
    let workspace = TestWorkspace::with_program(main);
    workspace.write_file(
        "shared_io/Cargo.toml",
        std::fs::read(get_repository_root().join("shared_io/Cargo.toml")).unwrap(),
    );
    workspace.add_dependencies("p", "shared_io.path = '../shared_io'");
    for judge in ["codeforces", "atcoder"] {
        assert!(!workspace.bundle_without_fallback(&["--for", judge]).contains("snippet"));
    }
}
