//! Where an install of ROCm or CUDA keeps its libraries.

use std::cmp::Reverse;
use std::fs;
use std::path::{Path, PathBuf};

/// HIP's runtime library, without a version.
pub const HIP_LIBRARY: &str = "libamdhip64.so";

/// The last is beside another of AMD's pip wheels.
const FOLDERS: [&str; 7] = [
    "lib",
    "lib64",
    "lib/x86_64-linux-gnu",
    "lib/aarch64-linux-gnu",
    "targets/x86_64-linux/lib",
    "targets/sbsa-linux/lib",
    "../_rocm_sdk_core/lib",
];

/// The file of `library` in the install at `root`.
pub fn library_under(root: &Path, library: &str) -> Option<PathBuf> {
    FOLDERS.iter().find_map(|folder| library_in(&root.join(folder), library))
}

/// The file of `library`, or else of its newest version: wheels hold no plain `.so`.
pub fn library_in(folder: &Path, library: &str) -> Option<PathBuf> {
    let names =
        fs::read_dir(folder).ok()?.flatten().flat_map(|file| file.file_name().into_string());
    let name = names
        .filter(|name| name.starts_with(library) && folder.join(name).exists())
        .min_by_key(|name| (name.len(), Reverse(name.clone())))?;
    Some(folder.canonicalize().ok()?.join(name))
}
