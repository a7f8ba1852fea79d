//! Fits a sort of any types to the kernels, which move only small keys and 4- or 8-byte values.
//! Anything else is sorted through indices, and then gathered once.

use std::ptr;

use hipprim_config::algorithms::merge_sort::config::MergeSortConfig;
use hipprim_config::algorithms::merge_sort::{MAX_MOVED_KEY_BYTES, MOVED_VALUE_BYTES};
use hipprim_config::arch::Arch;
use hipprim_config::config::Sizes;

use super::launches::{Arrays, Kernels, Launches};
use super::merge_tree::most_splits;
use super::scratch::PassSlots;
use crate::algorithms::sequence::launch_sequence;
use crate::error::Result;
use crate::plan::configs::Configs;
use crate::plan::layout::Layout;
use crate::plan::length::Length;
use crate::plan::operands::Array;
use crate::plan::scratch::{LayoutBuilder, Scratch, Slot};
use crate::runtime::call::Call;
use crate::sys::abi::hipprim_key_table;
use crate::types::functor::Binding;
use crate::types::index::IndexType;

/// What goes with the keys.
#[derive(Clone, Copy)]
pub(super) enum Payload {
    /// Of so many bytes each.
    Values(usize),
    /// An argsort's: they are made on the way, and the keys are not output.
    Indices(IndexType),
}

pub(super) struct SortPlan<'a> {
    order: Binding<'a>,
    payload: Payload,
    len: usize,
    /// Whether the keys are too large to move, so that their `u64` indices stand in for them.
    keys_stay: bool,
    /// The bytes of a key and of a value as the passes move them.
    moved: Sizes,
    /// And as they are gathered at the end; 0 for those that are not.
    gathered: Sizes,
    pub(super) configs: Configs<'a, MergeSortConfig>,
}

#[derive(Clone, Copy)]
pub(super) struct SortSlots {
    indices: Slot,
    passes: PassSlots,
    unsorted_copy: Slot,
}

impl<'a> SortPlan<'a> {
    pub(super) fn new(
        order: Binding<'a>,
        key: usize,
        payload: Payload,
        len: usize,
        arch: &'a Arch,
        config: Option<MergeSortConfig>,
    ) -> Self {
        let keys_stay = key > MAX_MOVED_KEY_BYTES;
        let nothing = Sizes { key: 0, value: 0 };
        let (moved_value, gathered) = match payload {
            Payload::Indices(index) => (index.bytes, nothing),
            Payload::Values(value) if keys_stay => (0, Sizes { key, value }),
            Payload::Values(value) if MOVED_VALUE_BYTES.contains(&value) => (value, nothing),
            Payload::Values(value) => (IndexType::holding(len).bytes, Sizes { key: 0, value }),
        };
        let moved = Sizes { key: if keys_stay { 8 } else { key }, value: moved_value };
        let configs = Configs::new(&order, arch, moved, config);
        Self { order, payload, len, keys_stay, moved, gathered, configs }
    }

    /// That of the indices in the scratch, if there are any.
    fn index_type(&self) -> IndexType {
        if self.keys_stay { IndexType::of::<u64>() } else { IndexType::holding(self.len) }
    }

    /// Also checks the config and the index type.
    pub(super) fn lay_out(&self, parts: &mut LayoutBuilder) -> Result<SortSlots> {
        let Self { len, moved, gathered, .. } = *self;
        if let Payload::Indices(index) = self.payload {
            index.check_holds(len)?;
        }
        let splits = self.configs.most_up_to(len, most_splits)?;
        let odd_even_len = |config: &MergeSortConfig, len: u64| len.min(config.merge_path_above);
        let claims =
            if self.order.is_users() { self.configs.most_up_to(len, odd_even_len)? } else { 0 };
        let indices = if self.keys_stay || gathered.value > 0 { len } else { 0 };
        let outputs_keys = matches!(self.payload, Payload::Values(_));
        Ok(SortSlots {
            indices: parts.array("indices", indices, self.index_type().bytes),
            passes: parts
                .temporary(|parts| PassSlots::new(parts, len, moved, splits, claims, outputs_keys)),
            unsorted_copy: parts.array("unsorted copy", len, gathered.key.max(gathered.value)),
        })
    }

    pub(super) fn layout(&self) -> Result<(Layout, SortSlots)> {
        let mut parts = LayoutBuilder::new();
        let slots = self.lay_out(&mut parts)?;
        Ok((parts.finish(self.len)?, slots))
    }

    pub(super) fn kernels(&self) -> Result<Kernels> {
        Kernels::find(
            &self.order,
            self.configs.for_call(self.len)?,
            self.moved,
            self.len,
            self.configs.arch,
        )
    }

    /// # Safety
    ///
    /// `arrays` and `length` must have this plan's types and length, each output being its own input
    /// or apart from all. `kernels` and `slots` must be this plan's.
    pub(super) unsafe fn run(
        &self,
        call: &Call,
        kernels: &Kernels,
        arrays: Arrays,
        length: Length,
        (scratch, slots): (Scratch, SortSlots),
    ) -> Result<()> {
        let (len, indices) = (self.len, scratch.bytes_at(slots.indices));
        let moved_arrays = if self.keys_stay {
            // SAFETY: the layout has room for them.
            unsafe { launch_sequence(call, self.index_type().at(indices), length)? };
            let keys_out = if arrays.keys_out.is_null() { ptr::null_mut() } else { indices };
            Arrays { keys_in: indices, keys_out, ..arrays }
        } else if self.gathered.value > 0 {
            arrays.values(ptr::null(), indices)
        } else {
            arrays
        };
        let launches = Launches {
            call,
            kernels,
            order: self.order,
            key_table: hipprim_key_table { keys: arrays.keys_in, len: len as u64 },
            sizes: self.moved,
            length,
            arrays: moved_arrays,
            scratch,
            slots: slots.passes,
        };
        // SAFETY: those arrays have the moved sizes. The rest is passed on to the caller.
        unsafe { launches.run()? };

        let keys = (self.gathered.key, arrays.keys_in, arrays.keys_out);
        let values = (self.gathered.value, arrays.values_in, arrays.values_out);
        for (item_bytes, input, output) in [keys, values].into_iter().filter(|array| array.0 > 0) {
            let mut source = Array { address: input.cast_mut(), len, item_bytes };
            // SAFETY: the layout has room for the copy, which keeps a gather in place from reading
            // its own output.
            unsafe {
                if input == output {
                    call.copy_items(source, length, scratch.bytes_at(slots.unsorted_copy))?;
                    source.address = scratch.bytes_at(slots.unsorted_copy);
                }
                call.gather(source, self.index_type().at(indices), length, output)?;
            }
        }
        Ok(())
    }
}
