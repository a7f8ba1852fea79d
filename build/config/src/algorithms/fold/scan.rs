//! The kernels of the scans.

use super::reduce::{MAX_OUTPUT_BYTES, wave_folds};
use super::scan_config::{BlockScan, ScanByKeyConfig, ScanRowsConfig, scan_lds};
use crate::config::Sizes;
use crate::description::{Description, Functor, Instance, Role, Target, Unfit};
use crate::erased::AnyConfig;
use crate::shape::{Shape, Tiled};

pub(super) const DESCRIPTION: Description = Description {
    folder: "fold/scan",
    configs: &[AnyConfig::of::<ScanByKeyConfig>(), AnyConfig::of::<ScanRowsConfig>()],
    instances,
};

/// Scans rows that fit in a tile, if their outputs have at most `MAX_OUTPUT_BYTES`.
pub const SCAN_ROWS: Tiled<ScanRowsConfig> = Tiled::new("ScanRows");

/// The kernel that an operator has for this config.
pub fn scan(config: &ScanByKeyConfig) -> Shape {
    let ScanByKeyConfig { block_size, items_per_thread, load, store, algorithm, .. } = *config;
    Shape::new(
        "ScanByKey",
        &[block_size, items_per_thread, load as u32, store as u32, algorithm as u32],
    )
}

fn instances(functor: &Functor, target: &Target) -> Result<Vec<Instance>, Unfit> {
    let Functor { role, name, item, operand, .. } = functor;
    let mut instances = Vec::new();
    if *role == Role::Operator && operand.bytes <= MAX_OUTPUT_BYTES {
        instances = target.for_each(Sizes::of_value(functor.held_bytes()), |config| {
            // A sum of floats also has room for the look-back's carries.
            let carries = 8 * functor.own_fold_bytes.unwrap_or(0);
            Instance::of_shape(SCAN_ROWS.shape(&config), &[&item.name, &operand.name, name])
                .with_lds(wave_folds(config.block_size, functor.held_bytes()) + carries)
        })?;
    }
    if *role == Role::Operator {
        // Any key type, or none, can come with any operator. A user's equality counts as one byte.
        for key in [0, 1, 2, 4, 8, 16] {
            for config in target.configs(Sizes { key, value: functor.held_bytes() })? {
                let (built, lds_bytes) = as_built(config, functor);
                let [threads, items, load, store, algorithm] = scan(&built).numbers;
                // The C++ enums have their variants in the same order.
                let methods = format!(
                    "hipprim::Transfer({load}), hipprim::Transfer({store}), hipprim::BlockScan({algorithm})"
                );
                let instance = Instance::new(
                    scan(&config),
                    &[&item.name, &operand.name, name, &threads, &items, &methods],
                );
                instances.push(instance.with_lds(lds_bytes));
            }
        }
    }
    Ok(instances)
}

/// The config that an operator's kernel really follows, and its LDS.
fn as_built(config: ScanByKeyConfig, functor: &Functor) -> (ScanByKeyConfig, usize) {
    let Some(fold_bytes) = functor.own_fold_bytes else {
        return (config, scan_lds(&config, functor.operand.bytes));
    };
    // There is a total for each wave, and a carry for each level of the look-back.
    let config = ScanByKeyConfig { algorithm: BlockScan::WarpScan, ..config };
    let folds = (config.block_size as usize / 32 + 6) * 2 * fold_bytes;
    (config, scan_lds(&config, functor.operand.bytes) + folds)
}
