fn length(buffer: hipprim::Buffer<u32>) -> usize {
    let view = buffer.slice(..);
    drop(buffer);
    view.len()
}

fn main() {}
