//! Maps as the inputs of calls.

use hipprim::{
    Buffer, Error, Input, Reduce, Scan, Segments, Select, Stream, Transform, View, bit_flags,
    flags_of, map, op, positions, table,
};
use hipprim_tests::functors::{Compose, Lookup, affine_maps, compose};
use hipprim_tests::maps::gpu::{Extremes, Revenue, Share, Twelve};
use hipprim_tests::{assert_holds, data, stream};

const YEAR: Revenue = Revenue { from: 10, to: 90 };

/// The results of every call that folds `values`, one after the other.
fn all_sums(
    stream: &Stream,
    values: &(impl Input<op::Sum, Item = f64> + ?Sized),
    len: usize,
) -> Vec<f64> {
    let keys = stream.upload(&data::segments::<u32>(len, 20, 1)).unwrap();
    let offsets = stream
        .upload(&Vec::from_iter(data::offsets(len, 70, 2).iter().map(|&at| at as u32)))
        .unwrap();
    let mut results = vec![hipprim::reduce(stream, values, 0.5, op::Sum).unwrap()];
    let mut keep = |len, call: &dyn Fn(&mut Buffer<f64>) -> hipprim::Result<()>| {
        let mut output = stream.zeros(len).unwrap();
        call(&mut output).unwrap();
        results.extend(output.to_vec().unwrap());
    };
    let rows = |each: usize| (Segments::of_len(each), len.div_ceil(each));
    for (segments, count) in [
        (Segments::ONE, 1),
        rows(7),
        rows(5000),
        (Segments::from_offsets(&offsets), offsets.len() - 1),
    ] {
        keep(count, &|sums| {
            hipprim::segmented_reduce(stream, segments, values, sums, 0.5, op::Sum)
        });
        keep(len, &|sums| {
            hipprim::segmented_exclusive_scan(stream, segments, values, sums, 0.5, op::Sum)
        });
    }
    keep(len, &|sums| hipprim::inclusive_scan_by_key(stream, &keys, values, sums, op::Sum));
    for bins in [6, 2000] {
        let indices = stream.upload(&data::small(len, 0..=bins - 1, 3, |bin| bin)).unwrap();
        keep(bins as usize, &|sums| {
            hipprim::reduce_by_index(stream, &indices, values, sums, 0.5, op::Sum)
        });
    }
    results.extend(
        hipprim::reduce_by_key(stream, &keys, values, op::Sum).unwrap().1.to_vec().unwrap(),
    );
    results
}

#[test]
fn a_map_gives_the_bits_that_storing_it_would() {
    let stream = stream();
    for (len, skipped) in [(0, 0), (5, 1), (9003, 0), (8192, 1)] {
        let days = data::small(len + skipped, 0..=99, 1, |day| day as u32);
        let [discounts, prices] =
            [2, 3].map(|seed| data::small(len + 1, 1..=999, seed, |n| 99.0 / f64::from(n)));
        let expected = Vec::from_iter(
            (0..len).map(|i| YEAR.of(days[i + skipped], discounts[i], prices[i + skipped])),
        );
        let (days, discounts, prices) = (
            stream.upload(&days).unwrap(),
            stream.upload(&discounts).unwrap(),
            stream.upload(&prices).unwrap(),
        );
        let revenue = map(
            (days.slice(skipped..), discounts.slice(..len), prices.slice(skipped..len + skipped)),
            YEAR,
        );
        let stored = revenue.collect(&stream).unwrap();
        assert_holds(&stored, &expected, len);
        assert_holds(
            &stream.upload(&all_sums(&stream, &revenue, len)).unwrap(),
            &all_sums(&stream, &stored, len),
            len,
        );
        assert_eq!(
            hipprim::argmax(&stream, &revenue).unwrap(),
            hipprim::argmax(&stream, &stored).unwrap()
        );

        let flags = stream.upload(&data::small(len, 0..=1, 4, |flag| flag as u8)).unwrap();
        let kept = hipprim::select(&stream, &stored, &flags).unwrap().to_vec().unwrap();
        assert_holds(&hipprim::select(&stream, &revenue, &flags).unwrap(), &kept, len);
        let (mut fused, mut plain) = (stream.buffer(len).unwrap(), stream.buffer(len).unwrap());
        assert_eq!(hipprim::partition(&stream, &revenue, &flags, &mut fused).unwrap(), kept.len());
        hipprim::partition(&stream, &stored, &flags, &mut plain).unwrap();
        assert_holds(&fused, &plain.to_vec().unwrap(), len);
    }
}

