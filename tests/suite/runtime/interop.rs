//! Memory and streams that belong to somebody else.

use hipprim::{MergeSort, Order, Stream, View, ViewMut};
use hipprim_tests::{assert_holds, data, reference, stream};

use crate::sort::merging::merge_path_config;

#[test]
fn our_own_handles_can_be_borrowed_back() {
    let owner = stream();
    let mut buffer = owner.upload(&[3u32, 1, 2]).unwrap();
    {
        // SAFETY: the buffer and its stream outlive this block, and are not used in it.
        let (borrowed, mut view) = unsafe {
            let borrowed = Stream::from_raw(owner.device(), owner.as_raw()).unwrap();
            (borrowed.clone(), ViewMut::<u32>::from_raw_parts(&borrowed, buffer.as_mut_ptr(), 3))
        };
        hipprim::merge_sort(&borrowed, &mut view).unwrap();
    }
    assert_eq!(buffer.to_vec().unwrap(), [1, 2, 3], "a borrower frees and destroys nothing");
}

#[test]
fn values_aligned_to_less_than_their_size() {
    let stream = stream();
    let mut config = merge_path_config::<u32, [u8; 8]>(&stream);
    let len = 2 * config.sort_tile() + 1;
    let (keys, bytes) = (data::keys::<u32>(len, 1), data::noise::<u8>(8 * len + 4, 2));
    for (offset, merge_path_above) in [(1, 0), (4, 0), (2, 1 << 20), (4, 1 << 20)] {
        config.merge_path_above = merge_path_above;
        let (input, mut output) =
            (stream.upload(&bytes).unwrap(), stream.zeros::<u8>(bytes.len()).unwrap());
        // SAFETY: both lie within their buffers, which outlive them, and bytes need no alignment.
        let (values, mut sorted) = unsafe {
            (
                View::<[u8; 8]>::from_raw_parts(&stream, input.slice(offset..).as_ptr(), len),
                ViewMut::from_raw_parts(&stream, output.slice_mut(offset..).as_mut_ptr(), len),
            )
        };
        MergeSort::new()
            .config(config)
            .pairs_into(
                &stream,
                &stream.upload(&keys).unwrap(),
                &values,
                &mut stream.zeros(len).unwrap(),
                &mut sorted,
            )
            .unwrap();
        assert_holds(
            &sorted,
            &reference::gather(
                bytes[offset..].as_chunks().0,
                &reference::argsort(&keys, Order::Ascending),
            ),
            offset,
        );
    }
}

#[test]
#[cfg(feature = "hip-sys")]
fn memory_and_a_stream_from_hip_sys() {
    use hip_sys::hiprt::{
        hipError_t, hipFree, hipMalloc, hipMemcpyAsync, hipMemcpyKind, hipStreamCreate,
        hipStreamDestroy, hipStreamSynchronize,
    };

    let (mut keys, mut sorted) = (data::keys::<i32>(9000, 3), vec![0i32; 9000]);
    let (mut raw_stream, mut memory, bytes) =
        (std::ptr::null_mut(), std::ptr::null_mut(), size_of_val(&keys[..]));
    let ok = |status| assert_eq!(status, hipError_t::hipSuccess);
    // SAFETY: the memory and the stream outlive what borrows them, and all work is on that stream.
    unsafe {
        ok(hipStreamCreate(&mut raw_stream));
        ok(hipMalloc(&mut memory, bytes));
        ok(hipMemcpyAsync(
            memory,
            keys.as_ptr().cast(),
            bytes,
            hipMemcpyKind::hipMemcpyHostToDevice,
            raw_stream,
        ));
        let stream =
            Stream::from_raw(&hipprim::Device::rocm(0).unwrap(), raw_stream.cast()).unwrap();
        hipprim::merge_sort(
            &stream,
            &mut ViewMut::<i32>::from_raw_parts(&stream, memory, keys.len()),
        )
        .unwrap();
        ok(hipMemcpyAsync(
            sorted.as_mut_ptr().cast(),
            memory,
            bytes,
            hipMemcpyKind::hipMemcpyDeviceToHost,
            raw_stream,
        ));
        ok(hipStreamSynchronize(raw_stream));
        drop(stream);
        ok(hipFree(memory));
        ok(hipStreamDestroy(raw_stream));
    }
    keys.sort();
    assert_eq!(sorted, keys);
}

#[test]
#[cfg(feature = "cuda")]
fn memory_and_a_stream_from_cudarc() {
    use cudarc::driver::{CudaContext, DevicePtrMut};

    let mut keys = data::keys::<i32>(90_000, 4);
    let theirs = CudaContext::new(0).unwrap().new_stream().unwrap();
    let mut memory = theirs.clone_htod(&keys).unwrap();
    {
        let (address, _in_use) = memory.device_ptr_mut(&theirs);
        // SAFETY: cudarc's memory and stream outlive this block, and all work is on that stream.
        unsafe {
            let stream =
                Stream::from_raw(&hipprim::Device::cuda(0).unwrap(), theirs.cu_stream().cast())
                    .unwrap();
            hipprim::merge_sort(
                &stream,
                &mut ViewMut::<i32>::from_raw_parts(&stream, address as *mut _, keys.len()),
            )
            .unwrap();
        }
    }
    keys.sort();
    assert_eq!(theirs.clone_dtoh(&memory).unwrap(), keys);
}
