//! Launches a sort: the tile sort, then merge passes to and fro between the output and the scratch.

pub(super) mod merge_tree;

use std::ffi::c_void;
use std::ptr;

use hipprim_config::algorithms::sort::merge_sort_config::MergeSortConfig;
use hipprim_config::algorithms::sort::merging as shapes;
use hipprim_config::arch::Arch;
use hipprim_config::config::Sizes;

use self::merge_tree::{Pass, idle_up_to, passes};
use super::job::Job;
use super::slots::{flag_words, sample_stride};
use crate::error::{Error, Result};
use crate::sys::abi::{
    hipprim_find_splits_params, hipprim_merge_params, hipprim_merge_pass, hipprim_sort_io,
    hipprim_sort_tiles_params, hipprim_undo_pass_params,
};
use crate::sys::kernels::Kernel;
use crate::types::binding::Binding;

enum Merge {
    OddEven(&'static Kernel),
    Path { find_splits: &'static Kernel, merge: &'static Kernel },
}

/// The kernels for one length. With those found, nothing but the runtime can fail.
pub(crate) struct Kernels {
    config: MergeSortConfig,
    sort_tiles: &'static Kernel,
    merge: Merge,
}

impl Kernels {
    pub(crate) fn find(
        order: &Binding,
        config: MergeSortConfig,
        sizes: Sizes,
        len: usize,
        arch: &Arch,
    ) -> Result<Self> {
        let find = |shape| order.kernels.find(shape, arch);
        let merge = if len as u64 > config.merge_path_above {
            // The kernels count tiles in 32 bits.
            if passes(&config, len)
                .any(|pass| u32::try_from(pass.tiling(&config, len).tiles).is_err())
            {
                return Err(Error::SizeOverflow { len });
            }
            Merge::Path {
                find_splits: find(shapes::FIND_SPLITS)?,
                merge: find(shapes::merge_path(&config, sizes))?,
            }
        } else {
            Merge::OddEven(find(shapes::odd_even(sizes))?)
        };
        Ok(Self { config, sort_tiles: find(shapes::sort_tiles(&config, sizes))?, merge })
    }
}

pub(crate) struct Launches<'a> {
    pub(crate) job: &'a Job<'a>,
    pub(crate) kernels: &'a Kernels,
}

