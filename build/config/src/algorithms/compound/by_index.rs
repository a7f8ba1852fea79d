//! The kernels of `reduce_by_index` and `histogram`.

use crate::algorithms::fold::{MAX_OUTPUT_BYTES, wave_folds};
use crate::algorithms::shared::ElementwiseConfig;
use crate::arch::{Arch, Backend};
use crate::check::{ConfigError, block_size, fits_lds, power_of_two, sizes_within, within};
use crate::config::{Config, Defaults, Sizes, every_pair};
use crate::description::{Description, Functor, Instance, Role, Target, Unfit};
use crate::erased::AnyConfig;
use crate::knobs::{knobs, tile_knobs};
use crate::shape::{Shape, Tiled};

pub(super) const DESCRIPTION: Description = Description {
    folder: "compound/by_index",
    configs: &[AnyConfig::of::<WaveBinsConfig>(), AnyConfig::of::<AtomicBinsConfig>()],
    instances,
};

/// The waves of a block in which each keeps bins of its own.
pub const WAVES: usize = 4;

knobs! {
    /// The shape of a reduction by index that keeps its order. Its `value_bytes` is the size of an output,
    /// and its bands go by the number of bins.
    pub struct WaveBinsConfig in "reduce_by_index" {
        /// The items that a lane loads at once.
        items_per_thread: u32,
        /// The bins that a wave has room for, where that is enough for several copies of each.
        few_bins: u32,
        /// The same for any other number of bins. If there are more, the rows are sorted.
        most_bins: u32,
    }
}

impl WaveBinsConfig {
    /// The kernel for so many bins, if they fit.
    pub fn shape(&self, bins: usize, arch: &Arch) -> Option<Shape> {
        // A copy for each lane is fastest. But AMD's LDS holds only one block of the larger kernel, and
        // more blocks gain more there.
        let copies = if arch.is_like_amd() { 8 } else { arch.wave_size() as usize };
        let are_few = bins.saturating_mul(copies) <= self.few_bins as usize;
        (bins <= self.most_bins as usize)
            .then(|| self.holding(if are_few { self.few_bins } else { self.most_bins }))
    }

    fn holding(&self, bins: u32) -> Shape {
        Shape::new("WaveBins", &[bins, self.items_per_thread])
    }
}

/// A bin has a flag, and a wave's may be padded. Sums of 16-bit floats are held in four bytes.
fn bins_bytes(bins: u32, fold_bytes: usize) -> usize {
    WAVES * (bins as usize * (fold_bytes.max(4) + 1) + fold_bytes.max(4))
}

impl Config for WaveBinsConfig {
    /// A wave has about 4 KiB or 10 KiB, and a lane loads 64 bytes.
    fn formula(_: &impl Defaults, _: &Arch, sizes: Sizes) -> Self {
        let fitting = |bytes: usize| (bytes / (sizes.value.max(4) + 1)) as u32;
        let items_per_thread = (64 / sizes.value.next_power_of_two() as u32).clamp(2, 8);
        Self { items_per_thread, few_bins: fitting(4000), most_bins: fitting(10 << 10) }
    }

    fn check(&self, arch: &Arch, sizes: Sizes) -> Result<(), ConfigError> {
        within("items_per_thread", self.items_per_thread.into(), 1, 32)?;
        within("few_bins", self.few_bins.into(), 1, self.most_bins.into())?;
        fits_lds("most_bins", bins_bytes(self.most_bins, sizes.value), arch)
    }

    fn check_sizes(sizes: Sizes) -> Result<(), ConfigError> {
        sizes_within([sizes.key, sizes.value], 0..=0, 1..=MAX_OUTPUT_BYTES)
    }

    fn ideas(_: &Arch, sizes: Sizes) -> Vec<Self> {
        let items: &[u32] = if sizes.value == 8 { &[4, 8, 16] } else { &[] };
        every_pair(items, &[444], |items_per_thread, few_bins| Self {
            items_per_thread,
            few_bins,
            most_bins: 1137,
        })
    }
}

tile_knobs! {
    /// The shape of `histogram`, with a `value_bytes` of 0, and of sums of integers by index.
    pub struct AtomicBinsConfig in "atomic_bins" {
        /// The bins that a block has room for. If there are more, the output itself takes the atomics.
        most_bins: u32,
    }
}

