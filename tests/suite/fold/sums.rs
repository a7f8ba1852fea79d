//! Sums that must not drift, step down or wrap.

use bytemuck::Pod;
use hipprim::{Error, Operator, Result, ScanByKey, Segments, Stream, bf16, f16, op};
use hipprim_tests::{assert_holds, data, reference, stream};

#[test]
fn halves_are_rounded_only_once() {
    fn check<H: Pod>(round: fn(f32) -> H, widen: fn(H) -> f32)
    where
        op::Sum: Operator<H, Output = H>,
        op::Product: Operator<H, Output = H>,
    {
        // Each total of these is exact in f32.
        let (stream, values) = (stream(), data::small(60_000, 0..=7, 1, |n| round(n as f32 / 8.0)));
        let wide = Vec::from_iter(values.iter().copied().map(widen));
        let totals = |init| {
            let exact = reference::segmented_scan(&[0, wide.len()], &wide, init, |a, b| a + b);
            Vec::from_iter(exact.into_iter().map(round))
        };
        let (values, mut output) =
            (stream.upload(&values).unwrap(), stream.zeros(wide.len()).unwrap());
        hipprim::inclusive_scan(&stream, &values, &mut output, op::Sum).unwrap();
        assert_holds(&output, &totals(None), "inclusive");
        hipprim::exclusive_scan(&stream, &values, &mut output, round(0.375), op::Sum).unwrap();
        assert_holds(&output, &totals(Some(0.375)), "exclusive");
        let sum = hipprim::reduce(&stream, &values, round(0.0), op::Sum).unwrap();
        let (_, by_key) = hipprim::reduce_by_key(
            &stream,
            &stream.zeros::<u8>(wide.len()).unwrap(),
            &values,
            op::Sum,
        )
        .unwrap();
        assert_eq!(
            [sum, by_key.to_vec().unwrap()[0]].map(widen),
            [widen(round(wide.iter().sum())); 2]
        );

        let factors =
            [4096.0, 4096.0, 1.0 / 4096.0, 3.0, 3.0, 7.0, 7.0, 7.0, 1.0 / 4096.0].map(round);
        let product =
            hipprim::reduce(&stream, &stream.upload(&factors).unwrap(), round(1.0), op::Product);
        assert_eq!(widen(product.unwrap()), widen(round(3087.0)));
    }
    check(f16::from_f32, f16::to_f32);
    check(bf16::from_f32, bf16::to_f32);
}

/// Like probabilities after a mask: of many sizes, and with stretches of zeros.
fn weights(len: usize, seed: u64) -> Vec<f32> {
    let is_masked = data::segments::<u8>(len, 3, seed).into_iter().map(|key| key % 2 == 0);
    let sizes = data::small(len, -9000..=0, seed, |n| (n as f32 / 999.0).exp());
    is_masked.zip(sizes).map(|(is_masked, size)| if is_masked { 0.0 } else { size }).collect()
}

/// `steps[i]` is what `totals[i + 1]` adds to `totals[i]`.
#[track_caller]
fn assert_rises<F: Copy + Into<f64>>(totals: &[F], steps: &[f32]) {
    for (place, (pair, &step)) in totals.windows(2).zip(steps).enumerate() {
        let (rise, size) = (pair[1].into() - pair[0].into(), pair[1].into());
        assert!(rise >= 0.0 && (rise == 0.0 || step > 0.0), "{step} at {place} adds {rise}");
        assert!((rise - f64::from(step)).abs() <= size * 1e-5, "{step} at {place} adds {rise}");
    }
}

#[test]
fn running_sums_of_floats_never_step_down_or_rise_at_a_zero() {
    let (stream, weights) = (stream(), weights(300_000, 1));
    let values = stream.upload(&weights).unwrap();
    let (mut totals, mut wide) = (values.try_clone().unwrap(), stream.zeros(values.len()).unwrap());
    hipprim::inclusive_scan(&stream, &values, &mut totals, op::Sum).unwrap();
    assert_rises(&totals.to_vec().unwrap(), &weights[1..]);
    hipprim::exclusive_scan(&stream, &values, &mut totals, 0.7, op::Sum).unwrap();
    assert_rises(&totals.to_vec().unwrap(), &weights);
    hipprim::exclusive_scan(&stream, &values, &mut wide, 0.1, op::WideSum).unwrap();
    assert_rises(&wide.to_vec().unwrap(), &weights);

    for row_len in [7, 1000, 50_257] {
        let rows = Segments::of_len(row_len);
        hipprim::segmented_inclusive_scan(&stream, rows, &values, &mut totals, op::Sum).unwrap();
        for (totals, weights) in
            totals.to_vec().unwrap().chunks(row_len).zip(weights.chunks(row_len))
        {
            assert_eq!(totals[0], weights[0]);
            assert_rises(totals, &weights[1..]);
        }
    }
}

