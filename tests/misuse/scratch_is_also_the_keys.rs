fn sort(stream: &hipprim::Stream, bytes: &mut hipprim::Buffer<u8>) {
    let _ = hipprim::MergeSort::new().scratch(bytes).keys(stream, bytes);
}

fn main() {}
