//! The compiled kernels, and the tables that they were compiled from.

use std::ffi::CStr;
use std::sync::LazyLock;

use hipprim_config::arch::Arch;
use hipprim_config::shape::Shape;
use hipprim_config::table::Table;

use crate::error::{Error, Result};
use crate::sys::abi::hipprim_launch;

#[allow(unused_imports)] // With no back end, nothing names a kernel.
pub(crate) mod built_in {
    use std::borrow::Cow;

    use hipprim_config::config::Sizes;
    use hipprim_config::table::{Row, Section};

    use super::{CodeObject, Kernel, KernelSet, Shape, Table, hipprim_launch as Launch};

    include!(concat!(env!("OUT_DIR"), "/kernels.rs"));
}

/// One instantiation of a kernel, on one back end.
#[allow(missing_docs)]
pub struct Kernel {
    pub shape: Shape,
    pub archs: &'static [&'static str],
    pub launch: unsafe extern "C" fn(*const hipprim_launch) -> i32,
    /// On ROCm: its name, and the code objects that hold it.
    pub code: Option<(&'static CStr, &'static [CodeObject])>,
}

/// A group of kernels for one of AMD's targets.
pub struct CodeObject {
    /// With any features that it was built for, as in `gfx90a:xnack-`.
    pub target: &'static str,
    /// The start of the file.
    pub elf: *const u8,
}

// SAFETY: the file is constant, and lasts as long as the program.
unsafe impl Sync for CodeObject {}

/// All the kernels of one functor.
#[allow(missing_docs)]
pub struct KernelSet {
    /// The functor's name, if it can report a fault.
    pub fallible_name: Option<&'static str>,
    pub tables: &'static [Table],
    pub kernels: &'static [Kernel],
}

impl KernelSet {
    pub(crate) fn table(&self, arch: &Arch) -> &'static Table {
        Table::find(self.tables, arch)
    }

    pub(crate) fn has(&self, kernel: &str) -> bool {
        self.kernels.iter().any(|own| own.shape.kernel == kernel)
    }

    pub(crate) fn find(&self, shape: Shape, arch: &Arch) -> Result<&'static Kernel> {
        let arch = target(arch);
        let found = self
            .kernels
            .iter()
            .find(|kernel| kernel.shape == shape && kernel.archs.contains(&arch.name()));
        found.ok_or_else(|| Error::ConfigNotBuilt { kernel: shape.to_string(), arch: arch.clone() })
    }
}

/// The architectures that this build holds kernels for, on all its back ends.
pub fn built_archs() -> Vec<Arch> {
    BUILT.clone()
}

static BUILT: LazyLock<Vec<Arch>> =
    LazyLock::new(|| built_in::BUILT_ARCHS.iter().filter_map(|name| name.parse().ok()).collect());

/// The target whose kernels run on `arch`: itself, or else a generic one.
pub(crate) fn built_target(arch: &Arch) -> Option<&'static Arch> {
    let named = |name: &str| BUILT.iter().find(|built| built.name() == name);
    named(arch.name()).or_else(|| named(arch.generic()?))
}

/// The architecture whose table and limits apply to `arch`.
pub(crate) fn target(arch: &Arch) -> &Arch {
    built_target(arch).unwrap_or(arch)
}

/// The device on which all the rows of the tuning table for `arch` were timed, or `None` if any of them
/// was not timed there.
pub fn tuning_timed_on(arch: &Arch) -> Option<&'static str> {
    built_table(arch).1.timed_on.as_deref()
}

/// The target whose kernels run on `arch`, and the table that they were built from.
pub fn built_table(arch: &Arch) -> (&Arch, &'static Table) {
    (target(arch), Table::find(&built_in::TABLES, target(arch)))
}
