//! One frame's work. It neither allocates nor waits, so it can also be captured in a graph.

use hipprim::{Buffer, Result, Search, Select, Sort, Stream};

use crate::gpu::Camera;

pub struct Frame {
    /// What the scene writes for each sprite.
    pub positions: Buffer<[f32; 3]>,
    /// The visible sprites, nearest first, and where each layer starts among them.
    pub drawn: Buffer<u32>,
    pub layer_starts: Buffer<u32>,

    layer_depths: Buffer<f32>,
    sprites: Buffer<u32>,
    depths: Buffer<f32>,
    is_visible: Buffer<u8>,
    drawn_depths: Buffer<f32>,
    count: Buffer<u32>,
    scratch: Buffer<u8>,
}

impl Frame {
    /// `layer_depths` are the layers' nearest depths, and then infinity.
    pub fn new(stream: &Stream, len: usize, layer_depths: &[f32]) -> Result<Self> {
        let arch = stream.device().arch();
        let layouts = [
            Select::new().layout(len, arch)?,
            Sort::new().layout::<f32, u32>(len, arch)?,
            Search::new().layout::<f32>(len, layer_depths.len(), arch)?,
        ];
        let mut sprites = stream.buffer(len)?;
        hipprim::sequence(stream, &mut sprites)?;
        Ok(Self {
            positions: stream.buffer(len)?,
            depths: stream.buffer(len)?,
            is_visible: stream.buffer(len)?,
            drawn: stream.buffer(len)?,
            layer_starts: stream.buffer(layer_depths.len())?,
            layer_depths: stream.upload(layer_depths)?,
            sprites,
            drawn_depths: stream.buffer(len)?,
            count: stream.buffer(1)?,
            scratch: stream
                .buffer(layouts.iter().map(|layout| layout.size()).fold(0, usize::max))?,
        })
    }

    pub fn queue(&mut self, stream: &Stream, camera: Camera) -> Result<()> {
        hipprim::transform(stream, &self.positions, &mut self.depths, camera)?;
        hipprim::transform(stream, &self.depths, &mut self.is_visible, camera)?;
        let mut cull = Select::new().scratch(&mut self.scratch);
        cull.select(
            stream,
            &self.depths,
            &self.is_visible,
            &mut self.drawn_depths,
            &mut self.count,
        )?;
        cull.select(stream, &self.sprites, &self.is_visible, &mut self.drawn, &mut self.count)?;

        let mut sort = Sort::new().scratch(&mut self.scratch).len_from(&self.count);
        sort.pairs(stream, &mut self.drawn_depths, &mut self.drawn)?;

        let mut search = Search::new().scratch(&mut self.scratch).keys_len_from(&self.count);
        search.lower_bound(stream, &self.drawn_depths, &self.layer_depths, &mut self.layer_starts)
    }
}
