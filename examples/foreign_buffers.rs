//! Totals sales by shop in memory, and on a stream, that hipprim does not own.
//!
//! With `--features rocm` they come straight from HIP, and its copies are queued before and after
//! hipprim's work with no wait between. On the host they are plain vectors.

use std::ffi::c_void;

use anyhow::{Result, bail, ensure};
use hipprim::{Backend, Device, ScanByKey, Stream, ViewMut, op};

const LEN: usize = 100_000;

/// # Safety
///
/// `shops` and `sales` must each be `LEN` items on `device`, used only through `raw_stream`.
unsafe fn total_by_shop(
    device: &Device,
    raw_stream: *mut c_void,
    shops: *mut c_void,
    sales: *mut c_void,
    then: impl FnOnce() -> Result<()>,
) -> Result<()> {
    // SAFETY: the caller's memory and stream outlive this function, and `then` waits for the work.
    let (stream, mut shops, mut sales) = unsafe {
        let stream = Stream::from_raw(device, raw_stream)?;
        (
            stream.clone(),
            ViewMut::<u32>::from_raw_parts(&stream, shops, LEN),
            ViewMut::<u32>::from_raw_parts(&stream, sales, LEN),
        )
    };
    hipprim::merge_sort_pairs(&stream, &mut shops, &mut sales)?;
    ScanByKey::new().inclusive_in_place(&stream, &shops, &mut sales, op::Sum)?;
    then()
}

#[cfg(feature = "rocm")]
fn with_hip(device: &Device, shops: &[u32], sales: &mut [u32]) -> Result<()> {
    type Handle = *mut c_void;
    const TO_DEVICE: i32 = 1;
    const TO_HOST: i32 = 2;
    // hipprim does not link HIP, but it uses the one that the program has.
    #[link(name = "amdhip64")]
    unsafe extern "C" {
        fn hipSetDevice(ordinal: i32) -> i32;
        fn hipStreamCreate(stream: *mut Handle) -> i32;
        fn hipStreamSynchronize(stream: Handle) -> i32;
        fn hipStreamDestroy(stream: Handle) -> i32;
        fn hipMalloc(memory: *mut Handle, bytes: usize) -> i32;
        fn hipFree(memory: Handle) -> i32;
        fn hipMemcpyAsync(
            to: Handle,
            from: *const c_void,
            bytes: usize,
            kind: i32,
            stream: Handle,
        ) -> i32;
    }

    let check = |code: i32| if code == 0 { Ok(()) } else { bail!("HIP failed with code {code}") };
    let (null, bytes) = (std::ptr::null_mut(), size_of_val(shops));
    let (mut stream, mut device_shops, mut device_sales) = (std::ptr::null_mut(), null, null);
    // SAFETY: each allocation has `bytes`, and is freed only after the stream has been waited for.
    unsafe {
        check(hipSetDevice(device.ordinal() as i32))?;
        check(hipStreamCreate(&mut stream))?;
        for (memory, items) in [(&mut device_shops, shops), (&mut device_sales, sales)] {
            check(hipMalloc(memory, bytes))?;
            check(hipMemcpyAsync(*memory, items.as_ptr().cast(), bytes, TO_DEVICE, stream))?;
        }
        total_by_shop(device, stream, device_shops, device_sales, || {
            check(hipMemcpyAsync(sales.as_mut_ptr().cast(), device_sales, bytes, TO_HOST, stream))?;
            check(hipStreamSynchronize(stream))
        })?;
        [hipFree(device_shops), hipFree(device_sales), hipStreamDestroy(stream)]
            .into_iter()
            .try_for_each(check)
    }
}

fn main() -> Result<()> {
    let mut rng = fastrand::Rng::with_seed(1);
    let (mut shops, mut sales): (Vec<u32>, Vec<u32>) =
        (0..LEN).map(|_| (rng.u32(..40), rng.u32(1..500))).unzip();

    let mut rows: Vec<(u32, u32)> = shops.iter().copied().zip(sales.iter().copied()).collect();
    rows.sort_by_key(|&(shop, _)| shop);
    let totals_of = |shop: &[(u32, u32)]| {
        shop.iter()
            .scan(0, |total, &(_, sale)| {
                *total += sale;
                Some(*total)
            })
            .collect::<Vec<_>>()
    };
    let expected: Vec<u32> = rows.chunk_by(|a, b| a.0 == b.0).flat_map(totals_of).collect();

    let device = Device::preferred()?;
    match device.backend() {
        #[cfg(feature = "rocm")]
        Backend::Rocm => with_hip(&device, &shops, &mut sales)?,
        // SAFETY: the host's device memory is plain memory, and its work is done when a call returns.
        Backend::Host => unsafe {
            total_by_shop(
                &device,
                std::ptr::null_mut(),
                shops.as_mut_ptr().cast(),
                sales.as_mut_ptr().cast(),
                || Ok(()),
            )?
        },
        other => bail!("this example has no {other} part; docs/interop.md shows how to use cudarc"),
    }
    ensure!(sales == expected, "the totals differ from the plain reference");
    println!(
        "{LEN} sales on {device:?} match the reference; the last shop's total is {}",
        sales[LEN - 1]
    );
    Ok(())
}
