//! Devices, streams, events, buffers and views.

use std::ops::Bound;
use std::thread;

use hipprim::{Buffer, Device, Event, Order, Stream, View, ViewMut, op};
use hipprim_tests::{assert_holds, data, reference, stream};

#[test]
fn the_device_describes_itself() {
    let device = Device::preferred().unwrap();
    assert!(Device::all().unwrap().contains(&device));
    let runs_here = [Some(device.arch().name()), device.arch().generic()];
    assert!(hipprim::built_archs().iter().any(|built| runs_here.contains(&Some(built.name()))));
    assert!(!device.name().is_empty() && device.memory_bytes() > 1 << 20);
    assert_eq!(device.arch().backend(), device.backend());
}

#[test]
fn everything_can_cross_threads() {
    fn shareable<T: Send + Sync>(_: Option<T>) {}
    shareable::<(Device, Stream, Event, Buffer<u8>, View<u8>, ViewMut<u8>, hipprim::Error)>(None);
    let buffer = thread::spawn(|| stream().upload(&[1u8, 2]).unwrap()).join().unwrap();
    assert_eq!(buffer.to_vec().unwrap(), [1, 2], "a buffer keeps its stream alive");
}

#[test]
fn views_copy_split_and_check_their_ranges() {
    let stream = stream();
    let mut buffer = stream.upload(&[1u16, 2, 3, 4, 5, 6]).unwrap();
    let (left, mut right) = buffer.split_at_mut(3);
    stream.copy(&left.slice(1..), &mut right.slice_mut(..=1)).unwrap();
    buffer.slice_mut(..1).copy_from_host(&[9]).unwrap();
    assert_eq!(buffer.to_vec().unwrap(), [9, 2, 3, 2, 3, 6]);
    assert_eq!(buffer.slice((Bound::Excluded(3), Bound::Unbounded)).to_vec().unwrap(), [3, 6]);
    assert!(buffer.get(6..).unwrap().is_empty());
    assert!(
        buffer.get(7..).is_none()
            && buffer.get(..=usize::MAX).is_none()
            && buffer.get_mut((Bound::Included(3), Bound::Excluded(2))).is_none()
    );
    assert_eq!(stream.zeros::<u64>(3).unwrap().to_vec().unwrap(), [0; 3]);
}

#[test]
#[should_panic(expected = "out of bounds for 2 items")]
fn a_bad_slice_panics() {
    let _ = stream().zeros::<u8>(2).unwrap().slice(..3);
}

#[test]
fn scratch_is_kept_grown_and_released() {
    let (stream, keys) = (stream(), data::keys::<u32>(9000, 1));
    let mut buffer = stream.upload(&keys).unwrap();
    hipprim::merge_sort(&stream, &mut buffer.slice_mut(..5000)).unwrap();
    let small = stream.scratch_bytes();
    hipprim::merge_sort(&stream, &mut buffer).unwrap();
    assert!(0 < small && small < stream.scratch_bytes());
    stream.release_scratch().unwrap();
    assert_eq!(stream.scratch_bytes(), 0);
    assert_holds(
        &buffer,
        &reference::gather(&keys, &reference::argsort(&keys, Order::Ascending)),
        "sorted",
    );
}

#[test]
fn events_order_and_time_work() {
    let (first, second) = (stream(), stream());
    let mut keys = first.upload(&data::keys::<u32>(5000, 2)).unwrap();
    let start = first.record().unwrap();
    hipprim::merge_sort(&first, &mut keys).unwrap();
    second.wait(&first.record().unwrap()).unwrap();
    let end = second.record().unwrap();
    assert!(!end.elapsed_since(&start).unwrap().is_zero());
    assert!(start.elapsed_since(&end).unwrap().is_zero());
}

#[test]
fn an_event_keeps_its_stream_alive() {
    let stream = stream();
    let (device, handle) = (stream.device().clone(), stream.as_raw());
    let event = stream.record().unwrap();
    drop(stream);
    event.synchronize().unwrap();
    // SAFETY: the event outlives this handle.
    let same_stream = unsafe { Stream::from_raw(&device, handle) }.unwrap();
    assert_eq!(same_stream.upload(&[7u8]).unwrap().to_vec().unwrap(), [7]);
}

/// Here and in the next test nothing is freed on the way, as a free waits for every stream.
#[test]
fn a_call_waits_for_its_buffers_stream() {
    let (owner, user) = (stream(), stream());
    let (mut source, mut copy) = (owner.zeros(1000).unwrap(), user.zeros(1000).unwrap());
    owner.fill(&mut source, 7u32).unwrap();
    user.copy(&source, &mut copy).unwrap();
    assert_holds(&copy, &[7; 1000], "copied after the fill");
}

#[test]
fn a_buffers_stream_waits_for_the_call() {
    let (owner, user) = (stream(), stream());
    let (mut source, mut copy) = (owner.upload(&[7u32; 1000]).unwrap(), user.zeros(1000).unwrap());
    user.copy(&source, &mut copy).unwrap();
    owner.fill(&mut source, 0).unwrap();
    owner.synchronize().unwrap();
    assert_holds(&copy, &[7; 1000], "copied before the fill");
}

#[test]
fn a_buffer_may_be_used_on_another_stream() {
    let (owner, other, keys) = (stream(), stream(), data::keys::<u32>(9000, 3));
    let sorted = reference::gather(&keys, &reference::argsort(&keys, Order::Ascending));
    let (mut device_keys, mut running_max) =
        (owner.upload(&keys).unwrap(), owner.zeros(keys.len()).unwrap());
    hipprim::merge_sort(&owner, &mut device_keys).unwrap();
    // The temporary is freed by its own stream while the other's work may still be queued.
    hipprim::inclusive_scan_by_key(
        &other,
        &owner.zeros::<u8>(keys.len()).unwrap(),
        &device_keys,
        &mut running_max,
        op::Max,
    )
    .unwrap();
    owner.fill(&mut device_keys, 0).unwrap();
    assert_holds(&running_max, &sorted, "scanned between the sort and the fill");
}

#[test]
fn threads_may_share_a_stream() {
    let stream = stream();
    thread::scope(|scope| {
        for seed in 0..4 {
            let stream = &stream;
            scope.spawn(move || {
                for round in 0..4 {
                    let mut keys = data::keys::<u32>(9000 + round, seed);
                    let mut buffer = stream.upload(&keys).unwrap();
                    hipprim::merge_sort(stream, &mut buffer).unwrap();
                    keys.sort();
                    assert_holds(&buffer, &keys, seed);
                }
            });
        }
    });
}
