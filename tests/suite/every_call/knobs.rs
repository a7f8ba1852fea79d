//! The rows of `tuning.toml` take effect, and calls give the same results on both sides of a band's edge.

use hipprim::{Merge, Reduce, Search, SegmentedSort, Segments, TopK};
use hipprim_tests::functors::{Compose, NearPivot, Point, affine_maps, compose};
use hipprim_tests::{assert_holds, dirty_scratch, reference, stream};

use crate::sort::custom_sort::points;

const ORDER: NearPivot = NearPivot { pivot: 3 };

fn sorted(keys: &[Point]) -> Vec<Point> {
    let stream = stream();
    let mut keys = stream.upload(keys).unwrap();
    hipprim::MergeSort::new().order(ORDER).keys(&stream, &mut keys).unwrap();
    keys.to_vec().unwrap()
}

#[test]
fn a_row_sets_the_tile_and_a_threshold_the_method() {
    let stream = stream();
    let arch = stream.device().arch();
    let part = |layout: hipprim::Result<hipprim::Layout>, name| {
        layout.unwrap().parts().iter().find(|part| part.name == name).map(|part| part.size)
    };
    // There is a split of 16 bytes for each tile of 128 items, and one more.
    assert_eq!(part(Merge::new().order(ORDER).layout::<Point>(1280, arch), "splits"), Some(176));
    assert!(part(Merge::new().order(ORDER).layout::<Point>(4096, arch), "splits") >= Some(33 * 16));
    assert!(
        part(Search::new().order(ORDER).layout::<Point>(9000, 600, arch), "key samples").is_some()
    );
    assert_eq!(part(Search::new().layout::<u128>(9000, 600, arch), "key samples"), None);
    // A block holds 192 keys, and for a `k` above half of that all are sorted.
    let ranks =
        |k| part(TopK::new().order(ORDER).layout::<Point>(Segments::ONE, 6400, k, arch), "ranks");
    assert!(ranks(96).is_none() && ranks(97).is_some());
}

#[test]
fn results_are_the_same_in_every_band() {
    let stream = stream();
    let arch = stream.device().arch();
    for len in [4095, 4096, 9000] {
        let (maps, mut fold) = (affine_maps(len), stream.zeros(1).unwrap());
        let mut scratch =
            dirty_scratch(&stream, &Reduce::new().layout(Compose {}, len, arch).unwrap());
        let values = stream.upload(&maps).unwrap();
        let mut reduce = Reduce::new().scratch(&mut scratch);
        reduce.reduce(&stream, Segments::ONE, &values, &mut fold, maps[0], Compose {}).unwrap();
        assert_holds(&fold, &reference::reduce(&[0, len], &maps, maps[0], compose), len);

        let (keys, half) = (points(len), len / 2 + 1);
        let mut halves = stream.upload(&keys).unwrap();
        SegmentedSort::new()
            .order(ORDER)
            .keys(&stream, Segments::of_len(half), &mut halves)
            .unwrap();
        assert_holds(&halves, &[sorted(&keys[..half]), sorted(&keys[half..])].concat(), len);

        let (all, mut merged) = (sorted(&keys), stream.zeros(len).unwrap());
        let (a, b) = (halves.slice(..half), halves.slice(half..));
        Merge::new().order(ORDER).keys(&stream, &a, &b, &mut merged).unwrap();
        assert_holds(&merged, &all, len);

        let [mut lower, mut upper] = [(); 2].map(|()| stream.zeros::<u32>(len).unwrap());
        Search::new().order(ORDER).lower_bound(&stream, &merged, &merged, &mut lower).unwrap();
        Search::new().order(ORDER).upper_bound(&stream, &merged, &merged, &mut upper).unwrap();
        let columns = [hipprim::Column::ordered_by(&merged, &ORDER)];
        let ties = hipprim::segment_offsets::<u32>(&stream, &columns).unwrap().to_vec().unwrap();
        let of_each_key = |side: usize| {
            let runs = ties.windows(2).map(|ends| vec![ends[side]; (ends[1] - ends[0]) as usize]);
            runs.collect::<Vec<_>>().concat()
        };
        assert_holds(&lower, &of_each_key(0), len);
        assert_holds(&upper, &of_each_key(1), len);

        let (mut first, mut places) = (stream.zeros(7).unwrap(), stream.zeros::<u32>(7).unwrap());
        let keys = stream.upload(&keys).unwrap();
        TopK::new()
            .order(ORDER)
            .take(&stream, Segments::ONE, &keys, &mut first, &mut places)
            .unwrap();
        assert_holds(&first, &all[..7], len);
    }
}
