//! Which configs can work, how they are fitted to other types, and which the tuner tries.

use hipprim_config::algorithms::fold::scan_config::{ScanByKeyConfig, Transfer};
use hipprim_config::algorithms::shared::{MAX_MOVED_KEY_BYTES, MOVED_VALUES};
use hipprim_config::algorithms::sort::merge_sort_config::MergeSortConfig;
use hipprim_config::config::{Config, Sizes};
use hipprim_config::knobs::Knobs;
use hipprim_config::table::Table;

use crate::{SHIPPED, arch};

const U32: Sizes = Sizes { key: 4, value: 0 };
const U32_PAIRS: Sizes = Sizes { key: 4, value: 4 };

fn sort(threads: u64, items: u64) -> MergeSortConfig {
    Knobs::from_fields(&[threads, items, 256, 256, threads, items, 0, 8, 2])
}

fn scan(threads: u64, items: u64, method: Transfer) -> ScanByKeyConfig {
    Knobs::from_fields(&[threads, items, method as u64, method as u64, 0, 1, 0, 0, 0])
}

/// Sets the knob called `name` to values that work and to some that do not.
fn check_limits<C: Config>(config: C, name: &str, good: &[u64], bad: &[u64]) {
    let place = C::KNOBS.iter().position(|knob| knob.name == name).unwrap();
    let fault = |&value: &u64| {
        let mut fields = config.to_fields();
        fields[place] = value;
        C::from_fields(&fields).check(&arch("gfx90a"), U32_PAIRS).err()
    };
    assert_eq!(good.iter().find_map(fault), None);
    for value in bad {
        let error = fault(value).unwrap_or_else(|| panic!("`{name}` may be {value}"));
        assert_eq!(error.field(), name);
        assert!(error.to_string().starts_with(&format!("`{name}` is {value}, but")), "{error}");
    }
}

#[test]
fn each_field_has_its_limits() {
    let (sort, scan) = (sort(64, 1), scan(64, 1, Transfer::Direct));
    for kernel in ["sort", "merge", "odd_even", "partition"] {
        check_limits(sort, &format!("{kernel}_block_size"), &[64, 1024], &[0, 32, 1088]);
    }
    check_limits(sort, "sort_items_per_thread", &[1, 120], &[0, 128]);
    check_limits(sort, "merge_items_per_thread", &[1, 120], &[0, 128]);
    check_limits(sort, "runs_per_pass", &[2, 4, 8], &[0, 1, 3, 16]);
    check_limits(sort, "stages", &[1, 4], &[0, 5]);
    check_limits(sort, "merge_path_above", &[0, 1 << 28], &[(1 << 28) + 1]);
    check_limits(scan, "block_size", &[64, 1024], &[0, 32, 1088]);
    check_limits(scan, "items_per_thread", &[1, 64], &[0, 65]);
}

#[test]
fn tiles_count_their_items() {
    assert_eq!(scan(128, 5, Transfer::Direct).tile(), 640);
    assert_eq!(sort(128, 5).sort_tile(), 640);
    // 124 busy threads have 620 items.
    assert_eq!(sort(128, 5).merge_tile(), 608);
}

#[test]
fn a_sort_keeps_a_threads_bytes_in_odd_rows() {
    let fitted = |name, items, key, value| {
        let config = sort(128, items).fitted(&arch(name), U32_PAIRS, Sizes { key, value });
        assert_eq!(config.sort_items_per_thread, config.merge_items_per_thread);
        (config.sort_items_per_thread, config.stages)
    };
    assert_eq!(fitted("gfx90a", 16, 4, 4), (16, 2));
    assert_eq!(fitted("gfx90a", 16, 1, 0), (16, 2));
    assert_eq!(fitted("gfx90a", 16, 4, 8), (9, 2));
    assert_eq!(fitted("gfx90a", 30, 16, 0), (15, 1));
    assert_eq!(fitted("gfx90a", 3, 64, 8), (1, 1));
    assert_eq!(fitted("host", 16, 8, 8), (7, 2));
}

