//! An inclusive sum by key, into a separate output.

use anyhow::{Context, Result, bail};
use bytemuck::Pod;
use hipprim::{Buffer, Key, Operator, ScanByKey, Stream, op};

use crate::cases::{Case, Extent, LARGE, POWERS};
use crate::inputs::{FromBits, generate, hash, segment_of};
use crate::peer::{Arrays, Peer, same_bytes};
use crate::workload::{Contender, Workload};

pub fn cases<K: Key + FromBits, V: Pod + Send + From<i16>>(
    types: &'static str,
) -> impl Iterator<Item = Case>
where
    op::Sum: Operator<V, Output = V>,
{
    let short = POWERS.map(|len| (Some(16), len));
    let long = POWERS[3..].iter().copied().flat_map(|len| [(Some(4096), len), (None, len)]);
    let whole = short.into_iter().chain(long).map(|(mean_run, len)| (mean_run, Extent::Whole, len));
    let parts =
        Extent::PARTS.into_iter().flat_map(|extent| LARGE.map(|len| (Some(16), extent, len)));
    whole
        .chain(parts)
        .map(move |(mean_run, extent, len)| case::<K, V>(types, mean_run, extent, len))
}

/// With no `mean_run`, all the keys are equal.
pub fn case<K: Key + FromBits, V: Pod + Send + From<i16>>(
    types: &'static str,
    mean_run: Option<usize>,
    extent: Extent,
    len: usize,
) -> Case
where
    op::Sum: Operator<V, Output = V>,
{
    let runs = mean_run.map_or("one".into(), |mean| mean.to_string());
    Case::new(
        &format!("scan/{types}/{runs}{}", extent.suffix()),
        len,
        size_of::<K>() + size_of::<V>(),
        move |stream| {
            // SAFETY: each caller names its types as `peers/` does.
            Ok(Box::new(unsafe {
                ScanWorkload::<K, V>::new(stream, types, mean_run, extent, len)?
            }))
        },
    )
    .with_peers([extent.peer_name(format!("sum {types}")), String::new()])
    .of_call(if extent == Extent::OnePercent { "" } else { "inclusive_scan_by_key" })
}

struct ScanWorkload<K, V> {
    stream: Stream,
    extent: Extent,
    hundredth: Buffer<u64>,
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
    unsafe fn new(
        stream: &Stream,
        types: &str,
        mean_run: Option<usize>,
        extent: Extent,
        len: usize,
    ) -> Result<Self> {
        let keys =
            stream.upload(&generate(len, |index| K::from_bits(segment_of(index, mean_run))))?;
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
        Ok(Self {
            stream: stream.clone(),
            extent,
            hundredth: stream.upload(&[len as u64 / 100])?,
            peer,
            keys,
            values,
            output,
            right: stream.zeros(len)?,
        })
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
                let first = self.extent.first_item();
                let (keys, values) = (&self.keys.slice(first..), &self.values.slice(first..));
                let (stream, output) = (&self.stream, &mut self.output.slice_mut(first..));
                Ok(match self.extent {
                    Extent::OnePercent => ScanByKey::new().len_from(&self.hundredth).inclusive(
                        stream,
                        keys,
                        values,
                        output,
                        op::Sum,
                    ),
                    _ => hipprim::inclusive_scan_by_key(stream, keys, values, output, op::Sum),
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
