//! Fits a sort of any types to the kernels, which move only small keys and 4- or 8-byte values.
//! Anything else is sorted through indices, and then gathered once.

use std::ffi::c_void;
use std::ptr;

use hipprim_config::{Config, MAX_MOVED_KEY_BYTES, MOVED_VALUE_BYTES, Sizes, Table};

use super::parts;
use super::passes::{Arrays, Passes};
use super::schedule::most_splits;
use crate::element::{check_index_width, index_bytes_for};
use crate::functor::Binding;
use crate::move_data::Array;
use crate::runtime::Call;
use crate::scratch::Scratch;
use crate::sys::abi::hipprim_key_table;
use crate::{Arch, Error, Layout, MergeSortConfig, Result};

const INDICES: &str = "indices";
const COPY: &str = "unsorted copy";

/// What goes with the keys, and its bytes per item.
#[derive(Clone, Copy)]
pub(super) enum Payload {
    Values(usize),
    /// An argsort's: they are made on the way, and the keys are not output.
    Indices(usize),
}

pub(super) struct SortPlan<'a> {
    pub(super) order: Binding<'a>,
    pub(super) key_bytes: usize,
    pub(super) payload: Payload,
    pub(super) len: usize,
    pub(super) arch: &'a Arch,
    pub(super) chosen_config: Option<MergeSortConfig>,
}

impl<'a> SortPlan<'a> {
    fn table(&self) -> &'static Table {
        self.order.kernels.table(self.arch)
    }

    fn keys_stay(&self) -> bool {
        self.key_bytes > MAX_MOVED_KEY_BYTES
    }

    /// The bytes of a key and of a value that are gathered at the end; 0 for those that are not.
    fn gathered(&self) -> Sizes {
        match self.payload {
            Payload::Values(value) if self.keys_stay() => Sizes { key: self.key_bytes, value },
            Payload::Values(value) if !MOVED_VALUE_BYTES.contains(&value) => {
                Sizes { key: 0, value }
            }
            _ => Sizes { key: 0, value: 0 },
        }
    }

    /// The bytes of a key and of a value as the passes move them.
    fn moved(&self) -> Sizes {
        let value = match self.payload {
            Payload::Values(_) if self.keys_stay() => 0,
            Payload::Values(_) if self.gathered().value > 0 => index_bytes_for(self.len),
            Payload::Values(bytes) | Payload::Indices(bytes) => bytes,
        };
        Sizes { key: if self.keys_stay() { 8 } else { self.key_bytes }, value }
    }

    /// The bytes of an index in the scratch; 0 if there are none.
    fn index_bytes(&self) -> usize {
        match (self.keys_stay(), self.gathered().value) {
            (true, _) => 8,
            (false, 0) => 0,
            (false, _) => index_bytes_for(self.len),
        }
    }

    pub(super) fn default_config(&self) -> MergeSortConfig {
        self.table().config(self.arch, self.moved(), self.len as u64)
    }

    pub(super) fn built_configs(&self) -> Vec<MergeSortConfig> {
        self.table().built_configs(self.arch, self.moved())
    }

    /// Also checks the config and the index type.
    pub(super) fn layout(&self) -> Result<Layout> {
        let (len, moved, gathered) = (self.len, self.moved(), self.gathered());
        if let Payload::Indices(bytes) = self.payload {
            check_index_width(bytes, len)?;
        }
        self.chosen_config.iter().try_for_each(|config| config.check(self.arch, moved))?;
        let most = |need: fn(&MergeSortConfig, u64) -> u64| match &self.chosen_config {
            Some(config) => need(config, len as u64) as usize,
            None => self.table().most_up_to(self.arch, moved, len as u64, need) as usize,
        };
        let odd_even_len = |config: &MergeSortConfig, len: u64| len.min(config.merge_path_above);
        let claims = if self.order.is_users() { most(odd_even_len) } else { 0 };
        let outputs_keys = matches!(self.payload, Payload::Values(_));
        let sorting = parts::layout(len, moved, most(most_splits), claims, outputs_keys);
        let gathering = Layout::array(COPY, len, gathered.key.max(gathered.value));
        Layout::sequence([
            Layout::array(INDICES, len, self.index_bytes()),
            Layout::union([sorting, gathering]),
        ])
        .ok_or(Error::SizeOverflow { len })
    }

    /// Finds the kernels, so that a missing one is an error before anything is launched.
    pub(super) fn passes(&self) -> Result<Passes<'a>> {
        let config = self.chosen_config.unwrap_or_else(|| self.default_config());
        Passes::new(self.order, config, self.moved(), self.len, self.arch)
    }

    /// # Safety
    ///
    /// `arrays` must have this plan's types and length, each output being its own input or apart
    /// from all. `passes` must be this plan's, and `scratch` must have its layout's parts.
    pub(super) unsafe fn run(
        &self,
        call: &Call,
        passes: &Passes,
        arrays: Arrays,
        scratch: Scratch,
    ) -> Result<()> {
        let gathered = self.gathered();
        let indices =
            Array { address: scratch.part(INDICES), len: self.len, item_bytes: self.index_bytes() };
        let key_table = hipprim_key_table { keys: arrays.keys_in, len: self.len as u64 };
        // SAFETY: the passes get arrays of the moved sizes, and the layout has room for the indices
        // and for a copy of each gathered array. The rest is passed on to the caller.
        unsafe {
            let moved_arrays = if self.keys_stay() {
                call.count_up(indices)?;
                let keys_out =
                    if arrays.keys_out.is_null() { ptr::null_mut() } else { indices.address };
                Arrays { keys_in: indices.address, keys_out, ..arrays }
            } else if gathered.value > 0 {
                arrays.values(ptr::null(), indices.address)
            } else {
                arrays
            };
            passes.run(call, moved_arrays, scratch, &key_table)?;
            gather(call, indices, gathered.key, arrays.keys_in, arrays.keys_out, scratch)?;
            gather(call, indices, gathered.value, arrays.values_in, arrays.values_out, scratch)
        }
    }
}

/// # Safety
///
/// Unless `item_bytes` is 0, `input`, `output` and the scratch's copy must each hold as many such
/// items as there are indices.
unsafe fn gather(
    call: &Call,
    indices: Array,
    item_bytes: usize,
    input: *const c_void,
    output: *mut c_void,
    scratch: Scratch,
) -> Result<()> {
    if item_bytes == 0 {
        return Ok(());
    }
    let mut source = Array { address: input.cast_mut(), len: indices.len, item_bytes };
    // SAFETY: passed on to the caller; the copy keeps an in-place gather from reading its output.
    unsafe {
        if input == output {
            source.address = scratch.part(COPY);
            call.copy(source.address, input, indices.len * item_bytes)?;
        }
        call.gather(source, indices, output)
    }
}
