//! File system access: path formatting, reads whose errors name the file, atomic writes and digests.

mod paths;
mod read;
mod version;
mod write;

pub use paths::{
    display_path, format_relative_path, get_file_name, resolve_file_path, rewrite_source_paths,
};
pub use read::{
    decode_source, decode_text, is_utf16, read_bytes, read_file_or_stdin, read_source, walk_files,
};
pub use version::{compute_digest, get_change_time, get_version_id, FileStamp};
pub use write::{
    create_backup, create_new_file, create_temp_file, is_own_write, remove_if_exists,
    write_atomically, write_if_changed,
};
