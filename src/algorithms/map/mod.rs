//! The calls that treat each item on its own.

mod expand;
mod fill;
mod gather;
mod permute;
mod scatter;
mod sequence;
mod transform;

pub use self::expand::*;
pub use self::gather::*;
pub use self::scatter::*;
pub use self::sequence::*;
pub use self::transform::*;
