//! Devices, streams and memory.

mod faults;
mod interop;
mod memory;
mod streams;
