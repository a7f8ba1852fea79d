//! Benchmarks of the segmented sort and of top-k.

use std::cell::RefCell;
use std::iter;
use std::rc::Rc;

use anyhow::{Context, Result};
use hipprim::{Buffer, Key, Segments, Sort, Stream, bf16, f16};

use super::Suite;
use crate::cases::{Case, length_name};
use crate::inputs::{Pattern, generate, hash, payload};
use crate::peer::{Arrays, Peer, same_bytes};
use crate::workload::{Contender, Job, Rival, Simple, Workload};

pub const SUITE: Suite = Suite { cases, tune: |_| Ok(None) };

fn cases() -> Vec<Case> {
    let mut cases = Vec::new();
    for len in [1 << 16, 1 << 20, 1 << 26] {
        for each in [8, 64, 512, 4096, 32_768, 1 << 20].into_iter().filter(|&each| each <= len) {
            cases.push(segmented(&each.to_string(), len, move |_| each));
            cases.push(segmented(&format!("~{each}"), len, move |at| {
                each / 2 + hash(at as u64) as usize % (each + 1)
            }));
        }
        cases.push(segmented("skewed", len, move |at| if at == 0 { len - len / 8 } else { 8 }));
    }
    for len in [1 << 20, 1 << 28] {
        cases.extend([64, 4096, len >> 6].map(|k| top_k("f32", [1, len], k, |key| key)));
    }
    for shape in [[1, 151_936], [64, 32_000], [256, 151_936]] {
        cases.extend([
            top_k("f32", shape, 50, |key| key),
            top_k("f16", shape, 50, f16::from_f32),
            top_k("bf16", shape, 50, bf16::from_f32),
        ]);
    }
    cases
}

struct Segmented {
    offsets: Buffer<u32>,
    /// Keys and values.
    input: [Buffer<u32>; 2],
    ours: [Buffer<u32>; 2],
    theirs: [Buffer<u32>; 2],
    peer: Option<Peer>,
    has_peer_run: bool,
}

/// `segment_len` gives the length of the segment that starts at a position.
fn segmented(name: &str, len: usize, segment_len: impl Fn(usize) -> usize + 'static) -> Case {
    let prepare = move |stream: &Stream| -> Result<Box<dyn Workload>> {
        let starts =
            iter::successors(Some(0), |&at| Some(at + segment_len(at)).filter(|&next| next < len));
        let offsets =
            stream.upload(&Vec::from_iter(starts.chain([len]).map(|offset| offset as u32)))?;
        let input = [
            stream.upload(&generate(len, |index| Pattern::Random.key(index, len)))?,
            stream.upload(&generate(len, payload))?,
        ];
        let (ours, mut theirs) =
            ([stream.zeros(len)?, stream.zeros(len)?], [stream.zeros(len)?, stream.zeros(len)?]);
        let arrays = Arrays {
            keys_in: input[0].as_ptr(),
            values_in: input[1].as_ptr(),
            keys_out: theirs[0].as_mut_ptr(),
            values_out: theirs[1].as_mut_ptr(),
            len,
            other_len: offsets.len() - 1,
            count: offsets.as_ptr().cast_mut(),
            ..Arrays::NONE
        };
        // SAFETY: `peers/` takes these arrays so, and they live as long as the peer.
        let peer = unsafe { Peer::new(stream, "segmented_sort", arrays)? };
        Ok(Box::new(Segmented { offsets, input, ours, theirs, peer, has_peer_run: false }))
    };
    Case {
        name: format!("segmented_sort/u32+u32/{name}/{}", length_name(len)),
        len,
        item_bytes: 8,
        peer_names: ["segmented_sort".into(), String::new()],
        prepare: Box::new(prepare),
    }
}

impl Workload for Segmented {
    fn stream(&self) -> &Stream {
        self.offsets.stream()
    }

    fn restore(&mut self) -> Result<()> {
        Ok(self
            .input
            .iter()
            .zip(&mut self.ours)
            .try_for_each(|(from, to)| from.stream().copy(from, to))?)
    }

    fn run(&mut self, contender: Contender) -> Result<()> {
        self.has_peer_run = contender == Contender::Peer;
        let [keys, values] = &mut self.ours;
        match contender {
            Contender::Hipprim => Ok(hipprim::segmented_sort_pairs(
                self.offsets.stream(),
                Segments::from_offsets(&self.offsets),
                keys,
                values,
            )?),
            Contender::Copy => self.restore(),
            _ => self.peer.as_mut().context("this case has no peer here")?.run(),
        }
    }

    /// The peer writes elsewhere, and `restore` undoes ours.
    fn keep_result(&mut self) -> Result<()> {
        Ok(())
    }

    fn result_is_right(&self) -> Result<bool> {
        if !self.has_peer_run {
            return Ok(true);
        }
        let [mut keys, mut values] = [self.input[0].try_clone()?, self.input[1].try_clone()?];
        hipprim::segmented_sort_pairs(
            self.stream(),
            Segments::from_offsets(&self.offsets),
            &mut keys,
            &mut values,
        )?;
        Ok(same_bytes(&keys, &self.theirs[0])? && same_bytes(&values, &self.theirs[1])?)
    }

    fn bytes_moved(&self, _: Contender) -> usize {
        16 * self.input[0].len()
    }
}

/// Bell-shaped keys, as a model's scores are. The peer takes one row of `f32`, and leaves its result unsorted.
fn top_k<K: Key + Send>(
    key: &str,
    [rows, row_len]: [usize; 2],
    k: usize,
    convert: fn(f32) -> K,
) -> Case {
    let (len, has_peer) = (rows * row_len, rows == 1 && key == "f32");
    let name =
        format!("{}/{key}/{k}-of-{rows}x", if has_peer { "top_k" } else { "segmented_top_k" });
    Simple::case(&name, len, size_of::<K>(), len * size_of::<K>(), move |stream| {
        let keys = stream.upload(&generate(len, |index| {
            convert(Pattern::Bell.key::<f32>(index, len) / 2f32.powi(60))
        }))?;
        let (ours, mut indices) =
            (Rc::new(RefCell::new(stream.zeros::<K>(rows * k)?)), stream.zeros::<u32>(rows * k)?);
        let (mut theirs, mut their_indices) = (stream.zeros::<K>(k)?, stream.zeros::<u32>(k)?);
        let arrays = Arrays {
            keys_in: keys.as_ptr(),
            keys_out: theirs.as_mut_ptr(),
            values_out: their_indices.as_mut_ptr(),
            len,
            other_len: k,
            ..Arrays::NONE
        };
        // SAFETY: `peers/` takes these arrays so, and the jobs own them for as long as both live.
        let peer = if has_peer { unsafe { Peer::new(stream, "top_k", arrays)? } } else { None };
        let result = ours.clone();
        let agrees = move || {
            let mut sorted = theirs.try_clone()?;
            Sort::new().descending().keys(their_indices.stream(), &mut sorted)?;
            same_bytes(&sorted, &result.borrow())
        };
        let job: Job = Box::new(move || {
            Ok(hipprim::segmented_top_k(
                keys.stream(),
                Segments::of_len(row_len),
                &keys,
                &mut ours.borrow_mut(),
                &mut indices,
            )?)
        });
        Ok((
            job,
            peer.map(|mut peer| -> Rival { (Box::new(move || peer.run()), Box::new(agrees)) }),
        ))
    })
}
