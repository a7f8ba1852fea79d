//! Puts AMD's code objects into the static library as plain data.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;

use crate::cargo;
use crate::error::{Context, Result};

/// One group's kernels for one target.
pub(crate) struct CodeObject {
    pub(crate) symbol: String,
    /// With its features.
    pub(crate) target: String,
    pub(crate) file: PathBuf,
}

/// Writes the assembly that gives each of a group's code objects its symbol.
pub(crate) fn embed(group: &str, objects: &[CodeObject]) -> Result<PathBuf> {
    let mut text = String::from(".section .note.GNU-stack,\"\",%progbits\n");
    for CodeObject { symbol, file, .. } in objects {
        // A compiler's cache does not read included binaries, so the text must change with them.
        let mut hasher = DefaultHasher::new();
        fs::read(file).context(file.display())?.hash(&mut hasher);
        let path = file.display().to_string().replace('\\', "\\\\").replace('"', "\\\"");
        text += &format!(
            ".section .rodata.{symbol},\"a\",%progbits\n.globl {symbol}\n.type {symbol},%object\n\
             .balign 64\n{symbol}:\n.incbin \"{path}\"\n.size {symbol},.-{symbol}\n.set .L{symbol},{}\n",
            hasher.finish()
        );
    }
    cargo::write(&format!("{group}_code.s"), &text)
}
