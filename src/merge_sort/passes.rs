//! Launches a sort: the tile sort, then merge passes to and fro between the output and the scratch.

use std::ffi::c_void;
use std::ptr;

use hipprim_config::{Shape, Sizes};

use super::parts::{FLAGS, KEYS, SAMPLES, SECOND_KEYS, SPLITS, VALUES, flag_words, sample_stride};
use super::schedule::{Pass, schedule};
use crate::functor::Binding;
use crate::kernels::Kernel;
use crate::runtime::Call;
use crate::scratch::Scratch;
use crate::sys::abi::{
    hipprim_key_table, hipprim_merge_params, hipprim_merge_pass, hipprim_partition_params,
    hipprim_sort_io, hipprim_sort_tiles_params, hipprim_undo_pass_params,
};
use crate::{Arch, Error, MergeSortConfig, Result};

/// Null `keys_out` drops the keys, and null `values_in` stands for 0, 1, 2 and so on.
#[derive(Clone, Copy)]
pub(super) struct Arrays {
    pub(super) keys_in: *const c_void,
    pub(super) keys_out: *mut c_void,
    pub(super) values_in: *const c_void,
    pub(super) values_out: *mut c_void,
}

impl Arrays {
    pub(super) fn keys(keys_in: *const c_void, keys_out: *mut c_void) -> Self {
        Self { keys_in, keys_out, values_in: ptr::null(), values_out: ptr::null_mut() }
    }

    pub(super) fn values(self, values_in: *const c_void, values_out: *mut c_void) -> Self {
        Self { values_in, values_out, ..self }
    }
}

enum Merge {
    OddEven(&'static Kernel),
    Path { partition: &'static Kernel, merge: &'static Kernel },
}

pub(super) struct Passes<'a> {
    order: Binding<'a>,
    config: MergeSortConfig,
    sizes: Sizes,
    len: usize,
    sort_tiles: &'static Kernel,
    merge: Merge,
}

impl<'a> Passes<'a> {
    pub(super) fn new(
        order: Binding<'a>,
        config: MergeSortConfig,
        sizes: Sizes,
        len: usize,
        arch: &Arch,
    ) -> Result<Self> {
        let find = |shape| order.kernels.find(shape, arch);
        let merge = if len as u64 > config.merge_path_above {
            // The kernels count tiles in 32 bits.
            if schedule(&config, len)
                .any(|pass| u32::try_from(pass.tiling(&config, len).tiles).is_err())
            {
                return Err(Error::SizeOverflow { len });
            }
            Merge::Path {
                partition: find(Shape::Partition)?,
                merge: find(config.merge_shape(sizes.value))?,
            }
        } else {
            Merge::OddEven(find(Shape::OddEven { value_bytes: sizes.value })?)
        };
        Ok(Self {
            order,
            config,
            sizes,
            len,
            sort_tiles: find(config.sort_shape(sizes.value))?,
            merge,
        })
    }

    /// # Safety
    ///
    /// `arrays` must hold `len` items of `sizes`, each output being its own input or apart from all,
    /// and `scratch` must have the parts of [`layout`](super::parts::layout). If the order is an indirect one,
    /// `key_table` must hold its keys.
    pub(super) unsafe fn run(
        &self,
        call: &Call,
        arrays: Arrays,
        scratch: Scratch,
        key_table: &hipprim_key_table,
    ) -> Result<()> {
        let Self { config, len, .. } = *self;
        let functors = [self.order.state_pointer(), ptr::from_ref(key_table).cast()];
        let passes = schedule(&config, len);
        let (mut passes_left, unsorted) = (passes.len(), scratch.part(FLAGS).cast::<u64>());
        let (contradicted, claimed) = (unsorted.wrapping_add(1), unsorted.wrapping_add(2).cast());
        let flag_words = match self.merge {
            Merge::Path { .. } => flag_words(0),
            Merge::OddEven(_) if self.order.is_users() => flag_words(len),
            Merge::OddEven(_) => 0,
        };
        let first = hipprim_sort_tiles_params {
            io: self.step(arrays.keys_in, arrays.values_in, passes_left, arrays, scratch),
            flags: unsorted,
            flag_words: flag_words as u64,
        };
        // SAFETY: each block takes one tile of the arrays, and has read it before it writes.
        unsafe {
            call.launch(
                self.sort_tiles,
                len.div_ceil(config.sort_tile()),
                config.sort_block_size,
                &first,
                functors,
            )?
        };

        let mut io = first.io;
        for (pass, passes_before) in passes.zip(0..) {
            passes_left -= 1;
            let samples = io.samples;
            io = self.step(io.keys_out, io.values_out, passes_left, arrays, scratch);
            let params = hipprim_merge_params {
                io,
                pass: self.describe(pass, scratch),
                contradicted,
                claimed,
                passes_before,
            };
            match self.merge {
                // SAFETY: there is a thread for each item, and its rank is within its own group.
                Merge::OddEven(kernel) => unsafe {
                    call.launch(
                        kernel,
                        len.div_ceil(config.odd_even_block_size as usize),
                        config.odd_even_block_size,
                        &params,
                        functors,
                    )?;
                },
                Merge::Path { partition, merge } => {
                    let (blocks, search) = self.search(call, &params, samples, unsorted);
                    let merge_blocks = self.merge_blocks(call, params.pass.tiles as usize);
                    // SAFETY: the layout has room for the pass's splits, and the merge clamps them.
                    unsafe {
                        call.launch(
                            partition,
                            blocks,
                            config.partition_block_size,
                            &search,
                            functors,
                        )?;
                        call.launch(
                            merge,
                            merge_blocks,
                            config.merge_block_size,
                            &params,
                            functors,
                        )?;
                    }
                }
            }
            if self.order.is_users() {
                let (key_bytes, value_bytes) = (self.sizes.key as u32, self.sizes.value as u32);
                let undo = hipprim_undo_pass_params { io, contradicted, key_bytes, value_bytes };
                // SAFETY: it copies what the pass read to where the pass wrote.
                unsafe {
                    call.launch_mover(Shape::UndoPass, call.device().compute_units(), &undo)?
                };
            }
        }
        Ok(())
    }

