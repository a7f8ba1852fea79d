//! Prints the Rust for `hip/abi.h`. It is checked in, so that users need no libclang.

fn main() -> Result<(), bindgen::BindgenError> {
    let bindings = bindgen::builder()
        .header(concat!(env!("CARGO_MANIFEST_DIR"), "/../../hip/abi.h"))
        .allowlist_file(".*/abi.h")
        .raw_line("// After a change to hip/abi.h: cargo run -p hipprim-bindings > src/sys/abi.rs")
        .disable_header_comment()
        .layout_tests(false)
        .generate()?;
    print!("{bindings}");
    Ok(())
}