#[test]
fn a_tile_that_is_too_large_loses_items_before_threads() {
    let arch = arch("gfx90a");
    let fitted_sort = |threads, items, sizes| sort(threads, items).fitted(&arch, sizes, sizes);
    assert_eq!(fitted_sort(512, 41, U32), sort(512, 31));
    assert_eq!(fitted_sort(1024, 4, Sizes { key: 64, value: 8 }), sort(512, 1));
    let fitted_scan = |threads, items, value| {
        let sizes = Sizes { key: 4, value };
        let config = scan(threads, items, Transfer::Transpose).fitted(&arch, sizes, sizes);
        (config.block_size, config.items_per_thread)
    };
    assert_eq!(fitted_scan(512, 41, 4), (512, 31));
    assert_eq!(fitted_scan(448, 3, 256), (192, 1));
    assert_eq!(fitted_scan(1024, 3, 1 << 15), (64, 1));
}

#[test]
fn a_tile_that_just_fits_is_left_alone() {
    let arch = arch("gfx90a");
    for (threads, items) in (64..=1024).step_by(64).flat_map(|t| (1..64).map(move |i| (t, i))) {
        for key in 1..=MAX_MOVED_KEY_BYTES {
            let (sizes, sort) = (Sizes { key, value: key }, sort(threads, items));
            assert_eq!(sort.fitted(&arch, sizes, sizes) == sort, sort.check(&arch, sizes).is_ok());
            let scan = scan(threads, items, Transfer::Transpose);
            assert_eq!(scan.fitted(&arch, sizes, sizes) == scan, scan.check(&arch, sizes).is_ok());
        }
    }
}

#[test]
fn every_default_fits_every_size() {
    for name in SHIPPED.iter().map(|table| &*table.arch).chain(["sm_75", "sm_86"]) {
        let arch = arch(name);
        let table = Table::find(&SHIPPED, &arch);
        for (key, value) in
            (1..=MAX_MOVED_KEY_BYTES).flat_map(|key| MOVED_VALUES.map(|(value, _)| (key, value)))
        {
            let sizes = Sizes { key, value };
            for config in table.built_configs::<MergeSortConfig>(&arch, sizes) {
                assert_eq!(config.check(&arch, sizes), Ok(()), "{name}, {sizes:?}");
            }
        }
        for sizes in (1..=1024).map(|value| Sizes { key: 4, value }) {
            for config in table.built_configs::<ScanByKeyConfig>(&arch, sizes) {
                assert_eq!(config.check(&arch, sizes), Ok(()), "{name}, {sizes:?}");
            }
        }
    }
}

#[test]
fn the_tuner_tries_sorts_with_odd_rows_that_fill_the_lds() {
    let tried = |name, key, value| {
        let configs = MergeSortConfig::candidates(&arch(name), Sizes { key, value });
        let shape =
            |own: &MergeSortConfig| (own.sort_block_size, own.sort_items_per_thread, own.stages);
        configs.iter().map(shape).collect::<Vec<_>>()
    };
    assert_eq!(
        tried("gfx942", 4, 4),
        [
            (256, 3, 1),
            (256, 5, 1),
            (256, 7, 1),
            (256, 9, 1),
            (512, 5, 1),
            (256, 15, 1),
            (512, 7, 1),
            (1024, 7, 1),
            (256, 15, 2),
            (512, 7, 2)
        ]
    );
    assert_eq!(tried("gfx942", 1, 0).iter().map(|shape| shape.1).max(), Some(31));
    assert_eq!(tried("gfx942", 16, 0), []);
    let wider = tried("host", 8, 8);
    assert!(
        wider.iter().all(|shape| shape.1 % 2 == 1) && wider.contains(&(128, 21, 1)),
        "{wider:?}"
    );
    assert_eq!(tried("host", 2, 0), []);
}

#[test]
fn the_tuner_tries_scans_of_the_same_bytes_for_both_value_sizes() {
    let tried = |name, value| ScanByKeyConfig::candidates(&arch(name), Sizes { key: 4, value });
    for config in [scan(512, 24, Transfer::Vectorize), scan(256, 7, Transfer::WarpTranspose)] {
        let shape = |own: &ScanByKeyConfig| (own.tile(), own.load, own.store);
        assert!(tried("gfx942", 8).iter().any(|own| shape(own) == shape(&config)), "{config:?}");
    }
    let most_items = |name, value| tried(name, value).iter().map(|own| own.items_per_thread).max();
    assert_eq!([4, 8, 2].map(|value| most_items("gfx942", value)), [Some(48), Some(24), None]);
    assert_eq!([4, 8].map(|value| most_items("host", value)), [Some(64), Some(40)]);
}
