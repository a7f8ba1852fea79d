//! Finds the GPU compilers and their libraries.

use std::path::{Path, PathBuf};

use crate::cargo;
use crate::error::{Error, Result};

/// Where to look for one compiler.
pub(crate) struct Search {
    program: &'static str,
    program_variable: &'static str,
    root_variable: &'static str,
    usual_root: &'static str,
    toolkit: &'static str,
    library: &'static str,
}

pub(crate) const HIPCC: Search = Search {
    program: "hipcc",
    program_variable: "HIPCC",
    root_variable: "ROCM_PATH",
    usual_root: "/opt/rocm",
    toolkit: "ROCm",
    library: "libamdhip64.so",
};

pub(crate) const NVCC: Search = Search {
    program: "nvcc",
    program_variable: "NVCC",
    root_variable: "CUDA_PATH",
    usual_root: "/usr/local/cuda",
    toolkit: "the CUDA toolkit",
    library: "libcudart_static.a",
};

impl Search {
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
        let Self { program, program_variable, root_variable, usual_root, toolkit, .. } = self;
        let find = |name: &Path| which::which_in(name, path.as_ref(), "/").ok();
        let under = |root: &str| find(&Path::new(root).join("bin").join(program));
        let found = match (named, root) {
            (Some(named), _) => find(named.as_ref()).ok_or(format!("{program_variable} is `{named}`, which is not a program; correct it or unset it")),
            (None, Some(root)) => under(&root).ok_or(format!("{root_variable} is `{root}`, which has no bin/{program}; correct it or unset it")),
            (None, None) => find(program.as_ref()).or_else(|| under(usual_root)).ok_or(format!(
                "{program} is neither on PATH nor in {usual_root}/bin; install {toolkit}, or set {root_variable} to its folder or {program_variable} to the compiler"
            )),
        };
        found.map_err(Error::new)
    }

    /// The runtime library's folder in the compiler's own install, unless the linker already looks there.
    pub(crate) fn library_folder(&self, compiler: &Path) -> Option<PathBuf> {
        let compiler = compiler.canonicalize().ok()?;
        let root = compiler.parent()?.parent()?;
        let folders = ["lib", "lib64", "targets/x86_64-linux/lib", "targets/sbsa-linux/lib"];
        folders
            .iter()
            .map(|folder| root.join(folder))
            .find(|folder| folder.join(self.library).exists())
    }
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::os::unix::fs::PermissionsExt;

    use super::*;

    fn install() -> (tempfile::TempDir, String) {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().canonicalize().unwrap();
        for file in ["bin/hipcc", "lib/libamdhip64.so"].map(|file| root.join(file)) {
            fs::create_dir(file.parent().unwrap()).unwrap();
            fs::write(&file, "").unwrap();
            fs::set_permissions(&file, fs::Permissions::from_mode(0o755)).unwrap();
        }
        (folder, root.to_str().unwrap().to_owned())
    }

    #[test]
    fn looks_at_hipcc_then_rocm_path_then_path_then_the_usual_folder() {
        let [(_a, named), (_b, root), (_c, on_path), (_d, usual)] = [(); 4].map(|()| install());
        let search = Search { usual_root: usual.clone().leak(), ..HIPCC };
        let hipcc = |root: &str| format!("{root}/bin/hipcc");
        let path = Some(format!("{on_path}/bin"));
        let found = |named, root, path| search.compiler_given(named, root, path).unwrap();
        assert_eq!(
            found(Some(hipcc(&named)), Some(root.clone()), path.clone()),
            Path::new(&hipcc(&named))
        );
        assert_eq!(found(None, Some(root.clone()), path.clone()), Path::new(&hipcc(&root)));
        assert_eq!(found(None, None, path), Path::new(&hipcc(&on_path)));
        assert_eq!(found(None, None, None), Path::new(&hipcc(&usual)));
        assert_eq!(
            search.library_folder(hipcc(&root).as_ref()).unwrap(),
            Path::new(&root).join("lib")
        );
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
