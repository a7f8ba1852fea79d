//! Every call that takes keys takes structs and arrays, whether or not their fields fit in 16 bytes.

use std::cmp::Ordering;

use bytemuck::{Pod, Zeroable};
use hipprim::{
    Column, Merge, MergeSort, Order, Search, SegmentedSort, Segments, SortKey, TopK, op,
};
use hipprim_tests::reference::{self, compare, gather};
use hipprim_tests::{assert_holds, data, dirty_scratch, stream};

use crate::every_call::lengths::overlaid;

#[derive(Clone, Copy, Pod, Zeroable, SortKey)]
#[repr(C, packed)]
struct Entry<Name> {
    name: Name,
    #[key(skip)]
    id: u32,
    #[key(descending)]
    score: hipprim::f16,
}

/// The first field of an [`Entry`], which takes few values so that many keys tie.
trait Name: SortKey + PartialOrd {
    fn from_noise(noise: [u8; 4]) -> Self;
}

impl<const N: usize> Name for [i8; N] {
    fn from_noise(noise: [u8; 4]) -> Self {
        std::array::from_fn(|place| match place {
            0 => noise[0] as i8 / 64,
            _ if place == N - 1 => noise[1] as i8 / 8,
            _ => i8::from(place == N / 2 && noise[2] > 128),
        })
    }
}

impl Name for i128 {
    fn from_noise(noise: [u8; 4]) -> Self {
        i128::from(noise[0] as i8 / 16) << (noise[1] % 2 * 70)
    }
}

fn entries<N: Name>(len: usize, seed: u64) -> Vec<Entry<N>> {
    let scores = [f32::NAN, -0.0, 0.0, 2.5, -1.0].map(hipprim::f16::from_f32);
    let entry = |(noise, id): ([u8; 4], u32)| Entry {
        name: N::from_noise(noise),
        id,
        score: scores[usize::from(noise[3] % 5)],
    };
    data::noise(len, seed).into_iter().zip(0..).map(entry).collect()
}

fn by_fields<N: Name>(a: &Entry<N>, b: &Entry<N>, order: Order) -> Ordering {
    let reversed = if order == Order::Ascending { Order::Descending } else { Order::Ascending };
    compare(&{ a.name }, &{ b.name }, order).then(compare(&{ a.score }, &{ b.score }, reversed))
}

fn ranks<N: Name>(keys: &[Entry<N>], order: Order) -> Vec<u32> {
    reference::argsort_by(keys, |a, b| by_fields(a, b, order))
}

fn sorted<N: Name>(keys: &[Entry<N>], order: Order) -> Vec<Entry<N>> {
    gather(keys, &ranks(keys, order))
}

/// The fields take 2, 7, 16, 17, 18 and 72 bytes.
macro_rules! for_each_width {
    ($check:ident) => {
        $check::<[i8; 0]>(Order::Ascending);
        $check::<[i8; 5]>(Order::Descending);
        $check::<[i8; 14]>(Order::Ascending);
        $check::<[i8; 15]>(Order::Descending);
        $check::<i128>(Order::Ascending);
        $check::<[i8; 70]>(Order::Ascending);
    };
}

#[test]
fn merge_sorts() {
    fn check<N: Name>(order: Order) {
        let (stream, keys, values) = (stream(), entries::<N>(9000, 1), data::noise::<u16>(9000, 2));
        let (expected, count) = (ranks(&keys[..8900], order), stream.upload(&[8900u32]).unwrap());
        let sort = MergeSort::new().order(order).len_from(&count);
        let layout = sort.pairs_layout::<Entry<N>, u16>(9000, stream.device().arch()).unwrap();
        let (mut moved_keys, mut moved) =
            (stream.upload(&keys).unwrap(), stream.upload(&values).unwrap());
        sort.scratch(&mut dirty_scratch(&stream, &layout))
            .pairs(&stream, &mut moved_keys, &mut moved)
            .unwrap();
        assert_holds(&moved_keys, &overlaid(&keys, &gather(&keys, &expected)), "keys");
        assert_holds(&moved, &overlaid(&values, &gather(&values, &expected)), "values");

        let (short, mut output) =
            (stream.upload(&keys[..700]).unwrap(), stream.zeros(700).unwrap());
        MergeSort::new().order(order).keys_into(&stream, &short, &mut output).unwrap();
        assert_holds(&output, &sorted(&keys[..700], order), "into");
        let mut rows = stream.zeros::<u32>(700).unwrap();
        hipprim::argsort_columns(&stream, &[Column::ordered_by(&short, &order)], &mut rows)
            .unwrap();
        assert_holds(&rows, &ranks(&keys[..700], order), "as a column");
    }
    for_each_width!(check);
}

