//! How a table picks its rows.

use hipprim_config::algorithms::fold::reduce::ReduceConfig;
use hipprim_config::algorithms::fold::scan_config::ScanByKeyConfig;
use hipprim_config::config::{Defaults, Sizes};
use hipprim_config::table::Table;
use hipprim_config::trial::{self, Choice};

use crate::{SHIPPED, arch, table_of};

const SIZES: Sizes = Sizes { key: 4, value: 4 };

/// A row's items tell it from the others.
const SCANS: &str = r#"
format = 1
arch = "gfx90a"

[scan_by_key]
block_size = 64
load = "direct"
store = "direct"
algorithm = "warp_scan"
size_limit = 1
rows = [
    { key_bytes = 4, value_bytes = 4, items_per_thread = 1 },
    { key_bytes = 4, value_bytes = 4, items_per_thread = 8, from_len = 1000 },
    { key_bytes = 4, value_bytes = 4, items_per_thread = 3, on_request = true },
    { key_bytes = 8, value_bytes = 4, items_per_thread = 10 },
    { key_bytes = 8, value_bytes = 4, items_per_thread = 11, on_request = true },
    { key_bytes = 1, value_bytes = 16, items_per_thread = 20 },
]
"#;

#[test]
fn an_architecture_takes_its_own_table_or_else_its_familys() {
    let found =
        ["gfx90c", "gfx1150", "gfx1151"].map(|name| &Table::find(&SHIPPED, &arch(name)).arch);
    assert_eq!(found, ["gfx906", "gfx1100", "gfx1151"]);
}

#[test]
fn the_value_size_picks_the_rows_before_the_key_size() {
    let (table, arch) = (table_of(SCANS), arch("gfx90a"));
    let items = |(key, value)| {
        table.config::<ScanByKeyConfig>(&arch, Sizes { key, value }, 0).items_per_thread
    };
    let sizes = [(4, 4), (1, 1), (5, 4), (16, 4), (4, 5), (4, 32)];
    assert_eq!(sizes.map(items), [1, 1, 10, 10, 20, 10]);
}

#[test]
fn rows_on_request_are_built_for_their_own_sizes_alone() {
    let built = |sizes| {
        let configs = table_of(SCANS).built_configs::<ScanByKeyConfig>(&arch("gfx90a"), sizes);
        configs.iter().map(|config| config.items_per_thread).collect::<Vec<_>>()
    };
    assert_eq!(built(SIZES), [1, 8, 3]);
    assert_eq!(built(Sizes { key: 2, value: 4 }), [1, 8]);
}

#[test]
fn the_most_up_to_a_length_counts_the_end_of_each_band_below_it() {
    let (table, arch) = (table_of(SCANS), arch("gfx90a"));
    let threads = |config: &ScanByKeyConfig, len| len / u64::from(config.items_per_thread);
    let most =
        [0, 500, 999, 1000, 7999, 8008].map(|len| table.most_up_to(&arch, SIZES, len, threads));
    assert_eq!(most, [0, 500, 999, 999, 999, 1001]);
}

#[test]
fn the_formula_gives_each_knob_that_no_row_sets() {
    let table = table_of(
        "format = 1\narch = 'gfx90a'\n[reduce]\nvalue_bytes = 4\nrows = [{ block_size = 64 }, { from_len = 9 }]",
    );
    let tile = |value, len| {
        let config: ReduceConfig = table.config(&arch("gfx90a"), Sizes::of_value(value), len);
        [config.block_size, config.items_per_thread]
    };
    assert_eq!([tile(4, 8), tile(4, 9), tile(2, 8)], [[64, 16], [256, 16], [256, 32]]);
}

#[test]
fn a_trial_replaces_a_default_until_it_ends_and_lists_the_others() {
    let (table, arch) = (table_of(SCANS), arch("gfx90a"));
    let threads = |value| table.config::<ReduceConfig>(&arch, Sizes::of_value(value), 0).block_size;
    let choice = Choice {
        section: "reduce",
        sizes: Sizes::of_value(4),
        fields: [64, 2, 0, 0, 0, 0, 0, 0, 0],
    };
    // SAFETY: no kernel runs.
    let (during, asked) = unsafe { trial::with(&[choice], || [4, 8].map(threads)) };
    assert_eq!((during, threads(4)), ([64, 256], 256));
    assert_eq!(Vec::from_iter(asked.iter().map(|(_, sizes)| sizes.value)), [4, 8]);
}
