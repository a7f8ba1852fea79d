//! Tuning tables, and how one picks the config for a call.

use std::borrow::Cow;

use crate::arch::Arch;
use crate::config::{Config, Fields, Sizes, without_repeats};

/// One config, and when it applies.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct Row {
    pub sizes: Sizes,
    /// It serves lengths from this up to the next row's.
    pub from_len: u64,
    /// It is built, but used only when a caller asks for it.
    pub on_request: bool,
    pub fields: Fields,
}

impl Row {
    /// Neighbouring rows that differ only in their lengths and configs.
    pub(crate) fn groups(rows: &[Self]) -> impl Iterator<Item = &[Self]> {
        rows.chunk_by(|a, b| (a.on_request, a.sizes) == (b.on_request, b.sizes))
    }

    fn fitted<C: Config>(&self, arch: &Arch, sizes: Sizes) -> C {
        C::from_fields(&self.fields).fitted(arch, self.sizes, sizes)
    }
}

/// One algorithm's rows. Those for the same sizes lie together, shortest first.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct Section {
    pub algorithm: &'static str,
    pub rows: Cow<'static, [Row]>,
}

/// The default configs of one architecture.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct Table {
    pub arch: Cow<'static, str>,
    /// The device that all its defaults were timed on, if there is one.
    pub timed_on: Option<Cow<'static, str>>,
    pub sections: Cow<'static, [Section]>,
}

impl Table {
    /// The architecture's own table, or else its family's.
    pub fn find<'a>(tables: &'a [Table], arch: &Arch) -> &'a Table {
        let named = |name: &str| tables.iter().find(|table| table.arch == name);
        named(arch.name()).or_else(|| named(arch.family())).expect("every family has a table")
    }

    fn rows<C: Config>(&self) -> &[Row] {
        let section = self.sections.iter().find(|section| section.algorithm == C::ALGORITHM);
        section.map_or(&[], |section| &section.rows)
    }

    /// One row for each band of lengths. They are those for the least value size that is large
    /// enough, or else the largest, and then likewise for the key size.
    fn bands<C: Config>(&self, sizes: Sizes) -> &[Row] {
        let misfit = |has: usize, wanted: usize| (has < wanted, has.abs_diff(wanted));
        Row::groups(self.rows::<C>())
            .filter(|bands| !bands[0].on_request)
            .min_by_key(|bands| {
                (misfit(bands[0].sizes.value, sizes.value), misfit(bands[0].sizes.key, sizes.key))
            })
            .expect("a table has defaults for each algorithm")
    }

    /// The bands that hold lengths up to `len`.
    fn bands_up_to<C: Config>(&self, sizes: Sizes, len: u64) -> &[Row] {
        let bands = self.bands::<C>(sizes);
        &bands[..bands.partition_point(|band| band.from_len <= len)]
    }

    /// The default for one length.
    pub fn config<C: Config>(&self, arch: &Arch, sizes: Sizes, len: u64) -> C {
        let band = self.bands_up_to::<C>(sizes, len).last().expect("the first band starts at 0");
        band.fitted(arch, sizes)
    }

    /// The defaults and the rows built on request, without repeats.
    pub fn built_configs<C: Config>(&self, arch: &Arch, sizes: Sizes) -> Vec<C> {
        let defaults = self.bands::<C>(sizes).iter().map(|band| band.fitted(arch, sizes));
        let requested = self.rows::<C>().iter().filter(|row| row.on_request && row.sizes == sizes);
        without_repeats(defaults.chain(requested.map(|row| C::from_fields(&row.fields))))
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
        let bands = self.bands_up_to::<C>(sizes, len);
        let last_lens = bands[1..].iter().map(|next| next.from_len - 1).chain([len]);
        let needs =
            bands.iter().zip(last_lens).map(|(band, len)| need(&band.fitted(arch, sizes), len));
        needs.max().unwrap_or(0)
    }
}
