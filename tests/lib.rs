//! Runs the examples in the manual. Most tests are in `e2e/`.

#[cfg(doctest)]
#[doc = include_str!("../docs/scanner.md")]
struct Manual;
