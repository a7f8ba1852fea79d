//! Devices, streams, events and memory.

pub(crate) mod buffer;
pub(crate) mod call;
mod copy;
pub(crate) mod device;
mod discovery;
mod driver;
pub(crate) mod event;
mod faults;
mod memory;
pub(crate) mod pinned;
mod pool;
pub(crate) mod slice;
mod staging;
pub(crate) mod stream;
pub(crate) mod view;

/// What HIP, CUDA and our host back end all align an allocation to.
pub(crate) const ALLOCATION_ALIGNMENT: usize = 256;
