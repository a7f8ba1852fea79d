//! What the programs in `bin` share.
#![forbid(unsafe_code)]

pub mod frame;
mod functors;
pub mod lineitem;

use hipprim::bytemuck::Pod;
use hipprim::{Buffer, DeviceSlice, Index, Result};

pub use self::functors::gpu;

/// `source[indices[i]]` for each `i`.
pub fn gathered<T: Pod, I: Index>(
    source: &DeviceSlice<T>,
    indices: &DeviceSlice<I>,
) -> Result<Buffer<T>> {
    let mut output = source.stream().buffer(indices.len())?;
    hipprim::gather(source.stream(), source, indices, &mut output).map(|()| output)
}
