//! Reused memory, pinned memory, long copies and casts.

use std::mem;

use hipprim::{Error, Stream};
use hipprim_tests::{assert_holds, data, stream};

fn keeping(bytes: usize) -> Stream {
    let stream = stream();
    stream.keep_freed_memory(bytes);
    stream
}

#[test]
fn freed_memory_is_reused_zeroed_and_bounded() {
    let stream = keeping(10_000);
    drop(stream.upload(&[7u8; 4000]).unwrap());
    assert_eq!(stream.freed_memory_bytes(), 4000);
    let (too_large, too_small) =
        (stream.zeros::<u8>(4001).unwrap(), stream.zeros::<u8>(3000).unwrap());
    assert_eq!(stream.freed_memory_bytes(), 4000);
    let reused = stream.zeros::<u16>(1900).unwrap();
    assert_eq!(stream.freed_memory_bytes(), 0);
    assert_holds(&reused, &[0; 1900], "reused");

    drop((too_large, too_small, reused));
    assert_eq!(stream.freed_memory_bytes(), 7000, "the oldest has gone");
    drop(stream.zeros::<u8>(10_001).unwrap());
    assert_eq!(stream.freed_memory_bytes(), 7000, "one above the bound pushes nothing out");
    stream.keep_freed_memory(5000);
    assert_eq!(stream.freed_memory_bytes(), 4000);
    stream.release_scratch().unwrap();
    assert_eq!(stream.freed_memory_bytes(), 0);
}

#[test]
fn a_plain_buffer_is_cleared_only_if_its_memory_is_new() {
    let stream = keeping(10_000);
    drop(stream.upload(&[7u8; 4000]).unwrap());
    let [kept, new] = [(); 2].map(|()| stream.buffer::<u8>(4000).unwrap());
    assert_holds(&kept, &[7; 4000], "kept");
    assert_holds(&new, &[0; 4000], "new");
}

#[test]
fn a_buffer_whose_address_was_given_out_is_not_reused() {
    let stream = keeping(10_000);
    let buffer = stream.zeros::<u8>(100).unwrap();
    assert!(!buffer.slice(1..).as_ptr().is_null());
    drop(buffer);
    assert_eq!(stream.freed_memory_bytes(), 0);
}

#[test]
fn memory_is_not_reused_before_another_stream_has_read_it() {
    let (owner, user) = (keeping(10_000), stream());
    let (source, mut copy) = (owner.upload(&[7u32; 1000]).unwrap(), user.zeros(1000).unwrap());
    user.copy(&source, &mut copy).unwrap();
    drop(source);
    assert_holds(&owner.zeros::<u32>(1000).unwrap(), &[0; 1000], "reused");
    assert_holds(&copy, &[7; 1000], "copied before the reuse");
}

#[test]
fn pinned_items_wait_for_their_copies_on_any_stream() {
    let (owner, user, items) = (stream(), stream(), data::noise::<u32>(5000, 1));
    let mut host = owner.pinned_zeros::<u32>(5000).unwrap();
    assert_eq!((host.as_slice().unwrap(), host.len()), (&[0; 5000][..], 5000));
    host.as_mut_slice().unwrap().copy_from_slice(&items);
    let mut device = user.zeros(1000).unwrap();
    device.copy_from_pinned(&host, 1000..2000).unwrap();
    host.as_mut_slice().unwrap().fill(0);
    device.copy_to_pinned(&mut host, ..1000).unwrap();
    assert_eq!(host.as_slice().unwrap()[..1001], [&items[1000..2000], &[0]].concat());

    let message = device.copy_from_pinned(&host, ..).unwrap_err().to_string();
    assert!(message.starts_with("`pinned` has 5000 items, but `self` has 1000"), "{message}");
    assert!(owner.pinned_zeros::<u64>(0).unwrap().as_slice().unwrap().is_empty());
}

#[test]
fn a_pinned_buffer_may_be_dropped_or_forgotten_in_flight() {
    let stream = stream();
    for let_go in [drop, mem::forget] {
        let (mut host, mut device) =
            (stream.pinned_zeros(1000).unwrap(), stream.zeros(1000).unwrap());
        host.as_mut_slice().unwrap().fill(7u32);
        device.copy_from_pinned(&host, ..).unwrap();
        device.copy_to_pinned(&mut host, ..).unwrap();
        let_go(host);
        assert_holds(&device, &[7; 1000], "uploaded");
    }
}

/// Long enough for a GPU to stage it, and no whole number of chunks.
#[test]
fn long_copies_arrive_whole() {
    let (stream, items) = (stream(), data::noise::<u8>((33 << 20) + 5, 2));
    let buffer = stream.upload(&items).unwrap();
    assert!(buffer.slice(3..).to_vec().unwrap() == items[3..]);
    assert_holds(&buffer.slice(33 << 20..), &items[33 << 20..], "the end, unstaged");
}

#[test]
fn casts_need_whole_aligned_items_and_clones_are_apart() {
    let stream = stream();
    let mut bytes = stream.upload(&[1u8, 0, 2, 0, 3, 0]).unwrap();
    let clone = bytes.slice(2..).try_clone().unwrap();
    stream.fill(&mut bytes.slice_mut(2..).cast_mut().unwrap(), 0x0909u16).unwrap();
    assert_eq!(bytes.cast::<u16>().unwrap().to_vec().unwrap(), [1, 0x0909, 0x0909]);
    assert_eq!(clone.to_vec().unwrap(), [2, 0, 3, 0]);
    let refused = [
        bytes.cast::<u32>().err(),
        bytes.slice(1..5).cast::<u16>().err(),
        bytes.cast::<()>().err(),
    ];
    assert!(
        refused.iter().all(|error| matches!(error, Some(Error::BadCast { .. }))),
        "{refused:?}"
    );
}
