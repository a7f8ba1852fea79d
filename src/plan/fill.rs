//! Filling memory with one item, of any size.

use std::ffi::c_void;
use std::ops::Range;
use std::ptr;

use hipprim_config::algorithms::shared::fill::{CLEAR, FillConfig, REPEAT};
use hipprim_config::config::Sizes;

use crate::error::{Error, Result};
use crate::plan::configs::Configs;
use crate::runtime::call::Call;
use crate::sys::abi::{HIPPRIM_REPEAT_ITEM_WORDS, hipprim_clear_params, hipprim_repeat_params};
use crate::types::binding::Binding;
use crate::types::length::Length;

/// The largest item that travels in a launch's arguments.
const CARRIED_BYTES: usize = 4 * HIPPRIM_REPEAT_ITEM_WORDS as usize;

/// An array that is being filled.
#[derive(Clone, Copy)]
struct Output {
    address: *mut c_void,
    item_bytes: usize,
    length: Length,
}

impl Call<'_> {
    /// # Safety
    ///
    /// The call must be free to write that many words at `output`.
    pub(crate) unsafe fn clear_words(&self, output: *mut u64, words: usize) -> Result<()> {
        let params = hipprim_clear_params { output, words: words as u64 };
        // SAFETY: passed on to the caller.
        unsafe { self.launch_each(&Binding::none(), CLEAR, words, &params) }
    }

    /// # Safety
    ///
    /// The call must be free to write `length` such items at `address`.
    pub(crate) unsafe fn fill(
        &self,
        address: *mut c_void,
        item: &[u8],
        length: Length,
    ) -> Result<()> {
        let output = Output { address, item_bytes: item.len(), length };
        let bytes = length.most() * item.len();
        // SAFETY: every write is within the output. A large item is written once, in pieces, and then
        // read from there for the rest.
        unsafe {
            if bytes == 0 || item.len() <= CARRIED_BYTES {
                return self.repeat(output, 0..bytes, item, ptr::null());
            }
            for (piece, offset) in item.chunks(CARRIED_BYTES).zip((0..).step_by(CARRIED_BYTES)) {
                self.repeat(output, offset..offset + piece.len(), piece, ptr::null())?;
            }
            self.repeat(output, item.len()..bytes, item, address)
        }
    }

    /// # Safety
    ///
    /// `output` must have the bytes of `range`. `item` must be small enough to carry, or else lie at
    /// `item_in_memory`, apart from those.
    unsafe fn repeat(
        &self,
        output: Output,
        range: Range<usize>,
        item: &[u8],
        item_in_memory: *const c_void,
    ) -> Result<()> {
        let bytes = range.len();
        if bytes == 0 {
            return Ok(());
        }
        let (none, words) = (Binding::none(), bytes.div_ceil(16));
        let config: FillConfig =
            Configs::new(&none, self.device().arch(), Sizes::NONE).default_for(words);
        let shape = REPEAT.shape(&config);
        let (threads, turns) = (config.block_size as usize, config.items_per_thread as usize);
        // A stride is the fewest words that make both whole items and whole blocks.
        let stride =
            (item.len() >> item.len().trailing_zeros().min((16 * threads).ilog2())) * threads;
        let mut params = hipprim_repeat_params {
            output: output.address.wrapping_byte_add(range.start),
            bytes: bytes as u64,
            length: output.length.0,
            array_item_bytes: output.item_bytes as u64,
            bytes_before: range.start as u64,
            item_bytes: u32::try_from(item.len())
                .map_err(|_| Error::SizeOverflow { len: output.length.most() })?,
            stride: stride as u64,
            item_in_memory,
            item: [0; _],
        };
        if item_in_memory.is_null() {
            bytemuck::bytes_of_mut(&mut params.item)[..item.len()].copy_from_slice(item);
        }
        let columns = words / (stride * turns) * stride + (words % (stride * turns)).min(stride);
        // SAFETY: there is a thread for each column of words; the rest is passed on to the caller.
        unsafe { self.launch_shape(&none, shape, [columns.div_ceil(threads), threads], &params) }
    }
}
