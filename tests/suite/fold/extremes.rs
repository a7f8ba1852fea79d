//! `argmin` and `argmax`, and IEEE 754's minimum and maximum.

use hipprim::{Arg, Key, Operator, Order, Segments, Stream, bf16, f16, op};
use hipprim_tests::{assert_holds, data, dirty_scratch, for_each_key, reference, stream};

use crate::sort::segmented::row_offsets;

fn first_in<K: PartialOrd>(order: Order, keys: &[K]) -> Option<usize> {
    (0..keys.len()).min_by(|&a, &b| reference::compare(&keys[a], &keys[b], order))
}

#[test]
fn every_key_type_gives_the_first_index_of_a_sort() {
    fn check<K: Key + PartialOrd>(stream: &Stream) {
        for len in [0, 1, 20_001] {
            let keys = data::keys::<K>(len, 3);
            let on_device = stream.upload(&keys).unwrap();
            assert_eq!(hipprim::argmin(stream, &on_device), Ok(first_in(Order::Ascending, &keys)));
            assert_eq!(hipprim::argmax(stream, &on_device), Ok(first_in(Order::Descending, &keys)));
        }
    }
    for_each_key!(check(&stream()));
}

#[test]
fn segments_count_from_their_starts_and_nan_wins_on_request() {
    let stream = stream();
    let keys = data::small(50_000, 0..=400, 4, |n| if n == 0 { f32::NAN } else { (n / 3) as f32 });
    let ragged = [data::offsets(9000, 30, 5), vec![49_000]].concat();
    let on_device = stream.upload(&Vec::from_iter(ragged.iter().map(|&own| own as u32))).unwrap();
    let (all, arch) = (stream.upload(&keys).unwrap(), stream.device().arch());
    for (segments, offsets) in [
        (Segments::from_offsets(&on_device), ragged),
        (Segments::of_len(77), row_offsets(keys.len(), 77)),
        (Segments::of_len(20_000), row_offsets(keys.len(), 20_000)),
    ] {
        let of_each = |find: fn(&[f32]) -> Option<usize>| {
            let found = offsets.windows(2).map(|ends| find(&keys[ends[0]..ends[1]]));
            Vec::from_iter(found.map(|index| index.map_or(-1, |index| index as i32)))
        };
        let mut indices = stream.zeros::<i32>(offsets.len() - 1).unwrap();
        hipprim::segmented_argmax(&stream, segments, &all, &mut indices).unwrap();
        assert_holds(&indices, &of_each(|own| first_in(Order::Descending, own)), "max");
        hipprim::segmented_argmin(&stream, segments, &all, &mut indices).unwrap();
        assert_holds(&indices, &of_each(|own| first_in(Order::Ascending, own)), "min");

        let mut scratch =
            dirty_scratch(&stream, &Arg::new().layout::<f32>(keys.len(), arch).unwrap());
        Arg::new()
            .nan_wins()
            .scratch(&mut scratch)
            .max(&stream, segments, &all, &mut indices)
            .unwrap();
        let expected = of_each(|own| {
            own.iter().position(|key| key.is_nan()).or(first_in(Order::Descending, own))
        });
        assert_holds(&indices, &expected, "NaN wins");
    }
}

#[test]
fn no_integer_counts_as_nan() {
    let stream = stream();
    let (keys, mut index) =
        (stream.upload(&[u8::MAX, 0]).unwrap(), stream.zeros::<u32>(1).unwrap());
    Arg::new().nan_wins().min(&stream, Segments::ONE, &keys, &mut index).unwrap();
    assert_holds(&index, &[1], "min");
}

#[test]
fn in_minimum_and_maximum_nan_wins_and_zeros_differ() {
    fn check<F: Key>(of: fn(f32) -> F)
    where
        op::Minimum: Operator<F, Output = F>,
        op::Maximum: Operator<F, Output = F>,
    {
        let (stream, nan) = (stream(), f32::NAN);
        let pairs = [0.0, -0.0, -0.0, 0.0, nan, 1.0, 1.0, nan, -2.0, -1.0, -1.0, -2.0].map(of);
        let (values, mut folds) = (stream.upload(&pairs).unwrap(), stream.zeros(6).unwrap());
        let (rows, infinity) = (Segments::of_len(2), f32::INFINITY);
        hipprim::segmented_reduce(&stream, rows, &values, &mut folds, of(infinity), op::Minimum)
            .unwrap();
        assert_holds(&folds, &[-0.0, -0.0, nan, nan, -2.0, -2.0].map(of), "minimum");
        hipprim::segmented_reduce(&stream, rows, &values, &mut folds, of(-infinity), op::Maximum)
            .unwrap();
        assert_holds(&folds, &[0.0, 0.0, nan, nan, -1.0, -1.0].map(of), "maximum");
    }
    check(f16::from_f32);
    check(bf16::from_f32);
    check(f32::from);
    check(f64::from);

    let stream = stream();
    let integers = stream.upload(&[3i16, -7, 5]).unwrap();
    assert_eq!(hipprim::reduce(&stream, &integers, 0, op::Minimum), Ok(-7));
    assert_eq!(hipprim::reduce(&stream, &integers, 0, op::Maximum), Ok(5));
}
