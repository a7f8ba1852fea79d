//! What every method of sorting is given: items of the sizes that kernels move themselves.

use std::ffi::c_void;
use std::ptr;

use hipprim_config::config::Sizes;

use super::slots::PassSlots;
use crate::error::Result;
use crate::plan::operands::Array;
use crate::plan::scratch::Scratch;
use crate::runtime::call::Call;
use crate::sys::abi::{hipprim_indices, hipprim_key_table, hipprim_sort_side};
use crate::sys::kernels::Kernel;
use crate::types::binding::Binding;
use crate::types::length::Length;

/// Null `keys_out` drops the keys, and null `values_in` stands for 0, 1, 2 and so on.
#[derive(Clone, Copy)]
pub(crate) struct Arrays {
    pub(crate) keys_in: *const c_void,
    pub(crate) keys_out: *mut c_void,
    pub(crate) values_in: *const c_void,
    pub(crate) values_out: *mut c_void,
}

impl Arrays {
    pub(crate) fn keys(keys_in: *const c_void, keys_out: *mut c_void) -> Self {
        Self { keys_in, keys_out, values_in: ptr::null(), values_out: ptr::null_mut() }
    }

    pub(crate) fn values(self, values_in: *const c_void, values_out: *mut c_void) -> Self {
        Self { values_in, values_out, ..self }
    }

    /// The arrays of a sort in place.
    pub(crate) fn in_place(keys: *mut c_void, values: *mut c_void) -> Self {
        Self::keys(keys, keys).values(values, values)
    }

    /// The arrays of an argsort, which drops the keys and makes its own values.
    pub(crate) fn ranking(keys: *const c_void, indices: *mut c_void) -> Self {
        Self::keys(keys, ptr::null_mut()).values(ptr::null(), indices)
    }

    /// Moves the keys and values into the order of `indices`. Those whose size is 0 are left alone.
    ///
    /// # Safety
    ///
    /// The arrays and `indices` must have `length` items, and `spare` room for either array.
    pub(crate) unsafe fn gather(
        &self,
        call: &Call,
        sizes: Sizes,
        indices: hipprim_indices,
        length: Length,
        spare: *mut c_void,
    ) -> Result<()> {
        let keys = (sizes.key, self.keys_in, self.keys_out);
        let values = (sizes.value, self.values_in, self.values_out);
        for (item_bytes, input, output) in [keys, values].into_iter().filter(|array| array.0 > 0) {
            let mut source = Array { address: input.cast_mut(), len: length.most(), item_bytes };
            // SAFETY: the copy keeps a gather in place from reading its own output.
            unsafe {
                if input == output {
                    call.copy_items(source, length, spare)?;
                    source.address = spare;
                }
                call.gather(source, indices, length, output)?;
            }
        }
        Ok(())
    }
}

/// A job is sound if its arrays hold `length` items of `sizes`, each output being its own input or apart
/// from all, and its slots were laid out for those.
#[derive(Clone, Copy)]
pub(crate) struct Job<'a> {
    pub(crate) call: &'a Call<'a>,
    pub(crate) order: Binding<'a>,
    /// An indirect order's keys.
    pub(crate) key_table: hipprim_key_table,
    pub(crate) sizes: Sizes,
    pub(crate) length: Length,
    pub(crate) arrays: Arrays,
    pub(crate) scratch: Scratch<'a>,
    pub(crate) slots: PassSlots,
}

impl Job<'_> {
    /// Where the sorted keys go, even if the caller drops them.
    pub(crate) fn keys_out(&self) -> *mut c_void {
        let own = self.arrays.keys_out;
        if own.is_null() { self.scratch.bytes_at(self.slots.second_keys) } else { own }
    }

    /// The input, the output, and the scratch that passes go to and fro with.
    pub(crate) fn sides(&self) -> [hipprim_sort_side; 3] {
        let Self { arrays, scratch, slots, .. } = self;
        [
            (arrays.keys_in.cast_mut(), arrays.values_in.cast_mut()),
            (self.keys_out(), arrays.values_out),
            (scratch.bytes_at(slots.keys), scratch.bytes_at(slots.values)),
        ]
        .map(|(keys, values)| hipprim_sort_side { keys, values })
    }

    /// Launches one of the order's kernels.
    ///
    /// # Safety
    ///
    /// As for [`Call::launch`].
    pub(crate) unsafe fn launch<P>(
        &self,
        kernel: &Kernel,
        blocks: usize,
        threads: u32,
        params: &P,
    ) -> Result<()> {
        let order = (&self.order, ptr::from_ref(&self.key_table).cast());
        // SAFETY: passed on to the caller.
        unsafe { self.call.launch(kernel, blocks, threads, params, order) }
    }
}
