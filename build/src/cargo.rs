//! A build script's dealings with Cargo. Whatever is read here is also watched for changes.

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::{env, fs};

use crate::error::{Context, Result};

/// A variable that the user may set. Empty counts as unset.
pub(crate) fn setting(name: &str) -> Option<String> {
    println!("cargo::rerun-if-env-changed={name}");
    env::var(name).ok().filter(|value| !value.trim().is_empty())
}

/// A variable that Cargo sets.
pub(crate) fn given(name: &str) -> Result<String> {
    env::var(name).context(format_args!("{name}, which Cargo sets for build scripts"))
}

/// But not what this script writes itself, or it would run every time.
pub(crate) fn watch(path: &Path) {
    if !out_dir().is_ok_and(|own| path.starts_with(own)) {
        println!("cargo::rerun-if-changed={}", path.display());
    }
}

pub(crate) fn read(path: &Path) -> Result<String> {
    watch(path);
    fs::read_to_string(path).context(format_args!("cannot read {}", path.display()))
}

pub(crate) fn warn(message: impl Display) {
    println!("cargo::warning={message}");
}

pub(crate) fn out_dir() -> Result<PathBuf> {
    given("OUT_DIR").map(PathBuf::from)
}

/// Writes a file into `OUT_DIR`.
pub(crate) fn write(name: &str, text: &str) -> Result<PathBuf> {
    let path = out_dir()?.join(name);
    fs::write(&path, text).context(format_args!("cannot write {}", path.display()))?;
    Ok(path)
}

/// The `hip` folder of the hipprim that the crate being built depends on.
pub(crate) fn dependency_include() -> Result<PathBuf> {
    let hint = "hipprim must be in this crate's own [dependencies]; DEP_HIPPRIM_INCLUDE";
    env::var("DEP_HIPPRIM_INCLUDE").map(PathBuf::from).context(hint)
}
