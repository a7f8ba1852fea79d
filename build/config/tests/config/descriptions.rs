//! Which kernels a functor gets, and in what shapes.

use std::collections::BTreeSet;

use hipprim_config::algorithms::fold::reduce::{REDUCE_SEGMENTS, ReduceConfig};
use hipprim_config::algorithms::search::bounds::SearchConfig;
use hipprim_config::algorithms::search::merge::MERGE_TWO;
use hipprim_config::algorithms::select::compact::SelectConfig;
use hipprim_config::algorithms::sort::counting_configs::CountingThreshold;
use hipprim_config::algorithms::sort::merge_sort_config::MergeSortConfig;
use hipprim_config::algorithms::sort::segments::SegmentedSortConfig;
use hipprim_config::algorithms::sort::{counting, merging};
use hipprim_config::config::{Defaults, Sizes};
use hipprim_config::description::{Functor, Instance, Role, Target};
use hipprim_config::knobs::Knobs;
use hipprim_config::shape::Shape;
use hipprim_config::table::Table;

use crate::{SHIPPED, arch, default, functor, instances, table_of};

fn on_gfx942(functor: &Functor) -> Vec<Instance> {
    let arch = arch("gfx942");
    instances(
        functor,
        &Target { arch: &arch, table: Table::find(&SHIPPED, &arch), with_candidates: false },
    )
}

/// In alphabetical order.
fn kernels(role: Role, name: &str, item_bytes: usize) -> String {
    let instances = on_gfx942(&functor(role, name, "Item", item_bytes));
    Vec::from_iter(BTreeSet::from_iter(instances.iter().map(|own| own.shape.kernel))).join(" ")
}

fn tile(shape: Shape) -> [u32; 2] {
    [shape.threads(), shape.tile() as u32 / shape.threads()]
}

#[test]
fn each_role_gets_its_own_kernels() {
    for (role, kernel) in [
        (Role::Map, "Transform"),
        (Role::Predicate, "Compact Transform"),
        (Role::Selection, "Compact"),
        (Role::Arg, "ReduceSegments"),
    ] {
        assert_eq!(kernels(role, "F", 4), kernel);
        assert!(role.is_elementwise());
    }
    assert!(!Role::Comparator.is_elementwise() && !Role::Operator.is_elementwise());
    assert_eq!(kernels(Role::Equality, "F", 4), "MarkHeads");
    assert_eq!(
        kernels(Role::Operator, "F", 512),
        "FinishBins ReduceRuns ReduceSegments ScanByKey ScanRows WaveBins"
    );
    assert_eq!(kernels(Role::Operator, "F", 513), "ScanByKey");
    assert_eq!(
        kernels(Role::None, "", 0),
        "AtomicBins Clear Compact CopyStrings CountBoundaries Expand FindBinStarts Interleave \
         ListTies MakeBinKeys MakeRowKeys MarkRowChanges MarkUnequal MeasureColumns PackFields \
         PackSegments Permute PickWinners PlaceDigits Repeat Sequence SettleRows StringOffsets \
         TakeBits TakeFirst TakeSamples UndoPass UndoSegments WriteCounted"
    );
}

