//! Takes the top-k of scores that rocm-rs owns, and then sorts them, on its stream and with no copy.
//!
//! ```sh
//! SKIP_BINDGEN=1 cargo run --package rocm_rs_buffers --features rocm
//! ```

use anyhow::{Result, ensure};
use hipprim::{Device, Stream, ViewMut};
use rocm_rs::hip::{self, DeviceMemory};

// With SKIP_BINDGEN, rocm-rs needs none of ROCm's other libraries, but does not link HIP either.
#[link(name = "amdhip64")]
unsafe extern "C" {}

const LEN: usize = 50_000;
const K: usize = 5;

fn main() -> Result<()> {
    let mut rng = fastrand::Rng::with_seed(1);
    let scores: Vec<f32> = (0..LEN).map(|_| rng.f32()).collect();

    let device = Device::preferred()?;
    ensure!(device.backend() == hipprim::Backend::Rocm, "rocm-rs needs an AMD GPU, not {device}");
    let their_device = hip::Device::new(device.ordinal() as i32)?;
    their_device.set_current()?;
    let their_stream = their_device.get_stream()?;
    let mut their_scores = DeviceMemory::<f32>::new(LEN)?;
    their_scores.copy_from_host(&scores)?;

    // SAFETY: rocm-rs's stream and memory are on this device, and are dropped after these wrappers.
    // Nothing else touches the memory until the wait below.
    let stream = unsafe { Stream::from_raw(&device, their_stream.as_raw().cast())? };
    // SAFETY: the same.
    let mut view = unsafe { ViewMut::<f32>::from_raw_parts(&stream, their_scores.as_ptr(), LEN) };
    let (mut best, mut rows) = (stream.buffer(K)?, stream.buffer::<u32>(K)?);
    hipprim::top_k(&stream, &view, &mut best, &mut rows)?;
    hipprim::sort(&stream, &mut view)?;
    stream.synchronize()?;

    let (best, rows, mut sorted) = (best.to_vec()?, rows.to_vec()?, vec![0.0; LEN]);
    their_scores.copy_to_host(&mut sorted)?;
    let mut expected = scores.clone();
    expected.sort_by(f32::total_cmp);
    ensure!(sorted == expected, "the sort differs from Rust's");
    ensure!(best.iter().eq(expected.iter().rev().take(K)), "the top {K} differ from Rust's");
    ensure!(rows.iter().map(|&row| &scores[row as usize]).eq(&best), "their rows are wrong");
    println!("sorted {LEN} scores of rocm-rs's on {device:?}; the best were in rows {rows:?}");
    Ok(())
}
