//! Devices, streams, events and memory.

mod block;
pub(crate) mod buffer;
pub(crate) mod call;
mod copy;
pub(crate) mod device;
mod discovery;
mod driver;
pub(crate) mod event;
mod faults;
mod loaded_code;
mod memory;
pub(crate) mod operand;
pub(crate) mod pinned;
mod pool;
mod raw_stream;
mod scratch;
pub(crate) mod slice;
mod staging;
pub(crate) mod stream;
pub(crate) mod stream_scratch;
pub(crate) mod view;
