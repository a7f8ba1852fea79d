//! Folders that stand in for a toolkit's install, in tests.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;

pub(crate) struct Install(tempfile::TempDir);

impl Install {
    pub(crate) fn with(empty_files: &[&str]) -> Self {
        let install = Self(tempfile::tempdir().unwrap());
        empty_files.iter().for_each(|name| install.add(name, ""));
        install
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().canonicalize().unwrap().join(name)
    }

    /// Adds an executable file.
    pub(crate) fn add(&self, name: &str, text: &str) {
        let file = self.path(name);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(&file, text).unwrap();
        fs::set_permissions(&file, fs::Permissions::from_mode(0o755)).unwrap();
    }
}
