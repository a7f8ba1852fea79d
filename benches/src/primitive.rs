//! A workload for any call that reads up to two arrays of 4-byte items, and writes up to two. Its floats
//! are whole numbers around zero, so that sums are exact in any order.

use anyhow::{Context, Result};
use hipprim::{Buffer, Stream};

use crate::cases::Case;
use crate::inputs::{generate, hash, segment_of};
use crate::peer::{Arrays, Peer, same_bytes};
use crate::workload::{Contender, Workload};

pub const LENGTHS: [usize; 4] = [1 << 16, 1 << 20, 1 << 24, 1 << 28];

/// Offsets count as keys. Flags, indices and needles count as values.
pub struct Input<Array = Vec<u32>> {
    pub keys: Array,
    pub values: Array,
    /// The peer's `other_len`.
    pub split: usize,
}

pub struct Output {
    pub keys: Buffer<u32>,
    pub values: Buffer<u32>,
    pub count: Buffer<u32>,
    was_returned: bool,
}

impl Output {
    fn zeros(stream: &Stream, len: usize) -> Result<Self> {
        Ok(Self {
            keys: stream.zeros(len)?,
            values: stream.zeros(len)?,
            count: stream.zeros(1)?,
            was_returned: false,
        })
    }

    /// Keeps what a one-line call has returned. Its length stands for the count.
    pub fn returned(
        &mut self,
        keys: Buffer<u32>,
        values: Option<Buffer<u32>>,
    ) -> hipprim::Result<()> {
        let none = || keys.stream().buffer(0);
        *self = Self {
            values: values.map_or_else(none, Ok)?,
            count: none()?,
            keys,
            was_returned: true,
        };
        Ok(())
    }

    fn arrays(&self) -> [&Buffer<u32>; 3] {
        [&self.keys, &self.values, &self.count]
    }
}

pub type Call = fn(&Stream, &Input<Buffer<u32>>, &mut Output) -> hipprim::Result<()>;

struct Primitive {
    call: Call,
    peer: Option<Peer>,
    input: Input<Buffer<u32>>,
    ours: Output,
    theirs: Output,
    last: Contender,
    right: Vec<Buffer<u32>>,
    /// The copy moves as many bytes as the call must.
    copied: [Buffer<u8>; 2],
}

/// `words_moved` is what the call must read and write for each of `len` items.
pub fn case(
    name: &str,
    len: usize,
    words_moved: f64,
    make: impl Fn(usize) -> Input + 'static,
    call: Call,
) -> Case {
    let peer_name = name.split('/').next().unwrap_or(name).to_owned();
    Case::new(name, len, 8, move |stream| {
        let Input { keys, values, split } = make(len);
        let input = Input { keys: stream.upload(&keys)?, values: stream.upload(&values)?, split };
        let (ours, mut theirs) = (Output::zeros(stream, len)?, Output::zeros(stream, len)?);
        let arrays = Arrays {
            keys_in: input.keys.as_ptr(),
            values_in: input.values.as_ptr(),
            keys_out: theirs.keys.as_mut_ptr(),
            values_out: theirs.values.as_mut_ptr(),
            count: theirs.count.as_mut_ptr(),
            len,
            other_len: split,
            ..Arrays::NONE
        };
        // SAFETY: `peers/` reads the arrays as `call` does, and they live as long as the peer.
        let peer = unsafe { Peer::new(stream, &peer_name, arrays)? };
        let half = || stream.zeros((2.0 * words_moved * len as f64) as usize);
        let (last, right, copied) = (Contender::Hipprim, Vec::new(), [half()?, half()?]);
        Ok(Box::new(Primitive { call, peer, input, ours, theirs, last, right, copied }))
    })
}

impl Workload for Primitive {
    fn stream(&self) -> &Stream {
        self.input.keys.stream()
    }

    /// A program drops one result before it asks for the next, which can then have the same memory.
    fn restore(&mut self) -> Result<()> {
        if self.ours.was_returned {
            self.ours.returned(self.input.keys.stream().buffer(0)?, None)?;
        }
        Ok(())
    }

    fn run(&mut self, contender: Contender) -> Result<()> {
        let (stream, [source, copy]) = (self.input.keys.stream(), &mut self.copied);
        self.last = contender;
        match contender {
            Contender::Hipprim => Ok((self.call)(stream, &self.input, &mut self.ours)?),
            Contender::Copy => Ok(stream.copy(source, copy)?),
            _ => self.peer.as_mut().context("this case has no peer here")?.run(),
        }
    }

    fn spoil(&mut self) -> Result<()> {
        self.ours = Output::zeros(self.stream(), self.theirs.keys.len())?;
        Ok(())
    }

    fn keep_result(&mut self) -> Result<()> {
        self.right =
            self.ours.arrays().iter().map(|own| own.try_clone()).collect::<Result<_, _>>()?;
        Ok(())
    }

    /// The peer's outputs have room for every item, where a one-line call's are exactly as long as needed.
    fn result_is_right(&self) -> Result<bool> {
        let found = if self.last == Contender::Peer { &self.theirs } else { &self.ours };
        let mut pairs = found.arrays().into_iter().zip(&self.right);
        pairs.try_fold(true, |so_far, (found, right)| {
            Ok(so_far
                && found.len() >= right.len()
                && same_bytes(&found.slice(..right.len()), right)?)
        })
    }

    fn bytes_moved(&self, _: Contender) -> usize {
        2 * self.copied[0].len()
    }
}

pub fn floats(len: usize) -> Vec<u32> {
    generate(len, |index| ((hash(index as u64) % 201) as f32 - 100.0).to_bits())
}

pub fn values(len: usize) -> Input {
    Input { keys: Vec::new(), values: floats(len), split: 0 }
}

pub fn runs(mean_len: usize) -> impl Fn(usize) -> Input {
    move |len| Input {
        keys: generate(len, |index| segment_of(index, Some(mean_len)) as u32),
        ..values(len)
    }
}

pub fn random(len: usize) -> Vec<u32> {
    generate(len, |index| hash(index as u64) as u32)
}

/// Offsets and values. With no length, each power of two up to 2^20 is as likely a length as any other.
pub fn segments(each_len: Option<usize>) -> impl Fn(usize) -> Input {
    move |len| segments_of(len, |at| each_len.unwrap_or(1 << (hash(at as u64) % 21)))
}

/// Offsets and values, as the rows of a graph's matrix have them: one in `n` is longer than `n`.
pub fn power_law(len: usize) -> Input {
    segments_of(len, |at| (1 << 16) / (1 + hash(at as u64) as usize % (1 << 16)))
}

/// `step` gives the length of the segment that starts at a position.
fn segments_of(len: usize, step: impl Fn(usize) -> usize) -> Input {
    let starts =
        std::iter::successors(Some(0), |&at| Some(at + step(at)).filter(|&next| next < len));
    let keys: Vec<u32> = starts.chain([len]).map(|offset| offset as u32).collect();
    Input { split: keys.len(), keys, ..values(len) }
}