#[test]
fn flags_from_columns_and_from_bits() {
    let stream = stream();
    for len in [0, 13, 20_001] {
        let (days, prices) =
            (data::small(len, 0..=99, 1, |day| day as u32), data::small(len, 0..=2, 2, f64::from));
        let large = Vec::from_iter(
            (0..len as u64).filter(|&i| YEAR.is_large(days[i as usize], prices[i as usize])),
        );
        let large_days = Vec::from_iter(large.iter().map(|&i| days[i as usize]));
        let (days, prices) = (stream.upload(&days).unwrap(), stream.upload(&prices).unwrap());
        let flags = flags_of((&days, &prices), YEAR);
        assert_holds(&hipprim::select_indices(&stream, &flags).unwrap(), &large, len);
        assert_holds(
            &hipprim::select_indices(&stream, &flags.collect(&stream).unwrap()).unwrap(),
            &large,
            len,
        );
        assert_holds(&hipprim::select(&stream, &days, &flags).unwrap(), &large_days, len);

        let bitmap = data::noise::<u8>((len + 11).div_ceil(8), 3);
        let set = Vec::from_iter(
            (0..len as i32).filter(|i| bitmap[(*i as usize + 11) / 8] >> ((i + 11) % 8) & 1 == 1),
        );
        assert_holds(
            &hipprim::select_indices(
                &stream,
                &bit_flags(&stream.upload(&bitmap).unwrap(), 11, len),
            )
            .unwrap(),
            &set,
            len,
        );
    }
}

#[test]
fn positions_that_do_not_fit_are_counted_but_not_written() {
    let stream = stream();
    let (flags, mut count) =
        (stream.upload(&[0, 1, 1, 0, 1]).unwrap(), stream.buffer::<u32>(1).unwrap());
    let mut kept = stream.upload(&[9u32; 4]).unwrap();
    Select::new().indices(&stream, &flags, &mut kept, &mut count).unwrap();
    assert_holds(&kept, &[1, 2, 4, 9], "room to spare");
    Select::new().indices(&stream, &flags, &mut kept.slice_mut(2..), &mut count).unwrap();
    assert!(matches!(stream.synchronize(), Err(Error::OutputTooShort { len: 2, needed: 3, .. })));
}

#[test]
fn a_built_in_operator_folds_arrays_item_by_item() {
    let (stream, len) = (stream(), 5000);
    let (bitmap, values) = (data::noise::<u8>(626, 1), data::noise::<i16>(len, 2));
    let mut so_far = [i32::MIN; 3];
    let expected = Vec::from_iter((0..len).map(|i| {
        let own = hipprim_tests::maps::gpu::extremes(
            bitmap[(i + 3) / 8] >> ((i + 3) % 8) & 1 == 1,
            values[i],
            i as u64,
        );
        so_far = [0, 1, 2].map(|place| so_far[place].max(own[place]));
        so_far
    }));
    let (bitmap, values) = (stream.upload(&bitmap).unwrap(), stream.upload(&values).unwrap());
    let extremes = map((bit_flags(&bitmap, 3, len), &values, positions(len)), Extremes);
    let (mut running, mut bin) = (stream.buffer(len).unwrap(), stream.buffer(1).unwrap());
    hipprim::inclusive_scan(&stream, &extremes, &mut running, op::Max).unwrap();
    assert_holds(&running, &expected, "scan");
    assert_eq!(hipprim::reduce(&stream, &extremes, [i32::MIN; 3], op::Max).unwrap(), so_far);
    hipprim::reduce_by_index(
        &stream,
        &stream.zeros::<u8>(len).unwrap(),
        &extremes,
        &mut bin,
        [i32::MIN; 3],
        op::Max,
    )
    .unwrap();
    assert_holds(&bin, &[so_far], "by index");
}

#[test]
fn twelve_arguments() {
    let (stream, len) = (stream(), 3001);
    macro_rules! check {
        ($($column:ident)*) => {
            let (lookup, $($column),*) = (data::noise::<u8>(77, 0), $(data::noise(len, stringify!($column).as_bytes()[0].into())),*);
            let expected = Vec::from_iter((0..len).map(|row| hipprim_tests::maps::gpu::twelve($($column[row],)* &lookup)));
            let (lookup, $($column),*) = (stream.upload(&lookup).unwrap(), $(stream.upload(&$column).unwrap()),*);
            assert_holds(&map(($(&$column,)* table(&lookup)), Twelve).collect(&stream).unwrap(), &expected, "twelve");
        };
    }
    check!(a b c d e f g h i j k);
}

