//! Tests how the abstract interpreter resolves calls and detects computed schemas.

use super::{build_spec, summarize_constraints};

#[test]
fn call_resolution_distinguishes_functions_with_equal_names() {
    let definitions =
        "impl A { fn new() { B::new() } } impl B { fn new() { input_interactive! { n: u8 } } }
        impl C { fn new() {} fn get() { input! { n: u8 } } } type D = C;
        mod m { pub fn read() { input! { n: u8 } } } fn new() {}";
    for calls in [
        "Vec::new(); B::new(); C::new(); new();",
        "A::new();",
        "D::get();",
        "m::read(); File::read(); x.read();",
    ] {
        let solution = format!("{definitions} {calls}");
        assert_eq!(summarize_constraints(&solution, "1 ≤ n ≤ 9"), "1 ≤ n ≤ 9", "{calls}");
    }
}

#[test]
fn schema_that_depends_on_computed_value_is_unknown() {
    for solution in [
        "input! { n: u8 }\nlet count = isqrt(n); input! { a: [u8; count] }",
        "input! { mut n: usize } for _ in 0..3 { n /= 2; }\ninput! { a: [u8; n] }",
        "input! { n: u8 }\nif is_prime(n) { input! { a: u8 } }",
        "input! { n: u8 }\nloop { input! { a: u8 } }",
        "input! { n: u8, a: u8 }\nsolve();",
        "input! { n: u8 } impl A { fn get(&self) {} } impl B { fn get(&self) { input! { a: u8 } } }\nx.get();",
    ] {
        let error = build_spec(solution, "1 ≤ n, a ≤ 9", &[]).err().unwrap().to_string();
        assert!(error.starts_with("main.rs:3: the input's format depends"), "{solution}: {error}");
    }
}