impl AtomicBinsConfig {
    /// Its kernel's name. Only the operators that atomics can serve have it.
    pub const KERNEL: &str = "AtomicBins";

    /// Its kernel.
    pub fn shape(&self) -> Shape {
        Shape::new(Self::KERNEL, &[self.block_size, self.items_per_thread, self.most_bins])
    }

    fn instance(&self, input: &str, total_bytes: usize) -> Instance {
        let (total, slots) = (format!("hipprim::u{}", 8 * total_bytes), self.most_bins);
        Instance::new(
            self.shape(),
            &[&input, &total, &self.block_size, &self.items_per_thread, &slots],
        )
        .with_lds(slots as usize * total_bytes)
    }
}

impl Config for AtomicBinsConfig {
    /// Two blocks just fit in 64 KiB.
    fn formula(_: &impl Defaults, arch: &Arch, sizes: Sizes) -> Self {
        Self {
            block_size: if arch.backend() == Backend::Host { 128 } else { 512 },
            items_per_thread: if sizes.value == 0 { 16 } else { 8 },
            most_bins: (32 << 10) / sizes.value.max(4) as u32,
        }
    }

    fn check(&self, arch: &Arch, sizes: Sizes) -> Result<(), ConfigError> {
        block_size("block_size", self.block_size, arch)?;
        within("items_per_thread", self.items_per_thread.into(), 1, 32)?;
        power_of_two("items_per_thread", self.items_per_thread)?;
        within("most_bins", self.most_bins.into(), 1, 1 << 16)?;
        fits_lds("most_bins", self.most_bins as usize * sizes.value.max(4), arch)
    }

    fn check_sizes(sizes: Sizes) -> Result<(), ConfigError> {
        sizes_within([sizes.key, sizes.value], 0..=0, 0..=8)
    }

    fn ideas(_: &Arch, sizes: Sizes) -> Vec<Self> {
        let blocks: &[u32] = if sizes.value == 0 { &[256, 512, 1024] } else { &[] };
        every_pair(blocks, &[8, 16], |block_size, items_per_thread| Self {
            block_size,
            items_per_thread,
            most_bins: 8192,
        })
    }
}

/// Folds what the blocks of the first kernel have found. A block has so many threads.
pub const FINISH_BINS: Shape = Shape::new("FinishBins", &[256]);

/// Turns indices into keys for a sort. It takes no functor.
pub const MAKE_BIN_KEYS: Tiled<ElementwiseConfig> = Tiled::new("MakeBinKeys");

/// Finds each bin among the sorted keys. It takes no functor.
pub const FIND_BIN_STARTS: Tiled<ElementwiseConfig> = Tiled::new("FindBinStarts");

fn instances(functor: &Functor, target: &Target) -> Result<Vec<Instance>, Unfit> {
    let Functor { role, name, item, operand, .. } = functor;
    if *role == Role::None {
        let count = |config: AtomicBinsConfig| config.instance("hipprim::Nothing", 4);
        let around_sort = target.elementwise(&[MAKE_BIN_KEYS, FIND_BIN_STARTS], &[])?;
        return Ok([target.for_each(Sizes::NONE, count)?, around_sort].concat());
    }
    if *role != Role::Operator || operand.bytes > MAX_OUTPUT_BYTES {
        return Ok(Vec::new());
    }
    let bytes = functor.held_bytes();
    if name == "hipprim::Sum" && ["u32", "u64"].contains(&operand.name.as_str()) {
        return target.for_each(Sizes::of_value(bytes), |config: AtomicBinsConfig| {
            config.instance(&item.name, bytes)
        });
    }
    let threads = FINISH_BINS.threads();
    let finish = Instance::new(FINISH_BINS, &[&operand.name, name, &threads]);
    let mut instances = vec![finish.with_lds(wave_folds(threads, bytes))];
    for config in target.configs::<WaveBinsConfig>(Sizes::of_value(bytes))? {
        instances.extend([config.few_bins, config.most_bins].map(|bins| {
            Instance::new(
                config.holding(bins),
                &[&item.name, &operand.name, name, &bins, &config.items_per_thread],
            )
            .with_lds(bins_bytes(bins, bytes))
        }));
    }
    Ok(instances)
}