impl Launches<'_> {
    /// # Safety
    ///
    /// The job must be sound, and the kernels those for its length and order.
    pub(crate) unsafe fn run(&self) -> Result<()> {
        let (config, len) = (&self.kernels.config, self.job.length.most());
        let passes: Vec<Pass> = passes(config, len).collect();
        let flags = self.job.scratch.at(self.job.slots.flags);
        let first = hipprim_sort_tiles_params {
            io: self.step(self.job.arrays.keys_in, self.job.arrays.values_in, &passes, 0),
            flags,
            flag_words: match self.kernels.merge {
                Merge::Path { .. } => flag_words(0),
                Merge::OddEven(_) if self.job.order.is_users() => flag_words(len),
                Merge::OddEven(_) => 0,
            } as u64,
        };
        let tiles = len.div_ceil(config.sort_tile());
        // SAFETY: each block takes one tile of the arrays, and has read it before it writes.
        unsafe { self.job.launch(self.kernels.sort_tiles, tiles, config.sort_block_size, &first)? };

        let mut before = first.io;
        for (done, pass) in passes.iter().enumerate() {
            let params = hipprim_merge_params {
                io: self.step(before.keys_out, before.values_out, &passes, done + 1),
                pass: self.describe(*pass),
                contradicted: flags.wrapping_add(1),
                claimed: flags.wrapping_add(2).cast(),
                passes_before: done as u32,
            };
            // SAFETY: it reads what the step before wrote.
            unsafe { self.merge(&params, before.samples)? };
            before = params.io;
        }
        Ok(())
    }

    /// # Safety
    ///
    /// As for `run`, and `samples` must be null or those of the pass's input.
    unsafe fn merge(&self, params: &hipprim_merge_params, samples: *const c_void) -> Result<()> {
        let config = &self.kernels.config;
        match self.kernels.merge {
            // SAFETY: there is a thread for each item, and its rank is within its own group.
            Merge::OddEven(kernel) => unsafe {
                let threads = config.odd_even_block_size;
                self.job.launch(
                    kernel,
                    self.job.length.most().div_ceil(threads as usize),
                    threads,
                    params,
                )?;
            },
            // SAFETY: the layout has room for the pass's splits, and the merge clamps them.
            Merge::Path { find_splits, merge } => unsafe {
                let (blocks, search) = self.search(params, samples);
                self.job.launch(find_splits, blocks, config.partition_block_size, &search)?;
                let blocks = self.merge_blocks(params.pass.tiles as usize);
                self.job.launch(merge, blocks, config.merge_block_size, params)?;
            },
        }
        if !self.job.order.is_users() {
            return Ok(());
        }
        let undo = hipprim_undo_pass_params {
            io: params.io,
            contradicted: params.contradicted,
            key_bytes: self.job.sizes.key as u32,
            value_bytes: self.job.sizes.value as u32,
        };
        // SAFETY: it copies what the pass read to where the pass wrote.
        unsafe {
            self.job.call.launch_plain(
                shapes::UNDO_PASS,
                self.job.call.device().compute_units(),
                &undo,
            )
        }
    }

    /// Step 0 is the tile sort. Sides alternate so that the last step writes the output.
    fn step(
        &self,
        keys_in: *const c_void,
        values_in: *const c_void,
        passes: &[Pass],
        step: usize,
    ) -> hipprim_sort_io {
        let Job { arrays, slots, scratch, .. } = *self.job;
        let steps_after = passes.len() - step;
        let (keys_out, values_out) = if steps_after % 2 == 1 {
            (scratch.bytes_at(slots.keys), scratch.bytes_at(slots.values))
        } else if arrays.keys_out.is_null() && steps_after > 0 {
            (scratch.bytes_at(slots.second_keys), arrays.values_out)
        } else {
            (arrays.keys_out, arrays.values_out)
        };
        let stride = sample_stride(self.job.sizes.key);
        let takes_samples = steps_after > 0
            && matches!(self.kernels.merge, Merge::Path { .. })
            && self.kernels.config.sort_tile().is_multiple_of(stride);
        hipprim_sort_io {
            keys_in,
            keys_out,
            values_in,
            values_out,
            length: self.job.length.0,
            idle_up_to: idle_up_to(passes, step),
            last_up_to: idle_up_to(passes, step + 1),
            flip: bytemuck::cast(self.job.order.flip),
            sample_shift: stride.ilog2(),
            samples: if takes_samples { scratch.bytes_at(slots.samples) } else { ptr::null_mut() },
        }
    }

    fn describe(&self, pass: Pass) -> hipprim_merge_pass {
        let tiling = pass.tiling(&self.kernels.config, self.job.length.most());
        hipprim_merge_pass {
            run_len: pass.run_len as u64,
            runs: pass.runs as u32,
            tile_len: tiling.tile_len as u32,
            tiles_per_group: tiling.tiles_per_group as u32,
            tiles: tiling.tiles as u32,
            splits: self.job.scratch.at(self.job.slots.splits),
        }
    }

    /// The blocks and parameters of the search for `merge`'s splits.
    fn search(
        &self,
        merge: &hipprim_merge_params,
        samples: *const c_void,
    ) -> (usize, hipprim_find_splits_params) {
        const RESIDENT_WAVES_PER_UNIT: usize = 32;
        let (device, tiles) = (self.job.call.device(), merge.pass.tiles as usize);
        // A wave's further tiles are cheaper than its first but follow it, so it gets several only
        // once there are waves enough to fill the device.
        let tiles_per_wave = tiles.div_ceil(device.compute_units() * RESIDENT_WAVES_PER_UNIT);
        let waves_per_block = self.kernels.config.partition_block_size / device.arch().wave_size();
        let unsorted = self.job.scratch.at(self.job.slots.flags);
        let (is_first, is_last) = (merge.passes_before == 0, merge.io.last_up_to == u64::MAX);
        let params = hipprim_find_splits_params {
            io: merge.io,
            pass: merge.pass,
            samples,
            tiles_per_wave: tiles_per_wave as u32,
            report_unsorted: if is_first && !is_last { unsorted } else { ptr::null_mut() },
            only_if_unsorted: if is_first { ptr::null() } else { unsorted },
        };
        (tiles.div_ceil(tiles_per_wave * waves_per_block as usize), params)
    }

    /// A block with several stages takes many tiles, so only as many are launched as fit on the
    /// device at once.
    fn merge_blocks(&self, tiles: usize) -> usize {
        let (config, device) = (&self.kernels.config, self.job.call.device());
        if config.stages == 1 {
            return tiles;
        }
        let per_unit = device.arch().lds_bytes() / config.merge_lds(device.arch(), self.job.sizes);
        tiles.min(device.compute_units() * per_unit.clamp(1, 8))
    }
}
