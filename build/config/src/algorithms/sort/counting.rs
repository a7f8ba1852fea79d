//! The kernels that count built-in keys into buckets. They see only bits, so those for integers serve
//! floats too.

use super::counting_configs::{
    CensusConfig, CountPassConfig, CountingThreshold, DIGIT_WORDS, MAX_COUNTED_KEY_BYTES,
    MAX_EXACT_KEY_BYTES, SpreadConfig, TOTALS, WriteCountedConfig,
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

/// Fits each part's digits to a sample of its keys.
pub const FIT_DIGITS: Shape = Shape::new("FitDigits", &[]);

/// That kernel sorts its sample in LDS.
const SAMPLED_KEYS: usize = 2304;

/// Turns the census into places, and decides what becomes of each bucket. It takes no functor.
pub const PLACE_DIGITS: Shape = Shape::new("PlaceDigits", &[]);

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

/// The last step's two kernels. The second sorts the tiles that the first gives up.
pub fn last_step(config: &SpreadConfig, sizes: Sizes) -> [Shape; 2] {
    let numbers = [config.block_size, config.items_per_thread, sizes.value as u32];
    ["SpreadTiles", "RadixTiles"].map(|kernel| Shape::new(kernel, &numbers))
}

fn instances(functor: &Functor, target: &Target) -> Result<Vec<Instance>, Unfit> {
    let key = &functor.item;
    if functor.role == Role::None {
        let place = Instance::new(PLACE_DIGITS, &[]).with_lds(3 * DIGIT_WORDS + TOTALS);
        return Ok([vec![place], target.elementwise(&[WRITE_COUNTED], &[])?].concat());
    }
    if !functor.orders_bits() || key.bytes > MAX_COUNTED_KEY_BYTES {
        return Ok(Vec::new());
    }
    let mut instances = target.for_each(Sizes::of_key(key.bytes), |config| {
        Instance::new(count_digits(&config), &[&key.name, &config.items_per_thread])
            .with_lds(3 * DIGIT_WORDS + TOTALS)
    })?;
    let sample = if key.bytes > MAX_EXACT_KEY_BYTES { SAMPLED_KEYS * key.bytes } else { 0 };
    instances.push(Instance::new(FIT_DIGITS, &[&key.name]).with_lds(sample + DIGIT_WORDS + TOTALS));
    for (value_bytes, value) in MOVED_VALUES {
        let sizes = Sizes { key: key.bytes, value: value_bytes };
        let instance = |shape| Instance::of_shape(shape, &[&key.name, &value]);
        if sizes.key + sizes.value > 1 {
            instances.extend(target.for_each(sizes, |config| {
                instance(count_pass(&config, sizes)).with_lds(config.lds_bytes(sizes))
            })?);
        }
        if sizes.key > MAX_EXACT_KEY_BYTES {
            for config in target.configs::<SpreadConfig>(sizes)? {
                let kernels = last_step(&config, sizes).into_iter().zip(config.lds_bytes(sizes));
                instances.extend(kernels.map(|(shape, lds)| instance(shape).with_lds(lds)));
            }
        }
    }
    Ok(instances)
}
