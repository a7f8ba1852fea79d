//! The kernels and shapes that several families use.

pub mod boundaries;
pub mod derived_keys;
mod elementwise;
pub mod fill;
pub mod row_keys;
mod tile;

pub(crate) use self::boundaries::checking_offsets;
pub use self::elementwise::ElementwiseConfig;
pub(crate) use self::elementwise::elementwise_knobs;
pub use self::tile::*;
use crate::description::Description;

pub(super) const ALL: &[Description] =
    &[boundaries::DESCRIPTION, derived_keys::DESCRIPTION, fill::DESCRIPTION, row_keys::DESCRIPTION];
