//! Picks, lays out and launches one of the three ways to reduce by index.

use std::ffi::c_void;
use std::ptr;

use hipprim_config::algorithms::compound::by_index::{
    AtomicBinsConfig, FIND_BIN_STARTS, FINISH_BINS, MAKE_BIN_KEYS, WAVES, WaveBinsConfig,
};
use hipprim_config::algorithms::fold::reduce::MAX_OUTPUT_BYTES;
use hipprim_config::arch::Arch;
use hipprim_config::config::Sizes;
use hipprim_config::shape::Shape;

use crate::algorithms::fold::Reduction;
use crate::algorithms::map::launch_transform;
use crate::algorithms::sort::{Arrays, Method, Payload, SortPlan, SortRequest};
use crate::error::Result;
use crate::plan::configs::Configs;
use crate::plan::look_back::LookBack;
use crate::plan::operands::check_item_size;
use crate::plan::scratch::{LayoutBuilder, Scratch, Slot};
use crate::runtime::call::Call;
use crate::sys::abi::{
    hipprim_bin_indices, hipprim_bin_keys_params, hipprim_by_index_params, hipprim_segments,
};
use crate::sys::kernels::target;
use crate::types::binding::Binding;
use crate::types::index::IndexType;
use crate::types::length::Length;
use crate::types::order::Order;
use crate::types::source::Source;

/// So many blocks that keep bins of their own fill any card.
const MOST_BLOCKS: usize = 1280;

pub(super) struct Binning<'a> {
    op: Binding<'a>,
    /// The size that the operator's configs go by.
    held_bytes: usize,
    way: Way<'a>,
}

#[allow(clippy::large_enum_variant)] // There is one for each call, on the stack.
enum Way<'a> {
    /// Sums of integers are the same in any order.
    Atomics,
    /// The bins fit in LDS, once for each wave.
    ByWaves {
        shape: Shape,
        blocks: usize,
        folds: Slot,
        has_folds: Slot,
    },
    Sorted(Sorted<'a>),
}

struct Sorted<'a> {
    keys: Slot,
    values: Slot,
    value_bytes: usize,
    offsets: Slot<u64>,
    sort: SortPlan<'a>,
    look_back: LookBack,
}

impl<'a> Binning<'a> {
    pub(super) fn new(
        parts: &mut LayoutBuilder,
        op: Binding<'a>,
        [value_bytes, output_bytes]: [usize; 2],
        [len, bins]: [usize; 2],
        arch: &'a Arch,
    ) -> Result<Self> {
        let held_bytes = op.held_bytes(output_bytes);
        check_item_size("bins", held_bytes, MAX_OUTPUT_BYTES)?;
        // Going by the bins keeps the scratch for a length enough for every shorter one.
        let config: WaveBinsConfig =
            Configs::new(&op, arch, Sizes::of_value(held_bytes)).default_for(bins);
        let way = if op.kernels.has(AtomicBinsConfig::KERNEL) || bins == 0 {
            Way::Atomics
        } else if let Some(shape) = config.shape(bins, target(arch)) {
            // A block should read far more than it writes.
            let step = WAVES * (target(arch).wave_size() * config.items_per_thread) as usize;
            let blocks = len.div_ceil(step + 4 * bins).clamp(1, MOST_BLOCKS);
            let folds = parts.array("blocks' bins", blocks * bins, held_bytes.max(4));
            Way::ByWaves {
                shape,
                blocks,
                folds,
                has_folds: parts.array("bins in use", blocks * bins, 1),
            }
        } else {
            let (order, payload) = (Order::Ascending.of::<u32>(), Payload::Values(value_bytes));
            let request =
                SortRequest { order, key_bytes: 4, payload, len, method: Method::Fastest(None) };
            Way::Sorted(Sorted {
                keys: parts.array("sorted indices", len, 4),
                values: parts.array("sorted values", len, value_bytes),
                value_bytes,
                offsets: parts.words("offsets", bins + 1),
                look_back: Reduction::by(op, output_bytes).lay_out(parts, len, arch)?,
                sort: request.plan(parts, arch)?,
            })
        };
        Ok(Self { op, held_bytes, way })
    }

