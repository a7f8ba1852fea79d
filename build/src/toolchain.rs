//! One back end's compiler, and how to drive it.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, slice};

use hipprim_config::arch::{Arch, Backend};

use crate::error::{Context, Error, Result};
use crate::locate::DEVICE_LIBRARIES;
use crate::preprocessed::Preprocessed;
use crate::targets::{self, Target};
use crate::{cargo, flags, gpus, jobs, locate, runtime_library, wrapper};

/// The part of a source that is compiled. Only hipcc compiles less than the whole.
#[derive(Clone, Copy)]
pub(crate) enum Pass<'a> {
    Whole,
    /// The CPU's code, which does not refer to HIP.
    Host,
    /// A code object for one target.
    Device(&'a Target),
}

/// A compiler, and the targets that it builds for.
pub struct Toolchain {
    backend: Backend,
    /// It is None for the host, whose compiler the `cc` crate picks.
    compiler: Option<PathBuf>,
    targets: Vec<Target>,
}

impl Toolchain {
    /// Finds the compiler and chooses the targets, as hipprim's own build does.
    pub(crate) fn discover(backend: Backend) -> Result<Self> {
        let mut toolchain = Self::with_targets(backend, targets::named(backend)?)?;
        let try_target = |target: &Target| toolchain.try_target(target);
        if toolchain.targets.is_empty() {
            let found = gpus::of_machine(backend, toolchain.compiler.as_deref())?;
            toolchain.targets = targets::buildable(backend, &found, try_target)?;
        } else {
            toolchain.targets.iter().try_for_each(try_target)?;
        }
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
        let compiler = locate::Search::of(backend).map(locate::Search::compiler).transpose()?;
        compiler.iter().for_each(|compiler| cargo::watch(compiler));
        for include_path in ["CPATH", "CPLUS_INCLUDE_PATH"] {
            cargo::setting(include_path);
        }
        Ok(Self { backend, compiler, targets })
    }

    /// The back end that it builds.
    pub fn backend(&self) -> Backend {
        self.backend
    }

    pub(crate) fn archs(&self) -> impl Iterator<Item = &Arch> {
        self.targets.iter().map(|target| &target.arch)
    }

    pub(crate) fn targets(&self) -> &[Target] {
        &self.targets
    }

    /// Always optimised: unoptimised kernels are of no use. A GPU's compiler gets no `CXXFLAGS`, as
    /// those that distributions set, such as `-fcf-protection`, break a device compile.
    fn command(&self, targets: &[Target], includes: &[&Path]) -> Result<Command> {
        let mut command = if let Some(compiler) = &self.compiler {
            let mut command = Command::new(compiler);
            // Without it hipcc looks for a GPU, and prints a traceback if there is none.
            command.env("HCC_AMDGPU_TARGET", targets[0].arch.name());
            command.envs(locate::hidden_device_libraries().map(|own| (DEVICE_LIBRARIES, own)));
            command.args(flags::gpu(self.backend, targets));
            let users_flags = flags::from_user(self.backend)?;
            // hipcc and nvcc would read them for themselves, but unseen by a wrapper's cache.
            let is_clang =
                compiler.file_name().is_some_and(|name| name.to_string_lossy().contains("clang"));
            if is_clang || wrapper::named().is_some() {
                command.args(users_flags);
                for variable in flags::variables(self.backend) {
                    command.env_remove(variable);
                }
            }
            command
        } else {
            let mut build = cc::Build::new();
            // Level `g` compiles in a third of the time, and tests hardly run slower with it.
            let is_release = env::var("PROFILE").is_ok_and(|profile| profile == "release");
            build.cpp(true).opt_level_str(if is_release { "2" } else { "g" }).debug(false);
            // The guard page under a coroutine's stack stops only frames that probe it.
            build.flag_if_supported("-fstack-clash-protection");
            let hint = "the host back end needs a C++17 compiler, which CXX can name";
            let mut command = build.try_get_compiler().context(hint)?.to_command();
            command.args(flags::HOST);
            command
        };
        for include in includes {
            command.arg("-I").arg(include);
        }
        Ok(command)
    }

    fn preprocess_for(
        &self,
        target: &Target,
        on_device: bool,
        source: &str,
        includes: &[&Path],
    ) -> Result<Preprocessed> {
        let mut command = self.command(slice::from_ref(target), includes)?;
        let (pass, prelude): (&[&str], _) = match (self.backend, on_device) {
            (Backend::Rocm, true) => (&["-dI", "--cuda-device-only"], ""),
            (Backend::Rocm, false) => (&["-dI", "--cuda-host-only"], ""),
            (Backend::Cuda, true) => (&["-Xcompiler=-dI"], ""),
            // nvcc shows only its device pass.
            (Backend::Cuda, false) => (&["-Xcompiler=-dI"], "#undef __CUDA_ARCH__\n"),
            _ => (&["-dI"], ""),
        };
        let file = cargo::write("preprocessed.hip", &format!("{prelude}{source}"))?;
        let text = jobs::output_of(command.args(pass).args(["-w", "-E"]).arg(&file))?;
        Ok(Preprocessed::parse(&text, &file))
    }

