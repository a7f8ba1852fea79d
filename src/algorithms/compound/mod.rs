//! The calls that are composed of the other families' steps.

mod binning;
mod by_index;
mod take;

pub use self::by_index::*;
pub use self::take::*;
