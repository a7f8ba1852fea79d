//! Setting every item of a slice.

use bytemuck::Pod;

use crate::error::Result;
use crate::runtime::slice::DeviceSlice;
use crate::runtime::stream::Stream;
use crate::types::length::Length;

impl Stream {
    /// Queues the setting of every item to `value`.
    pub fn fill<T: Pod>(&self, output: &mut DeviceSlice<T>, value: T) -> Result<()> {
        let (span, item) = (output.span(), bytemuck::bytes_of(&value));
        // SAFETY: the output is borrowed mutably, and has that many items.
        self.call("fill", &[("output", span)], |call| unsafe {
            call.fill(span.address, item, Length::exactly(span.len))
        })
    }
}
