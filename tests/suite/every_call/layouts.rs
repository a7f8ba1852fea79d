//! Temp-storage queries and default configs, for architectures that are not here.

use hipprim::{Arch, Layout, MergeSort, ScanByKey, op};
use hipprim_tests::functors::{ByLastWord, Compose, LESS, NearPivot, Point, Slab, Within};
use proptest::prelude::*;

use crate::every_call::properties::seeded;

const ARCHS: [&str; 13] = [
    "host", "gfx906", "gfx908", "gfx90a", "gfx942", "gfx950", "gfx1030", "gfx1100", "gfx1151",
    "gfx1201", "gfx1301", "sm_75", "sm_90",
];

type Query = fn(usize, &Arch) -> hipprim::Result<Layout>;

const QUERIES: [Query; 29] = [
    |len, arch| MergeSort::new().keys_layout::<u8>(len, arch),
    |len, arch| MergeSort::new().keys_layout::<f32>(len, arch),
    |len, arch| MergeSort::new().pairs_layout::<u64, u64>(len, arch),
    |len, arch| MergeSort::new().pairs_layout::<u32, [u8; 3]>(len, arch),
    |len, arch| MergeSort::new().pairs_layout::<i128, [u64; 9]>(len, arch),
    |len, arch| MergeSort::new().argsort_layout::<u16, u64>(len, arch),
    |len, arch| {
        MergeSort::new().order(ByLastWord { less: LESS }).pairs_layout::<Slab, u8>(len, arch)
    },
    |len, arch| ScanByKey::new().layout::<u32, f32>(op::Sum, len, arch),
    |len, arch| ScanByKey::new().layout::<u8, i64>(op::Max, len, arch),
    |len, arch| {
        ScanByKey::new().equality(Within { rise: 0.0 }).layout::<f32, u8>(op::Or, len, arch)
    },
    |len, arch| hipprim::Scan::new().layout::<u16>(op::WideSum, len, arch),
    |len, arch| hipprim::Reduce::new().layout::<f64>(op::Min, len, arch),
    |len, arch| hipprim::Arg::new().layout::<u8>(len, arch),
    |len, arch| hipprim::Select::new().layout(len, arch),
    |len, arch| hipprim::Select::new().predicate_layout(len, arch),
    |len, arch| hipprim::Runs::new().reduce_layout::<u64, f32>(op::Sum, len, arch),
    |len, arch| hipprim::ByIndex::new().layout::<f32>(op::Max, len, 100_000, arch),
    |len, arch| hipprim::Take::new().layout(len, arch),
    |len, arch| hipprim::SegmentOffsets::new().layout(len, arch),
    |len, arch| hipprim::Merge::new().order(ByLastWord { less: LESS }).layout::<Slab>(len, arch),
    |len, arch| hipprim::Sort::new().layout::<f32, u64>(len, arch),
    |len, arch| hipprim::Sort::new().argsort_layout::<u8, u64>(len, arch),
    |len, arch| hipprim::Sort::new().layout::<[u16; 3], u8>(len, arch),
    |len, arch| hipprim::SegmentedSort::new().layout::<u64, [u8; 3]>(len, arch),
    |len, arch| hipprim::Search::new().layout::<u128>(len, len, arch),
    |len, arch| hipprim::Search::new().layout::<[u64; 3]>(len, len, arch),
    |len, arch| hipprim::Merge::new().layout::<[u16; 3]>(len, arch),
    // `tuning.toml` gives these larger tiles for longer inputs.
    |len, arch| {
        hipprim::SegmentedSort::new().order(NearPivot { pivot: 0 }).layout::<Point, ()>(len, arch)
    },
    |len, arch| hipprim::Reduce::new().layout(Compose {}, len, arch),
];

fn archs() -> [Arch; ARCHS.len()] {
    ARCHS.map(|name| name.parse().unwrap())
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn parts_are_aligned_and_apart(query in 0..QUERIES.len(), arch in 0..ARCHS.len(), len in 0..1usize << 38, shift in 0..38) {
        let layout = QUERIES[query](len >> shift, &archs()[arch]).unwrap();
        // The copy that a gather reads reuses the room of the passes before it.
        let may_overlap = |a: &str, b: &str| b == "unsorted copy" && a != "indices";
        for (index, part) in layout.parts().iter().enumerate() {
            prop_assert!(part.size > 0 && part.offset % 8 == 0 && part.offset + part.size <= layout.size());
            prop_assert!(layout.alignment() >= 8 && 256 % layout.alignment() == 0);
            for earlier in &layout.parts()[..index] {
                prop_assert!(earlier.offset + earlier.size <= part.offset || may_overlap(earlier.name, part.name), "{layout}");
            }
        }
    }

    #[test]
    fn sizes_never_shrink(query in 0..QUERIES.len(), arch in 0..ARCHS.len(), lengths in [0..1usize << 38, 0..1usize << 38], shift in 0..38) {
        let size = |len: usize| QUERIES[query](len >> shift, &archs()[arch]).unwrap().size();
        prop_assert!(size(lengths[0].min(lengths[1])) <= size(lengths[0].max(lengths[1])));
    }

    #[test]
    fn huge_lengths_overflow_cleanly(query in 0..QUERIES.len(), arch in 0..ARCHS.len(), len in 1usize << 63..) {
        let is_overflow = matches!(QUERIES[query](len, &archs()[arch]), Err(hipprim::Error::SizeOverflow { .. }));
        prop_assert!(is_overflow);
    }
}

/// Bands change at powers of two, and so does the width of an index.
#[test]
fn sizes_never_shrink_across_a_power_of_two() {
    for (query, arch) in QUERIES.iter().flat_map(|query| archs().map(|arch| (query, arch))) {
        let sizes = hipprim_tests::around((0..36).map(|shift| 1 << shift))
            .into_iter()
            .map(|len| query(len, &arch).unwrap().size());
        assert!(sizes.is_sorted(), "{arch}");
    }
}

#[test]
fn an_in_place_sort_needs_little_more_than_its_data() {
    fn check<K: hipprim::Key, V: bytemuck::Pod>() {
        for (arch, len) in archs().iter().flat_map(|arch| {
            hipprim_tests::around((0..32).map(|shift| 1 << shift))
                .into_iter()
                .map(move |len| (arch, len))
        }) {
            let (size, data) = (
                MergeSort::new().pairs_layout::<K, V>(len, arch).unwrap().size(),
                len * (size_of::<K>() + size_of::<V>()),
            );
            assert!(
                size <= data + data / 50 + (64 << 10),
                "{arch}: {size} for {data} bytes of {}",
                std::any::type_name::<(K, V)>()
            );
        }
    }
    check::<u16, ()>();
    check::<u32, ()>();
    check::<u64, ()>();
    check::<u128, ()>();
    check::<u32, u32>();
    check::<u64, u64>();
    check::<u32, [u8; 32]>();
    check::<u32, [u8; 128]>();
}

#[test]
fn other_architectures_get_their_familys_table() {
    let config =
        |name: &str| MergeSort::new().default_config::<u32, u32>(1 << 28, &name.parse().unwrap());
    assert_eq!(config("gfx1031"), config("gfx1030"));
    assert_eq!(config("gfx90a:sramecc+:xnack-"), config("gfx90a"));
    assert_eq!(config("sm_100"), config("sm_90"));
    assert!(hipprim::tuning_timed_on(&"gfx1151".parse().unwrap()).is_none());
}
