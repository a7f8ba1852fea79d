use bytemuck::{Pod, Zeroable};

#[derive(Clone, Copy, Pod, Zeroable, hipprim::SortKey)]
#[repr(C)]
struct Entry {
    score: u64,
    place: usize,
}

fn main() {}
