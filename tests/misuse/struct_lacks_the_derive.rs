use hipprim::bytemuck::{Pod, Zeroable};
use hipprim::{Buffer, Merge, Runs, Stream};

#[derive(Clone, Copy, Pod, Zeroable)]
#[bytemuck(crate = "hipprim::bytemuck")]
#[repr(C)]
struct Point(u32, u32);

fn misuse(stream: &Stream, points: &Buffer<Point>, output: &mut Buffer<Point>, count: &mut Buffer<u32>) {
    hipprim::unique(stream, points);
    Merge::new().keys(stream, points, points, output);
    Runs::new().unique(stream, points, output, count);
}

fn main() {}
