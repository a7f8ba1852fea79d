//! Each kind of functor in the calls that take it, against the same Rust on the CPU.

use hipprim::{Buffer, Error, MergeSort, Runs, Select, Stream, Transform, f16};

use crate::features::gpu::{
    Compose, Curves, Halve, Hit, NearestTo, Negations, Pair, Reckless, Scene,
};
use crate::stream;

const NEAR: NearestTo = NearestTo { focus: 20.0 };

fn scene(stream: &Stream, len: u32) -> (Buffer<Hit>, Vec<Hit>) {
    let mut hits = stream.zeros(len as usize).unwrap();
    hipprim::tabulate(stream, &mut hits, Scene(7)).unwrap();
    (hits, (0..len).map(|index| Scene(7).hit(index)).collect())
}

#[test]
fn a_map_of_indices_a_comparator_and_an_equality() {
    let stream = stream();
    let (mut hits, mut expected) = scene(&stream, 5000);
    assert!(hits.to_vec().unwrap() == expected);

    MergeSort::new().order(NEAR).keys(&stream, &mut hits).unwrap();
    expected.sort_by(|&a, &b| NEAR.before(b, a).cmp(&NEAR.before(a, b)));
    assert!(hits.to_vec().unwrap() == expected);

    let (mut firsts, mut count) = (stream.zeros(9).unwrap(), stream.zeros::<u32>(1).unwrap());
    Runs::new().equality(NEAR).unique(&stream, &hits, &mut firsts, &mut count).unwrap();
    expected.dedup_by(|later, earlier| NEAR.same_ring(*earlier, *later));
    assert_eq!(firsts.to_vec().unwrap()[..count.to_vec().unwrap()[0] as usize], expected);

    hipprim::sort(&stream, &mut hits).unwrap();
    assert!(hits.to_vec().unwrap().is_sorted_by_key(|hit| (hit.class, hit.template)));
}

#[test]
fn an_operator_that_does_not_commute() {
    let (stream, steps) = (stream(), Vec::from_iter((0..9000).map(|step| Pair(step | 1, step))));
    let whole =
        hipprim::reduce(&stream, &stream.upload(&steps).unwrap(), Pair(3, 4), Compose).unwrap();
    assert_eq!(whole, steps.into_iter().fold(Pair(3, 4), |first, then| Compose.of(first, then)));
}

#[test]
fn a_predicate_selects_and_partitions() {
    let stream = stream();
    for len in [0, 1, 9000] {
        let (hits, expected) = scene(&stream, len);
        let (sharp, blurred): (Vec<Hit>, Vec<Hit>) =
            expected.iter().partition(|&&hit| NEAR.is_sharp(hit));
        assert!(hipprim::select_if(&stream, &hits, NEAR).unwrap().to_vec().unwrap() == sharp);
        let mut output = stream.zeros(hits.len()).unwrap();
        assert_eq!(hipprim::partition_if(&stream, &hits, &mut output, NEAR), Ok(sharp.len()));
        assert!(output.to_vec().unwrap() == [sharp, blurred].concat());

        let layout = Select::new().predicate_layout(hits.len(), stream.device().arch()).unwrap();
        let (mut scratch, mut count) =
            (stream.upload(&vec![0xa5; layout.size()]).unwrap(), stream.zeros::<u32>(1).unwrap());
        Select::new()
            .scratch(&mut scratch)
            .len_from(&stream.upload(&[500u32]).unwrap())
            .select_if(&stream, &hits, &mut output, &mut count, NEAR)
            .unwrap();
        assert_eq!(
            count.to_vec().unwrap(),
            [expected.iter().take(500).filter(|&&hit| NEAR.is_sharp(hit)).count() as u32]
        );
    }
}

