//! Which config a call takes.

use hipprim_config::arch::Arch;
use hipprim_config::config::{Config, Defaults, Sizes};
use hipprim_config::table::Table;

use crate::error::Result;
use crate::sys::kernels::target;
use crate::types::binding::Binding;

/// The caller's config, or else those of the table that a functor was built with.
#[derive(Clone, Copy)]
pub(crate) struct Configs<'a, C> {
    table: &'static Table,
    pub(crate) arch: &'a Arch,
    sizes: Sizes,
    chosen: Option<C>,
}

impl<'a, C: Config> Configs<'a, C> {
    pub(crate) fn new(functor: &Binding, arch: &'a Arch, sizes: Sizes) -> Self {
        let arch = target(arch);
        Self { table: functor.kernels.table(arch), arch, sizes, chosen: None }
    }

    /// With the caller's own config at every length, if there is one.
    pub(crate) fn or_chosen(self, chosen: Option<C>) -> Self {
        Self { chosen, ..self }
    }

    pub(crate) fn default_for(&self, len: usize) -> C {
        self.table.config(self.arch, self.sizes, len as u64)
    }

    pub(crate) fn built(&self) -> Vec<C> {
        self.table.built_configs(self.arch, self.sizes)
    }

    /// The least that `measure` gives for any config of the table.
    pub(crate) fn least(&self, measure: impl Fn(&C) -> usize) -> usize {
        self.built().iter().map(&measure).fold(measure(&self.default_for(0)), usize::min)
    }

    /// The config that runs. Only a caller's own needs a check, as the build has checked the table's.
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
