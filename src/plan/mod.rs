//! What all algorithms share: options, checks, configs, scratch and launching, and a few common steps.

pub(crate) mod boundaries;
pub(crate) mod configs;
pub(crate) mod count;
pub(crate) mod derived_keys;
pub(crate) mod exact_outputs;
pub(crate) mod fill;
pub(crate) mod launch;
pub(crate) mod layout;
pub(crate) mod look_back;
pub(crate) mod operands;
pub(crate) mod options;
pub(crate) mod row_keys;
pub(crate) mod scratch;
