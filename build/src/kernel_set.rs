//! Works out which kernels one functor needs, on which targets.

use hipprim_config::algorithms;
use hipprim_config::arch::Arch;
use hipprim_config::description::{Functor, Instance, Target};
use hipprim_config::table::Table;

use crate::error::{Context, Result};

/// The kernels of one functor, for every algorithm, which Rust sees as one constant.
pub(crate) struct KernelSet {
    pub(crate) constant: String,
    pub(crate) functor: Functor,
    /// The functor's name in errors, if it can report a fault.
    pub(crate) fallible_name: Option<String>,
    /// Whether to add the shapes that the tuner tries.
    pub(crate) with_candidates: bool,
}

/// One instantiation, and the targets that need it.
pub(crate) struct Kernel {
    /// That of its launcher.
    pub(crate) symbol: String,
    /// What an AMD code object, and so a profiler, calls it.
    pub(crate) name: String,
    /// Its folder in `hip/hipprim/kernels`.
    pub(crate) folder: &'static str,
    pub(crate) instance: Instance,
    pub(crate) archs: Vec<Arch>,
}

impl KernelSet {
    /// The kernels for one back end's `archs`, with symbols that begin with `prefix`.
    pub(crate) fn kernels(
        &self,
        prefix: &str,
        tables: &[Table],
        archs: &[&Arch],
    ) -> Result<Vec<Kernel>> {
        let mut kernels: Vec<Kernel> = Vec::new();
        for &arch in archs {
            let table = Table::find(tables, arch);
            let target = Target { arch, table, with_candidates: self.with_candidates };
            for description in algorithms::all() {
                for instance in (description.instances)(&self.functor, &target).context(arch)? {
                    match kernels.iter_mut().find(|kernel| kernel.instance.shape == instance.shape)
                    {
                        Some(kernel) if kernel.archs.contains(arch) => {}
                        Some(kernel) => kernel.archs.push(arch.clone()),
                        None => kernels.push(Kernel {
                            symbol: format!(
                                "{prefix}_{}_{}",
                                self.constant.to_lowercase(),
                                kernels.len()
                            ),
                            name: self.name_of(&instance),
                            folder: description.folder,
                            instance,
                            archs: vec![arch.clone()],
                        }),
                    }
                }
            }
        }
        Ok(kernels)
    }

    fn name_of(&self, instance: &Instance) -> String {
        let numbers: String = instance.shape.numbers.map(|number| format!("_{number}")).concat();
        let (set, kernel) = (self.constant.to_lowercase(), instance.shape.kernel);
        format!("hipprim_{set}_{kernel}{}", numbers.trim_end_matches("_0"))
    }
}