#[test]
fn maps_of_views_with_counts_touch_nothing_else() {
    const LEN: usize = 9001;
    let (stream, numbers) = (stream(), Vec::from_iter((0..LEN).map(|n| f16::from_f32(n as f32))));
    let (sums, counts) =
        (Vec::from_iter((0..LEN).map(|n| n as f64)), Vec::from_iter((0..LEN).map(|n| n as u8 | 1)));
    for (first, used) in [(0, LEN), (1, LEN - 1), (0, 4097), (8, 4096), (3, 0)] {
        let (count, part) = (stream.upload(&[used as i32]).unwrap(), first..first + used);
        let (mut transform, mut halves) =
            (Transform::new().len_from(&count), stream.upload(&numbers).unwrap());
        transform.map_in_place(&stream, &mut halves.slice_mut(first..), Halve).unwrap();
        let expected = (0..LEN)
            .map(|n| if part.contains(&n) { Halve.in_place(numbers[n]) } else { numbers[n] });
        assert!(halves.to_vec().unwrap().into_iter().eq(expected), "{part:?}");

        let (a, b, mut means) = (
            stream.upload(&sums).unwrap(),
            stream.upload(&counts).unwrap(),
            stream.zeros(LEN).unwrap(),
        );
        transform
            .zip(
                &stream,
                &a.slice(first..),
                &b.slice(first..),
                &mut means.slice_mut(first..),
                Halve,
            )
            .unwrap();
        let expected =
            (0..LEN).map(|n| if part.contains(&n) { Halve.mean(sums[n], counts[n]) } else { 0.0 });
        assert!(means.to_vec().unwrap().into_iter().eq(expected), "{part:?}");
        let refusal = hipprim::zip_transform(&stream, &a, &b.slice(1..), &mut means, Halve);
        assert!(matches!(refusal, Err(Error::LengthMismatch { name: "b", .. })));
    }
}

#[test]
fn where_rust_would_panic_a_kernel_goes_on() {
    let stream = stream();
    let (a, b) =
        (stream.upload(&[7, i64::MIN, 1 << 40]).unwrap(), stream.upload(&[0, -1, 3]).unwrap());
    let mut results = stream.zeros(3).unwrap();
    hipprim::zip_transform(&stream, &a, &b, &mut results, Reckless).unwrap();
    assert_eq!(results.to_vec().unwrap()[2][..2], [(1 << 40) / 3, 1]);
}

#[test]
fn narrow_negations_wrap_before_they_widen() {
    let (stream, all) = (stream(), Vec::from_iter(i16::MIN..=i16::MAX));
    let mut results = stream.zeros(all.len()).unwrap();
    hipprim::transform(&stream, &stream.upload(&all).unwrap(), &mut results, Negations).unwrap();
    for (number, found) in all.into_iter().zip(results.to_vec().unwrap()) {
        assert_eq!(found, Negations.of(number), "{number}");
    }
}

#[test]
fn exp_and_its_kin_are_within_the_stated_tolerance() {
    const ULPS: u64 = 5;
    let (stream, mut rng) = (stream(), fastrand::Rng::with_seed(1));
    let wide = Vec::from_iter(
        (0..2000).map(|_| (160.0 * rng.f64() - 80.0) / f64::from(1 << rng.u8(..12))),
    );
    let narrow = Vec::from_iter(wide.iter().map(|&x| x as f32));
    let (mut of_narrow, mut of_wide) =
        (stream.zeros(wide.len()).unwrap(), stream.zeros(wide.len()).unwrap());
    hipprim::transform(&stream, &stream.upload(&narrow).unwrap(), &mut of_narrow, Curves).unwrap();
    hipprim::transform(&stream, &stream.upload(&wide).unwrap(), &mut of_wide, Curves).unwrap();
    for (x, found) in narrow.into_iter().zip(of_narrow.to_vec().unwrap()) {
        let errors = Vec::from_iter(
            found.iter().zip(Curves.narrow(x)).map(|(a, b)| a.to_bits().abs_diff(b.to_bits())),
        );
        assert!(errors.iter().all(|&error| u64::from(error) <= ULPS), "{x}: {errors:?}");
    }
    for (x, found) in wide.into_iter().zip(of_wide.to_vec().unwrap()) {
        let errors = Vec::from_iter(
            found.iter().zip(Curves.wide(x)).map(|(a, b)| a.to_bits().abs_diff(b.to_bits())),
        );
        assert!(errors.iter().all(|&error| error <= ULPS), "{x}: {errors:?}");
    }
}
