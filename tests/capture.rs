//! Graph capture and replay. The host has no graphs.
#![cfg(any(feature = "rocm", feature = "cuda"))]

use hipprim::{
    Device, Error, MergeSort, Order, ScanByKey, Scatter, SegmentedSort, Segments, Sort, Stream,
    TopK, op,
};
use hipprim_tests::{assert_holds, data, dirty_scratch, foreign, reference, stream};
use jobs::frame::Frame;
use jobs::gpu::Camera;

/// One test, so that no other thread touches the runtime during the capture.
#[test]
fn calls_replay_on_new_data() {
    the_first_stream_may_be_borrowed_during_a_capture();
    the_first_call_may_be_captured();
    sorts_and_scans_replay_and_what_would_spoil_a_capture_is_refused();
    the_frame_loop_replays();
    counting_and_top_k_replay();
    each_replay_reports_its_own_faults();
}

fn the_first_stream_may_be_borrowed_during_a_capture() {
    let device = Device::preferred().unwrap();
    foreign::with_capturing_stream(device.backend(), |handle| {
        // SAFETY: the stream is never destroyed.
        let stream = unsafe { Stream::from_raw(&device, handle).unwrap() };
        assert!(matches!(stream.synchronize(), Err(Error::Capturing { .. })));
    });
}

/// Its kernel has to be loaded during the capture.
fn the_first_call_may_be_captured() {
    let stream = stream();
    let (mut keys, mut scratch) =
        (stream.upload(&[2u16, 1]).unwrap(), stream.buffer(1 << 16).unwrap());
    let work = || MergeSort::new().scratch(&mut scratch).keys(&stream, &mut keys).unwrap();
    // SAFETY: the buffers outlive the replay.
    let replay = unsafe { foreign::capture(&stream, work) };
    assert_holds(&keys, &[2, 1], "before the replay");
    replay();
    assert_holds(&keys, &[1, 2], "after the replay");
}

fn each_replay_reports_its_own_faults() {
    const LEN: usize = 20_000;
    let (stream, other) = (stream(), stream());
    let (source, mut indices) =
        (stream.upload(&[[1u32; 3], [2; 3]]).unwrap(), stream.zeros::<i32>(2).unwrap());
    let (mut output, mut offsets) = (stream.zeros(2).unwrap(), stream.zeros::<u32>(3).unwrap());
    let (falling, arch) = (Vec::from_iter((0..LEN as u32).rev()), stream.device().arch());
    let mut keys = stream.upload(&falling).unwrap();
    let [mut for_scatter, mut for_sort] = [
        Scatter::new().layout::<[u32; 3]>(2, 2, arch),
        SegmentedSort::new().layout::<u32, ()>(LEN, arch),
    ]
    .map(|layout| dirty_scratch(&stream, &layout.unwrap()));
    let work = || {
        // SAFETY: the stream outlives this wrapper of it.
        let stream = unsafe { Stream::from_raw(stream.device(), stream.as_raw()).unwrap() };
        let unprepared = hipprim::scatter(&stream, &source, &indices, &mut output);
        assert!(matches!(unprepared, Err(Error::Capturing { .. })));
        Scatter::new()
            .scratch(&mut for_scatter)
            .scatter(&stream, &source, &indices, &mut output)
            .unwrap();
        let segments = Segments::from_offsets(&offsets);
        SegmentedSort::new().scratch(&mut for_sort).keys(&stream, segments, &mut keys).unwrap();
    };
    // SAFETY: the buffers live to the end.
    let replay = unsafe { foreign::capture(&stream, work) };

    for index in [5, -1] {
        indices.copy_from_host(&[1, index]).unwrap();
        replay();
        let found = stream.synchronize();
        assert!(
            matches!(found, Err(Error::IndexOutOfRange { index: at, .. }) if at == index.into()),
            "{found:?}"
        );
    }
    indices.copy_from_host(&[1, 0]).unwrap();
    offsets.copy_from_host(&[0, LEN as u32, 8000]).unwrap();
    replay();
    other.copy(&keys, &mut other.zeros(LEN).unwrap()).unwrap();
    for waiter in [&other, &stream] {
        assert!(matches!(waiter.synchronize(), Err(Error::BadOffset { position: 2, .. })));
    }
    assert_holds(&keys, &falling, "after bad offsets");

    offsets.copy_from_host(&[0, 0, LEN as u32]).unwrap();
    replay();
    assert_holds(&output, &[[2; 3], [1; 3]], "scattered");
    assert_holds(&keys, &Vec::from_iter(0..LEN as u32), "sorted");
}

/// What the device decided in one replay must not outlive it.
fn counting_and_top_k_replay() {
    const LEN: usize = 20_000;
    let stream = stream();
    let (mut keys, mut greatest, mut indices) = (
        stream.zeros::<u32>(LEN).unwrap(),
        stream.zeros(5).unwrap(),
        stream.zeros::<u32>(5).unwrap(),
    );
    let (sort, arch) = (Sort::new().counting_from(0), stream.device().arch());
    let [mut for_sort, mut for_top] =
        [sort.layout::<u32, ()>(LEN, arch), TopK::new().layout::<u32>(Segments::ONE, LEN, 5, arch)]
            .map(|layout| dirty_scratch(&stream, &layout.unwrap()));
    let work = || {
        TopK::new()
            .scratch(&mut for_top)
            .take(&stream, Segments::ONE, &keys, &mut greatest, &mut indices)
            .unwrap();
        sort.scratch(&mut for_sort).keys(&stream, &mut keys).unwrap();
    };
    // SAFETY: the buffers live to the end.
    let replay = unsafe { foreign::capture(&stream, work) };
    for mask in [u32::MAX, 0, 0xfff, 0x8000_0003] {
        let mut expected = Vec::from_iter(data::noise::<u32>(LEN, 1).iter().map(|key| key & mask));
        keys.copy_from_host(&expected).unwrap();
        replay();
        assert_holds(&indices, &reference::argsort(&expected, Order::Descending)[..5], mask);
        expected.sort();
        assert_holds(&keys, &expected, mask);
    }
}

