//! Fits a sort of any types to the kernels, which move only small keys and 4- or 8-byte values.
//! Anything else is sorted through indices, and then gathered once.

use std::ptr;

use hipprim_config::algorithms::shared::{MAX_MOVED_KEY_BYTES, is_moved_value};
use hipprim_config::algorithms::sort::merge_sort_config::MergeSortConfig;
use hipprim_config::arch::Arch;
use hipprim_config::config::Sizes;

use super::counting::Counting;
use super::job::{Arrays, Job};
use super::merging::merge_tree::most_splits;
use super::merging::{Kernels, Launches};
use super::segments::SegmentTiles;
use super::slots::PassSlots;
use crate::algorithms::map::launch_sequence;
use crate::error::Result;
use crate::plan::configs::Configs;
use crate::plan::scratch::{LayoutBuilder, Scratch, Slot};
use crate::runtime::call::Call;
use crate::sys::abi::{hipprim_key_table, hipprim_segments};
use crate::types::binding::Binding;
use crate::types::index::IndexType;
use crate::types::length::Length;

/// What goes with the keys.
#[derive(Clone, Copy)]
pub(crate) enum Payload {
    /// Values of so many bytes each.
    Values(usize),
    /// The indices of an argsort. They are made on the way, and the keys are not output.
    Indices(IndexType),
}

/// How the caller wants it sorted.
#[derive(Clone, Copy)]
pub(crate) enum Method {
    /// By merging, with this config or else the table's.
    Merge(Option<MergeSortConfig>),
    /// By counting, if the order allows, from this length or else from where that pays.
    Fastest(Option<usize>),
    Within(hipprim_segments),
    /// Within segments that hipprim will make itself, and name by [`SortPlan::within`].
    WithinTies,
}

/// A sort before it has a place in the scratch.
#[derive(Clone, Copy)]
pub(crate) struct SortRequest<'a> {
    pub(crate) order: Binding<'a>,
    pub(crate) key_bytes: usize,
    pub(crate) payload: Payload,
    pub(crate) len: usize,
    pub(crate) method: Method,
}

#[allow(clippy::large_enum_variant)] // There is one for each sort, on the stack.
#[derive(Clone, Copy)]
enum Steps {
    Merge,
    Count(Counting),
    Within(SegmentTiles),
}

#[derive(Clone, Copy)]
pub(crate) struct SortPlan<'a> {
    request: SortRequest<'a>,
    configs: Configs<'a, MergeSortConfig>,
    steps: Steps,
    indices: Slot,
    passes: PassSlots,
    unsorted_copy: Slot,
}

impl<'a> SortRequest<'a> {
    /// Whether the keys are too large to move, so that their `u64` indices stand in for them.
    fn keys_stay(&self) -> bool {
        self.key_bytes > MAX_MOVED_KEY_BYTES
    }

    /// The type of the indices in the scratch, if there are any.
    fn index_type(&self) -> IndexType {
        if self.keys_stay() { IndexType::of::<u64>() } else { IndexType::holding(self.len) }
    }

    /// The bytes of a key and of a value as the passes move them, and as they are gathered at the
    /// end: 0 for those that are not.
    fn sizes(&self) -> (Sizes, Sizes) {
        let (key, nothing) = (self.key_bytes, Sizes { key: 0, value: 0 });
        let (value, gathered) = match self.payload {
            Payload::Indices(index) => (index.bytes, nothing),
            Payload::Values(value) if self.keys_stay() => (0, Sizes { key, value }),
            Payload::Values(value) if is_moved_value(value) => (value, nothing),
            Payload::Values(value) => (self.index_type().bytes, Sizes { key: 0, value }),
        };
        (Sizes { key: if self.keys_stay() { 8 } else { key }, value }, gathered)
    }

