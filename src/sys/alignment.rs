//! The alignment of device memory.

/// What HIP, CUDA and our host back end all align an allocation to.
pub(crate) const ALLOCATION_ALIGNMENT: usize = 256;
