//! The one kernel of all scans.

use super::scan_config::{BlockScan, ScanByKeyConfig, scan_lds};
use crate::config::Sizes;
use crate::description::{Description, Functor, Instance, Role, Target, Unfit};
use crate::erased::AnyConfig;
use crate::shape::Shape;

pub(super) const DESCRIPTION: Description =
    Description { folder: "fold/scan", configs: &[AnyConfig::of::<ScanByKeyConfig>()], instances };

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
