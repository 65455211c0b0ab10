//! Configuration: a problem's settings, the judges' profiles, and the signature of a function-style problem.

pub(super) mod judge_profile;
pub(super) mod settings;
pub mod signature;