    /// # Safety
    ///
    /// `rows`, `values`, `output` and `init` must have this plan's types and lengths, and the call must be
    /// free to write the output. `scratch` must have the layout that this is part of.
    pub(super) unsafe fn run(
        &self,
        call: &Call,
        scratch: Scratch,
        rows: hipprim_bin_indices,
        values: &Source,
        output: *mut c_void,
        init: &[u8],
    ) -> Result<()> {
        let (op, bins) = (&self.op, rows.bins as usize);
        let params =
            hipprim_by_index_params { values: values.address(), ..params_of(rows, output) };
        // SAFETY: the layout has room for the bins of at least as many blocks as run. The rest is passed on
        // to the caller.
        unsafe {
            match self.way {
                Way::Atomics if bins == 0 => count_rows(call, rows, output, 4),
                Way::Atomics => {
                    call.fill(output, init, Length::exactly(bins))?;
                    launch_atomics(call, op, self.held_bytes, &params)
                }
                Way::ByWaves { shape, blocks, folds, has_folds } => {
                    let blocks = blocks.min(4 * call.device().compute_units());
                    let params = hipprim_by_index_params {
                        folds: scratch.bytes_at(folds),
                        has_folds: scratch.bytes_at(has_folds).cast(),
                        blocks: blocks as u32,
                        ..params
                    };
                    let threads = WAVES * target(call.device().arch()).wave_size() as usize;
                    call.launch_with(op, Some(init), shape, [blocks, threads], &params)?;
                    call.launch_with(
                        op,
                        Some(init),
                        FINISH_BINS,
                        [bins, FINISH_BINS.threads() as usize],
                        &params,
                    )
                }
                Way::Sorted(ref sorted) => {
                    let (segments, arrays) = (
                        sorted.sort(call, scratch, rows, values)?,
                        [scratch.bytes_at(sorted.values), output],
                    );
                    let length = Length::exactly(values.len);
                    Reduction::by(*op, init.len()).reduce_stored(
                        call,
                        (scratch, sorted.look_back),
                        segments,
                        arrays,
                        length,
                        init,
                    )
                }
            }
        }
    }
}

impl Sorted<'_> {
    /// Leaves the values in the order of their bins, and returns each bin's segment.
    ///
    /// # Safety
    ///
    /// As for [`Binning::run`].
    unsafe fn sort(
        &self,
        call: &Call,
        scratch: Scratch,
        rows: hipprim_bin_indices,
        values: &Source,
    ) -> Result<hipprim_segments> {
        let (keys, sorted) = (scratch.bytes_at(self.keys), scratch.bytes_at(self.values));
        let (length, bins) = (Length(rows.length), rows.bins as usize);
        let params =
            hipprim_bin_keys_params { rows, keys: keys.cast(), offsets: scratch.at(self.offsets) };
        // SAFETY: the layout has a key and a value for each row, and an offset for each bin and one more.
        unsafe {
            call.launch_each(&Binding::none(), MAKE_BIN_KEYS, values.len, &params)?;
            launch_transform(call, values, sorted, self.value_bytes, length)?;
            let unsorted = values.array().map_or(sorted, |array| array.address);
            self.sort.run(
                call,
                scratch,
                Arrays::keys(keys, keys).values(unsorted, sorted),
                length,
            )?;
            call.launch_each(&Binding::none(), FIND_BIN_STARTS, bins + 1, &params)?;
        }
        let (offsets, all) =
            (IndexType::of::<u64>().at(params.offsets.cast()), values.len.max(1) as u64);
        Ok(hipprim_segments {
            offsets,
            count: Length::exactly(bins).0,
            row_len: all,
            row_stride: all,
        })
    }
}

fn params_of(rows: hipprim_bin_indices, output: *mut c_void) -> hipprim_by_index_params {
    hipprim_by_index_params {
        rows,
        values: ptr::null(),
        output,
        folds: ptr::null_mut(),
        has_folds: ptr::null_mut(),
        blocks: 0,
        output_bytes: 0,
    }
}

/// # Safety
///
/// The call must be free to read the rows' indices, and to write a count of so many bytes for each bin.
pub(super) unsafe fn count_rows(
    call: &Call,
    rows: hipprim_bin_indices,
    counts: *mut c_void,
    count_bytes: usize,
) -> Result<()> {
    let params =
        hipprim_by_index_params { output_bytes: count_bytes as u32, ..params_of(rows, counts) };
    // SAFETY: passed on to the caller.
    unsafe {
        call.fill(counts, &[0; 8][..count_bytes], Length::exactly(rows.bins as usize))?;
        launch_atomics(call, &Binding::none(), 0, &params)
    }
}

/// # Safety
///
/// `params` must be sound, and have `adder`'s types.
unsafe fn launch_atomics(
    call: &Call,
    adder: &Binding,
    value_bytes: usize,
    params: &hipprim_by_index_params,
) -> Result<()> {
    let (len, bins) = (Length(params.rows.length).most(), params.rows.bins as usize);
    let config: AtomicBinsConfig =
        Configs::new(adder, call.device().arch(), Sizes::of_value(value_bytes)).default_for(len);
    // A block that has the bins in LDS adds each to the output at its end, and counts in 32 bits till then.
    let own_bins = if bins <= config.most_bins as usize { bins } else { 0 };
    let blocks = len
        .div_ceil(config.tile().max(own_bins))
        .min(4 * call.device().compute_units())
        .max(len >> 31);
    // SAFETY: passed on to the caller.
    unsafe {
        call.launch_shape(adder, config.shape(), [blocks, config.block_size as usize], params)
    }
}
