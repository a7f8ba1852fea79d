//! An inclusive sum by key, into a separate output.

use anyhow::{Context, Result, bail};
use bytemuck::Pod;
use hipprim::{Buffer, Key, Operator, ScanByKey, ScanByKeyConfig, Stream, op};

use crate::cases::Extent;
use crate::inputs::{FromBits, generate, hash, segment_of};
use crate::peer::{Arrays, Peer, same_bytes};
use crate::workload::{Contender, Tunable, Workload};

pub struct ScanWorkload<K, V> {
    stream: Stream,
    config: Option<ScanByKeyConfig>,
    extent: Extent,
    hundredth: Buffer<u64>,
    scratch: Buffer<u8>,
    peer: Option<Peer>,
    keys: Buffer<K>,
    values: Buffer<V>,
    output: Buffer<V>,
    right: Buffer<V>,
}

impl<K: Key + FromBits, V: Pod + Send + From<i16>> ScanWorkload<K, V>
where
    op::Sum: Operator<V, Output = V>,
{
    /// The values are whole numbers around zero, so that sums are exact in any order and the
    /// peer's can be compared with ours.
    ///
    /// # Safety
    ///
    /// If the peer knows the name `types`, it must be its own for `K` and `V`.
    pub unsafe fn new(
        stream: &Stream,
        types: &str,
        mean_segment: Option<usize>,
        len: usize,
    ) -> Result<Self> {
        let keys =
            stream.upload(&generate(len, |index| K::from_bits(segment_of(index, mean_segment))))?;
        let values = stream
            .upload(&generate(len, |index| V::from((hash(index as u64) % 201) as i16 - 100)))?;
        let mut output = stream.zeros(len)?;
        let arrays = Arrays {
            keys_in: keys.as_ptr(),
            values_in: values.as_ptr(),
            values_out: output.as_mut_ptr(),
            len,
            ..Arrays::NONE
        };
        // SAFETY: the caller vouches for the name, and the buffers live as long as the peer.
        let peer = unsafe { Peer::new(stream, &format!("sum {types}"), arrays)? };
        let scratch = stream
            .zeros(ScanByKey::new().layout::<K, V>(op::Sum, len, stream.device().arch())?.size())?;
        Ok(Self {
            stream: stream.clone(),
            config: None,
            extent: Extent::Whole,
            hundredth: stream.upload(&[len as u64 / 100])?,
            scratch,
            peer,
            keys,
            values,
            output,
            right: stream.zeros(len)?,
        })
    }

    pub fn on(self, extent: Extent) -> Self {
        Self { extent, ..self }
    }
}

impl<K: Key, V: Pod> Workload for ScanWorkload<K, V>
where
    op::Sum: Operator<V, Output = V>,
{
    fn stream(&self) -> &Stream {
        &self.stream
    }

    /// Spoils the output, so that a run which writes nothing cannot pass for right.
    fn restore(&mut self) -> Result<()> {
        self.run(Contender::Copy)
    }

    fn run(&mut self, contender: Contender) -> Result<()> {
        match contender {
            Contender::Hipprim => {
                let scan = self.config.into_iter().fold(ScanByKey::new(), ScanByKey::config);
                let mut scan = scan.scratch(&mut self.scratch);
                let first = self.extent.first_item();
                let (keys, values) = (&self.keys.slice(first..), &self.values.slice(first..));
                let (stream, output) = (&self.stream, &mut self.output.slice_mut(first..));
                Ok(match self.extent {
                    Extent::OnePercent => scan.len_from(&self.hundredth).inclusive(
                        stream,
                        keys,
                        values,
                        output,
                        op::Sum,
                    ),
                    _ => scan.inclusive(stream, keys, values, output, op::Sum),
                }?)
            }
            Contender::Peer => self.peer.as_mut().context("this case has no peer here")?.run(),
            Contender::Radix => bail!("a scan has no radix sort"),
            Contender::Copy => Ok(self.stream.copy(&self.values, &mut self.output)?),
        }
    }

    fn keep_result(&mut self) -> Result<()> {
        Ok(self.stream.copy(&self.output, &mut self.right)?)
    }

    fn result_is_right(&self) -> Result<bool> {
        same_bytes(&self.output, &self.right)
    }

    fn bytes_moved(&self, contender: Contender) -> usize {
        let key_bytes = if contender == Contender::Copy { 0 } else { size_of::<K>() };
        self.keys.len() * (key_bytes + 2 * size_of::<V>())
    }
}

impl<K: Key, V: Pod> Tunable<ScanByKeyConfig> for ScanWorkload<K, V>
where
    op::Sum: Operator<V, Output = V>,
{
    fn set_config(&mut self, config: ScanByKeyConfig) -> Result<()> {
        self.scratch = self.stream.zeros(
            ScanByKey::new()
                .config(config)
                .layout::<K, V>(op::Sum, self.keys.len(), self.stream.device().arch())?
                .size(),
        )?;
        self.config = Some(config);
        Ok(())
    }
}
