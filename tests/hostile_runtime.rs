//! Tests that each need the simulator set up in their own way. `ci/hostile-runtime` runs them.
#![cfg(feature = "rocm")]

use hipprim::{
    Backend, Column, Device, DeviceSlice, Error, MergeSort, Order, Result, ScanByKey, Segments,
    Stream, op,
};
use hipprim_tests::{assert_holds, data, foreign, reference, stream};

/// The claims of the streams' fault records are never freed.
const KEPT_FOR_FAULTS: usize = 2048;

/// Uses the second device and two streams, so that every kind of runtime call is among those to fail.
fn upload_sort_scan_download(keys: &[u16], values: &[u16]) -> Result<Vec<u16>> {
    let device = Device::rocm(1)?;
    let (owner, user) = (device.stream()?, device.stream()?);
    let (mut device_keys, mut device_values) = (owner.upload(keys)?, user.upload(values)?);
    let mut config = MergeSort::new().default_config::<u16, u16>(keys.len(), device.arch());
    config.merge_path_above = 0;
    let sorted = MergeSort::new().config(config).pairs(&user, &mut device_keys, &mut device_values);
    if let Err(Error::OutOfMemory { .. }) = sorted {
        assert_holds(&device_keys, keys, "keys after running out of memory");
        assert_holds(&device_values, values, "values after running out of memory");
        hipprim::merge_sort(&user, &mut device_keys).expect("the stream still works");
        assert!(device_keys.to_vec().unwrap().is_sorted());
    }
    sorted?;
    let mut totals = owner.zeros(keys.len())?;
    hipprim::inclusive_scan_by_key(&user, &device_keys, &device_values, &mut totals, op::Sum)?;
    the_other_calls(&user, &device_keys, &device_values)?;
    user.release_scratch()?;
    let mut pinned = user.pinned_zeros(keys.len())?;
    totals.try_clone()?.copy_to_pinned(&mut pinned, ..)?;
    assert_eq!(pinned.as_slice()?, totals.to_vec()?);
    totals.to_vec()
}

/// Each undoes or checks the one before, so that a lost launch shows.
fn the_other_calls(
    stream: &Stream,
    sorted: &DeviceSlice<u16>,
    values: &DeviceSlice<u16>,
) -> Result<()> {
    let (distinct, sums) = hipprim::reduce_by_key(stream, sorted, values, op::Sum)?;
    assert_eq!(
        hipprim::reduce(stream, &sums, 0, op::Sum)?,
        hipprim::reduce(stream, values, 0, op::Sum)?
    );
    let offsets = hipprim::segment_offsets::<u32>(stream, &[Column::ascending(sorted)])?;
    let (mut starts, mut merged) =
        (stream.zeros::<u32>(distinct.len())?, stream.zeros(distinct.len() + sorted.len())?);
    hipprim::lower_bound(stream, sorted, &distinct, &mut starts)?;
    assert_eq!(starts.to_vec()?, offsets.slice(..distinct.len()).to_vec()?);
    hipprim::merge(stream, sorted, &distinct, &mut merged)?;
    hipprim::Scan::new().inclusive_in_place(
        stream,
        Segments::from_offsets(&offsets),
        &mut merged,
        op::Max,
    )?;
    assert_eq!(hipprim::unique(stream, &merged)?.to_vec()?, distinct.to_vec()?);
    let (mut greatest, mut rows) = (stream.zeros(2)?, stream.zeros::<u32>(2)?);
    hipprim::top_k(stream, &distinct, &mut greatest, &mut rows)?;
    assert_eq!(rows.to_vec()?, [1, 2].map(|back| (distinct.len() - back) as u32));
    let mut wide = values.cast::<u32>()?.try_clone()?;
    hipprim::Sort::new().counting_from(0).keys(stream, &mut wide)?;
    assert!(wide.to_vec()?.is_sorted());
    let (flags, mut output) = (stream.upload(&[0, 1])?, stream.zeros(2)?);
    assert_eq!(hipprim::partition(stream, &sorted.slice(..2), &flags, &mut output)?, 1);
    Ok(())
}

