//! A sort in place, beside peers that write where it does.

use std::ffi::c_void;

use anyhow::{Context, Result};
use bytemuck::Pod;
use hipprim::{Buffer, Stream};

use crate::inputs::{FromBits, Pattern, generate, payload};
use crate::peer::{Arrays, Peer, same_bytes};
use crate::workload::{Contender, Workload};

pub struct Pairs<K, V> {
    pub keys: Buffer<K>,
    pub values: Buffer<V>,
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

type Call<K, V> = dyn FnMut(&Stream, &mut Pairs<K, V>) -> hipprim::Result<()>;

pub struct SortWorkload<K, V> {
    call: Box<Call<K, V>>,
    peer: Option<Peer>,
    radix: Option<Peer>,
    input: Pairs<K, V>,
    work: Pairs<K, V>,
    right: Pairs<K, V>,
}

impl<K: FromBits, V: Pod + Send> SortWorkload<K, V> {
    pub fn new(
        stream: &Stream,
        pattern: Pattern,
        len: usize,
        call: impl FnMut(&Stream, &mut Pairs<K, V>) -> hipprim::Result<()> + 'static,
    ) -> Result<Self> {
        Self::of_keys(stream, &generate(len, |index| pattern.key::<K>(index, len)), call)
    }
}

impl<K: Pod, V: Pod + Send> SortWorkload<K, V> {
    pub fn of_keys(
        stream: &Stream,
        keys: &[K],
        call: impl FnMut(&Stream, &mut Pairs<K, V>) -> hipprim::Result<()> + 'static,
    ) -> Result<Self> {
        let len = keys.len();
        let input = Pairs {
            keys: stream.upload(keys)?,
            values: stream.upload(&generate(len, payload::<V>))?,
        };
        let (work, right) = (Pairs::zeros(stream, len)?, Pairs::zeros(stream, len)?);
        Ok(Self { call: Box::new(call), peer: None, radix: None, input, work, right })
    }

    /// Adds the peer's merge sort, which works in place, and its radix sort.
    ///
    /// # Safety
    ///
    /// If the peer knows the name `types`, it must be its own for `K`, `V` and the call's order.
    pub unsafe fn beside_sorts(mut self, types: &str) -> Result<Self> {
        let from_input = self.arrays();
        let in_place =
            Arrays { keys_in: from_input.keys_out, values_in: from_input.values_out, ..from_input };
        // SAFETY: the caller vouches for the name, and the buffers live as long as the peers.
        unsafe {
            self.peer = Peer::new(self.stream(), &format!("merge {types}"), in_place)?;
            self.radix = Peer::new(self.stream(), &format!("radix {types}"), from_input)?;
        }
        Ok(self)
    }

    /// Adds the peer's radix sort, as the only peer.
    ///
    /// # Safety
    ///
    /// As for [`beside_sorts`](Self::beside_sorts).
    pub unsafe fn beside_radix_sort(mut self, types: &str) -> Result<Self> {
        let arrays = self.arrays();
        // SAFETY: the caller vouches for the name, and the buffers live as long as the peer.
        self.peer = unsafe { Peer::new(self.stream(), &format!("radix {types}"), arrays)? };
        Ok(self)
    }

    fn arrays(&mut self) -> Arrays {
        Arrays {
            keys_in: self.input.keys.as_ptr(),
            values_in: self.input.values.as_ptr(),
            keys_out: self.work.keys.as_mut_ptr(),
            values_out: self.work.values.as_mut_ptr(),
            len: self.input.keys.len(),
            ..Arrays::NONE
        }
    }
}

impl SortWorkload<u32, u32> {
    /// Adds the peer's segmented sort.
    ///
    /// # Safety
    ///
    /// `offsets` must be those of `segments` segments of the input, and live as long as this does.
    pub unsafe fn beside_segmented_sort(
        mut self,
        offsets: *const c_void,
        segments: usize,
    ) -> Result<Self> {
        let arrays = Arrays { other_len: segments, count: offsets.cast_mut(), ..self.arrays() };
        // SAFETY: `peers/` takes these arrays so, and they live as long as the peer.
        self.peer = unsafe { Peer::new(self.stream(), "segmented_sort", arrays)? };
        Ok(self)
    }
}

impl<K: Pod, V: Pod> Workload for SortWorkload<K, V> {
    fn stream(&self) -> &Stream {
        self.input.keys.stream()
    }

    fn restore(&mut self) -> Result<()> {
        self.input.copy_to(&mut self.work)
    }

    fn run(&mut self, contender: Contender) -> Result<()> {
        match contender {
            Contender::Hipprim => Ok((self.call)(self.input.keys.stream(), &mut self.work)?),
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
