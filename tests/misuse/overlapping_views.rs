fn sort(stream: &hipprim::Stream, buffer: &mut hipprim::Buffer<u32>) {
    let _ = hipprim::merge_sort_pairs(stream, &mut buffer.slice_mut(..2), &mut buffer.slice_mut(1..));
}

fn main() {}
