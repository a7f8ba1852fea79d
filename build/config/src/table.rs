//! Tuning tables, and how one picks the config for a call.

use std::borrow::Cow;

use crate::{Arch, ConfigError, MergeSortConfig, ScanByKeyConfig, Shape};

/// The bytes of a key and of a value, as a kernel sees them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Sizes {
    pub key: usize,
    pub value: usize,
}

/// What a table needs of either algorithm's config.
pub trait Config: Copy + PartialEq + 'static {
    /// Its section in a tuning file.
    const ALGORITHM: &'static str;

    /// Its rows in a table.
    fn rows(table: &Table) -> &[Row<Self>];

    /// The kernels that it runs.
    fn shapes(&self, sizes: Sizes) -> impl Iterator<Item = Shape> + use<Self>;

    /// Refuses a config that cannot work.
    fn check(&self, arch: &Arch, sizes: Sizes) -> Result<(), ConfigError>;

    /// Scales a config down for larger types, or for a smaller LDS, than it was made for.
    fn fitted(self, arch: &Arch, made_for: Sizes, sizes: Sizes) -> Self;
}

/// One config, and when it applies.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct Row<C> {
    pub sizes: Sizes,
    /// It serves lengths from this up to the next row's.
    pub from_len: u64,
    /// It is built, but used only when a caller asks for it.
    pub on_request: bool,
    pub config: C,
}

/// The default configs of one architecture.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct Table {
    pub arch: Cow<'static, str>,
    /// The device that it was timed on, or none if it was derived from resource limits.
    pub timed_on: Option<Cow<'static, str>>,
    pub merge_sort: Cow<'static, [Row<MergeSortConfig>]>,
    pub scan_by_key: Cow<'static, [Row<ScanByKeyConfig>]>,
}

impl Table {
    /// The architecture's own table, or else its family's.
    pub fn find<'a>(tables: &'a [Table], arch: &Arch) -> &'a Table {
        let named = |name: &str| tables.iter().find(|table| table.arch == name);
        named(arch.name()).or_else(|| named(arch.family())).expect("every family has a table")
    }

    /// Each band's first length and config. They come from the rows for the least value size that
    /// is large enough, or else the largest, and then likewise for the key size.
    pub fn bands<'a, C: Config>(
        &'a self,
        arch: &'a Arch,
        sizes: Sizes,
    ) -> impl Iterator<Item = (u64, C)> + 'a {
        let defaults = || C::rows(self).iter().filter(|row| !row.on_request);
        let misfit = |has: usize, wanted: usize| (has < wanted, has.abs_diff(wanted));
        let nearest = defaults()
            .map(|row| row.sizes)
            .min_by_key(|has| (misfit(has.value, sizes.value), misfit(has.key, sizes.key)));
        defaults()
            .filter(move |row| Some(row.sizes) == nearest)
            .map(move |row| (row.from_len, row.config.fitted(arch, row.sizes, sizes)))
    }

    /// The default for one length.
    pub fn config<C: Config>(&self, arch: &Arch, sizes: Sizes, len: u64) -> C {
        let band = self.bands(arch, sizes).take_while(|&(from_len, _)| from_len <= len).last();
        band.expect("a table's first band starts at 0").1
    }

    /// The defaults and the rows built on request, without repeats.
    pub fn built_configs<C: Config>(&self, arch: &Arch, sizes: Sizes) -> Vec<C> {
        let requested = C::rows(self).iter().filter(|row| row.on_request && row.sizes == sizes);
        let mut configs = Vec::new();
        for config in
            self.bands(arch, sizes).map(|(_, config)| config).chain(requested.map(|row| row.config))
        {
            if !configs.contains(&config) {
                configs.push(config);
            }
        }
        configs
    }

    /// The most that `need` gives for any length up to `len` under that length's default. Scratch
    /// sized by it never shrinks as the length grows, though tiles change between bands.
    pub fn most_up_to<C: Config>(
        &self,
        arch: &Arch,
        sizes: Sizes,
        len: u64,
        need: impl Fn(&C, u64) -> u64,
    ) -> u64 {
        let mut bands =
            self.bands::<C>(arch, sizes).take_while(|&(from_len, _)| from_len <= len).peekable();
        let mut most = 0;
        while let Some((_, config)) = bands.next() {
            most = most.max(need(&config, bands.peek().map_or(len, |&(next, _)| next - 1)));
        }
        most
    }
}
