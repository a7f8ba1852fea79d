//! Any text gives a table or a clear error.

use hipprim_config::algorithms;
use hipprim_config::algorithms::fold::scan_config::ScanByKeyConfig;
use hipprim_config::algorithms::sort::merge_sort_config::MergeSortConfig;
use hipprim_config::config::{Defaults, Sizes};
use hipprim_config::description::{Role, Target};
use hipprim_config::file::TuningFile;
use hipprim_config::table::Table;
use proptest::prelude::*;
use proptest::sample::Index;

use crate::{arch, functor, instances};

/// Every field of format 1. Later releases must go on reading this text.
const FORMAT_1: &str = r#"
format = 1
arch = "gfx90a"
timed_on = "A \"card\""

[merge_sort]
sort_block_size = 256
odd_even_block_size = 512
partition_block_size = 128
merge_block_size = 128
merge_items_per_thread = 15
merge_path_above = 201072
runs_per_pass = 8
stages = 1
rows = [
    { key_bytes = 4, value_bytes = 0, sort_items_per_thread = 31, from_len = 1000 },
    { key_bytes = 4, value_bytes = 0, sort_items_per_thread = 3 },
    { key_bytes = 8, value_bytes = 8, sort_items_per_thread = 7, stages = 2 },
    { key_bytes = 4, value_bytes = 0, sort_items_per_thread = 5, on_request = true },
]

[scan_by_key]
rows = [
    { key_bytes = 4, value_bytes = 4, block_size = 64, items_per_thread = 16, load = "warp_transpose", store = "vectorize", algorithm = "reduce_then_scan", size_limit = 4294967295 },
]
"#;

fn table(text: &str) -> Result<Table, String> {
    let mut table = Table { arch: "gfx90a".into(), timed_on: None, sections: Vec::new().into() };
    TuningFile::parse(FORMAT_1).unwrap().apply(&mut table);
    let file = TuningFile::parse(text).map_err(|error| error.to_string())?;
    file.apply(&mut table);
    file.check(&table, &arch("gfx90a")).map_err(|error| error.to_string())?;
    Ok(table)
}

#[test]
fn format_1_reads_and_writes() {
    let file = TuningFile::parse(FORMAT_1).unwrap();
    assert_eq!(TuningFile::parse(&file.to_text()).unwrap(), file);
    let (table, arch) = (table(FORMAT_1).unwrap(), arch("gfx90a"));
    let items = |key, value, len| {
        table.config::<MergeSortConfig>(&arch, Sizes { key, value }, len).sort_items_per_thread
    };
    assert_eq!(
        [items(4, 0, 999), items(4, 0, 1000), items(1, 0, 1000), items(4, 4, 0), items(40, 8, 0)],
        [3, 31, 31, 7, 1]
    );
    assert_eq!(table.built_configs::<MergeSortConfig>(&arch, Sizes { key: 4, value: 0 }).len(), 3);
    assert_eq!(
        table.config::<ScanByKeyConfig>(&arch, Sizes { key: 16, value: 32 }, 5).items_per_thread,
        2
    );
}

#[test]
fn a_field_that_all_rows_share_is_written_once() {
    let text = TuningFile::parse(FORMAT_1).unwrap().to_text();
    assert_eq!(["runs_per_pass", "stages"].map(|field| text.matches(field).count()), [1, 4]);
}

#[test]
fn the_manuals_example_works() {
    let example = include_str!("../../../../docs/tuning.md")
        .split("```toml")
        .nth(1)
        .unwrap()
        .split("```")
        .next()
        .unwrap();
    assert_eq!(table(example).unwrap().sections[0].rows.len(), 5);
}

