//! Which config a call takes.

use hipprim_config::arch::Arch;
use hipprim_config::config::{Config, Sizes};
use hipprim_config::table::Table;

use crate::error::Result;
use crate::sys::kernels::target;
use crate::types::functor::Binding;

/// The caller's config, or else those of the table that a functor was built with.
#[derive(Clone, Copy)]
pub(crate) struct Configs<'a, C> {
    table: &'static Table,
    pub(crate) arch: &'a Arch,
    sizes: Sizes,
    chosen: Option<C>,
}

impl<'a, C: Config> Configs<'a, C> {
    pub(crate) fn new(functor: &Binding, arch: &'a Arch, sizes: Sizes, chosen: Option<C>) -> Self {
        let arch = target(arch);
        Self { table: functor.kernels.table(arch), arch, sizes, chosen }
    }

    pub(crate) fn default_for(&self, len: usize) -> C {
        self.table.config(self.arch, self.sizes, len as u64)
    }

    pub(crate) fn built(&self) -> Vec<C> {
        self.table.built_configs(self.arch, self.sizes)
    }

    /// The one that runs. The table's were checked by the build.
    pub(crate) fn for_call(&self, len: usize) -> Result<C> {
        let Some(config) = self.chosen else { return Ok(self.default_for(len)) };
        config.check(self.arch, self.sizes)?;
        Ok(config)
    }

    /// The most that `need` gives for any length up to `len`, so that scratch never shrinks as the
    /// length grows.
    pub(crate) fn most_up_to(&self, len: usize, need: impl Fn(&C, u64) -> u64) -> Result<usize> {
        Ok(match self.chosen {
            Some(_) => need(&self.for_call(len)?, len as u64),
            None => self.table.most_up_to(self.arch, self.sizes, len as u64, need),
        } as usize)
    }
}
