//! Each error names its cause and cure, and leaves the data alone.

use hipprim::{Arch, Device, Error, MergeSort, ScanByKey, View, ViewMut, op};
use hipprim_tests::stream;

#[track_caller]
fn assert_says<T>(result: hipprim::Result<T>, words: &[&str]) {
    let message = result.err().expect("an error").to_string();
    assert!(words.iter().all(|word| message.contains(word)), "{message}");
}

#[test]
fn unequal_lengths() {
    let stream = stream();
    let (mut three, mut other, mut two) = (
        stream.upload(&[3u32, 2, 1]).unwrap(),
        stream.upload(&[7u32; 3]).unwrap(),
        stream.upload(&[5u32, 4]).unwrap(),
    );
    assert_says(
        hipprim::merge_sort_pairs(&stream, &mut three, &mut two),
        &["`values` has 2 items, but `keys` has 3"],
    );
    assert_says(MergeSort::new().keys_into(&stream, &three, &mut two), &["`keys_out` has 2"]);
    assert_says(hipprim::argsort(&stream, &three, &mut two), &["`indices` has 2"]);
    assert_says(
        hipprim::inclusive_scan_by_key(&stream, &three, &two, &mut other, op::Sum),
        &["`values` has 2"],
    );
    assert_says(
        hipprim::exclusive_scan_by_key(&stream, &three, &other, &mut two, 0, op::Sum),
        &["`output` has 2"],
    );
    assert_says(hipprim::segment_ids(&stream, &three, &mut two), &["`ids` has 2"]);
    assert_says(hipprim::gather(&stream, &three, &two, &mut other), &["`output` has 3"]);
    assert_says(hipprim::scatter(&stream, &three, &two, &mut other), &["`source` has 3"]);
    assert_says(stream.copy(&three, &mut two), &["`output` has 2"]);
    assert_says(three.copy_from_host(&[1]), &["`items` has 1"]);
    assert_says(three.copy_to_host(&mut [0; 4]), &["`items` has 4"]);
    assert_eq!(
        [three, other, two].map(|buffer| buffer.to_vec().unwrap()),
        [vec![3, 2, 1], vec![7; 3], vec![5, 4]]
    );
}

#[test]
fn configs_that_cannot_work_or_were_not_built() {
    let stream = stream();
    let (arch, mut keys, mut values) = (
        stream.device().arch(),
        stream.upload(&[2u32, 1]).unwrap(),
        stream.upload(&[4u32, 4]).unwrap(),
    );
    let mut sort_with = |change: fn(&mut hipprim::MergeSortConfig)| {
        let mut config = MergeSort::new().default_config::<u32, ()>(2, arch);
        change(&mut config);
        MergeSort::new().config(config).keys(&stream, &mut keys)
    };
    assert_says(
        sort_with(|config| config.odd_even_block_size = 48),
        &["`odd_even_block_size` is 48", "multiple"],
    );
    assert_says(
        sort_with(|config| config.sort_items_per_thread = 0),
        &["`sort_items_per_thread` is 0"],
    );
    assert_says(sort_with(|config| config.runs_per_pass = 3), &["`runs_per_pass` is 3"]);
    assert_says(
        sort_with(|config| (config.merge_block_size, config.merge_items_per_thread) = (1024, 127)),
        &["`merge_items_per_thread`", "LDS"],
    );
    assert_says(
        sort_with(|config| (config.merge_items_per_thread, config.merge_path_above) = (2, 0)),
        &["not built with MergePath", "HIPPRIM_TUNING"],
    );

    let mut config = ScanByKey::new().default_config::<u32, u32>(op::Sum, 2, arch);
    config.items_per_thread = 63;
    assert_says(
        ScanByKey::new().config(config).segment_ids(&stream, &keys, &mut values),
        &["not built with Scan"],
    );
    assert_eq!([keys, values].map(|buffer| buffer.to_vec().unwrap()), [[2, 1], [4, 4]]);
}

#[test]
fn missing_devices_and_back_ends() {
    let rocm_says: &[&str] = if cfg!(feature = "rocm") {
        &["no device rocm:99", "driver"]
    } else {
        &["--features rocm"]
    };
    assert_says(Device::rocm(99), rocm_says);
    assert_says("mi300".parse::<Arch>().map_err(Error::from), &["`mi300` is not an architecture"]);
}

#[test]
fn running_out_of_memory_leaves_the_stream_working() {
    let stream = stream();
    assert_says(stream.zeros::<u8>(1 << 60), &["cannot allocate 1152921504606846976 bytes"]);
    assert_says(stream.zeros::<u64>(1 << 60), &["overflows"]);
    let mut keys = stream.upload(&[2u32, 1]).unwrap();
    hipprim::merge_sort(&stream, &mut keys).unwrap();
    assert_eq!(keys.to_vec().unwrap(), [1, 2]);
}

#[test]
fn u32_indices_are_refused_for_a_length_that_they_cannot_hold() {
    let stream = stream();
    // SAFETY: the calls must fail before they touch any memory.
    let (keys, mut indices) = unsafe {
        (
            View::<u8>::from_raw_parts(&stream, std::ptr::null(), 1 << 32),
            ViewMut::<u32>::from_raw_parts(&stream, std::ptr::null_mut(), 1 << 32),
        )
    };
    assert_says(hipprim::argsort(&stream, &keys, &mut indices), &["use u64 indices"]);
    assert_says(hipprim::segment_ids(&stream, &keys, &mut indices), &["use u64 indices"]);
    assert_says(hipprim::sequence(&stream, &mut indices), &["use u64 indices"]);
    let signed = |len| MergeSort::new().argsort_layout::<u8, i32>(len, stream.device().arch());
    assert_says(signed(1 << 31), &["i32 indices cannot hold", "use i64 indices"]);
    assert!(signed((1 << 31) - 1).is_ok());
    assert!(
        MergeSort::new().argsort_layout::<u8, u32>((1 << 32) - 1, stream.device().arch()).is_ok()
    );
}

#[test]
#[cfg(all(feature = "host", any(feature = "rocm", feature = "cuda")))]
fn back_ends_work_side_by_side_but_do_not_mix() {
    let streams: Vec<_> =
        Device::all().unwrap().iter().filter_map(|device| device.stream().ok()).collect();
    let [gpu, .., host] = &streams[..] else { panic!("this test needs a GPU") };
    let (mut on_gpu, mut on_host) =
        (gpu.upload(&[2u32, 1]).unwrap(), host.upload(&[4u32, 3]).unwrap());
    assert_says(
        hipprim::merge_sort_pairs(gpu, &mut on_gpu, &mut on_host),
        &["`values` is on host, but the stream is on"],
    );
    assert_says(host.wait(&gpu.record().unwrap()), &["`event` is on"]);
    hipprim::merge_sort(gpu, &mut on_gpu).unwrap();
    hipprim::merge_sort(host, &mut on_host).unwrap();
    assert_eq!([on_gpu, on_host].map(|buffer| buffer.to_vec().unwrap()), [[1, 2], [3, 4]]);
}
