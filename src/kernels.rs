//! The compiled kernels, and the tables that they were compiled from.

use hipprim_config::{Shape, Table};

use crate::sys::abi::hipprim_launch;
use crate::{Arch, Error, Result};

#[allow(unused_imports)] // With no back end, nothing names a kernel.
pub(crate) mod built_in {
    use crate::__private::*;

    include!(concat!(env!("OUT_DIR"), "/kernels.rs"));
}

/// One instantiation of a kernel, on one back end.
#[derive(Debug)]
#[allow(missing_docs)]
pub struct Kernel {
    pub shape: Shape,
    pub archs: &'static [&'static str],
    pub launch: unsafe extern "C" fn(*const hipprim_launch) -> i32,
}

/// All the kernels of one functor.
#[derive(Debug)]
#[allow(missing_docs)]
pub struct KernelSet {
    pub tables: &'static [Table],
    pub kernels: &'static [Kernel],
}

impl KernelSet {
    pub(crate) fn table(&self, arch: &Arch) -> &'static Table {
        Table::find(self.tables, arch)
    }

    pub(crate) fn find(&self, shape: Shape, arch: &Arch) -> Result<&'static Kernel> {
        let found = self
            .kernels
            .iter()
            .find(|kernel| kernel.shape == shape && kernel.archs.contains(&arch.name()));
        found.ok_or_else(|| Error::ConfigNotBuilt {
            kernel: format!("{shape:?}"),
            arch: arch.clone(),
        })
    }
}

/// The architectures that this build holds kernels for, on all its back ends.
pub fn built_archs() -> Vec<Arch> {
    built_in::BUILT_ARCHS.iter().filter_map(|name| name.parse().ok()).collect()
}

/// The device on which the default configs for `arch` were timed, or `None` if they were derived
/// from resource limits.
pub fn tuning_timed_on(arch: &Arch) -> Option<&'static str> {
    Table::find(&built_in::TABLES, arch).timed_on.as_deref()
}
