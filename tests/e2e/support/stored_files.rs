//! Operations on a test workspace's directory trees and scripts.

use super::workspace::TestWorkspace;
use std::collections::BTreeMap;

impl TestWorkspace {
    /// Returns the path and text of every file under `directory`, except those in `target/`.
    pub fn read_tree(&self, directory: &str) -> BTreeMap<String, String> {
        let mut files = BTreeMap::new();
        for name in self.list_directory(directory).into_iter().filter(|name| name != "target") {
            let path = format!("{directory}/{name}");
            if self.get_path(&path).is_dir() {
                files.extend(self.read_tree(&path));
            } else {
                files.insert(path.clone(), self.read_file(&path));
            }
        }
        files
    }

    /// Writes an executable shell script with the commands `body` to `path`.
    #[cfg(unix)]
    pub fn write_shell_script(&self, path: &str, body: &str) {
        use std::os::unix::fs::PermissionsExt;
        self.write_file(path, format!("#!/bin/sh\n{body}\n"));
        std::fs::set_permissions(self.get_path(path), PermissionsExt::from_mode(0o755)).unwrap();
    }
}
