//! One frame's work. It neither allocates nor waits, so it can also be captured in a graph.

use hipprim::{Buffer, Result, Search, Select, Sort, Stream, Transform, flags_of, map, table};

use crate::gpu::Camera;

pub struct Frame {
    /// What the scene writes for each sprite.
    pub positions: Buffer<[f32; 3]>,
    /// The visible sprites, nearest first, and where each layer starts among them.
    pub drawn: Buffer<u32>,
    pub layer_starts: Buffer<u32>,

    layer_depths: Buffer<f32>,
    drawn_depths: Buffer<f32>,
    count: Buffer<u32>,
    scratch: Buffer<u8>,
}

impl Frame {
    /// `layer_depths` are the layers' nearest depths, and then infinity.
    pub fn new(stream: &Stream, len: usize, layer_depths: &[f32]) -> Result<Self> {
        let arch = stream.device().arch();
        let layouts = [
            Select::new().predicate_layout(len, arch)?,
            Sort::new().layout::<f32, u32>(len, arch)?,
            Search::new().layout::<f32>(len, layer_depths.len(), arch)?,
        ];
        Ok(Self {
            positions: stream.buffer(len)?,
            drawn: stream.buffer(len)?,
            layer_starts: stream.buffer(layer_depths.len())?,
            layer_depths: stream.upload(layer_depths)?,
            drawn_depths: stream.buffer(len)?,
            count: stream.buffer(1)?,
            scratch: stream
                .buffer(layouts.iter().map(|layout| layout.size()).fold(0, usize::max))?,
        })
    }

    pub fn queue(&mut self, stream: &Stream, camera: Camera) -> Result<()> {
        let visible = flags_of((&self.positions,), camera);
        Select::new().scratch(&mut self.scratch).indices(
            stream,
            &visible,
            &mut self.drawn,
            &mut self.count,
        )?;
        let depths = map((&self.drawn, table(&self.positions)), camera);
        Transform::new().len_from(&self.count).store(stream, &depths, &mut self.drawn_depths)?;

        let mut sort = Sort::new().scratch(&mut self.scratch).len_from(&self.count);
        sort.pairs(stream, &mut self.drawn_depths, &mut self.drawn)?;

        let mut search = Search::new().scratch(&mut self.scratch).keys_len_from(&self.count);
        search.lower_bound(stream, &self.drawn_depths, &self.layer_depths, &mut self.layer_starts)
    }
}
