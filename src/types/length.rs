//! How many items a call works on.

use super::index::NO_INDICES;
use crate::sys::abi::{hipprim_indices, hipprim_length};

/// The operands' length, or a count on the device where that is less.
#[derive(Clone, Copy)]
pub(crate) struct Length(pub(crate) hipprim_length);

impl Length {
    pub(crate) fn exactly(len: usize) -> Self {
        Self::up_to(len, NO_INDICES)
    }

    pub(crate) fn up_to(len: usize, count: hipprim_indices) -> Self {
        Self(hipprim_length { most: len as u64, count })
    }

    /// What grids, scratch and checks go by.
    pub(crate) fn most(self) -> usize {
        self.0.most as usize
    }

    pub(crate) fn is_on_device(self) -> bool {
        !self.0.count.items.is_null()
    }
}
