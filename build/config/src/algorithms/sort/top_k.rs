//! The kernels that pick out each row's first keys, around the sorts that do the rest.

use crate::algorithms::shared::MAX_MOVED_KEY_BYTES;
use crate::arch::Arch;
use crate::check::{ConfigError, power_of_two, sizes_within, within};
use crate::config::{Config, Defaults, Sizes, every_pair};
use crate::description::{Description, Functor, Instance, Role, Target, Unfit};
use crate::erased::AnyConfig;
use crate::knobs::knobs;
use crate::shape::Shape;

pub(super) const DESCRIPTION: Description =
    Description { folder: "sort/top_k", configs: &[AnyConfig::of::<TopKConfig>()], instances };

knobs! {
    /// How top-k cuts a row down to a few groups of keys before it sorts.
    pub struct TopKConfig in "top_k" {
        /// A row with fewer keys than this for each one that is wanted is sorted whole.
        groups_from_ratio: u64,
        /// The least keys that each lane reads, where several lanes share a group.
        keys_per_lane: u32,
    }
}

impl Config for TopKConfig {
    fn formula(_: &impl Defaults, _: &Arch, _: Sizes) -> Self {
        Self { groups_from_ratio: 32, keys_per_lane: 8 }
    }

    fn check(&self, _: &Arch, _: Sizes) -> Result<(), ConfigError> {
        // Below this, groups would leave about as many keys as the row has.
        within("groups_from_ratio", self.groups_from_ratio, 32, u64::MAX)?;
        power_of_two("keys_per_lane", self.keys_per_lane)
    }

    fn check_sizes(sizes: Sizes) -> Result<(), ConfigError> {
        sizes_within([sizes.key, sizes.value], 1..=MAX_MOVED_KEY_BYTES, 0..=0)
    }

    fn ideas(_: &Arch, _: Sizes) -> Vec<Self> {
        every_pair(&[32, 512], &[4, 8, 16, 32], |ratio, keys_per_lane| Self {
            groups_from_ratio: ratio.into(),
            keys_per_lane,
        })
    }
}

/// The one pass over all the keys, which must be small enough to move.
pub const BEST_OF_GROUPS: Shape = Shape::new("BestOfGroups", &[]);

/// Copies the chosen groups' keys together. It takes no functor.
pub const GATHER_GROUPS: Shape = Shape::new("GatherGroups", &[]);

/// Writes the start of each sorted segment. It takes no functor.
pub const TAKE_FIRST: Shape = Shape::new("TakeFirst", &[]);

fn instances(functor: &Functor, _: &Target) -> Result<Vec<Instance>, Unfit> {
    let Functor { role: Role::Comparator, name, item, .. } = functor else {
        return Ok(functor.if_none(&[GATHER_GROUPS, TAKE_FIRST]));
    };
    let is_moved = item.bytes <= MAX_MOVED_KEY_BYTES;
    Ok(Vec::from_iter(is_moved.then(|| Instance::new(BEST_OF_GROUPS, &[&item.name, name]))))
}
