//! Test cases on disk: a problem's samples, its inputs without answers, and external test directories.
//!
//! [`store`] lists and saves test cases, and [`normalize`] removes what editors and web pages add to their text.

mod case;
mod counterexamples;
mod listing;
pub mod normalize;
mod pairing;
pub mod store;
