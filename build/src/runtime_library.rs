//! Finds the runtime library that belongs to a GPU's compiler.

use std::fs;
use std::path::{Path, PathBuf};

use hipprim_config::install::{HIP_LIBRARY, library_under};

use crate::cargo;
use crate::error::{Context, Result};

pub(crate) fn link_cuda(compiler: &Path) {
    let library = find(&installs_around(compiler), "libcudart_static.a");
    if let Some(folder) = library.as_deref().and_then(Path::parent) {
        println!("cargo::rustc-link-search=native={}", folder.display());
    }
    for library in ["static:-bundle=cudart_static", "dl", "rt"] {
        println!("cargo::rustc-link-lib={library}");
    }
}

/// HIP is not linked. The library learns of its folder as a last place to look, and the linker learns of it
/// for programs that link HIP themselves. The compiler may be a script that lies anywhere, so the install of
/// the `header` that it reads comes first.
pub(crate) fn point_to_hip(compiler: &Path, header: Option<&Path>) -> Result<()> {
    let mut roots = header.map(installs_around).unwrap_or_default();
    roots.extend(installs_around(compiler));
    roots.extend(
        ["ROCM_PATH", "HIP_PATH"].into_iter().filter_map(cargo::setting).map(PathBuf::from),
    );
    let library = find(&roots, HIP_LIBRARY).unwrap_or_default();
    let Some(folder) = library.parent() else { return Ok(()) };
    println!("cargo::rustc-env=HIPPRIM_HIP_FOLDER={}", folder.display());
    if ["/usr/lib", "/usr/lib64"]
        .iter()
        .any(|system| folder.ancestors().take(2).any(|own| own == *system))
    {
        return Ok(());
    }
    println!("cargo::metadata=hip_folder={}", folder.display());
    // `cargo run` and `cargo test` tell the loader only of folders inside their own. The whole folder is
    // linked, because the library looks beside itself for those that it needs. The linker also needs its
    // plain name, which a wheel lacks.
    let (whole, plain) =
        (cargo::out_dir()?.join("rocm-libraries"), cargo::out_dir()?.join("plain-hip"));
    fs::create_dir_all(&plain).context(plain.display())?;
    for (original, link) in [(folder, &whole), (&library, &plain.join(HIP_LIBRARY))] {
        let _ = fs::remove_file(link);
        #[cfg(unix)]
        std::os::unix::fs::symlink(original, link).context(link.display())?;
    }
    for folder in [whole, plain] {
        println!("cargo::rustc-link-search=native={}", folder.display());
    }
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

fn find(roots: &[PathBuf], library: &str) -> Option<PathBuf> {
    roots.iter().find_map(|root| library_under(root, library))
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
            ["libamdhip64.so.7", "libamdhip64.so.6"],
        ),
    ] {
        let install = crate::mock::Install::with(&[file]);
        names.iter().for_each(|name| install.add(&format!("{folder}/{name}"), ""));
        let found = find(&installs_around(&install.path(file)), HIP_LIBRARY);
        assert_eq!(found, Some(install.path(folder).join(names[0])));
    }
}