#[test]
fn a_map_sees_only_the_items_that_a_call_uses() {
    let (stream, len, used) = (stream(), 9001, 4099);
    let divisors =
        stream.upload(&Vec::from_iter((0..len).map(|i| u8::from(i < used) * 2))).unwrap();
    let (amounts, count) =
        (stream.upload(&vec![6u32; used]).unwrap(), stream.upload(&[used as u32]).unwrap());
    let shares = map((&divisors, positions(len), table(&amounts)), Share);
    let (mut total, mut each) = (stream.buffer(1).unwrap(), stream.zeros(len).unwrap());
    Transform::new().len_from(&count).store(&stream, &shares, &mut each).unwrap();
    Scan::new()
        .len_from(&count)
        .inclusive(&stream, Segments::ONE, &shares, &mut each, op::Sum)
        .unwrap();
    assert_holds(&each.slice(used - 1..=used), &[3 * used as u32, 0], "scan");
    Reduce::new()
        .len_from(&count)
        .reduce(&stream, Segments::strided(used, len), &shares, &mut total, 0, op::Sum)
        .unwrap();
    assert_holds(&total, &[3 * used as u32], "reduce");
    let indices = stream.zeros::<u32>(len).unwrap();
    hipprim::ByIndex::new()
        .len_from(&count)
        .reduce(&stream, &indices, &shares, &mut total, 1, op::Sum)
        .unwrap();
    assert_holds(&total, &[3 * used as u32 + 1], "by index");

    let error = hipprim::reduce(&stream, &shares, 0, op::Sum).unwrap_err().to_string();
    assert!(
        error.starts_with("`reduce` ran `Share`, which used the index")
            && error.contains("an array of 4099 items"),
        "{error}"
    );
}

#[test]
fn a_cpp_map_with_a_table_feeds_a_cpp_operator() {
    let (stream, steps) = (stream(), affine_maps(50));
    let places = data::small(5000, 0..=49, 1, |place| place as u32);
    let expected =
        places.iter().fold(steps[0], |so_far, &place| compose(so_far, steps[place as usize]));
    let (places, on_device) = (stream.upload(&places).unwrap(), stream.upload(&steps).unwrap());
    let fold = |steps_there: View<_>| {
        hipprim::reduce(
            &stream,
            &map((&places, table(&steps_there)), Lookup {}),
            steps[0],
            Compose {},
        )
    };
    assert_eq!(fold(on_device.slice(..)).unwrap(), expected);
    assert!(matches!(
        fold(on_device.slice(..49)),
        Err(Error::FunctorPanicked { functor: "Lookup", .. })
    ));
}

#[test]
fn inputs_that_cannot_work_are_refused() {
    let stream = stream();
    let (days, prices, bytes) =
        (stream.zeros(4).unwrap(), stream.zeros(4).unwrap(), stream.zeros::<u8>(4).unwrap());
    let uneven =
        map((&days, &prices, prices.slice(1..)), YEAR).collect(&stream).unwrap_err().to_string();
    assert!(uneven.starts_with("`columns[2]` has 3 items, but `columns[0]` has 4"), "{uneven}");
    let both = hipprim::select(
        &stream,
        &map((&days, &prices, &prices), YEAR),
        &flags_of((&days, &prices), YEAR),
    );
    assert!(both.unwrap_err().to_string().contains("fuses only one"));
    let past_bitmap = hipprim::select_indices::<u32>(&stream, &bit_flags(&bytes, 1, 32));
    assert!(past_bitmap.unwrap_err().to_string().contains("a bitmap ends before its last flag"));

    let mut output = stream.zeros::<u32>(4).unwrap();
    // SAFETY: the call refuses to run, so nothing uses the memory through both.
    let alias = unsafe { View::<u32>::from_raw_parts(&stream, output.as_ptr(), 4) };
    let overlapping = hipprim::inclusive_scan(
        &stream,
        &map((&bytes, &days, table(&alias)), Share),
        &mut output,
        op::Sum,
    );
    assert!(matches!(overlapping, Err(Error::TableOverlapsOutput { name: "output", .. })));
}