    /// What each of the compiler's passes makes of `source`.
    pub(crate) fn preprocess(&self, source: &str, includes: &[&Path]) -> Result<Vec<Preprocessed>> {
        let on_devices = self.targets.iter().filter(|_| self.compiler.is_some());
        let passes = on_devices.map(|target| (target, true)).chain([(&self.targets[0], false)]);
        passes
            .map(|(target, on_device)| self.preprocess_for(target, on_device, source, includes))
            .collect()
    }

    fn try_target(&self, target: &Target) -> Result<()> {
        if self.compiler.is_none() {
            return Ok(());
        }
        flags::from_user(self.backend)?;
        let Err(cause) = self.preprocess_for(target, true, "", &[]) else { return Ok(()) };
        // Libraries that are only too old for the target give "device library for".
        let has_no_libraries = [';', '.']
            .iter()
            .any(|end| cause.to_string().contains(&format!("device library{end}")));
        Err(Error::new(if has_no_libraries {
            format!(
                "the compiler cannot find ROCm's device libraries; install them, or set {DEVICE_LIBRARIES} to the folder that holds ocml.bc: {cause}"
            )
        } else {
            format!(
                "the compiler cannot build for {}; set HIPPRIM_ARCHS to targets that it knows, or install a newer one: {cause}",
                target.id
            )
        }))
    }

    /// Compiles `sources` in parallel, and returns their objects.
    pub(crate) fn compile(
        &self,
        sources: &[(PathBuf, Pass)],
        includes: &[&Path],
    ) -> Result<Vec<PathBuf>> {
        let (mut commands, mut objects) = (Vec::new(), Vec::new());
        for (source, pass) in sources {
            let (targets, flags): (_, &[&str]) = match *pass {
                Pass::Device(target) => {
                    (slice::from_ref(target), &["--cuda-device-only", "--no-gpu-bundle-output"])
                }
                Pass::Host if self.backend == Backend::Rocm => {
                    (&self.targets[..1], &["--cuda-host-only"])
                }
                Pass::Host | Pass::Whole => (&self.targets[..], &[]),
            };
            let stem = source.file_stem().unwrap_or_default().display();
            let object = cargo::out_dir()?.join(format!("{stem}.{}.o", self.backend));
            let mut command = self.command(targets, includes)?;
            command.args(flags).arg("-c").arg(source).arg("-o").arg(&object);
            commands.push(wrapper::around(command));
            objects.push(object);
        }
        jobs::run_all(commands)
            .context(format_args!("the {} kernels did not compile", self.backend))?;
        Ok(objects)
    }

    /// Compiles ordinary GPU `sources` into a static library, and tells Cargo to link it with the runtime.
    pub fn archive(&self, name: &str, sources: &[PathBuf], includes: &[&Path]) -> Result<()> {
        let sources = Vec::from_iter(sources.iter().map(|source| (source.clone(), Pass::Whole)));
        link(name, &self.compile(&sources, includes)?, &[])?;
        if self.backend == Backend::Rocm {
            println!("cargo::rustc-link-lib=amdhip64");
            // AMD's packages do not tell the loader of their folder.
            if let Ok(folder) = env::var("DEP_HIPPRIM_HIP_FOLDER") {
                println!("cargo::rustc-link-arg=-Wl,--enable-new-dtags,-rpath,{folder}");
            }
        }
        Ok(())
    }

    /// Tells Cargo of the runtime that belongs to this compiler.
    pub(crate) fn declare_runtime(&self) -> Result<()> {
        let Some(compiler) = &self.compiler else { return Ok(()) };
        if self.backend == Backend::Cuda {
            runtime_library::link_cuda(compiler);
            return Ok(());
        }
        let source = "#include <hip/hip_version.h>\n";
        let read = self.preprocess_for(&self.targets[0], false, source, &[])?.files;
        let header = read.iter().find(|file| file.ends_with("hip/hip_version.h"));
        runtime_library::point_to_hip(compiler, header.map(PathBuf::as_path))
    }
}

/// Makes a static library, and tells Cargo to link it.
pub(crate) fn link(name: &str, objects: &[PathBuf], assembly: &[PathBuf]) -> Result<()> {
    let mut build = cc::Build::new();
    build.cpp(true).objects(objects).files(assembly);
    build.try_compile(name).context("cannot archive the kernels")
}
