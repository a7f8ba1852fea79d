fn sort(stream: &hipprim::Stream, buffer: &hipprim::Buffer<u32>) {
    let _ = hipprim::merge_sort(stream, &mut buffer.slice(..));
}

fn main() {}
