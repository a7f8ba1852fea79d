//! Gather and scatter, for items of any size.

use std::ffi::c_void;
use std::ptr;

use bytemuck::Pod;
use hipprim_config::Shape;

use crate::kernels::built_in::MOVE_DATA;
use crate::runtime::{Call, Span, equal_lengths};
use crate::sys::abi::{
    HIPPRIM_MAP_ITEMS, HIPPRIM_MAP_THREADS, hipprim_fill_params, hipprim_permute_params,
};
use crate::{DeviceSlice, Index, Result, Stream};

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
    // SAFETY: the arrays are borrowed, and `output` is as long as `indices`.
    stream.call(&operands, |call| unsafe {
        call.gather(source.span().into(), indices.span().into(), output.span().address)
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
    // SAFETY: the arrays are borrowed, and `source` is as long as `indices`.
    stream.call(&operands, |call| unsafe {
        call.permute(output.span().into(), indices.span().into(), source.span().address, true)
    })
}

/// A bare array: an operand, or part of the scratch.
#[derive(Clone, Copy)]
pub(crate) struct Array {
    pub(crate) address: *mut c_void,
    pub(crate) len: usize,
    pub(crate) item_bytes: usize,
}

impl From<&Span> for Array {
    fn from(span: &Span) -> Self {
        Self { address: span.address, len: span.len, item_bytes: span.item_bytes }
    }
}

/// The widest word that divides all the sizes and addresses that were ORed into `bits`.
fn widest_word(bits: usize) -> usize {
    1 << (bits | 16).trailing_zeros()
}

/// The blocks that a kernel of `hip/hipprim/grid/map.h` needs.
pub(crate) fn map_blocks(len: usize) -> usize {
    len.div_ceil((HIPPRIM_MAP_THREADS * HIPPRIM_MAP_ITEMS) as usize)
}

/// # Safety
///
/// For each of these, the arrays must be aligned device memory that the call may use, and what is
/// written must not overlap what is read.
impl Call<'_> {
    /// `output` has as many items as `indices`.
    pub(crate) unsafe fn gather(
        &self,
        source: Array,
        indices: Array,
        output: *mut c_void,
    ) -> Result<()> {
        // SAFETY: passed on to the caller.
        unsafe { self.permute(source, indices, output, false) }
    }

    /// `ordered` has as many items as `indices`.
    unsafe fn permute(
        &self,
        indexed: Array,
        indices: Array,
        ordered: *mut c_void,
        scatter: bool,
    ) -> Result<()> {
        let word_bytes = widest_word(indexed.item_bytes | indexed.address.addr() | ordered.addr());
        let words_per_item = indexed.item_bytes / word_bytes;
        // The kernel counts an item's words in 32 bits.
        i32::try_from(words_per_item)
            .map_err(|_| crate::Error::SizeOverflow { len: indices.len })?;
        let (source, output) =
            if scatter { (ordered, indexed.address) } else { (indexed.address, ordered) };
        let params = hipprim_permute_params {
            source,
            output,
            indices: indices.address,
            len: indices.len as u64,
            limit: indexed.len as u64,
            words_per_item: words_per_item as u64,
            word_bytes: word_bytes as u32,
            index_bytes: indices.item_bytes as u32,
            scatter: scatter.into(),
        };
        // SAFETY: the kernel checks each index against `limit`; the rest is passed on to the caller.
        unsafe {
            self.launch_mover(Shape::Permute, map_blocks(indices.len * words_per_item), &params)
        }
    }

    /// `word` has 1, 2, 4, 8 or 16 bytes.
    pub(crate) unsafe fn fill(&self, output: *mut c_void, words: usize, word: &[u8]) -> Result<()> {
        let mut params = hipprim_fill_params {
            output,
            words: words as u64,
            word: [0; 2],
            word_bytes: word.len() as u32,
            count_up: 0,
        };
        bytemuck::bytes_of_mut(&mut params.word)[..word.len()].copy_from_slice(word);
        // SAFETY: passed on to the caller.
        unsafe { self.launch_mover(Shape::Fill, map_blocks(words), &params) }
    }

    /// Writes 0, 1, 2 and so on.
    pub(crate) unsafe fn count_up(&self, indices: Array) -> Result<()> {
        let params = hipprim_fill_params {
            output: indices.address,
            words: indices.len as u64,
            word: [0; 2],
            word_bytes: indices.item_bytes as u32,
            count_up: 1,
        };
        // SAFETY: passed on to the caller.
        unsafe { self.launch_mover(Shape::Fill, map_blocks(indices.len), &params) }
    }

    pub(crate) unsafe fn launch_mover<P>(
        &self,
        shape: Shape,
        blocks: usize,
        params: &P,
    ) -> Result<()> {
        let kernel = MOVE_DATA.find(shape, self.device().arch())?;
        // SAFETY: these kernels take no functor; the rest is passed on to the caller.
        unsafe { self.launch(kernel, blocks, HIPPRIM_MAP_THREADS, params, [ptr::null(); 2]) }
    }
}
