//! A user's C++ header, and what it includes.

use std::collections::BTreeSet;
use std::path::Path;

use crate::error::{Context, Result};
use crate::toolchain::Toolchain;
use crate::{cargo, cpp_source};

/// As one back end's compiler sees it.
pub(crate) struct Header<'a> {
    pub(crate) path: &'a Path,
    /// The names that it, or the files which it includes in quotes, include in angle brackets.
    pub(crate) library_includes: Vec<String>,
}

impl<'a> Header<'a> {
    /// Also has Cargo watch each file that the compiler reads for it.
    pub(crate) fn read(path: &'a Path, toolchain: &Toolchain, include: &Path) -> Result<Self> {
        let mut header = Self { path, library_includes: Vec::new() };
        let passes = toolchain
            .preprocess(&cpp_source::file("hipprim_scan", Some(&header), ""), &[include])
            .context(format_args!("cannot read {}", path.display()))?;
        let files: BTreeSet<_> = passes.iter().flat_map(|pass| &pass.files).collect();
        files.into_iter().for_each(|file| cargo::watch(file));
        for name in passes.into_iter().flat_map(|pass| pass.library_includes) {
            if !header.library_includes.contains(&name) {
                header.library_includes.push(name);
            }
        }
        Ok(header)
    }
}
