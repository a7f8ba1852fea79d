//! Gather, scatter, fill and sequence.

use bytemuck::Pod;
use hipprim::{Error, Gather, Order, Scatter, Stream};
use hipprim_tests::{assert_holds, data, dirty_scratch, for_each_key, reference, stream};

macro_rules! for_each_size {
    ($check:ident $arguments:tt) => {
        for_each_key!($check $arguments: (), u8, u16, [u8; 3], u32, u64, [u32; 3], u128, [u64; 3], [u32; 32], [u8; 1500])
    };
}

#[test]
fn scatter_undoes_gather() {
    fn check<T: Pod>(stream: &Stream) {
        for len in [0, 1, 1025] {
            let (items, indices) = (
                data::noise::<T>(len, 1),
                reference::argsort(&data::noise::<u32>(len, 2), Order::Ascending),
            );
            let (mut source, device_indices, mut output) = (
                stream.upload(&items).unwrap(),
                stream.upload(&indices).unwrap(),
                stream.zeros(len).unwrap(),
            );
            hipprim::gather(stream, &source, &device_indices, &mut output).unwrap();
            assert_holds(&output, &reference::gather(&items, &indices), len);
            stream.fill(&mut source, T::zeroed()).unwrap();
            hipprim::scatter(stream, &output, &device_indices, &mut source).unwrap();
            assert_holds(&source, &items, len);
        }
    }
    let stream = stream();
    for_each_size!(check(&stream));
}

#[test]
fn an_index_out_of_range_is_an_error() {
    fn check<I: hipprim::Index + Into<i128>>(stream: &Stream, good: I, bad: I) {
        let mut indices = vec![good; 3000];
        indices[2500] = bad;
        let indices = stream.upload(&indices).unwrap();
        let [mut short, mut long] = [5, 3000].map(|len| stream.zeros::<[u16; 3]>(len).unwrap());
        let assert_found = |by: &str| match stream.synchronize() {
            Err(Error::IndexOutOfRange { call, name, position, index, len, .. }) => {
                assert_eq!((call, name, position, index, len), (by, "indices", 2500, bad.into(), 5))
            }
            other => panic!("{other:?}"),
        };
        hipprim::gather(stream, &short, &indices, &mut long).unwrap();
        assert_found("gather");
        hipprim::scatter(stream, &long, &indices, &mut short).unwrap();
        assert_found("scatter");
    }
    let stream = stream();
    [5, u32::MAX].into_iter().for_each(|bad| check(&stream, 4, bad));
    [5, -1, i32::MIN].into_iter().for_each(|bad| check(&stream, 4, bad));
    [1 << 32, u64::MAX].into_iter().for_each(|bad| check(&stream, 4, bad));
    [1 << 32, -1, i64::MIN].into_iter().for_each(|bad| check(&stream, 4, bad));
}

#[test]
fn a_gather_may_have_a_stand_in_and_a_count() {
    fn check<T: Pod>(stream: &Stream) {
        let (items, [stand_in, old]) =
            (data::noise::<T>(5, 1), [2, 3].map(|seed| data::noise::<T>(1, seed)[0]));
        let indices = data::small(70, -2..=6, 4, |index| index);
        let [source, nothing] = [&items[..], &[]].map(|items| stream.upload(items).unwrap());
        for (source, len) in [(&source, 70), (&source, 33), (&source, 0), (&nothing, 70)] {
            let mut output = stream.upload(&[old; 70]).unwrap();
            Gather::new()
                .or(stand_in)
                .len_from(&stream.upload(&[len as u32]).unwrap())
                .gather(stream, source, &stream.upload(&indices).unwrap(), &mut output)
                .unwrap();
            let found =
                |&index: &i32| *items[..source.len()].get(index as usize).unwrap_or(&stand_in);
            let mut expected = Vec::from_iter(indices[..len].iter().map(found));
            expected.resize(70, old);
            assert_holds(&output, &expected, len);
        }
    }
    let stream = stream();
    for_each_size!(check(&stream));
    for_each_key!(check(&stream): [u16; 7], [u32; 4], [u8; 2051]);
}

#[test]
fn indices_beyond_the_count_are_neither_used_nor_checked() {
    let stream = stream();
    let (indices, count) = (stream.upload(&[1, 0, 99]).unwrap(), stream.upload(&[1u64]).unwrap());
    let source = stream.upload(&[[1u32; 3], [2; 3], [3; 3]]).unwrap();
    let mut output = stream.zeros(3).unwrap();
    Scatter::new().len_from(&count).scatter(&stream, &source, &indices, &mut output).unwrap();
    assert_eq!(output.to_vec().unwrap(), [[0; 3], [1; 3], [0; 3]]);
    Gather::new().len_from(&count).gather(&stream, &source, &indices, &mut output).unwrap();
    assert_eq!(output.to_vec().unwrap(), [[2; 3], [1; 3], [0; 3]]);
}