    /// Sides alternate so that the last step writes the output.
    fn step(
        &self,
        keys_in: *const c_void,
        values_in: *const c_void,
        steps_after: usize,
        arrays: Arrays,
        scratch: Scratch,
    ) -> hipprim_sort_io {
        let is_last = steps_after == 0;
        let (keys_out, values_out) = if steps_after % 2 == 1 {
            (scratch.part(KEYS), scratch.part(VALUES))
        } else if arrays.keys_out.is_null() && !is_last {
            (scratch.part(SECOND_KEYS), arrays.values_out)
        } else {
            (arrays.keys_out, arrays.values_out)
        };
        let stride = sample_stride(self.sizes.key);
        let takes_samples = !is_last
            && matches!(self.merge, Merge::Path { .. })
            && self.config.sort_tile().is_multiple_of(stride);
        hipprim_sort_io {
            keys_in,
            keys_out,
            values_in,
            values_out,
            len: self.len as u64,
            flip: bytemuck::cast(self.order.flip),
            is_last: is_last.into(),
            sample_shift: stride.ilog2(),
            samples: if takes_samples { scratch.part(SAMPLES) } else { ptr::null_mut() },
        }
    }

    fn describe(&self, pass: Pass, scratch: Scratch) -> hipprim_merge_pass {
        let tiling = pass.tiling(&self.config, self.len);
        hipprim_merge_pass {
            run_len: pass.run_len as u64,
            runs: pass.runs as u32,
            tile_len: tiling.tile_len as u32,
            tiles_per_group: tiling.tiles_per_group as u32,
            tiles: tiling.tiles as u32,
            splits: scratch.part(SPLITS).cast(),
        }
    }

    /// The blocks and parameters of the partition that goes before `merge`.
    fn search(
        &self,
        call: &Call,
        merge: &hipprim_merge_params,
        samples: *const c_void,
        unsorted: *mut u64,
    ) -> (usize, hipprim_partition_params) {
        const RESIDENT_WAVES_PER_UNIT: usize = 32;
        let (device, hipprim_merge_params { io, pass, .. }) = (call.device(), *merge);
        // A wave's further tiles are cheaper than its first but follow it, so it gets several only
        // once there are waves enough to fill the device.
        let tiles_per_wave =
            (pass.tiles as usize).div_ceil(device.compute_units() * RESIDENT_WAVES_PER_UNIT);
        let waves_per_block =
            (self.config.partition_block_size / device.arch().wave_size()) as usize;
        // If the first pass finds the runs in order, both sides then hold the result. Only a last
        // pass that must undo a flip still has work.
        let (is_first, is_last) = (pass.run_len == self.config.sort_tile() as u64, io.is_last != 0);
        let may_skip = !is_first && (!is_last || self.order.flip == 0);
        let params = hipprim_partition_params {
            pass,
            keys: io.keys_in,
            len: io.len,
            samples,
            sample_shift: io.sample_shift,
            tiles_per_wave: tiles_per_wave as u32,
            report_unsorted: if is_first && !is_last { unsorted } else { ptr::null_mut() },
            only_if_unsorted: if may_skip { unsorted } else { ptr::null() },
        };
        ((pass.tiles as usize).div_ceil(tiles_per_wave * waves_per_block), params)
    }

    /// With a ring of stages, only as many blocks as fit on the device at once.
    fn merge_blocks(&self, call: &Call, tiles: usize) -> usize {
        if self.config.stages == 1 {
            return tiles;
        }
        let device = call.device();
        let per_unit = device.arch().lds_bytes()
            / self.config.merge_shape(self.sizes.value).lds_bytes(self.sizes, device.arch());
        tiles.min(device.compute_units() * per_unit.min(8))
    }
}
