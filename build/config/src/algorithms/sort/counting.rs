//! The kernels that count built-in keys into buckets. They see only bits, so those for integers serve
//! floats too.

use super::counting_configs::{
    CELLS_AND_DIGITS, CensusConfig, CountPassConfig, CountingThreshold, MAX_COUNTED_KEY_BYTES,
    MAX_EXACT_KEY_BYTES, SpreadConfig, WriteCountedConfig,
};
use crate::algorithms::shared::MOVED_VALUES;
use crate::config::Sizes;
use crate::description::{Description, Functor, Instance, Role, Target, Unfit};
use crate::erased::AnyConfig;
use crate::shape::{Shape, Tiled};

pub(super) const DESCRIPTION: Description = Description {
    folder: "sort/counting",
    configs: &[
        AnyConfig::of::<CountingThreshold>(),
        AnyConfig::of::<CensusConfig>(),
        AnyConfig::of::<CountPassConfig>(),
        AnyConfig::of::<SpreadConfig>(),
        AnyConfig::of::<WriteCountedConfig>(),
    ],
    instances,
};

/// Fits the buckets to a sample of the keys.
pub const MAP_BUCKETS: Shape = Shape::new("MapBuckets", &[]);

/// Decides from the census which steps have work to do. It takes no functor.
pub const CHOOSE_PASSES: Shape = Shape::new("ChoosePasses", &[]);

/// Finds the buckets' offsets.
pub const FIND_BUCKETS: Shape = Shape::new("FindBuckets", &[]);

/// Sorts one-byte keys that have no values. It takes no functor.
pub const WRITE_COUNTED: Tiled<WriteCountedConfig> = Tiled::new("WriteCounted");

/// Takes the census.
pub fn count_digits(config: &CensusConfig) -> Shape {
    Shape::new("CountDigits", &[config.items_per_thread])
}

/// Moves the keys by one digit.
pub fn count_pass(config: &CountPassConfig, sizes: Sizes) -> Shape {
    Shape::new("CountPass", &[config.block_size, config.items_per_thread, sizes.value as u32])
}

/// Sorts a tile of whole buckets.
pub fn spread_tiles(config: &SpreadConfig, sizes: Sizes) -> Shape {
    Shape::new("SpreadTiles", &[config.block_size, config.items_per_thread, sizes.value as u32])
}

fn instances(functor: &Functor, target: &Target) -> Result<Vec<Instance>, Unfit> {
    let key = &functor.item;
    if functor.role == Role::None {
        let choose = Instance::new(CHOOSE_PASSES, &[]).with_lds(256);
        return Ok([vec![choose], target.elementwise(&[WRITE_COUNTED], &[])?].concat());
    }
    if functor.name != "hipprim::IntegerOrder" || key.bytes > MAX_COUNTED_KEY_BYTES {
        return Ok(Vec::new());
    }
    let mut instances = target.for_each(Sizes::of_key(key.bytes), |config| {
        Instance::new(count_digits(&config), &[&key.name, &config.items_per_thread])
            .with_lds(CELLS_AND_DIGITS)
    })?;
    instances.push(Instance::new(MAP_BUCKETS, &[&key.name]).with_lds(CELLS_AND_DIGITS));
    if key.bytes > MAX_EXACT_KEY_BYTES {
        instances.push(Instance::new(FIND_BUCKETS, &[&key.name]));
    }
    for (value_bytes, value) in MOVED_VALUES {
        let sizes = Sizes { key: key.bytes, value: value_bytes };
        let instance = |shape| Instance::of_shape(shape, &[&key.name, &value]);
        if sizes.key + sizes.value > 1 {
            instances.extend(target.for_each(sizes, |config| {
                instance(count_pass(&config, sizes)).with_lds(config.lds_bytes(sizes))
            })?);
        }
        if sizes.key > MAX_EXACT_KEY_BYTES {
            instances.extend(target.for_each(sizes, |config| {
                instance(spread_tiles(&config, sizes)).with_lds(config.lds_bytes(sizes))
            })?);
        }
    }
    Ok(instances)
}
