//! Works out which kernels one functor needs, on which targets.

use hipprim_config::{
    Arch, Config, MOVED_VALUE_BYTES, MergeSortConfig, ScanByKeyConfig, Shape, Sizes, Table,
    candidates,
};

use crate::error::{Context, Result};

/// A C++ type and its size.
#[derive(Clone)]
pub(crate) struct Type {
    pub(crate) name: String,
    pub(crate) bytes: usize,
}

/// What a set's kernels do, in C++ names.
pub(crate) enum Job {
    Sort { key: Type, less: String },
    Scan { input: String, output: Type, op: String },
    MarkHeads { key: String, equal: String },
    MoveData,
}

/// The kernels of one functor, which Rust sees as one constant.
pub(crate) struct KernelSet {
    pub(crate) constant: String,
    pub(crate) job: Job,
    /// Whether to add the shapes that the tuner tries.
    pub(crate) with_candidates: bool,
}

/// One instantiation, and the targets whose tables name it.
pub(crate) struct Kernel {
    pub(crate) symbol: String,
    pub(crate) shape: Shape,
    pub(crate) lds_bytes: usize,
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
            for (shape, sizes) in self.shapes(Table::find(tables, arch), arch)? {
                match kernels.iter_mut().find(|kernel| kernel.shape == shape) {
                    Some(kernel) if kernel.archs.contains(arch) => {}
                    Some(kernel) => kernel.archs.push(arch.clone()),
                    None => {
                        let symbol =
                            format!("{prefix}_{}_{}", self.constant.to_lowercase(), kernels.len());
                        kernels.push(Kernel {
                            symbol,
                            shape,
                            lds_bytes: shape.lds_bytes(sizes, arch),
                            archs: vec![arch.clone()],
                        });
                    }
                }
            }
        }
        Ok(kernels)
    }

    fn shapes(&self, table: &Table, arch: &Arch) -> Result<Vec<(Shape, Sizes)>> {
        let no_sizes = Sizes { key: 0, value: 0 };
        match &self.job {
            Job::Sort { key, .. } => {
                let sizes = MOVED_VALUE_BYTES.map(|value| Sizes { key: key.bytes, value });
                self.configured::<MergeSortConfig>(table, arch, &sizes, candidates::merge_sort)
            }
            Job::Scan { output, .. } => {
                // Any key type can come with any operator. A user's equality counts as one byte.
                let sizes = [1, 2, 4, 8, 16].map(|key| Sizes { key, value: output.bytes });
                self.configured::<ScanByKeyConfig>(table, arch, &sizes, candidates::scan_by_key)
            }
            Job::MarkHeads { .. } => Ok(vec![(Shape::MarkHeads, no_sizes)]),
            Job::MoveData => Ok([Shape::Fill, Shape::Permute, Shape::Repeat, Shape::UndoPass]
                .map(|shape| (shape, no_sizes))
                .into()),
        }
    }

    fn configured<C: Config>(
        &self,
        table: &Table,
        arch: &Arch,
        all_sizes: &[Sizes],
        candidates: fn(&Arch, Sizes) -> Vec<C>,
    ) -> Result<Vec<(Shape, Sizes)>> {
        let mut shapes = Vec::new();
        for &sizes in all_sizes {
            let mut configs = table.built_configs::<C>(arch, sizes);
            if self.with_candidates {
                configs.extend(candidates(arch, sizes));
            }
            for config in configs {
                let Sizes { key, value } = sizes;
                config.check(arch, sizes).context(format_args!(
                    "no {} config fits {key}-byte keys and {value}-byte values",
                    C::ALGORITHM
                ))?;
                shapes.extend(config.shapes(sizes).map(|shape| (shape, sizes)));
            }
        }
        Ok(shapes)
    }
}
