//! The source of both `up` and `down`. Only their C++ differs.

use hipprim::{DeviceSlice, MergeSort, Stream};

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Order;

// SAFETY: the C++ only compares integers.
unsafe impl hipprim::Functor for Order {}

hipprim::include_functors!();

pub fn sort(stream: &Stream, keys: &mut DeviceSlice<u32>) -> hipprim::Result<()> {
    MergeSort::new().order(Order).keys(stream, keys)
}
