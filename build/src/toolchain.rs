//! One back end's compiler, and how to drive it.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use hipprim_config::{Arch, Backend};

use crate::error::{Context, Error, Result};
use crate::targets::{self, Target};
use crate::{cargo, locate};

/// A compiler, and the targets that it builds for.
pub struct Toolchain {
    backend: Backend,
    /// None for the host, where `cc` picks it.
    compiler: Option<PathBuf>,
    targets: Vec<Target>,
}

impl Toolchain {
    /// Finds the compiler and chooses the targets, as hipprim's own build does.
    pub(crate) fn discover(backend: Backend) -> Result<Self> {
        let mut toolchain = Self::with_targets(backend, targets::wanted(backend)?)?;
        if toolchain.targets.is_empty() {
            toolchain.targets = targets::fallback(backend)?;
            let mut buildable = toolchain.targets.clone();
            buildable.retain(|target| toolchain.try_target(target).is_ok());
            if !buildable.is_empty() {
                return Ok(Self { targets: buildable, ..toolchain });
            }
        }
        toolchain.targets.iter().try_for_each(|target| toolchain.try_target(target))?;
        Ok(toolchain)
    }

    /// The toolchains that hipprim was built with, for the build script of a crate that depends on it.
    pub fn of_dependency() -> Result<Vec<Self>> {
        let built = targets::parse(&env::var("DEP_HIPPRIM_TARGETS").unwrap_or_default())?;
        built
            .chunk_by(|a, b| a.arch.backend() == b.arch.backend())
            .map(|targets| Self::with_targets(targets[0].arch.backend(), targets.to_vec()))
            .collect()
    }

    fn with_targets(backend: Backend, targets: Vec<Target>) -> Result<Self> {
        let compiler = Self::search(backend).map(locate::Search::compiler).transpose()?;
        if let Some(compiler) = &compiler {
            cargo::watch(compiler);
            for extra_flags in ["HIPCC_COMPILE_FLAGS_APPEND", "NVCC_APPEND_FLAGS"] {
                cargo::setting(extra_flags);
            }
        }
        Ok(Self { backend, compiler, targets })
    }

