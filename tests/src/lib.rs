//! What the tests share: seeded data, plain references, and functors.

pub mod data;
#[cfg(any(feature = "rocm", feature = "cuda"))]
pub mod foreign;
pub mod functors;
pub mod maps;
pub mod reference;

use std::fmt::Display;

use bytemuck::Pod;
use hipprim::{Buffer, Device, DeviceSlice, Layout, Stream};

/// A stream on the device under test. It reuses no memory, so that checkers know each buffer's end.
pub fn stream() -> Stream {
    let stream = Device::preferred().and_then(|device| device.stream());
    let stream = stream.unwrap_or_else(|error| panic!("{error}"));
    stream.keep_freed_memory(0);
    stream
}

/// Scratch of exactly the layout's size, full of garbage.
pub fn dirty_scratch(stream: &Stream, layout: &Layout) -> Buffer<u8> {
    stream.upload(&vec![0xa5; layout.size()]).unwrap()
}

/// Compares bits, so NaNs and signed zeros count.
#[track_caller]
pub fn assert_holds<T: Pod>(found: &DeviceSlice<T>, expected: &[T], case: impl Display) {
    let found = found.to_vec().unwrap();
    assert_eq!(found.len(), expected.len(), "{case}");
    let differs = |(a, b): (&T, &T)| bytemuck::bytes_of(a) != bytemuck::bytes_of(b);
    if let Some(at) = found.iter().zip(expected).position(differs) {
        let (found, expected) = (bytemuck::bytes_of(&found[at]), bytemuck::bytes_of(&expected[at]));
        panic!(
            "{case}: {} at {at} is {found:02x?}, not {expected:02x?}",
            std::any::type_name::<T>()
        );
    }
}

/// Each of `edges`, minus and plus one.
pub fn around(edges: impl IntoIterator<Item = usize>) -> Vec<usize> {
    let mut lengths: Vec<_> =
        edges.into_iter().flat_map(|edge| [edge.saturating_sub(1), edge, edge + 1]).collect();
    lengths.sort_unstable();
    lengths.dedup();
    lengths
}

/// Calls a generic function for each built-in key type.
#[macro_export]
macro_rules! for_each_key {
    ($check:ident $arguments:tt) => {
        $crate::for_each_key!($check $arguments: u8, i8, u16, i16, u32, i32, u64, i64, u128, i128, hipprim::f16, hipprim::bf16, f32, f64)
    };
    ($check:ident $arguments:tt: $($key:ty),*) => {{ $($check::<$key> $arguments;)* }};
}