#[test]
fn a_place_that_many_indices_name_gets_one_whole_item() {
    fn check<T: Pod>(stream: &Stream) {
        const PLACES: usize = 7;
        let len = 20_000 / size_of::<T>().max(4) + 50;
        let items = data::noise::<T>(len, 1);
        let indices = data::small(len, -1..=PLACES as i32, 2, i64::from);
        let (scatter, mut output) =
            (Scatter::new().skip_out_of_range(), stream.zeros(PLACES).unwrap());
        let layout = scatter.layout::<T>(len, PLACES, stream.device().arch()).unwrap();
        scatter
            .scratch(&mut dirty_scratch(stream, &layout))
            .scatter(
                stream,
                &stream.upload(&items).unwrap(),
                &stream.upload(&indices).unwrap(),
                &mut output,
            )
            .unwrap();
        for (place, found) in (0..).zip(output.to_vec().unwrap()) {
            let mut sent_there = items.iter().zip(&indices).filter(|&(_, &index)| index == place);
            assert!(
                sent_there.any(|(item, _)| bytemuck::bytes_of(item) == bytemuck::bytes_of(&found))
            );
        }
    }
    let stream = stream();
    for_each_size!(check(&stream));
}

#[test]
fn only_wide_items_whose_indices_may_repeat_need_scratch() {
    let arch = "gfx942".parse().unwrap();
    let sizes = [
        Scatter::new().layout::<u64>(9, 100, &arch),
        Scatter::new().layout::<[u32; 2]>(9, 100, &arch),
        Scatter::new().layout::<u128>(9, 100, &arch),
        Scatter::new().distinct().layout::<u128>(9, 100, &arch),
    ];
    assert_eq!(sizes.map(|layout| layout.unwrap().size()), [0, 400, 400, 0]);
}

#[test]
fn fill_sets_a_view_and_nothing_else() {
    fn check<T: Pod>(stream: &Stream) {
        let long = (300_000 / size_of::<T>().max(3)).max(1030);
        for range in [3..3, 0..1, 1..long - 4] {
            let (mut items, value) = (data::noise::<T>(long, 3), data::noise::<T>(1, 4)[0]);
            let mut buffer = stream.upload(&items).unwrap();
            stream.fill(&mut buffer.slice_mut(range.clone()), value).unwrap();
            items[range.clone()].fill(value);
            assert_holds(&buffer, &items, range.end);
        }
    }
    let stream = stream();
    check::<[u8; 2048]>(&stream);
    check::<[u8; 2051]>(&stream);
    for_each_size!(check(&stream));
}

#[test]
fn a_sequence_counts_from_the_start_of_its_view() {
    fn check<I: hipprim::Index + From<u16>>(stream: &Stream) {
        for len in [0, 1, 1025] {
            let mut indices = stream.upload(&[I::from(9); 1030]).unwrap();
            hipprim::sequence(stream, &mut indices.slice_mut(1..len as usize + 1)).unwrap();
            let expected = [9].into_iter().chain(0..len).chain([9; 1030]).take(1030);
            assert_holds(&indices, &Vec::from_iter(expected.map(I::from)), len);
        }
    }
    for_each_key!(check(&stream()): u32, u64, i32, i64);
}

/// `tests/language` has those written in Rust.
#[test]
fn maps_and_predicates_in_cpp() {
    use hipprim_tests::functors::Square;
    let stream = stream();
    let (a, b) = (stream.upload(&[-300i16, 0, 2]).unwrap(), stream.upload(&[0u8, 16, 3]).unwrap());
    let (mut squares, mut sums) = (stream.zeros(3).unwrap(), stream.zeros(3).unwrap());
    hipprim::transform(&stream, &a, &mut squares, Square {}).unwrap();
    hipprim::zip_transform(&stream, &a, &b, &mut sums, Square {}).unwrap();
    assert_eq!(
        (squares.to_vec().unwrap(), sums.to_vec().unwrap()),
        (vec![90_000, 0, 4], vec![90_000.0, 16.0, 7.0])
    );
    assert_eq!(hipprim::select_if(&stream, &b, Square {}).unwrap().to_vec().unwrap(), [16, 3]);
}
