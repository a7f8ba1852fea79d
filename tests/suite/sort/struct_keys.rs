//! Structs and arrays as keys.

use std::cmp::Reverse;

use bytemuck::{Pod, Zeroable};
use hipprim::{Order, Sort, SortKey};
use hipprim_tests::{assert_holds, data, dirty_scratch, reference, stream};

use crate::every_call::lengths::overlaid;

#[derive(Clone, Copy, Pod, Zeroable, SortKey)]
#[repr(C, packed)]
struct Date(i16, #[key(descending)] u8);

#[derive(Clone, Copy, Pod, Zeroable, SortKey)]
#[repr(C, packed)]
struct Entry {
    #[key(skip)]
    note: [u8; 2],
    #[key(descending)]
    dates: [Date; 2],
    score: f32,
    serial: i128,
}

#[derive(Clone, Copy, Pod, Zeroable, SortKey)]
#[repr(transparent)]
struct Backwards<K>(#[key(descending)] K);

#[test]
fn fields_compare_in_the_order_declared_and_skipped_ones_travel() {
    const LEN: usize = 6000;
    let entry = |noise: [u8; 8]| Entry {
        note: [noise[0], noise[1]],
        dates: [
            Date(i16::from(noise[2] % 3) - 1, noise[3] % 2),
            Date(-300 * i16::from(noise[4] % 2), 5),
        ],
        score: [f32::NAN, -0.0, 0.0, 2.5, -1.0][usize::from(noise[5] % 5)],
        serial: i128::from(noise[6] as i8 / 50) << (noise[7] % 2 * 70),
    };
    let (stream, entries) =
        (stream(), data::noise(LEN, 1).into_iter().map(entry).collect::<Vec<_>>());
    for (order, used) in [(Order::Ascending, LEN), (Order::Descending, LEN - 99)] {
        let dates =
            |entry: &Entry| Reverse(entry.dates.map(|Date(year, day)| (year, Reverse(day))));
        let expected = reference::argsort_by(&entries[..used], |a, b| {
            reference::compare(&dates(a), &dates(b), order)
                .then(reference::compare(&{ a.score }, &{ b.score }, order))
                .then(reference::compare(&{ a.serial }, &{ b.serial }, order))
        });
        let sort = if order == Order::Descending { Sort::new().descending() } else { Sort::new() };
        let mut scratch = dirty_scratch(
            &stream,
            &sort.layout::<Entry, u16>(LEN, stream.device().arch()).unwrap(),
        );
        let (values, count) = (data::noise::<u16>(LEN, 2), stream.upload(&[used as u32]).unwrap());
        let (mut keys, mut moved) =
            (stream.upload(&entries).unwrap(), stream.upload(&values).unwrap());
        sort.scratch(&mut scratch).len_from(&count).pairs(&stream, &mut keys, &mut moved).unwrap();
        assert_holds(&keys, &overlaid(&entries, &reference::gather(&entries, &expected)), "keys");
        assert_holds(&moved, &overlaid(&values, &reference::gather(&values, &expected)), "values");
    }
}

#[test]
fn arrays_and_wrappers_are_keys_as_they_are() {
    let (stream, mut indices) = (stream(), stream().zeros::<u32>(3000).unwrap());
    let names: Vec<[u8; 19]> =
        data::noise::<[u8; 19]>(3000, 3).iter().map(|name| name.map(|byte| byte / 230)).collect();
    hipprim::argsort(&stream, &stream.upload(&names).unwrap(), &mut indices).unwrap();
    assert_holds(&indices, &reference::argsort(&names, Order::Ascending), "names");

    let numbers = data::keys::<f64>(3000, 4);
    hipprim::argsort(
        &stream,
        &stream.upload(&numbers).unwrap().cast::<Backwards<f64>>().unwrap(),
        &mut indices,
    )
    .unwrap();
    assert_holds(&indices, &reference::argsort(&numbers, Order::Descending), "wrapped");

    hipprim::argsort(&stream, &stream.zeros::<[u8; 0]>(3000).unwrap(), &mut indices).unwrap();
    assert_holds(&indices, &Vec::from_iter(0..3000), "nothing to compare");
}
