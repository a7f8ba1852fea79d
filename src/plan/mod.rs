//! What all algorithms share: options, checks, configs, scratch, and finding and launching kernels.

pub(crate) mod configs;
pub(crate) mod kernels;
pub(crate) mod launch;
pub(crate) mod layout;
pub(crate) mod length;
pub(crate) mod look_back;
pub(crate) mod operands;
pub(crate) mod options;
pub(crate) mod scratch;