#[test]
fn they_rise_with_every_config() {
    let (stream, weights) = (stream(), weights(80_000, 2));
    let keys = stream.upload(&Vec::from_iter((0..80_000u32).map(|row| row / 70_001))).unwrap();
    for config in ScanByKey::new().built_configs::<u32, f32>(op::Sum, stream.device().arch()) {
        let mut totals = stream.upload(&weights).unwrap();
        ScanByKey::new()
            .config(config)
            .exclusive_in_place(&stream, &keys, &mut totals, 0.0, op::Sum)
            .unwrap();
        for (totals, weights) in totals.to_vec().unwrap().chunks(70_001).zip(weights.chunks(70_001))
        {
            assert_rises(totals, weights);
        }
    }
}

#[test]
fn a_sum_of_negative_zeros_keeps_its_sign() {
    let stream = stream();
    let (values, mut totals) =
        (stream.upload(&[-0.0f32; 9000]).unwrap(), stream.zeros(9000).unwrap());
    hipprim::inclusive_scan(&stream, &values, &mut totals, op::Sum).unwrap();
    assert_holds(&totals, &[-0.0; 9000], "zeros");
}

/// Whether each call that folds `values` fails: a reduction, one by key, and both scans.
fn overflows<V: Pod, W: Pod>(stream: &Stream, values: &[V], init: W) -> [bool; 4]
where
    op::WideSum: Operator<V, Output = W>,
{
    let keys = stream.zeros::<u8>(values.len()).unwrap();
    let (values, mut totals) =
        (stream.upload(values).unwrap(), stream.zeros(values.len()).unwrap());
    let fails = |queued: Result<()>| match queued.and_then(|()| stream.synchronize()) {
        Ok(()) => false,
        Err(Error::SumOverflow { .. }) => true,
        Err(other) => panic!("{other}"),
    };
    [
        fails(hipprim::reduce(stream, &values, init, op::WideSum).map(drop)),
        fails(hipprim::reduce_by_key(stream, &keys, &values, op::WideSum).map(drop)),
        fails(hipprim::inclusive_scan(stream, &values, &mut totals, op::WideSum)),
        fails(hipprim::exclusive_scan(stream, &values, &mut totals, init, op::WideSum)),
    ]
}

#[test]
fn a_wide_sum_is_an_error_just_where_an_output_does_not_fit() {
    let stream = stream();
    assert_eq!(overflows(&stream, &[i64::MAX, 1], 0), [true, true, true, false]);
    assert_eq!(overflows(&stream, &[i64::MIN, -1, 1], 0), [false, false, true, true]);
    assert_eq!(overflows(&stream, &[i64::MAX, 1, 0], -1), [false, true, true, false]);
    assert_eq!(overflows(&stream, &[u64::MAX, 0], 0), [false; 4]);
    assert_eq!(overflows(&stream, &[u64::MAX / 8999; 9000], 0), [true, true, true, false]);
    assert_eq!(overflows(&stream, &[1u8, 0], u64::MAX), [true, false, false, true]);
    assert_eq!(overflows(&stream, &[-1i32, 1], i64::MIN), [false, false, false, true]);

    let there_and_back = stream.upload(&[[i64::MAX; 9000], [-i64::MAX; 9000]].concat()).unwrap();
    assert_eq!(hipprim::reduce(&stream, &there_and_back, -5, op::WideSum), Ok(-5));
}

#[test]
fn integers_of_128_bits_can_be_added() {
    let (stream, values) = (stream(), data::noise::<i128>(5000, 1));
    let (on_device, mut totals) = (stream.upload(&values).unwrap(), stream.zeros(5000).unwrap());
    hipprim::inclusive_scan(&stream, &on_device, &mut totals, op::Sum).unwrap();
    let expected = reference::segmented_scan(&[0, 5000], &values, None, i128::wrapping_add);
    assert_holds(&totals, &expected, "signed");
    let sum = hipprim::reduce(&stream, &on_device.cast::<u128>().unwrap(), 0, op::Sum);
    assert_eq!(sum, Ok(expected[4999] as u128));
}
