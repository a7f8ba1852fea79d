//! Lays out and launches the merge of two arrays.

use std::ptr;

use hipprim_config::algorithms::search::merge::{INTERLEAVE, MERGE_TWO, MergeConfig, SPLIT_TWO};
use hipprim_config::algorithms::shared::MAX_MOVED_KEY_BYTES;
use hipprim_config::arch::Arch;
use hipprim_config::config::Sizes;
use hipprim_config::shape::Shape;

use crate::error::{Error, Result};
use crate::plan::configs::Configs;
use crate::plan::derived_keys::ComparedKeys;
use crate::plan::launch::UNTILED_THREADS;
use crate::plan::layout::Layout;
use crate::plan::operands::{Array, MAX_TILED_ITEM_BYTES, Words, check_item_size};
use crate::plan::scratch::{LayoutBuilder, Scratch, Slot};
use crate::runtime::call::Call;
use crate::sys::abi::{hipprim_merge_split, hipprim_merge_two_params, hipprim_merged_array};
use crate::types::binding::Binding;
use crate::types::length::Length;

/// Both inputs, and then the output.
type Sides = [Array; 3];

pub(super) struct MergePlan<'a> {
    keys: ComparedKeys<'a>,
    /// None for keys that are too large for a tile, and are placed one by one.
    shape: Option<Shape>,
    splits: Slot,
    merged_stand_ins: Slot,
}

impl<'a> MergePlan<'a> {
    /// `len` is the output's.
    pub(super) fn new(
        order: Binding<'a>,
        key_bytes: usize,
        len: usize,
        arch: &Arch,
    ) -> Result<(Layout, Self)> {
        LayoutBuilder::build(len, |parts| {
            let keys = ComparedKeys::new(parts, order, key_bytes, len);
            let (mut shape, mut most_tiles, mut stand_ins) = (None, len, 0);
            if keys.key_bytes <= MAX_MOVED_KEY_BYTES {
                let configs =
                    Configs::<MergeConfig>::new(&keys.order, arch, Sizes::of_key(keys.key_bytes));
                shape = Some(MERGE_TWO.shape(&configs.default_for(len)));
                most_tiles = configs.most_up_to(len, |own, len| len.div_ceil(own.tile() as u64))?;
            }
            if keys.are_stand_ins() {
                check_item_size("keys", key_bytes, MAX_TILED_ITEM_BYTES)?;
                stand_ins = len;
            }
            Ok(Self {
                shape,
                splits: parts.array(
                    "splits",
                    most_tiles.saturating_add(1),
                    size_of::<hipprim_merge_split>(),
                ),
                merged_stand_ins: parts.array("merged keys", stand_ins, keys.key_bytes),
                keys,
            })
        })
    }

    /// `lengths` are those of both inputs and of the output.
    ///
    /// # Safety
    ///
    /// The arrays must have this plan's key type and length, and the outputs must be apart from all.
    /// `scratch` must have this plan's layout.
    pub(super) unsafe fn run(
        &self,
        call: &Call,
        scratch: Scratch,
        keys: Sides,
        values: Option<Sides>,
        [a_length, b_length, length]: [Length; 3],
    ) -> Result<()> {
        let ([a, b, output], order) = (keys, self.keys.order_in(scratch));
        let (len, tile_len) = (output.len, self.shape.map_or(1, |shape| shape.tile()));
        // The kernels count tiles in 32 bits.
        let tiles =
            u32::try_from(len.div_ceil(tile_len)).map_err(|_| Error::SizeOverflow { len })?;
        // SAFETY: the layout has room for the stand-ins, and a split for each tile and one more.
        unsafe {
            // A launch carries one array beside the keys that it compares, and derived keys are one.
            let (compared, carried) = if self.keys.are_stand_ins() {
                let a = self.keys.of(call, scratch, a, 0, a_length)?;
                let b = self.keys.of(call, scratch, b, a.len, b_length)?;
                let output = Array { address: scratch.bytes_at(self.merged_stand_ins), len, ..a };
                ([a, b, output], [Some(keys), values])
            } else {
                (keys, [values, None])
            };
            let params = |carried| hipprim_merge_two_params {
                keys: merged_array(Some(compared)),
                values: merged_array(carried),
                a_length: a_length.0,
                b_length: b_length.0,
                length: length.0,
                flip: bytemuck::cast(order.flip),
                splits: scratch.bytes_at(self.splits).cast(),
                tiles,
                tile_len: tile_len as u32,
            };
            let grid = [tiles as usize / UNTILED_THREADS + 1, UNTILED_THREADS];
            call.launch_shape(&order, SPLIT_TWO, grid, &params(None))?;
            for carried in [carried[0]].into_iter().chain(carried[1].map(Some)) {
                match self.shape {
                    Some(shape) => call.launch_tiles(&order, shape, len, &params(carried))?,
                    None => {
                        call.launch_each(&Binding::none(), INTERLEAVE, len, &params(carried))?
                    }
                }
            }
        }
        Ok(())
    }
}

fn merged_array(sides: Option<Sides>) -> hipprim_merged_array {
    let [a, b, output] = sides.map_or([ptr::null_mut(); 3], |sides| sides.map(|own| own.address));
    let words = Words::of(sides.map_or(0, |sides| sides[0].item_bytes), &[a, b, output]);
    hipprim_merged_array {
        a,
        b,
        output,
        word_bytes: words.word_bytes,
        words_per_item: words.words_per_item as u32,
    }
}
