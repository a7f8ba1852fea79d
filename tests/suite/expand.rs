//! From segments to their items.

use hipprim::{Error, Expand, Segments};
use hipprim_tests::{assert_holds, data, stream};

#[test]
fn each_item_gets_its_segment_and_rank_up_to_a_count() {
    let stream = stream();
    let crowded = [vec![3; 9000], vec![20; 5000], vec![8000]].concat();
    let cases = [(0, vec![0, 0]), (5, vec![2]), (8000, crowded)].into_iter();
    for (len, offsets) in
        cases.chain([1, 9, 5000].map(|mean| (12_001, data::offsets(12_001, mean, 1))))
    {
        let on_device =
            stream.upload(&Vec::from_iter(offsets.iter().map(|&offset| offset as i64))).unwrap();
        for count in [len, len / 2] {
            let (mut numbers, mut ranks) = (vec![u32::MAX; len], vec![u64::MAX; len]);
            let (mut found, mut found_ranks) =
                (stream.upload(&numbers).unwrap(), stream.upload(&ranks).unwrap());
            for (segment, ends) in offsets.windows(2).enumerate() {
                for item in ends[0]..ends[1].min(count) {
                    (numbers[item], ranks[item]) = (segment as u32, (item - ends[0]) as u64);
                }
            }
            let (segments, count) =
                (Segments::from_offsets(&on_device), stream.upload(&[count as u32]).unwrap());
            Expand::new()
                .len_from(&count)
                .with_ranks(&stream, segments, &mut found, &mut found_ranks)
                .unwrap();
            assert_holds(&found, &numbers, offsets.len());
            assert_holds(&found_ranks, &ranks, offsets.len());
        }
    }
}

#[test]
fn rows_skip_their_padding() {
    let stream = stream();
    let mut numbers = stream.upload(&[-1; 5000]).unwrap();
    hipprim::expand(&stream, Segments::strided(5, 7), &mut numbers).unwrap();
    assert_holds(
        &numbers,
        &Vec::from_iter((0..5000).map(|item| if item % 7 < 5 { item / 7 } else { -1 })),
        "rows",
    );
}

#[test]
fn bad_offsets_are_reported() {
    let stream = stream();
    let mut numbers = stream.buffer::<u32>(9000).unwrap();
    for offsets in
        [vec![0, 9001], vec![-1, 5], vec![0, 8000, 10, 9000], data::noise::<i32>(9000, 1)]
    {
        hipprim::expand(
            &stream,
            Segments::from_offsets(&stream.upload(&offsets).unwrap()),
            &mut numbers,
        )
        .unwrap();
        assert!(matches!(stream.synchronize(), Err(Error::BadOffset { call: "expand", .. })));
    }
}
