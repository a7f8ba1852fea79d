fn scan(stream: &hipprim::Stream, keys: &hipprim::Buffer<u32>, values: &mut hipprim::Buffer<f32>) {
    let _ = hipprim::ScanByKey::new().inclusive_in_place::<u32, f32>(stream, keys, values, hipprim::op::Xor);
}

fn main() {}
