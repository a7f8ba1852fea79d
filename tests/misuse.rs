//! Misuse does not compile. That is the same on every back end, so GPU runs leave it out.
#![cfg(not(any(feature = "rocm", feature = "cuda")))]

#[test]
fn misuse_does_not_compile() {
    // These programs are never linked, so their build can skip the kernels, as docs.rs's does.
    // SAFETY: this is the only test in its process.
    unsafe { std::env::set_var("DOCS_RS", "1") };
    trybuild::TestCases::new().compile_fail("misuse/*.rs");
}