#[test]
fn segmented_sorts_and_top_k() {
    fn check<N: Name>(order: Order) {
        let (stream, keys) = (stream(), entries::<N>(9000, 3));
        let (offsets, mut moved) =
            (stream.upload(&[5u32, 40, 40, 8990]).unwrap(), stream.upload(&keys).unwrap());
        SegmentedSort::new()
            .order(order)
            .keys(&stream, Segments::from_offsets(&offsets), &mut moved)
            .unwrap();
        let expected = [
            &keys[..5],
            &sorted(&keys[5..40], order),
            &sorted(&keys[40..8990], order),
            &keys[8990..],
        ];
        assert_holds(&moved, &expected.concat(), "segments");

        let (rows, on_device) = (Segments::of_len(900), stream.upload(&keys).unwrap());
        let in_rows = Vec::from_iter(keys.chunks(900).map(|row| ranks(row, order)));
        let mut indices = stream.zeros::<u32>(9000).unwrap();
        SegmentedSort::new().order(order).argsort(&stream, rows, &on_device, &mut indices).unwrap();
        assert_holds(&indices, &in_rows.concat(), "argsort");

        // The first goes by groups, and the second sorts each row whole.
        for k in [3, 100] {
            let (mut first, mut indices) =
                (stream.zeros(10 * k).unwrap(), stream.zeros::<u32>(10 * k).unwrap());
            TopK::new()
                .order(order)
                .take(&stream, rows, &on_device, &mut first, &mut indices)
                .unwrap();
            let places = in_rows.iter().map(|ranks| &ranks[..k]);
            let expected =
                keys.chunks(900).zip(places.clone()).flat_map(|(row, own)| gather(row, own));
            assert_holds(&first, &Vec::from_iter(expected), k);
            assert_holds(&indices, &Vec::from_iter(places).concat(), k);
        }
    }
    for_each_width!(check);
}

#[test]
fn merges_and_searches() {
    fn check<N: Name>(order: Order) {
        let (stream, a, b) =
            (stream(), sorted(&entries::<N>(3000, 4), order), sorted(&entries(1500, 5), order));
        let [a_keys, b_keys] = [&a, &b].map(|keys| stream.upload(keys).unwrap());
        let (numbers, count) = (
            stream.upload(&Vec::from_iter(0..4500u32)).unwrap(),
            stream.upload(&[1400u32]).unwrap(),
        );
        let (mut keys, mut values) = (stream.zeros(4500).unwrap(), stream.zeros(4500).unwrap());
        let (a_values, b_values) = (numbers.slice(..3000), numbers.slice(3000..));
        let mut merge = Merge::new().order(order).b_len_from(&count);
        merge
            .pairs(&stream, &a_keys, &a_values, &b_keys, &b_values, &mut keys, &mut values)
            .unwrap();
        let both = [&a, &b[..1400]].concat();
        assert_holds(&keys.slice(..4400), &sorted(&both, order), "keys");
        assert_holds(&values.slice(..4400), &ranks(&both, order), "values");

        let (mut search, mut found) =
            (Search::new().order(order).keys_len_from(&count), stream.zeros::<u32>(3000).unwrap());
        let bounds = |counts: fn(Ordering) -> bool| {
            let bound =
                |needle| b[..1400].partition_point(|key| counts(by_fields(key, needle, order)));
            Vec::from_iter(a.iter().map(|needle| bound(needle) as u32))
        };
        search.lower_bound(&stream, &b_keys, &a_keys, &mut found).unwrap();
        assert_holds(&found, &bounds(Ordering::is_lt), "lower");
        search.upper_bound(&stream, &b_keys, &a_keys, &mut found).unwrap();
        assert_holds(&found, &bounds(Ordering::is_le), "upper");
    }
    for_each_width!(check);
}

