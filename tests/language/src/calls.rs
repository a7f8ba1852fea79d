//! Each kind of functor in the calls that take it, against the same Rust on the CPU.

use hipprim::{
    Buffer, Error, Merge, MergeSort, Runs, Search, SegmentedSort, Segments, Select, Stream, TopK,
    Transform, f16,
};

use crate::features::gpu::{
    Compose, Corners, Curves, Halve, Hit, NearestTo, Negations, Pair, Reckless, Scene, Shares,
    Spreads, spreads,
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
fn a_call_fails_just_where_rust_panics() {
    let stream = stream();
    for functor in (0..9).map(|case| Reckless { case }) {
        let mut panics = 0;
        for (a, b) in [(5, 0), (i64::MIN, -1), (1 << 40, 3), (5, 2), (6, 1)] {
            let [first, second] = [a, b].map(|item| stream.upload(&[item]).unwrap());
            let mut result = stream.zeros(1).unwrap();
            hipprim::zip_transform(&stream, &first, &second, &mut result, functor).unwrap();
            match (result.to_vec(), std::panic::catch_unwind(|| functor.of(a, b))) {
                (Ok(found), Ok(expected)) => assert_eq!(found, [expected]),
                (Err(Error::FunctorPanicked { functor: "Reckless", .. }), Err(_)) => panics += 1,
                other => panic!("case {} of {a} and {b}: {other:?}", functor.case),
            }
        }
        assert!((1..5).contains(&panics), "case {}", functor.case);
    }
}

#[test]
fn every_kind_of_functor_reports_a_panic_and_sees_no_padding() {
    const LEN: usize = 9001;
    let stream = stream();
    for bad in [None, Some(0), Some(LEN - 1)] {
        let mut parts = Vec::from_iter((1..=LEN as u32).rev());
        bad.into_iter().for_each(|place| parts[place] = 0);
        let (items, mut output) = (stream.upload(&parts).unwrap(), stream.zeros(LEN).unwrap());
        let (mut sorted, mut count) = (items.try_clone().unwrap(), stream.zeros::<u32>(1).unwrap());
        let (mut best, mut places) = (stream.zeros(3).unwrap(), stream.zeros::<u32>(3).unwrap());
        let check = |call: &str, queued: hipprim::Result<()>| {
            let found = queued.and(stream.synchronize()).err().map(|error| error.to_string());
            let cure = "and Rust panics there; check for that case in the functor";
            assert_eq!(
                found,
                bad.map(|_| format!("`{call}` ran `Shares`, which divided by zero, {cure}"))
            );
        };
        let s = &stream;
        check("transform", hipprim::transform(s, &items, &mut output, Shares));
        check("select_if", hipprim::select_if(s, &items, Shares).map(drop));
        check("reduce", hipprim::reduce(s, &items, 1, Shares).map(drop));
        check("inclusive_scan", hipprim::inclusive_scan(s, &items, &mut output, Shares));
        check("unique", Runs::new().equality(Shares).unique(s, &items, &mut output, &mut count));
        check(
            "top_k",
            TopK::new().order(Shares).take(s, Segments::ONE, &items, &mut best, &mut places),
        );
        check(
            "segmented_sort",
            SegmentedSort::new().order(Shares).keys(s, Segments::of_len(77), &mut sorted),
        );
        check("merge_sort", MergeSort::new().order(Shares).keys(s, &mut sorted));
        check(
            "merge",
            Merge::new().order(Shares).keys(s, &items, &items, &mut s.zeros(2 * LEN).unwrap()),
        );
        let mut search = Search::new().order(Shares);
        check("lower_bound", search.lower_bound(s, &items, &items, &mut output));

        hipprim::sort(s, &mut sorted).unwrap();
        parts.sort();
        assert!(sorted.to_vec().unwrap() == parts, "a sort that panics keeps every record");
    }
}

#[test]
fn literals_guards_and_methods_are_read_as_rustc_reads_them() {
    let (stream, numbers) = (stream(), Vec::from_iter(0..9));
    let mut results = stream.zeros(numbers.len()).unwrap();
    hipprim::transform(&stream, &stream.upload(&numbers).unwrap(), &mut results, Corners).unwrap();
    let expected = Vec::from_iter(numbers.into_iter().map(|number| Corners.of(number)));
    assert_eq!(results.to_vec().unwrap(), expected);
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

#[test]
fn tuples_and_checked_arithmetic_in_a_function_with_no_state() {
    let (stream, edges) = (stream(), [i16::MIN, -200, -1, 0, 1, 3, 4, 181, 182, i16::MAX]);
    let pairs = Vec::from_iter(edges.iter().flat_map(|&a| edges.map(|b| Pair(a, b))));
    let found = hipprim::map((stream.upload(&pairs).unwrap(),), Spreads).collect(&stream).unwrap();
    assert_eq!(found.to_vec().unwrap(), Vec::from_iter(pairs.into_iter().map(spreads)));
}
