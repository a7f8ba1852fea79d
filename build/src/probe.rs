//! Asks a compiler about a user's C++ types, without running anything.

use std::fs;
use std::path::Path;

use crate::cargo;
use crate::cpp_source;
use crate::error::{Context, Error, Result};
use crate::header::Header;
use crate::toolchain::{Pass, Toolchain};

const MARKER: &[u8; 8] = b"hp-facts";

/// The values of constant expressions, which may use `hip/hipprim/probe.h`. It compiles an array
/// of them behind a marker, and finds that in the object file.
pub(crate) fn evaluate(
    toolchain: &Toolchain,
    name: &str,
    include: &Path,
    header: &Header,
    expressions: &[String],
) -> Result<Vec<usize>> {
    let (marker, values) = (u64::from_le_bytes(*MARKER), expressions.join(",\n    "));
    let body = format!("u64 facts[] = {{\n    {marker}u,\n    {values}}};\n");
    let namespace = format!("{name}_{}_probe", toolchain.backend());
    let text = cpp_source::file(&namespace, Some(header), &body);
    let source = cargo::write(&format!("{namespace}.hip"), &text)?;
    let object = fs::read(&toolchain.compile(&[(source, Pass::Host)], &[include])?[0])
        .context("cannot read the size probe")?;

    let start = object.windows(MARKER.len()).position(|window| window == MARKER);
    let start = start.ok_or_else(|| {
        Error::new("cannot find the sizes in the compiler's output; take -flto out of its flags")
    })?;
    let (words, _) = object[start + MARKER.len()..].as_chunks::<8>();
    Ok(words[..expressions.len()].iter().map(|&word| u64::from_le_bytes(word) as usize).collect())
}