#[test]
fn runs_ignore_skipped_fields_and_end_at_each_nan() {
    fn check<N: Name>(order: Order) {
        let (stream, keys) = (stream(), sorted(&entries::<N>(5000, 6), order));
        let equal =
            |a: &Entry<N>, b: &Entry<N>| ({ a.name }, { a.score }) == ({ b.name }, { b.score });
        let (starts, on_device) =
            (reference::run_offsets(&keys, equal), stream.upload(&keys).unwrap());
        let ones = stream.upload(&[1u32; 5000]).unwrap();
        let (firsts, sums) = hipprim::reduce_by_key(&stream, &on_device, &ones, op::Sum).unwrap();
        assert_holds(&firsts, &Vec::from_iter(starts.windows(2).map(|ends| keys[ends[0]])), "keys");
        assert_holds(&sums, &reference::reduce(&starts, &[1; 5000], 0, u32::wrapping_add), "sums");

        let mut places = stream.zeros(5000).unwrap();
        hipprim::inclusive_scan_by_key(&stream, &on_device, &ones, &mut places, op::Sum).unwrap();
        assert_holds(
            &places,
            &reference::scan_by(&keys, equal, &[1; 5000], None, u32::wrapping_add),
            "scan",
        );
    }
    for_each_width!(check);
}

#[test]
fn keys_of_no_bytes_all_tie_and_inputs_may_be_empty() {
    let stream = stream();
    let (nothing, mut found) =
        (stream.zeros::<[u8; 0]>(9).unwrap(), stream.zeros::<u32>(9).unwrap());
    assert_eq!(hipprim::unique(&stream, &nothing).unwrap().len(), 1);
    hipprim::upper_bound(&stream, &nothing, &nothing, &mut found).unwrap();
    assert_holds(&found, &[9; 9], "all tie");
    hipprim::merge(&stream, &nothing, &nothing, &mut stream.zeros(18).unwrap()).unwrap();

    let (wide, mut merged) =
        (stream.upload(&[[1u64; 3], [2; 3]]).unwrap(), stream.zeros(2).unwrap());
    hipprim::merge(&stream, &wide.slice(..0), &wide, &mut merged).unwrap();
    assert_holds(&merged, &[[1; 3], [2; 3]], "an empty side");
    hipprim::lower_bound(&stream, &wide.slice(..0), &wide, &mut found.slice_mut(..2)).unwrap();
    assert_holds(&found.slice(..3), &[0, 0, 9], "no keys");
}

#[test]
fn every_call_that_orders_can_descend() {
    let stream = stream();
    let (mut keys, mut indices) =
        (stream.upload(&[1, 3, 2, 4]).unwrap(), stream.zeros::<u32>(4).unwrap());
    let (mut merged, rows) = (stream.zeros(4).unwrap(), Segments::of_len(2));
    SegmentedSort::new().descending().keys(&stream, rows, &mut keys).unwrap();
    Merge::new()
        .descending()
        .keys(&stream, &keys.slice(..2), &keys.slice(2..), &mut merged)
        .unwrap();
    Search::new().descending().lower_bound(&stream, &merged, &keys, &mut indices).unwrap();
    assert_holds(&indices, &[1, 3, 0, 2], "places");
    TopK::new()
        .descending()
        .take(&stream, Segments::ONE, &keys, &mut merged, &mut indices)
        .unwrap();
    assert_holds(&indices, &[2, 0, 3, 1], "top");
    let mut keys = stream.upload(&[7u32, 5, 6]).unwrap();
    hipprim::Sort::new().order(hipprim_tests::functors::LESS).keys(&stream, &mut keys).unwrap();
    assert_holds(&keys, &[5, 6, 7], "a comparator");
}
