//! The kernels that mark items, and move the marked ones together.

pub mod compact;
pub mod heads;

use crate::description::Description;

pub(super) const ALL: &[Description] = &[compact::DESCRIPTION, heads::DESCRIPTION];
