//! `reduce_by_index` and `histogram`, in each of their ways.

use bytemuck::Pod;
use hipprim::{Backend, BinIndex, ByIndex, Device, Error, Operator, f16, op};
use hipprim_tests::functors::{Affine, Compose, affine_maps, compose};
use hipprim_tests::{assert_holds, data, dirty_scratch, stream};

/// Every third stretch of rows crowds into one bin.
fn indices(len: usize, bins: usize) -> Vec<u32> {
    let any = data::noise::<u32>(len, 1).into_iter().enumerate();
    any.map(|(row, any)| if row / 200 % 3 == 1 && any % 8 > 0 { 7 } else { any >> 3 } % bins as u32)
        .collect()
}

fn check<V: Pod, O: Operator<V> + Copy>(
    values: &[V],
    bins: usize,
    init: O::Output,
    op: O,
    fold: impl Fn(O::Output, V) -> O::Output,
) {
    let (stream, indices) = (stream(), indices(values.len(), bins));
    let mut expected = vec![init; bins];
    for (&index, &value) in indices.iter().zip(values) {
        expected[index as usize] = fold(expected[index as usize], value);
    }
    let layout = ByIndex::new().layout(op, values.len() + 1, bins, stream.device().arch()).unwrap();
    let (mut scratch, mut output) =
        (dirty_scratch(&stream, &layout), stream.upload(&data::noise(bins, 2)).unwrap());
    let (indices, on_device) = (stream.upload(&indices).unwrap(), stream.upload(values).unwrap());
    ByIndex::new()
        .scratch(&mut scratch)
        .reduce(&stream, &indices, &on_device, &mut output, init, op)
        .unwrap();
    assert_holds(&output, &expected, format_args!("{} rows in {bins} bins", values.len()));
}

#[test]
fn a_users_operator_meets_each_bins_values_in_order() {
    let init = Affine { scale: 3, shift: 5, steps: 0 };
    for (len, bins) in
        [(0, 3), (0, 2000), (1, 1), (9001, 1), (9001, 6), (9001, 300), (9001, 2000), (50, 9000)]
    {
        check(&affine_maps(len), bins, init, Compose {}, compose);
    }
}

#[test]
fn built_in_operators_for_few_bins_and_for_many() {
    let len = 7001;
    for bins in [6, 100, 1000, 9000] {
        check(&data::small(len, -99..=99, 3, f64::from), bins, 0.5, op::Sum, |a, b| a + b);
        check(&data::noise::<i32>(len, 4), bins, -7, op::Sum, i32::wrapping_add);
        check(&data::noise::<u64>(len, 5), bins, 7, op::Sum, u64::wrapping_add);
        check(&data::noise::<i16>(len, 6), bins, 9, op::Min, i16::min);
        check(&data::noise::<i8>(len, 7), bins, -1, op::WideSum, |a, b| a + i64::from(b));
    }
    check(
        &data::small(len, -1..=1, 8, |n| f16::from_f32(n as f32)),
        6,
        f16::ONE,
        op::Sum,
        |a, b| a + b,
    );
}

#[test]
fn floats_have_the_same_bits_on_every_run() {
    let (stream, len) = (stream(), 12_000);
    let values =
        stream.upload(&data::small(len, -9999..=9999, 1, |n| 1.0 / (n as f32 + 0.3))).unwrap();
    for bins in [6, 700, 4000] {
        let indices = stream.upload(&indices(len, bins)).unwrap();
        let [first, second] = [(); 2].map(|()| {
            let mut sums = stream.buffer(bins).unwrap();
            hipprim::reduce_by_index(&stream, &indices, &values, &mut sums, 0.0, op::Sum).unwrap();
            sums
        });
        assert_holds(&second, &first.to_vec().unwrap(), bins);
    }
}

fn check_counts<B: BinIndex + TryInto<usize>>(indices: &[B], bins: usize) {
    let (stream, len) = (stream(), indices.len() - 100);
    let mut expected = vec![0u64; bins];
    let named = indices[1..=len].iter().filter_map(|&index| index.try_into().ok());
    named.filter(|&bin| bin < bins).for_each(|bin| expected[bin] += 1);
    let (indices, count) = (stream.upload(indices).unwrap(), stream.upload(&[len as u32]).unwrap());
    let (mut wide, mut sums) =
        (stream.upload(&vec![9u64; bins]).unwrap(), stream.buffer(bins).unwrap());
    let (view, ones) =
        (indices.slice(1..), stream.upload(&vec![1.0f32; indices.len() - 1]).unwrap());
    let mut skipping = ByIndex::new().skip_out_of_range().len_from(&count);
    skipping.histogram(&stream, &view, &mut wide).unwrap();
    assert_holds(&wide, &expected, bins);
    skipping.reduce(&stream, &view, &ones, &mut sums, 0.0, op::Sum).unwrap();
    assert_holds(&sums, &Vec::from_iter(expected.iter().map(|&count| count as f32)), bins);
}

#[test]
fn indices_of_every_width_in_a_view_with_a_count() {
    check_counts(&data::keys::<u8>(20_000, 1), 256);
    check_counts(&data::keys::<i8>(9000, 2), 200);
    check_counts(&data::keys::<u16>(9000, 3), 9000);
    check_counts(&data::small(9000, -3..=9, 4, |n| n as i16), 6);
    check_counts(&data::small(9000, -3..=9, 5, |n| n), 0);
    check_counts(&data::small(9000, -3..=9, 6, |n| (i64::from(n) << 31) | 1), 6);
}

#[test]
fn a_histogram_counts_whole_tiles_of_bytes() {
    let (stream, device) = (stream(), Device::preferred().unwrap());
    // Bytes stay packed only if there is a long tile for each block that a card holds.
    let is_large_card = device.backend() != Backend::Host && device.memory_bytes() > 4 << 30;
    let bytes = data::noise::<u8>(if is_large_card { 41_000_003 } else { 600_003 }, 1);
    let on_device = stream.upload(&bytes).unwrap();
    for (start, end, bins) in
        [(0, bytes.len(), 256), (16, 570_000, 300), (1, 570_000, 256), (0, 40_000, 256)]
    {
        let (mut counts, mut expected) = (stream.buffer::<u32>(bins).unwrap(), vec![0; bins]);
        hipprim::histogram(&stream, &on_device.slice(start..end), &mut counts).unwrap();
        bytes[start..end].iter().for_each(|&byte| expected[usize::from(byte)] += 1);
        assert_holds(&counts, &expected, format_args!("bytes {start}..{end}"));
    }
}

#[test]
fn an_index_that_is_out_of_range_is_reported_in_each_way() {
    let stream = stream();
    let mut indices = vec![1i16; 3000];
    indices[2222] = -2;
    let (indices, values) = (stream.upload(&indices).unwrap(), stream.zeros::<f32>(3000).unwrap());
    let is_reported = || {
        matches!(
            stream.synchronize(),
            Err(Error::IndexOutOfRange { position: 2222, index: -2, .. })
        )
    };
    for bins in [6, 5000] {
        hipprim::reduce_by_index(
            &stream,
            &indices,
            &values,
            &mut stream.buffer(bins).unwrap(),
            0.0,
            op::Sum,
        )
        .unwrap();
        assert!(is_reported());
        hipprim::histogram(&stream, &indices, &mut stream.buffer::<u32>(bins).unwrap()).unwrap();
        assert!(is_reported());
    }
    let too_many = ByIndex::new().layout::<f32>(op::Sum, 1, 1 << 32, stream.device().arch());
    assert!(matches!(too_many, Err(Error::TooManyBins { .. })));
}
