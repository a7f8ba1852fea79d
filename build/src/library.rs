//! Turns kernel sets into static libraries, and into the Rust that declares them.

use std::path::{Path, PathBuf};

use hipprim_config::arch::{Arch, Backend};

use crate::cpp_source;
use crate::error::Result;
use crate::header::Header;
use crate::kernel_set::{Kernel, KernelSet};
use crate::toolchain::Toolchain;
use crate::{cargo, rust_source, tuning};

pub(crate) struct Library<'a> {
    /// Unique in any program. Namespaces, symbols and file names begin with it.
    pub(crate) name: &'a str,
    /// hipprim's `hip` folder.
    pub(crate) include: &'a Path,
    pub(crate) toolchains: &'a [Toolchain],
    /// A user's header, as each toolchain sees it. There is none for hipprim's own kernels.
    pub(crate) headers: &'a [Header<'a>],
    pub(crate) tuning_files: &'a [PathBuf],
    /// Sources for GPU back ends, beside the generated ones.
    pub(crate) gpu_sources: &'a [PathBuf],
}

impl Library<'_> {
    /// Each group becomes one object file: they compile in parallel, and the linker drops unused
    /// ones. Returns the Rust source.
    pub(crate) fn build(&self, groups: &[Vec<KernelSet>]) -> Result<String> {
        cargo::watch(self.include);
        let all_archs: Vec<&Arch> = self.toolchains.iter().flat_map(Toolchain::archs).collect();
        let tables = tuning::load(self.include, self.tuning_files, &all_archs)?;
        let mut declared: Vec<(&KernelSet, Vec<Kernel>)> =
            groups.iter().flatten().map(|set| (set, Vec::new())).collect();

        for (turn, toolchain) in self.toolchains.iter().enumerate() {
            let namespace = format!("{}_{}", self.name, toolchain.backend());
            let archs: Vec<&Arch> = toolchain.archs().collect();
            let mut sources = Vec::new();
            let mut next_declared = declared.iter_mut();
            for (index, group) in groups.iter().enumerate() {
                let mut in_object = Vec::new();
                for (set, (_, all_kernels)) in group.iter().zip(&mut next_declared) {
                    let known = all_kernels.len();
                    all_kernels.extend(set.kernels(&namespace, &tables, &archs)?);
                    in_object.extend(&all_kernels[known..]);
                }
                sources.push(cargo::write(
                    &format!("{namespace}_{index}.hip"),
                    &cpp_source::of_kernels(&namespace, self.headers.get(turn), &in_object),
                )?);
            }
            if toolchain.backend() != Backend::Host {
                sources.extend_from_slice(self.gpu_sources);
            }
            toolchain.archive(&namespace, &sources, &[self.include])?;
        }

        let sets: String =
            declared.iter().map(|(set, kernels)| rust_source::kernel_set(set, kernels)).collect();
        Ok(rust_source::tables(&tables) + &sets)
    }
}
