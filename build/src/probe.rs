//! Asks a compiler for the sizes of C++ types, without running anything.

use std::fs;
use std::path::Path;

use crate::cargo;
use crate::cpp_source;
use crate::error::{Context, Error, Result};
use crate::header::Header;
use crate::toolchain::Toolchain;

const MARKER: &[u8; 8] = b"hp-sizes";

/// A C++ type as its Rust twin must be. An empty class counts as no bytes.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Measure {
    pub(crate) size: usize,
    pub(crate) align: usize,
}

/// Compiles an array of the figures behind a marker, and finds it in the object file.
pub(crate) fn measure(
    toolchain: &Toolchain,
    name: &str,
    include: &Path,
    header: &Header,
    types: &[&str],
) -> Result<Vec<Measure>> {
    let figures: String = types
        .iter()
        .map(|name| format!("    std::is_empty_v<{name}> ? 0 : sizeof({name}), alignof({name}),\n"))
        .collect();
    let body =
        format!("u64 measures[] = {{\n    {}u,\n{figures}}};\n", u64::from_le_bytes(*MARKER));
    let namespace = format!("{name}_{}_probe", toolchain.backend());
    let source = cargo::write(
        &format!("{namespace}.hip"),
        &cpp_source::file(&namespace, Some(header), &body),
    )?;
    let object = fs::read(&toolchain.compile(&[source], &[include])?[0])
        .context("cannot read the size probe")?;

    let start = object.windows(MARKER.len()).position(|window| window == MARKER);
    let start = start.ok_or_else(|| {
        Error::new("cannot find the sizes in the compiler's output; take -flto out of CXXFLAGS")
    })?;
    let (words, _) = object[start + MARKER.len()..].as_chunks::<8>();
    let figure = |index: usize| u64::from_le_bytes(words[index]) as usize;
    Ok((0..types.len())
        .map(|index| Measure { size: figure(2 * index), align: figure(2 * index + 1) })
        .collect())
}
