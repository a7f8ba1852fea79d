//! A type of config as a value, for tuning files and the tuner, which name no algorithm.

use crate::arch::Arch;
use crate::check::ConfigError;
use crate::config::{Config, Defaults, Reach, Sizes};
use crate::knobs::{Fields, Knob};
use crate::table::{Row, Table};

/// The constants and functions of one [`Config`].
#[allow(missing_docs)]
pub struct AnyConfig {
    pub section: &'static str,
    pub knobs: &'static [Knob],
    pub reach: Reach,
    pub rounds: usize,
    /// Whether the tuner has anything to try.
    pub has_candidates: fn(&Arch, Sizes) -> bool,
    pub check_sizes: fn(Sizes) -> Result<(), ConfigError>,
    /// Checks a row together with the defaults of the knobs that it leaves out.
    pub check_row: fn(&Row, &Table, &Arch) -> Result<(), ConfigError>,
    /// The default for a call of the given length.
    pub default: fn(&Table, &Arch, Sizes, u64) -> Fields,
    /// Takes the best config so far, and then the round and the length.
    pub challengers: fn(&Fields, &Arch, Sizes, usize, u64) -> Vec<Fields>,
}

impl AnyConfig {
    pub(crate) const fn of<C: Config>() -> Self {
        Self {
            section: C::SECTION,
            knobs: C::KNOBS,
            reach: C::REACH,
            rounds: C::ROUNDS,
            has_candidates: |arch, sizes| !C::candidates(arch, sizes).is_empty(),
            check_sizes: C::check_sizes,
            check_row: |row, table, arch| table.completed::<C>(row, arch).check(arch, row.sizes),
            default: |table, arch, sizes, len| table.config::<C>(arch, sizes, len).to_fields(),
            challengers: |best, arch, sizes, round, len| {
                let all = C::from_fields(best).challengers(C::candidates(arch, sizes), round, len);
                // Knobs that were mixed from several candidates may not work together.
                all.iter().filter(|own| own.check(arch, sizes).is_ok()).map(C::to_fields).collect()
            },
        }
    }
}
