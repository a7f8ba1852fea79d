fn scan(stream: &hipprim::Stream, keys: &mut hipprim::Buffer<u32>, values: &hipprim::Buffer<u32>) {
    let _ = hipprim::inclusive_scan_by_key(stream, keys, values, keys, hipprim::op::Sum);
}

fn main() {}
