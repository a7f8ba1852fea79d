//! What calls are generic over: keys, indices, columns, segments, functors and inputs.

pub(crate) mod argument;
pub(crate) mod binding;
pub(crate) mod column;
pub(crate) mod functor;
pub(crate) mod index;
pub(crate) mod input;
pub(crate) mod key;
pub(crate) mod length;
pub mod op;
pub(crate) mod order;
pub(crate) mod segments;
pub(crate) mod sort_key;
pub(crate) mod source;
pub(crate) mod twin;