fn the_frame_loop_replays() {
    const LEN: usize = 30_000;
    let stream = stream();
    let mut frame = Frame::new(&stream, LEN, &[0.0, 50.0, f32::INFINITY]).unwrap();
    let camera = Camera { eye: [0.0; 3], forward: [1.0, 0.0, 0.0], far: 100.0 };
    // SAFETY: the frame lives to the end.
    let replay = unsafe { foreign::capture(&stream, || frame.queue(&stream, camera).unwrap()) };
    for one_in in [2, 100] {
        let depths = data::small(LEN, 0..=100 * one_in, 7, |n| n as f32);
        frame
            .positions
            .copy_from_host(&Vec::from_iter(depths.iter().map(|&x| [x, 1.0, 2.0])))
            .unwrap();
        replay();
        let mut drawn = reference::argsort(&depths, Order::Ascending);
        drawn.retain(|&sprite| depths[sprite as usize] < camera.far);
        let near = drawn.partition_point(|&sprite| depths[sprite as usize] < 50.0);
        assert_holds(&frame.drawn.slice(..drawn.len()), &drawn, one_in);
        assert_holds(&frame.layer_starts, &[0, near as u32, drawn.len() as u32], one_in);
    }
}

fn sorts_and_scans_replay_and_what_would_spoil_a_capture_is_refused() {
    const LEN: usize = 150_001;
    let (stream, other) = (stream(), stream());
    let arch = stream.device().arch();
    let (mut keys, mut values) =
        (stream.zeros::<i16>(LEN).unwrap(), stream.zeros::<u16>(LEN).unwrap());
    let (mut foreign_keys, dropped) =
        (other.zeros::<u8>(4).unwrap(), stream.zeros::<u8>(4).unwrap());
    let mut sort_scratch =
        dirty_scratch(&stream, &MergeSort::new().pairs_layout::<i16, u16>(LEN, arch).unwrap());
    let mut scan_scratch =
        dirty_scratch(&stream, &ScanByKey::new().layout::<i16, u16>(op::Sum, LEN, arch).unwrap());

    let (mut count, mut host_count) =
        (stream.zeros::<u32>(1).unwrap(), stream.pinned_zeros(1).unwrap());
    let (event, others_event) = (stream.record().unwrap(), other.record().unwrap());

    let work = || {
        count.copy_from_pinned(&host_count, ..).unwrap();
        MergeSort::new()
            .scratch(&mut sort_scratch)
            .len_from(&count)
            .pairs(&stream, &mut keys, &mut values)
            .unwrap();
        let refusals = [
            hipprim::merge_sort(&stream, &mut keys),
            stream.zeros::<u8>(1).map(drop),
            keys.to_vec().map(drop),
            stream.synchronize(),
            host_count.as_slice().map(drop),
            stream.record().map(drop),
            event.synchronize(),
            others_event.elapsed_since(&event).map(drop),
            other.wait(&event),
            stream.wait(&others_event),
            stream.fill(&mut foreign_keys, 1),
            other.fill(&mut keys, 1),
        ];
        assert!(
            refusals.iter().all(|result| matches!(result, Err(Error::Capturing { .. }))),
            "{refusals:?}"
        );
        drop(dropped);
        other.synchronize().expect("a capture elsewhere does not stop a wait");
        ScanByKey::new()
            .scratch(&mut scan_scratch)
            .len_from(&count)
            .inclusive_in_place(&stream, &keys, &mut values, op::Sum)
            .unwrap();
    };
    // SAFETY: the buffers live to the end of the test.
    let replay = unsafe { foreign::capture(&stream, work) };

    // The sorted input in the middle must not make the next replay skip its passes.
    for (seed, len) in (0..).zip([LEN, LEN, LEN, 1500]) {
        let (mut new_keys, new_values) =
            (data::keys::<i16>(LEN, seed), data::noise::<u16>(LEN, seed));
        if seed == 1 {
            new_keys.sort();
        }
        keys.copy_from_host(&new_keys).unwrap();
        values.copy_from_host(&new_values).unwrap();
        host_count.as_mut_slice().unwrap()[0] = len as u32;
        replay();
        let indices = reference::argsort(&new_keys[..len], Order::Ascending);
        let (sorted, moved) =
            (reference::gather(&new_keys, &indices), reference::gather(&new_values, &indices));
        assert_holds(&keys.slice(len..), &new_keys[len..], seed);
        assert_holds(&keys.slice(..len), &sorted, seed);
        assert_holds(
            &values.slice(..len),
            &reference::scan(&sorted, &moved, None, u16::wrapping_add),
            seed,
        );
    }

    stream.keep_freed_memory(usize::MAX);
    let kept = stream.freed_memory_bytes();
    drop((keys, count, sort_scratch));
    assert_eq!(stream.freed_memory_bytes(), kept, "what a graph has used is never reused");
}
