//! The scan's kernels.

mod candidates;
pub mod config;

use self::config::{BlockScan, ScanByKeyConfig, Transfer};
use crate::check::power_of_two_factor;
use crate::config::{Config, Format, Sizes};
use crate::description::{Description, Functor, Instance, Role, Target, Unfit};
use crate::shape::Shape;

pub(super) const DESCRIPTION: Description = Description {
    name: ScanByKeyConfig::ALGORITHM,
    format: Some(Format::of::<ScanByKeyConfig>()),
    instances,
};

/// An equality's kernel, whose marks a scan can read in place of keys.
pub const MARK_HEADS: Shape = Shape::new("MarkHeads", &[]);

/// An operator's kernel.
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
    if *role == Role::Equality {
        instances.push(Instance::new(MARK_HEADS, &[&item.name, name]));
    } else if *role == Role::Operator {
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
    // There is a fold for each wave, and a carry for each level of the look-back.
    let config = ScanByKeyConfig { algorithm: BlockScan::WarpScan, ..config };
    let folds = (config.block_size as usize / 32 + 6) * 2 * fold_bytes;
    (config, scan_lds(&config, functor.operand.bytes) + folds)
}

fn scan_lds(config: &ScanByKeyConfig, value_bytes: usize) -> usize {
    let (threads, items) = (config.block_size as usize, config.items_per_thread as usize);
    let methods = [config.load, config.store];
    let is_vectorized = methods == [Transfer::Vectorize; 2];
    let run = if is_vectorized {
        power_of_two_factor(items, 16 / power_of_two_factor(value_bytes, 16).max(2))
    } else {
        items
    };
    let folds = match config.algorithm {
        BlockScan::WarpScan => threads / 32,
        BlockScan::ReduceThenScan => threads * (items / run),
    };
    let exchanged =
        if methods.contains(&Transfer::Transpose) || methods.contains(&Transfer::WarpTranspose) {
            threads * (items | 1)
        } else if is_vectorized && config.algorithm == BlockScan::WarpScan && run > 1 {
            threads * run + 16
        } else {
            1
        };
    let alignment = power_of_two_factor(value_bytes, 256);
    let head_bits = threads * items / 8;
    let padding = 3 * alignment.max(4);
    folds * (value_bytes + alignment) + head_bits.max(exchanged * value_bytes) + padding
}
