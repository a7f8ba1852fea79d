//! Gather and scatter, for items of any size.

mod gather;
mod launches;
mod scatter;

pub use self::gather::{Gather, gather};
pub use self::scatter::{Scatter, scatter};
