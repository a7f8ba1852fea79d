//! Launches the kernel that gathers and scatters.

use std::ffi::c_void;

use hipprim_config::algorithms::map::permute::PERMUTE;

use crate::error::{Error, Result};
use crate::plan::launch::NO_FAULTS;
use crate::plan::operands::{Array, Words};
use crate::runtime::call::Call;
use crate::sys::abi::{hipprim_indices, hipprim_permute_params};
use crate::types::binding::Binding;
use crate::types::index::NO_INDICES;
use crate::types::length::Length;

/// Parameters for a gather from `indexed` to `ordered`, which skips indices that are out of range.
pub(super) fn gathering(
    indexed: Array,
    indices: hipprim_indices,
    length: Length,
    ordered: *mut c_void,
) -> Result<hipprim_permute_params> {
    let Words { word_bytes, words_per_item } =
        Words::of(indexed.item_bytes, &[indexed.address, ordered]);
    // The kernel counts an item's words in 32 bits.
    i32::try_from(words_per_item).map_err(|_| Error::SizeOverflow { len: length.most() })?;
    Ok(hipprim_permute_params {
        source: indexed.address,
        output: ordered,
        indices,
        length: length.0,
        limit: indexed.len as u64,
        winners: NO_INDICES,
        words_per_item: words_per_item as u32,
        word_bytes,
        scatter: 0,
        has_stand_in: 0,
        stand_in: [0; 2],
        faults: NO_FAULTS,
    })
}

/// # Safety
///
/// For each of these, the arrays must be aligned device memory that the call may use, and what is
/// written must not overlap what is read. All but the one that is indexed have `length` items.
impl Call<'_> {
    /// For indices that hipprim has made itself.
    pub(crate) unsafe fn gather(
        &self,
        source: Array,
        indices: hipprim_indices,
        length: Length,
        output: *mut c_void,
    ) -> Result<()> {
        // SAFETY: passed on to the caller.
        unsafe { self.permute(&gathering(source, indices, length, output)?) }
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

    pub(super) unsafe fn permute(&self, params: &hipprim_permute_params) -> Result<()> {
        let words = Length(params.length).most() * params.words_per_item as usize;
        // SAFETY: the kernel checks each index against `limit`; the rest is passed on to the caller.
        unsafe { self.launch_each(&Binding::none(), PERMUTE, words, params) }
    }
}
