//! Gather and scatter, for items of any size.

use std::ffi::c_void;

use bytemuck::Pod;
use hipprim_config::algorithms::permute::PERMUTE;

use crate::error::{Error, Result};
use crate::plan::launch::map_blocks;
use crate::plan::length::Length;
use crate::plan::operands::{Array, Words, equal_lengths};
use crate::runtime::call::Call;
use crate::runtime::slice::DeviceSlice;
use crate::runtime::stream::Stream;
use crate::sys::abi::{hipprim_indices, hipprim_permute_params};
use crate::types::index::{Index, NO_INDICES, indices_of};

/// `output[i] = source[indices[i]]`, or zeros where the index is out of range.
///
/// `indices` and `output` must have equal lengths. With [`argsort`](crate::argsort), this sorts a
/// table of many columns.
pub fn gather<T: Pod, I: Index>(
    stream: &Stream,
    source: &DeviceSlice<T>,
    indices: &DeviceSlice<I>,
    output: &mut DeviceSlice<T>,
) -> Result<()> {
    let operands =
        [("indices", indices.span()), ("output", output.span()), ("source", source.span())];
    equal_lengths(&operands[..2])?;
    let (length, indices) = (Length::exactly(indices.len()), indices_of(indices));
    // SAFETY: the arrays are borrowed, and `output` is as long as `indices`.
    stream.call(&operands, |call| unsafe {
        call.gather(source.span().into(), indices, length, output.span().address)
    })
}

/// `output[indices[i]] = source[i]`, the inverse of [`gather`].
///
/// `indices` and `source` must have equal lengths. Any indices are safe. One that is out of range
/// is skipped. Where several name the same place, one item wins, or for items that are not one
/// aligned word of up to 8 bytes, perhaps parts of several.
pub fn scatter<T: Pod, I: Index>(
    stream: &Stream,
    source: &DeviceSlice<T>,
    indices: &DeviceSlice<I>,
    output: &mut DeviceSlice<T>,
) -> Result<()> {
    let operands =
        [("indices", indices.span()), ("source", source.span()), ("output", output.span())];
    equal_lengths(&operands[..2])?;
    let (length, indices) = (Length::exactly(indices.len()), indices_of(indices));
    // SAFETY: the arrays are borrowed, and `source` is as long as `indices`.
    stream.call(&operands, |call| unsafe {
        call.permute(output.span().into(), indices, length, source.span().address, true)
    })
}

/// # Safety
///
/// For each of these, the arrays must be aligned device memory that the call may use, and what is
/// written must not overlap what is read. All but the one that is indexed have `length` items.
impl Call<'_> {
    pub(crate) unsafe fn gather(
        &self,
        source: Array,
        indices: hipprim_indices,
        length: Length,
        output: *mut c_void,
    ) -> Result<()> {
        // SAFETY: passed on to the caller.
        unsafe { self.permute(source, indices, length, output, false) }
    }

    /// The runtime's own copy cannot read a count on the device.
    pub(crate) unsafe fn copy_items(
        &self,
        source: Array,
        length: Length,
        output: *mut c_void,
    ) -> Result<()> {
        // SAFETY: passed on to the caller.
        unsafe {
            if length.is_on_device() {
                self.gather(source, NO_INDICES, length, output)
            } else {
                self.copy(output, source.address, length.most() * source.item_bytes)
            }
        }
    }

    unsafe fn permute(
        &self,
        indexed: Array,
        indices: hipprim_indices,
        length: Length,
        ordered: *mut c_void,
        scatter: bool,
    ) -> Result<()> {
        let Words { word_bytes, words_per_item } =
            Words::of(indexed.item_bytes, &[indexed.address, ordered]);
        // The kernel counts an item's words in 32 bits.
        i32::try_from(words_per_item).map_err(|_| Error::SizeOverflow { len: length.most() })?;
        let (source, output) =
            if scatter { (ordered, indexed.address) } else { (indexed.address, ordered) };
        let params = hipprim_permute_params {
            source,
            output,
            indices,
            length: length.0,
            limit: indexed.len as u64,
            words_per_item: words_per_item as u64,
            word_bytes,
            scatter: scatter.into(),
        };
        // SAFETY: the kernel checks each index against `limit`; the rest is passed on to the caller.
        unsafe { self.launch_plain(PERMUTE, map_blocks(length.most() * words_per_item), &params) }
    }
}
