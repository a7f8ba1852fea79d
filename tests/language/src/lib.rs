//! Functors in Rust, run by hipprim's kernels and by rustc. Like any user, it needs no `unsafe`.
#![cfg(test)]
#![forbid(unsafe_code)]

mod calls;
mod expressions;
mod features;

fn stream() -> hipprim::Stream {
    let stream = hipprim::Device::preferred()
        .and_then(|device| device.stream())
        .unwrap_or_else(|error| panic!("{error}"));
    stream.keep_freed_memory(0);
    stream
}
