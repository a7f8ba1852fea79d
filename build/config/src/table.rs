//! Tuning tables, and how one picks the config for a call.

use std::array;
use std::borrow::Cow;

use crate::arch::Arch;
use crate::config::{Config, Defaults, Reach, Sizes, without_repeats};
use crate::knobs::MOST_KNOBS;

/// The knobs that one line of a tuning file sets, and the calls that they are for.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct Row {
    pub sizes: Sizes,
    /// It serves a band of lengths, from this one up to the next row's.
    pub from_len: u64,
    /// Its kernels are built, but run only when a caller asks for it.
    pub on_request: bool,
    /// A knob that is `None` takes its value from the formula.
    pub knobs: [Option<u64>; MOST_KNOBS],
}

impl Row {
    /// Neighbouring rows that differ only in their lengths and knobs.
    pub(crate) fn groups(rows: &[Self]) -> impl Iterator<Item = &[Self]> {
        rows.chunk_by(|a, b| (a.on_request, a.sizes) == (b.on_request, b.sizes))
    }
}

/// The rows for one type of config. Those for the same sizes lie together, shortest first.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct Section {
    pub name: &'static str,
    pub rows: Cow<'static, [Row]>,
}

/// The default configs of one architecture.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct Table {
    pub arch: Cow<'static, str>,
    /// The device that all its rows were timed on, if there is one.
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
        let section = self.sections.iter().find(|section| section.name == C::SECTION);
        section.map_or(&[], |section| &section.rows)
    }

    /// The rows that serve `sizes`, one for each band of lengths. The nearest sizes are the least
    /// value size that is large enough, or else the largest, and then likewise the key size.
    fn bands<C: Config>(&self, sizes: Sizes) -> &[Row] {
        let misfit = |has: usize, wanted: usize| (has < wanted, has.abs_diff(wanted));
        Row::groups(self.rows::<C>())
            .filter(|bands| !bands[0].on_request)
            .filter(|bands| C::REACH == Reach::NearestSizes || bands[0].sizes == sizes)
            .min_by_key(|bands| {
                (misfit(bands[0].sizes.value, sizes.value), misfit(bands[0].sizes.key, sizes.key))
            })
            .unwrap_or_default()
    }

    /// A row's config, with the formula's values for the knobs that it leaves out.
    pub(crate) fn completed<C: Config>(&self, row: &Row, arch: &Arch) -> C {
        let formula = C::formula(self, arch, row.sizes).to_fields();
        C::from_fields(&array::from_fn(|place| row.knobs[place].unwrap_or(formula[place])))
    }

    /// The config of a band, or the formula's if there is none.
    fn of_band<C: Config>(&self, band: Option<&Row>, arch: &Arch, sizes: Sizes) -> C {
        #[cfg(feature = "trials")]
        if let Some(fields) = crate::trial::chosen(C::SECTION, sizes) {
            return C::from_fields(&fields);
        }
        match band {
            Some(row) => self.completed::<C>(row, arch).fitted(arch, row.sizes, sizes),
            None => C::formula(self, arch, sizes),
        }
    }

    /// The defaults at every length and the rows that are built on request, without repeats.
    pub fn built_configs<C: Config>(&self, arch: &Arch, sizes: Sizes) -> Vec<C> {
        let bands = self.bands::<C>(sizes);
        let defaults = (0..bands.len().max(1)).map(|at| self.of_band(bands.get(at), arch, sizes));
        let requested = self.rows::<C>().iter().filter(|row| row.on_request && row.sizes == sizes);
        without_repeats(defaults.chain(requested.map(|row| self.completed(row, arch))))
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
        let own_need = need(&self.config(arch, sizes, len), len);
        let passed = self.bands::<C>(sizes).windows(2).take_while(|pair| pair[1].from_len <= len);
        passed
            .map(|pair| need(&self.of_band(Some(&pair[0]), arch, sizes), pair[1].from_len - 1))
            .fold(own_need, u64::max)
    }
}

impl Defaults for Table {
    fn config<C: Config>(&self, arch: &Arch, sizes: Sizes, len: u64) -> C {
        self.of_band(self.bands::<C>(sizes).iter().rfind(|band| band.from_len <= len), arch, sizes)
    }
}
