//! Prints the Rust for `hip/abi.h` and each algorithm's `abi.h`. It is checked in, so that users
//! need no libclang.

use std::error::Error;
use std::fs;

fn main() -> Result<(), Box<dyn Error>> {
    let kernels = concat!(env!("CARGO_MANIFEST_DIR"), "/../../hip/hipprim/kernels");
    let mut headers = Vec::new();
    for family in fs::read_dir(kernels)? {
        for folder in fs::read_dir(family?.path())? {
            let header = folder?.path().join("abi.h");
            headers.extend(header.exists().then(|| header.display().to_string()));
        }
    }
    headers.sort();
    let bindings = bindgen::builder()
        .headers(headers)
        .allowlist_file(".*/abi.h")
        .raw_line("// After a change to any abi.h: cargo run -p hipprim-bindings > src/sys/abi.rs")
        .disable_header_comment()
        .layout_tests(false)
        .generate()?;
    print!("{bindings}");
    Ok(())
}
