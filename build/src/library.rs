//! Turns kernel sets into static libraries, and into the Rust that declares them.

use std::path::{Path, PathBuf};

use hipprim_config::arch::{Arch, Backend};

use crate::code_objects::{self, CodeObject};
use crate::error::Result;
use crate::header::Header;
use crate::kernel_set::{Kernel, KernelSet};
use crate::rust_source::{self, Declarations};
use crate::targets::Target;
use crate::toolchain::{self, Pass, Toolchain};
use crate::{cargo, cpp_source, tuning};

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

/// What one toolchain makes of one group of sets.
struct Group {
    name: String,
    kernels: Vec<Kernel>,
    code_objects: Vec<CodeObject>,
}

impl Library<'_> {
    /// Each group has object files of its own: they compile in parallel, and the linker drops unused
    /// ones. Returns the Rust source.
    pub(crate) fn build(&self, groups: &[Vec<KernelSet>]) -> Result<String> {
        cargo::watch(self.include);
        let all_archs: Vec<&Arch> = self.toolchains.iter().flat_map(Toolchain::archs).collect();
        let tables = tuning::load(self.include, self.tuning_files, &all_archs)?;
        let mut rust = rust_source::tables(&tables);
        let mut declared: Vec<(&KernelSet, Declarations)> =
            groups.iter().flatten().map(|set| (set, Declarations::default())).collect();

        for (turn, toolchain) in self.toolchains.iter().enumerate() {
            let namespace = format!("{}_{}", self.name, toolchain.backend());
            let archs: Vec<&Arch> = toolchain.archs().collect();
            let (mut own_groups, mut next_declared) = (Vec::new(), declared.iter_mut());
            for (index, sets) in groups.iter().enumerate() {
                let (name, mut kernels) = (format!("{namespace}_{index}"), Vec::new());
                for (set, (_, declarations)) in sets.iter().zip(&mut next_declared) {
                    let own = set.kernels(&namespace, &tables, &archs)?;
                    own.iter().for_each(|kernel| declarations.add(kernel, &name));
                    kernels.extend(own);
                }
                own_groups.push(Group { name, kernels, code_objects: Vec::new() });
            }
            self.archive(toolchain, &namespace, self.headers.get(turn), &mut own_groups)?;
            for group in own_groups.iter().filter(|own| !own.code_objects.is_empty()) {
                rust += &rust_source::code_objects(&group.name, &group.code_objects);
            }
        }
        rust.extend(declared.iter().map(|(set, declarations)| declarations.of_set(set)));
        Ok(rust)
    }

    /// Compiles the groups, and gives them their code objects.
    fn archive(
        &self,
        toolchain: &Toolchain,
        namespace: &str,
        header: Option<&Header>,
        groups: &mut [Group],
    ) -> Result<()> {
        let backend = toolchain.backend();
        let targets = if backend == Backend::Rocm { toolchain.targets() } else { &[] };
        let symbol = |group: &Group, target: &Target| {
            let id = target.id.replace('+', "_on").replace([':', '-'], "_");
            format!("{}_{id}", group.name)
        };
        let (mut for_devices, mut for_host) = (Vec::new(), Vec::new());
        for group in groups.iter().filter(|own| !own.kernels.is_empty()) {
            for target in targets {
                let text =
                    cpp_source::of_code_object(namespace, header, &group.kernels, &target.arch);
                let source = cargo::write(&format!("{}.hip", symbol(group, target)), &text)?;
                for_devices.push((source, Pass::Device(target)));
            }
            let text = cpp_source::of_launchers(namespace, header, &group.kernels, backend);
            for_host.push((cargo::write(&format!("{}.hip", group.name), &text)?, Pass::Host));
        }
        if backend != Backend::Host {
            for_host.extend(self.gpu_sources.iter().map(|source| (source.clone(), Pass::Host)));
        }
        let mut files =
            toolchain.compile(&[for_devices, for_host].concat(), &[self.include])?.into_iter();

        let mut assembly = Vec::new();
        for group in groups.iter_mut().filter(|own| !own.kernels.is_empty() && !targets.is_empty())
        {
            let of_target = |(target, file): (&Target, _)| CodeObject {
                symbol: symbol(group, target),
                target: target.id.clone(),
                file,
            };
            group.code_objects = targets.iter().zip(&mut files).map(of_target).collect();
            assembly.push(code_objects::embed(&group.name, &group.code_objects)?);
        }
        toolchain::link(namespace, files.as_slice(), &assembly)
    }
}
