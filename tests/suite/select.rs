//! Selection and partition.

use bytemuck::Pod;
use hipprim::{Error, Select, Stream};
use hipprim_tests::{around, assert_holds, data, dirty_scratch, for_each_key, stream};
use proptest::prelude::*;

use crate::every_call::lengths::overlaid;
use crate::every_call::properties::seeded;

/// About `percent` of them are set, to any number but 0.
fn flags(len: usize, percent: i32, seed: u64) -> Vec<u8> {
    data::small(len, 0..=99, seed, |n| if n < percent { n as u8 + 1 } else { 0 })
}

fn flagged<T: Copy>(items: &[T], flags: &[u8], wanted: bool) -> Vec<T> {
    items
        .iter()
        .zip(flags)
        .filter(|&(_, &flag)| (flag != 0) == wanted)
        .map(|(&item, _)| item)
        .collect()
}

fn check<T: Pod>(stream: &Stream, flags: &[u8]) {
    let items = data::noise::<T>(flags.len(), 1);
    let (kept, others) = (flagged(&items, flags, true), flagged(&items, flags, false));
    let (items, flags) = (stream.upload(&items).unwrap(), stream.upload(flags).unwrap());
    assert_holds(&hipprim::select(stream, &items, &flags).unwrap(), &kept, items.len());
    let mut output = stream.zeros(items.len()).unwrap();
    assert_eq!(hipprim::partition(stream, &items, &flags, &mut output), Ok(kept.len()));
    assert_holds(&output, &[kept, others].concat(), items.len());
}

#[test]
fn items_of_any_size() {
    let (stream, flags) = (stream(), flags(9000, 50, 2));
    for_each_key!(check(&stream, &flags): (), u8, u16, [u8; 3], u64, [u32; 3], u128, [u32; 32]);
}

#[test]
fn none_some_and_all_around_the_edges_of_tiles() {
    let stream = stream();
    for len in around([1, 4096, 8192]) {
        for percent in [0, 3, 100] {
            check::<u32>(&stream, &flags(len, percent, 3));
        }
    }
    let mut far_apart = vec![0; 300_000];
    (far_apart[5], far_apart[290_000]) = (1, 1);
    check::<u32>(&stream, &far_apart);
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn views_counts_and_short_outputs(len in 1..20_000usize, used in 0..25_000usize, room in 0..9000usize, percent in 0..=100, seed: u64) {
        let (stream, items, flags) = (stream(), data::noise::<u32>(len, seed), flags(len, percent, seed));
        let part = 1..len.min(used + 1);
        let (kept, others) = [true, false].map(|wanted| flagged(&items[part.clone()], &flags[part.clone()], wanted)).into();
        let (items, flags) = (stream.upload(&items).unwrap(), stream.upload(&flags).unwrap());
        let (items, flags, used) = (items.slice(1..), flags.slice(1..), stream.upload(&[used as u64]).unwrap());
        let mut scratch = dirty_scratch(&stream, &Select::new().layout(len, stream.device().arch()).unwrap());
        let mut select = Select::new().truncate().scratch(&mut scratch).len_from(&used);

        let (mut output, mut count) = (stream.upload(&vec![7; room]).unwrap(), stream.zeros::<i32>(1).unwrap());
        select.select(&stream, &items, &flags, &mut output, &mut count).unwrap();
        assert_holds(&output, &overlaid(&vec![7; room], &kept[..room.min(kept.len())]), "selected");
        assert_holds(&count, &[kept.len() as i32], "count");

        let mut output = stream.upload(&vec![7; len - 1]).unwrap();
        select.partition(&stream, &items, &flags, &mut output, &mut count).unwrap();
        assert_holds(&output, &overlaid(&vec![7; len - 1], &[kept, others].concat()), "partitioned");
    }
}

#[test]
fn an_output_that_is_too_short_is_an_error() {
    let stream = stream();
    let (items, mut count) =
        (stream.upload(&[1u8; 9000]).unwrap(), stream.zeros::<u32>(1).unwrap());
    let mut select = |room| {
        Select::new().select(&stream, &items, &items, &mut stream.zeros(room)?, &mut count)?;
        stream.synchronize()
    };
    assert_eq!(select(9000), Ok(()));
    assert!(matches!(select(0), Err(Error::OutputTooShort { len: 0, needed: 9000, .. })));
    assert_eq!(
        select(8999).unwrap_err().to_string(),
        "`select` found 9000 results, but `output` holds 8999; give it a longer output, or keep only \
         the first with `truncate()` where the call has it"
    );
    assert_holds(&count, &[9000], "count");
}

#[test]
fn bad_operands_are_refused() {
    let stream = stream();
    let (items, mut output) =
        (stream.upload(&[1u8; 3]).unwrap(), stream.upload(&[9u8; 2]).unwrap());
    let mut counts = stream.zeros::<u32>(2).unwrap();
    let says = |error: Option<Error>| error.unwrap().to_string();
    assert!(says(hipprim::select(&stream, &items, &output).err()).starts_with("`flags` has 2"));
    assert!(
        says(hipprim::partition(&stream, &items, &items, &mut output).err())
            .starts_with("`output` has 2")
    );
    assert!(
        says(Select::new().select(&stream, &items, &items, &mut output, &mut counts).err())
            .starts_with("`count` has 2")
    );
    assert_eq!(output.to_vec().unwrap(), [9; 2]);
}

#[test]
fn a_returned_buffer_holds_at_most_four_times_its_memory() {
    for kept in [0, 1, 2499, 2500, 10_000] {
        let stream = stream();
        let flags = stream
            .upload(&Vec::from_iter((0..10_000).map(|index| u8::from(index < kept))))
            .unwrap();
        let items = stream.upload(&[7u32; 10_000]).unwrap();
        let selected = hipprim::select(&stream, &items, &flags).unwrap();
        assert_holds(&selected, &vec![7; kept], kept);
        stream.keep_freed_memory(usize::MAX);
        drop(selected);
        assert!((4 * kept..=16 * kept).contains(&stream.freed_memory_bytes()), "{kept}");
    }
}
