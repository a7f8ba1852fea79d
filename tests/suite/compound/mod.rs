//! The calls that are composed of others.

mod by_index;
mod take;