    pub(crate) fn configs(&self, arch: &'a Arch) -> Configs<'a, MergeSortConfig> {
        let chosen = if let Method::Merge(config) = self.method { config } else { None };
        Configs::new(&self.order, arch, self.sizes().0).or_chosen(chosen)
    }

    /// Makes room for the sort in the scratch, and checks its config and index type.
    pub(crate) fn plan(self, parts: &mut LayoutBuilder, arch: &'a Arch) -> Result<SortPlan<'a>> {
        let (Self { order, len, .. }, (moved, gathered), configs) =
            (self, self.sizes(), self.configs(arch));
        if let Payload::Indices(index) = self.payload {
            index.check_holds(len)?;
        }
        let splits = configs.most_up_to(len, most_splits)?;
        let odd_even_len = |config: &MergeSortConfig, len: u64| len.min(config.merge_path_above);
        let claims = if order.is_users() { configs.most_up_to(len, odd_even_len)? } else { 0 };
        let indices = if self.keys_stay() || gathered.value > 0 { len } else { 0 };
        let indices = parts.array("indices", indices, self.index_type().bytes);
        let (passes, steps) = parts.temporary(|parts| -> Result<_> {
            let outputs_keys = matches!(self.payload, Payload::Values(_));
            let passes = PassSlots::new(parts, len, moved, splits, claims, outputs_keys);
            let steps = match self.method {
                Method::Merge(_) => Steps::Merge,
                Method::Fastest(from) => {
                    Counting::new(parts, &order, moved, len, from, configs.arch)?
                        .map_or(Steps::Merge, Steps::Count)
                }
                Method::Within(_) | Method::WithinTies => {
                    let are_checked = matches!(self.method, Method::Within(_));
                    Steps::Within(SegmentTiles::new(
                        parts,
                        &order,
                        moved,
                        len,
                        are_checked,
                        configs.arch,
                    )?)
                }
            };
            Ok((passes, steps))
        })?;
        let unsorted_copy = parts.array("unsorted copy", len, gathered.key.max(gathered.value));
        Ok(SortPlan { request: self, configs, steps, indices, passes, unsorted_copy })
    }
}

impl<'a> SortPlan<'a> {
    /// The same plan with another state for its order, which must have the same kernels.
    pub(crate) fn ordered_by(self, order: Binding<'a>) -> Self {
        Self { request: SortRequest { order, ..self.request }, ..self }
    }

    /// The same plan for these segments.
    pub(crate) fn within(self, segments: hipprim_segments) -> Self {
        Self { request: SortRequest { method: Method::Within(segments), ..self.request }, ..self }
    }

    /// # Safety
    ///
    /// `arrays` and `length` must have this plan's types and length, each output being its own input
    /// or apart from all. `scratch` must have the layout that this is part of.
    pub(crate) unsafe fn run(
        &self,
        call: &Call,
        scratch: Scratch,
        arrays: Arrays,
        length: Length,
    ) -> Result<()> {
        let (request, indices) = (&self.request, scratch.bytes_at(self.indices));
        let ((moved, gathered), len, index) = (request.sizes(), request.len, request.index_type());
        // A segmented sort would number the items from their segments' starts.
        let numbers_first =
            request.keys_stay() || (gathered.value > 0 && matches!(self.steps, Steps::Within(..)));
        let moved_arrays = if request.keys_stay() {
            let keys_out = if arrays.keys_out.is_null() { ptr::null_mut() } else { indices };
            Arrays { keys_in: indices, keys_out, ..arrays }
        } else if gathered.value > 0 {
            arrays.values(if numbers_first { indices } else { ptr::null() }, indices)
        } else {
            arrays
        };
        let key_table = hipprim_key_table { keys: arrays.keys_in, len: len as u64 };
        let job = Job {
            call,
            order: request.order,
            key_table,
            sizes: moved,
            length,
            arrays: moved_arrays,
            scratch,
            slots: self.passes,
        };
        // SAFETY: the layout has room for the indices, and those arrays have the moved sizes.
        unsafe {
            if numbers_first {
                launch_sequence(call, index.at(indices), length)?;
            }
            self.sort(&job)?;
            arrays.gather(
                call,
                gathered,
                index.at(indices),
                length,
                scratch.bytes_at(self.unsorted_copy),
            )
        }
    }

    /// # Safety
    ///
    /// The job must be sound, and this plan's.
    unsafe fn sort(&self, job: &Job) -> Result<()> {
        // SAFETY: passed on to the caller.
        unsafe {
            match &self.steps {
                Steps::Within(tiles) if let Method::Within(segments) = self.request.method => {
                    tiles.run(job, segments)
                }
                Steps::Count(counting) if Counting::can_move(job) => counting.run(job),
                _ => {
                    let (config, len) =
                        (self.configs.for_call(self.request.len)?, self.request.len);
                    let kernels =
                        Kernels::find(&job.order, config, job.sizes, len, self.configs.arch)?;
                    Launches { job, kernels: &kernels }.run()
                }
            }
        }
    }
}
