//! Name resolution: maps the names in the constraints to the variables of the input schema.
//!
//! `aliases` renames variables once, where the solution and the statement use different names. `lookup`
//! then answers queries about a name, and tolerates differences in case, plurals and flattened subscripts.

mod aliases;
mod lookup;

pub use aliases::{apply_declared_aliases, get_alias_stem, infer_aliases, is_unbound_name};
pub use lookup::{expand_name, find_variables, is_text_name, resolve_reference, resolve_variable};
