//! Devices, streams, events and memory.

mod buffer;
mod call;
mod device;
mod discovery;
mod driver;
mod event;
mod memory;
mod slice;
mod stream;
mod transfer;
mod view;

pub use buffer::Buffer;
pub(crate) use call::{Call, Operand, equal_lengths};
pub use device::Device;
pub use event::Event;
pub use slice::DeviceSlice;
pub(crate) use slice::Span;
pub use stream::Stream;
pub use view::{View, ViewMut};

/// What HIP, CUDA and our host back end all align an allocation to.
pub(crate) const ALLOCATION_ALIGNMENT: usize = 256;
