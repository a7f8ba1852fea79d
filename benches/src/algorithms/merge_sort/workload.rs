//! A sort in place.

use anyhow::{Context, Result};
use bytemuck::{Pod, bytes_of};
use hipprim::{Buffer, Comparator, MergeSort, MergeSortConfig, Sort, SortKey, Stream};

use crate::cases::Extent;
use crate::inputs::{FromBits, Pattern, generate, payload};
use crate::peer::{Arrays, Peer, same_bytes};
use crate::workload::{Contender, Tunable, Workload};

struct Pairs<K, V> {
    keys: Buffer<K>,
    values: Buffer<V>,
}

impl<K: Pod, V: Pod> Pairs<K, V> {
    fn zeros(stream: &Stream, len: usize) -> Result<Self> {
        Ok(Self { keys: stream.zeros(len)?, values: stream.zeros(len)? })
    }

    fn copy_to(&self, other: &mut Self) -> Result<()> {
        self.keys.stream().copy(&self.keys, &mut other.keys)?;
        Ok(self.keys.stream().copy(&self.values, &mut other.values)?)
    }
}

type OtherSort<K, V> = fn(&Stream, &mut Buffer<u8>, &mut Pairs<K, V>) -> hipprim::Result<()>;

pub struct SortWorkload<K, V, C> {
    stream: Stream,
    order: C,
    config: Option<MergeSortConfig>,
    /// Takes the merge sort's place.
    other_sort: Option<OtherSort<K, V>>,
    extent: Extent,
    hundredth: Buffer<u64>,
    scratch: Buffer<u8>,
    peer: Option<Peer>,
    radix: Option<Peer>,
    input: Pairs<K, V>,
    work: Pairs<K, V>,
    right: Pairs<K, V>,
}

impl<K: FromBits, V: Pod + Send, C: Comparator<K> + Copy> SortWorkload<K, V, C> {
    /// # Safety
    ///
    /// If the peers know the name `types`, it must be theirs for `K`, `V` and `order`.
    pub unsafe fn new(
        stream: &Stream,
        types: &str,
        order: C,
        pattern: Pattern,
        len: usize,
    ) -> Result<Self> {
        let input = Pairs {
            keys: stream.upload(&generate(len, |index| pattern.key::<K>(index, len)))?,
            values: stream.upload(&generate(len, payload::<V>))?,
        };
        let mut work = Pairs::zeros(stream, len)?;
        let (keys_out, values_out) = (work.keys.as_mut_ptr(), work.values.as_mut_ptr());
        let in_place = Arrays {
            keys_in: keys_out,
            keys_out,
            values_in: values_out,
            values_out,
            len,
            ..Arrays::NONE
        };
        let from_input =
            Arrays { keys_in: input.keys.as_ptr(), values_in: input.values.as_ptr(), ..in_place };
        // SAFETY: the caller vouches for the name, and the buffers live as long as the peers.
        let (peer, radix) = unsafe {
            (
                Peer::new(stream, &format!("merge {types}"), in_place)?,
                Peer::new(stream, &format!("radix {types}"), from_input)?,
            )
        };
        let scratch = stream.zeros(
            MergeSort::new().order(order).pairs_layout::<K, V>(len, stream.device().arch())?.size(),
        )?;
        Ok(Self {
            stream: stream.clone(),
            order,
            config: None,
            other_sort: None,
            extent: Extent::Whole,
            hundredth: stream.upload(&[len as u64 / 100])?,
            scratch,
            peer,
            radix,
            input,
            work,
            right: Pairs::zeros(stream, len)?,
        })
    }

    pub fn on(self, extent: Extent) -> Self {
        Self { extent, ..self }
    }
}

impl<K: SortKey, V: Pod, C> SortWorkload<K, V, C> {
    /// With the sort that picks its own method.
    pub fn by_fastest(self) -> Result<Self> {
        let layout =
            Sort::new().layout::<K, V>(self.input.keys.len(), self.stream.device().arch())?;
        let sort: OtherSort<K, V> = |stream, scratch, Pairs { keys, values }| {
            Sort::new().scratch(scratch).pairs(stream, keys, values)
        };
        Ok(Self { scratch: self.stream.zeros(layout.size())?, other_sort: Some(sort), ..self })
    }
}

impl<K: Pod + Ord, V: Pod, C> SortWorkload<K, V, C> {
    /// Checks the last run on the CPU, which is far quicker than a second simulated sort.
    pub fn is_stably_sorted(&self) -> Result<bool> {
        let download = |pairs: &Pairs<K, V>| -> Result<Vec<(K, V)>> {
            Ok(pairs.keys.to_vec()?.into_iter().zip(pairs.values.to_vec()?).collect())
        };
        let mut right = download(&self.input)?;
        right.sort_by_key(|&(key, _)| key);
        let same = |(a, b): (&(K, V), &(K, V))| a.0 == b.0 && bytes_of(&a.1) == bytes_of(&b.1);
        Ok(right.iter().zip(&download(&self.work)?).all(same))
    }
}

impl<K: Pod, V: Pod, C: Comparator<K> + Copy> Workload for SortWorkload<K, V, C> {
    fn stream(&self) -> &Stream {
        &self.stream
    }

    fn restore(&mut self) -> Result<()> {
        self.input.copy_to(&mut self.work)
    }

    fn run(&mut self, contender: Contender) -> Result<()> {
        match contender {
            Contender::Hipprim => {
                if let Some(sort) = self.other_sort {
                    return Ok(sort(&self.stream, &mut self.scratch, &mut self.work)?);
                }
                let sort = self
                    .config
                    .into_iter()
                    .fold(MergeSort::new().order(self.order), MergeSort::config);
                let mut sort = sort.scratch(&mut self.scratch);
                let first = self.extent.first_item();
                let (keys, values) = (
                    &mut self.work.keys.slice_mut(first..),
                    &mut self.work.values.slice_mut(first..),
                );
                Ok(match self.extent {
                    Extent::OnePercent => {
                        sort.len_from(&self.hundredth).pairs(&self.stream, keys, values)
                    }
                    _ => sort.pairs(&self.stream, keys, values),
                }?)
            }
            Contender::Peer => self.peer.as_mut().context("this case has no peer here")?.run(),
            Contender::Radix => {
                self.radix.as_mut().context("this case has no radix sort here")?.run()
            }
            Contender::Copy => self.restore(),
        }
    }

    fn keep_result(&mut self) -> Result<()> {
        self.work.copy_to(&mut self.right)
    }

    fn result_is_right(&self) -> Result<bool> {
        Ok(same_bytes(&self.work.keys, &self.right.keys)?
            && same_bytes(&self.work.values, &self.right.values)?)
    }

    fn bytes_moved(&self, _: Contender) -> usize {
        2 * self.input.keys.len() * (size_of::<K>() + size_of::<V>())
    }
}

impl<K: Pod, V: Pod, C: Comparator<K> + Copy> Tunable<MergeSortConfig> for SortWorkload<K, V, C> {
    fn set_config(&mut self, config: MergeSortConfig) -> Result<()> {
        let layout = MergeSort::new()
            .order(self.order)
            .config(config)
            .pairs_layout::<K, V>(self.input.keys.len(), self.stream.device().arch())?;
        if layout.size() > self.scratch.len() {
            self.scratch = self.stream.zeros(layout.size())?;
        }
        self.config = Some(config);
        Ok(())
    }
}
