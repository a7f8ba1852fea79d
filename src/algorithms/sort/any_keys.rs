//! Runs a sort of any keys. Derived keys are sorted by index, and then moved once.

use hipprim_config::algorithms::sort::merge_sort_config::MergeSortConfig;
use hipprim_config::arch::Arch;
use hipprim_config::config::Sizes;

use super::job::Arrays;
use super::plan::{Method, Payload, SortPlan, SortRequest};
use super::rows::RowsPlan;
use crate::algorithms::map::launch_sequence;
use crate::error::Result;
use crate::plan::configs::Configs;
use crate::plan::derived_keys::ComparedKeys;
use crate::plan::layout::Layout;
use crate::plan::operands::Array;
use crate::plan::options::Options;
use crate::plan::row_keys::RowKeys;
use crate::plan::scratch::{LayoutBuilder, Scratch, Slot};
use crate::runtime::call::Call;
use crate::runtime::operand::Operand;
use crate::runtime::stream::Stream;
use crate::types::index::IndexType;
use crate::types::length::Length;

#[allow(clippy::large_enum_variant)] // There is one for each call, on the stack.
enum Plan<'a> {
    Direct(SortPlan<'a>),
    Derived(DerivedPlan<'a>),
}

struct DerivedPlan<'a> {
    ranking: Ranking<'a>,
    key_bytes: usize,
    /// None for an argsort, which moves neither keys nor values.
    moved: Option<Sizes>,
    indices: Slot,
    unsorted_copy: Slot,
}

/// How the indices are put in order.
#[allow(clippy::large_enum_variant)] // As for `Plan`.
enum Ranking<'a> {
    /// By 8 bytes of the fields at a time, which the counting sort can take.
    ByColumns(RowsPlan<'a>),
    ByStandIns(ComparedKeys<'a>, SortPlan<'a>),
}

impl<'a> SortRequest<'a> {
    pub(super) fn layout(self, arch: &'a Arch) -> Result<Layout> {
        Ok(self.plan_for_any_keys(arch)?.0)
    }

    /// The configs of the merge sort that really runs.
    pub(super) fn merge_configs(self, arch: &'a Arch) -> Configs<'a, MergeSortConfig> {
        self.of_compared_keys(&mut LayoutBuilder::new()).1.configs(arch)
    }

    /// Runs it as the call `name`.
    ///
    /// # Safety
    ///
    /// `arrays` must be those of `operands`, with this request's types and length. Each output must be
    /// borrowed mutably, so that it is either its own input or apart from all.
    pub(super) unsafe fn run<C, L>(
        self,
        options: &Options<C, L>,
        stream: &'a Stream,
        name: &'static str,
        operands: &[Operand],
        arrays: Arrays,
    ) -> Result<()> {
        let (layout, plan) = self.plan_for_any_keys(stream.device().arch())?;
        let length = options.length(self.len);
        // SAFETY: passed on to the caller.
        options.run(stream, name, operands, &layout, |call, scratch| unsafe {
            match &plan {
                Plan::Direct(plan) => plan.run(call, scratch, arrays, length),
                Plan::Derived(plan) => plan.run(call, scratch, arrays, length),
            }
        })
    }

    /// The keys that kernels compare, and the request to sort those.
    fn of_compared_keys(self, parts: &mut LayoutBuilder) -> (ComparedKeys<'a>, Self) {
        let keys = ComparedKeys::new(parts, self.order, self.key_bytes, self.len);
        let payload = match self.payload {
            Payload::Values(_) if keys.are_stand_ins() => {
                Payload::Values(IndexType::holding(self.len).bytes)
            }
            same => same,
        };
        let request = Self { order: keys.order, key_bytes: keys.key_bytes, payload, ..self };
        (keys, request)
    }

    fn plan_for_any_keys(self, arch: &'a Arch) -> Result<(Layout, Plan<'a>)> {
        let Self { key_bytes, len, .. } = self;
        LayoutBuilder::build(len, |parts| {
            let Some(packing) = self.order.derived else {
                return self.plan(parts, arch).map(Plan::Direct);
            };
            let (index, moved) = match self.payload {
                Payload::Indices(index) => (index, None),
                Payload::Values(value) => {
                    (IndexType::holding(len), Some(Sizes { key: key_bytes, value }))
                }
            };
            let indices = parts.array("indices", moved.map_or(0, |_| len), index.bytes);
            let ranking = parts.temporary(|parts| {
                if let Method::Fastest(from) = self.method {
                    let keys = RowKeys::of_numbers(&packing().numbers, key_bytes);
                    return RowsPlan::new(parts, keys, index, len, from, arch)
                        .map(Ranking::ByColumns);
                }
                let (keys, request) = self.of_compared_keys(parts);
                Ok(Ranking::ByStandIns(keys, request.plan(parts, arch)?))
            })?;
            let widest = moved.map_or(0, |sizes| sizes.key.max(sizes.value));
            let unsorted_copy = parts.array("unsorted copy", len, widest);
            Ok(Plan::Derived(DerivedPlan { ranking, key_bytes, moved, indices, unsorted_copy }))
        })
    }
}

impl DerivedPlan<'_> {
    /// # Safety
    ///
    /// As for [`SortPlan::run`].
    unsafe fn run(
        &self,
        call: &Call,
        scratch: Scratch,
        arrays: Arrays,
        length: Length,
    ) -> Result<()> {
        let indices = self.moved.map_or(arrays.values_out, |_| scratch.bytes_at(self.indices));
        let own_indices = IndexType::holding(length.most()).at(indices);
        // SAFETY: the layout has room for the indices, the stand-ins and the copy.
        unsafe {
            match &self.ranking {
                Ranking::ByColumns(rows) => {
                    rows.run(call, scratch, arrays.keys_in, indices, length)?
                }
                Ranking::ByStandIns(compared, sort) => {
                    let keys = Array {
                        address: arrays.keys_in.cast_mut(),
                        len: length.most(),
                        item_bytes: self.key_bytes,
                    };
                    let keys = compared.of(call, scratch, keys, 0, length)?.address;
                    let mut sorted = Arrays::ranking(keys, indices);
                    if self.moved.is_some() {
                        // A segmented argsort would number the items from their segments' starts.
                        launch_sequence(call, own_indices, length)?;
                        sorted = Arrays::in_place(keys, indices);
                    }
                    sort.ordered_by(compared.order_in(scratch))
                        .run(call, scratch, sorted, length)?;
                }
            }
            let spare = scratch.bytes_at(self.unsorted_copy);
            arrays.gather(call, self.moved.unwrap_or_default(), own_indices, length, spare)
        }
    }
}
