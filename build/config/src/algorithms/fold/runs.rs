//! The kernel of `reduce_by_key`.

use super::reduce::{MAX_OUTPUT_BYTES, check_tile, plain_tile, wave_folds};
use super::scan_config::run_len;
use crate::arch::{Arch, Backend};
use crate::check::{ConfigError, fits_lds, sizes_within};
use crate::config::{Config, Defaults, Sizes, every_pair};
use crate::description::{Description, Functor, Instance, Role, Target, Unfit};
use crate::erased::AnyConfig;
use crate::knobs::tile_knobs;
use crate::shape::Tiled;

pub(super) const DESCRIPTION: Description =
    Description { folder: "fold/runs", configs: &[AnyConfig::of::<RunsConfig>()], instances };

tile_knobs! {
    /// The shape of a reduction by key. Its `value_bytes` is the size of an output.
    pub struct RunsConfig in "reduce_by_key" {}
}

impl RunsConfig {
    /// It holds a position for each item, and one run of results for each thread.
    fn lds_bytes(&self, output_bytes: usize, fold_bytes: usize) -> usize {
        let results = self.block_size as usize * run_len(self.items_per_thread, output_bytes);
        2 * self.tile() + results * output_bytes + wave_folds(self.block_size, fold_bytes) + 96
    }
}

impl Config for RunsConfig {
    /// Large tiles keep the look-back's waits few, if registers allow.
    fn formula(_: &impl Defaults, arch: &Arch, sizes: Sizes) -> Self {
        let [block_size, items] = plain_tile(arch, sizes.value);
        let is_roomy = arch.backend() != Backend::Rocm && !arch.is_like_amd() && sizes.value <= 8;
        Self { block_size, items_per_thread: if is_roomy { 2 * items } else { items } }
    }

    fn check(&self, arch: &Arch, sizes: Sizes) -> Result<(), ConfigError> {
        check_tile(self.block_size, self.items_per_thread)?;
        fits_lds("block_size", self.lds_bytes(sizes.value, sizes.value), arch)
    }

    fn check_sizes(sizes: Sizes) -> Result<(), ConfigError> {
        sizes_within([sizes.key, sizes.value], 0..=0, 1..=MAX_OUTPUT_BYTES)
    }

    fn ideas(_: &Arch, _: Sizes) -> Vec<Self> {
        let make = |block_size, items_per_thread| Self { block_size, items_per_thread };
        every_pair(&[256, 512], &[8, 16, 32], make)
    }
}

/// Reduces each run of keys.
pub const REDUCE_RUNS: Tiled<RunsConfig> = Tiled::new("ReduceRuns");

fn instances(functor: &Functor, target: &Target) -> Result<Vec<Instance>, Unfit> {
    let Functor { role, name, item, operand, .. } = functor;
    if *role != Role::Operator || operand.bytes > MAX_OUTPUT_BYTES {
        return Ok(Vec::new());
    }
    target.for_each(Sizes::of_value(functor.held_bytes()), |config| {
        Instance::of_shape(REDUCE_RUNS.shape(&config), &[&item.name, &operand.name, name])
            .with_lds(config.lds_bytes(operand.bytes, functor.held_bytes()))
    })
}