    fn search(backend: Backend) -> Option<&'static locate::Search> {
        match backend {
            Backend::Rocm => Some(&locate::HIPCC),
            Backend::Cuda => Some(&locate::NVCC),
            _ => None,
        }
    }

    /// The back end that it builds.
    pub fn backend(&self) -> Backend {
        self.backend
    }

    pub(crate) fn archs(&self) -> impl Iterator<Item = &Arch> {
        self.targets.iter().map(|target| &target.arch)
    }

    pub(crate) fn target_ids(&self) -> impl Iterator<Item = &str> {
        self.targets.iter().map(|target| target.id.as_str())
    }

    fn target_flag(&self, target: &Target) -> String {
        match target.id.strip_prefix("sm_") {
            Some(version) => format!("-gencode=arch=compute_{version},code=sm_{version}"),
            None => format!("--offload-arch={}", target.id),
        }
    }

    fn language_flags(&self) -> &'static [&'static str] {
        match self.backend {
            Backend::Rocm => &["-xhip", "-fPIC", "-fno-strict-aliasing"],
            _ => &["-x", "cu", "-Xcompiler=-fPIC"],
        }
    }

    /// Without it hipcc looks for a GPU, and prints a traceback if there is none.
    fn quiet_probe(&self) -> (&'static str, &str) {
        ("HCC_AMDGPU_TARGET", self.targets[0].arch.name())
    }

    fn try_target(&self, target: &Target) -> Result<()> {
        let Some(compiler) = &self.compiler else { return Ok(()) };
        let empty = cargo::write("empty.hip", "")?;
        let mut command = Command::new(compiler);
        command
            .envs([self.quiet_probe()])
            .args(self.language_flags())
            .arg(self.target_flag(target))
            .arg("-E")
            .arg(empty);
        if self.backend == Backend::Rocm {
            command.arg("--cuda-device-only");
        }
        let output = command.output().context(format_args!("cannot run {}", compiler.display()))?;
        if output.status.success() {
            return Ok(());
        }
        Err(Error::new(format!(
            "{} cannot build for {}; set HIPPRIM_ARCHS to targets that it knows, or install a newer compiler. It said:\n{}",
            compiler.display(),
            target.id,
            String::from_utf8_lossy(&output.stderr).trim_end()
        )))
    }

    /// Compiles `sources` in parallel, always optimised: unoptimised kernels are of no use.
    pub(crate) fn compile(&self, sources: &[PathBuf], includes: &[&Path]) -> Result<Vec<PathBuf>> {
        self.drive(sources, includes, cc::Build::try_compile_intermediates)
    }

    /// Compiles `sources` into a static library, and tells Cargo to link it.
    pub fn archive(&self, name: &str, sources: &[PathBuf], includes: &[&Path]) -> Result<()> {
        self.drive(sources, includes, |build| build.try_compile(name))
    }

    fn drive<T>(
        &self,
        sources: &[PathBuf],
        includes: &[&Path],
        run: impl FnOnce(&cc::Build) -> std::result::Result<T, cc::Error>,
    ) -> Result<T> {
        let mut build = cc::Build::new();
        build.cpp(true).files(sources).includes(includes).flag("-std=c++17");
        let failed = format!(
            "the {} kernels did not compile; the compiler's messages are above",
            self.backend
        );
        let Some(compiler) = &self.compiler else {
            // The guard page under a coroutine's stack stops only frames that probe it.
            build
                .opt_level(2)
                .debug(false)
                .flag("-xc++")
                .flag("-fno-strict-aliasing")
                .flag_if_supported("-fstack-clash-protection");
            return run(&build)
                .context(format_args!("{failed} (it needs a C++17 compiler, which CXX can name)"));
        };
        let (variable, target) = self.quiet_probe();
        build
            .compiler(compiler)
            .no_default_flags(true)
            .inherit_rustflags(false)
            .env(variable, target)
            .flag("-O3");
        for flag in self
            .language_flags()
            .iter()
            .map(|&flag| flag.to_owned())
            .chain(self.targets.iter().map(|target| self.target_flag(target)))
        {
            build.flag(flag);
        }
        // Clang 21 can mix up the halves of a gfx11 register: it gets rocPRIM's sort of bytes wrong.
        if self.archs().any(|arch| arch.family() == "gfx1100") {
            build.flag("-Xclang").flag("-target-feature").flag("-Xclang").flag("-real-true16");
        }
        without_host_flags(|| run(&build)).context(failed)
    }

    /// Tells Cargo to link the runtime that belongs to this compiler.
    pub(crate) fn link_runtime(&self) {
        let folder = Self::search(self.backend)
            .zip(self.compiler.as_ref())
            .and_then(|(search, compiler)| search.library_folder(compiler));
        if let Some(folder) = folder {
            println!("cargo::rustc-link-search=native={}", folder.display());
        }
        // For ROCm, hip-sys names the library.
        if self.backend == Backend::Cuda {
            for library in ["static:-bundle=cudart_static", "dl", "rt"] {
                println!("cargo::rustc-link-lib={library}");
            }
        }
    }
}

/// `cc` appends `CXXFLAGS` last. Those are meant for the host's compiler, and the ones that
/// distributions set, such as `-fcf-protection`, break a device compile. They are emptied, not
/// removed, because `cc` then adds no warning flags of its own, which nvcc would refuse.
fn without_host_flags<T>(run: impl FnOnce() -> T) -> T {
    let mut saved: Vec<(OsString, Option<OsString>)> = env::vars_os()
        .filter(|(name, _)| name.to_string_lossy().contains("CXXFLAGS"))
        .map(|(name, value)| (name, Some(value)))
        .collect();
    saved.push(("CXXFLAGS".into(), env::var_os("CXXFLAGS")));
    let set = |name: &OsString, value: Option<&OsString>| {
        // SAFETY: this is a build script, whose other threads are `cc`'s. They read the environment
        // only through `std::env`, which takes the same lock as these calls.
        unsafe {
            match value {
                Some(value) => env::set_var(name, value),
                None => env::remove_var(name),
            }
        }
    };
    saved.iter().for_each(|(name, _)| set(name, Some(&OsString::new())));
    let result = run();
    saved.iter().for_each(|(name, value)| set(name, value.as_ref()));
    result
}