#[test]
fn a_table_is_timed_on_a_device_only_if_all_its_defaults_were() {
    let timed_on = |text: &str| table(text).unwrap().timed_on.map(String::from);
    let (whole, card) = (FORMAT_1.replace(r#"A \"card\""#, "B"), Some("A \"card\"".to_owned()));
    let sorts_of = |text: &str| text.split("[scan_by_key]").next().unwrap().to_owned();
    assert_eq!(timed_on(&whole).unwrap(), "B");
    assert_eq!(timed_on(&sorts_of(&whole)), None);
    assert_eq!(timed_on(&sorts_of(FORMAT_1)), card);
    assert_eq!(timed_on("format = 1\ntimed_on = 'B'"), card);
}

#[test]
fn errors_name_the_field() {
    for (from, to, words) in [
        ("format = 1", "format = 2", "`format` is 2"),
        ("format = 1", "", "`format` is missing"),
        ("gfx90a", "mi210", "`arch`: `mi210`"),
        ("stages = 1", "stage = 1", "unknown field `stage`"),
        ("[scan_by_key]", "[scans]", "unknown field `scans`"),
        (
            "[scan_by_key]",
            "[counting]\nrows = [{ key_bytes = 4, from_len = 9 }]\n[scan_by_key]",
            "drop `from_len`",
        ),
        (
            "[scan_by_key]",
            "[select]\nrows = [{ key_bytes = 4 }]\n[scan_by_key]",
            "`key_bytes` is 4",
        ),
        (
            "[scan_by_key]",
            "[reduce]\nrows = [{ block_size = 64 }]\n[scan_by_key]",
            "`value_bytes` is 0",
        ),
        ("stages = 1", "stages = -1", "`stages`"),
        ("key_bytes = 8", "key_bytes = \"u64\"", "`key_bytes`"),
        ("\"vectorize\"", "\"striped\"", "`store`"),
        (
            "sort_block_size = 256",
            "sort_block_size = 96",
            "`sort_block_size` is 96, but must be a multiple of gfx90a's wave of 64",
        ),
        (
            "sort_items_per_thread = 31",
            "sort_items_per_thread = 65",
            "`sort_items_per_thread` makes a block need",
        ),
        ("value_bytes = 8", "value_bytes = 16", "`value_bytes` one of [0, 4, 8]"),
        ("from_len = 1000", "from_len = 0", "two rows"),
        ("stages = 2", "from_len = 5", "`from_len` must be 0"),
    ] {
        let error = table(&FORMAT_1.replace(from, to)).unwrap_err();
        assert!(error.contains(words), "{error}");
    }
}

/// A section that has only one row, with any sizes and any one knob.
#[test]
fn any_row_of_any_section_is_refused_by_name_or_gives_kernels() {
    let gfx90a = arch("gfx90a");
    for config in algorithms::configs() {
        for (key, value) in [(0, 0), (0, 4), (1, 0), (4, 4), (8, 0), (64, 8), (65_535, 0)] {
            let numbers = [0u32, 1, 3, 64, 96, 1024, u32::MAX];
            for (knob, number) in config.knobs.iter().flat_map(|own| numbers.map(|n| (own.name, n)))
            {
                let row =
                    format!("{{ key_bytes = {key}, value_bytes = {value}, {knob} = {number} }}");
                match table(&format!("format = 1\n[{}]\nrows = [{row}]", config.section)) {
                    Ok(table) => {
                        let target =
                            Target { arch: &gfx90a, table: &table, with_candidates: false };
                        let order =
                            functor(Role::Comparator, "hipprim::IntegerOrder", "Key", key.max(1));
                        assert!(!instances(&order, &target).is_empty());
                    }
                    Err(error) => {
                        assert!(error.contains(config.section) && error.contains('`'), "{error}")
                    }
                }
            }
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), cases: 3000, failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_text_gives_a_table_or_an_error(edits in prop::collection::vec((any::<Index>(), "[0-9]{1,3}|[0-9]{1,20}|.{0,6}"), 1..4), key in 1..=64usize, value in 0..=8usize) {
        let mut words: Vec<&str> = FORMAT_1.split(' ').collect();
        for (place, word) in &edits {
            *place.get_mut(&mut words) = word;
        }
        match table(&words.join(" ")) {
            Ok(table) => {
                let (arch, sizes) = (arch("gfx90a"), Sizes { key, value });
                prop_assert!(table.config::<MergeSortConfig>(&arch, sizes, 1 << 20).merge_tile() > 0);
                prop_assert!(table.config::<ScanByKeyConfig>(&arch, sizes, 0).tile() > 0);
            }
            Err(error) => prop_assert!(error.contains('`') || error.contains("line"), "{error}"),
        }
    }
}
