//! One input in columnar form, with its parser (`reader`) and its formatter (`writer`).
//!
//! The iterations of a block are numbered consecutively through the entire input, and a variable's
//! column has one element for each iteration of its block. For example, take `2  3 7 8 9  1 5` as
//! two test cases of `n: usize, a: [u8; n]`. The column of `n` is `3 1`, the column of `a` is
//! `7 8 9 5`, and the iterations of the array's block end at `3 4`.

mod decimal;
mod layout;
mod reader;
mod storage;
mod writer;

pub use decimal::format_decimal;
pub use layout::Layout;
pub use storage::{ParsedInput, MAX_ITERATIONS};
pub use writer::decode_char;