#[test]
#[ignore = "needs two devices, and a runtime that fails one call"]
fn one_call_fails() {
    let (keys, values) = (data::keys::<u16>(4500, 1), data::noise::<u16>(4500, 2));
    let indices = reference::argsort(&keys, Order::Ascending);
    let expected = reference::scan(
        &reference::gather(&keys, &indices),
        &reference::gather(&values, &indices),
        None,
        u16::wrapping_add,
    );
    match upload_sort_scan_download(&keys, &values) {
        Ok(totals) => assert_eq!(totals, expected),
        Err(error) => {
            assert!(matches!(error, Error::Runtime { .. } | Error::OutOfMemory { .. }), "{error}")
        }
    }
    // The script stops at the first run in which the failure does not come before this line.
    eprintln!("the work is over");
    let device = Device::rocm(1).unwrap();
    let all = device.memory_bytes() as usize - KEPT_FOR_FAULTS;
    let lost = (0..2)
        .find_map(|_| device.stream().and_then(|stream| stream.zeros::<u8>(all)).ok())
        .is_none();
    eprintln!("{}", if lost { "memory was lost" } else { "all memory is free" });
}

#[test]
#[ignore = "needs a device with 8 MiB"]
fn every_stream_gives_back_its_freed_memory() {
    let [first, second] = [0; 2].map(|_| Device::rocm(0).unwrap().stream().unwrap());
    [&first, &second].into_iter().for_each(|stream| stream.keep_freed_memory(4 << 20));
    drop([&first, &second].map(|stream| stream.zeros::<u8>(3 << 20).unwrap()));
    assert_eq!([&first, &second].map(|stream| stream.freed_memory_bytes()), [3 << 20; 2]);
    assert_eq!(first.zeros::<u8>((8 << 20) - KEPT_FOR_FAULTS).map(drop), Ok(()));
}

#[test]
#[ignore = "needs a device with 8 MiB"]
fn streams_keep_an_eighth_of_the_memory_together() {
    let streams = [0; 3].map(|_| Device::rocm(0).unwrap().stream().unwrap());
    let [idle, busy, bounded] = &streams;
    let kept = || streams.each_ref().map(|stream| stream.freed_memory_bytes() >> 10);
    let drop_new =
        |stream: &Stream, kibibytes: usize| drop(stream.buffer::<u8>(kibibytes << 10).unwrap());
    bounded.keep_freed_memory(2 << 20);
    drop_new(bounded, 2000);
    drop_new(idle, 200);
    drop_new(idle, 500);
    drop_new(busy, 300);
    assert_eq!(kept(), [700, 300, 2000]);
    drop_new(busy, 100);
    assert_eq!(kept(), [500, 400, 2000], "the oldest goes, whichever stream has it");
    drop_new(busy, 1025);
    assert_eq!(kept(), [500, 400, 2000], "one above the bound pushes nothing out");
    idle.keep_freed_memory(1 << 20);
    drop_new(busy, 600);
    assert_eq!(kept(), [500, 1000, 2000], "a stream with its own bound no longer counts");
}

#[test]
#[ignore = "needs a runtime with no device"]
fn no_device() {
    assert!(matches!(Device::preferred(), Err(Error::NoDevice { count: 0, .. })));
    assert!(Device::all().unwrap().iter().all(|device| device.backend() == Backend::Host));
}

