use hipprim::{DeviceSlice, Stream, map, op};
use hipprim_tests::maps::gpu::Revenue;

fn misuse(stream: &Stream, days: &DeviceSlice<u32>, prices: &DeviceSlice<f64>, year: Revenue) {
    let _ = hipprim::reduce(stream, &map((days, prices, prices), year), 0.0, op::Min);
}

fn main() {}