#[test]
fn an_order_gets_more_kernels_the_smaller_its_keys() {
    let extra = |name, bytes, than_bytes| {
        let (own, others) =
            (kernels(Role::Comparator, name, bytes), kernels(Role::Comparator, name, than_bytes));
        own.split(' ').filter(|kernel| !others.contains(kernel)).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(
        kernels(Role::Comparator, "F", 65),
        "FindBounds FindSplits MarkChanges MergeOddEven MergePath MergeSegments SortSegments \
         SortTiles SplitSegments SplitTwo"
    );
    assert_eq!(extra("F", 64, 65), "MergeTwo TopOfLong TopOfShort");
    assert_eq!(extra("F", 4, 64), "");
    let integers = "hipprim::IntegerOrder";
    assert_eq!(extra(integers, 8, 16), "CountDigits CountPass FitDigits RadixTiles SpreadTiles");
    assert_eq!(extra(integers, 4, 2), "RadixTiles SpreadTiles");
}

#[test]
fn a_kernel_is_built_only_for_the_values_that_need_it() {
    let values_of = |kernel, functor: Functor| {
        let own = on_gfx942(&functor).into_iter().filter(|own| own.shape.kernel == kernel);
        own.map(|own| own.arguments[1].clone()).collect::<Vec<_>>()
    };
    let integers = |bytes| functor(Role::Comparator, "hipprim::IntegerOrder", "Key", bytes);
    assert_eq!(values_of("CountPass", integers(2)), ["hipprim::Nothing", "u32", "u64"]);
    assert_eq!(values_of("CountPass", integers(1)), ["u32", "u64"]);
    assert_eq!(
        values_of("MergeOddEven", functor(Role::Comparator, "hipprim::StringOrder", "Key", 16)),
        ["u32", "u64"]
    );
}

#[test]
fn keys_too_large_to_move_are_sorted_by_index() {
    let splits = |bytes| {
        let instances = on_gfx942(&functor(Role::Comparator, "F", "Key", bytes));
        instances.iter().find(|own| own.shape == merging::FIND_SPLITS).unwrap().cpp_type()
    };
    assert_eq!(splits(64), "FindSplits<Key, F>");
    assert_eq!(splits(65), "FindSplits<u64, hipprim::IndirectOrder<Key, F>>");
}

#[test]
fn a_functor_too_large_for_any_config_is_refused() {
    let arch = arch("gfx942");
    let target =
        Target { arch: &arch, table: Table::find(&SHIPPED, &arch), with_candidates: false };
    let huge = functor(Role::Operator, "F", "Item", 1 << 15);
    let mut results = hipprim_config::algorithms::all().map(|own| (own.instances)(&huge, &target));
    let error = results.find_map(Result::err).unwrap().to_string();
    assert!(
        error.starts_with("no scan_by_key config fits 0-byte keys and 32768-byte values"),
        "{error}"
    );
}

#[test]
fn a_shape_shows_the_numbers_that_are_compiled_in() {
    let config = MergeSortConfig::from_fields(&[256, 5, 64, 64, 512, 7, 0, 8, 2]);
    let sizes = Sizes { key: 4, value: 0 };
    assert_eq!(merging::merge_path(&config, sizes).to_string(), "MergePath[0, 512, 7, 8, 2]");
    assert_eq!(merging::sort_tiles(&config, sizes).to_string(), "SortTiles[0, 256, 5]");
    assert_eq!(merging::FIND_SPLITS.to_string(), "FindSplits[]");
}

#[test]
fn a_transform_takes_words_of_its_narrowest_items() {
    let items_and_run = |columns: &[usize], output| {
        let map =
            Functor { column_bytes: columns.to_vec(), ..functor(Role::Map, "F", "T", output) };
        let shape = on_gfx942(&map).last().unwrap().shape;
        [shape.numbers[1], shape.numbers[2]]
    };
    assert_eq!(items_and_run(&[4], 4), [16, 4]);
    assert_eq!(items_and_run(&[8], 1), [8, 8]);
    assert_eq!(items_and_run(&[8, 12], 8), [4, 2]);
    assert_eq!(items_and_run(&[100], 100), [1, 1]);
}

#[test]
fn a_segmented_sort_has_a_long_merges_tile_but_shorter_rows() {
    let segmented = |threads: u32, items: u32, key| {
        let table = table_of(&format!(
            "format = 1\narch = 'gfx90a'\n[merge_sort]
            rows = [{{ key_bytes = {key}, value_bytes = 0, merge_block_size = {threads}, merge_items_per_thread = {items} }}]
            sort_block_size = 64\nsort_items_per_thread = 1\nodd_even_block_size = 64
            partition_block_size = 64\nmerge_path_above = 0\nruns_per_pass = 8\nstages = 1"
        ));
        let sizes = Sizes::of_key(key);
        let own: SegmentedSortConfig = table.config(&arch("gfx90a"), sizes, 0);
        let [threads, items] = tile(own.sort(sizes));
        assert_eq!(
            (own.merge(sizes).numbers, own.tile() as u32),
            (own.sort(sizes).numbers, (threads - 4) * items)
        );
        [threads, items]
    };
    assert_eq!(segmented(128, 31, 4), [128, 31]);
    assert_eq!(segmented(128, 33, 4), [256, 17]);
    assert_eq!(segmented(192, 39, 4), [384, 19]);
    assert_eq!(segmented(256, 99, 1), [256, 63]);
    assert_eq!(segmented(512, 31, 2), [512, 27]);
    // The merge just fits, but not beside the segments' extents.
    assert_eq!(segmented(512, 31, 4), [512, 29]);
}

/// Most come from formulas, which no table pins down.
#[test]
fn the_shapes_that_were_timed_stay() {
    let shapes = |name, key, value| {
        let sizes = Sizes { key, value };
        [
            default::<SelectConfig>(name, 0, 0).shape(),
            REDUCE_SEGMENTS.shape(&default::<ReduceConfig>(name, 0, key)),
            MERGE_TWO.shape(&default(name, key, 0)),
            default::<SearchConfig>(name, key, 0).shape(sizes),
            counting::count_pass(&default(name, key, value), sizes),
            counting::last_step(&default(name, key, value), sizes)[0],
        ]
        .map(tile)
    };
    assert_eq!(
        shapes("gfx942", 4, 0),
        [[256, 32], [256, 16], [256, 29], [256, 4], [512, 11], [256, 19]]
    );
    assert_eq!(
        shapes("gfx950", 8, 0),
        [[256, 32], [256, 8], [256, 7], [256, 4], [512, 6], [256, 15]]
    );
    assert_eq!(
        shapes("host", 16, 0),
        [[128, 32], [128, 4], [128, 5], [128, 2], [512, 11], [256, 19]]
    );
    if cfg!(feature = "amd-shaped") {
        return assert_eq!(shapes("sm_90", 4, 0), shapes("gfx942", 4, 0));
    }
    assert_eq!(
        shapes("sm_90", 4, 0),
        [[512, 32], [256, 16], [256, 23], [512, 4], [256, 32], [256, 19]]
    );
    assert_eq!([4, 8].map(|value| shapes("sm_90", 4, value)[4]), [[256, 40], [256, 32]]);
    assert_eq!(shapes("sm_86", 4, 0)[4..], shapes("gfx942", 4, 0)[4..]);
}

#[test]
fn a_merges_rows_are_odd_and_never_rounded_up() {
    let items = [6, 12, 64].map(|bytes| tile(MERGE_TWO.shape(&default("gfx942", bytes, 0)))[1]);
    assert_eq!(items, [9, 5, 1]);
}

#[test]
fn a_search_holds_keys_in_lds_unless_they_are_too_large_to_move() {
    let held = [4, 64, 65].map(|bytes| {
        default::<SearchConfig>("gfx942", bytes, 0).shape(Sizes::of_key(bytes)).numbers[2]
    });
    assert_eq!(held, [2048, 512, 0]);
}

#[test]
fn counting_starts_later_where_merging_is_cheaper() {
    let from =
        |name, key, value| default::<CountingThreshold>(name, key, value).counting_from.ilog2();
    let sizes = [(2, 8), (4, 0), (8, 0), (4, 4), (8, 8)];
    assert_eq!(sizes.map(|(key, value)| from("gfx942", key, value)), [19, 24, 23, 22, 22]);
    assert_eq!(from("host", 4, 0), 16);
    let on_nvidia = if cfg!(feature = "amd-shaped") { [24, 22] } else { [25, 22] };
    assert_eq!([0, 4].map(|value| from("sm_90", 4, value)), on_nvidia);
}
