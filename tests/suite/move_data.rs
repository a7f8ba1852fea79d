//! Gather, scatter, fill and sequence.

use bytemuck::Pod;
use hipprim::{Order, Stream};
use hipprim_tests::{assert_holds, data, for_each_key, reference, stream};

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
fn any_indices_are_safe() {
    let stream = stream();
    let source = stream.upload(&[[1u16; 3], [2; 3], [3; 3], [3; 3], [5; 3]]).unwrap();
    let indices = stream.upload(&[5, u64::MAX, 1, 1, 1 << 32]).unwrap();
    let mut output = stream.upload(&[[9u16; 3]; 5]).unwrap();
    hipprim::scatter(&stream, &source, &indices, &mut output).unwrap();
    assert_eq!(output.to_vec().unwrap(), [[9; 3], [3; 3], [9; 3], [9; 3], [9; 3]]);
    hipprim::gather(&stream, &source, &indices, &mut output).unwrap();
    assert_eq!(output.to_vec().unwrap(), [[0; 3], [0; 3], [2; 3], [2; 3], [0; 3]]);
    hipprim::gather(&stream, &stream.zeros(0).unwrap(), &indices, &mut output).unwrap();
    assert_eq!(output.to_vec().unwrap(), [[0; 3]; 5]);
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
fn negative_indices_are_out_of_range() {
    let stream = stream();
    let (source, mut output) =
        (stream.upload(&[5u8, 6, 7]).unwrap(), stream.upload(&[9; 3]).unwrap());
    hipprim::scatter(&stream, &source, &stream.upload(&[-1i64, 0, i64::MIN]).unwrap(), &mut output)
        .unwrap();
    assert_eq!(output.to_vec().unwrap(), [6, 9, 9]);
    hipprim::gather(&stream, &source, &stream.upload(&[-1i32, 2, i32::MIN]).unwrap(), &mut output)
        .unwrap();
    assert_eq!(output.to_vec().unwrap(), [0, 7, 0]);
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