#[test]
#[ignore = "needs two devices"]
fn two_devices() {
    let [first, second] = [0, 1].map(|ordinal| Device::rocm(ordinal).unwrap().stream().unwrap());
    let (mut keys, mut values) =
        (second.upload(&[2u32, 1]).unwrap(), first.upload(&[7u32, 8]).unwrap());
    let message =
        hipprim::merge_sort_pairs(&second, &mut keys, &mut values).unwrap_err().to_string();
    assert!(message.starts_with("`values` is on rocm:0, but the stream is on rocm:1"), "{message}");
    let scratch_elsewhere =
        MergeSort::new().scratch(&mut first.zeros(1 << 16).unwrap()).keys(&second, &mut keys);
    assert!(matches!(scratch_elsewhere, Err(Error::WrongDevice { name: "scratch", .. })));
    assert_eq!(keys.to_vec().unwrap(), [2, 1]);

    let start = second.record().unwrap();
    hipprim::merge_sort(&second, &mut keys).unwrap();
    second.record().unwrap().elapsed_since(&start).unwrap();
    assert_eq!(keys.to_vec().unwrap(), [1, 2]);
    assert_eq!(foreign::current_device(Backend::Rocm), 0, "the thread's device is restored");
}

#[test]
#[ignore = "needs a gfx1031, which the library must not be built for"]
fn another_architecture() {
    let message = Device::rocm(0).unwrap().stream().unwrap_err().to_string();
    assert!(
        message.starts_with("device 0 is gfx1031, but hipprim was built for gfx")
            && message.ends_with("rebuild with HIPPRIM_ARCHS=gfx1031"),
        "{message}"
    );
}

#[test]
#[ignore = "needs a gfx1036 first, which the library must not be built for, and then another GPU"]
fn a_gpu_with_no_code_spoils_no_other() {
    assert!(matches!(Device::rocm(0).unwrap().stream(), Err(Error::ArchNotBuilt { .. })));
    let stream = stream();
    assert_eq!(stream.device().ordinal(), 1);
    let mut keys = stream.upload(&[2u32, 1]).unwrap();
    hipprim::sort(&stream, &mut keys).unwrap();
    assert_eq!(keys.to_vec().unwrap(), [1, 2]);
}

#[test]
#[ignore = "needs the second search for a kernel to fail"]
fn a_kernel_is_loaded_once() {
    let sort = |stream: Stream| hipprim::sort(&stream, &mut stream.upload(&[2u32, 1])?);
    assert_eq!([stream(), stream(), stream()].map(sort), [Ok(()), Ok(()), Ok(())]);
    let stream = stream();
    let sort_another = || hipprim::sort(&stream, &mut stream.upload(&[2u8, 1])?);
    assert!(matches!(sort_another(), Err(Error::Runtime { action: "find a kernel", .. })));
    assert_eq!(sort_another(), Ok(()));
}

#[test]
#[ignore = "needs two cards of two partitions each"]
fn partitions_of_a_card_share_its_address() {
    let [a, b, c, d] = [0, 1, 2, 3].map(|ordinal| Device::rocm(ordinal).unwrap().pci_address());
    assert!(a == b && b != c && c == d);
}

#[test]
#[ignore = "needs a HIP before 5.7"]
fn an_old_hip_refuses_a_capture() {
    let stream = stream();
    let mut keys = stream.upload(&[2u32, 1]).unwrap();
    let mut scratch = stream.buffer(1 << 16).unwrap();
    let refused = || {
        let sorted = MergeSort::new().scratch(&mut scratch).keys(&stream, &mut keys);
        assert!(sorted.unwrap_err().to_string().contains("a HIP older than 5.7"));
    };
    // SAFETY: the graph is never replayed.
    drop(unsafe { foreign::capture(&stream, refused) });
    assert_eq!(keys.to_vec().unwrap(), [2, 1]);
}

#[test]
#[ignore = "needs blocks to start in reverse, one at a time"]
fn blocks_in_reverse() {
    let (stream, len) = (stream(), 200_000);
    let mut values = stream.upload(&vec![1u32; len]).unwrap();
    ScanByKey::new()
        .inclusive_in_place(&stream, &stream.zeros::<u8>(len).unwrap(), &mut values, op::Sum)
        .unwrap();
    assert_holds(&values, &(1..=len as u32).collect::<Vec<_>>(), "count");
}
