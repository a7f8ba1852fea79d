//! Finds the GPU compilers, and what they cannot find themselves.

use std::path::{Path, PathBuf};

use hipprim_config::arch::Backend;

use crate::cargo;
use crate::error::{Error, Result};

/// Where to look for one compiler.
pub(crate) struct Search {
    /// Where each program that will do lies in an install, the best first.
    programs: &'static [&'static str],
    program_variable: &'static str,
    root_variable: &'static str,
    usual_root: &'static str,
    toolkit: &'static str,
}

const HIPCC: Search = Search {
    programs: &["bin/hipcc", "bin/amdclang++", "llvm/bin/amdclang++", "lib/llvm/bin/amdclang++"],
    program_variable: "HIPCC",
    root_variable: "ROCM_PATH",
    usual_root: "/opt/rocm",
    toolkit: "ROCm",
};

const NVCC: Search = Search {
    programs: &["bin/nvcc"],
    program_variable: "NVCC",
    root_variable: "CUDA_PATH",
    usual_root: "/usr/local/cuda",
    toolkit: "the CUDA toolkit",
};

impl Search {
    pub(crate) fn of(backend: Backend) -> Option<&'static Self> {
        match backend {
            Backend::Rocm => Some(&HIPCC),
            Backend::Cuda => Some(&NVCC),
            _ => None,
        }
    }

    pub(crate) fn compiler(&self) -> Result<PathBuf> {
        self.compiler_given(
            cargo::setting(self.program_variable),
            cargo::setting(self.root_variable),
            std::env::var("PATH").ok(),
        )
    }

    /// A variable that is set but wrong is an error: building with some other compiler would surprise.
    fn compiler_given(
        &self,
        named: Option<String>,
        root: Option<String>,
        path: Option<String>,
    ) -> Result<PathBuf> {
        let Self { programs, program_variable, root_variable, usual_root, toolkit } = self;
        let find = |name: &Path| which::which_in(name, path.as_ref(), "/").ok();
        let under =
            |root: &str| programs.iter().find_map(|program| find(&Path::new(root).join(program)));
        let names: Vec<&str> =
            programs.iter().filter_map(|program| program.strip_prefix("bin/")).collect();
        let program = names.join(" or ");
        let found = match (named, root) {
            (Some(named), _) => find(named.as_ref()).ok_or(format!("{program_variable} is `{named}`, which is not a program; correct it or unset it")),
            (None, Some(root)) => under(&root).ok_or(format!("{root_variable} is `{root}`, which has no bin/{program}; correct it or unset it")),
            (None, None) => names.iter().find_map(|name| find(name.as_ref())).or_else(|| under(usual_root)).ok_or(format!(
                "there is no {program} on PATH or in {usual_root}/bin; install {toolkit}, or set {root_variable} to its folder or {program_variable} to the compiler"
            )),
        };
        found.map_err(Error::new)
    }
}

/// The variable that tells clang where ROCm's device libraries are.
pub(crate) const DEVICE_LIBRARIES: &str = "HIP_DEVICE_LIB_PATH";

/// Given `ROCM_PATH`, clang looks for the device libraries only in its `amdgcn/bitcode`. This is their
/// folder if they lie elsewhere in that install, as in TheRock 7.9 and 7.10, and the user has not named it.
pub(crate) fn hidden_device_libraries() -> Option<PathBuf> {
    let root =
        cargo::setting("ROCM_PATH").filter(|_| cargo::setting(DEVICE_LIBRARIES).is_none())?;
    device_libraries_hidden_in(Path::new(&root))
}

fn device_libraries_hidden_in(root: &Path) -> Option<PathBuf> {
    Some(root.join("lib/llvm/amdgcn/bitcode"))
        .filter(|folder| folder.is_dir() && !root.join("amdgcn/bitcode").is_dir())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::mock::Install;

    fn text(install: &Install, name: &str) -> Option<String> {
        install.path(name).to_str().map(str::to_owned)
    }

    #[test]
    fn looks_at_hipcc_then_rocm_path_then_path_then_the_usual_folder() {
        for program in ["bin/hipcc", "bin/amdclang++"] {
            let [named, root, on_path, usual] = [(); 4].map(|()| Install::with(&[program]));
            let search = Search { usual_root: text(&usual, "").unwrap().leak(), ..HIPCC };
            let found = |named, root, path| search.compiler_given(named, root, path).unwrap();
            let (in_root, path) = (text(&root, ""), text(&on_path, "bin"));
            assert_eq!(
                found(text(&named, program), in_root.clone(), path.clone()),
                named.path(program)
            );
            assert_eq!(found(None, in_root, path.clone()), root.path(program));
            assert_eq!(found(None, None, path), on_path.path(program));
            assert_eq!(found(None, None, None), usual.path(program));
        }
    }

    #[test]
    fn device_libraries_are_named_only_where_clang_would_miss_them() {
        let install = Install::with(&["bin/hipcc"]);
        let hidden = || device_libraries_hidden_in(&install.path(""));
        assert_eq!(hidden(), None);
        install.add("lib/llvm/amdgcn/bitcode/ocml.bc", "");
        assert_eq!(hidden(), Some(install.path("lib/llvm/amdgcn/bitcode")));
        install.add("amdgcn/bitcode/ocml.bc", "");
        assert_eq!(hidden(), None);
    }

    #[test]
    fn a_missing_compiler_says_what_to_do() {
        let search = Search { usual_root: "/nowhere", ..HIPCC };
        let message = |named: Option<&str>, root: Option<&str>| {
            search
                .compiler_given(named.map(Into::into), root.map(Into::into), None)
                .unwrap_err()
                .to_string()
        };
        assert!(message(None, None).contains("install ROCm, or set ROCM_PATH"));
        assert!(message(Some("/no/hipcc"), None).contains("HIPCC is `/no/hipcc`"));
        assert!(message(None, Some("/no")).contains("ROCM_PATH is `/no`"));
    }
}
