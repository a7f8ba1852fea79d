//! Finds and links the runtime library that belongs to a GPU's compiler.

use std::fs;
use std::path::{Path, PathBuf};

use crate::cargo;
use crate::error::{Context, Result};

/// Where an install may keep its libraries. The last is beside another of AMD's pip wheels.
const FOLDERS: [&str; 7] = [
    "lib",
    "lib64",
    "lib/x86_64-linux-gnu",
    "lib/aarch64-linux-gnu",
    "targets/x86_64-linux/lib",
    "targets/sbsa-linux/lib",
    "../_rocm_sdk_core/lib",
];

pub(crate) fn link_cuda(compiler: &Path) {
    if let Some((folder, _)) = find(&installs_around(compiler), "libcudart_static.a") {
        println!("cargo::rustc-link-search=native={}", folder.display());
    }
    for library in ["static:-bundle=cudart_static", "dl", "rt"] {
        println!("cargo::rustc-link-lib={library}");
    }
}

/// The compiler may be a script that lies anywhere, so the install of the `header` that it reads
/// comes first.
pub(crate) fn link_hip(compiler: &Path, header: Option<&Path>) -> Result<()> {
    let mut roots = header.map(installs_around).unwrap_or_default();
    roots.extend(installs_around(compiler));
    roots.extend(
        ["ROCM_PATH", "HIP_PATH"].into_iter().filter_map(cargo::setting).map(PathBuf::from),
    );
    let Some((folder, name)) = find(&roots, "libamdhip64.so") else {
        println!("cargo::rustc-link-lib=amdhip64");
        return Ok(());
    };
    if !["/usr/lib", "/usr/lib64"]
        .iter()
        .any(|system| folder.ancestors().take(2).any(|own| own == *system))
    {
        // `cargo run` and `cargo test` tell the loader only of folders inside their own. The whole
        // folder is linked, because the library looks beside itself for those that it needs.
        let link = cargo::out_dir()?.join("rocm-libraries");
        let _ = fs::remove_file(&link);
        #[cfg(unix)]
        std::os::unix::fs::symlink(&folder, &link).context(link.display())?;
        println!("cargo::rustc-link-search=native={}", link.display());
    }
    println!("cargo::rustc-link-lib=dylib:+verbatim={name}");
    Ok(())
}

/// The folders that `file` may be installed under, the nearest first.
fn installs_around(file: &Path) -> Vec<PathBuf> {
    let file = file.canonicalize().unwrap_or_default();
    file.ancestors()
        .skip(2)
        .take(3)
        .filter(|root| root.parent().is_some())
        .map(Path::to_owned)
        .collect()
}

/// The folder and name of `library`, or of its least specific version: wheels hold no plain `.so`.
fn find(roots: &[PathBuf], library: &str) -> Option<(PathBuf, String)> {
    roots.iter().flat_map(|root| FOLDERS.map(|folder| root.join(folder))).find_map(|folder| {
        let names =
            fs::read_dir(&folder).ok()?.flatten().flat_map(|file| file.file_name().into_string());
        let name = names.filter(|name| name.starts_with(library)).min_by_key(String::len)?;
        Some((folder.canonicalize().ok()?, name))
    })
}

#[test]
fn finds_the_library_in_each_layout() {
    for (file, folder, names) in [
        ("opt/bin/hipcc", "opt/lib", ["libamdhip64.so", "libamdhip64.so.6"]),
        ("rock/lib/llvm/bin/amdclang++", "rock/lib", ["libamdhip64.so.7", "libamdhip64.so.7.1"]),
        ("usr/include/hip/hip_version.h", "usr/lib64", ["libamdhip64.so.6", "libamdhip64.a"]),
        (
            "site/_rocm_sdk_devel/bin/hipcc",
            "site/_rocm_sdk_core/lib",
            ["libamdhip64.so.7", "other.so"],
        ),
    ] {
        let install = crate::mock::Install::with(&[file]);
        names.iter().for_each(|name| install.add(&format!("{folder}/{name}"), ""));
        let found = find(&installs_around(&install.path(file)), "libamdhip64.so");
        assert_eq!(found, Some((install.path(folder), names[0].to_owned())));
    }
}
