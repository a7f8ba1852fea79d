//! The kernels around the sorts of a table's rows, which go by one key after another.

use crate::algorithms::shared::ElementwiseConfig;
use crate::arch::Arch;
use crate::check::{ConfigError, sizes_within};
use crate::config::{Config, Defaults, Reach, Sizes};
use crate::description::{Description, Functor, Instance, Role, Target, Unfit};
use crate::erased::AnyConfig;
use crate::knobs::knobs;
use crate::shape::{Shape, Tiled};

pub(super) const DESCRIPTION: Description =
    Description { folder: "sort/rows", configs: &[AnyConfig::of::<RowsThreshold>()], instances };

/// Finds the numbers' ranges, or the strings' shared prefix.
pub const MEASURE_COLUMNS: Shape = Shape::new("MeasureColumns", &[]);

/// Lists the rows that still tie.
pub const LIST_TIES: Shape = Shape::new("ListTies", &[]);

/// Makes a key from several numbers, or from a piece of a string.
pub const MAKE_ROW_KEYS: Tiled<ElementwiseConfig> = Tiled::new("MakeRowKeys");

/// Puts sorted rows back, and marks those that still tie.
pub const SETTLE_ROWS: Tiled<ElementwiseConfig> = Tiled::new("SettleRows");

knobs! {
    /// When a sort of columns spends more launches to do less work for each row.
    pub struct RowsThreshold in "columns" {
        /// The length from which numbers are packed by their ranges, and strings are cut into keys.
        packing_from: u64,
    }
}

impl Config for RowsThreshold {
    const REACH: Reach = Reach::Threshold;

    fn formula(_: &impl Defaults, _: &Arch, _: Sizes) -> Self {
        Self { packing_from: 1 << 19 }
    }

    fn check(&self, _: &Arch, _: Sizes) -> Result<(), ConfigError> {
        Ok(())
    }

    fn check_sizes(sizes: Sizes) -> Result<(), ConfigError> {
        sizes_within([sizes.key, sizes.value], 0..=0, 0..=0)
    }
}

fn instances(functor: &Functor, target: &Target) -> Result<Vec<Instance>, Unfit> {
    if functor.role != Role::None {
        return Ok(Vec::new());
    }
    let mut instances = target.elementwise(&[MAKE_ROW_KEYS, SETTLE_ROWS], &[])?;
    instances.push(Instance::new(MEASURE_COLUMNS, &[]).with_lds(2048 + 64));
    instances.push(Instance::new(LIST_TIES, &[]).with_lds(64));
    Ok(instances)
}
